//! `auto` on a running board. No glance at a pattern tells which engine will be fastest, and the
//! answer changes as a soup settles. So whenever the time spent has doubled, the other engine, the
//! *rival*, gets a copy of the board and a short trial, and takes over if it wins.
//!
//! | Board | Rivals | Who tends to win |
//! |---|---|---|
//! | The plane | `tiles`, `hashlife` | Tiles on chaos, and HashLife on anything that repeats |
//! | Bounded | `tiles`, `gpu` | The GPU while much is busy, and tiles on a small or settled board |

use super::StepRequest;
use super::choice::{build_gpu_in_background, may_take_gpu};
use super::preview::rate_on_tiles;
use super::trial::{Challenge, Stepping, Winner};
use crate::engine::{Compilation, Engine, EngineKind, Pace, Setup};
use crate::host::{Duration, Instant, TimeShare};
use crate::life::{Result, Rule, Size, TILE_LEVEL, Topology};

/// The running engine's time before the first trial.
const FIRST_INTERVAL: Duration = Duration::from_millis(100);
/// Intervals stop doubling at this many times the pace's patience.
const LONGEST_INTERVAL_IN_PATIENCES: u32 = 32;
const TRIALS_SHARE: TimeShare = TimeShare::one_in(5);
/// A soup speeds up, so its engine is judged by the last `1 / INTERVAL_PER_RECENT` of an interval.
const INTERVAL_PER_RECENT: u32 = 4;
/// A rival must be this much faster, so that two equals do not swap for ever.
const WINNING_MARGIN: f64 = 1.3;
/// The same on a bounded board, where both speeds are steady enough to tell a closer race.
const BOUNDED_MARGIN: f64 = 1.15;
/// A step that is still going is taken to need this many times the last interval more.
const REST_OF_UNFINISHED_STEP: f64 = 1.5;

/// Roughly what it takes to move a tile from one engine to another.
const SECONDS_PER_TILE: f64 = 5e-6;

/// On a bounded board a rival's first passes visit every live cell, and are left out of its speed.
const WARM_UP_GENERATIONS: u64 = 32;
/// After those, it needs this long to show its speed.
const BOUNDED_RACING_TIME: Duration = Duration::from_millis(40);
/// Roughly what a slow adapter takes to allocate and clear each cell of a board.
const SECONDS_PER_ALLOCATED_CELL: f64 = 2e-10;
/// Opening a GPU and compiling for it can take this long, which only a longer run repays.
const DEVICE_SETUP_TIME: Duration = Duration::from_secs(1);
/// The rest of a run counts toward that too, but only up to this many times what it has taken so
/// far, since a soup settles and a board that repeats is done at once.
const MOST_FORESIGHT: f64 = 8.0;

/// A board on the GPU is drawn with no copy. So in the window, `tiles` must be this much faster,
/// and the board so small that the CPU can count all of it for each frame.
const WATCHED_MARGIN: f64 = 3.0;
const MOST_WATCHED_TILES: u64 = 1 << 14;

/// The record of the running engine since the last trial.
pub struct Selector {
    interval: Duration,
    began: Instant,
    whole: Stepping,
    recent: Stepping,
    /// The GPU has had a trial or has run the board, so the cost of opening it has been paid.
    has_tried_gpu: bool,
    /// In the window, the GPU's next trial waits until this is ready.
    gpu_rival: Option<GpuRival>,
}

/// An empty engine on the GPU, which is being made and compiled in the background.
struct GpuRival {
    rule: Rule,
    engine: Compilation<Box<dyn Engine>>,
}

impl Selector {
    /// None if the user has named the engine, or the adapter for a board that one can run.
    pub fn for_board(rule: Rule, topology: Topology, setup: &Setup) -> Option<Self> {
        let may_leave_gpu = EngineKind::Gpu.supports(rule, topology) && !setup.names_gpu();
        let has_rival = may_leave_gpu || EngineKind::Hashlife.supports(rule, topology);
        (setup.engine == EngineKind::Auto && has_rival).then(|| Self::with_interval(FIRST_INTERVAL))
    }

    fn with_interval(interval: Duration) -> Self {
        Self {
            interval,
            began: Instant::now(),
            whole: Stepping::default(),
            recent: Stepping::default(),
            has_tried_gpu: false,
            gpu_rival: None,
        }
    }

    fn start_interval(&mut self, interval: Duration) {
        *self = Self {
            has_tried_gpu: self.has_tried_gpu,
            ..Self::with_interval(interval)
        };
    }

    fn start_longer_interval(&mut self, pace: Pace) {
        let longest = pace.patience * LONGEST_INTERVAL_IN_PATIENCES;
        self.start_interval((self.interval * 2).min(longest));
    }

    /// Takes note of the running engine's work, or with no generations, of a wait for it.
    pub fn record(&mut self, generations: u64, time: Duration) {
        self.whole.add(generations, time);
        if self.whole.time >= self.interval - self.interval / INTERVAL_PER_RECENT {
            self.recent.add(generations, time);
        }
    }

    fn is_interval_over(&self) -> bool {
        self.whole.time >= self.interval
    }

    /// The running engine's cells do not change.
    pub(super) fn hold_trial_if_due(
        &mut self,
        running: &mut dyn Engine,
        request: &StepRequest<'_>,
    ) -> Result<Option<Winner>> {
        self.gpu_rival.take_if(|rival| rival.rule != request.rule);
        let is_compiling = |rival: &GpuRival| !rival.engine.is_done();
        if !self.is_interval_over() || self.gpu_rival.as_ref().is_some_and(is_compiling) {
            return Ok(None);
        }
        let pace = request.setup.pace;
        if request.topology.size().is_some() {
            let has_rate = self.recent.generations > 0;
            if !has_rate || request.generations_left < 2 * WARM_UP_GENERATIONS {
                return Ok(None);
            }
            // A board that keeps up with the speed that was asked for has nothing to gain.
            if pace.is_watched && self.whole.time < self.began.elapsed() / 2 {
                self.start_interval(self.interval);
                return Ok(None);
            }
        }
        let request = StepRequest {
            progress: &request.progress.for_side_work(),
            ..*request
        };
        let outcome = self.hold_trial(running, &request);
        if self.gpu_rival.is_none() {
            self.start_longer_interval(pace);
        }
        match outcome {
            // After any failure of the rival the running engine is whole, unless its own device has
            // gone.
            Err(error) if !error.is_cancelled() && running.check_device().is_ok() => {
                log::debug!("a trial of the other engine was given up: {error}");
                Ok(None)
            }
            outcome => outcome,
        }
    }

    fn hold_trial(
        &mut self,
        running: &mut dyn Engine,
        request: &StepRequest<'_>,
    ) -> Result<Option<Winner>> {
        let made = self
            .gpu_rival
            .take()
            .and_then(|mut rival| rival.engine.take())
            .transpose()?;
        let kind = running.kind();
        let preview = || rate_on_tiles(running, request);
        let Some(challenge) = self.best_challenge(kind, request, preview)? else {
            return Ok(None);
        };
        if request.topology.size().is_some() {
            let count = running.count()?;
            if running.tiles_to_read(count) > challenge.most_tiles {
                return Ok(None);
            }
        }
        if challenge.rival == EngineKind::Gpu && made.is_none() && !self.is_gpu_ready(request)? {
            return Ok(None);
        }
        self.has_tried_gpu |= request.topology.size().is_some();
        challenge.hold(running, made, request)
    }

    /// Whether the GPU can have its trial now. In the window nothing may wait for its kernels, so
    /// this starts compiling them in the background.
    fn is_gpu_ready(&mut self, request: &StepRequest<'_>) -> Result<bool> {
        if !may_take_gpu(request.rule, request.setup) {
            self.has_tried_gpu = true;
            return Ok(false);
        }
        if !request.setup.pace.is_watched {
            return Ok(true);
        }
        // A software adapter draws no frame while it compiles, on any thread. It has the kernels
        // only if it has run this board.
        if request.setup.devices.gpu()?.is_software() {
            return Ok(self.has_tried_gpu);
        }
        self.gpu_rival = Some(GpuRival {
            rule: request.rule,
            engine: build_gpu_in_background(request),
        });
        Ok(false)
    }

    /// None if no trial is worth its cost. `preview` gives the generations a second that `tiles`
    /// would make, and is called only if that matters.
    fn best_challenge(
        &self,
        running: EngineKind,
        request: &StepRequest<'_>,
        preview: impl FnOnce() -> Result<f64>,
    ) -> Result<Option<Challenge>> {
        if running == EngineKind::Gpu
            && self.is_worth_a_preview(request)
            && let Some(challenge) = self.challenge_after_preview(preview()?, request)
        {
            return Ok(Some(challenge));
        }
        Ok(self.challenge_to(running, request))
    }

    fn challenge_to(&self, running: EngineKind, request: &StepRequest<'_>) -> Option<Challenge> {
        match request.topology.size() {
            None => Some(self.challenge_on_plane(running, request.generations_left)),
            Some(_) if running == EngineKind::Gpu => {
                self.challenge_to_gpu(request.rule, request.setup.pace)
            }
            Some(size) => self.challenge_by_gpu(size, request),
        }
    }

    fn challenge_on_plane(&self, running: EngineKind, generations_left: u64) -> Challenge {
        let mut credited = self.whole;
        // HashLife shows nothing in the middle of a long step, which may take it to the end.
        if credited.generations == 0 {
            credited.generations = generations_left;
            credited.time = credited.time.mul_f64(REST_OF_UNFINISHED_STEP);
        }
        let allowed = time_for_trial(self.whole.time);
        Challenge {
            rival: if running == EngineKind::Hashlife {
                EngineKind::Tiles
            } else {
                EngineKind::Hashlife
            },
            rate_to_beat: WINNING_MARGIN * credited.rate(),
            most_tiles: tiles_moved_in(allowed),
            warm_up_generations: 0,
            racing_time: allowed,
        }
    }

    fn challenge_to_gpu(&self, rule: Rule, pace: Pace) -> Option<Challenge> {
        let for_copy = time_for_trial(self.whole.time).checked_sub(BOUNDED_RACING_TIME)?;
        let mut challenge = self.bounded_challenge(EngineKind::Tiles, for_copy);
        if pace.draws_from_gpu(rule) {
            challenge.rate_to_beat = WATCHED_MARGIN * self.recent.rate();
            challenge.most_tiles = challenge.most_tiles.min(MOST_WATCHED_TILES);
        }
        Some(challenge)
    }

    /// What the rest of the run may take, as far as that can be foreseen.
    fn time_at_stake(&self, generations_left: u64) -> Duration {
        let spent = self.whole.time.as_secs_f64();
        let rest_of_run = generations_left as f64 / self.recent.rate();
        Duration::from_secs_f64(rest_of_run.clamp(spent, MOST_FORESIGHT * spent))
    }

    /// A large board is too slow to copy on the off chance, but a part of it can show whether
    /// `tiles` would win. That is worth knowing if a move could then pay for itself.
    fn is_worth_a_preview(&self, request: &StepRequest<'_>) -> bool {
        let tiles = request.topology.area().in_blocks(TILE_LEVEL).area() as u64;
        let is_too_slow_to_copy = tiles > tiles_moved_in(time_for_trial(self.whole.time));
        let could_pay = tiles < tiles_moved_in(self.time_at_stake(request.generations_left));
        is_too_slow_to_copy && could_pay && !request.setup.pace.is_watched
    }

    /// The copy may take all the time that `tiles` promises to save.
    fn challenge_after_preview(&self, rate: f64, request: &StepRequest<'_>) -> Option<Challenge> {
        let speed_up = rate / self.recent.rate();
        (speed_up > BOUNDED_MARGIN).then(|| {
            let at_stake = self.time_at_stake(request.generations_left);
            let saved = at_stake.mul_f64(1.0 - speed_up.recip());
            self.bounded_challenge(EngineKind::Tiles, saved)
        })
    }

    fn challenge_by_gpu(&self, size: Size, request: &StepRequest<'_>) -> Option<Challenge> {
        let rate = self.recent.rate();
        let mut at_stake = self.whole.time;
        if !self.has_tried_gpu {
            at_stake = self.time_at_stake(request.generations_left);
            if at_stake < DEVICE_SETUP_TIME {
                return None;
            }
        }
        let allocating = Duration::from_secs_f64(size.area() as f64 * SECONDS_PER_ALLOCATED_CELL);
        let for_copy = time_for_trial(at_stake).checked_sub(allocating + BOUNDED_RACING_TIME)?;
        let mut challenge = self.bounded_challenge(EngineKind::Gpu, for_copy);
        if request.setup.pace.draws_from_gpu(request.rule) {
            challenge.rate_to_beat = rate;
        }
        Some(challenge)
    }

    fn bounded_challenge(&self, rival: EngineKind, time_for_copy: Duration) -> Challenge {
        Challenge {
            rival,
            rate_to_beat: BOUNDED_MARGIN * self.recent.rate(),
            most_tiles: tiles_moved_in(time_for_copy),
            warm_up_generations: WARM_UP_GENERATIONS,
            racing_time: BOUNDED_RACING_TIME,
        }
    }
}

fn time_for_trial(stepping: Duration) -> Duration {
    let mut share = TRIALS_SHARE;
    share.add_main_work(stepping);
    share.balance()
}

fn tiles_moved_in(time: Duration) -> u64 {
    (time.as_secs_f64() / SECONDS_PER_TILE) as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::CellEdit;
    use crate::engine::board::choice::build;
    use crate::life::{Density, Progress, Soup};

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    fn selector_after(generations: u64, time: Duration) -> Selector {
        let mut selector = Selector::with_interval(FIRST_INTERVAL);
        selector.record(generations, time);
        selector
    }

    fn challenge_by_gpu(
        selector: &Selector,
        side: u32,
        generations_left: u64,
    ) -> Option<Challenge> {
        let request = StepRequest {
            rule: Rule::LIFE,
            topology: Topology::Wrap(Size::square(side)),
            setup: &Setup::default(),
            generations_left,
            progress: &Progress::default(),
        };
        selector.challenge_to(EngineKind::Tiles, &request)
    }

    #[test]
    fn the_time_between_trials_doubles_up_to_a_limit() {
        let mut selector = Selector::with_interval(FIRST_INTERVAL);
        let mut trials_at = Vec::new();
        for tick in 1..=30 {
            selector.record(1, Duration::from_millis(100));
            if selector.is_interval_over() {
                trials_at.push(tick);
                selector.start_longer_interval(Pace {
                    patience: Duration::from_millis(25),
                    ..Pace::BATCH
                });
            }
        }
        assert_eq!(trials_at, [1, 3, 7, 15, 23]);
    }

    #[test]
    fn a_trial_does_not_move_the_runs_progress_bar() {
        let setup = Setup::default();
        let progress = Progress::default();
        let request = StepRequest {
            rule: Rule::LIFE,
            topology: Topology::Plane,
            setup: &setup,
            generations_left: 8,
            progress: &progress,
        };
        let mut tiles = build(
            EngineKind::Tiles,
            Rule::LIFE,
            Topology::Plane,
            &setup,
            &progress,
        )
        .unwrap();
        let soup = Soup {
            seed: 1,
            density: Density::HALF,
            area: Size::square(256).centred(),
        };
        tiles.edit(CellEdit::Fill(soup), &progress).unwrap();
        progress.report(1.0, 7.0);

        // So slow an engine loses to any rival.
        let mut selector = selector_after(1, seconds(1000));
        let winner = selector.hold_trial_if_due(tiles.as_mut(), &request);
        assert!(winner.unwrap().is_some());
        assert_eq!(progress.fraction(), 1.0 / 7.0);
    }

    #[test]
    fn a_rival_must_be_clearly_faster() {
        let selector = selector_after(2000, seconds(2));
        let challenge = selector.challenge_on_plane(EngineKind::Tiles, 1 << 40);
        assert_eq!(challenge.rate_to_beat, 1300.0);
    }

    #[test]
    fn an_engine_in_the_middle_of_a_step_is_credited_with_the_whole_run() {
        let selector = selector_after(0, seconds(1));
        let challenge = selector.challenge_on_plane(EngineKind::Hashlife, 15_000);
        assert_eq!(challenge.rate_to_beat, 13_000.0);
    }

    #[test]
    fn a_bounded_board_is_judged_by_the_end_of_its_interval() {
        let mut selector = Selector::with_interval(seconds(8));
        for generations in [1, 1, 1, 1, 1, 50, 50, 50] {
            selector.record(generations, seconds(1));
        }
        let challenge = selector.challenge_to_gpu(Rule::LIFE, Pace::BATCH).unwrap();
        assert_eq!(challenge.rate_to_beat.floor(), 57.0);
    }

    #[test]
    fn the_gpu_is_opened_only_for_a_long_run_however_quick_its_generations() {
        let slow = selector_after(500, seconds(1) / 2);
        assert!(challenge_by_gpu(&slow, 64, 500).is_none());
        assert!(challenge_by_gpu(&slow, 64, u64::MAX).is_some());
        let quick = selector_after(500_000, seconds(1) / 2);
        assert!(challenge_by_gpu(&quick, 64, u64::MAX).is_some());
    }

    #[test]
    fn a_vast_board_is_not_allocated_on_the_gpu_for_the_sake_of_a_gun() {
        let selector = selector_after(5000, seconds(5));
        assert!(challenge_by_gpu(&selector, 100_000, 5000).is_none());
    }

    #[test]
    fn a_huge_board_leaves_the_gpu_only_after_a_long_run_that_nobody_watches() {
        let may_copy_huge_board = |time, pace| {
            let challenge = selector_after(1, time).challenge_to_gpu(Rule::LIFE, pace);
            challenge.unwrap().most_tiles >= 1 << 20
        };
        assert!(!may_copy_huge_board(seconds(10), Pace::BATCH));
        assert!(may_copy_huge_board(seconds(60), Pace::BATCH));
        assert!(!may_copy_huge_board(seconds(1 << 30), Pace::INTERACTIVE));
    }

    /// The seconds of a run of 100,000 generations that never settles, on a clock of its own. The
    /// rates are the GPU's and the CPU's, in cell updates a second.
    fn simulated_auto(side: u32, rates: [f64; 2]) -> f64 {
        const GENERATIONS: u64 = 100_000;
        const PREVIEW_SECONDS: f64 = 0.01;
        let size = Size::square(side);
        let tiles = size.area() >> (2 * TILE_LEVEL);
        let rate_of = |kind| rates[usize::from(kind == EngineKind::Tiles)] / size.area() as f64;
        let starts_on_gpu = tiles >= super::super::choice::FEWEST_TILES_FOR_GPU;
        let mut running = if starts_on_gpu {
            EngineKind::Gpu
        } else {
            EngineKind::Tiles
        };
        let mut selector = Selector::with_interval(FIRST_INTERVAL);
        let mut clock = 0.0;
        let mut generations_left = GENERATIONS;
        while generations_left > 0 {
            let slice = (rate_of(running) / 50.0)
                .ceil()
                .min(generations_left as f64);
            let time = slice / rate_of(running);
            selector.record(slice as u64, Duration::from_secs_f64(time));
            clock += time;
            generations_left -= slice as u64;
            if !selector.is_interval_over() {
                continue;
            }
            let request = StepRequest {
                rule: Rule::LIFE,
                topology: Topology::Wrap(size),
                setup: &Setup::default(),
                generations_left,
                progress: &Progress::default(),
            };
            let preview = || {
                clock += PREVIEW_SECONDS;
                Ok(rate_of(EngineKind::Tiles))
            };
            let challenge = selector.best_challenge(running, &request, preview).unwrap();
            if let Some(challenge) = challenge.filter(|challenge| tiles <= challenge.most_tiles) {
                clock += tiles as f64 * SECONDS_PER_TILE + challenge.racing_time.as_secs_f64();
                selector.has_tried_gpu = true;
                if rate_of(challenge.rival) > challenge.rate_to_beat {
                    running = challenge.rival;
                }
            }
            selector.start_longer_interval(Pace::BATCH);
        }
        clock
    }

    /// Opening the GPU is left out, since the run that is fixed on it pays for that too.
    #[test]
    fn on_simulated_machines_a_long_run_is_within_a_fifth_of_the_better_engine() {
        const EIGHT_CORES: f64 = 1e12;
        let gpus = [
            ("an H100", 31e12),
            ("a laptop's card", 5e12),
            ("an integrated GPU", 0.8e12),
            ("an old one", 0.2e12),
            ("lavapipe", 0.07e12),
        ];
        for (name, gpu_rate) in gpus {
            for side in [16384, 65536] {
                let updates = 1e5 * f64::from(side).powi(2);
                let best = updates / f64::max(gpu_rate, EIGHT_CORES);
                let ratio = simulated_auto(side, [gpu_rate, EIGHT_CORES]) / best;
                assert!(ratio < 1.2, "{name}, {side}²: {ratio}");
            }
        }
    }
}
