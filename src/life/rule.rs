//! Two-state rules that count the eight neighbours.

use super::{Error, Result, RuleSpec};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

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

    pub(crate) fn from_masks(birth: u16, survival: u16) -> Result<Self> {
        if birth & 1 != 0 {
            return Err(Error::unsupported(
                "B0 rules are not supported: every empty cell of the endless background would be born at once",
            ));
        }
        Ok(Self {
            birth: birth & 0x1ff,
            survival: survival & 0x1ff,
        })
    }

    /// Whether a cell with this many live neighbours is alive in the next generation.
    pub fn next(self, alive: bool, neighbours: u8) -> bool {
        let counts = if alive { self.survival } else { self.birth };
        neighbours <= 8 && counts >> neighbours & 1 != 0
    }

    pub(crate) fn name(self) -> Option<&'static str> {
        let text = self.to_string();
        NAMED_RULES
            .iter()
            .find(|named| named.1 == text)
            .map(|named| named.0)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |alive| -> String {
            (0..=8)
                .filter(|&n| self.next(alive, n))
                .map(|n| char::from(b'0' + n))
                .collect()
        };
        write!(f, "B{}/S{}", digits(false), digits(true))
    }
}

impl FromStr for Rule {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        match text.parse()? {
            RuleSpec {
                rule,
                topology: None,
            } => Ok(rule),
            _ => Err(Error::invalid(format!(
                "'{text}' names a board as well as a rule; leave out the part from ':'"
            ))),
        }
    }
}

impl TryFrom<String> for Rule {
    type Error = Error;
    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Rule> for String {
    fn from(rule: Rule) -> Self {
        rule.to_string()
    }
}
