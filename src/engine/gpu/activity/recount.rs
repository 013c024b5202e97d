//! Mends a rectangle of counts over the blocks of a list.

use super::lists::ListPart;
use super::marks::Activity;
use super::visit::{BlockKernel, Stage};
use crate::engine::gpu::device::BindingKind::{
    DynamicUniform, InputTexture, ReadOnlyStorage, ReadWriteStorage, Uniform,
};
use crate::engine::gpu::device::ComputeShader;
use crate::engine::gpu::device::binding::{
    BUFFER, DISPATCH, LISTS, OTHER_SIDE, PARAMETERS, SLAB, SOURCE,
};
use crate::engine::gpu::storage::BLOCK_ROWS;
use crate::engine::gpu::sweep::{Shader, counted_pieces};
use crate::engine::{BlockRect, Layer};
use crate::life::Result;
use bytemuck::{Pod, Zeroable, bytes_of};

pub const RECOUNT_SOURCE: &str = concat!(
    shader!("layout"),
    shader!("sweep"),
    shader!("density"),
    shader!("blocks"),
    shader!("listed"),
    shader!("recount")
);

/// Mirrors `Recount` in shaders/recount.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct RecountUniform {
    list: ListPart,
    side: u32,
    end_row: u32,
}

/// The part of the rectangle on one side of the seams.
struct CountedRegion {
    kernel: BlockKernel,
    uniform: RecountUniform,
    /// Of one block, in texels read.
    work: f64,
}

pub struct Recount {
    pieces: Vec<CountedRegion>,
}

impl Recount {
    /// `counts` begins with the counts of `wanted`, row after row.
    pub fn new(
        activity: &Activity,
        wanted: BlockRect,
        layer: Layer,
        counts: &wgpu::Buffer,
    ) -> Result<Self> {
        let textures = activity.textures();
        let level = wanted.level;
        let entry_point = match level {
            0..2 => "recount_small",
            2..4 => "recount_medium",
            4.. => "recount_large",
        };
        let shader = ComputeShader {
            label: entry_point,
            source: RECOUNT_SOURCE,
            entry_point,
            bindings: &[
                (SLAB, Uniform),
                (SOURCE, InputTexture),
                (OTHER_SIDE, InputTexture),
                (BUFFER, ReadWriteStorage),
                (PARAMETERS, Uniform),
                (DISPATCH, DynamicUniform),
                (LISTS, ReadOnlyStorage),
            ],
        };
        let mut pieces = Vec::new();
        for (cells, uniform) in counted_pieces(&textures.layout, wanted, layer) {
            let parameters = textures
                .gpu
                .uniform_buffer("counts to mend", bytes_of(&uniform))?;
            pieces.push(CountedRegion {
                kernel: activity.kernel(&shader, &[(BUFFER, counts), (PARAMETERS, &parameters)])?,
                uniform: RecountUniform {
                    list: ListPart::default(),
                    side: 1 << level,
                    end_row: cells.bottom as u32,
                },
                work: f64::from(BLOCK_ROWS) * Shader::Blocks { level, uniform }.cost(),
            });
        }
        Ok(Self { pieces })
    }

    /// For `Layer::Changes` the back side must hold the generation to compare with.
    pub fn stages(&self) -> Vec<Stage<'_>> {
        self.pieces
            .iter()
            .map(|piece| Stage::new(&piece.kernel, &piece.uniform, piece.work))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;

    #[test]
    fn the_uniform_mirrors_the_shader() {
        assert_mirrors!(
            RECOUNT_SOURCE,
            "Recount",
            RecountUniform {
                list,
                side,
                end_row
            }
        );
    }
}
