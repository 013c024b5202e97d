//! How long HashLife's steps are. A step is `2^exponent` generations. Long ones are the fastest,
//! but show nothing until they end, so the length follows how long the last ones took.

use crate::host::Duration;

const HIGHEST_EXPONENT: u32 = 63;
/// The SIMD routine makes a step of this length in one call, so a shorter one is hardly quicker.
const SHORT_EXPONENT: u32 = 4;
/// A step is doubled if it took under this fraction of the patience.
const QUICK_STEPS_PER_PATIENCE: u32 = 4;

pub struct StepLength {
    longest: u32,
    patience: Duration,
    /// The time of the slices that have gone into the present step.
    spent: Duration,
}

impl StepLength {
    /// Starts with the longest step that a run allows.
    pub fn long(patience: Duration) -> Self {
        Self {
            longest: HIGHEST_EXPONENT,
            patience,
            spent: Duration::ZERO,
        }
    }

    pub fn short(patience: Duration) -> Self {
        Self {
            longest: SHORT_EXPONENT,
            ..Self::long(patience)
        }
    }

    /// The exponent of the next step, which is at most `generations` long.
    pub fn exponent_within(&self, generations: u64) -> u32 {
        self.longest.min(generations.ilog2())
    }

    pub fn is_mid_step(&self) -> bool {
        !self.spent.is_zero()
    }

    pub fn note_finished(&mut self, exponent: u32, slice: Duration) {
        let was_quick = (self.spent + slice) * QUICK_STEPS_PER_PATIENCE < self.patience;
        if exponent == self.longest && was_quick {
            self.longest = (exponent + 1).min(HIGHEST_EXPONENT);
        }
        self.spent = Duration::ZERO;
    }

    /// The step is taken up again, from its memos, until the patience runs out.
    pub fn note_out_of_time(&mut self, exponent: u32, slice: Duration) {
        self.spent += slice;
        if self.spent >= self.patience && exponent > SHORT_EXPONENT {
            self.limit_to(shorter(exponent).max(SHORT_EXPONENT));
        }
    }

    pub fn note_out_of_memory(&mut self, exponent: u32) {
        self.limit_to(shorter(exponent));
    }

    pub fn note_cancelled(&mut self) {
        self.spent = Duration::ZERO;
    }

    /// Gives up the present step.
    pub fn limit_to(&mut self, exponent: u32) {
        self.longest = exponent;
        self.spent = Duration::ZERO;
    }
}

/// The exponent to try after a step is given up. It falls by a third, so that few tries are wasted
/// on the way down from 2^63.
fn shorter(exponent: u32) -> u32 {
    exponent * 2 / 3
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENCE: Duration = Duration::from_secs(8);

    #[test]
    fn a_step_never_passes_the_end_of_the_run() {
        assert_eq!(StepLength::long(PATIENCE).exponent_within(1023), 9);
    }

    #[test]
    fn only_a_quick_step_is_doubled() {
        let mut length = StepLength::short(PATIENCE);
        length.note_finished(4, Duration::from_secs(1));
        assert_eq!(length.exponent_within(u64::MAX), 5);
        length.note_finished(5, Duration::from_secs(2));
        assert_eq!(length.exponent_within(u64::MAX), 5);
    }

    #[test]
    fn a_step_is_given_up_when_its_slices_add_up_to_the_patience() {
        let mut length = StepLength::long(PATIENCE);
        length.note_out_of_time(30, PATIENCE / 2);
        assert_eq!(length.exponent_within(1 << 30), 30);
        length.note_out_of_time(30, PATIENCE / 2);
        assert_eq!(length.exponent_within(1 << 30), 20);
    }

    #[test]
    fn only_a_lack_of_memory_brings_steps_down_to_one_generation() {
        let mut length = StepLength::short(PATIENCE);
        length.note_out_of_time(4, PATIENCE);
        assert_eq!(length.exponent_within(u64::MAX), 4);
        length.note_out_of_memory(1);
        assert_eq!(length.exponent_within(u64::MAX), 0);
    }
}
