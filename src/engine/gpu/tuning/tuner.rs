//! Runs a race while a board steps. A shape's trial is a few of the board's own batches, so it
//! costs only what that shape is slower by, and can begin at once.
//!
//! A shape that needs another kernel has to wait until the board has run for long enough to repay
//! the compiling. That is done on a thread of its own, if the driver allows it.

use super::race::{KernelRace, StepperFactory};
use crate::engine::gpu::step::{Shape, StepShaders, Stepper};
use crate::engine::{Compilation, Setup};
use crate::host::{Duration, Instant, TimeShare};
use crate::life::Result;

/// The board steps with its best shape for this many times as long as a trial took.
const TRIALS_SHARE: TimeShare = TimeShare::one_in(3);
const WINNING_MARGIN: f64 = 1.02;

pub struct Tuner {
    race: KernelRace,
    stage: TunerStage,
    /// The shaders of each shape that has been tried, or is on trial.
    tried: Vec<StepShaders>,
    /// Dense stepping pays for the trials.
    share: TimeShare,
    /// The dense stepping that is still to be done before any kernel is compiled.
    wait_to_compile: Duration,
    /// What the rate of the shape on trial is multiplied by. A GPU's clock and load drift, so a
    /// shape is judged beside the leader as that was just before, and must beat it by the margin.
    correction: f64,
}

enum TunerStage {
    /// It is this shape's turn, once the last trial has been paid for.
    Waiting(Shape),
    Compiling(Shape, Compilation),
    /// The stepper has this shape.
    OnTrial(Shape),
}

impl Tuner {
    /// The stepper's own shape is the first on trial.
    pub fn new(factory: &StepperFactory, stepper: &Stepper, wait_to_compile: Duration) -> Self {
        let shaders = stepper.dense_shaders();
        let first = shaders.kernel.method.shape;
        let mut race = KernelRace::new(factory.candidates(), first);
        race.next_shape();
        Self {
            race,
            stage: TunerStage::OnTrial(first),
            tried: vec![shaders.clone()],
            share: TRIALS_SHARE,
            wait_to_compile,
            correction: 1.0,
        }
    }

    /// Does what is due, which may change the stepper's shape. Once the race is over it gives the
    /// winner, which the stepper then has.
    pub fn work(
        &mut self,
        factory: &StepperFactory,
        stepper: &mut Stepper,
        setup: &Setup,
    ) -> Result<Option<Shape>> {
        let stepping = stepper.take_dense_time();
        self.wait_to_compile = self.wait_to_compile.saturating_sub(stepping);
        match self.stage {
            TunerStage::OnTrial(shape) => {
                self.share.add_side_work(stepping);
                match stepper.dense_rate() {
                    Some(rate) => self.end_trial(shape, Ok(rate * self.correction), stepper),
                    None => Ok(None),
                }
            }
            TunerStage::Waiting(shape) => {
                self.share.add_main_work(stepping);
                self.prepare_if_due(shape, factory, stepper, setup)
            }
            TunerStage::Compiling(shape, ref mut compilation) => match compilation.take() {
                Some(outcome) => {
                    let mut shaders = factory.shaders(shape);
                    let bound = outcome.and_then(|()| shaders.compile(&shaders.all_lengths()));
                    self.begin_trial(shape, bound.map(|()| shaders), stepper)
                }
                None => Ok(None),
            },
        }
    }

    fn prepare_if_due(
        &mut self,
        shape: Shape,
        factory: &StepperFactory,
        stepper: &mut Stepper,
        setup: &Setup,
    ) -> Result<Option<Shape>> {
        let has_its_kernel = |tried: &StepShaders| tried.kernel.method.shape.has_kernel_of(shape);
        let is_compiled = self.tried.iter().any(has_its_kernel);
        if !self.share.is_paid_up() || !(is_compiled || self.wait_to_compile.is_zero()) {
            return Ok(None);
        }
        self.share = TRIALS_SHARE;
        let mut shaders = factory.shaders(shape);
        if is_compiled {
            return self.begin_trial(shape, Ok(shaders), stepper);
        }
        // With OpenGL, wgpu even panics in a thread that has waited a few seconds for another's
        // compiling.
        if factory.textures.gpu.profile.compiling_blocks_device {
            let start = Instant::now();
            let compiled = shaders.compile_for(shape.generations.into());
            self.share.add_side_work(start.elapsed());
            return self.begin_trial(shape, compiled.map(|()| shaders), stepper);
        }
        let compilation = shaders.compile_in_background(shaders.all_lengths(), setup);
        self.stage = TunerStage::Compiling(shape, compilation);
        Ok(None)
    }

    fn begin_trial(
        &mut self,
        shape: Shape,
        compiled: Result<StepShaders>,
        stepper: &mut Stepper,
    ) -> Result<Option<Shape>> {
        match compiled {
            Ok(shaders) => {
                let (_, in_race) = self.race.results[0];
                let now = stepper.dense_rate().unwrap_or(in_race);
                self.correction = in_race / (now * WINNING_MARGIN);
                stepper.change_dense(shaders.clone());
                self.tried.push(shaders);
                self.stage = TunerStage::OnTrial(shape);
                Ok(None)
            }
            Err(error) => self.end_trial(shape, Err(error), stepper),
        }
    }

    fn end_trial(
        &mut self,
        shape: Shape,
        rate: Result<f64>,
        stepper: &mut Stepper,
    ) -> Result<Option<Shape>> {
        self.race.record(shape, rate)?;
        let (best, _) = self.race.results[0];
        let is_best = |shaders: &&StepShaders| shaders.kernel.method.shape == best;
        if !is_best(&stepper.dense_shaders())
            && let Some(shaders) = self.tried.iter().find(is_best)
        {
            stepper.change_dense(shaders.clone());
        }
        let Some(next) = self.race.next_shape() else {
            return Ok(Some(best));
        };
        self.stage = TunerStage::Waiting(next);
        Ok(None)
    }
}
