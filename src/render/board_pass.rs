//! The render pass that draws a board into any texture.

use super::blur::BLUR_LEVEL;
use super::board_pipelines::{
    BILINEAR, BLUR, BLUR_FORMAT, BoardPipelines, CELLS, COUNTS, FRAME, Geometry, SLAB, Shading,
};
use super::counts::{Counts, CountsCache};
use super::scene::{Counted, Scene, SecondLayer};
use crate::engine::gpu::{Front, Gpu, GpuEncoder, Slab, Textures};
use crate::engine::{BlockRect, View};
use crate::life::Result;
use glam::UVec2;
use std::sync::Arc;

const LABEL: &str = "board";

/// What a frame is drawn from.
enum FrameSource<'a> {
    /// The board's own texels, in one draw for each slab.
    Cells {
        slabs: Vec<&'a Slab>,
        front: &'a Front,
    },
    Counts {
        counts: Counts,
        counted: Counted,
    },
}

impl FrameSource<'_> {
    fn shading(&self) -> Shading {
        let Self::Counts { counted, .. } = self else {
            return Shading::FromCells;
        };
        match counted.second_layer {
            Some(SecondLayer::Changes) => Shading::WithActivity,
            Some(SecondLayer::Glows) => Shading::WithGlows,
            Some(SecondLayer::States) => Shading::FromStates,
            Some(SecondLayer::Live) => Shading::StatesFromAfar,
            None if counted.blocks.block_count() == 0 => Shading::FromCounts,
            None => match counted.blocks.level {
                0 => Shading::FromCounts,
                1..BLUR_LEVEL => Shading::FromMidway,
                _ => Shading::FromAfar,
            },
        }
    }

    fn counted(&self) -> Counted {
        match self {
            Self::Cells { .. } => Counted::nothing(0),
            Self::Counts { counted, .. } => *counted,
        }
    }

    /// For each draw, its bindings besides the frame's uniform.
    fn draws(&self) -> Vec<Vec<(u32, wgpu::BindingResource<'_>)>> {
        match self {
            Self::Cells { slabs, front } => slabs
                .iter()
                .map(|slab| {
                    let geometry = slab.uniform.as_entire_binding();
                    vec![(SLAB, geometry), (CELLS, slab.binding(front.side))]
                })
                .collect(),
            Self::Counts { counts, .. } => vec![vec![(COUNTS, counts.binding())]],
        }
    }
}

pub struct BoardPass {
    gpu: Gpu,
    pipelines: BoardPipelines,
    counts: CountsCache,
    blur: Option<BlurTexture>,
}

impl BoardPass {
    #[cfg(feature = "internals")]
    pub fn sources() -> [String; 2] {
        let torus = crate::life::Topology::Wrap(crate::life::Size::square(1));
        [
            Geometry::PLAIN.source(false),
            Geometry::of(super::lattice::Lattice::Hexagons, torus).source(true),
        ]
    }

    /// `format` must not be an sRGB one: the palette's bytes are written as they are.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        debug_assert!(!format.is_srgb());
        Self {
            gpu: gpu.clone(),
            pipelines: BoardPipelines::new(format),
            counts: CountsCache::default(),
            blur: None,
        }
    }

    /// Draws over part of `target`, in a submission of its own. With `clear`, all of the target is
    /// first filled with that colour.
    pub fn draw(
        &mut self,
        scene: &Scene,
        target: &wgpu::TextureView,
        clear: Option<wgpu::Color>,
    ) -> Result<()> {
        let gpu = self.gpu.clone();
        // After a loss, a board that is still on the old device is drawn as empty.
        let textures = match &scene.view {
            View::Device(textures) if textures.gpu.is_same_device(&gpu) => Some(textures),
            View::Device(_) | View::Blocks(_) | View::Empty => None,
        };
        // Held until the submission, so that the engine cannot write over the side being drawn.
        let front = textures.map(|textures| textures.front.lock());
        let submitted = gpu.encode_and_submit(LABEL, |encoder| {
            let source = match textures.zip(front.as_deref()) {
                Some((textures, front)) => {
                    self.source_on_device(scene, textures, front, encoder)?
                }
                None => self.source_on_host(scene)?,
            };
            self.encode_draws(scene, &source, encoder, target, clear)
        });
        drop(front);
        if let Err(error) = submitted {
            self.counts.forget();
            return Err(error);
        }
        Ok(())
    }

    /// Close up, a board is drawn from its texels, and from afar from its pyramid. Between the two,
    /// the blocks in view are counted as a part of this frame.
    fn source_on_device<'a>(
        &mut self,
        scene: &Scene,
        textures: &'a Arc<Textures>,
        front: &'a Front,
        encoder: &mut GpuEncoder<'_>,
    ) -> Result<FrameSource<'a>> {
        if let Some(level) = textures.layout.pyramid_level(scene.level()) {
            // The engine builds the pyramid when it is first asked for such a view.
            let Some(pyramid) = &front.pyramid else {
                return self.empty_source(scene);
            };
            let counted = Counted {
                start: level.start,
                ..Counted::live(BlockRect::whole(scene.topology, level.level))
            };
            let counts = Counts::Buffer(pyramid.clone());
            return Ok(FrameSource::Counts { counts, counted });
        }
        let Some(in_view) = scene.blocks_in_view() else {
            return self.empty_source(scene);
        };
        if in_view.level == 0 {
            let slabs = slabs_holding(textures, in_view, scene);
            return Ok(FrameSource::Cells { slabs, front });
        }
        let blocks = self.counts.count(textures, front, in_view, encoder)?;
        self.own_counts(Counted::live(blocks))
    }

    fn source_on_host(&mut self, scene: &Scene) -> Result<FrameSource<'static>> {
        let View::Blocks(map) = &scene.view else {
            return self.empty_source(scene);
        };
        let layers = [
            (SecondLayer::States, map.states.as_deref()),
            (SecondLayer::Live, map.live.as_deref()),
            (SecondLayer::Changes, map.changes.as_deref()),
            (SecondLayer::Glows, scene.glows.as_deref()),
        ];
        let mut present = layers
            .into_iter()
            .filter_map(|(layer, values)| Some((layer, values?)));
        let (second_layer, values) = present.next().unzip();
        self.counts
            .upload(&self.gpu, map, values.unwrap_or_default())?;
        self.own_counts(Counted {
            second_layer,
            ..Counted::live(map.region)
        })
    }

    /// The grid and the edges are drawn even when there are no cells to show.
    fn empty_source(&mut self, scene: &Scene) -> Result<FrameSource<'static>> {
        self.own_counts(Counted::nothing(scene.level()))
    }

    fn own_counts(&mut self, counted: Counted) -> Result<FrameSource<'static>> {
        let block_count = counted.blocks.block_count();
        let counts = self.counts.with_room_for(&self.gpu, block_count)?;
        Ok(FrameSource::Counts { counts, counted })
    }

    fn encode_draws(
        &mut self,
        scene: &Scene,
        source: &FrameSource<'_>,
        encoder: &mut GpuEncoder<'_>,
        target: &wgpu::TextureView,
        clear: Option<wgpu::Color>,
    ) -> Result<()> {
        let frame = scene.frame(source.counted());
        let uniform = self
            .gpu
            .uniform_buffer("board frame", bytemuck::bytes_of(&frame))?;
        let mut resources = vec![(FRAME, uniform.as_entire_binding())];

        let shading = source.shading();
        let old_blur = self.blur.take();
        let mut blur = None;
        if shading == Shading::FromMidway {
            let size = source.counted().blur_size();
            let blur = blur.insert(BlurTexture::with_size(&self.gpu, size, old_blur)?);
            let clear = Some(wgpu::Color::BLACK);
            let pass = begin_pass(encoder, "blur", &blur.view, clear);
            self.fill(
                pass,
                Shading::BlurCounts,
                Geometry::PLAIN,
                source,
                &resources,
            )?;
            resources.push((BLUR, wgpu::BindingResource::TextureView(&blur.view)));
            resources.push((BILINEAR, wgpu::BindingResource::Sampler(&blur.sampler)));
        }

        let mut pass = begin_pass(encoder, LABEL, target, clear);
        pass.set_scissor_rect(scene.corner.x, scene.corner.y, scene.size.x, scene.size.y);
        self.fill(
            pass,
            shading,
            Geometry::of(scene.lattice(), scene.topology),
            source,
            &resources,
        )?;
        self.blur = blur;
        Ok(())
    }

    /// Shades every pixel of a pass. `shared` are the bindings besides the source's own.
    fn fill(
        &mut self,
        mut pass: wgpu::RenderPass<'_>,
        shading: Shading,
        geometry: Geometry,
        source: &FrameSource<'_>,
        shared: &[(u32, wgpu::BindingResource<'_>)],
    ) -> Result<()> {
        let pipeline = self.pipelines.get(&self.gpu, shading, geometry)?;
        let layout = pipeline.get_bind_group_layout(0);
        pass.set_pipeline(&pipeline);
        for mut resources in source.draws() {
            resources.extend_from_slice(shared);
            pass.set_bind_group(0, &self.gpu.bind_group(LABEL, &layout, resources)?, &[]);
            pass.draw(0..3, 0..1);
        }
        Ok(())
    }
}

/// The slabs that hold any of these cells, which are blocks of level 0.
fn slabs_holding<'a>(textures: &'a Textures, cells: BlockRect, scene: &Scene) -> Vec<&'a Slab> {
    let pieces = cells.pieces(scene.topology);
    let holds_a_piece = |slab: &&Slab| {
        pieces.iter().any(|piece| {
            let rows = piece.blocks.top as u32..piece.blocks.bottom as u32;
            slab.geometry.overlaps(&rows)
        })
    };
    textures.slabs.iter().filter(holds_a_piece).collect()
}

/// A pass that draws over what `target` holds, or over a colour.
pub fn begin_pass(
    encoder: &mut GpuEncoder<'_>,
    label: &str,
    target: &wgpu::TextureView,
    clear: Option<wgpu::Color>,
) -> wgpu::RenderPass<'static> {
    let load = match clear {
        Some(colour) => wgpu::LoadOp::Clear(colour),
        None => wgpu::LoadOp::Load,
    };
    let store = wgpu::StoreOp::Store;
    let attachment = wgpu::RenderPassColorAttachment {
        view: target,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load, store },
    };
    let pass = encoder
        .outside_pass()
        .begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
    // egui's renderer takes only a pass that borrows nothing.
    pass.forget_lifetime()
}

/// The small texture that holds the density of each square in view; see `blur.rs`. A sampler blends
/// the squares more cheaply than the shader could.
struct BlurTexture {
    view: wgpu::TextureView,
    sampler: wgpu::Sampler,
    size: UVec2,
}

impl BlurTexture {
    /// Keeps the `old` one if it has that size.
    fn with_size(gpu: &Gpu, size: UVec2, old: Option<Self>) -> Result<Self> {
        if let Some(old) = old.filter(|old| old.size == size) {
            return Ok(old);
        }
        let extent = wgpu::Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        };
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let bilinear = wgpu::SamplerDescriptor {
            label: Some("blur"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        Ok(Self {
            view: gpu.texture("blur", extent, BLUR_FORMAT, usage)?,
            sampler: gpu.guarded(|| gpu.device.create_sampler(&bilinear))?,
            size,
        })
    }
}
