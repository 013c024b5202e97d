//! The two sides of a board on the device, shared between the engine and the renderer.

use super::capacity::Capacity;
use super::device::Gpu;
use super::layout::{HALO, Layout, SlabUniform};
use crate::life::{ErrorKind, Progress, Result};
use parking_lot::Mutex;

pub struct Slab {
    pub shape: SlabUniform,
    pub uniform: wgpu::Buffer,
    pub sides: [wgpu::TextureView; 2],
}

/// What may be shown. Whoever submits work that reads or changes it holds its lock meanwhile, so
/// that a frame never sees half of a pass.
#[derive(Default)]
pub struct Front {
    /// The side that holds the current generation.
    pub side: usize,
    /// Rises whenever the cells change.
    pub version: u64,
    pub pyramid: Option<wgpu::Buffer>,
}

pub struct Textures {
    pub gpu: Gpu,
    pub layout: Layout,
    pub slabs: Vec<Slab>,
    pub front: Mutex<Front>,
}

impl Textures {
    pub fn allocate(
        gpu: &Gpu,
        layout: Layout,
        capacity: &Capacity,
        progress: &Progress,
    ) -> Result<Self> {
        let (mut slabs, mut taken) = (Vec::new(), 0);
        for &shape in &layout.slabs {
            progress.check()?;
            let mut side = || {
                let view = cleared_texture(gpu, &shape).map_err(|error| match error.kind() {
                    ErrorKind::TooLarge => {
                        capacity.refusal(layout.size, Some(layout.bytes()), taken)
                    }
                    _ => error,
                });
                taken += shape.texture_bytes();
                view
            };
            slabs.push(Slab {
                shape,
                sides: [side()?, side()?],
                uniform: gpu.uniform(&shape),
            });
        }
        Ok(Self {
            gpu: gpu.clone(),
            layout,
            slabs,
            front: Mutex::default(),
        })
    }

    pub fn front_side(&self) -> usize {
        self.front.lock().side
    }

    /// Exchanges edge rows across the border below slab `upper`.
    pub fn copy_ghost_rows(&self, encoder: &mut wgpu::CommandEncoder, side: usize, upper: usize) {
        let (upper, lower) = (
            &self.slabs[upper],
            &self.slabs[(upper + 1) % self.slabs.len()],
        );
        for (from, from_row, to, to_row) in [
            (upper, upper.shape.rows, lower, 0),
            (lower, HALO, upper, upper.shape.rows + HALO),
        ] {
            let mut done = 0;
            while done < from.shape.ghost_rows {
                let ((source, source_run), (target, target_run)) = (
                    from.shape.place(from_row + done),
                    to.shape.place(to_row + done),
                );
                let height = (HALO - done).min(source_run).min(target_run);
                encoder.copy_texture_to_texture(
                    wgpu::TexelCopyTextureInfo {
                        origin: source,
                        ..from.sides[side].texture().as_image_copy()
                    },
                    wgpu::TexelCopyTextureInfo {
                        origin: target,
                        ..to.sides[side].texture().as_image_copy()
                    },
                    wgpu::Extent3d {
                        width: self.layout.columns,
                        height,
                        depth_or_array_layers: 1,
                    },
                );
                done += height;
            }
        }
    }
}

fn cleared_texture(gpu: &Gpu, shape: &SlabUniform) -> Result<wgpu::TextureView> {
    use wgpu::TextureUsages as Usage;
    let view = gpu.texture(
        shape.extent(),
        wgpu::TextureFormat::Rgba32Uint,
        Usage::TEXTURE_BINDING | Usage::STORAGE_BINDING | Usage::COPY_DST,
    )?;
    // wgpu clears a texture at its first use. Using it now gives that a submission of its own.
    let mut encoder = gpu.encoder();
    let sink = gpu.storage(16);
    let target = wgpu::TexelCopyBufferInfo {
        buffer: &sink,
        layout: wgpu::TexelCopyBufferLayout::default(),
    };
    encoder.copy_texture_to_buffer(
        view.texture().as_image_copy(),
        target,
        wgpu::Extent3d::default(),
    );
    gpu.wait(Some(gpu.submit([encoder.finish()])))?;
    Ok(view)
}
