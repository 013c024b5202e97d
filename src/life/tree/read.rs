//! Reads a rectangle of a tree as bands.
//!
//! Bands must come out from top to bottom, so the walk goes by whole rows of nodes. A row is split
//! into the row of its northern children and the row of its southern ones, down to the leaves. One
//! row of each level is held at a time, with the tiles of the band that is being put together.
//! Shared nodes let a tree of only forty nodes have rows of 2^36 leaves, so the memory for each row
//! is reserved before the row is made.

use super::convert::states_of;
use super::node::PlacedNode;
use crate::life::{
    BandSink, Budget, Cell, EMPTY, Error, LEAF_LEVEL, LeafKind, MOST_DIGITS, NodeArena, NodeId,
    Rect, Reservation, Result, StateWord, TILE_BYTES, TILE_LEVEL, TileMap,
};

/// A row of more nodes is refused whatever the budget. Its tiles would take gigabytes, and it would
/// take seconds to fill a large budget only to fail.
const MOST_NODES_IN_ROW: usize = 1 << 23;

/// A read that needs at most this much reserves nothing, so that a small rectangle can be read on a
/// full budget.
const UNRESERVED_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy)]
struct RowNode {
    left: i64,
    node: NodeId,
}

/// The occupied nodes of one level, at one height, that touch the rectangle, from left to right.
struct NodeRow {
    top: i64,
    level: u32,
    nodes: Vec<RowNode>,
}

#[derive(Clone, Copy)]
enum Half {
    North,
    South,
}

pub struct TreeReader<'a> {
    arena: &'a NodeArena,
    area: Rect,
    /// The cells of bands that are not yet complete.
    pending: TileMap,
    /// The nodes in all the rows that are held.
    nodes_held: usize,
    /// The peak of the memory that the read has needed. It never shrinks.
    memory: Reservation,
}

impl<'a> TreeReader<'a> {
    pub fn new(arena: &'a NodeArena, area: Rect, budget: &Budget) -> Self {
        Self {
            arena,
            area,
            pending: TileMap::default(),
            nodes_held: 0,
            memory: budget.empty_reservation("reading a row of the pattern"),
        }
    }

    pub fn read(mut self, root: PlacedNode, sink: &mut BandSink<'_>) -> Result<()> {
        let row = NodeRow {
            top: root.corner.y,
            level: root.level,
            nodes: vec![RowNode {
                left: root.corner.x,
                node: root.node,
            }],
        };
        self.read_row(&row, sink)?;
        self.pending.read(self.area, sink)
    }

    fn read_row(&mut self, row: &NodeRow, sink: &mut BandSink<'_>) -> Result<()> {
        if row.nodes.is_empty() {
            return Ok(());
        }
        self.nodes_held += row.nodes.len();
        if row.level == LEAF_LEVEL {
            self.read_leaves(row, sink)?;
        } else {
            for half in [Half::North, Half::South] {
                let children = self.half_of(row, half)?;
                self.read_row(&children, sink)?;
            }
        }
        self.nodes_held -= row.nodes.len();
        Ok(())
    }

    /// The row of the northern or southern children of a row of branches.
    fn half_of(&mut self, row: &NodeRow, half: Half) -> Result<NodeRow> {
        let level = row.level - 1;
        let side = 1i64 << level;
        let top = match half {
            Half::North => row.top,
            Half::South => row.top + side,
        };
        let mut nodes = Vec::new();
        let misses_area = top >= self.area.bottom || top + side <= self.area.top;
        if misses_area {
            return Ok(NodeRow { top, level, nodes });
        }
        // Each parent has two children in this half.
        let most_nodes = self.nodes_held + 2 * row.nodes.len();
        self.reserve(most_nodes, self.pending.tile_count())?;
        for parent in &row.nodes {
            let [nw, ne, sw, se] = self.arena.children(parent.node);
            let [west, east] = match half {
                Half::North => [nw, ne],
                Half::South => [sw, se],
            };
            for (left, node) in [(parent.left, west), (parent.left + side, east)] {
                let touches_area = left < self.area.right && left + side > self.area.left;
                if node != EMPTY && touches_area {
                    nodes.push(RowNode { left, node });
                }
            }
            if nodes.len() > MOST_NODES_IN_ROW {
                return Err(Error::too_large(
                    "the pattern is too wide to read cell by cell",
                ));
            }
        }
        Ok(NodeRow { top, level, nodes })
    }

    fn read_leaves(&mut self, row: &NodeRow, sink: &mut BandSink<'_>) -> Result<()> {
        let in_one_tile = |a: &RowNode, b: &RowNode| a.left >> TILE_LEVEL == b.left >> TILE_LEVEL;
        let tile_columns = row.nodes.chunk_by(in_one_tile).count();
        // A row of leaves can straddle two rows of tiles, and `sink` may hold a third.
        let planes = match self.arena.leaf_kind() {
            LeafKind::Bits => 1,
            LeafKind::States => 1 + MOST_DIGITS,
        };
        let tiles = 3 * tile_columns * planes;
        self.reserve(self.nodes_held, tiles.max(self.pending.tile_count()))?;
        for leaf in &row.nodes {
            self.add_leaf(leaf.node, Cell::new(leaf.left, row.top));
        }
        // No later row of leaves can reach the bands above this one, so those are complete.
        self.pending.drain_above(row.top, self.area, sink)
    }

    /// Takes a node of `LEAF_LEVEL`, which in a tree of states is made of smaller leaves.
    fn add_leaf(&mut self, node: NodeId, corner: Cell) {
        if self.arena.leaf_kind() == LeafKind::Bits {
            let rows = self.arena.rows(node).map(u64::from);
            return self.pending.add_rows(corner, &rows);
        }
        let words = states_of(self.arena, node).map(|row| StateWord::of_states(&row));
        self.pending
            .add_rows(corner, &words.map(|word| word.occupied));
        for digit in 0..MOST_DIGITS {
            let rows = words.map(|word| word.digits[digit]);
            self.pending.add_to_plane(1 + digit, corner, &rows);
        }
    }

    /// Grows the reservation, if need be, to cover a total of `nodes` nodes and `tiles` tiles.
    fn reserve(&mut self, nodes: usize, tiles: usize) -> Result<()> {
        let node_bytes = nodes * size_of::<RowNode>();
        let bytes = node_bytes as u64 + tiles as u64 * TILE_BYTES;
        if bytes > UNRESERVED_BYTES && bytes > self.memory.bytes() {
            self.memory.resize(bytes)?;
        }
        Ok(())
    }
}
