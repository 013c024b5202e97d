//! Rules of more states or longer range, made ready for the engines. `circuit` does the same for
//! two states.
//!
//! | Part | Its job |
//! |---|---|
//! | `diagram` | A decision diagram, which runs any rule of the 3×3 neighbourhood |
//! | `folds` | Each family, as something that a diagram is built from |
//! | `matcher` | Runs a table whose diagram would be too large |
//! | `stencil` | A neighbourhood of any range, as a few terms of prefix sums |

mod diagram;
mod folds;
mod matcher;
mod stencil;

pub use diagram::Diagram;
pub use matcher::LineMatcher;
pub use stencil::{CountSpan, Stencil};

use crate::life::{Definition, Family, Rule, Sight};
use folds::{FormulaFold, GenerationsFold, LinesFold, MarksFold, TreeFold};
use lru::LruCache;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};

/// Identify starts many engines under one rule, so the last few are kept.
const MOST_REMEMBERED: NonZeroUsize = NonZeroUsize::new(8).unwrap();

/// The next state of a cell, from the states of the 3×3 cells about it.
pub enum Transition {
    Diagram(Diagram),
    Lines(LineMatcher),
}

impl Transition {
    /// The rule must have a range of 1, and not be of Larger than Life's family.
    pub fn of(rule: Rule) -> Arc<Self> {
        type Remembering = LruCache<Rule, Arc<Transition>, FxBuildHasher>;
        static REMEMBERED: LazyLock<Mutex<Remembering>> =
            LazyLock::new(|| Mutex::new(LruCache::with_hasher(MOST_REMEMBERED, FxBuildHasher)));
        if let Some(known) = REMEMBERED.lock().get(&rule) {
            return known.clone();
        }
        let transition = Arc::new(Self::build(rule));
        REMEMBERED.lock().put(rule, transition.clone());
        transition
    }

    fn build(rule: Rule) -> Self {
        let states = rule.states();
        let Family::Table(table) = rule.family() else {
            let sight = Sight::SidesAndCorners;
            return Self::Diagram(if rule.has_marks() {
                Diagram::of(&MarksFold::new(rule), states, sight)
            } else {
                Diagram::of(&GenerationsFold::new(rule), states, sight)
            });
        };
        let sight = table.sight;
        match &table.definition {
            Definition::Tree(tree) => Self::Diagram(Diagram::of(&TreeFold(tree), states, sight)),
            Definition::Formula(formula) => {
                Self::Diagram(Diagram::of(&FormulaFold(formula), states, sight))
            }
            Definition::Lines(lines) => {
                match Diagram::if_small(&LinesFold::new(lines, sight), states, sight) {
                    Some(diagram) => Self::Diagram(diagram),
                    None => Self::Lines(LineMatcher::new(lines, sight)),
                }
            }
        }
    }

    /// `cells` has rows of `WIDTH` states, and starts at the north-west neighbour. A state that the
    /// rule lacks gives some state, and no panic.
    #[inline(always)]
    pub fn next<const WIDTH: usize>(&self, cells: &[u8]) -> u8 {
        let cells = &cells[..2 * WIDTH + 3];
        let state_at = |place: usize| cells[place / 3 * WIDTH + place % 3];
        match self {
            Self::Diagram(diagram) => diagram.next(state_at),
            Self::Lines(matcher) => matcher.next(&std::array::from_fn(state_at)),
        }
    }
}

/// So that a test can be sure which way it has tried.
#[cfg(feature = "internals")]
pub fn is_matched_line_by_line(rule: Rule) -> bool {
    matches!(*Transition::of(rule), Transition::Lines(_))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Around;
    use proptest::prelude::*;

    const TABLE: &str = "@RULE Mixed\n@TABLE\nn_states:4\nneighborhood:Moore\nsymmetries:rotate4\n\
        var a={0,1,2,3}\nvar b=a\nvar c=a\nvar d=a\nvar e=a\nvar f=a\nvar g={1,3}\n\
        0,g,a,g,b,c,d,e,f,g\n1,2,a,b,c,0,d,e,f,2\n2,a,3,b,c,d,e,f,1,0\n";

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1970),
            failure_persistence: None,
            ..ProptestConfig::with_cases(2000)
        })]

        #[test]
        fn a_diagram_and_a_matcher_both_follow_the_lines(cells in any::<Around>()) {
            let cells = cells.map(|state| state % 4);
            let rule: Rule = TABLE.parse().unwrap();
            let Family::Table(table) = rule.family() else { unreachable!() };
            let Definition::Lines(lines) = &table.definition else { unreachable!() };
            let transition = Transition::of(rule);
            prop_assert!(matches!(*transition, Transition::Diagram(_)));
            prop_assert_eq!(transition.next::<3>(&cells), table.next(&cells));
            prop_assert_eq!(LineMatcher::new(lines, table.sight).next(&cells), table.next(&cells));
        }

        #[test]
        fn stand_ins_do_not_change_a_formula(cells in any::<Around>()) {
            for name in ["WireWorld", "Langtons-Ant", "JvN29", "Nobili32", "Hutton32"] {
                let rule: Rule = name.parse().unwrap();
                let Family::Table(table) = rule.family() else { unreachable!() };
                let transition = Transition::of(rule);
                transition.next::<3>(&cells);
                let cells = cells.map(|state| state % rule.states() as u8);
                prop_assert_eq!(transition.next::<3>(&cells), table.next(&cells), "{}", name);
            }
        }
    }
}
