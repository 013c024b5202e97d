//! What a search is of.

use crate::analysis::live_part::refusal_of_rule;
use crate::formats::soup_name;
use crate::life::{Error, Result, Rule, Symmetry, format_count, shortened};
use serde::{Deserialize, Serialize};

const LONGEST_ROOT: usize = 64;
const MOST_GENERATIONS: u64 = 1_000_000_000;

/// Searches with equal plans find the same in each soup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchPlan {
    /// A soup's seed is this, followed by the soup's number.
    pub root: String,
    pub symmetry: Symmetry,
    pub rule: Rule,
    /// A soup must have settled by then. Its objects are counted as they are at this generation.
    pub max_generations: u64,
}

/// A part of a plan, and its value in each of two.
pub struct PlanDifference {
    pub what: &'static str,
    pub own: String,
    pub others: String,
}

impl SearchPlan {
    /// The rule of a plan, for one that a user has named. A soup has no marks, and is named in the
    /// usual notation. Any rule that has no such form is left for `check` to refuse.
    pub fn rule_for(named: Rule) -> Rule {
        named.of_live_cells().unwrap_or(named)
    }

    /// One that nobody has searched before.
    pub fn fresh_root() -> String {
        /// None of these is easily taken for another.
        const SYMBOLS: &[u8] = b"abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789";
        let symbol = |_| SYMBOLS[(crate::host::random() % SYMBOLS.len() as u64) as usize] as char;
        "k_".chars().chain((0..12).map(symbol)).collect()
    }

    pub fn check(&self) -> Result<()> {
        // A root is a part of names, addresses and a haul's lines.
        let is_plain = |symbol: char| symbol.is_ascii_alphanumeric() || "_-".contains(symbol);
        if !(1..=LONGEST_ROOT).contains(&self.root.len()) || !self.root.chars().all(is_plain) {
            return Err(Error::invalid(format!(
                "'{}' cannot be a root; use up to {LONGEST_ROOT} letters, digits, _ and -, as in k_example",
                shortened(&self.root)
            )));
        }
        if !self.rule.is_two_state() {
            return Err(refusal_of_rule("a search", self.rule));
        }
        if !(1..=MOST_GENERATIONS).contains(&self.max_generations) {
            return Err(Error::invalid(format!(
                "a search runs each soup for 1 to {} generations",
                format_count(MOST_GENERATIONS)
            )));
        }
        Ok(())
    }

    /// The first thing in which the two differ.
    pub fn difference(&self, other: &Self) -> Option<PlanDifference> {
        let differs = |what, own: &dyn ToString, others: &dyn ToString| {
            Some(PlanDifference {
                what,
                own: own.to_string(),
                others: others.to_string(),
            })
        };
        if self.root != other.root {
            differs("root", &self.root, &other.root)
        } else if self.symmetry != other.symmetry {
            differs("symmetry", &self.symmetry, &other.symmetry)
        } else if self.rule != other.rule {
            differs("rule", &self.rule, &other.rule)
        } else if self.max_generations != other.max_generations {
            differs(
                "last generation",
                &self.max_generations,
                &other.max_generations,
            )
        } else {
            None
        }
    }

    pub fn seed(&self, soup: u64) -> String {
        format!("{}{soup}", self.root)
    }

    /// What opens the soup wherever a pattern can be opened.
    pub fn name_of(&self, soup: u64) -> String {
        soup_name::name_of(self.symmetry, &self.seed(soup), self.rule)
    }
}

impl std::fmt::Display for SearchPlan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, {}, {}", self.rule.title(), self.symmetry, self.root)
    }
}
