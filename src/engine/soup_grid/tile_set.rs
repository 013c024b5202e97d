//! A set of the grid's tiles, as bits.

use super::{TILE_COLUMNS, TILE_ROWS};
use crate::life::ones;

const _: () = assert!(TILE_COLUMNS <= 64 && TILE_ROWS <= 128);

/// Where a tile is in the grid.
#[derive(Clone, Copy)]
pub struct GridTile {
    pub column: usize,
    pub row: usize,
}

pub struct TileSet {
    /// A bit for each row that has a tile.
    rows: u128,
    columns_by_row: [u64; TILE_ROWS],
}

impl TileSet {
    pub const EMPTY: Self = Self {
        rows: 0,
        columns_by_row: [0; _],
    };

    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    pub fn contains(&self, place: GridTile) -> bool {
        self.columns_by_row[place.row] >> place.column & 1 == 1
    }

    /// `columns` has a bit for each tile, and may have none.
    #[inline(always)]
    pub fn add(&mut self, row: usize, columns: u64) {
        self.columns_by_row[row] |= columns;
        self.rows |= u128::from(columns != 0) << row;
    }

    /// As `add`, for three rows in turn.
    #[inline(always)]
    pub fn add_three(&mut self, first_row: usize, columns: [u64; 3]) {
        let mut rows = 0_u64;
        for (offset, own) in self.columns_by_row[first_row..][..3].iter_mut().enumerate() {
            *own |= columns[offset];
            rows |= u64::from(columns[offset] != 0) << offset;
        }
        self.rows |= u128::from(rows) << first_row;
    }

    /// Empties the first row that has tiles, and gives it with those.
    #[inline(always)]
    pub fn take_row(&mut self) -> Option<(usize, u64)> {
        let row = self.rows.trailing_zeros() as usize;
        let columns = std::mem::take(self.columns_by_row.get_mut(row)?);
        self.rows &= self.rows - 1;
        Some((row, columns))
    }

    /// In reading order.
    #[inline(always)]
    pub fn places(&self) -> impl Iterator<Item = GridTile> {
        let first = self.rows.trailing_zeros() as usize;
        let end = (u128::BITS - self.rows.leading_zeros()) as usize;
        (first..end).flat_map(|row| GridTile::all_in(row, self.columns_by_row[row]))
    }
}

impl GridTile {
    #[inline(always)]
    pub fn all_in(row: usize, columns: u64) -> impl Iterator<Item = Self> {
        ones(columns).map(move |column| Self {
            column: column as usize,
            row,
        })
    }
}
