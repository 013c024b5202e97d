//! A step kernel, compiled and checked for each length of pass that is asked for.

use super::check::check_against_cpu;
use super::kernel::{BINDINGS, Kernel};
use crate::engine::gpu::device::ComputeShader;
use crate::engine::gpu::storage::Textures;
use crate::life::Result;
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub struct Pipelines {
    textures: Arc<Textures>,
    pub kernel: Kernel,
    /// By the generations of a pass.
    compiled: FxHashMap<u32, wgpu::ComputePipeline>,
}

impl Pipelines {
    pub fn new(textures: &Arc<Textures>, kernel: Kernel) -> Self {
        Self {
            textures: textures.clone(),
            kernel,
            compiled: FxHashMap::default(),
        }
    }

    /// Compiles every pass that a run of this length needs.
    pub fn compile_for(&mut self, generations: u64) -> Result<()> {
        let mut left = generations;
        while left > 0 {
            let pass = self.kernel.shape.next_pass(left);
            self.get(pass)?;
            left %= u64::from(pass);
        }
        Ok(())
    }

    pub fn get(&mut self, generations: u32) -> Result<wgpu::ComputePipeline> {
        if let Some(pipeline) = self.compiled.get(&generations) {
            return Ok(pipeline.clone());
        }
        let pipeline = self.recall_or_compile(generations)?;
        self.compiled.insert(generations, pipeline.clone());
        Ok(pipeline)
    }

    /// The device keeps a kernel for other boards only once it has passed the check.
    fn recall_or_compile(&self, generations: u32) -> Result<wgpu::ComputePipeline> {
        let Textures { gpu, layout, .. } = &*self.textures;
        let source = self.kernel.source(layout, generations);
        if let Some(pipeline) = gpu.kernels.get(&source) {
            return Ok(pipeline);
        }
        let Kernel { shape, rule, .. } = self.kernel;
        let pipeline = gpu.compile(&ComputeShader {
            label: &format!("step {rule} by {generations} as {shape}"),
            source: &source,
            entry_point: "main",
            bindings: BINDINGS,
        })?;
        // Some drivers finish compiling at the first dispatch. The check makes that, so no pacer times it.
        check_against_cpu(gpu, layout, self.kernel, &pipeline, generations)?;
        gpu.kernels.insert(&source, pipeline.clone());
        Ok(pipeline)
    }
}
