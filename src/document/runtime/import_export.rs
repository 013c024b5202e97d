//! Patterns coming in and going out, as files and text. Nothing here changes the board.

use crate::document::history::Clip;
use crate::document::protocol::{Event, Source};
use crate::engine::{Board, Setup};
use crate::formats::{self, Format, Input, ReadOptions, Reading, library, link, soup_name};
use crate::life::{Cause, Cells, Error, Opening, Pattern, Progress, Rect, Result};
use crate::timeline::{Provenance, Recipe, Timeline};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

const LONGEST_CLIPBOARD: usize = 32 << 20;
/// A larger pattern cannot be held in hand, and must be opened as a board.
const MOST_CLIP_BYTES: u64 = 64 << 20;

pub fn read_options(setup: &Setup, progress: &Progress) -> ReadOptions {
    ReadOptions {
        progress: progress.clone(),
        ..ReadOptions::within(&setup.budget)
    }
}

pub fn recipe_from(source: &Source, options: &ReadOptions) -> Result<Recipe> {
    Ok(match source {
        Source::File(path) => {
            let pattern = formats::read_placed(&Input::file(path)?, options)?;
            Recipe::new(pattern).opened_from(path)
        }
        // Like a seed's soup, it is no work of the user's.
        Source::Pasted(name) if soup_name::is_name(name) => {
            Recipe::new(formats::read_placed(&pasted(name), options)?)
        }
        Source::Pasted(text) => {
            let pattern = formats::read_placed(&pasted(text), options)?;
            Recipe::with_provenance(pattern, Provenance::OnlyCopy)
        }
        Source::ReadAs(source, reading) => recipe_from(source, &with_reading(options, *reading))?,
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

fn with_reading(options: &ReadOptions, reading: Reading) -> ReadOptions {
    let mut options = options.clone();
    options.readings.push(reading);
    options
}

fn pasted(text: &str) -> Input {
    let name = if link::is_link(text) {
        "the link"
    } else {
        "the pasted text"
    };
    Input::bytes(name, text)
}

pub fn read_clip(
    source: &Source,
    options: &ReadOptions,
    files: &mut FilesRead,
) -> Result<Vec<Event>> {
    // Text is not placed on its board, which a pattern in hand need not fit.
    let pattern = match source {
        Source::File(path) => formats::read(&Input::file(path)?, options)?,
        Source::Pasted(text) => formats::read(&pasted(text), options)?,
        Source::ReadAs(source, reading) => {
            return read_clip(source, &with_reading(options, *reading), files);
        }
        Source::BuiltIn { .. } | Source::Soup { .. } => {
            Pattern::clone(&recipe_from(source, options)?.origin)
        }
    };
    files.note_pattern(&pattern);
    let clip = match Clip::of(&pattern, &options.budget.part(MOST_CLIP_BYTES)) {
        Err(error) if error.is_too_large() => {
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
fn pattern_in(board: &mut Board, area: Rect) -> Result<Pattern> {
    let cells = Cells::from(board.cells_in(area)?);
    Ok(Pattern::of(cells).with_rule(board.rule()))
}

/// A rectangle's cells as RLE. The notes go with them if they are the whole pattern.
pub fn text_of_area(timeline: &mut Timeline, area: Rect) -> Result<String> {
    let mut pattern = pattern_in(timeline.board(), area)?;
    let bounds = timeline.board().count()?.bounds;
    if bounds.is_some_and(|bounds| area.covers(bounds)) {
        pattern.notes = timeline.notes();
    }
    formats::rle_text(&pattern, LONGEST_CLIPBOARD)
}

pub fn text_of_board(timeline: &mut Timeline) -> Result<String> {
    timeline.with_pattern(|pattern| formats::rle_text(&pattern, LONGEST_CLIPBOARD))
}

/// A soup that has only been run goes as its seed, however large it is. Any other board goes as its
/// present cells.
pub fn link_to(timeline: &mut Timeline, address: &str, opening: Opening) -> Result<String> {
    let recipe = timeline.recipe_so_far();
    let mut refusal = None;
    if link::goes_as_seed(&recipe.origin) && !recipe.is_edited() {
        match link::write(address, &recipe.origin, opening) {
            // It has run for too long, and its ash may be small enough.
            Err(error) if error.is_too_large() => refusal = Some(error),
            written => return written,
        }
    }
    let written = timeline.with_pattern(|pattern| link::write(address, &pattern, opening));
    written.map_err(|error| refusal.unwrap_or(error))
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

/// The files that a window has read, whatever has become of their patterns since.
#[derive(Default)]
pub struct FilesRead {
    /// The files that hold more than the pattern that was read.
    in_part: BTreeSet<Arc<Path>>,
    /// A save keeps only the name of its board's file.
    names: BTreeSet<OsString>,
}

impl FilesRead {
    pub fn note_pattern(&mut self, pattern: &Pattern) {
        self.in_part.extend(pattern.partly_read_file.clone());
    }

    pub fn note_board(&mut self, recipe: &Recipe) {
        self.note_pattern(&recipe.origin);
        self.names
            .extend(recipe.origin_file_name.as_deref().map(OsString::from));
    }

    /// Refuses to write over a file that has more in it than was read. A file that is known
    /// only by its name is read again to find out.
    pub fn check_replaceable(&self, path: &Path, options: &ReadOptions) -> Result<()> {
        if !path.is_file() {
            return Ok(());
        }
        if self
            .in_part
            .iter()
            .any(|file| formats::is_same_file(file, path))
        {
            return Err(formats::not_replaceable(path));
        }
        if !path
            .file_name()
            .is_some_and(|name| self.names.contains(name))
        {
            return Ok(());
        }
        match Input::file(path).and_then(|input| formats::read(&input, options)) {
            Ok(pattern) => formats::check_replaceable(&pattern, path),
            Err(error) if matches!(error.cause(), Cause::InDoubt { .. }) => {
                Err(formats::not_replaceable(path))
            }
            // Then it is not the file that was opened.
            Err(_) => options.progress.check(),
        }
    }
}
