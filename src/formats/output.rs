//! Choosing a format by a file's name, and writing a pattern in it.

use super::{life106, macrocell, plaintext, replace_file, rle, snapshot};
use crate::life::{
    Budget, Cells, Error, Pattern, Progress, Rect, Result, Rule, Summaries, Topology, format_count,
};
use flate2::{Compression, write::GzEncoder};
use std::io::{BufWriter, Write};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Plaintext,
    Life106,
    Macrocell,
    Snapshot,
}

impl Format {
    pub const EXTENSIONS: [(&str, Self); 6] = [
        ("rle", Self::Rle),
        ("cells", Self::Plaintext),
        ("lif", Self::Life106),
        ("life", Self::Life106),
        ("mc", Self::Macrocell),
        ("lifeboard", Self::Snapshot),
    ];

    /// Says what of a pattern the format has no place for, besides its position.
    pub fn warning(self, pattern: &Pattern) -> Option<String> {
        let is_usual = (pattern.rule, pattern.topology) == (Rule::LIFE, Topology::Plane);
        let lost = match self {
            Self::Plaintext if !is_usual || pattern.generation > 0 => {
                "the rule, the edges and the generation"
            }
            Self::Life106 if pattern.generation > 0 => "the generation",
            _ => return None,
        };
        Some(format!(
            "this format keeps {lost} only as comments, which other programs ignore; .rle and .mc keep everything"
        ))
    }

    /// The format that a name asks for, and whether it is to be gzipped.
    pub fn of(path: &Path) -> Result<(Self, bool)> {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let plain = name.strip_suffix(".gz").unwrap_or(&name);
        let why = match Self::EXTENSIONS
            .iter()
            .find(|(extension, _)| plain.ends_with(&format!(".{extension}")))
        {
            Some((_, Self::Snapshot)) if plain != name => {
                "a snapshot is compressed already; leave out .gz"
            }
            Some(&(_, format)) => return Ok((format, plain != name)),
            None => {
                "the name gives no pattern format; end it in .rle, .cells, .lif, .mc (each may add .gz) or .lifeboard"
            }
        };
        Err(Error::invalid(why).at(path.display()))
    }
}

/// Refuses text that no disk would hold. Only a tree or a bounding box can be that large.
fn check_size(pattern: &Pattern, format: Format) -> Result<()> {
    const MOST_CELLS: u128 = 1 << 32;
    let (cells, what) = match (&pattern.cells, format) {
        (cells, Format::Plaintext) => (
            cells.bounds().map_or(0, Rect::area),
            "plaintext draws its whole box of",
        ),
        (Cells::Tree(tree), Format::Rle | Format::Life106) => (
            tree.summary(&mut Summaries::default()).population,
            "this format would list all its",
        ),
        _ => return Ok(()),
    };
    if cells > MOST_CELLS {
        return Err(Error::too_large(format!(
            "the pattern is too large to write this way: {what} {} cells; write it as .mc or .lifeboard",
            format_count(cells)
        )));
    }
    Ok(())
}

pub fn write(
    pattern: &Pattern,
    format: Format,
    budget: &Budget,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    check_size(pattern, format)?;
    let mut out = BufWriter::with_capacity(1 << 16, out);
    match format {
        Format::Rle => rle::write(pattern, pattern.cells.bounds(), &mut out, progress),
        Format::Plaintext => plaintext::write(pattern, pattern.cells.bounds(), &mut out, progress),
        Format::Life106 => life106::write(pattern, pattern.cells.bounds(), &mut out, progress),
        Format::Macrocell => macrocell::write(pattern, budget, &mut out, progress),
        Format::Snapshot => snapshot::write(pattern, &mut out, progress),
    }?;
    Ok(out.flush()?)
}

/// The pattern as RLE, unless that is longer than so many bytes.
pub fn rle_text(pattern: &Pattern, longest: usize) -> Result<String> {
    struct Capped(Vec<u8>, usize);
    impl Write for Capped {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            if self.0.len() + bytes.len() > self.1 {
                return Err(std::io::Error::other(Error::too_large(
                    "the pattern is too large to copy as text; save it to a file",
                )));
            }
            self.0.write(bytes)
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let mut text = Capped(Vec::new(), longest);
    write(
        pattern,
        Format::Rle,
        &Budget::unlimited(),
        &mut text,
        &Progress::default(),
    )?;
    Ok(String::from_utf8_lossy(&text.0).into_owned())
}

/// Writes in the format that the name asks for.
pub fn write_file(
    pattern: &Pattern,
    path: &Path,
    budget: &Budget,
    progress: &Progress,
) -> Result<()> {
    let (format, gzipped) = Format::of(path)?;
    replace_file(path, |file| {
        if !gzipped {
            return write(pattern, format, budget, file, progress);
        }
        let mut packed = GzEncoder::new(file, Compression::new(3));
        write(pattern, format, budget, &mut packed, progress)?;
        Ok(packed.finish().map(drop)?)
    })
}
