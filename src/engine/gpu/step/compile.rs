//! Compiles step kernels, and checks each on a small soup against the CPU before a board is trusted
//! to it. A driver may miscompile a shader this large, or run smaller subgroups than it reported.

use super::dense::DensePasses;
use super::kernel::{BINDINGS, Kernel};
use super::listed::pass_visits;
use super::plan::PassOutput;
use super::shape::{Shape, Variant};
use crate::engine::gpu::activity::{BlockActivity, MarkReader};
use crate::engine::gpu::device::{ComputeShader, Gpu, Retention};
use crate::engine::gpu::edit::GpuEditor;
use crate::engine::gpu::storage::{
    BLOCK_ROWS, BoardLayout, BoundShader, Capacity, TEXEL_CELLS, Textures,
};
use crate::engine::gpu::sweep::{Sweeper, read_bands};
use crate::engine::tiles::TileEngine;
use crate::engine::{CellEdit, Engine, Pace};
use crate::host::Duration;
use crate::life::{
    Band, BandSink, Budget, Density, Edges, Error, ErrorKind, Progress, Rect, Result, Rule, Size,
    Soup, Topology,
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// One kernel, compiled and bound to a board for each length of pass that has been asked for.
pub struct StepShaders {
    textures: Arc<Textures>,
    pub kernel: Kernel,
    by_generations: FxHashMap<u32, BoundShader>,
}

impl StepShaders {
    pub fn new(textures: &Arc<Textures>, kernel: Kernel) -> Self {
        Self {
            textures: textures.clone(),
            kernel,
            by_generations: FxHashMap::default(),
        }
    }

    /// Compiles every pass that a run of this length needs.
    pub fn compile_for(&mut self, generations: u64) -> Result<()> {
        let mut left = generations;
        while left > 0 {
            let pass = self.kernel.shape.next_pass(left);
            self.get(pass)?;
            left %= u64::from(pass);
        }
        Ok(())
    }

    /// The shader for a pass of `generations`.
    pub fn get(&mut self, generations: u32) -> Result<BoundShader> {
        if let Some(shader) = self.by_generations.get(&generations) {
            return Ok(shader.clone());
        }
        let pipeline = self.recall_or_compile(generations)?;
        let shader = self.textures.bind_pipeline(pipeline, BINDINGS, &[]);
        self.by_generations.insert(generations, shader.clone());
        Ok(shader)
    }

    /// The device keeps a kernel for other boards only once it has passed the check.
    fn recall_or_compile(&self, generations: u32) -> Result<wgpu::ComputePipeline> {
        let Textures { gpu, layout, .. } = &*self.textures;
        let Kernel { shape, rule, .. } = self.kernel;
        let shader = ComputeShader {
            label: &format!("step {rule} by {generations} as {shape}"),
            source: &self.kernel.source(layout, generations),
            entry_point: "main",
            bindings: BINDINGS,
        };
        if let Some(pipeline) = gpu.pipelines.get(&shader) {
            return Ok(pipeline);
        }
        let pipeline = gpu.compile(&shader)?;
        // Some drivers finish compiling at the first dispatch. That happens in the check, so no
        // pacer times it.
        check_against_cpu(gpu, layout, self.kernel, &pipeline, generations)?;
        gpu.pipelines
            .insert(&shader, pipeline.clone(), Retention::WhileRecent);
        Ok(pipeline)
    }
}

/// The board of the check is wider than a subgroup of 32, and three strips or two blocks tall.
const MOST_WHOLE_COLUMNS: u32 = 34;
const ROWS: u32 = 70;
const STRIP_ROWS: u32 = 24;
const SLICE: Duration = Pace::BATCH.slice;

/// `layout` is that of the board which the pipeline was compiled for.
fn check_against_cpu(
    gpu: &Gpu,
    layout: &BoardLayout,
    kernel: Kernel,
    pipeline: &wgpu::ComputePipeline,
    generations: u32,
) -> Result<()> {
    let topology = small_board_like(layout)?;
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
fn small_board_like(layout: &BoardLayout) -> Result<Topology> {
    let width = layout.size.width();
    // The kernel of a twisted board does not depend on its width, and a shift needs room.
    let width = if layout.topology.is_plain() {
        width
    } else {
        width.max(2)
    };
    let width = width.min(MOST_WHOLE_COLUMNS * TEXEL_CELLS + width % TEXEL_CELLS);
    let size = Size::new(width.into(), ROWS.into())?;
    let small = layout.topology.resized(size);
    // A shift may come to nothing at this size, and would leave a board with no halo buffer.
    let has_lost_its_twist = small.is_plain() && !layout.topology.is_plain();
    Ok(if has_lost_its_twist {
        Edges::Shifted.with_size(size)
    } else {
        small
    })
}

struct SmallBoard {
    textures: Arc<Textures>,
    sweeper: Sweeper,
    activity: BlockActivity,
}

impl SmallBoard {
    fn new(gpu: &Gpu, topology: Topology, soup: Soup) -> Result<Self> {
        let to_the_end = Progress::default();
        let capacity = Capacity::of(&gpu.adapter);
        let layout = capacity.lay_out(topology)?;
        let textures = Arc::new(Textures::allocate(gpu, layout, &capacity, &to_the_end)?);
        let mut sweeper = Sweeper::new(&textures, SLICE);
        let mut activity = BlockActivity::new(&textures)?;
        let mut editor = GpuEditor {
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

    fn bind(&self, pipeline: &wgpu::ComputePipeline) -> BoundShader {
        self.textures.bind_pipeline(pipeline.clone(), BINDINGS, &[])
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
        let mut passes = DensePasses::new(&self.textures, Kernel { shape, ..kernel }, SLICE);
        passes.run(
            &self.bind(pipeline),
            generations,
            1,
            PassOutput::Kept,
            &Progress::default(),
        )
    }

    /// The second is over a list that only the device has seen.
    fn two_listed_passes(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        generations: u32,
    ) -> Result<()> {
        let step = self.bind(pipeline);
        let visits = pass_visits(&mut self.activity, step, generations)?;
        self.activity.take_list(MarkReader::Step)?;
        let commands = self.activity.lists().encode_passes(2, &visits)?;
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
