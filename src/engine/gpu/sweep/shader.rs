//! The sweep shaders: each one's source, bindings, uniform and cost. The WGSL files explain the
//! uniforms' fields.

use crate::engine::gpu::device::BindingKind::{
    self, DynamicUniform, InputTexture, OutputTexture, ReadOnlyStorage, ReadWriteStorage, Uniform,
};
use crate::engine::gpu::device::ComputeShader;
use crate::engine::gpu::device::binding::{
    BUFFER, MARKS, OTHER_SIDE, PARAMETERS, REGION, SLAB, SOURCE,
};
use crate::engine::gpu::storage::TEXEL_CELLS;
use crate::life::Rect;
use bytemuck::{Pod, Zeroable, bytes_of};
use std::ops::Range;

/// These files of shaders/, after the two that every sweep starts with.
macro_rules! sweep_source {
    ($($file:literal),+) => {
        concat!(shader!("layout"), shader!("sweep"), $(shader!($file)),+)
    };
}

const FILL_SOURCE: &str = sweep_source!("edit", "soup", "fill");
const PAINT_SOURCE: &str = sweep_source!("edit", "paint");
const COPY_SOURCE: &str = sweep_source!("edit", "copy");
const MARK_SOURCE: &str = sweep_source!("blocks", "extent", "twist", "mark", "mark_edit");
const READ_SOURCE: &str = sweep_source!("read");
const DENSITY_SOURCE: &str = sweep_source!("blocks", "density");

/// The texels that a sweep visits. Mirrors `Sweep` in shaders/sweep.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct SweepUniform {
    pub first_column: i32,
    pub columns: u32,
    pub first_row: u32,
    pub end_row: u32,
    pub rows_each: u32,
}

impl SweepUniform {
    /// Covers a rectangle that is measured from the board's top-left cell.
    pub fn over(cells: Rect, rows_each: u32) -> Self {
        let texels = cells.in_blocks(TEXEL_CELLS.ilog2());
        Self {
            first_column: texels.left as i32,
            columns: texels.width() as u32,
            first_row: cells.top as u32,
            end_row: cells.bottom as u32,
            rows_each,
        }
    }

    pub fn rows(&self) -> Range<u32> {
        self.first_row..self.end_row
    }

    pub fn with_rows(self, rows: Range<u32>) -> Self {
        Self {
            first_row: rows.start,
            end_row: rows.end,
            ..self
        }
    }
}

/// Mirrors `Fill` in shaders/fill.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct FillUniform {
    pub board_corner: [i32; 2],
    pub keys: [u32; 2],
    pub left: i32,
    pub right: i32,
    pub density: u32,
    pub padding: u32,
}

/// Mirrors `Paint` in shaders/paint.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct PaintUniform {
    pub board_corner: [i32; 2],
    pub first_word: i32,
    pub top: i32,
    pub words_across: i32,
    pub ink: u32,
}

/// Mirrors `Readback` in shaders/read.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct ReadUniform {
    pub cell_offset: u32,
    pub top_row: i32,
}

/// Mirrors `Blocks` in shaders/density.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct BlocksUniform {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub start: i32,
    pub row_length: i32,
    pub counts_changes: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum SweepShader {
    /// Writes soup to the other side.
    Fill(FillUniform),
    /// Writes the cells, with the stroke in its buffer painted over them, to the other side.
    Paint(PaintUniform),
    /// Copies cells to the other side, and refreshes the padding past the seam of a torus.
    Copy,
    /// Marks the blocks that it covers, and those near them.
    Mark,
    /// Writes the cells to its buffer.
    Read(ReadUniform),
    /// Writes the counts of blocks, `2^level` cells on a side, to its buffer.
    Blocks { level: u32, uniform: BlocksUniform },
}

impl SweepShader {
    /// The WGSL of every sweep.
    #[cfg(feature = "internals")]
    pub const SOURCES: [&str; 6] = [
        FILL_SOURCE,
        PAINT_SOURCE,
        COPY_SOURCE,
        MARK_SOURCE,
        READ_SOURCE,
        DENSITY_SOURCE,
    ];

    pub(super) fn compute_shader(&self) -> ComputeShader<'static> {
        let (source, entry_point) = match self {
            Self::Fill(_) => (FILL_SOURCE, "fill_soup"),
            Self::Paint(_) => (PAINT_SOURCE, "paint_stroke"),
            Self::Copy => (COPY_SOURCE, "copy"),
            Self::Mark => (MARK_SOURCE, "mark_edit"),
            Self::Read(_) => (READ_SOURCE, "read_rows"),
            Self::Blocks { level: 0..2, .. } => (DENSITY_SOURCE, "small_blocks"),
            Self::Blocks { level: 2..4, .. } => (DENSITY_SOURCE, "medium_blocks"),
            Self::Blocks { level: 4.., .. } => (DENSITY_SOURCE, "large_blocks"),
        };
        ComputeShader {
            label: entry_point,
            source,
            entry_point,
            bindings: self.bindings(),
        }
    }

    fn bindings(&self) -> &'static [(u32, BindingKind)] {
        macro_rules! usual_and {
            ($($own:expr),+) => {
                &[(SLAB, Uniform), (SOURCE, InputTexture), (REGION, DynamicUniform), $($own),+]
            };
        }
        match self {
            Self::Fill(_) => usual_and![(OTHER_SIDE, OutputTexture), (PARAMETERS, Uniform)],
            Self::Paint(_) => usual_and![
                (OTHER_SIDE, OutputTexture),
                (BUFFER, ReadOnlyStorage),
                (PARAMETERS, Uniform)
            ],
            Self::Copy => usual_and![(OTHER_SIDE, OutputTexture)],
            Self::Mark => usual_and![(MARKS, ReadWriteStorage)],
            Self::Read(_) => usual_and![(BUFFER, ReadWriteStorage), (PARAMETERS, Uniform)],
            Self::Blocks { .. } => usual_and![
                (OTHER_SIDE, InputTexture),
                (MARKS, ReadOnlyStorage),
                (BUFFER, ReadWriteStorage),
                (PARAMETERS, Uniform)
            ],
        }
    }

    /// Its own uniform, if it has one.
    pub(super) fn parameters(&self) -> Option<&[u8]> {
        match self {
            Self::Fill(uniform) => Some(bytes_of(uniform)),
            Self::Paint(uniform) => Some(bytes_of(uniform)),
            Self::Read(uniform) => Some(bytes_of(uniform)),
            Self::Blocks { uniform, .. } => Some(bytes_of(uniform)),
            Self::Copy | Self::Mark => None,
        }
    }

    /// Its cost for each texel, roughly, where only reading the texel is 1.
    pub fn cost(&self) -> f64 {
        const READ_AND_WRITE: f64 = 4.0;
        const DENSITY_BITS: u32 = 16;
        match self {
            Self::Fill(fill) => {
                // The soup takes a round of hashing for each significant bit of its density.
                let rounds = DENSITY_BITS.saturating_sub(fill.density.trailing_zeros());
                READ_AND_WRITE + f64::from(rounds)
            }
            Self::Paint(_) | Self::Copy | Self::Read(_) => READ_AND_WRITE,
            Self::Mark => 1.0,
            Self::Blocks { level, .. } => {
                let counts_written = (TEXEL_CELLS >> (2 * level)).max(1);
                1.0 + f64::from(counts_written)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;
    use crate::life::Cell;

    #[test]
    fn the_sweep_uniform_mirrors_the_shader() {
        assert_mirrors!(
            MARK_SOURCE,
            "Sweep",
            SweepUniform {
                first_column,
                columns,
                first_row,
                end_row,
                rows_each,
            }
        );
    }

    #[test]
    fn the_uniforms_of_edits_mirror_their_shaders() {
        assert_mirrors!(
            FILL_SOURCE,
            "Fill",
            FillUniform {
                board_corner,
                keys,
                left,
                right,
                density,
                padding,
            }
        );
        assert_mirrors!(
            PAINT_SOURCE,
            "Paint",
            PaintUniform {
                board_corner,
                first_word,
                top,
                words_across,
                ink,
            }
        );
    }

    #[test]
    fn the_uniforms_of_readers_mirror_their_shaders() {
        assert_mirrors!(
            READ_SOURCE,
            "Readback",
            ReadUniform {
                cell_offset,
                top_row
            }
        );
        assert_mirrors!(
            DENSITY_SOURCE,
            "Blocks",
            BlocksUniform {
                left,
                top,
                right,
                start,
                row_length,
                counts_changes,
            }
        );
    }

    #[test]
    fn a_sweep_covers_every_texel_that_its_cells_touch() {
        let region = SweepUniform::over(Rect::at(Cell::new(255, 7), 2, 3), 1);
        assert_eq!(region.first_column, 1);
        assert_eq!(region.columns, 2);
        assert_eq!(region.rows(), 7..10);
    }
}
