//! What to do when the GPU fails under a board: try it again, or give its adapter up.

use super::devices::{Devices, Work};
use crate::host::{Duration, Instant};
use crate::life::{Error, ErrorKind};

/// An adapter that is lost this often, with no headway between, is given up.
const MOST_LOSSES: u32 = 3;
/// A board that has been back where it was for this long has made headway, even standing still.
const CALM: Duration = Duration::from_secs(30);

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
    pub fn allow_retry(&mut self, error: &Error, generation: u64, devices: &Devices) -> bool {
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
