//! Getting over a failure: the one place that decides whether work is tried again.
//!
//! When a GPU fails, the board is dropped and its recipe replayed, on the same adapter if that
//! comes back and else on the next. When the budget is full, the spares and the snapshots are
//! dropped.

use super::snapshots::{SnapshotPolicy, Snapshots};
use super::{Recipe, Timeline, without_cells};
use crate::engine::{Board, Devices, EngineKind, Setup, Work};
use crate::formats;
use crate::host::{Duration, Instant};
use crate::life::{Error, ErrorKind, Pattern, Progress, Result};
use std::path::Path;

/// An adapter that is lost this often, with no headway between, is given up.
const MOST_LOSSES: u32 = 3;
/// A board that has been back where it was for this long has made headway, even standing still.
const CALM: Duration = Duration::from_secs(30);
/// A board that only goes forward keeps at least this much of its edits before it is copied.
const FEWEST_EDIT_BYTES: u64 = 1 << 20;
/// Those edits take at most `1 / BUDGET_PER_EDITS` of the budget.
const BUDGET_PER_EDITS: u64 = 16;

impl Timeline {
    /// Does what can be done about a failure, and says whether the work is worth trying again.
    pub fn recover_from(&mut self, error: &Error) -> bool {
        if error.is_gpu_failure() {
            return self.recover_from_gpu(error);
        }
        error.is_over_budget() && self.make_room()
    }

    /// Frees memory that is held only to save replays, and says whether there was any.
    fn make_room(&mut self) -> bool {
        if self.setup.spares.drop_oldest() {
            log::info!("dropped a spare to make room");
            return true;
        }
        if !self.snapshots.is_empty() {
            log::info!("dropping the snapshots to make room");
            self.snapshots.make_room();
            return true;
        }
        let is_past_charged = matches!(self.past, Past::SinceCopy { is_charged, .. } if is_charged);
        let is_whole = !self.needs_rebuild && self.next_edit().is_none();
        if is_past_charged && is_whole {
            log::info!("dropping the board's past to make room");
            self.forget_past();
        }
        is_past_charged && is_whole
    }

    /// The failure may be another's, such as that of a comparison's partner. This board is rebuilt
    /// only if it has gone with the device.
    fn recover_from_gpu(&mut self, error: &Error) -> bool {
        let is_whole = !self.needs_rebuild && self.board.check_device().is_ok();
        if !is_whole && self.past.check_known().is_err() {
            return false;
        }
        let may_retry = self
            .losses
            .allow_retry(error, self.generation(), &self.setup.devices);
        let is_loss = error.kind() == ErrorKind::DeviceLost;
        if is_loss {
            self.setup.spares.drop_all();
        }
        if self.board.check_device().is_err() {
            self.release_board();
            if may_retry && is_loss {
                self.device_faults
                    .push(error.with_sequel("the board is being rebuilt"));
            }
        } else if may_retry && !is_loss && self.board.can_be_lost() {
            // The adapter has been given up, but has spared its boards. If no other engine can
            // take this one, it stays whole where it is.
            return self
                .set_engine(self.setup.engine, &Progress::default())
                .is_ok();
        }
        may_retry
    }

    pub(super) fn retrying<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        loop {
            let error = match work(self) {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            let may_retry = self.recover_from(&error);
            if !may_retry {
                return Err(error);
            }
        }
    }

    /// Does work at the present generation. If the board is lost meanwhile, it is rebuilt and the
    /// work is done again. Calls for two boards may be nested.
    pub fn with_recovery<T>(
        &mut self,
        progress: &Progress,
        mut work: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let generation = self.generation();
        self.retrying(|timeline| {
            timeline.step_to(generation, progress)?;
            match work(timeline) {
                Err(error) if !timeline.is_failure_of_another_board(&error) => Err(error),
                // The outer `Ok` ends the retries.
                outcome => Ok(outcome),
            }
        })?
    }

    /// As `with_recovery`, for work that only looks at the board.
    pub fn with_board<T>(
        &mut self,
        progress: &Progress,
        mut work: impl FnMut(&mut Board) -> Result<T>,
    ) -> Result<T> {
        self.with_recovery(progress, |timeline| work(timeline.board()))
    }

    /// Writes the board to a file, and again if it is lost half way. A pipe gets one try, since its
    /// reader would have the first half.
    pub fn write_whole<T>(
        &mut self,
        path: &Path,
        progress: &Progress,
        mut write: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if formats::is_special(path) {
            self.seek(self.generation(), progress)?;
            return write(self);
        }
        self.with_recovery(progress, write)
    }

    fn is_failure_of_another_board(&self, error: &Error) -> bool {
        match error.kind() {
            ErrorKind::DeviceLost => self.board.check_device().is_ok(),
            _ => error.is_gpu_failure() && !self.board.can_be_lost(),
        }
    }

    /// A timeline that is never sent back, and so keeps only what would rebuild a lost board.
    pub fn forward_only(origin: Pattern, setup: &Setup, progress: &Progress) -> Result<Self> {
        let may_run_on_gpu = matches!(setup.engine, EngineKind::Auto | EngineKind::Gpu)
            && EngineKind::Gpu.supports(origin.rule, origin.topology);
        let mut timeline = Self::new(origin, setup, SnapshotPolicy::ForRecovery, progress)?;
        if may_run_on_gpu {
            let mut origin = Pattern::clone(&timeline.recipe.origin);
            origin.cells = origin.cells.detached();
            timeline.recipe = Recipe::new(origin);
            timeline.past = Past::SinceCopy {
                edit_bytes: 0,
                is_charged: false,
            };
        } else {
            timeline.forget_past();
        }
        Ok(timeline)
    }

    /// Keeps the recipe of a forward-only timeline from growing, after a step has been added. Once
    /// the edits take as much memory as the board could, a copy of the board replaces them.
    pub(super) fn trim_past(&mut self) {
        let edit_bytes = match &mut self.past {
            Past::Whole => return,
            Past::SinceCopy { edit_bytes, .. } => edit_bytes,
            Past::Forgotten => {
                self.recipe.steps.clear();
                self.applied = 0;
                return;
            }
        };
        *edit_bytes += self.recipe.steps[self.applied - 1].memory();
        let size = self.board.topology().size();
        let board_bytes = size.map_or(0, |size| size.area() / 8);
        let worth_a_copy = board_bytes.max(FEWEST_EDIT_BYTES);
        let most_allowed = self.setup.budget.limit() / BUDGET_PER_EDITS;
        if *edit_bytes < worth_a_copy.min(most_allowed) {
            return;
        }
        match self.snapshots.copy_of(&mut self.board) {
            Some(copy) => {
                self.recipe = Recipe::new(copy);
                self.applied = 0;
                self.snapshots = Snapshots::new(SnapshotPolicy::ForRecovery, &self.setup.budget);
                self.past = Past::SinceCopy {
                    edit_bytes: 0,
                    is_charged: true,
                };
            }
            // The recipe is about to be needed.
            None if self.board.check_device().is_err() => {}
            None => self.forget_past(),
        }
    }

    fn forget_past(&mut self) {
        self.recipe = Recipe::new(without_cells(&self.recipe.origin));
        self.applied = 0;
        self.snapshots = Snapshots::new(SnapshotPolicy::Never, &self.setup.budget);
        self.past = Past::Forgotten;
    }
}

/// How much of a board's past its recipe has.
pub enum Past {
    Whole,
    /// The recipe starts from the first pattern, or from a later copy of the board.
    SinceCopy {
        /// The memory that the recipe's steps take.
        edit_bytes: u64,
        /// The recipe starts from a copy, which is charged to the budget.
        is_charged: bool,
    },
    /// The board is always on the CPU, or the budget had no room for a copy.
    Forgotten,
}

impl Past {
    pub fn check_known(&self) -> Result<()> {
        match self {
            Self::Whole | Self::SinceCopy { .. } => Ok(()),
            Self::Forgotten => Err(Error::new(
                ErrorKind::DeviceLost,
                "the board was lost with its GPU, and the memory budget had no room for a copy",
            )),
        }
    }
}

/// How often the device has been lost since the board last made headway.
#[derive(Default)]
pub struct Losses {
    count: u32,
    /// The furthest generation that any of them came at.
    generation: u64,
    /// When the board was first back there.
    recovered_at: Option<Instant>,
}

impl Losses {
    /// Says whether work that a GPU has failed is worth trying again. The next try may find another
    /// adapter, or none.
    fn allow_retry(&mut self, error: &Error, generation: u64, devices: &Devices) -> bool {
        if error.kind() == ErrorKind::DeviceLost {
            self.note_loss_at(generation, Instant::now());
            if self.count < MOST_LOSSES {
                return true;
            }
        }
        *self = Self::default();
        devices.give_up(Work::Stepping, error)
    }

    fn note_loss_at(&mut self, generation: u64, now: Instant) {
        let has_been_calm = self.recovered_at.is_some_and(|then| now - then >= CALM);
        if generation > self.generation || has_been_calm {
            self.generation = generation;
            self.count = 0;
        }
        self.count += 1;
        self.recovered_at = None;
    }

    /// A stop on the way back to where the device was lost is no recovery.
    pub fn note_arrival_at(&mut self, generation: u64, now: Instant) {
        if generation >= self.generation {
            self.recovered_at.get_or_insert(now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The count after three losses at generation 100, each some time after a stop.
    fn count_after_stops_at(stop: u64, pause: Duration) -> u32 {
        let mut losses = Losses::default();
        let mut now = Instant::now();
        for _ in 0..3 {
            losses.note_arrival_at(stop, now);
            now += pause;
            losses.note_loss_at(100, now);
        }
        losses.count
    }

    #[test]
    fn losses_at_one_place_add_up_however_long_the_way_back_is() {
        assert_eq!(count_after_stops_at(50, CALM * 10), 3);
    }

    #[test]
    fn losses_soon_after_each_recovery_add_up() {
        assert_eq!(count_after_stops_at(100, CALM / 2), 3);
    }

    #[test]
    fn losses_far_apart_in_time_do_not_add_up() {
        assert_eq!(count_after_stops_at(100, CALM), 1);
    }

    #[test]
    fn losses_that_come_ever_later_do_not_add_up() {
        let mut losses = Losses::default();
        for generation in 1..10 {
            losses.note_loss_at(generation, Instant::now());
            assert_eq!(losses.count, 1);
        }
    }
}
