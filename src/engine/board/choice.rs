//! Which engine a board starts on. `selector` may change it later.

use super::interim::Interim;
use super::{Board, StepRequest};
use crate::engine::gpu::{GpuEngine, GpuPlaneEngine};
use crate::engine::hashlife::HashEngine;
use crate::engine::planes::PlaneEngine;
use crate::engine::sparse::{SparseEngine, SparseStateEngine};
use crate::engine::tiles::TileEngine;
use crate::engine::{Compilation, Engine, EngineKind, Setup, Upcoming};
use crate::life::{Cause, Cells, Progress, Result, Rule, TILE_LEVEL, TileMap, Topology};

/// Fewer tiles than this are too few to tell soup from anything else, and soon settle if they are.
const FEWEST_SOUP_TILES: u64 = 16;
/// The CPU takes about as long to load this many tiles, a 16384² soup, as a GPU takes to start.
pub(super) const FEWEST_TILES_FOR_GPU: u64 = 1 << 16;
/// In the window a board of up to this many cells starts on the GPU, however few are alive, since
/// it is drawn from there with no copy. A larger one would be slow to allocate.
const MOST_WATCHED_CELLS: u64 = 1 << 30;

/// All that `auto` knows of the cells before it runs them.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    pub content: Content,
    /// About how many tiles they take when laid flat.
    pub tiles: u64,
    /// The engine of the board that they replace, if that has the same shape.
    pub incumbent: Option<EngineKind>,
    /// They replace a board of that shape, and the GPU has no kernels for their rule yet.
    pub has_new_rule: bool,
}

impl Outlook {
    pub fn of(cells: &Cells) -> Self {
        Self {
            content: Content::of(cells),
            tiles: cells.tile_count().try_into().unwrap_or(u64::MAX),
            incumbent: None,
            has_new_rule: false,
        }
    }

    pub fn is_huge(self) -> bool {
        self.tiles >= FEWEST_TILES_FOR_GPU
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Soup, or what looks like it: the only thing that is known not to repeat.
    Chaotic,
    /// Anything else, which may well be sparse or repeat.
    Structured,
}

impl Content {
    fn of(cells: &Cells) -> Self {
        if cells.tile_count() < FEWEST_SOUP_TILES.into() {
            return Self::Structured;
        }
        match cells {
            Cells::Soup(_) | Cells::Stored(_) => Self::Chaotic,
            Cells::Tiles(tiles) if looks_like_soup(tiles) => Self::Chaotic,
            Cells::Tiles(_) | Cells::Tree(_) => Self::Structured,
        }
    }
}

fn looks_like_soup(tiles: &TileMap) -> bool {
    /// About a tenth of a tile's cells.
    const FEWEST_CELLS_PER_TILE: u64 = 400;
    tiles.population() >= FEWEST_CELLS_PER_TILE * tiles.tile_count() as u64
}

/// Calls `start` with the engine to begin on. If that is `auto`'s choice and has no room for the
/// board, it is called again with the other.
pub fn start_on_some_engine(
    rule: Rule,
    topology: Topology,
    outlook: Outlook,
    setup: &Setup,
    mut start: impl FnMut(EngineKind) -> Result<Board>,
) -> Result<Board> {
    // A GPU's memory is in no budget, so only its refusal shows that the spares must go.
    let mut start = |kind| loop {
        match start(kind) {
            Err(error)
                if kind == EngineKind::Gpu
                    && error.is_out_of_memory()
                    && setup.spares.drop_oldest() => {}
            started => return started,
        }
    };
    if needs_interim(rule, topology, outlook, setup) {
        match start(EngineKind::Tiles) {
            Err(error) if error.is_too_large() => {
                log::debug!("the board stays on the GPU: {error}")
            }
            started => {
                let mut board = started?;
                board.interim = Some(Interim::new());
                return Ok(board);
            }
        }
    }
    if setup.engine != EngineKind::Auto {
        return start(setup.engine);
    }
    let first = automatic(rule, topology, outlook, setup);
    log::debug!("auto takes {first} for {outlook:?} on a board that is {topology}");
    let error = match start(first) {
        Err(error) if error.is_too_large() => error,
        started => return started,
    };
    // A tree cannot hold the outermost cells of the coordinate range.
    if first == EngineKind::Hashlife && matches!(error.cause(), Cause::PastCoordinateRange) {
        return start(EngineKind::Tiles);
    }
    if !EngineKind::Gpu.supports(rule, topology) || setup.devices.wanted().is_some() {
        return Err(error);
    }
    log::info!("auto cannot take {first}: {error}");
    // Tiles take memory only where there are cells, and a GPU takes none of the budget. If neither
    // has room, the GPU's refusal is the more useful, since it names the largest board.
    if first == EngineKind::Gpu {
        return start(EngineKind::Tiles)
            .map_err(|other| if other.is_too_large() { error } else { other });
    }
    // The caller can make room by dropping the board that is on tiles now.
    let may_fit_later = outlook.incumbent == Some(EngineKind::Tiles)
        && TileEngine::could_hold(outlook.tiles, &setup.budget);
    if may_fit_later || !may_take_gpu(rule, setup) {
        return Err(error);
    }
    start(EngineKind::Gpu)
}

fn automatic(rule: Rule, topology: Topology, outlook: Outlook, setup: &Setup) -> EngineKind {
    if EngineKind::Gpu.supports(rule, topology) && prefers_gpu(rule, topology, outlook, setup) {
        EngineKind::Gpu
    } else if outlook.content == Content::Structured
        && EngineKind::Hashlife.supports(rule, topology)
    {
        EngineKind::Hashlife
    } else {
        EngineKind::Tiles
    }
}

fn prefers_gpu(rule: Rule, topology: Topology, outlook: Outlook, setup: &Setup) -> bool {
    let is_named = setup.devices.wanted().is_some();
    if !is_named && !suits_gpu(rule, topology, outlook, setup) {
        return false;
    }
    let has_lost_gpu = setup.devices.leave_to_cpu();
    if has_lost_gpu {
        return false;
    }
    is_named || may_take_gpu(rule, setup)
}

/// Whether a change of rule takes a board off the GPU. The selector brings it back if that is
/// faster, and the end of an `Interim` if the GPU was named.
pub fn steps_on_cpu_while_compiling(topology: Topology, setup: &Setup) -> bool {
    let tiles = topology.area().in_blocks(TILE_LEVEL).area();
    tiles <= setup.pace.most_interim_tiles.into()
}

fn needs_interim(rule: Rule, topology: Topology, outlook: Outlook, setup: &Setup) -> bool {
    let is_for_gpu = setup.names_gpu() && EngineKind::Gpu.supports(rule, topology);
    is_for_gpu && outlook.has_new_rule && steps_on_cpu_while_compiling(topology, setup)
}

/// A short run on a modest board is over before a GPU has opened, so that begins on tiles.
fn suits_gpu(rule: Rule, topology: Topology, outlook: Outlook, setup: &Setup) -> bool {
    if outlook.has_new_rule && steps_on_cpu_while_compiling(topology, setup) {
        return false;
    }
    if outlook.is_huge() {
        return true;
    }
    let is_quick_to_allocate = topology
        .size()
        .is_some_and(|size| size.area() <= MOST_WATCHED_CELLS);
    match outlook.incumbent {
        Some(incumbent) => incumbent == EngineKind::Gpu,
        None => setup.pace.draws_from_gpu(rule) && is_quick_to_allocate,
    }
}

/// Whether `auto` will look for a GPU before the first step of this pattern.
#[cfg(feature = "cli")]
pub fn starts_by_opening_gpu(pattern: &crate::life::Pattern, setup: &Setup) -> bool {
    let is_named = setup.devices.wanted().is_some();
    setup.engine == EngineKind::Auto
        && EngineKind::Gpu.supports(pattern.rule, pattern.topology)
        && (is_named
            || suits_gpu(
                pattern.rule,
                pattern.topology,
                Outlook::of(&pattern.cells),
                setup,
            ))
}

/// Opens the GPU, if it is not open yet. A software adapter is slower than tiles on the same cores,
/// so it is taken only where the window draws from it.
pub fn may_take_gpu(rule: Rule, setup: &Setup) -> bool {
    match setup.devices.gpu() {
        Ok(gpu) => !gpu.is_software() || setup.pace.draws_from_gpu(rule),
        Err(error) => {
            log::info!("there is no GPU to run on: {error}");
            false
        }
    }
}

/// An engine with no cells on it.
pub(super) fn build(
    kind: EngineKind,
    rule: Rule,
    topology: Topology,
    setup: &Setup,
    progress: &Progress,
) -> Result<Box<dyn Engine>> {
    kind.check_support(rule, topology)?;
    let budget = &setup.budget;
    let is_two_state = rule.is_two_state();
    Ok(match kind {
        EngineKind::Gpu if is_two_state => {
            Box::new(GpuEngine::new(rule, topology, setup, progress)?)
        }
        EngineKind::Gpu => Box::new(GpuPlaneEngine::new(rule, topology, setup)?),
        EngineKind::Sparse if is_two_state => Box::new(SparseEngine::new(rule, topology, budget)),
        EngineKind::Sparse => Box::new(SparseStateEngine::new(rule, topology, budget)),
        EngineKind::Hashlife => Box::new(HashEngine::new(rule, budget, setup.pace)),
        EngineKind::Tiles | EngineKind::Auto if is_two_state => {
            Box::new(TileEngine::new(rule, topology, budget, setup.pace.slice))
        }
        EngineKind::Tiles | EngineKind::Auto => {
            Box::new(PlaneEngine::new(rule, topology, budget, setup.pace.slice))
        }
    })
}

/// An engine on the GPU with no cells on it, and with its kernels compiled.
pub(super) fn build_gpu_in_background(request: &StepRequest<'_>) -> Compilation<Box<dyn Engine>> {
    let StepRequest {
        rule,
        topology,
        generations_left,
        ..
    } = *request;
    let setup = request.setup.clone();
    Compilation::start(request.setup, move |progress| {
        let mut engine = build(EngineKind::Gpu, rule, topology, &setup, progress)?;
        progress.check()?;
        // An empty board cannot tell which kernels its cells will need.
        let can_afford_all = setup.pace.compiles_in_background(&setup.devices.gpu()?);
        engine.prepare(if can_afford_all {
            Upcoming::AnyRun
        } else {
            Upcoming::Run(generations_left)
        })?;
        Ok(engine)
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
