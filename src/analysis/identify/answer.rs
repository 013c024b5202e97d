//! Chooses between what a pattern does alone on the plane and what it does on its board.

use super::identity::Identity;
use super::on_board::{fate_on_board, holds_on_board};
use super::search::{MOST_CELLS, fate_on_plane, work_for};
use super::unrolling::unroll;
use crate::analysis::cell_lists::sorted;
use crate::analysis::runner::PatternRunner;
use crate::engine::Setup;
use crate::life::{Cell, Pattern, Progress, Result, Topology};

const MOST_TILES_AT_FIRST: u128 = MOST_CELLS as u128 / 16;
/// Up to here, positions are exact enough as floating point.
const LAST_GENERATION: u64 = 1 << 40;

pub fn identify(
    pattern: &Pattern,
    max_generations: u64,
    setup: &Setup,
    progress: &Progress,
) -> Result<Identity> {
    if pattern.cells.tile_count() > MOST_TILES_AT_FIRST {
        return Ok(Identity::too_large());
    }
    let tiles = pattern.cells.flattened(&setup.budget)?;
    if tiles.population() > MOST_CELLS {
        return Ok(Identity::too_large());
    }
    if tiles.is_empty() {
        return Ok(Identity::dies(0));
    }
    let board = PatternRunner::new(pattern.rule, &setup.budget, progress).on(pattern.topology);
    let _start_memory = board.reserve_cells(tiles.population())?;
    let cells = sorted(tiles.cells());
    drop(tiles);

    let limit = max_generations.min(LAST_GENERATION);
    // From inside the pool a pass starts in microseconds; from outside it must wake a thread.
    let identity = rayon::scope(|_| fate(&board, cells, limit, setup))?;
    if identity.lifespan > Some(max_generations) {
        return Ok(Identity::unknown(max_generations));
    }
    Ok(identity)
}

/// The plane's answer says more: it has names, and knows guns and escaping ships. So it is given
/// wherever it holds on the board too.
fn fate(
    board: &PatternRunner<'_>,
    cells: Vec<Cell>,
    limit: u64,
    setup: &Setup,
) -> Result<Identity> {
    let plane = board.on(Topology::Plane);
    if board.topology == Topology::Plane {
        return fate_on_plane(plane, cells, limit, setup);
    }
    let work = work_for(cells.len() as u64, limit);
    if let Some(unrolled) = unroll(board, &cells)? {
        let _copies_memory = board.reserve_cells(2 * cells.len() as u64)?;
        let identity = fate_on_plane(plane, unrolled.clone(), limit, setup)?;
        board.allow_work(2 * work);
        if holds_on_board(&identity, board, &cells, &unrolled)? {
            return Ok(identity);
        }
    }
    board.allow_work(work);
    fate_on_board(board, &cells, limit)
}

/// The rectangle round a small pattern, which reaches past the board's edge where the pattern does.
#[cfg(feature = "cli")]
pub fn unrolled_bounds(
    pattern: &Pattern,
    setup: &Setup,
    progress: &Progress,
) -> Result<Option<crate::life::Rect>> {
    let cells = sorted(pattern.cells.flattened(&setup.budget)?.cells());
    let board = PatternRunner::new(pattern.rule, &setup.budget, progress).on(pattern.topology);
    let unrolled = unroll(&board, &cells)?.unwrap_or(cells);
    Ok(crate::life::Rect::around_cells(&unrolled))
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
