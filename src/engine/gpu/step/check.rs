//! Tries a newly compiled kernel on a small soup, beside the CPU, before any board is trusted to it.
//! A driver may miscompile a shader this large, or run smaller subgroups than it has led us to expect.

use super::dense::DensePasses;
use super::kernel::Kernel;
use super::pass_kernels::PassKernels;
use super::plan::Outcome;
use super::shape::{Shape, Variant};
use crate::engine::gpu::activity::{Activity, Reader};
use crate::engine::gpu::device::Gpu;
use crate::engine::gpu::edit::Editor;
use crate::engine::gpu::storage::{BLOCK_ROWS, Capacity, Layout, TEXEL_CELLS, Textures};
use crate::engine::gpu::sweep::{Sweeper, read_bands};
use crate::engine::tiles::TileEngine;
use crate::engine::{CellEdit, Engine, Pace};
use crate::life::{
    Band, BandSink, Budget, Density, Edges, Error, ErrorKind, Progress, Rect, Result, Rule, Size,
    Soup, Topology,
};
use std::sync::Arc;

/// Wider than a team of 32, and three strips or two blocks tall.
const MOST_WHOLE_COLUMNS: u32 = 34;
const ROWS: u32 = 70;
const STRIP_ROWS: u32 = 24;
const SLICE: crate::host::Duration = Pace::BATCH.slice;

/// `layout` is that of the board which the pipeline was compiled for.
pub fn check_against_cpu(
    gpu: &Gpu,
    layout: &Layout,
    kernel: Kernel,
    pipeline: &wgpu::ComputePipeline,
    generations: u32,
) -> Result<()> {
    let topology = small_twin_of(layout)?;
    let everywhere = soup_in(topology.area());
    let mut board = SmallBoard::new(gpu, topology, everywhere)?;
    board.dense_pass(kernel, pipeline, generations)?;
    if kernel.no_memory {
        return Ok(());
    }
    let mut is_right = board.cells()? == on_cpu(topology, everywhere, kernel.rule, generations)?;

    if is_right && kernel.shape.variant == Variant::Plain {
        // The soup ends where its block does, so the blocks around it move only if they are marked.
        let block = Rect::at(
            topology.area().corner(),
            TEXEL_CELLS.into(),
            BLOCK_ROWS.into(),
        );
        let first_block = soup_in(block.intersection(topology.area()).unwrap_or(block));
        let mut board = SmallBoard::new(gpu, topology, first_block)?;
        board.two_listed_passes(pipeline, generations)?;
        is_right = board.cells()? == on_cpu(topology, first_block, kernel.rule, 2 * generations)?;
    }
    if is_right {
        return Ok(());
    }
    let message = format!(
        "the kernel {} gives wrong cells on {}",
        kernel.shape,
        gpu.name()
    );
    Err(Error::new(ErrorKind::Device, message))
}

fn soup_in(area: Rect) -> Soup {
    Soup {
        seed: 1,
        density: Density::HALF,
        area,
    }
}

/// A small board with the same edges and the same last column, which the same pipeline can step.
fn small_twin_of(layout: &Layout) -> Result<Topology> {
    let width = layout.size.width();
    // The kernel of a twisted board does not depend on its width, and a shift needs room.
    let width = if layout.topology.is_plain() {
        width
    } else {
        width.max(2)
    };
    let width = width.min(MOST_WHOLE_COLUMNS * TEXEL_CELLS + width % TEXEL_CELLS);
    let size = Size::new(width.into(), ROWS.into())?;
    let twin = layout.topology.resized(size);
    // A shift may come to nothing at this size, and would leave a board with no rim.
    let has_lost_its_twist = twin.is_plain() && !layout.topology.is_plain();
    Ok(if has_lost_its_twist {
        Edges::Shifted.with_size(size)
    } else {
        twin
    })
}

struct SmallBoard {
    textures: Arc<Textures>,
    sweeper: Sweeper,
    activity: Activity,
}

impl SmallBoard {
    fn new(gpu: &Gpu, topology: Topology, soup: Soup) -> Result<Self> {
        let to_the_end = Progress::default();
        let capacity = Capacity::of(&gpu.adapter);
        let layout = capacity.lay_out(topology)?;
        let textures = Arc::new(Textures::allocate(gpu, layout, &capacity, &to_the_end)?);
        let mut sweeper = Sweeper::new(&textures, SLICE);
        let mut activity = Activity::new(&textures)?;
        let mut editor = Editor {
            textures: &textures,
            sweeper: &mut sweeper,
            activity: &mut activity,
        };
        editor.fill(soup, &to_the_end)?;
        Ok(Self {
            textures,
            sweeper,
            activity,
        })
    }

    fn dense_pass(
        &self,
        kernel: Kernel,
        pipeline: &wgpu::ComputePipeline,
        generations: u32,
    ) -> Result<()> {
        let shape = Shape {
            strip_rows: STRIP_ROWS,
            ..kernel.shape
        };
        let mut passes = DensePasses::new(&self.textures, Kernel { shape, ..kernel }, SLICE)?;
        passes.run(
            pipeline,
            generations,
            1,
            Outcome::Kept,
            &Progress::default(),
        )
    }

    /// The second is over a list that only the device has seen.
    fn two_listed_passes(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        generations: u32,
    ) -> Result<()> {
        let kernels = PassKernels::new(&self.activity, pipeline.clone(), generations)?;
        self.activity.take_list(Reader::Step)?;
        let commands = self.activity.record_passes(2, &kernels.stages())?;
        self.textures.gpu.submit(commands).map(drop)
    }

    fn cells(&mut self) -> Result<Vec<Band>> {
        collect(|sink| read_bands(&mut self.sweeper, Rect::EVERYWHERE, sink))
    }
}

fn on_cpu(topology: Topology, soup: Soup, rule: Rule, generations: u32) -> Result<Vec<Band>> {
    let to_the_end = Progress::default();
    let mut tiles = TileEngine::new(rule, topology, &Budget::unlimited(), SLICE);
    tiles.edit(CellEdit::Fill(soup), &to_the_end)?;
    let mut left = generations.into();
    while left > 0 {
        left -= tiles.advance(left, &to_the_end)?;
    }
    collect(|sink| tiles.read(Rect::EVERYWHERE, sink))
}

fn collect(read: impl FnOnce(&mut BandSink<'_>) -> Result<()>) -> Result<Vec<Band>> {
    let mut bands = Vec::new();
    read(&mut |band| {
        bands.push(band);
        Ok(())
    })?;
    Ok(bands)
}
