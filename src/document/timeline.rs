//! A board that can go to any generation of its recipe, and comes back from a lost device.

use super::recipe::{Change, Recipe, Step};
use super::snapshots::{Snapshot, Snapshots};
use crate::analysis::Run;
use crate::engine::{Board, EditError, EngineKind, Setup};
use crate::life::{ErrorKind, Ink, Pattern, Progress, Result, Topology};
use std::sync::Arc;
use std::time::Instant;

/// A device that is lost this often, with no headway between, is given up.
const MOST_RECOVERIES: u32 = 3;

pub struct Timeline {
    board: Board,
    setup: Setup,
    recipe: Recipe,
    /// How many of the recipe's steps the board has been through.
    applied: usize,
    /// False if a failure has left the board's cells unknown.
    is_whole: bool,
    snapshots: Snapshots,
    /// What the user should be told.
    pub notices: Vec<String>,
}

impl Timeline {
    /// `snapshot_budget` is the memory for making the way back short.
    pub fn new(
        origin: Pattern,
        setup: &Setup,
        snapshot_budget: u64,
        progress: &Progress,
    ) -> Result<Self> {
        Ok(Self {
            board: Board::new(&origin, setup, progress)?,
            setup: setup.clone(),
            recipe: Recipe::new(origin),
            applied: 0,
            is_whole: true,
            snapshots: Snapshots::new(snapshot_budget),
            notices: Vec::new(),
        })
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn generation(&self) -> u64 {
        self.board.generation()
    }

    /// The generation of the first edit that lies ahead, after going back.
    pub fn next_edit(&self) -> Option<u64> {
        self.recipe
            .steps
            .get(self.applied)
            .map(|step| step.generation)
    }

    /// The setup, with `auto` in place of an engine that cannot run this topology.
    fn setup_for(&self, topology: Topology) -> Setup {
        let cannot = if topology == Topology::Plane {
            EngineKind::Gpu
        } else {
            EngineKind::Hashlife
        };
        self.setup.with_engine(if self.setup.engine == cannot {
            EngineKind::Auto
        } else {
            self.setup.engine
        })
    }

    /// Lends the board, with the notes of the pattern that it began as.
    pub fn lend<T>(&mut self, borrower: impl FnOnce(Pattern) -> Result<T>) -> Result<T> {
        let notes = self.recipe.origin.notes.clone();
        self.board
            .lend(|pattern| borrower(Pattern { notes, ..pattern }))
    }

    /// Names the engine of the boards to come.
    pub fn prefer(&mut self, engine: EngineKind) {
        self.setup.engine = engine;
    }

    /// Moves the board to another engine. If that fails it stays where it is.
    pub fn set_engine(&mut self, engine: EngineKind, progress: &Progress) -> Result<()> {
        let setup = self.setup.with_engine(engine);
        self.board =
            self.board
                .moved(self.board.rule(), self.board.topology(), &setup, progress)?;
        self.setup = setup;
        Ok(())
    }

    /// A copy of the board to come back to, if it is about to be left for a long replay and a copy fits.
    pub fn fallback_snapshot(&mut self, recipe: &Recipe, target: u64) -> Option<Pattern> {
        const SHORT_REPLAY: u64 = 256;
        let goes_on = self.steps_kept(recipe, target).is_some();
        let start = self
            .snapshots
            .best(recipe, target)
            .map_or(&*recipe.origin, |snapshot| &snapshot.pattern);
        let is_needed =
            self.is_whole && !goes_on && target.saturating_sub(start.generation) > SHORT_REPLAY;
        is_needed.then(|| self.snapshots.copy_of(&mut self.board))?
    }

    /// Offers a known board of a recipe, to replay from.
    pub fn remember(&mut self, recipe: &Recipe, pattern: Pattern) {
        self.snapshots.keep(Snapshot {
            recipe: recipe.cut(recipe.steps_by(pattern.generation)),
            pattern,
        });
    }

    /// Changes the board now, and drops the steps that lay ahead. With `joined`, a flip becomes part
    /// of one just made.
    pub fn apply(&mut self, change: Change, joined: bool, progress: &Progress) -> Result<()> {
        let generation = self.generation();
        if let Err(error) = self.perform(&change, progress) {
            self.repair()?;
            return Err(error);
        }
        self.recipe.steps.truncate(self.applied);
        let change = match (
            self.recipe
                .steps
                .last()
                .map(|last| (last.generation, &last.change)),
            change,
        ) {
            (Some((when, Change::Flip(earlier))), Change::Flip(mut cells))
                if joined && when == generation =>
            {
                Arc::make_mut(&mut cells).paint(earlier, Ink::Flip);
                self.recipe.steps.pop();
                Change::Flip(cells)
            }
            (_, change) => change,
        };
        self.recipe
            .steps
            .push(Arc::new(Step { generation, change }));
        self.applied = self.recipe.steps.len();
        Ok(())
    }

    fn perform(&mut self, change: &Change, progress: &Progress) -> Result<()> {
        let in_place = match change {
            Change::Rule(rule) => return self.board.set_rule(*rule, progress),
            Change::Topology(topology) => {
                return self
                    .board
                    .moved(
                        self.board.rule(),
                        *topology,
                        &self.setup_for(*topology),
                        progress,
                    )
                    .map(|board| self.board = board);
            }
            Change::Flip(cells) => self.board.paint(cells, Ink::Flip),
            Change::Clear(area) => self.board.clear(*area),
            Change::Fill(soup) => self.board.fill(*soup, progress),
        };
        if matches!(in_place, Err(EditError::Spoilt(_))) {
            self.is_whole = false;
        }
        Ok(in_place?)
    }

    /// Rebuilds the board if a failure has spoilt it.
    fn repair(&mut self) -> Result<()> {
        if self.is_whole {
            Ok(())
        } else {
            self.seek(self.generation(), &Progress::default())
        }
    }

    /// How many of its steps the board can keep if it goes on from here; none if it must start again.
    fn steps_kept(&self, recipe: &Recipe, target: u64) -> Option<usize> {
        let now = self.generation();
        let undoable =
            |step: &Arc<Step>| step.generation == now && matches!(step.change, Change::Flip(_));
        let shared = recipe.shared_steps(&self.recipe)?.min(self.applied);
        let goes_on = self.recipe.steps[shared..self.applied].iter().all(undoable)
            && recipe.passes(shared, now, target);
        (self.is_whole && goes_on).then_some(shared)
    }

    /// Takes up a recipe and puts the board at the best known point on the way to `target`.
    /// `advance_toward` goes the rest of the way. If this fails, nothing has changed.
    pub fn restore_nearest(
        &mut self,
        recipe: &Recipe,
        target: u64,
        progress: &Progress,
    ) -> Result<()> {
        let now = self.generation();
        let kept = self.steps_kept(recipe, target);
        let snapshot = self.snapshots.best(recipe, target).filter(|snapshot| {
            kept.is_none() || snapshot.pattern.generation > now.saturating_add(64)
        });
        match (
            snapshot.map(|snapshot| (snapshot.pattern.clone(), snapshot.recipe.steps.len())),
            kept,
        ) {
            (None, Some(shared)) => {
                for step in self.recipe.steps[shared..self.applied]
                    .to_vec()
                    .iter()
                    .rev()
                {
                    self.perform(&step.change, progress)?;
                }
                self.applied = shared;
            }
            (start, _) => {
                let (pattern, steps) = start.unwrap_or_else(|| ((*recipe.origin).clone(), 0));
                self.board
                    .restart(&pattern, &self.setup_for(pattern.topology), progress)?;
                (self.applied, self.is_whole) = (steps, true);
            }
        }
        self.recipe = recipe.clone();
        self.catch_up()
    }

    /// Makes the changes that belong to this generation.
    fn catch_up(&mut self) -> Result<()> {
        while let Some(step) = self
            .recipe
            .steps
            .get(self.applied)
            .filter(|step| step.generation <= self.board.generation())
            .cloned()
        {
            self.perform(&step.change, &Progress::default())?;
            self.applied += 1;
        }
        Ok(())
    }

    /// Works for a few milliseconds toward a later generation.
    pub fn advance_toward(&mut self, target: u64, progress: &Progress) -> Result<()> {
        let start = Instant::now();
        self.board
            .advance_toward(target.min(self.next_edit().unwrap_or(u64::MAX)), progress)?;
        self.catch_up()?;
        if self.generation() >= target {
            self.board.finish()?;
        }
        if self.snapshots.is_due_after(start.elapsed()) {
            self.snapshots
                .take(&mut self.board, self.recipe.cut(self.applied));
        }
        Ok(())
    }

    /// Notes that the board went with its device. The next `restore_nearest` or `seek` rebuilds it.
    pub fn note_device_lost(&mut self) {
        self.is_whole = false;
        self.notices.push(
            "The GPU was reset or removed; the board is being rebuilt from its start.".to_owned(),
        );
    }

    /// Goes to a generation, telling `on_step` of each one reached on the way.
    pub fn seek_with(
        &mut self,
        target: u64,
        progress: &Progress,
        on_step: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (mut losses, mut furthest) = (0, 0);
        loop {
            let mut travel = || {
                if !self.is_whole || target < self.generation() {
                    self.restore_nearest(&self.recipe.clone(), target, progress)?;
                }
                while self.generation() < target {
                    self.advance_toward(target, progress)?;
                    on_step(self)?;
                }
                Ok(())
            };
            let outcome: Result<()> = travel();
            losses = if self.generation() > furthest {
                1
            } else {
                losses + 1
            };
            furthest = furthest.max(self.generation());
            match outcome {
                Err(error) if error.kind() == ErrorKind::DeviceLost && losses < MOST_RECOVERIES => {
                    self.note_device_lost()
                }
                outcome => return outcome,
            }
        }
    }
}

impl Run for Timeline {
    fn seek(&mut self, generation: u64, progress: &Progress) -> Result<()> {
        self.seek_with(generation, progress, &mut |_| Ok(()))
    }

    fn board(&mut self) -> &mut Board {
        &mut self.board
    }
}
