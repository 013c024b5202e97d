//! Which method a batch takes: the one that is expected to be quickest, or now and then one that is
//! in doubt.

use super::timing::MOST_INEFFICIENCY;
use super::{ListPolicy, Schedule};
use crate::engine::gpu::step::Method;
use crate::host::Duration;

/// Another method must be this much quicker, so that two equals do not swap for ever.
const WINNING_MARGIN: f64 = 1.03;
const MARGIN_TO_CHANGE_AGAIN: f64 = 1.15;
/// One that was slower by less than this may have been unlucky.
const CLOSE_CALL: f64 = 1.3;
/// A method's first trial comes sooner: once it costs one part in this many of the stepping so far.
const FIRST_TRIALS_IN_A_RUN: u32 = 5;
/// Methods are compared over a run of at most this many generations.
const COMPARED_GENERATIONS: u64 = 1 << 10;

impl Schedule {
    /// The method for a run of `most` generations.
    pub fn choose(&self, most: u64) -> Method {
        /// Enough for blocks to fall asleep between two dense turns.
        const BATCHES_IN_A_TURN: usize = 5;
        let number = match self.limits.policy {
            ListPolicy::WhenQuicker => return self.quickest(most),
            ListPolicy::Never => 0,
            ListPolicy::Always => 1,
            ListPolicy::InTurns => self.batches_sent / BATCHES_IN_A_TURN,
        };
        self.methods[number % self.methods.len()].method
    }

    fn quickest(&self, most: u64) -> Method {
        if self.is_on_trial || most == 0 {
            return self.current;
        }
        let compared = most.min(COMPARED_GENERATIONS);
        let cost = |method: Method| self.run_seconds(method, compared);
        let present_cost = cost(self.current);
        let rivals = || {
            self.methods()
                .filter(|&method| self.may_change_to(method, most))
        };
        let best = rivals().min_by(|&first, &second| cost(first).total_cmp(&cost(second)));
        // Until the last change has been paid for, the next must be clearly worth it.
        let margin = if self.trials.is_paid_up() {
            WINNING_MARGIN
        } else {
            MARGIN_TO_CHANGE_AGAIN
        };
        if let Some(best) = best.filter(|&best| cost(best) * margin < present_cost) {
            return best;
        }

        let is_in_doubt = |method: Method| {
            // Old times may have been of one short pass, or of a device that was busy.
            let has_less_work = self.guessed_seconds(method, compared) < present_cost;
            let is_close =
                cost(method) < CLOSE_CALL * present_cost || !self.times_of(method).is_timed();
            match (self.current.is_listed(), method.is_listed()) {
                // After a pass of odd length, a sample could not tell blinkers from fire.
                (false, true) => has_less_work || !self.current.next_pass(most).is_multiple_of(2),
                (true, false) => has_less_work || is_close,
                _ => is_close,
            }
        };
        let is_affordable = |method| {
            let cost = self.cost_of_trying(method);
            let is_new = !self.times_of(method).has_ever_been_timed();
            self.trials.can_afford(cost)
                || (is_new && cost * FIRST_TRIALS_IN_A_RUN < self.stepping_time)
        };
        let is_ready = self.times_of(self.current).is_timed();
        let tried =
            rivals().find(|&method| is_ready && is_in_doubt(method) && is_affordable(method));
        tried.unwrap_or(self.current)
    }

    fn may_change_to(&self, method: Method, most: u64) -> bool {
        // What is left of a short run would need dense kernels of other lengths, to be compiled.
        let suits_dense = self.is_at_stop || most >= COMPARED_GENERATIONS;
        // A board that is all awake begins with dense passes, to have something to go by.
        let suits_lists = self.batches_sent > 0 || self.awake.estimate < self.awake.total;
        let suits = if method.is_listed() {
            suits_lists
        } else {
            suits_dense
        };
        method != self.current && suits
    }

    fn blocks_of(&self, method: Method) -> u64 {
        if method.is_listed() {
            self.awake.estimate.max(1)
        } else {
            self.awake.total
        }
    }

    fn run_seconds(&self, method: Method, generations: u64) -> f64 {
        let times = self.times_of(method);
        if times.is_timed() {
            times.pass_seconds(self.blocks_of(method)) * method.full_passes_in(generations)
        } else {
            self.guessed_seconds(method, generations)
        }
    }

    /// The time of a run, if the method did its work at the rate of the present one.
    fn guessed_seconds(&self, method: Method, generations: u64) -> f64 {
        let work = |method: Method| method.block_work() * self.blocks_of(method) as f64;
        let present = self.times_of(self.current);
        let seconds_per_work =
            present.pass_seconds(self.blocks_of(self.current)) / work(self.current);
        seconds_per_work * work(method) * method.full_passes_in(generations)
    }

    /// Two passes of its own, or else the listed passes over every block that follow any dense one.
    pub(super) fn cost_of_trying(&self, method: Method) -> Duration {
        let two_passes = 2 * u64::from(method.shape.generations);
        // A time that included compiling must not put the next trial out of reach.
        let at_worst = MOST_INEFFICIENCY * self.guessed_seconds(method, two_passes);
        let own = at_worst.min(2.0 * self.times_of(method).pass_seconds(self.blocks_of(method)));
        let falling_asleep = |listed| {
            let blocks = self.awake.blocks_to_fall_asleep();
            self.times_of(listed).pass_seconds(blocks)
        };
        Duration::from_secs_f64(match (self.current.is_listed(), method.is_listed()) {
            (false, true) => falling_asleep(method),
            (true, false) => own + falling_asleep(self.current),
            _ => own,
        })
    }
}
