//! The CPU's step: a patch of up to 64×64 cells, a row to a word and as many rows at once as the
//! processor's vectors hold. `tiles` and `hashlife` both end here. shaders/adders.wgsl explains the adders.

use crate::life::Rule;
use fearless_simd::{Level, prelude::*};

pub const PATCH_ROWS: usize = 64;
/// Room for the widest vector to run over the end.
const PADDED_ROWS: usize = PATCH_ROWS + 16;

#[repr(C, align(64))]
pub struct Patch {
    pub rows: [u64; PADDED_ROWS],
    /// The cells of each row that can live, where there are walls.
    pub inside: [u64; PADDED_ROWS + 16],
    ones: [u64; PADDED_ROWS],
    twos: [u64; PADDED_ROWS],
}

impl Default for Patch {
    fn default() -> Self {
        Self {
            rows: [0; _],
            inside: [0; _],
            ones: [0; _],
            twos: [0; _],
        }
    }
}

/// The vectors to use: the widest that this processor has. `LIFEBOARD_SIMD=baseline` picks the ones
/// that every processor of its kind has.
pub fn simd_level() -> Level {
    if std::env::var_os("LIFEBOARD_SIMD").is_some_and(|name| name == "baseline") {
        Level::baseline()
    } else {
        Level::new()
    }
}

/// A rule as masks. The 3×3 block holds `ones + 2 * pairs` cells; for each value of `pairs`, the
/// next state is `a ^ b·alive ^ c·ones ^ d·alive·ones`.
#[derive(Clone, Copy)]
pub struct Circuit {
    is_life: bool,
    terms: [[u64; 4]; 5],
}

impl Circuit {
    pub fn new(rule: Rule) -> Self {
        let terms = std::array::from_fn(|pairs| {
            let next = |alive: u8, ones: u8| {
                rule.next(alive == 1, (2 * pairs as u8 + ones).wrapping_sub(alive))
            };
            let [neither, alive, ones, both] = [next(0, 0), next(1, 0), next(0, 1), next(1, 1)];
            [
                neither,
                neither ^ alive,
                neither ^ ones,
                neither ^ alive ^ ones ^ both,
            ]
            .map(|term| if term { u64::MAX } else { 0 })
        });
        Self {
            is_life: rule == Rule::LIFE,
            terms,
        }
    }
}

#[inline(always)]
fn add<S: Simd>(a: S::u64s, b: S::u64s, c: S::u64s) -> (S::u64s, S::u64s) {
    ((a ^ b) ^ c, (a & b) | ((a ^ b) & c))
}

#[inline(always)]
fn load<S: Simd>(simd: S, words: &[u64], at: usize) -> S::u64s {
    S::u64s::from_slice(simd, &words[at..at + S::u64s::LEN])
}

impl Patch {
    /// Advances the first `height` rows. Each generation spoils one cell all round, and the rows that
    /// are still good move up: afterwards row 0 is what began as row `generations`.
    #[inline(always)]
    pub fn evolve<S: Simd>(
        &mut self,
        simd: S,
        circuit: &Circuit,
        height: usize,
        generations: usize,
        walled: bool,
    ) {
        match (circuit.is_life, walled) {
            (true, false) => self.run::<S, true, false>(simd, circuit, height, generations),
            (true, true) => self.run::<S, true, true>(simd, circuit, height, generations),
            (false, false) => self.run::<S, false, false>(simd, circuit, height, generations),
            (false, true) => self.run::<S, false, true>(simd, circuit, height, generations),
        }
    }

    #[inline(always)]
    fn run<S: Simd, const LIFE: bool, const WALLED: bool>(
        &mut self,
        simd: S,
        circuit: &Circuit,
        height: usize,
        generations: usize,
    ) {
        let lanes = S::u64s::LEN;
        for vector in 0..height.min(PATCH_ROWS).div_ceil(lanes) {
            self.keep::<S>(vector * lanes, load(simd, &self.rows, vector * lanes));
        }
        for generation in 1..generations.min(16) + 1 {
            let mut at = 0;
            while at < (height - 2 * generation).min(PATCH_ROWS) {
                let (ones, twos_a) = add::<S>(
                    load(simd, &self.ones, at),
                    load(simd, &self.ones, at + 1),
                    load(simd, &self.ones, at + 2),
                );
                let (twos_b, fours) = add::<S>(
                    load(simd, &self.twos, at),
                    load(simd, &self.twos, at + 1),
                    load(simd, &self.twos, at + 2),
                );
                let alive = load(simd, &self.rows, at + 1);
                let (odd, any) = (twos_a ^ twos_b, twos_a | twos_b);
                let mut next = if LIFE {
                    // One pair and a single make 3; two pairs make 4, which only a live cell survives.
                    (fours ^ any) & (alive | ones) & !(odd ^ ones)
                } else {
                    let both = twos_a & twos_b;
                    let pairs_are = [
                        !(any | fours),
                        odd & !fours,
                        (fours ^ both) & !odd,
                        odd & fours,
                        both & fours,
                    ];
                    let mut next = S::u64s::splat(simd, 0);
                    for (pairs_are, [a, b, c, d]) in pairs_are.into_iter().zip(circuit.terms) {
                        next |= pairs_are & ((alive & b) ^ a ^ (ones & ((alive & d) ^ c)));
                    }
                    next
                };
                if WALLED {
                    next &= load(simd, &self.inside, at + generation);
                }
                self.keep::<S>(at, next);
                at += lanes;
            }
        }
    }

    /// Stores rows together with their sums across.
    #[inline(always)]
    fn keep<S: Simd>(&mut self, at: usize, rows: S::u64s) {
        let (ones, twos) = add::<S>(rows + rows, rows >> 1, rows);
        let lanes = at..at + S::u64s::LEN;
        rows.store_slice(&mut self.rows[lanes.clone()]);
        ones.store_slice(&mut self.ones[lanes.clone()]);
        twos.store_slice(&mut self.twos[lanes]);
    }
}
