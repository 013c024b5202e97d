//! What cells do on a board that is not the plane.

use super::description::describe_repeat;
use super::identity::{Identity, IdentityKind};
use crate::analysis::cell_lists::sorted;
use crate::analysis::recurrence::{EventualCycle, Recurrence};
use crate::analysis::runner::PatternRunner;
use crate::engine::TileRun;
use crate::life::{Cell, Result, Topology};

/// Escaping ships must meet nothing for this many generations, as in a census. On a bounded board
/// most of them hit something in the end.
const CLEAR_FLIGHT: u64 = 1024;

/// Whether `cells` on the board run as `unrolled` does on the plane, for all the generations that
/// `identity` covers.
pub fn holds_on_board(
    identity: &Identity,
    runner: &PatternRunner<'_>,
    cells: &[Cell],
    unrolled: &[Cell],
) -> Result<bool> {
    if identity.kind == IdentityKind::Unknown {
        return Ok(false);
    }
    let lifespan = identity.lifespan.unwrap_or(0);
    let mut end = lifespan + identity.period.unwrap_or(0);
    if identity.escaping_spaceships.is_some_and(|ships| ships > 0) {
        end += CLEAR_FLIGHT;
    }
    let plane = runner.on(Topology::Plane);
    let mut on_board = runner.start(cells)?;
    let mut on_plane = plane.start(unrolled)?;
    for stop in [lifespan.saturating_sub(1), end] {
        while on_board.generation() < stop {
            let stride = TileRun::STRIDE.min(stop - on_board.generation());
            runner.step(&mut on_board, stride)?;
            plane.step(&mut on_plane, stride)?;
            if on_board.population() != on_plane.population() || runner.is_exhausted() {
                return Ok(false);
            }
        }
        // Three lists are held: the plane's cells, those cells folded, and the board's.
        let _lists_memory = runner.reserve_cells(3 * on_board.population())?;
        let folded = on_plane.cells().into_iter();
        let folded = folded.filter_map(|cell| runner.topology.fold(cell));
        if sorted(folded) != on_board.cells() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Runs the cells until the whole board repeats.
pub fn fate_on_board(
    runner: &PatternRunner<'_>,
    start: &[Cell],
    max_generations: u64,
) -> Result<Identity> {
    let mut run = runner.start(start)?;
    let identity = match runner.find_cycle(&mut run, max_generations)? {
        Some(cycle) => describe_cycle(runner, start, cycle)?,
        None => Identity::unknown(run.generation().min(max_generations)),
    };
    Ok(Identity {
        board: Some(runner.topology.to_string()),
        ..identity
    })
}

/// What a pattern is, given the cycle that its board ends in.
fn describe_cycle(
    runner: &PatternRunner<'_>,
    start: &[Cell],
    cycle: EventualCycle,
) -> Result<Identity> {
    let Recurrence { period, shift } = cycle.recurrence;
    if runner.repeats_after(start, period)? {
        return describe_repeat(runner, start, cycle.recurrence);
    }
    // A binary search, between a generation before the cycle and one in it.
    let mut cells = start.to_vec();
    let mut before = 0;
    let mut lifespan = cycle.seen_at;
    while lifespan - before > 1 {
        let middle = before.midpoint(lifespan);
        let later = runner.cells_after(&cells, middle - before)?;
        if runner.repeats_after(&later, period)? {
            lifespan = middle;
        } else {
            cells = later;
            before = middle;
        }
    }
    Ok(match runner.cells_after(&cells, 1)?.len() {
        0 => Identity::dies(lifespan),
        population => Identity {
            kind: IdentityKind::Settles,
            period: Some(period),
            lifespan: Some(lifespan),
            final_population: Some(population as u64),
            escaping_spaceships: Some((shift != Cell::default()).into()),
            ..Identity::default()
        },
    })
}
