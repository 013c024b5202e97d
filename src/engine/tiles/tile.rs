//! What is kept of each tile: its cells, its place, and where it has changed.

use super::axis::{MARGIN, SPAN};
use crate::life::Cell;

/// The lowest `MARGIN` bits of a word.
pub const MARGIN_BITS: u64 = (1 << MARGIN) - 1;

/// A tile's cells, from bit `MARGIN` up. All other bits are 0.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Rows(pub [u64; SPAN]);

impl Rows {
    pub const BLANK: Self = Self([0; SPAN]);

    /// The cells from bit 0 up.
    pub fn unshifted(&self) -> [u64; SPAN] {
        self.0.map(|row| row >> MARGIN)
    }

    /// The cells that are alive in one of the two, but not in both.
    pub fn difference(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] ^ other.0[y]))
    }

    /// The rows and columns that hold live cells.
    pub fn occupancy(&self) -> Change {
        let mut occupied = Change::default();
        for (y, &row) in self.0.iter().enumerate() {
            occupied.rows |= u64::from(row != 0) << y;
            occupied.columns |= row;
        }
        occupied
    }
}

/// Slot 0 is a tile that is always empty, and stands for every missing neighbour.
pub const MISSING: u32 = 0;

/// The 3×3 tiles about a tile are numbered row by row.
pub mod direction {
    pub const NORTH_WEST: usize = 0;
    pub const NORTH: usize = 1;
    pub const WEST: usize = 3;
    pub const CENTRE: usize = 4;
    pub const EAST: usize = 5;
    pub const SOUTH_WEST: usize = 6;
    pub const SOUTH: usize = 7;

    pub fn opposite(direction: usize) -> usize {
        2 * CENTRE - direction
    }
}

/// The sides on which a tile meets a dead border.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WalledSides {
    pub north: bool,
    pub west: bool,
    pub east: bool,
    pub south: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub position: Cell,
    /// The slots of the 3×3 tiles about this one, by direction. In a free slot the centre is missing.
    pub around: [u32; 9],
    pub width: u8,
    pub height: u8,
    pub west_width: u8,
    pub north_height: u8,
    pub walls: WalledSides,
    /// Part of the tile lies outside the coordinate range, so it must not be stepped.
    pub is_at_limit: bool,
    /// An edit that is under way has its version of the tile in the back buffer.
    pub is_being_edited: bool,
}

impl Place {
    pub fn is_in_use(&self) -> bool {
        self.around[direction::CENTRE] != MISSING
    }

    /// Calls `reach` for this tile and for each neighbour whose margin holds part of a change here,
    /// with its direction and the changed rows as that tile counts them: bit `MARGIN + y` for its
    /// row y, so that the rows of its two margins have bits too.
    #[inline(always)]
    pub fn for_each_reached(&self, change: Change, mut reach: impl FnMut(usize, u64)) {
        let reaches_west = (change.columns >> MARGIN) & MARGIN_BITS != 0;
        let reaches_east = change.columns >> self.width != 0;
        let rows_here = change.rows << MARGIN;
        let rows_to_north = (change.rows & MARGIN_BITS) << (MARGIN as u8 + self.north_height);
        let rows_to_south = rows_here >> self.height;
        for (middle, rows) in [
            (direction::NORTH, rows_to_north),
            (direction::CENTRE, rows_here),
            (direction::SOUTH, rows_to_south),
        ] {
            if rows == 0 {
                continue;
            }
            if reaches_west {
                reach(middle - 1, rows);
            }
            reach(middle, rows);
            if reaches_east {
                reach(middle + 1, rows);
            }
        }
    }
}

/// Where a tile differs from before.
#[derive(Clone, Copy, Debug, Default)]
pub struct Change {
    /// Bit y for row y.
    pub rows: u64,
    /// Bit `MARGIN + x` for column x.
    pub columns: u64,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn directions_reached_from(x: usize, y: usize) -> Vec<usize> {
        let place = Place {
            width: 48,
            height: 48,
            north_height: 48,
            ..Place::default()
        };
        let mut rows = Rows::BLANK;
        rows.0[y] = 1 << (MARGIN + x);
        let mut reached = Vec::new();
        place.for_each_reached(rows.occupancy(), |direction, _| reached.push(direction));
        reached
    }

    #[test]
    fn a_change_reaches_a_neighbour_only_from_within_eight_cells() {
        assert_eq!(directions_reached_from(8, 39), [4]);
        assert_eq!(directions_reached_from(39, 8), [4]);
        assert_eq!(directions_reached_from(7, 7), [0, 1, 3, 4]);
        assert_eq!(directions_reached_from(40, 40), [4, 5, 7, 8]);
    }
}
