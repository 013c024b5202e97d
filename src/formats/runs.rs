//! Collects the cells that a parser finds, inside the memory budget.
//!
//! A few bytes can ask for terabytes. So once a file has grown into much more than its own size,
//! the rest of it is only measured; if the whole fits the budget, it is read again in earnest.

use crate::life::{
    Budget, Cell, Cells, Error, Ink, Rect, Result, TILE_BYTES, TILE_SIDE, Tile, TileMap, bit_range,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// What any file may take before it is measured.
const ON_TRUST: u64 = 96 << 20;

pub struct Canvas {
    tiles: TileMap,
    /// The tiles of the band being written, and where each column's is.
    band: Vec<(i64, Tile)>,
    places: FxHashMap<i64, usize>,
    band_row: i64,
    /// The word being written, so that most runs touch nothing else.
    word: u64,
    word_start: Cell,
    budget: Budget,
    allowance: u64,
    measure: Option<Measure>,
}

/// Counts tiles without making them.
#[derive(Default)]
struct Measure {
    tiles: u64,
    /// The tile columns of the current band: each range's end by its start.
    ranges: BTreeMap<i64, i64>,
}

impl Measure {
    fn add(&mut self, mut start: i64, mut end: i64) {
        while let Some((&from, &to)) = self
            .ranges
            .range(..=end)
            .next_back()
            .filter(|range| *range.1 >= start)
        {
            self.ranges.remove(&from);
            self.tiles -= (to - from) as u64;
            (start, end) = (start.min(from), end.max(to));
        }
        self.ranges.insert(start, end);
        self.tiles += (end - start) as u64;
    }
}

impl Canvas {
    /// For the first reading.
    pub fn wary(budget: &Budget) -> Self {
        Self {
            allowance: ON_TRUST,
            ..Self::trusting(budget)
        }
    }

    /// For a file that has been measured.
    pub fn trusting(budget: &Budget) -> Self {
        let (band, places, tiles) = Default::default();
        Self {
            tiles,
            band,
            places,
            band_row: 0,
            word: 0,
            word_start: Cell::default(),
            budget: budget.clone(),
            allowance: u64::MAX,
            measure: None,
        }
    }

    /// Memory in proportion to the text read is no cause for suspicion.
    pub fn earn(&mut self, text_bytes: usize) {
        self.allowance = self.allowance.saturating_add(text_bytes as u64);
    }

    /// Makes `length` cells alive, from `start` eastward.
    #[inline]
    pub fn run(&mut self, start: Cell, length: i64) -> Result<()> {
        let offset = start.x.wrapping_sub(self.word_start.x) as u64;
        if start.y == self.word_start.y && offset < 64 && length as u64 <= 64 - offset && length > 0
        {
            self.word |= u64::MAX >> (64 - length) << offset;
            return Ok(());
        }
        self.run_elsewhere(start, length)
    }

    /// Makes the set bits of a word alive, its lowest at `start`.
    #[inline]
    pub fn word(&mut self, start: Cell, bits: u64) -> Result<()> {
        let split = (start.x & 63) as u32;
        for (offset, part) in [
            (0, bits << split),
            (TILE_SIDE, bits.unbounded_shr(64 - split)),
        ] {
            if part != 0 {
                self.run(
                    Cell::new(start.x & !63, start.y)
                        .offset(offset + i64::from(part.trailing_zeros()), 0),
                    1,
                )?;
                self.word |= part;
            }
        }
        Ok(())
    }

    fn run_elsewhere(&mut self, start: Cell, length: i64) -> Result<()> {
        if length == 0 {
            return Ok(());
        }
        let end = start.x.saturating_add(length);
        if !Rect::EVERYWHERE.contains(start) || end > Rect::EVERYWHERE.right {
            return Err(Error::past_coordinate_range());
        }
        self.store_word();
        let (first, last) = (
            start.x.div_euclid(TILE_SIDE),
            (end - 1).div_euclid(TILE_SIDE),
        );
        self.enter_band(start.y.div_euclid(TILE_SIDE));
        self.make_room(first, last)?;
        for column in if self.measure.is_some() { last } else { first }..=last {
            self.store_word();
            self.word_start = Cell::new(column * TILE_SIDE, start.y);
            self.word = bit_range(start.x - self.word_start.x, end - self.word_start.x);
        }
        Ok(())
    }

    fn make_room(&mut self, first: i64, last: i64) -> Result<()> {
        let held = (self.tiles.tile_count() + self.band.len()) as u64;
        let bytes = |tiles: u64| tiles.saturating_mul(TILE_BYTES);
        let wary = self.allowance != u64::MAX;
        if wary
            && self.measure.is_none()
            && bytes(held + (last - first) as u64) > self.allowance.min(self.budget.available())
        {
            let mut measure = Measure {
                tiles: self.tiles.tile_count() as u64,
                ..Measure::default()
            };
            self.band
                .iter()
                .for_each(|&(column, _)| measure.add(column, column + 1));
            (self.tiles, self.band, self.places, self.measure) = (
                TileMap::default(),
                Vec::new(),
                FxHashMap::default(),
                Some(measure),
            );
        }
        if let Some(measure) = &mut self.measure {
            measure.add(first, last + 1);
            self.budget.check(bytes(measure.tiles), "the pattern")?;
        }
        Ok(())
    }

    fn store_word(&mut self) {
        let (word, column) = (
            std::mem::take(&mut self.word),
            self.word_start.x.div_euclid(TILE_SIDE),
        );
        if word != 0 && self.measure.is_none() {
            let place = *self.places.entry(column).or_insert_with(|| {
                self.band.push((column, [0; 64]));
                self.band.len() - 1
            });
            self.band[place].1[(self.word_start.y & 63) as usize] |= word;
        }
    }

    fn enter_band(&mut self, row: i64) {
        if row != self.band_row {
            for (column, tile) in self.band.drain(..) {
                self.tiles
                    .paint_tile((self.band_row, column), &tile, Ink::Live);
            }
            self.places = FxHashMap::default();
            self.measure
                .iter_mut()
                .for_each(|measure| measure.ranges.clear());
            self.band_row = row;
        }
    }

    /// The cells; none if they were only measured.
    pub fn finish(&mut self) -> Option<Cells> {
        self.store_word();
        self.enter_band(i64::MIN);
        self.measure
            .is_none()
            .then(|| std::mem::take(&mut self.tiles).into())
    }
}
