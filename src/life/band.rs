//! Bit tiles, and the rows of them in which cells are streamed from one place to another.

use super::{Cell, Rect, Result, StateMap, StateWord, TileMap};
use std::fmt::{self, Debug};

/// A tile is `2^TILE_LEVEL` cells on a side.
pub const TILE_LEVEL: u32 = 6;
pub const TILE_SIDE: i64 = 1 << TILE_LEVEL;
/// What a tile costs in a map, bookkeeping included.
pub const TILE_BYTES: u64 = 576;

/// 64×64 cells whose corner is at a multiple of 64. Bit x of word y is the cell (x, y).
pub type Tile = [u64; TILE_SIDE as usize];

/// Tiles of one tile row that hold occupied cells, left to right, each with its tile column.
///
/// A row of more than `MOST_TILES` comes as several bands, so a band is small whatever the
/// pattern's width, and is not charged to the budget.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Band {
    pub row: i64,
    /// The cells that are not in state 0.
    pub tiles: Vec<(i64, Tile)>,
    /// The planes of digits of each of the tiles, as `StateWord` has them. The list stops when no
    /// more tiles have any, so with two states it is empty.
    digits: Vec<Vec<Tile>>,
}

/// Receives bands in reading order. Empty bands are left out.
pub type BandSink<'a> = dyn FnMut(Band) -> Result<()> + 'a;

/// Cells that are too many to hold in memory, and are read again whenever they are needed.
pub trait BandSource: Send + Sync {
    fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()>;
    fn bounds(&self) -> Option<Rect>;
    fn tile_count(&self) -> u64;
    /// No cell is in a higher state.
    fn highest_state(&self) -> u8;
}

impl Debug for dyn BandSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} tiles in {:?}", self.tile_count(), self.bounds())
    }
}

/// The memory that `tiles` tiles take in a map. It saturates, since a tree can hold 2^114 of them.
pub fn flat_bytes(tiles: u128) -> u64 {
    let tiles = u64::try_from(tiles).unwrap_or(u64::MAX);
    tiles.saturating_mul(TILE_BYTES)
}

/// A word with bits `from..to` set. The range may reach outside the word.
pub fn bit_range(from: i64, to: i64) -> u64 {
    let below = |bit: i64| u64::MAX.unbounded_shr(64 - bit.clamp(0, 64) as u32);
    below(to) & !below(from)
}

/// The positions of the set bits, lowest first.
pub fn ones(mut bits: u64) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let lowest = bits.trailing_zeros();
        bits &= bits - 1;
        Some(i64::from(lowest))
    })
}

fn is_blank(tile: &Tile) -> bool {
    tile.iter().all(|&word| word == 0)
}

/// A row of a tile that has these planes of digits.
pub fn word_in(tile: &Tile, digits: &[Tile], y: usize) -> StateWord {
    StateWord::of_planes(std::iter::once(tile).chain(digits).map(|plane| plane[y]))
}

/// Kills the cells outside `area` of the tile at `corner`.
fn cut_tile(tile: &mut Tile, corner: Cell, area: Rect) {
    let rows = bit_range(
        area.top.saturating_sub(corner.y),
        area.bottom.saturating_sub(corner.y),
    );
    let columns = bit_range(
        area.left.saturating_sub(corner.x),
        area.right.saturating_sub(corner.x),
    );
    if rows == u64::MAX && columns == u64::MAX {
        return;
    }
    for (y, word) in tile.iter_mut().enumerate() {
        let row_is_inside = (rows >> y) & 1 == 1;
        *word &= if row_is_inside { columns } else { 0 };
    }
}

impl Band {
    /// This many tiles take 4 MiB, and span half a million cells.
    pub const MOST_TILES: usize = 1 << 13;

    /// A band of two states.
    pub fn new(row: i64, tiles: Vec<(i64, Tile)>) -> Self {
        let digits = Vec::new();
        Self { row, tiles, digits }
    }

    /// Adds a tile to the right of the others, with the planes of its digits.
    pub fn push(&mut self, column: i64, tile: &Tile, mut digits: Vec<Tile>) {
        while digits.pop_if(|digit| is_blank(digit)).is_some() {}
        if !digits.is_empty() {
            self.digits.resize(self.tiles.len(), Vec::new());
            self.digits.push(digits);
        }
        self.tiles.push((column, *tile));
    }

    /// Whether a further tile must start another band.
    pub fn is_full(&self) -> bool {
        // A tile may have eight planes of digits.
        let share = if self.has_digits() { 8 } else { 1 };
        self.tiles.len() >= Self::MOST_TILES / share
    }

    pub fn has_digits(&self) -> bool {
        !self.digits.is_empty()
    }

    /// Each tile with its column and the planes of its digits, the last of which is not blank.
    pub fn state_tiles(&self) -> impl Iterator<Item = (i64, &Tile, &[Tile])> {
        let digits = self.digits.iter().map(Vec::as_slice);
        let tiles = self
            .tiles
            .iter()
            .zip(digits.chain(std::iter::repeat(&[][..])));
        tiles.map(|((column, tile), digits)| (*column, tile, digits))
    }

    /// Its tiles, with each plane of digits counted as one more.
    pub fn plane_count(&self) -> usize {
        self.tiles.len() + self.digits.iter().map(Vec::len).sum::<usize>()
    }

    /// Makes a tile from its rows.
    pub fn push_words(&mut self, column: i64, word_at: impl Fn(usize) -> StateWord) {
        let words: [StateWord; TILE_SIDE as usize] = std::array::from_fn(word_at);
        let planes = 0..words[0].digits.len();
        let digits = planes.map(|digit| words.map(|word| word.digits[digit]));
        self.push(column, &words.map(|word| word.occupied), digits.collect());
    }

    /// The same cells in other states. Some of its tiles may be left empty.
    pub fn converted(&self, map: &StateMap) -> Self {
        let mut converted = Self::new(self.row, Vec::new());
        for (column, tile, digits) in self.state_tiles() {
            converted.push_words(column, |y| word_in(tile, digits, y).converted(map));
        }
        converted
    }

    /// The y of its first row of cells.
    pub fn top(&self) -> i64 {
        self.row * TILE_SIDE
    }

    pub fn bounds(&self) -> Option<Rect> {
        Rect::around(self.tiles.iter().filter_map(|(column, tile)| {
            TileMap::bounds_of_rows(Cell::new(column * TILE_SIDE, self.top()), tile)
        }))
    }

    /// Cuts the band to `area` and hands over what is left, if anything is.
    pub fn send(mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        let top = self.top();
        let cut = |column: i64, tile: &mut Tile| {
            cut_tile(tile, Cell::new(column * TILE_SIDE, top), area);
            !is_blank(tile)
        };
        if self.has_digits() {
            let mut all_digits = std::mem::take(&mut self.digits).into_iter();
            for (column, mut tile) in std::mem::take(&mut self.tiles) {
                let mut digits = all_digits.next().unwrap_or_default();
                for digit in &mut digits {
                    cut(column, digit);
                }
                if cut(column, &mut tile) {
                    self.push(column, &tile, digits);
                }
            }
        } else {
            self.tiles.retain_mut(|(column, tile)| cut(*column, tile));
        }
        if self.tiles.is_empty() {
            return Ok(());
        }
        sink(self)
    }

    /// Runs of tiles that lie close enough to be handled as one rectangle, each with that
    /// rectangle.
    pub fn tile_groups(&self) -> impl Iterator<Item = (Rect, &[(i64, Tile)])> {
        /// A shorter gap costs less to send to a GPU as zeros than as a submission of its own.
        const BRIDGED_GAP: i64 = 64;
        self.tiles
            .chunk_by(|(left, _), (right, _)| right - left < BRIDGED_GAP)
            .map(|run| {
                let (first, _) = &run[0];
                let (last, _) = &run[run.len() - 1];
                let corner = Cell::new(first * TILE_SIDE, self.top());
                let width = (last - first + 1) * TILE_SIDE;
                (Rect::at(corner, width, TILE_SIDE), run)
            })
    }

    /// The words that hold occupied cells, each with the position of its lowest bit, tile by tile.
    pub fn words(&self) -> impl Iterator<Item = (Cell, u64)> + '_ {
        self.tiles.iter().flat_map(|(column, tile)| {
            (self.top()..)
                .zip(tile)
                .filter(|(_, word)| **word != 0)
                .map(|(y, &word)| (Cell::new(*column * TILE_SIDE, y), word))
        })
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.words()
            .flat_map(|(start, word)| ones(word).map(move |x| start.offset(x, 0)))
    }

    /// As `words`, with the states.
    pub fn state_words(&self) -> impl Iterator<Item = (Cell, StateWord)> + '_ {
        self.state_tiles().flat_map(move |(column, tile, digits)| {
            let rows = (0..tile.len()).filter(|&y| tile[y] != 0);
            let corner = Cell::new(column * TILE_SIDE, self.top());
            rows.map(move |y| (corner.offset(0, y as i64), word_in(tile, digits, y)))
        })
    }

    /// As `cells`, with the states.
    pub fn states(&self) -> impl Iterator<Item = (Cell, u8)> + '_ {
        self.state_words().flat_map(|(start, word)| {
            ones(word.occupied).map(move |x| (start.offset(x, 0), word.state(x as u32)))
        })
    }

    pub fn highest_state(&self) -> u8 {
        if !self.has_digits() {
            return 1;
        }
        let states = self.state_words().map(|(_, word)| word.highest_state());
        states.max().unwrap_or(1)
    }
}

/// Gathers tiles that come in reading order into bands, and sends those, cut to an area.
pub struct BandSender<'a, 'sink> {
    area: Rect,
    sink: &'a mut BandSink<'sink>,
    band: Band,
}

impl<'a, 'sink> BandSender<'a, 'sink> {
    pub fn new(area: Rect, sink: &'a mut BandSink<'sink>) -> Self {
        let band = Band::default();
        Self { area, sink, band }
    }

    pub fn push(&mut self, row: i64, column: i64, tile: &Tile) -> Result<()> {
        self.push_with_digits(row, column, tile, Vec::new())
    }

    pub fn push_with_digits(
        &mut self,
        row: i64,
        column: i64,
        tile: &Tile,
        digits: Vec<Tile>,
    ) -> Result<()> {
        if row != self.band.row || self.band.is_full() {
            std::mem::take(&mut self.band).send(self.area, self.sink)?;
            self.band.row = row;
        }
        self.band.push(column, tile, digits);
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.band.send(self.area, self.sink)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solid_band(columns: &[i64]) -> Band {
        let tiles = columns.iter().map(|&column| (column, [u64::MAX; 64]));
        Band {
            row: -1,
            tiles: tiles.collect(),
            ..Band::default()
        }
    }

    #[test]
    fn a_range_of_bits_may_reach_outside_the_word() {
        assert_eq!(bit_range(1, 4), 0b1110);
        assert_eq!(bit_range(-9, 99), u64::MAX);
        assert_eq!(bit_range(64, 70), 0);
    }

    #[test]
    fn a_band_is_cut_to_the_area_and_loses_its_empty_tiles() {
        let area = Rect::at(Cell::new(-1, -1), 2, 5);
        let mut sent = Band::default();
        let mut sink = |band| {
            sent = band;
            Ok(())
        };
        solid_band(&[-1, 0, 1]).send(area, &mut sink).unwrap();
        let cells: Vec<Cell> = sent.cells().collect();
        assert_eq!(cells, [Cell::new(-1, -1), Cell::new(0, -1)]);
        assert_eq!(sent.tiles.len(), 2);
    }

    #[test]
    fn a_band_ends_with_its_row_or_when_it_is_full() {
        let mut sent = Vec::new();
        let mut sink = |band: Band| {
            sent.push((band.row, band.tiles.len()));
            Ok(())
        };
        let mut sender = BandSender::new(Rect::EVERYWHERE, &mut sink);
        for column in 0..Band::MOST_TILES as i64 + 2 {
            sender.push(-3, column, &[1; 64]).unwrap();
        }
        sender.push(0, 0, &[1; 64]).unwrap();
        sender.finish().unwrap();
        assert_eq!(sent, [(-3, Band::MOST_TILES), (-3, 2), (0, 1)]);
    }

    #[test]
    fn only_a_long_gap_ends_a_run() {
        let band = solid_band(&[0, 9, 500]);
        let widths: Vec<i64> = band.tile_groups().map(|(area, _)| area.width()).collect();
        assert_eq!(widths, [640, 64]);
    }
}
