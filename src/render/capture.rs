//! A scene as pixels on the CPU, with no window.

use super::board_pass::BoardPass;
use super::scene::Scene;
use crate::engine::gpu::Gpu;
use crate::life::Result;
use glam::UVec2;

const LABEL: &str = "capture";
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const PIXEL_BYTES: u32 = 4;

/// Red, green, blue and alpha, row after row.
pub fn capture(gpu: &Gpu, scene: &Scene) -> Result<Vec<[u8; 4]>> {
    let size = wgpu::Extent3d {
        width: scene.size.x,
        height: scene.size.y,
        depth_or_array_layers: 1,
    };
    let target = gpu.texture(LABEL, size, FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT)?;
    let filling_the_target = Scene {
        corner: UVec2::ZERO,
        ..scene.clone()
    };
    BoardPass::new(gpu, FORMAT).draw(&filling_the_target, &target, None)?;
    download_pixels(gpu, target.texture())
}

/// The pixels of an `Rgba8Unorm` texture, after all that has been submitted.
pub fn download_pixels(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Vec<[u8; 4]>> {
    let size = texture.size();
    // A copy pads each row of the texture.
    let row_bytes = (PIXEL_BYTES * size.width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.storage_buffer(LABEL, u64::from(row_bytes) * u64::from(size.height))?;
    gpu.encode_and_submit(LABEL, |encoder| {
        let target = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout: wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(row_bytes),
                ..Default::default()
            },
        };
        encoder
            .outside_pass()
            .copy_texture_to_buffer(texture.as_image_copy(), target, size);
        Ok(())
    })?;

    let padded_width = (row_bytes / PIXEL_BYTES) as usize;
    let padded: Vec<[u8; 4]> = gpu
        .download(&buffer, padded_width * size.height as usize)?
        .wait()?;
    let mut pixels = Vec::new();
    for row in padded.chunks(padded_width) {
        pixels.extend_from_slice(&row[..size.width as usize]);
    }
    Ok(pixels)
}
