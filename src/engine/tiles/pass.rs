//! One pass: every awake tile is visited, on all cores, and the buffers change places.

use super::dense::dense_pass;
use super::grid::Grid;
use super::tile::{Rows, TileChange};
use super::visit::Visitor;
use crate::engine::simd::{Logic, Patch, simd_level};
use crate::host::{let_others_run_now_and_then, parallel};
use crate::life::{Error, Progress, Rect, Reservation, Result, Rule};
use fearless_simd::{Level, dispatch};

/// Enough tasks for a thread that finishes early to find more.
const TASKS_PER_THREAD: usize = 8;
/// A smaller task costs more to hand over than to do.
const FEWEST_JOBS_PER_TASK: usize = 48;
/// A larger task would be slow to cancel.
const MOST_JOBS_PER_TASK: usize = 4096;

/// The visit to one tile.
#[derive(Clone, Copy)]
struct VisitJob {
    slot: usize,
    changed_rows: u64,
    /// What the visit found.
    change: TileChange,
}

pub struct TileStepper {
    logic: Logic,
    simd: Level,
    /// Kept from pass to pass only for its allocation.
    jobs: Vec<VisitJob>,
}

impl TileStepper {
    pub fn new(rule: Rule) -> Self {
        Self {
            logic: Logic::new(rule),
            simd: simd_level(),
            jobs: Vec::new(),
        }
    }

    /// Advances the grid, and says how many tiles it visited. After an error the cells are as they
    /// were, and the same tiles are awake.
    pub fn pass(
        &mut self,
        grid: &mut Grid,
        generations: usize,
        memory: &Reservation,
        progress: &Progress,
    ) -> Result<usize> {
        self.jobs.clear();
        self.jobs.shrink_to(2 * grid.slot_count());
        self.jobs.extend(grid.awake().map(|slot| VisitJob {
            slot,
            changed_rows: grid.changed_rows[slot],
            change: TileChange::default(),
        }));
        let is_at_limit = |job: &VisitJob| grid.places[job.slot].is_at_limit;
        if self.jobs.iter().any(is_at_limit) {
            return Err(Error::past_coordinate_range());
        }

        let tasks = TASKS_PER_THREAD * parallel::current_num_threads();
        let mut back = std::mem::take(&mut grid.back);
        let shared = VisitInputs {
            visitor: Visitor {
                logic: &self.logic,
                grid,
                generations,
            },
            simd: self.simd,
            jobs_per_task: (self.jobs.len() / tasks)
                .clamp(FEWEST_JOBS_PER_TASK, MOST_JOBS_PER_TASK),
            progress,
        };
        shared.run(&mut self.jobs, &mut back, 0);
        grid.back = back;
        let changes = self.jobs.iter().map(|job| (job.slot, job.change));
        let allowed = progress
            .check()
            .and_then(|()| grid.check_room_to_wake(changes, memory));
        if let Err(error) = allowed {
            for job in &self.jobs {
                grid.back[job.slot] = grid.front[job.slot];
            }
            return Err(error);
        }

        std::mem::swap(&mut grid.front, &mut grid.back);
        // All sleep before any is woken, since a tile may be woken by an earlier job's change.
        for job in &self.jobs {
            grid.put_to_sleep(job.slot);
        }
        for job in &self.jobs {
            if job.change.rows != 0 {
                grid.wake(job.slot, job.change);
            }
        }
        Ok(self.jobs.len())
    }

    /// Births minus deaths. The back buffer must still hold the cells from before the pass.
    pub fn growth_in_last_pass(&self, grid: &Grid) -> i64 {
        let mut growth = 0;
        dispatch!(self.simd, _simd => for job in &self.jobs {
            if job.change.rows != 0 {
                growth += grid.front[job.slot].population() - grid.back[job.slot].population();
            }
        });
        growth
    }

    /// Only totalistic rules are faster on a sheet. Interpreted rules gain more by skipping the
    /// rows that have not changed.
    pub fn has_dense_passes(&self) -> bool {
        matches!(self.logic, Logic::Adders(_))
    }

    /// As `pass`, but over a whole region, by `DENSE_GENERATIONS`.
    pub fn dense_pass(&self, grid: &mut Grid, region: Rect, progress: &Progress) -> Result<()> {
        let Logic::Adders(adders) = &self.logic else {
            unreachable!("`has_dense_passes` is asked first");
        };
        dense_pass(grid, region, adders, self.simd, progress)
    }

    /// The cells of one tile after `generations` generations. The grid does not change.
    pub fn look_ahead(
        &self,
        grid: &Grid,
        slot: usize,
        generations: usize,
        patch: &mut Patch,
    ) -> Rows {
        const EVERY_ROW: u64 = u64::MAX;
        let visitor = Visitor {
            logic: &self.logic,
            grid,
            generations,
        };
        let place = &grid.places[slot];
        let mut later = Rows::BLANK;
        dispatch!(self.simd, simd => visitor.visit(simd, patch, place, EVERY_ROW, &mut later));
        later
    }
}

/// What the threads of a pass share.
struct VisitInputs<'a> {
    visitor: Visitor<'a>,
    simd: Level,
    jobs_per_task: usize,
    progress: &'a Progress,
}

impl VisitInputs<'_> {
    /// `results` starts at slot `first`. The jobs are sorted by slot, so each half of them gets its
    /// own part of `results`.
    fn run(&self, jobs: &mut [VisitJob], results: &mut [Rows], first: usize) {
        if jobs.len() > self.jobs_per_task {
            let (lower, upper) = jobs.split_at_mut(jobs.len() / 2);
            let middle = upper[0].slot;
            let (lower_results, upper_results) = results.split_at_mut(middle - first);
            parallel::join(
                || self.run(lower, lower_results, first),
                || self.run(upper, upper_results, middle),
            );
        } else if !self.progress.is_cancelled() {
            let patch = &mut Patch::default();
            dispatch!(self.simd, simd => for job in jobs.iter_mut() {
                let_others_run_now_and_then();
                let place = &self.visitor.grid.places[job.slot];
                let result = &mut results[job.slot - first];
                job.change = self.visitor.visit(simd, patch, place, job.changed_rows, result);
            });
        }
    }
}
