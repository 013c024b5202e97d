//! Runs a pattern in ever longer stages, and asks after each whether its fate can be told.

use super::context::{Context, cells_of};
use super::description::describe;
use super::fate::{Fate, find_fate};
use super::identity::Identity;
use crate::engine::{Board, EngineKind, Setup};
use crate::life::{Cell, ErrorKind, Pattern, Progress, Result, Topology};

pub const USUAL_MAX_GENERATIONS: u64 = 100_000;
/// A pattern with more cells or tiles than this is given up.
const MOST_CELLS: u128 = 1_000_000;
const MOST_TILES_AT_FIRST: u128 = MOST_CELLS / 16;
/// Up to here, positions are exact enough as floating point.
const LAST_GENERATION: u64 = 1 << 40;
const SHORTEST_STAGE: u64 = 32;
/// Periods up to this are sought from the start; later, up to twice the generation.
const FIRST_LONGEST_PERIOD: u64 = 64;

pub fn identify(
    pattern: &Pattern,
    max_generations: u64,
    setup: &Setup,
    progress: &Progress,
) -> Result<Identity> {
    if pattern.cells.tile_count() > MOST_TILES_AT_FIRST {
        return Ok(Identity::unknown(0));
    }
    let context = Context {
        rule: pattern.rule,
        setup,
        progress,
    };
    let mut board = on_the_plane(pattern, &context)?;
    let count = board.count()?;
    let Some(bounds) = count.bounds else {
        return Ok(Identity::dies(0));
    };
    if count.population > MOST_CELLS {
        return Ok(Identity::unknown(0));
    }
    let _start_memory = context.reserve_cells(count.population as u64)?;
    let mut start = cells_of(&mut board)?;
    drop(board);
    // Near the origin, positions are exact as floating point.
    for cell in &mut start {
        *cell = cell.offset(-bounds.left, -bounds.top);
    }

    let (fate, generation) = run_until_fate(&context, &start, max_generations)?;
    match fate {
        Fate::Unknown => Ok(Identity::unknown(generation)),
        Fate::Gun { period } => Ok(Identity::gun(period)),
        Fate::Objects(objects) => describe(&context, &start, &objects, generation),
    }
}

fn on_the_plane(pattern: &Pattern, context: &Context<'_>) -> Result<Board> {
    let mut pattern = pattern.clone();
    pattern.generation = 0;
    pattern.topology = Topology::Plane;
    let setup = context.setup.with_engine(EngineKind::Auto);
    Board::new(&pattern, &setup, context.progress)
}

/// The fate, and the generation at which it was seen or given up. Each stage is half as long as the
/// run so far, so the searches between the stages cost little more than the last one.
fn run_until_fate(
    context: &Context<'_>,
    start: &[Cell],
    max_generations: u64,
) -> Result<(Fate, u64)> {
    let mut board = context.board(start, EngineKind::Auto)?;
    loop {
        let now = board.generation();
        context.progress.report(now as f64, max_generations as f64);
        let population = board.count()?.population;
        if population > MOST_CELLS {
            return Ok((Fate::Unknown, now));
        }

        let lists_memory = context.reserve_working_copies(population as u64)?;
        let longest_period = (2 * now).max(FIRST_LONGEST_PERIOD).min(max_generations);
        let fate = find_fate(context, &cells_of(&mut board)?, longest_period)?;
        drop(lists_memory);
        let is_last_stage = now >= max_generations.min(LAST_GENERATION);
        if is_last_stage || !matches!(fate, Fate::Unknown) {
            return Ok((fate, now));
        }

        let stage = (now / 2).max(SHORTEST_STAGE).min(max_generations - now);
        match board.advance(stage, context.progress) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                log::info!("the pattern is not followed any further: {error}");
                return Ok((Fate::Unknown, board.generation()));
            }
            Err(error) => return Err(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{GLIDER, drawn, setup_within};
    use crate::life::{Budget, Cause, Rect};

    fn identify_within(cells: Vec<Cell>, budget: &Budget) -> Result<Identity> {
        let pattern = Pattern::from_cells(cells).unwrap();
        identify(&pattern, 100, &setup_within(budget), &Progress::default())
    }

    #[test]
    fn a_glider_far_from_the_origin_is_a_glider_and_leaves_nothing_reserved() {
        let budget = Budget::new(1 << 30);
        let found = identify_within(drawn(GLIDER, 1 << 60, -(1 << 60)), &budget);
        assert_eq!(found.unwrap().name, Some("glider"));
        assert_eq!(budget.used(), 0);
    }

    #[test]
    fn the_lists_of_cells_must_fit_the_budget() {
        // As tiles, this solid square takes 9 kB. Each list of its cells takes 1 MB.
        let square = Rect::at(Cell::default(), 256, 256);
        let budget = Budget::new(4 << 20);
        let error = identify_within(square.positions().collect(), &budget).unwrap_err();
        assert!(
            matches!(error.cause(), Cause::OverBudget { .. }),
            "{error:?}"
        );
    }
}
