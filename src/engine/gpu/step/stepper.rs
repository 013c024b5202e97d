//! Advances a board: by dense passes while most of it is awake, and by listed ones once it is not.

use super::compile::StepShaders;
use super::dense::DensePasses;
use super::kernel::Kernel;
use super::listed::ListedPasses;
use super::plan::PassOutput;
use super::schedule::{DenseReason, ListPolicy, PassCosts, ScanCountdown};
use super::shape::Shape;
use crate::engine::gpu::activity::{BlockActivity, MarkReader};
use crate::engine::gpu::storage::Textures;
use crate::engine::gpu::sweep::Sweeper;
use crate::host::Duration;
use crate::life::{Progress, Result};
use std::sync::Arc;

pub struct Stepper {
    textures: Arc<Textures>,
    dense_shaders: StepShaders,
    dense: DensePasses,
    listed: ListedPasses,
    costs: PassCosts,
    scans: ScanCountdown,
    /// The blocks that are not marked for the step have this period. It is the length of the pass
    /// that left the marks, or 1 while only emptiness sleeps.
    period: u32,
}

impl Stepper {
    /// `slice` is how long a submission should take. A stepper that replaces another knows nothing
    /// of what sleeps, so `BlockActivity` must be told to forget the back side.
    pub fn new(
        textures: &Arc<Textures>,
        kernel: Kernel,
        slice: Duration,
        policy: ListPolicy,
    ) -> Self {
        let Textures { gpu, layout, .. } = &**textures;
        let class = gpu.profile.class;
        let listed_kernel = Kernel {
            shape: kernel.shape.for_lists(class),
            ..kernel
        };
        Self {
            textures: textures.clone(),
            dense_shaders: StepShaders::new(textures, kernel),
            dense: DensePasses::new(textures, kernel, slice),
            listed: ListedPasses::new(gpu, StepShaders::new(textures, listed_kernel), slice),
            costs: PassCosts::new(layout, class, kernel.shape, policy),
            scans: ScanCountdown::default(),
            period: 1,
        }
    }

    /// The kernel of the dense passes.
    pub fn kernel(&self) -> Kernel {
        self.dense_shaders.kernel
    }

    pub fn listed_shape(&self) -> Shape {
        self.listed.shaders.kernel.shape
    }

    pub fn longest_submission(&self) -> Duration {
        let dense = self.dense.pacer.longest_submission();
        dense.max(self.listed.pacer.longest_submission())
    }

    /// Compiles and checks the kernels that a run of this length needs.
    pub fn compile_for(&mut self, generations: u64) -> Result<()> {
        if generations == 0 {
            return Ok(());
        }
        let listed_pass = self.listed_shape().next_pass(generations);
        self.dense_shaders.compile_for(generations)?;
        // The dense pass before a scan is as long as a listed pass. The rest of a full pass is then
        // left to do.
        let full_pass = self.kernel().shape.next_pass(generations);
        self.compile_dense_pass(listed_pass)?;
        self.dense_shaders
            .compile_for((full_pass - listed_pass).into())?;
        if self.costs.favour_list(1, listed_pass, generations) {
            self.listed.shaders.compile_for(generations)?;
        }
        Ok(())
    }

    pub fn compile_dense_pass(&mut self, generations: u32) -> Result<()> {
        self.dense_shaders.get(generations).map(drop)
    }

    /// Advances by at least one pass, and by as many more as fit one submission. Gives the
    /// generations that this made, which are at most `most`. After an error it made none.
    pub fn advance(
        &mut self,
        activity: &mut BlockActivity,
        sweeper: &mut Sweeper,
        most: u64,
        progress: &Progress,
    ) -> Result<u64> {
        if activity.is_behind(MarkReader::Step) {
            return self.advance_dense(activity, sweeper, most, DenseReason::Woken, progress);
        }
        let mut generations = self.listed_shape().next_pass(most);
        let mut reason = DenseReason::Busy;
        if !generations.is_multiple_of(self.period) {
            activity.wake_occupied(sweeper)?;
            self.period = 1;
            reason = DenseReason::Woken;
        }

        let awake = activity.take_list(MarkReader::Step)?;
        let blocks = awake.block_count();
        let costs = &self.costs;
        if costs.favour_period(blocks, self.period, generations, most) {
            generations = self.period;
        }
        let wanted = most / u64::from(generations);
        let passes = if blocks == 0 {
            wanted
        } else if costs.favour_list(blocks, generations, most) {
            let made = self
                .listed
                .run(activity, &awake, generations, wanted, costs, progress);
            let passes = made.inspect_err(|_| activity.forget_back_side())?;
            self.period = generations;
            passes
        } else {
            return self.advance_dense(activity, sweeper, most, reason, progress);
        };
        activity.catch_up(MarkReader::Step);
        self.scans = ScanCountdown::default();
        Ok(passes * u64::from(generations))
    }

    /// Steps every strip, by one batch of passes of equal length. A batch ends where a scan is due,
    /// and every block counts as changed until that scan has looked.
    fn advance_dense(
        &mut self,
        activity: &mut BlockActivity,
        sweeper: &mut Sweeper,
        most: u64,
        reason: DenseReason,
        progress: &Progress,
    ) -> Result<u64> {
        // A scan finds the blocks that sleep through a pass of the last one's length. So the pass
        // before a scan must be as long as a listed pass.
        let scanned_pass = self.listed_shape().next_pass(most);
        let full_pass = self.kernel().shape.next_pass(most);
        let until_scan = self.scans.passes_until_next(reason, &self.costs);
        let (generations, most_passes) = if full_pass == scanned_pass || until_scan == 1 {
            (scanned_pass, until_scan)
        } else {
            (full_pass, until_scan - 1)
        };
        let passes = (most / u64::from(generations))
            .min(most_passes)
            .min(self.dense.passes_that_fit(generations));

        activity.mark_everything();
        let shader = self.dense_shaders.get(generations)?;
        self.dense
            .run(&shader, generations, passes, PassOutput::Kept, progress)?;
        activity.note_visits(passes * self.textures.layout.block_count());

        let is_scan_due = self.scans.count_passes(passes);
        if is_scan_due {
            self.period = generations;
            // The board has advanced, so only a lost device may be reported as an error.
            if let Err(error) = self
                .finish()
                .and_then(|()| activity.scan_for_changes(sweeper))
            {
                log::debug!("a scan failed: {error}");
                self.textures.gpu.check()?;
            }
        }
        Ok(passes * u64::from(generations))
    }

    /// Writes to the back side what the board will be after `generations`.
    pub fn look_ahead(&mut self, activity: &mut BlockActivity, generations: u32) -> Result<()> {
        let may_list = !activity.is_behind(MarkReader::Step);
        let outcome = if may_list {
            self.listed.look_ahead(activity, generations)
        } else {
            activity.note_visits(self.textures.layout.block_count());
            self.run_scratch(generations, 1, &Progress::default())
        };
        if !may_list || outcome.is_err() {
            activity.forget_back_side();
        }
        outcome
    }

    /// Runs dense passes from the front to the back, each over the last. The board stays as it was,
    /// but `BlockActivity` must be told to forget the back side.
    pub fn run_scratch(
        &mut self,
        generations: u32,
        passes: u64,
        progress: &Progress,
    ) -> Result<()> {
        let shader = self.dense_shaders.get(generations)?;
        self.dense
            .run(&shader, generations, passes, PassOutput::Scratch, progress)
    }

    /// Runs a listed pass over every block, for timing. The board stays as it was.
    pub fn run_listed_scratch(&mut self, activity: &mut BlockActivity) -> Result<()> {
        let generations = self.listed_shape().generations;
        activity.forget_back_side();
        let outcome = self.listed.look_ahead(activity, generations);
        activity.forget_back_side();
        outcome
    }

    /// Waits for all that this has submitted.
    pub fn finish(&mut self) -> Result<()> {
        self.dense.pacer.finish()?;
        self.listed.pacer.finish()
    }
}
