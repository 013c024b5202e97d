//! The density round a pixel, which colours a view from the middle distance.
//!
//! A pixel of a few cells is as dense in ash as in fire. So it is lit by its own cells, and
//! coloured by the density of the larger squares near it. This is the CPU version, for image files.

use crate::engine::{BlockRect, DensityMap};
use crate::life::{Cell, Topology};

/// A square's side is 2^`BLUR_LEVEL` cells. Further out, a pixel's own density is as good.
pub const BLUR_LEVEL: u32 = 4;

pub struct Blur {
    /// Its level is `BLUR_LEVEL`.
    map: DensityMap,
    /// The top-left cell of its first square.
    corner: Cell,
}

impl Blur {
    const SIDE: f32 = (1 << BLUR_LEVEL) as f32;

    /// None unless the map is of `BLUR_LEVEL`.
    pub fn of(map: DensityMap, topology: Topology) -> Option<Self> {
        let BlockRect { level, blocks } = map.region;
        let corner = BlockRect::anchor(topology).offset(blocks.left << level, blocks.top << level);
        (level == BLUR_LEVEL).then_some(Self { map, corner })
    }

    /// Bilinear, between the middles of the squares.
    pub fn density_at(&self, cell: Cell) -> f32 {
        let blocks = self.map.region.blocks;
        let columns = squares_around(cell.x - self.corner.x, blocks.width());
        let rows = squares_around(cell.y - self.corner.y, blocks.height());
        let mut live = 0.0;
        for (row, share_down) in rows {
            for (column, share_across) in columns {
                let count = self.map.counts[row * blocks.width() as usize + column];
                live += count * share_across * share_down;
            }
        }
        live / (Self::SIDE * Self::SIDE)
    }
}

/// The two squares whose middles lie on either side of a cell, each with its share.
fn squares_around(offset: i64, squares: i64) -> [(usize, f32); 2] {
    let last = (squares - 1) as f32;
    let place = ((offset as f32 + 0.5) / Blur::SIDE - 0.5).clamp(0.0, last);
    [
        (place.floor() as usize, 1.0 - place.fract()),
        (place.ceil() as usize, place.fract()),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Rect, Size};

    #[test]
    fn the_density_falls_evenly_from_the_middle_of_a_full_square_to_that_of_an_empty_one() {
        let map = DensityMap {
            region: BlockRect {
                level: BLUR_LEVEL,
                blocks: Rect::at(Cell::default(), 2, 1),
            },
            counts: vec![256.0, 0.0],
            changes: None,
            live: None,
            states: None,
        };
        let blur = Blur::of(map, Topology::Dead(Size::square(32))).unwrap();
        let densities = [-16, -8, -1, 8].map(|x| blur.density_at(Cell::new(x, -16)));
        assert_eq!(densities, [1.0, 31.0 / 32.0, 17.0 / 32.0, 0.0]);
    }
}
