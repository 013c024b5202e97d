//! The render pass that draws a board into any texture.

use super::palette::{Colour, distance};
use super::{Camera, Palette};
use crate::engine::gpu::{Gpu, Textures};
use crate::engine::{DensityMap, Layer, View, Window};
use crate::life::{Cell, Edges, Rect, Result, Topology};
use glam::{DVec2, UVec2};
use std::sync::{Arc, Weak};

/// One board to draw.
#[derive(Clone)]
pub struct Scene {
    pub view: View,
    pub topology: Topology,
    pub camera: Camera,
    pub palette: Palette,
    pub shows_grid: bool,
    /// The part of the target to fill, in pixels.
    pub corner: UVec2,
    pub size: UVec2,
    pub pixels_per_point: f64,
}

/// Mirrors `Frame` in shaders/board.wgsl.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Frame {
    base: [i32; 2],
    start: [f32; 2],
    corner: [f32; 2],
    end: [f32; 2],
    size: [f32; 2],
    blocks: [i32; 2],
    window_start: [i32; 2],
    window_size: [i32; 2],
    home: [f32; 4],
    blocks_per_pixel: f32,
    per_cell: f32,
    distance: f32,
    grid_strength: f32,
    copy_dimming: f32,
    edges: u32,
    counts_start: i32,
    changes_start: i32,
    colours: [[f32; 4]; 6],
}

impl Scene {
    fn points(&self) -> DVec2 {
        self.size.as_dvec2() / self.pixels_per_point
    }

    fn frame(&self, window: Window, counts_start: u32, with_activity: bool) -> Frame {
        let Self { topology, camera, palette, .. } = *self;
        let (level, anchor, area) = (window.level, Window::anchor(topology), topology.area());
        let (block, cell_pixels) = (f64::from(level).exp2(), camera.points_per_cell() * self.pixels_per_point);
        let (first, fraction) = camera.locate(-self.points() / 2.0);
        let first = topology.locate(first).unwrap_or(first).offset(-anchor.x, -anchor.y);
        let pair = |cell: Cell| [cell.x, cell.y];
        let small = |value: i64| value.clamp(-(1 << 30), i32::MAX.into()) as i32;
        let (base, board) = (pair(first).map(|at| at >> level), [area.width(), area.height()]);
        // On the plane only the window gives small numbers to count from.
        let zero = if topology == Topology::Plane { pair(window.blocks.corner()) } else { [0; 2] };
        let on_screen = |cell: Cell| {
            (self.corner.as_dvec2() + self.size.as_dvec2() / 2.0 + camera.offset_of(cell) * self.pixels_per_point)
                .as_vec2()
        };
        let colour = |[red, green, blue]: Colour| [red, green, blue, 255].map(|channel| f32::from(channel) / 255.0);
        Frame {
            base: [0, 1].map(|axis| small(base[axis] - zero[axis])),
            start: [0, 1]
                .map(|axis| (((pair(first)[axis] - (base[axis] << level)) as f64 + fraction[axis]) / block) as f32),
            corner: self.corner.as_vec2().into(),
            end: [0, 1].map(|axis| (board[axis].saturating_sub(base[axis] << level) as f64 / block) as f32),
            size: board.map(|cells| (cells as f64 / block) as f32),
            blocks: board
                .map(|cells| if topology == Topology::Plane { i32::MAX } else { small(((cells - 1) >> level) + 1) }),
            window_start: [0, 1].map(|axis| small(pair(window.blocks.corner())[axis] - zero[axis])),
            window_size: [window.blocks.width(), window.blocks.height()].map(small),
            home: bytemuck::cast(
                [area.corner(), Cell::new(area.right, area.bottom)].map(|cell| on_screen(cell).to_array()),
            ),
            blocks_per_pixel: (cell_pixels * block).recip() as f32,
            per_cell: (block * block).recip() as f32,
            distance: distance(cell_pixels.recip()),
            grid_strength: if self.shows_grid && level == 0 {
                ((camera.points_per_cell() - 5.0) / 7.0).clamp(0.0, 1.0) as f32
            } else {
                0.0
            },
            copy_dimming: if topology.wraps() {
                0.62 * camera.copy_dimming(topology, self.points()) as f32
            } else {
                0.0
            },
            edges: match topology.edges() {
                Edges::None => 0,
                Edges::Dead => 1,
                Edges::Wrap => 2,
            },
            counts_start: counts_start as i32,
            changes_start: if with_activity { window.block_count() as i32 } else { 0 },
            colours: [
                palette.dead,
                if with_activity { palette.still } else { palette.live },
                palette.grid,
                palette.edge,
                palette.outside,
                palette.changing,
            ]
            .map(colour),
        }
    }
}

/// What the pass's own buffer of counts holds, so that it is filled only when that changes.
enum Held {
    Nothing,
    Map(Weak<DensityMap>),
    Counted(Weak<Textures>, u64, Window),
}

pub struct BoardPass {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    shader: wgpu::ShaderModule,
    pipelines: Vec<(&'static str, wgpu::RenderPipeline)>,
    counts: wgpu::Buffer,
    held: Held,
}

impl BoardPass {
    pub const SOURCE: &str = concat!(shader!("layout"), shader!("board"));

    /// `format` must not be an sRGB one: the palette's bytes are written as they are.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let shader = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("board"),
            source: wgpu::ShaderSource::Wgsl(Self::SOURCE.into()),
        });
        Self { gpu: gpu.clone(), format, shader, pipelines: Vec::new(), counts: gpu.storage(16), held: Held::Nothing }
    }

    /// Draws over part of `target`, in a submission of its own.
    pub fn draw(&mut self, scene: &Scene, target: &wgpu::TextureView, clear: Option<wgpu::Color>) -> Result<()> {
        let mut encoder = self.gpu.encoder();
        let nothing =
            Window { level: scene.camera.level(scene.pixels_per_point), blocks: Rect::at(Cell::default(), 0, 0) };
        // Held until the submission, so that the engine cannot write over the side being drawn.
        let mut lock = None;
        let (entry, frame, sources) = match &scene.view {
            View::Device(textures) if textures.gpu.device == self.gpu.device && !textures.gpu.is_lost() => {
                let front = lock.insert(textures.front.lock());
                let visible = scene.camera.visible(scene.points());
                match (
                    textures.pyramid_level(nothing.level),
                    &front.pyramid,
                    Window::over(scene.topology, visible, nothing.level),
                ) {
                    (_, _, Some(window)) if nothing.level == 0 => {
                        let pieces = window.pieces(scene.topology);
                        let in_view = |top: u32, rows: u32| {
                            pieces
                                .iter()
                                .any(|(piece, _)| piece.top < i64::from(top + rows) && piece.bottom > top.into())
                        };
                        let slabs = textures.slabs.iter().filter(|slab| in_view(slab.shape.top, slab.shape.rows));
                        let sources = slabs.map(|slab| {
                            vec![
                                (1, slab.uniform.as_entire_binding()),
                                (2, wgpu::BindingResource::TextureView(&slab.sides[front.side])),
                            ]
                        });
                        ("from_cells", scene.frame(nothing, 0, false), Source::Slabs(sources.collect()))
                    }
                    (Some(kept), Some(pyramid), _) => (
                        "from_counts",
                        scene.frame(Window::whole(scene.topology, kept.level), kept.start, false),
                        Source::Counts(pyramid.clone()),
                    ),
                    (None, _, Some(window)) => {
                        let window = self.count(textures, front.version, front.side, window, &mut encoder)?;
                        ("from_counts", scene.frame(window, 0, false), Source::Counts(self.counts.clone()))
                    }
                    _ => ("from_counts", scene.frame(nothing, 0, false), Source::Counts(self.counts.clone())),
                }
            }
            View::Blocks(map) => {
                self.upload(map);
                let entry = if map.changes.is_some() { "with_activity" } else { "from_counts" };
                (entry, scene.frame(map.window, 0, map.changes.is_some()), Source::Counts(self.counts.clone()))
            }
            _ => ("from_counts", scene.frame(nothing, 0, false), Source::Counts(self.counts.clone())),
        };

        let (pipeline, frame) = (self.pipeline(entry), self.gpu.uniform(&frame));
        let mut pass = begin_pass(&mut encoder, target, clear);
        pass.set_pipeline(&pipeline);
        pass.set_scissor_rect(scene.corner.x, scene.corner.y, scene.size.x, scene.size.y);
        let draws = match &sources {
            Source::Slabs(slabs) => slabs.clone(),
            Source::Counts(counts) => vec![vec![(3, counts.as_entire_binding())]],
        };
        for resources in draws {
            pass.set_bind_group(
                0,
                &self.gpu.bind(
                    &pipeline.get_bind_group_layout(0),
                    resources.into_iter().chain([(0, frame.as_entire_binding())]),
                ),
                &[],
            );
            pass.draw(0..3, 0..1);
        }
        drop(pass);
        self.gpu.submit([encoder.finish()]);
        drop(lock);
        Ok(())
    }

    fn reserve(&mut self, counts: usize) {
        if self.counts.size() < 4 * counts as u64 {
            self.counts = self.gpu.storage(4 * counts as u64);
        }
    }

    fn upload(&mut self, map: &Arc<DensityMap>) {
        if !matches!(&self.held, Held::Map(held) if held.as_ptr() == Arc::as_ptr(map)) {
            self.reserve(2 * map.counts.len());
            for (index, counts) in [Some(&map.counts), map.changes.as_ref()].into_iter().flatten().enumerate() {
                self.gpu.queue.write_buffer(
                    &self.counts,
                    (index * 4 * counts.len()) as u64,
                    bytemuck::cast_slice(counts),
                );
            }
            self.held = Held::Map(Arc::downgrade(map));
        }
    }

    /// Counts the blocks in view from the board's cells, and gives the window that the buffer holds.
    fn count(
        &mut self,
        textures: &Arc<Textures>,
        version: u64,
        side: usize,
        window: Window,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<Window> {
        if let Held::Counted(board, counted_version, counted) = &self.held
            && board.as_ptr() == Arc::as_ptr(textures)
            && *counted_version == version
            && counted.covers(window, textures.layout.topology)
        {
            return Ok(*counted);
        }
        self.reserve(window.block_count());
        for sweep in textures.window_sweeps(window, Layer::Cells, side, &self.counts) {
            sweep.encode(textures, encoder, sweep.uniform.first_row..sweep.uniform.end_row)?;
        }
        self.held = Held::Counted(Arc::downgrade(textures), version, window);
        Ok(window)
    }

    fn pipeline(&mut self, entry: &'static str) -> wgpu::RenderPipeline {
        if let Some((_, known)) = self.pipelines.iter().find(|known| known.0 == entry) {
            return known.clone();
        }
        let (module, compilation_options) = (&self.shader, wgpu::PipelineCompilationOptions::default);
        let pipeline = self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("cover_view"),
                compilation_options: compilation_options(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: compilation_options(),
                targets: &[Some(self.format.into())],
            }),
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: None,
            multisample: wgpu::MultisampleState::default(),
            multiview_mask: None,
            cache: None,
        });
        self.pipelines.push((entry, pipeline.clone()));
        pipeline
    }
}

enum Source<'a> {
    Slabs(Vec<Vec<(u32, wgpu::BindingResource<'a>)>>),
    Counts(wgpu::Buffer),
}

/// A pass that draws over what `target` holds, or over a colour.
pub fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    clear: Option<wgpu::Color>,
) -> wgpu::RenderPass<'static> {
    let ops =
        wgpu::Operations { load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear), store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() })
        .forget_lifetime()
}
