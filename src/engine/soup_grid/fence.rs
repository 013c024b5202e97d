//! A rectangle that no cell may leave.

use super::TILE_HEIGHT;
use super::layer::bits_in;
use super::tile_set::GridTile;
use crate::life::{Cell, Rect};
use std::ops::Range;

pub struct Fence {
    area: Rect,
    /// The tiles that lie wholly inside, which are most of those in a pass.
    inner_columns: Range<usize>,
    inner_rows: Range<usize>,
}

impl Fence {
    pub fn round(area: Rect) -> Self {
        let before_first = GridTile::of(area.corner().offset(-1, -1));
        let after_last = GridTile::of(Cell::new(area.right, area.bottom));
        Self {
            area,
            inner_columns: before_first.column + 1..after_last.column,
            inner_rows: before_first.row + 1..after_last.row,
        }
    }

    /// Whether a tile has none of these `columns` outside, nor any cell in `rows`.
    #[inline(always)]
    pub fn holds(&self, place: GridTile, columns: u64, rows: &[u64; TILE_HEIGHT]) -> bool {
        let is_inner =
            self.inner_columns.contains(&place.column) & self.inner_rows.contains(&place.row);
        is_inner || self.holds_at_edge(place, columns, rows)
    }

    fn holds_at_edge(&self, place: GridTile, columns: u64, rows: &[u64; TILE_HEIGHT]) -> bool {
        let row_at = |y: i64| (y - place.top()).clamp(0, TILE_HEIGHT as i64) as usize;
        let above = &rows[..row_at(self.area.top)];
        let below = &rows[row_at(self.area.bottom)..];
        columns & !bits_in(place.column, self.area) == 0
            && above.iter().chain(below).all(|&row| row == 0)
    }
}
