//! Counts the live cells of square blocks, for views from afar, straight from the board's textures.

use super::shader::{BlocksUniform, SweepShader, SweepUniform};
use super::sweeper::{Sweep, Sweeper};
use crate::engine::density::BlockPiece;
use crate::engine::gpu::device::GpuEncoder;
use crate::engine::gpu::storage::{BoardLayout, TextureSide, Textures};
use crate::engine::{BlockRect, Layer};
use crate::life::{Rect, Result};

/// Fills `counts` with the blocks of `wanted`, row after row, in short submissions. For
/// `Layer::Changes` the back side must hold the generation to compare with.
pub fn count_blocks(
    sweeper: &mut Sweeper,
    wanted: BlockRect,
    layer: Layer,
    counts: &wgpu::Buffer,
) -> Result<()> {
    let textures = sweeper.textures();
    let front = textures.front_side();
    for sweep in block_sweeps(&textures.layout, wanted, layer, front, counts) {
        sweeper.run_to_end(&sweep)?;
    }
    Ok(())
}

/// As `count_blocks` for live cells, but as a part of the caller's own submission. The caller holds
/// the lock on the front until it has submitted that.
pub fn encode_block_counts(
    textures: &Textures,
    encoder: &mut GpuEncoder<'_>,
    wanted: BlockRect,
    front: TextureSide,
    counts: &wgpu::Buffer,
) -> Result<()> {
    for sweep in block_sweeps(&textures.layout, wanted, Layer::Cells, front, counts) {
        sweep.encode(textures, encoder)?;
    }
    Ok(())
}

/// One sweep for each piece of `wanted` that does not cross a seam.
fn block_sweeps<'a>(
    layout: &BoardLayout,
    wanted: BlockRect,
    layer: Layer,
    source: TextureSide,
    counts: &'a wgpu::Buffer,
) -> Vec<Sweep<'a>> {
    let level = wanted.level;
    let sweep_of = |(cells, uniform)| Sweep {
        shader: SweepShader::Blocks { level, uniform },
        region: SweepUniform::over(cells, 1 << level),
        source,
        buffer: Some(counts),
    };
    counted_pieces(layout, wanted, layer)
        .into_iter()
        .map(sweep_of)
        .collect()
}

/// For each piece of `wanted`, its cells from the board's top-left one, and where its counts go.
pub fn counted_pieces(
    layout: &BoardLayout,
    wanted: BlockRect,
    layer: Layer,
) -> Vec<(Rect, BlocksUniform)> {
    let level = wanted.level;
    let mut pieces = Vec::new();
    for BlockPiece {
        blocks,
        first_index,
    } in wanted.pieces(layout.topology)
    {
        let whole_blocks = Rect {
            left: blocks.left << level,
            top: blocks.top << level,
            right: blocks.right << level,
            bottom: blocks.bottom << level,
        };
        let Some(cells) = whole_blocks.intersection(layout.all_cells()) else {
            continue;
        };
        let uniform = BlocksUniform {
            left: blocks.left as i32,
            top: blocks.top as i32,
            right: blocks.right as i32,
            start: first_index as i32,
            row_length: wanted.blocks.width() as i32,
            counts_changes: u32::from(layer == Layer::Changes),
        };
        pieces.push((cells, uniform));
    }
    pieces
}
