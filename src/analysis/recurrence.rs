//! Finds when a list of cells repeats.
//!
//! | Question | Method |
//! |---|---|
//! | Do these very cells come back, perhaps moved? | `find_recurrence`, `find_orbit` |
//! | The same, for a few cells and a few generations | `find_short_orbit`, which starts sooner |
//! | Does their board fall into a cycle in the end? | `find_cycle` |

use super::cell_lists::{descendants, shift_between, sorted};
use super::orbit::Orbit;
use super::runner::PatternRunner;
use crate::engine::TileRun;
use crate::life::{Cell, Reservation, Result, Rule, Topology, divisors};
use std::cmp::Ordering;

/// A pattern is itself again after `period` generations, moved by `shift`.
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

    /// Orders by the speed along the faster axis, then along the other, and then by period. So the
    /// order is the same however the pattern is turned.
    pub fn compare_speeds(&self, other: &Self) -> Ordering {
        let scaled = |own: &Self, other: &Self| {
            let [x, y] = [own.shift.x, own.shift.y].map(|cells| i128::from(cells.abs()));
            let scale = i128::from(other.period);
            (x.max(y) * scale, x.min(y) * scale, own.period)
        };
        scaled(self, other).cmp(&scaled(other, self))
    }
}

/// The cells' orbit on the plane, if its period is at most `longest`.
///
/// This uses the sparse step, which costs more than the tile engine for each generation but nothing
/// to start. It gives up early on cells that have died, have become something else of period 1 or
/// 2, or are exploding.
pub fn find_short_orbit(cells: &[Cell], rule: Rule, longest: usize) -> Option<Orbit> {
    // Cells that grow past this are taken to be exploding.
    let most_cells = 8 * cells.len() + 64;
    let mut phases = vec![sorted(cells.iter().copied())];
    for phase in descendants(cells, rule).take(longest) {
        if let Some(shift) = shift_between(&phases[0], &phase) {
            return Some(Orbit { phases, shift });
        }
        let last_two = &phases[phases.len().saturating_sub(2)..];
        if phase.is_empty() || last_two.contains(&phase) || phase.len() > most_cells {
            return None;
        }
        phases.push(phase);
    }
    None
}

impl PatternRunner<'_> {
    /// The cells' orbit, if its period is at most `longest`.
    pub fn find_orbit(&self, cells: &[Cell], longest: u64) -> Result<Option<Orbit>> {
        match self.find_recurrence(cells, longest)? {
            Some(recurrence) => self.orbit_of(cells, recurrence),
            None => Ok(None),
        }
    }

    /// How the cells come back, if they do within `longest`. It gives up on what is exploding.
    pub fn find_recurrence(&self, cells: &[Cell], longest: u64) -> Result<Option<Recurrence>> {
        // Cells that grow past this are taken to be exploding.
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

/// A run's first eight generations, to compare the later ones with.
///
/// The tile engine makes eight generations in a pass, so only every eighth is seen. Whatever the
/// period is, one of the first eight phases comes again at a multiple of eight, and the first time
/// that one does, it is exactly one period old.
#[derive(Default)]
pub struct FirstPhases {
    phases: Vec<Vec<Cell>>,
    memory: Vec<Reservation>,
    /// A later phase has come again without the first one, so the first never will.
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
    pub fn check(
        &mut self,
        run: &TileRun,
        runner: &PatternRunner<'_>,
    ) -> Result<Option<Recurrence>> {
        let is_early = run.generation() < TileRun::STRIDE;
        let is_as_large = |phase: &Vec<Cell>| phase.len() as u64 == run.population();
        if self.is_hopeless || !(is_early || self.phases.iter().any(is_as_large)) {
            return Ok(None);
        }
        let memory = runner.reserve_cells(run.population())?;
        let cells = runner.cells_of(run);
        for (generation, phase) in self.phases.iter().enumerate() {
            let Some(shift) = shift_between(phase, &cells) else {
                continue;
            };
            let period = run.generation() - generation as u64;
            let first = &self.phases[0];
            if generation == 0
                || shift_between(first, &runner.cells_after(first, period)?).is_some()
            {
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

/// A board repeats from generation `seen_at` on, if not before.
pub struct EventualCycle {
    pub seen_at: u64,
    pub recurrence: Recurrence,
}

impl PatternRunner<'_> {
    /// Runs on until the whole board repeats, by Brent's algorithm.
    ///
    /// Each pass is compared with an earlier one, the anchor, which moves up whenever the run has
    /// grown by half. So a cycle that closes within `limit` is seen within three times that.
    pub fn find_cycle(&self, run: &mut TileRun, limit: u64) -> Result<Option<EventualCycle>> {
        const SHORTEST_WAIT: u64 = 8 * TileRun::STRIDE;
        /// The anchor, and two lists to compare with it.
        const LISTS_HELD: u64 = 3;
        let mut anchor = self.cells_of(run);
        let mut seen_at = 0;
        let mut lists_memory = self.reserve_cells(LISTS_HELD * run.population())?;
        while run.generation() < 3 * limit.max(SHORTEST_WAIT) && !self.is_exhausted() {
            self.step(run, TileRun::STRIDE)?;
            self.progress.report(run.generation() as f64, limit as f64);
            let gap = run.generation() - seen_at;
            if run.population() == anchor.len() as u64
                && self.board_shift(&anchor, &self.cells_of(run)).is_some()
            {
                let recurrence = self.least_recurrence(&anchor, gap)?;
                return Ok(recurrence.map(|recurrence| EventualCycle {
                    seen_at,
                    recurrence,
                }));
            }
            if gap >= SHORTEST_WAIT.max(seen_at / 2) {
                drop(lists_memory);
                lists_memory = self.reserve_cells(LISTS_HELD * run.population())?;
                anchor = self.cells_of(run);
                seen_at = run.generation();
            }
        }
        Ok(None)
    }

    /// Whether a board with these cells is the same again after `period` generations.
    pub fn repeats_after(&self, cells: &[Cell], period: u64) -> Result<bool> {
        let later = self.cells_after(cells, period)?;
        Ok(self.board_shift(cells, &later).is_some())
    }

    /// The shortest recurrence of a board that is known to repeat after `gap` generations.
    fn least_recurrence(&self, cells: &[Cell], gap: u64) -> Result<Option<Recurrence>> {
        let mut later = cells.to_vec();
        let mut now = 0;
        for period in divisors(gap) {
            later = self.cells_after(&later, period - now)?;
            now = period;
            if let Some(shift) = self.board_shift(cells, &later) {
                return Ok(Some(Recurrence { period, shift }));
            }
        }
        Ok(None)
    }

    /// How far a whole board's cells have moved, if the board is the same again. Only a move along
    /// a tube counts, since no other can go on for ever.
    fn board_shift(&self, first: &[Cell], later: &[Cell]) -> Option<Cell> {
        match self.topology {
            Topology::Tube(tube) if !first.is_empty() => {
                shift_between(first, later).filter(|&shift| tube.is_along(shift))
            }
            _ => (first == later).then_some(Cell::default()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{drawn, named};
    use crate::life::{Budget, Progress};

    fn period_of(cells: &[Cell], longest: u64) -> Option<i64> {
        let budget = Budget::unlimited();
        let progress = Progress::default();
        let orbit = PatternRunner::new(Rule::LIFE, &budget, &progress).find_orbit(cells, longest);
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
