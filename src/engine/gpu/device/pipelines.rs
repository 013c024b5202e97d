//! Compiling compute shaders, and keeping them so that a device compiles each only once.

use super::bindings::{BindingKind, bind_group_layout};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

/// All that a compute pipeline is made from.
pub struct ComputeShader<'a> {
    pub label: &'a str,
    pub source: &'a str,
    pub entry_point: &'static str,
    /// The `@binding` numbers of its one group, each with its kind.
    pub bindings: &'a [(u32, BindingKind)],
}

impl ComputeShader<'_> {
    pub fn compile(&self, device: &wgpu::Device) -> wgpu::ComputePipeline {
        let label = Some(self.label);
        let stage = wgpu::ShaderStages::COMPUTE;
        let group_layout = bind_group_layout(device, self.label, stage, self.bindings);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&group_layout)],
            ..Default::default()
        });
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(self.source.into()),
        });
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module: &module,
            entry_point: Some(self.entry_point),
            compilation_options: wgpu::PipelineCompilationOptions {
                // Our shaders write their workgroup memory before they read it.
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }
}

/// For the shaders whose source is fixed, of which there are few.
#[derive(Default)]
pub struct PipelineCache {
    by_source: Mutex<FxHashMap<String, ByEntryPoint>>,
}

type ByEntryPoint = FxHashMap<&'static str, wgpu::ComputePipeline>;

impl PipelineCache {
    pub fn get(&self, shader: &ComputeShader<'_>) -> Option<wgpu::ComputePipeline> {
        let by_source = self.by_source.lock();
        let by_entry_point = by_source.get(shader.source)?;
        by_entry_point.get(shader.entry_point).cloned()
    }

    pub fn insert(&self, shader: &ComputeShader<'_>, pipeline: wgpu::ComputePipeline) {
        let mut by_source = self.by_source.lock();
        let by_entry_point = by_source.entry(shader.source.to_owned()).or_default();
        by_entry_point.insert(shader.entry_point, pipeline);
    }
}
