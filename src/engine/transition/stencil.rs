//! Counts the live cells of any neighbourhood with a few additions a cell.
//!
//! A *prefix sum* is the number of live cells to the west of a cell, in its row. So a run of cells
//! is the difference of two prefix sums. And a cell's count is that of the cell above it, plus the
//! runs that enter, less those that leave. A square of any size needs four terms:
//!
//! ```text
//!     + . . . . -      the row that leaves
//!     # # # # #
//!     # # # # #
//!     # # o # #
//!     # # # # #
//!     - # # # # +      the row that enters
//! ```

use crate::life::{Cell, NeighbourCounts, RangeRule, Rect};

pub struct Stencil {
    /// How many rows above a cell the count that it starts from is. A chequerboard needs 2.
    pub lag: usize,
    /// Where the prefix sums are, from the cell. One may come twice. The lists are equally long.
    pub added: Vec<Cell>,
    pub subtracted: Vec<Cell>,
    /// The counts that give life. They allow for a count that includes the cell itself.
    pub birth: Vec<CountSpan>,
    pub survival: Vec<CountSpan>,
    pub highest_count: u32,
}

/// The counts from `least` to `least + spread`.
#[derive(Clone, Copy, Debug)]
pub struct CountSpan {
    pub least: u32,
    pub spread: u32,
}

impl CountSpan {
    /// `own_count` is what the cell itself adds.
    pub fn all_of(counts: &NeighbourCounts, own_count: u32) -> Vec<Self> {
        let spans = counts.intervals().iter().map(|interval| Self {
            least: interval.start() + own_count,
            spread: interval.end() - interval.start(),
        });
        spans.collect()
    }
}

impl Stencil {
    /// Of the ways to count this rule's neighbourhood, the one with the fewest terms.
    pub fn of(rule: &RangeRule) -> Self {
        let ways = [(1, true), (1, false), (2, true), (2, false)];
        let stencils = ways.map(|(lag, has_centre)| Self::new(rule, lag, has_centre));
        let best = stencils.into_iter().min_by_key(Self::term_count);
        best.expect("there are four")
    }

    fn new(rule: &RangeRule, lag: usize, has_centre: bool) -> Self {
        let weight = |offset: Cell| {
            i32::from(rule.has_neighbour(offset) || (has_centre && offset == Cell::default()))
        };
        let weight_of_prefix = |offset: Cell| weight(offset.offset(-1, 0)) - weight(offset);
        let mut stencil = Self {
            lag,
            added: Vec::new(),
            subtracted: Vec::new(),
            birth: CountSpan::all_of(&rule.birth, 0),
            survival: CountSpan::all_of(&rule.survival, has_centre.into()),
            highest_count: 0,
        };
        let reach = i64::from(rule.range) + lag as i64;
        for offset in Rect::ORIGIN.grown(reach).positions() {
            let change = weight_of_prefix(offset) - weight_of_prefix(offset.offset(0, lag as i64));
            let terms = if change > 0 {
                &mut stencil.added
            } else {
                &mut stencil.subtracted
            };
            terms.extend(std::iter::repeat_n(offset, change.unsigned_abs() as usize));
            stencil.highest_count += weight(offset) as u32;
        }
        stencil
    }

    pub fn term_count(&self) -> usize {
        self.added.len() + self.subtracted.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms_of(text: &str) -> usize {
        Stencil::of(&RangeRule::read(text).unwrap().0).term_count()
    }

    #[test]
    fn a_square_takes_four_terms_and_a_chequerboard_only_its_rim() {
        assert_eq!(terms_of("R50,C0,S1,B1"), 4);
        assert!(terms_of("R50,C0,S1,B1,NB") <= 4 * 102);
    }
}
