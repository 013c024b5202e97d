//! The `.lifeboard` snapshot: a whole board. After the stamp comes one gzip stream, with a head in
//! JSON and then the cells' records. docs/formats.md gives the layout.

use super::framing::{expect_end, read_array, read_json, read_stamp, write_json, write_stamp};
use super::tile_records::{self, BandReader};
use super::tree_records;
use crate::formats::input::Input;
use crate::formats::reader::ReadOptions;
use crate::formats::signature::SNAPSHOT_MAGIC;
use crate::life::{
    Band, BandSink, BandSource, Cell, Cells, Error, LeafKind, Notes, Pattern, Placement, Progress,
    Rect, Result, Rule, Soup, TILE_BYTES, TileMap, Topology, printable,
};
use flate2::{Compression, CrcWriter, read::GzDecoder, write::GzEncoder};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::hash::BuildHasher;
use std::io::{self, BufReader, BufWriter, Write};
use std::sync::Arc;

pub const MAGIC: &[u8] = SNAPSHOT_MAGIC;
/// The version that is written. The earlier ones have the same layout, with fewer rules and
/// boards, and only two states.
const VERSION: u32 = 3;
/// There is room for the longest rule file.
const LONGEST_HEAD: u64 = 48 << 20;
/// Tiles that take more than this stay on disk, and are read in bands whenever they are wanted.
const MOST_BYTES_IN_MEMORY: u64 = 64 << 20;
const BUFFER_BYTES: usize = 1 << 16;
/// A soup is all in the head, so its list of records is just the byte that ends one.
const NO_RECORDS: [u8; 1] = [0];

#[derive(Serialize, Deserialize)]
struct Head {
    rule: Rule,
    topology: Topology,
    generation: u64,
    notes: Notes,
    form: CellsForm,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    job: Option<Job>,
}

/// What a checkpoint says of the run that wrote it. The board is whole without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    /// The `checksum` of the board that the run began with; none if that was the checkpoint itself.
    pub checksum: Option<u32>,
    /// The soup that the run began with, if any.
    pub soup: Option<Soup>,
    /// The generation that the run began at, and the one that it was asked to reach.
    pub first: u64,
    pub last: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum CellsForm {
    Tiles,
    Tree,
    /// A tree whose leaves are states.
    StateTree,
    Soup(Soup),
}

pub fn write(pattern: &Pattern, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    write_with_job(pattern, None, out, progress)
}

pub fn write_with_job(
    pattern: &Pattern,
    job: Option<Job>,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    write_stamp(MAGIC, VERSION, out)?;
    let encoder = GzEncoder::new(out, Compression::fast());
    let mut body = BufWriter::with_capacity(BUFFER_BYTES, encoder);
    let head = Head {
        rule: pattern.rule,
        topology: pattern.topology,
        generation: pattern.generation,
        notes: pattern.notes.clone(),
        form: match &pattern.cells {
            Cells::Soup(soup) => CellsForm::Soup(*soup),
            Cells::Tree(tree) => match tree.arena.leaf_kind() {
                LeafKind::Bits => CellsForm::Tree,
                LeafKind::States => CellsForm::StateTree,
            },
            Cells::Tiles(_) | Cells::Stored(_) => CellsForm::Tiles,
        },
        job,
    };
    write_json(&head, &mut body)?;
    write_records(&pattern.cells, &mut body, progress)?;
    let encoder = body.into_inner().map_err(io::IntoInnerError::into_error)?;
    encoder.finish()?;
    Ok(())
}

fn write_records(cells: &Cells, out: &mut impl Write, progress: &Progress) -> Result<()> {
    match cells {
        Cells::Soup(_) => Ok(out.write_all(&NO_RECORDS)?),
        Cells::Tree(tree) => tree_records::write(tree, out),
        Cells::Tiles(_) | Cells::Stored(_) => tile_records::write(cells, out, progress),
    }
}

/// The CRC-32 of all that decides a board's future, which leaves out its notes. Checkpoints store
/// it, so it must stay the same in every release.
pub fn checksum(pattern: &Pattern, progress: &Progress) -> Result<u32> {
    let mut sum = CrcWriter::new(io::sink());
    let facts = (
        pattern.rule,
        pattern.topology,
        pattern.generation,
        pattern.as_soup(),
    );
    write_json(&facts, &mut sum)?;
    write_records(&pattern.cells, &mut sum, progress)?;
    Ok(sum.crc().sum())
}

type Body = BufReader<GzDecoder<Input>>;

/// Reads as far as the first record.
fn open(input: &Input) -> Result<(Head, Body)> {
    let mut input = input.clone();
    read_stamp(MAGIC, VERSION, &mut input)?;
    let mut body = BufReader::with_capacity(BUFFER_BYTES, GzDecoder::new(input));
    let head = read_json(&mut body, LONGEST_HEAD)?;
    Ok((head, body))
}

/// Reads only the head, for its generation and its job.
pub fn read_job(input: &Input) -> Result<(u64, Option<Job>)> {
    let (head, _) = open(input)?;
    Ok((head.generation, head.job))
}

/// Reads the whole file once, so that damage is found before anything is built on it.
pub fn read(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    options.progress.check()?;
    let (head, mut body) = open(input)?;
    let cells = match head.form {
        CellsForm::Soup(soup) => read_soup(soup, &mut body)?,
        CellsForm::Tree => read_tree(&mut body, LeafKind::Bits, options)?,
        CellsForm::StateTree => read_tree(&mut body, LeafKind::States, options)?,
        CellsForm::Tiles => read_tiles(input, &mut body, options)?,
    };
    expect_end(&mut body)?;
    let states = head.rule.check_state(cells.highest_state().into());
    states.map_err(Error::damaged)?;
    Ok(Pattern {
        cells,
        placement: Placement::Fixed,
        rule: head.rule,
        topology: head.topology,
        generation: head.generation,
        notes: printable_notes(head.notes),
        notices: Vec::new(),
        partly_read_file: None,
        opening: None,
    })
}

fn read_tree(body: &mut Body, leaves: LeafKind, options: &ReadOptions) -> Result<Cells> {
    let tree = tree_records::read(body, leaves, options)?;
    Ok(Cells::Tree(Arc::new(tree)))
}

fn read_soup(soup: Soup, body: &mut Body) -> Result<Cells> {
    let records = read_array(body)?;
    let is_in_range = soup.area.intersection(Rect::EVERYWHERE) == Some(soup.area);
    if records != NO_RECORDS || !is_in_range {
        return Err(Error::damaged("its soup is not a rectangle"));
    }
    Ok(Cells::Soup(soup))
}

/// Checks every tile, and keeps them in memory if they are few.
///
/// The tiles may take half of what the budget has left, since an engine is about to copy them. Past
/// that they stay on disk, and only one band at a time has to fit.
fn read_tiles(input: &Input, body: &mut Body, options: &ReadOptions) -> Result<Cells> {
    let budget = &options.budget;
    let most_in_memory = MOST_BYTES_IN_MEMORY.min(budget.available() / 2);
    let mut in_memory = Some(TileMap::default());
    let mut on_disk = TilesOnDisk {
        input: input.clone(),
        bounds: None,
        tile_count: 0,
        highest_state: 1,
        hash: 0,
    };
    let mut bands = BandReader::default();
    while let Some(band) = bands.next(body)? {
        let bytes_read = input.remaining() - body.get_ref().get_ref().remaining();
        let progress = &options.progress;
        progress.report(bytes_read as f64, input.remaining() as f64);
        progress.check()?;
        budget.check(band.plane_count() as u64 * TILE_BYTES, "the pattern")?;
        on_disk.include(&band);
        if on_disk.tile_count * TILE_BYTES > most_in_memory {
            in_memory = None;
        }
        if let Some(tiles) = &mut in_memory {
            tiles.add_band(&band, Cell::default());
            tiles.charge_to(budget)?;
        }
    }
    if let Some(bounds) = on_disk.bounds
        && !Rect::EVERYWHERE.covers(bounds)
    {
        return Err(Error::damaged("it has cells outside the coordinate range"));
    }
    let Some(tiles) = in_memory else {
        log::debug!("{}: the tiles stay on disk", input.name());
        return Ok(Cells::Stored(Arc::new(on_disk)));
    };
    Ok(tiles.into())
}

/// Notes may have several lines, but no other control characters.
fn printable_notes(notes: Notes) -> Notes {
    let clean = |text: String| {
        let lines: Vec<String> = text.split('\n').map(printable).collect();
        lines.join("\n")
    };
    Notes {
        name: notes.name.map(clean),
        author: notes.author.map(clean),
        comments: notes.comments.into_iter().map(clean).collect(),
    }
}

/// The tiles of a snapshot that has been checked, read from its file each time.
struct TilesOnDisk {
    input: Input,
    bounds: Option<Rect>,
    /// Each plane of digits counts as a tile.
    tile_count: u64,
    highest_state: u8,
    /// The hash of all the bands, which shows if another program has since written over the file.
    hash: u64,
}

fn hash_with(earlier_bands: u64, band: &Band) -> u64 {
    FxBuildHasher.hash_one((earlier_bands, band))
}

impl TilesOnDisk {
    fn include(&mut self, band: &Band) {
        self.bounds = Rect::around_both(self.bounds, band.bounds());
        self.tile_count += band.plane_count() as u64;
        self.highest_state = self.highest_state.max(band.highest_state());
        self.hash = hash_with(self.hash, band);
    }
}

impl BandSource for TilesOnDisk {
    fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        let (_, mut body) = open(&self.input)?;
        let mut bands = BandReader::default();
        let mut hash = 0;
        while let Some(band) = bands.next(&mut body)? {
            hash = hash_with(hash, &band);
            band.send(area, sink)?;
        }
        if hash != self.hash {
            let error = Error::invalid("the file has been changed since it was opened");
            return Err(error.at(self.input.name()));
        }
        expect_end(&mut body)
    }

    fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    fn tile_count(&self) -> u64 {
        self.tile_count
    }

    fn highest_state(&self) -> u8 {
        self.highest_state
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Budget, Cause, Density, ErrorKind, LeafKind, Size, TILE_SIDE};

    /// One cell in each of `count` tiles, each tile in a band of its own.
    fn column_of_tiles(count: i64) -> Pattern {
        Pattern::from_cells((0..count).map(|row| Cell::new(row % 7, row * TILE_SIDE))).unwrap()
    }

    fn written(pattern: &Pattern) -> Vec<u8> {
        let mut bytes = Vec::new();
        write(pattern, &mut bytes, &Progress::default()).unwrap();
        bytes
    }

    /// A file of tiles, one of a tree and one of a soup.
    fn one_of_each_form() -> [Vec<u8>; 3] {
        let tiles = column_of_tiles(3);
        let tree = tiles
            .cells
            .as_tree(
                Rect::EVERYWHERE,
                LeafKind::Bits,
                &Budget::unlimited(),
                &Progress::default(),
            )
            .unwrap();
        let soup = Pattern::soup(Size::square(9), Density::HALF, 1);
        [tiles, Pattern::of(Cells::Tree(tree)), soup].map(|pattern| written(&pattern))
    }

    fn read_within(bytes: &[u8], budget: &Budget) -> Result<Pattern> {
        read(&Input::bytes("test", bytes), &ReadOptions::within(budget))
    }

    #[test]
    fn a_file_that_is_cut_short_anywhere_is_damaged() {
        for file in one_of_each_form() {
            for length in 0..file.len() {
                let error = read_within(&file[..length], &Budget::unlimited()).unwrap_err();
                assert!(matches!(error.cause(), Cause::Damaged { .. }), "{error:?}");
            }
        }
    }

    #[test]
    fn a_changed_byte_is_damage_or_else_changes_nothing() {
        for file in one_of_each_form() {
            for position in 0..file.len() {
                let mut changed = file.clone();
                changed[position] ^= 0x10;
                match read_within(&changed, &Budget::unlimited()) {
                    Ok(pattern) => assert_eq!(written(&pattern), file),
                    Err(error) => {
                        assert!(matches!(error.cause(), Cause::Damaged { .. }), "{error:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn a_disk_that_fails_anywhere_is_not_damage_whatever_it_reports() {
        use io::ErrorKind::{InvalidData, InvalidInput, TimedOut, UnexpectedEof};
        let options = ReadOptions::within(&Budget::unlimited());
        for file in one_of_each_form() {
            for good in 0..file.len() {
                for kind in [TimedOut, InvalidData, InvalidInput, UnexpectedEof] {
                    let input = Input::failing_after(good, &file, kind);
                    let error = read(&input, &options).unwrap_err();
                    assert!(
                        matches!(error.cause(), Cause::Io(source) if source.kind() == kind),
                        "{kind} after {good} bytes gave {error:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_small_budget_is_not_damage() {
        let [tiles, tree, _] = one_of_each_form();
        for file in [tiles, tree] {
            let error = read_within(&file, &Budget::new(256)).unwrap_err();
            assert!(error.is_over_budget(), "{error:?}");
        }
    }

    #[test]
    fn a_cancelled_read_is_not_damage() {
        let options = ReadOptions::within(&Budget::unlimited());
        options.progress.cancel();
        for file in one_of_each_form() {
            let error = read(&Input::bytes("test", file), &options).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Cancelled);
        }
    }

    #[test]
    fn tiles_on_disk_are_refused_once_their_file_holds_others() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, written(&column_of_tiles(100))).unwrap();
        let options = ReadOptions::within(&Budget::new(10 * TILE_BYTES));
        let pattern = read(&Input::file(file.path()).unwrap(), &options).unwrap();
        std::fs::write(&file, written(&column_of_tiles(50))).unwrap();
        let error = pattern.cells.flattened(&Budget::unlimited()).unwrap_err();
        assert!(error.to_string().contains("has been changed"), "{error}");
    }

    #[test]
    fn tiles_that_would_crowd_the_budget_stay_on_disk() {
        let file = written(&column_of_tiles(100));
        let budget = Budget::new(10 * TILE_BYTES);
        let pattern = read_within(&file, &budget).unwrap();
        assert_eq!(budget.used(), 0);
        assert_eq!(written(&pattern), file);
    }
}
