//! The path of a spaceship that the view follows.

use crate::life::{Cell, Rect};
use glam::DVec2;

/// Where a spaceship is at any generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Course {
    /// Where it was at `generation`.
    pub bounds: Rect,
    pub generation: u64,
    pub displacement: [i64; 2],
    pub period: u64,
}

impl Course {
    /// The cell that its middle is in, and how far into that cell. On a torus it does not wrap.
    pub fn place_at(self, generation: u64) -> (Cell, DVec2) {
        let elapsed = i128::from(generation) - i128::from(self.generation);
        let period = i128::from(self.period);
        let travelled = self.displacement.map(|step| i128::from(step) * elapsed);
        let [dx, dy] = travelled.map(|way| way.div_euclid(period) as i64);
        let fraction = travelled.map(|way| way.rem_euclid(period) as f64 / period as f64);
        (self.bounds.centre().offset(dx, dy), fraction.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_course_runs_both_ways_in_time_and_is_exact_far_out() {
        let glider = Course {
            bounds: Rect::at(Cell::new(-1, -1), 3, 3),
            generation: 10,
            displacement: [1, -1],
            period: 4,
        };
        assert_eq!(
            glider.place_at(9),
            (Cell::new(-1, 0), DVec2::new(0.75, 0.25))
        );
        assert_eq!(
            glider.place_at(10 + (1 << 62)).0,
            Cell::new(1 << 60, -(1 << 60))
        );
    }
}
