//! The joins of a shifted torus, a Klein bottle, a cross-surface or a sphere.
//!
//! Tiles do not line up across such a join, so the grid is that of a walled board. A tile at a wall
//! takes the rest of its margin from here, cell by cell, and a change near a wall wakes what is
//! across it.

use super::axis::MARGIN;
use crate::life::{BoardImage, Rect, Topology};

/// The images that show within a margin of the board, besides the board itself.
#[derive(Clone, Debug)]
pub struct Joins {
    board_area: Rect,
    images: Vec<BoardImage>,
}

impl Joins {
    /// None for a board whose tiles line up.
    pub fn of(topology: Topology) -> Option<Self> {
        match topology {
            Topology::Surface(_) => {}
            Topology::Plane | Topology::Wrap(_) | Topology::Dead(_) | Topology::Tube(_) => {
                return None;
            }
        }
        let board_area = topology.area();
        let mut images = topology.images_over(board_area.grown(MARGIN as i64));
        images.retain(|&image| image != BoardImage::HOME);
        Some(Self { board_area, images })
    }

    /// The parts of the board that show, across a join, in a rectangle that reaches at most a
    /// margin beyond it. Each part comes with the image in which it is seen.
    pub fn seen_in(&self, area: Rect) -> impl Iterator<Item = (Rect, BoardImage)> {
        let part_on =
            move |&image: &BoardImage| Some((image.fold_area(area, self.board_area)?, image));
        self.images.iter().filter_map(part_on)
    }
}
