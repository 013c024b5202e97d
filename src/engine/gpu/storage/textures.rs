//! A board's textures on the device, which the engine and the renderer share.
//!
//! The board is double-buffered. A pass reads the *front* side, which holds the current generation,
//! and writes the *back* side.

use super::bound_shader::{BoundShader, Dispatch};
use super::capacity::Capacity;
use super::layout::{BoardLayout, HALO, HALO_WORKGROUP, SlabUniform};
use crate::engine::gpu::device::binding::{HALO_BUFFER, SLAB, SOURCE};
use crate::engine::gpu::device::{
    BindingKind, Commands, ComputeShader, Gpu, GpuEncoder, Submission, Workgroups, free_promptly,
};
use crate::life::{Progress, Result};
use parking_lot::Mutex;
use wgpu::BufferUsages;

pub const HALO_SOURCE: &str = concat!(
    shader!("layout"),
    shader!("twist"),
    shader!("halo_layout"),
    shader!("halo_fill")
);

const FILL_HALO: ComputeShader<'static> = ComputeShader {
    label: "fill the halo buffer",
    source: HALO_SOURCE,
    entry_point: "fill_halo",
    bindings: &[
        (SLAB, BindingKind::Uniform),
        (SOURCE, BindingKind::InputTexture),
        (HALO_BUFFER, BindingKind::ReadWriteStorage),
    ],
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextureSide {
    #[default]
    A,
    B,
}

impl TextureSide {
    pub fn other(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }
}

/// Something that each side has one of.
#[derive(Default)]
pub struct PerSide<T> {
    a: T,
    b: T,
}

impl<T> PerSide<T> {
    pub fn try_new(mut make: impl FnMut(TextureSide) -> Result<T>) -> Result<Self> {
        let a = make(TextureSide::A)?;
        let b = make(TextureSide::B)?;
        Ok(Self { a, b })
    }

    pub fn get(&self, side: TextureSide) -> &T {
        match side {
            TextureSide::A => &self.a,
            TextureSide::B => &self.b,
        }
    }
}

/// A run of the board's rows that has a pair of textures to itself.
pub struct Slab {
    pub geometry: SlabUniform,
    /// `geometry`, for the shaders.
    pub uniform: wgpu::Buffer,
    pub sides: PerSide<wgpu::TextureView>,
}

impl Slab {
    pub fn binding(&self, side: TextureSide) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(self.sides.get(side))
    }

    fn rows_from(&self, side: TextureSide, stored_row: u32) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo {
            origin: self.geometry.origin_of(stored_row),
            ..self.sides.get(side).texture().as_image_copy()
        }
    }
}

impl Drop for Slab {
    fn drop(&mut self) {
        for side in [TextureSide::A, TextureSide::B] {
            free_promptly(|| self.sides.get(side).texture().destroy());
        }
    }
}

/// The state of the board that a frame may draw. The renderer and the engine hold its lock while
/// they submit work that reads or changes it, so that a frame never sees half of a pass.
#[derive(Default)]
pub struct Front {
    /// The side that holds the current generation.
    pub side: TextureSide,
    /// Rises whenever the cells change.
    pub version: u64,
    /// The population pyramid, once a view from afar has needed it.
    pub pyramid: Option<wgpu::Buffer>,
}

pub struct Textures {
    pub gpu: Gpu,
    pub layout: BoardLayout,
    pub slabs: Vec<Slab>,
    pub front: Mutex<Front>,
    /// The marks of the blocks that have changed, and the lists that are made of them. The
    /// `activity` module fills and explains both.
    pub marks: wgpu::Buffer,
    pub lists: wgpu::Buffer,
    /// The cells that show just beyond the edges of a shifted torus or a Klein bottle, as
    /// shaders/halo_layout.wgsl lays them out. Like ghost rows, they are refreshed whenever their
    /// side has changed.
    pub(super) halo_buffers: PerSide<wgpu::Buffer>,
    /// None unless the board is twisted.
    halo_filler: Option<BoundShader>,
}

impl Textures {
    /// Makes an empty board. `capacity` words the refusal if the device runs out of memory.
    pub fn allocate(
        gpu: &Gpu,
        layout: BoardLayout,
        capacity: &Capacity,
        progress: &Progress,
    ) -> Result<Self> {
        let mut slabs = Vec::new();
        let mut allocated_bytes = 0;
        for (index, &geometry) in layout.slabs.iter().enumerate() {
            progress.check()?;
            let sides = PerSide::try_new(|side| {
                let label = format!("slab {index}, side {side:?}");
                match cleared_texture(gpu, &label, &geometry) {
                    Ok(view) => {
                        allocated_bytes += geometry.texture_bytes();
                        Ok(view)
                    }
                    Err(error) if error.is_out_of_memory() => {
                        Err(capacity.lack_of_memory(&layout, allocated_bytes))
                    }
                    Err(error) => Err(error),
                }
            })?;
            let label = format!("slab {index}, geometry");
            slabs.push(Slab {
                geometry,
                uniform: gpu.uniform_buffer(&label, bytemuck::bytes_of(&geometry))?,
                sides,
            });
        }
        let list_usage = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC;
        let mut textures = Self {
            gpu: gpu.clone(),
            marks: gpu.storage_buffer("marks", layout.mark_bytes())?,
            lists: gpu.buffer("lists of blocks", layout.list_bytes(), list_usage)?,
            halo_buffers: PerSide::try_new(|_| {
                gpu.storage_buffer("halo buffer", layout.halo_bytes())
            })?,
            layout,
            slabs,
            front: Mutex::default(),
            halo_filler: None,
        };
        if textures.layout.border.twist().is_some() {
            textures.halo_filler = Some(textures.bind(&FILL_HALO, &[])?);
        }
        Ok(textures)
    }

    pub fn front_side(&self) -> TextureSide {
        self.front.lock().side
    }

    /// Brings every ghost row of a side up to date, and its halo buffer.
    pub fn refresh_borders(&self, encoder: &mut GpuEncoder<'_>, side: TextureSide) -> Result<()> {
        for pair in self.neighbouring_slabs() {
            exchange_ghost_rows(encoder.outside_pass(), side, pair);
        }
        self.refresh_halo_buffer(encoder, side)
    }

    /// Each slab fills in the cells that it has. It does nothing unless the board is twisted.
    pub fn refresh_halo_buffer(
        &self,
        encoder: &mut GpuEncoder<'_>,
        side: TextureSide,
    ) -> Result<()> {
        let Some(shader) = &self.halo_filler else {
            return Ok(());
        };
        let workgroups = self.layout.halo_texels().div_ceil(HALO_WORKGROUP) as u32;
        for slab in 0..self.slabs.len() {
            let dispatch = Dispatch {
                shader,
                slab,
                source: side,
                uniform: None,
                workgroups: Workgroups::Count(workgroups),
            };
            self.dispatch(encoder, dispatch)?;
        }
        Ok(())
    }

    /// Submits commands that leave a later generation on `side`, and makes that the front.
    pub fn submit_and_show(&self, commands: Commands, side: TextureSide) -> Result<Submission> {
        // Under the lock a frame is queued either before these commands, and draws the old front,
        // or after them, and draws the new one.
        let mut front = self.front.lock();
        let submission = self.gpu.submit(commands)?;
        front.side = side;
        front.version += 1;
        Ok(submission)
    }

    /// Each slab with the one below it; below the last lies the first. A single slab has no such
    /// pairs.
    pub fn neighbouring_slabs(&self) -> impl Iterator<Item = [&Slab; 2]> {
        let count = self.slabs.len();
        let pairs = if count > 1 { count } else { 0 };
        (0..pairs).map(move |upper| [&self.slabs[upper], &self.slabs[(upper + 1) % count]])
    }
}

/// Gives each of two neighbouring slabs the other's nearest rows as its ghost rows.
pub fn exchange_ghost_rows(
    encoder: &mut wgpu::CommandEncoder,
    side: TextureSide,
    pair: [&Slab; 2],
) {
    let [upper, lower] = pair;
    // Stored rows count from the first ghost row, so a slab's own begin at `HALO`.
    let upper_ghosts_below = HALO + upper.geometry.rows;
    let upper_last_rows = upper_ghosts_below - HALO;
    copy_halo(encoder, side, upper, upper_last_rows, lower, 0);
    copy_halo(encoder, side, lower, HALO, upper, upper_ghosts_below);
}

/// Copies `HALO` stored rows, in several pieces if they cross a fold of either texture.
fn copy_halo(
    encoder: &mut wgpu::CommandEncoder,
    side: TextureSide,
    source: &Slab,
    source_top: u32,
    target: &Slab,
    target_top: u32,
) {
    debug_assert_eq!(target.geometry.ghost_rows, HALO);
    let mut copied = 0;
    while copied < HALO {
        let source_row = source_top + copied;
        let target_row = target_top + copied;
        let height = (HALO - copied)
            .min(source.geometry.rows_until_fold(source_row))
            .min(target.geometry.rows_until_fold(target_row));
        encoder.copy_texture_to_texture(
            source.rows_from(side, source_row),
            target.rows_from(side, target_row),
            wgpu::Extent3d {
                width: source.geometry.columns,
                height,
                depth_or_array_layers: 1,
            },
        );
        copied += height;
    }
}

fn cleared_texture(gpu: &Gpu, label: &str, geometry: &SlabUniform) -> Result<wgpu::TextureView> {
    use wgpu::TextureUsages as Usage;
    const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
    let usage = Usage::TEXTURE_BINDING | Usage::STORAGE_BINDING | Usage::COPY_DST;
    let view = gpu.texture(label, geometry.extent(), FORMAT, usage)?;

    // wgpu clears a texture at its first use. Reading a texel now gives that a submission of its
    // own.
    let texel = gpu.storage_buffer("first texel", size_of::<[u32; 4]>() as u64)?;
    let clearing = gpu.encode_and_submit("clear a new texture", |encoder| {
        let target = wgpu::TexelCopyBufferInfo {
            buffer: &texel,
            layout: wgpu::TexelCopyBufferLayout::default(),
        };
        let one_texel = wgpu::Extent3d::default();
        encoder.outside_pass().copy_texture_to_buffer(
            view.texture().as_image_copy(),
            target,
            one_texel,
        );
        Ok(())
    })?;
    gpu.wait(&clearing)?;
    Ok(view)
}
