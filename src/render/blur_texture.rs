//! The small texture that holds the density of each square in view; see `blur.rs`. A sampler then
//! blends them for less than the board pass could.

use crate::engine::gpu::Gpu;
use crate::life::Result;
use glam::UVec2;

pub struct BlurTexture {
    pub view: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    size: UVec2,
}

impl BlurTexture {
    /// A square has 256 cells, so a byte loses next to nothing.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;

    /// Keeps the `old` one if it has that size.
    pub fn with_size(gpu: &Gpu, size: UVec2, old: Option<Self>) -> Result<Self> {
        if let Some(old) = old.filter(|old| old.size == size) {
            return Ok(old);
        }
        let extent = wgpu::Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        };
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let bilinear = wgpu::SamplerDescriptor {
            label: Some("blur"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        Ok(Self {
            view: gpu.texture("blur", extent, Self::FORMAT, usage)?,
            sampler: gpu.guarded(|| gpu.device.create_sampler(&bilinear))?,
            size,
        })
    }
}
