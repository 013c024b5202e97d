//! Cells counted in square blocks, which is how any engine's board is drawn from afar.

use super::gpu::Textures;
use crate::host::let_others_run_now_and_then;
use crate::life::{Cell, Rect, Rule, TREE_CENTRE, Topology};
use std::sync::Arc;

/// A cell is "changing" if it differs this many generations later: still lifes and oscillators of
/// period 2 and 3, which are nearly all of any ash, do not.
pub const ACTIVITY_GENERATIONS: u32 = 6;

/// Which cells are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    /// All that are not in state 0.
    Cells,
    /// Those in the rule's `live_states`.
    Live,
    /// Only under a two-state rule.
    Changes,
}

/// A rectangle of blocks, each `2^level` cells on a side, counted from the board's anchor. On a
/// torus it may run past the last block, and goes on from the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockRect {
    pub level: u32,
    pub blocks: Rect,
}

/// A part of a `BlockRect` that does not cross a seam.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockPiece {
    /// The piece's blocks, wrapped onto the board.
    pub blocks: Rect,
    /// The index of the piece's first block in the whole `BlockRect`, counted row after row.
    pub first_index: usize,
}

impl BlockRect {
    pub const HIGHEST_LEVEL: u32 = 60;

    /// The corner of block (0, 0). On the plane, blocks line up with a tree's nodes.
    pub fn anchor(topology: Topology) -> Cell {
        match topology.size() {
            Some(size) => size.centred().corner(),
            None => TREE_CENTRE,
        }
    }

    /// Every block of a board.
    pub fn whole(topology: Topology, level: u32) -> Self {
        Self::touching(topology, topology.area(), level)
    }

    /// The blocks that a rectangle of cells touches, whether or not they are on the board.
    pub fn touching(topology: Topology, area: Rect, level: u32) -> Self {
        let anchor = Self::anchor(topology);
        let blocks = area.moved(-anchor.x, -anchor.y).in_blocks(level);
        Self { level, blocks }
    }

    /// The blocks under a rectangle of cells; none if it misses the board.
    pub fn over(topology: Topology, area: Rect, level: u32) -> Option<Self> {
        match topology {
            Topology::Wrap(_) => Self::over_torus(topology, area, level),
            Topology::Dead(_) | Topology::Plane | Topology::Surface(_) | Topology::Tube(_) => {
                let on_board = area.intersection(topology.area())?;
                Some(Self::touching(topology, on_board, level))
            }
        }
    }

    fn over_torus(topology: Topology, area: Rect, level: u32) -> Option<Self> {
        /// More than the side of any board, and too little to overflow.
        const LONGEST_SIDE: i64 = 1 << 32;
        let located = Rect::at(
            topology.locate(area.corner())?,
            area.width().min(LONGEST_SIDE),
            area.height().min(LONGEST_SIDE),
        );
        let touched = Self::touching(topology, located, level).blocks;
        let whole = Self::whole(topology, level).blocks;
        let (left, width) = span_on_torus(touched.left, touched.width(), whole.width());
        let (top, height) = span_on_torus(touched.top, touched.height(), whole.height());
        let blocks = Rect::at(Cell::new(left, top), width, height);
        Some(Self { level, blocks })
    }

    /// The finest level at which `area` is at most about `most_blocks` blocks each way.
    pub fn level_for(area: Rect, most_blocks: u64) -> u32 {
        let side = area.width().max(area.height()) as u64;
        side.div_ceil(most_blocks).next_power_of_two().ilog2()
    }

    /// The cells of these blocks that are on the board.
    pub fn cells(self, topology: Topology) -> Rect {
        let anchor = Self::anchor(topology);
        let cell_of = |x: i64, y: i64| {
            let [x, y] = [x, y].map(|block| block.saturating_mul(1 << self.level));
            anchor.offset(x, y)
        };
        let Rect {
            left,
            top,
            right,
            bottom,
        } = self.blocks;
        let cells = Rect::between(cell_of(left, top), cell_of(right, bottom));
        cells.intersection(topology.area()).unwrap_or(cells)
    }

    pub fn block_count(self) -> usize {
        self.blocks.area() as usize
    }

    /// Whether every block of `other` is among these.
    pub fn covers(self, other: Self, topology: Topology) -> bool {
        if self.level != other.level {
            return false;
        }
        // The pieces do not overlap, so their shares of a rectangle add up.
        let pieces = self.pieces(topology);
        other
            .pieces(topology)
            .into_iter()
            .all(|BlockPiece { blocks: wanted, .. }| {
                let shares = pieces
                    .iter()
                    .filter_map(|piece| piece.blocks.intersection(wanted));
                shares.map(Rect::area).sum::<u128>() == wanted.area()
            })
    }

    /// Its parts that do not cross a seam.
    pub fn pieces(self, topology: Topology) -> Vec<BlockPiece> {
        let whole = Self::whole(topology, self.level).blocks;
        // On a torus the rectangle may cross each seam once, into a second image of the board.
        let images = match topology {
            Topology::Wrap(_) => 2,
            Topology::Dead(_) | Topology::Plane | Topology::Surface(_) | Topology::Tube(_) => 1,
        };
        let mut pieces = Vec::new();
        for image in Rect::at(Cell::default(), images, images).positions() {
            let dx = image.x * whole.right;
            let dy = image.y * whole.bottom;
            if let Some(piece) = self.blocks.moved(-dx, -dy).intersection(whole) {
                let column = piece.left + dx - self.blocks.left;
                let row = piece.top + dy - self.blocks.top;
                let first_index = (row * self.blocks.width() + column) as usize;
                pieces.push(BlockPiece {
                    blocks: piece,
                    first_index,
                });
            }
        }
        pieces
    }
}

/// The first block and the number of blocks to take along one direction of a torus.
fn span_on_torus(start: i64, length: i64, blocks_across: i64) -> (i64, i64) {
    // The last block may be narrow, so crossing the seam can take one more.
    let length = length + 1;
    if length >= blocks_across {
        (0, blocks_across)
    } else {
        (start, length)
    }
}

/// What a picture of a board is to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layers {
    Cells,
    /// For activity colours, which cost a look some generations ahead. Only a two-state rule has
    /// them.
    CellsAndChanges,
    /// For a rule of more states, from afar.
    CellsAndLive,
    /// For a rule of more states, at level 0.
    CellsAndStates,
}

impl Layers {
    /// What is shown in their place under this rule, in blocks of this level.
    pub fn under(self, rule: Rule, level: u32) -> Self {
        match (rule.states(), level) {
            _ if rule.is_two_state() => self,
            (2, _) => Self::Cells,
            (_, 0) => Self::CellsAndStates,
            _ => Self::CellsAndLive,
        }
    }
}

/// Cells counted in square blocks, row after row.
#[derive(Clone, Debug)]
pub struct DensityMap {
    /// The blocks that are counted.
    pub region: BlockRect,
    /// The cells in each that are not in state 0.
    pub counts: Vec<f32>,
    /// The changing cells in each, if they were asked for.
    pub changes: Option<Vec<f32>>,
    /// Likewise the live cells, under a rule of more states.
    pub live: Option<Vec<f32>>,
    /// Likewise the state of each, where the blocks are single cells.
    pub states: Option<Vec<f32>>,
}

impl DensityMap {
    pub fn new(region: BlockRect, counts: Vec<f32>) -> Self {
        Self {
            region,
            counts,
            changes: None,
            live: None,
            states: None,
        }
    }
}

/// What an engine hands to the renderer.
#[derive(Clone, Default)]
pub enum View {
    /// Nothing of the board is in sight.
    #[default]
    Empty,
    /// The board's own textures and pyramid.
    Device(Arc<Textures>),
    Blocks(Arc<DensityMap>),
}

/// How the CPU engines add up their cells into blocks.
pub struct BlockTally {
    region: BlockRect,
    topology: Topology,
    /// The corner of block (0, 0).
    anchor: Cell,
    /// The blocks across and down a torus; zero where nothing wraps.
    torus_width: i64,
    torus_height: i64,
    /// Floats, since they go to a shader and a block of a tree can hold 2^120 cells.
    counts: Vec<f32>,
}

impl BlockTally {
    pub fn new(region: BlockRect, topology: Topology) -> Self {
        let whole = BlockRect::whole(topology, region.level).blocks;
        let (torus_width, torus_height) = match topology {
            Topology::Wrap(_) => (whole.width(), whole.height()),
            Topology::Dead(_) | Topology::Plane | Topology::Surface(_) | Topology::Tube(_) => {
                (0, 0)
            }
        };
        Self {
            region,
            topology,
            anchor: BlockRect::anchor(topology),
            torus_width,
            torus_height,
            counts: vec![0.0; region.block_count()],
        }
    }

    pub fn level(&self) -> u32 {
        self.region.level
    }

    /// The count of each block, row after row.
    pub fn into_counts(self) -> Vec<f32> {
        self.counts
    }

    /// The rectangles of the board that the blocks cover.
    pub fn areas(&self) -> Vec<Rect> {
        let pieces = self.region.pieces(self.topology).into_iter();
        pieces
            .filter_map(|piece| {
                self.cells_of(piece.blocks)
                    .intersection(self.topology.area())
            })
            .collect()
    }

    fn cells_of(&self, blocks: Rect) -> Rect {
        let side = 1 << self.level();
        let corner_of = |x: i64, y: i64| {
            self.anchor
                .offset(x.saturating_mul(side), y.saturating_mul(side))
        };
        Rect::between(
            corner_of(blocks.left, blocks.top),
            corner_of(blocks.right, blocks.bottom),
        )
    }

    /// The column and the row of the block that holds a cell.
    fn block_of(&self, cell: Cell) -> Cell {
        Cell::new(
            (cell.x - self.anchor.x) >> self.level(),
            (cell.y - self.anchor.y) >> self.level(),
        )
    }

    /// Adds to the block that holds `cell`, if that is one of those counted.
    pub fn add(&mut self, cell: Cell, count: f32) {
        let block = self.block_of(cell);
        let blocks = self.region.blocks;
        let mut x = block.x - blocks.left;
        let mut y = block.y - blocks.top;
        // On a torus, a block before the first may come round again after the seam.
        if x < 0 {
            x += self.torus_width;
        }
        if y < 0 {
            y += self.torus_height;
        }
        if (0..blocks.width()).contains(&x) && (0..blocks.height()).contains(&y) {
            self.counts[(y * blocks.width() + x) as usize] += count;
        }
    }

    /// Adds rows of up to 64 cells, the first of which starts at `corner`.
    pub fn add_rows(&mut self, corner: Cell, rows: &[u64]) {
        let_others_run_now_and_then();
        let last_cell = corner.offset(i64::from(u64::BITS) - 1, rows.len() as i64 - 1);
        if self.block_of(corner) == self.block_of(last_cell) {
            let population: u32 = rows.iter().map(|row| row.count_ones()).sum();
            self.add(corner, population as f32);
            return;
        }
        for (y, &row) in (0..).zip(rows) {
            self.add_row(corner.offset(0, y), row);
        }
    }

    /// Takes the live cells a block at a time, and skips the blocks that have none.
    #[inline]
    fn add_row(&mut self, start: Cell, mut bits: u64) {
        let side = 1i64 << self.level();
        while bits != 0 {
            let x = i64::from(bits.trailing_zeros());
            let x_in_block = (start.x + x - self.anchor.x) & (side - 1);
            let block_end = (x + side - x_in_block).min(u64::BITS.into());
            let beyond_block = bits & u64::MAX.unbounded_shl(block_end as u32);
            let in_block = bits ^ beyond_block;
            self.add(start.offset(x, 0), in_block.count_ones() as f32);
            bits = beyond_block;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Size;

    /// From -50 to 49 each way. At level 3 that is 13 blocks, the last of them 4 cells wide.
    const SIDE: u32 = 100;

    fn rect(x: i64, y: i64, width: i64, height: i64) -> Rect {
        Rect::at(Cell::new(x, y), width, height)
    }

    fn torus() -> Topology {
        Topology::Wrap(Size::square(SIDE))
    }

    #[test]
    fn blocks_stop_at_a_wall() {
        let walled = Topology::Dead(Size::square(SIDE));
        let over = |area| BlockRect::over(walled, area, 3);
        assert_eq!(
            over(rect(40, -60, 30, 12)).unwrap().blocks,
            rect(11, 0, 2, 1)
        );
        assert_eq!(over(rect(50, 0, 30, 12)), None);
    }

    #[test]
    fn blocks_across_a_seam_go_on_from_the_first() {
        let across = BlockRect::over(torus(), rect(40, -50, 20, 8), 3).unwrap();
        let pieces = [(rect(11, 0, 2, 2), 0), (rect(0, 0, 2, 2), 2)];
        let pieces = pieces.map(|(blocks, first_index)| BlockPiece {
            blocks,
            first_index,
        });
        assert_eq!(across.pieces(torus()), pieces);
    }

    #[test]
    fn more_than_once_round_is_the_whole_torus() {
        let all = BlockRect::over(torus(), Rect::EVERYWHERE, 3).unwrap();
        assert_eq!(all.blocks, rect(0, 0, 13, 13));
    }

    #[test]
    fn covering_holds_across_a_seam_but_not_between_levels() {
        let across = BlockRect::over(torus(), rect(40, -50, 20, 8), 3).unwrap();
        assert!(BlockRect::whole(torus(), 3).covers(across, torus()));
        assert!(!across.covers(BlockRect::whole(torus(), 3), torus()));
        assert!(!BlockRect::whole(torus(), 2).covers(across, torus()));
    }

    #[test]
    fn a_row_is_shared_among_its_blocks_across_a_seam() {
        let torus = Topology::Wrap(Size::square(16));
        let last_and_first = BlockRect {
            level: 2,
            blocks: Rect::at(Cell::new(3, 0), 2, 1),
        };
        let mut tally = BlockTally::new(last_and_first, torus);
        tally.add_rows(Cell::new(-8, -8), &[0b1110_1111_0000_0001]);
        assert_eq!(tally.into_counts(), [3.0, 1.0]);
    }
}
