//! Writes the PNG or the GIF that the window has asked for. The board itself does not move.

use crate::document::history::scratch_board;
use crate::document::protocol::{Motion, PictureOrder};
use crate::engine::{ACTIVITY_GENERATIONS, Board};
use crate::formats::{self, board_chunk};
use crate::life::{Cell, Error, Pattern, Progress, Rect, Result, Topology};
use crate::render::{Animation, History, Image, Picture, carries_cells, write_png};
use crate::timeline::Timeline;
use std::path::Path;

/// What is to be drawn.
struct PictureSource {
    /// A scratch board, if the cells must be run or shifted. Otherwise the user's board is drawn.
    copy: Option<Board>,
    area: Rect,
    /// How far the copy's cells lie from their places on the user's board.
    shift: Cell,
    history: Option<History>,
}

/// `history` gives the ages and trails of the cells in view. The result is a warning, if a PNG will
/// not open again as its cells.
pub fn write_picture(
    timeline: &mut Timeline,
    path: &Path,
    order: &PictureOrder,
    history: Option<&History>,
    progress: &Progress,
) -> Result<Option<String>> {
    let notes = timeline.notes();
    let board = timeline.board();
    let mut source = match order.area {
        Some(area) => source_for_area(board, area, order.motion, history, progress)?,
        None => source_for_whole(board, order.motion, history, progress)?,
    };
    let mut picture = Picture::new(source.area, order.scale_for(source.area))?
        .with_grid(order.grid_line)
        .with_shift(source.shift);
    if order.shows_activity {
        picture = picture.with_activity();
    }
    let image = Image {
        picture,
        palette: order.palette,
        history: source.history.as_ref(),
        notes: &notes,
    };
    let board = source.copy.as_mut().unwrap_or(board);
    formats::replace_file(path, |file| {
        let Some(motion) = order.motion else {
            return write_png(image, board, file, progress);
        };
        let mut animation = Animation::new(image, file)?;
        for_each_frame(board, motion, progress, |board| {
            animation.add_frame(board).map(drop)
        })?;
        animation.finish()
    })?;
    let is_only_a_picture = order.motion.is_none() && !carries_cells(picture, board)?;
    Ok(is_only_a_picture.then(|| board_chunk::ONLY_A_PICTURE.to_owned()))
}

fn for_each_frame(
    board: &mut Board,
    motion: Motion,
    progress: &Progress,
    mut visit: impl FnMut(&mut Board) -> Result<()>,
) -> Result<()> {
    for frame in 0..motion.frames {
        progress.check()?;
        if frame > 0 {
            board.advance(motion.generations_a_frame, progress)?;
        }
        progress.report(frame.into(), motion.frames.into());
        visit(board)?;
    }
    Ok(())
}

/// An animation shows all that the pattern covers in its course.
fn source_for_whole(
    board: &mut Board,
    motion: Option<Motion>,
    history: Option<&History>,
    progress: &Progress,
) -> Result<PictureSource> {
    let mut bounds = board.count()?.bounds;
    let mut copy = None;
    if let Some(motion) = motion {
        let start = board.snapshot(progress)?;
        let mut trial_run = scratch_board(&start, board.setup(), progress)?;
        for_each_frame(&mut trial_run, motion, progress, |trial_run| {
            bounds = Rect::around_both(bounds, trial_run.count()?.bounds);
            Ok(())
        })?;
        drop(trial_run);
        copy = Some(scratch_board(&start, board.setup(), progress)?);
    }
    let bounds = bounds.ok_or_else(|| Error::invalid("there are no live cells to show"))?;
    let margin = bounds.width().max(bounds.height()) / 25 + 2;
    let area = bounds.grown(margin).intersection(board.topology().area());
    Ok(PictureSource {
        copy,
        area: area.unwrap_or(bounds),
        shift: Cell::default(),
        history: history.cloned(),
    })
}

/// Only the cells that can reach the rectangle in time are copied.
fn source_for_area(
    board: &mut Board,
    area: Rect,
    motion: Option<Motion>,
    history: Option<&History>,
    progress: &Progress,
) -> Result<PictureSource> {
    let topology = board.topology();
    let whole = topology.area();
    let is_whole_torus = matches!(topology, Topology::Wrap(_))
        && area.width() >= whole.width()
        && area.height() >= whole.height();
    let area = if is_whole_torus { whole } else { area };
    let shift = shift_off_seam(area, topology);
    let area = area.moved(shift.x, shift.y).intersection(whole);
    let area = area.ok_or_else(|| Error::invalid("that is outside the board"))?;
    let history = history.map(|history| history.moved(shift));
    if motion.is_none() && shift == Cell::default() {
        let copy = None;
        return Ok(PictureSource {
            copy,
            area,
            shift,
            history,
        });
    }

    // Activity colours look a little further ahead than the last frame.
    let travel = motion.map_or(0, |motion| motion.reach(board.rule()));
    let reach = area.grown(travel + i64::from(ACTIVITY_GENERATIONS));
    let cells = match topology {
        Topology::Wrap(_) if !whole.covers(reach) => {
            board.cells_in(whole.moved(-shift.x, -shift.y))?
        }
        Topology::Wrap(_) => board.cells_in(reach.moved(-shift.x, -shift.y))?,
        Topology::Dead(_) | Topology::Plane | Topology::Surface(_) | Topology::Tube(_) => {
            board.cells_behind(reach)?
        }
    };
    let pattern = Pattern {
        rule: board.rule(),
        topology,
        generation: board.generation(),
        ..Pattern::of(cells.moved_within_budget(shift.x, shift.y)?.into())
    };
    let copy = Some(scratch_board(&pattern, board.setup(), progress)?);
    Ok(PictureSource {
        copy,
        area,
        shift,
        history,
    })
}

/// How far to turn a torus so that a rectangle lies in its middle.
fn shift_off_seam(area: Rect, topology: Topology) -> Cell {
    match topology {
        Topology::Wrap(_) if !topology.area().covers(area) => {
            Cell::new(-area.centre().x, -area.centre().y)
        }
        Topology::Wrap(_)
        | Topology::Dead(_)
        | Topology::Plane
        | Topology::Surface(_)
        | Topology::Tube(_) => Cell::default(),
    }
}
