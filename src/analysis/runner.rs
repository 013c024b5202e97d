//! Runs small patterns for the census and for identify, and counts the work.

use crate::engine::TileRun;
use crate::life::{
    Budget, Cell, Cells, Pattern, Progress, Reservation, Result, Rule, TileMap, Topology,
};
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

/// Runs lists of cells on the tile engine, under one rule and on one board.
///
/// A search may be given an allowance of work. Work is counted and not timed, so that every machine
/// gives the same answer.
pub struct PatternRunner<'a> {
    pub rule: Rule,
    pub topology: Topology,
    pub budget: &'a Budget,
    pub progress: &'a Progress,
    /// A unit of work is one visit to a tile, which takes about half a microsecond.
    work_left: AtomicI64,
}

impl<'a> PatternRunner<'a> {
    /// Reading and sorting this many cells takes about as long as a visit.
    const CELLS_PER_VISIT: u64 = 8;

    /// A runner on the plane, with no limit on its work.
    pub fn new(rule: Rule, budget: &'a Budget, progress: &'a Progress) -> Self {
        Self {
            rule,
            topology: Topology::Plane,
            budget,
            progress,
            work_left: AtomicI64::new(i64::MAX),
        }
    }

    /// A runner like this one on another board, with a count of work of its own.
    pub fn on(&self, topology: Topology) -> Self {
        Self {
            topology,
            ..Self::new(self.rule, self.budget, self.progress)
        }
    }

    pub fn pattern_of(&self, cells: impl Into<Cells>) -> Pattern {
        Pattern {
            rule: self.rule,
            topology: self.topology,
            ..Pattern::of(cells.into())
        }
    }

    /// Resets the allowance: searches give up after `work` more units.
    pub fn allow_work(&self, work: u64) {
        self.work_left.store(work as i64, Relaxed);
    }

    pub fn add_work(&self, work: u64) {
        self.work_left.fetch_sub(work as i64, Relaxed);
    }

    pub fn is_exhausted(&self) -> bool {
        self.work_left.load(Relaxed) <= 0
    }

    pub fn start(&self, cells: &[Cell]) -> Result<TileRun> {
        self.add_work(cells.len() as u64 / Self::CELLS_PER_VISIT);
        let tiles: TileMap = cells.iter().copied().collect();
        TileRun::new(&self.pattern_of(tiles), self.budget)
    }

    /// Makes one pass, and says whether anything was awake.
    pub fn step(&self, run: &mut TileRun, generations: u64) -> Result<bool> {
        let visits = run.step(generations, self.progress)?;
        self.add_work(visits + 1);
        Ok(visits > 0)
    }

    /// Runs to a generation, but stops short if the work runs out.
    pub fn run_within_work(&self, run: &mut TileRun, target: u64) -> Result<()> {
        while run.generation() < target && !self.is_exhausted() {
            self.step(run, TileRun::STRIDE.min(target - run.generation()))?;
        }
        Ok(())
    }

    pub fn cells_of(&self, run: &TileRun) -> Vec<Cell> {
        self.add_work(run.population() / Self::CELLS_PER_VISIT);
        run.cells()
    }

    /// Runs to a generation, however much work that takes.
    pub fn run_to(&self, run: &mut TileRun, target: u64) -> Result<()> {
        while run.generation() < target {
            self.step(run, TileRun::STRIDE.min(target - run.generation()))?;
        }
        Ok(())
    }

    /// The cells after `generations`, however much work that takes.
    pub fn cells_after(&self, cells: &[Cell], generations: u64) -> Result<Vec<Cell>> {
        let mut run = self.start(cells)?;
        self.run_to(&mut run, generations)?;
        Ok(self.cells_of(&run))
    }

    pub fn cells_within_work(&self, cells: &[Cell], generations: u64) -> Result<Option<Vec<Cell>>> {
        let mut run = self.start(cells)?;
        self.run_within_work(&mut run, generations)?;
        Ok((run.generation() == generations).then(|| self.cells_of(&run)))
    }

    /// Reserves room for lists that hold `cells` cells in all.
    pub fn reserve_cells(&self, cells: u64) -> Result<Reservation> {
        let bytes = cells.saturating_mul(size_of::<Cell>() as u64);
        self.budget.reserve(bytes, "studying the pattern")
    }
}
