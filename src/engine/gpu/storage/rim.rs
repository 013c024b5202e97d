//! The rim of a shifted torus or a Klein bottle: the cells that show just beyond its edges.
//! shaders/rim_layout.wgsl has its layout. Like ghost rows, it is refreshed whenever a side has changed.

use super::layout::{Layout, RIM_WORKGROUP};
use super::sides::{Side, Sides};
use crate::engine::gpu::device::binding::{RIM, SLAB, SOURCE};
use crate::engine::gpu::device::{BindingKind, ComputeShader, Encoder, Gpu};
use crate::life::Result;

pub const RIM_SOURCE: &str = concat!(
    shader!("layout"),
    shader!("twist"),
    shader!("rim_layout"),
    shader!("rim")
);

pub const FILL_RIM: ComputeShader<'static> = ComputeShader {
    label: "fill the rim",
    source: RIM_SOURCE,
    entry_point: "fill_rim",
    bindings: &[
        (SLAB, BindingKind::Uniform),
        (SOURCE, BindingKind::InputTexture),
        (RIM, BindingKind::ReadWriteStorage),
    ],
};

/// The shader that fills a rim, bound to one board.
pub struct RimFiller {
    pipeline: wgpu::ComputePipeline,
    /// For each slab, by side.
    bind_groups: Vec<Sides<wgpu::BindGroup>>,
    workgroups: u32,
}

impl RimFiller {
    pub fn new(
        gpu: &Gpu,
        layout: &Layout,
        bind_groups: Vec<Sides<wgpu::BindGroup>>,
    ) -> Result<Self> {
        Ok(Self {
            pipeline: gpu.compute_pipeline(&FILL_RIM)?,
            bind_groups,
            workgroups: layout.rim_texels().div_ceil(RIM_WORKGROUP) as u32,
        })
    }

    pub fn record(&self, encoder: &mut Encoder<'_>, side: Side) {
        let pass = encoder.compute(&self.pipeline);
        for slab in &self.bind_groups {
            pass.set_bind_group(0, slab.get(side), &[]);
            pass.dispatch_workgroups(self.workgroups, 1, 1);
        }
    }
}
