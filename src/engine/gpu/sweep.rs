//! Runs a shader once over a rectangle of texels, slab by slab, in short submissions.

use super::layout::TEXEL_CELLS;
use super::pacer::Pacer;
use super::textures::Textures;
use crate::life::{Progress, Rect, Result};
use std::ops::Range;

const WORKGROUP: u32 = 64;

/// Mirrors `Sweep` in shaders/sweep.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct SweepUniform {
    pub first_column: i32,
    pub columns: u32,
    pub first_row: u32,
    pub end_row: u32,
    pub rows_each: u32,
    pub shows_changes: u32,
    pub padding: [u32; 2],
    pub a: [i32; 4],
    pub b: [i32; 4],
    pub c: [u32; 4],
}

impl SweepUniform {
    /// Covers a rectangle that is measured from the board's top-left cell.
    pub fn over(area: Rect, rows_each: u32) -> Self {
        let columns = area.in_blocks(TEXEL_CELLS.ilog2());
        let (first_row, end_row) = (area.top as u32, area.bottom as u32);
        Self {
            first_column: columns.left as i32,
            columns: columns.width() as u32,
            first_row,
            end_row,
            rows_each,
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shader {
    Fill,
    Paint,
    Copy,
    Count,
    Read,
    /// Counts blocks of this level.
    Blocks(u32),
}

impl Shader {
    /// Its WGSL and entry point.
    pub fn source(self) -> (String, &'static str) {
        let edit = concat!(shader!("soup"), shader!("edit"));
        let (file, entry) = match self {
            Self::Fill => (edit, "fill"),
            Self::Paint => (edit, "paint"),
            Self::Copy => (edit, "copy"),
            Self::Count => (shader!("count"), "count"),
            Self::Read => (shader!("read"), "read_rows"),
            Self::Blocks(0..2) => (shader!("density"), "small_blocks"),
            Self::Blocks(2..4) => (shader!("density"), "medium_blocks"),
            Self::Blocks(_) => (shader!("density"), "large_blocks"),
        };
        ([shader!("layout"), shader!("sweep"), file].concat(), entry)
    }

    /// Its cost for each texel, roughly, where a plain visit is 1.
    fn weight(self, uniform: &SweepUniform) -> f64 {
        match self {
            Self::Fill => 4.0 + f64::from(16u32.saturating_sub(uniform.c[2].trailing_zeros())),
            Self::Paint | Self::Copy | Self::Read => 4.0,
            Self::Count => 1.0,
            Self::Blocks(level) => 1.0 + f64::from(TEXEL_CELLS >> (2 * level).min(7)),
        }
    }
}

pub struct Sweep<'a> {
    pub shader: Shader,
    pub uniform: SweepUniform,
    /// The side that it reads. The edit shaders write the other.
    pub side: usize,
    pub buffer: Option<&'a wgpu::Buffer>,
}

impl Sweep<'_> {
    /// Records the sweep of some of its rows.
    pub fn encode(
        &self,
        textures: &Textures,
        encoder: &mut wgpu::CommandEncoder,
        rows: Range<u32>,
    ) -> Result<()> {
        let gpu = &textures.gpu;
        let (source, entry) = self.shader.source();
        let pipeline = gpu.pipeline(source, entry, None)?;
        let SweepUniform {
            columns, rows_each, ..
        } = self.uniform;
        let most_rows = (u32::from(u16::MAX) * WORKGROUP / columns).max(1) * rows_each;
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(&pipeline);
        for slab in &textures.slabs {
            let end = rows.end.min(slab.shape.board_rows().end);
            for first_row in (rows.start.max(slab.shape.top)..end).step_by(most_rows as usize) {
                let end_row = end.min(first_row + most_rows);
                let uniform = gpu.uniform(&SweepUniform {
                    first_row,
                    end_row,
                    ..self.uniform
                });
                let [this, other] = [self.side, 1 - self.side]
                    .map(|side| wgpu::BindingResource::TextureView(&slab.sides[side]));
                let resources = [
                    Some((0, slab.uniform.as_entire_binding())),
                    Some((1, this)),
                    Some((2, uniform.as_entire_binding())),
                    (!matches!(self.shader, Shader::Count | Shader::Read)).then_some((3, other)),
                    self.buffer.map(|buffer| (4, buffer.as_entire_binding())),
                ];
                pass.set_bind_group(
                    0,
                    &gpu.bind(
                        &pipeline.get_bind_group_layout(0),
                        resources.into_iter().flatten(),
                    ),
                    &[],
                );
                pass.dispatch_workgroups(
                    ((end_row - first_row).div_ceil(rows_each) * columns).div_ceil(WORKGROUP),
                    1,
                    1,
                );
            }
        }
        Ok(())
    }

    /// Submits the whole sweep. The last submission may still be running on return.
    pub fn run(&self, textures: &Textures, pacer: &mut Pacer, progress: &Progress) -> Result<()> {
        let SweepUniform {
            columns,
            rows_each,
            first_row,
            end_row,
            ..
        } = self.uniform;
        let row_work = f64::from(columns) * self.shader.weight(&self.uniform);
        let mut row = first_row;
        while row < end_row {
            progress.check()?;
            let count = ((pacer.allowance() / row_work) as u32 / rows_each)
                .max(1)
                .saturating_mul(rows_each)
                .min(end_row - row);
            let mut encoder = textures.gpu.encoder();
            self.encode(textures, &mut encoder, row..row + count)?;
            pacer.sent(
                &textures.gpu,
                textures.gpu.submit([encoder.finish()]),
                row_work * f64::from(count),
                true,
            )?;
            row += count;
        }
        Ok(())
    }
}
