//! Runs a race between the steps of a board, once the board has run for long enough to repay it.
//!
//! Each shape is compiled on a thread of its own while the board runs on, if the driver allows
//! that. Its trial then takes a tenth of a second, in submissions as short as any others.

use super::race::{KernelRace, StepperFactory};
use crate::engine::gpu::step::{Shape, Stepper};
use crate::host::{Duration, Instant, Task, TimeShare};
use crate::life::{Progress, Result};

/// The board steps for this many times as long as a trial took before it is given the next.
const STEPPING_PER_TRIAL: u32 = 3;

pub struct Tuner {
    /// Dense stepping pays for the trials.
    share: TimeShare,
    race: KernelRace,
    compiling: Option<Compiling>,
}

/// A shape that is being compiled in the background.
struct Compiling {
    shape: Shape,
    task: Task<Result<Stepper>>,
}

impl Drop for Tuner {
    /// A driver may crash if the process ends while a thread is inside it.
    fn drop(&mut self) {
        if let Some(compiling) = self.compiling.take() {
            compiling.task.discard();
        }
    }
}

impl Tuner {
    /// The race begins after `wait` of dense stepping.
    pub fn new(factory: &StepperFactory, wait: Duration) -> Self {
        let mut share = TimeShare::one_in(STEPPING_PER_TRIAL);
        share.restart_owing(wait / STEPPING_PER_TRIAL);
        Self {
            share,
            race: KernelRace::new(factory.candidates()),
            compiling: None,
        }
    }

    pub fn add_dense_stepping(&mut self, taken: Duration) {
        self.share.add_main_work(taken);
    }

    /// Does what is due, which may write over the back side. Gives the results once the race is
    /// over.
    pub fn work(
        &mut self,
        factory: &StepperFactory,
        progress: &Progress,
    ) -> Result<Option<Vec<(Shape, f64)>>> {
        let is_compiling = self
            .compiling
            .as_ref()
            .is_some_and(|compiling| !compiling.task.is_done());
        if is_compiling || !self.share.is_paid_up() {
            return Ok(None);
        }
        if let Some(Compiling { shape, task }) = self.compiling.take() {
            self.run_trial(factory, shape, task.join(), Instant::now(), progress)?;
        }
        let Some(shape) = self.race.next_shape() else {
            return Ok(Some(std::mem::take(&mut self.race.results)));
        };
        // With OpenGL, wgpu even panics in a thread that has waited a few seconds for another's
        // compiling.
        if factory.textures.gpu.profile.compiling_blocks_device {
            let start = Instant::now();
            let stepper = factory.ready_stepper(shape);
            self.run_trial(factory, shape, stepper, start, progress)?;
        } else {
            let factory = factory.clone();
            let task = Task::spawn(move || factory.ready_stepper(shape));
            self.compiling = Some(Compiling { shape, task });
        }
        Ok(None)
    }

    /// The board has not stepped since `start`.
    fn run_trial(
        &mut self,
        factory: &StepperFactory,
        shape: Shape,
        stepper: Result<Stepper>,
        start: Instant,
        progress: &Progress,
    ) -> Result<()> {
        // What the board has in flight must not count against this shape.
        factory.textures.gpu.wait(None)?;
        self.race.run_trial(factory, shape, stepper, progress)?;
        self.share.restart_owing(start.elapsed());
        Ok(())
    }
}
