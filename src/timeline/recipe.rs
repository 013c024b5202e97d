//! Where a board came from and what was done to it. Any generation of it is the recipe replayed.

use super::board_file::BoardFile;
use crate::life::{Cells, Ink, Notes, Pattern, Rect, Rule, Soup, TileMap, Topology};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// Names one origin or one step, for as long as the program runs. A later one is greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(u64);

impl Id {
    /// Never the default, which names nothing.
    fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

#[derive(Clone, Debug)]
pub enum Change {
    /// Drawing, erasing and pasting are kept as the cells that they changed, which undoes them too.
    Flip(Arc<TileMap>),
    /// A program's edit, which is never undone or saved, and so need not read the cells under it.
    Paint(Arc<TileMap>, Ink),
    Clear(Rect),
    Fill(Soup),
    Rule(Rule),
    Topology(Topology),
}

#[derive(Clone, Debug)]
pub struct Step {
    id: Id,
    pub generation: u64,
    pub change: Change,
    /// The live cells that a change of board left outside it. That is found out when the step is
    /// first made, which may be after it has joined a recipe.
    cells_cut_off: OnceLock<u128>,
}

impl Step {
    pub fn new(generation: u64, change: Change) -> Arc<Self> {
        Arc::new(Self {
            id: Id::fresh(),
            generation,
            change,
            cells_cut_off: OnceLock::new(),
        })
    }

    pub fn memory(&self) -> u64 {
        let cells = match &self.change {
            Change::Flip(cells) | Change::Paint(cells, _) => Cells::Tiles(cells.clone()).memory(),
            Change::Clear(_) | Change::Fill(_) | Change::Rule(_) | Change::Topology(_) => 0,
        };
        size_of::<Self>() as u64 + cells
    }

    pub fn cells_cut_off(&self) -> u128 {
        self.cells_cut_off.get().copied().unwrap_or(0)
    }

    /// A step always meets the same cells, so a replay has nothing new to note.
    pub fn note_cells_cut_off(&self, count: u128) {
        self.cells_cut_off.get_or_init(|| count);
    }

    /// Whether it changes how the board runs, and not what is drawn on it.
    pub fn is_setting(&self) -> bool {
        matches!(self.change, Change::Rule(_) | Change::Topology(_))
    }
}

/// Whether the pattern that a board began as could be had again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Provenance {
    /// A file, a built-in pattern, a soup or an empty board.
    Reproducible,
    /// Text that was pasted or piped in, of which we may have the only copy.
    OnlyCopy,
}

#[derive(Clone, Debug)]
pub struct Recipe {
    board_id: Id,
    pub origin: Arc<Pattern>,
    pub provenance: Provenance,
    /// The name of the file that it was opened from. An old save has no more of it than that.
    pub origin_file_name: Option<Arc<str>>,
    /// Every state of the board shares it, since Undo does not take a save back.
    file: Arc<Mutex<Option<BoardFile>>>,
    /// What the save or the run that it comes from was called under Saves.
    pub earlier_name: Option<Arc<str>>,
    /// The notes that the user has written or agreed to. They hold at every generation.
    own_notes: Option<(Id, Arc<Notes>)>,
    /// In the order made, which is also the order of their generations. A step always follows the
    /// steps that it was made after. Each state of Undo has a list of its own, so they are shared.
    pub steps: Vec<Arc<Step>>,
}

/// Tells one recipe from every other. What is worked out from a board is keyed on this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version {
    /// Stays the same through edits, and changes when the board is replaced.
    pub board: Id,
    last_step: Option<Id>,
    pub own_notes: Option<Id>,
}

impl Version {
    /// It stays the same when only the notes change.
    pub fn of_cells(self) -> Self {
        Self {
            own_notes: None,
            ..self
        }
    }
}

/// The names and generations of a recipe's parts, without the memory of their cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lineage {
    board_id: Id,
    steps: Vec<(Id, u64)>,
}

/// A state to come back to.
#[derive(Clone, Debug)]
pub struct Mark {
    pub recipe: Recipe,
    pub generation: u64,
}

impl Recipe {
    pub fn new(origin: Pattern) -> Self {
        Self::with_provenance(origin, Provenance::Reproducible)
    }

    pub fn with_provenance(origin: Pattern, provenance: Provenance) -> Self {
        Self {
            board_id: Id::fresh(),
            origin: Arc::new(origin),
            provenance,
            origin_file_name: None,
            file: Arc::default(),
            earlier_name: None,
            own_notes: None,
            steps: Vec::new(),
        }
    }

    pub fn version(&self) -> Version {
        let last_step = self.steps.last().map(|step| step.id);
        Version {
            board: self.board_id,
            last_step,
            own_notes: self.own_notes.as_ref().map(|&(id, _)| id),
        }
    }

    pub fn opened_from(mut self, path: &Path) -> Self {
        self.origin_file_name = file_name_of(path);
        self.set_file(BoardFile::holding(
            self.version(),
            self.origin.generation,
            path,
        ));
        self
    }

    pub fn file(&self) -> Option<BoardFile> {
        self.file.lock().clone()
    }

    pub fn set_file(&self, file: BoardFile) {
        *self.file.lock() = Some(file);
    }

    pub fn file_name(&self) -> Option<Arc<str>> {
        let present = self.file().and_then(|file| file_name_of(&file.path));
        present.or_else(|| self.origin_file_name.clone())
    }

    /// Whether it has anything of the user's that is in no file. Running is no such change.
    pub fn has_unsaved_changes(&self) -> bool {
        match self.file() {
            Some(file) => file.version != Some(self.version()),
            None => self.is_edited() || self.provenance == Provenance::OnlyCopy,
        }
    }

    pub fn is_edited(&self) -> bool {
        !self.steps.is_empty() || self.own_notes.is_some()
    }

    /// Whether it is a soup in which nothing has been changed but the rule.
    pub fn is_soup(&self) -> bool {
        let is_rule = |step: &Arc<Step>| matches!(step.change, Change::Rule(_));
        let is_users_own = self.own_notes.is_some() || self.file().is_some();
        self.origin.seed().is_some() && self.steps.iter().all(is_rule) && !is_users_own
    }

    /// The generation of the last step, or else the first.
    pub fn last_change(&self) -> u64 {
        self.steps
            .last()
            .map_or(self.origin.generation, |step| step.generation)
    }

    pub fn began_blank(&self) -> bool {
        self.origin.cells.tile_count() == 0
    }

    pub fn is_blank(&self) -> bool {
        self.began_blank() && !self.is_edited()
    }

    pub fn own_notes(&self) -> Option<&Notes> {
        self.own_notes.as_ref().map(|(_, notes)| &**notes)
    }

    pub fn set_notes(&mut self, notes: Notes) {
        self.own_notes = Some((Id::fresh(), Arc::new(notes)));
    }

    /// Whether the first `steps` steps make it another pattern than it began as.
    pub fn is_altered_by(&self, steps: usize) -> bool {
        let alters = |step: &Arc<Step>| {
            !matches!(step.change, Change::Topology(_)) || step.cells_cut_off() > 0
        };
        self.steps[..steps].iter().any(alters)
    }

    /// The run's first generation with what was drawn in it, under this rule and on this board.
    pub fn restarted_with(&self, rule: Rule, topology: Topology) -> Self {
        let first_generation = self.origin.generation;
        let mut start = self.cut(self.steps_by(first_generation));
        let mut first_rule = self.origin.rule;
        let mut first_topology = self.origin.topology;
        for step in &start.steps {
            match step.change {
                Change::Rule(rule) => first_rule = rule,
                Change::Topology(topology) => first_topology = topology,
                Change::Flip(_) | Change::Paint(..) | Change::Clear(_) | Change::Fill(_) => {}
            }
        }
        let mut changes = Vec::new();
        if topology != first_topology {
            changes.push(Change::Topology(topology));
        }
        if !rule.is_written_as(first_rule) {
            changes.push(Change::Rule(rule));
        }
        // The board between the two changes must be one that its rule runs on.
        if first_rule.check_board(topology).is_err() {
            changes.reverse();
        }
        let steps = changes
            .into_iter()
            .map(|change| Step::new(first_generation, change));
        start.steps.extend(steps);
        start
    }

    /// The notes to show and to export after the first `steps` steps.
    pub fn notes_after(&self, steps: usize) -> Notes {
        if self.own_notes.is_none() && !self.is_altered_by(steps) {
            return self.origin.notes.clone();
        }
        self.notes_once_altered()
    }

    pub fn notes_once_altered(&self) -> Notes {
        if let Some(notes) = self.own_notes() {
            return notes.clone();
        }
        let mut notes = self.origin.notes.clone();
        notes.mark_as_altered();
        notes
    }

    pub fn lineage(&self) -> Lineage {
        let steps = self.steps.iter().map(|step| (step.id, step.generation));
        Lineage {
            board_id: self.board_id,
            steps: steps.collect(),
        }
    }

    /// How many steps a board at this generation has been through.
    pub fn steps_by(&self, generation: u64) -> usize {
        self.steps
            .partition_point(|step| step.generation <= generation)
    }

    /// The recipe of a board that has been through the first `steps` steps.
    pub fn cut(&self, steps: usize) -> Self {
        let mut cut = self.clone();
        cut.steps.truncate(steps);
        cut.steps.shrink_to_fit();
        cut
    }

    /// The memory that a clone of it takes.
    pub fn bytes_unshared(&self) -> u64 {
        size_of_val(self.steps.as_slice()) as u64
    }

    /// How many steps both start with; none if their origins differ.
    pub fn shared_steps(&self, other: &Self) -> Option<usize> {
        if self.board_id != other.board_id {
            return None;
        }
        let pairs = self.steps.iter().zip(&other.steps);
        Some(
            pairs
                .take_while(|(ours, theirs)| ours.id == theirs.id)
                .count(),
        )
    }

    /// Whether it is `other`, with or without more steps.
    pub fn extends(&self, other: &Self) -> bool {
        self.shared_steps(other) == Some(other.steps.len())
    }

    /// Whether a board that has been through `steps` of these and is at `generation` lies on the
    /// way to `target`.
    pub fn passes(&self, steps: usize, generation: u64, target: u64) -> bool {
        let skipped_a_step = self
            .steps
            .get(steps)
            .is_some_and(|next| next.generation < generation);
        generation <= target && !skipped_a_step
    }
}

fn file_name_of(path: &Path) -> Option<Arc<str>> {
    path.file_name().map(|name| name.to_string_lossy().into())
}

impl Lineage {
    pub fn is_same_board(&self, other: &Self) -> bool {
        self.board_id == other.board_id
    }

    /// Whether it is `other`, with or without more steps.
    pub fn extends(&self, other: &Self) -> bool {
        self.is_same_board(other) && self.steps.starts_with(&other.steps)
    }

    /// The first generation whose cells may differ between the two; none if they are the same.
    pub fn first_difference(&self, other: &Self) -> Option<u64> {
        if !self.is_same_board(other) {
            return Some(0);
        }
        let pairs = self.steps.iter().zip(&other.steps);
        let shared = pairs.take_while(|(ours, theirs)| ours == theirs).count();
        let first_unshared = [self.steps.get(shared), other.steps.get(shared)];
        first_unshared
            .into_iter()
            .flatten()
            .map(|&(_, generation)| generation)
            .min()
    }
}

impl Mark {
    /// The recipe's first generation.
    pub fn start_of(recipe: Recipe) -> Self {
        let generation = recipe.origin.generation;
        Self { recipe, generation }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.recipe.version() == other.recipe.version() && self.generation == other.generation
    }
}

#[cfg(test)]
impl Recipe {
    /// The same recipe with one more step.
    pub fn edited_at(&self, generation: u64) -> Self {
        let mut edited = self.clone();
        edited
            .steps
            .push(Step::new(generation, Change::Rule(Rule::LIFE)));
        edited
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recipe_cut_back_has_its_old_version() {
        let before = Recipe::new(Pattern::default()).edited_at(3);
        let after = before.edited_at(5);
        assert_ne!(after.version(), before.version());
        assert_eq!(after.cut(1).version(), before.version());
    }

    #[test]
    fn equal_patterns_are_different_boards() {
        let first = Recipe::new(Pattern::default());
        let second = Recipe::new(Pattern::default());
        assert_eq!(first.shared_steps(&second), None);
    }

    #[test]
    fn two_branches_differ_from_the_earlier_of_their_edits() {
        let trunk = Recipe::new(Pattern::default()).edited_at(3);
        let early = trunk.edited_at(7).lineage();
        let late = trunk.edited_at(9).lineage();
        assert_eq!(late.first_difference(&early), Some(7));
        assert_eq!(trunk.lineage().first_difference(&late), Some(9));
        assert_eq!(late.first_difference(&late), None);
    }

    #[test]
    fn a_board_that_ran_past_an_edit_is_not_on_the_way() {
        let recipe = Recipe::new(Pattern::default()).edited_at(5);
        assert!(recipe.passes(0, 5, 9));
        assert!(!recipe.passes(0, 6, 9));
        assert!(recipe.passes(1, 6, 9));
        assert!(!recipe.passes(1, 10, 9));
    }
}
