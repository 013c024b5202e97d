//! `auto` on the plane. No glance at a pattern tells whether `tiles` or `hashlife` will be faster,
//! and the answer changes as a soup settles. So whenever the time spent has doubled, the other
//! engine gets a copy of the board and a short trial, and takes over if it wins.

use super::hashlife::HashEngine;
use super::tiles::TileEngine;
use super::{Engine, EngineKind, Pace, Setup};
use crate::life::{ErrorKind, Ink, Progress, Rect, Result, Rule, TILE_BYTES, Topology};
use std::time::{Duration, Instant};

const FIRST_PERIOD: Duration = Duration::from_millis(100);
/// A trial's share of the period before it.
const TRIAL_SHARE: u32 = 5;
/// A rival must be this much faster, so that two equals do not swap for ever.
const WINNING_MARGIN: f64 = 1.3;
/// Roughly what it takes to copy a tile from one engine to the other.
const SECONDS_PER_TILE: f64 = 4e-6;

pub struct Referee {
    period: Duration,
    spent: Duration,
    generations: u64,
}

impl Default for Referee {
    fn default() -> Self {
        Self {
            period: FIRST_PERIOD,
            spent: Duration::ZERO,
            generations: 0,
        }
    }
}

impl Referee {
    pub fn advance(
        &mut self,
        engine: &mut Box<dyn Engine>,
        rule: Rule,
        setup: &Setup,
        most: u64,
        progress: &Progress,
    ) -> Result<u64> {
        if self.spent >= self.period {
            let trial = self.trial(engine.as_mut(), rule, setup, most, progress);
            *self = Self {
                period: (self.period * 2).min(setup.pace.patience * 32),
                ..Self::default()
            };
            match trial {
                Ok(Some((winner, generations))) => {
                    *engine = winner;
                    return Ok(generations);
                }
                Err(error) if error.kind() != ErrorKind::TooLarge => return Err(error),
                _ => {}
            }
        }
        let start = Instant::now();
        let generations = engine.advance(most, progress)?;
        self.spent += start.elapsed();
        self.generations = self.generations.saturating_add(generations);
        Ok(generations)
    }

    /// The rival and how far it got, if it won.
    fn trial(
        &self,
        holder: &mut dyn Engine,
        rule: Rule,
        setup: &Setup,
        most: u64,
        progress: &Progress,
    ) -> Result<Option<(Box<dyn Engine>, u64)>> {
        let (allowed, start) = (self.spent / TRIAL_SHARE, Instant::now());
        let affordable_tiles = allowed.as_secs_f64() / SECONDS_PER_TILE;
        // Both engines hold the board during a trial.
        let cells = holder.snapshot(
            &setup
                .budget
                .part((setup.budget.limit() / 4).min(affordable_tiles as u64 * TILE_BYTES)),
        )?;
        if cells.tile_count() as f64 > affordable_tiles {
            return Ok(None);
        }
        cells.check_flat_size(&setup.budget.part(setup.budget.limit() / 4))?;
        let pace = Pace {
            slice: setup.pace.slice.min(allowed / 4),
            ..setup.pace
        };
        let mut rival: Box<dyn Engine> = match holder.info().kind {
            EngineKind::Tiles => {
                Box::new(HashEngine::new(rule, &setup.budget, pace).starting_slowly())
            }
            _ => Box::new(TileEngine::new(
                rule,
                Topology::Plane,
                &setup.budget,
                pace.slice,
            )),
        };
        rival.load(&cells, Rect::EVERYWHERE, Ink::Live, progress)?;

        let (mut done, mut rate, mut since) = (0, 0.0f64, Instant::now());
        while done < most
            && (rate == 0.0 || start.elapsed() < allowed)
            && start.elapsed() < allowed * 2
        {
            let generations = rival.advance(most - done, progress)?;
            if generations > 0 {
                (done, rate, since) = (
                    done + generations,
                    generations as f64 / since.elapsed().as_secs_f64(),
                    Instant::now(),
                );
            }
        }
        // HashLife shows nothing in the middle of a long step, and may be about to finish.
        let credited = if self.generations == 0 {
            most
        } else {
            self.generations
        };
        // The last step shows how fast it has become, unless that was a short one to end the run.
        let rate = rate.max(done as f64 / start.elapsed().as_secs_f64());
        let won = rate > WINNING_MARGIN * credited as f64 / self.spent.as_secs_f64();
        Ok(won.then_some((rival, done)))
    }
}
