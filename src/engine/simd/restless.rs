//! Steps a patch under any rule, but only its *restless* rows: those in or next to a change.
//!
//! Where the gates cost several times what adders do, it pays to look at what has
//! changed. Even and odd generations have a buffer each. A row whose neighbours are as they were
//! two generations ago comes out as it did then, and its buffer holds that already. So empty rows,
//! still lifes and blinkers are left alone.

use super::gates::{CHUNK_ROWS, CHUNKS_AT_ONCE, Chunk, Program, Signals};
use fearless_simd::{prelude::*, u64x4};

const MOST_ROWS: usize = u64::BITS as usize;
/// A bit for each row of a chunk.
const CHUNK_MASK: u64 = (1 << CHUNK_ROWS) - 1;
/// With room for a chunk to start at the last row, and for a patch to be copied from row 16 on.
const PADDED_ROWS: usize = MOST_ROWS + 16;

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

/// A circuit that is costly enough for that.
pub enum CostlyGates {
    Interpreted(Program),
    #[cfg(target_arch = "x86_64")]
    Generated(std::sync::Arc<super::machine_code::MachineCode>),
}

/// What is to be stepped.
pub struct PatchJob<'a> {
    pub gates: &'a CostlyGates,
    /// At least `MOST_ROWS`, of which the first `height` matter.
    pub rows: &'a [u64],
    pub height: usize,
    pub generations: usize,
    /// For each row, the cells that can live, if some cannot.
    pub inside: Option<&'a [u64]>,
}

impl RestlessRows {
    /// Gives the advanced rows, which do not move up as those of `Patch::evolve` do. Each
    /// generation invalidates one more cell on every side.
    ///
    /// Every caller shares this one copy of the interpreter, since it is large.
    #[inline(never)]
    pub fn evolve<S: Simd>(&mut self, simd: S, job: &PatchJob<'_>) -> &[u64] {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut changed = self.begin(simd, job.rows);
                for generation in 1..=job.generations {
                    let valid_rows = bits_between(generation, job.height - generation);
                    let wanted = (changed | changed << 1 | changed >> 1) & valid_rows;
                    if wanted == 0 {
                        break;
                    }
                    changed = self.step(simd, job, generation, wanted) & valid_rows;
                }
            },
        );
        &self.by_parity[job.generations % 2]
    }

    /// Copies `rows` into both buffers. Only empty rows are known not to have changed, so this
    /// gives a bit for each row that has a live cell.
    #[inline(always)]
    fn begin<S: Simd>(&mut self, simd: S, rows: &[u64]) -> u64 {
        let rows = &rows[..MOST_ROWS];
        let mut occupied = 0;
        for top in (0..MOST_ROWS).step_by(CHUNK_ROWS) {
            let chunk = top..top + CHUNK_ROWS;
            let cells = u64x4::from_slice(simd, &rows[chunk.clone()]);
            cells.store_slice(&mut self.by_parity[0][chunk.clone()]);
            cells.store_slice(&mut self.by_parity[1][chunk]);
            occupied |= cells.simd_ne(0).to_bitmask() << top;
        }
        occupied
    }

    /// Works out the rows that have a bit in `wanted`, which must not include row 0. Gives a bit
    /// for each row whose valid columns differ from two generations before.
    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        job: &PatchJob<'_>,
        generation: usize,
        mut wanted: u64,
    ) -> u64 {
        let valid_columns = bits_between(generation, u64::BITS as usize - generation);
        let mut changed = 0;
        while wanted != 0 {
            let source = &self.by_parity[(generation + 1) % 2];
            let mut tops = [0; CHUNKS_AT_ONCE];
            let mut count = 0;
            while wanted != 0 && count < CHUNKS_AT_ONCE {
                tops[count] = wanted.trailing_zeros() as usize;
                wanted &= !(CHUNK_MASK << tops[count]);
                count += 1;
            }
            let tops = &tops[..count];
            let mut results = [Chunk::default(); CHUNKS_AT_ONCE];
            match job.gates {
                CostlyGates::Interpreted(program) => {
                    for (chunk, top) in tops.iter().enumerate() {
                        self.signals.set_cells(simd, chunk, &source[top - 1..]);
                    }
                    self.signals.run(simd, program, &mut results[..count]);
                }
                #[cfg(target_arch = "x86_64")]
                CostlyGates::Generated(code) => {
                    let mut done = 0;
                    for run in tops.chunk_by(|upper, lower| upper + CHUNK_ROWS == *lower) {
                        let rows = results[done..done + run.len()].as_flattened_mut();
                        code.step_into(&source[run[0] - 1..], rows);
                        done += run.len();
                    }
                }
            }

            let target = &mut self.by_parity[generation % 2];
            for (&top, result) in tops.iter().zip(&results) {
                let mut next = u64x4::from_slice(simd, result);
                let rows = top..top + CHUNK_ROWS;
                if let Some(inside) = job.inside {
                    next &= u64x4::from_slice(simd, &inside[rows.clone()]);
                }
                let earlier = u64x4::from_slice(simd, &target[rows.clone()]);
                changed |= ((next ^ earlier) & valid_columns).simd_ne(0).to_bitmask() << top;
                next.store_slice(&mut target[rows]);
            }
        }
        changed
    }
}

/// A bit for each number from `start` up to `end`, where `1 <= start <= end < 64`.
#[inline(always)]
fn bits_between(start: usize, end: usize) -> u64 {
    (1 << end) - (1 << start)
}
