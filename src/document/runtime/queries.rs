//! Questions about the board: what an object is, and where the board has not settled.

use crate::analysis::{Identity, IdentityKind, USUAL_MAX_GENERATIONS, identify, unrolled_bounds};
use crate::document::history::Document;
use crate::document::protocol::{Busy, Command, Course, Event, Finding};
use crate::engine::{BlockRect, Board, Layers};
use crate::host::{Task, Threading};
use crate::life::{Cell, Error, Pattern, Progress, Rect, Result};

/// The board waits for a course or an apgcode, so those are only for small, quick objects.
const MOST_CELLS: u128 = 20_000;
const LONGEST_PERIOD: u64 = 1024;

/// Finds out what a copy of some cells is, in the background, while the board plays on.
pub struct Identification {
    pub busy: Busy,
    task: Task<Event>,
}

impl Identification {
    /// Asks what the cells of a rectangle, or all of them, are.
    pub fn start(
        document: &mut Document,
        area: Option<Rect>,
        busy: Busy,
        threading: Threading,
    ) -> Result<Self> {
        let pattern = match area {
            Some(area) => alone_on_board(document.board(), area)?,
            None => document.board().snapshot(&busy.progress)?,
        };
        let version = document.recipe().version();
        let generation = document.generation();
        let setup = document.setup().clone();
        let progress = busy.progress.clone();
        let task = Task::start(threading, move || {
            match identify(&pattern, USUAL_MAX_GENERATIONS, &setup, &progress) {
                Ok(answer) => Event::Identified {
                    area,
                    finding: Finding {
                        version,
                        generation,
                        answer,
                    },
                },
                Err(error) => Event::Failed {
                    command: Box::new(Command::Identify(area)),
                    error,
                },
            }
        });
        Ok(Self { busy, task })
    }

    pub fn is_done(&self) -> bool {
        self.task.is_done()
    }

    pub fn answer(self) -> Event {
        self.task.join()
    }

    /// Stops the work, and waits until the copy's memory is free.
    pub fn cancel(self) {
        self.busy.progress.cancel();
        self.task.join();
    }
}

/// The cells of a rectangle, alone on a board like this one.
fn alone_on_board(board: &mut Board, area: Rect) -> Result<Pattern> {
    Ok(Pattern {
        rule: board.rule(),
        topology: board.topology(),
        ..Pattern::of(board.cells_around(area)?.into())
    })
}

/// The cells of a rectangle, or all of them, and what they are. None if there are too many.
fn identify_small(
    board: &mut Board,
    area: Option<Rect>,
    progress: &Progress,
) -> Result<Option<(Identity, Pattern)>> {
    let area = match area {
        Some(area) => area,
        None if board.count()?.occupied > MOST_CELLS => return Ok(None),
        None => board.count()?.bounds.unwrap_or(Rect::ORIGIN),
    };
    let pattern = alone_on_board(board, area)?;
    let cells = pattern.cells.flattened(&board.setup().budget)?;
    if u128::from(cells.population()) > MOST_CELLS {
        return Ok(None);
    }
    let identity = identify(&pattern, LONGEST_PERIOD, board.setup(), progress)?;
    Ok(Some((identity, pattern)))
}

/// None unless the cells are a spaceship.
pub fn course(
    board: &mut Board,
    area: Option<Rect>,
    progress: &Progress,
) -> Result<Option<Course>> {
    let Some((identity, pattern)) = identify_small(board, area, progress)? else {
        return Ok(None);
    };
    let (IdentityKind::Spaceship, Some(period), Some(displacement)) =
        (identity.kind, identity.period, identity.displacement)
    else {
        return Ok(None);
    };
    let bounds = unrolled_bounds(&pattern, board.setup(), progress)?;
    Ok(bounds.map(|bounds| Course {
        bounds,
        generation: board.generation(),
        displacement,
        period,
    }))
}

pub fn apgcode(board: &mut Board, area: Option<Rect>, progress: &Progress) -> Result<String> {
    let found = identify_small(board, area, progress)?;
    let code = found.and_then(|(identity, _)| identity.apgcode);
    code.ok_or_else(|| {
        Error::invalid(
            "only a small still life, oscillator or spaceship has an apgcode; select one by itself",
        )
    })
}

/// A changing cell in the next active part of the board, in reading order after `from`.
///
/// The board is cut into square parts. Those beside `from` come last, so that the search moves on.
/// The part is then narrowed down to a cell, by going into its most active block again and again.
pub fn next_unsettled(board: &mut Board, from: Cell) -> Result<Option<Cell>> {
    /// One part is at least 64 cells wide, and the board has at most 512 each way.
    const LEAST_LEVEL: u32 = 6;
    const MOST_PARTS: u64 = 512;
    /// Each closer look has 32 blocks each way.
    const LEVELS_A_LOOK: u32 = 5;
    if !board.rule().is_two_state() {
        let family = board.rule().family().name();
        return Err(Error::unsupported(format!(
            "activity is not known under {family} yet"
        )));
    }
    let topology = board.topology();
    let Some(whole) = topology.extent(board.count()?.bounds) else {
        return Ok(None);
    };
    let mut level = BlockRect::level_for(whole, MOST_PARTS).max(LEAST_LEVEL);

    let anchor = BlockRect::anchor(topology);
    let here = Rect::of_cell(from.offset(-anchor.x, -anchor.y)).in_blocks(level);
    let turn_of = |&(block, _): &(Cell, f32)| {
        let is_next_door = here.grown(1).contains(block);
        let has_been_passed = (block.y, block.x) <= (here.top, here.left);
        (is_next_door, has_been_passed)
    };
    let next = changing_blocks(board, whole, level)?
        .into_iter()
        .min_by_key(turn_of);
    let Some((mut block, _)) = next else {
        return Ok(None);
    };
    while level > 0 {
        let blocks = Rect::of_cell(block);
        let part = BlockRect { level, blocks }.cells(topology);
        level = level.saturating_sub(LEVELS_A_LOOK);
        let inside = changing_blocks(board, part, level)?.into_iter();
        let Some((busiest, _)) = inside.max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return Ok(Some(part.centre()));
        };
        block = busiest;
    }
    Ok(Some(anchor.offset(block.x, block.y)))
}

/// The blocks that have changing cells, in reading order, each with how many it has.
fn changing_blocks(board: &mut Board, area: Rect, level: u32) -> Result<Vec<(Cell, f32)>> {
    let blocks = BlockRect::touching(board.topology(), area, level);
    let changes = board.density(blocks, Layers::CellsAndChanges)?.changes;
    let counted = blocks.blocks.positions().zip(changes.into_iter().flatten());
    Ok(counted.filter(|&(_, count)| count > 0.0).collect())
}
