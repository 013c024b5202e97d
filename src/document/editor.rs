//! Editing a board, with undo and redo.

use super::clip::Clip;
use super::recipe::{Change, Recipe};
use super::timeline::Timeline;
use crate::analysis::Run;
use crate::engine::{Board, Setup};
use crate::life::{
    Cell, Error, ErrorKind, Ink, Pattern, Progress, Rect, Result, Rule, Soup, TileMap, Topology,
    Transform, format_count,
};
use std::sync::Arc;

const MOST_UNDOS: usize = 1000;
/// The most memory for making the way back short.
const MOST_SNAPSHOT_BYTES: u64 = 512 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brush {
    /// Draws if the stroke starts on a dead cell, and erases if on a live one.
    Toggle,
    Erase,
}

/// A state to come back to.
#[derive(Clone)]
struct Mark {
    recipe: Recipe,
    generation: u64,
}

pub struct Document {
    pub timeline: Timeline,
    undos: Vec<Mark>,
    redos: Vec<Mark>,
    /// The ink of the stroke being drawn, and whether it has changed anything yet.
    stroke: Option<(Ink, bool)>,
    /// Rises with every change that is not the passing of generations.
    pub revision: u64,
}

impl Document {
    pub fn new(pattern: Pattern, setup: &Setup, progress: &Progress) -> Result<Self> {
        let timeline = Timeline::new(
            pattern,
            setup,
            (setup.budget.limit() / 4).min(MOST_SNAPSHOT_BYTES),
            progress,
        )?;
        Ok(Self {
            timeline,
            undos: Vec::new(),
            redos: Vec::new(),
            stroke: None,
            revision: 0,
        })
    }

    pub fn board(&mut self) -> &mut Board {
        self.timeline.board()
    }

    pub fn generation(&self) -> u64 {
        self.timeline.generation()
    }

    pub fn first_generation(&self) -> u64 {
        self.timeline.recipe().origin.generation
    }

    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    pub fn forget_history(&mut self) {
        (self.undos, self.redos) = Default::default();
    }

    fn mark(&self) -> Mark {
        Mark {
            recipe: self.timeline.recipe().clone(),
            generation: self.generation(),
        }
    }

    /// Runs an edit as one step of undo, if it changes the recipe at all.
    fn undoable<T>(&mut self, edit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = self.mark();
        self.stroke = None;
        let outcome = edit(self);
        if !self.is_at(&before) {
            self.undos.push(before);
            self.redos.clear();
            self.revision += 1;
            self.limit_undos();
        }
        outcome
    }

    /// Each file that was opened stays in memory for as long as undo can reach it.
    fn limit_undos(&mut self) {
        let held = |marks: &[Mark]| -> u64 {
            marks
                .chunk_by(|a, b| Arc::ptr_eq(&a.recipe.origin, &b.recipe.origin))
                .map(|run| run[0].recipe.origin.cells.memory())
                .sum()
        };
        while self.undos.len() > MOST_UNDOS
            || (self.undos.len() > 1
                && held(&self.undos) > self.timeline.setup().budget.limit() / 2)
        {
            self.undos.remove(0);
        }
    }

    /// Puts the board at a generation of a recipe. If a replay is cancelled, the board returns to where
    /// it was, unless it was too large to keep a copy of.
    fn travel(&mut self, recipe: &Recipe, generation: u64, progress: &Progress) -> Result<()> {
        let (before, fallback_snapshot) = (
            self.mark(),
            self.timeline.fallback_snapshot(recipe, generation),
        );
        let outcome = self.replay(recipe, generation, progress);
        match fallback_snapshot {
            _ if !outcome
                .as_ref()
                .is_err_and(|error| error.kind() == ErrorKind::Cancelled) => {}
            Some(pattern) => {
                self.timeline.remember(&before.recipe, pattern);
                self.replay(&before.recipe, before.generation, &Progress::default())?;
            }
            None if self.generation() < before.generation.min(generation) => {
                self.timeline.notices.push(format!(
                    "Stopped at generation {}. The board was at {}.",
                    format_count(self.generation()),
                    format_count(before.generation)
                ))
            }
            None => {}
        }
        outcome
    }

    fn is_at(&self, mark: &Mark) -> bool {
        self.timeline.recipe().is_same(&mark.recipe) && self.generation() == mark.generation
    }

    fn replay(&mut self, recipe: &Recipe, generation: u64, progress: &Progress) -> Result<()> {
        self.revision += 1;
        self.timeline
            .restore_nearest(recipe, generation, progress)?;
        let first = self.generation();
        self.timeline
            .seek_with(generation, progress, &mut |timeline| {
                progress.report(
                    timeline.generation().saturating_sub(first) as f64,
                    (generation - first) as f64,
                );
                Ok(())
            })
    }

    /// Goes to any generation from the first on. Edits that lie ahead are made again on the way.
    pub fn go_to(&mut self, generation: u64, progress: &Progress) -> Result<()> {
        self.travel(
            &self.timeline.recipe().clone(),
            generation.max(self.first_generation()),
            progress,
        )
    }

    pub fn undo(&mut self, progress: &Progress) -> Result<()> {
        self.swap_mark(
            |document| (&mut document.undos, &mut document.redos),
            progress,
        )
    }

    pub fn redo(&mut self, progress: &Progress) -> Result<()> {
        self.swap_mark(
            |document| (&mut document.redos, &mut document.undos),
            progress,
        )
    }

    fn swap_mark(
        &mut self,
        stacks: fn(&mut Self) -> (&mut Vec<Mark>, &mut Vec<Mark>),
        progress: &Progress,
    ) -> Result<()> {
        let (now, Some(mark)) = (self.mark(), stacks(self).0.last().cloned()) else {
            return Ok(());
        };
        self.stroke = None;
        let outcome = self.travel(&mark.recipe, mark.generation, progress);
        // A replay that is cancelled may still have left the old board behind.
        if outcome.is_ok() || (self.timeline.recipe().is_same(&mark.recipe) && !self.is_at(&now)) {
            let (from, to) = stacks(self);
            from.pop();
            to.push(now);
        }
        outcome
    }

    /// Replaces the board.
    pub fn open(&mut self, pattern: Pattern, progress: &Progress) -> Result<()> {
        self.resume(
            &Recipe::new(pattern.clone()),
            pattern.generation,
            None,
            progress,
        )
    }

    /// Replaces the board with a saved one. `now` is that board's cells, if they were kept.
    pub fn resume(
        &mut self,
        recipe: &Recipe,
        generation: u64,
        now: Option<Pattern>,
        progress: &Progress,
    ) -> Result<()> {
        now.into_iter()
            .for_each(|now| self.timeline.remember(recipe, now));
        self.undoable(|document| document.travel(recipe, generation, progress))
    }

    /// An empty board of the same kind, at generation 0.
    pub fn blank(&mut self) -> Pattern {
        Pattern {
            rule: self.board().rule(),
            topology: self.board().topology(),
            ..Pattern::default()
        }
    }

    /// Goes back to what the run began with, drawing included, and drops the later edits.
    pub fn reset(&mut self, progress: &Progress) -> Result<()> {
        let (recipe, first) = (self.timeline.recipe(), self.first_generation());
        let start = recipe.cut(recipe.steps_by(first));
        self.undoable(|document| document.travel(&start, first, progress))
    }

    pub fn change(&mut self, change: Change, progress: &Progress) -> Result<()> {
        self.undoable(|document| document.timeline.apply(change, false, progress))
    }

    /// Whether moving to this topology would leave live cells behind.
    pub fn would_cut(&mut self, topology: Topology) -> Result<bool> {
        Ok(self
            .board()
            .count()?
            .bounds
            .is_some_and(|bounds| !topology.area().covers(bounds)))
    }

    /// The cells that painting would change, as they lie on the board. On a torus they wrap round.
    pub fn flips(board: &mut Board, cells: &TileMap, ink: Ink) -> Result<Arc<TileMap>> {
        let (mut stroke, topology) = (TileMap::default(), board.topology());
        for (piece, back) in cells
            .bounds()
            .map(|bounds| topology.pieces(bounds))
            .unwrap_or_default()
        {
            cells.read(piece.moved(back.x, back.y), &mut |band| {
                stroke.add_band(&band, Cell::new(-back.x, -back.y));
                Ok(())
            })?;
        }
        let mut painted = TileMap::default();
        stroke.read(Rect::EVERYWHERE, &mut |band| {
            for area in band
                .runs()
                .filter_map(|run| run.0.intersection(topology.area()))
            {
                painted.paint(&board.cells_in(area)?, Ink::Live);
            }
            Ok(())
        })?;
        let before = painted.clone();
        painted.paint(&stroke, ink);
        painted.paint(&before, Ink::Flip);
        Ok(Arc::new(painted))
    }

    fn paint(&mut self, cells: &TileMap, ink: Ink, joined: bool) -> Result<bool> {
        let flips = Self::flips(self.board(), cells, ink)?;
        let changes = !flips.is_empty();
        if changes {
            self.timeline
                .apply(Change::Flip(flips), joined, &Progress::default())?;
        }
        Ok(changes)
    }

    /// The ink of a stroke that starts at `cell`.
    pub fn ink_at(board: &mut Board, cell: Cell, brush: Brush) -> Result<Ink> {
        Ok(if brush == Brush::Erase || board.is_alive(cell)? {
            Ink::Dead
        } else {
            Ink::Live
        })
    }

    pub fn begin_stroke(&mut self, cell: Cell, brush: Brush) -> Result<()> {
        self.stroke = Some((Self::ink_at(self.board(), cell, brush)?, false));
        self.extend_stroke(&[cell])
    }

    /// A whole stroke is one step of undo.
    pub fn extend_stroke(&mut self, cells: &[Cell]) -> Result<()> {
        let (Some((ink, begun)), topology) = (self.stroke, self.board().topology()) else {
            return Ok(());
        };
        let cells = cells
            .iter()
            .filter_map(|&cell| topology.locate(cell))
            .collect();
        let changed = if begun {
            self.paint(&cells, ink, true)
        } else {
            self.undoable(|document| document.paint(&cells, ink, false))
        }?;
        self.revision += u64::from(changed);
        self.stroke = Some((ink, begun || changed));
        Ok(())
    }

    /// Takes back the stroke being drawn, as if it had never been.
    pub fn retract_stroke(&mut self, progress: &Progress) -> Result<()> {
        if self.stroke.take().is_some_and(|(_, begun)| begun) {
            self.undo(progress)?;
            self.redos.clear();
        }
        Ok(())
    }

    /// Adds a clip's live cells, with its middle at `cell`, and takes up the rule that it needs.
    pub fn place(
        &mut self,
        clip: &Clip,
        cell: Cell,
        rule: Option<Rule>,
        progress: &Progress,
    ) -> Result<()> {
        let offset = clip.offset_to(cell);
        self.check_room(clip.frame.moved(offset.x, offset.y))?;
        self.undoable(|document| {
            document.paint(&clip.cells.moved(offset.x, offset.y), Ink::Live, false)?;
            rule.map_or(Ok(()), |rule| {
                document.timeline.apply(Change::Rule(rule), false, progress)
            })
        })
    }

    fn check_room(&mut self, frame: Rect) -> Result<()> {
        let topology = self.board().topology();
        let fits = topology
            .pieces(frame)
            .iter()
            .map(|piece| piece.0.area())
            .sum::<u128>()
            == frame.area();
        match topology {
            _ if fits => Ok(()),
            Topology::Plane => Err(Error::past_coordinate_range()),
            _ => Err(Error::invalid(format!(
                "the pattern is {}×{} and does not fit there on a board of {topology}",
                frame.width(),
                frame.height()
            ))),
        }
    }

    pub fn copy(&mut self, frame: Rect) -> Result<Clip> {
        Ok(Clip {
            cells: Arc::new(self.board().cells_in(frame)?),
            frame,
        })
    }

    /// Makes a change to each part of the board that a rectangle covers.
    fn change_area(
        &mut self,
        area: Rect,
        change: impl Fn(Rect) -> Change,
        progress: &Progress,
    ) -> Result<()> {
        self.board()
            .topology()
            .pieces(area)
            .into_iter()
            .try_for_each(|(piece, _)| self.timeline.apply(change(piece), false, progress))
    }

    pub fn clear_area(&mut self, area: Rect, progress: &Progress) -> Result<()> {
        self.undoable(|document| document.change_area(area, Change::Clear, progress))
    }

    pub fn fill_area(&mut self, soup: Soup, progress: &Progress) -> Result<()> {
        self.undoable(|document| {
            document.change_area(
                soup.area,
                |area| Change::Fill(Soup { area, ..soup }),
                progress,
            )
        })
    }

    /// Mirrors or turns the cells of a rectangle, and gives its new place.
    pub fn transform(&mut self, area: Rect, transform: Transform) -> Result<Rect> {
        let before = self.copy(area)?;
        let after = before.transformed(transform);
        self.check_room(after.frame)?;
        self.undoable(|document| {
            let erased = document.paint(&before.cells, Ink::Dead, false)?;
            document
                .paint(&after.cells, Ink::Live, erased)
                .map(|_| after.frame)
        })
    }
}
