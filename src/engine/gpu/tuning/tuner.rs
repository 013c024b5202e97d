//! Holds a race between the steps of a running board, once that has run for long enough to repay it.
//!
//! Each shape is compiled on a thread of its own while the board runs on, if the driver allows that. Its
//! trial then takes a tenth of a second, in submissions as short as any others.

use super::race::{Race, StepperFactory};
use crate::engine::gpu::step::{Shape, Stepper};
use crate::host::{Duration, Instant};
use crate::life::{Progress, Result};
use std::thread::JoinHandle;

/// The board steps for this many times as long as a trial took before it is given the next.
const STEPPING_PER_TRIAL: u32 = 3;

pub struct Tuner {
    /// The dense stepping that must still pass before the next piece of work.
    wait: Duration,
    race: Race,
    compiling: Option<Compiling>,
}

/// A shape on its way to being a stepper.
struct Compiling {
    shape: Shape,
    /// None only once it has been joined.
    thread: Option<JoinHandle<Result<Stepper>>>,
}

impl Compiling {
    fn begin(entrants: &StepperFactory, shape: Shape) -> Self {
        let entrants = entrants.clone();
        let thread = std::thread::spawn(move || entrants.ready_stepper(shape));
        Self {
            shape,
            thread: Some(thread),
        }
    }

    fn take_if_ready(&mut self) -> Option<Result<Stepper>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        )
    }
}

impl Drop for Compiling {
    /// A driver may crash if the process ends while a thread is inside it.
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

impl Tuner {
    /// The race begins after `wait` of dense stepping.
    pub fn new(entrants: &StepperFactory, wait: Duration) -> Self {
        Self {
            wait,
            race: Race::new(entrants.candidates()),
            compiling: None,
        }
    }

    pub fn add_dense_stepping(&mut self, taken: Duration) {
        self.wait = self.wait.saturating_sub(taken);
    }

    /// Does what is due, which may write over the back side. Gives the results once the race is over.
    pub fn work(
        &mut self,
        entrants: &StepperFactory,
        progress: &Progress,
    ) -> Result<Option<Vec<(Shape, f64)>>> {
        if !self.wait.is_zero() {
            return Ok(None);
        }
        if let Some(compiling) = &mut self.compiling {
            let Some(stepper) = compiling.take_if_ready() else {
                return Ok(None);
            };
            let shape = compiling.shape;
            self.compiling = None;
            self.run_trial(entrants, shape, stepper, Instant::now(), progress)?;
        }
        let Some(shape) = self.race.next_shape() else {
            return Ok(Some(std::mem::take(&mut self.race.results)));
        };
        // With OpenGL, wgpu even panics in a thread that has waited a few seconds for another's compiling.
        if entrants.textures.gpu.profile.compiling_blocks_device {
            let start = Instant::now();
            self.run_trial(
                entrants,
                shape,
                entrants.ready_stepper(shape),
                start,
                progress,
            )?;
        } else {
            self.compiling = Some(Compiling::begin(entrants, shape));
        }
        Ok(None)
    }

    /// The board has not stepped since `start`.
    fn run_trial(
        &mut self,
        entrants: &StepperFactory,
        shape: Shape,
        stepper: Result<Stepper>,
        start: Instant,
        progress: &Progress,
    ) -> Result<()> {
        // What the board has in flight must not count against this shape.
        entrants.textures.gpu.wait(None)?;
        self.race.run_trial(entrants, shape, stepper, progress)?;
        self.wait = start.elapsed() * STEPPING_PER_TRIAL;
        Ok(())
    }
}
