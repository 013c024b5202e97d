//! The two sides of a board on the device, shared between the engine and the renderer.

use super::capacity::Capacity;
use super::layout::{HALO, Layout, SlabUniform};
use super::rim::{FILL_RIM, RimFiller};
use super::sides::{Side, Sides};
use crate::engine::gpu::device::binding::{OTHER_SIDE, RIM, SLAB, SOURCE};
use crate::engine::gpu::device::{BindingKind, Commands, Encoder, Gpu, Recorder};
use crate::life::{ErrorKind, Progress, Result};
use parking_lot::Mutex;

/// A run of the board's rows that has a pair of textures to itself.
pub struct Slab {
    pub geometry: SlabUniform,
    /// `geometry`, for the shaders.
    pub uniform: wgpu::Buffer,
    pub sides: Sides<wgpu::TextureView>,
}

impl Slab {
    pub fn binding(&self, side: Side) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(self.sides.get(side))
    }

    fn rows_from(&self, side: Side, stored_row: u32) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo {
            origin: self.geometry.origin_of(stored_row),
            ..self.sides.get(side).texture().as_image_copy()
        }
    }
}

/// What may be shown. Whoever submits work that reads or changes it holds its lock meanwhile, so
/// that a frame never sees half of a pass.
#[derive(Default)]
pub struct Front {
    /// The side that holds the current generation.
    pub side: Side,
    /// Rises whenever the cells change.
    pub version: u64,
    /// The population pyramid, once a view from afar has needed it.
    pub pyramid: Option<wgpu::Buffer>,
}

pub struct Textures {
    pub gpu: Gpu,
    pub layout: Layout,
    pub slabs: Vec<Slab>,
    pub front: Mutex<Front>,
    rims: Sides<wgpu::Buffer>,
    /// None unless the board is twisted.
    rim_filler: Option<RimFiller>,
}

impl Textures {
    /// Makes an empty board. `capacity` words the refusal if the device runs out of memory.
    pub fn allocate(
        gpu: &Gpu,
        layout: Layout,
        capacity: &Capacity,
        progress: &Progress,
    ) -> Result<Self> {
        let mut slabs = Vec::new();
        let mut allocated_bytes = 0;
        for (index, &geometry) in layout.slabs.iter().enumerate() {
            progress.check()?;
            let sides = Sides::try_new(|side| {
                let label = format!("slab {index}, side {side:?}");
                match cleared_texture(gpu, &label, &geometry) {
                    Ok(view) => {
                        allocated_bytes += geometry.texture_bytes();
                        Ok(view)
                    }
                    Err(error) if error.kind() == ErrorKind::TooLarge => {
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
        let mut textures = Self {
            gpu: gpu.clone(),
            rims: Sides::try_new(|_| gpu.storage_buffer("rim", layout.rim_bytes()))?,
            layout,
            slabs,
            front: Mutex::default(),
            rim_filler: None,
        };
        if textures.layout.border.twist().is_some() {
            let bind_groups = textures.bind_slabs(FILL_RIM.label, FILL_RIM.bindings, &[])?;
            textures.rim_filler = Some(RimFiller::new(gpu, &textures.layout, bind_groups)?);
        }
        Ok(textures)
    }

    pub fn front_side(&self) -> Side {
        self.front.lock().side
    }

    /// A shader's bind groups: for each slab, one for each side that may be its source. Each has those of
    /// the slab's geometry, its source, its other side, its rim and `shared` that are among `bindings`.
    pub fn bind_slabs(
        &self,
        label: &str,
        bindings: &[(u32, BindingKind)],
        shared: &[(u32, wgpu::BindingResource<'_>)],
    ) -> Result<Vec<Sides<wgpu::BindGroup>>> {
        let layout = self
            .gpu
            .bind_group_layout(label, wgpu::ShaderStages::COMPUTE, bindings)?;
        let mut bind_groups = Vec::new();
        for (index, slab) in self.slabs.iter().enumerate() {
            bind_groups.push(Sides::try_new(|source| {
                let mut resources = vec![
                    (SLAB, slab.uniform.as_entire_binding()),
                    (SOURCE, slab.binding(source)),
                    (OTHER_SIDE, slab.binding(source.other())),
                    (RIM, self.rims.get(source).as_entire_binding()),
                ];
                resources.extend_from_slice(shared);
                resources.retain(|(number, _)| bindings.iter().any(|(used, _)| used == number));
                let label = format!("{label}, slab {index} from side {source:?}");
                self.gpu.bind_group(&label, &layout, resources)
            })?);
        }
        Ok(bind_groups)
    }

    /// Brings every ghost row of a side up to date, and its rim.
    pub fn refresh_borders(&self, recorder: &mut Recorder<'_, '_>, side: Side) {
        for pair in self.neighbouring_slabs() {
            exchange_ghost_rows(recorder.encoder().outside_pass(), side, pair);
        }
        self.refresh_rim(recorder.encoder(), side);
    }

    pub fn refresh_rim(&self, encoder: &mut Encoder<'_>, side: Side) {
        if let Some(filler) = &self.rim_filler {
            filler.record(encoder, side);
        }
    }

    /// Submits commands that leave a later generation on `side`, and makes that the front.
    pub fn submit_and_show(&self, commands: Commands, side: Side) -> Result<wgpu::SubmissionIndex> {
        // Under the lock a frame is queued either before these commands, and draws the old front,
        // or after them, and draws the new one.
        let mut front = self.front.lock();
        let index = self.gpu.submit(commands)?;
        front.side = side;
        front.version += 1;
        Ok(index)
    }

    /// Each slab with the one below it; below the last lies the first. A single slab has no such pairs.
    pub fn neighbouring_slabs(&self) -> impl Iterator<Item = [&Slab; 2]> {
        let count = self.slabs.len();
        let pairs = if count > 1 { count } else { 0 };
        (0..pairs).map(move |upper| [&self.slabs[upper], &self.slabs[(upper + 1) % count]])
    }
}

/// Gives each of two neighbouring slabs the other's nearest rows as its ghost rows.
pub fn exchange_ghost_rows(encoder: &mut wgpu::CommandEncoder, side: Side, pair: [&Slab; 2]) {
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
    side: Side,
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

    // wgpu clears a texture at its first use. Reading a texel now gives that a submission of its own.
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
    gpu.wait(Some(clearing))?;
    Ok(view)
}
