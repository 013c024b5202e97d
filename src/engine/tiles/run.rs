//! The tile engine without a board round it, for a pattern that is looked at after every pass.

use super::TileEngine;
use super::axis::MARGIN;
use crate::engine::Engine;
use crate::life::{Budget, Cell, Ink, Progress, Rect, Result, Rule, TileMap, Topology, ones};
use std::time::Duration;

/// Cells that run on the plane, and whose population is always known.
pub struct TileRun {
    engine: TileEngine,
    generation: u64,
    population: u64,
}

impl TileRun {
    /// One pass makes this many generations. Still lifes and blinkers cost nothing at this stride.
    pub const STRIDE: u64 = MARGIN as u64;

    pub fn new(cells: &[Cell], rule: Rule, budget: &Budget) -> Result<Self> {
        let tiles: TileMap = cells.iter().copied().collect();
        let population = tiles.population();
        let mut engine = TileEngine::new(rule, Topology::Plane, budget, Duration::MAX);
        engine.load(
            &tiles.into(),
            Rect::EVERYWHERE,
            Ink::Live,
            &Progress::default(),
        )?;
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

    /// Makes one pass, of at most `STRIDE` generations, and says how many tiles it visited.
    pub fn step(&mut self, generations: u64, progress: &Progress) -> Result<u64> {
        debug_assert!((1..=Self::STRIDE).contains(&generations));
        let engine = &mut self.engine;
        let visited = engine.pass(generations as usize, progress)?;
        let growth = engine.stepper.growth_in_last_pass(&engine.grid);
        self.population = self.population.saturating_add_signed(growth);
        self.generation += generations;
        Ok(visited as u64)
    }

    /// Sorted.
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

    #[test]
    fn the_population_and_the_cells_are_those_of_the_sparse_step_at_any_stride() {
        let r_pentomino = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)].map(|(x, y)| Cell::new(x, y));
        let mut run = TileRun::new(&r_pentomino, Rule::LIFE, &Budget::unlimited()).unwrap();
        let mut expected: LiveCells = r_pentomino.into_iter().collect();
        for stride in [8, 8, 8, 1, 3, 8, 2].repeat(10) {
            run.step(stride, &Progress::default()).unwrap();
            for _ in 0..stride {
                expected = sparse::step(&expected, Rule::LIFE, Topology::Plane);
            }
            assert_eq!(run.population(), expected.len() as u64);
        }
        assert_eq!(run.cells().into_iter().collect::<LiveCells>(), expected);
    }
}
