//! Copying, painting and clearing. Nodes never change, so each of these adds nodes and gives a new
//! root, and the old root still stands for the old cells. Each is memoised, so that a square that
//! repeats is dealt with once.

use super::node::PlacedNode;
use crate::life::{EMPTY, Ink, LeafKind, NodeArena, NodeId, Rect, Reservation, Result, bit_range};
use rustc_hash::FxHashMap;

/// Copies nodes from one arena to another, and stops if the copy outgrows a reservation.
pub struct TreeCopier<'a> {
    source: &'a NodeArena,
    target: &'a mut NodeArena,
    /// What the target has grown by, and the table of copies.
    growth: &'a mut Reservation,
    memory_at_start: u64,
    copied: FxHashMap<NodeId, NodeId>,
}

impl<'a> TreeCopier<'a> {
    const BRANCHES_BETWEEN_CHECKS: usize = 256;

    pub fn new(
        source: &'a NodeArena,
        target: &'a mut NodeArena,
        growth: &'a mut Reservation,
    ) -> Self {
        Self {
            source,
            memory_at_start: target.memory(),
            target,
            growth,
            copied: FxHashMap::default(),
        }
    }

    /// The node's id in the target.
    pub fn copy(&mut self, node: NodeId, level: u32) -> Result<NodeId> {
        if node == EMPTY {
            return Ok(EMPTY);
        }
        if level == self.source.leaf_level() {
            return Ok(self.target.leaf(*self.source.rows(node)));
        }
        if let Some(&known) = self.copied.get(&node) {
            return Ok(known);
        }
        let mut children = self.source.children(node);
        for child in &mut children {
            *child = self.copy(*child, level - 1)?;
        }
        let copy = self.target.branch(children);
        self.copied.insert(node, copy);
        let copies = self.copied.len();
        if copies.is_multiple_of(Self::BRANCHES_BETWEEN_CHECKS) {
            let nodes = self.target.memory() - self.memory_at_start;
            let table = self.copied.capacity() * size_of::<[NodeId; 2]>();
            self.growth.resize(nodes + table as u64)?;
        }
        Ok(copy)
    }
}

/// Paints one node onto another of the same arena and level.
pub struct TreePainter<'a> {
    arena: &'a mut NodeArena,
    ink: Ink,
    known: FxHashMap<[NodeId; 2], NodeId>,
}

impl<'a> TreePainter<'a> {
    pub fn new(arena: &'a mut NodeArena, ink: Ink) -> Self {
        let known = FxHashMap::default();
        Self { arena, ink, known }
    }

    pub fn paint(&mut self, base: NodeId, stroke: NodeId, level: u32) -> NodeId {
        if let Some(obvious) = self.obvious_result(base, stroke) {
            return obvious;
        }
        if level == self.arena.leaf_level() {
            let mut rows = *self.arena.rows(base);
            for (row, &stroke_row) in rows.iter_mut().zip(self.arena.rows(stroke)) {
                *row = match self.arena.leaf_kind() {
                    LeafKind::Bits => self.ink.apply((*row).into(), stroke_row.into()) as u16,
                    LeafKind::States => self.ink.on_state(*row as u8, stroke_row as u8).into(),
                };
            }
            return self.arena.leaf(rows);
        }
        if let Some(&known) = self.known.get(&[base, stroke]) {
            return known;
        }
        let mut children = self.arena.children(base);
        for (child, stroke_child) in children.iter_mut().zip(self.arena.children(stroke)) {
            *child = self.paint(*child, stroke_child, level - 1);
        }
        let painted = self.arena.branch(children);
        self.known.insert([base, stroke], painted);
        painted
    }

    /// The result, if it can be told from the ids alone.
    fn obvious_result(&self, base: NodeId, stroke: NodeId) -> Option<NodeId> {
        if stroke == EMPTY {
            Some(base)
        } else if base == EMPTY {
            match self.ink {
                Ink::Live | Ink::Flip => Some(stroke),
                Ink::Dead => Some(EMPTY),
            }
        } else if base == stroke {
            match self.ink {
                Ink::Live => Some(base),
                Ink::Dead | Ink::Flip => Some(EMPTY),
            }
        } else {
            None
        }
    }
}

/// Kills the cells of a rectangle.
pub struct TreeEraser<'a> {
    arena: &'a mut NodeArena,
    area: Rect,
    /// By node, and by the part of it that is erased.
    known: FxHashMap<(NodeId, Rect), NodeId>,
}

impl<'a> TreeEraser<'a> {
    pub fn new(arena: &'a mut NodeArena, area: Rect) -> Self {
        let known = FxHashMap::default();
        Self { arena, area, known }
    }

    pub fn erase(&mut self, placed: PlacedNode) -> NodeId {
        if placed.node == EMPTY || self.area.covers(placed.area()) {
            return EMPTY;
        }
        let Some(part) = placed.local_overlap(self.area) else {
            return placed.node;
        };
        if placed.level == self.arena.leaf_level() {
            let mut rows = *self.arena.rows(placed.node);
            match self.arena.leaf_kind() {
                LeafKind::Bits => {
                    let columns = bit_range(part.left, part.right) as u16;
                    for row in &mut rows[part.top as usize..part.bottom as usize] {
                        *row &= !columns;
                    }
                }
                LeafKind::States => {
                    for cell in part.positions() {
                        rows[(cell.y << placed.level | cell.x) as usize] = 0;
                    }
                }
            }
            return self.arena.leaf(rows);
        }
        if let Some(&known) = self.known.get(&(placed.node, part)) {
            return known;
        }
        let mut children = [EMPTY; 4];
        for (child, quarter) in children.iter_mut().zip(placed.quarters(self.arena)) {
            *child = self.erase(quarter);
        }
        let erased = self.arena.branch(children);
        self.known.insert((placed.node, part), erased);
        erased
    }
}
