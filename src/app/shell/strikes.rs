//! When frames have failed for long enough to give their adapter up.

use crate::host::{Duration, Instant};

const MOST_STRIKES: u32 = 50;

/// The frames that have failed in a row.
pub struct Strikes {
    count: u32,
    first_at: Option<Instant>,
    /// However many there are, they must go on for this long.
    patience: Duration,
}

impl Strikes {
    /// A surface may be lost again and again while a monitor is changed.
    pub const PER_LOST_SURFACE: u32 = 1;
    /// So an adapter whose *steps* lose the device is given up for those first, and can still draw.
    pub const PER_ERROR: u32 = 8;

    pub fn new(patience: Duration) -> Self {
        Self {
            count: 0,
            first_at: None,
            patience,
        }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.patience);
    }

    pub fn add(&mut self, strikes: u32, now: Instant) {
        self.count += strikes;
        self.first_at.get_or_insert(now);
    }

    pub fn are_too_many(&self, now: Instant) -> bool {
        let have_lasted = |first: Instant| now - first >= self.patience;
        self.count >= MOST_STRIKES && self.first_at.is_some_and(have_lasted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENCE: Duration = Duration::from_secs(5);

    #[test]
    fn a_short_outage_of_the_display_bars_no_adapter() {
        let start = Instant::now();
        let mut strikes = Strikes::new(PATIENCE);
        strikes.add(100 * Strikes::PER_ERROR, start);
        assert!(!strikes.are_too_many(start + PATIENCE / 2));
        assert!(strikes.are_too_many(start + PATIENCE));
    }

    #[test]
    fn a_few_slow_failures_bar_none_either() {
        let start = Instant::now();
        let mut strikes = Strikes::new(PATIENCE);
        strikes.add(3 * Strikes::PER_ERROR, start);
        assert!(!strikes.are_too_many(start + PATIENCE * 10));
    }
}
