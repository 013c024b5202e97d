//! Compiles step kernels, and checks each on a small soup against the CPU before a board is trusted
//! to it. A driver may miscompile a shader this large, or run smaller subgroups than it reported.

use super::kernel::Kernel;
use super::method::{Method, MethodPasses};
use super::pass::{Pass, PassOutput, PassPart};
use super::shape::Shape;
use crate::engine::gpu::activity::{BlockActivity, ListedBlocks};
use crate::engine::gpu::device::{ComputeShader, Gpu, Retention};
use crate::engine::gpu::edit::GpuEditor;
use crate::engine::gpu::storage::{BoardLayout, BoundShader, Capacity, TEXEL_CELLS, Textures};
use crate::engine::gpu::sweep::{Sweeper, read_bands};
use crate::engine::tiles::TileEngine;
use crate::engine::{CellEdit, Compilation, Engine, Pace, Setup, advance_fully};
use crate::host::Duration;
use crate::life::{
    Band, BandSink, Budget, Density, Edges, Error, ErrorKind, Progress, Rect, Result, Rule, Size,
    Soup, Topology,
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// One kernel, compiled and bound to a board for each length of pass that has been asked for.
#[derive(Clone)]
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

    pub fn compile(&mut self, lengths: &[u32]) -> Result<()> {
        let mut lengths = lengths.iter();
        lengths.try_for_each(|&length| self.get(length).map(drop))
    }

    /// Compiles every pass that a run of this length needs.
    pub fn compile_for(&mut self, generations: u64) -> Result<()> {
        self.compile(&MethodPasses::of_run(self.kernel.method, generations).lengths)
    }

    /// The lengths of all the passes that any run needs.
    pub fn all_lengths(&self) -> Vec<u32> {
        MethodPasses::all(self.kernel.method).lengths
    }

    /// Whether a pass of this length has been compiled and bound.
    pub fn has(&self, generations: u32) -> bool {
        self.by_generations.contains_key(&generations)
    }

    /// Leaves these passes in the device's cache, where `get` will find them. The work holds none
    /// of the board's textures, so it may outlive the board.
    pub fn compile_in_background(&self, lengths: Vec<u32>, setup: &Setup) -> Compilation {
        let gpu = self.textures.gpu.clone();
        let layout = self.textures.layout.clone();
        let kernel = self.kernel;
        Compilation::start(setup, move |progress| {
            lengths.into_iter().try_for_each(|length| {
                progress.check()?;
                recall_or_compile(&gpu, &layout, kernel, length).map(drop)
            })
        })
    }

    /// The shader for a pass of `generations`.
    pub fn get(&mut self, generations: u32) -> Result<BoundShader> {
        if let Some(shader) = self.by_generations.get(&generations) {
            return Ok(shader.clone());
        }
        let Textures { gpu, layout, .. } = &*self.textures;
        let pipeline = recall_or_compile(gpu, layout, self.kernel, generations)?;
        let shader = self
            .textures
            .bind_pipeline(pipeline, self.kernel.bindings(), &[]);
        self.by_generations.insert(generations, shader.clone());
        Ok(shader)
    }
}

/// The device keeps a kernel for other boards only once it has passed the check.
fn recall_or_compile(
    gpu: &Gpu,
    layout: &BoardLayout,
    kernel: Kernel,
    generations: u32,
) -> Result<wgpu::ComputePipeline> {
    let Kernel { method, rule, .. } = kernel;
    let generations = method.compiled_length(generations);
    let shader = ComputeShader {
        label: &format!("step {rule} by {generations} as {method}"),
        source: &kernel.source(layout, generations),
        entry_point: "main",
        bindings: kernel.bindings(),
    };
    if let Some(pipeline) = gpu.pipelines.get(&shader) {
        return Ok(pipeline);
    }
    let pipeline = gpu.compile(&shader)?;
    // Some drivers finish compiling at the first dispatch. That happens in the check, so no
    // pacer times it.
    check_against_cpu(gpu, layout, kernel, &pipeline, generations)?;
    gpu.pipelines
        .insert(&shader, pipeline.clone(), Retention::WhileRecent);
    Ok(pipeline)
}

/// The board of the check is wider than a subgroup of 32, and three strips or blocks tall.
const MOST_WHOLE_COLUMNS: u32 = 34;
const ROWS: u32 = 70;
const STRIP_ROWS: u32 = 24;
/// The last of these listed passes steps only what the first ones have marked.
const PASSES: u32 = 3;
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
    // A listed pass of even length is only for looking ahead, and cannot follow another.
    let is_repeated = kernel.method.is_listed() && !generations.is_multiple_of(2);
    let passes = if is_repeated { PASSES } else { 1 };
    board.run(kernel, pipeline, generations, passes)?;
    if kernel.no_memory
        || board.cells()? == on_cpu(topology, everywhere, kernel.rule, passes * generations)?
    {
        return Ok(());
    }
    let message = format!(
        "the kernel {} gives wrong cells on {}",
        kernel.method,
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

    fn run(
        &self,
        kernel: Kernel,
        pipeline: &wgpu::ComputePipeline,
        generations: u32,
        passes: u32,
    ) -> Result<()> {
        let textures = &*self.textures;
        let lists = self.activity.lists();
        let shader = &textures.bind_pipeline(pipeline.clone(), kernel.bindings(), &[]);
        let shape = Shape {
            strip_rows: STRIP_ROWS,
            ..kernel.method.shape
        };
        let method = Method {
            shape,
            ..kernel.method
        };
        let mut source = textures.front_side();
        let commands = textures.gpu.encode("check a kernel", |encoder| {
            lists.clear_headers(encoder, passes);
            for round in 0..passes {
                let pass = Pass {
                    kernel: Kernel { method, ..kernel },
                    shader,
                    generations,
                    source,
                    output: PassOutput::Kept,
                    part: PassPart::WHOLE,
                    round,
                    blocks: ListedBlocks::Marked,
                };
                pass.encode(textures, lists, encoder)?;
                source = source.other();
            }
            Ok(())
        })?;
        textures.submit_and_show(commands, source).map(drop)
    }

    fn cells(&mut self) -> Result<Vec<Band>> {
        collect(|sink| read_bands(&mut self.sweeper, Rect::EVERYWHERE, sink))
    }
}

fn on_cpu(topology: Topology, soup: Soup, rule: Rule, generations: u32) -> Result<Vec<Band>> {
    let to_the_end = Progress::default();
    let mut tiles = TileEngine::new(rule, topology, &Budget::unlimited(), SLICE);
    tiles.edit(CellEdit::Fill(soup), &to_the_end)?;
    advance_fully(&mut tiles, generations.into(), &to_the_end)?;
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
