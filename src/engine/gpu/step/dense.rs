//! Dense passes, which advance every strip of a board. They are cut into short submissions.

use super::kernel::Kernel;
use super::plan::{DensePlanner, DenseRun, PassOutput, StripDispatch, Strips, passes_that_fit};
use crate::engine::gpu::device::{Commands, Gpu, Pacer, Workgroups};
use crate::engine::gpu::storage::{BoundShader, Dispatch, Textures};
use crate::host::Duration;
use crate::life::{Progress, Result};
use std::sync::Arc;

const LABEL: &str = "dense step";
/// Cell updates a second that even the slowest adapter of each kind reaches.
const CAUTIOUS_RATE: f64 = 2e11;
const CAUTIOUS_SOFTWARE_RATE: f64 = 5e9;

/// A pacer for work in cell updates. `slice` is how long a submission should take.
pub fn step_pacer(gpu: &Gpu, slice: Duration) -> Pacer {
    let cautious_rate = if gpu.is_software() {
        CAUTIOUS_SOFTWARE_RATE
    } else {
        CAUTIOUS_RATE
    };
    Pacer::new(gpu.clone(), slice, cautious_rate)
}

pub struct DensePasses {
    textures: Arc<Textures>,
    kernel: Kernel,
    strips: Strips,
    pub pacer: Pacer,
}

impl DensePasses {
    pub fn new(textures: &Arc<Textures>, kernel: Kernel, slice: Duration) -> Self {
        Self {
            textures: textures.clone(),
            kernel,
            strips: Strips::new(&textures.layout, kernel.shape.strip_rows),
            pacer: step_pacer(&textures.gpu, slice),
        }
    }

    /// How many kept passes of `generations` to send at once.
    pub fn passes_that_fit(&self, generations: u32) -> u64 {
        passes_that_fit(&self.strips, generations, self.pacer.allowance())
    }

    /// Runs `passes` passes of a shader that makes `generations` in each. The last submission may
    /// still be running on return.
    ///
    /// A pass reads the front side and writes the back. On a large board one pass takes many
    /// submissions, between which the window can draw and the run can be cancelled: the front is
    /// whole all the while. Only the last submission of a kept run flips the sides, and only once
    /// the device has accepted it. From there on nothing can fail but the device itself. So after
    /// any error but a loss the front is the generation that it was, and after success it is the
    /// new one.
    pub fn run(
        &mut self,
        shader: &BoundShader,
        generations: u32,
        passes: u64,
        output: PassOutput,
        progress: &Progress,
    ) -> Result<()> {
        let run = DenseRun {
            generations,
            passes,
            output,
            front: self.textures.front_side(),
        };
        let mut planner = DensePlanner::new(&self.strips, &self.kernel, run);
        loop {
            let submission = planner.next_submission(self.pacer.allowance());
            let commands = self.encode(shader, &submission.dispatches)?;
            let index = match submission.new_front {
                Some(side) => self.textures.submit_and_show(commands, side)?,
                None => self.textures.gpu.submit(commands)?,
            };
            self.pacer.track(index, submission.work)?;
            if planner.is_done() {
                return Ok(());
            }
            debug_assert!(submission.new_front.is_none());
            progress.check()?;
        }
    }

    fn encode(&self, shader: &BoundShader, dispatches: &[StripDispatch]) -> Result<Commands> {
        self.textures.gpu.encode(LABEL, |encoder| {
            for planned in dispatches {
                let batch = &planned.batch;
                let strips = batch.end_strip - batch.first_strip;
                let workgroups = self.kernel.workgroups(strips, self.strips.columns);
                let dispatch = Dispatch {
                    shader,
                    slab: planned.slab,
                    source: planned.source,
                    uniform: Some(bytemuck::bytes_of(batch)),
                    workgroups: Workgroups::Count(workgroups),
                };
                self.textures.dispatch(encoder, dispatch)?;
                if planned.ends_pass {
                    let result = planned.source.other();
                    self.textures.refresh_borders(encoder, result)?;
                }
            }
            Ok(())
        })
    }
}
