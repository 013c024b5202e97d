//! Which dense kernel a board steps with: a guess at first, another if the driver gets that wrong,
//! and the leader of a race as the board runs.

use super::race::{StepperFactory, race};
use super::shape_cache::ShapeCache;
use super::tuner::Tuner;
use crate::engine::gpu::activity::BlockActivity;
use crate::engine::gpu::device::Gpu;
use crate::engine::gpu::step::{Method, MethodPasses, Shape, Stepper};
use crate::engine::gpu::storage::Textures;
use crate::engine::{Compilation, Setup, Upcoming};
use crate::life::{Error, ErrorKind, Progress, Result, Rule};
use std::sync::Arc;

/// A software adapter takes seconds to compile each kernel, on the cores that step, so it waits
/// this many times as long before it compiles another.
const SOFTWARE_PATIENCE: u32 = 20;

pub struct KernelChoice {
    pub factory: StepperFactory,
    pub stepper: Stepper,
    cache: ShapeCache,
    /// None once a race has been run, or if none is to be.
    tuner: Option<Tuner>,
    /// What to try if the kernel fails, the next one last. It is empty for a kernel that was named.
    fallbacks: Vec<Shape>,
    /// All that have been begun for the present stepper, so that none is begun twice.
    compilations: Vec<PassCompilation>,
    setup: Setup,
}

struct PassCompilation {
    /// With the length of pass that its kernel is compiled for.
    key: (Method, u32),
    compilation: Compilation,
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

fn tuner_for(factory: &StepperFactory, stepper: &Stepper, setup: &Setup) -> Tuner {
    let patience = if factory.textures.gpu.is_software() {
        SOFTWARE_PATIENCE
    } else {
        1
    };
    Tuner::new(factory, stepper, setup.pace.time_before_tuning * patience)
}

impl KernelChoice {
    pub fn new(textures: &Arc<Textures>, rule: Rule, setup: &Setup) -> Result<Self> {
        let Textures { gpu, layout, .. } = &**textures;
        gpu.pipelines.keep_recent_kernels(setup.pace.kernels_kept);
        let frames_wait_for_kernels = setup.pace.frames_wait_for_kernels(gpu);
        let factory = StepperFactory {
            textures: textures.clone(),
            rule,
            slice: setup.pace.slice,
            policy: setup.lists,
            frames_wait_for_kernels,
        };
        let candidates = factory.candidates();
        let known = setup.devices.known_shapes().clone();
        let cache = ShapeCache::new(known, setup.cache_folder.clone(), gpu, layout, rule);

        let settled = if setup.shape.is_some() {
            setup.shape
        } else if frames_wait_for_kernels && gpu.is_software() {
            Some(candidates.quick_to_compile())
        } else if gpu.profile.compiles_slowly {
            // Last time's winner would hold up the start, so it has to win again, in the
            // background.
            None
        } else {
            cache.shape().filter(|shape| shape.runs_on(gpu.profile))
        };
        let shape = settled.unwrap_or_else(|| candidates.likeliest());
        log::debug!("a {} starts with the kernel {shape}", layout.topology);

        let mut fallbacks = Vec::new();
        if setup.shape.is_none() {
            fallbacks.extend(candidates.fallbacks().into_iter().rev());
        }
        let may_tune = settled.is_none() && !frames_wait_for_kernels;
        let stepper = factory.stepper(shape)?;
        Ok(Self {
            tuner: may_tune.then(|| tuner_for(&factory, &stepper, setup)),
            stepper,
            factory,
            cache,
            fallbacks,
            compilations: Vec::new(),
            setup: setup.clone(),
        })
    }

    pub fn shape(&self) -> Shape {
        self.stepper.dense_shaders().kernel.method.shape
    }

    pub fn is_tuned(&self) -> bool {
        self.tuner.is_none()
    }

    /// A race that is under way starts again, since it may hold kernels that no longer serve.
    fn start_afresh(&mut self, shape: Shape, activity: &mut BlockActivity) -> Result<()> {
        self.stepper = self.factory.stepper(shape)?;
        self.compilations.clear();
        activity.mark_everything();
        if let Some(tuner) = &mut self.tuner {
            *tuner = tuner_for(&self.factory, &self.stepper, &self.setup);
        }
        Ok(())
    }

    /// The shape stays if the new rule is of the same kind as the old. After a failure the rule is
    /// as it was.
    pub fn set_rule(&mut self, rule: Rule, activity: &mut BlockActivity) -> Result<()> {
        let textures = self.factory.textures.clone();
        let old_rule = self.factory.rule;
        let kind_of = |rule: Rule| (rule.is_totalistic(), textures.layout.longest_pass(rule));
        if kind_of(rule) != kind_of(old_rule) {
            *self = Self::new(&textures, rule, &self.setup)?;
            activity.mark_everything();
            return Ok(());
        }
        let pipelines = &textures.gpu.pipelines;
        pipelines.keep_recent_kernels(self.setup.pace.kernels_kept);
        self.factory.rule = rule;
        self.start_afresh(self.shape(), activity)
            .inspect_err(|_| self.factory.rule = old_rule)
    }

    pub fn compile_for(&mut self, work: Upcoming, activity: &mut BlockActivity) -> Result<()> {
        self.with_fallbacks(activity, |stepper, activity| {
            stepper.compile_for(activity, work)
        })
    }

    /// As `Engine::has_kernels_for`. While a better method is compiled, a run goes on with the last.
    pub fn has_kernels_for(
        &mut self,
        work: Upcoming,
        activity: &mut BlockActivity,
    ) -> Result<bool> {
        Ok(match work {
            _ if !self.is_compiling_for(work, activity)? => true,
            Upcoming::Run(most) => self.stepper.last_method_if_compiled(most).is_some(),
            Upcoming::AnyRun | Upcoming::LookAhead => false,
        })
    }

    /// Begins to compile in the background, where that can be done, whatever the work lacks.
    fn is_compiling_for(&mut self, work: Upcoming, activity: &mut BlockActivity) -> Result<bool> {
        let gpu = &self.factory.textures.gpu;
        if !self.setup.pace.compiles_in_background(gpu) {
            return Ok(false);
        }
        let mut is_compiling = false;
        for MethodPasses { method, lengths } in self.stepper.passes_for(activity, work)? {
            for length in lengths {
                is_compiling |= self.is_compiling_pass(method, length)?;
            }
        }
        Ok(is_compiling)
    }

    /// A kernel that fails in the background counts as compiled: the work then meets the same
    /// failure, and falls back.
    fn is_compiling_pass(&mut self, method: Method, length: u32) -> Result<bool> {
        let shaders = self.stepper.shaders_of(method);
        if shaders.has(length) {
            return Ok(false);
        }
        let key = (method, method.compiled_length(length));
        let Some(pass) = self.compilations.iter_mut().find(|pass| pass.key == key) else {
            let compilation = shaders.compile_in_background(vec![length], &self.setup);
            self.compilations.push(PassCompilation { key, compilation });
            return Ok(true);
        };
        if !pass.compilation.is_done() {
            return Ok(true);
        }
        if let Some(Ok(())) = pass.compilation.take() {
            // The device's cache may drop a kernel that no board has bound.
            shaders.get(length)?;
        }
        Ok(false)
    }

    /// Does a little of the race, and gives the method of the next batch, with its kernels
    /// compiled.
    pub fn choose(&mut self, most: u64, activity: &mut BlockActivity) -> Result<Method> {
        if let Some(tuner) = &mut self.tuner
            && let Some(winner) = tuner.work(&self.factory, &mut self.stepper, &self.setup)?
        {
            self.end_race(winner);
        }
        if self.is_compiling_for(Upcoming::Run(most), activity)?
            && let Some(method) = self.stepper.last_method_if_compiled(most)
        {
            return Ok(method);
        }
        self.with_fallbacks(activity, |stepper, activity| stepper.choose(activity, most))
    }

    /// If the dense kernel will not compile, or fails its check against the CPU, the fallbacks are
    /// tried in turn.
    fn with_fallbacks<T>(
        &mut self,
        activity: &mut BlockActivity,
        compile: impl Fn(&mut Stepper, &mut BlockActivity) -> Result<T>,
    ) -> Result<T> {
        loop {
            let error = match compile(&mut self.stepper, activity) {
                Err(error) if error.kind() == ErrorKind::Device => error,
                outcome => return outcome,
            };
            let failed = self.shape();
            self.fallbacks.retain(|shape| !shape.has_kernel_of(failed));
            let Some(&next) = self.fallbacks.last() else {
                return Err(error);
            };
            log::warn!("{error}; trying {next}");
            self.start_afresh(next, activity)?;
        }
    }

    /// Runs a whole race now. Gives each shape's cell updates a second, fastest first.
    pub fn tune(
        &mut self,
        activity: &mut BlockActivity,
        progress: &Progress,
    ) -> Result<Vec<(Shape, f64)>> {
        self.stepper.finish()?;
        let results = race(&self.factory, activity, progress)?;
        if let Some(&(winner, _)) = results.first() {
            self.end_race(winner);
            self.start_afresh(winner, activity)?;
        }
        Ok(results)
    }

    fn end_race(&mut self, winner: Shape) {
        log::info!("{winner} is the fastest kernel");
        self.tuner = None;
        self.cache.keep(winner);
    }
}
