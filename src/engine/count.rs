//! How many cells are alive, and where.

use crate::life::{Rect, TILE_LEVEL};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Count {
    pub population: u128,
    pub bounds: Option<Rect>,
}

impl Count {
    /// The most tiles that these cells can lie in.
    pub fn most_tiles(self) -> u64 {
        let Some(bounds) = self.bounds else {
            return 0;
        };
        let tiles = bounds.in_blocks(TILE_LEVEL).area().min(self.population);
        tiles.try_into().unwrap_or(u64::MAX)
    }
}
