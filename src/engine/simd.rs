//! The CPU's step: a patch of up to 64×64 cells, a row to a word and as many rows at once as the
//! processor's vectors hold. `tiles` and `hashlife` both end here. shaders/adders.wgsl explains the adders.

use crate::life::Rule;
use fearless_simd::{Level, prelude::*};

pub const PATCH_ROWS: usize = 64;
/// The most generations of one call, which leave the middle half of a full patch.
const MOST_GENERATIONS: usize = 16;
/// Room for the widest vector, and the two rows that it reads below, to run over the end.
const OVERRUN_ROWS: usize = 16;
const PADDED_ROWS: usize = PATCH_ROWS + OVERRUN_ROWS;

#[repr(C, align(64))]
pub struct Patch {
    /// Bit x of word y is the cell (x, y).
    pub rows: [u64; PADDED_ROWS],
    /// The cells of each row that can live, where there are walls.
    pub inside: [u64; PADDED_ROWS + MOST_GENERATIONS],
    /// The low and the high bit of the sum of each cell and the two beside it.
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
        Self {
            is_life: rule == Rule::LIFE,
            terms: std::array::from_fn(|pairs| terms_for(rule, pairs as u8)),
        }
    }
}

/// The masks `[a, b, c, d]` for a block with so many pairs: the algebraic normal form of the rule
/// as a function of `alive` and `ones`.
fn terms_for(rule: Rule, pairs: u8) -> [u64; 4] {
    // A live cell in an empty block cannot occur. Its count wraps, and the rule says it dies.
    let next = |alive: u8, ones: u8| rule.next(alive == 1, (2 * pairs + ones).wrapping_sub(alive));
    let neither = next(0, 0);
    let only_alive = next(1, 0);
    let only_ones = next(0, 1);
    let both = next(1, 1);
    let terms = [
        neither,
        neither ^ only_alive,
        neither ^ only_ones,
        neither ^ only_alive ^ only_ones ^ both,
    ];
    terms.map(|term| if term { u64::MAX } else { 0 })
}

/// Whether a patch has cells that must stay dead, as `Patch::inside` then says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walls {
    Absent,
    Present,
}

/// A full adder on every bit: the sum and the carry.
#[inline(always)]
fn add<S: Simd>(a: S::u64s, b: S::u64s, c: S::u64s) -> (S::u64s, S::u64s) {
    ((a ^ b) ^ c, (a & b) | ((a ^ b) & c))
}

#[inline(always)]
fn load<S: Simd>(simd: S, words: &[u64], first: usize) -> S::u64s {
    S::u64s::from_slice(simd, &words[first..first + S::u64s::LEN])
}

/// Adds each word from `first` on to the two that follow it.
#[inline(always)]
fn add_down<S: Simd>(simd: S, words: &[u64], first: usize) -> (S::u64s, S::u64s) {
    add::<S>(
        load(simd, words, first),
        load(simd, words, first + 1),
        load(simd, words, first + 2),
    )
}

/// For a vector of cells, the live cells in each one's 3×3 block, itself included:
/// `ones + 2 * (twos_a + twos_b) + 4 * fours`.
struct BlockSum<S: Simd> {
    ones: S::u64s,
    twos_a: S::u64s,
    twos_b: S::u64s,
    fours: S::u64s,
}

impl<S: Simd> BlockSum<S> {
    /// Write the sum as `ones + 2 * pairs`, where `pairs` is `twos_a + twos_b + 2 * fours`.
    ///
    /// | `pairs` | `ones` | sum | next |
    /// |---|---|---|---|
    /// | 1 | 1 | 3 | alive |
    /// | 2 | 0 | 4 | as it was |
    /// | any other case | | | dead |
    #[inline(always)]
    fn next_under_life(&self, alive: S::u64s) -> S::u64s {
        let odd_pairs = self.twos_a ^ self.twos_b;
        let either_two = self.twos_a | self.twos_b;
        let one_or_two_pairs = self.fours ^ either_two;
        // With one pair this asks for `ones`, and with two for its absence.
        let sum_is_3_or_4 = one_or_two_pairs & !(odd_pairs ^ self.ones);
        sum_is_3_or_4 & (alive | self.ones)
    }

    #[inline(always)]
    fn next_under(&self, simd: S, circuit: &Circuit, alive: S::u64s) -> S::u64s {
        let odd_pairs = self.twos_a ^ self.twos_b;
        let either_two = self.twos_a | self.twos_b;
        let both_twos = self.twos_a & self.twos_b;
        // Entry n has the cells whose block holds exactly n pairs.
        let by_pairs = [
            !(either_two | self.fours),
            odd_pairs & !self.fours,
            (self.fours ^ both_twos) & !odd_pairs,
            odd_pairs & self.fours,
            both_twos & self.fours,
        ];
        let mut next = S::u64s::splat(simd, 0);
        for (cells, [a, b, c, d]) in by_pairs.into_iter().zip(circuit.terms) {
            next |= cells & ((alive & b) ^ a ^ (self.ones & ((alive & d) ^ c)));
        }
        next
    }
}

// The values of `Patch::run`'s constant parameters, which cannot be enums.
const LIFE: bool = true;
const ANY_RULE: bool = false;
const WALLED: bool = true;
const OPEN: bool = false;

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
        walls: Walls,
    ) {
        debug_assert!(generations <= MOST_GENERATIONS);
        debug_assert!((2 * generations..=PATCH_ROWS).contains(&height));
        // Each case is compiled on its own, so that the inner loop has no branch.
        match walls {
            Walls::Absent if circuit.is_life => {
                self.run::<S, LIFE, OPEN>(simd, circuit, height, generations);
            }
            Walls::Present if circuit.is_life => {
                self.run::<S, LIFE, WALLED>(simd, circuit, height, generations);
            }
            Walls::Absent => self.run::<S, ANY_RULE, OPEN>(simd, circuit, height, generations),
            Walls::Present => self.run::<S, ANY_RULE, WALLED>(simd, circuit, height, generations),
        }
    }

    /// Works in place from the top down: a new row is stored one row higher than the old one, over
    /// sums that no later row needs. The calls to `min` change nothing, but let the compiler drop
    /// the bounds checks.
    #[inline(always)]
    fn run<S: Simd, const IS_LIFE: bool, const HAS_WALLS: bool>(
        &mut self,
        simd: S,
        circuit: &Circuit,
        height: usize,
        generations: usize,
    ) {
        let lanes = S::u64s::LEN;
        for vector in 0..height.min(PATCH_ROWS).div_ceil(lanes) {
            self.store::<S>(vector * lanes, load(simd, &self.rows, vector * lanes));
        }
        for generation in 1..generations.min(MOST_GENERATIONS) + 1 {
            let mut row = 0;
            while row < (height - 2 * generation).min(PATCH_ROWS) {
                let (ones, twos_a) = add_down(simd, &self.ones, row);
                let (twos_b, fours) = add_down(simd, &self.twos, row);
                let sum = BlockSum::<S> {
                    ones,
                    twos_a,
                    twos_b,
                    fours,
                };
                let alive = load(simd, &self.rows, row + 1);
                let mut next = if IS_LIFE {
                    sum.next_under_life(alive)
                } else {
                    sum.next_under(simd, circuit, alive)
                };
                if HAS_WALLS {
                    next &= load(simd, &self.inside, row + generation);
                }
                self.store::<S>(row, next);
                row += lanes;
            }
        }
    }

    /// Stores rows together with their sums across.
    #[inline(always)]
    fn store<S: Simd>(&mut self, first: usize, rows: S::u64s) {
        // The same as `rows << 1`, and on most processors more units can add than can shift.
        let shifted_east = rows + rows;
        let (ones, twos) = add::<S>(shifted_east, rows >> 1, rows);
        let words = first..first + S::u64s::LEN;
        rows.store_slice(&mut self.rows[words.clone()]);
        ones.store_slice(&mut self.ones[words.clone()]);
        twos.store_slice(&mut self.twos[words]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::dispatch;

    #[test]
    fn every_neighbourhood_follows_the_rule() {
        for rule in ["B3/S23", "B1357/S02468", "B2468/S1357"] {
            let rule: Rule = rule.parse().unwrap();
            let circuit = Circuit::new(rule);
            for block in 0..512u64 {
                let mut patch = Patch::default();
                patch.rows[..3].copy_from_slice(&[block & 7, (block >> 3) & 7, block >> 6]);
                dispatch!(simd_level(), simd => patch.evolve(simd, &circuit, 3, 1, Walls::Absent));
                let centre = 1 << 4;
                let expected = rule.next(block & centre != 0, (block & !centre).count_ones() as u8);
                assert_eq!(patch.rows[0] & 0b10 != 0, expected, "{rule} {block:09b}");
            }
        }
    }
}
