//! The ways to read a file whose content does not settle what its cells are.
//!
//! A reader never guesses among them. It refuses the file and lists them, and the user picks one.

use crate::life::{Cause, Choice, Error, Result, Rule, shortened};
use std::fmt::{self, Display};
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// What can be read of a file that is cut short, or that has parts which we do not run.
    AsIs,
    /// Only the cells before a break in the pattern.
    First,
    /// The cells on both sides of a break.
    Joined,
    Coordinates,
    Matrix,
    Alive(char),
    Dark,
    Light,
    /// The pixels or symbols across one cell.
    Scale(u32),
    Rule(Rule),
}

impl Reading {
    /// Those that are one fixed word.
    const PLAIN: [Self; 7] = [
        Self::AsIs,
        Self::First,
        Self::Joined,
        Self::Coordinates,
        Self::Matrix,
        Self::Dark,
        Self::Light,
    ];

    fn meaning(self) -> String {
        match self {
            Self::AsIs => "take what can be read".to_owned(),
            Self::First => "take only the first part".to_owned(),
            Self::Joined => "join the parts".to_owned(),
            Self::Coordinates => "each two numbers are a cell's x and y".to_owned(),
            Self::Matrix => "each number is a cell".to_owned(),
            Self::Alive(symbol) => format!("'{symbol}' is alive"),
            Self::Dark => "dark pixels are alive".to_owned(),
            Self::Light => "light pixels are alive".to_owned(),
            Self::Scale(1) => "each pixel or symbol is a cell".to_owned(),
            Self::Scale(width) => format!("a cell is {width} wide"),
            Self::Rule(rule) => format!("run it under {rule}"),
        }
    }

    /// The refusal of a file that has these readings.
    pub(super) fn refusal(why: impl Display, offered: &[Self]) -> Error {
        let choice = |reading: &Self| Choice {
            word: reading.to_string(),
            meaning: reading.meaning(),
        };
        let why = why.to_string();
        let readings = offered.iter().map(choice).collect();
        Cause::InDoubt { why, readings }.into()
    }

    pub fn parse_all(words: &[impl AsRef<str>]) -> Result<Vec<Self>> {
        words.iter().map(|word| word.as_ref().parse()).collect()
    }
}

/// The word that picks it.
impl Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AsIs => f.write_str("as-is"),
            Self::First => f.write_str("first"),
            Self::Joined => f.write_str("joined"),
            Self::Coordinates => f.write_str("coordinates"),
            Self::Matrix => f.write_str("matrix"),
            Self::Alive(symbol) => write!(f, "alive={symbol}"),
            Self::Dark => f.write_str("dark"),
            Self::Light => f.write_str("light"),
            Self::Scale(width) => write!(f, "scale={width}"),
            Self::Rule(rule) => rule.fmt(f),
        }
    }
}

impl FromStr for Reading {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let is_spelt_so = |reading: &Self| reading.to_string().eq_ignore_ascii_case(word);
        let reading = match word.split_once('=') {
            Some(("alive", symbol)) => symbol.parse().ok().map(Self::Alive),
            Some(("scale", width)) => {
                let width = width.parse().ok().filter(|&width| width > 0);
                width.map(Self::Scale)
            }
            _ => {
                let plain = Self::PLAIN.into_iter().find(is_spelt_so);
                plain.or_else(|| word.parse().ok().map(Self::Rule))
            }
        };
        reading.ok_or_else(|| {
            Error::invalid(format!(
                "'{}' is not a reading; it is one of as-is, first, joined, coordinates, matrix, \
                 dark, light, alive=SYMBOL and scale=N, or a rule",
                shortened(word)
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_reading_is_picked_by_the_word_that_a_refusal_gives() {
        let others = [
            Reading::Alive('='),
            Reading::Scale(8),
            Reading::Rule(Rule::LIFE),
        ];
        for reading in Reading::PLAIN.into_iter().chain(others) {
            assert_eq!(reading.to_string().parse(), Ok(reading));
        }
    }

    #[test]
    fn another_word_is_refused_with_the_list() {
        for word in ["", "guess", "alive=", "alive=ab", "scale=0", "scale=x"] {
            let error = word.parse::<Reading>().unwrap_err();
            assert!(error.to_string().contains("as-is, first"), "{word}");
        }
    }
}
