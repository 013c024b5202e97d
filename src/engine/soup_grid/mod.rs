//! A flat grid for one small soup after another. Beside the `tiles` engine it has no table of
//! tiles, no threads and nothing to allocate, and so a soup costs little more than its stepping.
//!
//! A pass takes each awake tile, with a margin, through four generations. A tile sleeps once
//! nothing within that margin has changed in a pass, so ash of period 1, 2 or 4 costs nothing.

mod fence;
mod layer;
mod shape;
mod tile_set;

pub use shape::CellShape;

use super::simd::{Logic, Patch, Walls, load, simd_level, store};
use crate::life::{Budget, Cell, REACH, Rect, Reservation, Result, Rule};
use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch, prelude::*};
use fence::Fence;
use layer::{COLUMN_WORDS, CellLayer, NOWHERE, OWN_BITS, TileWords, columns_under, x_of_column};
use rustc_hash::FxBuildHasher;
use shape::BoxSplitter;
use std::hash::BuildHasher;
use tile_set::{GridTile, TileSet};

const MARGIN: usize = 4;
const TILE_WIDTH: usize = 64 - 2 * MARGIN;
const TILE_HEIGHT: usize = 24;
const PATCH_HEIGHT: usize = TILE_HEIGHT + 2 * MARGIN;
/// Enough for `SoupGrid::AREA`, the tiles that a pass can wake beyond it, and their neighbours.
const TILE_COLUMNS: usize = 41;
const TILE_ROWS: usize = 89;
const LAYERS: u64 = 4;

pub struct SoupGrid {
    logic: Logic,
    simd: Level,
    patch: Box<Patch>,
    cells: CellLayer,
    /// Where a pass writes. It equals `cells` in every sleeping tile.
    next_cells: CellLayer,
    /// For a census: the cells at its start, and all that have been alive since.
    first_cells: CellLayer,
    marks: CellLayer,
    awake: Box<TileSet>,
    /// It is empty between passes.
    next_awake: Box<TileSet>,
    /// All other tiles are empty in every layer.
    used: TileSet,
    splitter: BoxSplitter,
    generation: u64,
    fence: Fence,
    _memory: Reservation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PassMarks {
    Nothing,
    EveryGeneration,
}

impl SoupGrid {
    /// The generations of a pass.
    pub const STRIDE: u64 = MARGIN as u64;
    /// Where cells may be added, and where they must be at the start of a pass.
    pub const AREA: Rect = Rect::at(Cell::new(-1000, -1000), 2000, 2000);
    /// The widest gap round a cluster that can be asked for.
    pub const WIDEST_REACH: i64 = 16;

    /// The rule has two states.
    pub fn new(rule: Rule, budget: &Budget) -> Result<Self> {
        Ok(Self {
            _memory: budget.reserve(LAYERS * CellLayer::BYTES, "a thread of the search")?,
            logic: Logic::new(rule),
            simd: simd_level(),
            patch: Box::default(),
            cells: CellLayer::new(),
            next_cells: CellLayer::new(),
            first_cells: CellLayer::new(),
            marks: CellLayer::new(),
            awake: Box::new(TileSet::EMPTY),
            next_awake: Box::new(TileSet::EMPTY),
            used: TileSet::EMPTY,
            splitter: BoxSplitter::new(rule),
            generation: 0,
            fence: Fence::round(Self::AREA),
        })
    }

    /// Leaves no cells, and no fence but `AREA`.
    pub fn restart_at(&mut self, generation: u64) {
        while let Some((row, columns)) = self.used.take_row() {
            for index in GridTile::all_in(row, columns).map(GridTile::index) {
                self.cells.0[index] = TileWords::zeroed();
                self.next_cells.0[index] = TileWords::zeroed();
                self.first_cells.0[index] = TileWords::zeroed();
                self.marks.0[index] = TileWords::zeroed();
            }
        }
        while self.awake.take_row().is_some() {}
        self.generation = generation;
        self.set_fence(Self::AREA);
    }

    /// Adds up to 64 cells of a row. They must be woken before the next pass.
    pub fn add(&mut self, start: Cell, mut bits: u64) {
        let GridTile { mut column, row } = GridTile::of(start);
        let mut first_bit = (start.x - x_of_column(column)) as usize;
        while bits != 0 {
            self.cells.rows_mut(column, start.y, 1)[0] |= bits << first_bit & OWN_BITS;
            self.used.add(row, 1 << column);
            bits >>= MARGIN + TILE_WIDTH - first_bit;
            first_bit = MARGIN;
            column += 1;
        }
    }

    pub fn erase(&mut self, area: Rect) {
        self.cells.erase(area);
        self.wake(area);
    }

    /// Wakes the tiles that a change in this area could reach in a pass.
    pub fn wake(&mut self, area: Rect) {
        let reached = area.grown(MARGIN as i64);
        let columns = columns_under(reached).fold(0, |columns, column| columns | 1 << column);
        let last = GridTile::of(Cell::new(reached.left, reached.bottom - 1));
        for row in GridTile::of(reached.corner()).row..=last.row {
            self.awake.add(row, columns);
        }
    }

    /// Wakes the tiles that any live cell could reach in a pass.
    pub fn wake_all(&mut self) {
        for place in self.used.places() {
            wake_around(&mut self.awake, place, &self.cells.0[place.index()]);
        }
    }

    /// It lies within `AREA`. See `step`.
    pub fn set_fence(&mut self, area: Rect) {
        self.fence = Fence::round(area);
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// If so, the cells repeat with a period that divides `STRIDE`.
    pub fn is_asleep(&self) -> bool {
        self.awake.is_empty()
    }

    pub fn is_awake_at(&self, cell: Cell) -> bool {
        self.awake.contains(GridTile::of(cell))
    }

    /// Makes a pass, which begins with all cells inside the fence. It says whether they still are.
    #[must_use]
    pub fn step(&mut self) -> bool {
        dispatch!(self.simd, simd => self.pass(simd, PassMarks::Nothing))
    }

    /// As `step`, but it marks the cells of each generation.
    #[must_use]
    pub fn step_and_mark(&mut self) -> bool {
        dispatch!(self.simd, simd => self.pass(simd, PassMarks::EveryGeneration))
    }

    #[inline(always)]
    fn pass<S: Simd>(&mut self, simd: S, marks: PassMarks) -> bool {
        let mut is_inside = true;
        while let Some((row, columns)) = self.awake.take_row() {
            self.used.add(row, columns);
            for place in GridTile::all_in(row, columns) {
                self.load_patch(simd, place);
                if marks == PassMarks::EveryGeneration {
                    self.evolve_and_mark(simd, place);
                } else {
                    self.patch
                        .evolve(simd, &self.logic, 0..PATCH_HEIGHT, MARGIN, Walls::Absent);
                }
                is_inside &= self.store_patch(simd, place);
            }
        }
        std::mem::swap(&mut self.cells, &mut self.next_cells);
        std::mem::swap(&mut self.awake, &mut self.next_awake);
        self.generation += Self::STRIDE;
        is_inside
    }

    #[inline(always)]
    fn load_patch<S: Simd>(&mut self, simd: S, place: GridTile) {
        let first = place.index() * TILE_HEIGHT - MARGIN;
        let words = self.cells.words();
        let west = &words[first - COLUMN_WORDS..][..PATCH_HEIGHT];
        let own = &words[first..][..PATCH_HEIGHT];
        let east = &words[first + COLUMN_WORDS..][..PATCH_HEIGHT];
        for y in (0..PATCH_HEIGHT).step_by(S::u64s::LEN) {
            let from_west = load(simd, west, y) >> TILE_WIDTH as u32;
            let from_east = load(simd, east, y) << TILE_WIDTH as u32;
            store::<S>(
                from_west | load(simd, own, y) | from_east,
                &mut self.patch.rows,
                y,
            );
        }
    }

    #[inline(always)]
    fn evolve_and_mark<S: Simd>(&mut self, simd: S, place: GridTile) {
        let marks = &mut self.marks.0[place.index()].0;
        for margin in (1..=MARGIN).rev() {
            let rows = 0..TILE_HEIGHT + 2 * margin;
            self.patch.evolve(simd, &self.logic, rows, 1, Walls::Absent);
            for (marks, row) in marks.iter_mut().zip(&self.patch.rows[margin - 1..]) {
                *marks |= row & OWN_BITS;
            }
        }
    }

    /// Says whether the tile's cells are inside the fence.
    #[inline(always)]
    fn store_patch<S: Simd>(&mut self, simd: S, place: GridTile) -> bool {
        let before = &self.cells.0[place.index()].0;
        let after = &mut self.next_cells.0[place.index()].0;
        let mut changes = TileWords::zeroed();
        for y in (0..TILE_HEIGHT).step_by(S::u64s::LEN) {
            let own = load(simd, &self.patch.rows, y) & OWN_BITS;
            store::<S>(own, after, y);
            store::<S>(own ^ load(simd, before, y), &mut changes.0, y);
        }
        let changed_bits = wake_around(&mut self.next_awake, place, &changes);

        // No cell was outside before, so any change there is a birth.
        self.fence.holds(place, changed_bits, after)
    }
}

/// Looking at the cells.
impl SoupGrid {
    pub fn bounds(&self) -> Option<Rect> {
        dispatch!(self.simd, simd => {
            let mut bounds = NOWHERE;
            for place in self.used.places() {
                bounds = bounds.union(self.cells.bounds_of_tile(simd, place));
            }
            (bounds != NOWHERE).then_some(bounds)
        })
    }

    /// A live cell of a single row or column.
    pub fn cell_on(&self, line: Rect) -> Option<Cell> {
        self.cells.bounds_in(line).map(Rect::corner)
    }

    /// The least box round a live cell that has no other within `reach`, unless one of its sides
    /// would be longer than `longest`. The box's cells are put in `shape`.
    pub fn cluster_at(
        &self,
        seed: Cell,
        reach: i64,
        longest: i64,
        shape: &mut CellShape,
    ) -> Option<Rect> {
        let area = self.cells.isolate(seed, reach, longest)?;
        shape.read(&self.cells, area);
        Some(area)
    }

    pub fn has_more_cells_than(&self, most: u64) -> bool {
        let tiles = || {
            self.used
                .places()
                .map(|place| &self.cells.0[place.index()].0)
        };
        let could_have = tiles().count() * TILE_WIDTH * TILE_HEIGHT > most as usize;
        let cells = tiles().flatten().map(|row| u64::from(row.count_ones()));
        could_have && cells.sum::<u64>() > most
    }

    /// If two are equal, the grid has probably come round again.
    pub fn hash_of_awake(&self) -> u64 {
        let hash_of = |index: usize| FxBuildHasher.hash_one((index, self.cells.0[index].0));
        let hashes = self.awake.places().map(GridTile::index).map(hash_of);
        hashes.fold(0, u64::wrapping_add)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.used
            .places()
            .flat_map(|place| self.cells.cells_of(place))
    }
}

/// A census: `start_marking`, then `step_and_mark` for a whole period, and `take_clusters`.
impl SoupGrid {
    pub fn start_marking(&mut self) {
        for index in self.used.places().map(GridTile::index) {
            self.first_cells.0[index] = self.cells.0[index];
            self.marks.0[index] = self.cells.0[index];
        }
        self.wake_all();
    }

    /// Cuts the marks into clusters that are out of each other's reach. `visit` is given the corner
    /// of each, and the cells that it began with. It says whether to go on, and this says whether
    /// it always did.
    pub fn take_clusters(
        &mut self,
        mut visit: impl FnMut(Cell, &CellShape) -> Result<bool>,
    ) -> Result<bool> {
        for place in self.used.places() {
            while let Some(seed) = self.marks.first_cell_of(place) {
                let area = self.marks.isolate(seed, REACH, i64::MAX);
                let area = area.expect("the seed is a mark, and no box is too long");
                self.splitter.marks.read(&self.marks, area);
                self.splitter.cells.read(&self.first_cells, area);
                self.marks.erase(area);
                self.first_cells.erase(area);
                if !self.splitter.split(area, &mut visit)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// Adds the tiles that these cells of one tile could reach in a pass. It gives the cells' columns.
#[inline(always)]
fn wake_around(awake: &mut TileSet, place: GridTile, cells: &TileWords) -> u64 {
    const WEST_EDGE: u64 = ((1 << MARGIN) - 1) << MARGIN;
    const EAST_EDGE: u64 = WEST_EDGE.reverse_bits();
    let reached_by = |bits: u64| {
        let west = u64::from(bits & WEST_EDGE != 0);
        let own = u64::from(bits != 0);
        let east = u64::from(bits & EAST_EDGE != 0);
        (west | own << 1 | east << 2) << (place.column - 1)
    };
    let all = TileWords::any_of(&cells.0);
    let top = TileWords::any_of(&cells.0[..MARGIN]);
    let bottom = TileWords::any_of(&cells.0[TILE_HEIGHT - MARGIN..]);
    awake.add_three(
        place.row - 1,
        [reached_by(top), reached_by(all), reached_by(bottom)],
    );
    all
}
