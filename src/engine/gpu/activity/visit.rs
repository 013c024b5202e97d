//! Runs shaders over the blocks of a list, in short submissions.

use super::lists::{ListPart, Listing, Lists};
use crate::engine::gpu::device::binding::{DISPATCH, LISTS};
use crate::engine::gpu::device::{BindingKind, ComputeShader, Recorder, Workgroups};
use crate::engine::gpu::storage::{Side, Sides, Textures};
use crate::life::Result;
use std::ops::Range;

/// As `LIST_WORKGROUP` in shaders/blocks.wgsl.
const WORKGROUP: u32 = 32;
/// The least that a dispatch is given, however slow the adapter: enough to share among its cores.
const FEWEST_BLOCKS: u32 = 8 * WORKGROUP;

/// A shader that visits listed blocks, bound to one board.
pub struct BlockKernel {
    pipeline: wgpu::ComputePipeline,
    /// For each slab, by the side that is its source.
    bind_groups: Vec<Sides<wgpu::BindGroup>>,
}

impl BlockKernel {
    /// `own` has the shader's buffers. Its other bindings are those of the board and its lists.
    pub fn new(
        textures: &Textures,
        lists: &Lists,
        shader: &ComputeShader<'_>,
        own: &[(u32, &wgpu::Buffer)],
    ) -> Result<Self> {
        let pipeline = textures.gpu.compute_pipeline(shader)?;
        Self::of_pipeline(textures, lists, pipeline, shader.bindings, own)
    }

    pub fn of_pipeline(
        textures: &Textures,
        lists: &Lists,
        pipeline: wgpu::ComputePipeline,
        bindings: &[(u32, BindingKind)],
        own: &[(u32, &wgpu::Buffer)],
    ) -> Result<Self> {
        let mut shared = vec![
            (DISPATCH, lists.uniforms.binding()),
            (LISTS, lists.buffer.as_entire_binding()),
        ];
        for &(number, buffer) in own {
            shared.push((number, buffer.as_entire_binding()));
        }
        let bind_groups = textures.bind_slabs("listed blocks", bindings, &shared)?;
        Ok(Self {
            pipeline,
            bind_groups,
        })
    }
}

/// One visit to every block of a list.
pub struct Stage<'a> {
    pub kernel: &'a BlockKernel,
    /// The kernel's uniform. It begins with a `ListPart`, which is filled in for each dispatch.
    pub uniform: Vec<u8>,
    /// Of one block, in the unit of the pacer that the visit is given.
    pub work: f64,
}

impl<'a> Stage<'a> {
    pub fn new(kernel: &'a BlockKernel, uniform: &impl bytemuck::Pod, work: f64) -> Self {
        Self {
            kernel,
            uniform: bytemuck::bytes_of(uniform).to_vec(),
            work,
        }
    }

    /// For a kernel whose uniform is only its part of the list.
    pub fn plain(kernel: &'a BlockKernel, work: f64) -> Self {
        Self::new(kernel, &ListPart::default(), work)
    }

    pub fn record(
        &self,
        recorder: &mut Recorder<'_, '_>,
        slab: usize,
        source: Side,
        part: ListPart,
        workgroups: Workgroups<'_>,
    ) {
        let mut uniform = self.uniform.clone();
        uniform[..size_of::<ListPart>()].copy_from_slice(bytemuck::bytes_of(&part));
        let bind_group = self.kernel.bind_groups[slab].get(source);
        recorder.dispatch(&self.kernel.pipeline, bind_group, &uniform, workgroups);
    }
}

/// Some entries of one slab's list, in one stage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    stage: usize,
    slab: usize,
    entries: Range<u32>,
}

impl Piece {
    pub fn record(
        &self,
        recorder: &mut Recorder<'_, '_>,
        lists: &Lists,
        stages: &[Stage<'_>],
        source: Side,
    ) {
        let mut part = lists.part(0, self.slab);
        part.first = self.entries.start;
        part.end = self.entries.end;
        let workgroups = Workgroups::Count((self.entries.len() as u32).div_ceil(WORKGROUP));
        stages[self.stage].record(recorder, self.slab, source, part, workgroups);
    }
}

/// Walks through a visit, slab by slab and stage by stage, one submission at a time.
pub struct VisitPlan {
    /// What is left, with the next piece last. Each comes with the work of one of its blocks.
    rest: Vec<(Piece, f64)>,
}

impl VisitPlan {
    pub fn new(listing: &Listing, work_by_stage: impl Iterator<Item = f64>) -> Self {
        let mut rest = Vec::new();
        for (stage, work) in work_by_stage.enumerate() {
            for (slab, &length) in listing.lengths.iter().enumerate() {
                if length > 0 {
                    let entries = 0..length;
                    rest.push((
                        Piece {
                            stage,
                            slab,
                            entries,
                        },
                        work,
                    ));
                }
            }
        }
        rest.reverse();
        Self { rest }
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    /// As many blocks as the allowance pays for, and their work.
    pub fn next_submission(&mut self, allowance: f64, most_pieces: usize) -> (Vec<Piece>, f64) {
        let mut pieces = Vec::new();
        let mut work = 0.0;
        while let Some((next, block_work)) = self.rest.last_mut() {
            let affordable = ((allowance - work) / *block_work) as u32;
            let wanted = (next.entries.len() as u32).min(affordable.max(FEWEST_BLOCKS));
            let is_full = wanted > affordable || pieces.len() == most_pieces;
            if is_full && !pieces.is_empty() {
                break;
            }
            let end = next.entries.start + wanted;
            pieces.push(Piece {
                entries: next.entries.start..end,
                ..*next
            });
            work += *block_work * f64::from(wanted);
            next.entries.start = end;
            if next.entries.is_empty() {
                self.rest.pop();
            }
        }
        (pieces, work)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two stages over three slabs, of which the middle one is asleep.
    fn submissions(allowance: f64, most_pieces: usize) -> Vec<Vec<(usize, usize, Range<u32>)>> {
        let listing = Listing {
            lengths: vec![1000, 0, 10],
        };
        let mut plan = VisitPlan::new(&listing, [2.0, 1.0].into_iter());
        let mut submissions = Vec::new();
        while !plan.is_done() {
            let (pieces, _) = plan.next_submission(allowance, most_pieces);
            let facts = |piece: Piece| (piece.stage, piece.slab, piece.entries);
            submissions.push(pieces.into_iter().map(facts).collect());
        }
        submissions
    }

    #[test]
    fn a_stage_ends_on_every_slab_before_the_next_begins() {
        let expected = [
            vec![(0, 0, 0..700)],
            vec![(0, 0, 700..1000), (0, 2, 0..10), (1, 0, 0..780)],
            vec![(1, 0, 780..1000), (1, 2, 0..10)],
        ];
        assert_eq!(submissions(1400.0, 99), expected);
    }

    #[test]
    fn with_no_allowance_each_submission_still_holds_some_blocks() {
        assert_eq!(submissions(0.0, 99)[0], [(0, 0, 0..256)]);
    }

    #[test]
    fn a_submission_has_no_more_dispatches_than_there_are_uniforms() {
        assert_eq!(submissions(1e9, 99).len(), 1);
        assert_eq!(submissions(1e9, 2).len(), 2);
    }
}
