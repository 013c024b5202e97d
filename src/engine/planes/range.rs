//! One generation of a block of tiles under a rule of longer range. It walks down the block, makes
//! the prefix sums of each row of live cells, and keeps a row of counts up to date by the terms of
//! the rule's `Stencil`. The sums wrap, which does no harm to their differences.

use super::bitwise::Decay;
use super::grid::{self, BLANK, PlaneGrid, SPAN, TilePlane, TileUpdate};
use crate::engine::simd::load;
use crate::engine::transition::{CountSpan, Stencil};
use crate::life::{Cell, LiveStates, Progress, RangeRule, Rect, bit_range};
use fearless_simd::{Level, dispatch, prelude::*};
use std::num::Wrapping;
use std::ops::{AddAssign, SubAssign};

/// Cells that are counted together: two tiles' rows, which make whole vectors of any width.
const CHUNK: usize = 2 * SPAN;
/// A block is at least this many tiles across, and this many ranges, so that its margin is small.
const FEWEST_TILES_ACROSS: i64 = 6;
const FEWEST_RANGES_ACROSS: i64 = 6;

/// A count of live cells.
trait Lane: Copy + Default + AddAssign + SubAssign + 'static {
    /// For each byte: the prefix sums of its eight bits, and then its total eight times.
    const SUMS_OF_BYTE: &[[[Self; 8]; 2]; 256];

    /// Bit n is set if count n is in the span.
    fn within<S: Simd>(simd: S, counts: &[Self; CHUNK], span: CountSpan) -> u128;
}

macro_rules! lane {
    ($integer:ident, $vector:ident) => {
        impl Lane for Wrapping<$integer> {
            const SUMS_OF_BYTE: &[[[Self; 8]; 2]; 256] = &{
                let mut table = [[[Wrapping(0); 8]; 2]; 256];
                let mut index = 0;
                while index < 256 * 8 {
                    let (byte, bit) = (index / 8, index % 8);
                    let below = byte & ((1 << bit) - 1);
                    table[byte][0][bit] = Wrapping(usize::count_ones(below) as $integer);
                    table[byte][1][bit] = Wrapping(usize::count_ones(byte) as $integer);
                    index += 1;
                }
                table
            };

            #[inline(always)]
            fn within<S: Simd>(simd: S, counts: &[Self; CHUNK], span: CountSpan) -> u128 {
                let counts: &[$integer] = bytemuck::cast_slice(counts);
                let mut cells = 0;
                for first in (0..CHUNK).step_by(S::$vector::LEN) {
                    let vector = S::$vector::from_slice(simd, &counts[first..][..S::$vector::LEN]);
                    let is_within =
                        (vector - span.least as $integer).simd_le(span.spread as $integer);
                    cells |= u128::from(is_within.to_bitmask()) << first;
                }
                cells
            }
        }
    };
}

lane!(u16, u16s);
lane!(u32, u32s);

pub struct RangeKernel {
    range: i64,
    decay: Decay,
    stencil: Stencil,
}

impl RangeKernel {
    pub fn new(rule: &RangeRule) -> Self {
        Self {
            range: rule.range.into(),
            decay: Decay {
                states: rule.states,
            },
            stencil: Stencil::of(rule),
        }
    }

    /// In tiles.
    pub fn block_side(&self) -> i64 {
        FEWEST_TILES_ACROSS.max(FEWEST_RANGES_ACROSS * self.range / SPAN as i64)
    }

    /// If it is cancelled, the updates are incomplete.
    pub fn step(
        &self,
        level: Level,
        grid: &PlaneGrid,
        blocks: &[Rect],
        progress: &Progress,
    ) -> Vec<TileUpdate> {
        // A rule may name a count that is one more than any there can be.
        let fits_16_bits = self.stencil.highest_count + 2 <= u16::MAX.into();
        let mut updates = Vec::new();
        dispatch!(level, simd => for &block in blocks {
            if fits_16_bits {
                self.step_block::<_, Wrapping<u16>>(simd, grid, block, progress, &mut updates);
            } else {
                self.step_block::<_, Wrapping<u32>>(simd, grid, block, progress, &mut updates);
            }
        });
        updates
    }

    #[inline(always)]
    fn step_block<S: Simd, T: Lane>(
        &self,
        simd: S,
        grid: &PlaneGrid,
        block: Rect,
        progress: &Progress,
        updates: &mut Vec<TileUpdate>,
    ) {
        let own = grid.own_cells(block);
        let chunks = (block.width() as usize).div_ceil(2);
        let left = grid::area_of(block).left;
        let wanted = own.grown(self.range);
        // The last term is the prefix sum of the cell after the last that is seen.
        let width = chunks * CHUNK + 2 * self.range as usize + 1;
        let live = LiveWords::gather(grid, wanted, left - self.range, width);
        let mut counter = RowCounter::<T>::new(self, chunks, live.columns);
        let mut favoured = vec![Favoured::NONE; 2 * chunks];

        for newest_row in 0..live.height {
            counter.add_row(&live, newest_row);
            let y = wanted.top + newest_row as i64 - self.range;
            let row = y.rem_euclid(SPAN as i64) as usize;
            counter.count(simd, newest_row, &mut favoured, row);
            if y >= own.top && (row == SPAN - 1 || y == own.bottom - 1) {
                for (x, favoured) in (block.left..block.right).zip(&favoured) {
                    let position = Cell::new(x, y.div_euclid(SPAN as i64));
                    updates.push(self.next_tile(simd, grid, position, favoured));
                }
            }
            if progress.is_cancelled() {
                return;
            }
        }
    }

    #[inline(always)]
    fn next_tile<S: Simd>(
        &self,
        simd: S,
        grid: &PlaneGrid,
        position: Cell,
        favoured: &Favoured,
    ) -> TileUpdate {
        let corner = grid::corner_of(position);
        let own = grid.own_cells(Rect::of_cell(position));
        let own = own.moved(-corner.x, -corner.y);
        let mut inside = BLANK;
        inside[own.top as usize..own.bottom as usize].fill(bit_range(own.left, own.right));

        let mut tile = grid.copy_of_tile(position);
        for row in (0..SPAN).step_by(S::u64s::LEN) {
            let occupied = load(simd, tile.occupied(), row);
            let survivors = load(simd, &favoured.to_survive, row) & occupied;
            let births = load(simd, &favoured.to_be_born, row) & !occupied;
            let favoured = (survivors | births) & load(simd, &inside, row);
            self.decay.step(simd, &mut tile.0, row, favoured);
        }
        TileUpdate::new(position, tile)
    }
}

/// The cells of a tile whose counts are right for each way to be alive next.
#[derive(Clone, Copy)]
struct Favoured {
    to_be_born: TilePlane,
    to_survive: TilePlane,
}

impl Favoured {
    const NONE: Self = Self {
        to_be_born: BLANK,
        to_survive: BLANK,
    };
}

/// The live cells of a rectangle, as columns that are a word wide.
struct LiveWords {
    columns: usize,
    height: usize,
    /// One column after another.
    words: Vec<u64>,
}

impl LiveWords {
    /// The rectangle has the rows of `wanted`, and is blank to either side of that.
    #[inline(always)]
    fn gather(grid: &PlaneGrid, wanted: Rect, left: i64, width: usize) -> Self {
        let columns = width.div_ceil(64);
        let height = wanted.height() as usize;
        let mut words = vec![0; columns * height];
        grid.for_each_part(
            wanted,
            #[inline(always)]
            |part| {
                let live = part.tile.live(LiveStates::First);
                let first = part.corner.x - left;
                for column in first / 64..=(first + part.cells.width() - 1) / 64 {
                    let rows = &mut words[column as usize * height..];
                    part.add_to(&live, rows, Cell::new(left + 64 * column, wanted.top));
                }
            },
        );
        Self {
            columns,
            height,
            words,
        }
    }
}

/// The prefix sums of the last few rows, and the counts that they give. Rows that are above the
/// first count as empty.
struct RowCounter<'a, T> {
    kernel: &'a RangeKernel,
    /// A ring of rows, whose number is a power of two.
    sums: Vec<T>,
    ring_rows: usize,
    row_length: usize,
    /// A row for each step of the stencil's lag.
    counts: Vec<Vec<[T; CHUNK]>>,
    /// Where each term is in `sums`, for the first cell of the row.
    added: Vec<usize>,
    subtracted: Vec<usize>,
}

impl<'a, T: Lane> RowCounter<'a, T> {
    #[inline(always)]
    fn new(kernel: &'a RangeKernel, chunks: usize, word_columns: usize) -> Self {
        let lag = kernel.stencil.lag;
        let ring_rows = (2 * kernel.range as usize + 1 + lag).next_power_of_two();
        let row_length = 64 * word_columns;
        Self {
            kernel,
            sums: vec![T::default(); ring_rows * row_length],
            ring_rows,
            row_length,
            counts: vec![vec![[T::default(); CHUNK]; chunks]; lag],
            added: Vec::new(),
            subtracted: Vec::new(),
        }
    }

    #[inline(always)]
    fn start_of(&self, row: i64) -> usize {
        (row as usize & (self.ring_rows - 1)) * self.row_length
    }

    #[inline(always)]
    fn add_row(&mut self, live: &LiveWords, row: usize) {
        let start = self.start_of(row as i64);
        let (eights, _) = self.sums[start..][..self.row_length].as_chunks_mut::<8>();
        let mut total = [T::default(); 8];
        for (column, eights) in eights.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let word = live.words[column * live.height + row];
            for (sums, byte) in eights.iter_mut().zip(word.to_le_bytes()) {
                let [within_byte, whole_byte] = &T::SUMS_OF_BYTE[usize::from(byte)];
                *sums = total;
                for lane in 0..8 {
                    sums[lane] += within_byte[lane];
                    total[lane] += whole_byte[lane];
                }
            }
        }
    }

    /// Counts for the row that is a range above the newest, and puts the verdicts in row
    /// `tile_row` of each tile's `favoured`.
    #[inline(always)]
    fn count<S: Simd>(
        &mut self,
        simd: S,
        newest_row: usize,
        favoured: &mut [Favoured],
        tile_row: usize,
    ) {
        let RangeKernel { range, stencil, .. } = self.kernel;
        let mut places = [
            std::mem::take(&mut self.added),
            std::mem::take(&mut self.subtracted),
        ];
        for (places, terms) in places.iter_mut().zip([&stencil.added, &stencil.subtracted]) {
            places.clear();
            places.extend(terms.iter().map(|term| {
                self.start_of(newest_row as i64 - range + term.y) + (range + term.x) as usize
            }));
        }
        [self.added, self.subtracted] = places;

        let row_of_counts = &mut self.counts[newest_row % stencil.lag];
        let (pairs, _) = favoured.as_chunks_mut::<2>();
        for (index, (kept, pair)) in row_of_counts.iter_mut().zip(pairs).enumerate() {
            let sums = &self.sums[index * CHUNK..];
            let mut counts = *kept;
            for (&added, &subtracted) in self.added.iter().zip(&self.subtracted) {
                let added = &sums[added..][..CHUNK];
                let subtracted = &sums[subtracted..][..CHUNK];
                for lane in 0..CHUNK {
                    counts[lane] += added[lane];
                    counts[lane] -= subtracted[lane];
                }
            }
            *kept = counts;
            let mut born = 0;
            for &span in &stencil.birth {
                born |= T::within(simd, &counts, span);
            }
            let mut surviving = 0;
            for &span in &stencil.survival {
                surviving |= T::within(simd, &counts, span);
            }
            for (half, tile) in pair.iter_mut().enumerate() {
                tile.to_be_born[tile_row] = (born >> (half * SPAN)) as u64;
                tile.to_survive[tile_row] = (surviving >> (half * SPAN)) as u64;
            }
        }
    }
}
