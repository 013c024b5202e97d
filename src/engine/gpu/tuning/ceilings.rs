//! The rates that bound the step on an adapter, for the benchmark.

use super::race::{StepperFactory, runs_a_second, scratch_rate};
use crate::engine::gpu::activity::BlockActivity;
use crate::engine::gpu::step::{Kernel, Stepper};
use crate::engine::gpu::sweep::{Sweep, SweepShader, SweepUniform, Sweeper};
use crate::host::Duration;
use crate::life::{Progress, Result};

/// The rates that bound a GPU's step, all in cells a second.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Ceilings {
    /// Copying one texture to the other: the most that one generation a pass could reach.
    pub texture_copy: f64,
    /// The kernel with no reads and no writes.
    pub logic_alone: f64,
    /// Dense passes alone, with no samples of the blocks between them.
    pub all_dense: f64,
    /// Listed passes with every block awake.
    pub all_listed: f64,
}

const TRIAL: Duration = Duration::from_millis(150);
/// Each figure is the best of this many trials.
const TRIALS: u32 = 3;

/// Times variations of the kernel that `stepper` runs. The board is left as it was.
pub fn measure_ceilings(
    factory: &StepperFactory,
    stepper: &mut Stepper,
    activity: &mut BlockActivity,
    sweeper: &mut Sweeper,
    progress: &Progress,
) -> Result<Ceilings> {
    let cells = factory.textures.layout.size.area() as f64;
    // Every trial writes over the back side.
    activity.mark_everything();

    let dense = stepper.dense_shaders().kernel;
    let mut logic = factory.stepper_of(Kernel {
        no_memory: true,
        ..dense
    })?;
    let mut rate_of = |stepper: &mut Stepper, method| {
        best_of(|| scratch_rate(stepper, activity, method, TRIAL, progress))
    };
    let all_dense = rate_of(stepper, dense.method)?;
    let logic_alone = rate_of(&mut logic, dense.method)?;
    let all_listed = rate_of(stepper, stepper.listed_methods()?[0])?;

    Ok(Ceilings {
        texture_copy: cells * best_of(|| copies_a_second(sweeper, progress))?,
        logic_alone,
        all_dense,
        all_listed,
    })
}

fn best_of(mut trial: impl FnMut() -> Result<f64>) -> Result<f64> {
    let mut best_rate = 0.0;
    for _ in 0..TRIALS {
        best_rate = trial()?.max(best_rate);
    }
    Ok(best_rate)
}

fn copies_a_second(sweeper: &mut Sweeper, progress: &Progress) -> Result<f64> {
    let textures = sweeper.textures();
    let sweep = Sweep {
        shader: SweepShader::Copy,
        region: SweepUniform::over(textures.layout.all_cells(), 1),
        source: textures.front_side(),
        buffer: None,
    };
    runs_a_second(TRIAL, |copies| {
        for _ in 0..copies {
            sweeper.run(&sweep, progress)?;
        }
        sweeper.finish()
    })
}
