//! The options that count generations.

use crate::engine::generation_after;
use crate::life::{Error, Result, parse_count};

/// How far to run.
#[derive(Clone, Default, clap::Args)]
#[group(multiple = false)]
pub struct Distance {
    /// How many generations to advance, as 1000, 1e6 or 2^40
    #[arg(long, value_parser = parse_count, value_name = "N", allow_hyphen_values = true)]
    gens: Option<u64>,
    /// The generation to reach, in place of --gens
    #[arg(long, value_parser = parse_count, value_name = "N", allow_hyphen_values = true)]
    to: Option<u64>,
}

impl Distance {
    pub fn generations(generations: u64) -> Self {
        Self {
            gens: Some(generations),
            to: None,
        }
    }

    pub fn is_given(&self) -> bool {
        self.gens.is_some() || self.to.is_some()
    }

    pub fn require(&self) -> Result<()> {
        if !self.is_given() {
            let message = "say how far to run, with --gens N or --to N";
            return Err(Error::invalid(message));
        }
        Ok(())
    }

    /// The generation to reach, which is never before `from`. With no distance it is the last
    /// that can be counted.
    pub fn target(&self, from: u64) -> Result<u64> {
        if let Some(generations) = self.gens {
            return generation_after(from, generations);
        }
        let to = self.to.unwrap_or(u64::MAX);
        if to < from {
            let message = format!("the pattern is already at generation {from}, past --to {to}");
            return Err(Error::invalid(message));
        }
        Ok(to)
    }
}

/// Reads a count that cannot be zero, such as the generations between reports.
pub fn parse_positive(text: &str) -> Result<u64> {
    match parse_count(text)? {
        0 => Err(Error::invalid("it must be at least 1")),
        count => Ok(count),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn to(generation: u64) -> Distance {
        Distance {
            gens: None,
            to: Some(generation),
        }
    }

    #[test]
    fn gens_counts_from_the_generation_of_the_pattern() {
        assert_eq!(Distance::generations(5).target(100), Ok(105));
    }

    #[test]
    fn gens_cannot_pass_the_last_generation() {
        assert!(Distance::generations(u64::MAX).target(1).is_err());
    }

    #[test]
    fn to_may_be_the_generation_of_the_pattern_but_not_before_it() {
        assert_eq!(to(100).target(100), Ok(100));
        assert!(to(99).target(100).is_err());
    }

    #[test]
    fn no_distance_means_no_limit() {
        assert_eq!(Distance::default().target(7), Ok(u64::MAX));
    }

    #[test]
    fn a_positive_count_is_at_least_one() {
        assert_eq!(parse_positive("1"), Ok(1));
        assert!(parse_positive("0e3").is_err());
    }
}
