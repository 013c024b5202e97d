//! A running board: an engine, with the rule, the topology and the generation.
//!
//! Besides plain stepping, a board has two ways to reach a generation sooner: `selector` moves it
//! to a faster engine, and `cycles` skips whole periods once it repeats.

mod choice;
mod cycles;
mod interim;
mod preview;
mod reading;
mod selector;
mod trial;
mod views;

pub use choice::may_take_gpu;
#[cfg(feature = "cli")]
pub use choice::starts_by_opening_gpu;
pub use cycles::Cycle;
pub use reading::ReadLimit;

use super::gpu::{Gpu, GpuEngine};
use super::{CellEdit, Count, DeviceInfo, EditError, Engine, EngineKind, Setup, Upcoming};
use crate::host::{Instant, nap};
use crate::life::{
    Cells, Error, Ink, Pattern, Progress, Rect, Result, Rule, Soup, TileMap, Topology,
};
use choice::{Content, Outlook, build, start_on_some_engine, steps_on_cpu_while_compiling};
use cycles::Cycles;
use interim::Interim;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use selector::Selector;
use std::any::Any;
use std::sync::Arc;
use trial::Winner;

type SharedEngine = Arc<Mutex<Box<dyn Engine>>>;

pub struct Board {
    /// Shared only during `with_pattern`, so the lock is never waited for.
    engine: SharedEngine,
    /// Present if the engine may be changed as the board runs.
    selector: Option<Selector>,
    /// Present while `tiles` runs a board for which the GPU was named.
    interim: Option<Interim>,
    cycles: Cycles,
    setup: Setup,
    rule: Rule,
    topology: Topology,
    generation: u64,
    /// Kept until the cells change.
    count: Option<Count>,
    awaits_kernel: bool,
}

/// What is left of a call to `Board::advance_toward`, and the board that it is for.
struct StepRequest<'a> {
    rule: Rule,
    topology: Topology,
    setup: &'a Setup,
    generations_left: u64,
    progress: &'a Progress,
}

/// What a board says about itself.
impl Board {
    /// The engine that is running now; never `Auto`.
    pub fn kind(&self) -> EngineKind {
        self.engine.lock().kind()
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn topology(&self) -> Topology {
        self.topology
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The engine, if it is the GPU's for two states: for tuning it, and for measuring its adapter.
    pub fn gpu_engine(&self) -> Option<MappedMutexGuard<'_, GpuEngine>> {
        let gpu = MutexGuard::try_map(self.engine.lock(), |engine| {
            let engine: &mut dyn Any = engine.as_mut();
            engine.downcast_mut()
        });
        gpu.ok()
    }

    /// None on the CPU.
    pub fn adapter(&self) -> Option<Gpu> {
        self.engine.lock().adapter().cloned()
    }

    /// None unless `gpu_engine` is some.
    pub fn device(&self) -> Option<DeviceInfo> {
        self.gpu_engine().map(|gpu| gpu.info())
    }

    /// Whether `tiles` has the board only until the GPU is ready for its rule.
    pub fn is_in_interim(&self) -> bool {
        self.interim.is_some()
    }

    /// Whether a device that fails could take the cells with it.
    pub fn can_be_lost(&self) -> bool {
        self.kind() == EngineKind::Gpu
    }

    /// Fails if the board has gone with its device.
    pub fn check_device(&self) -> Result<()> {
        self.engine.lock().check_device()
    }
}

/// Putting cells on an engine: for a new board, for a restart, and for a move to another engine.
impl Board {
    /// The pattern must lie on its own topology, as `Pattern::with_topology` leaves it.
    pub fn new(pattern: &Pattern, setup: &Setup, progress: &Progress) -> Result<Self> {
        Self::of_pattern(pattern, Outlook::of(&pattern.cells), setup, progress)
    }

    fn of_pattern(
        pattern: &Pattern,
        outlook: Outlook,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        let &Pattern { rule, topology, .. } = pattern;
        start_on_some_engine(rule, topology, outlook, setup, |kind| {
            let mut board = Self::empty(kind, rule, topology, setup, progress)?;
            board.load(pattern, progress)?;
            Ok(board)
        })
    }

    fn empty(
        kind: EngineKind,
        rule: Rule,
        topology: Topology,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        let engine = build(kind, rule, topology, setup, progress)?;
        Ok(Self {
            engine: Arc::new(Mutex::new(engine)),
            selector: Selector::for_board(rule, topology, setup),
            interim: None,
            cycles: Cycles::for_board(topology, setup),
            setup: setup.clone(),
            rule,
            topology,
            generation: 0,
            count: None,
            awaits_kernel: false,
        })
    }

    /// Puts a pattern on a board that is empty, or that the pattern's soup covers.
    fn load(&mut self, pattern: &Pattern, progress: &Progress) -> Result<()> {
        self.generation = pattern.generation;
        self.begin_edit();
        let cells = &pattern.cells;
        self.rule.check_state(cells.highest_state().into())?;
        // What cannot fit is refused now, and not after the budget has been filled with it.
        match (self.kind(), cells) {
            (EngineKind::Gpu, _) | (EngineKind::Hashlife, Cells::Tree(_) | Cells::Tiles(_)) => {}
            _ => cells.check_flat_size(&self.setup.budget)?,
        }
        let board = self.topology.area();
        let edit = match cells {
            Cells::Soup(soup) => match soup.area.intersection(board) {
                Some(area) => CellEdit::Fill(Soup { area, ..*soup }),
                None => return Ok(()),
            },
            _ => CellEdit::load(cells, board),
        };
        Ok(self.engine.lock().edit(edit, progress)?)
    }

    /// Starts again from another pattern.
    ///
    /// A board on the CPU is built beside this one, so the budget must hold both. A GPU board of
    /// the same shape keeps its textures and is reloaded in place, which can be cancelled only
    /// before it begins.
    pub fn restart(
        &mut self,
        pattern: &Pattern,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<(), EditError> {
        if self.can_reload_in_place(pattern, setup) {
            progress.check().map_err(EditError::Untouched)?;
            return self.reload_in_place(pattern).map_err(EditError::HalfMade);
        }
        let is_same_kind_of_board = pattern.rule == self.rule && pattern.topology == self.topology;
        let keeps_interim = self.is_in_interim() && is_same_kind_of_board;
        let outlook = Outlook {
            incumbent: self.incumbent_for(pattern.topology),
            has_new_rule: keeps_interim || self.is_new_rule_for(pattern.rule, pattern.topology),
            ..Outlook::of(&pattern.cells)
        };
        let built = self.making_room(|_| Self::of_pattern(pattern, outlook, setup, progress));
        let mut board = built.map_err(EditError::Untouched)?;
        // The selector's record goes on, so that many short runs add up to a trial.
        let needs_new_kernels = outlook.has_new_rule && setup.pace.is_watched;
        if outlook.incumbent == Some(board.kind()) && board.selector.is_some() && !needs_new_kernels
        {
            board.selector = self.selector.take();
        }
        if keeps_interim && board.is_in_interim() {
            board.interim = self.interim.take();
        }
        *self = board;
        Ok(())
    }

    fn can_reload_in_place(&self, pattern: &Pattern, setup: &Setup) -> bool {
        // Stored cells come from a file, which can fail half way.
        let is_in_memory = !matches!(pattern.cells, Cells::Stored(_));
        self.can_take_rule_in_place(pattern.rule)
            && setup.engine == self.setup.engine
            && pattern.topology == self.topology
            && is_in_memory
            && self.check_device().is_ok()
    }

    fn can_take_rule_in_place(&self, rule: Rule) -> bool {
        let leaves_gpu =
            rule != self.rule && steps_on_cpu_while_compiling(self.topology, &self.setup);
        self.gpu_engine().is_some() && rule.is_two_state() && !leaves_gpu
    }

    fn is_new_rule_for(&self, rule: Rule, topology: Topology) -> bool {
        rule != self.rule && topology == self.topology
    }

    fn reload_in_place(&mut self, pattern: &Pattern) -> Result<()> {
        let never_cancelled = Progress::default();
        self.set_rule(pattern.rule, &never_cancelled)?;
        let board = self.topology.area();
        let covers_board = matches!(pattern.cells, Cells::Soup(soup) if soup.area.covers(board));
        if !covers_board {
            self.clear(board)?;
        }
        self.load(pattern, &never_cancelled)
    }

    /// A bounded board that `auto` has moved to an engine starts there again.
    fn incumbent_for(&self, topology: Topology) -> Option<EngineKind> {
        let is_same_bounded_board = topology == self.topology && topology.size().is_some();
        (is_same_bounded_board && self.selector.is_some()).then(|| self.kind())
    }

    /// The same cells on another engine, board or rule. Those that are off the new board are left
    /// behind, and states are converted as `Pattern::with_rule` says. This board does not change,
    /// and the budget must hold both.
    pub fn moved(
        &mut self,
        rule: Rule,
        topology: Topology,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        // Nothing that holds a lost device may wait for its successor.
        self.check_device()?;
        let outlook = Outlook {
            content: if self.kind() == EngineKind::Hashlife {
                Content::Structured
            } else {
                Content::Chaotic
            },
            tiles: self.count()?.most_tiles(),
            incumbent: self.incumbent_for(topology),
            has_new_rule: self.is_new_rule_for(rule, topology),
        };
        start_on_some_engine(rule, topology, outlook, setup, |kind| {
            self.making_room(|board| {
                let empty = Self::empty(kind, rule, topology, setup, progress)?;
                board.copy_onto(empty, progress)
            })
        })
    }

    /// Gives the board back to the GPU now, if it is in an interim.
    pub fn end_interim(&mut self, progress: &Progress) -> Result<()> {
        if self.is_in_interim() {
            let setup = self.setup.clone();
            *self = self.moved(self.rule, self.topology, &setup, progress)?;
        }
        Ok(())
    }

    /// Moves a board that need not stay on tiles to the GPU, which takes none of the budget. It
    /// says whether it could, and fails only if it is cancelled.
    fn move_to_gpu(&mut self, progress: &Progress) -> Result<bool> {
        let is_free_to_move =
            self.is_in_interim() || self.incumbent_for(self.topology) == Some(EngineKind::Tiles);
        if !is_free_to_move || !may_take_gpu(self.rule, &self.setup) {
            return Ok(false);
        }
        let Self { rule, topology, .. } = *self;
        let empty = Self::empty(EngineKind::Gpu, rule, topology, &self.setup, progress);
        match empty.and_then(|empty| self.copy_onto(empty, progress)) {
            Ok(moved) => *self = moved,
            Err(error) if error.is_cancelled() => return Err(error),
            Err(error) => log::debug!("the board stays on tiles: {error}"),
        }
        Ok(self.kind() == EngineKind::Gpu)
    }

    /// Gives `moved`, which was empty, with this board's cells and generation.
    fn copy_onto(&mut self, mut moved: Self, progress: &Progress) -> Result<Self> {
        moved.generation = self.generation;
        let bounds = self.count()?.bounds;
        let Some(area) = bounds.and_then(|bounds| bounds.intersection(moved.topology.area()))
        else {
            return Ok(moved);
        };
        if matches!(moved.kind(), EngineKind::Sparse | EngineKind::Tiles) {
            self.check_flat_size(area, &moved.setup.budget, Cells::LAID_FLAT)?;
        }
        self.with_pattern(|pattern| {
            let cells = pattern.with_rule(moved.rule).cells;
            let edit = CellEdit::load(&cells, area);
            Ok(moved.engine.lock().edit(edit, progress)?)
        })?;
        Ok(moved)
    }

    /// Does work that needs memory and leaves this board as it is. If the budget refuses it, and
    /// the engine has caches to free, it is tried once more.
    fn making_room<T>(&mut self, work: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        match work(self) {
            Err(error) if error.is_over_budget() => {
                let made_room = self.engine.lock().free_caches();
                if made_room { work(self) } else { Err(error) }
            }
            outcome => outcome,
        }
    }
}

/// Going to another generation.
impl Board {
    /// Compiles what is needed for a run of this length, so that the run itself is only stepping.
    pub fn prepare(&mut self, generations: u64) -> Result<()> {
        self.engine.lock().prepare(Upcoming::Run(generations))
    }

    /// Whether stepping never waits long for a kernel, even with no `prepare`.
    pub fn compiles_in_background(&self) -> bool {
        let pace = self.setup.pace;
        self.adapter()
            .is_some_and(|gpu| pace.compiles_in_background(&gpu))
    }

    pub fn frames_wait_for_kernels(&self) -> bool {
        let pace = self.setup.pace;
        self.adapter()
            .is_some_and(|gpu| pace.frames_wait_for_kernels(&gpu))
    }

    /// Whether the last step made no generation, since its kernel was still being compiled.
    pub fn awaits_kernel(&self) -> bool {
        self.awaits_kernel
    }

    /// If not, they are being compiled in the background, and the work would wait for them.
    pub fn has_kernels_for(&mut self, work: Upcoming) -> Result<bool> {
        self.engine.lock().has_kernels_for(work)
    }

    /// As `has_kernels_for`, for a caller that has nothing else to do. If they are not ready, it
    /// waits for a moment, and the board `awaits_kernel`.
    pub fn wait_briefly_for_kernels(&mut self, work: Upcoming) -> Result<bool> {
        self.awaits_kernel = !self.has_kernels_for(work)?;
        if self.awaits_kernel {
            nap(self.setup.pace.slice);
        }
        Ok(!self.awaits_kernel)
    }

    pub fn advance(&mut self, generations: u64, progress: &Progress) -> Result<()> {
        let target = generation_after(self.generation, generations)?;
        while self.generation < target {
            self.advance_toward(target, progress)?;
        }
        self.finish()
    }

    /// Works for a few milliseconds toward a generation. After an error the board is still whole.
    pub fn advance_toward(&mut self, target: u64, progress: &Progress) -> Result<()> {
        progress.check()?;
        self.awaits_kernel = false;
        if target <= self.generation {
            return Ok(());
        }
        if let Some(equal) = self.last_equal_generation(target)
            && equal > self.generation
        {
            self.skip_to(equal);
            return Ok(());
        }
        match self.step(target - self.generation, progress) {
            Err(error) if error.is_over_budget() => {
                let has_moved = self.move_to_gpu(progress)?;
                if has_moved { Ok(()) } else { Err(error) }
            }
            outcome => outcome,
        }
    }

    /// Changes the engine if that is due, and else steps.
    fn step(&mut self, generations_left: u64, progress: &Progress) -> Result<()> {
        let request = StepRequest {
            rule: self.rule,
            topology: self.topology,
            setup: &self.setup,
            generations_left,
            progress,
        };
        if let Some(interim) = &mut self.interim
            && interim.is_over(&request)
        {
            return self.end_interim(progress);
        }
        let winner = match &mut self.selector {
            Some(selector) => selector.hold_trial_if_due(self.engine.lock().as_mut(), &request)?,
            None => None,
        };
        if let Some(Winner { rival, generations }) = winner {
            *self.engine.lock() = rival;
            self.generation += generations;
            self.count = None;
            self.cycles.note_new_engine();
            return Ok(());
        }

        let most = self
            .cycles
            .limit(self.kind(), self.generation, generations_left);
        if !self.wait_briefly_for_kernels(Upcoming::Run(most))? {
            return Ok(());
        }
        let mut engine = self.engine.lock();
        let start = Instant::now();
        let generations = engine.advance(most, progress)?;
        debug_assert!(generations <= most);
        self.generation += generations;
        if generations > 0 {
            self.count = None;
        }
        let slice = cycles::Slice {
            reached: self.generation,
            generations,
            time: start.elapsed(),
        };
        let budget = &self.setup.budget;
        self.cycles
            .after_slice(engine.as_mut(), slice, budget, progress)?;
        if let Some(selector) = &mut self.selector {
            selector.record(generations, start.elapsed());
        }
        Ok(())
    }

    /// Waits until the device has done all that it was given.
    pub fn finish(&mut self) -> Result<()> {
        let start = Instant::now();
        self.engine.lock().finish()?;
        if let Some(selector) = &mut self.selector {
            selector.record(0, start.elapsed());
        }
        Ok(())
    }

    /// Whether the board is known to repeat, so that the far future costs no more than the near.
    pub fn is_in_cycle(&self) -> bool {
        self.cycle().is_some()
    }

    /// It need have neither the least period nor the first generation.
    pub fn cycle(&self) -> Option<Cycle> {
        self.cycles.known()
    }

    /// The last generation up to `target` that is known to have the cells that the board has now.
    pub fn last_equal_generation(&self, target: u64) -> Option<u64> {
        let cycle = self.cycles.known()?;
        cycle.last_equal_generation(self.generation, target)
    }

    /// Goes to a generation that `last_equal_generation` has given. No cell changes.
    pub fn skip_to(&mut self, generation: u64) {
        debug_assert_eq!(self.last_equal_generation(generation), Some(generation));
        self.generation = generation;
    }
}

/// Changing the cells or the rule.
impl Board {
    /// After a failure the board is as it was.
    pub fn set_rule(&mut self, rule: Rule, progress: &Progress) -> Result<()> {
        if rule == self.rule {
            // It may be written in another way.
            self.rule = rule;
            return Ok(());
        }
        let changed_in_place = self.can_take_rule_in_place(rule)
            && self
                .gpu_engine()
                .is_some_and(|mut gpu| gpu.set_rule(rule).is_ok());
        if changed_in_place {
            self.rule = rule;
            self.cycles.forget();
        } else {
            let setup = self.setup.clone();
            *self = self.moved(rule, self.topology, &setup, progress)?;
        }
        Ok(())
    }

    /// Cells that are off the board are ignored.
    pub fn paint(&mut self, cells: &Arc<TileMap>, ink: Ink) -> Result<(), EditError> {
        self.check_stroke(cells, ink)
            .map_err(EditError::Untouched)?;
        let edit = CellEdit::Paint {
            cells: &Cells::Tiles(cells.clone()),
            area: self.topology.area(),
            ink,
        };
        self.edit(edit, &Progress::default())
    }

    /// A flip is the exclusive or of two states, so it may be as high as their digits allow.
    fn check_stroke(&self, cells: &TileMap, ink: Ink) -> Result<()> {
        let state = u16::from(cells.highest_state());
        if ink == Ink::Flip && state < self.rule.states().next_power_of_two() {
            return Ok(());
        }
        self.rule.check_state(state.into())
    }

    pub fn clear(&mut self, area: Rect) -> Result<(), EditError> {
        match area.intersection(self.topology.area()) {
            Some(on_board) => self.edit(CellEdit::Clear(on_board), &Progress::default()),
            None => Ok(()),
        }
    }

    /// Replaces a rectangle with soup.
    pub fn fill(&mut self, soup: Soup, progress: &Progress) -> Result<(), EditError> {
        let Some(area) = soup.area.intersection(self.topology.area()) else {
            return Ok(());
        };
        progress.check().map_err(EditError::Untouched)?;
        let soup = Soup { area, ..soup };
        if Outlook::of(&Cells::Soup(soup)).is_huge() {
            self.move_to_gpu(progress).map_err(EditError::Untouched)?;
        }
        self.edit(CellEdit::Fill(soup), progress)
    }

    /// If tiles have no room for an edit, `auto` makes it on the GPU.
    fn edit(&mut self, edit: CellEdit<'_>, progress: &Progress) -> Result<(), EditError> {
        self.begin_edit();
        let outcome = self.engine.lock().edit(edit, progress);
        let lacks_room =
            matches!(&outcome, Err(EditError::Untouched(error)) if error.is_over_budget());
        if !lacks_room {
            return outcome;
        }
        let has_moved = self.move_to_gpu(progress).map_err(EditError::Untouched)?;
        if has_moved {
            return self.engine.lock().edit(edit, progress);
        }
        outcome
    }

    /// Forgets all that was known of the cells, before they are changed.
    fn begin_edit(&mut self) {
        self.count = None;
        self.cycles.forget();
    }
}

pub fn generation_after(generation: u64, generations: u64) -> Result<u64> {
    generation.checked_add(generations).ok_or_else(|| {
        Error::too_large("that would pass the last generation that can be counted, 2^64 - 1")
    })
}
