//! Advances a board, by the batches that its schedule plans. It sends a batch while the one before
//! still runs, and reads what each reports only once it has ended, so the device need never wait.

use super::compile::StepShaders;
use super::kernel::Kernel;
use super::method::{Method, MethodPasses, PassKind};
use super::pass::{BatchWork, PassOutput, PassPart};
use super::schedule::{
    Batch, BatchReport, CAUTIOUS_RATE, CAUTIOUS_SOFTWARE_RATE, ListPolicy, Schedule, ScheduleLimits,
};
use crate::engine::gpu::activity::{BlockActivity, BlockSampler, ListHeader};
use crate::engine::gpu::device::{Commands, Download, Flight, Staging};
use crate::engine::gpu::storage::Textures;
use crate::engine::{ACTIVITY_GENERATIONS, Upcoming};
use crate::host::Duration;
use crate::life::{Error, ErrorKind, Progress, Result};
use std::sync::Arc;

/// In a run this long a soup may settle, so every method is compiled before it.
const LONG_RUN: u64 = 2048;

/// What the device has been given to do.
#[derive(Clone, Copy, Debug, Default)]
pub struct StepCounts {
    /// The blocks of every pass.
    pub blocks: u64,
    /// The same, each times the generations of its pass.
    pub block_generations: u64,
    pub listed_generations: u64,
    pub listed_dispatches: u64,
    pub submissions: u64,
    /// The submissions that found the device with no stepping left to do.
    pub idle_starts: u64,
}

/// A submission that is in flight.
struct Sent {
    expected: Duration,
    /// Present if it is the last of its batch.
    ending: Option<BatchEnding>,
}

struct BatchEnding {
    batch: Batch,
    output: PassOutput,
    /// Of its lists or its sample.
    headers: Option<Download<ListHeader>>,
}

pub struct Stepper {
    textures: Arc<Textures>,
    /// For the dense method, and then the listed ones.
    shaders: Vec<StepShaders>,
    sampler: BlockSampler,
    schedule: Schedule,
    flight: Flight<Sent>,
    /// Of the parts that have ended of the oldest batch; None if one of them could not be timed.
    batch_time: Option<Duration>,
    dense_time: Duration,
    counts: StepCounts,
}

impl Stepper {
    /// `slice` is how long a submission should take. A stepper that replaces another knows nothing
    /// of what sleeps, so `BlockActivity` must be told to forget the back side.
    pub fn new(
        textures: &Arc<Textures>,
        dense: Kernel,
        listed: &[Method],
        slice: Duration,
        policy: ListPolicy,
    ) -> Result<Self> {
        let Textures { gpu, layout, .. } = &**textures;
        let limits = ScheduleLimits {
            block_count: layout.block_count(),
            most_passes: layout.most_rounds() as usize,
            slice,
            cautious_rate: if gpu.is_software() {
                CAUTIOUS_SOFTWARE_RATE
            } else {
                CAUTIOUS_RATE
            },
            policy,
        };
        let schedule = Schedule::new(dense.method, listed, limits);
        let shaders_of = |method| StepShaders::new(textures, Kernel { method, ..dense });
        Ok(Self {
            textures: textures.clone(),
            shaders: schedule.methods().map(shaders_of).collect(),
            sampler: BlockSampler::new(textures)?,
            schedule,
            flight: Flight::new(gpu.clone()),
            batch_time: Some(Duration::ZERO),
            dense_time: Duration::ZERO,
            counts: StepCounts::default(),
        })
    }

    pub fn dense_shaders(&self) -> &StepShaders {
        &self.shaders[0]
    }

    /// Takes another dense kernel, from the next batch on.
    pub fn change_dense(&mut self, shaders: StepShaders) {
        self.schedule.change_dense(shaders.kernel.method);
        self.shaders[0] = shaders;
    }

    /// The cell updates a second of the present dense kernel, once it has been well timed.
    pub fn dense_rate(&self) -> Option<f64> {
        let generations = self.shaders[0].kernel.method.shape.generations;
        let updates = self.textures.layout.size.area() as f64 * f64::from(generations);
        Some(updates / self.schedule.dense_pass_seconds()?)
    }

    /// The device's time in dense passes since this was last asked.
    pub fn take_dense_time(&mut self) -> Duration {
        std::mem::take(&mut self.dense_time)
    }

    /// The one for long lists comes first. It is an error if the driver has failed them all.
    pub fn listed_methods(&self) -> Result<Vec<Method>> {
        let listed: Vec<Method> = self
            .schedule
            .methods()
            .filter(|method| method.is_listed())
            .collect();
        if listed.is_empty() {
            let name = self.textures.gpu.name();
            let message = format!("no kernel for lists of blocks works on {name}");
            return Err(Error::new(ErrorKind::Device, message));
        }
        Ok(listed)
    }

    pub fn longest_submission(&self) -> Duration {
        self.flight.longest()
    }

    /// A listed batch is counted only once it has ended.
    pub fn counts(&self) -> StepCounts {
        self.counts
    }
}

/// Compiling.
impl Stepper {
    pub fn shaders_of(&mut self, method: Method) -> &mut StepShaders {
        let is_its_own = |shaders: &&mut StepShaders| shaders.kernel.method == method;
        let found = self.shaders.iter_mut().find(is_its_own);
        found.expect("each of the schedule's methods has its shaders")
    }

    /// The passes that some work would begin with now.
    pub fn passes_for(
        &mut self,
        activity: &mut BlockActivity,
        work: Upcoming,
    ) -> Result<Vec<MethodPasses>> {
        Ok(match work {
            Upcoming::Run(generations) => {
                self.note_changes(activity)?;
                let method = self.schedule.choose(generations);
                vec![MethodPasses::of_run(method, generations)]
            }
            Upcoming::AnyRun => Vec::from_iter(self.schedule.methods().map(MethodPasses::all)),
            // Having no method is an error only for whoever does look ahead.
            Upcoming::LookAhead => Vec::from_iter(self.look_ahead_method().map(|method| {
                let lengths = vec![self.look_ahead_length()];
                MethodPasses { method, lengths }
            })),
        })
    }

    /// The passes that a run is likely to come to, if they are worth compiling before it begins. A
    /// slow compiler would hold up the start with them.
    fn later_passes_for(&self, generations: u64) -> Vec<MethodPasses> {
        if generations < LONG_RUN || self.textures.gpu.profile.compiles_slowly {
            return Vec::new();
        }
        // A listed run may be left with any number of generations.
        let passes_of = |method: Method| match method.kind {
            PassKind::Listed => MethodPasses::all(method),
            PassKind::Dense => MethodPasses::of_run(method, generations),
        };
        self.schedule.methods().map(passes_of).collect()
    }

    /// Compiles and checks the kernels that some work is likely to need.
    pub fn compile_for(&mut self, activity: &mut BlockActivity, work: Upcoming) -> Result<()> {
        let Upcoming::Run(generations) = work else {
            let passes = self.passes_for(activity, work)?;
            return self.compile_each(&passes);
        };
        self.compile_each(&self.later_passes_for(generations))?;
        self.choose(activity, generations).map(drop)
    }

    fn compile_each(&mut self, passes: &[MethodPasses]) -> Result<()> {
        for MethodPasses { method, lengths } in passes {
            let outcome = self.shaders_of(*method).compile(lengths);
            self.keep_if_sound(*method, outcome)?;
        }
        Ok(())
    }

    /// The method for a run of `most` generations, with its kernels compiled.
    pub fn choose(&mut self, activity: &mut BlockActivity, most: u64) -> Result<Method> {
        self.note_changes(activity)?;
        loop {
            let method = self.schedule.choose(most);
            let outcome = self.shaders_of(method).compile_for(most);
            if self.keep_if_sound(method, outcome)? {
                return Ok(method);
            }
        }
    }

    /// The method of the last batch, if it could go on for `most` generations with no compiling.
    pub fn last_method_if_compiled(&mut self, most: u64) -> Option<Method> {
        let method = self.schedule.last_method();
        let shaders = self.shaders_of(method);
        let mut passes = method.passes_of(most);
        passes
            .all(|(length, _)| shaders.has(length))
            .then_some(method)
    }

    /// On a real GPU this is the patch kernel, which needs no compiling for another length.
    fn look_ahead_method(&self) -> Result<Method> {
        let listed = self.listed_methods()?;
        Ok(listed[listed.len() - 1])
    }

    fn look_ahead_length(&self) -> u32 {
        let rule = self.dense_shaders().kernel.rule;
        ACTIVITY_GENERATIONS.min(self.textures.layout.longest_pass(rule))
    }

    /// A board can do without a listed kernel that the driver cannot compile, or gets wrong. This
    /// says whether the method was kept.
    fn keep_if_sound(&mut self, method: Method, compiled: Result<()>) -> Result<bool> {
        match compiled {
            Err(error) if method.is_listed() && error.kind() == ErrorKind::Device => {
                log::warn!("{error}; going on without {method}");
                self.schedule.drop_listed(method);
                Ok(false)
            }
            outcome => outcome.map(|()| true),
        }
    }

    fn note_changes(&mut self, activity: &mut BlockActivity) -> Result<()> {
        let blocks_edited = activity.take_blocks_edited();
        if blocks_edited > 0 {
            // What is in flight would report the board as it was before.
            self.finish()?;
            self.schedule.note_edit(blocks_edited);
        }
        if activity.is_all_awake() {
            self.schedule.note_all_woken();
        }
        self.schedule.present_time = self.textures.gpu.present_time();
        Ok(())
    }
}

/// Sending batches.
impl Stepper {
    /// Advances by one batch of the method that `choose` has just given. Gives the generations that
    /// this made, which are at most `most`. After an error it made none.
    pub fn advance(
        &mut self,
        activity: &mut BlockActivity,
        method: Method,
        most: u64,
        progress: &Progress,
    ) -> Result<u64> {
        if self.schedule.is_asleep() {
            return self.skip(most);
        }
        let batch = self.schedule.plan(method, most);
        if !method.is_listed() {
            activity.mark_everything();
        }
        let sent = self.send(activity, &batch, PassOutput::Kept, progress);
        sent.inspect_err(|_| activity.forget_back_side())?;
        if method.is_listed() {
            activity.note_listed_pass();
        }
        self.schedule.note_sent(&batch, most);
        self.wait_for_room()?;
        Ok(batch.generations())
    }

    /// Each side of a board that is all asleep has one of its two phases.
    fn skip(&mut self, generations: u64) -> Result<u64> {
        if !generations.is_multiple_of(2) {
            let nothing = self.textures.gpu.encode("turn the sides", |_| Ok(()))?;
            let back = self.textures.front_side().other();
            self.textures.submit_and_show(nothing, back)?;
        }
        self.textures.gpu.check()?;
        Ok(generations)
    }

    /// Writes to the back side of each block that is awake what it will be a few generations later.
    /// The next pass overwrites those blocks anyway.
    pub fn look_ahead(&mut self, activity: &mut BlockActivity) -> Result<()> {
        self.note_changes(activity)?;
        let generations = self.look_ahead_length();
        let method = loop {
            let method = self.look_ahead_method()?;
            let compiled = self.shaders_of(method).get(generations).map(drop);
            if self.keep_if_sound(method, compiled)? {
                break method;
            }
        };
        let batch = self.schedule.plan_one(method, generations);
        self.send(activity, &batch, PassOutput::Scratch, &Progress::default())?;
        self.finish()
    }

    /// Runs full passes over every block, for timing. The board stays as it was.
    pub fn run_scratch(
        &mut self,
        activity: &mut BlockActivity,
        method: Method,
        passes: u64,
        progress: &Progress,
    ) -> Result<()> {
        activity.forget_back_side();
        self.note_changes(activity)?;
        let full_pass = method.shape.generations;
        let mut left = passes * u64::from(full_pass);
        while left > 0 {
            progress.check()?;
            let batch = if method.is_listed() {
                self.schedule.plan_one(method, full_pass)
            } else {
                self.schedule.plan(method, left)
            };
            self.send(activity, &batch, PassOutput::Scratch, progress)?;
            self.wait_for_room()?;
            left -= batch.generations();
        }
        self.finish()
    }

    /// A pass reads the front side and writes the back. A long one takes many submissions, between
    /// which the window can draw and the run can be cancelled: the front is whole all the while.
    /// Only the last submission of a kept batch turns the sides, and only once the device has
    /// accepted it. From there on nothing can fail but the device itself. So after any error but a
    /// loss the front is the generation that it was, and after success it is the new one.
    fn send(
        &mut self,
        activity: &BlockActivity,
        batch: &Batch,
        output: PassOutput,
        progress: &Progress,
    ) -> Result<()> {
        let shaders = self.shaders_of(batch.method);
        let bound = batch.passes.iter().map(|&length| shaders.get(length));
        let work = BatchWork {
            batch,
            output,
            shaders: bound.collect::<Result<_>>()?,
            kernel: shaders.kernel,
        };
        for index in 0..batch.parts {
            if index > 0 {
                self.wait_for_room()?;
                progress.check()?;
            }
            let count = batch.parts;
            self.send_part(activity, &work, PassPart { index, count })?;
        }
        Ok(())
    }

    fn send_part(
        &mut self,
        activity: &BlockActivity,
        work: &BatchWork<'_>,
        part: PassPart,
    ) -> Result<()> {
        let &BatchWork { batch, output, .. } = work;
        let textures = self.textures.clone();
        let gpu = &textures.gpu;
        // The report goes in the same submission, since a second one might have to wait for this.
        let header_count = work.rounds() as usize * textures.slabs.len();
        let has_report = part.is_last() && (batch.method.is_listed() || work.is_sampled());
        let staging = has_report.then(|| Staging::new(gpu, header_count));
        let staging = staging.transpose()?;
        let commands = gpu.encode("step", |encoder| {
            work.encode(activity, &self.sampler, part, encoder)?;
            if let Some(staging) = &staging {
                staging.encode_copy(encoder, &textures.lists);
            }
            Ok(())
        })?;
        if output == PassOutput::Kept {
            self.count_submission(batch, &commands);
        }

        let submission = if part.is_last() && output == PassOutput::Kept {
            let front = textures.front_side();
            let result = batch.passes.iter().fold(front, |side, _| side.other());
            textures.submit_and_show(commands, result)?
        } else {
            gpu.submit(commands)?
        };
        let ending = BatchEnding {
            batch: batch.clone(),
            output,
            headers: staging
                .and_then(|staging| if_reported(staging.into_download(submission.clone()))),
        };
        let sent = Sent {
            expected: batch.expected / batch.parts,
            ending: part.is_last().then_some(ending),
        };
        self.flight.add(submission, sent);
        Ok(())
    }

    fn count_submission(&mut self, batch: &Batch, commands: &Commands) {
        self.counts.submissions += 1;
        self.counts.idle_starts += u64::from(self.flight.has_run_dry());
        if batch.method.is_listed() {
            self.counts.listed_dispatches += commands.dispatches;
        }
    }
}

/// The board has advanced, so a failure only leaves its batch without a report.
fn if_reported<T>(outcome: Result<T>) -> Option<T> {
    let logged = outcome.inspect_err(|error| log::debug!("a batch has no report: {error}"));
    logged.ok()
}

/// Waiting for batches. It fails only if the device is lost.
impl Stepper {
    /// Waits for all that this has submitted.
    pub fn finish(&mut self) -> Result<()> {
        while self.flight.notes().next().is_some() {
            self.wait_for_oldest()?;
        }
        Ok(())
    }

    fn wait_for_room(&mut self) -> Result<()> {
        let expected = |sent: &Sent| sent.expected;
        while self
            .schedule
            .has_enough_in_flight(self.flight.notes().map(expected))
            || self.flight.has_oldest_finished()
        {
            self.wait_for_oldest()?;
        }
        Ok(())
    }

    fn wait_for_oldest(&mut self) -> Result<()> {
        let expected = self.flight.notes().next().map(|sent| sent.expected);
        let Some(landed) = self
            .flight
            .wait_for_oldest(expected.unwrap_or_default() / 2)?
        else {
            return Ok(());
        };
        let both = self.batch_time.zip(landed.time);
        self.batch_time = both.map(|(earlier_parts, part)| earlier_parts + part);
        let Some(ending) = landed.note.ending else {
            return Ok(());
        };
        let time = self.batch_time.replace(Duration::ZERO);
        let batch = ending.batch;
        let headers = ending.headers.map(Download::wait).and_then(if_reported);
        let report = headers.map_or(BatchReport::Nothing, |found| self.report_of(&batch, &found));
        log::trace!("{batch:?} took {time:?}");

        self.count_blocks(&batch, &report);
        match (ending.output, time) {
            (PassOutput::Kept, _) => self.schedule.learn(&batch, time, &report),
            (PassOutput::Scratch, Some(time)) => self.schedule.learn_time(&batch, time, &report),
            (PassOutput::Scratch, None) => {}
        }
        if !batch.method.is_listed() {
            self.dense_time += time.unwrap_or_default();
        }
        self.textures.gpu.check()
    }

    fn report_of(&self, batch: &Batch, headers: &[ListHeader]) -> BatchReport {
        if !batch.method.is_listed() {
            return BatchReport::Sample(self.sampler.estimate(headers[0]));
        }
        let length_of =
            |round: &[ListHeader]| round.iter().map(|slab| u64::from(slab.length)).sum();
        BatchReport::Lists(
            headers
                .chunks(self.textures.slabs.len())
                .map(length_of)
                .collect(),
        )
    }

    fn count_blocks(&mut self, batch: &Batch, report: &BatchReport) {
        for (round, &generations) in batch.passes.iter().enumerate() {
            let blocks = match report {
                BatchReport::Lists(lengths) => lengths[round],
                _ => self.textures.layout.block_count(),
            };
            self.counts.blocks += blocks;
            self.counts.block_generations += blocks * u64::from(generations);
        }
        if batch.method.is_listed() {
            self.counts.listed_generations += batch.generations();
        }
    }
}
