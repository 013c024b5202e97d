//! A board has *settled* from the first generation, after its last edit, that comes again.

use super::snapshots::Snapshot;
use super::{Recipe, Timeline, Version};
use crate::engine::Cycle;
use crate::life::Pattern;

/// Undo finds this many as it left them.
const MOST_SETTLINGS: usize = 16;

/// Oldest first, each with the version of the cells that it is true of.
#[derive(Default)]
pub struct Settlings(Vec<(Version, Cycle)>);

impl Timeline {
    /// Where the recipe settles and its least period, if those have been found.
    pub fn settling(&self) -> Option<Cycle> {
        let version = self.recipe.version().of_cells();
        let found = self.settlings.0.iter().find(|(known, _)| *known == version);
        found.map(|&(_, cycle)| cycle)
    }

    pub fn remember_settling(&mut self, recipe: &Recipe, cycle: Cycle) {
        let known = &mut self.settlings.0;
        known.push((recipe.version().of_cells(), cycle));
        known.drain(..known.len().saturating_sub(MOST_SETTLINGS));
    }

    /// The snapshots on the way to the present, for another timeline of this recipe to remember.
    pub fn known_boards(&self) -> Vec<Pattern> {
        let snapshots = self.snapshots.on_the_way(&self.recipe, self.generation());
        // `remember` takes a board to have had all the edits of its generation.
        let has_all_edits = |snapshot: &&Snapshot| {
            snapshot.recipe.steps.len() == self.recipe.steps_by(snapshot.pattern.generation)
        };
        Vec::from_iter(
            snapshots
                .filter(has_all_edits)
                .map(|snapshot| snapshot.pattern.clone()),
        )
    }
}
