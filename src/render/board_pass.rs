//! The render pass that draws a board into any texture.

use super::Scene;
use crate::engine::gpu::{Gpu, Textures};
use crate::engine::{BlockRect, DensityMap, Layer, View};
use crate::life::{Cell, Rect, Result};
use std::sync::{Arc, Weak};

/// What the pass's own buffer of counts holds, so that it is filled only when that changes.
enum Held {
    Nothing,
    Map(Weak<DensityMap>),
    Counted(Weak<Textures>, u64, BlockRect),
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
        let shader = gpu
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("board"),
                source: wgpu::ShaderSource::Wgsl(Self::SOURCE.into()),
            });
        Self {
            gpu: gpu.clone(),
            format,
            shader,
            pipelines: Vec::new(),
            counts: gpu.storage(16),
            held: Held::Nothing,
        }
    }

    /// Draws over part of `target`, in a submission of its own.
    pub fn draw(
        &mut self,
        scene: &Scene,
        target: &wgpu::TextureView,
        clear: Option<wgpu::Color>,
    ) -> Result<()> {
        let mut encoder = self.gpu.encoder();
        let nothing = BlockRect {
            level: scene.camera.level(scene.pixels_per_point),
            blocks: Rect::at(Cell::default(), 0, 0),
        };
        // Held until the submission, so that the engine cannot write over the side being drawn.
        let mut lock = None;
        let (entry, frame, sources) = match &scene.view {
            View::Device(textures)
                if textures.gpu.device == self.gpu.device && !textures.gpu.is_lost() =>
            {
                let front = lock.insert(textures.front.lock());
                let visible = scene.camera.visible(scene.points());
                match (
                    textures.pyramid_level(nothing.level),
                    &front.pyramid,
                    BlockRect::over(scene.topology, visible, nothing.level),
                ) {
                    (_, _, Some(window)) if nothing.level == 0 => {
                        let pieces = window.pieces(scene.topology);
                        let in_view = |top: u32, rows: u32| {
                            pieces.iter().any(|(piece, _)| {
                                piece.top < i64::from(top + rows) && piece.bottom > top.into()
                            })
                        };
                        let slabs = textures
                            .slabs
                            .iter()
                            .filter(|slab| in_view(slab.shape.top, slab.shape.rows));
                        let sources = slabs.map(|slab| {
                            vec![
                                (1, slab.uniform.as_entire_binding()),
                                (
                                    2,
                                    wgpu::BindingResource::TextureView(&slab.sides[front.side]),
                                ),
                            ]
                        });
                        (
                            "from_cells",
                            scene.frame(nothing, 0, false),
                            Source::Slabs(sources.collect()),
                        )
                    }
                    (Some(kept), Some(pyramid), _) => (
                        "from_counts",
                        scene.frame(
                            BlockRect::whole(scene.topology, kept.level),
                            kept.start,
                            false,
                        ),
                        Source::Counts(pyramid.clone()),
                    ),
                    (None, _, Some(window)) => {
                        let window =
                            self.count(textures, front.version, front.side, window, &mut encoder)?;
                        (
                            "from_counts",
                            scene.frame(window, 0, false),
                            Source::Counts(self.counts.clone()),
                        )
                    }
                    _ => (
                        "from_counts",
                        scene.frame(nothing, 0, false),
                        Source::Counts(self.counts.clone()),
                    ),
                }
            }
            View::Blocks(map) => {
                self.upload(map);
                let entry = if map.changes.is_some() {
                    "with_activity"
                } else {
                    "from_counts"
                };
                (
                    entry,
                    scene.frame(map.window, 0, map.changes.is_some()),
                    Source::Counts(self.counts.clone()),
                )
            }
            _ => (
                "from_counts",
                scene.frame(nothing, 0, false),
                Source::Counts(self.counts.clone()),
            ),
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
                    resources
                        .into_iter()
                        .chain([(0, frame.as_entire_binding())]),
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
            for (index, counts) in [Some(&map.counts), map.changes.as_ref()]
                .into_iter()
                .flatten()
                .enumerate()
            {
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
        window: BlockRect,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<BlockRect> {
        if let Held::Counted(board, counted_version, counted) = &self.held
            && board.as_ptr() == Arc::as_ptr(textures)
            && *counted_version == version
            && counted.covers(window, textures.layout.topology)
        {
            return Ok(*counted);
        }
        self.reserve(window.block_count());
        for sweep in textures.window_sweeps(window, Layer::Cells, side, &self.counts) {
            sweep.encode(
                textures,
                encoder,
                sweep.uniform.first_row..sweep.uniform.end_row,
            )?;
        }
        self.held = Held::Counted(Arc::downgrade(textures), version, window);
        Ok(window)
    }

    fn pipeline(&mut self, entry: &'static str) -> wgpu::RenderPipeline {
        if let Some((_, known)) = self.pipelines.iter().find(|known| known.0 == entry) {
            return known.clone();
        }
        let (module, compilation_options) =
            (&self.shader, wgpu::PipelineCompilationOptions::default);
        let pipeline = self
            .gpu
            .device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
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
    let ops = wgpu::Operations {
        load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
        store: wgpu::StoreOp::Store,
    };
    let attachment = wgpu::RenderPassColorAttachment {
        view: target,
        depth_slice: None,
        resolve_target: None,
        ops,
    };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        })
        .forget_lifetime()
}
