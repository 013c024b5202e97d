//! Which kernel a board steps with: a guess at first, another if the driver gets that wrong, and
//! the winner of a race once the board has run for long enough.

use super::race::{StepperFactory, race};
use super::shape_cache::ShapeCache;
use super::tuner::Tuner;
use crate::engine::Setup;
use crate::engine::gpu::activity::BlockActivity;
use crate::engine::gpu::device::Gpu;
use crate::engine::gpu::step::{Shape, Stepper};
use crate::engine::gpu::storage::Textures;
use crate::host::Duration;
use crate::life::{Error, ErrorKind, Progress, Result, Rule};
use std::sync::Arc;

/// A software adapter takes seconds to compile each kernel, on the cores that step, so it waits
/// this many times as long before a race.
const SOFTWARE_PATIENCE: u32 = 20;

pub struct KernelChoice {
    pub factory: StepperFactory,
    pub stepper: Stepper,
    cache: ShapeCache,
    /// None once a race has been run, or if none is to be.
    tuner: Option<Tuner>,
    /// What to try if the kernel fails, the next one last. It is empty for a kernel that was named.
    fallbacks: Vec<Shape>,
    setup: Setup,
}

/// Refuses a named kernel that the adapter cannot run.
pub fn check_named_shape(gpu: &Gpu, setup: &Setup) -> Result<()> {
    match setup.shape {
        Some(shape) if !shape.runs_on(gpu.profile) => Err(Error::invalid(format!(
            "the kernel {shape} needs subgroups, which {} lacks",
            gpu.name()
        ))),
        _ => Ok(()),
    }
}

fn tuner_for(factory: &StepperFactory, setup: &Setup) -> Tuner {
    let patience = if factory.textures.gpu.is_software() {
        SOFTWARE_PATIENCE
    } else {
        1
    };
    Tuner::new(factory, setup.pace.time_before_tuning * patience)
}

impl KernelChoice {
    pub fn new(textures: &Arc<Textures>, rule: Rule, setup: &Setup) -> Self {
        let Textures { gpu, layout, .. } = &**textures;
        gpu.pipelines.keep_recent_kernels(setup.pace.kernels_kept);
        let factory = StepperFactory {
            textures: textures.clone(),
            rule,
            slice: setup.pace.slice,
            policy: setup.lists,
        };
        let candidates = factory.candidates();
        let known = setup.devices.known_shapes().clone();
        let cache = ShapeCache::new(known, setup.cache_folder.clone(), gpu, layout, rule);

        let frames_would_wait = setup.pace.is_watched && gpu.profile.compiling_blocks_device;
        let settled = if setup.shape.is_some() {
            setup.shape
        } else if frames_would_wait && gpu.is_software() {
            Some(candidates.quick_to_compile())
        } else {
            cache.shape().filter(|shape| shape.runs_on(gpu.profile))
        };
        let shape = settled.unwrap_or_else(|| candidates.likeliest());
        log::debug!("a {} starts with the kernel {shape}", layout.topology);

        let mut fallbacks = Vec::new();
        if setup.shape.is_none() {
            fallbacks.extend(candidates.fallbacks().into_iter().rev());
        }
        let may_tune = settled.is_none() && !frames_would_wait;
        Self {
            stepper: factory.stepper(shape),
            tuner: may_tune.then(|| tuner_for(&factory, setup)),
            factory,
            cache,
            fallbacks,
            setup: setup.clone(),
        }
    }

    pub fn shape(&self) -> Shape {
        self.stepper.kernel().shape
    }

    pub fn is_tuned(&self) -> bool {
        self.tuner.is_none()
    }

    fn adopt(&mut self, shape: Shape, activity: &mut BlockActivity) {
        self.stepper = self.factory.stepper(shape);
        activity.forget_back_side();
    }

    /// The shape stays if the new rule is of the same kind as the old.
    pub fn set_rule(&mut self, rule: Rule, activity: &mut BlockActivity) {
        let StepperFactory { textures, .. } = &self.factory;
        let kind_of = |rule: Rule| (rule.is_totalistic(), textures.layout.longest_pass(rule));
        if kind_of(rule) == kind_of(self.factory.rule) {
            let pipelines = &textures.gpu.pipelines;
            pipelines.keep_recent_kernels(self.setup.pace.kernels_kept);
            let factory = StepperFactory {
                rule,
                ..self.factory.clone()
            };
            self.stepper = factory.stepper(self.shape());
            // A race that is under way may hold a kernel of the old rule.
            if let Some(tuner) = &mut self.tuner {
                *tuner = tuner_for(&factory, &self.setup);
            }
            self.factory = factory;
        } else {
            *self = Self::new(textures, rule, &self.setup);
        }
        activity.mark_everything();
    }

    /// Compiles the kernel for a run of this length. If it will not compile, or fails its check
    /// against the CPU, the fallbacks are tried in turn.
    pub fn compile_for(&mut self, generations: u64, activity: &mut BlockActivity) -> Result<()> {
        loop {
            let error = match self.stepper.compile_for(generations) {
                Err(error) if error.kind() == ErrorKind::Device => error,
                outcome => return outcome,
            };
            let failed = self.shape();
            self.fallbacks.retain(|&shape| shape != failed);
            let Some(&next) = self.fallbacks.last() else {
                return Err(error);
            };
            log::warn!("{error}; trying {next}");
            self.adopt(next, activity);
        }
    }

    /// Runs a whole race now. Gives each shape's cell updates a second, fastest first.
    pub fn tune(
        &mut self,
        activity: &mut BlockActivity,
        progress: &Progress,
    ) -> Result<Vec<(Shape, f64)>> {
        self.stepper.finish()?;
        activity.forget_back_side();
        let results = race(&self.factory, progress)?;
        self.end_race(&results, activity);
        Ok(results)
    }

    pub fn add_dense_stepping(&mut self, taken: Duration) {
        if let Some(tuner) = &mut self.tuner {
            tuner.add_dense_stepping(taken);
        }
    }

    /// Does a little of the race, if that is due. Call it only before a dense pass.
    pub fn tune_a_little(
        &mut self,
        activity: &mut BlockActivity,
        progress: &Progress,
    ) -> Result<()> {
        let Some(tuner) = &mut self.tuner else {
            return Ok(());
        };
        activity.forget_back_side();
        if let Some(results) = tuner.work(&self.factory, progress)? {
            self.end_race(&results, activity);
        }
        Ok(())
    }

    fn end_race(&mut self, results: &[(Shape, f64)], activity: &mut BlockActivity) {
        self.tuner = None;
        if let Some(&(winner, _)) = results.first() {
            log::info!("{winner} is the fastest of {} kernels", results.len());
            self.adopt(winner, activity);
            self.cache.keep(winner);
        }
    }
}
