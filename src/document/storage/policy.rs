//! What counts as work, and when it would be lost. This is the one place that decides what is kept
//! under Recent, the window's list of autosaves. The autosaver only carries it out.

use crate::document::history::UndoRole;
use crate::timeline::{Lineage, Mark, Provenance, Version};

/// A run of at least this many generations is kept, even if nothing was drawn.
pub const LONG_RUN: u64 = 1000;

/// What the policy needs to know of a state of a board. It holds no cells.
#[derive(Clone, Debug)]
pub struct StateSummary {
    lineage: Lineage,
    version: Version,
    generation: u64,
    is_long_run: bool,
    /// The board was edited or pasted, or has had a long run, so reopening its pattern would not
    /// bring it back.
    pub is_work: bool,
}

impl StateSummary {
    pub fn of(mark: &Mark) -> Self {
        let recipe = &mark.recipe;
        let is_long_run = mark.generation.saturating_sub(recipe.origin.generation) >= LONG_RUN;
        Self {
            lineage: recipe.lineage(),
            version: recipe.version(),
            generation: mark.generation,
            is_long_run,
            is_work: is_long_run || recipe.is_edited() || recipe.provenance == Provenance::OnlyCopy,
        }
    }

    /// Whether this state has all the edits and notes of `other`, and has run at least as far. A
    /// state that branched off `LONG_RUN` or more generations before `other` does not cover it.
    pub fn covers(&self, other: &Self) -> bool {
        let branched_at = self.lineage.first_difference(&other.lineage);
        let unshared_run = branched_at.map_or(0, |branch| other.generation.saturating_sub(branch));
        self.lineage.extends(&other.lineage)
            && self.version.own_notes >= other.version.own_notes
            && self.generation >= other.generation
            && unshared_run < LONG_RUN
    }

    /// Whether a save of `other` has no more use once this state is on disk.
    pub fn supersedes(&self, other: &Self) -> bool {
        !other.is_work || self.covers(other)
    }

    /// Whether a move to `next` would lose work if the autosave simply followed it.
    pub fn is_lost_by(&self, next: &Self, role: UndoRole) -> bool {
        if !self.lineage.is_same_board(&next.lineage) {
            return self.is_work;
        }
        // An edit that is undone is meant to go.
        let is_deliberate = matches!(role, UndoRole::Undo | UndoRole::Retract);
        let drops_edits = !next.lineage.extends(&self.lineage) && !is_deliberate;
        let drops_run = self.is_long_run && next.generation < self.generation;
        drops_edits || drops_run
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Pattern;
    use crate::timeline::Recipe;

    fn blank() -> Recipe {
        Recipe::new(Pattern::default())
    }

    fn at(recipe: &Recipe, generation: u64) -> StateSummary {
        StateSummary::of(&Mark {
            recipe: recipe.clone(),
            generation,
        })
    }

    #[test]
    fn replacing_a_board_loses_work_unless_it_was_only_looked_at() {
        let pasted = Recipe::with_provenance(Pattern::default(), Provenance::OnlyCopy);
        let is_lost = |state: StateSummary| state.is_lost_by(&at(&blank(), 0), UndoRole::Undoable);
        assert!(is_lost(at(&blank().edited_at(0), 0)));
        assert!(is_lost(at(&pasted, 0)));
        assert!(is_lost(at(&blank(), LONG_RUN)));
        assert!(!is_lost(at(&blank(), LONG_RUN - 1)));
    }

    #[test]
    fn an_edit_that_is_dropped_is_lost_unless_it_was_undone() {
        let before = blank();
        let edited = at(&before.edited_at(5), 5);
        assert!(edited.is_lost_by(&at(&before, 0), UndoRole::Undoable));
        assert!(!edited.is_lost_by(&at(&before, 5), UndoRole::Undo));
    }

    #[test]
    fn going_back_loses_only_a_long_run() {
        let recipe = blank();
        assert!(at(&recipe, LONG_RUN).is_lost_by(&at(&recipe, 0), UndoRole::None));
        assert!(!at(&recipe, 10).is_lost_by(&at(&recipe, 0), UndoRole::None));
        assert!(!at(&recipe, LONG_RUN).is_lost_by(&at(&recipe, 2 * LONG_RUN), UndoRole::None));
    }

    #[test]
    fn a_long_run_is_not_superseded_by_one_that_branched_off_early() {
        let trunk = blank();
        let long_run = at(&trunk, 5000);
        assert!(!at(&trunk.edited_at(10), 6000).supersedes(&long_run));
        assert!(at(&trunk.edited_at(4990), 6000).supersedes(&long_run));
    }

    #[test]
    fn written_notes_are_not_superseded_by_a_longer_run_without_them() {
        let plain = blank();
        let mut named = plain.clone();
        named.set_notes(Default::default());
        assert!(!at(&plain, 2000).supersedes(&at(&named, 1999)));
        assert!(at(&named, 2000).supersedes(&at(&plain, 2000)));
    }

    #[test]
    fn work_is_superseded_only_by_more_of_the_same() {
        let trunk = blank().edited_at(0);
        let kept = at(&trunk.edited_at(5), 9);
        assert!(
            !at(&trunk.edited_at(5), 9).supersedes(&kept),
            "another edit at the same time"
        );
        assert!(
            !at(&trunk, 3).supersedes(&at(&trunk, 9)),
            "an earlier generation"
        );
        assert!(at(&trunk.edited_at(9), 9).supersedes(&at(&trunk, 9)));
    }
}
