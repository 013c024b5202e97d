//! When a listed pass is cheaper than a dense one, and when a dense run *scans*: compares the two
//! sides of the board to find the blocks that sleep. Nothing here touches a device. Work is in cell
//! updates, as in `Strips::strip_work`.

use super::plan::{Strips, column_work};
use super::shape::{Shape, Variant};
use crate::engine::gpu::device::AdapterClass;
use crate::engine::gpu::storage::{BLOCK_ROWS, BoardLayout, TEXEL_CELLS};

/// Marking reads both sides of a block, which costs about as much as three generations of it.
pub const MARK_WORK: f64 = (3 * BLOCK_ROWS * TEXEL_CELLS) as f64;
/// A listed pass uses the plain kernel, which has five words for the subgroup kernel's four.
const PLAIN_WORK_PER_SUBGROUP_WORK: f64 = 1.25;
/// Activity can spread during a submission. Even at the speed of light, that makes the submission
/// only this many times as long as it should be: half a second, where a driver allows two.
const WORST_OVERRUN: f64 = 25.0;

/// The passes until the first scan of a board that is busy, and of one that has only been woken.
const FIRST_INTERVAL_WHEN_BUSY: u64 = 8;
const FIRST_INTERVAL_WHEN_WOKEN: u64 = 1;
const INTERVAL_GROWTH: u64 = 3;
/// A scan costs about a quarter of a pass, and one wait for the device. Intervals grow until they
/// are this many passes, and as much work as this many waits.
const LONGEST_INTERVAL: u64 = 64;
const WAITS_IN_LONGEST_INTERVAL: f64 = 1000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ListPolicy {
    #[default]
    WhenCheaper,
    /// Lets the tests reach listed passes on small boards.
    Always,
}

/// The work of stepping one block of a list.
pub fn block_work(generations: u32) -> f64 {
    column_work(BLOCK_ROWS.into(), generations)
}

/// What the two kinds of pass cost on one board.
pub struct PassCosts {
    policy: ListPolicy,
    shape: Shape,
    strips: Strips,
    block_count: u64,
    /// What the adapter could have done in the time that a pass takes over a list of one block.
    overhead: f64,
}

impl PassCosts {
    /// `shape` is that of a dense pass.
    pub fn new(
        layout: &BoardLayout,
        class: AdapterClass,
        shape: Shape,
        policy: ListPolicy,
    ) -> Self {
        // Some 40 µs of a GPU at 1e13 or 1e12 cell updates a second, and 100 µs of a driver at
        // 5e10.
        let slab_overhead = match class {
            AdapterClass::Large => 4e8,
            AdapterClass::Compact => 4e7,
            AdapterClass::Software => 5e6,
        };
        Self {
            policy,
            shape,
            strips: Strips::new(layout, shape.strip_rows),
            block_count: layout.block_count(),
            overhead: slab_overhead * layout.slabs.len() as f64,
        }
    }

    /// The work of `passes` listed passes, which visit `blocks` blocks between them.
    pub fn listed_work(&self, passes: u64, blocks: u64, generations: u32) -> f64 {
        passes as f64 * self.overhead + blocks as f64 * (block_work(generations) + MARK_WORK)
    }

    /// Whether to make a listed pass of `generations`, with `generations_left` to run.
    pub fn favour_list(&self, awake: u64, generations: u32, generations_left: u64) -> bool {
        let dense_generations = self.shape.next_pass(generations_left);
        let mut dense = self.strips.pass_work(dense_generations) / f64::from(dense_generations);
        if self.shape.variant == Variant::Subgroup {
            dense /= PLAIN_WORK_PER_SUBGROUP_WORK;
        }
        let listed = self.listed_work(1, awake, generations) / f64::from(generations);
        self.policy == ListPolicy::Always || listed < dense
    }

    /// Whether to run all the remaining generations in passes of length `period`, that of the last
    /// pass. With `longer` passes the run would end in a short one again, and a change of length
    /// wakes every live cell. That would happen at each stop of `--every 100`, say.
    pub fn favour_period(
        &self,
        awake: u64,
        period: u32,
        longer: u32,
        generations_left: u64,
    ) -> bool {
        let ends_short = !generations_left.is_multiple_of(longer.into());
        if period == 1 || !ends_short || !generations_left.is_multiple_of(period.into()) {
            return false;
        }
        let passes = generations_left / u64::from(period);
        let work = passes as f64 * self.listed_work(1, awake, period);
        work < self.strips.pass_work(longer)
    }

    /// How many listed passes to send as one submission. It is 0 if even one has to be split.
    pub fn listed_passes_in(&self, allowance: f64, awake: u64, generations: u32) -> u64 {
        let at_worst = |passes: u64| {
            let reach = passes * u64::from(generations);
            let spread = |side: u32| 2 * reach.div_ceil(side.into()) + 1;
            let woken = (spread(TEXEL_CELLS) * spread(BLOCK_ROWS)).saturating_mul(awake);
            self.listed_work(passes, passes * woken.min(self.block_count), generations)
        };
        let mut passes = (allowance / self.listed_work(1, awake, generations)) as u64;
        while passes > 1 && at_worst(passes) > WORST_OVERRUN * allowance {
            passes = passes * 3 / 4;
        }
        passes
    }

    fn longest_interval(&self) -> u64 {
        let pass_work = self.strips.pass_work(self.shape.generations);
        match self.policy {
            ListPolicy::Always => 1,
            ListPolicy::WhenCheaper => {
                LONGEST_INTERVAL.max((WAITS_IN_LONGEST_INTERVAL * self.overhead / pass_work) as u64)
            }
        }
    }
}

/// Why a run of dense passes begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DenseReason {
    /// Much of the board has changed.
    Busy,
    /// Nothing is known to sleep, but much may.
    Woken,
}

/// Counts the dense passes down to the next scan. Each scan that finds the board still busy is
/// followed by a longer interval.
#[derive(Default)]
pub struct ScanCountdown {
    /// None while the passes are listed.
    last_interval: Option<u64>,
    passes_left: u64,
}

impl ScanCountdown {
    /// At least 1. The scan comes straight after the last of these passes.
    pub fn passes_until_next(&mut self, reason: DenseReason, costs: &PassCosts) -> u64 {
        if self.passes_left == 0 {
            let interval = match (self.last_interval, reason) {
                (Some(last_interval), _) => last_interval * INTERVAL_GROWTH,
                (None, DenseReason::Busy) => FIRST_INTERVAL_WHEN_BUSY,
                (None, DenseReason::Woken) => FIRST_INTERVAL_WHEN_WOKEN,
            };
            self.passes_left = interval.min(costs.longest_interval());
            self.last_interval = Some(self.passes_left);
        }
        self.passes_left
    }

    /// Counts passes that have been made, and says whether a scan is now due.
    pub fn count_passes(&mut self, passes: u64) -> bool {
        self.passes_left -= passes;
        self.passes_left == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn costs(side: u64, class: AdapterClass, shape: &str) -> PassCosts {
        let layout = BoardLayout::of_torus(side, side, 32768);
        PassCosts::new(
            &layout,
            class,
            shape.parse().unwrap(),
            ListPolicy::WhenCheaper,
        )
    }

    #[test]
    fn a_huge_board_is_listed_once_most_of_it_sleeps() {
        let costs = costs(65536, AdapterClass::Large, "subgroup,8,4,384");
        assert!(!costs.favour_list(costs.block_count / 2, 4, 1000));
        assert!(costs.favour_list(costs.block_count / 4, 4, 1000));
    }

    #[test]
    fn a_small_board_on_a_large_gpu_is_never_listed() {
        assert!(!costs(1024, AdapterClass::Large, "patch,16,1,96").favour_list(1, 4, 1000));
    }

    #[test]
    fn passes_are_sent_together_only_as_far_as_an_explosion_would_allow() {
        let costs = costs(16384, AdapterClass::Software, "plain,16,4,512");
        let allowance = 100.0 * costs.listed_work(1, 10, 16);
        // In 100 passes each of the ten blocks could wake 27 × 51.
        let passes = costs.listed_passes_in(allowance, 10, 16);
        assert!((10..50).contains(&passes), "{passes}");
        assert_eq!(costs.listed_passes_in(allowance, 30_000, 16), 0);
    }

    #[test]
    fn the_interval_between_scans_grows_to_a_limit() {
        let costs = costs(16384, AdapterClass::Software, "plain,16,4,512");
        let intervals = |reason| {
            let mut scans = ScanCountdown::default();
            [(); 5].map(|()| {
                let interval = scans.passes_until_next(reason, &costs);
                assert!(scans.count_passes(interval));
                interval
            })
        };
        assert_eq!(intervals(DenseReason::Busy), [8, 24, 64, 64, 64]);
        assert_eq!(intervals(DenseReason::Woken), [1, 3, 9, 27, 64]);
    }
}
