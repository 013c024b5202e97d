//! Finds the period of a pattern that comes back, at a pass of the tile engine for every eight
//! generations.
//!
//! The first eight phases are kept. Whatever the period is, one of them comes again at a multiple of
//! eight, and the first time that one does, it is exactly one period old.

use super::cell_lists::shift_between;
use super::orbit::Orbit;
use crate::engine::TileRun;
use crate::life::{
    Budget, Cell, Cells, Pattern, Progress, Reservation, Result, Rule, TileMap, Topology,
};
use std::cmp::Ordering;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

/// Runs cells, and counts the work.
pub struct Lab<'a> {
    pub rule: Rule,
    pub topology: Topology,
    pub budget: &'a Budget,
    pub progress: &'a Progress,
    /// In visits to a tile, each of about half a microsecond.
    work_left: AtomicI64,
}

/// A pattern is itself again after so many generations, moved by `shift`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recurrence {
    pub period: u64,
    pub shift: Cell,
}

impl Recurrence {
    /// In cells a generation.
    pub fn velocity(self) -> [f64; 2] {
        [self.shift.x, self.shift.y].map(|cells| cells as f64 / self.period as f64)
    }

    /// By the speed along the axis on which it is most, then along the other, and then by period.
    /// So the order is the same however the pattern is turned.
    pub fn compare_speeds(&self, other: &Self) -> Ordering {
        let scaled = |own: &Self, other: &Self| {
            let [x, y] = [own.shift.x, own.shift.y].map(|cells| i128::from(cells.abs()));
            let scale = i128::from(other.period);
            (x.max(y) * scale, x.min(y) * scale, own.period)
        };
        scaled(self, other).cmp(&scaled(other, self))
    }
}

impl<'a> Lab<'a> {
    /// Reading and sorting so many cells takes about as long as a visit.
    const CELLS_PER_VISIT: u64 = 8;

    /// On the plane.
    pub fn new(rule: Rule, budget: &'a Budget, progress: &'a Progress) -> Self {
        Self {
            rule,
            topology: Topology::Plane,
            budget,
            progress,
            work_left: AtomicI64::new(i64::MAX),
        }
    }

    /// The same on another board, with a count of work of its own.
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

    /// Searches give up once they have done this much more.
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

    /// Stops short if the work runs out.
    pub fn advance(&self, run: &mut TileRun, target: u64) -> Result<()> {
        while run.generation() < target && !self.is_exhausted() {
            self.step(run, TileRun::STRIDE.min(target - run.generation()))?;
        }
        Ok(())
    }

    pub fn cells_of(&self, run: &TileRun) -> Vec<Cell> {
        self.add_work(run.population() / Self::CELLS_PER_VISIT);
        run.cells()
    }

    /// However much work it takes.
    pub fn run_to(&self, run: &mut TileRun, target: u64) -> Result<()> {
        while run.generation() < target {
            self.step(run, TileRun::STRIDE.min(target - run.generation()))?;
        }
        Ok(())
    }

    /// However much work it takes.
    pub fn cells_after(&self, cells: &[Cell], generations: u64) -> Result<Vec<Cell>> {
        let mut run = self.start(cells)?;
        self.run_to(&mut run, generations)?;
        Ok(self.cells_of(&run))
    }

    pub fn cells_within_work(&self, cells: &[Cell], generations: u64) -> Result<Option<Vec<Cell>>> {
        let mut run = self.start(cells)?;
        self.advance(&mut run, generations)?;
        Ok((run.generation() == generations).then(|| self.cells_of(&run)))
    }

    /// Reserves room for so many cells in lists.
    pub fn reserve_cells(&self, cells: u64) -> Result<Reservation> {
        let bytes = cells.saturating_mul(size_of::<Cell>() as u64);
        self.budget.reserve(bytes, "studying the pattern")
    }

    /// The cells' orbit, if its period is at most `longest`.
    pub fn find_orbit(&self, cells: &[Cell], longest: u64) -> Result<Option<Orbit>> {
        match self.find_recurrence(cells, longest)? {
            Some(recurrence) => self.orbit_of(cells, recurrence),
            None => Ok(None),
        }
    }

    /// How the cells come back, if they do within `longest`. It gives up on what is exploding.
    pub fn find_recurrence(&self, cells: &[Cell], longest: u64) -> Result<Option<Recurrence>> {
        let most_cells = 16 * cells.len() as u64 + 512;
        let mut run = self.start(cells)?;
        let mut first_phases = FirstPhases::default();
        while run.generation() < longest + TileRun::STRIDE {
            if let Some(recurrence) = first_phases.check(&run, self)? {
                return Ok((recurrence.period <= longest).then_some(recurrence));
            }
            let stride = FirstPhases::stride_of(&run);
            let was_awake = self.step(&mut run, stride)?;
            if !was_awake
                || first_phases.is_hopeless
                || run.population() > most_cells
                || self.is_exhausted()
            {
                break;
            }
        }
        Ok(None)
    }

    /// Gathers all the phases, unless they would be too many cells.
    pub fn orbit_of(&self, cells: &[Cell], recurrence: Recurrence) -> Result<Option<Orbit>> {
        const MOST_CELLS: u64 = 30_000_000;
        if recurrence.period > MOST_CELLS {
            return Ok(None);
        }
        let mut run = self.start(cells)?;
        let mut phases = vec![self.cells_of(&run)];
        let mut total = run.population();
        let mut memory = self.reserve_cells(total)?;
        for _ in 1..recurrence.period {
            self.step(&mut run, 1)?;
            total += run.population();
            if total > MOST_CELLS {
                return Ok(None);
            }
            memory.resize(total * size_of::<Cell>() as u64)?;
            phases.push(self.cells_of(&run));
        }
        let shift = recurrence.shift;
        Ok(Some(Orbit { phases, shift }))
    }
}

/// A run's first generations, to compare the later ones with.
#[derive(Default)]
pub struct FirstPhases {
    phases: Vec<Vec<Cell>>,
    memory: Vec<Reservation>,
    /// One of them has come again though the very first has not, and so never will.
    is_hopeless: bool,
}

impl FirstPhases {
    /// How far a run must go before the next `check`.
    pub fn stride_of(run: &TileRun) -> u64 {
        if run.generation() < TileRun::STRIDE {
            1
        } else {
            TileRun::STRIDE
        }
    }

    /// Whether the run's very first generation comes back.
    pub fn check(&mut self, run: &TileRun, lab: &Lab<'_>) -> Result<Option<Recurrence>> {
        let is_early = run.generation() < TileRun::STRIDE;
        let is_as_large = |phase: &Vec<Cell>| phase.len() as u64 == run.population();
        if self.is_hopeless || !(is_early || self.phases.iter().any(is_as_large)) {
            return Ok(None);
        }
        let memory = lab.reserve_cells(run.population())?;
        let cells = lab.cells_of(run);
        for (generation, phase) in self.phases.iter().enumerate() {
            let Some(shift) = shift_between(phase, &cells) else {
                continue;
            };
            let period = run.generation() - generation as u64;
            let first = &self.phases[0];
            if generation == 0 || shift_between(first, &lab.cells_after(first, period)?).is_some() {
                return Ok(Some(Recurrence { period, shift }));
            }
            self.is_hopeless = true;
            return Ok(None);
        }
        if is_early {
            self.phases.push(cells);
            self.memory.push(memory);
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{drawn, named};

    fn period_of(cells: &[Cell], longest: u64) -> Option<i64> {
        let budget = Budget::unlimited();
        let progress = Progress::default();
        let orbit = Lab::new(Rule::LIFE, &budget, &progress).find_orbit(cells, longest);
        orbit.unwrap().as_ref().map(Orbit::period)
    }

    #[test]
    fn a_period_is_found_whatever_its_remainder_by_eight() {
        for (name, period) in [
            ("block", 1),
            ("pulsar", 3),
            ("loafer", 7),
            ("figure-eight", 8),
            ("copperhead", 10),
            ("pentadecathlon", 15),
            ("twin-bees-shuttle", 46),
        ] {
            assert_eq!(
                period_of(&named(name), period as u64),
                Some(period),
                "{name}"
            );
            assert_eq!(period_of(&named(name), period as u64 - 1), None, "{name}");
        }
    }

    #[test]
    fn what_only_becomes_an_object_has_no_orbit() {
        assert_eq!(period_of(&drawn("OO/O", 0, 0), 100), None);
    }
}
