//! The choice between `gpu` and `tiles`. A GPU is the faster while much of a board is busy. Each of its
//! passes has a fixed cost, though, so the CPU wins on a small board, and on one that has settled.

use super::trial::{
    FIRST_PERIOD, PERIOD_PER_TRIAL, Request, Trial, WINNING_MARGIN, Winner, next_period,
};
use crate::engine::choice::{build, may_take_gpu};
use crate::engine::{Engine, EngineKind, Setup, Storage};
use crate::host::{Duration, Instant};
use crate::life::{Ink, Rect, Result, Size};

/// Roughly what it takes to move a tile between the host and a device.
const SECONDS_PER_TILE: f64 = 6e-6;
/// Roughly what a slow adapter takes to allocate and clear each cell of a board.
const SECONDS_PER_ALLOCATED_CELL: f64 = 2e-10;
/// Once it holds the board, a rival needs this long to show its speed.
const RACING_TIME: Duration = Duration::from_millis(40);
/// A rival's first passes visit every live cell. They are left out of its speed.
const WARM_UP_GENERATIONS: u64 = 32;
/// The running engine is judged by the last part in so many of a period, since a soup speeds up.
const PERIOD_PER_RECENT: u32 = 4;

/// In generations a second. A listed pass is hardly quicker, so above this the GPU is given no trial.
const FASTEST_WORTH_A_TRIAL: f64 = 1e5;
/// Opening a GPU and compiling for it can take this long, which only a longer run repays.
const DEVICE_SETUP_SECONDS: f64 = 1.0;

/// The rest of a run counts toward that too, but only up to this many times what it has taken so far,
/// since a soup settles and a board that repeats is done at once.
const MOST_FORESIGHT: f64 = 8.0;

/// A board on the GPU is drawn with no copy. So in the window, `tiles` must be this much faster, and
/// the board so small that the CPU can count all of it for each frame.
const WATCHED_MARGIN: f64 = 3.0;
const MOST_WATCHED_TILES: u64 = 1 << 14;

/// The record of the running engine since the last trial.
pub struct BoundedSelector {
    period: Duration,
    began: Instant,
    spent: Duration,
    recent_time: Duration,
    recent_generations: u64,
    /// Or the board began there. Either way, the cost of opening it has been paid.
    has_tried_gpu: bool,
}

impl Default for BoundedSelector {
    fn default() -> Self {
        Self::with_period(FIRST_PERIOD)
    }
}

impl BoundedSelector {
    fn with_period(period: Duration) -> Self {
        Self {
            period,
            began: Instant::now(),
            spent: Duration::ZERO,
            recent_time: Duration::ZERO,
            recent_generations: 0,
            has_tried_gpu: false,
        }
    }

    fn start_period(&mut self, period: Duration) {
        *self = Self {
            has_tried_gpu: self.has_tried_gpu,
            ..Self::with_period(period)
        };
    }

    pub fn record(&mut self, generations: u64, time: Duration) {
        self.spent += time;
        if self.spent >= self.period - self.period / PERIOD_PER_RECENT {
            self.recent_time += time;
            self.recent_generations = self.recent_generations.saturating_add(generations);
        }
    }

    fn generations_a_second(&self) -> f64 {
        self.recent_generations as f64 / self.recent_time.as_secs_f64()
    }

    /// The running engine's cells do not change.
    pub fn hold_trial_if_due(
        &mut self,
        running: &mut dyn Engine,
        request: &Request<'_>,
    ) -> Result<Option<Winner>> {
        let has_speed = self.spent >= self.period && self.recent_generations > 0;
        if !has_speed || request.left < 2 * WARM_UP_GENERATIONS {
            return Ok(None);
        }
        let pace = request.setup.pace;
        // A board that keeps up with the speed that was asked for has nothing to gain.
        if pace.is_watched && self.spent < self.began.elapsed() / 2 {
            self.start_period(self.period);
            return Ok(None);
        }
        let outcome = self.hold_trial(running, request);
        self.start_period(next_period(self.period, pace));
        outcome
    }

    /// The time that a trial's cost is weighed against. None if the GPU is not worth a trial at all.
    fn seconds_at_stake(&self, running: Storage, generations_left: u64) -> Option<f64> {
        let spent = self.spent.as_secs_f64();
        let rate = self.generations_a_second();
        if running == Storage::Device {
            return Some(spent);
        }
        if rate > FASTEST_WORTH_A_TRIAL {
            return None;
        }
        if self.has_tried_gpu {
            return Some(spent);
        }
        let rest_of_run = generations_left as f64 / rate;
        let seconds = rest_of_run.clamp(spent, MOST_FORESIGHT * spent);
        (seconds >= DEVICE_SETUP_SECONDS).then_some(seconds)
    }

    fn hold_trial(
        &mut self,
        running: &mut dyn Engine,
        request: &Request<'_>,
    ) -> Result<Option<Winner>> {
        let Request { setup, .. } = request;
        let rate = self.generations_a_second();
        let storage = running.info().storage;
        let Some(seconds_at_stake) = self.seconds_at_stake(storage, request.left) else {
            return Ok(None);
        };
        let count = running.count()?;
        let Some(bounds) = count.bounds else {
            return Ok(None);
        };
        let board = TransferSize {
            tiles: storage.tiles_to_read(count),
            cells: request.topology.size().map_or(0, Size::area),
        };
        let Some(challenge) = Challenge::to(storage, board, seconds_at_stake, setup) else {
            return Ok(None);
        };
        self.has_tried_gpu = true;
        if challenge.rival == EngineKind::Gpu && !may_take_gpu(setup) {
            return Ok(None);
        }

        let mut rival = warmed_up_copy(running, bounds, challenge.rival, request)?;
        let most = request.left - WARM_UP_GENERATIONS;
        let start = Instant::now();
        let trial = Trial::run(rival.as_mut(), most, RACING_TIME, start, request.progress)?;
        let rival_rate = trial.rate(start.elapsed());
        log::debug!(
            "{} made {rival_rate:.0} generations/s against {rate:.0}",
            challenge.rival
        );
        let has_won = rival_rate > challenge.margin * rate;
        let generations = WARM_UP_GENERATIONS + trial.generations;
        Ok(has_won.then_some(Winner { rival, generations }))
    }
}

/// An engine of this kind with the running one's cells, `WARM_UP_GENERATIONS` on.
fn warmed_up_copy(
    running: &mut dyn Engine,
    bounds: Rect,
    kind: EngineKind,
    request: &Request<'_>,
) -> Result<Box<dyn Engine>> {
    let progress = request.progress;
    let mut rival = build(
        kind,
        request.rule,
        request.topology,
        request.setup,
        progress,
    )?;
    running.read(bounds, &mut |band| {
        progress.check()?;
        rival.paint(&band, Ink::Live)
    })?;
    rival.prepare(request.left)?;
    let mut left = WARM_UP_GENERATIONS;
    while left > 0 {
        left -= rival.advance(left, progress)?;
    }
    rival.finish()?;
    Ok(rival)
}

/// What there is to move.
#[derive(Clone, Copy)]
struct TransferSize {
    /// Those that are read from the running engine.
    tiles: u64,
    /// Of the whole board, for which a GPU needs room.
    cells: u64,
}

#[derive(Debug, PartialEq)]
struct Challenge {
    rival: EngineKind,
    /// How many times as fast it must be.
    margin: f64,
}

impl Challenge {
    /// None if the trial would take too large a share of the time, or its result could not be used.
    fn to(
        running: Storage,
        board: TransferSize,
        seconds_at_stake: f64,
        setup: &Setup,
    ) -> Option<Self> {
        let mut cost = board.tiles as f64 * SECONDS_PER_TILE + RACING_TIME.as_secs_f64();
        if running != Storage::Device {
            cost += board.cells as f64 * SECONDS_PER_ALLOCATED_CELL;
        }
        if cost * f64::from(PERIOD_PER_TRIAL) > seconds_at_stake {
            return None;
        }
        let (rival, margin) = match (running, setup.pace.is_watched) {
            (Storage::Device, true) if board.tiles > MOST_WATCHED_TILES => return None,
            (Storage::Device, true) => (EngineKind::Tiles, WATCHED_MARGIN),
            (Storage::Device, false) => (EngineKind::Tiles, WINNING_MARGIN),
            (Storage::Flat | Storage::Tree, true) => (EngineKind::Gpu, 1.0),
            (Storage::Flat | Storage::Tree, false) => (EngineKind::Gpu, WINNING_MARGIN),
        };
        Some(Self { rival, margin })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Pace;
    use crate::engine::tiles::TileEngine;
    use crate::life::{Density, Progress, Rule, Soup, Topology};

    const HUGE: TransferSize = TransferSize {
        tiles: 1 << 20,
        cells: 1 << 32,
    };

    #[test]
    fn the_running_engine_is_judged_by_the_end_of_its_period() {
        let mut selector = BoundedSelector::with_period(Duration::from_secs(8));
        for generations in [1, 1, 1, 1, 1, 50, 50, 50] {
            selector.record(generations, Duration::from_secs(1));
        }
        assert_eq!(selector.generations_a_second(), 50.0);
    }

    #[test]
    fn the_gpu_is_not_opened_for_a_short_run_or_a_quick_board() {
        let setup = Setup::default();
        let topology = Topology::Wrap(Size::square(64));
        let mut tiles = TileEngine::new(Rule::LIFE, topology, &setup.budget, Pace::BATCH.slice);
        let progress = Progress::default();
        let soup = Soup {
            seed: 1,
            density: Density::HALF,
            area: topology.area(),
        };
        tiles.fill(soup, &progress).unwrap();
        for (generations_in_a_second, left) in [(1000, 500), (1_000_000, u64::MAX)] {
            let mut selector = BoundedSelector::default();
            selector.record(generations_in_a_second / 2, Duration::from_millis(500));
            let request = Request {
                rule: Rule::LIFE,
                topology,
                setup: &setup,
                left,
                progress: &progress,
            };
            assert!(
                selector
                    .hold_trial_if_due(&mut tiles, &request)
                    .unwrap()
                    .is_none()
            );
            assert!(!setup.devices.has_been_tried(), "{generations_in_a_second}");
        }
    }

    #[test]
    fn a_huge_board_is_copied_only_once_it_has_run_for_long() {
        let rival_after = |seconds| {
            Challenge::to(Storage::Device, HUGE, seconds, &Setup::default()).map(|it| it.rival)
        };
        assert_eq!(rival_after(10.0), None);
        assert_eq!(rival_after(60.0), Some(EngineKind::Tiles));
    }

    #[test]
    fn a_vast_board_is_not_allocated_on_the_gpu_for_the_sake_of_a_gun() {
        let gun = TransferSize {
            tiles: 100,
            cells: 100_000 * 100_000,
        };
        assert_eq!(
            Challenge::to(Storage::Flat, gun, 5.0, &Setup::default()),
            None
        );
    }

    #[test]
    fn in_the_window_a_huge_board_stays_where_it_can_be_drawn() {
        let setup = Setup {
            pace: Pace::INTERACTIVE,
            ..Setup::default()
        };
        assert_eq!(Challenge::to(Storage::Device, HUGE, 1e9, &setup), None);
    }
}
