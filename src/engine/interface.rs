//! What every engine can do, and what it says about itself. Nobody asks which type an engine is.

use super::gpu::Shape;
use super::{BlockRect, Count, EditError, EngineKind, Layer, View};
use crate::host::Duration;
use crate::life::{
    Band, BandSink, Budget, Cells, Error, Ink, Progress, Rect, Result, Rule, Soup, TILE_LEVEL,
    TileMap,
};

/// How an engine holds its cells, which decides what a copy of them costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// In host memory, in proportion to the occupied area.
    Flat,
    /// As a quadtree, which may hold far more cells than could be laid flat.
    Tree,
    /// On a device, outside the memory budget.
    Device,
}

impl Storage {
    /// How many tiles it takes to read these cells. A device hands over the empty ones between them too.
    pub fn tiles_to_read(self, count: Count) -> u64 {
        match (self, count.bounds) {
            (Self::Device, Some(bounds)) => bounds.in_blocks(TILE_LEVEL).area() as u64,
            _ => count.most_tiles(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct EngineInfo {
    /// Never `Auto`.
    pub kind: EngineKind,
    pub storage: Storage,
    /// None on the CPU.
    pub device: Option<DeviceInfo>,
}

#[derive(Clone, Debug)]
pub struct DeviceInfo {
    pub adapter: String,
    /// The adapter is a driver that runs on the CPU.
    pub is_software: bool,
    pub kernel: Shape,
    /// The device memory that the board takes.
    pub bytes: u64,
    pub longest_submission: Duration,
    /// The blocks of 128×64 cells that have been stepped or read again, over all passes and views.
    #[cfg_attr(
        not(feature = "internals"),
        expect(dead_code, reason = "the tests read it")
    )]
    pub blocks_visited: u64,
    /// The rows where a texture or one of its folds begins.
    pub texture_borders: Vec<i64>,
}

/// The rates that bound a GPU's step, all in cells a second.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Ceilings {
    /// Copying one texture to the other: the most that one generation a pass could reach.
    pub texture_copy: f64,
    /// The kernel with no reads and no writes.
    pub logic_alone: f64,
    /// Dense passes, with and without their share of the surveys that look for sleeping blocks.
    pub with_sleep_code: f64,
    pub without_sleep_code: f64,
    /// Listed passes with every block awake.
    pub all_listed: f64,
}

/// What an engine is handed always lies on its board. An engine on the CPU reserves what it holds
/// from the budget that it was built with.
pub(super) trait Engine: Send {
    fn info(&self) -> EngineInfo;

    /// Changes the rule in place, and says whether it could. If not, the cells move to a new engine.
    fn try_set_rule(&mut self, _rule: Rule) -> bool {
        false
    }

    /// Fails if the cells have gone with their device.
    fn check_device(&self) -> Result<()> {
        Ok(())
    }

    /// Whether its kernel is more than a guess.
    fn is_tuned(&self) -> bool {
        true
    }

    /// Times its kernels on this board and takes the fastest. Gives each one's cell updates a
    /// second, fastest first; nothing if it has only one way to step.
    fn tune(&mut self, _progress: &Progress) -> Result<Vec<(Shape, f64)>> {
        Ok(Vec::new())
    }

    /// Measures the rates that bound its step, if it runs on a device.
    fn ceilings(&mut self, _progress: &Progress) -> Result<Option<Ceilings>> {
        Ok(None)
    }

    /// Does whatever slow work a run of this length needs beforehand.
    fn prepare(&mut self, _generations: u64) -> Result<()> {
        Ok(())
    }

    /// Works for a short while, and says how many generations that made: from 0 to `most`. After an
    /// error the cells are as they were.
    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64>;

    /// Waits for work that is still on its way.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    fn count(&mut self) -> Result<Count>;

    /// About how long `fingerprint` takes. None if the engine takes no part in the search for a cycle.
    fn fingerprint_time(&self) -> Option<Duration> {
        None
    }

    /// A hash of the cells, which holds only on this one engine. The count is a poor one, but sound.
    fn fingerprint(&mut self) -> Result<u64> {
        Ok(self.count()?.population as u64)
    }

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()>;

    /// Refuses, without reading them, cells in `area` that would not fit the budget when laid flat.
    /// Only an engine that can hold more than it could ever read needs to look ahead like this.
    fn check_flat_size(&self, _area: Rect, _budget: &Budget, _what: &'static str) -> Result<()> {
        Ok(())
    }

    fn paint(&mut self, band: &Band, ink: Ink) -> Result<()>;

    fn clear(&mut self, area: Rect) -> Result<(), EditError>;

    /// Replaces a rectangle with soup.
    fn fill(&mut self, soup: Soup, progress: &Progress) -> Result<(), EditError>;

    /// Paints many cells at once.
    fn load(&mut self, cells: &Cells, area: Rect, ink: Ink, progress: &Progress) -> Result<()> {
        cells.read_with_progress(area, progress, &mut |band| self.paint(&band, ink))
    }

    /// Says what a failure of `paint`, `clear` or `load` has left of the board.
    fn edit_error(&self, error: Error) -> EditError {
        EditError::Spoilt(error)
    }

    /// A copy of all the cells, which is charged to the budget for as long as it lives.
    fn snapshot(&mut self, budget: &Budget) -> Result<Cells> {
        let tiles = TileMap::collect(budget, |sink| self.read(Rect::EVERYWHERE, sink))?;
        Ok(tiles.into())
    }

    /// Frees what it holds only for speed, and says whether that made any room.
    fn free_caches(&mut self) -> bool {
        false
    }

    /// The cells to lend, if a borrower is better served by the engine's own form than by `read`.
    fn cells_to_lend(&mut self) -> Option<Cells> {
        None
    }

    /// The live or changing cells in each block, row after row.
    fn density(&mut self, blocks: BlockRect, layer: Layer) -> Result<Vec<f32>>;

    /// A view that needs no copy, for drawing at this level.
    fn direct_view(&mut self, _level: u32) -> Result<Option<View>> {
        Ok(None)
    }
}
