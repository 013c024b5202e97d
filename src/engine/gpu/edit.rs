//! Changing the cells of a board on the device. Each edit costs what it covers.

use super::GpuEngine;
use super::layout::TEXEL_CELLS;
use super::sweep::{Shader, Sweep, SweepUniform};
use crate::life::{Band, Ink, Progress, Rect, Result, Soup, TILE_SIDE};

impl GpuEngine {
    pub(super) fn fill_with(&mut self, soup: Soup, progress: &Progress) -> Result<()> {
        let Some(area) = self.on_board(soup.area) else {
            return Ok(());
        };
        let [first_key, second_key] = soup.keys();
        let uniform = SweepUniform {
            c: [first_key, second_key, soup.density.steps(), 0],
            ..self.edit_uniform(area)
        };
        self.edit(Shader::Fill, uniform, None, progress)
    }

    pub(super) fn paint_band(&mut self, band: &Band, ink: Ink) -> Result<()> {
        for (covered, run) in band.runs() {
            let (first, tiles) = (run[0].0, (covered.width() / TILE_SIDE) as usize);
            let Some(area) = self.on_board(covered) else {
                continue;
            };
            let mut words = vec![0u64; tiles * TILE_SIDE as usize];
            for (column, tile) in run {
                words[(column - first) as usize..]
                    .iter_mut()
                    .step_by(tiles)
                    .zip(tile)
                    .for_each(|(word, row)| *word = *row);
            }
            let stroke = self.gpu().storage(size_of_val(&words[..]) as u64);
            self.gpu()
                .queue
                .write_buffer(&stroke, 0, bytemuck::cast_slice(&words));
            let b = [2 * first as i32, band.top() as i32, 2 * tiles as i32, 0];
            let uniform = SweepUniform {
                b,
                c: [0, 0, 0, ink as u32],
                ..self.edit_uniform(area)
            };
            self.edit(Shader::Paint, uniform, Some(&stroke), &Progress::default())?;
        }
        Ok(())
    }

    fn edit_uniform(&self, area: Rect) -> SweepUniform {
        let board = self.textures.layout.size.centred();
        SweepUniform {
            a: [area.left, area.right, board.left, board.top].map(|value| value as i32),
            ..SweepUniform::over(area, 1)
        }
    }

    /// A shader cannot read the texture that it writes, so an edit goes to the back side and is
    /// copied to the front. Only the first half can be cancelled, and that leaves no trace.
    fn edit(
        &mut self,
        shader: Shader,
        uniform: SweepUniform,
        buffer: Option<&wgpu::Buffer>,
        progress: &Progress,
    ) -> Result<()> {
        let (textures, front) = (self.textures.clone(), self.textures.front_side());
        let (columns, rows) = (
            uniform.first_column as u32..uniform.first_column as u32 + uniform.columns,
            uniform.first_row..uniform.end_row,
        );
        let copy = |uniform, side| Sweep {
            shader: Shader::Copy,
            uniform,
            side,
            buffer: None,
        };
        let to_the_end = Progress::default();
        let edited = Sweep {
            shader,
            uniform,
            side: front,
            buffer,
        }
        .run(&textures, &mut self.sweeps, progress);
        edited.inspect_err(|_| self.stepper.wake_all())?;
        copy(uniform, 1 - front).run(&textures, &mut self.sweeps, &to_the_end)?;
        self.stepper.wake(columns.clone(), rows.clone());

        let last = textures.layout.size.width() / TEXEL_CELLS;
        if textures.layout.is_padded() && (columns.contains(&0) != columns.contains(&last)) {
            // A copy mends the last column from its source's first, so that goes to the back too.
            for (column, side) in [(0, front), (last, front), (last, 1 - front)] {
                copy(
                    SweepUniform {
                        first_column: column as i32,
                        columns: 1,
                        ..uniform
                    },
                    side,
                )
                .run(&textures, &mut self.sweeps, &to_the_end)?;
            }
            self.stepper.wake(last..last + 1, rows.clone());
        }

        let slabs = textures.slabs.len();
        let touched = |index: usize| {
            textures.slabs[index % slabs].shape.board_rows().end > rows.start
                && textures.slabs[index % slabs].shape.top < rows.end
        };
        for upper in (0..slabs).filter(|&upper| slabs > 1 && (touched(upper) || touched(upper + 1)))
        {
            let mut encoder = textures.gpu.encoder();
            textures.copy_ghost_rows(&mut encoder, front, upper);
            textures.gpu.submit([encoder.finish()]);
        }
        textures.front.lock().version += 1;
        textures.gpu.check()
    }
}
