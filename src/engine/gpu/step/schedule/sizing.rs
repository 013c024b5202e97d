//! How many passes a batch has, or how many parts its one pass: enough to keep the device busy, and
//! few enough for a frame or a key not to wait.

use super::{Batch, SHORTEST_BATCH, Schedule};
use crate::engine::gpu::step::Method;
use crate::host::Duration;

/// A batch takes at most one part in this many of the stepping so far, so that a short run gets its
/// decisions in good time.
const BATCHES_IN_A_RUN: u32 = 16;
/// Even if activity spreads at the speed of light. Metal has been seen to end longer submissions.
pub const LONGEST_SUBMISSION: Duration = Duration::from_millis(100);
/// The least that a part of a pass is given: enough to share among a slow adapter's cores.
const FEWEST_BLOCKS: u64 = 256;
const MOST_IN_FLIGHT: usize = 4;
/// However short its passes are thought to be.
const MOST_TRIAL_PASSES: usize = 24;

impl Schedule {
    fn batch_time(&self) -> Duration {
        let is_settled = !self.is_on_trial && self.times_of(self.current).is_well_timed();
        let share_of_run = self.stepping_time / BATCHES_IN_A_RUN;
        self.within_limits(if is_settled {
            share_of_run
        } else {
            Duration::ZERO
        })
    }

    /// A batch must outlast a present, during which the next cannot be sent.
    fn within_limits(&self, wanted: Duration) -> Duration {
        let time = wanted.max(SHORTEST_BATCH).min(self.limits.slice);
        time.max(self.present_time + self.present_time / 4)
    }

    /// As many passes toward `most` generations as suit one submission.
    pub fn plan(&self, method: Method, most: u64) -> Batch {
        let mut passes = Vec::new();
        let mut made = 0;
        let mut total = PassSeconds::default();
        let mut allowed = self.batch_time();
        // The last batch must keep the device busy while this one is encoded.
        let grown = MOST_TRIAL_PASSES.max(self.last_passes + self.last_passes / 2);
        let mut most_passes = self.limits.most_passes.min(grown);
        if method != self.current || self.is_on_trial {
            allowed = self.within_limits(Duration::ZERO);
            most_passes = most_passes.min(MOST_TRIAL_PASSES);
        }
        while made < most && passes.len() < most_passes {
            let is_first_listed = method.is_listed() && passes.is_empty();
            let longest = if is_first_listed {
                self.reach.into()
            } else {
                most
            };
            let length = method.next_pass(longest.min(most - made));
            let longer = total.plus(self.pass_seconds(method, length, passes.len(), made));
            if !passes.is_empty() && !longer.fits(allowed) {
                break;
            }
            total = longer;
            passes.push(length);
            made += u64::from(length);
        }
        // A board that is shown between batches must not set its blinkers flashing.
        if method.is_listed() && made < most && made % 2 == 1 && passes.len() > 1 {
            passes.pop();
        }
        self.batch_of(method, passes, total)
    }

    /// One pass of any length, even an even one, for a result that is not kept.
    pub fn plan_one(&self, method: Method, generations: u32) -> Batch {
        let seconds = self.pass_seconds(method, generations, 0, 0);
        self.batch_of(method, vec![generations], seconds)
    }

    /// `pass` is its place in the batch, and `made` the generations of those before it.
    fn pass_seconds(&self, method: Method, length: u32, pass: usize, made: u64) -> PassSeconds {
        let seconds =
            |blocks| self.times_of(method).pass_seconds(blocks) * method.weight_of(length);
        let (likely, at_worst) = if method.is_listed() {
            (self.awake.likely(pass), self.awake.at_worst(pass, made))
        } else {
            (self.awake.total, self.awake.total)
        };
        PassSeconds {
            likely: seconds(likely),
            at_worst: seconds(at_worst),
        }
    }

    fn batch_of(&self, method: Method, passes: Vec<u32>, seconds: PassSeconds) -> Batch {
        let slice = self.within_limits(self.limits.slice);
        let most_blocks = if method.is_listed() {
            self.awake.at_worst(0, 0)
        } else {
            self.awake.total
        };
        let most_parts = most_blocks.div_ceil(FEWEST_BLOCKS).max(1);
        let parts = match passes.len() {
            1 => seconds.parts(slice).clamp(1, most_parts) as u32,
            _ => 1,
        };
        let is_sample_due = !method.is_listed() && self.generations_sent >= self.next_sample;
        let last_even_pass = passes.iter().rposition(|length| length % 2 == 0);
        Batch {
            method,
            parts,
            sampled_pass: last_even_pass.filter(|_| is_sample_due),
            expected: Duration::from_secs_f64(seconds.likely),
            counts_awake: passes.len() > self.awake.full_passes() as usize,
            is_remainder: !self.is_at_stop && passes[0] < method.shape.generations,
            start: self.generations_sent,
            passes,
        }
    }

    /// Whether to wait for the oldest of the submissions in flight, given how long each should
    /// take. The others must keep the device busy until the next has been sent.
    pub fn has_enough_in_flight(&self, expected: impl Iterator<Item = Duration>) -> bool {
        let all: Vec<Duration> = expected.collect();
        let Some((_, others)) = all.split_first() else {
            return false;
        };
        if self.needs_timing {
            return true;
        }
        let is_long_enough = others.iter().sum::<Duration>() >= self.batch_time() / 2;
        !others.is_empty() && (is_long_enough || others.len() + 1 >= MOST_IN_FLIGHT)
    }
}

#[derive(Clone, Copy, Default)]
struct PassSeconds {
    likely: f64,
    at_worst: f64,
}

impl PassSeconds {
    fn plus(self, other: Self) -> Self {
        Self {
            likely: self.likely + other.likely,
            at_worst: self.at_worst + other.at_worst,
        }
    }

    fn fits(self, allowed: Duration) -> bool {
        self.parts(allowed) <= 1
    }

    fn parts(self, allowed: Duration) -> u64 {
        let for_likely = self.likely / allowed.as_secs_f64();
        let for_worst = self.at_worst / LONGEST_SUBMISSION.as_secs_f64();
        for_likely.max(for_worst).ceil() as u64
    }
}
