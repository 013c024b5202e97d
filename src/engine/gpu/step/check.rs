//! Tries a newly compiled kernel on a small soup, beside the CPU, before any board is trusted to it.
//! A driver may miscompile a shader this large, or run smaller subgroups than it has led us to expect.

use super::dense::DensePasses;
use super::kernel::Kernel;
use super::plan::Outcome;
use super::shape::Shape;
use crate::engine::gpu::activity::Activity;
use crate::engine::gpu::device::Gpu;
use crate::engine::gpu::edit::Editor;
use crate::engine::gpu::storage::{Capacity, Layout, TEXEL_CELLS, Textures};
use crate::engine::gpu::sweep::{Sweeper, read_bands};
use crate::engine::tiles::TileEngine;
use crate::engine::{Engine, Pace};
use crate::life::{
    Band, BandSink, Budget, Density, Error, ErrorKind, Progress, Result, Rule, Size, Soup, Topology,
};
use std::sync::Arc;

/// Wider than a team of 32, and three strips tall.
const MOST_WHOLE_COLUMNS: u32 = 34;
const ROWS: u32 = 70;
const STRIP_ROWS: u32 = 24;
const SLICE: std::time::Duration = Pace::BATCH.slice;

/// `layout` is that of the board which the pipeline was compiled for.
pub fn check_against_cpu(
    gpu: &Gpu,
    layout: &Layout,
    kernel: Kernel,
    pipeline: &wgpu::ComputePipeline,
    generations: u32,
) -> Result<()> {
    let topology = small_twin_of(layout)?;
    let soup = Soup {
        seed: 1,
        density: Density::HALF,
        area: topology.area(),
    };
    let found = step_on_gpu(gpu, topology, soup, kernel, pipeline, generations)?;
    if kernel.no_memory || found == step_on_cpu(topology, soup, kernel.rule, generations)? {
        return Ok(());
    }
    let message = format!(
        "the kernel {} gives wrong cells on {}",
        kernel.shape,
        gpu.name()
    );
    Err(Error::new(ErrorKind::Device, message))
}

/// A small board with the same edges and the same last column, which the same pipeline can step.
fn small_twin_of(layout: &Layout) -> Result<Topology> {
    let width = layout.size.width();
    let width = width.min(MOST_WHOLE_COLUMNS * TEXEL_CELLS + width % TEXEL_CELLS);
    let size = Size::new(width.into(), ROWS.into())?;
    Ok(layout.border.with_size(size))
}

fn step_on_gpu(
    gpu: &Gpu,
    topology: Topology,
    soup: Soup,
    kernel: Kernel,
    pipeline: &wgpu::ComputePipeline,
    generations: u32,
) -> Result<Vec<Band>> {
    let to_the_end = Progress::default();
    let capacity = Capacity::of(&gpu.adapter);
    let layout = capacity.lay_out(topology)?;
    let textures = Arc::new(Textures::allocate(gpu, layout, &capacity, &to_the_end)?);
    let mut sweeper = Sweeper::new(&textures, SLICE);
    let mut editor = Editor {
        textures: &textures,
        sweeper: &mut sweeper,
        activity: &mut Activity::new(&textures)?,
    };
    editor.fill(soup, &to_the_end)?;

    let shape = Shape {
        strip_rows: STRIP_ROWS,
        ..kernel.shape
    };
    let mut passes = DensePasses::new(&textures, Kernel { shape, ..kernel }, SLICE)?;
    passes.run(pipeline, generations, 1, Outcome::Kept, &to_the_end)?;
    collect(|sink| read_bands(&mut sweeper, soup.area, sink))
}

fn step_on_cpu(topology: Topology, soup: Soup, rule: Rule, generations: u32) -> Result<Vec<Band>> {
    let to_the_end = Progress::default();
    let mut tiles = TileEngine::new(rule, topology, &Budget::unlimited(), SLICE);
    tiles.fill(soup, &to_the_end)?;
    let mut left = generations.into();
    while left > 0 {
        left -= tiles.advance(left, &to_the_end)?;
    }
    collect(|sink| tiles.read(soup.area, sink))
}

fn collect(read: impl FnOnce(&mut BandSink<'_>) -> Result<()>) -> Result<Vec<Band>> {
    let mut bands = Vec::new();
    read(&mut |band| {
        bands.push(band);
        Ok(())
    })?;
    Ok(bands)
}
