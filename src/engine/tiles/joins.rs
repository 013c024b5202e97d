//! The joins of a shifted torus, a Klein bottle, a cross-surface or a sphere.
//!
//! Tiles do not line up across such a join, so the grid is that of a walled board. A tile at a wall takes
//! the rest of its margin from here, cell by cell, and a change near a wall wakes what is across it.

use super::axis::MARGIN;
use crate::life::{Lap, Rect, Topology};

/// The laps that show within a margin of the board, besides the board itself.
#[derive(Clone, Debug)]
pub struct Joins {
    board: Rect,
    laps: Vec<Lap>,
}

impl Joins {
    /// None for a board whose tiles line up.
    pub fn of(topology: Topology) -> Option<Self> {
        let Topology::Surface(_) = topology else {
            return None;
        };
        let board = topology.area();
        let mut laps = topology.laps_over(board.grown(MARGIN as i64));
        laps.retain(|&lap| lap != Lap::HOME);
        Some(Self { board, laps })
    }

    /// The parts of the board that show, across a join, in a rectangle that reaches at most a margin
    /// beyond it. Each comes with the lap that it shows on.
    pub fn seen_in(&self, area: Rect) -> impl Iterator<Item = (Rect, Lap)> {
        let part_on = move |&lap: &Lap| Some((lap.fold_area(area, self.board)?, lap));
        self.laps.iter().filter_map(part_on)
    }
}
