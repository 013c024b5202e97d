//! Binds a compute shader to a board, and dispatches it over one slab. Every shader that touches a
//! board runs in this way.

use super::textures::{PerSide, TextureSide, Textures};
use crate::engine::gpu::device::binding::{HALO_BUFFER, LISTS, MARKS, OTHER_SIDE, SLAB, SOURCE};
use crate::engine::gpu::device::{BindingKind, ComputeShader, GpuEncoder, Workgroups};
use crate::life::Result;
use std::sync::{Arc, OnceLock};

/// A compiled shader with its buffers, for the one board that bound it. Clones share the bind
/// groups.
#[derive(Clone)]
pub struct BoundShader {
    pipeline: wgpu::ComputePipeline,
    bindings: &'static [(u32, BindingKind)],
    /// The buffers that are not the board's, each with its `@binding` number.
    own_buffers: Vec<(u32, wgpu::Buffer)>,
    /// For each slab, by the side that is read. Each is made at its first use, since a small edit
    /// touches one slab of many.
    bind_groups: Arc<[PerSide<OnceLock<wgpu::BindGroup>>]>,
}

/// One run of a shader over one slab.
#[derive(Clone, Copy)]
pub struct Dispatch<'a> {
    pub shader: &'a BoundShader,
    pub slab: usize,
    /// The side that is bound as `SOURCE`.
    pub source: TextureSide,
    /// The value of the shader's dispatch uniform, if it has one.
    pub uniform: Option<&'a [u8]>,
    pub workgroups: Workgroups<'a>,
}

impl Textures {
    /// Binds a shader whose source is fixed. The board supplies the slab's geometry, both sides,
    /// the halo buffer, the marks, the lists and the dispatch uniform. `own_buffers` has the rest.
    pub fn bind(
        &self,
        shader: &ComputeShader<'_>,
        own_buffers: &[(u32, &wgpu::Buffer)],
    ) -> Result<BoundShader> {
        let pipeline = self.gpu.compute_pipeline(shader)?;
        Ok(self.bind_pipeline(pipeline, shader.bindings, own_buffers))
    }

    /// As `bind`, for a shader that the caller has compiled.
    pub fn bind_pipeline(
        &self,
        pipeline: wgpu::ComputePipeline,
        bindings: &'static [(u32, BindingKind)],
        own_buffers: &[(u32, &wgpu::Buffer)],
    ) -> BoundShader {
        let owned = |&(number, buffer): &(u32, &wgpu::Buffer)| (number, buffer.clone());
        BoundShader {
            pipeline,
            bindings,
            own_buffers: own_buffers.iter().map(owned).collect(),
            bind_groups: self.slabs.iter().map(|_| PerSide::default()).collect(),
        }
    }

    pub fn dispatch(&self, encoder: &mut GpuEncoder<'_>, dispatch: Dispatch<'_>) -> Result<()> {
        let Dispatch {
            shader,
            slab,
            source,
            uniform,
            workgroups,
        } = dispatch;
        let slot = shader.bind_groups[slab].get(source);
        let bind_group = match slot.get() {
            Some(bind_group) => bind_group,
            None => {
                let bind_group = self.bind_group(shader, slab, source)?;
                slot.get_or_init(|| bind_group)
            }
        };
        encoder.dispatch(&shader.pipeline, bind_group, uniform, workgroups);
        Ok(())
    }

    fn bind_group(
        &self,
        shader: &BoundShader,
        slab_index: usize,
        source: TextureSide,
    ) -> Result<wgpu::BindGroup> {
        let slab = &self.slabs[slab_index];
        let mut resources = Vec::new();
        for &(number, kind) in shader.bindings {
            let resource = match number {
                SLAB => slab.uniform.as_entire_binding(),
                SOURCE => slab.binding(source),
                OTHER_SIDE => slab.binding(source.other()),
                HALO_BUFFER => self.halo_buffers.get(source).as_entire_binding(),
                LISTS => self.lists.as_entire_binding(),
                MARKS => self.marks.as_entire_binding(),
                _ if kind == BindingKind::DynamicUniform => self.gpu.dispatch_uniforms.binding(),
                _ => continue,
            };
            resources.push((number, resource));
        }
        for (number, buffer) in &shader.own_buffers {
            resources.push((*number, buffer.as_entire_binding()));
        }
        let label = format!("slab {slab_index} from side {source:?}");
        let layout = shader.pipeline.get_bind_group_layout(0);
        self.gpu.bind_group(&label, &layout, resources)
    }
}
