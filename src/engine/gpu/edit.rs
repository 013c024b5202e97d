//! Changing the cells of a board on the device. Each edit costs what it covers.

use super::activity::BlockActivity;
use super::storage::{Slab, TEXEL_CELLS, TextureSide, Textures, exchange_ghost_rows};
use super::sweep::{FillUniform, PaintUniform, Sweep, SweepShader, SweepUniform, Sweeper};
use crate::engine::EditError;
use crate::life::{Band, ErrorKind, Ink, Progress, Rect, Result, Soup, TILE_SIDE, Tile};
use std::ops::Range;

/// A row of a tile is a `u64`, and the shaders' words are `u32`s.
const WORDS_ACROSS_TILE: i32 = 2;

/// The parts of an engine that an edit needs. An edit is a sweep, whose changes are then marked.
pub struct GpuEditor<'a> {
    pub textures: &'a Textures,
    pub sweeper: &'a mut Sweeper,
    pub activity: &'a mut BlockActivity,
}

impl GpuEditor<'_> {
    pub fn fill(&mut self, soup: Soup, progress: &Progress) -> Result<(), EditError> {
        let Some(cells) = self.textures.layout.cells_under(soup.area) else {
            return Ok(());
        };
        let shader = SweepShader::Fill(FillUniform {
            board_corner: self.board_corner(),
            keys: soup.keys(),
            left: cells.left as i32,
            right: cells.right as i32,
            density: soup.density.steps(),
            padding: 0,
        });
        self.edit(shader, cells, None, progress)
    }

    pub fn paint(&mut self, band: &Band, ink: Ink) -> Result<()> {
        let gpu = &self.textures.gpu;
        for (area, tiles) in band.tile_groups() {
            let Some(cells) = self.textures.layout.cells_under(area) else {
                continue;
            };
            let rows = stroke_rows(area, tiles);
            let bytes: &[u8] = bytemuck::cast_slice(&rows);
            let stroke = gpu.storage_buffer("stroke", bytes.len() as u64)?;
            gpu.write_buffer(&stroke, 0, bytes)?;
            let shader = SweepShader::Paint(PaintUniform {
                board_corner: self.board_corner(),
                first_word: WORDS_ACROSS_TILE * (area.left / TILE_SIDE) as i32,
                top: area.top as i32,
                words_across: WORDS_ACROSS_TILE * (area.width() / TILE_SIDE) as i32,
                ink: ink_number(ink),
            });
            self.edit(shader, cells, Some(&stroke), &Progress::default())?;
        }
        Ok(())
    }

    fn board_corner(&self) -> [i32; 2] {
        let board = self.textures.layout.size.centred();
        [board.left as i32, board.top as i32]
    }

    /// A shader cannot read the texture that it writes, so an edit has two halves: it is made on
    /// the back side, and then copied to the front. Only the first half can be cancelled. If that
    /// is cancelled or refused, no cell of the board has changed.
    fn edit(
        &mut self,
        shader: SweepShader,
        cells: Rect,
        buffer: Option<&wgpu::Buffer>,
        progress: &Progress,
    ) -> Result<(), EditError> {
        let front = self.textures.front_side();
        let region = SweepUniform::over(cells, 1);
        let to_back = Sweep {
            shader,
            region,
            source: front,
            buffer,
        };
        let drawn = self.sweeper.run(&to_back, progress);
        let marked = drawn.and_then(|()| self.activity.mark_edit(cells, self.sweeper));
        if let Err(error) = marked {
            // A sleeping block relies on the back side, which may now hold a part of the edit.
            self.activity.forget_back_side();
            if error.kind() == ErrorKind::DeviceLost {
                return Err(EditError::HalfMade(error));
            }
            return Err(EditError::Untouched(error));
        }

        let published = self.publish(region, front);
        self.textures.front.lock().version += 1;
        if let Err(error) = published {
            self.activity.mark_everything();
            return Err(EditError::HalfMade(error));
        }
        Ok(())
    }

    /// Copies an edited region from the back side to the front. Then refreshes the front's copies
    /// of its own cells: the padding past the seam, the ghost rows and the halo buffer.
    fn publish(&mut self, region: SweepUniform, front: TextureSide) -> Result<()> {
        let rows = region.rows();
        let first_column = region.first_column as u32;
        let columns = first_column..first_column + region.columns;
        self.copy(region, front.other())?;
        if self.textures.layout.is_padded() {
            self.refresh_seam(region, &columns, front)?;
        }
        self.refresh_ghost_rows(&rows, front)?;
        self.refresh_halo_buffer(front)
    }

    fn refresh_halo_buffer(&self, front: TextureSide) -> Result<()> {
        if self.textures.layout.border.twist().is_some() {
            self.textures
                .gpu
                .encode_and_submit("halo buffer", |encoder| {
                    self.textures.refresh_halo_buffer(encoder, front)
                })?;
        }
        Ok(())
    }

    /// The last column ends with a repeat of the first. A copy writes that repeat from its source's
    /// first column, so it is already right if the edit covered both of them, or neither.
    fn refresh_seam(
        &mut self,
        region: SweepUniform,
        edited: &Range<u32>,
        front: TextureSide,
    ) -> Result<()> {
        let last = self.textures.layout.size.width() / TEXEL_CELLS;
        if edited.contains(&0) == edited.contains(&last) {
            return Ok(());
        }
        let column = |index: u32| SweepUniform {
            first_column: index as i32,
            columns: 1,
            ..region
        };
        self.copy(column(0), front)?;
        self.copy(column(last), front)?;
        self.copy(column(last), front.other())
    }

    fn refresh_ghost_rows(&self, rows: &Range<u32>, front: TextureSide) -> Result<()> {
        let gpu = &self.textures.gpu;
        let is_edited = |slab: &Slab| slab.geometry.overlaps(rows);
        for pair in self.textures.neighbouring_slabs() {
            if pair.into_iter().any(is_edited) {
                gpu.encode_and_submit("ghost rows", |encoder| {
                    exchange_ghost_rows(encoder.outside_pass(), front, pair);
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    fn copy(&mut self, region: SweepUniform, source: TextureSide) -> Result<()> {
        self.sweeper.run_to_end(&Sweep {
            shader: SweepShader::Copy,
            region,
            source,
            buffer: None,
        })
    }
}

/// As the constants in shaders/paint.wgsl.
fn ink_number(ink: Ink) -> u32 {
    match ink {
        Ink::Live => 0,
        Ink::Dead => 1,
        Ink::Flip => 2,
    }
}

/// The tiles of a run as one bitmap of `area`, row after row, with zeros in the gaps between them.
fn stroke_rows(area: Rect, tiles: &[(i64, Tile)]) -> Vec<u64> {
    let first_column = area.left / TILE_SIDE;
    let tiles_across = (area.width() / TILE_SIDE) as usize;
    let mut words = vec![0; tiles_across * TILE_SIDE as usize];
    for (column, tile) in tiles {
        let x = (column - first_column) as usize;
        for (y, &row) in tile.iter().enumerate() {
            words[y * tiles_across + x] = row;
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Cell;

    #[test]
    fn a_stroke_lies_row_after_row_with_zeros_between_its_tiles() {
        let left: Tile = std::array::from_fn(|y| 100 + y as u64);
        let right: Tile = std::array::from_fn(|y| 200 + y as u64);
        let area = Rect::at(Cell::new(-64, 0), 3 * 64, 64);
        let rows = stroke_rows(area, &[(-1, left), (1, right)]);
        assert_eq!(rows[..6], [100, 0, 200, 101, 0, 201]);
        assert_eq!(rows.len(), 3 * 64);
    }
}
