//! Copies of past boards, which only make replays short. They thin out with age.

use super::recipe::Recipe;
use crate::engine::{Board, EngineKind};
use crate::life::{Pattern, TILE_BYTES};
use std::time::{Duration, Instant};

const MOST_SNAPSHOTS: usize = 32;
/// Stepping goes on this many times as long as a snapshot takes before the next is made.
const STEPPING_PER_SNAPSHOT: u32 = 20;
const SHORTEST_INTERVAL: Duration = Duration::from_millis(60);

pub struct Snapshot {
    /// Exactly the steps that the board had been through.
    pub recipe: Recipe,
    pub pattern: Pattern,
}

pub struct Snapshots {
    kept: Vec<Snapshot>,
    budget: u64,
    /// What a replay from the last snapshot would take.
    effort: Duration,
    interval: Duration,
}

/// About what a copy of the board takes, where that can be told without making one.
pub fn snapshot_bytes(board: &mut Board) -> Option<u64> {
    let count = board
        .count()
        .ok()
        .filter(|_| board.kind() == EngineKind::Gpu)?;
    Some(count.most_tiles() * TILE_BYTES)
}

impl Snapshots {
    pub fn new(budget: u64) -> Self {
        Self {
            kept: Vec::new(),
            budget,
            effort: Duration::ZERO,
            interval: SHORTEST_INTERVAL,
        }
    }

    /// Notes some stepping, and says whether it is time for a snapshot.
    pub fn is_due_after(&mut self, stepping: Duration) -> bool {
        self.effort += stepping;
        self.budget > 0 && self.effort >= self.interval
    }

    /// None if it would take too much of the budget.
    pub fn copy_of(&self, board: &mut Board) -> Option<Pattern> {
        let largest = self.budget / 4;
        let fits = snapshot_bytes(board).is_none_or(|bytes| bytes <= largest);
        fits.then(|| {
            board
                .snapshot_within(&board.setup().budget.part(largest))
                .ok()
        })?
        .filter(|pattern| pattern.cells.memory() <= largest)
    }

    pub fn take(&mut self, board: &mut Board, recipe: Recipe) {
        let start = Instant::now();
        if let Some(pattern) = self.copy_of(board) {
            self.keep(Snapshot { recipe, pattern });
        }
        (self.effort, self.interval) = (
            Duration::ZERO,
            SHORTEST_INTERVAL.max(start.elapsed() * STEPPING_PER_SNAPSHOT),
        );
    }

    pub fn keep(&mut self, snapshot: Snapshot) {
        let now = snapshot.pattern.generation;
        // Those of a board that has been left go first.
        let is_stale = |old: &Snapshot| {
            snapshot
                .recipe
                .shared_steps(&old.recipe)
                .is_none_or(|shared| {
                    shared < old.recipe.steps.len().min(snapshot.recipe.steps.len())
                })
        };
        self.kept
            .sort_by_cached_key(|old| (!is_stale(old), old.pattern.generation));
        let mut stale = self.kept.iter().filter(|old| is_stale(old)).count();
        let room = self.budget.saturating_sub(snapshot.pattern.cells.memory());
        while !self.kept.is_empty()
            && (self.kept.len() >= MOST_SNAPSHOTS
                || self
                    .kept
                    .iter()
                    .map(|old| old.pattern.cells.memory())
                    .sum::<u64>()
                    > room)
        {
            // Then the one whose loss leaves the smallest gap for its age.
            let generation = |index: usize| {
                self.kept
                    .get(index)
                    .map_or(now, |old| old.pattern.generation)
            };
            let loss = |index: usize| {
                generation(index + 1).abs_diff(index.checked_sub(1).map_or(0, generation)) as f64
                    / (now.abs_diff(generation(index)) as f64 + 1.0)
            };
            let cheapest = (0..self.kept.len())
                .min_by(|&a, &b| loss(a).total_cmp(&loss(b)))
                .filter(|_| stale == 0);
            self.kept.remove(cheapest.unwrap_or(0));
            stale = stale.saturating_sub(1);
        }
        self.kept.push(snapshot);
    }

    /// The latest one on the way to a generation of a recipe.
    pub fn best(&self, recipe: &Recipe, target: u64) -> Option<&Snapshot> {
        let on_the_way = |old: &&Snapshot| {
            let steps = old.recipe.steps.len();
            recipe.shared_steps(&old.recipe) == Some(steps)
                && recipe.passes(steps, old.pattern.generation, target)
        };
        self.kept
            .iter()
            .filter(on_the_way)
            .max_by_key(|old| (old.pattern.generation, old.recipe.steps.len()))
    }
}
