//! Collects the cells that a parser finds, inside the memory budget.
//!
//! A few bytes can ask for terabytes. So once a file has grown into much more than its own size,
//! the rest of it is only measured, which refuses it quickly and with little memory. If the whole
//! turns out to fit the budget, it is read a second time.

use crate::life::{
    Budget, Cell, Cells, Error, Ink, MOST_DIGITS, Rect, Reservation, Result, TILE_BYTES, TILE_SIDE,
    Tile, TileMap, bit_range, ones,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The memory that any file may take before it is measured.
const FIRST_ALLOWANCE: u64 = 96 << 20;

enum CanvasMode {
    /// Draws, for as long as the tiles fit both this many bytes and the budget.
    DrawingUnmeasured { allowance: u64 },
    /// Has thrown its drawing away, and only counts the tiles.
    Measuring(TileEstimate),
    /// Draws a file that has been measured, in room that is reserved already.
    DrawingMeasured,
}

pub enum CanvasOutcome {
    /// The cells stay charged to the budget.
    Drawn(Cells),
    /// The cells were not kept. They take at most this many tiles, which fit the budget.
    Measured { tiles: u64 },
}

impl CanvasOutcome {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Drawn(cells) if cells.bounds().is_none())
    }
}

/// Calls `draw` once, or twice if the first time only measured the cells.
pub fn draw_within<T>(
    budget: &Budget,
    mut draw: impl FnMut(Canvas) -> Result<(T, CanvasOutcome)>,
) -> Result<(T, Cells)> {
    let tiles = match draw(Canvas::for_first_pass(budget))? {
        (rest, CanvasOutcome::Drawn(cells)) => return Ok((rest, cells)),
        (_, CanvasOutcome::Measured { tiles }) => tiles,
    };
    log::debug!("the pattern's {tiles} tiles fit; reading it again");
    match draw(Canvas::for_second_pass(budget, tiles)?)? {
        (rest, CanvasOutcome::Drawn(cells)) => Ok((rest, cells)),
        (_, CanvasOutcome::Measured { .. }) => Err(Error::invalid("it changed while it was read")),
    }
}

/// Cells may be drawn in any order, but reading order is much the quickest.
pub struct Canvas {
    mode: CanvasMode,
    drawing: Drawing,
    /// Covers the drawing, with the tiles that the present run may add to it.
    memory: Reservation,
    /// The tile row that the last run was in.
    band_row: i64,
    /// The 64 cells being drawn, which are not in the drawing yet. Most runs touch nothing else.
    word: u64,
    word_start: Cell,
    /// A canvas for each digit of the states, as `StateWord` has them.
    digits: Vec<Canvas>,
}

impl Canvas {
    pub fn for_first_pass(budget: &Budget) -> Self {
        let allowance = FIRST_ALLOWANCE;
        Self::new(CanvasMode::DrawingUnmeasured { allowance }, budget)
    }

    /// A canvas for a file that the first pass found to take `tiles` tiles.
    fn for_second_pass(budget: &Budget, tiles: u64) -> Result<Self> {
        let mut canvas = Self::new(CanvasMode::DrawingMeasured, budget);
        canvas.memory.resize(bytes_of(tiles))?;
        Ok(canvas)
    }

    fn new(mode: CanvasMode, budget: &Budget) -> Self {
        Self {
            mode,
            drawing: Drawing::default(),
            memory: budget.empty_reservation("the pattern"),
            band_row: 0,
            word: 0,
            word_start: Cell::default(),
            digits: Vec::new(),
        }
    }

    pub fn budget(&self) -> &Budget {
        self.memory.budget()
    }

    /// Allows a byte of memory for each byte of text, so that a file that is merely long is read
    /// once.
    pub fn add_allowance(&mut self, text_bytes: usize) {
        if let CanvasMode::DrawingUnmeasured { allowance } = &mut self.mode {
            *allowance = allowance.saturating_add(text_bytes as u64);
        }
    }

    /// Makes `length` cells alive, from `start` eastward.
    #[inline]
    pub fn draw_run(&mut self, start: Cell, length: i64) -> Result<()> {
        let offset = start.x.wrapping_sub(self.word_start.x) as u64;
        let starts_in_word = start.y == self.word_start.y && offset < 64;
        if starts_in_word && length as u64 <= 64 - offset && length > 0 {
            self.word |= u64::MAX >> (64 - length) << offset;
            return Ok(());
        }
        self.draw_run_beyond_word(start, length)
    }

    /// As `draw_run`, in any state but 0. The cells must not have been drawn before.
    pub fn draw_state_run(&mut self, start: Cell, length: i64, state: u8) -> Result<()> {
        self.draw_run(start, length)?;
        for digit in ones((state - 1).into()).map(|digit| digit as usize) {
            while self.digits.len() <= digit {
                let mode = match self.mode {
                    CanvasMode::DrawingMeasured => CanvasMode::DrawingMeasured,
                    _ => CanvasMode::DrawingUnmeasured {
                        allowance: FIRST_ALLOWANCE / MOST_DIGITS as u64,
                    },
                };
                self.digits.push(Self::new(mode, self.memory.budget()));
            }
            self.digits[digit].draw_run(start, length)?;
        }
        Ok(())
    }

    /// Makes the set bits of a word alive, its lowest at `start`.
    #[inline]
    pub fn draw_bits(&mut self, start: Cell, bits: u64) -> Result<()> {
        let shift = (start.x & 63) as u32;
        let aligned = Cell::new(start.x & !63, start.y);
        self.draw_aligned_bits(aligned, bits << shift)?;
        self.draw_aligned_bits(aligned.offset(TILE_SIDE, 0), bits.unbounded_shr(64 - shift))
    }

    #[inline]
    fn draw_aligned_bits(&mut self, start: Cell, bits: u64) -> Result<()> {
        if bits != 0 {
            // Drawing the first cell makes its word the present one.
            self.draw_run(start.offset(bits.trailing_zeros().into(), 0), 1)?;
            self.word |= bits;
        }
        Ok(())
    }

    /// Stores the present word, makes room for the run and draws it. Afterwards the present word is
    /// the one that the run ends in.
    fn draw_run_beyond_word(&mut self, start: Cell, length: i64) -> Result<()> {
        if length == 0 {
            return Ok(());
        }
        let end = start.x.saturating_add(length);
        if !Rect::EVERYWHERE.contains(start) || end > Rect::EVERYWHERE.right {
            return Err(Error::past_coordinate_range());
        }
        let first_column = start.x.div_euclid(TILE_SIDE);
        let last_column = (end - 1).div_euclid(TILE_SIDE);
        self.store_word();
        self.enter_band(start.y.div_euclid(TILE_SIDE));
        self.make_room(first_column, last_column + 1)?;
        let first_drawn = if self.is_measuring() {
            last_column
        } else {
            first_column
        };
        for column in first_drawn..=last_column {
            self.store_word();
            let left = column * TILE_SIDE;
            self.word_start = Cell::new(left, start.y);
            self.word = bit_range(start.x - left, end - left);
        }
        Ok(())
    }

    fn is_measuring(&self) -> bool {
        matches!(self.mode, CanvasMode::Measuring(_))
    }

    /// Reserves or counts the tiles of the present band from column `start` up to `end`.
    ///
    /// While drawing, every such tile is counted as new. That may overcount, so a lack of room only
    /// switches to measuring, and only the measured size can refuse the file.
    fn make_room(&mut self, start: i64, end: i64) -> Result<()> {
        if let CanvasMode::DrawingUnmeasured { allowance } = self.mode {
            let needed = bytes_of(self.drawing.tile_count() + (end - start) as u64);
            if needed <= self.memory.bytes() {
                return Ok(());
            }
            if needed <= allowance.min(self.memory.room()) {
                return self.memory.resize(needed);
            }
            self.start_measuring()?;
        }
        if let CanvasMode::Measuring(estimate) = &mut self.mode {
            estimate.add(start, end);
            let needed = bytes_of(estimate.tiles);
            self.budget().check(needed, "the pattern")?;
        }
        Ok(())
    }

    fn start_measuring(&mut self) -> Result<()> {
        let drawing = std::mem::take(&mut self.drawing);
        let mut estimate = TileEstimate {
            tiles: drawing.finished.tile_count() as u64,
            ranges: BTreeMap::new(),
        };
        for (column, _) in &drawing.band {
            estimate.add(*column, column + 1);
        }
        self.mode = CanvasMode::Measuring(estimate);
        self.memory.resize(0)
    }

    fn store_word(&mut self) {
        let word = std::mem::take(&mut self.word);
        if word != 0 && !self.is_measuring() {
            self.drawing.add_word(self.word_start, word);
        }
    }

    fn enter_band(&mut self, row: i64) {
        if row == self.band_row {
            return;
        }
        match &mut self.mode {
            CanvasMode::Measuring(estimate) => estimate.ranges.clear(),
            CanvasMode::DrawingUnmeasured { .. } | CanvasMode::DrawingMeasured => {
                self.drawing.finish_band(self.band_row);
            }
        }
        self.band_row = row;
    }

    pub fn finish(mut self) -> Result<CanvasOutcome> {
        let budget = self.budget().clone();
        let digits = std::mem::take(&mut self.digits);
        let mut planes = Vec::new();
        let mut tiles = 0;
        let mut is_drawn = true;
        for mut canvas in std::iter::once(self).chain(digits) {
            canvas.store_word();
            canvas.drawing.finish_band(canvas.band_row);
            tiles += canvas.drawing.tile_count();
            if let CanvasMode::Measuring(estimate) = canvas.mode {
                tiles += estimate.tiles;
                is_drawn = false;
            }
            planes.push(canvas.drawing.finished);
        }
        if !is_drawn {
            return Ok(CanvasOutcome::Measured { tiles });
        }
        // The canvases have gone, and from here on the tiles hold the reservation themselves.
        let mut tiles = TileMap::of_planes(planes);
        tiles.charge_to(&budget)?;
        Ok(CanvasOutcome::Drawn(tiles.into()))
    }
}

fn bytes_of(tiles: u64) -> u64 {
    tiles.saturating_mul(TILE_BYTES)
}

/// The tiles so far. Those of the present band are kept apart, where they are quicker to find.
#[derive(Default)]
struct Drawing {
    finished: TileMap,
    /// Each tile with its column, in the order in which they were first touched.
    band: Vec<(i64, Tile)>,
    band_index_by_column: FxHashMap<i64, usize>,
}

impl Drawing {
    fn tile_count(&self) -> u64 {
        (self.finished.tile_count() + self.band.len()) as u64
    }

    #[inline]
    fn add_word(&mut self, start: Cell, word: u64) {
        let column = start.x.div_euclid(TILE_SIDE);
        let next_index = self.band.len();
        let entry = self.band_index_by_column.entry(column);
        let index = *entry.or_insert(next_index);
        if index == next_index {
            self.band.push((column, [0; 64]));
        }
        let (_, tile) = &mut self.band[index];
        tile[(start.y & 63) as usize] |= word;
    }

    /// Moves the band's tiles to the map. A very wide band gives its memory back as it goes, so
    /// that it is never held twice.
    fn finish_band(&mut self, row: i64) {
        const TILES_AT_ONCE: usize = 1 << 14;
        self.band_index_by_column = FxHashMap::default();
        while !self.band.is_empty() {
            let kept = self.band.len().saturating_sub(TILES_AT_ONCE);
            for (column, tile) in self.band.drain(kept..) {
                self.finished.paint_tile((row, column), &tile, Ink::Live);
            }
            self.band.shrink_to(kept.max(TILES_AT_ONCE));
        }
    }
}

/// Counts tiles without making them. A band that is entered again is counted again.
#[derive(Default)]
struct TileEstimate {
    tiles: u64,
    /// The columns counted in the present band: each range's end by its start. No two touch.
    ranges: BTreeMap<i64, i64>,
}

impl TileEstimate {
    /// Adds the columns `start..end`, merged with every range that they touch.
    fn add(&mut self, mut start: i64, mut end: i64) {
        debug_assert!(start < end);
        while let Some((&other_start, &other_end)) = self.ranges.range(..=end).next_back()
            && other_end >= start
        {
            self.ranges.remove(&other_start);
            self.tiles -= (other_end - other_start) as u64;
            start = start.min(other_start);
            end = end.max(other_end);
        }
        self.ranges.insert(start, end);
        self.tiles += (end - start) as u64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two rows across the same ten tiles.
    fn draw_two_rows(mut canvas: Canvas) -> Result<CanvasOutcome> {
        canvas.draw_run(Cell::new(0, 0), 640)?;
        canvas.draw_run(Cell::new(0, 1), 640)?;
        canvas.finish()
    }

    #[test]
    fn columns_that_overlap_are_counted_once() {
        let mut counter = TileEstimate::default();
        for (start, end) in [(0, 2), (5, 7), (1, 6), (9, 10)] {
            counter.add(start, end);
        }
        assert_eq!(counter.tiles, 8);
    }

    #[test]
    fn bits_may_straddle_two_tiles() {
        let mut canvas = Canvas::for_first_pass(&Budget::unlimited());
        canvas.draw_bits(Cell::new(-2, 5), 0b1001).unwrap();
        let Ok(CanvasOutcome::Drawn(Cells::Tiles(tiles))) = canvas.finish() else {
            panic!("two cells should be drawn at once");
        };
        let cells: Vec<Cell> = tiles.cells().collect();
        assert_eq!(cells, [Cell::new(-2, 5), Cell::new(1, 5)]);
    }

    #[test]
    fn tiles_are_reserved_while_they_are_drawn() {
        let budget = Budget::new(1 << 20);
        let mut canvas = Canvas::for_first_pass(&budget);
        canvas.draw_run(Cell::new(0, 0), 640).unwrap();
        assert_eq!(budget.used(), 10 * TILE_BYTES);
    }

    #[test]
    fn a_pattern_that_just_fits_is_measured_and_then_drawn() {
        let budget = Budget::new(10 * TILE_BYTES);
        let first = draw_two_rows(Canvas::for_first_pass(&budget));
        assert!(matches!(first, Ok(CanvasOutcome::Measured { tiles: 10 })));
        let second = draw_two_rows(Canvas::for_second_pass(&budget, 10).unwrap());
        assert!(matches!(second, Ok(CanvasOutcome::Drawn(_))));
        assert_eq!(budget.available(), 0);
    }

    #[test]
    fn a_pattern_one_byte_over_the_budget_is_refused() {
        let budget = Budget::new(10 * TILE_BYTES - 1);
        let error = draw_two_rows(Canvas::for_first_pass(&budget))
            .err()
            .unwrap();
        assert!(error.is_over_budget(), "{error:?}");
    }
}
