//! When trials are held, and how a rival's speed is measured in one.

use crate::engine::{Engine, Pace, Setup};
use crate::host::{Duration, Instant};
use crate::life::{Progress, Result, Rule, Topology};

/// The running engine's time before the first trial.
pub const FIRST_PERIOD: Duration = Duration::from_millis(100);
/// Periods stop doubling at this many times the pace's patience.
const LONGEST_PERIOD_IN_PATIENCES: u32 = 32;
/// A period is this many times as long as the trial after it.
pub const PERIOD_PER_TRIAL: u32 = 5;
/// A rival must be this much faster, so that two equals do not swap for ever.
pub const WINNING_MARGIN: f64 = 1.3;

pub fn next_period(period: Duration, pace: Pace) -> Duration {
    (period * 2).min(pace.patience * LONGEST_PERIOD_IN_PATIENCES)
}

/// The board that is to be advanced, and how far.
pub struct Request<'a> {
    pub rule: Rule,
    pub topology: Topology,
    pub setup: &'a Setup,
    /// The generations that are left to run.
    pub left: u64,
    pub progress: &'a Progress,
}

/// A rival that has won its trial, and how far it got in it.
pub struct Winner {
    pub rival: Box<dyn Engine>,
    pub generations: u64,
}

/// The record of a rival. Times count from the start of the trial.
pub struct Trial {
    allowed: Duration,
    pub generations: u64,
    last_step_ended: Duration,
    last_step_rate: f64,
}

impl Trial {
    /// Runs a rival that holds the board, for at most `most` generations.
    pub fn run(
        rival: &mut dyn Engine,
        most: u64,
        allowed: Duration,
        start: Instant,
        progress: &Progress,
    ) -> Result<Self> {
        let mut trial = Self::new(allowed, start.elapsed());
        while trial.generations < most && trial.goes_on(start.elapsed()) {
            let generations = rival.advance(most - trial.generations, progress)?;
            rival.finish()?;
            trial.record(generations, start.elapsed());
        }
        Ok(trial)
    }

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
    pub fn rate(&self, now: Duration) -> f64 {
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
