//! Runs the step kernel over a board: passes, cut into short submissions.

use super::kernel::Kernel;
use super::plan::{Allowance, Dispatch, Outcome, Planner, Run, Submission, passes_that_fit};
use super::resources::{BINDINGS, StepResources};
use super::shape::{Shape, Variant};
use super::strips::Strips;
use crate::engine::gpu::device::{ComputeShader, Estimate, Pacer};
use crate::engine::gpu::storage::Textures;
use crate::life::{Progress, Result, Rule};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// Cell updates a second that even the slowest adapter of each kind reaches.
const CAUTIOUS_RATE: f64 = 2e11;
const CAUTIOUS_SOFTWARE_RATE: f64 = 5e9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Blocks sleep, if the shape lets them.
    Normal,
    /// For timing what the code for sleeping costs.
    WithoutSleep,
    /// For timing the logic, with no reads, no writes and no sleeping.
    LogicAlone,
}

pub struct Stepper {
    textures: Arc<Textures>,
    kernel: Kernel,
    strips: Strips,
    resources: StepResources,
    /// By the generations of a pass.
    pipelines: FxHashMap<u32, wgpu::ComputePipeline>,
    /// The generations of the pass that wrote the sleep flags. The flags hold only while the back
    /// side is that pass's source, so this is none after anything else has been left there.
    flags_from: Option<u32>,
    pacer: Pacer,
}

impl Stepper {
    /// `slice` is how long a submission should take.
    pub fn new(
        textures: &Arc<Textures>,
        rule: Rule,
        shape: Shape,
        mode: Mode,
        slice: Duration,
    ) -> Result<Self> {
        let gpu = &textures.gpu;
        let strips = Strips::new(&textures.layout, shape.strip_rows);
        let can_sleep = shape.variant != Variant::Patch && strips.are_tall_enough_to_sleep();
        let kernel = Kernel {
            shape,
            rule,
            sleeps: can_sleep && mode == Mode::Normal,
            no_memory: mode == Mode::LogicAlone,
            smallest_subgroup: gpu.info.subgroup_min_size,
            largest_subgroup: gpu.info.subgroup_max_size,
        };
        let cautious_rate = if gpu.is_software() {
            CAUTIOUS_SOFTWARE_RATE
        } else {
            CAUTIOUS_RATE
        };
        Ok(Self {
            textures: textures.clone(),
            resources: StepResources::new(textures, &kernel, &strips)?,
            kernel,
            strips,
            pipelines: FxHashMap::default(),
            flags_from: None,
            pacer: Pacer::new(gpu.clone(), slice, cautious_rate),
        })
    }

    pub fn shape(&self) -> Shape {
        self.kernel.shape
    }

    pub fn rule(&self) -> Rule {
        self.kernel.rule
    }

    pub fn longest_submission(&self) -> Duration {
        self.pacer.longest_submission()
    }

    pub fn set_rule(&mut self, rule: Rule) {
        self.kernel.rule = rule;
        self.pipelines.clear();
        self.wake_all();
    }

    /// Compiles every kernel that a run of this length needs.
    pub fn compile_for(&mut self, generations: u64) -> Result<()> {
        let mut left = generations;
        while left > 0 {
            let pass = self.shape().next_pass(left);
            self.pipeline(pass)?;
            left %= u64::from(pass);
        }
        Ok(())
    }

    /// The kernel for a pass of so many generations, compiled if this is its first use.
    fn pipeline(&mut self, generations: u32) -> Result<wgpu::ComputePipeline> {
        if let Some(pipeline) = self.pipelines.get(&generations) {
            return Ok(pipeline.clone());
        }
        let gpu = &self.textures.gpu;
        let Kernel { shape, rule, .. } = self.kernel;
        let pipeline = gpu.compute_pipeline(&ComputeShader {
            label: &format!("step {rule} by {generations} as {shape}"),
            source: &self.kernel.source(&self.textures.layout, generations),
            entry_point: "main",
            bindings: BINDINGS,
        })?;

        // Some drivers finish compiling at the first dispatch, which the pacer must not time.
        let warm_up = [Dispatch::empty(self.textures.front_side())];
        let commands = self.resources.encode(&self.kernel, &pipeline, &warm_up)?;
        let submission = gpu.submit([commands])?;
        gpu.wait(Some(submission))?;

        self.pipelines.insert(generations, pipeline.clone());
        Ok(pipeline)
    }

    /// Advances by at least one pass, and by as many more as fit one submission. Gives the
    /// generations that this made, which are at most `most`. After an error it made none.
    pub fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        let generations = self.shape().next_pass(most);
        let wanted_passes = most / u64::from(generations);
        let fitting_passes = passes_that_fit(&self.strips, generations, self.pacer.allowance());
        let passes = wanted_passes.min(fitting_passes);
        self.run(generations, passes, Outcome::Kept, progress)?;
        Ok(passes * u64::from(generations))
    }

    /// Runs `passes` passes of `generations` each. The last submission may still be running on return.
    ///
    /// A pass reads the front side and writes the back. On a large board one pass takes many
    /// submissions, between which the window can draw and the run can be cancelled: the front is
    /// whole all the while. Only the last submission of a kept run flips the sides, and only once the
    /// device has accepted it. From there on nothing can fail but the device itself. So after any
    /// error but a loss the front is the generation that it was, and after success it is the new one.
    ///
    /// A run that stops half way, or is only scratch, leaves a back side that the sleep flags do not
    /// describe. They are therefore given up at the start, and trusted again only after a kept run.
    pub fn run(
        &mut self,
        generations: u32,
        passes: u64,
        outcome: Outcome,
        progress: &Progress,
    ) -> Result<()> {
        let pipeline = self.pipeline(generations)?;
        let run = Run {
            generations,
            passes,
            outcome,
            front: self.textures.front_side(),
            flags_from: self.flags_from,
        };
        self.flags_from = None;

        let mut planner = Planner::new(&self.strips, &self.kernel, run);
        loop {
            let submission = planner.next_submission(Allowance {
                work: self.pacer.allowance(),
                lets_blocks_sleep: !self.pacer.is_calibrating(),
            });
            let index = self.submit(&pipeline, &submission)?;
            let estimate = if self.kernel.sleeps && !submission.wakes_everything() {
                Estimate::UpperBound
            } else {
                Estimate::Exact
            };
            self.pacer.track(index, submission.work, estimate)?;
            if planner.is_done() {
                break;
            }
            debug_assert!(submission.new_front.is_none());
            progress.check()?;
        }

        if outcome == Outcome::Kept {
            self.flags_from = Some(generations);
        }
        Ok(())
    }

    fn submit(
        &self,
        pipeline: &wgpu::ComputePipeline,
        submission: &Submission,
    ) -> Result<wgpu::SubmissionIndex> {
        let dispatches = &submission.dispatches;
        let commands = self.resources.encode(&self.kernel, pipeline, dispatches)?;
        // Under the lock a frame is queued either before these commands, and draws the old front,
        // or after them, and draws the new one.
        let mut front = self.textures.front.lock();
        let index = self.textures.gpu.submit([commands])?;
        if let Some(side) = submission.new_front {
            front.side = side;
            front.version += 1;
        }
        Ok(index)
    }

    /// Waits for all that this has submitted.
    pub fn finish(&mut self) -> Result<()> {
        self.pacer.finish()
    }

    /// Wakes the blocks in these columns and rows, both of whose sides have been written to.
    pub fn wake(&self, columns: Range<u32>, rows: &Range<u32>) -> Result<()> {
        let anything_may_sleep = self.kernel.sleeps && self.flags_from.is_some();
        if !anything_may_sleep {
            return Ok(());
        }
        let front = self.textures.front_side();
        let strips = self.strips.holding(rows);
        self.resources.wake(front, &strips, columns)
    }

    /// Forgets what sleeps, after the back side has been used for something else.
    pub fn wake_all(&mut self) {
        self.flags_from = None;
    }
}
