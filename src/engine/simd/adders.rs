//! One generation of a vector of cells, by bit adders. A word holds one binary digit of 64 sums.

use super::ternary::Ternary;
use crate::life::Rule;
use fearless_simd::prelude::*;

// The values of the constant parameters that compile a step once for each case, so that its inner
// loop has no branch. They cannot be enums.
pub const LIFE: bool = true;
pub const ANY_RULE: bool = false;
pub const WALLED: bool = true;
pub const OPEN: bool = false;

/// A totalistic rule as masks. A cell has `ones + 2 * pairs` live neighbours; for each value of
/// `pairs`, its next state is `a ^ b·alive ^ c·ones ^ d·alive·ones`.
#[derive(Clone, Copy)]
pub struct Adders {
    pub(super) is_life: bool,
    terms: [[u64; 4]; 5],
    /// Whether any of those terms is not 0.
    gives_life: [bool; 5],
}

impl Adders {
    pub fn new(rule: Rule) -> Self {
        let terms = std::array::from_fn(|pairs| terms_for(rule, pairs as u8));
        Self {
            is_life: rule == Rule::LIFE,
            terms,
            gives_life: terms.map(|masks| masks != [0; 4]),
        }
    }
}

/// The masks `[a, b, c, d]` for one value of `pairs`: the algebraic normal form of the rule as a
/// function of `alive` and `ones`.
fn terms_for(rule: Rule, pairs: u8) -> [u64; 4] {
    // Nine neighbours cannot occur, and the rule says that such a cell dies.
    let next = |alive: u8, ones: u8| rule.next(alive == 1, 2 * pairs + ones);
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

#[inline(always)]
pub fn load<S: Simd>(simd: S, words: &[u64], first: usize) -> S::u64s {
    S::u64s::from_slice(simd, &words[first..first + S::u64s::LEN])
}

#[inline(always)]
pub fn store<S: Simd>(vector: S::u64s, words: &mut [u64], first: usize) {
    vector.store_slice(&mut words[first..first + S::u64s::LEN]);
}

/// For each bit, a number from 0 to 3.
#[derive(Clone, Copy)]
pub struct Sum<S: Simd> {
    ones: S::u64s,
    twos: S::u64s,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    fn of_two(a: S::u64s, b: S::u64s) -> Self {
        Self {
            ones: a ^ b,
            twos: a & b,
        }
    }

    #[inline(always)]
    fn of_three(a: S::u64s, b: S::u64s, c: S::u64s) -> Self {
        const PARITY: i32 = 0x96;
        const MAJORITY: i32 = 0xe8;
        let simd = a.token();
        if let Some(ternary) = Ternary::of(simd) {
            return Self {
                ones: ternary.gate::<S, PARITY>(simd, [a, b, c]),
                twos: ternary.gate::<S, MAJORITY>(simd, [a, b, c]),
            };
        }
        let first_two = Self::of_two(a, b);
        Self {
            ones: first_two.ones ^ c,
            twos: first_two.twos | (first_two.ones & c),
        }
    }

    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        let zero = S::u64s::splat(simd, 0);
        Self {
            ones: zero,
            twos: zero,
        }
    }

    /// As `shifted_up`, with the highest bit of the word before.
    #[inline(always)]
    pub fn following(self, before: Self) -> Self {
        let Self { ones, twos } = self.shifted_up();
        Self {
            ones: ones | before.ones >> 63,
            twos: twos | before.twos >> 63,
        }
    }

    /// As `shifted_down`, with the lowest bit of the word after.
    #[inline(always)]
    pub fn preceding(self, after: Self) -> Self {
        let Self { ones, twos } = self.shifted_down();
        Self {
            ones: ones | after.ones << 63,
            twos: twos | after.twos << 63,
        }
    }

    /// Each bit takes the sum of the bit below it.
    #[inline(always)]
    pub fn shifted_up(self) -> Self {
        // On most processors more units can add than can shift.
        Self {
            ones: self.ones + self.ones,
            twos: self.twos + self.twos,
        }
    }

    #[inline(always)]
    pub fn shifted_down(self) -> Self {
        Self {
            ones: self.ones >> 1,
            twos: self.twos >> 1,
        }
    }
}

/// A vector of *lines*: each is a cell with the cell above it and the one below. A line's sum is
/// made once, and serves the cells to its west and to its east.
#[derive(Clone, Copy)]
pub struct SummedLine<S: Simd> {
    alive: S::u64s,
    ends: Sum<S>,
    pub sum: Sum<S>,
}

impl<S: Simd> SummedLine<S> {
    #[inline(always)]
    pub fn new(above: S::u64s, alive: S::u64s, below: S::u64s) -> Self {
        Self {
            alive,
            ends: Sum::of_two(above, below),
            sum: Sum::of_three(above, below, alive),
        }
    }

    /// `row` is the row above the first of the cells.
    #[inline(always)]
    pub fn at(simd: S, rows: &[u64], row: usize) -> Self {
        let rows = &rows[row..row + 2 + S::u64s::LEN];
        Self::new(
            load(simd, rows, 0),
            load(simd, rows, 1),
            load(simd, rows, 2),
        )
    }

    /// The next state of the middle cells, from the sums of the lines on either side.
    #[inline(always)]
    pub fn next<const IS_LIFE: bool>(
        self,
        simd: S,
        adders: &Adders,
        west: Sum<S>,
        east: Sum<S>,
    ) -> S::u64s {
        if IS_LIFE && let Some(ternary) = Ternary::of(simd) {
            return self.next_by_gates_of_life(simd, ternary, west, east);
        }
        let neighbours = self.neighbours(west, east);
        if IS_LIFE {
            neighbours.next_under_life(self.alive)
        } else {
            neighbours.next_under(simd, adders, self.alive, [true; 5])
        }
    }

    /// As `next`, but it branches past the counts that give no life. That gains a third where there
    /// are three or four of those, and loses a tenth where there are none.
    #[inline(always)]
    pub fn next_by_branches(self, simd: S, adders: &Adders, west: Sum<S>, east: Sum<S>) -> S::u64s {
        let neighbours = self.neighbours(west, east);
        neighbours.next_under(simd, adders, self.alive, adders.gives_life)
    }

    /// The circuit that a GPU is given for Life, on the sum of all nine cells.
    #[inline(always)]
    fn next_by_gates_of_life(
        self,
        simd: S,
        ternary: Ternary,
        west: Sum<S>,
        east: Sum<S>,
    ) -> S::u64s {
        let low = Sum::<S>::of_three(west.ones, east.ones, self.sum.ones);
        let high = Sum::<S>::of_three(west.twos, east.twos, self.sum.twos);
        let not_two_pairs = ternary.gate::<S, 0xe6>(simd, [low.twos, high.ones, high.twos]);
        let needs_one_more = ternary.gate::<S, 0x2a>(simd, [not_two_pairs, low.ones, high.twos]);
        ternary.gate::<S, 0xa4>(simd, [low.ones, self.alive, needs_one_more])
    }

    #[inline(always)]
    fn neighbours(self, west: Sum<S>, east: Sum<S>) -> NeighbourCount<S> {
        let low = Sum::<S>::of_three(west.ones, east.ones, self.ends.ones);
        NeighbourCount {
            ones: low.ones,
            pairs: [west.twos, east.twos, self.ends.twos, low.twos],
        }
    }
}

/// For a vector of cells, the live neighbours of each: `ones`, and two for each of `pairs`.
struct NeighbourCount<S: Simd> {
    ones: S::u64s,
    pairs: [S::u64s; 4],
}

impl<S: Simd> NeighbourCount<S> {
    /// A cell lives if it has exactly one pair, and either has a third neighbour or is alive
    /// already.
    #[inline(always)]
    fn next_under_life(&self, alive: S::u64s) -> S::u64s {
        let [a, b, c, d] = self.pairs;
        let odd_pairs = a ^ b ^ c ^ d;
        // Three pairs are odd too, but would have one in each half.
        let in_one_half = (a | b) ^ (c | d);
        odd_pairs & in_one_half & (alive | self.ones)
    }

    #[inline(always)]
    fn next_under(&self, simd: S, adders: &Adders, alive: S::u64s, wanted: [bool; 5]) -> S::u64s {
        let [a, b, c, last] = self.pairs;
        let first_three = Sum::<S>::of_three(a, b, c);
        let low = Sum::<S>::of_two(first_three.ones, last);
        let two_more = first_three.twos;
        // Entry n has the cells with exactly n pairs.
        let by_pairs = [
            !(first_three.ones | last | two_more),
            low.ones & !two_more,
            (two_more ^ low.twos) & !low.ones,
            low.ones & two_more,
            low.twos & two_more,
        ];
        let mut next = S::u64s::splat(simd, 0);
        for (pairs, cells) in by_pairs.into_iter().enumerate() {
            if wanted[pairs] {
                let [a, b, c, d] = adders.terms[pairs];
                next |= cells & ((alive & b) ^ a ^ (self.ones & ((alive & d) ^ c)));
            }
        }
        next
    }
}
