//! The few kinds of binding that our shaders declare.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Uniform,
    /// A uniform whose offset in its buffer is given with each dispatch.
    DynamicUniform,
    /// One side of a board, to be read.
    InputTexture,
    /// One side of a board, to be written.
    OutputTexture,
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
        match self {
            Self::Uniform | Self::DynamicUniform => buffer(Uniform),
            Self::ReadOnlyStorage => buffer(Storage { read_only: true }),
            Self::ReadWriteStorage => buffer(Storage { read_only: false }),
            Self::InputTexture => wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Uint,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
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
