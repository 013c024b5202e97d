//! Something that is worked out from the board and goes stale as that changes. It is refreshed only
//! so often that stepping keeps most of the time.

use std::time::{Duration, Instant};

pub struct Throttled {
    /// The wait after a refresh is this many times as long as the refresh took.
    patience: u32,
    is_stale: bool,
    not_before: Instant,
    last_cost: Duration,
    last_end: Instant,
}

impl Throttled {
    pub fn new(patience: u32, now: Instant) -> Self {
        Self {
            patience,
            is_stale: true,
            not_before: now,
            last_cost: Duration::ZERO,
            last_end: now,
        }
    }

    pub fn invalidate(&mut self) {
        self.is_stale = true;
    }

    /// Has it refreshed at once, however soon that is.
    pub fn hurry(&mut self, now: Instant) {
        self.is_stale = true;
        self.not_before = now;
    }

    /// Has it refreshed once stepping has had as long as the last refresh took, or `longest_wait`.
    pub fn take_turns(&mut self, longest_wait: Duration) {
        self.is_stale = true;
        let turn = self.last_end + self.last_cost.min(longest_wait);
        self.not_before = self.not_before.min(turn);
    }

    pub fn postpone(&mut self, until: Instant) {
        self.not_before = self.not_before.max(until);
    }

    /// When to refresh it; never if it is fresh.
    pub fn due(&self) -> Option<Instant> {
        self.is_stale.then_some(self.not_before)
    }

    pub fn is_due(&self, now: Instant) -> bool {
        self.due().is_some_and(|due| due <= now)
    }

    /// Notes a refresh that began at `now` and took `cost`.
    pub fn refreshed(&mut self, now: Instant, cost: Duration, least_wait: Duration) {
        // One slow time, as when a shader is compiled, says little of the next.
        let usual_cost = cost.min(self.last_cost);
        self.last_cost = cost;
        self.last_end = now + cost;
        self.is_stale = false;
        self.not_before = now + least_wait.max(usual_cost * self.patience);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    #[test]
    fn what_is_fresh_is_never_due() {
        let now = Instant::now();
        let mut count = Throttled::new(10, now);
        count.refreshed(now, MILLISECOND, Duration::ZERO);
        assert_eq!(count.due(), None);
    }

    #[test]
    fn taking_turns_leaves_stepping_as_long_as_a_refresh_took() {
        let now = Instant::now();
        let mut view = Throttled::new(4, now);
        view.refreshed(now, 50 * MILLISECOND, 500 * MILLISECOND);
        view.take_turns(80 * MILLISECOND);
        assert_eq!(view.due(), Some(now + 100 * MILLISECOND));
    }

    #[test]
    fn only_a_second_slow_refresh_lengthens_the_wait() {
        let now = Instant::now();
        let mut count = Throttled::new(10, now);
        for expected_wait in [MILLISECOND, 500 * MILLISECOND] {
            count.refreshed(now, 50 * MILLISECOND, MILLISECOND);
            count.invalidate();
            assert_eq!(count.due(), Some(now + expected_wait));
        }
        count.hurry(now);
        assert!(count.is_due(now));
    }
}
