//! What one method's last batches took, and what that says of its next.

use crate::engine::gpu::step::Method;
use std::collections::VecDeque;

/// The middle one of this many is believed, since a busy host can make a time too long or too
/// short.
const MOST_TIMINGS: usize = 5;
/// A pass this long and this large is bound by its blocks, and not by latency or by a frame that
/// was in the queue.
const LONG_PASS_SECONDS: f64 = 1e-3;
const LONG_LIST: f64 = 4096.0;
/// For its work, no kernel is thought to be more than this many times as slow as another.
pub const MOST_INEFFICIENCY: f64 = 2.0;

/// The mean full pass of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// At least 1.
    pub blocks: f64,
    pub seconds: f64,
    /// The batch was of full passes, and long enough for the wait for it not to matter.
    pub is_accurate: bool,
}

#[derive(Clone)]
pub struct MethodTimes {
    pub method: Method,
    /// The latest last.
    timings: VecDeque<Timing>,
    /// The most that one more block is thought to add to a full pass.
    seconds_per_block: f64,
    /// The pass over the longest list so far.
    longest: Option<Timing>,
    /// What a pass takes however short its list is. It is 0 until lists of very different lengths
    /// have been timed.
    latency: f64,
}

impl MethodTimes {
    /// `cautious_rate` is in cell updates a second.
    pub fn new(method: Method, cautious_rate: f64) -> Self {
        Self {
            method,
            timings: VecDeque::new(),
            seconds_per_block: method.block_work() / cautious_rate,
            longest: None,
            latency: 0.0,
        }
    }

    /// For another shape, which is taken to be as fast until it has been timed.
    pub fn change_to(&mut self, method: Method) {
        let generations = |method: Method| f64::from(method.shape.generations);
        self.seconds_per_block *= generations(method) / generations(self.method);
        self.method = method;
        self.forget();
    }

    pub fn forget(&mut self) {
        self.timings.clear();
    }

    pub fn is_timed(&self) -> bool {
        !self.timings.is_empty()
    }

    pub fn has_ever_been_timed(&self) -> bool {
        self.longest.is_some()
    }

    pub fn is_well_timed(&self) -> bool {
        self.timings.len() == MOST_TIMINGS
    }

    /// Whether `pass_seconds` is good enough to rank one shape against another.
    pub fn is_accurate(&self) -> bool {
        let accurate = self.timings.iter().filter(|timing| timing.is_accurate);
        self.is_well_timed() && accurate.count() > MOST_TIMINGS / 2
    }

    pub fn add(&mut self, timing: Timing) {
        if self.is_well_timed() {
            self.timings.pop_front();
        }
        self.timings.push_back(timing);
        let per_block = self.median(|timing| timing.seconds / timing.blocks);
        let is_long = self.median(|timing| timing.seconds) > LONG_PASS_SECONDS
            && self.median(|timing| timing.blocks) >= LONG_LIST;
        if is_long || per_block < self.seconds_per_block {
            self.seconds_per_block = per_block;
        }
        self.fit_latency(timing);
    }

    /// Draws a line from the longest list through each much shorter one, to a list of no blocks.
    fn fit_latency(&mut self, latest: Timing) {
        let is_longer = |longest: &Timing| longest.blocks > latest.blocks;
        let longest = self.longest.filter(is_longer).unwrap_or(latest);
        self.longest = Some(longest);
        let is_much_shorter = |timing: &&Timing| 2.0 * timing.blocks <= longest.blocks;
        let intercept = |short: &Timing| {
            let slope = (longest.seconds - short.seconds) / (longest.blocks - short.blocks);
            (short.seconds - slope * short.blocks).clamp(0.0, short.seconds)
        };
        let intercepts = self.timings.iter().filter(is_much_shorter).map(intercept);
        self.latency = median(intercepts).unwrap_or(self.latency);
    }

    /// Fills in what is not known of this method from what another has shown of the adapter.
    pub fn guess_from(&mut self, other: &Self) {
        if !self.has_ever_been_timed() {
            let work_ratio = self.method.block_work() / other.method.block_work();
            let guess = MOST_INEFFICIENCY * work_ratio * other.seconds_per_block;
            self.seconds_per_block = self.seconds_per_block.min(guess);
        }
        if self.latency == 0.0 {
            self.latency = other.latency;
        }
    }

    /// The time of a full pass over this many blocks.
    ///
    /// But for the latency, a shorter list is taken to be quicker in proportion, which gets the
    /// method another try once it may have become the best. A longer one costs all that its extra
    /// blocks may, which keeps submissions short.
    pub fn pass_seconds(&self, blocks: u64) -> f64 {
        let blocks = blocks.max(1) as f64;
        if !self.is_timed() {
            return blocks * self.seconds_per_block;
        }
        self.median(|timing| {
            let extra_blocks = (blocks - timing.blocks).max(0.0);
            let share = (blocks / timing.blocks).min(1.0);
            let latency = self.latency.min(timing.seconds);
            latency + (timing.seconds - latency) * share + extra_blocks * self.seconds_per_block
        })
    }

    fn median(&self, value_of: impl Fn(&Timing) -> f64) -> f64 {
        median(self.timings.iter().map(value_of)).expect("the method has been timed")
    }
}

/// Of an even number, it gives the lower of the middle two.
fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len().checked_sub(1)? / 2).copied()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::step::Variant;

    fn timed(passes: &[(f64, f64)]) -> MethodTimes {
        let mut times = MethodTimes::new(Method::listed(Variant::Plain, 7, 1), 1.0);
        for &(blocks, seconds) in passes {
            times.add(Timing {
                blocks,
                seconds,
                is_accurate: true,
            });
        }
        times
    }

    #[test]
    fn one_time_that_is_far_too_long_or_too_short_is_not_believed() {
        for stray in [0.01, 100.0] {
            let times = timed(&[(8.0, 2.0), (8.0, 2.0), (8.0, stray)]);
            assert_eq!(times.pass_seconds(8), 2.0);
        }
    }

    #[test]
    fn lists_of_two_lengths_show_the_latency() {
        let times = timed(&[(1000.0, 13.0), (100.0, 4.0)]);
        assert!((times.pass_seconds(10) - 3.1).abs() < 1e-9);
    }

    #[test]
    fn a_short_list_that_waited_for_a_frame_does_not_make_a_long_one_seem_slow() {
        let held_up = (6.0, 0.07);
        let times = timed(&[(1e6, 1.0), held_up, held_up, held_up]);
        assert!(times.pass_seconds(1_000_000) < 1.1);
    }

    #[test]
    fn short_lists_do_not_hide_what_a_long_one_cost() {
        let short = (1.0, 2e-5);
        let times = timed(&[(1e6, 1.0), short, short, short]);
        assert!((times.pass_seconds(2_000_000) - 2.0).abs() < 0.01);
    }
}
