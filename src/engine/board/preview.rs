//! How fast `tiles` would run a large board, judged by running a copy of its middle.

use super::StepRequest;
use super::choice::build;
use crate::engine::{CellEdit, Engine, EngineKind, advance_fully};
use crate::host::Instant;
use crate::life::{Cells, Result, Size, TileMap, Topology};

/// Enough to keep a laptop's cores busy, and copied in a few milliseconds.
const LONGEST_SIDE: u32 = 2048;
/// The first passes visit every live cell, and are left out of the speed.
const WARM_UP_GENERATIONS: u64 = 32;
const TIMED_GENERATIONS: u64 = 96;

/// In generations a second, if the whole board is like its middle. It is 0 if the middle is empty,
/// which tells nothing. The running engine's cells do not change.
pub fn rate_on_tiles(running: &mut dyn Engine, request: &StepRequest<'_>) -> Result<f64> {
    let StepRequest {
        setup, progress, ..
    } = request;
    let whole = request.topology.size_or(Size::square(LONGEST_SIDE));
    let [width, height] = [whole.width(), whole.height()].map(|side| side.min(LONGEST_SIDE));
    let part = Size::new(width.into(), height.into())?;
    let cells = TileMap::collect(&setup.budget, |sink| running.read(part.centred(), sink))?;
    if cells.tile_count() == 0 {
        return Ok(0.0);
    }

    let topology = Topology::Wrap(part);
    let mut tiles = build(EngineKind::Tiles, request.rule, topology, setup, progress)?;
    tiles.edit(
        CellEdit::load(&Cells::from(cells), part.centred()),
        progress,
    )?;
    advance_fully(tiles.as_mut(), WARM_UP_GENERATIONS, progress)?;
    let start = Instant::now();
    advance_fully(tiles.as_mut(), TIMED_GENERATIONS, progress)?;
    let share_of_board = part.area() as f64 / whole.area() as f64;
    Ok(TIMED_GENERATIONS as f64 * share_of_board / start.elapsed().as_secs_f64())
}
