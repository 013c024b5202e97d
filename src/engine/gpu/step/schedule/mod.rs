//! Chooses each *batch* of passes: its method, and how many go in one submission. Both follow from
//! what the last batches took, so no adapter's speed or latency is written here. Nothing here
//! touches a device.
//!
//! ```text
//!   plan ──▶ note_sent ──▶ plan ──▶ note_sent ──▶ learn ──▶ plan ──▶ note_sent ──▶ learn ...
//!   └── batch 1 ──┘        └── batch 2 ──┘        batch 1                          batch 2
//! ```
//!
//! A batch is planned while the one before it runs. The method changes when another is expected to
//! be quicker. One that is only in doubt gets a short *trial* now and then. A trial is real
//! stepping, so it costs only what that method is slower by.

mod awake;
mod choice;
#[cfg(test)]
mod simulation;
mod sizing;
mod timing;

use super::method::Method;
use crate::host::{Duration, TimeShare};
use awake::AwakeBlocks;
use timing::{MethodTimes, Timing};

/// Cell updates a second that even the slowest adapter of each kind reaches. They size the batches
/// of a method until it has been timed.
pub const CAUTIOUS_RATE: f64 = 2e11;
pub const CAUTIOUS_SOFTWARE_RATE: f64 = 5e9;

/// A shorter batch is hard to time, and is over before the next has been encoded.
const SHORTEST_BATCH: Duration = Duration::from_millis(1);
const TRIALS_SHARE: TimeShare = TimeShare::one_in(24);
const GENERATIONS_BETWEEN_SAMPLES: u64 = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ListPolicy {
    #[default]
    WhenQuicker,
    /// For the tests, which must not depend on times: only the first listed method.
    #[cfg_attr(not(feature = "internals"), expect(dead_code))]
    Always,
    /// Likewise: only dense passes.
    #[cfg_attr(not(feature = "internals"), expect(dead_code))]
    Never,
    /// Likewise: each method in turn, for a few batches.
    #[cfg_attr(not(feature = "internals"), expect(dead_code))]
    InTurns,
}

/// What a schedule is for.
#[derive(Clone, Copy)]
pub struct ScheduleLimits {
    pub block_count: u64,
    /// The most passes that one submission can hold.
    pub most_passes: usize,
    /// How long a submission should take.
    pub slice: Duration,
    pub cautious_rate: f64,
    pub policy: ListPolicy,
}

/// Passes of one method that go in one submission, or else one pass that goes in several.
#[derive(Clone, Debug)]
pub struct Batch {
    pub method: Method,
    /// The generations of each. There is at least one.
    pub passes: Vec<u32>,
    pub parts: u32,
    /// The dense pass after which the blocks are sampled.
    pub sampled_pass: Option<usize>,
    pub expected: Duration,
    /// Its last list shows what is really awake.
    counts_awake: bool,
    /// It is the few short passes that end a longer run, whose time says little of the method.
    is_remainder: bool,
    /// The generations of all the batches before it.
    start: u64,
}

impl Batch {
    pub fn generations(&self) -> u64 {
        self.passes.iter().copied().map(u64::from).sum()
    }
}

/// What came back from the device with a batch.
pub enum BatchReport {
    /// The blocks of each listed pass.
    Lists(Vec<u64>),
    /// About how many blocks are awake.
    Sample(u64),
    Nothing,
}

pub struct Schedule {
    limits: ScheduleLimits,
    /// The dense method, and then the listed ones.
    methods: Vec<MethodTimes>,
    /// That of the last batch.
    current: Method,
    /// It is not left until it has shown its speed.
    is_on_trial: bool,
    /// Its batches end before they are waited for, so it has to be timed by waiting at once.
    needs_timing: bool,
    trials: TimeShare,
    awake: AwakeBlocks,
    /// The longest listed pass that the marks on the device allow.
    reach: u32,
    /// The last batch reached the generation that was asked for.
    is_at_stop: bool,
    last_passes: usize,
    batches_sent: usize,
    generations_sent: u64,
    next_sample: u64,
    stepping_time: Duration,
    /// How long the display may keep the next batch from being sent.
    pub present_time: Duration,
}

impl Schedule {
    /// For an empty board.
    pub fn new(dense: Method, listed: &[Method], limits: ScheduleLimits) -> Self {
        let times_of = |&method: &Method| MethodTimes::new(method, limits.cautious_rate);
        Self {
            limits,
            methods: [dense].iter().chain(listed).map(times_of).collect(),
            current: dense,
            is_on_trial: false,
            needs_timing: false,
            trials: TRIALS_SHARE,
            awake: AwakeBlocks::none_of(limits.block_count),
            reach: u32::MAX,
            is_at_stop: true,
            last_passes: 0,
            batches_sent: 0,
            generations_sent: 0,
            next_sample: 0,
            stepping_time: Duration::ZERO,
            present_time: Duration::ZERO,
        }
    }

    pub fn methods(&self) -> impl Iterator<Item = Method> {
        self.methods.iter().map(|times| times.method)
    }

    pub fn last_method(&self) -> Method {
        self.current
    }

    fn times_of(&self, method: Method) -> &MethodTimes {
        let found = self.methods.iter().find(|times| times.method == method);
        found.expect("a batch is planned only for one of the methods")
    }

    pub fn change_dense(&mut self, method: Method) {
        self.methods[0].change_to(method);
        if !self.current.is_listed() {
            self.current = method;
        }
    }

    pub fn drop_listed(&mut self, method: Method) {
        self.methods.retain(|times| times.method != method);
        if self.current == method {
            self.current = self.methods[0].method;
        }
    }

    /// The time of a full dense pass, once that is well known.
    pub fn dense_pass_seconds(&self) -> Option<f64> {
        let times = Some(&self.methods[0]).filter(|times| times.is_accurate())?;
        Some(times.pass_seconds(self.awake.total))
    }

    /// Whether every block sleeps, so that no pass is needed to reach any generation.
    pub fn is_asleep(&self) -> bool {
        self.awake.is_none()
    }

    /// Nothing may be in flight.
    pub fn note_edit(&mut self, blocks: u64) {
        self.awake.note_edit(blocks);
        self.next_sample = 0;
    }

    pub fn note_all_woken(&mut self) {
        self.awake.note_all_woken();
    }
}

/// Learning how the batches went.
impl Schedule {
    /// `most` is what the batch was planned for.
    pub fn note_sent(&mut self, batch: &Batch, most: u64) {
        if batch.method != self.current {
            self.begin_trial(batch.method);
        }
        if batch.method.is_listed() {
            self.awake.note_listed_passes(&batch.passes);
            self.reach = batch.method.reach();
        } else {
            self.awake.note_dense_passes();
            self.reach = u32::MAX;
        }
        if !batch.is_remainder {
            self.last_passes = batch.passes.len();
        }
        self.batches_sent += 1;
        self.generations_sent += batch.generations();
        self.is_at_stop = batch.generations() == most;
        if batch.sampled_pass.is_some() {
            self.next_sample = self.generations_sent + GENERATIONS_BETWEEN_SAMPLES;
        }
    }

    fn begin_trial(&mut self, method: Method) {
        let cost = self.cost_of_trying(method) + 2 * SHORTEST_BATCH;
        // The very first batch takes the place of no other.
        if self.batches_sent > 0 {
            self.trials.restart_owing(cost);
        }
        self.current = method;
        self.is_on_trial = true;
        self.with_times(method, MethodTimes::forget);
    }

    /// It does nothing for a method that has been dropped or changed.
    fn with_times(&mut self, method: Method, change: impl FnOnce(&mut MethodTimes)) {
        if let Some(times) = self.methods.iter_mut().find(|times| times.method == method) {
            change(times);
        }
    }

    /// Takes note of a batch that has ended. `time` is None if it could not be timed.
    pub fn learn(&mut self, batch: &Batch, time: Option<Duration>, report: &BatchReport) {
        match report {
            BatchReport::Lists(lengths) if batch.counts_awake => {
                let last_pass = u64::from(batch.passes[batch.passes.len() - 1]);
                let listed_at = batch.start + batch.generations() - last_pass;
                let age = self.generations_sent - listed_at;
                self.awake.note_list(lengths[lengths.len() - 1], age);
            }
            &BatchReport::Sample(blocks) => self.awake.note_sample(blocks),
            BatchReport::Lists(_) | BatchReport::Nothing => {}
        }
        self.needs_timing = time.is_none() && !self.times_of(self.current).is_timed();
        let Some(time) = time else {
            return;
        };
        self.stepping_time += time;
        self.trials.add_main_work(time);
        if batch.is_remainder {
            return;
        }
        if self.is_on_trial && batch.method == self.current {
            // The first batches of a trial are the worst guide to the method's speed.
            self.with_times(batch.method, MethodTimes::forget);
        }
        self.learn_time(batch, time, report);
        // A batch that a cautious guess has cut short takes little more than the time to send it.
        let was_cut_short = time * 2 < batch.expected && batch.expected * 2 > SHORTEST_BATCH;
        let has_shown_speed = !was_cut_short && (batch.counts_awake || !batch.method.is_listed());
        if batch.method == self.current && has_shown_speed {
            self.is_on_trial = false;
        }
    }

    /// As `learn`, for a batch whose result was not kept.
    pub fn learn_time(&mut self, batch: &Batch, time: Duration, report: &BatchReport) {
        let method = batch.method;
        let weights = batch.passes.iter().map(|&length| method.weight_of(length));
        let full_passes: f64 = weights.clone().sum();
        let blocks = match report {
            BatchReport::Lists(lengths) => {
                let weighted = weights
                    .zip(lengths)
                    .map(|(weight, &blocks)| weight * blocks as f64);
                weighted.sum::<f64>() / full_passes
            }
            _ if method.is_listed() => return,
            _ => self.awake.total as f64,
        };
        let timing = Timing {
            blocks: blocks.max(1.0),
            seconds: time.as_secs_f64() / full_passes,
            is_accurate: batch.passes[0] == method.shape.generations && time >= SHORTEST_BATCH / 2,
        };
        self.with_times(method, |times| times.add(timing));
        let timed = self.times_of(self.current).clone();
        for times in &mut self.methods {
            times.guess_from(&timed);
        }
    }
}
