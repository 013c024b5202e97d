//! Counts of live or changing cells in squares, for drawing from afar. They are kept from one
//! picture to the next, and counted again only over the blocks that have changed.

use super::lists::{ListPart, ListVisit, MarkReader};
use super::marks::BlockActivity;
use crate::engine::density::BlockPiece;
use crate::engine::gpu::device::BindingKind::{
    DynamicUniform, InputTexture, ReadOnlyStorage, ReadWriteStorage, Uniform,
};
use crate::engine::gpu::device::binding::{
    BUFFER, DISPATCH, LISTS, MARKS, OTHER_SIDE, PARAMETERS, SLAB, SOURCE,
};
use crate::engine::gpu::device::{ComputeShader, GpuEncoder};
use crate::engine::gpu::storage::{BLOCK_ROWS, COUNT_BYTES, PyramidLevel, TEXEL_CELLS, Textures};
use crate::engine::gpu::sweep::{SweepShader, Sweeper, count_blocks, counted_pieces};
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

/// The visits that count again the squares of `wanted` that lie over listed blocks. There is one
/// for each part of `wanted` between the seams. `counts` begins with the counts of `wanted`, row
/// after row.
fn recount_visits(
    textures: &Textures,
    wanted: BlockRect,
    layer: Layer,
    counts: &wgpu::Buffer,
) -> Result<Vec<ListVisit>> {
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
            (MARKS, ReadOnlyStorage),
            (BUFFER, ReadWriteStorage),
            (PARAMETERS, Uniform),
            (DISPATCH, DynamicUniform),
            (LISTS, ReadOnlyStorage),
        ],
    };
    let mut visits = Vec::new();
    for (cells, uniform) in counted_pieces(&textures.layout, wanted, layer) {
        let parameters = textures
            .gpu
            .uniform_buffer("squares to recount", bytes_of(&uniform))?;
        let bound = textures.bind(&shader, &[(BUFFER, counts), (PARAMETERS, &parameters)])?;
        let recount = RecountUniform {
            list: ListPart::default(),
            side: 1 << level,
            end_row: cells.bottom as u32,
        };
        let block_work = f64::from(BLOCK_ROWS) * SweepShader::Blocks { level, uniform }.cost();
        visits.push(ListVisit::new(bound, &recount, block_work));
    }
    Ok(visits)
}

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

/// Coarse counts of one layer of the whole board, like the mipmaps of a texture. The finest level
/// is counted from the cells, and each other level from the one below it.
///
/// Its reader's marks have gathered since the board was empty, so a pyramid can be made at any
/// time, as zeros.
pub struct Pyramid {
    reader: MarkReader,
    pub counts: wgpu::Buffer,
    /// They update the levels, the finest first.
    visits: Vec<ListVisit>,
}

impl Pyramid {
    pub fn new(textures: &Textures, layer: Layer) -> Result<Self> {
        let Textures { gpu, layout, .. } = textures;
        let counts = gpu.storage_buffer("pyramid", layout.pyramid_bytes())?;
        let base = BlockRect::whole(layout.topology, layout.pyramid[0].level);
        let mut visits = recount_visits(textures, base, layer, &counts)?;
        let halve = textures.bind(&HALVE, &[(BUFFER, &counts)])?;
        for [below, level] in layout.pyramid.array_windows() {
            let halving = HalvingUniform {
                list: ListPart::default(),
                below_start: below.start,
                below_width: below.width,
                below_height: below.height,
                level: level.level,
                start: level.start,
                width: level.width,
            };
            visits.push(ListVisit::new(halve.clone(), &halving, HALVING_WORK));
        }
        Ok(Self {
            reader: match layer {
                Layer::Cells | Layer::Live => MarkReader::CellPyramid,
                Layer::Changes => MarkReader::ChangePyramid,
            },
            counts,
            visits,
        })
    }

    /// For `Layer::Changes` the back side must hold the generation to compare with.
    pub fn refresh(&self, activity: &mut BlockActivity, sweeper: &mut Sweeper) -> Result<()> {
        activity.update(self.reader, &self.visits, sweeper.pacer())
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
        let record = |encoder: &mut GpuEncoder<'_>| {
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

/// The counts of a view that is closer than any level of the pyramid. While the view stays where it
/// is, only the blocks that have changed are counted again.
pub struct ViewCounts {
    pub region: BlockRect,
    layer: Layer,
    /// Row after row.
    pub counts: wgpu::Buffer,
    /// None until `counts` has been filled.
    recount: Option<Vec<ListVisit>>,
}

impl ViewCounts {
    pub fn new(textures: &Textures, region: BlockRect, layer: Layer) -> Result<Self> {
        let bytes = COUNT_BYTES * region.block_count() as u64;
        Ok(Self {
            region,
            layer,
            counts: textures.gpu.storage_buffer("counts in view", bytes)?,
            recount: None,
        })
    }

    /// For `Layer::Changes` the back side must hold the generation to compare with.
    pub fn refresh(&mut self, activity: &mut BlockActivity, sweeper: &mut Sweeper) -> Result<()> {
        let cells_in_view = (self.region.block_count() as u64) << (2 * self.region.level);
        let blocks_in_view = cells_in_view.div_ceil((BLOCK_ROWS * TEXEL_CELLS).into());
        // Between dense passes everything has changed, and a list would only say so.
        if activity.is_all_awake() {
            self.recount = None;
            activity.note_visits(blocks_in_view);
            return count_blocks(sweeper, self.region, self.layer, &self.counts);
        }

        let reader = match self.layer {
            Layer::Cells | Layer::Live => MarkReader::CellView,
            Layer::Changes => MarkReader::ChangeView,
        };
        let changed = activity.take_list(reader)?;
        match &self.recount {
            Some(recount) if changed.block_count() < blocks_in_view => {
                activity.visit(&changed, recount, sweeper.pacer())?;
            }
            _ => {
                activity.note_visits(blocks_in_view);
                count_blocks(sweeper, self.region, self.layer, &self.counts)?;
            }
        }
        if self.recount.is_none() {
            let visits =
                recount_visits(activity.textures(), self.region, self.layer, &self.counts)?;
            self.recount = Some(visits);
        }
        activity.catch_up(reader);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;

    #[test]
    fn the_recount_uniform_mirrors_the_shader() {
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
