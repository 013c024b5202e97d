//! The file of a saved board: its recipe, and its present cells if those were quick to keep.
//!
//! ```text
//!   stamp | label | steps | present cells, or nothing | curve | the board that the run began with
//! ```
//!
//! The four parts in the middle are each prefixed with their length. A board is always saved in the
//! newest version, and every version is read. docs/formats.md has the details.

use crate::engine::{Board, Cycle, EngineKind};
use crate::formats::framing::{
    expect_end, read_array, read_json, read_json_within, read_stamp, write_json, write_stamp,
};
use crate::formats::{self, Input, ReadOptions, snapshot};
use crate::host::SystemTime;
use crate::life::{
    Cells, Error, ErrorKind, Family, MOST_STATES, Pattern, Progress, Rect, Result, Rule, Soup,
    Topology, format_count,
};
use crate::render::Picture;
use crate::timeline::{
    BoardFile, Change, Mark, PopulationCurve, Provenance, Recipe, Step, Timeline,
};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::io::{self, BufReader, Write};
use std::sync::Arc;

const MAGIC: &[u8] = b"\x89LIFEBOARD-SAVE\r\n";
/// Version 2 added `has_own_notes`. Version 3 added the rules beyond B/S notation and the boards
/// beyond a torus or walls. Version 4 added the curve, `Crop`, and the label's `file_name`,
/// `provenance` and `engine`. Version 5 added more states and longer range. Version 6 added the
/// label's fields from `file` on.
const VERSION: u32 = 6;
const FIRST_VERSION_WITH_CURVE: u32 = 4;
/// The most bytes of JSON in the label or the curve.
const LONGEST_JSON: u64 = 16 << 20;
/// The name in the label of a soup's autosave.
const SOUP_NAME: &str = "Soup";
pub const BLANK_TITLE: &str = "Blank";
/// A board that takes more than this is saved as its recipe alone.
const MOST_COPIED_BYTES: u64 = 48 << 20;
const THUMBNAIL_SIDE: u32 = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardKind {
    /// Edited or pasted, so the save may be its only copy.
    UsersOwn,
    Soup,
    /// Opened or built in, and not edited.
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
    /// The window's camera, speed and so on. The document does not look inside.
    pub view: serde_json::Value,
    /// The notes of the starting board are the user's own, and so hold after its edits too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_own_notes: bool,
    /// The name of the file that the board was opened from.
    pub file_name: Option<String>,
    /// None in a save from before version 4.
    pub provenance: Option<Provenance>,
    /// The engine that the user chose, which may be `Auto`.
    #[serde(default)]
    pub engine: EngineKind,
    pub file: Option<StoredFile>,
    /// This and `title` are for the tab of a board that has not been read yet.
    #[serde(default)]
    pub has_unsaved_changes: bool,
    /// None in a named save.
    pub title: Option<String>,
    pub settling: Option<Cycle>,
}

/// A `BoardFile`, whose version means nothing after a restart.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredFile {
    path: String,
    modified: Option<SystemTime>,
    generation: u64,
}

impl StoredFile {
    /// None also for a path that is not UTF-8.
    fn of(recipe: &Recipe) -> Option<Self> {
        let file = recipe.file()?;
        Some(Self {
            path: file.path.to_str()?.to_owned(),
            // An earlier time cannot be written.
            modified: file.modified.filter(|&time| time >= SystemTime::UNIX_EPOCH),
            generation: file.generation,
        })
    }

    fn give_to(&self, recipe: &Recipe, label: &Label) {
        recipe.set_file(BoardFile {
            path: self.path.clone().into(),
            modified: self.modified,
            version: (!label.has_unsaved_changes).then(|| recipe.version()),
            generation: self.generation,
        });
    }
}

#[derive(Clone, Debug)]
pub struct Save {
    pub label: Label,
    pub recipe: Recipe,
    /// The cells at the label's generation. Without them, opening the save replays its recipe.
    pub now: Option<Pattern>,
    pub curve: Arc<PopulationCurve>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredChange {
    /// As RLE with a position. Its rule only has to allow its states.
    Flip(String),
    Clear(Rect),
    Fill(Soup),
    Rule(Rule),
    Topology(Topology),
    /// A change of board that cut off live cells.
    Crop {
        topology: Topology,
        cells: u128,
    },
}

impl StoredChange {
    fn of(step: &Step) -> Result<Self> {
        Ok(match &step.change {
            Change::Flip(cells) => {
                let mut pattern = Pattern::of(Cells::Tiles(cells.clone()));
                if cells.highest_state() > 1 {
                    let states = MOST_STATES;
                    pattern.rule = Rule::LIFE
                        .in_family(Family::Generations { states })
                        .unwrap_or(Rule::LIFE);
                }
                Self::Flip(formats::rle_text(&pattern, usize::MAX)?)
            }
            Change::Paint(..) => unreachable!("the window keeps what it paints as flips"),
            Change::Clear(area) => Self::Clear(*area),
            Change::Fill(soup) => Self::Fill(*soup),
            Change::Rule(rule) => Self::Rule(*rule),
            &Change::Topology(topology) => match step.cells_cut_off() {
                0 => Self::Topology(topology),
                cells => Self::Crop { topology, cells },
            },
        })
    }

    fn into_step(self, generation: u64, options: &ReadOptions) -> Result<Arc<Step>> {
        let change = match self {
            Self::Flip(text) => match formats::read(&Input::bytes("an edit", text), options) {
                Ok(pattern) => Change::Flip(pattern.cells.flattened(&options.budget)?),
                // We wrote this text, so any mistake in it is damage.
                Err(error) if error.kind() == ErrorKind::Invalid => {
                    return Err(Error::damaged(error));
                }
                Err(error) => return Err(error),
            },
            Self::Clear(area) => Change::Clear(area),
            Self::Fill(soup) => Change::Fill(soup),
            Self::Rule(rule) => Change::Rule(rule),
            Self::Topology(topology) => Change::Topology(topology),
            Self::Crop { topology, cells } => {
                let step = Step::new(generation, Change::Topology(topology));
                step.note_cells_cut_off(cells);
                return Ok(step);
            }
        };
        Ok(Step::new(generation, change))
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
        Ok((read_packed_section(input)?, version))
    }

    /// `version` is that of the parts that follow, which may be copied from an older save.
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

    pub fn write(&self, out: &mut dyn Write, progress: &Progress) -> Result<()> {
        self.label.write(VERSION, out)?;

        let mut steps = Vec::new();
        for step in &self.recipe.steps {
            steps.push((step.generation, StoredChange::of(step)?));
        }
        write_packed_section(&steps, out)?;

        let mut now = Vec::new();
        if let Some(pattern) = &self.now {
            snapshot::write(pattern, &mut now, progress)?;
        }
        write_section(&now, out)?;
        write_packed_section(&*self.curve, out)?;

        let mut origin = Pattern::clone(&self.recipe.origin);
        if let Some(notes) = self.recipe.own_notes() {
            origin.notes = notes.clone();
        }
        snapshot::write(&origin, out, progress)
    }

    pub fn read(mut input: Input, options: &ReadOptions) -> Result<Self> {
        let (label, version) = Label::read_with_version(&mut input)?;
        let steps = read_steps(&mut input, options)?;
        let now = match next_section(&mut input)? {
            section if section.remaining() == 0 => None,
            section => Some(snapshot::read(&section, options)?),
        };
        let curve: PopulationCurve = match version {
            FIRST_VERSION_WITH_CURVE.. => read_packed_section(&mut input)?,
            _ => PopulationCurve::default(),
        };
        let origin = snapshot::read(&input, options)?;
        let is_in_order = label.generation >= origin.generation
            && steps.is_sorted_by_key(|step| step.generation)
            && curve.is_in_order();
        if !is_in_order {
            return Err(Error::damaged("its generations are out of order"));
        }

        // An older save does not say where its pattern came from, so it may be the only copy.
        let is_reproducible = origin.seed().is_some() || origin.cells.bounds().is_none();
        let provenance = match label.provenance {
            Some(provenance) => provenance,
            None if is_reproducible => Provenance::Reproducible,
            None => Provenance::OnlyCopy,
        };
        let mut recipe = Recipe::with_provenance(origin, provenance);
        recipe.origin_file_name = label.file_name.as_deref().map(Arc::from);
        recipe.earlier_name = Some(label.name.as_str().into());
        recipe.steps = steps;
        if label.has_own_notes {
            recipe.set_notes(recipe.origin.notes.clone());
        }
        if let Some(file) = &label.file {
            file.give_to(&recipe, &label);
        }
        Ok(Self {
            label,
            recipe,
            now,
            curve: Arc::new(curve),
        })
    }

    /// Copies a save, but leaves its present cells to be replayed if they take over `most_bytes`.
    pub fn copy_compactly(mut input: Input, most_bytes: u64, out: &mut dyn Write) -> Result<()> {
        let (label, version) = Label::read_with_version(&mut input)?;
        label.write(version, out)?;
        copy_section(next_section(&mut input)?, out)?;
        match next_section(&mut input)? {
            now if now.remaining() <= most_bytes => copy_section(now, out)?,
            _ => write_section(&[], out)?,
        }
        io::copy(&mut input, out)?;
        Ok(())
    }

    /// The kind of an autosave's board, without reading its edits or its cells.
    pub fn kind(mut input: Input) -> Result<BoardKind> {
        let label = Label::read(&mut input)?;
        let json_length = u64::from_le_bytes(read_array(&mut unpack_section(&mut input)?)?);
        let has_edits = json_length > "[]".len() as u64;
        Ok(match label.provenance {
            _ if has_edits || label.has_own_notes => BoardKind::UsersOwn,
            Some(Provenance::OnlyCopy) => BoardKind::UsersOwn,
            _ if label.name == SOUP_NAME => BoardKind::Soup,
            Some(Provenance::Reproducible) => BoardKind::Pattern,
            None => BoardKind::UsersOwn,
        })
    }
}

fn read_steps(input: &mut Input, options: &ReadOptions) -> Result<Vec<Arc<Step>>> {
    let mut section = unpack_section(input)?;
    let stored: Vec<(u64, StoredChange)> = read_json_within(&mut section, &options.budget)?;
    expect_end(&mut section)?;
    let step = |(generation, change): (u64, StoredChange)| change.into_step(generation, options);
    stored.into_iter().map(step).collect()
}

fn write_section(bytes: &[u8], out: &mut dyn Write) -> Result<()> {
    out.write_all(&(bytes.len() as u64).to_le_bytes())?;
    out.write_all(bytes)?;
    Ok(())
}

fn copy_section(mut section: Input, out: &mut dyn Write) -> Result<()> {
    out.write_all(&section.remaining().to_le_bytes())?;
    io::copy(&mut section, out)?;
    Ok(())
}

fn write_packed_section(value: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    write_json(value, &mut packed)?;
    write_section(&packed.finish()?, out)
}

fn read_packed_section<T: DeserializeOwned>(input: &mut Input) -> Result<T> {
    let mut section = unpack_section(input)?;
    let value = read_json(&mut section, LONGEST_JSON)?;
    expect_end(&mut section)?;
    Ok(value)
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

/// Makes a save of a running board, without writing it. This cannot fail: the recipe is the whole
/// board, and the cells and the thumbnail go with it only if they can be had.
pub fn save_of(timeline: &mut Timeline, name: Option<&str>, view: &serde_json::Value) -> Save {
    let recipe = timeline.recipe().clone();
    let generation = timeline.generation();
    let is_origin = recipe.steps.is_empty() && generation == recipe.origin.generation;
    let can_be_read = timeline.is_at(generation);
    let curve = timeline.curve().clone();
    let engine = timeline.setup().engine;
    let settling = timeline.settling();
    let board = timeline.board();

    let mut now = None;
    let mut thumbnail = Thumbnail::default();
    if can_be_read {
        if !is_origin {
            now = board.snapshot_if_under(MOST_COPIED_BYTES);
        }
        match thumbnail_of_pattern(board) {
            Ok(picture) => thumbnail = picture,
            Err(error) => log::warn!("saving without a thumbnail: {error}"),
        }
    }
    let label = Label {
        name: name.map_or_else(|| usual_name(&recipe), str::to_owned),
        summary: format!(
            "{}, {}, generation {}",
            board.rule(),
            board.topology(),
            format_count(generation)
        ),
        generation,
        thumbnail,
        view: view.clone(),
        has_own_notes: recipe.own_notes().is_some(),
        file_name: recipe.file_name().as_deref().map(str::to_owned),
        provenance: Some(recipe.provenance),
        engine,
        file: StoredFile::of(&recipe),
        has_unsaved_changes: recipe.has_unsaved_changes(),
        title: name.is_none().then(|| title_of(&recipe, board.rule())),
        settling,
    };
    Save {
        label,
        recipe,
        now,
        curve,
    }
}

/// What a board is called among the recent ones.
pub fn usual_name(recipe: &Recipe) -> String {
    let file_name = recipe.file_name();
    let origin = &recipe.origin;
    let notes = recipe.own_notes().unwrap_or(&origin.notes);
    let names = [
        recipe.own_notes().and_then(|own| own.name.as_deref()),
        recipe.earlier_name.as_deref(),
        notes.name.as_deref(),
        file_name.as_deref(),
    ];
    let name = match names.into_iter().flatten().next() {
        Some(name) => name,
        None if origin.seed().is_some() => SOUP_NAME,
        None if origin.cells.tile_count() > 0 => "Pattern",
        None => "Drawing",
    };
    name.to_owned()
}

/// What its tab says. Soups are told apart by their rules.
pub fn title_of(recipe: &Recipe, rule: Rule) -> String {
    let name = usual_name(recipe);
    match recipe.file_name() {
        Some(file_name) => file_name.to_string(),
        None if recipe.is_blank() => BLANK_TITLE.to_owned(),
        None if name == SOUP_NAME && rule != Rule::LIFE => {
            format!("{} soup", rule.title())
        }
        None => name,
    }
}

fn thumbnail_of_pattern(board: &mut Board) -> Result<Thumbnail> {
    let bounds = board.count()?.bounds.unwrap_or(Rect::ORIGIN);
    let framed = bounds.grown(2).intersection(board.topology().area());
    Thumbnail::of(
        Picture::within(framed.unwrap_or(bounds), THUMBNAIL_SIDE)?,
        board,
    )
}

impl Thumbnail {
    pub fn of(picture: Picture, board: &mut Board) -> Result<Self> {
        Ok(Self {
            width: picture.width,
            shades: picture.shades(board)?,
        })
    }
}
