//! Measures a tree in time proportional to its distinct nodes, however many cells it has.

use super::node::{PlacedNode, quarter_corner};
use crate::life::{
    Cell, EMPTY, Leaf, LeafKind, LiveStates, NodeArena, NodeId, Rect, TILE_LEVEL, TileMap,
};
use rustc_hash::FxHashMap;
use std::hash::Hash;

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub population: u128,
    /// The nodes of a tile's size that hold occupied cells.
    pub tiles: u128,
    /// Measured from the node's own corner.
    pub bounds: Option<Rect>,
    /// It stays 0 in a tree of bits.
    pub highest_state: u8,
}

impl Summary {
    fn of_leaf(leaf: &Leaf) -> Self {
        let rows = leaf.map(u64::from);
        let population: u32 = rows.iter().map(|row| row.count_ones()).sum();
        Self {
            population: population.into(),
            tiles: 1,
            bounds: TileMap::bounds_of_rows(Cell::default(), &rows),
            highest_state: 0,
        }
    }

    fn of_state_leaf(leaf: &Leaf, counted: Option<LiveStates>) -> Self {
        let add_cell = |row: u64, &state: &u16| row << 1 | u64::from(state != 0);
        let (rows, _) = leaf.as_chunks::<4>();
        let rows: [u64; 4] = std::array::from_fn(|y| rows[y].iter().rev().fold(0, add_cell));
        let states = leaf.map(|state| state as u8).into_iter();
        let counts = |&state: &u8| counted.map_or(state != 0, |live| live.contains(state));
        Self {
            population: states.clone().filter(counts).count() as u128,
            tiles: 1,
            bounds: TileMap::bounds_of_rows(Cell::default(), &rows),
            highest_state: states.max().unwrap_or(0),
        }
    }

    /// The summary of the same node when its corner is at `corner`.
    pub(super) fn placed_at(self, corner: Cell) -> Self {
        let bounds = self.bounds.map(|rect| rect.moved(corner.x, corner.y));
        Self { bounds, ..self }
    }
}

/// A cache of the summaries of one arena's nodes. It is invalid once their ids change.
#[derive(Debug, Default)]
pub struct Summaries {
    known: Memo<NodeId, Summary>,
    counted: Option<LiveStates>,
}

impl Summaries {
    /// Summaries whose population is of these states, or of all but state 0.
    pub fn counting(counted: Option<LiveStates>) -> Self {
        let known = Memo::default();
        Self { known, counted }
    }

    pub fn clear(&mut self) {
        self.known = Memo::default();
    }

    pub fn memory(&self) -> u64 {
        self.known.memory()
    }

    pub fn of(&mut self, arena: &NodeArena, node: NodeId, level: u32) -> Summary {
        if node == EMPTY {
            return Summary::default();
        }
        if level == arena.leaf_level() {
            return match arena.leaf_kind() {
                LeafKind::Bits => Summary::of_leaf(arena.rows(node)),
                LeafKind::States => Summary::of_state_leaf(arena.rows(node), self.counted),
            };
        }
        // The lowest branches are the most numerous and the cheapest to measure again.
        if level < arena.leaf_level() + 2 {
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
            total.highest_state = total.highest_state.max(part.highest_state);
            total.bounds = Rect::around_both(total.bounds, part.bounds);
        }
        if level <= TILE_LEVEL {
            total.tiles = 1;
        }
        total
    }
}

/// Counts the occupied nodes of a tile's size that touch a rectangle: those that a read of it
/// visits.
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

/// Up to this many results, all are kept.
const SMALL_TABLE: usize = 200_000;
/// After that a result is kept if working it out again would take this many look-ups.
const COSTLY_LOOKUPS: u64 = 16;

/// The results of a walk over a tree, kept so that a square that repeats is measured once.
///
/// A result is several times the size of a node, so a table of them all could dwarf the tree. Once
/// the table is large it takes only results that would be slow to work out again.
#[derive(Debug)]
struct Memo<K, V> {
    known: FxHashMap<K, V>,
    /// The look-ups so far, not counting those made while working out a result that was kept.
    lookups: u64,
}

/// A look-up that found nothing, and whose result is now being worked out.
struct Miss<K> {
    key: K,
    lookups: u64,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self {
            known: FxHashMap::default(),
            lookups: 0,
        }
    }
}

impl<K: Hash + Eq, V: Copy> Memo<K, V> {
    pub fn memory(&self) -> u64 {
        (self.known.capacity() * size_of::<(K, V)>()) as u64
    }

    pub fn look_up(&mut self, key: K) -> Result<V, Miss<K>> {
        self.lookups += 1;
        let lookups = self.lookups;
        self.known.get(&key).copied().ok_or(Miss { key, lookups })
    }

    pub fn offer(&mut self, miss: Miss<K>, result: V) {
        let is_costly = self.lookups - miss.lookups >= COSTLY_LOOKUPS;
        if is_costly || self.known.len() < SMALL_TABLE {
            self.known.insert(miss.key, result);
            self.lookups = miss.lookups;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The paths down from a node of a graph in which every node has the next as both children.
    fn paths(memo: &mut Memo<usize, u128>, node: usize, last: usize) -> u128 {
        if node == last {
            return 1;
        }
        let miss = match memo.look_up(node) {
            Ok(known) => return known,
            Err(miss) => miss,
        };
        let total = paths(memo, node + 1, last) + paths(memo, node + 1, last);
        memo.offer(miss, total);
        total
    }

    #[test]
    fn a_large_table_keeps_few_results_but_enough_to_finish_the_walk() {
        let mut memo = Memo::default();
        for node in 0..SMALL_TABLE {
            paths(&mut memo, node, node + 1);
        }
        assert_eq!(paths(&mut memo, SMALL_TABLE, SMALL_TABLE + 100), 1 << 100);
        assert!(memo.known.len() <= SMALL_TABLE + 25);
    }
}
