//! Keeps side work, such as hashing, counting, tuning and autosaving, to a share of the time.

use super::{Duration, Instant};

/// An account of time. The main work pays in, and side work may take `1 / parts` of that.
#[derive(Clone, Debug)]
pub struct TimeShare {
    parts: u32,
    main_work: Duration,
    side_work: Duration,
}

impl TimeShare {
    pub const fn one_in(parts: u32) -> Self {
        Self {
            parts,
            main_work: Duration::ZERO,
            side_work: Duration::ZERO,
        }
    }

    /// Lets side work take so long before any main work has paid for it.
    pub fn with_credit(mut self, credit: Duration) -> Self {
        self.main_work += credit * self.parts;
        self
    }

    pub fn add_main_work(&mut self, time: Duration) {
        self.main_work += time;
    }

    pub fn add_side_work(&mut self, time: Duration) {
        self.side_work += time;
    }

    /// Starts a new account with this side work to pay for, so that old savings allow no burst.
    pub fn restart_owing(&mut self, side_work: Duration) {
        self.main_work = Duration::ZERO;
        self.side_work = side_work;
    }

    pub fn main_work(&self) -> Duration {
        self.main_work
    }

    /// How long side work may take now.
    pub fn balance(&self) -> Duration {
        (self.main_work / self.parts).saturating_sub(self.side_work)
    }

    /// The main work that must still be done before side work may take this long.
    pub fn wait_to_afford(&self, cost: Duration) -> Duration {
        let needed = (self.side_work + cost).saturating_mul(self.parts);
        needed.saturating_sub(self.main_work)
    }

    pub fn can_afford(&self, cost: Duration) -> bool {
        self.wait_to_afford(cost).is_zero()
    }

    /// Whether the side work so far has been paid for.
    pub fn is_paid_up(&self) -> bool {
        self.can_afford(Duration::ZERO)
    }
}

/// When to refresh a result that goes stale: a `TimeShare` whose main work is all the time that
/// passes.
pub struct Throttled {
    share: TimeShare,
    is_stale: bool,
    not_before: Instant,
    last_cost: Duration,
    last_end: Instant,
}

impl Throttled {
    pub fn new(share: TimeShare, now: Instant) -> Self {
        Self {
            share,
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
        self.share.restart_owing(usual_cost);
        self.not_before = now + least_wait.max(self.share.wait_to_afford(Duration::ZERO));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    #[test]
    fn side_work_waits_until_the_main_work_has_paid_for_it() {
        let mut share = TimeShare::one_in(10).with_credit(MILLISECOND);
        assert_eq!(share.balance(), MILLISECOND);
        share.add_side_work(3 * MILLISECOND);
        assert_eq!(share.wait_to_afford(MILLISECOND), 30 * MILLISECOND);
        share.add_main_work(20 * MILLISECOND);
        assert!(share.is_paid_up());
        assert!(!share.can_afford(MILLISECOND));
    }

    #[test]
    fn a_restart_forgets_what_was_saved() {
        let mut share = TimeShare::one_in(10).with_credit(100 * MILLISECOND);
        share.restart_owing(MILLISECOND);
        assert_eq!(share.wait_to_afford(Duration::ZERO), 10 * MILLISECOND);
    }

    #[test]
    fn what_is_fresh_is_never_due() {
        let now = Instant::now();
        let mut count = Throttled::new(TimeShare::one_in(10), now);
        count.refreshed(now, MILLISECOND, Duration::ZERO);
        assert_eq!(count.due(), None);
    }

    #[test]
    fn taking_turns_leaves_stepping_as_long_as_a_refresh_took() {
        let now = Instant::now();
        let mut view = Throttled::new(TimeShare::one_in(4), now);
        view.refreshed(now, 50 * MILLISECOND, 500 * MILLISECOND);
        view.take_turns(80 * MILLISECOND);
        assert_eq!(view.due(), Some(now + 100 * MILLISECOND));
    }

    #[test]
    fn only_a_second_slow_refresh_lengthens_the_wait() {
        let now = Instant::now();
        let mut count = Throttled::new(TimeShare::one_in(10), now);
        for expected_wait in [MILLISECOND, 500 * MILLISECOND] {
            count.refreshed(now, 50 * MILLISECOND, MILLISECOND);
            count.invalidate();
            assert_eq!(count.due(), Some(now + expected_wait));
        }
        count.hurry(now);
        assert!(count.is_due(now));
    }
}
