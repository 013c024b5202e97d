//! The population, the bounds and a hash of the board, from a summary that is kept of each block.

use super::lists::Reader;
use super::marks::Activity;
use super::visit::{BlockKernel, Stage};
use crate::engine::Count;
use crate::engine::gpu::device::BindingKind::{
    DynamicUniform, InputTexture, ReadOnlyStorage, ReadWriteStorage, Uniform,
};
use crate::engine::gpu::device::ComputeShader;
use crate::engine::gpu::device::binding::{self, BUFFER, DISPATCH, LISTS, PARAMETERS, SLAB};
use crate::engine::gpu::storage::{BLOCK_ROWS, Textures};
use crate::engine::gpu::sweep::Sweeper;
use crate::life::{Rect, Result};

/// A workgroup of `add_up` is 64 invocations of 64 blocks each.
const BLOCKS_IN_WORKGROUP: u64 = 64 * 64;

pub const SOURCE: &str = concat!(
    shader!("layout"),
    shader!("sweep"),
    shader!("blocks"),
    shader!("listed"),
    shader!("extent"),
    shader!("count")
);
const SUMMARISE: ComputeShader<'static> = ComputeShader {
    label: "summarise blocks",
    source: SOURCE,
    entry_point: "summarise_listed",
    bindings: &[
        (SLAB, Uniform),
        (binding::SOURCE, InputTexture),
        (BUFFER, ReadWriteStorage),
        (DISPATCH, DynamicUniform),
        (LISTS, ReadOnlyStorage),
    ],
};
const ADD_UP: ComputeShader<'static> = ComputeShader {
    label: "add up the blocks",
    source: SOURCE,
    entry_point: "add_up",
    bindings: &[
        (SLAB, Uniform),
        (BUFFER, ReadWriteStorage),
        (PARAMETERS, ReadWriteStorage),
    ],
};

/// Mirrors `Tally` in shaders/count.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Hash, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Tally {
    population_low: u32,
    population_high: u32,
    not_left: u32,
    not_top: u32,
    right: u32,
    bottom: u32,
    hash: u32,
}

impl Tally {
    pub fn to_count(self, board: Rect) -> Count {
        let population = (u128::from(self.population_high) << 32) | u128::from(self.population_low);
        if population == 0 {
            return Count::default();
        }
        let bounds = Rect {
            left: (!self.not_left).into(),
            top: (!self.not_top).into(),
            right: self.right.into(),
            bottom: self.bottom.into(),
        };
        Count {
            population,
            bounds: Some(bounds.moved(board.left, board.top)),
        }
    }
}

pub struct Counter {
    summaries: wgpu::Buffer,
    summarise: BlockKernel,
}

impl Counter {
    pub fn new(activity: &Activity) -> Result<Self> {
        let Textures { gpu, layout, .. } = &**activity.textures();
        let summaries = gpu.storage_buffer("summaries of blocks", layout.summary_bytes())?;
        Ok(Self {
            summarise: activity.kernel(&SUMMARISE, &[(BUFFER, &summaries)])?,
            summaries,
        })
    }

    pub fn tally(&self, activity: &mut Activity, sweeper: &mut Sweeper) -> Result<Tally> {
        let stage = Stage::plain(&self.summarise, BLOCK_ROWS.into());
        activity.update(Reader::Count, &[stage], sweeper.pacer())?;

        let Textures {
            gpu, layout, slabs, ..
        } = &**activity.textures();
        let pipeline = gpu.compute_pipeline(&ADD_UP)?;
        let tally = gpu.storage_buffer("tally", size_of::<Tally>() as u64)?;
        let resources = [
            (SLAB, slabs[0].uniform.as_entire_binding()),
            (BUFFER, self.summaries.as_entire_binding()),
            (PARAMETERS, tally.as_entire_binding()),
        ];
        let label = ADD_UP.label;
        let bind_group = gpu.bind_group(label, &pipeline.get_bind_group_layout(0), resources)?;
        gpu.encode_and_submit(label, |encoder| {
            let workgroups = layout.block_count().div_ceil(BLOCKS_IN_WORKGROUP);
            let pass = encoder.compute(&pipeline);
            pass.set_bind_group(0, &bind_group, &[]);
            pass.dispatch_workgroups(workgroups as u32, 1, 1);
            Ok(())
        })?;
        Ok(gpu.download(&tally, 1)?[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;
    use crate::life::Cell;

    #[test]
    fn the_tally_mirrors_the_shader() {
        assert_mirrors!(
            SOURCE,
            "Tally",
            Tally {
                population_low,
                population_high,
                not_left,
                not_top,
                right,
                bottom,
                hash
            }
        );
    }

    #[test]
    fn a_tally_carries_past_32_bits_and_gives_its_bounds_in_coordinates() {
        let tally = Tally {
            population_low: 5,
            population_high: 1,
            not_left: !10,
            not_top: !20,
            right: 13,
            bottom: 24,
            hash: 0,
        };
        let count = tally.to_count(Rect::at(Cell::new(-100, -50), 200, 100));
        assert_eq!(count.population, 4_294_967_301);
        assert_eq!(count.bounds, Some(Rect::at(Cell::new(-90, -30), 3, 4)));
    }
}
