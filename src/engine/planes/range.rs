//! Counts a sheet's live cells under a rule of longer range. It walks down the sheet, makes the
//! prefix sums of each row, and keeps a row of counts up to date by the terms of the rule's
//! `Stencil`. The sums wrap, which does no harm to their differences.

use super::sheet::{PlaneSheet, WORD_CELLS};
use crate::engine::transition::{CountSpan, Stencil};
use crate::life::{Progress, RangeRule};
use fearless_simd::prelude::*;

/// The cells that are counted together, in registers.
const CHUNK: usize = 2 * WORD_CELLS;
/// Room for the widest vector of a byte's prefix sums to run over the end of a row.
const OVERRUN: usize = 8;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct CountChunk<T>([T; CHUNK]);

/// A count of live cells. The narrower it is, the more of them a vector holds.
trait Lane: Copy + Default {
    /// Writes the prefix sums of one more word, and gives the sum after it.
    fn sum_word<S: Simd>(simd: S, word: u64, before: Self, sums: &mut [Self]) -> Self;

    /// Adds the terms to a chunk of counts. Gives the cells whose counts are in any span of each of
    /// the two lists.
    fn count_chunk<S: Simd>(
        simd: S,
        counts: &mut [Self; CHUNK],
        sums: &[Self],
        terms: &[[usize; 2]],
        span_lists: [&[CountSpan]; 2],
    ) -> [[u64; 2]; 2];
}

macro_rules! lane {
    ($integer:ident, $vector:ident, $byte_vector:ident, $byte_lanes:literal) => {
        impl Lane for $integer {
            #[inline(always)]
            fn sum_word<S: Simd>(simd: S, word: u64, before: Self, sums: &mut [Self]) -> Self {
                /// For each byte: the prefix sums of its eight bits, and its total in every lane.
                static SUMS_OF_BYTE: [[[$integer; $byte_lanes]; 2]; 256] = {
                    let mut table = [[[0; $byte_lanes]; 2]; 256];
                    let mut index = 0;
                    while index < 256 * $byte_lanes {
                        let (byte, lane) = (index / $byte_lanes, index % $byte_lanes);
                        table[byte][0][lane] =
                            usize::count_ones(byte & ((1 << lane) - 1)) as $integer;
                        table[byte][1][lane] = usize::count_ones(byte) as $integer;
                        index += 1;
                    }
                    table
                };
                let sums = &mut sums[..WORD_CELLS + OVERRUN];
                let mut total = fearless_simd::$byte_vector::splat(simd, before);
                for (index, byte) in word.to_le_bytes().into_iter().enumerate() {
                    let [within, whole] = &SUMS_OF_BYTE[usize::from(byte)];
                    let own = total + fearless_simd::$byte_vector::from_slice(simd, within);
                    own.store_slice(&mut sums[8 * index..][..$byte_lanes]);
                    total += fearless_simd::$byte_vector::from_slice(simd, whole);
                }
                before.wrapping_add(word.count_ones() as $integer)
            }

            #[inline(always)]
            fn count_chunk<S: Simd>(
                simd: S,
                kept: &mut [Self; CHUNK],
                sums: &[Self],
                terms: &[[usize; 2]],
                span_lists: [&[CountSpan]; 2],
            ) -> [[u64; 2]; 2] {
                /// As many as the narrowest vectors need. The spare ones are never used.
                const MOST_VECTORS: usize = CHUNK * size_of::<$integer>() / 16;
                let lanes = S::$vector::LEN;
                let mut vectors = [S::$vector::splat(simd, 0); MOST_VECTORS];
                let counts = &mut vectors[..CHUNK / lanes];
                for (count, kept) in counts.iter_mut().zip(kept.chunks_exact(lanes)) {
                    *count = S::$vector::from_slice(simd, kept);
                }
                for &[added, subtracted] in terms {
                    let added = sums[added..added + CHUNK].chunks_exact(lanes);
                    let subtracted = sums[subtracted..subtracted + CHUNK].chunks_exact(lanes);
                    for (count, (added, subtracted)) in counts.iter_mut().zip(added.zip(subtracted))
                    {
                        *count += S::$vector::from_slice(simd, added);
                        *count -= S::$vector::from_slice(simd, subtracted);
                    }
                }
                for (count, kept) in counts.iter().zip(kept.chunks_exact_mut(lanes)) {
                    count.store_slice(kept);
                }
                let mut cells = [[0; 2]; 2];
                for (words, spans) in cells.iter_mut().zip(span_lists) {
                    for span in spans {
                        for (index, &count) in counts.iter().enumerate() {
                            let is_within =
                                (count - span.least as $integer).simd_le(span.spread as $integer);
                            let first = index * lanes;
                            words[first / WORD_CELLS] |=
                                is_within.to_bitmask() << (first % WORD_CELLS);
                        }
                    }
                }
                cells
            }
        }
    };
}

lane!(u8, u8s, u8x16, 16);
lane!(u16, u16s, u16x8, 8);
lane!(u32, u32s, u32x8, 8);

pub struct RangeCounter {
    range: usize,
    stencil: Stencil,
}

impl RangeCounter {
    pub fn new(rule: &RangeRule) -> Self {
        Self {
            range: rule.range as usize,
            stencil: Stencil::of(rule),
        }
    }

    /// Finds the favoured cells of the sheet, at least those that are `border` or more from its
    /// edge.
    #[inline(always)]
    pub fn count<S: Simd>(
        &self,
        simd: S,
        sheet: &mut PlaneSheet,
        border: usize,
        progress: &Progress,
    ) {
        // A rule may name a count that is one more than any there can be.
        match self.stencil.highest_count + 2 {
            ..=0xff => self.count_in::<S, u8>(simd, sheet, border, progress),
            0x100..=0xffff => self.count_in::<S, u16>(simd, sheet, border, progress),
            _ => self.count_in::<S, u32>(simd, sheet, border, progress),
        }
    }

    #[inline(always)]
    fn count_in<S: Simd, T: Lane>(
        &self,
        simd: S,
        sheet: &mut PlaneSheet,
        border: usize,
        progress: &Progress,
    ) {
        let Self { range, ref stencil } = *self;
        let PlaneSheet {
            columns, stride, ..
        } = *sheet;
        let chunks = border / CHUNK..(sheet.area.width() as usize - border).div_ceil(CHUNK);
        // The prefix sums of the last few rows. Those of rows above the first are all 0.
        let ring_rows = (2 * range + 1 + stencil.lag).next_power_of_two();
        let padding = (range + OVERRUN).next_multiple_of(16);
        let row_length = columns * WORD_CELLS + 2 * padding;
        let mut sums = vec![T::default(); ring_rows * row_length];
        let start_of = |row: i64| (row as usize & (ring_rows - 1)) * row_length + padding;
        let mut counts = vec![vec![CountChunk([T::default(); CHUNK]); chunks.len()]; stencil.lag];
        let mut terms = vec![[0; 2]; stencil.added.len()];

        for newest_row in border - range..sheet.area.height() as usize - border + range {
            let row_of_sums = &mut sums[start_of(newest_row as i64)..];
            let mut total = T::default();
            for column in 0..columns {
                let word = sheet.live[column * stride + newest_row];
                total = T::sum_word(simd, word, total, &mut row_of_sums[column * WORD_CELLS..]);
            }

            let y = newest_row as i64 - range as i64;
            for (places, (added, subtracted)) in terms
                .iter_mut()
                .zip(stencil.added.iter().zip(&stencil.subtracted))
            {
                *places = [added, subtracted]
                    .map(|term| start_of(y + term.y).wrapping_add_signed(term.x as isize));
            }
            let span_lists = [&stencil.birth[..], &stencil.survival];
            for (chunk, counts) in chunks.clone().zip(&mut counts[newest_row % stencil.lag]) {
                let [born, surviving] = T::count_chunk(
                    simd,
                    &mut counts.0,
                    &sums[chunk * CHUNK..],
                    &terms,
                    span_lists,
                );
                for half in 0..2 {
                    // Until the first row is reached, the top one takes what is found.
                    let index = (2 * chunk + half) * stride + y.max(0) as usize;
                    let live = sheet.live[index];
                    sheet.favoured[index] = (born[half] & !live) | (surviving[half] & live);
                }
            }
            if progress.is_cancelled() {
                return;
            }
        }
    }
}
