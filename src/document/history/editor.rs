//! The `Document`: a timeline, the user's edits to it, and the states that Undo and Redo lead to.

use super::clip::{Clip, LiftedCells, Paste};
use super::edit::{Edit, flips, flips_of_paste, stroke_of};
use super::scratch::advanced;
use super::undo::{UndoRole, UndoStacks};
use crate::engine::{Board, Setup};
use crate::life::{
    Cell, Error, Family, Ink, Pattern, Progress, Rect, Result, Rule, Soup, TileMap, Topology,
    Transform, format_count, shortened,
};
use crate::timeline::{Change, Mark, Recipe, SnapshotPolicy, Step, Timeline, Version};
use std::sync::Arc;

/// The most memory for snapshots, which make going back quick.
const MOST_SNAPSHOT_BYTES: u64 = 512 << 20;

/// The stroke that is being drawn.
#[derive(Clone, Copy)]
struct OpenStroke {
    /// The state that it leaves.
    state: u8,
    /// The stroke has changed a cell, and so has its step of undo.
    has_painted: bool,
}

/// The cells that the last `Edit::Move` lifted. The next move reuses them if the board has not
/// changed.
struct LastMove {
    lifted: LiftedCells,
    version: Version,
    generation: u64,
}

pub struct Document {
    timeline: Timeline,
    undo: UndoStacks,
    stroke: Option<OpenStroke>,
    last_move: Option<LastMove>,
}

impl Document {
    pub fn new(recipe: Recipe, setup: &Setup, progress: &Progress) -> Result<Self> {
        let quarter_of_budget = setup.budget.limit() / 4;
        let snapshots = SnapshotPolicy::ForGoingBack {
            most_bytes: quarter_of_budget.min(MOST_SNAPSHOT_BYTES),
        };
        Ok(Self {
            timeline: Timeline::of_recipe(recipe, setup, snapshots, progress)?,
            undo: UndoStacks::new(quarter_of_budget),
            stroke: None,
            last_move: None,
        })
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn timeline_mut(&mut self) -> &mut Timeline {
        &mut self.timeline
    }

    pub fn board(&mut self) -> &mut Board {
        self.timeline.board()
    }

    pub fn recipe(&self) -> &Recipe {
        self.timeline.recipe()
    }

    pub fn setup(&self) -> &Setup {
        self.timeline.setup()
    }

    pub fn generation(&self) -> u64 {
        self.timeline.generation()
    }

    pub fn mark(&self) -> Mark {
        self.timeline.mark()
    }

    pub fn needs_rebuild(&self) -> bool {
        self.timeline.needs_rebuild()
    }

    pub fn next_undo(&self) -> Option<&Mark> {
        self.undo.next_undo()
    }

    pub fn next_redo(&self) -> Option<&Mark> {
        self.undo.next_redo()
    }

    /// The state before the stroke that is being drawn, if that has changed anything.
    pub fn before_stroke(&self) -> Option<&Mark> {
        let has_painted = self.stroke?.has_painted;
        if has_painted { self.next_undo() } else { None }
    }

    /// The state that the stroke which is being drawn leaves.
    pub fn stroke_state(&self) -> Option<u8> {
        Some(self.stroke?.state)
    }

    /// The state at a generation, or at the first if that is later.
    /// Edits that lie ahead are made again on the way.
    pub fn mark_at(&self, generation: u64) -> Mark {
        let recipe = self.recipe().clone();
        let generation = generation.max(recipe.origin.generation);
        Mark { recipe, generation }
    }

    /// The state that Reset leads to: the run's first cells, drawing included, under the present
    /// rule and on the present board.
    pub fn start(&mut self) -> Mark {
        let Pattern { rule, topology, .. } = self.blank();
        Mark::start_of(self.recipe().restarted_with(rule, topology))
    }

    /// An empty board of the same kind, at generation 0.
    pub fn blank(&mut self) -> Pattern {
        let board = self.board();
        Pattern {
            rule: board.rule(),
            topology: board.topology(),
            ..Pattern::default()
        }
    }

    /// Takes up the recipe of another state, and puts the board at the best known point on the way
    /// there. If this fails, the board has not moved.
    pub fn restore_nearest(
        &mut self,
        to: &Mark,
        role: UndoRole,
        progress: &Progress,
    ) -> Result<()> {
        self.timeline
            .restore_nearest(&to.recipe, to.generation, progress)?;
        if role != UndoRole::None {
            self.end_stroke();
        }
        if role == UndoRole::Undoable {
            self.last_move = None;
        }
        Ok(())
    }

    /// Records that a jump has taken the board away from `before`.
    pub fn record_for_undo(&mut self, role: UndoRole, before: Mark) {
        self.undo.record(role, before);
    }

    pub fn end_stroke(&mut self) {
        self.stroke = None;
    }

    /// Sentences that tell the user what has been lost since `earlier`: dropped edits, and cells
    /// that a smaller board cut off. There are none if `earlier` is a state of another board.
    pub fn losses_since(&mut self, earlier: &Mark) -> Vec<String> {
        let Some(shared) = self.recipe().shared_steps(&earlier.recipe) else {
            return Vec::new();
        };
        let mut sentences = Vec::new();
        // Reset carries the settings that were in force back to the start.
        let is_carried = |step: &Step| step.is_setting() && step.generation <= earlier.generation;
        let dropped = &earlier.recipe.steps[shared..];
        if let Some(first) = dropped.iter().find(|step| !is_carried(step)) {
            sentences.push(format!(
                "The edits from generation {} on were dropped. Undo brings them back.",
                format_count(first.generation)
            ));
        }
        let new_steps = self.recipe().steps[shared..].iter();
        let cut_off: u128 = new_steps.map(|step| step.cells_cut_off()).sum();
        let topology = self.board().topology();
        match cut_off {
            0 => {}
            1 => sentences.push(format!(
                "1 cell lay outside the {topology}, and was cut off. Undo brings it back."
            )),
            _ => sentences.push(format!(
                "{} cells lay outside the {topology}, and were cut off. Undo brings them back.",
                format_count(cut_off)
            )),
        }
        sentences
    }

    /// Makes an edit as one step of undo, if it changes anything. An edit of several steps may fail
    /// between them; it can then be undone, or made again with the same result.
    pub fn edit(&mut self, edit: &Edit, progress: &Progress) -> Result<()> {
        let before = self.mark();
        let is_same_stroke =
            matches!(edit, Edit::ExtendStroke(_)) && self.before_stroke().is_some();
        if !matches!(edit, Edit::ExtendStroke(_)) {
            self.stroke = None;
        }
        if !matches!(edit, Edit::Move(..)) {
            self.last_move = None;
        }
        let outcome = self.make(edit, progress);
        if !is_same_stroke && !self.mark().is_same(&before) {
            self.undo.record(UndoRole::Undoable, before);
        }
        outcome
    }

    fn make(&mut self, edit: &Edit, progress: &Progress) -> Result<()> {
        match *edit {
            Edit::BeginStroke(cell, brush) => {
                let state = brush.state_from(cell, self.board())?;
                self.stroke = Some(OpenStroke {
                    state,
                    has_painted: false,
                });
                self.extend_stroke(&[cell])
            }
            Edit::ExtendStroke(ref cells) => self.extend_stroke(cells),
            Edit::Place { ref paste, rule } => self.place(paste, rule, progress),
            Edit::Replace(area, ref cells) => {
                let before = self.board().cells_in(area)?;
                self.paint(&[(&before, Ink::Dead), (cells, Ink::Live)])
            }
            Edit::Move(area, by) => self.move_cells(area, by),
            Edit::AdvanceOutside(area, generations) => {
                self.advance_outside(area, generations, progress)
            }
            Edit::ClearOutside(area) => self.clear_outside(area, progress),
            Edit::SetNotes(ref notes) => {
                self.timeline.set_notes(notes.clone());
                Ok(())
            }
            Edit::Clear(area) => self.change_area(area, Change::Clear, progress),
            Edit::Fill(soup) => {
                let fill = |area| Change::Fill(Soup { area, ..soup });
                self.change_area(soup.area, fill, progress)
            }
            Edit::Transform(area, transform) => self.transform(area, transform),
            Edit::SetRule(rule) => self.set_rule(rule, progress),
            Edit::ToggleMarks => self.toggle_marks(progress),
            Edit::SetEntries {
                members,
                gives_life,
            } => {
                let rule = self.board().rule().with_entries(members, gives_life)?;
                self.set_rule(rule, progress)
            }
            Edit::SetTopology(topology) => {
                if topology == self.board().topology() {
                    return Ok(());
                }
                self.timeline.apply(Change::Topology(topology), progress)
            }
        }
    }

    fn set_rule(&mut self, rule: Rule, progress: &Progress) -> Result<()> {
        if rule.is_written_as(self.board().rule()) {
            return Ok(());
        }
        self.timeline.apply(Change::Rule(rule), progress)
    }

    fn toggle_marks(&mut self, progress: &Progress) -> Result<()> {
        let rule = self.board().rule();
        let toggled = match rule.family() {
            Family::TwoState => Family::History,
            Family::History | Family::Super => Family::TwoState,
            other => {
                return Err(Error::unsupported(format!(
                    "{} have no History rule",
                    other.name()
                )));
            }
        };
        self.set_rule(rule.with_marks(toggled), progress)
    }

    fn extend_stroke(&mut self, cells: &[Cell]) -> Result<()> {
        let Some(stroke) = self.stroke else {
            return Ok(());
        };
        let topology = self.board().topology();
        let (cells, ink) = stroke_of(cells, stroke.state, topology);
        let flipped = Arc::new(flips(self.board(), &[(&cells, ink)])?);
        if flipped.is_empty() {
            return Ok(());
        }
        if stroke.has_painted {
            self.timeline.extend_flip(flipped)?;
        } else {
            self.timeline
                .apply(Change::Flip(flipped), &Progress::default())?;
        }
        self.stroke = Some(OpenStroke {
            has_painted: true,
            ..stroke
        });
        Ok(())
    }

    /// Paints the layers as one step, so that a failure cannot come between them.
    fn paint(&mut self, layers: &[(&TileMap, Ink)]) -> Result<()> {
        let flipped = flips(self.board(), layers)?;
        self.flip(flipped)
    }

    fn flip(&mut self, cells: TileMap) -> Result<()> {
        if cells.is_empty() {
            return Ok(());
        }
        self.timeline
            .apply(Change::Flip(Arc::new(cells)), &Progress::default())
    }

    /// The rule changes first, since the clip may have states that the present one lacks.
    fn place(&mut self, paste: &Paste, rule: Option<Rule>, progress: &Progress) -> Result<()> {
        self.check_room(paste.frame())?;
        if let Some(needed) = rule {
            let rule = self.rule_for_paste(needed)?;
            self.set_rule(rule, progress)?;
        }
        let flipped = flips_of_paste(self.board(), paste)?;
        self.flip(flipped)
    }

    /// The rule that a clip needs, with the board's marks if it can have them. It is an error if
    /// that would change any of the board's states.
    fn rule_for_paste(&mut self, needed: Rule) -> Result<Rule> {
        let present = self.board().rule();
        let can_take_marks = needed.is_two_state() || needed.has_marks();
        let rule = if can_take_marks && present.has_marks() && present.states() > needed.states() {
            needed.with_marks(present.family())
        } else {
            needed
        };
        let conversion = present.conversion_to(rule);
        if conversion.keeps_up_to(present.highest_state())
            || conversion.keeps_up_to(self.board().highest_state()?)
        {
            return Ok(rule);
        }
        Err(Error::invalid(format!(
            "the pattern needs the rule {}, which would change states on this board; set that \
             rule first, or open the pattern as a board",
            shortened(&needed.to_string())
        )))
    }

    fn move_cells(&mut self, area: Rect, by: Cell) -> Result<()> {
        self.check_room(area.moved(by.x, by.y))?;
        let last_move = self.last_move.take().filter(|last| {
            last.lifted.area() == area
                && last.version == self.recipe().version()
                && last.generation == self.generation()
        });
        let lifted = match last_move {
            Some(last) => last.lifted,
            None => LiftedCells::of(self.board(), area)?,
        };
        let (lifted, flipped) = lifted.moved(self.board(), by)?;
        self.flip(flipped)?;
        self.last_move = Some(LastMove {
            lifted,
            version: self.recipe().version(),
            generation: self.generation(),
        });
        Ok(())
    }

    fn advance_outside(&mut self, area: Rect, generations: u64, progress: &Progress) -> Result<()> {
        let board = self.timeline.board();
        let topology = board.topology();
        let inside = board.cells_around(area)?;
        let mut outside = board.cells_in(topology.area())?;
        outside.paint(&inside, Ink::Dead);

        let outside = Arc::new(outside);
        let rule = board.rule();
        let mut flipped = advanced(
            &outside,
            rule,
            topology,
            generations,
            board.setup(),
            progress,
        )?;
        flipped.paint(&inside, Ink::Dead);
        flipped.paint(&outside, Ink::Flip);
        flipped.charge_to(&board.setup().budget)?;
        self.flip(flipped)
    }

    fn clear_outside(&mut self, area: Rect, progress: &Progress) -> Result<()> {
        let around = match self.board().topology() {
            // The torus's own size, from the rectangle's corner, covers all of it.
            Topology::Wrap(size) => {
                Rect::at(area.corner(), size.width().into(), size.height().into())
            }
            Topology::Dead(_) | Topology::Plane | Topology::Surface(_) | Topology::Tube(_) => {
                let bounds = self.board().count()?.bounds;
                bounds.map_or(area, |bounds| bounds.union(area))
            }
        };
        let beside = Rect {
            top: area.top,
            bottom: area.bottom,
            ..around
        };
        let sides = [
            Rect {
                bottom: area.top,
                ..around
            },
            Rect {
                top: area.bottom,
                ..around
            },
            Rect {
                right: area.left,
                ..beside
            },
            Rect {
                left: area.right,
                ..beside
            },
        ];
        for side in sides
            .into_iter()
            .filter_map(|side| side.intersection(around))
        {
            self.change_area(side, Change::Clear, progress)?;
        }
        Ok(())
    }

    fn transform(&mut self, area: Rect, transform: Transform) -> Result<()> {
        self.check_room(Clip::frame_after(area, transform))?;
        let before = self.board().cells_in(area)?;
        let (mut after, _) = before.transformed(area, transform);
        after.charge_to(&self.setup().budget)?;
        self.paint(&[(&before, Ink::Dead), (&after, Ink::Live)])
    }

    fn check_room(&mut self, frame: Rect) -> Result<()> {
        let topology = self.board().topology();
        let on_board: u128 = topology
            .pieces(frame)
            .iter()
            .map(|piece| piece.area.area())
            .sum();
        if on_board == frame.area() {
            return Ok(());
        }
        if topology == Topology::Plane {
            return Err(Error::past_coordinate_range());
        }
        Err(Error::invalid(format!(
            "the pattern is {}×{} and does not fit there on a board of {topology}",
            frame.width(),
            frame.height()
        )))
    }

    /// Makes a change to each part of the board that a rectangle covers.
    fn change_area(
        &mut self,
        area: Rect,
        change: impl Fn(Rect) -> Change,
        progress: &Progress,
    ) -> Result<()> {
        for piece in self.board().topology().pieces(area) {
            self.timeline.apply(change(piece.area), progress)?;
        }
        Ok(())
    }
}
