//! Records the passes of a batch, or one part of a pass that is too long for a submission.
//!
//! A dense pass cuts each slab into *strips* of rows, and one invocation walks down one column of
//! one strip. A listed pass does the same with blocks.

use super::kernel::Kernel;
use super::method::PassKind;
use super::schedule::Batch;
use crate::engine::gpu::activity::{
    BlockActivity, BlockSampler, ListPart, ListedBlocks, Lists, StepListing,
};
use crate::engine::gpu::device::{GpuEncoder, Workgroups};
use crate::engine::gpu::storage::{BoardLayout, BoundShader, Dispatch, TextureSide, Textures};
use crate::life::Result;
use std::ops::Range;

/// Mirrors `Batch` in shaders/rows.wgsl, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct BatchUniform {
    list: ListPart,
    part: u32,
    parts: u32,
    reach: u32,
    workgroup_rows: u32,
    first_strip: u32,
    end_strip: u32,
    strips: u32,
    generations: u32,
}

/// What becomes of the side that a pass writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassOutput {
    /// The result is the new board.
    Kept,
    /// The result is only looked at, or timed; the board and its marks stay as they were.
    Scratch,
}

/// One of `count` equal parts of a pass, each of which is a submission.
#[derive(Clone, Copy, Debug)]
pub struct PassPart {
    pub index: u32,
    pub count: u32,
}

impl PassPart {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn is_last(self) -> bool {
        self.index + 1 == self.count
    }

    fn of(self, total: u64) -> Range<u64> {
        let start_of = |index: u32| total * u64::from(index) / u64::from(self.count);
        start_of(self.index)..start_of(self.index + 1)
    }
}

/// A batch with its kernels.
pub struct BatchWork<'a> {
    pub batch: &'a Batch,
    pub output: PassOutput,
    pub kernel: Kernel,
    /// One for each pass.
    pub shaders: Vec<BoundShader>,
}

impl BatchWork<'_> {
    /// The rounds of list headers that it writes. A sample is counted in the first.
    pub fn rounds(&self) -> u32 {
        match self.batch.method.kind {
            PassKind::Dense => 1,
            PassKind::Listed => self.batch.passes.len() as u32,
        }
    }

    pub fn is_sampled(&self) -> bool {
        self.batch.sampled_pass.is_some() && self.output == PassOutput::Kept
    }

    pub fn encode(
        &self,
        activity: &BlockActivity,
        sampler: &BlockSampler,
        part: PassPart,
        encoder: &mut GpuEncoder<'_>,
    ) -> Result<()> {
        let textures = activity.textures();
        let lists = activity.lists();
        if part.index == 0 {
            lists.clear_headers(encoder, self.rounds());
        }
        let mut source = textures.front_side();
        for (round, &generations) in self.batch.passes.iter().enumerate() {
            let pass = Pass {
                kernel: self.kernel,
                shader: &self.shaders[round],
                generations,
                source,
                output: self.output,
                part,
                round: round as u32,
                blocks: if round == 0 && activity.is_all_awake() {
                    ListedBlocks::All
                } else {
                    ListedBlocks::Marked
                },
            };
            pass.encode(textures, lists, encoder)?;
            if self.is_sampled() && self.batch.sampled_pass == Some(round) && part.is_last() {
                sampler.encode(textures, encoder)?;
            }
            if self.output == PassOutput::Kept {
                source = source.other();
            }
        }
        Ok(())
    }
}

pub struct Pass<'a> {
    pub kernel: Kernel,
    /// The kernel's, for this many generations.
    pub shader: &'a BoundShader,
    pub generations: u32,
    /// The side that it reads. It writes the other.
    pub source: TextureSide,
    pub output: PassOutput,
    pub part: PassPart,
    /// For a listed pass: its place in the submission, and which blocks go into its list.
    pub round: u32,
    pub blocks: ListedBlocks,
}

impl Pass<'_> {
    /// A listed pass needs the headers of its round to be clear before its first part.
    pub fn encode(
        &self,
        textures: &Textures,
        lists: &Lists,
        encoder: &mut GpuEncoder<'_>,
    ) -> Result<()> {
        match self.kernel.method.kind {
            PassKind::Dense => self.encode_strips(textures, encoder)?,
            PassKind::Listed => self.encode_blocks(textures, lists, encoder)?,
        }
        if self.part.is_last() {
            textures.refresh_borders(encoder, self.source.other())?;
        }
        Ok(())
    }

    fn encode_strips(&self, textures: &Textures, encoder: &mut GpuEncoder<'_>) -> Result<()> {
        let columns = textures.layout.columns;
        for run in strips_of_part(&textures.layout, &self.kernel, self.part) {
            let uniform = BatchUniform {
                first_strip: run.strips.start,
                end_strip: run.strips.end,
                strips: run.strips_in_slab,
                generations: self.generations,
                ..BatchUniform::default()
            };
            let workgroups = self.kernel.workgroups(run.strips.len() as u32, columns);
            self.dispatch(
                textures,
                encoder,
                run.slab,
                uniform,
                Workgroups::Count(workgroups),
            )?;
        }
        Ok(())
    }

    /// The device makes the list and sizes the dispatches, so the host has nothing to wait for.
    fn encode_blocks(
        &self,
        textures: &Textures,
        lists: &Lists,
        encoder: &mut GpuEncoder<'_>,
    ) -> Result<()> {
        if self.part.index == 0 {
            let listing = StepListing {
                round: self.round,
                blocks: self.blocks,
                keeps_marks: self.output == PassOutput::Scratch,
                blocks_in_workgroup: self.kernel.blocks_in_workgroup(),
                parts: self.part.count,
            };
            lists.encode_step_listing(encoder, listing)?;
        }
        let workgroup_rows = lists.workgroup_rows(self.kernel.blocks_in_workgroup());
        for slab in 0..textures.slabs.len() {
            let list = lists.part(self.round, slab);
            let uniform = BatchUniform {
                list,
                part: self.part.index,
                parts: self.part.count,
                workgroup_rows,
                reach: match self.output {
                    PassOutput::Kept => self.kernel.method.reach(),
                    PassOutput::Scratch => 0,
                },
                generations: self.generations,
                ..BatchUniform::default()
            };
            self.dispatch(textures, encoder, slab, uniform, list.workgroups(textures))?;
        }
        Ok(())
    }

    fn dispatch(
        &self,
        textures: &Textures,
        encoder: &mut GpuEncoder<'_>,
        slab: usize,
        uniform: BatchUniform,
        workgroups: Workgroups<'_>,
    ) -> Result<()> {
        let dispatch = Dispatch {
            shader: self.shader,
            slab,
            source: self.source,
            uniform: Some(bytemuck::bytes_of(&uniform)),
            workgroups,
        };
        textures.dispatch(encoder, dispatch)
    }
}

/// Some strips of one slab, which one dispatch can cover. Their heights differ by at most one row.
#[derive(Debug, PartialEq, Eq)]
struct StripRun {
    slab: usize,
    strips: Range<u32>,
    strips_in_slab: u32,
}

fn strips_of_part(layout: &BoardLayout, kernel: &Kernel, part: PassPart) -> Vec<StripRun> {
    let most_rows = kernel.method.shape.strip_rows;
    let counts = layout
        .slabs
        .iter()
        .map(|slab| slab.rows.div_ceil(most_rows));
    let wanted = part.of(counts.clone().map(u64::from).sum());
    let most_strips = kernel.most_strips(layout.columns);

    let mut runs = Vec::new();
    let mut strips_above = 0;
    for (slab, strips_in_slab) in counts.enumerate() {
        let in_slab = |strip: u64| {
            strip
                .saturating_sub(strips_above)
                .min(strips_in_slab.into())
        };
        let end = in_slab(wanted.end) as u32;
        for first in (in_slab(wanted.start) as u32..end).step_by(most_strips as usize) {
            runs.push(StripRun {
                slab,
                strips: first..end.min(first + most_strips),
                strips_in_slab,
            });
        }
        strips_above += u64::from(strips_in_slab);
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;

    #[test]
    fn the_batch_uniform_mirrors_the_shader() {
        let layout = BoardLayout::of_torus(128, 64, 512);
        assert_mirrors!(
            &Kernel::of_shape("plain,1,1,64").source(&layout, 1),
            "Batch",
            BatchUniform {
                list,
                part,
                parts,
                reach,
                workgroup_rows,
                first_strip,
                end_strip,
                strips,
                generations,
            }
        );
    }

    #[test]
    fn the_parts_of_a_pass_cover_each_strip_once_and_in_order() {
        // Three slabs of four strips each.
        let layout = BoardLayout::of_torus(4096, 768, 512);
        let kernel = Kernel::of_shape("plain,4,2,64");
        for count in [1, 2, 5, 12, 50] {
            let parts = (0..count).map(|index| PassPart { index, count });
            let runs = parts.flat_map(|part| strips_of_part(&layout, &kernel, part));
            let numbers = |run: StripRun| run.strips.map(move |strip| 4 * run.slab as u32 + strip);
            assert!(runs.flat_map(numbers).eq(0..12), "in {count} parts");
        }
    }
}
