//! Measures a tree in time that goes with its distinct nodes, however many cells it has.

use super::memo::Memo;
use super::node::{PlacedNode, quarter_corner};
use crate::life::{Cell, EMPTY, LEAF_LEVEL, Leaf, NodeArena, NodeId, Rect, TILE_LEVEL, TileMap};

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub population: u128,
    /// The nodes of a tile's size that hold live cells.
    pub tiles: u128,
    /// Measured from the node's own corner.
    pub bounds: Option<Rect>,
}

impl Summary {
    fn of_leaf(leaf: &Leaf) -> Self {
        let rows = leaf.map(u64::from);
        let population: u32 = rows.iter().map(|row| row.count_ones()).sum();
        Self {
            population: population.into(),
            tiles: 1,
            bounds: TileMap::bounds_of_rows(Cell::default(), &rows),
        }
    }

    /// The summary of the same node when its corner is at `corner`.
    pub(super) fn placed_at(self, corner: Cell) -> Self {
        let bounds = self.bounds.map(|rect| rect.moved(corner.x, corner.y));
        Self { bounds, ..self }
    }
}

/// A cache of the summaries of one arena's nodes. It is void once their ids change.
#[derive(Debug, Default)]
pub struct Summaries {
    known: Memo<NodeId, Summary>,
}

impl Summaries {
    pub fn memory(&self) -> u64 {
        self.known.memory()
    }

    pub fn of(&mut self, arena: &NodeArena, node: NodeId, level: u32) -> Summary {
        if node == EMPTY {
            return Summary::default();
        }
        if level == LEAF_LEVEL {
            return Summary::of_leaf(arena.rows(node));
        }
        // The lowest branches are the most numerous and the cheapest to measure again.
        if level < TILE_LEVEL {
            return self.of_children(arena, node, level);
        }
        let miss = match self.known.look_up(node) {
            Ok(known) => return known,
            Err(miss) => miss,
        };
        let total = self.of_children(arena, node, level);
        self.known.offer(miss, total);
        total
    }

    fn of_children(&mut self, arena: &NodeArena, branch: NodeId, level: u32) -> Summary {
        let mut total = Summary::default();
        for (index, child) in arena.children(branch).into_iter().enumerate() {
            let corner = quarter_corner(Cell::default(), level, index);
            let part = self.of(arena, child, level - 1).placed_at(corner);
            total.population += part.population;
            total.tiles += part.tiles;
            total.bounds = Rect::around_both(total.bounds, part.bounds);
        }
        if level <= TILE_LEVEL {
            total.tiles = 1;
        }
        total
    }
}

/// Counts the occupied nodes of a tile's size that touch a rectangle: those that a read of it visits.
///
/// A count depends only on the node and on the part of it that the rectangle covers. At each level
/// there are at most nine such parts (four corners, four edges and the whole), so memoising on the
/// pair bounds the work.
pub struct TileCounter<'a> {
    arena: &'a NodeArena,
    area: Rect,
    known: Memo<(NodeId, Rect), u128>,
}

impl<'a> TileCounter<'a> {
    pub fn new(arena: &'a NodeArena, area: Rect) -> Self {
        let known = Memo::default();
        Self { arena, area, known }
    }

    pub fn count(&mut self, placed: PlacedNode) -> u128 {
        if placed.node == EMPTY {
            return 0;
        }
        let Some(part) = placed.local_overlap(self.area) else {
            return 0;
        };
        if placed.level <= TILE_LEVEL {
            return 1;
        }
        let miss = match self.known.look_up((placed.node, part)) {
            Ok(known) => return known,
            Err(miss) => miss,
        };
        let mut total = 0;
        for quarter in placed.quarters(self.arena) {
            total += self.count(quarter);
        }
        self.known.offer(miss, total);
        total
    }
}
