//! Which engine a board starts on. On the plane, `selector` may change it later.

use super::gpu::GpuEngine;
use super::hashlife::HashEngine;
use super::sparse::SparseEngine;
use super::tiles::TileEngine;
use super::{Engine, EngineKind, Setup};
use crate::life::{Cells, ErrorKind, Progress, Result, Rule, TileMap, Topology};

/// All that `auto` knows of the cells before it runs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Soup, or what looks like it: the only thing that is known not to repeat.
    Chaotic,
    /// Anything else, which may well be sparse or repeat.
    Structured,
}

impl Content {
    pub fn of(cells: &Cells) -> Self {
        match cells {
            Cells::Soup(_) | Cells::Stored(_) => Self::Chaotic,
            Cells::Tiles(tiles) if looks_like_soup(tiles) => Self::Chaotic,
            Cells::Tiles(_) | Cells::Tree(_) => Self::Structured,
        }
    }
}

fn looks_like_soup(tiles: &TileMap) -> bool {
    const FEWEST_TILES: u64 = 16;
    /// About a tenth of a tile's cells.
    const FEWEST_CELLS_PER_TILE: u64 = 400;
    let count = tiles.tile_count() as u64;
    count >= FEWEST_TILES && tiles.population() >= FEWEST_CELLS_PER_TILE * count
}

/// An engine with no cells on it.
pub(super) fn build_engine(
    rule: Rule,
    topology: Topology,
    content: Content,
    setup: &Setup,
    progress: &Progress,
) -> Result<Box<dyn Engine>> {
    if setup.engine != EngineKind::Auto {
        return build(setup.engine, rule, topology, setup, progress);
    }
    let kind = automatic(rule, topology, content, setup);
    log::debug!("auto takes {kind} for {content:?} cells on a board that is {topology}");
    // Tiles take memory only where there are cells, so they may hold what the adapter cannot.
    let may_fall_back = kind == EngineKind::Gpu
        && setup.devices.wanted().is_none()
        && content == Content::Structured;
    match build(kind, rule, topology, setup, progress) {
        Err(error) if may_fall_back && error.kind() == ErrorKind::TooLarge => {
            log::info!("auto takes tiles instead: {error}");
            build(EngineKind::Tiles, rule, topology, setup, progress)
        }
        built => built,
    }
}

fn automatic(rule: Rule, topology: Topology, content: Content, setup: &Setup) -> EngineKind {
    if EngineKind::Gpu.supports(rule, topology) && prefers_gpu(topology, content, setup) {
        EngineKind::Gpu
    } else if content == Content::Structured && EngineKind::Hashlife.supports(rule, topology) {
        EngineKind::Hashlife
    } else {
        EngineKind::Tiles
    }
}

fn prefers_gpu(topology: Topology, content: Content, setup: &Setup) -> bool {
    if setup.devices.wanted().is_some() {
        return true;
    }
    let gpu = match setup.devices.gpu() {
        Ok(gpu) => gpu,
        Err(error) if error.kind() == ErrorKind::Device => {
            log::info!("there is no GPU to run on: {error}");
            return false;
        }
        // Any other failure is the user's to hear of, and building the engine meets it again.
        Err(_) => return true,
    };
    // A software adapter is slower than tiles on the same CPU. It is still the quicker to draw from.
    let tiles_are_faster = gpu.is_software()
        && !setup.pace.is_watched
        && content == Content::Chaotic
        && TileEngine::can_fill(topology, &setup.budget);
    !tiles_are_faster
}

fn build(
    kind: EngineKind,
    rule: Rule,
    topology: Topology,
    setup: &Setup,
    progress: &Progress,
) -> Result<Box<dyn Engine>> {
    kind.check_support(rule, topology)?;
    let budget = &setup.budget;
    Ok(match kind {
        EngineKind::Gpu => Box::new(GpuEngine::new(rule, topology, setup, progress)?),
        EngineKind::Sparse => Box::new(SparseEngine::new(rule, topology, budget)),
        EngineKind::Hashlife => Box::new(HashEngine::new(rule, budget, setup.pace)),
        EngineKind::Tiles | EngineKind::Auto => {
            Box::new(TileEngine::new(rule, topology, budget, setup.pace.slice))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Cell, Rect};

    #[test]
    fn only_cells_that_are_both_dense_and_many_look_like_soup() {
        let content = |width, height| {
            let solid: TileMap = Rect::at(Cell::default(), width, height)
                .positions()
                .collect();
            Content::of(&solid.into())
        };
        assert_eq!(content(256, 256), Content::Chaotic);
        assert_eq!(content(64, 64), Content::Structured);
        assert_eq!(content(4096, 1), Content::Structured);
    }
}
