//! The forms in which a board travels between engines, files and snapshots.

use super::{
    BandSink, BandSource, Budget, Progress, Rect, Result, Soup, TILE_LEVEL, TileMap, Tree,
    flat_bytes,
};
use std::sync::Arc;

/// A set of live cells, in whichever form it came. Cloning is cheap, and clones share one charge.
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
    /// The subject of a refusal to lay cells flat.
    pub const LAID_FLAT: &str = "laid out cell by cell, the pattern";

    pub fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        match self {
            Self::Tiles(tiles) => tiles.read(area, sink),
            Self::Tree(tree) => tree.read(area, sink),
            Self::Soup(soup) => soup.read(area, sink),
            Self::Stored(source) => source.read(area, sink),
        }
    }

    /// As `read`, but it reports how far down the area it is, and stops if it is cancelled.
    pub fn read_with_progress(
        &self,
        area: Rect,
        progress: &Progress,
        sink: &mut BandSink<'_>,
    ) -> Result<()> {
        self.read(area, &mut |band| {
            progress.check()?;
            let rows_done = band.top().saturating_sub(area.top);
            progress.report(rows_done as f64, area.height() as f64);
            sink(band)
        })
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

    #[cfg(feature = "python")]
    pub fn population(&self, progress: &Progress) -> Result<u128> {
        if let Self::Tree(tree) = self {
            return Ok(tree.summary(&mut super::Summaries::default()).population);
        }
        let mut population = 0;
        self.read(Rect::EVERYWHERE, &mut |band| {
            let counts = band.words().map(|(_, bits)| u128::from(bits.count_ones()));
            population += counts.sum::<u128>();
            progress.check()
        })?;
        Ok(population)
    }

    /// About how many tiles the cells take when laid flat, without laying them flat.
    pub fn tile_count(&self) -> u128 {
        match self {
            Self::Tiles(tiles) => tiles.tile_count() as u128,
            Self::Tree(tree) => tree.tile_count(),
            Self::Soup(soup) => soup.area.in_blocks(TILE_LEVEL).area(),
            Self::Stored(source) => source.tile_count().into(),
        }
    }

    /// The host memory that this value holds.
    pub fn memory(&self) -> u64 {
        match self {
            Self::Tiles(tiles) => tiles.memory(),
            Self::Tree(tree) => tree.arena.memory(),
            Self::Soup(_) | Self::Stored(_) => 0,
        }
    }

    /// The same cells, for somebody who will keep them for long. They are copied if keeping them
    /// would take memory from another board's budget.
    pub fn detached(&self) -> Self {
        match self {
            Self::Tiles(tiles) if tiles.charge().is_on_shared_budget() => {
                TileMap::clone(tiles).into()
            }
            Self::Tree(tree) if tree.charge().is_on_shared_budget() => {
                Self::Tree(Arc::new(Tree::clone(tree)))
            }
            cells => cells.clone(),
        }
    }

    /// About what the cells take when laid flat.
    pub fn flat_memory(&self) -> u64 {
        flat_bytes(self.tile_count())
    }

    /// Refuses cells that would not fit in the budget when laid flat.
    pub fn check_flat_size(&self, budget: &Budget) -> Result<()> {
        budget.check(self.flat_memory(), Self::LAID_FLAT)
    }

    /// The cells as a tree, charged to the budget. A tree is shared as it is, and not cut to
    /// `area`.
    pub fn as_tree(&self, area: Rect, budget: &Budget, progress: &Progress) -> Result<Arc<Tree>> {
        if let Self::Tree(tree) = self {
            return Ok(tree.clone());
        }
        let tree = Tree::collect(budget, |sink| {
            self.read(area, &mut |band| {
                progress.check()?;
                sink(band)
            })
        })?;
        Ok(Arc::new(tree))
    }

    /// The cells as tiles, charged to the budget. Tiles are shared as they are.
    pub fn flattened(&self, budget: &Budget) -> Result<Arc<TileMap>> {
        if let Self::Tiles(tiles) = self {
            return Ok(tiles.clone());
        }
        self.check_flat_size(budget)?;
        let tiles = TileMap::collect(budget, |sink| self.read(Rect::EVERYWHERE, sink))?;
        Ok(Arc::new(tiles))
    }
}
