//! The engines, which all give the same cells, and the choice among them.

mod board;
mod choice;
pub mod gpu;
mod hashlife;
mod referee;
mod setup;
mod simd;
pub mod sparse;
mod tiles;
mod view;

pub use board::{Board, generation_after};
pub use setup::{Devices, EngineKind, Pace, Setup, host_memory};
pub use view::{ACTIVITY_GENERATIONS, DensityMap, Layer, View, Window};

use crate::life::{Band, BandSink, Cells, Control, Ink, Rect, Result, Soup, TILE_SIDE, TileMap};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub population: u128,
    pub bounds: Option<Rect>,
}

impl Count {
    /// The most tiles that these cells can lie in.
    pub fn most_tiles(self) -> u64 {
        self.bounds.map_or(0, |bounds| {
            bounds
                .in_blocks(TILE_SIDE.ilog2())
                .area()
                .min(self.population)
        }) as u64
    }
}

/// What an engine is handed always lies on its board.
trait Engine: Send {
    fn kind(&self) -> EngineKind;

    /// Does whatever slow work a run of this length needs beforehand.
    fn prepare(&mut self, _generations: u64, _control: &Control) -> Result<()> {
        Ok(())
    }

    /// Works for a short while, and says how many generations that made: from 0 to `most`. After an
    /// error the cells are as they were.
    fn advance(&mut self, most: u64, control: &Control) -> Result<u64>;

    /// Waits for work that is still on its way.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    fn count(&mut self) -> Result<Count>;

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()>;

    fn paint(&mut self, band: &Band, ink: Ink) -> Result<()>;

    fn clear(&mut self, area: Rect) -> Result<()>;

    /// Replaces a rectangle with soup.
    fn fill(&mut self, soup: Soup, control: &Control) -> Result<()> {
        self.clear(soup.area)?;
        soup.read(soup.area, &mut |band| {
            control.check().and_then(|()| self.paint(&band, Ink::Live))
        })
    }

    /// Paints many cells at once.
    fn load(&mut self, cells: &Cells, area: Rect, ink: Ink, control: &Control) -> Result<()> {
        cells.read(area, &mut |band| {
            control.check()?;
            control.report((band.top() - area.top) as f64, area.height() as f64);
            self.paint(&band, ink)
        })
    }

    fn snapshot(&mut self, budget: u64) -> Result<Cells> {
        Ok(TileMap::collect(budget, |sink| self.read(Rect::EVERYWHERE, sink))?.into())
    }

    /// The live or changing cells in each block of a window, row after row.
    fn density(&mut self, window: Window, layer: Layer) -> Result<Vec<f32>>;

    /// A view that needs no copy, for drawing at this level.
    fn direct_view(&mut self, _level: u32) -> Result<Option<View>> {
        Ok(None)
    }

    fn as_gpu(&mut self) -> Option<&mut gpu::GpuEngine> {
        None
    }
}
