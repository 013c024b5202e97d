//! Choosing a format by a file's name, and writing a pattern in it.

use super::atomic_file::{is_same_file, replace_file};
use super::binary::snapshot;
use super::text::{is_life_on_the_plane, life106, macrocell, mcell, plaintext, rle};
use crate::life::{
    Budget, Cause, Cells, Error, Family, Pattern, Progress, Rect, Result, Summaries, TILE_LEVEL,
    Topology, flat_bytes, format_count,
};
use flate2::{Compression, write::GzEncoder};
use std::io::{self, BufWriter, Write};
use std::path::Path;

const BUFFER_BYTES: usize = 1 << 16;
const GZIP_LEVEL: u32 = 3;
/// No disk would hold the text of more cells than this.
const MOST_CELLS_AS_TEXT: u128 = 1 << 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Plaintext,
    Life106,
    Macrocell,
    MCell,
    Snapshot,
}

impl Format {
    pub const EXTENSIONS: [(&str, Self); 7] = [
        ("rle", Self::Rle),
        ("cells", Self::Plaintext),
        ("lif", Self::Life106),
        ("life", Self::Life106),
        ("mc", Self::Macrocell),
        ("mcl", Self::MCell),
        ("lifeboard", Self::Snapshot),
    ];

    /// Says what of a pattern other programs will not get from this format, besides its position.
    pub fn warning(self, pattern: &Pattern) -> Option<String> {
        // Golly's coordinates are 32-bit in every format but macrocell.
        let gollys_range = Rect::ORIGIN.grown(1_000_000_000);
        let is_far = |bounds| !gollys_range.covers(bounds);
        if !matches!(self, Self::Macrocell | Self::Snapshot)
            && pattern.cells.bounds().is_some_and(is_far)
        {
            let warning = "some cells are over a billion from the origin, where Golly misreads this \
                           format; it reads .mc rightly";
            return Some(warning.to_owned());
        }
        if let (Self::Macrocell, Family::Range(_)) = (self, pattern.rule.family()) {
            return Some(
                "Golly opens no macrocell file under Larger than Life; it opens .rle".to_owned(),
            );
        }
        if let Family::Table(table) = pattern.rule.family()
            && !matches!(self, Self::Rle | Self::Snapshot)
            && table.file_text().is_some()
        {
            let name = &table.name;
            return Some(format!(
                "this format only names its rule, so it needs {name}.rule to open; .rle and \
                 .lifeboard hold the table itself"
            ));
        }
        let has_run = pattern.generation > 0;
        let lost = match self {
            Self::Plaintext if has_run || !is_life_on_the_plane(pattern) => {
                "the rule, the edges and the generation"
            }
            Self::MCell if pattern.topology.size().is_some() => "the position and the generation",
            Self::Life106 | Self::MCell if has_run => "the generation",
            Self::MCell
            | Self::Plaintext
            | Self::Life106
            | Self::Rle
            | Self::Macrocell
            | Self::Snapshot => {
                return None;
            }
        };
        Some(format!(
            "this format keeps {lost} only as comments, which other programs ignore; .rle and .mc \
             keep everything"
        ))
    }

    pub fn holds_states(self) -> bool {
        !matches!(self, Self::Plaintext | Self::Life106)
    }

    pub fn check_board(self, topology: Topology) -> Result<()> {
        if self == Self::MCell && !topology.is_plain() {
            return Err(Error::unsupported(format!(
                "MCell's format cannot hold a {topology}; write it as .rle, .mc or .lifeboard"
            )));
        }
        Ok(())
    }

    /// The format that a name asks for, with or without `.gz`.
    pub fn of(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Self::of_name(&name.to_lowercase()).map_err(|error| error.in_file(path))
    }

    fn of_name(name: &str) -> Result<Self> {
        let is_gzipped = name.ends_with(".gz");
        let plain_name = name.strip_suffix(".gz").unwrap_or(name);
        let known = Self::EXTENSIONS
            .into_iter()
            .find(|(extension, _)| plain_name.ends_with(&format!(".{extension}")));
        let Some((_, format)) = known else {
            return Err(Error::invalid(
                "the name gives no pattern format; end it in .rle, .cells, .lif, .mc, .mcl (each may \
                 add .gz) or .lifeboard",
            ));
        };
        if format == Self::Snapshot && is_gzipped {
            return Err(Error::invalid(
                "a snapshot is compressed already; leave out .gz",
            ));
        }
        Ok(format)
    }
}

pub fn write(
    pattern: &Pattern,
    format: Format,
    budget: &Budget,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    check_size(pattern, format)?;
    check_states(pattern, format)?;
    format.check_board(pattern.topology)?;
    // A soup takes no memory until it is read, and these formats gather a whole row of tiles.
    if let (Format::Rle | Format::Plaintext | Format::MCell, Cells::Soup(soup)) =
        (format, &pattern.cells)
    {
        let tiles = soup.area.in_blocks(TILE_LEVEL).width();
        budget.check(flat_bytes(tiles as u128), "a row of the soup")?;
    }
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    match format {
        Format::Rle => rle::write(pattern, &mut out, progress)?,
        Format::Plaintext => plaintext::write(pattern, &mut out, progress)?,
        Format::Life106 => life106::write(pattern, &mut out, progress)?,
        Format::Macrocell => macrocell::write(pattern, budget, &mut out, progress)?,
        Format::MCell => mcell::write(pattern, &mut out, progress)?,
        Format::Snapshot => snapshot::write(pattern, &mut out, progress)?,
    }
    Ok(out.flush()?)
}

/// Refuses text that no disk would hold. Only a tree or a bounding box can be that large.
pub fn check_size(pattern: &Pattern, format: Format) -> Result<()> {
    let (cells, what) = match (format, &pattern.cells) {
        (Format::Plaintext, cells) => {
            let area = cells.bounds().map_or(0, Rect::area);
            (area, "plaintext draws its whole box of")
        }
        (Format::Rle | Format::Life106 | Format::MCell, Cells::Tree(tree)) => {
            let population = tree.summary(&mut Summaries::default()).population;
            (population, "this format would list all its")
        }
        _ => return Ok(()),
    };
    if cells > MOST_CELLS_AS_TEXT {
        return Err(Error::too_large(format!(
            "the pattern is too large to write this way: {what} {} cells; write it as .mc or \
             .lifeboard",
            format_count(cells)
        )));
    }
    Ok(())
}

/// Refuses a format that has no way to give the cells' states.
fn check_states(pattern: &Pattern, format: Format) -> Result<()> {
    if format.holds_states() || pattern.cells.highest_state() == 1 {
        return Ok(());
    }
    // That was only a bound.
    pattern.cells.read(Rect::EVERYWHERE, &mut |band| {
        if band.has_digits() {
            return Err(Cause::StatesWouldBeLost.into());
        }
        Ok(())
    })
}

/// Refuses to write a pattern over its own file, if that has more in it than was read.
pub fn check_replaceable(pattern: &Pattern, path: &Path) -> Result<()> {
    match &pattern.partly_read_file {
        Some(file) if is_same_file(file, path) => Err(not_replaceable(path)),
        _ => Ok(()),
    }
}

pub fn not_replaceable(path: &Path) -> Error {
    let message = "this file was read only in part, and writing over it would lose the rest, such \
                   as prose, states or a second pattern; choose another name";
    Error::invalid(message).in_file(path)
}

/// Writes in the format that the name asks for.
pub fn write_file(
    pattern: &Pattern,
    path: &Path,
    budget: &Budget,
    progress: &Progress,
) -> Result<()> {
    let format = Format::of(path)?;
    check_replaceable(pattern, path)?;
    let is_gzipped = path
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
    replace_file(path, |file| {
        if !is_gzipped {
            return write(pattern, format, budget, file, progress);
        }
        let mut encoder = GzEncoder::new(file, Compression::new(GZIP_LEVEL));
        write(pattern, format, budget, &mut encoder, progress)?;
        encoder.finish()?;
        Ok(())
    })
}

/// The pattern as RLE, unless that is longer than `longest` bytes.
pub fn rle_text(pattern: &Pattern, longest: usize) -> Result<String> {
    rle_text_with_progress(pattern, longest, &Progress::default())
}

pub fn rle_text_with_progress(
    pattern: &Pattern,
    longest: usize,
    progress: &Progress,
) -> Result<String> {
    let mut text = CappedText {
        bytes: Vec::new(),
        longest,
    };
    let budget = Budget::unlimited();
    write(pattern, Format::Rle, &budget, &mut text, progress)?;
    Ok(String::from_utf8_lossy(&text.bytes).into_owned())
}

struct CappedText {
    bytes: Vec<u8>,
    longest: usize,
}

impl Write for CappedText {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + more.len() > self.longest {
            return Err(io::Error::other(Error::too_large(
                "the pattern is too large to copy as text; save it to a file",
            )));
        }
        self.bytes.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Cell, ErrorKind};

    #[test]
    fn a_name_gives_the_format_and_the_compression_in_either_case() {
        let of = |name| Format::of(Path::new(name));
        assert_eq!(of("a.b/c.life"), Ok(Format::Life106));
        assert_eq!(of("C.MC.GZ"), Ok(Format::Macrocell));
        assert!(of("c.lifeboard.gz").is_err());
        assert!(of("rle").is_err());
    }

    #[test]
    fn text_is_refused_one_byte_past_its_limit() {
        let pattern = Pattern::from_cells([Cell::new(2, 3)]).unwrap();
        let expected = "#CXRLE Pos=2,3\nx = 1, y = 1, rule = B3/S23\no!\n";
        assert_eq!(rle_text(&pattern, expected.len()).unwrap(), expected);
        let error = rle_text(&pattern, expected.len() - 1).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge);
    }
}
