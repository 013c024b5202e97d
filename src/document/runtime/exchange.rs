//! Patterns coming in and going out: files, text, pictures and named saves. Nothing here changes
//! the board.

use crate::analysis::Run;
use crate::document::history::{Clip, Provenance, Recipe, Timeline};
use crate::document::protocol::{Event, Source};
use crate::engine::{Board, Setup, View, Work};
use crate::formats::{self, Format, Input, ReadOptions, library};
use crate::life::{Cells, Error, ErrorKind, Pattern, Progress, Rect, Result};
use crate::render::{Scene, capture, write_rgba_png};
use std::path::Path;

const LONGEST_CLIPBOARD: usize = 32 << 20;
/// More than this is for opening as a board of its own.
const MOST_CLIP_BYTES: u64 = 64 << 20;

pub fn read_options(setup: &Setup, progress: &Progress) -> ReadOptions {
    ReadOptions {
        progress: progress.clone(),
        ..ReadOptions::within(&setup.budget)
    }
}

pub fn recipe_from(source: &Source, options: &ReadOptions) -> Result<Recipe> {
    Ok(match source {
        Source::File(path) => Recipe::new(formats::read_placed(&Input::file(path)?, options)?),
        Source::Pasted(text) => {
            let pattern = formats::read_placed(&pasted(text), options)?;
            Recipe::with_provenance(pattern, Provenance::OnlyCopy)
        }
        Source::BuiltIn { id, topology } => {
            let entry =
                library::find(id).ok_or_else(|| Error::invalid("there is no such pattern"))?;
            Recipe::new(entry.pattern.clone().with_topology(*topology)?)
        }
        &Source::Soup {
            size,
            density,
            seed,
            rule,
        } => Recipe::new(Pattern::soup(size, density, seed).with_rule(rule)),
    })
}

fn pasted(text: &str) -> Input {
    Input::bytes("the pasted text", text)
}

pub fn read_clip(text: &str, options: &ReadOptions) -> Result<Vec<Event>> {
    let pattern = formats::read(&pasted(text), options)?;
    let clip = match Clip::of(&pattern, &options.budget.part(MOST_CLIP_BYTES)) {
        Err(error) if error.kind() == ErrorKind::TooLarge => {
            return Err(Error::too_large(
                "the pattern is too large to hold in hand; open it as a board",
            ));
        }
        clip => clip?,
    };
    let rule = Clip::rule_needed_by(&pattern);
    let mut events = vec![Event::ClipRead { clip, rule }];
    events.extend(notices_of(&pattern));
    Ok(events)
}

pub fn notices_of(pattern: &Pattern) -> Vec<Event> {
    let notices = pattern.notices().iter().cloned();
    notices.map(Event::Notice).collect()
}

/// The cells of a rectangle, alone on the plane under the board's rule.
pub fn pattern_in(timeline: &mut Timeline, area: Rect) -> Result<Pattern> {
    let board = timeline.board();
    let cells = Cells::from(board.cells_in(area)?);
    Ok(Pattern::of(cells).with_rule(board.rule()))
}

pub fn text_of_area(timeline: &mut Timeline, area: Rect) -> Result<String> {
    formats::rle_text(&pattern_in(timeline, area)?, LONGEST_CLIPBOARD)
}

pub fn text_of_board(timeline: &mut Timeline) -> Result<String> {
    timeline.with_pattern(|pattern| formats::rle_text(&pattern, LONGEST_CLIPBOARD))
}

/// Gives a warning if the format has no place for part of the board.
pub fn write_file(
    timeline: &mut Timeline,
    path: &Path,
    progress: &Progress,
) -> Result<Option<String>> {
    let budget = timeline.setup().budget.clone();
    let format = Format::of(path)?;
    timeline.with_pattern(|pattern| {
        formats::write_file(&pattern, path, &budget, progress)?;
        Ok(format.warning(&pattern))
    })
}

pub fn write_picture(board: &mut Board, scene: &Scene, path: &Path) -> Result<()> {
    board.check_device()?;
    let mut scene = scene.clone();
    if matches!(scene.view, View::Empty) {
        scene.look_at(board)?;
    }
    let gpu = board.setup().devices.wait_for(Work::Drawing)?;
    let pixels = capture(&gpu, &scene)?;
    board.check_device()?;
    formats::replace_file(path, |file| write_rgba_png(&pixels, scene.size, file))
}
