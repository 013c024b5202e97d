//! HashLife's tree and its share of the budget: what is reserved, and when garbage is collected.
//!
//! The store's room is what it holds plus what the budget has free, so it shrinks as others take
//! memory. A step stops at three quarters of that. The rest is for the hash tables, which double
//! as they fill, and for the budget's other users, who cannot make the store free its garbage.

use super::future::{HashStep, LeafRule, Limits, Stop};
use crate::engine::Layer;
use crate::host::Instant;
use crate::life::{
    Budget, EMPTY, Error, LeafKind, LiveStates, Memos, NodeArena, PlacedNode, Progress,
    Reservation, Result, Subtree, Summaries, Summary, Tree,
};
use fearless_simd::Level;
use std::sync::Arc;

/// Below this many bytes, garbage is left alone if there is room: the futures in it may be wanted
/// again.
const FIRST_COLLECTION: u64 = 256 << 20;
/// Garbage is collected when the store has grown to this many times what was last kept.
const GROWTH_BETWEEN_COLLECTIONS: u64 = 4;

fn without_headroom(room: u64) -> u64 {
    room / 4 * 3
}

fn with_headroom(bytes: u64) -> u64 {
    bytes.div_ceil(3) * 4
}

pub struct TreeStore {
    /// Shared only while a caller of `Engine::tree` keeps a clone. `memory` pays for the tree, so
    /// the tree holds no reservation of its own.
    tree: Arc<Tree>,
    summaries: Summaries,
    /// Those that count only the live cells, under a rule of more states.
    live_summaries: Summaries,
    memory: Reservation,
    kept_by_last_collection: u64,
}

impl TreeStore {
    pub fn new(leaves: LeafKind, live_states: LiveStates, budget: &Budget) -> Self {
        Self {
            tree: Arc::new(Tree::new(leaves)),
            summaries: Summaries::default(),
            live_summaries: Summaries::counting(Some(live_states)),
            memory: budget.empty_reservation("the pattern"),
            kept_by_last_collection: 0,
        }
    }

    pub fn tree(&self) -> &Arc<Tree> {
        &self.tree
    }

    /// Whoever adds nodes through this must call `settle` afterwards.
    pub fn tree_mut(&mut self) -> &mut Tree {
        Arc::make_mut(&mut self.tree)
    }

    pub fn budget(&self) -> &Budget {
        self.memory.budget()
    }

    pub fn bytes(&self) -> u64 {
        self.tree.arena.memory() + self.bytes_of_summaries()
    }

    fn bytes_of_summaries(&self) -> u64 {
        self.summaries.memory() + self.live_summaries.memory()
    }

    fn forget_summaries(&mut self) {
        self.summaries.clear();
        self.live_summaries.clear();
    }

    /// The size at which a step stops.
    fn most_bytes(&self) -> u64 {
        without_headroom(self.memory.room().min(NodeArena::LARGEST))
    }

    /// Refuses a step that was stopped when the store held `bytes`, unless memory has been freed
    /// since.
    pub fn check_room_for_step(&self, bytes: u64) -> Result<()> {
        if bytes > without_headroom(NodeArena::LARGEST) {
            return Err(Error::too_many_nodes());
        }
        self.memory.check_room(with_headroom(bytes))
    }

    fn reserve(&mut self) -> Result<()> {
        if self.tree.arena.memory() > NodeArena::LARGEST {
            return Err(Error::too_many_nodes());
        }
        self.memory.resize(self.bytes())
    }

    /// Brings the reservation up to date after work that left the cells as they were, so that all
    /// it added can be freed if there is no room for it. Node ids may change.
    pub fn settle(&mut self) {
        let reserved = self.reserve().or_else(|_| {
            self.forget_summaries();
            self.reserve()
        });
        if reserved.is_err() {
            self.collect_garbage(Memos::Free);
        }
    }

    /// A short step ends before it first checks `most_bytes`, so that limit is applied here as
    /// well.
    pub fn collection_is_due(&self) -> bool {
        let kept = self.kept_by_last_collection;
        let least = FIRST_COLLECTION.min(self.memory.room() / 2);
        let usual = least.max(GROWTH_BETWEEN_COLLECTIONS * kept);
        // A collection takes time in proportion to what it keeps, so wait until the store has grown
        // by an eighth.
        let worth_it = kept + kept / 8;
        self.bytes() > usual.min(self.most_bytes()).max(worth_it)
    }

    /// Whether the store is so full that a step would soon be stopped again.
    pub fn is_crowded(&self) -> bool {
        self.bytes() > self.most_bytes() / 2
    }

    /// Node ids change.
    pub fn collect_garbage(&mut self, memos: Memos) {
        self.forget_summaries();
        let tree = self.tree_mut();
        tree.root = tree.arena.collect_garbage(tree.root, memos);
        self.kept_by_last_collection = self.bytes();
        if let Err(error) = self.reserve() {
            log::debug!("HashLife is over its budget after collecting garbage: {error}");
        }
    }

    /// The summary of all the cells.
    pub fn summary(&mut self) -> Summary {
        self.tree.summary(&mut self.summaries)
    }

    /// The cells of a node that are in a layer.
    pub fn count_in(&mut self, placed: PlacedNode, layer: Layer) -> u128 {
        let summaries = match layer {
            Layer::Live => &mut self.live_summaries,
            Layer::Cells | Layer::Changes => &mut self.summaries,
        };
        summaries
            .of(&self.tree.arena, placed.node, placed.level)
            .population
    }

    /// Advances `2^exponent` generations. If it stops short the root is as it was, and the caller
    /// must settle or collect garbage. No node id changes either way.
    pub fn step(
        &mut self,
        rule: &LeafRule,
        simd: Level,
        exponent: u32,
        deadline: Option<Instant>,
        progress: &Progress,
    ) -> Result<(), Stop> {
        let before = self.tree.subtree();
        let limits = Limits {
            progress,
            deadline,
            other_bytes: self.bytes_of_summaries(),
            most_bytes: self.most_bytes(),
            memory: &mut self.memory,
        };
        let tree = Arc::make_mut(&mut self.tree);
        // The result is the middle half, and must hold all that the pattern can reach. Two more
        // levels put the pattern in the middle quarter, an eighth of the side from the result's
        // edge. That eighth, 2^(level - 3), must be at least the length of the step.
        let padded_level = (before.level + 2).max(exponent + 3);
        let mut padded = before;
        while padded.level < padded_level {
            padded = padded.grown(&mut tree.arena);
        }
        let mut step = HashStep::new(&mut tree.arena, rule, simd, exponent, limits);
        let node = step.future(padded.node, padded.level)?;
        tree.set_subtree(Subtree {
            node,
            level: padded.level - 1,
        });
        tree.trim();

        let reserved = self.reserve();
        if reserved.is_err() {
            self.tree_mut().set_subtree(before);
            return Err(Stop::OutOfMemory);
        }
        Ok(())
    }

    /// Takes another tree in place of one that has no live cells. A shared one is copied.
    pub fn replace_empty(&mut self, tree: Arc<Tree>) -> Result<()> {
        debug_assert_eq!(self.tree.root, EMPTY);
        self.collect_garbage(Memos::Free);
        let mut tree = match Arc::try_unwrap(tree) {
            Ok(only) => only,
            Err(shared) => {
                self.memory.resize(shared.arena.memory())?;
                Tree::clone(&shared)
            }
        };
        tree.release_charge();
        self.memory.resize(tree.arena.memory())?;
        self.tree = Arc::new(tree);
        Ok(())
    }

    /// Makes an edit whole or not at all. If there is no room it is tried once more, since undoing
    /// the first try frees all the garbage.
    pub fn edit(&mut self, change: impl Fn(&mut Tree) -> Result<()>) -> Result<()> {
        self.try_edit(&change).or_else(|_| self.try_edit(&change))?;
        if self.tree.root == EMPTY {
            self.collect_garbage(Memos::Free);
        }
        Ok(())
    }

    fn try_edit(&mut self, change: &impl Fn(&mut Tree) -> Result<()>) -> Result<()> {
        let before = self.tree.subtree();
        let outcome = change(self.tree_mut()).and_then(|()| self.reserve());
        if outcome.is_err() {
            self.tree_mut().set_subtree(before);
            self.collect_garbage(Memos::Free);
        }
        outcome
    }
}
