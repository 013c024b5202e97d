//! Which engine a board starts on. On the plane, `referee` may change it later.

use super::gpu::GpuEngine;
use super::hashlife::HashEngine;
use super::sparse::SparseEngine;
use super::tiles::TileEngine;
use super::{Engine, EngineKind, Setup};
use crate::life::{Cells, ErrorKind, Progress, Result, Rule, Topology};

/// The CPU engine that suits some cells: only soup, or what looks like it, is known not to repeat.
pub fn engine_by_pattern(cells: &Cells) -> EngineKind {
    match cells {
        Cells::Tree(_) => EngineKind::Hashlife,
        Cells::Tiles(tiles)
            if tiles.tile_count() < 16 || tiles.population() < 400 * tiles.tile_count() as u64 =>
        {
            EngineKind::Hashlife
        }
        _ => EngineKind::Tiles,
    }
}

fn automatic(topology: Topology, by_pattern: EngineKind, setup: &Setup) -> EngineKind {
    if topology == Topology::Plane {
        return by_pattern;
    }
    let tiles_suit =
        || by_pattern == EngineKind::Tiles && TileEngine::can_fill(topology, &setup.budget);
    match setup.devices.gpu() {
        _ if setup.devices.wanted().is_some() => EngineKind::Gpu,
        Err(error) if error.kind() == ErrorKind::Device => EngineKind::Tiles,
        // A software adapter is the CPU by a longer road. It is still the quicker to draw from.
        Ok(gpu) if gpu.is_software() && !setup.pace.is_watched && tiles_suit() => EngineKind::Tiles,
        _ => EngineKind::Gpu,
    }
}

/// An engine with no cells on it.
pub(super) fn build_engine(
    rule: Rule,
    topology: Topology,
    by_pattern: EngineKind,
    setup: &Setup,
    progress: &Progress,
) -> Result<Box<dyn Engine>> {
    let kind = if setup.engine == EngineKind::Auto {
        automatic(topology, by_pattern, setup)
    } else {
        setup.engine
    };
    let may_fall_back = setup.engine == EngineKind::Auto
        && setup.devices.wanted().is_none()
        && by_pattern != EngineKind::Tiles;
    let tiles = || {
        Box::new(TileEngine::new(
            rule,
            topology,
            &setup.budget,
            setup.pace.slice,
        ))
    };
    kind.check_support(rule, topology)?;
    Ok(match kind {
        EngineKind::Gpu => match GpuEngine::new(rule, topology, setup, progress) {
            // Tiles take memory only where there are cells.
            Err(error) if error.kind() == ErrorKind::TooLarge && may_fall_back => tiles(),
            engine => Box::new(engine?),
        },
        EngineKind::Sparse => Box::new(SparseEngine::new(rule, topology, &setup.budget)),
        EngineKind::Hashlife => Box::new(HashEngine::new(rule, &setup.budget, setup.pace)),
        EngineKind::Tiles | EngineKind::Auto => tiles(),
    })
}
