//! Turns marks into lists of blocks, and runs shaders over those lists.
//!
//! Each slab has a list of its own. A submission may list the board many times, and each time is a
//! *round*. Every round has its own headers, but its entries overwrite those of the round before.

use crate::engine::gpu::device::BindingKind::{DynamicUniform, ReadWriteStorage, Uniform};
use crate::engine::gpu::device::binding::{BUFFER, DISPATCH, LISTS, SLAB};
use crate::engine::gpu::device::{
    Commands, ComputeShader, Download, GpuEncoder, MOST_DISPATCHES, MOST_WORKGROUPS, Pacer,
    Workgroups, Workload,
};
use crate::engine::gpu::storage::{
    BoundShader, Dispatch, LIST_HEADER_WORDS, MARK_PLANES, TextureSide, Textures,
};
use crate::life::{Progress, Result};
use bytemuck::{Pod, Zeroable, bytes_of};
use std::ops::Range;
use std::sync::Arc;

/// As `LIST_WORKGROUP` in shaders/blocks.wgsl.
const VISITING_WORKGROUP: u32 = 32;
/// The least that a dispatch is given, however slow the adapter: enough to share among its cores.
const FEWEST_BLOCKS: u32 = 8 * VISITING_WORKGROUP;
const LISTING_WORKGROUP: u32 = 64;

pub const SOURCE: &str = concat!(shader!("layout"), shader!("blocks"), shader!("list"));
const LIST_MARKED: ComputeShader<'static> = ComputeShader {
    label: "list the marked blocks",
    source: SOURCE,
    entry_point: "list_marked",
    bindings: &[
        (SLAB, Uniform),
        (BUFFER, ReadWriteStorage),
        (DISPATCH, DynamicUniform),
        (LISTS, ReadWriteStorage),
    ],
};

/// Whatever keeps a result that goes stale when cells change. Each has its own copy of the marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkReader {
    /// The next pass. Its marked blocks are those that are awake.
    Step,
    /// Finds the live cells when the length of a pass changes. Its marks cover all of them.
    Occupancy,
    /// The later generation that activity colours compare with.
    LookAhead,
    Count,
    CellPyramid,
    ChangePyramid,
    CellView,
    ChangeView,
}

impl MarkReader {
    pub const COUNT: usize = MARK_PLANES as usize - 1;

    fn plane(self) -> u32 {
        self as u32 + 1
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

/// Mirrors `Listing` in shaders/list.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ListingUniform {
    list: ListPart,
    plane: u32,
    assumed_marks: u32,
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

/// The lengths of the lists that are on the device. They hold until the next lists are made.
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
    pub fn new(textures: &Arc<Textures>, marks: &wgpu::Buffer) -> Result<Self> {
        Ok(Self {
            textures: textures.clone(),
            list_marked: textures.bind(&LIST_MARKED, &[(BUFFER, marks)])?,
        })
    }

    fn slab_count(&self) -> usize {
        self.textures.slabs.len()
    }

    /// How many times one submission can list the whole board.
    pub fn most_rounds(&self) -> u32 {
        self.textures.layout.list_header_count() / self.slab_count() as u32
    }

    /// The whole of a slab's list in one round.
    fn part(&self, round: u32, slab: usize) -> ListPart {
        debug_assert!(round < self.most_rounds());
        let layout = &self.textures.layout;
        let blocks_above = layout.slabs[slab].block_rows().start * layout.columns;
        ListPart {
            header: (round * self.slab_count() as u32 + slab as u32) * LIST_HEADER_WORDS,
            start: layout.list_header_count() * LIST_HEADER_WORDS + blocks_above,
            first: 0,
            end: u32::MAX,
        }
    }

    /// Makes these rounds ready to be listed.
    fn clear_headers(&self, encoder: &mut GpuEncoder<'_>, rounds: Range<u32>) {
        let round_bytes = (self.slab_count() * size_of::<ListHeader>()) as u64;
        let offset = u64::from(rounds.start) * round_bytes;
        let bytes = rounds.len() as u64 * round_bytes;
        encoder
            .outside_pass()
            .clear_buffer(&self.textures.lists, offset, Some(bytes));
    }

    /// Records the listing of a reader's blocks on some slabs, which clears its marks there.
    fn encode_listing(
        &self,
        encoder: &mut GpuEncoder<'_>,
        round: u32,
        slabs: Range<usize>,
        reader: MarkReader,
        blocks: ListedBlocks,
    ) -> Result<()> {
        let layout = &self.textures.layout;
        for slab in slabs {
            let uniform = ListingUniform {
                list: self.part(round, slab),
                plane: reader.plane(),
                assumed_marks: match blocks {
                    ListedBlocks::Marked => 0,
                    ListedBlocks::All => u32::MAX,
                },
            };
            let words = layout.slabs[slab].block_rows().len() as u32 * layout.mark_words_across();
            let dispatch = Dispatch {
                shader: &self.list_marked,
                slab,
                // The shader reads no cells, so either side will do.
                source: TextureSide::A,
                uniform: Some(bytes_of(&uniform)),
                workgroups: Workgroups::Count(words.div_ceil(LISTING_WORKGROUP)),
            };
            self.textures.dispatch(encoder, dispatch)?;
        }
        Ok(())
    }

    /// Lists a reader's blocks as round 0, and waits to learn how many there are.
    pub(super) fn list(&self, reader: MarkReader, blocks: ListedBlocks) -> Result<ListLengths> {
        for first in (0..self.slab_count()).step_by(MOST_DISPATCHES) {
            let slabs = first..self.slab_count().min(first + MOST_DISPATCHES);
            self.textures
                .gpu
                .encode_and_submit(LIST_MARKED.label, |encoder| {
                    if first == 0 {
                        self.clear_headers(encoder, 0..1);
                    }
                    self.encode_listing(encoder, 0, slabs, reader, blocks)
                })?;
        }
        let headers = self.download_headers(1)?.wait()?;
        let lengths = headers.iter().map(|header| header.length).collect();
        Ok(ListLengths { lengths })
    }

    /// Asks for the header of each slab's list, in each of the first rounds.
    pub fn download_headers(&self, rounds: u32) -> Result<Download<ListHeader>> {
        let count = rounds as usize * self.slab_count();
        self.textures.gpu.download(&self.textures.lists, count)
    }

    /// Runs each visit over the whole of round 0 in turn, with the front as its source. The last
    /// submission may still be running on return.
    pub(super) fn visit(
        &self,
        list: &ListLengths,
        visits: &[ListVisit],
        pacer: &mut Pacer,
        progress: &Progress,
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
            progress,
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

    /// Records passes that the device runs with no help from the host. The first is over the list
    /// that the step has just taken. For each of the others, the device makes a list from the marks
    /// of the pass before.
    pub fn encode_passes(&self, passes: u32, visits: &[ListVisit]) -> Result<Commands> {
        let mut source = self.textures.front_side();
        self.textures.gpu.encode("listed passes", |encoder| {
            self.clear_headers(encoder, 1..passes);
            for round in 0..passes {
                if round > 0 {
                    let slabs = 0..self.slab_count();
                    self.encode_listing(
                        encoder,
                        round,
                        slabs,
                        MarkReader::Step,
                        ListedBlocks::Marked,
                    )?;
                }
                for visit in visits {
                    self.encode_indirect_visit(encoder, round, visit, source)?;
                }
                source = source.other();
                self.textures.refresh_borders(encoder, source)?;
            }
            Ok(())
        })
    }

    /// Each dispatch takes its size from the header of its list.
    fn encode_indirect_visit(
        &self,
        encoder: &mut GpuEncoder<'_>,
        round: u32,
        visit: &ListVisit,
        source: TextureSide,
    ) -> Result<()> {
        for slab in 0..self.slab_count() {
            let part = self.part(round, slab);
            let header_offset = u64::from(part.header) * size_of::<u32>() as u64;
            let dispatch = Dispatch {
                shader: &visit.shader,
                slab,
                source,
                uniform: Some(&visit.uniform_for(part)),
                workgroups: Workgroups::Indirect(&self.textures.lists, header_offset),
            };
            self.textures.dispatch(encoder, dispatch)?;
        }
        Ok(())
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
                list,
                plane,
                assumed_marks
            }
        );
    }

    #[test]
    fn the_shaders_have_the_same_blocks_and_a_plane_for_each_reader() {
        assert!(SOURCE.contains(&format!("const BLOCK_ROWS = {BLOCK_ROWS}u;")));
        assert!(SOURCE.contains(&format!("const PLANES = {MARK_PLANES}u;")));
        assert_eq!(MarkReader::ChangeView.plane(), MARK_PLANES - 1);
    }
}
