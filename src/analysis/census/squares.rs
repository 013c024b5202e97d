//! Cuts a board into squares, and surveys as many at once as the cores and the budget allow.

use super::report::Census;
use super::survey::Survey;
use crate::engine::{Board, Storage};
use crate::life::{Cell, Error, ErrorKind, Progress, Rect, Reservation, Result, TILE_SIDE};
use rayon::prelude::*;
use std::collections::BTreeSet;

const SQUARE_SIDE: i64 = 2048;
/// What listing a square takes: its place in a set, and its rectangle.
const LISTED_SQUARE_BYTES: u64 = 64;
/// Only a tree can hold more cells than there would be time to count.
const MOST_TREE_CELLS: u128 = 1 << 30;

/// The answer is the same however many squares are surveyed at once.
pub fn census(board: &mut Board, progress: &Progress) -> Result<Census> {
    let count = board.count()?;
    if board.storage() == Storage::Tree && count.population > MOST_TREE_CELLS {
        return Err(Error::too_large(
            "the pattern has over a billion cells, too many to count object by object",
        ));
    }
    let mut list_memory = board.setup().budget.empty_reservation("the census");
    let squares = match count.bounds {
        Some(bounds) => occupied_squares(board, bounds, &mut list_memory, progress)?,
        None => Vec::new(),
    };
    let settled = survey_in_batches(board, &squares, progress)?;
    Ok(Census {
        generation: board.generation(),
        population: count.population,
        unsettled_cells: count.population - settled.population,
        objects: settled.objects,
    })
}

/// The squares that have live cells, in reading order, each cut to the pattern's bounds.
fn occupied_squares(
    board: &mut Board,
    bounds: Rect,
    memory: &mut Reservation,
    progress: &Progress,
) -> Result<Vec<Rect>> {
    let round_down = |position: i64| position - position.rem_euclid(SQUARE_SIDE);
    let mut corners = BTreeSet::new();
    board.read(bounds, &mut |band| {
        let top = round_down(band.top());
        for (column, _) in &band.tiles {
            corners.insert((top, round_down(column * TILE_SIDE)));
        }
        memory.resize(corners.len() as u64 * LISTED_SQUARE_BYTES)?;
        progress.check()
    })?;
    let square_at =
        |(top, left)| Rect::at(Cell::new(left, top), SQUARE_SIDE, SQUARE_SIDE).intersection(bounds);
    Ok(corners.into_iter().filter_map(square_at).collect())
}

/// The objects of all the squares, with the population of those objects alone.
///
/// What a square takes is known only by running it. So a batch that does not fit the budget is
/// tried again at half the size, and the census fails only if one square alone is too much.
fn survey_in_batches(board: &mut Board, squares: &[Rect], progress: &Progress) -> Result<Census> {
    let survey = Survey::new(board, progress);
    let mut total = Census::default();
    let mut batch_size = 2 * rayon::current_num_threads();
    let mut done = 0;
    while done < squares.len() {
        progress.report(done as f64, squares.len() as f64);
        let batch = &squares[done..squares.len().min(done + batch_size)];
        match survey_batch(board, batch, &survey) {
            Ok(parts) => {
                for part in parts {
                    total.add(part);
                }
                done += batch.len();
            }
            Err(error) if error.kind() == ErrorKind::TooLarge && batch.len() > 1 => {
                batch_size = batch.len() / 2;
                log::info!("the census goes on with {batch_size} squares at once: {error}");
            }
            Err(error) => return Err(error),
        }
    }
    Ok(total)
}

fn survey_batch(board: &mut Board, squares: &[Rect], survey: &Survey<'_>) -> Result<Vec<Census>> {
    let mut copies = Vec::new();
    for &square in squares {
        let mut cells = board.cells_around(Survey::surroundings(square))?;
        cells.charge_to(&board.setup().budget)?;
        copies.push((square, cells));
    }
    copies
        .into_par_iter()
        .map(|(square, cells)| survey.count_square(square, cells))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{BLOCK, board_of, drawn};
    use crate::life::{Budget, Cause};

    /// The census of a block at each corner of nine squares. The two bitmaps of one such square
    /// take over a megabyte.
    fn census_of_blocks(limit: u64) -> Result<Census> {
        let places = [0, 2040, 2050, 4090, 4100, 6140];
        let mut cells = Vec::new();
        for x in places {
            for y in places {
                cells.extend(drawn(BLOCK, x, y));
            }
        }
        let mut board = board_of(&cells, &Budget::new(limit));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build();
        pool.unwrap()
            .install(|| census(&mut board, &Progress::default()))
    }

    #[test]
    fn a_budget_with_room_for_one_square_is_enough() {
        let found = census_of_blocks(2_500_000).unwrap();
        assert_eq!(found.objects[0].count, 36);
        assert_eq!(found.unsettled_cells, 0);
    }

    #[test]
    fn a_budget_with_no_room_for_one_square_is_not() {
        let error = census_of_blocks(1_000_000).unwrap_err();
        assert!(
            matches!(error.cause(), Cause::OverBudget { .. }),
            "{error:?}"
        );
    }
}
