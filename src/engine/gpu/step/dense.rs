//! Dense passes, which advance every strip of a board. They are cut into short submissions.

use super::kernel::{BINDINGS, Kernel};
use super::plan::{Dispatch, MOST_DISPATCHES, Outcome, Planner, Run, passes_that_fit};
use super::strips::Strips;
use crate::engine::gpu::device::binding::{DISPATCH, LISTS};
use crate::engine::gpu::device::{Commands, DispatchUniforms, Gpu, Pacer, Workgroups};
use crate::engine::gpu::storage::{Sides, Textures};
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
    pub strips: Strips,
    uniforms: DispatchUniforms,
    /// For each slab, by the side that is read.
    bind_groups: Vec<Sides<wgpu::BindGroup>>,
    pub pacer: Pacer,
}

impl DensePasses {
    pub fn new(textures: &Arc<Textures>, kernel: Kernel, slice: Duration) -> Result<Self> {
        let gpu = &textures.gpu;
        let uniforms = DispatchUniforms::new(gpu, MOST_DISPATCHES)?;
        // The plain kernel can also run over a list, so it must be bound to one.
        let empty_list = gpu.storage_buffer("empty list", 0)?;
        let shared = [
            (DISPATCH, uniforms.binding()),
            (LISTS, empty_list.as_entire_binding()),
        ];
        let bind_groups = textures.bind_slabs(LABEL, BINDINGS, &shared)?;
        Ok(Self {
            textures: textures.clone(),
            kernel,
            strips: Strips::new(&textures.layout, kernel.shape.strip_rows),
            uniforms,
            bind_groups,
            pacer: step_pacer(gpu, slice),
        })
    }

    /// How many kept passes of so many generations to send at once.
    pub fn passes_that_fit(&self, generations: u32) -> u64 {
        passes_that_fit(&self.strips, generations, self.pacer.allowance())
    }

    /// Runs `passes` passes of a pipeline that makes `generations` in each. The last submission may
    /// still be running on return.
    ///
    /// A pass reads the front side and writes the back. On a large board one pass takes many
    /// submissions, between which the window can draw and the run can be cancelled: the front is
    /// whole all the while. Only the last submission of a kept run flips the sides, and only once the
    /// device has accepted it. From there on nothing can fail but the device itself. So after any
    /// error but a loss the front is the generation that it was, and after success it is the new one.
    pub fn run(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        generations: u32,
        passes: u64,
        outcome: Outcome,
        progress: &Progress,
    ) -> Result<()> {
        let run = Run {
            generations,
            passes,
            outcome,
            front: self.textures.front_side(),
        };
        let mut planner = Planner::new(&self.strips, &self.kernel, run);
        loop {
            let submission = planner.next_submission(self.pacer.allowance());
            let commands = self.record(pipeline, &submission.dispatches)?;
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

    fn record(
        &self,
        pipeline: &wgpu::ComputePipeline,
        dispatches: &[Dispatch],
    ) -> Result<Commands> {
        self.uniforms.record(LABEL, |recorder| {
            for dispatch in dispatches {
                let batch = &dispatch.batch;
                let strips = batch.end_strip - batch.first_strip;
                recorder.dispatch(
                    pipeline,
                    self.bind_groups[dispatch.slab].get(dispatch.source),
                    bytemuck::bytes_of(batch),
                    Workgroups::Count(self.kernel.workgroups(strips, self.strips.columns)),
                );
                if dispatch.ends_pass {
                    let result = dispatch.source.other();
                    self.textures.refresh_borders(recorder, result);
                }
            }
        })
    }
}
