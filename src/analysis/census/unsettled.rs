//! Finds the reason why each remaining cell is in no object.

use super::cluster_grid::ClusterGrid;
use super::objects::HORIZON;
use super::report::Unsettled;
use super::trial::{Candidate, TrialResults, visit_cells_shown_in};
use crate::analysis::apgcode::LONGEST_SIDE;
use crate::analysis::cell_lists::sorted;
use crate::analysis::runner::PatternRunner;
use crate::engine::TileRun;
use crate::host::parallel::{self, *};
use crate::life::{Cell, Cells, Ink, REACH, Rect, Result, TileMap, Topology};
use std::sync::Arc;

/// A cluster is taken to repeat if all its cells are alive at this generation too. Every period up
/// to 8 divides it, as do 15 and 30.
const COMMON_PERIOD: u64 = 840;
/// Remains of more cells than this are an active soup, and are not tried as a whole.
const MOST_CELLS_OF_WHOLE: u64 = 50_000;

/// The cells of a region that are in no object.
pub struct Remains<'a> {
    runner: &'a PatternRunner<'a>,
    cells: TileMap,
    /// The cells that would be objects if they were alone.
    disturbed: TileMap,
    /// The region at the `COMMON_PERIOD`.
    later: TileRun,
}

impl<'a> Remains<'a> {
    /// `cells` is the set in which the candidates were found.
    pub fn new(
        runner: &'a PatternRunner<'a>,
        cells: Arc<TileMap>,
        results: &TrialResults,
    ) -> Result<Self> {
        let mut later = TileRun::new(
            &runner.pattern_of(Cells::Tiles(cells.clone())),
            runner.budget,
        )?;
        // Run inside the pool, to avoid waking a thread for each pass.
        parallel::scope(|_| runner.run_to(&mut later, COMMON_PERIOD))?;
        let on_board = |candidates: &[Candidate]| -> Result<TileMap> {
            let cells = candidates.iter().flat_map(|one| one.cells_at(0));
            let mut cells: TileMap = cells
                .filter_map(|cell| runner.topology.fold(cell))
                .collect();
            cells.charge_to(runner.budget)?;
            Ok(cells)
        };
        let mut cells = Arc::unwrap_or_clone(cells);
        cells.paint(&on_board(&results.undisturbed)?, Ink::Dead);
        Ok(Self {
            runner,
            cells,
            disturbed: on_board(&results.disturbed)?,
            later,
        })
    }

    /// Counts the cells of these squares by reason, but leaves out the active ones. Clusters are
    /// followed for `margin` cells beyond a square.
    pub fn reasons(&self, squares: &[Rect], margin: i64) -> Result<Unsettled> {
        if let Some(reasons) = self.reason_of_whole(squares)? {
            return Ok(reasons);
        }
        let in_square = |&square: &Rect| self.reasons_in(square, margin);
        let each = squares
            .par_iter()
            .map(in_square)
            .collect::<Result<Vec<_>>>()?;
        Ok(each.into_iter().fold(Unsettled::default(), Unsettled::plus))
    }

    /// If the remains repeat as a whole, they are one thing, however many clusters it has.
    fn reason_of_whole(&self, squares: &[Rect]) -> Result<Option<Unsettled>> {
        if self.cells.population() > MOST_CELLS_OF_WHOLE {
            return Ok(None);
        }
        let cells = sorted(self.cells.cells());
        let Some(bounds) = Rect::around_cells(&cells) else {
            return Ok(None);
        };
        let Some(recurrence) = self.runner.find_recurrence(&cells, HORIZON)? else {
            return Ok(None);
        };
        let has_edges = self.runner.topology != Topology::Plane;
        if has_edges && recurrence.shift != Cell::default() {
            let plane = self.runner.on(Topology::Plane);
            if plane.find_recurrence(&cells, recurrence.period)?.is_some() {
                // It is an ordinary ship, on its way to a wall or to itself.
                return Ok(None);
            }
        }
        let is_counted = |cell: &&Cell| squares.iter().any(|square| square.contains(**cell));
        let counted = cells.iter().filter(is_counted).count() as u128;
        let mut reasons = Unsettled::default();
        if is_too_large(bounds) {
            reasons.too_large = counted;
        } else if has_edges {
            reasons.held_by_edges = counted;
        } else {
            return Ok(None);
        }
        Ok(Some(reasons))
    }

    fn reasons_in(&self, square: Rect, margin: i64) -> Result<Unsettled> {
        let PatternRunner { rule, topology, .. } = *self.runner;
        let mut grid = ClusterGrid::of(
            &self.cells,
            square.grown(margin),
            topology,
            self.runner.budget,
        )?;
        let mut reasons = Unsettled::default();
        for y in square.top..square.bottom {
            self.runner.progress.check()?;
            for seed in grid.cells_in_row(y, square.left..square.right) {
                let mut cluster = Cluster::new(seed, square);
                grid.flood(seed, REACH, |cell| cluster.add(cell, self));
                let Cluster { bounds, cells, .. } = cluster;
                let is_held =
                    || cluster.meets_itself || !topology.acts_as_plane(bounds.grown(1), rule);
                if cluster.repeats && is_held() {
                    reasons.held_by_edges += cells;
                } else if cluster.repeats && is_too_large(bounds) {
                    reasons.too_large += cells;
                } else {
                    reasons.disturbed += cluster.disturbed_cells;
                }
            }
        }
        Ok(reasons)
    }

    fn is_alive_later(&self, position: Cell) -> bool {
        let mut is_alive = false;
        let area = Rect::of_cell(position);
        visit_cells_shown_in(&self.later, self.runner.topology, area, |_| is_alive = true);
        is_alive
    }
}

fn is_too_large(bounds: Rect) -> bool {
    bounds.width().max(bounds.height()) > LONGEST_SIDE
}

/// What is known of a cluster, as its cells are visited. In a soup they are too many to list.
struct Cluster {
    seed: Cell,
    square: Rect,
    bounds: Rect,
    repeats: bool,
    meets_itself: bool,
    /// `cells` and `disturbed_cells` count only the cells in the square.
    cells: u128,
    disturbed_cells: u128,
}

impl Cluster {
    fn new(seed: Cell, square: Rect) -> Self {
        Self {
            seed,
            square,
            bounds: Rect::of_cell(seed),
            repeats: true,
            meets_itself: false,
            cells: 0,
            disturbed_cells: 0,
        }
    }

    fn add(&mut self, cell: Cell, remains: &Remains<'_>) {
        self.bounds = self.bounds.union(Rect::of_cell(cell));
        self.repeats = self.repeats && remains.is_alive_later(cell);
        if self.square.contains(cell) {
            self.cells += 1;
            self.disturbed_cells += u128::from(remains.disturbed.contains(cell));
        } else if self.repeats {
            self.meets_itself |= remains.runner.topology.fold(cell) == Some(self.seed);
        }
    }
}
