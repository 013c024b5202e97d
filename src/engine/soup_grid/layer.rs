//! One bit for each cell of the grid.
//!
//! A word is a tile's row: 56 cells, with 4 empty bits on either side. The words of a column of
//! tiles lie in a run, so the rows above and below a tile are next to it in memory.

use super::tile_set::GridTile;
use super::{MARGIN, TILE_COLUMNS, TILE_HEIGHT, TILE_ROWS, TILE_WIDTH};
use crate::engine::simd::load;
use crate::life::{Cell, Rect, bit_range, ones};
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use std::ops::Range;

pub const OWN_BITS: u64 = ((1 << TILE_WIDTH) - 1) << MARGIN;
pub const COLUMN_WORDS: usize = TILE_ROWS * TILE_HEIGHT;
/// Its union with any box is that box.
pub const NOWHERE: Rect = Rect {
    left: i64::MAX,
    top: i64::MAX,
    right: i64::MIN,
    bottom: i64::MIN,
};
const WIDTH: i64 = TILE_WIDTH as i64;
const HEIGHT: i64 = TILE_HEIGHT as i64;
/// The grid's first cell. It puts a 16×16 soup in the middle of the middle tile.
const CORNER: Cell = Cell::new(
    -(TILE_COLUMNS as i64 / 2 * WIDTH + (WIDTH - 16) / 2),
    -(TILE_ROWS as i64 / 2 * HEIGHT + (HEIGHT - 16) / 2),
);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct TileWords(pub [u64; TILE_HEIGHT]);

impl TileWords {
    #[inline(always)]
    pub fn any_of(rows: &[u64]) -> u64 {
        rows.iter().fold(0, |any, row| any | row)
    }
}

impl GridTile {
    pub fn of(cell: Cell) -> Self {
        Self {
            column: (cell.x - CORNER.x) as usize / TILE_WIDTH,
            row: (cell.y - CORNER.y) as usize / TILE_HEIGHT,
        }
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.column * TILE_ROWS + self.row
    }

    pub fn top(self) -> i64 {
        CORNER.y + self.row as i64 * HEIGHT
    }
}

/// The x of bit 0 of a column's words.
pub fn x_of_column(column: usize) -> i64 {
    CORNER.x + column as i64 * WIDTH - MARGIN as i64
}

pub fn columns_under(area: Rect) -> Range<usize> {
    let last = Cell::new(area.right - 1, area.top);
    GridTile::of(area.corner()).column..GridTile::of(last).column + 1
}

/// The bits of a column's words that are in an area.
pub fn bits_in(column: usize, area: Rect) -> u64 {
    let x = x_of_column(column);
    bit_range(area.left - x, area.right - x)
}

/// The box round the `wanted` bits of some rows of a column, the first of which is at `top`.
#[inline(always)]
fn bounds_of_rows(rows: &[u64], wanted: u64, column: usize, top: i64) -> Option<Rect> {
    let any = TileWords::any_of(rows) & wanted;
    if any == 0 {
        return None;
    }
    let has_cell = |row: &u64| row & wanted != 0;
    let x = x_of_column(column);
    Some(Rect {
        left: x + i64::from(any.trailing_zeros()),
        top: top + rows.iter().position(has_cell)? as i64,
        right: x + i64::from(u64::BITS - any.leading_zeros()),
        bottom: top + rows.iter().rposition(has_cell)? as i64 + 1,
    })
}

/// Every area that is given to a layer must lie in the grid.
pub struct CellLayer(pub Box<[TileWords]>);

impl CellLayer {
    pub const BYTES: u64 = (TILE_COLUMNS * TILE_ROWS * size_of::<TileWords>()) as u64;

    pub fn new() -> Self {
        Self(vec![TileWords::zeroed(); TILE_COLUMNS * TILE_ROWS].into())
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        bytemuck::cast_slice(&self.0)
    }

    fn first_word(column: usize, top: i64) -> usize {
        column * COLUMN_WORDS + (top - CORNER.y) as usize
    }

    fn rows(&self, column: usize, area: Rect) -> &[u64] {
        &self.words()[Self::first_word(column, area.top)..][..area.height() as usize]
    }

    pub fn rows_mut(&mut self, column: usize, top: i64, height: i64) -> &mut [u64] {
        let words: &mut [u64] = bytemuck::cast_slice_mut(&mut self.0);
        &mut words[Self::first_word(column, top)..][..height as usize]
    }

    pub fn erase(&mut self, area: Rect) {
        for column in columns_under(area) {
            let kept = !bits_in(column, area);
            for row in self.rows_mut(column, area.top, area.height()) {
                *row &= kept;
            }
        }
    }

    /// The first cell of a tile, in reading order.
    pub fn first_cell_of(&self, place: GridTile) -> Option<Cell> {
        let rows = &self.0[place.index()].0;
        let y = rows.iter().position(|&row| row != 0)?;
        let x = rows[y].trailing_zeros();
        Some(Cell::new(
            x_of_column(place.column) + i64::from(x),
            place.top() + y as i64,
        ))
    }

    /// `NOWHERE` if it is empty. No branch could be predicted here, so there is none.
    #[inline(always)]
    pub fn bounds_of_tile<S: Simd>(&self, simd: S, place: GridTile) -> Rect {
        let words = &self.0[place.index()].0;
        let columns = TileWords::any_of(words);
        let mut rows = 0;
        for y in (0..TILE_HEIGHT).step_by(S::u64s::LEN) {
            rows |= load(simd, words, y).simd_ne(0).to_bitmask() << y;
        }
        let x = x_of_column(place.column);
        let bounds = Rect {
            left: x + i64::from(columns.trailing_zeros()),
            top: place.top() + i64::from(rows.trailing_zeros()),
            right: x + i64::from(u64::BITS - columns.leading_zeros()),
            bottom: place.top() + i64::from(u64::BITS - rows.leading_zeros()),
        };
        std::hint::select_unpredictable(rows == 0, NOWHERE, bounds)
    }

    /// The box round the cells of an area.
    pub fn bounds_in(&self, area: Rect) -> Option<Rect> {
        let mut bounds = None;
        for column in columns_under(area) {
            let wanted = bits_in(column, area);
            let own = bounds_of_rows(self.rows(column, area), wanted, column, area.top);
            bounds = Rect::around_both(bounds, own);
        }
        bounds
    }

    /// The least box round a live cell that has no other within `reach` of it, unless one of its
    /// sides would be longer than `longest`.
    pub fn isolate(&self, seed: Cell, reach: i64, longest: i64) -> Option<Rect> {
        let mut bounds = Rect::of_cell(seed);
        loop {
            let wider = self.bounds_in(bounds.grown(reach))?;
            if wider == bounds {
                return Some(bounds);
            }
            if wider.width().max(wider.height()) > longest {
                return None;
            }
            bounds = wider;
        }
    }

    /// The rows of an area in strips of `TILE_WIDTH` cells, from the left, the lowest bit first.
    pub fn visit_strips(&self, area: Rect, mut visit: impl FnMut(u64)) {
        for left in (area.left..area.right).step_by(TILE_WIDTH) {
            let column = GridTile::of(Cell::new(left, area.top)).column;
            let skipped = left - x_of_column(column);
            let wanted = bit_range(0, WIDTH.min(area.right - left));
            for (west, east) in self
                .rows(column, area)
                .iter()
                .zip(self.rows(column + 1, area))
            {
                let from_east = east >> MARGIN << (WIDTH + MARGIN as i64 - skipped);
                visit((west >> skipped | from_east) & wanted);
            }
        }
    }

    pub fn cells_of(&self, place: GridTile) -> impl Iterator<Item = Cell> {
        let x = x_of_column(place.column);
        let rows = (place.top()..).zip(self.0[place.index()].0);
        rows.flat_map(move |(y, row)| ones(row).map(move |bit| Cell::new(x + bit, y)))
    }
}
