//! Block counts for views from afar. Fine levels are counted from the cells, for the part in view;
//! coarse ones are kept for the whole board, as a pyramid.

use super::GpuEngine;
use super::layout::PyramidLevel;
use super::stepper::Outcome;
use super::sweep::{Shader, Sweep, SweepUniform};
use super::textures::Textures;
use crate::engine::{ACTIVITY_GENERATIONS, BlockRect, Layer};
use crate::life::{Cell, Progress, Rect, Result};

/// Mirrors `Halving` in shaders/pyramid.wgsl.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Halving {
    below_start: u32,
    below_width: u32,
    below_height: u32,
    start: u32,
    width: u32,
    first: u32,
    end: u32,
}

impl Textures {
    /// The sweeps that count the blocks of a window into `counts`, row after row.
    pub fn window_sweeps<'a>(
        &self,
        window: BlockRect,
        layer: Layer,
        side: usize,
        counts: &'a wgpu::Buffer,
    ) -> Vec<Sweep<'a>> {
        let board = Rect::at(
            Cell::default(),
            self.layout.size.width().into(),
            self.layout.size.height().into(),
        );
        let sweep = |(blocks, start): (Rect, usize)| {
            let cells = Rect::at(
                Cell::new(blocks.left << window.level, blocks.top << window.level),
                blocks.width() << window.level,
                blocks.height() << window.level,
            );
            let uniform = SweepUniform {
                shows_changes: (layer == Layer::Changes).into(),
                a: [blocks.left, blocks.top, blocks.right, blocks.bottom].map(|value| value as i32),
                b: [start as i32, window.blocks.width() as i32, 0, 0],
                ..SweepUniform::over(cells.intersection(board)?, 1 << window.level)
            };
            Some(Sweep {
                shader: Shader::Blocks(window.level),
                uniform,
                side,
                buffer: Some(counts),
            })
        };
        window
            .pieces(self.layout.topology)
            .into_iter()
            .filter_map(sweep)
            .collect()
    }

    /// The level of the pyramid that serves a view of this level, if any does.
    pub fn pyramid_level(&self, level: u32) -> Option<PyramidLevel> {
        self.layout
            .pyramid
            .iter()
            .rfind(|kept| kept.level <= level)
            .copied()
    }
}

impl GpuEngine {
    /// Brings the pyramid up to date, if the board has changed since it was built.
    pub(super) fn refresh_pyramid(&mut self, layer: Layer) -> Result<wgpu::Buffer> {
        const BLOCKS_AT_ONCE: u32 = 1 << 20;
        let (textures, gpu) = (self.textures.clone(), self.gpu().clone());
        let (side, version, existing) = {
            let front = textures.front.lock();
            (front.side, front.version, front.pyramid.clone())
        };
        let counts = existing.map_or_else(
            || gpu.guarded(|| gpu.storage(textures.layout.pyramid_bytes())),
            Ok,
        )?;
        if self.pyramid_shows == Some((version, layer)) {
            return Ok(counts);
        }
        let finest = textures.layout.pyramid[0];
        let window = BlockRect {
            level: finest.level,
            blocks: Rect::at(Cell::default(), finest.width.into(), finest.height.into()),
        };
        for sweep in textures.window_sweeps(window, layer, side, &counts) {
            sweep.run(&textures, &mut self.sweeps, &Progress::default())?;
        }
        let pipeline = gpu.pipeline(shader!("pyramid").to_owned(), "halve", None)?;
        for &[
            below,
            PyramidLevel {
                start,
                width,
                height,
                ..
            },
        ] in textures.layout.pyramid.array_windows()
        {
            for first in (0..width * height).step_by(BLOCKS_AT_ONCE as usize) {
                let end = (first + BLOCKS_AT_ONCE).min(width * height);
                let uniform = gpu.uniform(&Halving {
                    below_start: below.start,
                    below_width: below.width,
                    below_height: below.height,
                    start,
                    width,
                    first,
                    end,
                });
                let mut encoder = gpu.encoder();
                let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(
                    0,
                    &gpu.bind(
                        &pipeline.get_bind_group_layout(0),
                        [
                            (0, uniform.as_entire_binding()),
                            (1, counts.as_entire_binding()),
                        ],
                    ),
                    &[],
                );
                pass.dispatch_workgroups((end - first).div_ceil(64), 1, 1);
                drop(pass);
                self.sweeps.sent(
                    &gpu,
                    gpu.submit([encoder.finish()]),
                    f64::from(end - first),
                    false,
                )?;
            }
        }
        textures.front.lock().pyramid = Some(counts.clone());
        self.pyramid_shows = Some((version, layer));
        Ok(counts)
    }

    pub(super) fn count_blocks(&mut self, window: BlockRect, layer: Layer) -> Result<Vec<f32>> {
        if layer == Layer::Changes {
            self.stepper.run(
                ACTIVITY_GENERATIONS,
                1,
                Outcome::Scratch,
                &Progress::default(),
            )?;
        }
        let (textures, gpu) = (self.textures.clone(), self.gpu().clone());
        let counts = gpu.storage(4 * window.block_count() as u64);
        if let Some(level) = textures.pyramid_level(window.level) {
            let (pyramid, mut encoder) = (self.refresh_pyramid(layer)?, gpu.encoder());
            for (blocks, start) in window.pieces(textures.layout.topology) {
                for row in 0..blocks.height() {
                    let from = i64::from(level.start)
                        + (blocks.top + row) * i64::from(level.width)
                        + blocks.left;
                    let to = start as i64 + row * window.blocks.width();
                    encoder.copy_buffer_to_buffer(
                        &pyramid,
                        4 * from as u64,
                        &counts,
                        4 * to as u64,
                        4 * blocks.width() as u64,
                    );
                }
            }
            gpu.submit([encoder.finish()]);
        } else {
            for sweep in textures.window_sweeps(window, layer, textures.front_side(), &counts) {
                sweep.run(&textures, &mut self.sweeps, &Progress::default())?;
            }
        }
        gpu.download(&counts, window.block_count())
    }
}
