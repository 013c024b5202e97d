//! What an engine hands to the renderer: live cells counted in square blocks.

use super::gpu::Textures;
use crate::life::{Cell, Rect, TREE_CENTRE, Topology};
use std::sync::Arc;

/// A cell is "changing" if it differs this many generations later: still lifes and oscillators of
/// period 2 and 3, which are nearly all of any ash, do not.
pub const ACTIVITY_GENERATIONS: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Cells,
    Changes,
}

/// A rectangle of blocks, each `2^level` cells on a side, counted from the board's anchor. On a
/// torus it may run past the last block, and goes on from the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockRect {
    pub level: u32,
    pub blocks: Rect,
}

impl BlockRect {
    pub const HIGHEST_LEVEL: u32 = 60;

    /// The corner of block (0, 0).
    pub fn anchor(topology: Topology) -> Cell {
        topology
            .size()
            .map_or(TREE_CENTRE, |size| size.centred().corner())
    }

    /// Every block of a board.
    pub fn whole(topology: Topology, level: u32) -> Self {
        let anchor = Self::anchor(topology);
        Self {
            level,
            blocks: topology.area().moved(-anchor.x, -anchor.y).in_blocks(level),
        }
    }

    /// The blocks under a rectangle of cells; none if it misses the board.
    pub fn over(topology: Topology, area: Rect, level: u32) -> Option<Self> {
        let (anchor, whole) = (Self::anchor(topology), Self::whole(topology, level).blocks);
        let in_blocks = |area: Rect| area.moved(-anchor.x, -anchor.y).in_blocks(level);
        if !topology.wraps() {
            return Some(Self {
                level,
                blocks: in_blocks(area.intersection(topology.area())?),
            });
        }
        let blocks = in_blocks(Rect::at(
            topology.locate(area.corner())?,
            area.width().min(1 << 32),
            area.height().min(1 << 32),
        ));
        // The last block may be narrow, so crossing the seam can take one more.
        let span = |start: i64, length: i64, all: i64| {
            if length + 1 >= all {
                (0, all)
            } else {
                (start, length + 1)
            }
        };
        let ((left, width), (top, height)) = (
            span(blocks.left, blocks.width(), whole.right),
            span(blocks.top, blocks.height(), whole.bottom),
        );
        Some(Self {
            level,
            blocks: Rect::at(Cell::new(left, top), width, height),
        })
    }

    pub fn block_count(self) -> usize {
        self.blocks.area() as usize
    }

    /// Whether every block of `other` is among these.
    pub fn covers(self, other: Self, topology: Topology) -> bool {
        let pieces = self.pieces(topology);
        let held = |wanted: Rect| {
            pieces
                .iter()
                .filter_map(|piece| piece.0.intersection(wanted))
                .map(Rect::area)
                .sum::<u128>()
                == wanted.area()
        };
        self.level == other.level && other.pieces(topology).iter().all(|piece| held(piece.0))
    }

    /// Its parts that do not cross a seam, each with the place of its first block in the window.
    pub fn pieces(self, topology: Topology) -> Vec<(Rect, usize)> {
        let whole = Self::whole(topology, self.level).blocks;
        let laps = if topology.wraps() { 2 } else { 1 };
        let piece = |lap: Cell| {
            let (dx, dy) = (lap.x * whole.right, lap.y * whole.bottom);
            let piece = self.blocks.moved(-dx, -dy).intersection(whole)?;
            Some((
                piece,
                ((piece.top + dy - self.blocks.top) * self.blocks.width() + piece.left + dx
                    - self.blocks.left) as usize,
            ))
        };
        Rect::at(Cell::default(), laps, laps)
            .positions()
            .filter_map(piece)
            .collect()
    }
}

/// Adds up cells into the blocks of a window.
pub struct BlockTally {
    window: BlockRect,
    anchor: Cell,
    /// The blocks across and down a torus.
    period: Option<Cell>,
    pub counts: Vec<f32>,
}

impl BlockTally {
    pub fn new(window: BlockRect, topology: Topology) -> Self {
        let whole = BlockRect::whole(topology, window.level).blocks;
        let period = topology
            .wraps()
            .then_some(Cell::new(whole.right, whole.bottom));
        Self {
            window,
            anchor: BlockRect::anchor(topology),
            period,
            counts: vec![0.0; window.block_count()],
        }
    }

    /// The rectangles of the board that the window shows.
    pub fn areas(&self, topology: Topology) -> Vec<Rect> {
        let edge = |block: i64, anchor: i64| {
            block
                .saturating_mul(1 << self.window.level)
                .saturating_add(anchor)
        };
        let cells = |(blocks, _): (Rect, usize)| {
            let Cell { x, y } = self.anchor;
            Rect {
                left: edge(blocks.left, x),
                top: edge(blocks.top, y),
                right: edge(blocks.right, x),
                bottom: edge(blocks.bottom, y),
            }
            .intersection(topology.area())
        };
        self.window
            .pieces(topology)
            .into_iter()
            .filter_map(cells)
            .collect()
    }

    pub fn block_of(&self, cell: Cell) -> Cell {
        Cell::new(
            (cell.x - self.anchor.x) >> self.window.level,
            (cell.y - self.anchor.y) >> self.window.level,
        )
    }

    /// Adds to the block that holds `cell`, if that is in the window.
    pub fn add(&mut self, cell: Cell, count: f32) {
        let (block, blocks) = (self.block_of(cell), self.window.blocks);
        let lap = |at: i64, period: Option<i64>| if at < 0 { at + period.unwrap_or(0) } else { at };
        let x = lap(block.x - blocks.left, self.period.map(|period| period.x));
        let y = lap(block.y - blocks.top, self.period.map(|period| period.y));
        if (0..blocks.width()).contains(&x) && (0..blocks.height()).contains(&y) {
            self.counts[(y * blocks.width() + x) as usize] += count;
        }
    }

    /// Adds rows of up to 64 cells, the first of which starts at `corner`.
    pub fn add_rows(&mut self, corner: Cell, rows: &[u64]) {
        if self.block_of(corner) == self.block_of(corner.offset(63, rows.len() as i64 - 1)) {
            return self.add(
                corner,
                rows.iter().map(|row| row.count_ones()).sum::<u32>() as f32,
            );
        }
        let side = 1i64 << self.window.level;
        for (y, mut bits) in (0..).zip(rows.iter().copied()) {
            while bits != 0 {
                let x = i64::from(bits.trailing_zeros());
                let rest = bits
                    & u64::MAX.unbounded_shl(
                        (x + side - ((corner.x + x - self.anchor.x) & (side - 1))).min(64) as u32,
                    );
                self.add(corner.offset(x, y), (bits ^ rest).count_ones() as f32);
                bits = rest;
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct DensityMap {
    pub window: BlockRect,
    pub counts: Vec<f32>,
    pub changes: Option<Vec<f32>>,
}

#[derive(Clone, Default)]
pub enum View {
    /// Nothing of the board is in sight.
    #[default]
    Empty,
    /// The board's own textures and pyramid.
    Device(Arc<Textures>),
    Blocks(Arc<DensityMap>),
}
