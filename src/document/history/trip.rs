//! A move of the board from one state to another, which may take long and be stopped on the way.

use super::undo::UndoRole;
use crate::life::Pattern;
use crate::timeline::Mark;

/// A trip that has not begun.
#[must_use]
pub struct Plan {
    pub(super) to: Mark,
    pub(super) role: UndoRole,
    /// The generation that the board must start again from, if that is far before the target.
    pub(super) long_replay_from: Option<u64>,
    /// The present cells, if the trip can be stopped and they were small enough to copy.
    pub(super) fallback: Option<Pattern>,
}

impl Plan {
    /// The state furthest back that the trip may leave the board in, if it is stopped.
    pub fn earliest_end(&self) -> Mark {
        let generation = match (self.long_replay_from, &self.fallback) {
            (Some(start), None) => start,
            _ => self.to.generation,
        };
        Mark {
            recipe: self.to.recipe.clone(),
            generation,
        }
    }
}

/// A trip that has begun. The caller steps the timeline until it is at `target`, and then hands
/// this to `Document::arrive`; or gives up, and hands it to `Document::abandon`.
#[must_use]
pub struct Trip {
    pub target: u64,
    /// It starts again from an earlier state, and does not just run on.
    pub is_replay: bool,
    pub(super) from: Mark,
    pub(super) role: UndoRole,
    /// The cells at `from`, to come back to if it is stopped.
    pub(super) fallback: Option<Pattern>,
}

impl Trip {
    /// For a trip from a board that is not worth coming back to.
    pub fn without_way_back(self) -> Self {
        Self {
            fallback: None,
            ..self
        }
    }
}
