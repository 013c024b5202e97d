//! Lays new soups out as the pool's tiles.

use super::{MARGIN, SIDE, TABLE_CORNER, TILE};
use crate::life::{Cell, Error, Rect, Result};

/// The places of a soup's table that every soup of a search starts within.
#[derive(Clone, Copy)]
pub struct SeedLayout {
    pub places: Rect,
}

impl SeedLayout {
    pub fn round(bounds: Rect) -> Result<Self> {
        /// The fence is two tiles in from the table's edge.
        const USABLE: Rect = Rect::at(Cell::new(2, 2), SIDE - 4, SIDE - 4);
        let cells = bounds.moved(-TABLE_CORNER.x, -TABLE_CORNER.y);
        let places = Rect {
            left: cells.left.div_euclid(TILE),
            top: cells.top.div_euclid(TILE),
            right: (cells.right - 1).div_euclid(TILE) + 1,
            bottom: (cells.bottom - 1).div_euclid(TILE) + 1,
        };
        if !USABLE.covers(places) {
            return Err(Error::too_large(
                "soups this large are searched only on tiles, and not on gpu",
            ));
        }
        Ok(Self { places })
    }

    /// A seed is its slot, and then the rows of each tile.
    pub fn words(self) -> usize {
        1 + self.places.area() as usize * TILE as usize
    }

    /// Adds up to 64 cells of a row to the rows of a seed's tiles.
    pub fn add(self, rows: &mut [u32], start: Cell, mut bits: u64) {
        let x = start.x - TABLE_CORNER.x - self.places.left * TILE;
        let y = start.y - TABLE_CORNER.y - self.places.top * TILE;
        let mut tile = y / TILE * self.places.width() + x / TILE;
        let mut skipped = x % TILE;
        while bits != 0 {
            let own = (bits << skipped) as u32 & ((1 << TILE) - 1);
            rows[(tile * TILE + y % TILE) as usize] |= own << MARGIN;
            bits >>= TILE - skipped;
            skipped = 0;
            tile += 1;
        }
    }
}
