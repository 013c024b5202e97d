//! The file of a saved board: its recipe, and its present cells if those were quick to keep.
//!
//! ```text
//!   stamp | label | steps | present cells, or nothing | the board that the run began with
//! ```
//!
//! The three parts in the middle each follow their length. docs/formats.md has the details.

use crate::document::history::{Change, Mark, Provenance, Recipe, Step};
use crate::formats::framing::{
    expect_end, read_array, read_json, read_json_within, read_stamp, write_json, write_stamp,
};
use crate::formats::{self, Input, ReadOptions, snapshot};
use crate::life::{Cells, Error, ErrorKind, Pattern, Progress, Rect, Result, Rule, Soup, Topology};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};
use std::io::{BufReader, Write};
use std::sync::Arc;

const MAGIC: &[u8] = b"\x89LIFEBOARD-SAVE\r\n";
/// 2 added `has_own_notes`, and 3 the rules and the boards that are not plain. A save is written as the
/// earliest version that can hold it.
const VERSION: u32 = 3;
const LONGEST_LABEL: u64 = 16 << 20;
/// The name in the label of a soup's autosave.
pub const SOUP_NAME: &str = "Soup";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardKind {
    Edited,
    Soup,
    /// Opened, pasted or built in, and not edited.
    Pattern,
}

/// Shades from 0 (dead) to 255 (alive), row after row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thumbnail {
    pub width: u32,
    pub shades: Vec<u8>,
}

/// What a list of saves shows, and what the window wants back.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    pub summary: String,
    pub generation: u64,
    pub thumbnail: Thumbnail,
    /// The window's own: camera, speed and so on.
    pub view: serde_json::Value,
    /// The notes of the starting board are the user's own, and so hold after its edits too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_own_notes: bool,
}

#[derive(Clone, Debug)]
pub struct Save {
    pub label: Label,
    pub recipe: Recipe,
    /// The cells at the label's generation. Without them, opening the save replays its recipe.
    pub now: Option<Pattern>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredChange {
    /// As RLE with a position.
    Flip(String),
    Clear(Rect),
    Fill(Soup),
    Rule(Rule),
    Topology(Topology),
}

impl StoredChange {
    fn of(change: &Change) -> Result<Self> {
        Ok(match change {
            Change::Flip(cells) => {
                let pattern = Pattern::of(Cells::Tiles(cells.clone()));
                Self::Flip(formats::rle_text(&pattern, usize::MAX)?)
            }
            Change::Clear(area) => Self::Clear(*area),
            Change::Fill(soup) => Self::Fill(*soup),
            Change::Rule(rule) => Self::Rule(*rule),
            Change::Topology(topology) => Self::Topology(*topology),
        })
    }

    fn into_change(self, options: &ReadOptions) -> Result<Change> {
        Ok(match self {
            Self::Flip(text) => match formats::read(&Input::bytes("an edit", text), options) {
                Ok(pattern) => Change::Flip(pattern.cells.flattened(&options.budget)?),
                // We wrote this text, so a slip in it is damage.
                Err(error) if error.kind() == ErrorKind::Invalid => {
                    return Err(Error::damaged(error));
                }
                Err(error) => return Err(error),
            },
            Self::Clear(area) => Change::Clear(area),
            Self::Fill(soup) => Change::Fill(soup),
            Self::Rule(rule) => Change::Rule(rule),
            Self::Topology(topology) => Change::Topology(topology),
        })
    }
}

impl Label {
    /// Reads the start of a save, and leaves `input` at the rest.
    pub fn read(input: &mut Input) -> Result<Self> {
        let (label, _) = Self::read_with_version(input)?;
        Ok(label)
    }

    pub fn read_with_version(input: &mut Input) -> Result<(Self, u32)> {
        let version = read_stamp(MAGIC, VERSION, input)?;
        let mut section = unpack_section(input)?;
        let label = read_json(&mut section, LONGEST_LABEL)?;
        expect_end(&mut section)?;
        Ok((label, version))
    }

    pub fn write(&self, version: u32, out: &mut dyn Write) -> Result<()> {
        write_stamp(MAGIC, version, out)?;
        write_packed_section(self, out)
    }
}

impl Save {
    /// The state that it holds.
    pub fn mark(&self) -> Mark {
        Mark {
            recipe: self.recipe.clone(),
            generation: self.label.generation,
        }
    }

    fn version(&self) -> u32 {
        let is_plain = |step: &Arc<Step>| match step.change {
            Change::Rule(rule) => rule.is_plain(),
            Change::Topology(topology) => topology.is_plain(),
            Change::Flip(_) | Change::Clear(_) | Change::Fill(_) => true,
        };
        let are_boards_plain =
            self.recipe.origin.is_plain() && self.now.iter().all(Pattern::is_plain);
        if !are_boards_plain || !self.recipe.steps.iter().all(is_plain) {
            3
        } else if self.label.has_own_notes {
            2
        } else {
            1
        }
    }

    pub fn write(&self, out: &mut dyn Write, progress: &Progress) -> Result<()> {
        self.label.write(self.version(), out)?;

        let mut steps = Vec::new();
        for step in &self.recipe.steps {
            steps.push((step.generation, StoredChange::of(&step.change)?));
        }
        write_packed_section(&steps, out)?;

        let mut now = Vec::new();
        if let Some(pattern) = &self.now {
            snapshot::write(pattern, &mut now, progress)?;
        }
        write_section(&now, out)?;

        let mut origin = Pattern::clone(&self.recipe.origin);
        if let Some(notes) = self.recipe.own_notes() {
            origin.notes = notes.clone();
        }
        snapshot::write(&origin, out, progress)
    }

    pub fn read(mut input: Input, options: &ReadOptions) -> Result<Self> {
        let label = Label::read(&mut input)?;
        let steps = read_steps(&mut input, options)?;
        let now = match next_section(&mut input)? {
            section if section.remaining() == 0 => None,
            section => Some(snapshot::read(&section, options)?),
        };
        let origin = snapshot::read(&input, options)?;
        if label.generation < origin.generation || !steps.is_sorted_by_key(|step| step.generation) {
            return Err(Error::damaged("its generations are out of order"));
        }

        // The file does not say where its pattern came from, so assume that it may be the only copy.
        let is_reproducible = origin.seed().is_some() || origin.cells.bounds().is_none();
        let provenance = if is_reproducible {
            Provenance::Reproducible
        } else {
            Provenance::OnlyCopy
        };
        let mut recipe = Recipe::with_provenance(origin, provenance);
        recipe.steps = steps;
        if label.has_own_notes {
            recipe.set_notes(recipe.origin.notes.clone());
        }
        Ok(Self { label, recipe, now })
    }

    /// The kind of an autosave's board, without reading its edits or its cells.
    pub fn kind(mut input: Input) -> Result<BoardKind> {
        let label = Label::read(&mut input)?;
        let json_length = u64::from_le_bytes(read_array(&mut unpack_section(&mut input)?)?);
        let has_edits = json_length > "[]".len() as u64;
        Ok(if has_edits || label.has_own_notes {
            BoardKind::Edited
        } else if label.name == SOUP_NAME {
            BoardKind::Soup
        } else {
            BoardKind::Pattern
        })
    }
}

fn read_steps(input: &mut Input, options: &ReadOptions) -> Result<Vec<Arc<Step>>> {
    let mut section = unpack_section(input)?;
    let stored: Vec<(u64, StoredChange)> = read_json_within(&mut section, &options.budget)?;
    expect_end(&mut section)?;
    let step = |(generation, change): (u64, StoredChange)| {
        Ok(Step::new(generation, change.into_change(options)?))
    };
    stored.into_iter().map(step).collect()
}

fn write_section(bytes: &[u8], out: &mut dyn Write) -> Result<()> {
    out.write_all(&(bytes.len() as u64).to_le_bytes())?;
    out.write_all(bytes)?;
    Ok(())
}

fn write_packed_section(value: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    write_json(value, &mut packed)?;
    write_section(&packed.finish()?, out)
}

fn next_section(input: &mut Input) -> Result<Input> {
    let length = u64::from_le_bytes(read_array(input)?);
    if length > input.remaining() {
        return Err(Error::damaged("it is cut short"));
    }
    Ok(input.split_off(length))
}

fn unpack_section(input: &mut Input) -> Result<BufReader<GzDecoder<Input>>> {
    Ok(BufReader::new(GzDecoder::new(next_section(input)?)))
}
