//! A set of cells as a quadtree: the only form that holds a gun at generation 10^12.

mod build;
mod convert;
mod edit;
mod measure;
mod node;
mod read;

pub use measure::{Summaries, Summary};
pub use node::{PlacedNode, Subtree, TREE_CENTRE};

use super::{
    BandSink, Budget, Charge, EMPTY, Error, Ink, LeafKind, NodeArena, NodeId, Rect, Result,
    StateMap, TILE_LEVEL, flat_bytes,
};
use build::{AS_A_TREE, build_tree};
use convert::TreeConverter;
use edit::{TreeCopier, TreeEraser, TreePainter};
use measure::TileCounter;
use read::TreeReader;

/// The memory limit for reading a tree that is not charged to any budget.
const DEFAULT_READ_BYTES: u64 = 512 << 20;

/// Reading more tiles than this would take hours, even if none of them were kept.
const MOST_TILES_READ: u128 = 1 << 32;

/// A root in an arena of its own. The arena may also hold nodes that the root does not lead to.
#[derive(Clone, Debug)]
pub struct Tree {
    pub arena: NodeArena,
    pub root: NodeId,
    pub level: u32,
    charge: Charge,
}

impl Default for Tree {
    fn default() -> Self {
        Self::new(LeafKind::Bits)
    }
}

impl Tree {
    /// A root of this level covers the coordinate range.
    pub const HIGHEST_ROOT: u32 = 63;
    pub const LOWEST_ROOT: u32 = node::LOWEST_ROOT;

    pub fn new(leaves: LeafKind) -> Self {
        Self {
            arena: NodeArena::new(leaves),
            root: EMPTY,
            level: Self::LOWEST_ROOT,
            charge: Charge::default(),
        }
    }

    /// Builds the tree of the cells that `read` sends. It is charged to the budget while it lives.
    pub fn collect(
        leaves: LeafKind,
        budget: &Budget,
        read: impl FnOnce(&mut BandSink<'_>) -> Result<()>,
    ) -> Result<Self> {
        let mut tree = Self::new(leaves);
        let root = build_tree(
            &mut tree.arena,
            &mut budget.empty_reservation(AS_A_TREE),
            read,
        )?;
        tree.set_subtree(root);
        tree.charge_to(budget)?;
        Ok(tree)
    }

    /// The same cells in an arena that holds nothing else, charged to the budget. A copy that does
    /// not fit is given up as soon as it passes the limit.
    pub fn compacted(&self, budget: &Budget) -> Result<Self> {
        let mut copy = Self::new(self.arena.leaf_kind());
        let root = copy.import(self, budget)?;
        copy.set_subtree(root);
        copy.charge_to(budget)?;
        Ok(copy)
    }

    /// A copy in other states, which these leaves must be able to hold. It is not charged.
    pub fn converted(&self, map: &StateMap, leaves: LeafKind) -> Self {
        let mut copy = Self::new(leaves);
        let mut converter = TreeConverter::new(&self.arena, &mut copy.arena, map);
        copy.root = converter.convert(self.root, self.level);
        copy.level = self.level;
        copy.trim();
        copy
    }

    /// At least 1.
    pub fn highest_state(&self) -> u8 {
        match self.arena.leaf_kind() {
            LeafKind::Bits => 1,
            LeafKind::States => self.summary(&mut Summaries::default()).highest_state.max(1),
        }
    }

    /// Adds another tree's nodes to this arena, if the budget has room for them, and gives their
    /// root. It leaves the charge to the caller.
    fn import(&mut self, other: &Self, budget: &Budget) -> Result<Subtree> {
        debug_assert_eq!(self.arena.leaf_kind(), other.arena.leaf_kind());
        let mut growth = budget.empty_reservation(AS_A_TREE);
        let mut copier = TreeCopier::new(&other.arena, &mut self.arena, &mut growth);
        Ok(Subtree {
            node: copier.copy(other.root, other.level)?,
            level: other.level,
        })
    }

    /// Reserves the tree's present memory for as long as it lives. Call it again after it grows.
    pub fn charge_to(&mut self, budget: &Budget) -> Result<()> {
        if self.arena.memory() > NodeArena::LARGEST {
            return Err(Error::too_many_nodes());
        }
        self.charge.set(budget, self.arena.memory(), AS_A_TREE)
    }

    pub(super) fn charge(&self) -> &Charge {
        &self.charge
    }

    /// Gives back its charge, for an owner that reserves the memory itself.
    pub fn release_charge(&mut self) {
        self.charge = Charge::default();
    }

    /// The root with its level. Setting it again undoes any edit, until garbage is collected.
    pub fn subtree(&self) -> Subtree {
        Subtree {
            node: self.root,
            level: self.level,
        }
    }

    pub fn set_subtree(&mut self, root: Subtree) {
        self.root = root.node;
        self.level = root.level;
    }

    pub fn placed_root(&self) -> PlacedNode {
        debug_assert!(self.level <= Self::HIGHEST_ROOT);
        let half = 1 << (self.level - 1);
        PlacedNode {
            node: self.root,
            level: self.level,
            corner: TREE_CENTRE.offset(-half, -half),
        }
    }

    /// The summary of all the cells, with the bounds in the board's coordinates.
    pub fn summary(&self, summaries: &mut Summaries) -> Summary {
        let summary = summaries.of(&self.arena, self.root, self.level);
        summary.placed_at(self.placed_root().corner)
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.summary(&mut Summaries::default()).bounds
    }

    pub fn tile_count(&self) -> u128 {
        self.summary(&mut Summaries::default()).tiles
    }

    /// About how many tiles the cells in `area` take when laid flat.
    fn tile_count_in(&self, area: Rect) -> u128 {
        TileCounter::new(&self.arena, area).count(self.placed_root())
    }

    /// A bound on `tile_count_in` that needs no walk.
    fn most_tiles_in(&self, area: Rect) -> u128 {
        match self.placed_root().local_overlap(area) {
            Some(part) => part.in_blocks(TILE_LEVEL).area(),
            None => 0,
        }
    }

    /// Refuses, without reading them, cells in `area` that would not fit the budget when laid flat.
    pub fn check_flat_size(&self, area: Rect, budget: &Budget, what: &'static str) -> Result<()> {
        if flat_bytes(self.most_tiles_in(area)) < budget.available() {
            return Ok(());
        }
        budget.check(flat_bytes(self.tile_count_in(area)), what)
    }

    /// Doubles the root's side, with empty space all round.
    pub fn grow(&mut self) {
        let grown = self.subtree().grown(&mut self.arena);
        self.set_subtree(grown);
    }

    /// Brings the root to the lowest level that loses nothing.
    pub fn trim(&mut self) {
        while self.level < Self::LOWEST_ROOT {
            self.grow();
        }
        while self.level > Self::LOWEST_ROOT {
            let Some(halved) = self.subtree().halved(&mut self.arena) else {
                break;
            };
            self.set_subtree(halved);
        }
    }

    /// Refuses a tree with cells outside the coordinate range.
    pub fn check_range(&self) -> Result<()> {
        if self.level > Self::HIGHEST_ROOT {
            return Err(Error::past_coordinate_range());
        }
        if self.level == Self::HIGHEST_ROOT
            && let Some(bounds) = self.bounds()
            && !node::tree_range().covers(bounds)
        {
            return Err(Error::past_coordinate_range());
        }
        Ok(())
    }

    /// Paints another tree onto this one. If the budget has no room for the stroke's nodes, the
    /// cells are as they were. Either way the arena has grown, and the caller must charge for that.
    pub fn paint(&mut self, stroke: &Self, ink: Ink, budget: &Budget) -> Result<()> {
        let stroke = self.import(stroke, budget)?;
        self.paint_subtree(stroke, ink);
        Ok(())
    }

    /// Paints a node of this arena, laid over the same centre as the root.
    pub fn paint_subtree(&mut self, mut stroke: Subtree, ink: Ink) {
        while self.level < stroke.level {
            self.grow();
        }
        while stroke.level < self.level {
            stroke = stroke.grown(&mut self.arena);
        }
        self.root =
            TreePainter::new(&mut self.arena, ink).paint(self.root, stroke.node, self.level);
        self.trim();
    }

    /// Kills every cell in `area`.
    pub fn clear(&mut self, area: Rect) {
        let root = self.placed_root();
        self.root = TreeEraser::new(&mut self.arena, area).erase(root);
        self.trim();
    }

    /// As `read_within`, on the budget that pays for the tree.
    pub fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        match self.charge.budget() {
            // A part's limit was set for the tree itself, and leaves no room to read it.
            Some(budget) => self.read_within(area, budget.outermost(), sink),
            None => self.read_within(area, &Budget::new(DEFAULT_READ_BYTES), sink),
        }
    }

    /// Sends the cells in `area`. It refuses a row that is too wide for the budget, perhaps after
    /// sending the bands above it, and refuses at once an area with too many cells ever to finish.
    pub fn read_within(&self, area: Rect, budget: &Budget, sink: &mut BandSink<'_>) -> Result<()> {
        if self.most_tiles_in(area) > MOST_TILES_READ && self.tile_count_in(area) > MOST_TILES_READ
        {
            return Err(Error::too_large(
                "the pattern is too large to read cell by cell",
            ));
        }
        TreeReader::new(&self.arena, area, budget).read(self.placed_root(), sink)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Cell, Cells, Density, ErrorKind, LEAF_LEVEL, Soup, TileMap};

    /// Which children of every branch are occupied.
    const SQUARE: [bool; 4] = [true; 4];
    const TOP_ROW: [bool; 4] = [true, true, false, false];
    const LEFT_COLUMN: [bool; 4] = [true, false, true, false];

    /// A tree of one node a level, whose leaves each hold their top-left cell.
    fn repeating(level: u32, shape: [bool; 4]) -> Tree {
        let mut tree = Tree::default();
        let mut rows = [0; 16];
        rows[0] = 1;
        tree.root = tree.arena.leaf(rows);
        for _ in LEAF_LEVEL..level {
            let children = shape.map(|is_occupied| if is_occupied { tree.root } else { EMPTY });
            tree.root = tree.arena.branch(children);
        }
        tree.level = level;
        tree
    }

    fn soup(seed: u64, area: Rect) -> TileMap {
        let density = Density::HALF;
        let soup = Cells::Soup(Soup {
            seed,
            density,
            area,
        });
        TileMap::clone(&soup.flattened(&Budget::unlimited()).unwrap())
    }

    fn rect(x: i64, y: i64, width: i64, height: i64) -> Rect {
        Rect::at(Cell::new(x, y), width, height)
    }

    fn tree_of(cells: &TileMap) -> Tree {
        Tree::collect(LeafKind::Bits, &Budget::unlimited(), |sink| {
            cells.read(Rect::EVERYWHERE, sink)
        })
        .unwrap()
    }

    fn cells_in(tree: &Tree, area: Rect) -> Result<TileMap> {
        TileMap::collect(&Budget::unlimited(), |sink| tree.read(area, sink))
    }

    #[test]
    fn a_tree_gives_back_the_cells_that_it_was_built_from() {
        let area = rect(-70, -3, 300, 150);
        let cells = soup(1, area);
        let tree = tree_of(&cells);
        assert_eq!(cells_in(&tree, Rect::EVERYWHERE).unwrap(), cells);
        assert_eq!(tree.bounds(), Some(area));
        let summary = tree.summary(&mut Summaries::default());
        assert_eq!(summary.population, u128::from(cells.population()));
    }

    #[test]
    fn painting_agrees_with_a_tile_map() {
        let board = soup(1, rect(-40, -40, 80, 80));
        let stroke = soup(2, rect(0, -20, 300, 30));
        for ink in [Ink::Live, Ink::Dead, Ink::Flip] {
            let mut tree = tree_of(&board);
            tree.paint(&tree_of(&stroke), ink, &Budget::unlimited())
                .unwrap();
            let mut expected = board.clone();
            expected.paint(&stroke, ink);
            assert_eq!(cells_in(&tree, Rect::EVERYWHERE).unwrap(), expected);
        }
    }

    #[test]
    fn clearing_the_far_cells_lowers_the_root() {
        let mut tree = tree_of(&soup(1, rect(0, 0, 1000, 20)));
        tree.clear(rect(21, -5, 2000, 50));
        let left = cells_in(&tree, Rect::EVERYWHERE).unwrap();
        assert_eq!(left, soup(1, rect(0, 0, 21, 20)));
        assert_eq!(tree.level, Tree::LOWEST_ROOT);
    }

    #[test]
    fn a_compacted_copy_is_charged_or_refused() {
        let tree = tree_of(&soup(1, rect(0, 0, 1000, 1000)));
        let budget = Budget::new(tree.arena.memory() * 3 / 2);
        let copy = tree.compacted(&budget).unwrap();
        assert_eq!(budget.used(), copy.arena.memory());
        assert!(tree.compacted(&budget).is_err());
        drop(copy);
        assert_eq!(budget.used(), 0);
    }

    #[test]
    fn a_small_rectangle_of_a_huge_tree_is_read_on_a_full_budget() {
        let mut tree = repeating(62, SQUARE);
        tree.charge_to(&Budget::new(tree.arena.memory())).unwrap();
        let cells = cells_in(&tree, rect(1 << 50, 1, 160, 32)).unwrap();
        assert_eq!(cells.population(), 20);
    }

    #[test]
    fn a_row_that_is_too_wide_for_the_budget_is_refused() {
        let tree = repeating(20, TOP_ROW);
        let read = |bytes| tree.read_within(Rect::EVERYWHERE, &Budget::new(bytes), &mut |_| Ok(()));
        assert_eq!(read(1 << 20).unwrap_err().kind(), ErrorKind::TooLarge);
        assert_eq!(read(64 << 20), Ok(()));
    }

    #[test]
    fn what_could_never_be_read_is_refused_whatever_the_budget() {
        for (level, shape) in [(40, SQUARE), (36, TOP_ROW), (60, LEFT_COLUMN)] {
            let tree = repeating(level, shape);
            let outcome = tree.read_within(Rect::EVERYWHERE, &Budget::unlimited(), &mut |_| {
                panic!("a band of level {level} was sent")
            });
            assert_eq!(outcome.unwrap_err().kind(), ErrorKind::TooLarge);
        }
    }

    #[test]
    fn the_tiles_in_a_rectangle_are_counted_without_visiting_them() {
        let tree = repeating(50, SQUARE);
        assert_eq!(tree.tile_count_in(rect(-64, 1, 1 << 40, 65)), 2 << 34);
        assert_eq!(tree.tile_count_in(Rect::EVERYWHERE), 1 << 88);
    }
}
