//! What every engine can do.

use super::gpu::Gpu;
use super::{BlockRect, EngineKind, Layer};
use crate::host::Duration;
use crate::life::{
    BandSink, Budget, Cells, Error, Ink, Progress, Rect, Result, Soup, TILE_BYTES, TILE_LEVEL,
    TileMap, Tree,
};
use std::any::Any;
use std::sync::Arc;

/// A way of holding a board's cells and stepping them.
///
/// What an engine is handed always lies on its board. An engine on the CPU reserves what it holds
/// from the budget that it was built with.
pub(super) trait Engine: Any + Send {
    /// Never `Auto`.
    fn kind(&self) -> EngineKind;

    /// The device that holds the cells.
    fn adapter(&self) -> Option<&Gpu> {
        None
    }

    /// Compiles whatever kernels this work is likely to need.
    fn prepare(&mut self, _work: Upcoming) -> Result<()> {
        Ok(())
    }

    /// Whether this work would wait for no kernel that another thread could compile. If it would,
    /// that compiling is begun, and the caller asks again later. The work may be done regardless.
    fn has_kernels_for(&mut self, _work: Upcoming) -> Result<bool> {
        Ok(true)
    }

    /// Works for a short while, and says how many generations that made: from 0 to `most`. After an
    /// error the cells are as they were.
    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64>;

    /// Waits for work that is still on its way.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    fn edit(&mut self, edit: CellEdit<'_>, progress: &Progress) -> Result<(), EditError>;

    fn count(&mut self) -> Result<Count>;

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()>;

    /// The cells of a layer in each block, row after row.
    fn density(&mut self, blocks: BlockRect, layer: Layer) -> Result<Vec<f32>>;

    /// The cells, if they are held as a quadtree. That may stand for more than `read` could give.
    fn tree(&self) -> Option<&Arc<Tree>> {
        None
    }

    /// Frees what it holds only for speed, and says whether that made any room.
    fn free_caches(&mut self) -> bool {
        false
    }

    /// About how long `fingerprint` takes. None if the engine is not to be searched for a cycle.
    fn fingerprint_time(&self) -> Option<Duration> {
        None
    }

    /// A hash of the cells, which holds only on this engine. The count is a poor one, but sound.
    fn fingerprint(&mut self) -> Result<u64> {
        Ok(self.count()?.population as u64)
    }
}

impl dyn Engine {
    /// Fails if the cells have gone with their device.
    pub(super) fn check_device(&self) -> Result<()> {
        self.adapter().map_or(Ok(()), Gpu::check)
    }

    /// A copy of all the cells, which is charged to the budget for as long as it lives.
    pub(super) fn copy(&mut self, budget: &Budget, progress: &Progress) -> Result<Cells> {
        if let Some(tree) = self.tree() {
            return Ok(Cells::Tree(Arc::new(tree.compacted(budget)?)));
        }
        let tiles = TileMap::collect(budget, |sink| {
            self.read(Rect::EVERYWHERE, &mut |band| {
                progress.check()?;
                sink(band)
            })
        })?;
        Ok(tiles.into())
    }

    /// As `copy`, for a caller that can do without one. It gives up as early as it can.
    pub(super) fn copy_if_it_fits(&mut self, budget: &Budget) -> Option<Cells> {
        // Counting on a GPU is far quicker than reading back until the budget is full.
        if self.kind() == EngineKind::Gpu {
            let bytes = self.count().ok()?.most_tiles().saturating_mul(TILE_BYTES);
            if bytes > budget.available() {
                return None;
            }
        }
        self.copy(budget, &Progress::default()).ok()
    }

    /// The most tiles that reading these cells takes. A GPU hands over the empty ones between too.
    pub(super) fn tiles_to_read(&self, count: Count) -> u64 {
        match (self.kind(), count.bounds) {
            (EngineKind::Gpu, Some(bounds)) => bounds.in_blocks(TILE_LEVEL).area() as u64,
            _ => count.most_tiles(),
        }
    }
}

/// Work that a GPU needs kernels for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Upcoming {
    /// A run of this many generations.
    Run(u64),
    /// A run of any length, by any method. It is for work that is timed, and so must never wait.
    AnyRun,
    /// The counts of `Layer::Changes`.
    LookAhead,
}

/// How many cells are alive, and where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Count {
    pub population: u128,
    /// The cells that are not in state 0. Under History and Super, only some of them are alive.
    pub occupied: u128,
    /// Of the occupied cells.
    pub bounds: Option<Rect>,
}

impl Count {
    /// For cells that are all alive.
    pub fn of_live(population: u128, bounds: Option<Rect>) -> Self {
        Self {
            population,
            occupied: population,
            bounds,
        }
    }

    /// The most tiles that these cells can lie in.
    pub fn most_tiles(self) -> u64 {
        let Some(bounds) = self.bounds else {
            return 0;
        };
        let tiles = bounds.in_blocks(TILE_LEVEL).area().min(self.occupied);
        tiles.try_into().unwrap_or(u64::MAX)
    }
}

#[derive(Clone, Copy)]
pub(super) enum CellEdit<'a> {
    Clear(Rect),
    /// Replaces a rectangle with soup.
    Fill(Soup),
    /// Paints those of the cells that lie in the area.
    Paint {
        cells: &'a Cells,
        area: Rect,
        ink: Ink,
    },
}

/// Any edit is a rectangle to clear and then cells to paint, either of which may be missing.
impl<'a> CellEdit<'a> {
    /// Puts cells on an empty board.
    pub fn load(cells: &'a Cells, area: Rect) -> Self {
        let ink = Ink::Live;
        Self::Paint { cells, area, ink }
    }

    pub fn cleared(self) -> Option<Rect> {
        match self {
            Self::Clear(area) | Self::Fill(Soup { area, .. }) => Some(area),
            Self::Paint { .. } => None,
        }
    }

    pub fn ink(self) -> Ink {
        match self {
            Self::Clear(_) | Self::Fill(_) => Ink::Live,
            Self::Paint { ink, .. } => ink,
        }
    }

    pub fn read_painted(self, progress: &Progress, sink: &mut BandSink<'_>) -> Result<()> {
        match self {
            Self::Clear(_) => Ok(()),
            Self::Fill(soup) => Cells::Soup(soup).read_with_progress(soup.area, progress, sink),
            Self::Paint { cells, area, .. } => cells.read_with_progress(area, progress, sink),
        }
    }

    /// The memory that is known to be needed before any cell is read, for a quick refusal.
    pub fn least_memory(self) -> u64 {
        match self {
            Self::Fill(soup) => Cells::Soup(soup).flat_memory(),
            Self::Clear(_) | Self::Paint { .. } => 0,
        }
    }
}

/// Why an edit failed, and what it left.
#[derive(Clone, Debug)]
pub enum EditError {
    /// Every cell is as it was. The CPU engines fail in no other way.
    Untouched(Error),
    /// The edit may be half made, so the board must be built again.
    HalfMade(Error),
}

impl From<EditError> for Error {
    fn from(failure: EditError) -> Self {
        match failure {
            EditError::Untouched(error) | EditError::HalfMade(error) => error,
        }
    }
}

/// Makes all these generations, however many calls that takes.
pub fn advance_fully(engine: &mut dyn Engine, generations: u64, progress: &Progress) -> Result<()> {
    let mut left = generations;
    while left > 0 {
        left -= engine.advance(left, progress)?;
    }
    Ok(())
}
