//! Bit tiles, and the rows of them in which cells are streamed from one place to another.

use super::{Cell, Rect, Result};
use std::fmt::{self, Debug};

/// A tile is `2^TILE_LEVEL` cells on a side.
pub const TILE_LEVEL: u32 = 6;
pub const TILE_SIDE: i64 = 1 << TILE_LEVEL;
/// What a tile costs in a map, bookkeeping included.
pub const TILE_BYTES: u64 = 576;

/// 64×64 cells whose corner is at a multiple of 64. Bit x of word y is the cell (x, y).
pub type Tile = [u64; TILE_SIDE as usize];

/// Tiles of one tile row that hold live cells, left to right, each with its tile column.
///
/// A row of more than `MOST_TILES` comes as several bands, so a band is small whatever the
/// pattern's width, and is not charged to the budget.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Band {
    pub row: i64,
    pub tiles: Vec<(i64, Tile)>,
}

/// Receives bands in reading order. Empty bands are left out.
pub type BandSink<'a> = dyn FnMut(Band) -> Result<()> + 'a;

/// Cells that are too many to hold in memory, and are read again whenever they are needed.
pub trait BandSource: Send + Sync {
    fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()>;
    fn bounds(&self) -> Option<Rect>;
    fn tile_count(&self) -> u64;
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

    /// The y of its first row of cells.
    pub fn top(&self) -> i64 {
        self.row * TILE_SIDE
    }

    /// Cuts the band to `area` and hands over what is left, if anything is.
    pub fn send(mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        let top = self.top();
        self.tiles.retain_mut(|(column, tile)| {
            cut_tile(tile, Cell::new(*column * TILE_SIDE, top), area);
            tile.iter().any(|&word| word != 0)
        });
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

    /// The words that hold live cells, each with the position of its lowest bit, tile by tile.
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
        if row != self.band.row || self.band.tiles.len() == Band::MOST_TILES {
            std::mem::take(&mut self.band).send(self.area, self.sink)?;
            self.band.row = row;
        }
        self.band.tiles.push((column, *tile));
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
