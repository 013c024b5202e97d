//! The forms in which a board travels between engines, files and snapshots.

use super::{Budget, Cell, Progress, Rect, Result, Soup, TileMap, Tree};
use std::fmt::Debug;
use std::sync::Arc;

pub const TILE_SIDE: i64 = 64;
/// What a tile costs in a map, bookkeeping included.
pub const TILE_BYTES: u64 = 576;

/// 64×64 cells whose corner is at a multiple of 64. Bit x of word y is the cell (x, y).
pub type Tile = [u64; TILE_SIDE as usize];

/// The tiles of one tile row that hold live cells, left to right, each with its tile column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Band {
    pub row: i64,
    pub tiles: Vec<(i64, Tile)>,
}

/// Receives bands from top to bottom. Empty bands are left out.
pub type BandSink<'a> = dyn FnMut(Band) -> Result<()> + 'a;

/// Cells that are too many to hold in memory, and are read again whenever they are needed.
pub trait BandSource: Send + Sync {
    fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()>;
    fn bounds(&self) -> Option<Rect>;
    fn tile_count(&self) -> u64;
}

impl Debug for dyn BandSource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} tiles in {:?}", self.tile_count(), self.bounds())
    }
}

/// A word with bits `from..to` set. The range may reach outside the word.
pub fn bit_range(from: i64, to: i64) -> u64 {
    let below = |bit: i64| u64::MAX.unbounded_shr(64 - bit.clamp(0, 64) as u32);
    below(to) & !below(from)
}

/// The positions of the set bits, lowest first.
pub fn ones(mut bits: u64) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| i64::from(bits.trailing_zeros()));
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

impl Band {
    pub fn top(&self) -> i64 {
        self.row * TILE_SIDE
    }

    /// Cuts the band to `area` and hands over what is left, if anything is.
    pub fn send(mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        let rows = bit_range(
            area.top.saturating_sub(self.top()),
            area.bottom.saturating_sub(self.top()),
        );
        self.tiles.retain_mut(|(column, tile)| {
            let left = *column * TILE_SIDE;
            let columns = bit_range(
                area.left.saturating_sub(left),
                area.right.saturating_sub(left),
            );
            if columns & rows != u64::MAX {
                for (y, word) in tile.iter_mut().enumerate() {
                    *word &= if rows >> y & 1 == 1 { columns } else { 0 };
                }
            }
            tile.iter().any(|&word| word != 0)
        });
        if self.tiles.is_empty() {
            Ok(())
        } else {
            sink(self)
        }
    }

    /// Runs of tiles that lie close enough to be handled as one rectangle, each with that rectangle.
    pub fn runs(&self) -> impl Iterator<Item = (Rect, &[(i64, Tile)])> {
        /// A shorter gap costs less to send to a GPU as zeros than as a submission of its own.
        const BRIDGED_GAP: i64 = 64;
        self.tiles
            .chunk_by(|left, right| right.0 - left.0 < BRIDGED_GAP)
            .map(|run| {
                let (first, last) = (run[0].0, run[run.len() - 1].0);
                (
                    Rect::at(
                        Cell::new(first * TILE_SIDE, self.top()),
                        (last - first + 1) * TILE_SIDE,
                        TILE_SIDE,
                    ),
                    run,
                )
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

/// A set of live cells, in whichever form it came. Cloning is cheap.
#[derive(Clone, Debug)]
pub enum Cells {
    Tiles(Arc<TileMap>),
    Tree(Arc<Tree>),
    Soup(Soup),
    Stored(Arc<dyn BandSource>),
}

impl Default for Cells {
    fn default() -> Self {
        TileMap::default().into()
    }
}

impl From<TileMap> for Cells {
    fn from(tiles: TileMap) -> Self {
        Self::Tiles(Arc::new(tiles))
    }
}

impl Cells {
    pub fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        match self {
            Self::Tiles(tiles) => tiles.read(area, sink),
            Self::Tree(tree) => tree.read(area, sink),
            Self::Soup(soup) => soup.read(area, sink),
            Self::Stored(source) => source.read(area, sink),
        }
    }

    /// The smallest rectangle around the live cells; for a soup, the rectangle that it fills.
    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Tiles(tiles) => tiles.bounds(),
            Self::Tree(tree) => tree.bounds(),
            Self::Soup(soup) => Some(soup.area),
            Self::Stored(source) => source.bounds(),
        }
    }

    /// About how many tiles the cells take when laid flat, without laying them flat.
    pub fn tile_count(&self) -> u128 {
        match self {
            Self::Tiles(tiles) => tiles.tile_count() as u128,
            Self::Tree(tree) => tree.tile_count(),
            Self::Soup(soup) => soup.area.in_blocks(TILE_SIDE.ilog2()).area(),
            Self::Stored(source) => source.tile_count().into(),
        }
    }

    /// The host memory that this value holds.
    pub fn memory(&self) -> u64 {
        match self {
            Self::Tiles(tiles) => tiles.tile_count() as u64 * TILE_BYTES,
            Self::Tree(tree) => tree.arena.memory(),
            Self::Soup(_) | Self::Stored(_) => 0,
        }
    }

    /// Refuses cells that would not fit in the budget when laid flat.
    pub fn check_flat_size(&self, budget: &Budget) -> Result<()> {
        let bytes = self.tile_count().saturating_mul(TILE_BYTES.into());
        let bytes = bytes.try_into().unwrap_or(u64::MAX);
        budget.check(bytes, "laid out cell by cell, the pattern")
    }

    /// The cells as a tree. One that is a tree already is not cut to `area`.
    pub fn as_tree(&self, area: Rect, budget: &Budget, progress: &Progress) -> Result<Arc<Tree>> {
        if let Self::Tree(tree) = self {
            return Ok(tree.clone());
        }
        Tree::collect(budget, |sink| {
            self.read(area, &mut |band| progress.check().and_then(|()| sink(band)))
        })
        .map(Arc::new)
    }

    pub fn flattened(&self, budget: &Budget) -> Result<Arc<TileMap>> {
        if let Self::Tiles(tiles) = self {
            return Ok(tiles.clone());
        }
        self.check_flat_size(budget)?;
        TileMap::collect(budget, |sink| self.read(Rect::EVERYWHERE, sink)).map(Arc::new)
    }
}
