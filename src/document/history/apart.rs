//! Running cells apart from the user's board.

use crate::engine::{Board, EngineKind, Setup};
use crate::life::{Cells, Pattern, Progress, Result, Rule, TileMap, Topology};
use std::sync::Arc;

/// A board on the CPU, which leaves the GPU and its memory to the user's own.
pub fn board_apart(pattern: &Pattern, setup: &Setup, progress: &Progress) -> Result<Board> {
    let engine = match pattern.topology {
        Topology::Plane => EngineKind::Auto,
        Topology::Wrap(_) | Topology::Dead(_) => EngineKind::Tiles,
    };
    Board::new(pattern, &setup.with_engine(engine), progress)
}

/// What some cells become by themselves.
pub fn advanced(
    cells: &Arc<TileMap>,
    rule: Rule,
    topology: Topology,
    generations: u64,
    setup: &Setup,
    progress: &Progress,
) -> Result<TileMap> {
    let pattern = Pattern {
        rule,
        topology,
        ..Pattern::of(Cells::Tiles(cells.clone()))
    };
    let mut board = board_apart(&pattern, setup, progress)?;
    board.advance(generations, progress)?;
    board.cells_in(topology.area())
}
