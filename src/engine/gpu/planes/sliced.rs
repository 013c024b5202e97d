//! Writes the adders and the comparisons of shaders/planes/sliced.wgsl, for one rule.

use super::storage::COLUMN_WORDS;
use crate::engine::gpu::device::Profile;
use crate::engine::transition::CountSpan;
use crate::life::{Cell, RangeRule, Rect};
use std::collections::VecDeque;

/// Past these, a rule is left to prefix sums.
#[derive(Clone, Copy)]
pub struct SlicedLimits {
    most_terms: usize,
    longest_range: u32,
}

impl SlicedLimits {
    /// With more terms the kernel is slow to compile and gains little. An invocation holds all the
    /// rows that it counts.
    pub const USUAL: Self = Self {
        most_terms: 100,
        longest_range: 24,
    };
    /// DX12's older compiler takes over a second at these limits, and 14 at the usual ones.
    const FOR_SLOW_COMPILER: Self = Self {
        most_terms: 22,
        longest_range: 5,
    };

    pub fn of(profile: Profile) -> Self {
        if profile.compiles_slowly {
            Self::FOR_SLOW_COMPILER
        } else {
            Self::USUAL
        }
    }
}

/// A cell's count is that of the cell above it, plus the cells that enter, less those that leave.
pub struct SlicedCount<'a> {
    rule: &'a RangeRule,
    has_centre: bool,
    entering: Vec<Cell>,
    leaving: Vec<Cell>,
}

impl<'a> SlicedCount<'a> {
    /// None if the neighbourhood has too long an outline.
    pub fn of(rule: &'a RangeRule, limits: SlicedLimits) -> Option<Self> {
        if rule.range > limits.longest_range {
            return None;
        }
        let ways = [true, false].map(|has_centre| Self::new(rule, has_centre));
        let best = ways.into_iter().min_by_key(Self::term_count)?;
        (best.term_count() <= limits.most_terms).then_some(best)
    }

    fn new(rule: &'a RangeRule, has_centre: bool) -> Self {
        let is_counted =
            |offset: Cell| rule.has_neighbour(offset) || (has_centre && offset == Cell::default());
        let square = Rect::ORIGIN.grown(i64::from(rule.range) + 1).positions();
        let changes =
            square.filter(|&offset| is_counted(offset) != is_counted(offset.offset(0, 1)));
        let (entering, leaving) = changes.partition(|&offset| is_counted(offset));
        Self {
            rule,
            has_centre,
            entering,
            leaving,
        }
    }

    pub fn term_count(&self) -> usize {
        self.entering.len() + self.leaving.len()
    }

    /// Enough for every count, and for the ends of the rule's spans, which may lie just beyond.
    pub fn count_bits(&self) -> u32 {
        (self.rule.offsets().count() + 3).ilog2() + 1
    }

    pub fn functions(&self) -> String {
        self.moved_down() + &self.favoured_by()
    }

    fn moved_down(&self) -> String {
        let mut text = "fn moved_down(counts: array<Counts, COLUMN>) \
                        -> array<Counts, COLUMN> {\n    var next: array<Counts, COLUMN>;\n"
            .to_owned();
        for word in 0..COLUMN_WORDS {
            text += &format!("    {{\n{}    }}\n", self.adders(word));
        }
        text + "    return next;\n}\n"
    }

    /// Adds three signals of one weight at a time, until each weight has one. Taking a bit off is
    /// adding its complement and taking off one, and those ones are taken off as one constant.
    fn adders(&self, word: u32) -> String {
        let entering = self.entering.iter().map(|&term| self.cells_at(term, word));
        let leaving = self
            .leaving
            .iter()
            .map(|&term| format!("~{}", self.cells_at(term, word)));
        let mut signals: VecDeque<String> = entering.chain(leaving).collect();
        let constant = self.leaving.len().wrapping_neg();
        let mut text = String::new();
        for bit in 0..self.count_bits() {
            signals.push_back(format!("counts[{word}][{bit}]"));
            if constant >> bit & 1 == 1 {
                signals.push_back("ALL".to_owned());
            }
            let mut carries = VecDeque::new();
            while signals.len() > 1 {
                let [a, b, c] = [(); 3].map(|()| signals.pop_front().unwrap_or("0u".to_owned()));
                let sum = format!("sum_{bit}_{}", carries.len());
                text += &format!("        let {sum} = add({a}, {b}, {c});\n");
                signals.push_back(format!("{sum}.ones"));
                carries.push_back(format!("{sum}.twos"));
            }
            text += &format!("        next[{word}][{bit}] = {};\n", signals[0]);
            signals = carries;
        }
        text
    }

    /// The live cells that are this far from those of a word of the column.
    fn cells_at(&self, offset: Cell, word: u32) -> String {
        let row = format!("rows[{}]", i64::from(self.rule.range) - offset.y);
        let first = word + u32::from(offset.x >= 0);
        let shift = offset.x.rem_euclid(32);
        format!("funnel({row}[{first}], {row}[{}], {shift}u)", first + 1)
    }

    fn favoured_by(&self) -> String {
        let within = |spans: Vec<CountSpan>| {
            let tests = spans.iter().map(|CountSpan { least, spread }| {
                let end = least + spread + 1;
                format!(" | (at_least(counts, {least}u) & ~at_least(counts, {end}u))")
            });
            "0u".to_owned() + &String::from_iter(tests)
        };
        let birth = within(CountSpan::all_of(&self.rule.birth, 0));
        let survival = within(CountSpan::all_of(
            &self.rule.survival,
            self.has_centre.into(),
        ));
        format!(
            "fn favoured_by(counts: Counts, occupied: u32) -> u32 {{\n    \
             return (~occupied & ({birth})) | (occupied & ({survival}));\n}}\n"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::device::AdapterClass;
    use crate::life::{Family, Rule};

    #[test]
    fn the_slow_compiler_is_given_no_range_over_five() {
        let is_sliced = |rule: &str, compiles_slowly| {
            let Family::Range(rule) = rule.parse::<Rule>().unwrap().family() else {
                panic!("{rule} is Larger than Life");
            };
            let profile = Profile {
                compiles_slowly,
                ..Profile::of_class(AdapterClass::Large)
            };
            SlicedCount::of(rule, SlicedLimits::of(profile)).is_some()
        };
        assert!(is_sliced("R5,C0,M1,S34..58,B34..45,NM", true));
        assert!(is_sliced("R10,C0,M1,S123..212,B123..170,NM", false));
        assert!(!is_sliced("R10,C0,M1,S123..212,B123..170,NM", true));
    }
}
