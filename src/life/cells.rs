//! The forms in which a board travels between engines, files and snapshots.

use super::{
    BandSink, BandSource, Budget, LeafKind, Progress, Rect, Result, Soup, StateMap, TILE_LEVEL,
    TileMap, Tree, flat_bytes,
};
use std::sync::{Arc, OnceLock};

/// Cells with their states, in whichever form it came. Cloning is cheap, and clones share one
/// charge.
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

    /// The cells that count under this rule.
    #[cfg(feature = "python")]
    pub fn population(&self, rule: super::Rule, progress: &Progress) -> Result<u128> {
        let counted = rule.counted_states();
        if let Self::Tree(tree) = self {
            return Ok(tree
                .summary(&mut super::Summaries::counting(counted))
                .population);
        }
        let mut population = 0;
        self.read(Rect::EVERYWHERE, &mut |band| {
            let words = band.state_words().map(|(_, word)| match counted {
                Some(live_states) => word.live(live_states),
                None => word.occupied,
            });
            population += words
                .map(|bits| u128::from(bits.count_ones()))
                .sum::<u128>();
            progress.check()
        })?;
        Ok(population)
    }

    /// No cell is in a higher state. It is at least 1.
    pub fn highest_state(&self) -> u8 {
        match self {
            Self::Tiles(tiles) => tiles.highest_state(),
            Self::Tree(tree) => tree.highest_state(),
            Self::Soup(_) => 1,
            Self::Stored(source) => source.highest_state(),
        }
    }

    /// The same cells in other states. A copy that this takes is not charged to any budget.
    pub fn converted(&self, map: &StateMap) -> Self {
        if map.keeps_up_to(self.highest_state()) {
            return self.clone();
        }
        match self {
            Self::Tiles(tiles) => tiles.converted(map).into(),
            Self::Tree(tree) => {
                let leaves = LeafKind::for_states_to(map.highest_of(tree.highest_state()));
                Self::Tree(Arc::new(tree.converted(map, leaves)))
            }
            Self::Soup(_) | Self::Stored(_) => Self::Stored(Arc::new(ConvertedCells {
                cells: self.clone(),
                map: map.clone(),
                bounds: OnceLock::new(),
            })),
        }
    }

    /// Charges a copy that nobody else has yet.
    pub fn charge_to(&mut self, budget: &Budget) -> Result<()> {
        match self {
            Self::Tiles(tiles) => Arc::get_mut(tiles).map_or(Ok(()), |own| own.charge_to(budget)),
            Self::Tree(tree) => Arc::get_mut(tree).map_or(Ok(()), |own| own.charge_to(budget)),
            Self::Soup(_) | Self::Stored(_) => Ok(()),
        }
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

    /// The cells as a tree whose leaves can hold their states, charged to the budget. A tree with
    /// such leaves is shared as it is, and none is cut to `area`.
    pub fn as_tree(
        &self,
        area: Rect,
        leaves: LeafKind,
        budget: &Budget,
        progress: &Progress,
    ) -> Result<Arc<Tree>> {
        if let Self::Tree(tree) = self {
            if tree.arena.leaf_kind() == leaves {
                return Ok(tree.clone());
            }
            let mut copy = tree.converted(&StateMap::unchanged(), leaves);
            copy.charge_to(budget)?;
            return Ok(Arc::new(copy));
        }
        let tree = Tree::collect(leaves, budget, |sink| {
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

/// Cells that are given other states as they are read.
struct ConvertedCells {
    cells: Cells,
    map: StateMap,
    bounds: OnceLock<Option<Rect>>,
}

impl BandSource for ConvertedCells {
    fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        self.cells
            .read(area, &mut |band| band.converted(&self.map).send(area, sink))
    }

    /// Cells that become state 0 no longer count. If they cannot be read, a later read says why.
    fn bounds(&self) -> Option<Rect> {
        if let Some(&known) = self.bounds.get() {
            return known;
        }
        // In a browser, reading may give way to another task that asks too. So it holds no lock.
        let mut bounds = None;
        let read = self.read(Rect::EVERYWHERE, &mut |band| {
            bounds = Rect::around_both(bounds, band.bounds());
            Ok(())
        });
        let found = read.map_or(self.cells.bounds(), |()| bounds);
        *self.bounds.get_or_init(|| found)
    }

    fn tile_count(&self) -> u64 {
        self.cells.tile_count() as u64
    }

    fn highest_state(&self) -> u8 {
        self.map.highest_of(self.cells.highest_state()).max(1)
    }
}
