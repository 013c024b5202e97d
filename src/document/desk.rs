//! What a piece of work sent to the document's thread gets to work with.

use super::autosave::Autosave;
use super::editor::{Brush, Document};
use super::lockstep::{Lockstep, Side};
use super::save_file::{Label, Save, Thumbnail};
use super::session::Illustrator;
use super::snapshots::snapshot_bytes;
use super::store::Store;
use crate::analysis::Run;
use crate::engine::generation_after;
use crate::formats::ReadOptions;
use crate::life::{Cell, Cells, ErrorKind, Pattern, Progress, Rect, Result, Soup, format_count};
use std::path::Path;
use std::time::Instant;

/// A board that takes more than this is saved as its recipe.
const QUICK_SNAPSHOT_BYTES: u64 = 48 << 20;

pub struct Desk {
    pub document: Document,
    pub store: Store,
    pub playing: bool,
    pub(super) lockstep: Option<Lockstep>,
    pub(super) illustrator: Illustrator,
    pub(super) autosave: Autosave,
    /// The window's own, to go with the autosave.
    pub(super) view_to_keep: serde_json::Value,
    /// Answers wait until the status that goes with them has been published.
    pub(super) answers: Vec<Box<dyn FnOnce() + Send>>,
}

impl Desk {
    pub(super) fn answer_later<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut Self, &Progress) -> Result<T>,
        progress: &Progress,
        reply: impl FnOnce(Result<T>) + Send + 'static,
    ) -> Result<()> {
        let answer = job(self, progress);
        let loss = answer
            .as_ref()
            .err()
            .filter(|error| error.kind() == ErrorKind::DeviceLost)
            .cloned();
        self.answers.push(Box::new(move || reply(answer)));
        loss.map_or(Ok(()), Err)
    }

    pub fn read_options(&self, progress: &Progress) -> ReadOptions {
        ReadOptions {
            progress: progress.clone(),
            ..ReadOptions::within(&self.document.timeline.setup().budget)
        }
    }

    /// Works briefly toward a later generation.
    pub(super) fn advance_toward(&mut self, target: u64, progress: &Progress) -> Result<()> {
        let (now, next_edit) = (
            self.document.generation(),
            self.document.timeline.next_edit(),
        );
        match &mut self.lockstep {
            None => self.document.timeline.advance_toward(target, progress),
            // The partner has no recipe, so after an edit that lay ahead it is copied afresh.
            Some(_) if next_edit == now.checked_add(1) => {
                self.restart_comparison();
                self.document.timeline.seek(now.saturating_add(1), progress)
            }
            Some(lockstep) => lockstep.advance(
                &mut self.document,
                next_edit.map_or(target, |edit| target.min(edit - 1)) - now,
            ),
        }
    }

    pub fn step(&mut self, progress: &Progress) -> Result<()> {
        self.playing = false;
        self.run_to(generation_after(self.document.generation(), 1)?, progress)
    }

    /// In a comparison, a way forward is checked all along.
    pub fn go_to(&mut self, generation: u64, progress: &Progress) -> Result<()> {
        self.playing = false;
        if self.lockstep.is_some() && generation > self.document.generation() {
            self.run_to(generation, progress)
        } else {
            self.document.go_to(generation, progress)
        }
    }

    fn run_to(&mut self, target: u64, progress: &Progress) -> Result<()> {
        let (first, compares) = (self.document.generation(), self.lockstep.is_some());
        while self.document.generation() < target {
            progress.check()?;
            progress.report(
                (self.document.generation() - first) as f64,
                (target - first) as f64,
            );
            if compares && self.lockstep.is_none() {
                self.lockstep = Some(Lockstep::new(&mut self.document, progress)?);
            }
            self.advance_toward(target, progress)?;
        }
        Ok(())
    }

    pub(super) fn partner_was_drawn_on(&self) -> bool {
        self.lockstep
            .as_ref()
            .is_some_and(|lockstep| lockstep.was_drawn_on)
    }

    /// If the last stroke was on the partner, it is that which is taken back.
    pub fn undo(&mut self, progress: &Progress) -> Result<()> {
        if self.partner_was_drawn_on() {
            self.restart_comparison();
            return Ok(());
        }
        self.document.undo(progress)
    }

    /// If that drops edits, the board that had them stays among the recent ones.
    pub fn reset(&mut self, progress: &Progress) -> Result<()> {
        let (recipe, first) = (
            self.document.timeline.recipe(),
            self.document.first_generation(),
        );
        if recipe.steps_by(first) < recipe.steps.len() {
            self.save_changes();
            self.autosave.leave_slot();
        }
        self.document.reset(progress)
    }

    /// Draws on one side; in a comparison the other does not follow. `brush` starts a stroke.
    pub fn draw(&mut self, side: Side, cells: &[Cell], brush: Option<Brush>) -> Result<()> {
        match (side, &mut self.lockstep, brush.zip(cells.first())) {
            (Side::Partner, Some(lockstep), _) => lockstep.draw_on_partner(cells, brush)?,
            (_, _, Some((brush, &first))) => self.document.begin_stroke(first, brush)?,
            (_, _, None) => self.document.extend_stroke(cells)?,
        }
        let Some(lockstep) = &mut self.lockstep else {
            return Ok(());
        };
        (lockstep.revision, lockstep.was_drawn_on) =
            (self.document.revision, side == Side::Partner);
        lockstep.check(self.document.board(), &Progress::default())
    }

    /// Starts the comparison afresh, from the document's board.
    pub fn restart_comparison(&mut self) {
        self.lockstep = None;
    }

    /// The whole board, or on the plane the whole pattern, within so many pixels.
    pub fn overview(&mut self, side: u32) -> Result<(Rect, Thumbnail)> {
        let board = self.document.board();
        let area = board
            .topology()
            .extent(board.count()?.bounds)
            .unwrap_or(Rect::ORIGIN);
        Ok((area, (self.illustrator)(board, area, side)?))
    }

    /// The board as it can be put on disk, without writing it.
    pub fn to_save(&mut self, name: Option<String>, view: serde_json::Value) -> Result<Save> {
        let (recipe, generation) = (
            self.document.timeline.recipe().clone(),
            self.document.generation(),
        );
        let board = self.document.board();
        let is_origin = recipe.steps.is_empty() && generation == recipe.origin.generation;
        let is_quick =
            !is_origin && snapshot_bytes(board).is_none_or(|bytes| bytes <= QUICK_SNAPSHOT_BYTES);
        let now = is_quick
            .then(|| {
                board
                    .snapshot_within(&board.setup().budget.part(QUICK_SNAPSHOT_BYTES))
                    .ok()
            })
            .flatten();
        let bounds = board.count()?.bounds.unwrap_or(Rect::ORIGIN);
        let framed = bounds
            .grown(2)
            .intersection(board.topology().area())
            .unwrap_or(bounds);
        let thumbnail = (self.illustrator)(board, framed, 96)?;
        let summary = format!(
            "{}, {}, generation {}",
            board.rule(),
            board.topology(),
            format_count(generation)
        );
        let name = name
            .or(recipe.origin.notes.name.clone())
            .unwrap_or_else(|| {
                if recipe.origin.seed().is_some() {
                    "Soup"
                } else {
                    "Drawing"
                }
                .to_owned()
            });
        Ok(Save {
            label: Label {
                name,
                summary,
                generation,
                thumbnail,
                view,
            },
            recipe,
            now,
        })
    }

    /// Writes the autosave, if anything has changed since the last.
    pub(super) fn save_changes(&mut self) {
        if self.autosave.take_change() {
            let (start, save) = (
                Instant::now(),
                self.to_save(None, self.view_to_keep.clone()),
            );
            self.autosave.write(save, start);
        }
    }

    /// For a board that is about to be replaced: if it was worked on, it is kept to its last stroke.
    fn keep_work(&mut self) {
        if !self.document.timeline.recipe().steps.is_empty() {
            self.save_changes();
        }
    }

    /// Replaces the board.
    pub fn open(&mut self, pattern: Pattern, plays: bool, progress: &Progress) -> Result<()> {
        self.keep_work();
        self.document
            .open(pattern, progress)
            .map(|()| self.playing = plays)
    }

    /// Starts again from a soup, which on a bounded board fills it.
    pub fn new_soup(&mut self, soup: Soup, progress: &Progress) -> Result<()> {
        let blank = self.document.blank();
        let area = blank.topology.extent(None).unwrap_or(soup.area);
        self.open(
            Pattern {
                cells: Cells::Soup(Soup { area, ..soup }),
                ..blank
            },
            self.playing,
            progress,
        )
    }

    /// Opens a save, and gives the view that was kept with it.
    pub fn load(&mut self, path: &Path, progress: &Progress) -> Result<serde_json::Value> {
        let Save { label, recipe, now } = self.store.load(path, &self.read_options(progress))?;
        self.playing = false;
        self.keep_work();
        self.document
            .resume(&recipe, label.generation, now, progress)
            .map(|()| label.view)
    }
}
