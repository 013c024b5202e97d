//! Runs a shader once over a rectangle of texels, slab by slab, in short submissions.

use super::shader::{SweepShader, SweepUniform};
use crate::engine::gpu::device::binding::{BUFFER, PARAMETERS};
use crate::engine::gpu::device::{GpuEncoder, MOST_WORKGROUPS, Pacer, Workgroups, Workload};
use crate::engine::gpu::storage::{BoundShader, Dispatch, TextureSide, Textures};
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
    pub shader: SweepShader,
    pub region: SweepUniform,
    /// The side that it reads. The edit shaders write the other.
    pub source: TextureSide,
    /// The storage buffer of a shader that has one.
    pub buffer: Option<&'a wgpu::Buffer>,
}

/// The part of a sweep that lies in one slab. Its items are rows of invocations.
#[derive(Clone, Copy)]
struct SlabRegion {
    slab: usize,
    region: SweepUniform,
}

impl SlabRegion {
    fn of_items(self, items: Range<u32>) -> SweepUniform {
        let region = self.region;
        let row_of = |item: u32| (region.first_row + item * region.rows_each).min(region.end_row);
        region.with_rows(row_of(items.start)..row_of(items.end))
    }
}

impl Sweep<'_> {
    /// Records the whole sweep, as a part of the caller's own submission.
    pub fn encode(&self, textures: &Textures, encoder: &mut GpuEncoder<'_>) -> Result<()> {
        let shader = self.bind(textures)?;
        for workload in self.workloads(textures) {
            let end = workload.items.end;
            let most_items = *workload.items_in_dispatch.end();
            for first in workload.items.step_by(most_items as usize) {
                let items = first..end.min(first + most_items);
                self.dispatch(textures, encoder, &shader, workload.target, items)?;
            }
        }
        Ok(())
    }

    fn bind(&self, textures: &Textures) -> Result<BoundShader> {
        let shader = self.shader.compute_shader();
        let parameters = match self.shader.parameters() {
            Some(bytes) => Some(textures.gpu.uniform_buffer(shader.label, bytes)?),
            None => None,
        };
        let mut own_buffers = Vec::new();
        own_buffers.extend(self.buffer.map(|buffer| (BUFFER, buffer)));
        own_buffers.extend(parameters.as_ref().map(|buffer| (PARAMETERS, buffer)));
        textures.bind(&shader, &own_buffers)
    }

    fn workloads(&self, textures: &Textures) -> impl Iterator<Item = Workload<SlabRegion>> {
        let slabs = textures.layout.slabs.iter().enumerate();
        slabs.filter_map(|(index, slab)| self.workload(index, slab.board_rows()))
    }

    /// None if the sweep misses the slab. An invocation's rows stay together, since they may make
    /// up one block.
    fn workload(&self, slab: usize, slab_rows: Range<u32>) -> Option<Workload<SlabRegion>> {
        let top = self.region.first_row.max(slab_rows.start);
        let bottom = self.region.end_row.min(slab_rows.end);
        if top >= bottom || self.region.columns == 0 {
            return None;
        }
        let region = self.region.with_rows(top..bottom);
        let item_count = (bottom - top).div_ceil(region.rows_each);
        let texels = f64::from(region.columns) * f64::from(bottom - top);
        let most_items = MOST_WORKGROUPS * WORKGROUP / region.columns;
        Some(Workload {
            target: SlabRegion { slab, region },
            items: 0..item_count,
            item_work: texels * self.shader.cost() / f64::from(item_count),
            items_in_dispatch: 1..=most_items.max(1),
        })
    }

    fn dispatch(
        &self,
        textures: &Textures,
        encoder: &mut GpuEncoder<'_>,
        shader: &BoundShader,
        part: SlabRegion,
        items: Range<u32>,
    ) -> Result<()> {
        let region = part.of_items(items);
        let dispatch = Dispatch {
            shader,
            slab: part.slab,
            source: self.source,
            uniform: Some(bytemuck::bytes_of(&region)),
            workgroups: Workgroups::Count(workgroups(region)),
        };
        textures.dispatch(encoder, dispatch)
    }
}

fn workgroups(region: SweepUniform) -> u32 {
    let invocations_down = (region.end_row - region.first_row).div_ceil(region.rows_each);
    (invocations_down * region.columns).div_ceil(WORKGROUP)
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
        let textures = &*self.textures;
        let shader = sweep.bind(textures)?;
        let workloads = sweep.workloads(textures);
        self.pacer
            .run("sweep", workloads, progress, |encoder, part, items| {
                sweep.dispatch(textures, encoder, &shader, part, items)
            })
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
    fn wide_sweep() -> Sweep<'static> {
        Sweep {
            shader: SweepShader::Copy,
            region: SweepUniform::over(Rect::at(Cell::new(0, 10), 4096 * 128, 9990), 4),
            source: TextureSide::A,
            buffer: None,
        }
    }

    #[test]
    fn a_region_is_cut_to_its_slab_and_to_the_limit_of_a_dispatch() {
        let workload = wide_sweep().workload(0, 0..9000).unwrap();
        // 65535 workgroups of 64 hold 1023 invocations down each column, of 4 rows each.
        assert_eq!(workload.items_in_dispatch, 1..=1023);
        assert_eq!(workload.items, 0..2248);
        let regions =
            [0..1023, 1023..2046, 2046..2248].map(|items| workload.target.of_items(items));
        assert_eq!(
            regions.map(|region| region.rows()),
            [10..4102, 4102..8194, 8194..9000]
        );
        assert_eq!(workgroups(regions[0]), 1023 * 64);
    }

    #[test]
    fn a_slab_outside_the_region_gets_no_dispatch() {
        assert!(wide_sweep().workload(1, 10_000..20_000).is_none());
    }
}
