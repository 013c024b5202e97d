//! Cuts a board into regions and those into squares, as large and as many at once as the cores and
//! the budget allow.

use super::finder::{ObjectFinder, ObjectTally};
use super::objects::HORIZON;
use super::report::{Census, Unsettled};
use super::trial::try_candidates;
use super::unsettled::Remains;
use crate::analysis::live_part::{has_wall, refusal_of_walls, rule_of_live_cells};
use crate::analysis::runner::PatternRunner;
use crate::engine::{Board, ReadLimit, ever_alive};
use crate::host::parallel::{self, *};
use crate::life::{
    Cell, Cells, Error, Ink, Progress, Rect, Reservation, Result, TILE_SIDE, TileMap,
};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const THE_CENSUS: &str = "the census";
const SQUARE_SIDE: i64 = 2048;
/// A region is run ahead as one. The larger it is, the less its margin costs.
const LARGEST_REGION_SIDE: i64 = 16 * SQUARE_SIDE;
/// What listing a square takes: its place in a set, and its rectangle.
const LISTED_SQUARE_BYTES: u64 = 64;
/// A larger tree would take too long to count. Other forms are bounded by memory.
const MOST_TREE_CELLS: u128 = 1 << 30;

/// How many squares are worked on in parallel: a few for each thread, to even out the load.
fn batch_size() -> usize {
    4 * parallel::current_num_threads()
}

/// The counts are the same however the board is cut.
pub fn census(board: &mut Board, progress: &Progress) -> Result<Census> {
    let rule = rule_of_live_cells(board.rule(), THE_CENSUS)?;
    let count = board.count()?;
    if board.is_too_large_to_read(ReadLimit::LiveCells(MOST_TREE_CELLS))? {
        return Err(Error::too_large(
            "the pattern has over a billion cells, too many to count object by object",
        ));
    }
    let mut list_memory = board.setup().budget.empty_reservation(THE_CENSUS);
    let squares = match count.bounds {
        Some(bounds) => occupied_squares(board, bounds, &mut list_memory, progress)?,
        None => Vec::new(),
    };
    let budget = board.setup().budget.clone();
    let runner = PatternRunner::new(rule, &budget, progress).on(board.topology());
    let mut counter = RegionCounter {
        finder: ObjectFinder::new(&runner),
        runner: &runner,
        region_side: LARGEST_REGION_SIDE,
        squares_done: 0,
        squares_in_all: squares.len(),
        total: Census::default(),
    };
    counter.count_by_regions(board, &squares)?;
    let total = counter.total;
    let unsettled_cells = count.population.saturating_sub(total.population);
    let explained = total.unsettled.cells();
    Ok(Census {
        generation: board.generation(),
        population: count.population,
        objects: total.objects,
        unsettled_cells,
        unsettled: Unsettled {
            active: unsettled_cells.saturating_sub(explained),
            ..total.unsettled
        },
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
    let rule = board.rule();
    board.read(bounds, &mut |band| {
        if has_wall(&band, rule) {
            return Err(refusal_of_walls(THE_CENSUS, rule));
        }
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

/// Counts a board region by region, and adds up the results.
struct RegionCounter<'a> {
    finder: ObjectFinder<'a>,
    runner: &'a PatternRunner<'a>,
    region_side: i64,
    squares_done: usize,
    squares_in_all: usize,
    /// The population here is that of the objects alone, and active cells are not counted.
    total: Census,
}

impl RegionCounter<'_> {
    /// The memory that a region takes is known only by running it. So after a region that does not
    /// fit the budget, the regions are half as wide, and the census fails only if one square alone
    /// is too much.
    fn count_by_regions(&mut self, board: &mut Board, squares: &[Rect]) -> Result<()> {
        let Some(all) = Rect::around(squares.iter().copied()) else {
            return Ok(());
        };
        let side = self.region_side;
        let mut regions: BTreeMap<(i64, i64), Vec<Rect>> = BTreeMap::new();
        for &square in squares {
            let place = (
                (square.top - all.top) / side,
                (square.left - all.left) / side,
            );
            regions.entry(place).or_default().push(square);
        }
        for squares in regions.values() {
            if self.region_side < side {
                self.count_by_regions(board, squares)?;
                continue;
            }
            match self.count_region(board, squares) {
                Ok(found) => self.total.add(found),
                Err(error) if error.is_out_of_memory() && squares.len() > 1 => {
                    self.region_side /= 2;
                    log::info!("the census goes on in smaller regions: {error}");
                    self.count_by_regions(board, squares)?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn count_region(&mut self, board: &mut Board, squares: &[Rect]) -> Result<Census> {
        let area = Rect::around(squares.iter().copied()).unwrap_or(Rect::ORIGIN);
        let mut cells = board.cells_behind(area.grown(ObjectFinder::MARGIN))?;
        if cells.highest_state() > 1 {
            cells = cells.converted(&board.rule().to_two_states());
        }
        cells.charge_to(self.runner.budget)?;
        let mut cells = Arc::new(cells);
        let mut total = Census::default();
        let isolated = self.count_isolated(squares, &cells, &mut total)?;
        Arc::make_mut(&mut cells).paint(&isolated, Ink::Dead);
        drop(isolated);
        if !cells.is_empty() {
            Arc::make_mut(&mut cells).charge_to(self.runner.budget)?;
            self.count_rest(squares, cells, &mut total)?;
        }
        self.squares_done += squares.len();
        Ok(total)
    }

    /// Counts the clusters of objects that nothing else comes near, and gives their cells.
    fn count_isolated(
        &self,
        squares: &[Rect],
        cells: &Arc<TileMap>,
        total: &mut Census,
    ) -> Result<TileMap> {
        let PatternRunner {
            budget, progress, ..
        } = *self.runner;
        let pattern = self.runner.pattern_of(Cells::Tiles(cells.clone()));
        let marks = ever_alive(&pattern, HORIZON, budget, progress)?;
        let mut isolated = TileMap::default();
        let batch_size = batch_size();
        for (index, batch) in squares.chunks(batch_size).enumerate() {
            let done = self.squares_done + index * batch_size;
            progress.report(done as f64, self.squares_in_all as f64);
            let count = |&square: &Rect| self.finder.count_isolated(square, cells, &marks);
            for part in batch.par_iter().map(count).collect::<Result<Vec<_>>>()? {
                total.add(part.tally.into_census());
                isolated.paint(&part.cells, Ink::Live);
            }
            isolated.charge_to(budget)?;
        }
        Ok(isolated)
    }

    /// Counts the objects among the cells that are not isolated, and finds why the remaining cells
    /// are not objects.
    fn count_rest(&self, squares: &[Rect], cells: Arc<TileMap>, total: &mut Census) -> Result<()> {
        let mut candidates = Vec::new();
        let mut list_memory = self.runner.budget.empty_reservation(THE_CENSUS);
        for batch in squares.chunks(batch_size()) {
            let find = |&square: &Rect| self.finder.find_candidates(square, &cells);
            for found in batch.par_iter().map(find).collect::<Result<Vec<_>>>()? {
                candidates.extend(found);
            }
            // Twice the size, since the trial moves candidates from one list to another.
            list_memory.resize(2 * size_of_val(candidates.as_slice()) as u64)?;
        }
        let pattern = self.runner.pattern_of(Cells::Tiles(cells.clone()));
        let results = try_candidates(self.runner, &pattern, candidates)?;
        drop(pattern);

        let mut tally = ObjectTally::default();
        for candidate in &results.undisturbed {
            tally.add(candidate.object(), candidate.corner, self.runner);
        }
        total.add(tally.into_census());
        let remains = Remains::new(self.runner, cells, &results)?;
        total.unsettled = remains.reasons(squares, self.finder.view_margin())?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{BLOCK, board_of, drawn};
    use crate::life::Budget;

    /// The census of a block at each corner of nine squares. The two grids of the middle square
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
        assert!(error.is_over_budget(), "{error:?}");
    }
}
