//! Gives a tree's cells other states, or another kind of leaf.

use super::node::quarter_corner;
use crate::life::{Cell, EMPTY, LEAF_LEVEL, LeafKind, NodeArena, NodeId, StateMap};
use rustc_hash::FxHashMap;

/// The side of the larger kind of leaf.
pub const BLOCK_SIDE: usize = 1 << LEAF_LEVEL;
const STATE_LEAF_SIDE: usize = 4;

/// The states of a node of `LEAF_LEVEL`, row by row. Both kinds of leaf make up such nodes.
pub type StateBlock = [[u8; BLOCK_SIDE]; BLOCK_SIDE];

pub fn states_of(arena: &NodeArena, node: NodeId) -> StateBlock {
    let mut block = StateBlock::default();
    copy_states(arena, node, Cell::default(), LEAF_LEVEL, &mut block);
    block
}

fn copy_states(arena: &NodeArena, node: NodeId, corner: Cell, level: u32, block: &mut StateBlock) {
    if node == EMPTY {
        return;
    }
    if level > arena.leaf_level() {
        for (index, child) in arena.children(node).into_iter().enumerate() {
            let corner = quarter_corner(corner, level, index);
            copy_states(arena, child, corner, level - 1, block);
        }
        return;
    }
    for (index, &number) in arena.rows(node).iter().enumerate() {
        match arena.leaf_kind() {
            LeafKind::Bits => block[index] = std::array::from_fn(|x| (number >> x & 1) as u8),
            LeafKind::States => {
                let y = corner.y as usize + index / STATE_LEAF_SIDE;
                block[y][corner.x as usize + index % STATE_LEAF_SIDE] = number as u8;
            }
        }
    }
}

pub fn node_of_states(arena: &mut NodeArena, block: &StateBlock) -> NodeId {
    node_in(arena, block, Cell::default(), LEAF_LEVEL)
}

fn node_in(arena: &mut NodeArena, block: &StateBlock, corner: Cell, level: u32) -> NodeId {
    if level > arena.leaf_level() {
        let quarter = |index| {
            node_in(
                arena,
                block,
                quarter_corner(corner, level, index),
                level - 1,
            )
        };
        let children = std::array::from_fn(quarter);
        return arena.branch(children);
    }
    let add_cell = |row: u16, &state: &u8| row << 1 | u16::from(state != 0);
    let leaf = std::array::from_fn(|index| match arena.leaf_kind() {
        LeafKind::Bits => block[index].iter().rev().fold(0, add_cell),
        LeafKind::States => {
            let y = corner.y as usize + index / STATE_LEAF_SIDE;
            block[y][corner.x as usize + index % STATE_LEAF_SIDE].into()
        }
    });
    arena.leaf(leaf)
}

pub struct TreeConverter<'a> {
    source: &'a NodeArena,
    target: &'a mut NodeArena,
    map: &'a StateMap,
    known: FxHashMap<NodeId, NodeId>,
}

impl<'a> TreeConverter<'a> {
    pub fn new(source: &'a NodeArena, target: &'a mut NodeArena, map: &'a StateMap) -> Self {
        Self {
            source,
            target,
            map,
            known: FxHashMap::default(),
        }
    }

    /// The node's id in the target.
    pub fn convert(&mut self, node: NodeId, level: u32) -> NodeId {
        if node == EMPTY {
            return EMPTY;
        }
        if let Some(&known) = self.known.get(&node) {
            return known;
        }
        let converted = if level == LEAF_LEVEL {
            let block = states_of(self.source, node).map(|row| row.map(|state| self.map.of(state)));
            node_of_states(self.target, &block)
        } else {
            let children = self.source.children(node);
            let children = children.map(|child| self.convert(child, level - 1));
            self.target.branch(children)
        };
        self.known.insert(node, converted);
        converted
    }
}
