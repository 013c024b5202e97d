//! The buffers of marks and of lists, and the shader that makes the one into the other.

use crate::engine::gpu::device::BindingKind::{DynamicUniform, ReadWriteStorage, Uniform};
use crate::engine::gpu::device::binding::{BUFFER, DISPATCH, LISTS, SLAB};
use crate::engine::gpu::device::{ComputeShader, DispatchUniforms, Recorder, Workgroups};
use crate::engine::gpu::storage::{MARK_PLANES, Textures};
use crate::life::Result;
use bytemuck::{Pod, Zeroable, bytes_of};
use std::sync::Arc;

/// There are headers for this many lists of single slabs, so that one submission can make many
/// passes. All the lists of a slab share their entries, each overwriting the last.
const FEWEST_HEADERS: u32 = 256;
/// A pass over a slab's list is three dispatches: list, step and mark.
const DISPATCHES_PER_HEADER: u32 = 3;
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

/// Those who keep something that is true of the board only until it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// The next pass. Its marked blocks are those that are awake.
    Step,
    /// Taken only when the length of a pass changes, so its marks cover every live cell.
    Occupancy,
    /// The later generation that activity colours compare with.
    LookAhead,
    Count,
    CellPyramid,
    ChangePyramid,
    CellView,
    ChangeView,
}

impl Reader {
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
    pub first: u32,
    pub end: u32,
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
struct Header {
    workgroups: [u32; 3],
    length: u32,
}

const HEADER_WORDS: u32 = (size_of::<Header>() / size_of::<u32>()) as u32;

/// Which blocks go into a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    Marked,
    All,
}

/// What the host knows of the lists that are on the device. It holds until the next are made.
#[derive(Clone, Debug)]
pub struct Listing {
    /// For each slab.
    pub lengths: Vec<u32>,
}

impl Listing {
    pub fn block_count(&self) -> u64 {
        self.lengths.iter().copied().map(u64::from).sum()
    }
}

pub struct Lists {
    textures: Arc<Textures>,
    pub marks: wgpu::Buffer,
    /// The headers, and after them an entry for each block of the board.
    pub buffer: wgpu::Buffer,
    pub uniforms: DispatchUniforms,
    header_count: u32,
    pipeline: wgpu::ComputePipeline,
    /// For each slab.
    bind_groups: Vec<wgpu::BindGroup>,
}

impl Lists {
    pub fn new(textures: &Arc<Textures>) -> Result<Self> {
        use wgpu::BufferUsages as Usage;
        let Textures { gpu, layout, .. } = &**textures;
        let header_count = FEWEST_HEADERS.max(layout.slabs.len() as u32);
        let bytes = u64::from(header_count) * size_of::<Header>() as u64 + layout.list_bytes();
        let usage = Usage::STORAGE | Usage::INDIRECT | Usage::COPY_SRC;
        let buffer = gpu.buffer("lists of blocks", bytes, usage)?;
        let marks = gpu.storage_buffer("marks", layout.mark_bytes())?;
        let uniforms = DispatchUniforms::new(gpu, (header_count * DISPATCHES_PER_HEADER) as usize)?;

        let pipeline = gpu.compute_pipeline(&LIST_MARKED)?;
        let mut bind_groups = Vec::new();
        for slab in &textures.slabs {
            let resources = [
                (SLAB, slab.uniform.as_entire_binding()),
                (BUFFER, marks.as_entire_binding()),
                (DISPATCH, uniforms.binding()),
                (LISTS, buffer.as_entire_binding()),
            ];
            let group_layout = pipeline.get_bind_group_layout(0);
            bind_groups.push(gpu.bind_group(LIST_MARKED.label, &group_layout, resources)?);
        }
        Ok(Self {
            textures: textures.clone(),
            marks,
            buffer,
            uniforms,
            header_count,
            pipeline,
            bind_groups,
        })
    }

    fn slab_count(&self) -> u32 {
        self.bind_groups.len() as u32
    }

    /// How many times one submission can list the whole board. Each time is a *round*.
    pub fn most_rounds(&self) -> u32 {
        self.header_count / self.slab_count()
    }

    pub fn most_dispatches(&self) -> usize {
        (self.header_count * DISPATCHES_PER_HEADER) as usize
    }

    /// The whole of a slab's list in one round.
    pub fn part(&self, round: u32, slab: usize) -> ListPart {
        debug_assert!(round < self.most_rounds());
        let layout = &self.textures.layout;
        let blocks_above = layout.slabs[slab].block_rows().start * layout.columns;
        ListPart {
            header: (round * self.slab_count() + slab as u32) * HEADER_WORDS,
            start: self.header_count * HEADER_WORDS + blocks_above,
            first: 0,
            end: u32::MAX,
        }
    }

    /// The workgroups that the device has found a whole list to need.
    pub fn workgroups_of(&self, part: ListPart) -> Workgroups<'_> {
        let offset = u64::from(part.header) * size_of::<u32>() as u64;
        Workgroups::Indirect(&self.buffer, offset)
    }

    /// Makes these rounds ready to be listed.
    pub fn clear_headers(&self, recorder: &mut Recorder<'_, '_>, rounds: std::ops::Range<u32>) {
        let round_bytes = u64::from(self.slab_count()) * size_of::<Header>() as u64;
        let offset = u64::from(rounds.start) * round_bytes;
        let bytes = rounds.len() as u64 * round_bytes;
        recorder
            .encoder()
            .outside_pass()
            .clear_buffer(&self.buffer, offset, Some(bytes));
    }

    /// Records the listing of a reader's blocks on every slab. Its marks are cleared.
    pub fn record_listing(
        &self,
        recorder: &mut Recorder<'_, '_>,
        round: u32,
        reader: Reader,
        selection: Selection,
    ) {
        let layout = &self.textures.layout;
        for (index, slab) in layout.slabs.iter().enumerate() {
            let uniform = ListingUniform {
                list: self.part(round, index),
                plane: reader.plane(),
                assumed_marks: match selection {
                    Selection::Marked => 0,
                    Selection::All => u32::MAX,
                },
            };
            let words = slab.block_rows().len() as u32 * layout.mark_words_across();
            let workgroups = Workgroups::Count(words.div_ceil(LISTING_WORKGROUP));
            let bind_group = &self.bind_groups[index];
            recorder.dispatch(&self.pipeline, bind_group, bytes_of(&uniform), workgroups);
        }
    }

    /// Lists a reader's blocks as round 0, and waits to learn how many there are.
    pub fn list(&self, reader: Reader, selection: Selection) -> Result<Listing> {
        let commands = self.uniforms.record(LIST_MARKED.label, |recorder| {
            self.clear_headers(recorder, 0..1);
            self.record_listing(recorder, 0, reader, selection);
        })?;
        self.textures.gpu.submit(commands)?;
        let lengths = self.download_lengths(1)?;
        Ok(Listing { lengths })
    }

    /// The length of each slab's list in each of the first rounds.
    pub fn download_lengths(&self, rounds: u32) -> Result<Vec<u32>> {
        let count = (rounds * self.slab_count()) as usize;
        let headers: Vec<Header> = self.textures.gpu.download(&self.buffer, count)?;
        Ok(headers.iter().map(|header| header.length).collect())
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
        assert_eq!(Reader::ChangeView.plane(), MARK_PLANES - 1);
    }
}
