//! Chooses between what a pattern does alone on the plane and what it does on its board.

use super::identity::Identity;
use super::on_board::{fate_on_board, holds_on_board};
use super::search::{MOST_CELLS, fate_on_plane, work_for};
use super::unrolling::unroll;
use super::with_states::fate_with_states;
use crate::analysis::cell_lists::sorted;
use crate::analysis::live_part::{has_wall, refusal_of_walls, rule_of_live_cells};
use crate::analysis::runner::PatternRunner;
use crate::engine::Setup;
use crate::host::parallel;
use crate::life::{Cell, Cells, Family, Pattern, Progress, Rect, Result, Topology};

/// A tree or a soup is refused by its tiles, before it is laid flat to be counted. This many tiles
/// take 36 MB, and hold `MOST_CELLS` at only 16 cells each.
const MOST_INPUT_TILES: u128 = MOST_CELLS as u128 / 16;
/// Up to this generation, floating point holds a ship's position exactly enough.
const LAST_GENERATION: u64 = 1 << 40;

pub fn identify(
    pattern: &Pattern,
    max_generations: u64,
    setup: &Setup,
    progress: &Progress,
) -> Result<Identity> {
    if pattern.cells.tile_count() > MOST_INPUT_TILES {
        return Ok(Identity::too_large());
    }
    let tiles = pattern.cells.flattened(&setup.budget)?;
    if tiles.population() > MOST_CELLS {
        return Ok(Identity::too_large());
    }
    let mut has_walls = false;
    tiles.read(Rect::EVERYWHERE, &mut |band| {
        has_walls |= has_wall(&band, pattern.rule);
        Ok(())
    })?;
    let rule = match rule_of_live_cells(pattern.rule, "identify") {
        Ok(_) if has_walls && pattern.rule.family() == Family::Super => {
            return Err(refusal_of_walls("identify", pattern.rule));
        }
        Ok(rule) if !has_walls => rule,
        _ => return fate_with_states(pattern, &tiles, max_generations, setup, progress),
    };
    let tiles = Cells::Tiles(tiles).converted(&pattern.rule.to_two_states());
    let tiles = tiles.flattened(&setup.budget)?;
    if tiles.is_empty() {
        return Ok(Identity::dies(0));
    }
    let runner = PatternRunner::new(rule, &setup.budget, progress).on(pattern.topology);
    let _start_memory = runner.reserve_cells(tiles.population())?;
    let cells = sorted(tiles.cells());
    drop(tiles);

    let limit = max_generations.min(LAST_GENERATION);
    // Run inside the pool, to avoid waking a thread for each pass.
    let identity = parallel::scope(|_| fate(&runner, cells, limit, setup))?;
    // The search runs a little past its limit, and may find an end that lies beyond it.
    if identity
        .lifespan
        .is_some_and(|lifespan| lifespan > max_generations)
    {
        return Ok(Identity::unknown(max_generations));
    }
    Ok(identity)
}

/// Prefers the answer for the plane, which can name objects and recognise guns and escaping ships.
/// The board gets an answer of its own only where the plane's does not hold on it.
fn fate(
    runner: &PatternRunner<'_>,
    cells: Vec<Cell>,
    limit: u64,
    setup: &Setup,
) -> Result<Identity> {
    let plane = runner.on(Topology::Plane);
    if runner.topology == Topology::Plane {
        return fate_on_plane(plane, cells, limit, setup);
    }
    let work = work_for(cells.len() as u64, limit);
    if let Some(unrolled) = unroll(runner, &cells)? {
        // Two lists are held: `unrolled` and its clone.
        let _copies_memory = runner.reserve_cells(2 * cells.len() as u64)?;
        let identity = fate_on_plane(plane, unrolled.clone(), limit, setup)?;
        // The check repeats the plane's run and goes on past it, so it is allowed more work.
        runner.allow_work(2 * work);
        if holds_on_board(&identity, runner, &cells, &unrolled)? {
            return Ok(identity);
        }
    }
    runner.allow_work(work);
    fate_on_board(runner, &cells, limit)
}

/// The rectangle round a small pattern, which reaches past the board's edge where the pattern does.
#[cfg(feature = "cli")]
pub fn unrolled_bounds(
    pattern: &Pattern,
    setup: &Setup,
    progress: &Progress,
) -> Result<Option<Rect>> {
    if !pattern.rule.is_two_state() {
        return Ok(pattern.cells.bounds());
    }
    let cells = sorted(pattern.cells.flattened(&setup.budget)?.cells());
    let runner = PatternRunner::new(pattern.rule, &setup.budget, progress).on(pattern.topology);
    let unrolled = unroll(&runner, &cells)?.unwrap_or(cells);
    Ok(Rect::around_cells(&unrolled))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{GLIDER, drawn, setup_within};
    use crate::life::{Budget, Density, Rect, Size};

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
    fn an_unknown_pattern_is_called_too_large_only_if_it_is() {
        let setup = setup_within(&Budget::new(1 << 30));
        let words = |pattern: Pattern| {
            let found = identify(&pattern, 0, &setup, &Progress::default());
            found.unwrap().to_string()
        };
        assert_eq!(
            words(Pattern::named("acorn").unwrap()),
            "unknown: nothing was shown to repeat in 0 generations"
        );
        assert_eq!(
            words(Pattern::soup(Size::square(4096), Density::HALF, 1)),
            "unknown: it is too large to look into"
        );
    }

    #[test]
    fn the_lists_of_cells_must_fit_the_budget() {
        // As tiles, this solid square takes 9 kB. Each list of its cells takes 1 MB.
        let square = Rect::at(Cell::default(), 256, 256);
        let budget = Budget::new(2 << 20);
        let error = identify_within(square.positions().collect(), &budget).unwrap_err();
        assert!(error.is_over_budget(), "{error:?}");
    }
}
