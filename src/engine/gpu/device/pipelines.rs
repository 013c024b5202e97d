//! Compute shaders: the bindings that they declare, their compilation, and the device's cache.

use lru::LruCache;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

/// The `@binding` numbers, which mean the same in every compute shader.
pub mod binding {
    pub const SLAB: u32 = 0;
    pub const SOURCE: u32 = 1;
    /// The dispatch uniform of a sweep, which says what texels it visits.
    pub const REGION: u32 = 2;
    pub const OTHER_SIDE: u32 = 3;
    /// The shader's own storage buffer.
    pub const BUFFER: u32 = 4;
    /// The shader's own uniform, or its second storage buffer.
    pub const PARAMETERS: u32 = 5;
    /// The dispatch uniform of a step kernel, or of a shader that visits a list.
    pub const DISPATCH: u32 = 6;
    /// The lists of blocks.
    pub const LISTS: u32 = 7;
    /// The halo buffer of the source side.
    pub const HALO_BUFFER: u32 = 8;
    /// The marks of the blocks.
    pub const MARKS: u32 = 9;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Uniform,
    /// The *dispatch uniform*, whose value is given to `GpuEncoder::dispatch`.
    DynamicUniform,
    /// One side of a board, to be read.
    InputTexture,
    /// One side of a board, to be written.
    OutputTexture,
    /// A picture, to be read through a `Sampler`.
    SampledTexture,
    Sampler,
    ReadOnlyStorage,
    ReadWriteStorage,
}

impl BindingKind {
    fn binding_type(self) -> wgpu::BindingType {
        use wgpu::BufferBindingType::{Storage, Uniform};
        let buffer = |ty| wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: self == Self::DynamicUniform,
            min_binding_size: None,
        };
        let texture = |sample_type| wgpu::BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        match self {
            Self::Uniform | Self::DynamicUniform => buffer(Uniform),
            Self::ReadOnlyStorage => buffer(Storage { read_only: true }),
            Self::ReadWriteStorage => buffer(Storage { read_only: false }),
            Self::InputTexture => texture(wgpu::TextureSampleType::Uint),
            Self::SampledTexture => texture(wgpu::TextureSampleType::Float { filterable: true }),
            Self::Sampler => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            Self::OutputTexture => wgpu::BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: wgpu::TextureFormat::Rgba32Uint,
                view_dimension: wgpu::TextureViewDimension::D2,
            },
        }
    }
}

/// `bindings` pairs each `@binding` number with its kind. wgpu treats equal layouts as one, so a
/// bind group fits every pipeline that was made from the same list.
pub fn bind_group_layout(
    device: &wgpu::Device,
    label: &str,
    visibility: wgpu::ShaderStages,
    bindings: &[(u32, BindingKind)],
) -> wgpu::BindGroupLayout {
    let entries: Vec<_> = bindings
        .iter()
        .map(|&(binding, kind)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: kind.binding_type(),
            count: None,
        })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some(label),
        entries: &entries,
    })
}

/// All that a compute pipeline is made from.
pub struct ComputeShader<'a> {
    pub label: &'a str,
    pub source: &'a str,
    pub entry_point: &'static str,
    /// The `@binding` numbers of its one group, each with its kind.
    pub bindings: &'static [(u32, BindingKind)],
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

/// How long a device keeps a compiled pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retention {
    /// For the shaders whose source is fixed, of which there are few.
    Forever,
    /// For step kernels. Each rule, kind of edge and length of pass has its own, and lavapipe holds
    /// a few MiB for each. A board keeps those that it steps with, whatever the cache drops.
    WhileRecent,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ShaderKey {
    source: String,
    entry_point: &'static str,
}

impl ShaderKey {
    fn of(shader: &ComputeShader<'_>) -> Self {
        Self {
            source: shader.source.to_owned(),
            entry_point: shader.entry_point,
        }
    }
}

/// Every compute pipeline that a device has compiled and still keeps.
pub struct PipelineCache<Pipeline = wgpu::ComputePipeline> {
    entries: Mutex<LruCache<ShaderKey, (Pipeline, Retention), FxBuildHasher>>,
}

impl<Pipeline: Clone> PipelineCache<Pipeline> {
    pub(super) fn new() -> Self {
        Self {
            entries: Mutex::new(LruCache::unbounded_with_hasher(FxBuildHasher)),
        }
    }

    pub fn get(&self, shader: &ComputeShader<'_>) -> Option<Pipeline> {
        let mut entries = self.entries.lock();
        let (pipeline, _) = entries.get(&ShaderKey::of(shader))?;
        Some(pipeline.clone())
    }

    pub fn insert(&self, shader: &ComputeShader<'_>, pipeline: Pipeline, retention: Retention) {
        let key = ShaderKey::of(shader);
        self.entries.lock().put(key, (pipeline, retention));
    }

    /// Drops all but the `count` step kernels that were used last.
    pub fn keep_recent_kernels(&self, count: usize) {
        let mut entries = self.entries.lock();
        let stale: Vec<ShaderKey> = entries
            .iter()
            .filter(|(_, (_, retention))| *retention == Retention::WhileRecent)
            .skip(count)
            .map(|(key, _)| key.clone())
            .collect();
        for key in stale {
            entries.pop(&key);
        }
    }

    #[cfg(feature = "internals")]
    pub fn kernel_count(&self) -> usize {
        let entries = self.entries.lock();
        entries
            .iter()
            .filter(|(_, (_, retention))| *retention == Retention::WhileRecent)
            .count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shader(source: &str) -> ComputeShader<'_> {
        ComputeShader {
            label: source,
            source,
            entry_point: "main",
            bindings: &[],
        }
    }

    #[test]
    fn the_kernel_that_has_gone_unused_for_longest_is_dropped_and_no_fixed_shader() {
        let cache = PipelineCache::new();
        cache.insert(&shader("fill"), 0, Retention::Forever);
        cache.insert(&shader("life"), 1, Retention::WhileRecent);
        cache.insert(&shader("seeds"), 2, Retention::WhileRecent);
        cache.insert(&shader("maze"), 3, Retention::WhileRecent);
        assert_eq!(cache.get(&shader("life")), Some(1));

        cache.keep_recent_kernels(2);
        let kept = ["fill", "life", "seeds", "maze"].map(|source| cache.get(&shader(source)));
        assert_eq!(kept, [Some(0), Some(1), None, Some(3)]);
    }
}
