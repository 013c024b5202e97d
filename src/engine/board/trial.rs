//! One trial of a rival engine: it gets a copy of the board, runs it for a short while, and wins if
//! it beats a given rate. `selector` decides when, and on what terms.

use super::StepRequest;
use super::choice::build;
use crate::engine::hashlife::HashEngine;
use crate::engine::{CellEdit, Engine, EngineKind, Setup, Upcoming, advance_fully};
use crate::host::{Duration, Instant};
use crate::life::{Cells, Progress, Result, TILE_BYTES};

/// A rival on the plane hands back at least this often in a trial.
const SLICES_PER_TRIAL: u32 = 4;
/// The budget is at least this many times the copy, if both engines hold the board in it too.
const BUDGET_PER_COPY: u64 = 4;

/// Generations, and the time that they took.
#[derive(Clone, Copy, Default)]
pub struct Stepping {
    pub generations: u64,
    pub time: Duration,
}

impl Stepping {
    pub fn add(&mut self, generations: u64, time: Duration) {
        self.generations = self.generations.saturating_add(generations);
        self.time += time;
    }

    /// In generations a second.
    pub fn rate(self) -> f64 {
        self.generations as f64 / self.time.as_secs_f64().max(f64::MIN_POSITIVE)
    }
}

/// A rival that has won its trial, and how far it got in it.
pub struct Winner {
    pub rival: Box<dyn Engine>,
    pub generations: u64,
}

/// The terms of a trial.
#[derive(Debug)]
pub struct Challenge {
    pub rival: EngineKind,
    /// In generations a second.
    pub rate_to_beat: f64,
    /// There is no time to copy a board of more.
    pub most_tiles: u64,
    pub warm_up_generations: u64,
    pub racing_time: Duration,
}

impl Challenge {
    /// `made` is an empty engine of the rival's kind, if there is one already. The running engine's
    /// cells do not change.
    pub fn hold(
        &self,
        running: &mut dyn Engine,
        made: Option<Box<dyn Engine>>,
        request: &StepRequest<'_>,
    ) -> Result<Option<Winner>> {
        let start = Instant::now();
        let Some(cells) = self.copy_of(running, request.setup)? else {
            return Ok(None);
        };
        let mut rival = self.warmed_up_rival(cells, made, request)?;
        let mut race = RivalRun::default();
        // On the plane the rival has no warm-up, and its time includes the copy.
        if request.topology.size().is_none() {
            race.whole.time = start.elapsed();
        }
        let most = request.generations_left - self.warm_up_generations;
        race.run(rival.as_mut(), most, self.racing_time, request.progress)?;
        // On the plane a pattern may grow, and `tiles` then slows down as it goes.
        let may_slow_down = self.rival == EngineKind::Tiles && request.topology.size().is_none();
        let rate = race.rate(most, may_slow_down);
        log::debug!("a trial made {rate:.0} generations/s: {self:?}");

        let generations = self.warm_up_generations + race.whole.generations;
        let has_won = rate > self.rate_to_beat;
        Ok(has_won.then_some(Winner { rival, generations }))
    }

    /// None if the board is empty, or there is no time or no room to move it.
    fn copy_of(&self, running: &mut dyn Engine, setup: &Setup) -> Result<Option<Cells>> {
        // Where nothing repeats, a tree takes up to twice the memory of its tiles.
        let bytes_per_tile = if running.tree().is_some() { 2 } else { 1 } * TILE_BYTES;
        let share = if self.rival == EngineKind::Gpu {
            setup.budget.limit()
        } else {
            setup.budget.limit() / BUDGET_PER_COPY
        };
        let most_bytes = share.min(self.most_tiles * bytes_per_tile);
        let Some(cells) = running.copy_if_it_fits(&setup.budget.part(most_bytes)) else {
            return Ok(None);
        };
        if !(1..=self.most_tiles.into()).contains(&cells.tile_count()) {
            return Ok(None);
        }
        cells.check_flat_size(&setup.budget.part(share))?;
        Ok(Some(cells))
    }

    fn warmed_up_rival(
        &self,
        cells: Cells,
        made: Option<Box<dyn Engine>>,
        request: &StepRequest<'_>,
    ) -> Result<Box<dyn Engine>> {
        let &StepRequest {
            rule,
            topology,
            progress,
            ..
        } = request;
        let mut setup = request.setup.clone();
        if topology.size().is_none() {
            setup.pace.slice = setup.pace.slice.min(self.racing_time / SLICES_PER_TRIAL);
        }
        let mut rival = match (made, self.rival) {
            (Some(made), _) => made,
            (None, EngineKind::Hashlife) => {
                Box::new(HashEngine::new(rule, &setup.budget, setup.pace).starting_slowly())
            }
            (None, kind) => build(kind, rule, topology, &setup, progress)?,
        };
        rival.edit(CellEdit::load(&cells, topology.area()), progress)?;
        drop(cells);

        rival.prepare(Upcoming::Run(request.generations_left))?;
        advance_fully(rival.as_mut(), self.warm_up_generations, progress)?;
        rival.finish()?;
        Ok(rival)
    }
}

/// The record of a rival that holds the board.
#[derive(Default)]
struct RivalRun {
    whole: Stepping,
    last_step: Stepping,
    /// The time since the last step ended.
    unfinished: Duration,
}

impl RivalRun {
    /// Runs the rival for about the time allowed, and for at most `most` generations.
    fn run(
        &mut self,
        rival: &mut dyn Engine,
        most: u64,
        allowed: Duration,
        progress: &Progress,
    ) -> Result<()> {
        while self.whole.generations < most && self.goes_on(allowed) {
            let start = Instant::now();
            let generations = rival.advance(most - self.whole.generations, progress)?;
            rival.finish()?;
            self.record(generations, start.elapsed());
        }
        Ok(())
    }

    /// A rival that has shown nothing yet gets twice the time.
    fn goes_on(&self, allowed: Duration) -> bool {
        if self.whole.generations == 0 {
            self.whole.time < allowed * 2
        } else {
            self.whole.time < allowed
        }
    }

    fn record(&mut self, generations: u64, time: Duration) {
        self.whole.add(generations, time);
        self.unfinished += time;
        if generations > 0 {
            let time = std::mem::take(&mut self.unfinished);
            self.last_step = Stepping { generations, time };
        }
    }

    /// The last step shows how fast the rival has become. But it may have been a short one, to end
    /// a run of `most` generations, so the average counts if it is higher. That would flatter a
    /// rival that `may_slow_down`, unless it has ended the run.
    fn rate(&self, most: u64, may_slow_down: bool) -> f64 {
        let has_ended_run = self.whole.generations >= most;
        if may_slow_down && !has_ended_run {
            return self.last_step.rate();
        }
        self.last_step.rate().max(self.whole.rate())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    #[test]
    fn a_rival_that_is_slowing_down_is_judged_by_its_last_step() {
        let mut race = RivalRun::default();
        race.record(900, seconds(1));
        race.record(100, seconds(1));
        assert_eq!(race.rate(5000, true), 100.0);
        assert_eq!(race.rate(1000, true), 500.0);
    }

    #[test]
    fn a_rival_that_has_shown_nothing_gets_twice_the_time() {
        let mut race = RivalRun::default();
        race.record(0, seconds(12));
        assert!(race.goes_on(seconds(10)));
        assert!(!race.goes_on(seconds(6)));
        race.record(1, seconds(1));
        assert!(!race.goes_on(seconds(10)));
    }

    #[test]
    fn a_rival_is_rated_by_its_last_step_or_its_average_whichever_is_higher() {
        let mut race = RivalRun::default();
        race.record(1, seconds(1));
        race.record(0, seconds(1));
        race.record(798, seconds(1));
        assert_eq!(race.rate(u64::MAX, false), 399.0);
        race.record(1, seconds(1));
        assert_eq!(race.rate(u64::MAX, false), 200.0);
    }
}
