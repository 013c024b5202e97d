//! How the CPU engines add up their cells into blocks.

use super::BlockRect;
use crate::life::{Cell, Rect, Topology};

pub struct BlockTally {
    region: BlockRect,
    topology: Topology,
    /// The corner of block (0, 0).
    anchor: Cell,
    /// The blocks across and down a torus; zero where nothing wraps.
    lap_width: i64,
    lap_height: i64,
    /// Floats, since they go to a shader and a block of a tree can hold 2^120 cells.
    counts: Vec<f32>,
}

impl BlockTally {
    pub fn new(region: BlockRect, topology: Topology) -> Self {
        let whole = BlockRect::whole(topology, region.level).blocks;
        let (lap_width, lap_height) = match topology {
            Topology::Wrap(_) => (whole.width(), whole.height()),
            Topology::Dead(_) | Topology::Plane | Topology::Surface(_) | Topology::Tube(_) => {
                (0, 0)
            }
        };
        Self {
            region,
            topology,
            anchor: BlockRect::anchor(topology),
            lap_width,
            lap_height,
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
            x += self.lap_width;
        }
        if y < 0 {
            y += self.lap_height;
        }
        if (0..blocks.width()).contains(&x) && (0..blocks.height()).contains(&y) {
            self.counts[(y * blocks.width() + x) as usize] += count;
        }
    }

    /// Adds rows of up to 64 cells, the first of which starts at `corner`.
    pub fn add_rows(&mut self, corner: Cell, rows: &[u64]) {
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
