//! The rates that bound the step on an adapter, for the benchmark.

use super::GpuEngine;
use super::stepper::Stepper;
use super::sweep::{Shader, Sweep, SweepUniform};
use super::tuning::time_stepper;
use crate::life::{Cell, Progress, Rect, Result};
use std::time::{Duration, Instant};

const TRIAL: Duration = Duration::from_millis(150);

/// All in cells a second.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Ceilings {
    /// Copying one texture to the other: the most that one generation a pass could reach.
    pub texture_copy: f64,
    /// The kernel with no reads and no writes.
    pub logic_alone: f64,
    /// The kernel with every block awake, with and without the code that lets blocks sleep.
    pub with_sleep_code: f64,
    pub without_sleep_code: f64,
}

impl GpuEngine {
    pub fn measure_ceilings(&mut self, progress: &Progress) -> Result<Ceilings> {
        self.stepper.wake_all();
        let kernel = self.stepper.kernel;
        let time = |may_sleep, no_memory| {
            let mut stepper = Stepper::new(
                &self.textures,
                kernel.rule,
                kernel.shape,
                may_sleep,
                self.slice,
            )?;
            stepper.kernel.no_memory = no_memory;
            (0..3).try_fold(0.0, |best, _| {
                time_stepper(&mut stepper, &self.textures, TRIAL, progress)
                    .map(|rate| rate.max(best))
            })
        };
        let (logic_alone, with_sleep_code, without_sleep_code) =
            (time(false, true)?, time(true, false)?, time(false, false)?);
        Ok(Ceilings {
            texture_copy: self.time_copy(progress)?,
            logic_alone,
            with_sleep_code,
            without_sleep_code,
        })
    }

    fn time_copy(&mut self, progress: &Progress) -> Result<f64> {
        let size = self.textures.layout.size;
        let uniform = SweepUniform::over(
            Rect::at(Cell::default(), size.width().into(), size.height().into()),
            1,
        );
        let sweep = Sweep {
            shader: Shader::Copy,
            uniform,
            side: self.textures.front_side(),
            buffer: None,
        };
        let mut copies = 1;
        loop {
            let start = Instant::now();
            (0..copies).try_for_each(|_| sweep.run(&self.textures, &mut self.sweeps, progress))?;
            self.sweeps.finish(&self.textures.gpu)?;
            if start.elapsed() >= TRIAL && copies > 1 {
                return Ok(size.area() as f64 * f64::from(copies) / start.elapsed().as_secs_f64());
            }
            copies *= 2;
        }
    }
}
