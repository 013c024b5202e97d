//! A set of cells as a quadtree: the only form that holds a gun at generation 10^12.

use super::{
    BandSink, Budget, Cell, Charge, EMPTY, Error, Ink, LEAF_LEVEL, NodeArena, NodeId, Rect, Result,
    TileMap, bit_range,
};
use rustc_hash::FxHashMap;

/// Where the root's south-east quarter starts. It is the macrocell format's choice, so those files
/// are read and written node for node.
pub const TREE_CENTRE: Cell = Cell::new(0, 1);
const TILE_LEVEL: u32 = 6;

#[derive(Clone, Debug)]
pub struct Tree {
    pub arena: NodeArena,
    pub root: NodeId,
    pub level: u32,
    charge: Charge,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub population: u128,
    pub tiles: u128,
    /// Measured from the node's own corner.
    pub bounds: Option<Rect>,
}

/// Remembers what has been measured of an arena's nodes, until its ids change.
#[derive(Debug, Default)]
pub struct Summaries(FxHashMap<NodeId, Summary>);

impl Summaries {
    pub fn memory(&self) -> u64 {
        (self.0.capacity() * size_of::<(NodeId, Summary)>()) as u64
    }

    pub fn of(&mut self, arena: &NodeArena, node: NodeId, level: u32) -> Summary {
        if node == EMPTY {
            return Summary::default();
        }
        if level == LEAF_LEVEL {
            let rows = arena.rows(node).map(u64::from);
            let population = rows.iter().map(|row| row.count_ones()).sum::<u32>().into();
            return Summary {
                population,
                tiles: 1,
                bounds: TileMap::bounds_of_rows(Cell::default(), &rows),
            };
        }
        if let Some(&known) = self.0.get(&node) {
            return known;
        }
        let mut total = Summary::default();
        for (index, child) in arena.children(node).into_iter().enumerate() {
            let (part, corner) = (
                self.of(arena, child, level - 1),
                quarter(Cell::default(), level, index),
            );
            total.population += part.population;
            total.tiles = if level <= TILE_LEVEL {
                1
            } else {
                total.tiles + part.tiles
            };
            total.bounds = Rect::around(
                total
                    .bounds
                    .into_iter()
                    .chain(part.bounds.map(|rect| rect.moved(corner.x, corner.y))),
            );
        }
        // The lowest branches are the most numerous and the cheapest to measure again.
        if level >= TILE_LEVEL {
            self.0.insert(node, total);
        }
        total
    }
}

/// The corner of child `index` of the node of this level at `corner`.
pub fn quarter(corner: Cell, level: u32, index: usize) -> Cell {
    corner.offset(
        (index as i64 & 1) << (level - 1),
        (index as i64 >> 1) << (level - 1),
    )
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            arena: NodeArena::default(),
            root: EMPTY,
            level: Self::LOWEST_ROOT,
            charge: Charge::default(),
        }
    }
}

impl Tree {
    /// A root of this level covers the coordinate range.
    pub const HIGHEST_ROOT: u32 = 63;
    /// The root's quarters are never smaller than a tile.
    pub const LOWEST_ROOT: u32 = TILE_LEVEL + 1;

    /// Builds the tree of the cells that `read` sends.
    pub fn collect(
        budget: &Budget,
        read: impl FnOnce(&mut BandSink<'_>) -> Result<()>,
    ) -> Result<Self> {
        let mut tree = Self::default();
        let mut nodes: FxHashMap<Cell, NodeId> = FxHashMap::default();
        let mut plant: Box<BandSink<'_>> = Box::new(|band| {
            for (column, tile) in &band.tiles {
                nodes.insert(
                    Cell::new(*column, band.row),
                    tree.plant(tile, Cell::default(), TILE_LEVEL),
                );
            }
            tree.charge_to(budget)?;
            budget.check(64 * nodes.len() as u64, "as a tree, the pattern")
        });
        let mut shifted = TileMap::default();
        read(&mut |band| {
            shifted.add_band(&band, Cell::new(-TREE_CENTRE.x, -TREE_CENTRE.y));
            shifted.drain_above(band.top(), Rect::EVERYWHERE, &mut *plant)
        })?;
        shifted.read(Rect::EVERYWHERE, &mut *plant)?;
        drop(plant);

        let middle = Rect::at(Cell::new(-1, -1), 2, 2);
        while !nodes.keys().all(|&place| middle.contains(place)) {
            let mut parents: FxHashMap<Cell, [NodeId; 4]> = FxHashMap::default();
            for (place, node) in nodes {
                parents
                    .entry(Cell::new(place.x >> 1, place.y >> 1))
                    .or_default()[(place.y & 1) as usize * 2 + (place.x & 1) as usize] = node;
            }
            nodes = parents
                .into_iter()
                .map(|(place, children)| (place, tree.arena.branch(children)))
                .collect();
            tree.level += 1;
        }
        let quarters = std::array::from_fn(|index| {
            nodes
                .get(&quarter(middle.corner(), 1, index))
                .copied()
                .unwrap_or(EMPTY)
        });
        tree.root = tree.arena.branch(quarters);
        Ok(tree)
    }

    fn plant(&mut self, tile: &[u64; 64], corner: Cell, level: u32) -> NodeId {
        if level == LEAF_LEVEL {
            return self.arena.leaf(std::array::from_fn(|y| {
                (tile[corner.y as usize + y] >> corner.x) as u16
            }));
        }
        let children =
            std::array::from_fn(|index| self.plant(tile, quarter(corner, level, index), level - 1));
        self.arena.branch(children)
    }

    /// Reserves the tree's present memory for as long as it lives. Call it again after it grows.
    pub fn charge_to(&mut self, budget: &Budget) -> Result<()> {
        if self.arena.memory() > NodeArena::LARGEST {
            return Err(Error::too_large(
                "the pattern has more nodes than a tree can number",
            ));
        }
        self.charge
            .set(budget, self.arena.memory(), "as a tree, the pattern")
    }

    /// The root's top-left cell.
    pub fn corner(&self) -> Cell {
        TREE_CENTRE.offset(-1 << (self.level - 1), -1 << (self.level - 1))
    }

    pub fn summary(&self, summaries: &mut Summaries) -> Summary {
        let (summary, corner) = (
            summaries.of(&self.arena, self.root, self.level),
            self.corner(),
        );
        Summary {
            bounds: summary.bounds.map(|rect| rect.moved(corner.x, corner.y)),
            ..summary
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.summary(&mut Summaries::default()).bounds
    }

    pub fn tile_count(&self) -> u128 {
        self.summary(&mut Summaries::default()).tiles
    }

    /// Doubles the root's side, with empty space all round.
    pub fn grow(&mut self) {
        let quarters = self.arena.children(self.root);
        let outer = std::array::from_fn(|index| {
            self.arena.branch(std::array::from_fn(|inner| {
                if inner == 3 - index {
                    quarters[index]
                } else {
                    EMPTY
                }
            }))
        });
        (self.root, self.level) = (self.arena.branch(outer), self.level + 1);
    }

    /// Halves the root's side for as long as that loses nothing.
    pub fn trim(&mut self) {
        while self.level < Self::LOWEST_ROOT {
            self.grow();
        }
        while self.level > Self::LOWEST_ROOT {
            let parts = self
                .arena
                .children(self.root)
                .map(|child| self.arena.children(child));
            if (0..16).any(|at| at % 4 != 3 - at / 4 && parts[at / 4][at % 4] != EMPTY) {
                return;
            }
            self.root = self
                .arena
                .branch(std::array::from_fn(|index| parts[index][3 - index]));
            self.level -= 1;
        }
    }

    /// Refuses a tree with cells outside the coordinate range.
    pub fn check_range(&self) -> Result<()> {
        let outside = || {
            self.bounds()
                .is_some_and(|bounds| !Rect::EVERYWHERE.grown(-1).covers(bounds))
        };
        if self.level > Self::HIGHEST_ROOT || (self.level == Self::HIGHEST_ROOT && outside()) {
            return Err(Error::past_coordinate_range());
        }
        Ok(())
    }

    /// The same cells in an arena that holds nothing else.
    pub fn compacted(&self) -> Self {
        let mut copy = Self {
            level: self.level,
            ..Self::default()
        };
        copy.root = copy.adopt(
            &self.arena,
            self.root,
            self.level,
            &mut FxHashMap::default(),
        );
        copy
    }

    fn adopt(
        &mut self,
        from: &NodeArena,
        node: NodeId,
        level: u32,
        known: &mut FxHashMap<NodeId, NodeId>,
    ) -> NodeId {
        if node == EMPTY || level == LEAF_LEVEL {
            return self.arena.leaf(*from.rows(node));
        }
        if let Some(&adopted) = known.get(&node) {
            return adopted;
        }
        let children = from
            .children(node)
            .map(|child| self.adopt(from, child, level - 1, known));
        *known.entry(node).or_insert(self.arena.branch(children))
    }

    pub fn paint(&mut self, stroke: &Self, ink: Ink) {
        let adopted = self.adopt(
            &stroke.arena,
            stroke.root,
            stroke.level,
            &mut FxHashMap::default(),
        );
        self.paint_node(adopted, stroke.level, ink);
    }

    /// Paints a node of this arena, laid over the same centre as the root.
    pub fn paint_node(&mut self, mut stroke: NodeId, mut level: u32, ink: Ink) {
        // Whichever is smaller grows; the stroke borrows the root to do so.
        while self.level < level {
            self.grow();
        }
        let (root, root_level) = (self.root, self.level);
        while level < root_level {
            (self.root, self.level) = (stroke, level);
            self.grow();
            (stroke, level) = (self.root, self.level);
        }
        self.root = self.combine([root, stroke], level, ink, &mut FxHashMap::default());
        self.trim();
    }

    fn combine(
        &mut self,
        pair: [NodeId; 2],
        level: u32,
        ink: Ink,
        known: &mut FxHashMap<[NodeId; 2], NodeId>,
    ) -> NodeId {
        match (pair, ink) {
            ([board, EMPTY], _) | ([board @ EMPTY, _], Ink::Dead) => return board,
            ([EMPTY, stroke], _) => return stroke,
            ([board, stroke], _) if board == stroke => {
                return if ink == Ink::Live { board } else { EMPTY };
            }
            _ => {}
        }
        if level == LEAF_LEVEL {
            let [board, stroke] = pair.map(|leaf| *self.arena.rows(leaf));
            return self.arena.leaf(std::array::from_fn(|y| {
                ink.apply(board[y].into(), stroke[y].into()) as u16
            }));
        }
        if let Some(&combined) = known.get(&pair) {
            return combined;
        }
        let [board, stroke] = pair.map(|node| self.arena.children(node));
        let children = std::array::from_fn(|index| {
            self.combine([board[index], stroke[index]], level - 1, ink, known)
        });
        *known.entry(pair).or_insert(self.arena.branch(children))
    }

    /// Kills every cell in `area`.
    pub fn clear(&mut self, area: Rect) {
        self.root = self.cleared(
            self.root,
            self.corner(),
            self.level,
            area,
            &mut FxHashMap::default(),
        );
        self.trim();
    }

    fn cleared(
        &mut self,
        node: NodeId,
        corner: Cell,
        level: u32,
        area: Rect,
        known: &mut FxHashMap<(NodeId, Rect), NodeId>,
    ) -> NodeId {
        let square = square_at(corner, level);
        let Some(part) = square.intersection(area).filter(|_| node != EMPTY) else {
            return node;
        };
        if part == square {
            return EMPTY;
        }
        let part = part.moved(-corner.x, -corner.y);
        if level == LEAF_LEVEL {
            let mut rows = *self.arena.rows(node);
            rows[part.top as usize..part.bottom as usize]
                .iter_mut()
                .for_each(|row| *row &= !bit_range(part.left, part.right) as u16);
            return self.arena.leaf(rows);
        }
        if let Some(&cleared) = known.get(&(node, part)) {
            return cleared;
        }
        let old = self.arena.children(node);
        let children = std::array::from_fn(|index| {
            self.cleared(
                old[index],
                quarter(corner, level, index),
                level - 1,
                area,
                known,
            )
        });
        *known
            .entry((node, part))
            .or_insert(self.arena.branch(children))
    }

    pub fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        let mut pending = TileMap::default();
        self.read_row(
            &[(self.corner(), self.root)],
            self.level,
            area,
            &mut pending,
            sink,
        )?;
        pending.read(area, sink)
    }

    /// Reads a row of nodes, northern halves first, so that bands come out in order.
    fn read_row(
        &self,
        row: &[(Cell, NodeId)],
        level: u32,
        area: Rect,
        pending: &mut TileMap,
        sink: &mut BandSink<'_>,
    ) -> Result<()> {
        let Some(&(first, _)) = row.first() else {
            return Ok(());
        };
        if level == LEAF_LEVEL {
            for &(corner, leaf) in row {
                pending.add_rows(corner, &self.arena.rows(leaf).map(u64::from));
            }
            return pending.drain_above(first.y, area, sink);
        }
        for half in [[0, 1], [2, 3]] {
            let children = row.iter().flat_map(|&(corner, node)| {
                half.map(|index| {
                    (
                        quarter(corner, level, index),
                        self.arena.children(node)[index],
                    )
                })
            });
            let wanted: Vec<_> = children
                .filter(|&(corner, node)| {
                    node != EMPTY && square_at(corner, level - 1).intersection(area).is_some()
                })
                .collect();
            self.read_row(&wanted, level - 1, area, pending, sink)?;
        }
        Ok(())
    }
}

fn square_at(corner: Cell, level: u32) -> Rect {
    let half = 1 << (level - 1);
    let end = corner.offset(half, half).offset(half, half);
    Rect {
        left: corner.x,
        top: corner.y,
        right: end.x,
        bottom: end.y,
    }
}
