//! A dense rectangle of cells, for picking clusters out quickly.

use super::orbit::REACH;
use crate::life::{Band, Cell, Rect, Topology, bit_range, ones};

pub struct Bitmap {
    area: Rect,
    stride: usize,
    words: Vec<u64>,
}

impl Bitmap {
    /// Covers `area`, with a blank frame so that looking about a cell needs no checks.
    pub fn new(area: Rect) -> Self {
        let framed = area.grown(REACH);
        let stride = framed.width() as usize / 64 + 2;
        Self {
            area,
            stride,
            words: vec![0; stride * framed.height() as usize],
        }
    }

    fn place(&self, cell: Cell) -> (usize, u32) {
        let x = (cell.x - self.area.left + REACH) as usize;
        (
            (cell.y - self.area.top + REACH) as usize * self.stride + x / 64,
            (x % 64) as u32,
        )
    }

    /// The offsets at which a board's cells appear in the area: on a torus, one for each lap.
    pub fn laps(&self, topology: Topology) -> Vec<Cell> {
        let board = topology.area();
        let lap = |cell: Cell| {
            Cell::new(
                (cell.x - board.left).div_euclid(board.width()),
                (cell.y - board.top).div_euclid(board.height()),
            )
        };
        if !topology.wraps() {
            return vec![Cell::default()];
        }
        let laps = Rect::of_cell(lap(self.area.corner())).union(Rect::of_cell(lap(Cell::new(
            self.area.right - 1,
            self.area.bottom - 1,
        ))));
        laps.positions()
            .map(|lap| Cell::new(lap.x * board.width(), lap.y * board.height()))
            .collect()
    }

    pub fn add(&mut self, band: &Band, laps: &[Cell]) {
        for lap in laps {
            for (start, word) in band.words() {
                let start = start.offset(lap.x, lap.y);
                let word = word & bit_range(self.area.left - start.x, self.area.right - start.x);
                if word != 0 && (self.area.top..self.area.bottom).contains(&start.y) {
                    let skipped = word.trailing_zeros();
                    let ((index, bit), word) =
                        (self.place(start.offset(skipped.into(), 0)), word >> skipped);
                    self.words[index] |= word << bit;
                    self.words[index + 1] |= word.unbounded_shr(64 - bit);
                }
            }
        }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let (index, bit) = self.place(cell);
        self.words[index] >> bit & 1 == 1
    }

    /// Takes the cells out a cluster at a time, each with no other cell within reach.
    pub fn drain_clusters(&mut self, mut visit: impl FnMut(&[Cell])) {
        const SPAN: u64 = (1 << (2 * REACH + 1)) - 1;
        let mut cluster = Vec::new();
        for index in 0..self.words.len() {
            while self.words[index] != 0 {
                let x = (index % self.stride * 64) as i64
                    + i64::from(self.words[index].trailing_zeros());
                self.words[index] &= self.words[index] - 1;
                cluster.clear();
                cluster.push(
                    self.area
                        .corner()
                        .offset(x - REACH, (index / self.stride) as i64 - REACH),
                );
                let mut visited = 0;
                while let Some(&cell) = cluster.get(visited) {
                    for start in (-REACH..=REACH).map(|dy| cell.offset(-REACH, dy)) {
                        let (at, bit) = self.place(start);
                        let near = (self.words[at] >> bit
                            | self.words[at + 1].unbounded_shl(64 - bit))
                            & SPAN;
                        self.words[at] &= !(near << bit);
                        self.words[at + 1] &= !near.unbounded_shr(64 - bit);
                        cluster.extend(ones(near).map(|dx| start.offset(dx, 0)));
                    }
                    visited += 1;
                }
                visit(&cluster);
            }
        }
    }
}
