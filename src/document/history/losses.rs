//! Counts lost devices, so that a board that loses its device at one place is not rebuilt for ever.

/// A device that is lost this often, with no headway between, is given up.
const MOST_LOSSES: u32 = 3;

/// How often the device has been lost since the board last got further than ever.
#[derive(Default)]
pub struct Losses {
    count: u32,
    furthest_generation: u64,
}

impl Losses {
    pub fn note_loss_at(&mut self, generation: u64) {
        if generation > self.furthest_generation {
            self.furthest_generation = generation;
            self.count = 0;
        }
        self.count += 1;
    }

    /// A stop on the way back to where the device was lost is no headway.
    pub fn note_arrival_at(&mut self, generation: u64) {
        if generation >= self.furthest_generation {
            self.count = 0;
        }
    }

    pub fn are_too_many(&self) -> bool {
        self.count >= MOST_LOSSES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn losses_at_one_place_add_up_whatever_stops_lie_before_it() {
        let mut losses = Losses::default();
        for _ in 0..MOST_LOSSES {
            assert!(!losses.are_too_many());
            losses.note_arrival_at(50);
            losses.note_loss_at(100);
        }
        assert!(losses.are_too_many());
        losses.note_arrival_at(100);
        assert!(!losses.are_too_many());
    }

    #[test]
    fn losses_that_come_ever_later_are_never_too_many() {
        let mut losses = Losses::default();
        for generation in 1..10 {
            losses.note_loss_at(generation);
            assert!(!losses.are_too_many());
        }
    }
}
