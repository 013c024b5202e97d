//! Advances a board: by dense passes while most of it is awake, and by listed ones once it is not.

use super::dense::DensePasses;
use super::kernel::Kernel;
use super::listed::ListedPasses;
use super::pipelines::Pipelines;
use super::plan::Outcome;
use super::schedule::{Costs, ListPolicy, Occasion, Surveys};
use super::shape::Shape;
use crate::engine::gpu::activity::{Activity, Reader};
use crate::engine::gpu::storage::Textures;
use crate::engine::gpu::sweep::Sweeper;
use crate::host::Duration;
use crate::life::{Progress, Result};
use std::sync::Arc;

pub struct Stepper {
    textures: Arc<Textures>,
    dense_pipelines: Pipelines,
    dense: DensePasses,
    listed: ListedPasses,
    costs: Costs,
    surveys: Surveys,
    /// The blocks that are not marked for the step have this period. It is the length of the pass
    /// that left the marks, or 1 while only emptiness sleeps.
    period: u32,
}

impl Stepper {
    /// `slice` is how long a submission should take. A stepper that replaces another knows nothing of
    /// what sleeps, so `Activity` must be told to forget the back side.
    pub fn new(
        textures: &Arc<Textures>,
        kernel: Kernel,
        slice: Duration,
        policy: ListPolicy,
    ) -> Result<Self> {
        let Textures { gpu, layout, .. } = &**textures;
        let class = gpu.profile.class;
        let listed_kernel = Kernel {
            shape: kernel.shape.for_lists(class),
            ..kernel
        };
        Ok(Self {
            textures: textures.clone(),
            dense_pipelines: Pipelines::new(textures, kernel),
            dense: DensePasses::new(textures, kernel, slice)?,
            listed: ListedPasses::new(gpu, Pipelines::new(textures, listed_kernel), slice),
            costs: Costs::new(layout, class, kernel.shape, policy),
            surveys: Surveys::default(),
            period: 1,
        })
    }

    /// That of the dense passes.
    pub fn kernel(&self) -> Kernel {
        self.dense_pipelines.kernel
    }

    pub fn listed_shape(&self) -> Shape {
        self.listed.pipelines.kernel.shape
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
        self.dense_pipelines.compile_for(generations)?;
        // A survey follows a pass as long as a listed one, which leaves the rest of a full one over.
        let full_pass = self.kernel().shape.next_pass(generations);
        self.compile_dense_pass(listed_pass)?;
        self.dense_pipelines
            .compile_for((full_pass - listed_pass).into())?;
        if self.costs.favour_list(1, listed_pass, generations) {
            self.listed.pipelines.compile_for(generations)?;
        }
        Ok(())
    }

    pub fn compile_dense_pass(&mut self, generations: u32) -> Result<()> {
        self.dense_pipelines.get(generations).map(drop)
    }

    /// Advances by at least one pass, and by as many more as fit one submission. Gives the
    /// generations that this made, which are at most `most`. After an error it made none.
    pub fn advance(
        &mut self,
        activity: &mut Activity,
        sweeper: &mut Sweeper,
        most: u64,
        progress: &Progress,
    ) -> Result<u64> {
        if activity.is_behind(Reader::Step) {
            return self.advance_dense(activity, sweeper, most, Occasion::Woken, progress);
        }
        let mut generations = self.listed_shape().next_pass(most);
        let mut occasion = Occasion::Busy;
        if !generations.is_multiple_of(self.period) {
            activity.wake_occupied(sweeper)?;
            self.period = 1;
            occasion = Occasion::Woken;
        }

        let awake = activity.take_list(Reader::Step)?;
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
            return self.advance_dense(activity, sweeper, most, occasion, progress);
        };
        activity.catch_up(Reader::Step);
        self.surveys = Surveys::default();
        Ok(passes * u64::from(generations))
    }

    /// Steps every strip, by one batch of passes of equal length. A batch ends where a survey is due, and
    /// every block counts as changed until that survey has looked.
    fn advance_dense(
        &mut self,
        activity: &mut Activity,
        sweeper: &mut Sweeper,
        most: u64,
        occasion: Occasion,
        progress: &Progress,
    ) -> Result<u64> {
        // A survey tells what sleeps through a pass like the last, so that must be as long as a listed one.
        let surveyed_pass = self.listed_shape().next_pass(most);
        let full_pass = self.kernel().shape.next_pass(most);
        let until_survey = self.surveys.passes_until_next(occasion, &self.costs);
        let (generations, most_passes) = if full_pass == surveyed_pass || until_survey == 1 {
            (surveyed_pass, until_survey)
        } else {
            (full_pass, until_survey - 1)
        };
        let passes = (most / u64::from(generations))
            .min(most_passes)
            .min(self.dense.passes_that_fit(generations));

        activity.mark_everything();
        let pipeline = self.dense_pipelines.get(generations)?;
        self.dense
            .run(&pipeline, generations, passes, Outcome::Kept, progress)?;
        activity.note_visits(passes * self.textures.layout.block_count());

        let is_survey_due = self.surveys.count_passes(passes);
        if is_survey_due {
            self.period = generations;
            // The passes stand, so only a loss may be an error.
            if let Err(error) = self.finish().and_then(|()| activity.survey(sweeper)) {
                log::debug!("a survey failed: {error}");
                self.textures.gpu.check()?;
            }
        }
        Ok(passes * u64::from(generations))
    }

    /// Leaves the board, so many generations on, on the back side.
    pub fn look_ahead(&mut self, activity: &mut Activity, generations: u32) -> Result<()> {
        let may_list = !activity.is_behind(Reader::Step);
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
    /// but `Activity` must be told to forget the back side.
    pub fn run_scratch(
        &mut self,
        generations: u32,
        passes: u64,
        progress: &Progress,
    ) -> Result<()> {
        let pipeline = self.dense_pipelines.get(generations)?;
        self.dense
            .run(&pipeline, generations, passes, Outcome::Scratch, progress)
    }

    /// As a listed pass over every block, which leaves the board as it was.
    pub fn run_listed_scratch(&mut self, activity: &mut Activity) -> Result<()> {
        let generations = self.listed_shape().generations;
        activity.forget_back_side();
        let outcome = self.listed.look_ahead(activity, generations);
        activity.forget_back_side();
        outcome
    }

    /// The most that a dense run makes from one survey to the next.
    pub fn generations_between_surveys(&self) -> u64 {
        self.costs.longest_gap() * u64::from(self.kernel().shape.generations)
    }

    /// Waits for all that this has submitted.
    pub fn finish(&mut self) -> Result<()> {
        self.dense.pacer.finish()?;
        self.listed.pacer.finish()
    }
}
