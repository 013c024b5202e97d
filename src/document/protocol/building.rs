//! The data of pictures that are ordered, and of spaceships that are followed.

use crate::life::{Cell, Rect};
use crate::render::Palette;
use glam::DVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PictureOrder {
    /// None for the whole pattern.
    pub area: Option<Rect>,
    /// Of its longer side, in pixels.
    pub size: u32,
    /// The size is rounded so that a cell takes a whole number of pixels.
    pub has_whole_cells: bool,
    pub palette: Palette,
    /// With this it is a GIF, and without it a PNG.
    pub motion: Option<Motion>,
}

impl PictureOrder {
    /// The pixels that a cell of this rectangle takes, each way.
    pub fn scale_for(&self, area: Rect) -> f64 {
        let exact = f64::from(self.size) / area.width().max(area.height()) as f64;
        if self.has_whole_cells && exact > 1.0 {
            exact.round()
        } else {
            exact
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    pub frames: u32,
    pub generations_a_frame: u64,
}

impl Motion {
    /// How far away a cell can be and still have a bearing on the last frame.
    pub fn reach(self) -> i64 {
        let generations = self.generations_a_frame.saturating_mul(self.frames.into());
        generations.min(1 << 61) as i64
    }
}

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
