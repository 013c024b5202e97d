//! What the caller of a reader decides.

use super::reading::Reading;
use crate::life::{Budget, Progress, Result, Rule};
use std::fmt::Display;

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
