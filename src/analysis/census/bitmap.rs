//! A dense rectangle of cells, for picking clusters out quickly.

use crate::analysis::cell_lists::REACH;
use crate::life::{Band, Budget, Cell, Rect, Reservation, Result, Topology, bit_range, ones};

/// Rows of words, the lowest bit first. A blank frame of `REACH` cells lies round the area, and
/// each row has a spare word, so that looking about a cell needs no checks.
pub struct Bitmap {
    area: Rect,
    words_per_row: usize,
    words: Vec<u64>,
    _memory: Reservation,
}

/// Where a cell is stored.
struct Place {
    word: usize,
    bit: u32,
}

impl Bitmap {
    pub fn new(area: Rect, budget: &Budget) -> Result<Self> {
        let framed = area.grown(REACH);
        let words_per_row = framed.width() as usize / 64 + 2;
        let word_count = words_per_row * framed.height() as usize;
        let bytes = word_count * size_of::<u64>();
        Ok(Self {
            _memory: budget.reserve(bytes as u64, "a square of the census")?,
            area,
            words_per_row,
            words: vec![0; word_count],
        })
    }

    fn place_of(&self, cell: Cell) -> Place {
        let x = (cell.x - self.area.left + REACH) as usize;
        let y = (cell.y - self.area.top + REACH) as usize;
        Place {
            word: y * self.words_per_row + x / 64,
            bit: (x % 64) as u32,
        }
    }

    fn cell_at(&self, place: Place) -> Cell {
        let x = (place.word % self.words_per_row * 64) as i64 + i64::from(place.bit);
        let y = (place.word / self.words_per_row) as i64;
        self.area.corner().offset(x - REACH, y - REACH)
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let Place { word, bit } = self.place_of(cell);
        self.words[word] >> bit & 1 == 1
    }

    /// Adds a band's cells once at each offset, as far as they fall inside the area.
    pub fn add(&mut self, band: &Band, offsets: &[Cell]) {
        for offset in offsets {
            for (start, bits) in band.words() {
                self.add_bits(start.offset(offset.x, offset.y), bits);
            }
        }
    }

    #[inline]
    fn add_bits(&mut self, start: Cell, bits: u64) {
        let bits = bits & bit_range(self.area.left - start.x, self.area.right - start.x);
        if bits == 0 || !(self.area.top..self.area.bottom).contains(&start.y) {
            return;
        }
        // `start` may lie outside the frame, but the first live cell does not.
        let skipped = bits.trailing_zeros();
        let bits = bits >> skipped;
        let Place { word, bit } = self.place_of(start.offset(skipped.into(), 0));
        self.words[word] |= bits << bit;
        self.words[word + 1] |= bits.unbounded_shr(64 - bit);
    }

    /// Takes the cells out a cluster at a time, each with no other cell within reach. A cluster of
    /// more than `most_cells` is taken out without a visit.
    pub fn drain_clusters(
        &mut self,
        most_cells: usize,
        mut visit: impl FnMut(&[Cell]) -> Result<()>,
    ) -> Result<()> {
        let mut cluster = Vec::new();
        for word in 0..self.words.len() {
            while self.words[word] != 0 {
                let bit = self.words[word].trailing_zeros();
                self.words[word] &= !(1 << bit);
                cluster.clear();
                cluster.push(self.cell_at(Place { word, bit }));
                let size = self.flood_fill(&mut cluster, most_cells);
                if size <= most_cells {
                    visit(&cluster)?;
                }
            }
        }
        Ok(())
    }

    /// Moves every cell that is connected to those in `cluster` out of the bitmap, breadth first,
    /// and gives the cluster's size.
    ///
    /// If that is at most `most_cells`, `cluster` then has them all. A larger one forgets its
    /// visited cells as it goes: in an active soup, the whole bitmap is one cluster.
    fn flood_fill(&mut self, cluster: &mut Vec<Cell>, most_cells: usize) -> usize {
        let mut forgotten = 0;
        let mut visited = 0;
        while let Some(&cell) = cluster.get(visited) {
            for dy in -REACH..=REACH {
                let start = cell.offset(-REACH, dy);
                let near = self.take_span(start);
                cluster.extend(ones(near).map(|dx| start.offset(dx, 0)));
            }
            visited += 1;
            if visited > most_cells {
                cluster.drain(..visited);
                forgotten += visited;
                visited = 0;
            }
        }
        forgotten + visited
    }

    /// Clears and returns one row of the cells within a cell's reach, from `start` eastward.
    #[inline]
    fn take_span(&mut self, start: Cell) -> u64 {
        const SPAN: u64 = (1 << (2 * REACH + 1)) - 1;
        let Place { word, bit } = self.place_of(start);
        let low = self.words[word] >> bit;
        let high = self.words[word + 1].unbounded_shl(64 - bit);
        let bits = (low | high) & SPAN;
        self.words[word] &= !(bits << bit);
        self.words[word + 1] &= !bits.unbounded_shr(64 - bit);
        bits
    }
}

/// The offsets at which a board's cells appear in an area: on a torus, one for each lap.
pub fn lap_offsets(area: Rect, topology: Topology) -> Vec<Cell> {
    let board = match topology {
        Topology::Wrap(size) => size.centred(),
        Topology::Dead(_) | Topology::Plane => return vec![Cell::default()],
    };
    let lap_across = |x: i64| (x - board.left).div_euclid(board.width());
    let lap_down = |y: i64| (y - board.top).div_euclid(board.height());
    let laps = Rect {
        left: lap_across(area.left),
        top: lap_down(area.top),
        right: lap_across(area.right - 1) + 1,
        bottom: lap_down(area.bottom - 1) + 1,
    };
    laps.positions()
        .map(|lap| Cell::new(lap.x * board.width(), lap.y * board.height()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Size;

    /// The sizes of the clusters in a row of cells, in a bitmap 200 cells wide.
    fn cluster_sizes(columns: impl IntoIterator<Item = i64>, most_cells: usize) -> Vec<usize> {
        let area = Rect::at(Cell::default(), 200, 1);
        let mut bitmap = Bitmap::new(area, &Budget::unlimited()).unwrap();
        for x in columns {
            bitmap.add_bits(Cell::new(x, 0), 1);
        }
        let mut sizes = Vec::new();
        let note_size = |cluster: &[Cell]| {
            sizes.push(cluster.len());
            Ok(())
        };
        bitmap.drain_clusters(most_cells, note_size).unwrap();
        sizes
    }

    #[test]
    fn a_cluster_crosses_words_and_ends_at_a_gap_of_two() {
        assert_eq!(cluster_sizes([59, 61, 63, 65, 68, 199, 200], 9), [4, 1, 1]);
    }

    #[test]
    fn no_part_of_a_cluster_that_is_too_large_is_visited() {
        let columns = (0..100).chain(110..115).chain(120..126);
        assert_eq!(cluster_sizes(columns, 5), [5]);
    }

    #[test]
    fn an_area_over_a_seam_sees_two_laps() {
        let area = Rect::at(Cell::new(3, 0), 4, 1);
        let laps = lap_offsets(area, Topology::Wrap(Size::square(10)));
        assert_eq!(laps, [Cell::new(0, 0), Cell::new(10, 0)]);
    }
}
