//! Builds a tree from bands, bottom up: a node for each tile, and then their parents.

use super::convert::{StateBlock, node_of_states};
use super::node::{LOWEST_ROOT, Subtree, TREE_CENTRE, quarter_corner, tree_range};
use crate::life::{
    Band, BandSink, Cell, EMPTY, Error, LEAF_LEVEL, LeafKind, NodeArena, NodeId, Rect, Reservation,
    Result, TILE_LEVEL, TILE_SIDE, Tile, TileMap, ones, word_in,
};
use rustc_hash::FxHashMap;

/// What a refusal calls the memory of a tree.
pub const AS_A_TREE: &str = "as a tree, the pattern";

/// The nodes of one level, by their position in units of their own side, from the tree's centre.
type NodeLayer = FxHashMap<Cell, NodeId>;

/// What a node takes in a layer, with the slack of its table.
const BYTES_PER_LAYER_ENTRY: u64 = 64;
/// What a node may take while its parent is made: the parent itself, and a place in three tables.
const BYTES_PER_JOINED_ENTRY: u64 = 192;

/// Tiles that wait for their row to be complete are charged only beyond what a band may hold.
const UNCHARGED_TILES: usize = Band::MOST_TILES;

/// Adds the cells that `read` sends to the arena, and gives their root. `memory` grows with the
/// arena and the tables, a band or a layer at a time.
pub fn build_tree(
    arena: &mut NodeArena,
    memory: &mut Reservation,
    read: impl FnOnce(&mut BandSink<'_>) -> Result<()>,
) -> Result<Subtree> {
    // The tree's grid is offset from the tiles', so each band is moved and cut up again.
    let offset = Cell::new(-TREE_CENTRE.x, -TREE_CENTRE.y);
    let mut moved = TileMap::default();
    let budget = memory.budget().clone();

    let mut tiles = NodeLayer::default();
    let mut add_band = |band: Band| {
        for (column, tile, digits) in band.state_tiles() {
            let node = node_of_tile(arena, tile, digits, Cell::default(), TILE_LEVEL);
            tiles.insert(Cell::new(column, band.row), node);
        }
        reserve(memory, arena, BYTES_PER_LAYER_ENTRY * tiles.len() as u64)
    };
    read(&mut |band| {
        check_range(&band)?;
        // More of this row may follow, so only the rows above those that it reaches are complete.
        moved.drain_above(band.top() + offset.y, Rect::EVERYWHERE, &mut add_band)?;
        moved.add_band(&band, offset);
        if moved.tile_count() > UNCHARGED_TILES {
            moved.charge_with_room(&budget, 0, AS_A_TREE)?;
        }
        Ok(())
    })?;
    moved.read(Rect::EVERYWHERE, &mut add_band)?;
    drop(moved);
    join_into_root(arena, memory, tiles)
}

fn check_range(band: &Band) -> Result<()> {
    for (column, tile) in &band.tiles {
        let corner = Cell::new(column * TILE_SIDE, band.top());
        if !tree_range().covers(Rect::at(corner, TILE_SIDE, TILE_SIDE))
            && let Some(bounds) = TileMap::bounds_of_rows(corner, tile)
            && !tree_range().covers(bounds)
        {
            return Err(Error::past_coordinate_range());
        }
    }
    Ok(())
}

fn reserve(memory: &mut Reservation, arena: &NodeArena, table_bytes: u64) -> Result<()> {
    if arena.memory() > NodeArena::LARGEST {
        return Err(Error::too_many_nodes());
    }
    memory.resize(arena.memory() + table_bytes)
}

/// The node for the square of this level that starts at `corner` within a tile.
fn node_of_tile(
    arena: &mut NodeArena,
    tile: &Tile,
    digits: &[Tile],
    corner: Cell,
    level: u32,
) -> NodeId {
    if level == LEAF_LEVEL {
        let rows = std::array::from_fn(|y| (tile[corner.y as usize + y] >> corner.x) as u16);
        if arena.leaf_kind() == LeafKind::Bits {
            debug_assert!(digits.is_empty());
            return arena.leaf(rows);
        }
        let mut block = StateBlock::default();
        for (y, &row) in rows.iter().enumerate().filter(|(_, row)| **row != 0) {
            let word = word_in(tile, digits, corner.y as usize + y);
            for x in ones(row.into()) {
                block[y][x as usize] = word.state((corner.x + x) as u32);
            }
        }
        return node_of_states(arena, &block);
    }
    let mut children = [EMPTY; 4];
    for (index, child) in children.iter_mut().enumerate() {
        *child = node_of_tile(
            arena,
            tile,
            digits,
            quarter_corner(corner, level, index),
            level - 1,
        );
    }
    arena.branch(children)
}

/// Joins nodes four at a time until only those about the centre are left, as the root's quarters.
/// Cells that lie far apart each take a new node at every level.
fn join_into_root(
    arena: &mut NodeArena,
    memory: &mut Reservation,
    mut layer: NodeLayer,
) -> Result<Subtree> {
    let middle = Rect::at(Cell::new(-1, -1), 2, 2);
    let mut level = LOWEST_ROOT;
    while !layer.keys().all(|&position| middle.contains(position)) {
        reserve(memory, arena, BYTES_PER_JOINED_ENTRY * layer.len() as u64)?;
        layer = parents_of(arena, layer);
        level += 1;
    }
    let mut quarters = [EMPTY; 4];
    for (quarter, position) in quarters.iter_mut().zip(middle.positions()) {
        *quarter = layer.get(&position).copied().unwrap_or(EMPTY);
    }
    let node = arena.branch(quarters);
    Ok(Subtree { node, level })
}

fn parents_of(arena: &mut NodeArena, layer: NodeLayer) -> NodeLayer {
    let mut families: FxHashMap<Cell, [NodeId; 4]> = FxHashMap::default();
    for (position, node) in layer {
        let parent = Cell::new(position.x >> 1, position.y >> 1);
        let index = (position.y & 1) * 2 + (position.x & 1);
        families.entry(parent).or_default()[index as usize] = node;
    }
    let mut parents = NodeLayer::default();
    parents.reserve(families.len());
    for (position, children) in families {
        parents.insert(position, arena.branch(children));
    }
    parents
}
