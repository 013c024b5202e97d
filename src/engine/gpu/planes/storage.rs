//! Where the planes are on the device, and how a shader is sent over them.
//!
//! Each side of the board is one buffer: row after row, and within a row plane after plane. Its
//! words line up with those of a `Tile`. The board lies in a margin of *ghost cells*, so no step
//! kernel knows how the edges are joined.

use crate::engine::gpu::device::{
    BindingKind, ComputeShader, Gpu, MOST_WORKGROUPS, Pacer, Retention, Workgroups, Workload,
    binding, free_promptly,
};
use crate::engine::gpu::step::{LoopBound, unroll};
use crate::engine::gpu::storage::{Capacity, HALO, PerSide, TextureSide};
use crate::host::Duration;
use crate::life::{Cell, Error, Progress, Rect, Result, Rule, Topology, digits_for, format_bytes};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

pub const WORD_CELLS: i64 = 32;
pub const WORD_BYTES: u64 = 4;
/// The words across a strip, as in shaders/planes/strip.wgsl.
pub const COLUMN_WORDS: u32 = 4;
pub const COLUMN_CELLS: i64 = COLUMN_WORDS as i64 * WORD_CELLS;
/// Lavapipe ends an invocation's loops silently after 65,535 turns in all.
pub const MOST_TURNS: u32 = 60_000;
const WORKGROUP: u32 = 64;
/// A shader's indices are 32-bit numbers with a sign.
const MOST_BUFFER_BYTES: u64 = WORD_BYTES << 31;
/// In operations on a word a second.
const CAUTIOUS_RATE: f64 = 1e10;
const CAUTIOUS_SOFTWARE_RATE: f64 = 5e8;

const BINDINGS: &[(u32, BindingKind)] = &[
    (binding::SOURCE, BindingKind::ReadOnlyStorage),
    (binding::OTHER_SIDE, BindingKind::ReadWriteStorage),
    (binding::BUFFER, BindingKind::ReadWriteStorage),
    (binding::PARAMETERS, BindingKind::ReadOnlyStorage),
    (binding::DISPATCH, BindingKind::DynamicUniform),
];

#[derive(Clone, Copy, Debug)]
pub struct PlaneLayout {
    pub topology: Topology,
    pub digits: u32,
    /// How far from the board a pass reads.
    pub margin: i64,
    /// The cells that the buffers have room for.
    pub stored: Rect,
}

impl PlaneLayout {
    /// The topology must be a bounded one.
    pub fn new(rule: Rule, topology: Topology) -> Self {
        let margin = i64::from(rule.range().max(HALO));
        let mut stored = topology.area().grown(margin);
        // Kernels load whole columns, and a word on each side of them.
        stored.left = (stored.left.div_euclid(COLUMN_CELLS) - 1) * COLUMN_CELLS;
        stored.right = (stored.right.div_euclid(COLUMN_CELLS) + 2) * COLUMN_CELLS;
        Self {
            topology,
            digits: digits_for(rule.highest_state()) as u32,
            margin,
            stored,
        }
    }

    pub fn planes(&self) -> u32 {
        1 + self.digits
    }

    /// The words in a row of one plane.
    pub fn stride(&self) -> u64 {
        (self.stored.width() / WORD_CELLS) as u64
    }

    pub fn plane_words(&self) -> u64 {
        self.stride() * self.stored.height() as u64
    }

    pub fn side_bytes(&self) -> u64 {
        self.plane_words() * u64::from(self.planes()) * WORD_BYTES
    }

    /// A rectangle of cells, measured from the first that is stored.
    pub fn locate(&self, area: Rect) -> Rect {
        area.moved(-self.stored.left, -self.stored.top)
    }

    /// Of the word of plane 0 that holds a cell.
    pub fn index_of(&self, cell: Cell) -> u32 {
        let place = self.locate(Rect::of_cell(cell));
        let row = place.top as u64 * u64::from(self.planes()) * self.stride();
        (row + (place.left / WORD_CELLS) as u64) as u32
    }

    pub fn rows_of(&self, area: Rect) -> Range<u32> {
        let located = self.locate(area);
        located.top as u32..located.bottom as u32
    }

    /// The words that each row of a rectangle touches.
    pub fn words_across(&self, area: Rect) -> u32 {
        area.in_blocks(WORD_CELLS.ilog2()).width() as u32
    }

    /// `scratch_bytes` is what the step needs besides the two sides.
    pub fn check_fit(&self, scratch_bytes: u64, gpu: &Gpu, capacity: &Capacity) -> Result<()> {
        let most_bytes = capacity.textures.buffer_bytes.min(MOST_BUFFER_BYTES);
        let largest_buffer = self.side_bytes().max(scratch_bytes);
        let all_bytes = 2 * self.side_bytes() + scratch_bytes;
        let (needed, allowed, what) = if largest_buffer > most_bytes {
            (largest_buffer, most_bytes, " in one buffer")
        } else if capacity.memory_is_known && all_bytes > capacity.memory {
            (all_bytes, capacity.memory, "")
        } else if self.stride() > MOST_TURNS.into() {
            let row_bytes = |words| words * WORD_BYTES;
            (
                row_bytes(self.stride()),
                row_bytes(MOST_TURNS.into()),
                " in one row",
            )
        } else {
            return Ok(());
        };
        Err(Error::too_large(format!(
            "under this rule a {} needs {}{what}, and {} has room for {}",
            self.topology,
            format_bytes(needed),
            gpu.name(),
            format_bytes(allowed),
        )))
    }

    /// A shader's whole text. `constants` may be the bounds of unrolled loops.
    pub fn source(&self, constants: &[(&'static str, u32)], files: &[&str]) -> String {
        let own = [("PLANES", self.planes()), ("DIGITS", self.digits)];
        let bound = |&(name, value)| LoopBound { name, value };
        let mut bounds: Vec<LoopBound> = own.iter().chain(constants).map(bound).collect();
        let mut text = String::new();
        for LoopBound { name, value } in &bounds {
            text += &format!("const {name}: i32 = {value};\n");
        }
        // The files declare these themselves.
        bounds.extend([("COLUMN", COLUMN_WORDS), ("SIDE", 3)].iter().map(bound));
        let files = [shader!("planes/layout")]
            .into_iter()
            .chain(files.iter().copied());
        text + &unroll(&Vec::from_iter(files.flat_map(str::lines)), &bounds)
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct VisitUniform {
    board: [i32; 4],
    stride: i32,
    first_item: u32,
    item_count: u32,
    lanes: u32,
    area: [i32; 4],
    values: [u32; 4],
}

/// The buffers that a shader has besides the board.
#[derive(Clone, Copy, Default)]
pub struct Buffers<'a> {
    pub written: Option<&'a wgpu::Buffer>,
    pub read: Option<&'a wgpu::Buffer>,
}

impl<'a> Buffers<'a> {
    pub fn writing(buffer: &'a wgpu::Buffer) -> Self {
        Self {
            written: Some(buffer),
            read: None,
        }
    }

    pub fn reading(buffer: &'a wgpu::Buffer) -> Self {
        Self {
            written: None,
            read: Some(buffer),
        }
    }
}

/// A compiled shader with its buffers, for either side as its source.
pub struct PlaneShader {
    pipeline: wgpu::ComputePipeline,
    bind_groups: PerSide<wgpu::BindGroup>,
}

/// One run of a shader over the board. shaders/planes/layout.wgsl explains items and lanes.
pub struct Visit {
    pub shader: PlaneShader,
    pub access: Access,
    pub items: Range<u32>,
    pub lanes: u32,
    /// About how many operations one lane of one item takes.
    pub lane_work: f64,
    pub area: Rect,
    pub values: [u32; 4],
}

/// What a shader does to the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// It reads the front, and may write the back.
    FromFront,
    /// As that, but an invocation takes up to this many items in turn.
    InTurn(u32),
    /// It changes the front.
    InPlace,
}

impl Visit {
    pub fn work(&self) -> f64 {
        self.lane_work * f64::from(self.lanes) * self.items.len() as f64
    }

    pub fn dispatches(&self) -> usize {
        self.items.len().div_ceil(self.most_items() as usize)
    }

    fn most_items(&self) -> u32 {
        match self.access {
            Access::InTurn(most) => most,
            Access::FromFront | Access::InPlace => {
                (MOST_WORKGROUPS * WORKGROUP / self.lanes).max(1)
            }
        }
    }
}

pub struct PlaneBuffers {
    pub gpu: Gpu,
    pub layout: PlaneLayout,
    pub front: TextureSide,
    pub pacer: Pacer,
    /// For the step kernel's own use.
    pub scratch: wgpu::Buffer,
    sides: PerSide<wgpu::Buffer>,
    /// For the shaders that have no use for `Buffers`.
    placeholders: [wgpu::Buffer; 2],
}

impl Drop for PlaneBuffers {
    fn drop(&mut self) {
        for side in [TextureSide::A, TextureSide::B] {
            free_promptly(|| self.sides.get(side).destroy());
        }
    }
}

impl PlaneBuffers {
    pub fn allocate(
        gpu: &Gpu,
        layout: PlaneLayout,
        scratch_bytes: u64,
        slice: Duration,
    ) -> Result<Self> {
        let cautious_rate = if gpu.is_software() {
            CAUTIOUS_SOFTWARE_RATE
        } else {
            CAUTIOUS_RATE
        };
        let placeholder = || gpu.storage_buffer("placeholder", 64);
        Ok(Self {
            gpu: gpu.clone(),
            layout,
            front: TextureSide::default(),
            pacer: Pacer::new(gpu.clone(), slice, cautious_rate),
            scratch: gpu.storage_buffer("scratch", scratch_bytes.max(WORD_BYTES))?,
            sides: PerSide::try_new(|_| gpu.storage_buffer("planes", layout.side_bytes()))?,
            placeholders: [placeholder()?, placeholder()?],
        })
    }

    pub fn upload<T: Pod>(&self, label: &str, items: &[T]) -> Result<wgpu::Buffer> {
        let bytes = bytemuck::cast_slice(items);
        let buffer = self.gpu.storage_buffer(label, bytes.len() as u64)?;
        self.gpu.write_buffer(&buffer, 0, bytes)?;
        Ok(buffer)
    }

    /// Compiles a shader, unless the device still has it.
    pub fn bind(
        &self,
        source: &str,
        entry_point: &'static str,
        buffers: Buffers<'_>,
    ) -> Result<PlaneShader> {
        let gpu = &self.gpu;
        let shader = ComputeShader {
            label: entry_point,
            source,
            entry_point,
            bindings: BINDINGS,
        };
        let pipeline = gpu.cached_pipeline(&shader, Retention::WhileRecent)?;

        let group_layout = gpu.guarded(|| pipeline.get_bind_group_layout(0))?;
        let [unwritten, unread] = &self.placeholders;
        let bind_groups = PerSide::try_new(|side| {
            let storage = [
                (binding::SOURCE, self.sides.get(side)),
                (binding::OTHER_SIDE, self.sides.get(side.other())),
                (binding::BUFFER, buffers.written.unwrap_or(unwritten)),
                (binding::PARAMETERS, buffers.read.unwrap_or(unread)),
            ];
            let storage = storage.map(|(number, buffer)| (number, buffer.as_entire_binding()));
            let uniform = (binding::DISPATCH, gpu.dispatch_uniforms.binding());
            gpu.bind_group(
                entry_point,
                &group_layout,
                storage.into_iter().chain([uniform]),
            )
        })?;
        Ok(PlaneShader {
            pipeline,
            bind_groups,
        })
    }

    /// Sends one visit, which cannot be cancelled.
    pub fn visit(&mut self, visit: &Visit) -> Result<()> {
        self.send([(visit, self.front)], &Progress::default())
    }

    /// Each visit comes with the side that is the front by then.
    pub fn send<'a>(
        &mut self,
        visits: impl IntoIterator<Item = (&'a Visit, TextureSide)>,
        progress: &Progress,
    ) -> Result<()> {
        let workloads = visits.into_iter().map(|(visit, front)| Workload {
            target: (visit, front),
            items: visit.items.clone(),
            item_work: visit.lane_work * f64::from(visit.lanes),
            items_in_dispatch: 1..=visit.most_items(),
        });
        let layout = self.layout;
        let sides_of = |area| {
            let Rect {
                left,
                top,
                right,
                bottom,
            } = layout.locate(area);
            [left, top, right, bottom].map(|side| side as i32)
        };
        self.pacer.run(
            "planes",
            workloads,
            progress,
            |encoder, (visit, front), items| {
                let uniform = VisitUniform {
                    board: sides_of(layout.topology.area()),
                    stride: layout.stride() as i32,
                    first_item: items.start,
                    item_count: items.len() as u32,
                    lanes: visit.lanes,
                    area: sides_of(visit.area),
                    values: visit.values,
                };
                let (source, items_at_once) = match visit.access {
                    Access::FromFront => (front, uniform.item_count),
                    Access::InTurn(_) => (front, 1),
                    Access::InPlace => (front.other(), uniform.item_count),
                };
                encoder.dispatch(
                    &visit.shader.pipeline,
                    visit.shader.bind_groups.get(source),
                    Some(bytemuck::bytes_of(&uniform)),
                    Workgroups::Count((items_at_once * visit.lanes).div_ceil(WORKGROUP)),
                );
                Ok(())
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;
    use crate::life::Size;

    #[test]
    fn the_uniform_mirrors_the_shader() {
        let layout = PlaneLayout::new(Rule::LIFE, Topology::Wrap(Size::square(9)));
        assert_mirrors!(
            &layout.source(&[], &[]),
            "Visit",
            VisitUniform {
                board,
                stride,
                first_item,
                item_count,
                lanes,
                area,
                values
            }
        );
    }
}
