//! The population pyramid: coarse block counts of the whole board, like the mipmaps of a texture.
//! Its finest level is counted from the cells, and each of the others from the one below it.

use super::density::count_blocks;
use super::sweeper::{Sweeper, WORKGROUP};
use crate::engine::blocks::BlockPiece;
use crate::engine::gpu::device::{BindingKind, ComputeShader, Estimate, Gpu, begin_compute_pass};
use crate::engine::gpu::storage::{COUNT_BYTES, PyramidLevel};
use crate::engine::{BlockRect, Layer};
use crate::life::{Cell, Rect, Result};

const BLOCKS_IN_SUBMISSION: u32 = 1 << 20;

const HALVING: u32 = 0;
const COUNTS: u32 = 1;
const HALVE: ComputeShader<'static> = ComputeShader {
    label: "halve the pyramid",
    source: shader!("pyramid"),
    entry_point: "halve",
    bindings: &[
        (HALVING, BindingKind::Uniform),
        (COUNTS, BindingKind::ReadWriteStorage),
    ],
};

/// Mirrors `Halving` in shaders/pyramid.wgsl.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct HalvingUniform {
    below_start: u32,
    below_width: u32,
    below_height: u32,
    start: u32,
    width: u32,
    first_block: u32,
    end_block: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Contents {
    /// The `Front::version` that was counted.
    version: u64,
    layer: Layer,
}

/// Keeps the pyramid's buffer up to date. The buffer itself is in `Front`, where frames can reach it.
#[derive(Default)]
pub struct Pyramid {
    contents: Option<Contents>,
}

impl Pyramid {
    /// Builds it anew, if the board or the layer has changed since it was built.
    pub fn refresh(&mut self, sweeper: &mut Sweeper, layer: Layer) -> Result<wgpu::Buffer> {
        let textures = sweeper.textures().clone();
        let gpu = &textures.gpu;
        let layout = &textures.layout;
        let front = textures.front.lock();
        let version = front.version;
        let existing = front.pyramid.clone();
        drop(front);

        let counts = match existing {
            Some(counts) => counts,
            None => gpu.storage_buffer("pyramid", layout.pyramid_bytes())?,
        };
        let wanted = Some(Contents { version, layer });
        if self.contents == wanted {
            return Ok(counts);
        }
        // If this fails half way, the buffer holds neither the old contents nor the new.
        self.contents = None;

        let finest = layout.pyramid[0];
        let all_blocks = BlockRect {
            level: finest.level,
            blocks: Rect::at(Cell::default(), finest.width.into(), finest.height.into()),
        };
        count_blocks(sweeper, all_blocks, layer, &counts)?;
        for &[below, level] in layout.pyramid.array_windows() {
            for halving in halvings(below, level) {
                let submission = submit_halving(gpu, &halving, &counts)?;
                let blocks = halving.end_block - halving.first_block;
                sweeper.track(submission, blocks.into(), Estimate::UpperBound)?;
            }
        }

        textures.front.lock().pyramid = Some(counts.clone());
        self.contents = wanted;
        Ok(counts)
    }

    /// Fills `counts` with the blocks of `wanted`, row after row, from the level that serves it.
    pub fn copy_blocks(
        &mut self,
        sweeper: &mut Sweeper,
        level: PyramidLevel,
        wanted: BlockRect,
        layer: Layer,
        counts: &wgpu::Buffer,
    ) -> Result<()> {
        let pyramid = self.refresh(sweeper, layer)?;
        let textures = sweeper.textures();
        let bytes = |blocks: i64| COUNT_BYTES * blocks as u64;
        let record = |encoder: &mut wgpu::CommandEncoder| {
            for BlockPiece {
                blocks,
                first_index,
            } in wanted.pieces(textures.layout.topology)
            {
                for row in 0..blocks.height() {
                    let in_level = (blocks.top + row) * i64::from(level.width) + blocks.left;
                    let from = bytes(i64::from(level.start) + in_level);
                    let to = bytes(first_index as i64 + row * wanted.blocks.width());
                    encoder.copy_buffer_to_buffer(
                        &pyramid,
                        from,
                        counts,
                        to,
                        bytes(blocks.width()),
                    );
                }
            }
            Ok(())
        };
        textures.gpu.encode_and_submit("read the pyramid", record)?;
        Ok(())
    }
}

/// The dispatches that make a level from the one below it.
fn halvings(below: PyramidLevel, level: PyramidLevel) -> impl Iterator<Item = HalvingUniform> {
    let blocks = level.width * level.height;
    let firsts = (0..blocks).step_by(BLOCKS_IN_SUBMISSION as usize);
    firsts.map(move |first_block| HalvingUniform {
        below_start: below.start,
        below_width: below.width,
        below_height: below.height,
        start: level.start,
        width: level.width,
        first_block,
        end_block: blocks.min(first_block + BLOCKS_IN_SUBMISSION),
    })
}

fn submit_halving(
    gpu: &Gpu,
    halving: &HalvingUniform,
    counts: &wgpu::Buffer,
) -> Result<wgpu::SubmissionIndex> {
    let label = HALVE.label;
    let pipeline = gpu.compute_pipeline(&HALVE)?;
    let uniform = gpu.uniform_buffer(label, bytemuck::bytes_of(halving))?;
    gpu.encode_and_submit(label, |encoder| {
        let resources = [
            (HALVING, uniform.as_entire_binding()),
            (COUNTS, counts.as_entire_binding()),
        ];
        let bind_group = gpu.bind_group(label, &pipeline.get_bind_group_layout(0), resources)?;
        let blocks = halving.end_block - halving.first_block;
        let mut pass = begin_compute_pass(encoder, label, &pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.dispatch_workgroups(blocks.div_ceil(WORKGROUP), 1, 1);
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;

    #[test]
    fn the_halving_uniform_mirrors_the_shader() {
        assert_mirrors!(
            HALVE.source,
            "Halving",
            HalvingUniform {
                below_start,
                below_width,
                below_height,
                start,
                width,
                first_block,
                end_block,
            }
        );
    }
}
