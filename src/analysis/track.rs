//! Whether two objects that move steadily will ever meet.

use super::cell_lists::REACH;
use crate::life::{Cell, Rect};

/// A box that moves steadily and always holds an object.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    x: Span,
    y: Span,
}

/// A track along one axis: its first and last cell now, and the cells that it moves a generation.
#[derive(Clone, Copy, Debug)]
struct Span {
    low: f64,
    high: f64,
    velocity: f64,
}

/// The times from `first` to `last`, in generations from now.
struct Times {
    first: f64,
    last: f64,
}

impl Track {
    /// The smallest that holds an object with these phases, which then starts again after `shift`.
    pub fn around(phases: &[Vec<Cell>], shift: Cell) -> Self {
        let period = phases.len() as f64;
        let mut x = Span::empty(shift.x as f64 / period);
        let mut y = Span::empty(shift.y as f64 / period);
        for (generation, phase) in phases.iter().enumerate() {
            for cell in phase {
                x.include(cell.x, generation);
                y.include(cell.y, generation);
            }
        }
        Self { x, y }
    }

    pub fn standing(area: Rect) -> Self {
        Self {
            x: Span::standing(area.left, area.right - 1),
            y: Span::standing(area.top, area.bottom - 1),
        }
    }

    pub fn after(self, generations: f64) -> Self {
        Self {
            x: self.x.after(generations),
            y: self.y.after(generations),
        }
    }

    pub fn velocity(self) -> [f64; 2] {
        [self.x.velocity, self.y.velocity]
    }

    /// False proves that the two never come within reach of each other, from now on: for that they
    /// would have to be within reach along both axes at one time.
    pub fn may_meet(self, other: Self) -> bool {
        let Some(along_x) = self.x.times_within_reach(other.x) else {
            return false;
        };
        let Some(along_y) = self.y.times_within_reach(other.y) else {
            return false;
        };
        let first = along_x.first.max(along_y.first).max(0.0);
        let last = along_x.last.min(along_y.last);
        first <= last
    }
}

impl Span {
    fn empty(velocity: f64) -> Self {
        Self {
            low: f64::INFINITY,
            high: f64::NEG_INFINITY,
            velocity,
        }
    }

    fn standing(low: i64, high: i64) -> Self {
        Self {
            low: low as f64,
            high: high as f64,
            velocity: 0.0,
        }
    }

    /// Widens it so that at that generation it holds that position.
    fn include(&mut self, position: i64, generation: usize) {
        let position_now = position as f64 - self.velocity * generation as f64;
        self.low = self.low.min(position_now);
        self.high = self.high.max(position_now);
    }

    fn after(self, generations: f64) -> Self {
        let distance = self.velocity * generations;
        Self {
            low: self.low + distance,
            high: self.high + distance,
            velocity: self.velocity,
        }
    }

    /// They are within reach while what this one has gained on the other is between two bounds.
    fn times_within_reach(self, other: Self) -> Option<Times> {
        let least_gain = other.low - self.high - REACH as f64;
        let most_gain = other.high - self.low + REACH as f64;
        let gain_a_generation = self.velocity - other.velocity;
        if gain_a_generation == 0.0 {
            let always = Times {
                first: f64::NEG_INFINITY,
                last: f64::INFINITY,
            };
            return (least_gain..=most_gain).contains(&0.0).then_some(always);
        }
        let one_end = least_gain / gain_a_generation;
        let other_end = most_gain / gain_a_generation;
        Some(Times {
            first: one_end.min(other_end),
            last: one_end.max(other_end),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standing_at(x: i64, y: i64) -> Track {
        Track::standing(Rect::of_cell(Cell::new(x, y)))
    }

    fn from_origin_to_south_east() -> Track {
        Track::around(&[vec![Cell::default()]], Cell::new(1, 1))
    }

    #[test]
    fn standing_cells_meet_if_they_share_a_neighbour() {
        assert!(standing_at(0, 0).may_meet(standing_at(2, -2)));
        assert!(!standing_at(0, 0).may_meet(standing_at(3, 0)));
    }

    #[test]
    fn a_ship_meets_only_what_lies_ahead_in_its_lane() {
        let ship = from_origin_to_south_east();
        assert!(ship.may_meet(standing_at(100, 104)));
        assert!(!ship.may_meet(standing_at(100, 105)));
        assert!(!ship.after(103.0).may_meet(standing_at(100, 100)));
    }
}
