//! The tile engine without a `Board`, for a pattern that is looked at after every pass.

use super::TileEngine;
use super::axis::MARGIN;
use crate::engine::{CellEdit, Engine};
use crate::host::Duration;
use crate::life::{Budget, Cell, Pattern, Progress, Rect, Result, bit_range, ones};

/// Running cells whose population is always known.
pub struct TileRun {
    engine: TileEngine,
    generation: u64,
    population: u64,
}

impl TileRun {
    /// One pass makes this many generations. Still lifes and blinkers cost nothing at this stride.
    pub const STRIDE: u64 = MARGIN as u64;

    pub fn new(pattern: &Pattern, budget: &Budget) -> Result<Self> {
        let mut engine = TileEngine::new(pattern.rule, pattern.topology, budget, Duration::MAX);
        let area = pattern.topology.area();
        engine.edit(CellEdit::load(&pattern.cells, area), &Progress::default())?;
        let tiles = engine.grid.front.iter();
        let population = tiles.map(|rows| rows.population() as u64).sum();
        Ok(Self {
            engine,
            generation: 0,
            population,
        })
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn population(&self) -> u64 {
        self.population
    }

    /// Advances by at most `STRIDE` generations, and says how many tiles it visited. That is one
    /// pass, unless the board is too narrow or too twisted for it.
    pub fn step(&mut self, generations: u64, progress: &Progress) -> Result<u64> {
        debug_assert!((1..=Self::STRIDE).contains(&generations));
        let engine = &mut self.engine;
        let target = self.generation + generations;
        let mut visited = 0;
        while self.generation < target {
            let pass = engine.longest_pass.min((target - self.generation) as usize);
            visited += engine.pass(pass, progress)? as u64;
            let growth = engine.stepper.growth_in_last_pass(&engine.grid);
            self.population = self.population.saturating_add_signed(growth);
            self.generation += pass as u64;
        }
        Ok(visited)
    }

    /// Visits the live cells of a small rectangle of the board, in no order.
    pub fn visit_cells_in(&self, area: Rect, mut visit: impl FnMut(Cell)) {
        let grid = &self.engine.grid;
        for position in grid.axes.positions_under(area).positions() {
            let Some(rows) = grid.rows_at(position) else {
                continue;
            };
            let tile = grid.axes.area_of(position);
            let columns = bit_range(area.left - tile.left, area.right - tile.left);
            for y in area.top.max(tile.top)..area.bottom.min(tile.bottom) {
                let row = rows.0[(y - tile.top) as usize] >> MARGIN;
                ones(row & columns).for_each(|x| visit(Cell::new(tile.left + x, y)));
            }
        }
    }

    /// The live cells, sorted.
    pub fn cells(&self) -> Vec<Cell> {
        let grid = &self.engine.grid;
        let mut cells = Vec::with_capacity(self.population as usize);
        for slot in grid.all_slots() {
            let corner = grid.corner_of(slot);
            for (y, row) in (0..).zip(grid.front[slot].unshifted()) {
                cells.extend(ones(row).map(|x| corner.offset(x, y)));
            }
        }
        cells.sort_unstable();
        cells
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::sparse::{self, LiveCells};
    use crate::life::{Rule, Topology};

    #[test]
    fn the_population_and_the_cells_are_those_of_the_sparse_step_at_any_stride() {
        let r_pentomino = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)].map(|(x, y)| Cell::new(x, y));
        let topologies = ["T60,6", "K50*,7", "P9,9"].map(|suffix| suffix.parse().unwrap());
        for topology in topologies.into_iter().chain([Topology::Plane]) {
            let pattern = Pattern::from_cells(r_pentomino).unwrap();
            let pattern = pattern.with_topology(topology).unwrap();
            let mut run = TileRun::new(&pattern, &Budget::unlimited()).unwrap();
            let mut expected: LiveCells = r_pentomino.into_iter().collect();
            for stride in [8, 8, 8, 1, 3, 8, 2].repeat(10) {
                run.step(stride, &Progress::default()).unwrap();
                for _ in 0..stride {
                    expected = sparse::step(&expected, Rule::LIFE, topology);
                }
                assert_eq!(run.population(), expected.len() as u64, "{topology}");
            }
            assert_eq!(run.cells().into_iter().collect::<LiveCells>(), expected);
        }
    }
}
