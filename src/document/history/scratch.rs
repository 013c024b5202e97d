//! Runs cells on a scratch board, which leaves the user's own board as it is.

use super::clip::Clip;
use crate::engine::{Board, EngineKind, Setup};
use crate::life::{Cells, Error, Pattern, Progress, Rect, Result, Rule, Size, TileMap, Topology};
use std::sync::Arc;

/// A board on the CPU, which leaves the GPU and its memory to the user's own.
pub fn scratch_board(pattern: &Pattern, setup: &Setup, progress: &Progress) -> Result<Board> {
    let engine = match pattern.topology {
        Topology::Plane => EngineKind::Auto,
        Topology::Wrap(_) | Topology::Dead(_) | Topology::Surface(_) | Topology::Tube(_) => {
            EngineKind::Tiles
        }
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
    let mut board = scratch_board(&pattern, setup, progress)?;
    board.advance(generations, progress)?;
    board.cells_in(topology.area())
}

/// What a clip becomes under its own rule, or else the board's. It fails if no cell is left.
pub fn advanced_clip(
    board: &Board,
    clip: &Clip,
    rule: Option<Rule>,
    generations: u64,
    progress: &Progress,
) -> Result<Clip> {
    let rule = rule.unwrap_or(board.rule());
    let cells = advanced(
        &clip.cells,
        rule,
        Topology::Plane,
        generations,
        board.setup(),
        progress,
    )?;
    let bounds = cells
        .bounds()
        .ok_or_else(|| Error::invalid("no cell of it would be left"))?;
    // The frame keeps its middle, which is at the pointer, so a glider stays in its lane.
    let old = clip.frame;
    let overhangs = [
        old.left - bounds.left,
        old.top - bounds.top,
        bounds.right - old.right,
        bounds.bottom - old.bottom,
    ];
    let frame = old.grown(overhangs.into_iter().fold(0, i64::max));
    let cells = Arc::new(cells);
    Ok(Clip { cells, frame })
}

/// What a rectangle's cells become. Unless they could go right round a torus, they keep the
/// rectangle's coordinates, which may be past a seam.
pub fn advanced_area(
    board: &mut Board,
    area: Rect,
    generations: u64,
    progress: &Progress,
) -> Result<TileMap> {
    let range = i64::from(board.rule().range());
    let stays_within = |size: Size| {
        let reach = area.grown(generations.min(u32::MAX.into()) as i64 * range);
        reach.width() < size.width().into() && reach.height() < size.height().into()
    };
    let (cells, topology) = match board.topology() {
        Topology::Wrap(size) if stays_within(size) => (board.cells_in(area)?, Topology::Plane),
        topology => (board.cells_around(area)?, topology),
    };
    let cells = Arc::new(cells);
    advanced(
        &cells,
        board.rule(),
        topology,
        generations,
        board.setup(),
        progress,
    )
}
