//! A node's id says neither how large it is nor where it lies. These types carry that with it.

use crate::life::{Cell, EMPTY, NodeArena, NodeId, Rect, TILE_LEVEL};

/// Where the root's south-east quarter starts. It is the macrocell format's choice, so those files
/// are read and written node for node.
pub const TREE_CENTRE: Cell = Cell::new(0, 1);

/// The root's quarters are never smaller than a tile.
pub const LOWEST_ROOT: u32 = TILE_LEVEL + 1;

/// A node with its level. As a root, it lies about `TREE_CENTRE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subtree {
    pub node: NodeId,
    pub level: u32,
}

/// Children are numbered north-west, north-east, south-west, south-east. Of a node's child, the
/// child with the opposite number is the one that touches the node's centre.
pub fn opposite(index: usize) -> usize {
    3 - index
}

impl Subtree {
    /// The same cells in a square of twice the side, with empty space all round.
    pub fn grown(self, arena: &mut NodeArena) -> Self {
        let mut quarters = arena.children(self.node);
        for (index, quarter) in quarters.iter_mut().enumerate() {
            let mut children = [EMPTY; 4];
            children[opposite(index)] = *quarter;
            *quarter = arena.branch(children);
        }
        Self {
            node: arena.branch(quarters),
            level: self.level + 1,
        }
    }

    /// The same cells in a square of half the side; none if some lie outside that.
    pub fn halved(self, arena: &mut NodeArena) -> Option<Self> {
        let mut quarters = arena.children(self.node);
        for (index, quarter) in quarters.iter_mut().enumerate() {
            let mut children = arena.children(*quarter);
            *quarter = children[opposite(index)];
            children[opposite(index)] = EMPTY;
            if children != [EMPTY; 4] {
                return None;
            }
        }
        Some(Self {
            node: arena.branch(quarters),
            level: self.level - 1,
        })
    }
}

/// A node with its level and its top-left cell.
#[derive(Clone, Copy, Debug)]
pub struct PlacedNode {
    pub node: NodeId,
    pub level: u32,
    pub corner: Cell,
}

impl PlacedNode {
    pub fn area(self) -> Rect {
        // The side of the highest root is too large for an i64, so it is added in halves.
        let half = 1 << (self.level - 1);
        let end = self.corner.offset(half, half).offset(half, half);
        Rect::between(self.corner, end)
    }

    /// The part of `area` that this node covers, measured from the node's corner.
    pub fn local_overlap(self, area: Rect) -> Option<Rect> {
        let shared = self.area().intersection(area)?;
        Some(shared.moved(-self.corner.x, -self.corner.y))
    }

    /// The four children of a branch.
    pub fn quarters(self, arena: &NodeArena) -> [Self; 4] {
        let children = arena.children(self.node);
        std::array::from_fn(|index| Self {
            node: children[index],
            level: self.level - 1,
            corner: quarter_corner(self.corner, self.level, index),
        })
    }
}

/// Where a tree's cells can be. Counted from the highest root's corner, the outermost cells of the
/// coordinate range would not all fit in an `i64`.
pub fn tree_range() -> Rect {
    Rect::EVERYWHERE.grown(-1)
}

/// The corner of child `index` of the node of this level at `corner`.
pub fn quarter_corner(corner: Cell, level: u32, index: usize) -> Cell {
    let half = 1 << (level - 1);
    let column = index as i64 % 2;
    let row = index as i64 / 2;
    corner.offset(column * half, row * half)
}
