//! The rates that bound the step on an adapter, for the benchmark.

use super::race::time_stepper;
use crate::engine::gpu::step::{Mode, Stepper};
use crate::engine::gpu::sweep::{Shader, Sweep, SweepUniform, Sweeper};
use crate::life::{Progress, Result};
use std::time::{Duration, Instant};

const TRIAL: Duration = Duration::from_millis(150);
/// A kernel's figure is the best of so many trials.
const TRIALS: u32 = 3;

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

/// Times variations of the kernel that `stepper` runs. The board is left as it was.
pub fn measure_ceilings(
    stepper: &mut Stepper,
    sweeper: &mut Sweeper,
    slice: Duration,
    progress: &Progress,
) -> Result<Ceilings> {
    // Every trial writes over the back side.
    stepper.wake_all();
    let textures = sweeper.textures();
    let time_kernel = |mode: Mode| -> Result<f64> {
        let mut variation = Stepper::new(textures, stepper.rule(), stepper.shape(), mode, slice)?;
        let mut best_rate = 0.0;
        for _ in 0..TRIALS {
            let rate = time_stepper(&mut variation, textures, TRIAL, progress)?;
            best_rate = rate.max(best_rate);
        }
        Ok(best_rate)
    };
    Ok(Ceilings {
        logic_alone: time_kernel(Mode::LogicAlone)?,
        with_sleep_code: time_kernel(Mode::Normal)?,
        without_sleep_code: time_kernel(Mode::WithoutSleep)?,
        texture_copy: time_copy(sweeper, progress)?,
    })
}

fn time_copy(sweeper: &mut Sweeper, progress: &Progress) -> Result<f64> {
    let textures = sweeper.textures();
    let cells = textures.layout.size.area() as f64;
    let sweep = Sweep {
        shader: Shader::Copy,
        region: SweepUniform::over(textures.layout.all_cells(), 1),
        source: textures.front_side(),
        buffer: None,
    };
    let mut copies = 1;
    loop {
        let start = Instant::now();
        for _ in 0..copies {
            sweeper.run(&sweep, progress)?;
        }
        sweeper.finish()?;
        let taken = start.elapsed();
        // The first round may include compiling the shader.
        if taken >= TRIAL && copies > 1 {
            return Ok(cells * f64::from(copies) / taken.as_secs_f64());
        }
        copies *= 2;
    }
}
