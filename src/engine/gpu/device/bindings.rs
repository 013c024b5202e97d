//! The few kinds of binding that our shaders declare.

/// The `@binding` numbers, which mean the same in every compute shader.
pub mod binding {
    pub const SLAB: u32 = 0;
    pub const SOURCE: u32 = 1;
    /// The texels of a sweep.
    pub const REGION: u32 = 2;
    pub const OTHER_SIDE: u32 = 3;
    /// The shader's own storage buffer.
    pub const BUFFER: u32 = 4;
    /// The shader's own uniform, or its second storage buffer.
    pub const PARAMETERS: u32 = 5;
    /// The uniform that a `Recorder` gives each dispatch.
    pub const DISPATCH: u32 = 6;
    /// The lists of blocks.
    pub const LISTS: u32 = 7;
    /// The rim of the source side.
    pub const RIM: u32 = 8;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Uniform,
    /// A uniform whose offset in its buffer is given with each dispatch.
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
