//! The states that Undo and Redo lead to.

use crate::timeline::Mark;

const MOST_UNDOS: usize = 1000;

/// What a move from one state to another means for Undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UndoRole {
    /// Only the generation changes, which is not something to undo.
    None,
    /// A new action, which Undo takes back.
    Undoable,
    Undo,
    Redo,
    /// An Undo that Redo does not bring back.
    Retract,
}

pub struct UndoStacks {
    undos: Vec<Mark>,
    redos: Vec<Mark>,
    /// The limit on the total memory of the states' lists of steps and of their first patterns,
    /// which are kept for as long as Undo can reach them.
    most_bytes: u64,
}

impl UndoStacks {
    pub fn new(most_bytes: u64) -> Self {
        Self {
            undos: Vec::new(),
            redos: Vec::new(),
            most_bytes,
        }
    }

    pub fn next_undo(&self) -> Option<&Mark> {
        self.undos.last()
    }

    pub fn next_redo(&self) -> Option<&Mark> {
        self.redos.last()
    }

    /// Records that the board has left `before`.
    pub fn record(&mut self, role: UndoRole, before: Mark) {
        match role {
            UndoRole::None => {}
            UndoRole::Undoable => {
                self.undos.push(before);
                self.redos.clear();
                self.drop_oldest();
            }
            UndoRole::Undo => {
                self.undos.pop();
                self.redos.push(before);
            }
            UndoRole::Redo => {
                self.redos.pop();
                self.undos.push(before);
            }
            UndoRole::Retract => {
                self.undos.pop();
            }
        }
    }

    /// The last action can always be undone, however much memory it takes.
    fn drop_oldest(&mut self) {
        while self.undos.len() > 1 && self.is_too_large() {
            self.undos.remove(0);
        }
    }

    fn is_too_large(&self) -> bool {
        let boards = self
            .undos
            .chunk_by(|a, b| a.recipe.version().board == b.recipe.version().board);
        let origins = boards.map(|marks| marks[0].recipe.origin.cells.memory());
        let lists = self.undos.iter().map(|mark| mark.recipe.bytes_unshared());
        let bytes: u64 = origins.chain(lists).sum();
        self.undos.len() > MOST_UNDOS || bytes > self.most_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Cell, Pattern, TILE_BYTES};
    use crate::timeline::Recipe;

    fn new_board_at(generation: u64) -> Mark {
        let recipe = Recipe::new(Pattern::from_cells([Cell::new(0, 0)]).unwrap());
        Mark { recipe, generation }
    }

    #[test]
    fn a_new_action_leaves_nothing_to_redo() {
        let mut stacks = UndoStacks::new(u64::MAX);
        stacks.record(UndoRole::Undoable, new_board_at(1));
        stacks.record(UndoRole::Undo, new_board_at(2));
        assert_eq!(stacks.next_redo().map(|mark| mark.generation), Some(2));
        stacks.record(UndoRole::Undoable, new_board_at(1));
        assert!(stacks.next_redo().is_none());
    }

    #[test]
    fn a_board_with_many_edits_keeps_fewer_states() {
        let mut stacks = UndoStacks::new(10_000);
        let mut recipe = Recipe::new(Pattern::default());
        for generation in 0..300 {
            recipe = recipe.edited_at(generation);
            let recipe = recipe.clone();
            stacks.record(UndoRole::Undoable, Mark { recipe, generation });
        }
        // Each of the last lists has nearly 300 pointers of 8 bytes.
        assert_eq!(stacks.undos.len(), 4);
    }

    #[test]
    fn the_oldest_boards_go_when_memory_is_short_but_never_the_last() {
        for (bytes, expected) in [(2 * TILE_BYTES, vec![3, 4]), (0, vec![4])] {
            let mut stacks = UndoStacks::new(bytes);
            for generation in 1..=4 {
                stacks.record(UndoRole::Undoable, new_board_at(generation));
            }
            let left: Vec<u64> = stacks.undos.iter().map(|mark| mark.generation).collect();
            assert_eq!(left, expected);
        }
    }
}
