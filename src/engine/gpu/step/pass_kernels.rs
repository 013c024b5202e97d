//! The two kernels of a listed pass, bound to one board.

use super::kernel::BINDINGS;
use super::plan::BatchUniform;
use super::schedule::{MARK_WORK, block_work};
use crate::engine::gpu::activity::{Activity, BlockKernel, Stage};
use crate::life::Result;

pub struct PassKernels {
    generations: u32,
    step: BlockKernel,
    mark: BlockKernel,
}

impl PassKernels {
    /// `pipeline` is a plain step kernel of so many generations.
    pub fn new(
        activity: &Activity,
        pipeline: wgpu::ComputePipeline,
        generations: u32,
    ) -> Result<Self> {
        let textures = activity.textures();
        Ok(Self {
            generations,
            step: BlockKernel::of_pipeline(textures, activity.lists(), pipeline, BINDINGS, &[])?,
            mark: activity.change_marker()?,
        })
    }

    pub fn stages(&self) -> [Stage<'_>; 2] {
        let batch = BatchUniform::of_list();
        [
            Stage::new(&self.step, &batch, block_work(self.generations)),
            Stage::plain(&self.mark, MARK_WORK),
        ]
    }
}
