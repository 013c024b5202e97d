//! What the caller of a reader decides.

use crate::life::{Budget, Progress, Rule};

#[derive(Clone)]
pub struct ReadOptions {
    /// Replaces the file's rule, even one that we do not run.
    pub rule: Option<Rule>,
    /// The file's topology will be replaced, so one that we do not run is no error.
    pub ignores_topology: bool,
    /// Pays for what the reader holds, and for the cells that it returns as long as they live.
    pub budget: Budget,
    pub progress: Progress,
}

impl ReadOptions {
    /// Reads a file as it is.
    pub fn within(budget: &Budget) -> Self {
        Self {
            rule: None,
            ignores_topology: false,
            budget: budget.clone(),
            progress: Progress::default(),
        }
    }
}
