//! Steps a sheet of up to 4096×448 cells, which stays in a core's cache for all its generations.
//!
//! A row is cut into 64 *runs* of n cells, and those are transposed, so that word k holds cell k of
//! every run:
//!
//! ```text
//!   cell    0 1 2 | 3 4 5 | 6 7 8 | …        word 0:  0 3 6 …
//!           run 0   run 1   run 2            word 1:  1 4 7 …        (n = 3)
//!                                            word 2:  2 5 8 …
//! ```
//!
//! The cells west and east of a word are then the words before and after it, as they stand, and a
//! whole row needs two shifts. A vector holds the same word of several rows.

use super::adders::{ANY_RULE, Adders, LIFE, OPEN, Sum, SummedLine, WALLED, load, store};
use crate::life::bit_range;
use fearless_simd::prelude::*;
use std::ops::Range;

const RUNS: usize = u64::BITS as usize;
/// The rows, with room for a vector to run over the end. It is an odd number of cache lines, so
/// that the words of one row do not crowd into a few sets of the cache.
const PADDED_ROWS: usize = Sheet::MOST_ROWS + 24;

/// The words of a *slab*: rows that are stepped together. With the rows next to them they fit in 32
/// KiB.
const SLAB_WORDS: usize = 2560;

/// One word of every row.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Column([u64; PADDED_ROWS]);

/// The cells of a sheet that can live, where some cannot.
pub struct Inside {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

/// As `Inside`, for the transposed words.
struct Masks {
    columns: [u64; RUNS],
    rows: [u64; PADDED_ROWS + Sheet::MOST_GENERATIONS],
}

pub struct Sheet {
    /// A column for each run, except during `evolve`, when the first `run_length` are the words.
    columns: Box<[Column; RUNS]>,
    run_length: usize,
    height: usize,
}

impl Default for Sheet {
    fn default() -> Self {
        let columns = vec![Column([0; _]); RUNS].try_into();
        Self {
            columns: columns.unwrap_or_else(|_| unreachable!("the length is that of the array")),
            run_length: 0,
            height: 0,
        }
    }
}

impl Sheet {
    pub const MOST_COLUMNS: usize = RUNS * RUNS;
    pub const MOST_ROWS: usize = 448;
    pub const MOST_GENERATIONS: usize = 32;

    /// Empties the sheet, and sets its size.
    #[inline(always)]
    pub fn reset(&mut self, width: usize, height: usize) {
        debug_assert!(width <= Self::MOST_COLUMNS && height <= Self::MOST_ROWS);
        self.run_length = width.div_ceil(RUNS);
        self.height = height;
        for column in self.columns.iter_mut() {
            column.0[..height].fill(0);
        }
    }

    /// The runs that hold any of these cells of a row.
    fn runs_under(&self, cells: Range<usize>) -> Range<usize> {
        cells.start / self.run_length..cells.end.div_ceil(self.run_length)
    }

    /// Adds the cells in `bits` of each of `words`, one word to a row. The first cell goes to
    /// column `x` of row `y`. `words` must be a whole number of vectors.
    #[inline(always)]
    pub fn put<S: Simd>(&mut self, simd: S, x: usize, y: usize, words: &[u64], bits: Range<usize>) {
        let mask = bit_range(bits.start as i64, bits.end as i64);
        for run in self.runs_under(x..x + bits.len()) {
            // Bits beyond the run's length need no mask: they are transposed into unused columns.
            let shift = Shift::between(bits.start + run * self.run_length, x);
            let targets = self.columns[run].0[y..].chunks_exact_mut(S::u64s::LEN);
            for (target, source) in targets.zip(words.chunks_exact(S::u64s::LEN)) {
                let cells = shift.apply::<S>(load(simd, source, 0) & mask);
                store::<S>(load(simd, target, 0) | cells, target, 0);
            }
        }
    }

    /// The reverse of `put`. The other bits of the words become 0.
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, x: usize, y: usize, words: &mut [u64], bits: Range<usize>) {
        let mask = bit_range(bits.start as i64, bits.end as i64);
        words.fill(0);
        for run in self.runs_under(x..x + bits.len()) {
            let shift = Shift::between(x, bits.start + run * self.run_length);
            let sources = self.columns[run].0[y..].chunks_exact(S::u64s::LEN);
            for (target, source) in words.chunks_exact_mut(S::u64s::LEN).zip(sources) {
                let cells = shift.apply::<S>(load(simd, source, 0)) & mask;
                store::<S>(load(simd, target, 0) | cells, target, 0);
            }
        }
    }

    /// Each generation invalidates one more cell on every side, and the rows that are still valid
    /// move up: afterwards row 0 is what began as row `generations`.
    #[inline(always)]
    pub fn evolve<S: Simd>(
        &mut self,
        simd: S,
        adders: &Adders,
        generations: usize,
        inside: Option<&Inside>,
    ) {
        debug_assert!(generations <= Self::MOST_GENERATIONS && 2 * generations < self.height);
        self.transpose(simd);
        let masks = self.masks_of(inside);
        match (inside, adders.is_life) {
            (None, true) => self.run::<S, LIFE, OPEN>(simd, adders, generations, &masks),
            (None, false) => self.run::<S, ANY_RULE, OPEN>(simd, adders, generations, &masks),
            (Some(_), true) => self.run::<S, LIFE, WALLED>(simd, adders, generations, &masks),
            (Some(_), false) => self.run::<S, ANY_RULE, WALLED>(simd, adders, generations, &masks),
        }
        self.height -= 2 * generations;
        for unused in &mut self.columns[self.run_length..] {
            unused.0[..self.height].fill(0);
        }
        self.transpose(simd);
    }

    fn masks_of(&self, inside: Option<&Inside>) -> Masks {
        let mut masks = Masks {
            columns: [0; _],
            rows: [0; _],
        };
        if let Some(inside) = inside {
            for x in inside.columns.clone() {
                masks.columns[x % self.run_length] |= 1 << (x / self.run_length);
            }
            masks.rows[inside.rows.clone()].fill(u64::MAX);
        }
        masks
    }

    /// Transposes the 64×64 bits of each row, in two rounds that each keep eight vectors in
    /// registers.
    #[inline(always)]
    fn transpose<S: Simd>(&mut self, simd: S) {
        for row in (0..self.height.min(Self::MOST_ROWS)).step_by(S::u64s::LEN) {
            for first in 0..8 {
                self.transpose_eight::<S, 8>(simd, row, first);
            }
            for first in 0..8 {
                self.transpose_eight::<S, 1>(simd, row, 8 * first);
            }
        }
    }

    /// Takes eight words that are `UNIT` apart, and transposes each 8×8 of their groups of `UNIT`
    /// bits.
    #[inline(always)]
    fn transpose_eight<S: Simd, const UNIT: usize>(&mut self, simd: S, row: usize, first: usize) {
        let columns = &mut self.columns[first..=first + 7 * UNIT];
        let mut words = [S::u64s::splat(simd, 0); 8];
        for index in 0..8 {
            words[index] = load(simd, &columns[index * UNIT].0, row);
        }
        swap_corners::<S, 4, UNIT>(&mut words);
        swap_corners::<S, 2, UNIT>(&mut words);
        swap_corners::<S, 1, UNIT>(&mut words);
        for index in 0..8 {
            store::<S>(words[index], &mut columns[index * UNIT].0, row);
        }
    }

    /// Takes the rows in slabs that fit the first-level cache, and each slab through every
    /// generation. A row needs the rows below it, so a slab lies one vector higher in each
    /// generation than in the last.
    #[inline(always)]
    fn run<S: Simd, const IS_LIFE: bool, const HAS_WALLS: bool>(
        &mut self,
        simd: S,
        adders: &Adders,
        generations: usize,
        masks: &Masks,
    ) {
        let lanes = S::u64s::LEN;
        let words = &mut self.columns[..self.run_length];
        let slab_rows = (SLAB_WORDS / words.len()).next_multiple_of(lanes);
        for slab_top in (0..self.height + generations * lanes).step_by(slab_rows) {
            for generation in 1..generations + 1 {
                let top = slab_top.saturating_sub(generation * lanes);
                let bottom = (slab_top + slab_rows).saturating_sub(generation * lanes);
                let bottom = bottom.min(self.height - 2 * generation);
                // The call to `min` changes nothing, but lets the compiler drop the bounds checks.
                for row in (top..bottom)
                    .step_by(lanes)
                    .map(|row| row.min(Self::MOST_ROWS))
                {
                    let rows_inside = load(simd, &masks.rows, row + generation);
                    let mut walk =
                        Walk::<S, IS_LIFE, HAS_WALLS>::begin(simd, adders, words, row, rows_inside);
                    walk.along(words, &masks.columns);
                }
            }
        }
    }
}

/// Steps one vector of rows from west to east, with the sums in registers. It works in place: a new
/// word is stored one row higher than the old one, over a word that is no longer needed.
struct Walk<'a, S: Simd, const IS_LIFE: bool, const HAS_WALLS: bool> {
    simd: S,
    adders: &'a Adders,
    row: usize,
    rows_inside: S::u64s,
    west: Sum<S>,
    /// The word that is stepped next.
    line: SummedLine<S>,
}

impl<'a, S: Simd, const IS_LIFE: bool, const HAS_WALLS: bool> Walk<'a, S, IS_LIFE, HAS_WALLS> {
    #[inline(always)]
    fn begin(
        simd: S,
        adders: &'a Adders,
        words: &[Column],
        row: usize,
        rows_inside: S::u64s,
    ) -> Self {
        Self {
            simd,
            adders,
            row,
            rows_inside,
            west: SummedLine::at(simd, &words[words.len() - 1].0, row)
                .sum
                .shifted_up(),
            line: SummedLine::at(simd, &words[0].0, row),
        }
    }

    #[inline(always)]
    fn along(&mut self, words: &mut [Column], columns_inside: &[u64; RUNS]) {
        let beyond_last = self.line.sum.shifted_down();
        let last = (words.len() - 1).min(RUNS - 1);
        let words = &mut words[..=last];
        let mut word = 0;
        // Two words a turn, so that the sums take each other's places with no moves.
        while word + 1 < last {
            self.step(words, word, columns_inside);
            self.step(words, word + 1, columns_inside);
            word += 2;
        }
        if word < last {
            self.step(words, word, columns_inside);
        }
        self.store_next(&mut words[last], beyond_last, columns_inside[last]);
    }

    #[inline(always)]
    fn step(&mut self, words: &mut [Column], word: usize, columns_inside: &[u64; RUNS]) {
        let following = SummedLine::at(self.simd, &words[word + 1].0, self.row);
        self.store_next(&mut words[word], following.sum, columns_inside[word]);
        self.west = self.line.sum;
        self.line = following;
    }

    #[inline(always)]
    fn store_next(&self, column: &mut Column, east: Sum<S>, inside: u64) {
        let mut next = self
            .line
            .next::<IS_LIFE>(self.simd, self.adders, self.west, east);
        if HAS_WALLS {
            next &= self.rows_inside & inside;
        }
        store::<S>(next, &mut column.0, self.row);
    }
}

/// One round of a transposition: in each square of `2 * HALF` words by as many groups of `UNIT`
/// bits, the two corners off the diagonal change places.
#[inline(always)]
fn swap_corners<S: Simd, const HALF: usize, const UNIT: usize>(words: &mut [S::u64s; 8]) {
    let shift = (HALF * UNIT) as u32;
    // Alternate groups of `shift` ones and `shift` zeros, as in 0x0f0f… for a shift of 4.
    let lower_halves = u64::MAX / ((1 << shift) + 1);
    for pair in 0..4 {
        let upper = pair / HALF * 2 * HALF + pair % HALF;
        let swapped = ((words[upper] >> shift) ^ words[upper + HALF]) & lower_halves;
        words[upper] ^= swapped << shift;
        words[upper + HALF] ^= swapped;
    }
}

/// A shift either way, with no branch.
#[derive(Clone, Copy)]
struct Shift {
    up: u32,
    down: u32,
}

impl Shift {
    fn between(from: usize, to: usize) -> Self {
        Self {
            up: to.saturating_sub(from) as u32,
            down: from.saturating_sub(to) as u32,
        }
    }

    #[inline(always)]
    fn apply<S: Simd>(self, words: S::u64s) -> S::u64s {
        words << self.up >> self.down
    }
}
