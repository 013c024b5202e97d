//! An estimate of how much of a board is awake, for dense passes, which mark nothing.

use super::lists::ListHeader;
use crate::engine::gpu::device::BindingKind::{InputTexture, ReadWriteStorage, Uniform};
use crate::engine::gpu::device::binding::{self, LISTS, OTHER_SIDE, SLAB};
use crate::engine::gpu::device::{ComputeShader, GpuEncoder, Workgroups};
use crate::engine::gpu::storage::{BoundShader, Dispatch, TextureSide, Textures};
use crate::life::Result;

/// As in shaders/sample.wgsl.
const WORKGROUP: u32 = 64;
/// This many give the share to within a few in a hundred.
const MOST_SAMPLES: u64 = 1024;
const MOST_SAMPLED_SLABS: usize = 8;

pub const SOURCE: &str = concat!(shader!("layout"), shader!("blocks"), shader!("sample"));
const SAMPLE: ComputeShader<'static> = ComputeShader {
    label: "sample the blocks",
    source: SOURCE,
    entry_point: "sample_blocks",
    bindings: &[
        (SLAB, Uniform),
        (binding::SOURCE, InputTexture),
        (OTHER_SIDE, InputTexture),
        (LISTS, ReadWriteStorage),
    ],
};

pub struct BlockSampler {
    shader: BoundShader,
    slabs: Vec<usize>,
    workgroups_each: u32,
    block_count: u64,
}

impl BlockSampler {
    pub fn new(textures: &Textures) -> Result<Self> {
        let slab_count = textures.slabs.len();
        let spacing = slab_count.div_ceil(MOST_SAMPLED_SLABS);
        let slabs: Vec<usize> = (0..slab_count).step_by(spacing).collect();
        let block_count = textures.layout.block_count();
        let samples = block_count.min(MOST_SAMPLES) as u32;
        Ok(Self {
            shader: textures.bind(&SAMPLE, &[])?,
            workgroups_each: samples.div_ceil(WORKGROUP * slabs.len() as u32),
            slabs,
            block_count,
        })
    }

    /// Records a comparison of the two sides. It adds to the first header, which must be clear.
    pub fn encode(&self, textures: &Textures, encoder: &mut GpuEncoder<'_>) -> Result<()> {
        for &slab in &self.slabs {
            let dispatch = Dispatch {
                shader: &self.shader,
                slab,
                source: TextureSide::A,
                uniform: None,
                workgroups: Workgroups::Count(self.workgroups_each),
            };
            textures.dispatch(encoder, dispatch)?;
        }
        Ok(())
    }

    /// About how many blocks of the board are awake.
    pub fn estimate(&self, first_header: ListHeader) -> u64 {
        let samples = self.slabs.len() as u64 * u64::from(self.workgroups_each * WORKGROUP);
        self.block_count * u64::from(first_header.length) / samples
    }
}
