//! The file of a saved board: its recipe, and its present cells if those were quick to keep.
//! docs/formats.md gives the layout.

use super::recipe::{Change, Recipe, Step};
use crate::formats::framing::{
    damaged, expect_end, read_json, read_stamp, take, write_json, write_stamp,
};
use crate::formats::{self, Format, Input, ReadOptions, snapshot};
use crate::life::{Budget, Cells, Pattern, Progress, Rect, Result, Rule, Soup, Topology};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::io::{BufReader, Write};
use std::sync::Arc;

const MAGIC: &[u8] = b"\x89LIFEBOARD-SAVE\r\n";
const VERSION: u32 = 1;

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
}

#[derive(Clone, Debug)]
pub struct Save {
    pub label: Label,
    pub recipe: Recipe,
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

fn write_section(bytes: &[u8], out: &mut dyn Write) -> Result<()> {
    out.write_all(&(bytes.len() as u64).to_le_bytes())?;
    Ok(out.write_all(bytes)?)
}

fn next_section(input: &mut Input) -> Result<Input> {
    let length = u64::from_le_bytes(take(input)?);
    if length > input.remaining() {
        Err(damaged("it is cut short"))
    } else {
        Ok(input.split_off(length))
    }
}

fn write_packed(value: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    write_json(value, &mut packed)?;
    write_section(&packed.finish()?, out)
}

fn read_packed<T: DeserializeOwned>(input: &mut Input, longest: u64) -> Result<T> {
    let mut body = BufReader::new(GzDecoder::new(next_section(input)?));
    let value = read_json(&mut body, longest)?;
    expect_end(&mut body).map(|()| value)
}

impl Label {
    /// Reads the start of a save, and leaves `input` at the rest.
    pub fn read(input: &mut Input) -> Result<Self> {
        read_stamp(MAGIC, VERSION, input)?;
        read_packed(input, 16 << 20)
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        write_stamp(MAGIC, VERSION, out)?;
        write_packed(self, out)
    }
}

impl Save {
    pub fn write(&self, out: &mut dyn Write, progress: &Progress) -> Result<()> {
        let stored = |step: &Arc<Step>| {
            let change = match &step.change {
                Change::Flip(cells) => StoredChange::Flip(formats::rle_text(
                    &Pattern::of(Cells::Tiles(cells.clone())),
                    usize::MAX,
                )?),
                Change::Clear(area) => StoredChange::Clear(*area),
                Change::Fill(soup) => StoredChange::Fill(*soup),
                Change::Rule(rule) => StoredChange::Rule(*rule),
                Change::Topology(topology) => StoredChange::Topology(*topology),
            };
            Ok((step.generation, change))
        };
        self.label.write(out)?;
        write_packed(
            &self
                .recipe
                .steps
                .iter()
                .map(stored)
                .collect::<Result<Vec<_>>>()?,
            out,
        )?;
        let mut now = Vec::new();
        self.now
            .iter()
            .try_for_each(|pattern| snapshot::write(pattern, &mut now, progress))?;
        write_section(&now, out)?;
        formats::write(
            &self.recipe.origin,
            Format::Snapshot,
            &Budget::unlimited(),
            out,
            progress,
        )
    }

    pub fn read(mut input: Input, options: &ReadOptions) -> Result<Self> {
        let label = Label::read(&mut input)?;
        let step = |(generation, change)| {
            let change = match change {
                StoredChange::Flip(text) => Change::Flip(
                    formats::read(&Input::bytes("an edit", text), options)?
                        .cells
                        .flattened(&options.budget)?,
                ),
                StoredChange::Clear(area) => Change::Clear(area),
                StoredChange::Fill(soup) => Change::Fill(soup),
                StoredChange::Rule(rule) => Change::Rule(rule),
                StoredChange::Topology(topology) => Change::Topology(topology),
            };
            Ok(Arc::new(Step { generation, change }))
        };
        let steps: Vec<_> =
            read_packed::<Vec<(u64, StoredChange)>>(&mut input, options.budget.limit())?
                .into_iter()
                .map(step)
                .collect::<Result<_>>()?;
        let now = Some(next_section(&mut input)?)
            .filter(|now| now.remaining() > 0)
            .map(|now| snapshot::read(&now, options))
            .transpose()?;
        let origin = snapshot::read(&input, options)?;
        if label.generation < origin.generation || !steps.is_sorted_by_key(|step| step.generation) {
            return Err(damaged("its generations are out of order"));
        }
        Ok(Self {
            label,
            recipe: Recipe {
                origin: Arc::new(origin),
                steps,
            },
            now,
        })
    }
}
