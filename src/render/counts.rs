//! The counts of the blocks in view, on the device, for the board's shader to read.

use crate::engine::gpu::{Front, Gpu, GpuEncoder, Textures, encode_block_counts};
use crate::engine::{BlockRect, DensityMap};
use crate::life::Result;
use std::sync::{Arc, Weak};

const LABEL: &str = "counts in view";
const COUNT_BYTES: usize = size_of::<f32>();
/// The counts in a row of the texture. Any device that runs the window has textures this wide.
const TEXTURE_WIDTH: usize = 4096;

#[derive(Clone)]
pub enum Counts {
    Buffer(wgpu::Buffer),
    /// On a device that has no storage buffers.
    Texture(wgpu::TextureView),
}

impl Counts {
    fn allocate(gpu: &Gpu, count: usize) -> Result<Self> {
        if gpu.profile.can_compute {
            let bytes = (count * COUNT_BYTES) as u64;
            return gpu.storage_buffer(LABEL, bytes).map(Self::Buffer);
        }
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        gpu.texture(LABEL, rows_for(count), wgpu::TextureFormat::R32Uint, usage)
            .map(Self::Texture)
    }

    fn capacity(&self) -> usize {
        match self {
            Self::Buffer(buffer) => buffer.size() as usize / COUNT_BYTES,
            Self::Texture(view) => view.texture().height() as usize * TEXTURE_WIDTH,
        }
    }

    /// Fills it from the start with two layers, one after the other.
    fn write(&self, gpu: &Gpu, first: &[f32], second: &[f32]) -> Result<()> {
        match self {
            Self::Buffer(buffer) => {
                gpu.write_buffer(buffer, 0, bytemuck::cast_slice(first))?;
                if !second.is_empty() {
                    let offset = size_of_val(first) as u64;
                    gpu.write_buffer(buffer, offset, bytemuck::cast_slice(second))?;
                }
                Ok(())
            }
            Self::Texture(view) => {
                let mut counts = [first, second].concat();
                let size = rows_for(counts.len());
                counts.resize(size.height as usize * TEXTURE_WIDTH, 0.0);
                let layout = wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some((TEXTURE_WIDTH * COUNT_BYTES) as u32),
                    ..Default::default()
                };
                let target = view.texture().as_image_copy();
                let bytes = bytemuck::cast_slice(&counts);
                gpu.guarded(|| gpu.queue.write_texture(target, bytes, layout, size))
            }
        }
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
        }
    }
}

fn rows_for(count: usize) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width: TEXTURE_WIDTH as u32,
        height: count.div_ceil(TEXTURE_WIDTH).max(1) as u32,
        depth_or_array_layers: 1,
    }
}

/// What a `CountsCache` holds. The pointers are weak so that a frame keeps no board alive. They
/// still keep their addresses from being used again, so comparing them is sound.
#[derive(Default)]
enum HeldCounts {
    #[default]
    Unknown,
    Map(Weak<DensityMap>),
    Board {
        textures: Weak<Textures>,
        version: u64,
        blocks: BlockRect,
    },
}

/// A pass's own counts, which are filled only when what they show has changed.
#[derive(Default)]
pub struct CountsCache {
    counts: Option<Counts>,
    contents: HeldCounts,
}

impl CountsCache {
    pub fn with_room_for(&mut self, gpu: &Gpu, count: usize) -> Result<Counts> {
        if let Some(counts) = &self.counts
            && counts.capacity() >= count
        {
            return Ok(counts.clone());
        }
        let counts = Counts::allocate(gpu, count)?;
        self.counts = Some(counts.clone());
        self.forget();
        Ok(counts)
    }

    /// Call this if the commands that were to fill them have not run.
    pub fn forget(&mut self) {
        self.contents = HeldCounts::Unknown;
    }

    /// Takes `map`'s counts and then `second_layer`. Only `map` is compared with
    /// what is here, so `second_layer` must not change without it.
    pub fn upload(&mut self, gpu: &Gpu, map: &Arc<DensityMap>, second_layer: &[f32]) -> Result<()> {
        if let HeldCounts::Map(held) = &self.contents
            && held.as_ptr() == Arc::as_ptr(map)
        {
            return Ok(());
        }
        let counts = self.with_room_for(gpu, map.counts.len() + second_layer.len())?;
        counts.write(gpu, &map.counts, second_layer)?;
        self.contents = HeldCounts::Map(Arc::downgrade(map));
        Ok(())
    }

    /// Records the counting of a board's blocks, unless they are here already. Gives the blocks
    /// that are then here, which cover `wanted`.
    pub fn count(
        &mut self,
        textures: &Arc<Textures>,
        front: &Front,
        wanted: BlockRect,
        encoder: &mut GpuEncoder<'_>,
    ) -> Result<BlockRect> {
        if let HeldCounts::Board {
            textures: held,
            version,
            blocks,
        } = &self.contents
            && held.as_ptr() == Arc::as_ptr(textures)
            && *version == front.version
            && blocks.covers(wanted, textures.layout.topology)
        {
            return Ok(*blocks);
        }
        let Counts::Buffer(buffer) = self.with_room_for(&textures.gpu, wanted.block_count())?
        else {
            unreachable!("a device that holds a board has buffers");
        };
        encode_block_counts(textures, encoder, wanted, front.side, &buffer)?;
        self.contents = HeldCounts::Board {
            textures: Arc::downgrade(textures),
            version: front.version,
            blocks: wanted,
        };
        Ok(wanted)
    }
}
