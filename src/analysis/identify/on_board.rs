//! What cells do on a board that is not the plane.

use super::description::describe_repeat;
use super::identity::{Identity, Kind};
use crate::analysis::cell_lists::{shift_between, sorted};
use crate::analysis::recurrence::{Lab, Recurrence};
use crate::engine::TileRun;
use crate::life::{Cell, Result, Topology, divisors};

/// Ships that have left must meet nothing for so long, as in a census. On a bounded board most come
/// round to something in the end.
const CLEAR_FLIGHT: u64 = 1024;

/// Whether the board does as the plane does, for as long as the plane's answer takes.
pub fn is_borne_out(
    identity: &Identity,
    board: &Lab<'_>,
    cells: &[Cell],
    unrolled: &[Cell],
) -> Result<bool> {
    if identity.kind == Kind::Unknown {
        return Ok(false);
    }
    let lifespan = identity.lifespan.unwrap_or(0);
    let mut end = lifespan + identity.period.unwrap_or(0);
    if identity.escaping_spaceships > Some(0) {
        end += CLEAR_FLIGHT;
    }
    let plane = board.on(Topology::Plane);
    let mut on_board = board.start(cells)?;
    let mut on_plane = plane.start(unrolled)?;
    for stop in [lifespan.saturating_sub(1), end] {
        while on_board.generation() < stop {
            let stride = TileRun::STRIDE.min(stop - on_board.generation());
            board.step(&mut on_board, stride)?;
            plane.step(&mut on_plane, stride)?;
            if on_board.population() != on_plane.population() || board.is_exhausted() {
                return Ok(false);
            }
        }
        let _lists_memory = board.reserve_cells(3 * on_board.population())?;
        let folded = on_plane.cells().into_iter();
        let folded = folded.filter_map(|cell| board.topology.fold(cell));
        if sorted(folded) != on_board.cells() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Runs the cells until the whole board repeats.
pub fn fate_on_board(board: &Lab<'_>, start: &[Cell], max_generations: u64) -> Result<Identity> {
    let mut run = board.start(start)?;
    let identity = match find_cycle(board, &mut run, max_generations)? {
        Some(cycle) => cycle.describe(board, start)?,
        None => Identity::unknown(run.generation().min(max_generations)),
    };
    Ok(Identity {
        board: Some(board.topology.to_string()),
        ..identity
    })
}

/// The board repeats from generation `seen_at` on, if not before.
struct Cycle {
    seen_at: u64,
    recurrence: Recurrence,
}

/// Brent's search: each look is compared with an earlier one, the anchor, which moves up whenever
/// the run has grown by half. So a cycle that closes within the limit is seen within three times
/// it.
fn find_cycle(board: &Lab<'_>, run: &mut TileRun, limit: u64) -> Result<Option<Cycle>> {
    const SHORTEST_WAIT: u64 = 8 * TileRun::STRIDE;
    let mut anchor = board.cells_of(run);
    let mut seen_at = 0;
    let mut lists_memory = board.reserve_cells(3 * run.population())?;
    while run.generation() < 3 * limit.max(SHORTEST_WAIT) && !board.is_exhausted() {
        board.step(run, TileRun::STRIDE)?;
        board.progress.report(run.generation() as f64, limit as f64);
        let gap = run.generation() - seen_at;
        if run.population() == anchor.len() as u64
            && motion(&anchor, &board.cells_of(run), board.topology).is_some()
        {
            let recurrence = least_recurrence(board, &anchor, gap)?;
            return Ok(recurrence.map(|recurrence| Cycle {
                seen_at,
                recurrence,
            }));
        }
        if gap >= SHORTEST_WAIT.max(seen_at / 2) {
            drop(lists_memory);
            lists_memory = board.reserve_cells(3 * run.population())?;
            anchor = board.cells_of(run);
            seen_at = run.generation();
        }
    }
    Ok(None)
}

/// Of cells that are known to come back after `gap` generations.
fn least_recurrence(board: &Lab<'_>, cells: &[Cell], gap: u64) -> Result<Option<Recurrence>> {
    let mut later = cells.to_vec();
    let mut now = 0;
    for period in divisors(gap) {
        later = board.cells_after(&later, period - now)?;
        now = period;
        if let Some(shift) = motion(cells, &later, board.topology) {
            return Ok(Some(Recurrence { period, shift }));
        }
    }
    Ok(None)
}

/// How far the cells have moved, if they are the same again. Only along a tube can they go for
/// ever.
fn motion(first: &[Cell], later: &[Cell], topology: Topology) -> Option<Cell> {
    match topology {
        Topology::Tube(tube) if !first.is_empty() => {
            shift_between(first, later).filter(|&shift| tube.is_along(shift))
        }
        _ => (first == later).then_some(Cell::default()),
    }
}

impl Cycle {
    fn describe(&self, board: &Lab<'_>, start: &[Cell]) -> Result<Identity> {
        if self.has_begun(board, start)? {
            return describe_repeat(board, start, self.recurrence);
        }
        // A binary search, between a generation before the cycle and one in it.
        let mut cells = start.to_vec();
        let mut before = 0;
        let mut lifespan = self.seen_at;
        while lifespan - before > 1 {
            let middle = before.midpoint(lifespan);
            let later = board.cells_after(&cells, middle - before)?;
            if self.has_begun(board, &later)? {
                lifespan = middle;
            } else {
                cells = later;
                before = middle;
            }
        }
        Ok(match board.cells_after(&cells, 1)?.len() {
            0 => Identity::dies(lifespan),
            population => Identity {
                kind: Kind::Settles,
                period: Some(self.recurrence.period),
                lifespan: Some(lifespan),
                final_population: Some(population as u64),
                escaping_spaceships: Some((self.recurrence.shift != Cell::default()).into()),
                ..Identity::default()
            },
        })
    }

    fn has_begun(&self, board: &Lab<'_>, cells: &[Cell]) -> Result<bool> {
        let later = board.cells_after(cells, self.recurrence.period)?;
        Ok(motion(cells, &later, board.topology).is_some())
    }
}
