//! The future of a node. Nothing travels faster than a cell a generation, so a square of side 4n
//! decides its middle square of side 2n for n generations:
//!
//! ```text
//!   +---+---+---+---+     nine overlapping squares of half the side
//!   |   |   |   |   |     each give their own future,
//!   +---+---+---+---+
//!   |   | # | # |   |     those make four squares,
//!   +---+---+---+---+
//!   |   | # | # |   |     and their futures are the four quarters (#) of the result.
//!   +---+---+---+---+
//!   |   |   |   |   |     Equal squares are one node, so each is worked out once.
//!   +---+---+---+---+
//! ```

use super::state_leaves::{middle_of_state_leaves, step_state_leaves};
use crate::engine::simd::{Logic, PATCH_ROWS, Patch, Walls};
use crate::engine::transition::Transition;
use crate::host::Instant;
use crate::life::{
    EMPTY, LEAF_LEVEL, Leaf, LeafKind, NodeArena, NodeId, Progress, Reservation, Rule,
    STATE_LEAF_LEVEL,
};
use fearless_simd::{Level, Simd, dispatch};
use std::sync::Arc;

/// Nodes of 64×64 cells are stepped directly.
const PATCH_LEVEL: u32 = 6;
/// Interpreted rules are slower than a cache look-up, so they also memoise nodes of 32×32 cells.
const SMALL_PATCH_LEVEL: u32 = 5;
const LEAF_SIDE: usize = 1 << LEAF_LEVEL;
/// The clock, the cancel flag and the budget are checked once in this many computed nodes.
const NODES_BETWEEN_CHECKS: u32 = 256;

// The corners of a node, as indices of its children.
const NW: usize = 0;
const NE: usize = 1;
const SW: usize = 2;
const SE: usize = 3;

/// How the lowest nodes are stepped.
pub enum LeafRule {
    Bits(Logic),
    States(Arc<Transition>),
}

impl LeafRule {
    pub fn new(rule: Rule) -> Self {
        if rule.is_two_state() {
            Self::Bits(Logic::new(rule))
        } else {
            Self::States(Transition::of(rule))
        }
    }

    pub fn leaf_kind(&self) -> LeafKind {
        match self {
            Self::Bits(_) => LeafKind::Bits,
            Self::States(_) => LeafKind::States,
        }
    }
}

/// Why a step was left unfinished. What it had memoised is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Cancelled,
    OutOfTime,
    OutOfMemory,
}

/// What a step may take, and how it is stopped.
pub struct Limits<'a> {
    pub progress: &'a Progress,
    pub deadline: Option<Instant>,
    /// The reservation, which the step resizes as the arena grows.
    pub memory: &'a mut Reservation,
    /// What the reservation pays for besides the arena.
    pub other_bytes: u64,
    pub most_bytes: u64,
}

impl Limits<'_> {
    fn check(&mut self, arena: &NodeArena) -> Result<(), Stop> {
        if self.progress.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        let bytes = arena.memory() + self.other_bytes;
        if bytes > self.most_bytes {
            return Err(Stop::OutOfMemory);
        }
        self.memory.resize(bytes).map_err(|_| Stop::OutOfMemory)?;
        if let Some(deadline) = self.deadline
            && Instant::now() > deadline
        {
            return Err(Stop::OutOfTime);
        }
        Ok(())
    }
}

/// One step of `2^exponent` generations.
pub struct HashStep<'a> {
    arena: &'a mut NodeArena,
    rule: &'a LeafRule,
    simd: Level,
    patch: Patch,
    exponent: u32,
    limits: Limits<'a>,
    nodes_computed: u32,
}

/// A memo is keyed by the length of its step. The arena keeps key 0 for itself.
#[inline]
fn memo_key(exponent: u32) -> u8 {
    exponent as u8 + 1
}

/// A node decides its middle for as many generations as a quarter of its side.
#[inline]
fn longest_exponent(level: u32) -> u32 {
    level - 2
}

impl<'a> HashStep<'a> {
    pub fn new(
        arena: &'a mut NodeArena,
        rule: &'a LeafRule,
        simd: Level,
        exponent: u32,
        limits: Limits<'a>,
    ) -> Self {
        Self {
            arena,
            rule,
            simd,
            patch: Patch::default(),
            exponent,
            limits,
            nodes_computed: 0,
        }
    }

    /// The middle half of a node after min(2^exponent, side/4) generations.
    #[inline]
    pub fn future(&mut self, node: NodeId, level: u32) -> Result<NodeId, Stop> {
        if node == EMPTY {
            return Ok(EMPTY);
        }
        let exponent = self.exponent.min(longest_exponent(level));
        match self.arena.memo(node, memo_key(exponent)) {
            Some(known) => Ok(known),
            None => self.compute(node, level, exponent),
        }
    }

    /// Works out a future that is not memoised, as the diagram above shows, and memoises it.
    fn compute(&mut self, node: NodeId, level: u32, exponent: u32) -> Result<NodeId, Stop> {
        self.nodes_computed = self.nodes_computed.wrapping_add(1);
        if self.nodes_computed.is_multiple_of(NODES_BETWEEN_CHECKS) {
            self.limits.check(self.arena)?;
        }
        let quarters = self.arena.children(node);
        let future = match self.rule {
            LeafRule::Bits(logic) if level <= PATCH_LEVEL => {
                self.future_of_bits(logic, quarters, level, exponent)?
            }
            LeafRule::States(transition) if level == STATE_LEAF_LEVEL + 1 => {
                let leaves = quarters.map(|leaf| self.arena.rows(leaf));
                self.arena
                    .leaf(step_state_leaves(transition, leaves, exponent))
            }
            _ => self.future_of_parts(quarters, level, exponent)?,
        };
        self.arena.set_memo(node, memo_key(exponent), future);
        Ok(future)
    }

    #[inline(always)]
    fn future_of_bits(
        &mut self,
        logic: &Logic,
        quarters: [NodeId; 4],
        level: u32,
        exponent: u32,
    ) -> Result<NodeId, Stop> {
        if level == SMALL_PATCH_LEVEL {
            return Ok(dispatch!(self.simd, simd => self.step_small_patch(simd, logic, quarters)));
        }
        if exponent == longest_exponent(level) && matches!(logic, Logic::Gates(_)) {
            return self.future_of_parts(quarters, level, exponent);
        }
        let leaves = quarters.map(|quarter| self.arena.children(quarter));
        let children =
            dispatch!(self.simd, simd => self.step_patch(simd, logic, leaves, 1 << exponent));
        Ok(self.arena.branch(children))
    }

    #[inline(always)]
    fn future_of_parts(
        &mut self,
        quarters: [NodeId; 4],
        level: u32,
        exponent: u32,
    ) -> Result<NodeId, Stop> {
        let sixteenths = quarters.map(|quarter| self.arena.children(quarter));
        let mut nine = self.overlapping_squares(quarters, sixteenths);
        for square in &mut nine {
            *square = self.future(*square, level - 1)?;
        }
        let groups = groups_of_four(nine);
        let children = if exponent == longest_exponent(level) {
            self.second_half_of_step(groups, level - 1)?
        } else if level == STATE_LEAF_LEVEL + 2 {
            groups.map(|group| {
                let leaves = group.map(|leaf| self.arena.rows(leaf));
                self.arena.leaf(middle_of_state_leaves(leaves))
            })
        } else {
            // The nine futures have advanced by the whole step already.
            self.middles(groups)
        };
        Ok(self.arena.branch(children))
    }

    /// The nine squares of half a node's side, row by row.
    #[inline(always)]
    fn overlapping_squares(
        &mut self,
        quarters: [NodeId; 4],
        [nw, ne, sw, se]: [[NodeId; 4]; 4],
    ) -> [NodeId; 9] {
        let [north, west, centre, east, south] = self.arena.branches([
            [nw[NE], ne[NW], nw[SE], ne[SW]],
            [nw[SW], nw[SE], sw[NW], sw[NE]],
            [nw[SE], ne[SW], sw[NE], se[NW]],
            [ne[SW], ne[SE], se[NW], se[NE]],
            [sw[NE], se[NW], sw[SE], se[SW]],
        ]);
        let [nw, ne, sw, se] = quarters;
        [nw, north, ne, west, centre, east, sw, south, se]
    }

    /// The future of the square that each group makes.
    #[inline(always)]
    fn second_half_of_step(
        &mut self,
        groups: [[NodeId; 4]; 4],
        level: u32,
    ) -> Result<[NodeId; 4], Stop> {
        let mut squares = self.arena.branches(groups);
        for square in &mut squares {
            *square = self.future(*square, level)?;
        }
        Ok(squares)
    }

    /// The middle half, as it is now, of the square that each group makes.
    #[inline(always)]
    fn middles(&mut self, groups: [[NodeId; 4]; 4]) -> [NodeId; 4] {
        let mut middles = [EMPTY; 4];
        for (middle, group) in middles.iter_mut().zip(groups) {
            let [nw, ne, sw, se] = group.map(|node| self.arena.children(node));
            *middle = self.arena.branch([nw[SE], ne[SW], sw[NE], se[NW]]);
        }
        middles
    }

    /// Steps sixteen leaves, and gives the four in the middle.
    #[inline(always)]
    fn step_patch<S: Simd>(
        &mut self,
        simd: S,
        logic: &Logic,
        leaves: [[NodeId; 4]; 4],
        generations: usize,
    ) -> [NodeId; 4] {
        let rows = self.rows_of(leaves);
        // Only the rows that can reach the middle are stepped.
        let first = LEAF_SIDE - generations;
        let height = 2 * LEAF_SIDE + 2 * generations;
        self.patch.rows[..height].copy_from_slice(&rows[first..first + height]);
        self.patch
            .evolve(simd, logic, 0..height, generations, Walls::Absent);

        let mut middle: [Leaf; 4] = [[0; LEAF_SIDE]; 4];
        for (index, leaf) in middle.iter_mut().enumerate() {
            let top = index / 2 * LEAF_SIDE;
            // The rows have moved up, but the middle still starts one leaf from the west.
            let left = LEAF_SIDE + index % 2 * LEAF_SIDE;
            for (row, &word) in leaf.iter_mut().zip(&self.patch.rows[top..]) {
                *row = (word >> left) as u16;
            }
        }
        let [nw, ne, sw, se] = middle;
        [
            self.arena.leaf(nw),
            self.arena.leaf(ne),
            self.arena.leaf(sw),
            self.arena.leaf(se),
        ]
    }

    /// Steps four leaves by half a leaf's side, and gives the leaf in their middle.
    #[inline(always)]
    fn step_small_patch<S: Simd>(&mut self, simd: S, logic: &Logic, leaves: [NodeId; 4]) -> NodeId {
        const GENERATIONS: usize = LEAF_SIDE / 2;
        /// The columns west of the middle leaf. `evolve` has dropped the rows above it.
        const MARGIN: usize = LEAF_SIDE / 2;
        for half in 0..2 {
            let west = self.arena.rows(leaves[2 * half]);
            let east = self.arena.rows(leaves[2 * half + 1]);
            for y in 0..LEAF_SIDE {
                let row = u64::from(west[y]) | (u64::from(east[y]) << LEAF_SIDE);
                self.patch.rows[half * LEAF_SIDE + y] = row;
            }
        }
        self.patch
            .evolve(simd, logic, 0..2 * LEAF_SIDE, GENERATIONS, Walls::Absent);
        let middle = std::array::from_fn(|y| (self.patch.rows[y] >> MARGIN) as u16);
        self.arena.leaf(middle)
    }

    /// Lays out the leaves of four quarters as 64 rows of 64 cells.
    #[inline(always)]
    fn rows_of(&self, leaves: [[NodeId; 4]; 4]) -> [u64; PATCH_ROWS] {
        let mut rows = [0; PATCH_ROWS];
        let (strips, _) = rows.as_chunks_mut::<LEAF_SIDE>();
        for (index, strip) in strips.iter_mut().enumerate() {
            let west_quarter = leaves[index / 2 * 2];
            let east_quarter = leaves[index / 2 * 2 + 1];
            let west_child = index % 2 * 2;
            let first = self.arena.rows(west_quarter[west_child]);
            let second = self.arena.rows(west_quarter[west_child + 1]);
            let third = self.arena.rows(east_quarter[west_child]);
            let fourth = self.arena.rows(east_quarter[west_child + 1]);
            for (y, row) in strip.iter_mut().enumerate() {
                *row = u64::from(first[y])
                    | (u64::from(second[y]) << LEAF_SIDE)
                    | (u64::from(third[y]) << (2 * LEAF_SIDE))
                    | (u64::from(fourth[y]) << (3 * LEAF_SIDE));
            }
        }
        rows
    }
}

/// The four 2×2 groups in 3×3 squares.
#[inline(always)]
fn groups_of_four([nw, n, ne, w, centre, e, sw, s, se]: [NodeId; 9]) -> [[NodeId; 4]; 4] {
    [
        [nw, n, w, centre],
        [n, ne, centre, e],
        [w, centre, sw, s],
        [centre, e, s, se],
    ]
}
