//! The choice between `tiles` and `hashlife`. Tiles are the faster on chaos, and HashLife on anything
//! that repeats.

use super::trial::{
    FIRST_PERIOD, PERIOD_PER_TRIAL, Request, Trial, WINNING_MARGIN, Winner, next_period,
};
use crate::engine::hashlife::HashEngine;
use crate::engine::tiles::TileEngine;
use crate::engine::{Engine, Pace, Setup, Storage};
use crate::host::{Duration, Instant};
use crate::life::{Cells, Ink, Rect, Result, Rule, TILE_BYTES, Topology};

/// A rival hands back at least this often in a trial.
const SLICES_PER_TRIAL: u32 = 4;
/// Roughly what it takes to copy a tile from one engine to the other.
const SECONDS_PER_TILE: f64 = 4e-6;
/// The budget is at least this many times the copy, since both engines hold the board too.
const BUDGET_PER_COPY: u64 = 4;

/// The record of the running engine since the last trial.
pub struct PlaneSelector {
    period: Duration,
    spent: Duration,
    generations: u64,
}

impl Default for PlaneSelector {
    fn default() -> Self {
        Self {
            period: FIRST_PERIOD,
            spent: Duration::ZERO,
            generations: 0,
        }
    }
}

impl PlaneSelector {
    /// The running engine's cells do not change.
    pub fn hold_trial_if_due(
        &mut self,
        running: &mut dyn Engine,
        request: &Request<'_>,
    ) -> Result<Option<Winner>> {
        if !self.trial_is_due() {
            return Ok(None);
        }
        let outcome = self.hold_trial(running, request);
        self.start_next_period(request.setup.pace);
        outcome
    }

    pub fn record(&mut self, generations: u64, time: Duration) {
        self.spent += time;
        self.generations = self.generations.saturating_add(generations);
    }

    fn trial_is_due(&self) -> bool {
        self.spent >= self.period
    }

    fn start_next_period(&mut self, pace: Pace) {
        self.period = next_period(self.period, pace);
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

    fn hold_trial(
        &self,
        running: &mut dyn Engine,
        request: &Request<'_>,
    ) -> Result<Option<Winner>> {
        let &Request {
            rule,
            setup,
            left,
            progress,
            ..
        } = request;
        let start = Instant::now();
        let allowed = self.spent / PERIOD_PER_TRIAL;
        let Some(cells) = copy_for_trial(running, allowed, setup)? else {
            return Ok(None);
        };
        let mut rival = build_rival(running.info().storage, rule, allowed, setup);
        rival.load(&cells, Rect::EVERYWHERE, Ink::Live, progress)?;
        drop(cells);

        let trial = Trial::run(rival.as_mut(), left, allowed, start, progress)?;
        let has_won = trial.rate(start.elapsed()) > self.rate_to_beat(left);
        let generations = trial.generations;
        Ok(has_won.then_some(Winner { rival, generations }))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    #[test]
    fn the_time_between_trials_doubles_up_to_a_limit() {
        let mut selector = PlaneSelector::default();
        let mut trials_at = Vec::new();
        for tick in 1..=30 {
            selector.record(1, Duration::from_millis(100));
            if selector.trial_is_due() {
                trials_at.push(tick);
                selector.start_next_period(Pace {
                    patience: Duration::from_millis(25),
                    ..Pace::BATCH
                });
            }
        }
        assert_eq!(trials_at, [1, 3, 7, 15, 23]);
    }

    #[test]
    fn a_rival_must_be_clearly_faster() {
        let mut selector = PlaneSelector::default();
        selector.record(2000, seconds(2));
        assert_eq!(selector.rate_to_beat(1 << 40), 1300.0);
    }

    #[test]
    fn an_engine_in_the_middle_of_a_step_is_credited_with_the_whole_run() {
        let mut selector = PlaneSelector::default();
        selector.record(0, seconds(1));
        assert_eq!(selector.rate_to_beat(10_000), 13_000.0);
    }
}
