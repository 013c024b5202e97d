//! Turns marks into lists of blocks, and runs shaders over those lists.
//!
//! Each slab has a list of its own. A submission may list the board many times, and each time is a
//! *round*. Every round has its own headers, but its entries overwrite those of the round before.

use crate::engine::gpu::device::BindingKind::{DynamicUniform, ReadWriteStorage, Uniform};
use crate::engine::gpu::device::binding::{DISPATCH, LISTS, MARKS, SLAB};
use crate::engine::gpu::device::{
    ComputeShader, GpuEncoder, MOST_WORKGROUPS, Pacer, Workgroups, Workload,
};
use crate::engine::gpu::storage::{
    BoundShader, Dispatch, LIST_HEADER_WORDS, MARK_PLANES, TextureSide, Textures,
};
use crate::life::{Progress, Result};
use bytemuck::{Pod, Zeroable, bytes_of};
use std::sync::Arc;

/// As `LIST_WORKGROUP` in shaders/blocks.wgsl.
const VISITING_WORKGROUP: u32 = 32;
/// The least that a dispatch is given, however slow the adapter: enough to share among its cores.
const FEWEST_BLOCKS: u32 = 8 * VISITING_WORKGROUP;
/// As in shaders/list.wgsl.
const LISTING_WORKGROUP: u32 = 64;
/// As in shaders/blocks.wgsl.
const AWAKE_PLANE: u32 = 1;
const FIRST_READER_PLANE: u32 = 3;

pub const SOURCE: &str = concat!(shader!("layout"), shader!("blocks"), shader!("list"));
const LIST_MARKED: ComputeShader<'static> = ComputeShader {
    label: "list the marked blocks",
    source: SOURCE,
    entry_point: "list_marked",
    bindings: &[
        (SLAB, Uniform),
        (MARKS, ReadWriteStorage),
        (DISPATCH, DynamicUniform),
        (LISTS, ReadWriteStorage),
    ],
};

/// Whatever keeps a result that goes stale when cells change. Each has its own plane of the marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkReader {
    CountOfA,
    CountOfB,
    CellPyramid,
    ChangePyramid,
    CellView,
    ChangeView,
}

impl MarkReader {
    pub const COUNT: usize = (MARK_PLANES - FIRST_READER_PLANE) as usize;

    fn plane(self) -> u32 {
        FIRST_READER_PLANE + self as u32
    }

    /// Whether the blocks that sleep look different to it when the other side is the front.
    pub fn sees_phases(self) -> bool {
        matches!(self, Self::CellPyramid | Self::CellView)
    }
}

/// Mirrors `ListPart` in shaders/blocks.wgsl, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct ListPart {
    header: u32,
    start: u32,
    first: u32,
    end: u32,
}

impl ListPart {
    /// The dispatch that the listing has written in the list's header.
    pub fn workgroups(self, textures: &Textures) -> Workgroups<'_> {
        let offset = u64::from(self.header) * size_of::<u32>() as u64;
        Workgroups::Indirect(&textures.lists, offset)
    }
}

/// Mirrors `Listing` in shaders/list.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ListingUniform {
    header: u32,
    start: u32,
    slab_count: u32,
    plane: u32,
    assumed_marks: u32,
    keeps_marks: u32,
    blocks_in_workgroup: u32,
    parts: u32,
    workgroup_rows: u32,
}

/// A list of the blocks that a pass is to step, and the size of its indirect dispatches.
#[derive(Clone, Copy)]
pub struct StepListing {
    pub round: u32,
    pub blocks: ListedBlocks,
    /// The pass does not move the board on, so the blocks stay awake.
    pub keeps_marks: bool,
    pub blocks_in_workgroup: u32,
    pub parts: u32,
}

/// The start of a list, as shaders/blocks.wgsl describes it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ListHeader {
    workgroups: [u32; 3],
    pub length: u32,
}

const _: () = assert!(size_of::<ListHeader>() == LIST_HEADER_WORDS as usize * size_of::<u32>());

/// Which blocks go into a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListedBlocks {
    Marked,
    All,
}

/// The lengths of the lists that are on the device. They hold until another reader or a pass makes
/// its own.
#[derive(Clone, Debug)]
pub struct ListLengths {
    /// For each slab.
    lengths: Vec<u32>,
}

impl ListLengths {
    pub fn block_count(&self) -> u64 {
        self.lengths.iter().copied().map(u64::from).sum()
    }
}

/// A shader that is run once for every block of a list.
#[derive(Clone)]
pub struct ListVisit {
    shader: BoundShader,
    /// The dispatch uniform. It begins with a `ListPart`, which is filled in for each dispatch.
    uniform: Vec<u8>,
    /// The cost of one block, in the unit of the pacer that runs the visit.
    block_work: f64,
}

impl ListVisit {
    pub fn new(shader: BoundShader, uniform: &impl Pod, block_work: f64) -> Self {
        Self {
            shader,
            uniform: bytes_of(uniform).to_vec(),
            block_work,
        }
    }

    /// For a shader whose uniform is only its part of the list.
    pub fn plain(shader: BoundShader, block_work: f64) -> Self {
        Self::new(shader, &ListPart::default(), block_work)
    }

    fn uniform_for(&self, part: ListPart) -> Vec<u8> {
        let mut uniform = self.uniform.clone();
        uniform[..size_of::<ListPart>()].copy_from_slice(bytes_of(&part));
        uniform
    }
}

pub struct Lists {
    textures: Arc<Textures>,
    list_marked: BoundShader,
}

impl Lists {
    pub fn new(textures: &Arc<Textures>) -> Result<Self> {
        Ok(Self {
            textures: textures.clone(),
            list_marked: textures.bind(&LIST_MARKED, &[])?,
        })
    }

    fn slab_count(&self) -> usize {
        self.textures.slabs.len()
    }

    /// The whole of a slab's list in one round.
    pub fn part(&self, round: u32, slab: usize) -> ListPart {
        debug_assert!(round < self.textures.layout.most_rounds());
        let layout = &self.textures.layout;
        let blocks_above = layout.slabs[slab].block_rows().start * layout.columns;
        ListPart {
            header: (round * self.slab_count() as u32 + slab as u32) * LIST_HEADER_WORDS,
            start: layout.list_header_count() * LIST_HEADER_WORDS + blocks_above,
            first: 0,
            end: u32::MAX,
        }
    }

    /// Makes the first rounds ready to be listed.
    pub fn clear_headers(&self, encoder: &mut GpuEncoder<'_>, rounds: u32) {
        let bytes = u64::from(rounds) * (self.slab_count() * size_of::<ListHeader>()) as u64;
        encoder
            .outside_pass()
            .clear_buffer(&self.textures.lists, 0, Some(bytes));
    }

    fn listing_of(&self, round: u32, plane: u32, blocks: ListedBlocks) -> ListingUniform {
        let ListPart { header, start, .. } = self.part(round, 0);
        ListingUniform {
            header,
            start,
            slab_count: self.slab_count() as u32,
            plane,
            assumed_marks: match blocks {
                ListedBlocks::Marked => 0,
                ListedBlocks::All => u32::MAX,
            },
            keeps_marks: 0,
            blocks_in_workgroup: VISITING_WORKGROUP,
            parts: 1,
            workgroup_rows: 1,
        }
    }

    /// One dispatch lists all the slabs.
    fn encode_listing(&self, encoder: &mut GpuEncoder<'_>, listing: ListingUniform) -> Result<()> {
        let workgroups = self
            .textures
            .layout
            .mark_words()
            .div_ceil(LISTING_WORKGROUP.into());
        let dispatch = Dispatch {
            shader: &self.list_marked,
            slab: 0,
            // The shader reads no cells, so either side will do.
            source: TextureSide::A,
            uniform: Some(bytes_of(&listing)),
            workgroups: Workgroups::Count(workgroups.min(MOST_WORKGROUPS.into()) as u32),
        };
        self.textures.dispatch(encoder, dispatch)
    }

    /// Nothing checks the counts of an indirect dispatch, so it gets enough rows of workgroups for
    /// the longest list that there can be.
    pub fn workgroup_rows(&self, blocks_in_workgroup: u32) -> u32 {
        let layout = &self.textures.layout;
        let block_rows = layout.slabs.iter().map(|slab| slab.block_rows().len());
        let most_blocks = block_rows.max().unwrap_or(0) as u32 * layout.columns;
        most_blocks.div_ceil(blocks_in_workgroup * MOST_WORKGROUPS)
    }

    /// Records the listing of the blocks that a pass must step. The host need not see the list.
    pub fn encode_step_listing(
        &self,
        encoder: &mut GpuEncoder<'_>,
        step: StepListing,
    ) -> Result<()> {
        let listing = ListingUniform {
            keeps_marks: step.keeps_marks.into(),
            blocks_in_workgroup: step.blocks_in_workgroup,
            parts: step.parts,
            workgroup_rows: self.workgroup_rows(step.blocks_in_workgroup),
            ..self.listing_of(step.round, AWAKE_PLANE, step.blocks)
        };
        self.encode_listing(encoder, listing)
    }

    /// Lists a reader's blocks as round 0, and waits to learn how many there are.
    pub(super) fn list(&self, reader: MarkReader, blocks: ListedBlocks) -> Result<ListLengths> {
        let gpu = &self.textures.gpu;
        gpu.encode_and_submit(LIST_MARKED.label, |encoder| {
            self.clear_headers(encoder, 1);
            self.encode_listing(encoder, self.listing_of(0, reader.plane(), blocks))
        })?;
        let headers = gpu
            .download::<ListHeader>(&self.textures.lists, self.slab_count())?
            .wait()?;
        let lengths = headers.iter().map(|header| header.length).collect();
        Ok(ListLengths { lengths })
    }

    /// Runs each visit over the whole of round 0 in turn, with the front as its source. The last
    /// submission may still be running on return.
    pub(super) fn visit(
        &self,
        list: &ListLengths,
        visits: &[ListVisit],
        pacer: &mut Pacer,
    ) -> Result<()> {
        let mut workloads = Vec::new();
        for visit in visits {
            for (slab, &length) in list.lengths.iter().enumerate() {
                workloads.push(Workload {
                    target: (visit, slab),
                    items: 0..length,
                    item_work: visit.block_work,
                    items_in_dispatch: FEWEST_BLOCKS..=MOST_WORKGROUPS * VISITING_WORKGROUP,
                });
            }
        }
        let source = self.textures.front_side();
        pacer.run(
            "listed blocks",
            workloads,
            &Progress::default(),
            |encoder, (visit, slab), entries| {
                let uniform = visit.uniform_for(ListPart {
                    first: entries.start,
                    end: entries.end,
                    ..self.part(0, slab)
                });
                let workgroups = (entries.len() as u32).div_ceil(VISITING_WORKGROUP);
                let dispatch = Dispatch {
                    shader: &visit.shader,
                    slab,
                    source,
                    uniform: Some(&uniform),
                    workgroups: Workgroups::Count(workgroups),
                };
                self.textures.dispatch(encoder, dispatch)
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;
    use crate::engine::gpu::storage::BLOCK_ROWS;

    #[test]
    fn the_uniforms_mirror_the_shader() {
        assert_mirrors!(
            SOURCE,
            "ListPart",
            ListPart {
                header,
                start,
                first,
                end
            }
        );
        assert_mirrors!(
            SOURCE,
            "Listing",
            ListingUniform {
                header,
                start,
                slab_count,
                plane,
                assumed_marks,
                keeps_marks,
                blocks_in_workgroup,
                parts,
                workgroup_rows
            }
        );
    }

    #[test]
    fn the_shaders_have_the_same_blocks_and_a_plane_for_each_reader() {
        assert!(SOURCE.contains(&format!("const BLOCK_ROWS = {BLOCK_ROWS}u;")));
        assert!(SOURCE.contains(&format!("const PLANES = {MARK_PLANES}u;")));
        assert!(SOURCE.contains(&format!("const AWAKE = {AWAKE_PLANE}u;")));
        assert!(SOURCE.contains(&format!("const FIRST_READER = {FIRST_READER_PLANE}u;")));
        assert_eq!(MarkReader::ChangeView.plane(), MARK_PLANES - 1);
    }
}
