//! A dense rectangle of cells, for picking clusters out quickly.

use crate::host::let_others_run_now_and_then;
use crate::life::{
    Band, BoardImage, Budget, Cell, Orientation, Rect, Reservation, Result, TileMap, Topology,
    bit_range, ones,
};
use std::collections::VecDeque;
use std::ops::Range;

/// The largest `reach` that a flood may be given.
pub const WIDEST_REACH: i64 = 16;

/// Rows of words, the lowest bit first. A blank frame of `WIDEST_REACH` cells lies round the area,
/// and each row has a spare word, so that reading a cell's neighbours needs no bounds checks.
pub struct ClusterGrid {
    area: Rect,
    words_per_row: usize,
    words: Vec<u64>,
    /// The cells that a flood has reached, and whose neighbours it has not yet read. Kept only for
    /// its allocation.
    queue: VecDeque<Cell>,
    _memory: Reservation,
}

/// Where a cell is stored.
struct GridPlace {
    word: usize,
    bit: u32,
}

impl ClusterGrid {
    /// The cells of a board that show in `area`, including their images across any join. The grid
    /// covers only the part of `area` that has cells.
    pub fn of(cells: &TileMap, area: Rect, topology: Topology, budget: &Budget) -> Result<Self> {
        let mut occupied = None;
        let mut bands = Vec::new();
        for image in topology.images_over(area) {
            let Some(part) = image.fold_area(area, topology.area()) else {
                continue;
            };
            cells.read(part, &mut |band| {
                let shown = band.tile_groups().map(|(rect, _)| image.show_area(rect));
                occupied = Rect::around_both(occupied, Rect::around(shown));
                bands.push((band, image));
                Ok(())
            })?;
        }
        let shown = occupied.and_then(|shown| shown.intersection(area));
        let mut grid = Self::new(shown.unwrap_or(Rect::of_cell(area.corner())), budget)?;
        for (band, image) in &bands {
            grid.add(band, *image);
        }
        Ok(grid)
    }

    fn new(area: Rect, budget: &Budget) -> Result<Self> {
        let framed = area.grown(WIDEST_REACH);
        let words_per_row = framed.width() as usize / 64 + 2;
        let word_count = words_per_row * framed.height() as usize;
        let bytes = word_count * size_of::<u64>();
        Ok(Self {
            _memory: budget.reserve(bytes as u64, "a square of the census")?,
            area,
            words_per_row,
            words: vec![0; word_count],
            queue: VecDeque::new(),
        })
    }

    pub fn copy(&self, budget: &Budget) -> Result<Self> {
        let mut copy = Self::new(self.area, budget)?;
        copy.words.copy_from_slice(&self.words);
        Ok(copy)
    }

    fn place_of(&self, cell: Cell) -> GridPlace {
        let x = (cell.x - self.area.left + WIDEST_REACH) as usize;
        let y = (cell.y - self.area.top + WIDEST_REACH) as usize;
        GridPlace {
            word: y * self.words_per_row + x / 64,
            bit: (x % 64) as u32,
        }
    }

    fn cell_at(&self, place: GridPlace) -> Cell {
        let x = (place.word % self.words_per_row * 64) as i64 + i64::from(place.bit);
        let y = (place.word / self.words_per_row) as i64;
        self.area
            .corner()
            .offset(x - WIDEST_REACH, y - WIDEST_REACH)
    }

    pub fn contains(&self, cell: Cell) -> bool {
        if !self.area.contains(cell) {
            return false;
        }
        let GridPlace { word, bit } = self.place_of(cell);
        self.words[word] >> bit & 1 == 1
    }

    /// The cells must all lie in the area.
    pub fn remove_all(&mut self, cells: &[Cell]) {
        for &cell in cells {
            let GridPlace { word, bit } = self.place_of(cell);
            self.words[word] &= !(1 << bit);
        }
    }

    pub fn cells_in_row(&self, y: i64, columns: Range<i64>) -> Vec<Cell> {
        let mut cells = Vec::new();
        if !(self.area.top..self.area.bottom).contains(&y) {
            return cells;
        }
        let first = self.place_of(Cell::new(self.area.left, y)).word;
        let words = first..first + self.words_per_row;
        for word in words.filter(|&word| self.words[word] != 0) {
            let start = self.cell_at(GridPlace { word, bit: 0 });
            let bits = self.words[word] & bit_range(columns.start - start.x, columns.end - start.x);
            cells.extend(ones(bits).map(|x| start.offset(x, 0)));
        }
        cells
    }

    /// Adds a band's cells where an image shows them, as far as they fall inside the area.
    fn add(&mut self, band: &Band, image: BoardImage) {
        if image.orientation == Orientation::UPRIGHT {
            for (start, bits) in band.words() {
                self.add_bits(image.show(start), bits);
            }
        } else {
            for cell in band.cells() {
                self.add_bits(image.show(cell), 1);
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
        let GridPlace { word, bit } = self.place_of(start.offset(skipped.into(), 0));
        self.words[word] |= bits << bit;
        self.words[word + 1] |= bits.unbounded_shr(64 - bit);
    }

    /// Takes out the seed's cluster, which has no other cell within `reach`, and puts it in
    /// `cluster`. `cluster` is left empty if the seed is not in the grid, or if the cluster is
    /// wider or taller than `largest`.
    #[inline]
    pub fn take_cluster(&mut self, seed: Cell, reach: i64, largest: i64, cluster: &mut Vec<Cell>) {
        cluster.clear();
        // In an active soup, the whole grid is one cluster.
        let most_cells = (largest * largest) as usize;
        self.flood(seed, reach, |cell| {
            if cluster.len() <= most_cells {
                cluster.push(cell);
            }
        });
        let is_small = |bounds: Rect| bounds.width().max(bounds.height()) <= largest;
        if cluster.len() > most_cells || !Rect::around_cells(&*cluster).is_some_and(is_small) {
            cluster.clear();
        }
    }

    /// Takes out the seed's cluster breadth first, and shows `visit` each of its cells.
    #[inline]
    pub fn flood(&mut self, seed: Cell, reach: i64, mut visit: impl FnMut(Cell)) {
        if !self.contains(seed) {
            return;
        }
        self.remove_all(&[seed]);
        self.queue.push_back(seed);
        let side = 2 * reach as usize + 1;
        while let Some(cell) = self.queue.pop_front() {
            let_others_run_now_and_then();
            visit(cell);
            let corner = cell.offset(-reach, -reach);
            let GridPlace { word, bit } = self.place_of(corner);
            for row in 0..side {
                let word = word + row * self.words_per_row;
                let taken = self.take_span(GridPlace { word, bit }, side);
                if taken != 0 {
                    let found = ones(taken).map(|x| corner.offset(x, row as i64));
                    self.queue.extend(found);
                }
            }
        }
    }

    /// Clears and returns `length` cells of a row, from a place eastward.
    #[inline]
    fn take_span(&mut self, GridPlace { word, bit }: GridPlace, length: usize) -> u64 {
        let low = self.words[word] >> bit;
        let high = self.words[word + 1].unbounded_shl(64 - bit);
        let bits = (low | high) & ((1 << length) - 1);
        self.words[word] &= !(bits << bit);
        self.words[word + 1] &= !bits.unbounded_shr(64 - bit);
        bits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sizes of the clusters in a row of cells, in a grid 200 cells wide.
    fn cluster_sizes(columns: impl IntoIterator<Item = i64>, largest: i64) -> Vec<usize> {
        let area = Rect::at(Cell::default(), 200, 1);
        let cells = columns.into_iter().map(|x| Cell::new(x, 0)).collect();
        let mut grid =
            ClusterGrid::of(&cells, area, Topology::Plane, &Budget::unlimited()).unwrap();
        let mut sizes = Vec::new();
        let mut cluster = Vec::new();
        for seed in grid.cells_in_row(0, 0..300) {
            grid.take_cluster(seed, 2, largest, &mut cluster);
            sizes.push(cluster.len());
        }
        sizes.retain(|&size| size > 0);
        sizes
    }

    #[test]
    fn a_cluster_crosses_words_and_ends_at_a_gap_of_two() {
        assert_eq!(cluster_sizes([59, 61, 63, 65, 68, 199, 200], 9), [4, 1, 1]);
    }

    #[test]
    fn no_part_of_a_cluster_that_is_too_large_is_given() {
        let columns = (0..100).chain(110..115).chain(120..126);
        assert_eq!(cluster_sizes(columns, 5), [5]);
    }

    #[test]
    fn across_a_twist_a_cell_shows_mirrored() {
        let cells = TileMap::from_iter([Cell::new(-5, 3)]);
        let area = Rect::at(Cell::new(0, -5), 8, 10);
        let bottle = "K10,10*".parse().unwrap();
        let grid = ClusterGrid::of(&cells, area, bottle, &Budget::unlimited()).unwrap();
        let shown: Vec<Cell> = area
            .positions()
            .filter(|&cell| grid.contains(cell))
            .collect();
        assert_eq!(shown, [Cell::new(5, -4)]);
    }
}
