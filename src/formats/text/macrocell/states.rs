//! The lowest nodes of a file of more states. One of level 1 is *packed*: its four states are the
//! low bytes of a number. Four of those make one of our leaves.

use super::{SQUARE_SIDE, Square};
use crate::life::{Leaf, NodeArena, NodeId, STATE_LEAF_LEVEL};

const LEAF_SIDE: usize = 1 << STATE_LEAF_LEVEL;

pub fn packed(states: [u8; 4]) -> u64 {
    u32::from_le_bytes(states).into()
}

fn unpacked(node: u64) -> [u8; 4] {
    (node as u32).to_le_bytes()
}

pub fn line_of(node: u64) -> String {
    let [nw, ne, sw, se] = unpacked(node);
    format!("1 {nw} {ne} {sw} {se}\n")
}

/// Where a cell of a quarter lies in a leaf.
fn index_in_leaf(quarter: usize, cell: usize) -> usize {
    let x = 2 * (quarter % 2) + cell % 2;
    let y = 2 * (quarter / 2) + cell / 2;
    LEAF_SIDE * y + x
}

pub fn leaf_of(quarters: [u64; 4]) -> Leaf {
    let mut leaf = Leaf::default();
    for (quarter, node) in quarters.into_iter().enumerate() {
        for (cell, state) in unpacked(node).into_iter().enumerate() {
            leaf[index_in_leaf(quarter, cell)] = state.into();
        }
    }
    leaf
}

pub fn quarters_of(leaf: &Leaf) -> [u64; 4] {
    std::array::from_fn(|quarter| {
        packed(std::array::from_fn(|cell| {
            leaf[index_in_leaf(quarter, cell)] as u8
        }))
    })
}

pub fn node_of_drawing(square: Square, arena: &mut NodeArena) -> NodeId {
    let rows = square.rows();
    lowest_branch(SQUARE_SIDE, |x, y| (rows[y] >> x & 1).into(), arena)
}

/// A branch with a node of level 1 or 2 in its middle.
pub fn branch_around(node: u64, level: u32, arena: &mut NodeArena) -> NodeId {
    if level == STATE_LEAF_LEVEL {
        let leaf = *arena.rows(node as NodeId);
        return lowest_branch(LEAF_SIDE, |x, y| leaf[LEAF_SIDE * y + x], arena);
    }
    lowest_branch(2, |x, y| unpacked(node)[2 * y + x].into(), arena)
}

/// Four leaves, with a square of this side in their middle.
fn lowest_branch(
    side: usize,
    state_at: impl Fn(usize, usize) -> u16,
    arena: &mut NodeArena,
) -> NodeId {
    let margin = LEAF_SIDE - side / 2;
    let mut leaves = [Leaf::default(); 4];
    for y in margin..margin + side {
        for x in margin..margin + side {
            let leaf = &mut leaves[y / LEAF_SIDE * 2 + x / LEAF_SIDE];
            leaf[y % LEAF_SIDE * LEAF_SIDE + x % LEAF_SIDE] = state_at(x - margin, y - margin);
        }
    }
    let children = leaves.map(|leaf| arena.leaf(leaf));
    arena.branch(children)
}
