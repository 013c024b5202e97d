//! Reading a pattern in any format, and what the caller decides about that.
//!
//! Some files can be read in several ways, such as a picture whose symbols do not tell which is
//! alive. Each way is a `Reading`. A reader never guesses among them: it refuses the file and lists
//! them, and the user picks one.

use super::archive::Archive;
use super::binary::snapshot;
use super::image::{pbm, png};
use super::input::Input;
use super::signature::{PNG_MAGIC, SAMPLE_BYTES, SNAPSHOT_MAGIC, ZIP_MAGIC, as_text, netpbm_type};
use super::{link, text};
use crate::life::{
    Budget, Cause, Choice, Error, Pattern, Progress, Result, Rule, printable, shortened,
};
use std::fmt::{self, Display};
use std::io;
use std::str::FromStr;

/// Reads a pattern in any format, told by its content. It is not yet placed on its board: that is
/// `Pattern::with_topology`.
pub fn read(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let read_any = || match input.peek(ZIP_MAGIC.len() as u64)?.as_slice() {
        ZIP_MAGIC => read_archive(input, options),
        _ => read_by_content(input, options),
    };
    let mut pattern = read_any().map_err(|error| error.at(input.name()))?;
    for notice in &mut pattern.notices {
        *notice = printable(&format!("{}: {notice}", input.name()));
    }
    Ok(pattern)
}

/// Reads a pattern and places it on the board that it names.
pub fn read_placed(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let pattern = read(input, options)?;
    let topology = pattern.topology;
    pattern
        .with_topology(topology)
        .map_err(|error| error.at(input.name()))
}

fn read_by_content(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let start = input.peek(SAMPLE_BYTES)?;
    let pattern = if start.starts_with(SNAPSHOT_MAGIC) {
        snapshot::read(input, options)?
    } else if start.starts_with(PNG_MAGIC) {
        png::read(input, options)?
    } else if matches!(netpbm_type(&start), Some(1 | 4)) {
        pbm::read(input, options)?
    } else if link::is_link(&io::read_to_string(as_text(start.as_slice()))?) {
        link::read(input, options)?
    } else {
        text::read(input, options)?
    };
    let Some(rule) = options.rule else {
        return Ok(pattern);
    };
    let loses_states = !pattern
        .rule
        .conversion_to(rule)
        .keeps_up_to(pattern.cells.highest_state());
    let change = pattern.rule.describe_lost_states();
    let mut pattern = pattern.with_rule(rule);
    if loses_states {
        pattern
            .notices
            .push(format!("under the rule that was asked for, any {change}"));
        pattern.cells.charge_to(&options.budget)?;
        pattern.partly_read_file = input.path();
    }
    Ok(pattern)
}

/// Reads the first pattern, or the one that the user has picked.
fn read_archive(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let mut archive = Archive::open(input)?;
    let paths = archive.patterns();
    let script = archive.scripts().first().map(|path| shortened(path));
    let picked = options.readings.iter().find_map(|reading| match reading {
        Reading::Pattern(number) => Some(*number),
        _ => None,
    });
    let Some(path) = paths.get(picked.unwrap_or(1) - 1) else {
        return Err(Error::unsupported(match (paths.len(), script) {
            (0, Some(script)) => {
                format!(
                    "this zip archive has no pattern file, and its script {script} is never run"
                )
            }
            (0, None) => "this zip archive or office file has no pattern file in it".to_owned(),
            (count, _) => format!("this zip archive's patterns are numbered from 1 to {count}"),
        }));
    };
    let file = archive.unpack(path, &options.budget)?;
    let mut pattern = read_by_content(&file, options).map_err(|error| error.at(file.name()))?;
    if paths.len() > 1 && picked.is_none() {
        pattern.notices.push(format!(
            "it has {} patterns, and only {} was read; the reading pattern=2 is the next",
            paths.len(),
            file.name()
        ));
    }
    if let Some(script) = script {
        pattern
            .notices
            .push(format!("its script {script} was not run"));
    }
    Ok(pattern)
}

#[derive(Clone)]
pub struct ReadOptions {
    /// Replaces the file's rule, even one that we do not run.
    pub rule: Option<Rule>,
    /// The file's topology will be replaced, so one that we do not run is no error.
    pub ignores_topology: bool,
    /// The user's answers, for a file that can be read in more ways than one.
    pub readings: Vec<Reading>,
    /// Pays for what the reader holds, and for the cells that it returns as long as they live.
    pub budget: Budget,
    pub progress: Progress,
}

impl ReadOptions {
    /// Reads a file with nothing replaced or picked.
    pub fn within(budget: &Budget) -> Self {
        Self {
            rule: None,
            ignores_topology: false,
            readings: Vec::new(),
            budget: budget.clone(),
            progress: Progress::default(),
        }
    }

    /// The one of these readings that the user has picked, or else a refusal that offers them.
    pub(super) fn pick(&self, why: impl Display, offered: &[Reading]) -> Result<Reading> {
        let mut picked = self.readings.iter().copied();
        let found = picked.find(|reading| offered.contains(reading));
        found.ok_or_else(|| Reading::refusal(why, offered))
    }

    /// The width of a cell in pixels or symbols, if the user has given one.
    pub(super) fn scale(&self) -> Option<u32> {
        self.readings.iter().find_map(|reading| match reading {
            Reading::Scale(width) => Some(*width),
            _ => None,
        })
    }
}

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
    /// One of an archive's patterns, counted from 1.
    Pattern(usize),
}

impl Reading {
    /// The readings that are one fixed word.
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
            Self::Pattern(number) => format!("take the archive's pattern {number}"),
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

/// The word that the user types to pick the reading.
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
            Self::Pattern(number) => write!(f, "pattern={number}"),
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
            Some(("pattern", number)) => {
                let number = number.parse().ok().filter(|&number| number > 0);
                number.map(Self::Pattern)
            }
            _ => {
                let plain = Self::PLAIN.into_iter().find(is_spelt_so);
                plain.or_else(|| word.parse().ok().map(Self::Rule))
            }
        };
        reading.ok_or_else(|| {
            Error::invalid(format!(
                "'{}' is not a reading; it is one of as-is, first, joined, coordinates, matrix, \
                 dark, light, alive=SYMBOL, scale=N and pattern=N, or a rule",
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
