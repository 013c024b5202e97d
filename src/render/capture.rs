//! A scene as pixels on the CPU, with no window.

use super::{BoardPass, Scene};
use crate::engine::gpu::Gpu;
use crate::life::Result;
use glam::UVec2;

/// Red, green, blue and alpha, row after row.
pub fn capture(gpu: &Gpu, scene: &Scene) -> Result<Vec<[u8; 4]>> {
    let (
        format,
        UVec2 {
            x: width,
            y: height,
        },
    ) = (wgpu::TextureFormat::Rgba8Unorm, scene.size);
    let size = wgpu::Extent3d {
        width,
        height,
        depth_or_array_layers: 1,
    };
    let target = gpu.texture(size, format, wgpu::TextureUsages::RENDER_ATTACHMENT)?;
    BoardPass::new(gpu, format).draw(
        &Scene {
            corner: UVec2::ZERO,
            ..scene.clone()
        },
        &target,
        None,
    )?;

    let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let (buffer, mut encoder) = (gpu.storage(u64::from(row_bytes * height)), gpu.encoder());
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(row_bytes),
        ..Default::default()
    };
    encoder.copy_texture_to_buffer(
        target.texture().as_image_copy(),
        wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout,
        },
        size,
    );
    gpu.submit([encoder.finish()]);
    let padded: Vec<[u8; 4]> = gpu.download(&buffer, (row_bytes / 4 * height) as usize)?;
    Ok(padded
        .chunks(row_bytes as usize / 4)
        .flat_map(|row| &row[..width as usize])
        .copied()
        .collect())
}
