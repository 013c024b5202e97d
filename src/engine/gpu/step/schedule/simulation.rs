//! The schedule on simulated devices, each with a clock of its own.
//!
//! The H100's dense rate is an H200's measured one. All the other figures are plausible guesses,
//! which the schedule is never told.

use super::sizing::LONGEST_SUBMISSION;
use super::*;
use crate::engine::gpu::device::{FakeDevice, Flight, PacedDevice};
use crate::engine::gpu::step::Variant;

const BLOCK_CELLS: u64 = 4096;
const ASH: u64 = 30_000;
/// What the host takes to encode a dispatch, and to submit a batch.
const ENCODING: Duration = Duration::from_micros(3);
const SUBMITTING: Duration = Duration::from_micros(100);

/// A pass takes `latency`, and then its cells go at `rate`.
#[derive(Clone, Copy)]
struct MethodSpeed {
    method: Method,
    latency: f64,
    rate: f64,
}

#[derive(Clone)]
struct Card {
    name: &'static str,
    cautious_rate: f64,
    /// The dense method first.
    speeds: Vec<MethodSpeed>,
}

/// The speeds are microseconds of latency, and cell updates a second.
fn card(name: &'static str, dense: &str, strips: u32, speeds: &[(f64, f64)]) -> Card {
    let methods = [
        Method::dense(dense.parse().unwrap()),
        Method::listed(Variant::Plain, strips, 1),
        Method::listed(Variant::Patch, 15, 1),
    ];
    let speed = |(method, &(microseconds, rate))| MethodSpeed {
        method,
        latency: microseconds * 1e-6,
        rate,
    };
    Card {
        name,
        cautious_rate: CAUTIOUS_RATE,
        speeds: methods.into_iter().zip(speeds).map(speed).collect(),
    }
}

fn h100() -> Card {
    let speeds = [(25.0, 31e12), (30.0, 14e12), (16.0, 6e12)];
    card("an H100", "subgroup,8,4,384", 7, &speeds)
}

fn cards() -> [Card; 4] {
    let laptop = [(30.0, 5e12), (35.0, 2.4e12), (20.0, 1e12)];
    let integrated = [(40.0, 0.8e12), (60.0, 0.35e12), (50.0, 0.2e12)];
    let lavapipe = [(50.0, 70e9), (100.0, 45e9)];
    [
        h100(),
        card("a laptop's card", "subgroup,8,4,256", 7, &laptop),
        card("an integrated GPU", "subgroup,4,2,128", 3, &integrated),
        Card {
            cautious_rate: CAUTIOUS_SOFTWARE_RATE,
            ..card("lavapipe", "plain,16,4,512", 7, &lavapipe)
        },
    ]
}

impl MethodSpeed {
    fn pass_seconds(self, blocks: u64, generations: u32) -> f64 {
        let updates = blocks * BLOCK_CELLS * u64::from(self.method.shape.generations);
        self.latency + updates as f64 / self.rate * self.method.weight_of(generations)
    }
}

/// The share of the blocks that are awake at a generation.
type Activity = fn(u64) -> f64;

fn soup(generation: u64) -> f64 {
    const PULSARS: f64 = 0.005;
    let burning = (-((generation as f64 / 3200.0).powf(1.5))).exp();
    (burning + PULSARS).min(1.0)
}

fn never_settling(_: u64) -> f64 {
    1.0
}

fn gun(generation: u64) -> f64 {
    1e-4 + generation as f64 * 1e-7
}

/// A board at rest, until something blows up all at once.
fn explosion(generation: u64) -> f64 {
    let radius = generation.saturating_sub(ASH / 2) as f64;
    ((2.0 * radius + 1.0) / 65536.0).powi(2).min(1.0)
}

struct Run {
    card: Card,
    activity: Activity,
    schedule: Schedule,
    flight: Flight<(Duration, Option<(Batch, BatchReport)>), FakeDevice>,
    generation: u64,
    full_passes: u32,
    batch_time: Option<Duration>,
    /// The host cannot submit for this long at each batch.
    present_time: Duration,
    /// Each batch takes this much longer, as it does behind a frame.
    delay: Duration,
    idle_starts: u32,
    longest: Duration,
}

impl Run {
    fn new(card: &Card, side: u64, activity: Activity, slice: Duration) -> Self {
        let limits = ScheduleLimits {
            block_count: side * side / BLOCK_CELLS,
            most_passes: 256,
            slice,
            cautious_rate: card.cautious_rate,
            policy: ListPolicy::WhenQuicker,
        };
        let mut card = card.clone();
        // A small board has too few strips, so on a real GPU its dense passes are of patches too.
        if let (..=2048, Some(&patches)) = (side, card.speeds.get(2)) {
            card.speeds[0] = MethodSpeed {
                method: Method::dense("patch,16,1,96".parse().unwrap()),
                latency: 0.75 * patches.latency,
                rate: 1.5 * patches.rate,
            };
        }
        let methods: Vec<Method> = card.speeds.iter().map(|speed| speed.method).collect();
        let mut run = Self {
            card,
            activity,
            schedule: Schedule::new(methods[0], &methods[1..], limits),
            flight: Flight::new(FakeDevice::default()),
            generation: 0,
            full_passes: 0,
            batch_time: Some(Duration::ZERO),
            present_time: Duration::ZERO,
            delay: Duration::ZERO,
            idle_starts: 0,
            longest: Duration::ZERO,
        };
        run.schedule.note_edit(run.awake_at(0));
        run
    }

    fn total(&self) -> u64 {
        self.schedule.limits.block_count
    }

    fn awake_at(&self, generation: u64) -> u64 {
        ((self.activity)(generation) * self.total() as f64).ceil() as u64
    }

    /// Gives the device's time and its report.
    fn execute(&mut self, batch: &Batch) -> (Duration, BatchReport) {
        let is_its_own = |speed: &&MethodSpeed| speed.method == batch.method;
        let speed = *self.card.speeds.iter().find(is_its_own).unwrap();
        let mut seconds = 0.0;
        let mut lengths = Vec::new();
        for &length in &batch.passes {
            let takes_all = !batch.method.is_listed() || self.full_passes > 0;
            let blocks = if takes_all {
                self.total()
            } else {
                self.awake_at(self.generation)
            };
            self.full_passes = if batch.method.is_listed() {
                self.full_passes.saturating_sub(1)
            } else {
                2
            };
            seconds += speed.pass_seconds(blocks, length);
            lengths.push(blocks);
            self.generation += u64::from(length);
        }
        let report = match batch.sampled_pass {
            _ if batch.method.is_listed() => BatchReport::Lists(lengths),
            Some(_) => BatchReport::Sample(self.awake_at(self.generation)),
            None => BatchReport::Nothing,
        };
        (Duration::from_secs_f64(seconds) + self.delay, report)
    }

    fn send_batch(&mut self, most: u64) {
        self.schedule.present_time = self.present_time;
        let batch = self.schedule.plan(self.schedule.choose(most), most);
        let (time, report) = self.execute(&batch);
        self.schedule.note_sent(&batch, most);
        let encoding = SUBMITTING + 2 * ENCODING * batch.passes.len() as u32;
        let (parts, expected) = (batch.parts, batch.expected);
        let mut ending = Some((batch, report));
        for part in 1..=parts {
            self.flight.device().idle(encoding.max(self.present_time));
            self.idle_starts += u32::from(self.flight.has_run_dry());
            self.longest = self.longest.max(time / parts);
            let finish = self.flight.device().submit(time / parts);
            let note = (expected / parts, ending.take_if(|_| part == parts));
            self.flight.add(finish, note);
            while self
                .schedule
                .has_enough_in_flight(self.flight.notes().map(|note| note.0))
                || self.flight.has_oldest_finished()
            {
                self.wait_for_oldest();
            }
        }
    }

    fn wait_for_oldest(&mut self) {
        let (expected, _) = *self.flight.notes().next().unwrap();
        let landed = self.flight.wait_for_oldest(expected / 2).unwrap().unwrap();
        self.batch_time = self.batch_time.zip(landed.time).map(|(a, b)| a + b);
        if let (_, Some((batch, report))) = landed.note {
            let time = self.batch_time.replace(Duration::ZERO);
            self.schedule.learn(&batch, time, &report);
        }
    }

    fn send_until(&mut self, generation: u64, end: u64) {
        while self.generation < generation {
            self.send_batch(end - self.generation);
        }
    }

    fn step_and_wait(&mut self, generations: u64) {
        let stop = self.generation + generations;
        self.send_until(stop, stop);
        while self.flight.notes().next().is_some() {
            self.wait_for_oldest();
        }
    }

    /// Runs to `ASH`, waiting for the device at each stop, and gives the seconds.
    fn seconds_with_stops(&mut self, every: u64) -> f64 {
        let start = self.flight.device().now();
        while self.generation < ASH {
            self.step_and_wait(every.min(ASH - self.generation));
        }
        (self.flight.device().now() - start).as_secs_f64()
    }

    /// The time of the run if each generation had its quickest method, and changes cost nothing.
    /// No fixed choice can do better.
    fn best_seconds(&self) -> f64 {
        let generation_seconds = |speed: &MethodSpeed, generation| {
            let blocks = if speed.method.is_listed() {
                self.awake_at(generation)
            } else {
                self.total()
            };
            let length = speed.method.shape.generations;
            speed.pass_seconds(blocks, length) / f64::from(length)
        };
        let best_at = |generation| {
            let all = self.card.speeds.iter();
            all.map(|speed| generation_seconds(speed, generation))
                .fold(f64::INFINITY, f64::min)
        };
        (0..ASH).step_by(10).map(best_at).sum::<f64>() * 10.0
    }
}

const BATCH_SLICE: Duration = Duration::from_millis(20);
const WINDOW_SLICE: Duration = Duration::from_millis(6);

#[test]
fn every_run_is_within_a_fifth_of_the_best_choice_for_each_generation() {
    let activities: [(&str, Activity); 3] =
        [("soup", soup), ("fire", never_settling), ("gun", gun)];
    let mut failures = Vec::new();
    for card in cards() {
        for side in [1024, 4096, 16384, 65536] {
            for (name, activity) in activities {
                let mut run = Run::new(&card, side, activity, BATCH_SLICE);
                let ratio = run.seconds_with_stops(ASH) / run.best_seconds();
                let line = format!("{}, {side}² {name}: {ratio:.2}", card.name);
                println!("{line}");
                failures.extend((ratio > 1.2).then_some(line));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn odd_stops_cost_little_more_than_round_ones() {
    for card in cards() {
        let seconds = |every| Run::new(&card, 16384, soup, BATCH_SLICE).seconds_with_stops(every);
        for every in [101, 125, 250] {
            let ratio = seconds(every) / seconds(128);
            assert!(ratio < 1.5, "{} every {every}: {ratio}", card.name);
        }
    }
}

#[test]
fn a_board_that_steps_one_generation_at_a_time_finds_out_that_it_has_settled() {
    let mut run = Run::new(&h100(), 65536, soup, WINDOW_SLICE);
    run.seconds_with_stops(1);
    assert!(run.schedule.current.is_listed());
}

#[test]
fn single_steps_that_waited_for_frames_do_not_rule_out_a_method_at_full_speed() {
    for card in cards() {
        for steps in (1..40).step_by(2) {
            let mut run = Run::new(&card, 16384, never_settling, WINDOW_SLICE);
            run.delay = Duration::from_millis(3);
            for _ in 0..steps {
                run.step_and_wait(1);
            }
            run.delay = Duration::ZERO;
            let ratio = run.seconds_with_stops(480) / run.best_seconds();
            assert!(ratio < 1.3, "{} after {steps}: {ratio}", card.name);
        }
    }
}

#[test]
fn a_first_pass_that_waited_for_the_compiler_does_not_rule_out_dense_passes() {
    let [.., lavapipe] = cards();
    let mut run = Run::new(&lavapipe, 2048, never_settling, WINDOW_SLICE);
    run.delay = Duration::from_millis(500);
    run.step_and_wait(1);
    run.delay = Duration::ZERO;
    // The window looks ahead by a listed pass, which so gets a time.
    let look = run.schedule.plan_one(lavapipe.speeds[1].method, 7);
    let time = lavapipe.speeds[1].pass_seconds(run.total(), 7);
    let lists = BatchReport::Lists(vec![run.total()]);
    run.schedule
        .learn_time(&look, Duration::from_secs_f64(time), &lists);

    let ratio = run.seconds_with_stops(480) / run.best_seconds();
    assert!(ratio < 1.2, "{ratio}");
}

#[test]
fn a_run_of_no_generations_keeps_the_method() {
    for card in cards() {
        let mut run = Run::new(&card, 16384, soup, BATCH_SLICE);
        while run.generation < ASH {
            run.step_and_wait(1000);
            assert_eq!(run.schedule.choose(0), run.schedule.current);
        }
    }
}

#[test]
fn the_queue_never_runs_dry_in_steady_stepping() {
    for card in cards() {
        for side in [1024, 16384, 65536] {
            let mut run = Run::new(&card, side, soup, BATCH_SLICE);
            run.send_until(1000, u64::MAX);
            run.idle_starts = 0;
            run.send_until(ASH, u64::MAX);
            assert_eq!(run.idle_starts, 0, "{}, {side}²", card.name);
        }
    }
}

#[test]
fn presents_that_each_take_a_refresh_leave_the_device_busy() {
    let seconds = |present_time| {
        let mut run = Run::new(&h100(), 65536, never_settling, WINDOW_SLICE);
        run.present_time = present_time;
        run.seconds_with_stops(ASH)
    };
    let ratio = seconds(Duration::from_secs(1) / 60) / seconds(Duration::ZERO);
    assert!(ratio < 1.1, "{ratio}");
}

#[test]
fn no_submission_is_long_even_when_activity_spreads_at_the_speed_of_light() {
    for card in cards() {
        let mut run = Run::new(&card, 65536, explosion, BATCH_SLICE);
        run.seconds_with_stops(ASH);
        assert!(
            run.longest <= LONGEST_SUBMISSION,
            "{}: {:?}",
            card.name,
            run.longest
        );
    }
}

#[test]
fn a_large_paste_on_a_quiet_board_makes_no_long_submission() {
    for card in cards() {
        let mut run = Run::new(&card, 65536, gun, WINDOW_SLICE);
        run.seconds_with_stops(ASH);
        run.activity = |_| 0.2;
        run.schedule.note_edit(run.awake_at(0));
        run.longest = Duration::ZERO;
        run.send_until(ASH + 1000, u64::MAX);
        assert!(
            run.longest < 2 * WINDOW_SLICE,
            "{}: {:?}",
            card.name,
            run.longest
        );
    }
}
