//! Runs a shader once over a rectangle of texels, slab by slab, in short submissions.

use super::shader::{Shader, SweepUniform};
use crate::engine::gpu::device::binding::{BUFFER, OTHER_SIDE, PARAMETERS, REGION, SLAB, SOURCE};
use crate::engine::gpu::device::{Encoder, MOST_WORKGROUPS, Pacer};
use crate::engine::gpu::storage::{Side, Textures};
use crate::host::Duration;
use crate::life::{Progress, Result};
use std::ops::Range;
use std::sync::Arc;

/// The `@workgroup_size` of every sweep shader.
const WORKGROUP: u32 = 64;
/// Texels read a second, which even the slowest adapter of each kind reaches.
const CAUTIOUS_RATE: f64 = 1e9;
const CAUTIOUS_SOFTWARE_RATE: f64 = 2e7;

#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub shader: Shader,
    pub region: SweepUniform,
    /// The side that it reads. The edit shaders write the other.
    pub source: Side,
    /// The storage buffer of a shader that has one.
    pub buffer: Option<&'a wgpu::Buffer>,
}

impl Sweep<'_> {
    /// Records the whole sweep.
    pub fn encode(&self, textures: &Textures, encoder: &mut Encoder<'_>) -> Result<()> {
        let gpu = &textures.gpu;
        let shader = self.shader.compute_shader();
        let label = shader.label;
        let pipeline = gpu.compute_pipeline(&shader)?;
        let layout = pipeline.get_bind_group_layout(0);
        let parameters = match self.shader.parameters() {
            Some(bytes) => Some(gpu.uniform_buffer(label, bytes)?),
            None => None,
        };

        let pass = encoder.compute(&pipeline);
        for slab in &textures.slabs {
            for region in dispatch_regions(self.region, slab.geometry.board_rows()) {
                let uniform = gpu.uniform_buffer("sweep region", bytemuck::bytes_of(&region))?;
                let mut resources = vec![
                    (SLAB, slab.uniform.as_entire_binding()),
                    (SOURCE, slab.binding(self.source)),
                    (REGION, uniform.as_entire_binding()),
                ];
                if self.shader.binds_other_side() {
                    resources.push((OTHER_SIDE, slab.binding(self.source.other())));
                }
                if let Some(buffer) = self.buffer {
                    resources.push((BUFFER, buffer.as_entire_binding()));
                }
                if let Some(parameters) = &parameters {
                    resources.push((PARAMETERS, parameters.as_entire_binding()));
                }
                pass.set_bind_group(0, &gpu.bind_group(label, &layout, resources)?, &[]);
                pass.dispatch_workgroups(workgroups(region), 1, 1);
            }
        }
        Ok(())
    }
}

fn workgroups(region: SweepUniform) -> u32 {
    let invocations_down = (region.end_row - region.first_row).div_ceil(region.rows_each);
    (invocations_down * region.columns).div_ceil(WORKGROUP)
}

/// The part of a region that lies in a slab, cut into pieces that one dispatch can cover.
fn dispatch_regions(
    region: SweepUniform,
    slab_rows: Range<u32>,
) -> impl Iterator<Item = SweepUniform> {
    let most_invocations_down = (MOST_WORKGROUPS * WORKGROUP / region.columns).max(1);
    let most_rows = most_invocations_down * region.rows_each;
    let start = region.first_row.max(slab_rows.start);
    let end = region.end_row.min(slab_rows.end);
    (start..end)
        .step_by(most_rows as usize)
        .map(move |top| region.with_rows(top..end.min(top + most_rows)))
}

/// Submits the sweeps of one board, at a pace that it learns.
pub struct Sweeper {
    textures: Arc<Textures>,
    pacer: Pacer,
}

impl Sweeper {
    /// `slice` is how long a submission should take.
    pub fn new(textures: &Arc<Textures>, slice: Duration) -> Self {
        let gpu = &textures.gpu;
        let cautious_rate = if gpu.is_software() {
            CAUTIOUS_SOFTWARE_RATE
        } else {
            CAUTIOUS_RATE
        };
        Self {
            textures: textures.clone(),
            pacer: Pacer::new(gpu.clone(), slice, cautious_rate),
        }
    }

    pub fn textures(&self) -> &Arc<Textures> {
        &self.textures
    }

    /// Submits a sweep, some rows at a time. The last submission may still be running on return.
    pub fn run(&mut self, sweep: &Sweep<'_>, progress: &Progress) -> Result<()> {
        let region = sweep.region;
        let row_work = f64::from(region.columns) * sweep.shader.cost();
        let mut top = region.first_row;
        while top < region.end_row {
            progress.check()?;
            // An invocation's rows stay together, since they may make up one block.
            let affordable_rows = (self.pacer.allowance() / row_work) as u32;
            let invocations_down = (affordable_rows / region.rows_each).max(1);
            let rows = invocations_down
                .saturating_mul(region.rows_each)
                .min(region.end_row - top);
            let part = Sweep {
                region: region.with_rows(top..top + rows),
                ..*sweep
            };
            let gpu = &self.textures.gpu;
            let submission =
                gpu.encode_and_submit("sweep", |encoder| part.encode(&self.textures, encoder))?;
            self.pacer.track(submission, row_work * f64::from(rows))?;
            top += rows;
        }
        Ok(())
    }

    /// As `run`, for a sweep that must not be cancelled.
    pub fn run_to_end(&mut self, sweep: &Sweep<'_>) -> Result<()> {
        self.run(sweep, &Progress::default())
    }

    /// For other work that is measured in texels read.
    pub fn pacer(&mut self) -> &mut Pacer {
        &mut self.pacer
    }

    /// Waits for all that this has submitted.
    pub fn finish(&mut self) -> Result<()> {
        self.pacer.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Cell, Rect};

    /// Rows 10 to 10,000 of 4096 columns.
    fn wide_region() -> SweepUniform {
        SweepUniform::over(Rect::at(Cell::new(0, 10), 4096 * 128, 9990), 4)
    }

    #[test]
    fn a_region_is_cut_to_its_slab_and_to_the_limit_of_a_dispatch() {
        let regions: Vec<_> = dispatch_regions(wide_region(), 0..9000).collect();
        let rows: Vec<_> = regions.iter().map(SweepUniform::rows).collect();
        // 65535 workgroups of 64 hold 1023 invocations down each column, of 4 rows each.
        assert_eq!(rows, [10..4102, 4102..8194, 8194..9000]);
        assert_eq!(workgroups(regions[0]), 1023 * 64);
    }

    #[test]
    fn a_slab_outside_the_region_gets_no_dispatch() {
        assert_eq!(dispatch_regions(wide_region(), 10_000..20_000).count(), 0);
    }
}
