//! Expected cells for a board too large for the sparse step: a small torus, repeated.

use crate::support::*;
use std::ops::RangeInclusive;

/// The cells of a small torus, repeated over a rectangle.
pub struct Tiling {
    /// `words[y][x]` holds the 64 cells of row `y` from column `x` on.
    words: Vec<Vec<u64>>,
    area: Rect,
}

impl Tiling {
    pub fn new(cells: &LiveCells, small: Rect, area: Rect) -> Self {
        let word_at = |x: i64, y: i64| {
            let mut word = 0;
            for bit in 0..64 {
                let cell = Cell::new(small.left + (x + bit) % small.width(), small.top + y);
                word |= u64::from(cells.contains(&cell)) << bit;
            }
            word
        };
        let row_of = |y: i64| (0..small.width()).map(|x| word_at(x, y)).collect();
        let words = (0..small.height()).map(row_of).collect();
        Self { words, area }
    }

    /// The rows of tiles that the rectangle touches.
    pub fn rows(&self) -> RangeInclusive<i64> {
        self.area.top.div_euclid(64)..=(self.area.bottom - 1).div_euclid(64)
    }

    pub fn band(&self, row: i64) -> Band {
        let columns = self.area.left.div_euclid(64)..=(self.area.right - 1).div_euclid(64);
        let tile =
            |column: i64| std::array::from_fn(|y| self.word(column * 64, row * 64 + y as i64));
        let tiles = columns.map(|column| (column, tile(column))).collect();
        let mut clipped = Band::default();
        let keep = &mut |band| {
            clipped = band;
            Ok(())
        };
        Band::new(row, tiles).send(self.area, keep).unwrap();
        clipped
    }

    fn word(&self, x: i64, y: i64) -> u64 {
        let row = &self.words[y.rem_euclid(self.words.len() as i64) as usize];
        row[x.rem_euclid(row.len() as i64) as usize]
    }
}
