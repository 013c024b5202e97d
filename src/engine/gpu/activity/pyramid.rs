//! The population pyramid: coarse counts of the whole board, like the mipmaps of a texture. Its
//! finest level is counted from the cells, and each of the others from the one below it, but only
//! over the blocks that have changed.

use super::lists::{ListPart, Reader};
use super::marks::Activity;
use super::recount::Recount;
use super::visit::{BlockKernel, Stage};
use crate::engine::density::BlockPiece;
use crate::engine::gpu::device::BindingKind::{
    DynamicUniform, ReadOnlyStorage, ReadWriteStorage, Uniform,
};
use crate::engine::gpu::device::binding::{BUFFER, DISPATCH, LISTS, SLAB};
use crate::engine::gpu::device::{ComputeShader, Encoder};
use crate::engine::gpu::storage::{COUNT_BYTES, PyramidLevel, Textures};
use crate::engine::gpu::sweep::Sweeper;
use crate::engine::{BlockRect, Layer};
use crate::life::Result;
use bytemuck::{Pod, Zeroable};

/// The work of a block, in texels read.
const HALVING_WORK: f64 = 4.0;

pub const HALVE_SOURCE: &str = concat!(
    shader!("layout"),
    shader!("blocks"),
    shader!("listed"),
    shader!("pyramid")
);
const HALVE: ComputeShader<'static> = ComputeShader {
    label: "halve the pyramid",
    source: HALVE_SOURCE,
    entry_point: "halve_listed",
    bindings: &[
        (SLAB, Uniform),
        (BUFFER, ReadWriteStorage),
        (DISPATCH, DynamicUniform),
        (LISTS, ReadOnlyStorage),
    ],
};

/// Mirrors `Halving` in shaders/pyramid.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct HalvingUniform {
    list: ListPart,
    below_start: u32,
    below_width: u32,
    below_height: u32,
    level: u32,
    start: u32,
    width: u32,
}

/// The pyramid of one layer. Its reader's marks have gathered since the board was empty, so it can be
/// made at any time, as zeros.
pub struct Pyramid {
    reader: Reader,
    pub counts: wgpu::Buffer,
    recount: Recount,
    halve: BlockKernel,
}

impl Pyramid {
    pub fn new(activity: &Activity, layer: Layer) -> Result<Self> {
        let Textures { gpu, layout, .. } = &**activity.textures();
        let counts = gpu.storage_buffer("pyramid", layout.pyramid_bytes())?;
        let base = BlockRect::whole(layout.topology, layout.pyramid[0].level);
        Ok(Self {
            reader: match layer {
                Layer::Cells => Reader::CellPyramid,
                Layer::Changes => Reader::ChangePyramid,
            },
            recount: Recount::new(activity, base, layer, &counts)?,
            halve: activity.kernel(&HALVE, &[(BUFFER, &counts)])?,
            counts,
        })
    }

    /// For `Layer::Changes` the back side must hold the generation to compare with.
    pub fn refresh(&self, activity: &mut Activity, sweeper: &mut Sweeper) -> Result<()> {
        let levels = &activity.textures().layout.pyramid;
        let mut stages = self.recount.stages();
        for [below, level] in levels.array_windows() {
            let halving = HalvingUniform {
                list: ListPart::default(),
                below_start: below.start,
                below_width: below.width,
                below_height: below.height,
                level: level.level,
                start: level.start,
                width: level.width,
            };
            stages.push(Stage::new(&self.halve, &halving, HALVING_WORK));
        }
        activity.update(self.reader, &stages, sweeper.pacer())
    }

    /// Fills `target` with the counts of `wanted`, row after row, from the level that serves it.
    pub fn copy_counts(
        &self,
        textures: &Textures,
        level: PyramidLevel,
        wanted: BlockRect,
        target: &wgpu::Buffer,
    ) -> Result<()> {
        let bytes = |counts: i64| COUNT_BYTES * counts as u64;
        let record = |encoder: &mut Encoder<'_>| {
            let encoder = encoder.outside_pass();
            for BlockPiece {
                blocks,
                first_index,
            } in wanted.pieces(textures.layout.topology)
            {
                for row in 0..blocks.height() {
                    let in_level = (blocks.top + row) * i64::from(level.width) + blocks.left;
                    let from = bytes(i64::from(level.start) + in_level);
                    let to = bytes(first_index as i64 + row * wanted.blocks.width());
                    let length = bytes(blocks.width());
                    encoder.copy_buffer_to_buffer(&self.counts, from, target, to, length);
                }
            }
            Ok(())
        };
        textures.gpu.encode_and_submit("read the pyramid", record)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;

    #[test]
    fn the_halving_uniform_mirrors_the_shader() {
        assert_mirrors!(
            HALVE_SOURCE,
            "Halving",
            HalvingUniform {
                list,
                below_start,
                below_width,
                below_height,
                level,
                start,
                width
            }
        );
    }
}
