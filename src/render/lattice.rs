//! The shape that cells are drawn in.
//!
//! A hexagonal rule runs on the square grid, and ignores the north-east and the south-west. Close
//! up, each of its cells is drawn as a hexagon about the middle of its square, which touches just
//! its six neighbours. So the honeycomb is slanted, and nothing moves as the view zooms.

use crate::life::{Cell, Rule};

/// In pixels. A smaller hexagon looks like a ragged square.
const SMALLEST_HEXAGON: f64 = 6.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Lattice {
    #[default]
    Squares,
    Hexagons,
}

/// Where a point is on the honeycomb.
pub struct HexagonPlace {
    /// From the cell whose square has the point to the cell whose hexagon has it.
    pub step: Cell,
    /// How far the point is from the hexagon's nearest side, from 0 to 0.5.
    pub inset: f64,
}

impl Lattice {
    pub fn of(rule: Rule, pixels_per_cell: f64) -> Self {
        if rule.is_on_honeycomb() && pixels_per_cell >= SMALLEST_HEXAGON {
            Self::Hexagons
        } else {
            Self::Squares
        }
    }
}

impl HexagonPlace {
    /// The point is this far into a square, across and down, from 0 to 1. shaders/board.wgsl has
    /// the GPU's version.
    pub fn of(fraction: [f64; 2]) -> Self {
        // How far it is toward the eastern, the southern and the south-eastern neighbour.
        let toward = |[x, y]: [f64; 2]| [x - y / 2.0, y - x / 2.0, (x + y) / 2.0];
        let [x, y] = fraction.map(|part| part - 0.5);
        let [east, south, _] = toward([x, y]);
        let step = if east.abs() >= south.abs() {
            Cell::new(east.round() as i64, 0)
        } else {
            Cell::new(0, south.round() as i64)
        };
        let distances = toward([x - step.x as f64, y - step.y as f64]);
        let inset = 0.5 - distances.map(f64::abs).into_iter().fold(0.0, f64::max);
        Self { step, inset }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn a_hexagon_touches_the_six_neighbours_of_a_hexagonal_rule() {
        let cell_at = |x: i64, y: i64| {
            let [x, y] = [x, y].map(|hundredths| (hundredths as f64 + 0.37) / 100.0);
            let step = HexagonPlace::of([x - x.floor(), y - y.floor()]).step;
            step.offset(x.floor() as i64, y.floor() as i64)
        };
        let mut touched = BTreeSet::new();
        for point in crate::life::Rect::ORIGIN.grown(150).positions() {
            if cell_at(point.x, point.y) == Cell::default() {
                let steps = [(1, 0), (-1, 0), (0, 1), (0, -1)];
                touched.extend(steps.map(|(dx, dy)| cell_at(point.x + dx, point.y + dy)));
            }
        }
        let rule: Rule = "B2/S34H".parse().unwrap();
        assert_eq!(touched, rule.offsets().collect());
    }
}
