//! `--seeds A..B`: the same soup again and again, each time from the next seed.

use crate::life::{Cells, Error, Pattern, Progress, Result, parse_count};
use crate::timeline::Timeline;
use std::str::FromStr;

/// A range that includes both its ends, and so is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seeds {
    first: u64,
    last: u64,
}

impl Seeds {
    pub fn first(self) -> u64 {
        self.first
    }

    pub fn last(self) -> u64 {
        self.last
    }

    pub fn all(self) -> impl Iterator<Item = u64> + Send {
        self.first..=self.last
    }

    pub fn after_first(self) -> impl Iterator<Item = u64> {
        self.all().skip(1)
    }
}

impl FromStr for Seeds {
    type Err = Error;

    /// Reads `1..100`, or `1..=100`, which means the same.
    fn from_str(text: &str) -> Result<Self> {
        let Some((first, last)) = text.split_once("..") else {
            return Err(Error::invalid("write the seeds as 1..100"));
        };
        let first = parse_count(first)?;
        let last = parse_count(last.trim_start_matches('='))?;
        if first > last {
            return Err(Error::invalid("the first seed is past the last"));
        }
        Ok(Self { first, last })
    }
}

/// Adds to an error the seed of the soup that failed. All earlier soups have been reported.
pub fn at_seed(seed: u64) -> impl Fn(Error) -> Error {
    move |error| error.at(format_args!("seed {seed}"))
}

/// The same soup from another seed.
pub fn with_seed(soup: &Pattern, seed: u64) -> Pattern {
    let mut pattern = soup.clone();
    debug_assert!(pattern.seed().is_some(), "--seeds cannot go with a file");
    if let Cells::Soup(soup) = &mut pattern.cells {
        soup.seed = seed;
    }
    pattern
}

/// Starts the timeline's soup again from another seed.
pub fn restart_with_seed(timeline: &mut Timeline, seed: u64, progress: &Progress) -> Result<()> {
    let soup = with_seed(&timeline.recipe().origin, seed);
    timeline.start_again(soup, progress).map_err(at_seed(seed))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_of(text: &str) -> Vec<u64> {
        let seeds: Seeds = text.parse().unwrap();
        seeds.all().collect()
    }

    #[test]
    fn both_ends_are_included_however_the_range_is_written() {
        assert_eq!(all_of("3..5"), [3, 4, 5]);
        assert_eq!(all_of("3..=5"), [3, 4, 5]);
    }

    #[test]
    fn a_range_may_be_the_largest_seed_alone() {
        assert_eq!(all_of(&format!("{0}..{0}", u64::MAX)), [u64::MAX]);
    }

    #[test]
    fn a_range_needs_two_ends_in_order() {
        for text in ["5", "5..", "..5", "5..4"] {
            assert!(text.parse::<Seeds>().is_err(), "{text}");
        }
    }
}
