//! The render pipelines of shaders/board.wgsl, each compiled when it is first wanted.

use super::lattice::Lattice;
use crate::engine::gpu::{BindingKind, Gpu};
use crate::life::{Result, Topology};
use rustc_hash::FxHashMap;

/// What the shader is compiled for. Each pixel is quicker without the code for other
/// kinds of edges.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Geometry {
    lattice: Lattice,
    /// The name of a constant of the shader.
    edges: &'static str,
}

impl Geometry {
    pub const PLAIN: Self = Self::of(Lattice::Squares, Topology::Plane);

    pub const fn of(lattice: Lattice, topology: Topology) -> Self {
        let edges = match topology {
            Topology::Plane | Topology::Tube(_) => "EDGES_NONE",
            Topology::Dead(_) | Topology::Surface(_) => "EDGES_DEAD",
            Topology::Wrap(_) => "EDGES_WRAP",
        };
        Self { lattice, edges }
    }

    /// `has_buffers` is false on a device that has no storage buffers.
    pub fn source(self, has_buffers: bool) -> String {
        let Self { lattice, edges } = self;
        let shows_hexagons = lattice == Lattice::Hexagons;
        let constants =
            format!("const SHOWS_HEXAGONS = {shows_hexagons};\nconst EDGES = {edges};\n");
        let counts = if has_buffers {
            shader!("counts_in_buffer")
        } else {
            shader!("counts_in_texture")
        };
        constants + counts + concat!(shader!("layout"), shader!("board"))
    }
}

/// A square of the blur has 256 cells, so a byte loses next to nothing.
pub const BLUR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;

// The shader's bindings.
pub const FRAME: u32 = 0;
pub const SLAB: u32 = 1;
pub const CELLS: u32 = 2;
pub const COUNTS: u32 = 3;
pub const BLUR: u32 = 4;
pub const BILINEAR: u32 = 5;

/// A fragment shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shading {
    FromCells,
    FromCounts,
    /// Into the texture that `FromMidway` reads.
    BlurCounts,
    FromMidway,
    FromAfar,
    WithGlows,
    WithActivity,
    FromStates,
    StatesFromAfar,
}

impl Shading {
    pub fn entry_point(self) -> &'static str {
        match self {
            Self::FromCells => "from_cells",
            Self::FromCounts => "from_counts",
            Self::BlurCounts => "blur_counts",
            Self::FromMidway => "from_midway",
            Self::FromAfar => "from_afar",
            Self::WithGlows => "with_glows",
            Self::WithActivity => "with_activity",
            Self::FromStates => "from_states",
            Self::StatesFromAfar => "states_from_afar",
        }
    }

    fn bindings(self, has_buffers: bool) -> Vec<(u32, BindingKind)> {
        let frame = (FRAME, BindingKind::Uniform);
        let counts = if has_buffers {
            (COUNTS, BindingKind::ReadOnlyStorage)
        } else {
            (COUNTS, BindingKind::InputTexture)
        };
        match self {
            Self::FromCells => vec![
                frame,
                (SLAB, BindingKind::Uniform),
                (CELLS, BindingKind::InputTexture),
            ],
            Self::FromMidway => vec![
                frame,
                counts,
                (BLUR, BindingKind::SampledTexture),
                (BILINEAR, BindingKind::Sampler),
            ],
            Self::FromCounts
            | Self::BlurCounts
            | Self::FromAfar
            | Self::WithGlows
            | Self::FromStates
            | Self::StatesFromAfar
            | Self::WithActivity => vec![frame, counts],
        }
    }
}

pub struct BoardPipelines {
    format: wgpu::TextureFormat,
    modules: FxHashMap<Geometry, wgpu::ShaderModule>,
    compiled: FxHashMap<(Shading, Geometry), wgpu::RenderPipeline>,
}

impl BoardPipelines {
    pub fn new(format: wgpu::TextureFormat) -> Self {
        Self {
            format,
            modules: FxHashMap::default(),
            compiled: FxHashMap::default(),
        }
    }

    pub fn get(
        &mut self,
        gpu: &Gpu,
        shading: Shading,
        geometry: Geometry,
    ) -> Result<wgpu::RenderPipeline> {
        if let Some(pipeline) = self.compiled.get(&(shading, geometry)) {
            return Ok(pipeline.clone());
        }
        let label = shading.entry_point();
        let module = self.module(gpu, geometry)?;
        let stage = wgpu::ShaderStages::FRAGMENT;
        let bindings =
            gpu.bind_group_layout(label, stage, &shading.bindings(gpu.profile.can_compute))?;
        let pipeline = gpu.guarded(|| self.compile(&gpu.device, &module, &bindings, shading))?;
        log::debug!("compiled '{label}'");
        self.compiled.insert((shading, geometry), pipeline.clone());
        Ok(pipeline)
    }

    fn module(&mut self, gpu: &Gpu, geometry: Geometry) -> Result<wgpu::ShaderModule> {
        if let Some(module) = self.modules.get(&geometry) {
            return Ok(module.clone());
        }
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some("board"),
            source: wgpu::ShaderSource::Wgsl(geometry.source(gpu.profile.can_compute).into()),
        };
        let module = gpu.guarded(|| gpu.device.create_shader_module(descriptor))?;
        self.modules.insert(geometry, module.clone());
        Ok(module)
    }

    fn compile(
        &self,
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        bindings: &wgpu::BindGroupLayout,
        shading: Shading,
    ) -> wgpu::RenderPipeline {
        let label = Some(shading.entry_point());
        let format = match shading {
            Shading::BlurCounts => BLUR_FORMAT,
            _ => self.format,
        };
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(bindings)],
            ..Default::default()
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("cover_view"),
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(shading.entry_point()),
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                targets: &[Some(format.into())],
            }),
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: None,
            multisample: wgpu::MultisampleState::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}
