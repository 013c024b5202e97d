//! The step kernel's buffers and bind groups, and the commands that run planned dispatches on them.

use super::kernel::Kernel;
use super::plan::{BatchUniform, CHANGED, Dispatch, MOST_DISPATCHES, OCCUPIED};
use super::strips::Strips;
use crate::engine::gpu::device::{BindingKind, begin_compute_pass};
use crate::engine::gpu::storage::{FLAG_BYTES, Side, Sides, Textures, exchange_ghost_rows};
use crate::life::Result;
use std::ops::Range;
use std::sync::Arc;

const LABEL: &str = "step";
/// The alignment of a uniform's offset on every adapter.
const BATCH_STRIDE: usize = 256;

// The bindings of shaders/rows.wgsl and shaders/sleep.wgsl.
const SLAB: u32 = 0;
const SOURCE: u32 = 1;
const RESULT: u32 = 2;
const BATCH: u32 = 3;
const OLD_FLAGS: u32 = 4;
const NEW_FLAGS: u32 = 5;

pub const BINDINGS: &[(u32, BindingKind)] = &[
    (SLAB, BindingKind::Uniform),
    (SOURCE, BindingKind::InputTexture),
    (RESULT, BindingKind::OutputTexture),
    (BATCH, BindingKind::DynamicUniform),
    (OLD_FLAGS, BindingKind::ReadOnlyStorage),
    (NEW_FLAGS, BindingKind::ReadWriteStorage),
];

pub struct StepResources {
    textures: Arc<Textures>,
    /// For each slab, by the side that is read.
    bind_groups: Vec<Sides<wgpu::BindGroup>>,
    /// The uniforms of one submission's dispatches.
    batches: wgpu::Buffer,
    /// For each side, a word for each column of each strip.
    sleep_flags: Sides<wgpu::Buffer>,
}

impl StepResources {
    pub fn new(textures: &Arc<Textures>, kernel: &Kernel, strips: &Strips) -> Result<Self> {
        let gpu = &textures.gpu;
        let flag_bytes = if kernel.sleeps {
            FLAG_BYTES * u64::from(strips.total) * u64::from(strips.columns)
        } else {
            0
        };
        let sleep_flags = Sides::try_new(|side| {
            gpu.storage_buffer(&format!("sleep flags, side {side:?}"), flag_bytes)
        })?;
        let batch_bytes = (MOST_DISPATCHES * BATCH_STRIDE) as u64;
        let batches = gpu.buffer("step batches", batch_bytes, wgpu::BufferUsages::UNIFORM)?;
        let one_batch = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &batches,
            offset: 0,
            size: wgpu::BufferSize::new(size_of::<BatchUniform>() as u64),
        });

        let layout = gpu.bind_group_layout(LABEL, wgpu::ShaderStages::COMPUTE, BINDINGS)?;
        let mut bind_groups = Vec::new();
        for (index, slab) in textures.slabs.iter().enumerate() {
            let by_source = Sides::try_new(|source| {
                let result = source.other();
                let resources = [
                    (SLAB, slab.uniform.as_entire_binding()),
                    (SOURCE, slab.binding(source)),
                    (RESULT, slab.binding(result)),
                    (BATCH, one_batch.clone()),
                    (OLD_FLAGS, sleep_flags.get(source).as_entire_binding()),
                    (NEW_FLAGS, sleep_flags.get(result).as_entire_binding()),
                ];
                let label = format!("step slab {index} from side {source:?}");
                gpu.bind_group(&label, &layout, resources)
            })?;
            bind_groups.push(by_source);
        }
        Ok(Self {
            textures: textures.clone(),
            bind_groups,
            batches,
            sleep_flags,
        })
    }

    /// Also writes the dispatches' uniforms, so the commands must be submitted before any others
    /// are encoded here.
    pub fn encode(
        &self,
        kernel: &Kernel,
        pipeline: &wgpu::ComputePipeline,
        dispatches: &[Dispatch],
    ) -> Result<wgpu::CommandBuffer> {
        let gpu = &self.textures.gpu;
        let columns = self.textures.layout.columns;
        // Copies cannot be made inside a compute pass, so on a board with ghost rows each pass over
        // the board ends one. On any other, a single compute pass holds all the dispatches.
        let has_ghost_rows = self.textures.slabs.len() > 1;
        let needs_exchange = |dispatch: &Dispatch| has_ghost_rows && dispatch.ends_pass;

        gpu.encode(LABEL, |encoder| {
            let mut uniforms = PackedBatches::default();
            for group in dispatches.split_inclusive(needs_exchange) {
                let mut pass = begin_compute_pass(encoder, LABEL, pipeline);
                for dispatch in group {
                    let batch = dispatch.batch;
                    let offset = uniforms.add(batch);
                    let bind_group = self.bind_groups[dispatch.slab].get(dispatch.source);
                    let workgroups =
                        kernel.workgroups(batch.end_strip - batch.first_strip, columns);
                    pass.set_bind_group(0, bind_group, &[offset]);
                    pass.dispatch_workgroups(workgroups.max(1), 1, 1);
                }
                drop(pass);
                if let Some(last) = group.last()
                    && needs_exchange(last)
                {
                    for pair in self.textures.neighbouring_slabs() {
                        exchange_ghost_rows(encoder, last.source.other(), pair);
                    }
                }
            }
            gpu.write_buffer(&self.batches, 0, &uniforms.bytes)
        })
    }

    /// Marks these columns of these strips as changed, for the next pass that reads `side`.
    pub fn wake(&self, side: Side, strips: &[u32], columns: Range<u32>) -> Result<()> {
        let gpu = &self.textures.gpu;
        let flags = self.sleep_flags.get(side);
        let row_length = u64::from(self.textures.layout.columns);
        let awake = vec![CHANGED | OCCUPIED; columns.len()];
        for &strip in strips {
            let first = u64::from(strip) * row_length + u64::from(columns.start);
            gpu.write_buffer(flags, FLAG_BYTES * first, bytemuck::cast_slice(&awake))?;
        }
        Ok(())
    }
}

/// The contents of the buffer of batches. A small board runs hundreds of passes with one and the
/// same batch, which is stored once.
#[derive(Default)]
struct PackedBatches {
    bytes: Vec<u8>,
    last: Option<BatchUniform>,
}

impl PackedBatches {
    /// Gives the batch's offset.
    fn add(&mut self, batch: BatchUniform) -> u32 {
        if self.last != Some(batch) {
            let start = self.bytes.len().next_multiple_of(BATCH_STRIDE);
            self.bytes.resize(start, 0);
            self.bytes.extend_from_slice(bytemuck::bytes_of(&batch));
            self.last = Some(batch);
        }
        (self.bytes.len() - size_of::<BatchUniform>()) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_batch_is_stored_once_and_a_new_one_at_an_aligned_offset() {
        let first = BatchUniform::default();
        let second = Dispatch::empty(Side::A).batch;
        let mut packed = PackedBatches::default();
        let mut offsets = Vec::new();
        for batch in [first, first, second, second] {
            offsets.push(packed.add(batch));
        }
        assert_eq!(offsets, [0, 0, 256, 256]);
        assert_eq!(&packed.bytes[256..], bytemuck::bytes_of(&second));
    }
}
