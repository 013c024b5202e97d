//! `auto` on the plane. No glance at a pattern tells whether `tiles` or `hashlife` will be faster,
//! and the answer changes as a soup settles. So whenever the time spent has doubled, the other
//! engine gets a copy of the board and a short trial, and takes over if it wins.

use super::hashlife::HashEngine;
use super::tiles::TileEngine;
use super::{Engine, Pace, Setup, Storage};
use crate::life::{Cells, ErrorKind, Ink, Progress, Rect, Result, Rule, TILE_BYTES, Topology};
use std::time::{Duration, Instant};

const FIRST_PERIOD: Duration = Duration::from_millis(100);
/// Periods stop doubling at this many times the pace's patience.
const LONGEST_PERIOD_IN_PATIENCES: u32 = 32;
/// A period is this many times as long as the trial after it.
const PERIOD_PER_TRIAL: u32 = 5;
/// A rival hands back at least this often in a trial.
const SLICES_PER_TRIAL: u32 = 4;
/// A rival must be this much faster, so that two equals do not swap for ever.
const WINNING_MARGIN: f64 = 1.3;
/// Roughly what it takes to copy a tile from one engine to the other.
const SECONDS_PER_TILE: f64 = 4e-6;
/// The budget is at least this many times the copy, since both engines hold the board too.
const BUDGET_PER_COPY: u64 = 4;

/// The record of the running engine since the last trial.
pub struct EngineSelector {
    period: Duration,
    spent: Duration,
    generations: u64,
}

/// A rival that has won its trial, and how far it got in it.
struct Winner {
    engine: Box<dyn Engine>,
    generations: u64,
}

impl Default for EngineSelector {
    fn default() -> Self {
        Self {
            period: FIRST_PERIOD,
            spent: Duration::ZERO,
            generations: 0,
        }
    }
}

impl EngineSelector {
    /// As `Engine::advance`, but it may replace the engine with one that holds the same board.
    pub fn advance(
        &mut self,
        engine: &mut Box<dyn Engine>,
        rule: Rule,
        setup: &Setup,
        most: u64,
        progress: &Progress,
    ) -> Result<u64> {
        if self.trial_is_due() {
            let outcome = self.hold_trial(engine.as_mut(), rule, setup, most, progress);
            self.start_next_period(setup.pace.patience);
            match outcome {
                Ok(Some(winner)) => {
                    log::debug!("{} won its trial", winner.engine.info().kind);
                    *engine = winner.engine;
                    return Ok(winner.generations);
                }
                Ok(None) => {}
                Err(error) if error.kind() == ErrorKind::TooLarge => {
                    log::debug!("a trial of the other engine was given up: {error}");
                }
                Err(error) => return Err(error),
            }
        }
        let start = Instant::now();
        let generations = engine.advance(most, progress)?;
        self.record(generations, start.elapsed());
        Ok(generations)
    }

    fn record(&mut self, generations: u64, time: Duration) {
        self.spent += time;
        self.generations = self.generations.saturating_add(generations);
    }

    fn trial_is_due(&self) -> bool {
        self.spent >= self.period
    }

    fn start_next_period(&mut self, patience: Duration) {
        self.period = (self.period * 2).min(patience * LONGEST_PERIOD_IN_PATIENCES);
        self.spent = Duration::ZERO;
        self.generations = 0;
    }

    /// The generations a second that a rival must pass, with so many left to run.
    fn rate_to_beat(&self, generations_left: u64) -> f64 {
        // HashLife shows nothing in the middle of a long step, and may be about to finish.
        let credited = if self.generations == 0 {
            generations_left
        } else {
            self.generations
        };
        WINNING_MARGIN * credited as f64 / self.spent.as_secs_f64()
    }

    /// Runs the other engine on a copy. The running engine's cells do not change.
    fn hold_trial(
        &self,
        running: &mut dyn Engine,
        rule: Rule,
        setup: &Setup,
        most: u64,
        progress: &Progress,
    ) -> Result<Option<Winner>> {
        let start = Instant::now();
        let allowed = self.spent / PERIOD_PER_TRIAL;
        let Some(cells) = copy_for_trial(running, allowed, setup)? else {
            return Ok(None);
        };
        let mut rival = build_rival(running.info().storage, rule, allowed, setup);
        rival.load(&cells, Rect::EVERYWHERE, Ink::Live, progress)?;
        drop(cells);

        let mut trial = Trial::new(allowed, start.elapsed());
        while trial.generations < most && trial.goes_on(start.elapsed()) {
            let generations = rival.advance(most - trial.generations, progress)?;
            trial.record(generations, start.elapsed());
        }
        let has_won = trial.rate(start.elapsed()) > self.rate_to_beat(most);
        Ok(has_won.then_some(Winner {
            engine: rival,
            generations: trial.generations,
        }))
    }
}

/// None if moving the cells would take longer than the whole trial is allowed.
fn copy_for_trial(
    running: &mut dyn Engine,
    allowed: Duration,
    setup: &Setup,
) -> Result<Option<Cells>> {
    let most_tiles = (allowed.as_secs_f64() / SECONDS_PER_TILE) as u64;
    let bytes_per_tile = match running.info().storage {
        Storage::Flat | Storage::Device => TILE_BYTES,
        // Where nothing repeats, a tree is the larger form.
        Storage::Tree => 2 * TILE_BYTES,
    };
    let share = setup.budget.limit() / BUDGET_PER_COPY;
    let cells = running.snapshot(&setup.budget.part(share.min(most_tiles * bytes_per_tile)))?;
    if cells.tile_count() > most_tiles.into() {
        return Ok(None);
    }
    cells.check_flat_size(&setup.budget.part(share))?;
    Ok(Some(cells))
}

fn build_rival(running: Storage, rule: Rule, allowed: Duration, setup: &Setup) -> Box<dyn Engine> {
    let slice = setup.pace.slice.min(allowed / SLICES_PER_TRIAL);
    match running {
        Storage::Flat | Storage::Device => {
            let pace = Pace {
                slice,
                ..setup.pace
            };
            Box::new(HashEngine::new(rule, &setup.budget, pace).starting_slowly())
        }
        Storage::Tree => Box::new(TileEngine::new(rule, Topology::Plane, &setup.budget, slice)),
    }
}

/// The record of a rival. Times count from the start of the trial, before the board was copied.
struct Trial {
    allowed: Duration,
    generations: u64,
    last_step_ended: Duration,
    last_step_rate: f64,
}

impl Trial {
    fn new(allowed: Duration, now: Duration) -> Self {
        Self {
            allowed,
            generations: 0,
            last_step_ended: now,
            last_step_rate: 0.0,
        }
    }

    /// A rival that has shown nothing yet gets twice the time.
    fn goes_on(&self, now: Duration) -> bool {
        if self.generations == 0 {
            now < self.allowed * 2
        } else {
            now < self.allowed
        }
    }

    fn record(&mut self, generations: u64, now: Duration) {
        if generations == 0 {
            return;
        }
        self.generations += generations;
        self.last_step_rate = generations as f64 / (now - self.last_step_ended).as_secs_f64();
        self.last_step_ended = now;
    }

    /// The last step shows how fast the rival has become, unless that was a short one to end the
    /// run. Then the average is the higher.
    fn rate(&self, now: Duration) -> f64 {
        let average = self.generations as f64 / now.as_secs_f64();
        self.last_step_rate.max(average)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    #[test]
    fn the_time_between_trials_doubles_up_to_a_limit() {
        let mut selector = EngineSelector::default();
        let mut trials_at = Vec::new();
        for tick in 1..=30 {
            selector.record(1, Duration::from_millis(100));
            if selector.trial_is_due() {
                trials_at.push(tick);
                selector.start_next_period(Duration::from_millis(25));
            }
        }
        assert_eq!(trials_at, [1, 3, 7, 15, 23]);
    }

    #[test]
    fn a_rival_must_be_clearly_faster() {
        let mut selector = EngineSelector::default();
        selector.record(2000, seconds(2));
        assert_eq!(selector.rate_to_beat(1 << 40), 1300.0);
    }

    #[test]
    fn an_engine_in_the_middle_of_a_step_is_credited_with_the_whole_run() {
        let mut selector = EngineSelector::default();
        selector.record(0, seconds(1));
        assert_eq!(selector.rate_to_beat(10_000), 13_000.0);
    }

    #[test]
    fn a_rival_that_has_shown_nothing_gets_twice_the_time() {
        let mut trial = Trial::new(seconds(10), seconds(1));
        trial.record(0, seconds(12));
        assert!(trial.goes_on(seconds(12)));
        assert!(!trial.goes_on(seconds(20)));
        trial.record(1, seconds(13));
        assert!(!trial.goes_on(seconds(13)));
    }

    #[test]
    fn a_rival_is_rated_by_its_last_step_or_its_average_whichever_is_higher() {
        let mut trial = Trial::new(seconds(10), seconds(1));
        trial.record(0, seconds(2));
        trial.record(799, seconds(3));
        assert_eq!(trial.rate(seconds(3)), 399.5);
        trial.record(1, seconds(4));
        assert_eq!(trial.rate(seconds(4)), 200.0);
    }
}
