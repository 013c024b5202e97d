//! Copies of past boards, which only make replays short. They thin out with age.

use super::recipe::Recipe;
use crate::engine::Board;
use crate::host::{Duration, Instant, TimeShare};
use crate::life::{Budget, Pattern, Size};

const MOST_SNAPSHOTS: usize = 32;
const SHARE_FOR_GOING_BACK: TimeShare = TimeShare::one_in(20);
const SHORTEST_INTERVAL: Duration = Duration::from_millis(60);
/// The same two for a run that never goes back, and so gains nothing unless its device is lost.
const SHARE_FOR_RECOVERY: TimeShare = TimeShare::one_in(100);
const SHORTEST_RECOVERY_INTERVAL: Duration = Duration::from_secs(5);
/// Roughly what a copy from a device takes for each cell of the board.
const SECONDS_PER_COPIED_CELL: f64 = 1e-9;

/// Which copies of its board a timeline keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SnapshotPolicy {
    /// For a board that shares its budget with another, which could not ask for the memory back.
    Never,
    /// Only the latest, and only of a board on a device, in case that is lost.
    ForRecovery,
    /// Enough to make the way back short, within this much memory.
    ForGoingBack { most_bytes: u64 },
}

pub struct Snapshot {
    /// Exactly the steps that the board had been through.
    pub recipe: Recipe,
    pub pattern: Pattern,
}

impl Snapshot {
    fn generation(&self) -> u64 {
        self.pattern.generation
    }

    fn bytes(&self) -> u64 {
        self.pattern.cells.memory()
    }

    /// Whether one of the two comes before the other in one run.
    fn is_related_to(&self, other: &Self) -> bool {
        self.recipe.extends(&other.recipe) || other.recipe.extends(&self.recipe)
    }
}

pub struct Snapshots {
    policy: SnapshotPolicy,
    kept: Vec<Snapshot>,
    /// For all of them together.
    most_bytes: u64,
    /// What that was before anybody asked for room.
    allowance: u64,
    /// Since the last snapshot.
    time: TimeShare,
}

impl Snapshots {
    pub fn new(policy: SnapshotPolicy, budget: &Budget) -> Self {
        let (most_bytes, time) = match policy {
            SnapshotPolicy::Never => (0, SHARE_FOR_RECOVERY),
            SnapshotPolicy::ForRecovery => (budget.limit(), SHARE_FOR_RECOVERY),
            SnapshotPolicy::ForGoingBack { most_bytes } => (most_bytes, SHARE_FOR_GOING_BACK),
        };
        Self {
            policy,
            kept: Vec::new(),
            most_bytes,
            allowance: most_bytes,
            time,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    /// Drops them all for somebody who needs the memory, and keeps fewer from now on, so that the
    /// same need does not come back at once.
    pub fn make_room(&mut self) {
        self.kept.clear();
        self.most_bytes /= 2;
    }

    pub fn take_all(&mut self) -> Vec<Snapshot> {
        std::mem::take(&mut self.kept)
    }

    /// For a new board, which may leave more room than the old one did.
    pub fn restore_allowance(&mut self) {
        self.most_bytes = self.allowance;
    }

    pub fn add_stepping_time(&mut self, stepping: Duration) {
        self.time.add_main_work(stepping);
    }

    /// `size_at_risk` is the board's, if it is on a device that may be lost.
    pub fn is_due(&self, size_at_risk: Option<Size>) -> bool {
        let stepping = self.time.main_work();
        let is_worthwhile = match (self.policy, size_at_risk) {
            (SnapshotPolicy::ForGoingBack { .. }, _) => stepping >= SHORTEST_INTERVAL,
            (SnapshotPolicy::Never, _) | (SnapshotPolicy::ForRecovery, None) => false,
            // The cost is judged beforehand, so that a short run on a huge board makes no copy.
            (SnapshotPolicy::ForRecovery, Some(size)) => {
                let cost = Duration::from_secs_f64(size.area() as f64 * SECONDS_PER_COPIED_CELL);
                stepping >= SHORTEST_RECOVERY_INTERVAL && self.time.can_afford(cost)
            }
        };
        self.most_bytes > 0 && is_worthwhile && self.time.is_paid_up()
    }

    /// A copy that is small enough for there to be several.
    pub fn copy_of(&self, board: &mut Board) -> Option<Pattern> {
        board.snapshot_if_under(self.most_bytes / 4)
    }

    pub fn take(&mut self, board: &mut Board, recipe: Recipe) {
        let start = Instant::now();
        if let Some(pattern) = self.copy_of(board) {
            if self.policy == SnapshotPolicy::ForRecovery {
                self.kept.clear();
            }
            self.keep(Snapshot { recipe, pattern });
        }
        self.time.restart_owing(start.elapsed());
    }

    /// Adds a snapshot, which is always kept, and drops older ones until the count and the bytes
    /// are inside their limits. Those of a board or a branch that has been left go first. The rest
    /// are thinned so that they stay dense near the new one and sparse far from it.
    pub fn keep(&mut self, new: Snapshot) {
        self.kept.sort_by_key(Snapshot::generation);
        let room = self.most_bytes.saturating_sub(new.bytes());
        while self.kept.len() >= MOST_SNAPSHOTS || self.bytes() > room {
            let abandoned = self.kept.iter().position(|old| !old.is_related_to(&new));
            let dropped = abandoned.unwrap_or_else(|| self.least_useful(new.generation()));
            self.kept.remove(dropped);
        }
        self.kept.push(new);
    }

    fn bytes(&self) -> u64 {
        self.kept.iter().map(Snapshot::bytes).sum()
    }

    /// The one whose loss leaves the smallest gap for its age. `kept` is in order, and not empty.
    fn least_useful(&self, now: u64) -> usize {
        let gap_for_age = |index: usize| {
            let before = self.kept[..index].last().map_or(0, Snapshot::generation);
            let after = self.kept.get(index + 1).map_or(now, Snapshot::generation);
            let age = now.abs_diff(self.kept[index].generation());
            after.abs_diff(before) as f64 / (age as f64 + 1.0)
        };
        (0..self.kept.len())
            .min_by(|&a, &b| gap_for_age(a).total_cmp(&gap_for_age(b)))
            .unwrap_or(0)
    }

    /// Those that a replay to a generation of a recipe would pass.
    pub fn on_the_way(&self, recipe: &Recipe, target: u64) -> impl Iterator<Item = &Snapshot> {
        self.kept.iter().filter(move |old| {
            recipe.extends(&old.recipe)
                && recipe.passes(old.recipe.steps.len(), old.generation(), target)
        })
    }

    /// The latest of those.
    pub fn best(&self, recipe: &Recipe, target: u64) -> Option<&Snapshot> {
        self.on_the_way(recipe, target)
            .max_by_key(|old| (old.generation(), old.recipe.steps.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Cell, TILE_BYTES};

    /// A snapshot of one tile.
    fn snapshot(recipe: &Recipe, generation: u64) -> Snapshot {
        let pattern = Pattern {
            generation,
            ..Pattern::from_cells([Cell::new(0, 0)]).unwrap()
        };
        Snapshot {
            recipe: recipe.clone(),
            pattern,
        }
    }

    fn best_generation(snapshots: &Snapshots, recipe: &Recipe, target: u64) -> Option<u64> {
        snapshots.best(recipe, target).map(Snapshot::generation)
    }

    fn for_going_back(most_bytes: u64) -> Snapshots {
        Snapshots::new(
            SnapshotPolicy::ForGoingBack { most_bytes },
            &Budget::unlimited(),
        )
    }

    #[test]
    fn the_way_back_is_never_much_longer_than_the_distance_gone_back() {
        let recipe = Recipe::new(Pattern::default());
        let mut snapshots = for_going_back(u64::MAX);
        for generation in 1..=10_000 {
            snapshots.keep(snapshot(&recipe, generation));
        }
        assert_eq!(snapshots.kept.len(), MOST_SNAPSHOTS);
        for distance in [1, 10, 100, 1000, 5000] {
            let target = 10_000 - distance;
            let replay = target - best_generation(&snapshots, &recipe, target).unwrap_or(0);
            assert!(replay <= distance, "{replay} to go back {distance}");
        }
    }

    #[test]
    fn those_of_another_board_make_room_first() {
        let old = Recipe::new(Pattern::default());
        let new = Recipe::new(Pattern::default());
        let mut snapshots = for_going_back(2 * TILE_BYTES);
        snapshots.keep(snapshot(&new, 1));
        snapshots.keep(snapshot(&old, 500));
        snapshots.keep(snapshot(&new, 2));
        assert_eq!(best_generation(&snapshots, &old, 500), None);
        assert_eq!(best_generation(&snapshots, &new, 1), Some(1));
    }

    #[test]
    fn one_taken_after_the_generation_of_a_later_edit_is_not_used() {
        let recipe = Recipe::new(Pattern::default());
        let mut snapshots = for_going_back(u64::MAX);
        snapshots.keep(snapshot(&recipe, 10));
        snapshots.keep(snapshot(&recipe, 30));
        assert_eq!(
            best_generation(&snapshots, &recipe.edited_at(20), 40),
            Some(10)
        );
    }

    #[test]
    fn a_copy_for_recovery_is_due_only_on_a_device_and_later_for_a_larger_board() {
        let board_of = |side| Some(Size::square(side));
        let mut snapshots = Snapshots::new(SnapshotPolicy::ForRecovery, &Budget::new(1));
        snapshots.add_stepping_time(Duration::from_mins(1));
        assert!(snapshots.is_due(board_of(16_384)));
        assert!(!snapshots.is_due(None));
        assert!(!snapshots.is_due(board_of(65_536)));
    }

    #[test]
    fn an_allowance_that_was_given_up_comes_back() {
        let mut snapshots = for_going_back(1);
        snapshots.add_stepping_time(SHORTEST_INTERVAL);
        snapshots.make_room();
        assert!(!snapshots.is_due(None));
        snapshots.restore_allowance();
        assert!(snapshots.is_due(None));
    }

    #[test]
    fn one_is_due_only_after_enough_stepping() {
        let mut snapshots = for_going_back(1);
        snapshots.add_stepping_time(SHORTEST_INTERVAL / 2);
        assert!(!snapshots.is_due(None));
        snapshots.add_stepping_time(SHORTEST_INTERVAL / 2);
        assert!(snapshots.is_due(None));
    }
}
