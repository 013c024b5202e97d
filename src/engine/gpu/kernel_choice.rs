//! Which kernel a board steps with: a guess at first, another if the driver gets that wrong, and the
//! winner of a race once the board has run for long enough.

use super::activity::Activity;
use super::device::Gpu;
use super::step::{Shape, Stepper};
use super::storage::Textures;
use super::tuning::{ShapeCache, StepperFactory, Tuner, race};
use crate::engine::Setup;
use crate::host::Duration;
use crate::life::{Error, ErrorKind, Progress, Result, Rule};
use std::sync::Arc;

/// A software adapter takes seconds to compile each kernel, on the cores that step, so it waits this
/// many times as long before a race.
const SOFTWARE_PATIENCE: u32 = 20;

pub struct KernelChoice {
    pub entrants: StepperFactory,
    pub stepper: Stepper,
    cache: ShapeCache,
    /// None once the shape is more than a guess.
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

fn tuner_for(entrants: &StepperFactory, setup: &Setup) -> Tuner {
    let patience = if entrants.textures.gpu.is_software() {
        SOFTWARE_PATIENCE
    } else {
        1
    };
    Tuner::new(entrants, setup.pace.time_before_tuning * patience)
}

impl KernelChoice {
    pub fn new(textures: &Arc<Textures>, rule: Rule, setup: &Setup) -> Result<Self> {
        let Textures { gpu, layout, .. } = &**textures;
        gpu.kernels.keep_latest(setup.pace.kernels_kept);
        let entrants = StepperFactory {
            textures: textures.clone(),
            rule,
            slice: setup.pace.slice,
            policy: setup.lists,
        };
        let candidates = entrants.candidates();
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
        Ok(Self {
            stepper: entrants.stepper(shape)?,
            tuner: may_tune.then(|| tuner_for(&entrants, setup)),
            entrants,
            cache,
            fallbacks,
            setup: setup.clone(),
        })
    }

    pub fn shape(&self) -> Shape {
        self.stepper.kernel().shape
    }

    pub fn is_tuned(&self) -> bool {
        self.tuner.is_none()
    }

    fn adopt(&mut self, shape: Shape, activity: &mut Activity) -> Result<()> {
        self.stepper = self.entrants.stepper(shape)?;
        activity.forget_back_side();
        Ok(())
    }

    /// The shape stays if the new rule is of the same kind as the old.
    pub fn set_rule(&mut self, rule: Rule, activity: &mut Activity) -> Result<()> {
        let StepperFactory { textures, .. } = &self.entrants;
        let kind_of = |rule: Rule| (rule.is_totalistic(), textures.layout.longest_pass(rule));
        if kind_of(rule) == kind_of(self.entrants.rule) {
            let kernels = &textures.gpu.kernels;
            kernels.keep_latest(self.setup.pace.kernels_kept);
            let entrants = StepperFactory {
                rule,
                ..self.entrants.clone()
            };
            self.stepper = entrants.stepper(self.shape())?;
            // A race that is under way may hold a kernel of the old rule.
            if let Some(tuner) = &mut self.tuner {
                *tuner = tuner_for(&entrants, &self.setup);
            }
            self.entrants = entrants;
        } else {
            *self = Self::new(textures, rule, &self.setup)?;
        }
        activity.mark_everything();
        Ok(())
    }

    /// Makes sure of a kernel that compiles, and gives the CPU's cells, for a run of this length.
    pub fn compile_for(&mut self, generations: u64, activity: &mut Activity) -> Result<()> {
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
            self.adopt(next, activity)?;
        }
    }

    /// Holds a whole race now. Gives each shape's cell updates a second, fastest first.
    pub fn tune(
        &mut self,
        activity: &mut Activity,
        progress: &Progress,
    ) -> Result<Vec<(Shape, f64)>> {
        self.stepper.finish()?;
        activity.forget_back_side();
        let results = race(&self.entrants, progress)?;
        self.end_race(&results, activity)?;
        Ok(results)
    }

    pub fn add_dense_stepping(&mut self, taken: Duration) {
        if let Some(tuner) = &mut self.tuner {
            tuner.add_dense_stepping(taken);
        }
    }

    /// Does a little of the race, if that is due. Call it only before a dense pass.
    pub fn tune_a_little(&mut self, activity: &mut Activity, progress: &Progress) -> Result<()> {
        let Some(tuner) = &mut self.tuner else {
            return Ok(());
        };
        activity.forget_back_side();
        match tuner.work(&self.entrants, progress)? {
            Some(results) => self.end_race(&results, activity),
            None => Ok(()),
        }
    }

    fn end_race(&mut self, results: &[(Shape, f64)], activity: &mut Activity) -> Result<()> {
        self.tuner = None;
        if let Some(&(winner, _)) = results.first() {
            log::info!("{winner} is the fastest of {} kernels", results.len());
            self.adopt(winner, activity)?;
            self.cache.keep(winner);
        }
        Ok(())
    }
}
