//! The population, the bounds and a hash of the board, from a summary that is kept of each block.

use super::lists::{ListVisit, MarkReader};
use super::marks::BlockActivity;

use crate::engine::Count;
use crate::engine::gpu::device::BindingKind::{
    DynamicUniform, InputTexture, ReadOnlyStorage, ReadWriteStorage, Uniform,
};
use crate::engine::gpu::device::binding::{self, BUFFER, DISPATCH, LISTS, PARAMETERS, SLAB};
use crate::engine::gpu::device::{ComputeShader, Workgroups};
use crate::engine::gpu::storage::{BLOCK_ROWS, Dispatch, PerSide, TextureSide, Textures};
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

/// Mirrors `BoardTotals` in shaders/count.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Hash, bytemuck::Pod, bytemuck::Zeroable)]
pub struct BoardTotals {
    population_low: u32,
    population_high: u32,
    not_left: u32,
    not_top: u32,
    right: u32,
    bottom: u32,
    hash: u32,
}

impl BoardTotals {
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
        Count::of_live(population, Some(bounds.moved(board.left, board.top)))
    }
}

/// Each side has summaries of its own, since a block that sleeps has one of its phases on each.
pub struct CellCounter {
    sides: PerSide<SideSummaries>,
}

struct SideSummaries {
    buffer: wgpu::Buffer,
    summarise: [ListVisit; 1],
}

impl CellCounter {
    pub fn new(textures: &Textures) -> Result<Self> {
        let Textures { gpu, layout, .. } = textures;
        let sides = PerSide::try_new(|_| {
            let buffer = gpu.storage_buffer("summaries of blocks", layout.summary_bytes())?;
            let summarise = textures.bind(&SUMMARISE, &[(BUFFER, &buffer)])?;
            Ok(SideSummaries {
                summarise: [ListVisit::plain(summarise, BLOCK_ROWS.into())],
                buffer,
            })
        })?;
        Ok(Self { sides })
    }

    /// Summarises the blocks that have changed, and adds up all the summaries.
    pub fn totals(
        &self,
        activity: &mut BlockActivity,
        sweeper: &mut Sweeper,
    ) -> Result<BoardTotals> {
        let front = activity.textures().front_side();
        let summaries = self.sides.get(front);
        let reader = match front {
            TextureSide::A => MarkReader::CountOfA,
            TextureSide::B => MarkReader::CountOfB,
        };
        activity.update(reader, &summaries.summarise, sweeper.pacer())?;

        let textures = activity.textures();
        let gpu = &textures.gpu;
        let totals = gpu.storage_buffer("totals", size_of::<BoardTotals>() as u64)?;
        let add_up = textures.bind(
            &ADD_UP,
            &[(BUFFER, &summaries.buffer), (PARAMETERS, &totals)],
        )?;
        let workgroups = textures.layout.block_count().div_ceil(BLOCKS_IN_WORKGROUP);
        // The shader reads no cells, and takes only the board's size from the slab.
        let dispatch = Dispatch {
            shader: &add_up,
            slab: 0,
            source: TextureSide::A,
            uniform: None,
            workgroups: Workgroups::Count(workgroups as u32),
        };
        gpu.encode_and_submit(ADD_UP.label, |encoder| textures.dispatch(encoder, dispatch))?;
        Ok(gpu.download(&totals, 1)?.wait()?[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;
    use crate::life::Cell;

    #[test]
    fn the_totals_mirror_the_shader() {
        assert_mirrors!(
            SOURCE,
            "BoardTotals",
            BoardTotals {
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
    fn the_totals_carry_past_32_bits_and_give_their_bounds_in_coordinates() {
        let totals = BoardTotals {
            population_low: 5,
            population_high: 1,
            not_left: !10,
            not_top: !20,
            right: 13,
            bottom: 24,
            hash: 0,
        };
        let count = totals.to_count(Rect::at(Cell::new(-100, -50), 200, 100));
        assert_eq!(count.population, 4_294_967_301);
        assert_eq!(count.bounds, Some(Rect::at(Cell::new(-90, -30), 3, 4)));
    }
}
