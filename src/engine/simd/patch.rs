//! Steps a patch of up to 64×64 cells, a row to a word and as many rows at once as a vector holds.

use super::Logic;
use super::adders::{ANY_RULE, Adders, LIFE, OPEN, SummedLine, WALLED, load, store};
use super::restless::{CostlyGates, PatchJob, RestlessRows};
use fearless_simd::prelude::*;
use std::ops::Range;

pub const PATCH_ROWS: usize = 64;
/// The most generations of one call, which leave the middle half of a full patch.
const MOST_GENERATIONS: usize = 16;
/// Room for the widest vector, and the one after it, to run over the end.
const OVERRUN_ROWS: usize = 16;
const PADDED_ROWS: usize = PATCH_ROWS + OVERRUN_ROWS;

#[repr(C, align(64))]
pub struct Patch {
    /// Bit x of word y is the cell (x, y).
    pub rows: [u64; PATCH_ROWS + PADDED_ROWS],
    /// Where there are walls, the cells that can live in each of the rows that are advanced.
    pub inside: [u64; PADDED_ROWS + MOST_GENERATIONS],
    /// The buffers for `Logic::Gates`, allocated on first use.
    restless: Option<Box<RestlessRows>>,
}

impl Default for Patch {
    fn default() -> Self {
        Self {
            rows: [0; _],
            inside: [0; _],
            restless: None,
        }
    }
}

/// Whether a patch has cells that must stay dead, as `Patch::inside` then says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walls {
    Absent,
    Present,
}

impl Patch {
    /// Advances some of the rows. Each generation invalidates one more cell on every side, and the
    /// rows that are still valid move up: afterwards row 0 is what began as row `rows.start +
    /// generations`.
    #[inline(always)]
    pub fn evolve<S: Simd>(
        &mut self,
        simd: S,
        logic: &Logic,
        rows: Range<usize>,
        generations: usize,
        walls: Walls,
    ) {
        debug_assert!(generations <= MOST_GENERATIONS);
        debug_assert!((2 * generations..=PATCH_ROWS).contains(&rows.len()));
        let adders = match logic {
            Logic::Adders(adders) => adders,
            Logic::Gates(gates) => {
                return self.run_gates(simd, gates, rows, generations, walls);
            }
            #[cfg(target_arch = "x86_64")]
            Logic::MachineCode(code) => return self.run_code(code, rows, generations, walls),
        };
        match walls {
            Walls::Absent if adders.is_life => {
                self.run::<S, LIFE, OPEN>(simd, adders, rows, generations);
            }
            Walls::Present if adders.is_life => {
                self.run::<S, LIFE, WALLED>(simd, adders, rows, generations);
            }
            Walls::Absent => self.run::<S, ANY_RULE, OPEN>(simd, adders, rows, generations),
            Walls::Present => self.run::<S, ANY_RULE, WALLED>(simd, adders, rows, generations),
        }
    }

    /// Works in place from the top down, and stores each new row one higher than the old one.
    ///
    /// The rows below are slid in from the next vector. Loading them from one word further on would
    /// be simpler, but such a load spans two stores that have only just been made, and has to wait
    /// for both. The calls to `min` change nothing, but let the compiler drop the bounds checks.
    #[inline(always)]
    fn run<S: Simd, const IS_LIFE: bool, const HAS_WALLS: bool>(
        &mut self,
        simd: S,
        adders: &Adders,
        rows: Range<usize>,
        generations: usize,
    ) {
        let lanes = S::u64s::LEN;
        let height = rows.len();
        let mut first = rows.start.min(PATCH_ROWS);
        for generation in 1..generations.min(MOST_GENERATIONS) + 1 {
            let mut above = load(simd, &self.rows, first);
            let mut row = 0;
            while row < (height - 2 * generation).min(PATCH_ROWS) {
                let following = load(simd, &self.rows, first + row + lanes);
                let line = SummedLine::<S>::new(
                    above,
                    above.slide::<1>(following),
                    above.slide::<2>(following),
                );
                let mut next = line.next::<IS_LIFE>(
                    simd,
                    adders,
                    line.sum.shifted_up(),
                    line.sum.shifted_down(),
                );
                if HAS_WALLS {
                    next &= load(simd, &self.inside, row + generation);
                }
                store::<S>(next, &mut self.rows, row);
                above = following;
                row += lanes;
            }
            first = 0;
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn run_code(
        &mut self,
        code: &super::machine_code::MachineCode,
        rows: Range<usize>,
        generations: usize,
        walls: Walls,
    ) {
        let mut first = rows.start;
        for generation in 1..generations + 1 {
            let height = rows.len() - 2 * generation;
            code.step(&mut self.rows, first, height);
            if walls == Walls::Present {
                for (row, inside) in self.rows[..height]
                    .iter_mut()
                    .zip(&self.inside[generation..])
                {
                    *row &= inside;
                }
            }
            first = 0;
        }
    }

    #[inline(always)]
    fn run_gates<S: Simd>(
        &mut self,
        simd: S,
        gates: &CostlyGates,
        rows: Range<usize>,
        generations: usize,
        walls: Walls,
    ) {
        let job = PatchJob {
            gates,
            rows: &self.rows[rows.start..],
            height: rows.len(),
            generations,
            inside: (walls == Walls::Present).then_some(&self.inside),
        };
        let evolved = self.restless.get_or_insert_default().evolve(simd, &job);
        self.rows[..PATCH_ROWS].copy_from_slice(&evolved[generations..][..PATCH_ROWS]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::circuit::compile;
    use crate::engine::simd::gates::Program;
    use crate::engine::simd::simd_level;
    use crate::life::{Neighbourhood, Rule};
    use fearless_simd::dispatch;

    #[test]
    fn every_neighbourhood_follows_the_rule() {
        for rule in ["B3/S23", "B1357/S02468", "B2468/S1357", "B2-a/S12", "W30"] {
            let rule: Rule = rule.parse().unwrap();
            let interpreter =
                || Logic::Gates(CostlyGates::Interpreted(Program::new(&compile(rule))));
            let interpreted = (!rule.is_totalistic()).then(interpreter);
            let logics: Vec<Logic> = interpreted.into_iter().chain([Logic::new(rule)]).collect();
            let cases =
                Neighbourhood::all().flat_map(|each| logics.iter().map(move |logic| (each, logic)));
            for (each, logic) in cases {
                let mut patch = Patch::default();
                for offset in Neighbourhood::offsets().filter(|&offset| each.has(offset)) {
                    patch.rows[(offset.y + 1) as usize] |= 1 << (offset.x + 1);
                }
                dispatch!(simd_level(), simd => patch.evolve(simd, logic, 0..3, 1, Walls::Absent));
                let expected = rule.table().contains(each);
                assert_eq!(patch.rows[0] & 0b10 != 0, expected, "{rule} {each:?}");
            }
        }
    }
}
