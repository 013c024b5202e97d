//! A dense pass, for a soup that is busy everywhere. Hundreds of tiles at a time are copied to a
//! sheet, advanced 32 generations there, and copied back. A visit to one tile spends a third of its
//! work on margins, and a sheet a tenth.

use super::axis::{Axis, MARGIN, SPAN};
use super::grid::Grid;
use super::tile::{MISSING, Rows, TileChange};
use crate::engine::simd::{Adders, Inside, Sheet, load};
use crate::host::parallel::{self, *};
use crate::life::{Cell, Error, Progress, Rect, Result};
use fearless_simd::{Level, dispatch, prelude::*};
use std::ops::Range;

pub const DENSE_GENERATIONS: usize = Sheet::MOST_GENERATIONS;
const MOST_TILES_ACROSS: usize = (Sheet::MOST_COLUMNS - 2 * DENSE_GENERATIONS) / SPAN;
const MOST_TILES_DOWN: usize = (Sheet::MOST_ROWS - 2 * DENSE_GENERATIONS) / SPAN;
/// A shorter sheet is mostly margin.
pub const FEWEST_TILES_DOWN: i64 = 4;
/// Enough sheets for a thread that finishes early to find more.
const SHEETS_PER_THREAD: usize = 2;

/// Advances a region that `busy_region` has given by `DENSE_GENERATIONS`. It makes the region's
/// missing tiles. After an error the cells are as they were.
///
/// Afterwards the tiles that are awake only show how busy the board is. All must be woken before a
/// visit.
pub fn dense_pass(
    grid: &mut Grid,
    region: Rect,
    adders: &Adders,
    simd: Level,
    progress: &Progress,
) -> Result<()> {
    let slots = Slots::make_all(grid, region);
    let mut results: Vec<Option<&mut Rows>> = grid.back.iter_mut().map(Some).collect();
    let mut take = |slot: usize| results[slot].take().expect("a tile lies on one sheet");
    let mut jobs: Vec<SheetJob<'_>> = cut_into_sheets(region)
        .map(|tiles| SheetJob {
            tiles,
            results: tiles.positions().map(|at| take(slots.at(at))).collect(),
            changes: Vec::new(),
        })
        .collect();
    // The tiles outside the region are empty, but the back buffer may hold their old cells.
    for outside in results.into_iter().flatten() {
        *outside = Rows::BLANK;
    }

    let shared = SheetInputs {
        across: grid.axes.across,
        down: grid.axes.down,
        front: &grid.front,
        slots: &slots,
        adders,
    };
    jobs.par_iter_mut()
        .for_each_init(Sheet::default, |sheet, job| {
            if !progress.is_cancelled() {
                dispatch!(simd, simd => shared.advance(simd, sheet, job));
            }
        });
    let changes: Vec<_> = jobs
        .into_iter()
        .map(|job| (job.tiles, job.changes))
        .collect();
    if progress.is_cancelled() {
        grid.back.copy_from_slice(&grid.front);
        return Err(Error::cancelled());
    }

    std::mem::swap(&mut grid.front, &mut grid.back);
    grid.put_all_to_sleep();
    for (tiles, changes) in changes {
        for (position, change) in tiles.positions().zip(changes) {
            if change.rows != 0 {
                grid.mark_awake(slots.at(position), change.rows << MARGIN);
            }
        }
    }
    Ok(())
}

/// The slot of each position of a region, with no hash table in the way.
struct Slots {
    region: Rect,
    row_after_row: Vec<u32>,
}

impl Slots {
    fn make_all(grid: &mut Grid, region: Rect) -> Self {
        let mut slots = Self {
            region,
            row_after_row: vec![MISSING; region.area() as usize],
        };
        for slot in grid.slots_at(region) {
            let index = slots.index_of(grid.places[slot].position);
            slots.row_after_row[index] = slot as u32;
        }
        for (position, slot) in region.positions().zip(&mut slots.row_after_row) {
            if *slot == MISSING {
                *slot = grid.slot_at(position) as u32;
            }
        }
        slots
    }

    fn index_of(&self, position: Cell) -> usize {
        ((position.y - self.region.top) * self.region.width() + position.x - self.region.left)
            as usize
    }

    /// Every tile outside the region is empty, as the missing one is.
    fn at(&self, position: Cell) -> usize {
        if self.region.contains(position) {
            self.row_after_row[self.index_of(position)] as usize
        } else {
            MISSING as usize
        }
    }
}

/// Cuts a region into nearly equal rectangles, each of which fits a sheet.
fn cut_into_sheets(region: Rect) -> impl Iterator<Item = Rect> {
    let width = region.width() as usize;
    let height = region.height() as usize;
    let across = width.div_ceil(MOST_TILES_ACROSS);
    let threads = parallel::current_num_threads();
    let for_threads = (SHEETS_PER_THREAD * threads).div_ceil(across);
    let down = for_threads
        .min(height / FEWEST_TILES_DOWN as usize)
        .max(height.div_ceil(MOST_TILES_DOWN));
    let sheets = Rect::at(Cell::default(), across as i64, down as i64);
    let corner = move |sheet: Cell| {
        let x = sheet.x * region.width() / sheets.width();
        let y = sheet.y * region.height() / sheets.height();
        region.corner().offset(x, y)
    };
    sheets
        .positions()
        .map(move |sheet| Rect::between(corner(sheet), corner(sheet.offset(1, 1))))
}

/// The work of one sheet. Its lists are in the order of `tiles.positions()`.
struct SheetJob<'a> {
    tiles: Rect,
    results: Vec<&'a mut Rows>,
    changes: Vec<TileChange>,
}

/// Some cells of one tile, along one direction of a sheet.
struct SheetSpan {
    tile: i64,
    /// Counted from the tile's first cell.
    cells: Range<usize>,
    on_sheet: usize,
}

/// One direction of a sheet: its own tiles, and a margin at each end unless there is a wall.
struct SheetAxis {
    own: Vec<SheetSpan>,
    margins: Vec<SheetSpan>,
    /// The cells of the sheet that are on the board.
    inside: Range<usize>,
    length: usize,
}

impl SheetAxis {
    fn new(axis: Axis, tiles: Range<i64>) -> Self {
        let span = |tile| usize::from(axis.span(tile));
        let mut own = Vec::new();
        let mut end = DENSE_GENERATIONS;
        for tile in tiles.clone() {
            own.push(SheetSpan {
                tile,
                cells: 0..span(tile),
                on_sheet: end,
            });
            end += span(tile);
        }
        let length = end + DENSE_GENERATIONS;
        let mut inside = DENSE_GENERATIONS..end;
        let mut margins = Vec::new();
        if let Some(tile) = axis.beside(tiles.start, -1) {
            margins.push(SheetSpan {
                tile,
                cells: span(tile) - DENSE_GENERATIONS..span(tile),
                on_sheet: 0,
            });
            inside.start = 0;
        }
        if let Some(tile) = axis.beside(tiles.end - 1, 1) {
            margins.push(SheetSpan {
                tile,
                cells: 0..DENSE_GENERATIONS,
                on_sheet: end,
            });
            inside.end = length;
        }
        Self {
            own,
            margins,
            inside,
            length,
        }
    }

    fn all(&self) -> impl Iterator<Item = &SheetSpan> {
        self.own.iter().chain(&self.margins)
    }

    fn has_wall(&self) -> bool {
        self.inside.len() < self.length
    }
}

/// What the threads of a pass share.
struct SheetInputs<'a> {
    across: Axis,
    down: Axis,
    front: &'a [Rows],
    slots: &'a Slots,
    adders: &'a Adders,
}

impl SheetInputs<'_> {
    #[inline(always)]
    fn tile_at(&self, column: &SheetSpan, row: &SheetSpan) -> &Rows {
        &self.front[self.slots.at(Cell::new(column.tile, row.tile))]
    }

    #[inline(always)]
    fn advance<S: Simd>(&self, simd: S, sheet: &mut Sheet, job: &mut SheetJob<'_>) {
        let across = SheetAxis::new(self.across, job.tiles.left..job.tiles.right);
        let down = SheetAxis::new(self.down, job.tiles.top..job.tiles.bottom);
        let bits_of = |column: &SheetSpan| MARGIN + column.cells.start..MARGIN + column.cells.end;

        sheet.reset(across.length, down.length);
        for row in down.all() {
            for column in across.all() {
                // The rows past a short tile's last are empty, so they do no harm.
                let rows =
                    row.cells.start..row.cells.start + row.cells.len().next_multiple_of(MARGIN);
                let words = &self.tile_at(column, row).0[rows];
                sheet.put(simd, column.on_sheet, row.on_sheet, words, bits_of(column));
            }
        }

        let inside = (across.has_wall() || down.has_wall()).then(|| Inside {
            columns: across.inside.clone(),
            rows: down.inside.clone(),
        });
        sheet.evolve(simd, self.adders, DENSE_GENERATIONS, inside.as_ref());

        for (row, results) in down
            .own
            .iter()
            .zip(job.results.chunks_mut(across.own.len()))
        {
            let y = row.on_sheet - DENSE_GENERATIONS;
            for (column, result) in across.own.iter().zip(results) {
                sheet.get(simd, column.on_sheet, y, &mut result.0, bits_of(column));
                result.0[row.cells.end..].fill(0);
                let old = self.tile_at(column, row);
                let mut change = TileChange::default();
                for y in (0..SPAN).step_by(S::u64s::LEN) {
                    let differing = load(simd, &old.0, y) ^ load(simd, &result.0, y);
                    change.add::<S>(differing, y, column.cells.len() as u8);
                }
                job.changes.push(change);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::simd::simd_level;
    use crate::life::{Rule, Size, Topology};

    #[test]
    fn sheets_cover_a_region_once_and_none_is_too_large() {
        for (width, height) in [(8, 4), (84, 8), (85, 9), (1000, 333)] {
            let region = Rect::at(Cell::new(-3, 5), width, height);
            let sheets: Vec<Rect> = cut_into_sheets(region).collect();
            assert_eq!(
                sheets.iter().map(|sheet| sheet.area()).sum::<u128>(),
                region.area()
            );
            for sheet in sheets {
                assert!(region.covers(sheet), "{sheet:?}");
                assert!(sheet.width() <= 84 && sheet.height() <= 8, "{sheet:?}");
            }
        }
    }

    #[test]
    fn a_cancelled_pass_leaves_both_buffers_with_the_old_cells() {
        let mut grid = Grid::new(Topology::Wrap(Size::square(480)));
        let slot = grid.slot_at(Cell::new(1, 1));
        grid.front[slot].0[20] = 1 << 20;
        let progress = Progress::default();
        progress.cancel();
        let region = Rect::at(Cell::default(), 10, 10);
        let outcome = dense_pass(
            &mut grid,
            region,
            &Adders::new(Rule::LIFE),
            simd_level(),
            &progress,
        );
        assert!(outcome.unwrap_err().is_cancelled());
        assert_eq!(grid.front[slot].0[20], 1 << 20);
        assert!(grid.front == grid.back);
    }
}
