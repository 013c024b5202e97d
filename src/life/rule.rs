//! Two-state rules that count the eight neighbours. `rule_text` reads them from text.

use super::{Error, Result};
use serde::{Deserialize, Serialize};
use std::fmt;

const NEIGHBOURS: u8 = 8;

/// A birth/survival rule such as B3/S23. It cannot hold B0.
///
/// ```
/// let highlife: lifeboard::Rule = "23/36".parse()?;
/// assert_eq!(highlife.to_string(), "B36/S23");
/// assert!("B0/S".parse::<lifeboard::Rule>().is_err());
/// # Ok::<(), lifeboard::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rule {
    /// Bit n is set if a dead cell with n live neighbours is born.
    birth: u16,
    /// Bit n is set if a live cell with n live neighbours survives.
    survival: u16,
}

/// Name, rule, and how it behaves.
pub const NAMED_RULES: [(&str, &str, &str); 10] = [
    (
        "Life",
        "B3/S23",
        "Conway's rule: soups burn down to still lifes, blinkers and gliders.",
    ),
    (
        "HighLife",
        "B36/S23",
        "Much like Life, with a small pattern that copies itself.",
    ),
    (
        "Seeds",
        "B2/S",
        "Every cell dies at once, yet almost everything explodes.",
    ),
    (
        "Day & Night",
        "B3678/S34678",
        "Live and dead regions behave alike; a 50% soup parts into islands.",
    ),
    (
        "Life without Death",
        "B3/S012345678",
        "Nothing dies: blots spread and send out ladders.",
    ),
    (
        "Maze",
        "B3/S12345",
        "Grows outward and freezes into corridors.",
    ),
    (
        "Replicator",
        "B1357/S1357",
        "Any pattern turns into copies of itself.",
    ),
    (
        "2x2",
        "B36/S125",
        "Patterns made of 2×2 blocks stay made of them.",
    ),
    (
        "Diamoeba",
        "B35678/S5678",
        "Dense soups form diamonds with restless edges.",
    ),
    (
        "Morley",
        "B368/S245",
        "Settles quickly, leaving slow spaceships and puffers.",
    ),
];

impl Rule {
    /// Conway's rule, B3/S23.
    pub const LIFE: Self = Self {
        birth: 1 << 3,
        survival: 1 << 2 | 1 << 3,
    };

    /// In each mask, bit n stands for n live neighbours.
    pub(crate) fn from_masks(birth: u16, survival: u16) -> Result<Self> {
        const ALL_COUNTS: u16 = (1 << (NEIGHBOURS + 1)) - 1;
        if birth & 1 != 0 {
            return Err(Error::unsupported(
                "B0 rules are not supported: every empty cell of the endless background would be \
                 born at once",
            ));
        }
        Ok(Self {
            birth: birth & ALL_COUNTS,
            survival: survival & ALL_COUNTS,
        })
    }

    /// Whether a cell with this many live neighbours is alive in the next generation.
    pub fn next(self, alive: bool, neighbours: u8) -> bool {
        let counts = if alive { self.survival } else { self.birth };
        neighbours <= NEIGHBOURS && (counts >> neighbours) & 1 != 0
    }

    pub(crate) fn name(self) -> Option<&'static str> {
        let text = self.to_string();
        let (name, _, _) = NAMED_RULES.iter().find(|(_, rule, _)| *rule == text)?;
        Some(name)
    }
}

/// The neighbour counts that a mask holds, as digits.
fn digits(mask: u16) -> String {
    (0..=NEIGHBOURS)
        .filter(|count| (mask >> count) & 1 != 0)
        .map(|count| char::from(b'0' + count))
        .collect()
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "B{}/S{}", digits(self.birth), digits(self.survival))
    }
}

impl From<Rule> for String {
    fn from(rule: Rule) -> Self {
        rule.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn life_gives_birth_on_three_and_survives_on_two_or_three() {
        let counts = |alive| -> Vec<u8> {
            (0..=20)
                .filter(|&count| Rule::LIFE.next(alive, count))
                .collect()
        };
        assert_eq!(counts(false), [3]);
        assert_eq!(counts(true), [2, 3]);
    }

    #[test]
    fn a_rule_knows_its_common_name() {
        let seeds = Rule::from_masks(0b100, 0).unwrap();
        assert_eq!(seeds.to_string(), "B2/S");
        assert_eq!(seeds.name(), Some("Seeds"));
    }
}
