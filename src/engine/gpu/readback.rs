//! Bringing counts and cells from the device to the CPU.

use super::GpuEngine;
use super::layout::TEXEL_CELLS;
use super::sweep::{Shader, Sweep, SweepUniform};
use crate::engine::Count;
use crate::life::{Band, BandSink, Cell, Progress, Rect, Result, TILE_SIDE};

/// Mirrors `Tally` in shaders/count.wgsl.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Tally {
    population: u64,
    not_left: u32,
    not_top: u32,
    right: u32,
    bottom: u32,
}

impl GpuEngine {
    pub(super) fn tally(&mut self) -> Result<Count> {
        let board = self.textures.layout.size.centred();
        let buffer = self.gpu().storage(size_of::<Tally>() as u64);
        let uniform =
            SweepUniform::over(Rect::at(Cell::default(), board.width(), board.height()), 64);
        let sweep = Sweep {
            shader: Shader::Count,
            uniform,
            side: self.textures.front_side(),
            buffer: Some(&buffer),
        };
        sweep.run(&self.textures, &mut self.sweeps, &Progress::default())?;
        let Tally {
            population,
            not_left,
            not_top,
            right,
            bottom,
        } = self.gpu().download(&buffer, 1)?[0];
        let bounds = Rect {
            left: (!not_left).into(),
            top: (!not_top).into(),
            right: right.into(),
            bottom: bottom.into(),
        };
        Ok(Count {
            population: population.into(),
            bounds: (population > 0).then(|| bounds.moved(board.left, board.top)),
        })
    }

    pub(super) fn read_bands(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        /// The most that is on the host at once, unless a single band is more.
        const CHUNK_BYTES: i64 = 4 << 20;
        let board = self.textures.layout.size.centred();
        let Some(area) = area.intersection(board) else {
            return Ok(());
        };
        let (texels, bands) = (
            area.in_blocks(TEXEL_CELLS.ilog2()),
            area.in_blocks(TILE_SIDE.ilog2()),
        );
        let tiles_across = 2 * texels.width() as usize;
        let band_words = tiles_across * TILE_SIDE as usize;
        let bands_at_once = (CHUNK_BYTES / 8 / band_words as i64).clamp(1, bands.height());
        let buffer = self
            .gpu()
            .storage(8 * band_words as u64 * bands_at_once as u64);
        let start = texels.left * i64::from(TEXEL_CELLS) - board.left;
        for first_band in (bands.top..bands.bottom).step_by(bands_at_once as usize) {
            let count = bands_at_once.min(bands.bottom - first_band);
            let top = first_band * TILE_SIDE;
            let uniform = SweepUniform {
                first_column: start.div_euclid(TEXEL_CELLS.into()) as i32,
                columns: texels.width() as u32,
                first_row: (top.max(area.top) - board.top) as u32,
                end_row: ((top + count * TILE_SIDE).min(area.bottom) - board.top) as u32,
                rows_each: 1,
                a: [
                    start.rem_euclid(TEXEL_CELLS.into()) as i32,
                    (top - board.top) as i32,
                    0,
                    0,
                ],
                ..SweepUniform::default()
            };
            let sweep = Sweep {
                shader: Shader::Read,
                uniform,
                side: self.textures.front_side(),
                buffer: Some(&buffer),
            };
            sweep.run(&self.textures, &mut self.sweeps, &Progress::default())?;
            let words: Vec<u64> = self.gpu().download(&buffer, band_words * count as usize)?;
            for (row, words) in (first_band..).zip(words.chunks(band_words)) {
                let tile = |index: usize| {
                    (
                        2 * texels.left + index as i64,
                        std::array::from_fn(|y| words[y * tiles_across + index]),
                    )
                };
                Band {
                    row,
                    tiles: (0..tiles_across).map(tile).collect(),
                }
                .send(area, sink)?;
            }
        }
        Ok(())
    }
}
