//! What is kept of each tile: its cells, its place, and where it has changed.

use super::axis::{MARGIN, SPAN};
use crate::life::{Cell, Rect};
use fearless_simd::prelude::*;

/// The lowest `MARGIN` bits of a word.
pub const MARGIN_BITS: u64 = (1 << MARGIN) - 1;
/// The cells of a row that lie in the western neighbour's margin.
const WESTERN_CELLS: u64 = MARGIN_BITS << MARGIN;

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

    #[inline(always)]
    pub fn population(&self) -> i64 {
        self.0.iter().map(|row| i64::from(row.count_ones())).sum()
    }

    pub fn add(&mut self, other: &Self) {
        for (row, other) in self.0.iter_mut().zip(&other.0) {
            *row |= other;
        }
    }

    /// The cells that are alive in one of the two, but not in both.
    pub fn difference(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] ^ other.0[y]))
    }

    /// The rows that hold live cells, in a tile of this width.
    pub fn occupancy(&self, width: u8) -> TileChange {
        let mut occupied = TileChange::default();
        for (y, &row) in self.0.iter().enumerate() {
            occupied.rows |= u64::from(row != 0) << y;
            occupied.near_west |= u64::from(row & WESTERN_CELLS != 0) << y;
            // Cells start at bit `MARGIN`, so this shift leaves the last `MARGIN` of them.
            occupied.near_east |= u64::from(row >> width != 0) << y;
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
pub struct TilePlace {
    pub position: Cell,
    /// The slots of the 3×3 tiles about this one, by direction. In a free slot the centre is
    /// missing.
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

impl TilePlace {
    pub fn is_in_use(&self) -> bool {
        self.around[direction::CENTRE] != MISSING
    }

    /// Calls `reach` for this tile and for each neighbour whose margin holds part of a change here,
    /// with its direction and the changed rows as that tile counts them: bit `MARGIN + y` for its
    /// row y, so that the rows of its two margins have bits too.
    #[inline(always)]
    pub fn for_each_reached(&self, change: TileChange, mut reach: impl FnMut(usize, u64)) {
        for (step, rows) in [change.near_west, change.rows, change.near_east]
            .into_iter()
            .enumerate()
        {
            if rows == 0 {
                continue;
            }
            let rows_here = rows << MARGIN;
            let rows_to_north = (rows & MARGIN_BITS) << (MARGIN as u8 + self.north_height);
            let rows_to_south = rows_here >> self.height;
            reach(direction::WEST + step, rows_here);
            if rows_to_north != 0 {
                reach(direction::NORTH_WEST + step, rows_to_north);
            }
            if rows_to_south != 0 {
                reach(direction::SOUTH_WEST + step, rows_to_south);
            }
        }
    }
}

/// The rows in which a tile differs from before: bit y for row y.
#[derive(Clone, Copy, Debug, Default)]
pub struct TileChange {
    pub rows: u64,
    /// The rows that differ within the western neighbour's margin; `near_east` is the same for the
    /// eastern neighbour.
    pub near_west: u64,
    pub near_east: u64,
}

impl TileChange {
    /// A rectangle that holds the change, where `tile` is the tile's area. It reaches the west or
    /// the east side only if the change is within `MARGIN` of that side.
    pub fn bounds(self, tile: Rect) -> Option<Rect> {
        let inset = |near_side: u64| if near_side == 0 { MARGIN as i64 } else { 0 };
        let bounds = Rect {
            left: tile.left + inset(self.near_west),
            top: tile.top + i64::from(self.rows.trailing_zeros()),
            right: tile.right - inset(self.near_east),
            bottom: tile.top + i64::from(u64::BITS - self.rows.leading_zeros()),
        };
        bounds.intersection(tile)
    }

    /// Adds the cells that differ in a vector of rows, from row `first` on, of a tile of this
    /// width.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, differing: S::u64s, first: usize, width: u8) {
        self.rows |= rows_with_cells::<S>(differing) << first;
        self.near_west |= rows_with_cells::<S>(differing & WESTERN_CELLS) << first;
        self.near_east |= rows_with_cells::<S>(differing & (u64::MAX << width)) << first;
    }
}

#[inline(always)]
fn rows_with_cells<S: Simd>(rows: S::u64s) -> u64 {
    rows.simd_ne(0).to_bitmask()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn directions_reached_from(x: usize, y: usize) -> Vec<usize> {
        let place = TilePlace {
            width: 48,
            height: 48,
            north_height: 48,
            ..TilePlace::default()
        };
        let mut rows = Rows::BLANK;
        rows.0[y] = 1 << (MARGIN + x);
        let mut reached = Vec::new();
        place.for_each_reached(rows.occupancy(48), |direction, _| reached.push(direction));
        reached.sort_unstable();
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
