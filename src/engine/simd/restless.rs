//! Steps a patch under any rule, but only where it is restless.
//!
//! Interpreted gates cost several times what adders do, so here it pays to look at what has
//! changed. Even and odd generations have a buffer each. A row whose neighbours are as they were
//! two generations ago comes out as it did then, and its buffer holds that already. So empty rows,
//! still lifes and blinkers are left alone.

use super::gates::{CHUNK_ROWS, MOST_CHUNKS, Program, Signals};
use fearless_simd::{prelude::*, u64x8};

const MOST_ROWS: usize = CHUNK_ROWS * MOST_CHUNKS;
/// With room for a chunk to start at the last row.
const PADDED_ROWS: usize = MOST_ROWS + 2 * CHUNK_ROWS;

#[repr(C, align(64))]
pub struct RestlessRows {
    by_parity: [[u64; PADDED_ROWS]; 2],
    signals: Signals,
}

impl Default for RestlessRows {
    fn default() -> Self {
        Self {
            by_parity: [[0; _]; _],
            signals: Signals::default(),
        }
    }
}

/// What is to be stepped.
pub struct PatchJob<'a> {
    pub program: &'a Program,
    /// At least `MOST_ROWS`, of which the first `height` matter.
    pub rows: &'a [u64],
    pub height: usize,
    pub generations: usize,
    /// For each row, the cells that can live, if some cannot.
    pub inside: Option<&'a [u64]>,
}

impl RestlessRows {
    /// Gives the rows where they began. Each generation spoils one cell all round.
    ///
    /// Every caller shares this one copy of the interpreter, since it is large.
    #[inline(never)]
    pub fn evolve<S: Simd>(&mut self, simd: S, work: &PatchJob<'_>) -> &[u64] {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut changed = self.begin(simd, work.rows);
                for generation in 1..=work.generations {
                    let unspoilt = bits_between(generation, work.height - generation);
                    let wanted = (changed | changed << 1 | changed >> 1) & unspoilt;
                    if wanted == 0 {
                        break;
                    }
                    changed = self.step(simd, work, generation, wanted) & unspoilt;
                }
            },
        );
        &self.by_parity[work.generations % 2]
    }

    /// Both buffers start alike, as if the rows had been still. Only the empty ones are known to
    /// be, so this gives the others as changed.
    #[inline(always)]
    fn begin<S: Simd>(&mut self, simd: S, rows: &[u64]) -> u64 {
        let rows = &rows[..MOST_ROWS];
        let mut occupied = 0;
        for top in (0..MOST_ROWS).step_by(CHUNK_ROWS) {
            let chunk = top..top + CHUNK_ROWS;
            let cells = u64x8::from_slice(simd, &rows[chunk.clone()]);
            cells.store_slice(&mut self.by_parity[0][chunk.clone()]);
            cells.store_slice(&mut self.by_parity[1][chunk]);
            occupied |= cells.simd_ne(0).to_bitmask() << top;
        }
        occupied
    }

    /// Works out the wanted rows of a generation, of which none is the first. Gives those that
    /// differ from two generations before, in the columns that are not spoilt.
    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        work: &PatchJob<'_>,
        generation: usize,
        mut wanted: u64,
    ) -> u64 {
        let source = &self.by_parity[(generation + 1) % 2];
        let mut tops = [0; MOST_CHUNKS];
        let mut chunks = 0;
        while wanted != 0 && chunks < MOST_CHUNKS {
            let top = wanted.trailing_zeros() as usize;
            wanted &= !(0xff << top);
            self.signals.set_cells(simd, chunks, &source[top - 1..]);
            tops[chunks] = top;
            chunks += 1;
        }
        self.signals.run(simd, work.program, chunks);

        let target = &mut self.by_parity[generation % 2];
        let unspoilt_columns = bits_between(generation, u64::BITS as usize - generation);
        let mut changed = 0;
        for (chunk, &top) in tops[..chunks].iter().enumerate() {
            let rows = top..top + CHUNK_ROWS;
            let mut next = self.signals.result(simd, work.program, chunk);
            if let Some(inside) = work.inside {
                next &= u64x8::from_slice(simd, &inside[rows.clone()]);
            }
            let earlier = u64x8::from_slice(simd, &target[rows.clone()]);
            changed |= ((next ^ earlier) & unspoilt_columns)
                .simd_ne(0)
                .to_bitmask()
                << top;
            next.store_slice(&mut target[rows]);
        }
        changed
    }
}

/// A bit for each number from `start` up to `end`, where `1 <= start <= end < 64`.
#[inline(always)]
fn bits_between(start: usize, end: usize) -> u64 {
    (1 << end) - (1 << start)
}
