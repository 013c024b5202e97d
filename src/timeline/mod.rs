//! A board that can go to any generation of its recipe, and comes back from a lost device.
//!
//! The *recipe* is the first pattern and every edit since. Going back, undo and recovery are all
//! that recipe replayed, from the nearest of the *snapshots*.

mod board_file;
mod opening;
mod parking;
mod population;
mod recipe;
mod recovery;
mod settling;
mod snapshots;

pub use board_file::BoardFile;
pub use opening::run_to_opening;
pub use population::{PopulationCurve, Sample, stretches_of};
pub use recipe::{Change, Lineage, Mark, Provenance, Recipe, Step, Version};
pub use snapshots::SnapshotPolicy;

use crate::engine::{Board, EditError, EngineKind, Setup};
use crate::host::Instant;
use crate::life::{
    Cells, Error, Ink, Notes, Pattern, Progress, Result, Rule, Size, TileMap, Topology,
};
use parking::Parked;
use population::Curves;
use recovery::{Losses, Past};
use settling::Settlings;
use snapshots::{Snapshot, Snapshots};
use std::sync::Arc;

/// Stepping this far is quicker than loading a snapshot.
const SHORT_RUN: u64 = 64;
/// A replay this short is worth waiting for, and costs little to make again.
pub const SHORT_REPLAY: u64 = 256;

pub struct Timeline {
    board: Board,
    setup: Setup,
    recipe: Recipe,
    /// How many of the recipe's steps the board has been through.
    applied: usize,
    /// A failure has left the board's cells unknown. The next step toward anywhere rebuilds it.
    needs_rebuild: bool,
    snapshots: Snapshots,
    parked: Option<Parked>,
    curves: Curves,
    settlings: Settlings,
    past: Past,
    losses: Losses,
    /// What the user has still to be told.
    device_faults: Vec<Error>,
}

impl Timeline {
    pub fn new(
        origin: Pattern,
        setup: &Setup,
        snapshots: SnapshotPolicy,
        progress: &Progress,
    ) -> Result<Self> {
        Self::of_recipe(Recipe::new(origin), setup, snapshots, progress)
    }

    /// Starts at the recipe's origin, with all its steps ahead.
    pub fn of_recipe(
        recipe: Recipe,
        setup: &Setup,
        snapshots: SnapshotPolicy,
        progress: &Progress,
    ) -> Result<Self> {
        recipe.origin.rule.check_board(recipe.origin.topology)?;
        let mut timeline = Self {
            board: stand_in_for(&recipe.origin, setup),
            setup: setup.clone(),
            recipe,
            applied: 0,
            needs_rebuild: false,
            snapshots: Snapshots::new(snapshots, &setup.budget),
            parked: None,
            curves: Curves::default(),
            settlings: Settlings::default(),
            past: Past::Whole,
            losses: Losses::default(),
            device_faults: Vec::new(),
        };
        timeline.board =
            timeline.retrying(|timeline| Board::new(&timeline.recipe.origin, setup, progress))?;
        Ok(timeline)
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn board(&mut self) -> &mut Board {
        &mut self.board
    }

    /// The engine that is running now; never `Auto`.
    pub fn engine(&self) -> EngineKind {
        self.board.kind()
    }

    pub fn generation(&self) -> u64 {
        self.board.generation()
    }

    pub fn mark(&self) -> Mark {
        Mark {
            recipe: self.recipe.clone(),
            generation: self.generation(),
        }
    }

    /// The recipe without the steps that lie ahead.
    pub fn recipe_so_far(&self) -> Recipe {
        self.recipe.cut(self.applied)
    }

    /// The generation of the first edit that lies ahead, after going back.
    pub fn next_edit(&self) -> Option<u64> {
        self.recipe
            .steps
            .get(self.applied)
            .map(|step| step.generation)
    }

    pub fn needs_rebuild(&self) -> bool {
        self.needs_rebuild
    }

    /// Whether the cells are what the recipe gives for this generation.
    pub fn is_at(&self, generation: u64) -> bool {
        let has_caught_up = self.next_edit().is_none_or(|edit| edit > generation);
        !self.needs_rebuild && self.generation() == generation && has_caught_up
    }

    /// Failures of the GPU that have been got round, each with what was done about it.
    pub fn take_device_faults(&mut self) -> Vec<Error> {
        let mut device_faults = std::mem::take(&mut self.device_faults);
        device_faults.extend(self.setup.devices.take_device_faults());
        device_faults
    }

    pub fn notes(&self) -> Notes {
        self.recipe.notes_after(self.applied)
    }

    pub fn set_notes(&mut self, notes: Notes) {
        self.recipe.set_notes(notes);
    }

    pub fn is_altered(&self) -> bool {
        self.recipe.is_altered_by(self.applied)
    }

    /// The populations that have been counted, for whoever counts to add to.
    pub fn curve(&mut self) -> &mut Arc<PopulationCurve> {
        self.curves.of(&self.recipe)
    }

    /// Offers the curve of a recipe that the board is about to take up.
    pub fn remember_curve(&mut self, recipe: &Recipe, curve: Arc<PopulationCurve>) {
        *self.curves.of(recipe) = curve;
    }

    /// Lends the board, with its notes.
    pub fn with_pattern<T>(&mut self, borrower: impl FnOnce(Pattern) -> Result<T>) -> Result<T> {
        let notes = self.notes();
        self.board
            .with_pattern(|pattern| borrower(Pattern { notes, ..pattern }))
    }

    /// Names the engine of the boards to come.
    pub fn prefer(&mut self, engine: EngineKind) {
        self.setup.engine = engine;
    }

    /// Moves the board to another engine. If that fails it stays where it is. A lost board has no
    /// cells to move, and is rebuilt on the new engine.
    pub fn set_engine(&mut self, engine: EngineKind, progress: &Progress) -> Result<()> {
        if self.needs_rebuild {
            self.prefer(engine);
            return Ok(());
        }

        let setup = self.setup.with_engine(engine);
        self.board =
            self.board
                .moved(self.board.rule(), self.board.topology(), &setup, progress)?;
        self.setup = setup;
        Ok(())
    }

    /// The setup, with `auto` in place of an engine that cannot run this board.
    fn setup_for(&self, rule: Rule, topology: Topology) -> Setup {
        if self.setup.engine.supports(rule, topology) {
            self.setup.clone()
        } else {
            self.setup.with_engine(EngineKind::Auto)
        }
    }

    /// Changes the board now, and drops the steps that lay ahead. After a failure the recipe is as
    /// it was, and so is the board unless it `needs_rebuild`.
    pub fn apply(&mut self, change: Change, progress: &Progress) -> Result<()> {
        let step = Step::new(self.generation(), change);
        self.perform(&step, progress)?;
        self.recipe.steps.truncate(self.applied);
        self.recipe.steps.push(step);
        self.applied += 1;
        self.trim_past();
        Ok(())
    }

    /// Flips more cells as part of the last step, if that flipped cells in this generation. A long
    /// stroke is then one step, and not hundreds.
    pub fn extend_flip(&mut self, cells: Arc<TileMap>) -> Result<()> {
        self.apply(Change::Flip(cells), &Progress::default())?;
        let [.., earlier, later] = &self.recipe.steps[..] else {
            return Ok(());
        };
        if let (Change::Flip(first), Change::Flip(second)) = (&earlier.change, &later.change)
            && earlier.generation == later.generation
        {
            let mut both = TileMap::clone(first);
            both.paint(second, Ink::Flip);
            // The cells are on the board already, so a full budget must not lose them here.
            if both.charge_to(&self.setup.budget).is_ok() {
                let joined = Step::new(later.generation, Change::Flip(Arc::new(both)));
                self.recipe.steps.truncate(self.applied - 2);
                self.recipe.steps.push(joined);
                self.applied -= 1;
            }
        }
        Ok(())
    }

    fn perform(&mut self, step: &Step, progress: &Progress) -> Result<()> {
        let edited = match &step.change {
            Change::Flip(cells) => self.board.paint(cells, Ink::Flip),
            Change::Paint(cells, ink) => self.board.paint(cells, *ink),
            Change::Clear(area) => self.board.clear(*area),
            Change::Fill(soup) => self.board.fill(*soup, progress),
            Change::Rule(rule) => self
                .change_rule(*rule, progress)
                .map_err(EditError::Untouched),
            Change::Topology(topology) => self
                .move_to(*topology, progress)
                .map(|cut_off| step.note_cells_cut_off(cut_off))
                .map_err(EditError::Untouched),
        };
        if matches!(edited, Err(EditError::HalfMade(_))) {
            self.needs_rebuild = true;
        }
        Ok(edited?)
    }

    fn change_rule(&mut self, rule: Rule, progress: &Progress) -> Result<()> {
        let topology = self.board.topology();
        let setup = self.setup_for(rule, topology);
        if setup.engine == self.board.setup().engine {
            return self.board.set_rule(rule, progress);
        }
        self.board = self.board.moved(rule, topology, &setup, progress)?;
        Ok(())
    }

    /// Gives the number of cells that lay outside the new board.
    fn move_to(&mut self, topology: Topology, progress: &Progress) -> Result<u128> {
        let rule = self.board.rule();
        let setup = self.setup_for(rule, topology);
        let mut moved = self.board.moved(rule, topology, &setup, progress)?;
        let cells_before = self.board.count()?.occupied;
        let cut_off = cells_before.saturating_sub(moved.count()?.occupied);
        self.board = moved;
        Ok(cut_off)
    }

    /// Whether the board can get to a mark by going on from where it is.
    pub fn lies_ahead(&self, mark: &Mark) -> bool {
        self.steps_to_keep(&mark.recipe, mark.generation).is_some()
    }

    /// The generation from which the board would be stepped to a mark.
    pub fn start_of_way_to(&self, mark: &Mark) -> u64 {
        if self.lies_ahead(mark) {
            return self.generation();
        }
        match self.snapshots.best(&mark.recipe, mark.generation) {
            Some(snapshot) => snapshot.pattern.generation,
            None => mark.recipe.origin.generation,
        }
    }

    /// A copy of the board, if its cells are known and take no more than a snapshot may.
    pub fn snapshot_if_small(&mut self) -> Option<Pattern> {
        if !self.is_at(self.generation()) {
            return None;
        }
        self.snapshots.copy_of(&mut self.board)
    }

    /// Offers a known board of a recipe, to replay from.
    pub fn remember(&mut self, recipe: &Recipe, pattern: Pattern) {
        let recipe = recipe.cut(recipe.steps_by(pattern.generation));
        self.snapshots.keep(Snapshot { recipe, pattern });
    }

    /// How many of its steps the board can keep if it goes on from here; none if it must start
    /// again. The others must be flips of this very generation, which can be flipped back.
    fn steps_to_keep(&self, recipe: &Recipe, target: u64) -> Option<usize> {
        if self.needs_rebuild {
            return None;
        }
        let now = self.generation();
        let shared = recipe.shared_steps(&self.recipe)?.min(self.applied);
        let is_reversible =
            |step: &Arc<Step>| step.generation == now && matches!(step.change, Change::Flip(_));
        let can_unwind = self.recipe.steps[shared..self.applied]
            .iter()
            .all(is_reversible);
        (can_unwind && recipe.passes(shared, now, target)).then_some(shared)
    }

    /// The last generation on the way to `target` that has the present cells, if the board repeats.
    /// The board can skip there without a step.
    fn equal_on_the_way(&self, recipe: &Recipe, target: u64) -> Option<u64> {
        if self.needs_rebuild || recipe.shared_steps(&self.recipe)? < self.applied {
            return None;
        }
        let next_edit = recipe.steps.get(self.applied).map(|step| step.generation);
        let equal = self
            .board
            .last_equal_generation(next_edit.map_or(target, |edit| edit.min(target)))?;
        // A step that changed no cell has left the cycle unbroken, but must still not be gone back
        // past.
        let last_edit = recipe.steps[..self.applied].last();
        last_edit
            .is_none_or(|step| step.generation <= equal)
            .then_some(equal)
    }

    /// Takes up a recipe, and puts the board at the best known point on the way to `target`: where
    /// it is, another turn of its cycle, a snapshot, or the origin. `step_toward` goes the rest of
    /// the way. It gets over what failures it can; after any other, the recipe and the generation
    /// are as they were.
    pub fn restore_nearest(
        &mut self,
        recipe: &Recipe,
        target: u64,
        progress: &Progress,
    ) -> Result<()> {
        self.retrying(|timeline| timeline.try_restoring(recipe, target, progress))
    }

    fn try_restoring(&mut self, recipe: &Recipe, target: u64, progress: &Progress) -> Result<()> {
        let is_new_board = recipe.shared_steps(&self.recipe).is_none();
        let is_new_work = is_new_board || !self.needs_rebuild;
        let kept = self.steps_to_keep(recipe, target);
        let equal = self.equal_on_the_way(recipe, target);
        let snapshot = self.snapshots.best(recipe, target);
        let within_short_run = equal.unwrap_or(self.generation()).saturating_add(SHORT_RUN);
        let is_shortcut =
            snapshot.is_some_and(|snapshot| snapshot.pattern.generation > within_short_run);
        // The cheapest way comes first: skipping changes no cell, and unwinding changes a few. A
        // snapshot goes before either only if it saves much stepping.
        match (equal, kept, snapshot) {
            (Some(equal), _, _) if !is_shortcut => self.board.skip_to(equal),
            (_, Some(kept), _) if !is_shortcut => self.unwind_to(kept)?,
            (_, _, Some(snapshot)) => {
                let pattern = snapshot.pattern.clone();
                let steps = snapshot.recipe.steps.len();
                self.restart(recipe, &pattern, progress)?;
                self.applied = steps;
            }
            (_, _, None) => {
                self.restart(recipe, &recipe.origin, progress)?;
                self.applied = 0;
            }
        }
        self.recipe = recipe.clone();
        // Losses count only against the work that they interrupted. They are forgotten only now,
        // so that those of a board which never loads add up.
        if is_new_work {
            self.losses = Losses::default();
        }
        if is_new_board {
            self.snapshots.restore_allowance();
        }
        if self.generation() == target {
            self.losses.note_arrival_at(target, Instant::now());
        }
        Ok(())
    }

    /// Flips back the last steps, until `steps` are left.
    fn unwind_to(&mut self, steps: usize) -> Result<()> {
        while self.applied > steps {
            let flip = self.recipe.steps[self.applied - 1].clone();
            self.perform(&flip, &Progress::default())?;
            self.applied -= 1;
        }
        Ok(())
    }

    /// Loads the origin or a snapshot of a recipe.
    fn restart(&mut self, recipe: &Recipe, pattern: &Pattern, progress: &Progress) -> Result<()> {
        if self.board.check_device().is_err() {
            self.release_board();
        }
        let setup = self.setup_for(pattern.rule, pattern.topology);
        match self.board.restart(pattern, &setup, progress) {
            Ok(()) => {}
            // The budget cannot hold two boards at once.
            Err(EditError::Untouched(error))
                if error.is_over_budget() && self.would_fit_alone(recipe, pattern) =>
            {
                self.release_board();
                self.board = Board::new(pattern, &setup, &Progress::default())?;
            }
            Err(EditError::Untouched(error)) => return Err(error),
            Err(EditError::HalfMade(error)) => {
                self.needs_rebuild = true;
                return Err(error);
            }
        }
        self.needs_rebuild = false;
        Ok(())
    }

    /// Whether a pattern of this recipe should fit the budget once the present board has gone: it
    /// is this board's own past, or no larger than this board was at its start.
    fn would_fit_alone(&self, recipe: &Recipe, pattern: &Pattern) -> bool {
        let origin = &self.recipe.origin;
        let is_same_board = recipe.version().board == self.recipe.version().board;
        let tiles_that_fitted = match &origin.cells {
            // A tree stands for far more tiles than it takes memory.
            Cells::Tree(_) => 0,
            flat => flat.tile_count(),
        };
        let bounded_area = |topology: Topology| topology.size().map(Size::area);
        let is_no_larger = pattern.cells.tile_count() <= tiles_that_fitted
            && bounded_area(pattern.topology) <= bounded_area(origin.topology);
        is_same_board || is_no_larger
    }

    /// Takes the board out, with its memory and its device. The recipe can rebuild the cells.
    fn release_board(&mut self) -> Board {
        let empty = Pattern {
            rule: self.board.rule(),
            topology: self.board.topology(),
            generation: self.generation(),
            ..Pattern::default()
        };
        self.needs_rebuild = true;
        std::mem::replace(&mut self.board, stand_in_for(&empty, &self.setup))
    }

    /// Makes the changes that belong to this generation.
    fn catch_up(&mut self) -> Result<()> {
        let end = self.recipe.steps_by(self.generation());
        while self.applied < end {
            // Of several two-state rules in a row only the last counts, and each would compile a
            // kernel. Any other rule may convert the states in its own way.
            let due = self.recipe.steps[self.applied..end].iter();
            let rules = due.take_while(
                |step| matches!(step.change, Change::Rule(rule) if rule.is_two_state()),
            );
            let index = self.applied + rules.count().saturating_sub(1);
            let step = self.recipe.steps[index].clone();
            self.perform(&step, &Progress::default())?;
            self.applied = index + 1;
        }
        Ok(())
    }

    /// Works for a few milliseconds toward any generation. Call it until the board `is_at` that,
    /// and hand any error to `recover_from`.
    pub fn step_toward(&mut self, target: u64, progress: &Progress) -> Result<()> {
        if self.needs_rebuild || target < self.generation() {
            self.past.check_known()?;
            self.try_restoring(&self.recipe.clone(), target, progress)?;
        }
        self.catch_up()?;

        let start = Instant::now();
        let stop = self.next_edit().map_or(target, |edit| edit.min(target));
        if self.generation() < stop {
            self.board.advance_toward(stop, progress)?;
            // That wait was no stepping, and leaves nothing new to copy.
            if self.board.awaits_kernel() {
                return Ok(());
            }
            self.catch_up()?;
        }
        if self.generation() == target {
            self.board.finish()?;
            self.losses.note_arrival_at(target, Instant::now());
        }
        self.snapshots.add_stepping_time(start.elapsed());
        let can_be_lost = self.board.can_be_lost();
        let size_at_risk = self.board.topology().size().filter(|_| can_be_lost);
        if self.snapshots.is_due(size_at_risk) {
            let recipe = self.recipe_so_far();
            self.snapshots.take(&mut self.board, recipe);
        }
        Ok(())
    }

    /// As `seek`, but a failure is left to the caller.
    pub fn step_to(&mut self, target: u64, progress: &Progress) -> Result<()> {
        while !self.is_at(target) {
            self.step_toward(target, progress)?;
        }
        Ok(())
    }

    /// Goes to any generation, and gets over what failures it can on the way.
    pub fn seek(&mut self, target: u64, progress: &Progress) -> Result<()> {
        self.seek_with(target, progress, &mut |_| Ok(()))
    }

    /// As `seek`, and calls `after_step` after each few milliseconds of the way.
    pub fn seek_with(
        &mut self,
        target: u64,
        progress: &Progress,
        after_step: &mut AfterStep<'_>,
    ) -> Result<()> {
        self.retrying(|timeline| {
            while !timeline.is_at(target) {
                timeline.step_toward(target, progress)?;
                after_step(timeline)?;
            }
            Ok(())
        })
    }

    /// Starts again from another pattern. That saves building and tuning an engine for it.
    pub fn start_again(&mut self, origin: Pattern, progress: &Progress) -> Result<()> {
        let first = origin.generation;
        self.restore_nearest(&Recipe::new(origin), first, progress)
    }
}

pub type AfterStep<'a> = dyn FnMut(&mut Timeline) -> Result<()> + 'a;

/// An empty board with a pattern's rule, topology and generation, which holds no memory or device.
fn stand_in_for(pattern: &Pattern, setup: &Setup) -> Board {
    let setup = setup.with_engine(EngineKind::Sparse);
    Board::new(&without_cells(pattern), &setup, &Progress::default()).expect(
        "the sparse engine runs any board that suits its rule, and an empty one takes no memory",
    )
}

fn without_cells(pattern: &Pattern) -> Pattern {
    Pattern {
        rule: pattern.rule,
        topology: pattern.topology,
        generation: pattern.generation,
        ..Pattern::default()
    }
}
