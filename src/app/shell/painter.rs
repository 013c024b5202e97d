//! Puts a frame on the window's surface: the boards, and the panels over them.

use crate::engine::gpu::{Commands, Gpu};
use crate::life::{Error, ErrorKind, Result};
use crate::render::{BoardPass, Scene, begin_pass};
use egui::TextureId;
use egui::epaint::ImageDelta;
use egui::epaint::textures::TexturesDelta;
use glam::UVec2;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use wgpu::CurrentSurfaceTexture as Acquired;
use winit::window::Window;

/// Neither is an sRGB format: the palette's bytes and egui's are written as they are.
const FORMATS: [wgpu::TextureFormat; 2] = [
    wgpu::TextureFormat::Bgra8Unorm,
    wgpu::TextureFormat::Rgba8Unorm,
];

pub struct SurfacePainter {
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    /// The surface has been given `configuration`, and has not asked for a new one since.
    is_configured: bool,
    panels: egui_wgpu::Renderer,
    /// One for each pane of a comparison, since each keeps the counts of its own board.
    board_passes: [BoardPass; 2],
}

pub struct FrameContents<'a> {
    pub scenes: &'a [Scene],
    pub panels: &'a [egui::ClippedPrimitive],
    pub pixels_per_point: f32,
    pub background: egui::Color32,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Painted {
    Shown,
    /// The window is out of sight, and will ask when it is seen again.
    Hidden,
    TryAgain,
    /// The surface must be made anew.
    SurfaceLost,
}

impl SurfacePainter {
    /// A window can have only one surface, so any earlier painter must have been dropped.
    pub fn new(gpu: Gpu, window: &Arc<Window>, log: &TextureLog) -> Result<Self> {
        let cannot_draw = || Error::new(ErrorKind::Device, "it cannot draw to this display");
        let surface = gpu
            .instance
            .create_surface(window.clone())
            .map_err(|error| {
                log::warn!("the window has no surface: {error}");
                cannot_draw()
            })?;
        let configuration = choose_configuration(&gpu, &surface).ok_or_else(cannot_draw)?;
        let format = configuration.format;
        let panels = gpu.guarded(|| panel_renderer(&gpu, format, log))?;
        Ok(Self {
            board_passes: [BoardPass::new(&gpu, format), BoardPass::new(&gpu, format)],
            gpu,
            surface,
            configuration,
            is_configured: false,
            panels,
        })
    }

    /// Fails for the errors of this frame and for a lost device, but never for those of a board's
    /// engine.
    pub fn paint(
        &mut self,
        window: &Window,
        frame: &FrameContents<'_>,
        textures: &TexturesDelta,
    ) -> Result<Painted> {
        let gpu = self.gpu.clone();
        gpu.guarded(|| {
            for (&id, deltas) in &textures.set {
                for delta in deltas {
                    self.panels
                        .update_texture(&gpu.device, &gpu.queue, id, delta);
                }
            }
            let painted = self.present(window, frame);
            for id in &textures.free {
                self.panels.free_texture(id);
            }
            painted
        })?
    }

    fn present(&mut self, window: &Window, frame: &FrameContents<'_>) -> Result<Painted> {
        let longest_side = self.gpu.device.limits().max_texture_dimension_2d;
        let inner = window.inner_size();
        let size = UVec2::new(inner.width, inner.height).min(UVec2::splat(longest_side));
        if size.min_element() == 0 || window.is_minimized() == Some(true) {
            return Ok(Painted::Hidden);
        }
        if let Err(error) = self.configure(size) {
            log::warn!("the surface could not be configured: {error}");
            return Ok(Painted::SurfaceLost);
        }
        let output = match self.surface.get_current_texture() {
            Acquired::Success(output) => output,
            Acquired::Suboptimal(output) => {
                self.is_configured = false;
                output
            }
            Acquired::Occluded => return Ok(Painted::Hidden),
            Acquired::Timeout => return Ok(Painted::TryAgain),
            Acquired::Outdated => {
                self.is_configured = false;
                return Ok(Painted::TryAgain);
            }
            Acquired::Lost | Acquired::Validation => return Ok(Painted::SurfaceLost),
        };
        let texture = output.texture.clone();
        let target = texture.create_view(&wgpu::TextureViewDescriptor {
            label: Some("window"),
            ..Default::default()
        });
        let drawn = self.draw(frame, &target, size).and_then(|panels| {
            window.pre_present_notify();
            self.gpu.submit_and_present(panels, output)
        });
        // A lost device neither presents nor discards the texture, and a surface panics if it is
        // dropped while its texture is still acquired.
        if drawn.is_err() {
            texture.destroy();
        }
        drawn.map(|()| Painted::Shown)
    }

    /// Does nothing if the surface is ready for frames of this size.
    fn configure(&mut self, size: UVec2) -> Result<()> {
        let configured_size = UVec2::new(self.configuration.width, self.configuration.height);
        if self.is_configured && size == configured_size {
            return Ok(());
        }
        self.configuration.width = size.x;
        self.configuration.height = size.y;
        let gpu = &self.gpu;
        let configure = || self.surface.configure(&gpu.device, &self.configuration);
        let outcome = gpu.guarded(|| gpu.while_idle(configure));
        self.is_configured = outcome.is_ok();
        outcome
    }

    /// Submits the boards, and gives the commands that draw the panels over them.
    fn draw(
        &mut self,
        frame: &FrameContents<'_>,
        target: &wgpu::TextureView,
        size: UVec2,
    ) -> Result<Commands> {
        // The first pass clears the target, and the others draw over it.
        let mut clear = Some(clear_colour(frame.background));
        // During a resize, a scene may have been laid out for a larger window.
        let fits_target = |scene: &&Scene| (scene.corner + scene.size).cmple(size).all();
        let scenes = frame.scenes.iter().filter(fits_target);
        for (scene, pass) in scenes.zip(&mut self.board_passes) {
            pass.draw(scene, target, clear)?;
            clear = None;
        }

        let gpu = &self.gpu;
        let panels = &mut self.panels;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: size.into(),
            pixels_per_point: frame.pixels_per_point,
        };
        gpu.encode("panels", |encoder| {
            let uploads = encoder.outside_pass();
            let for_callbacks =
                panels.update_buffers(&gpu.device, &gpu.queue, uploads, frame.panels, &screen);
            debug_assert!(for_callbacks.is_empty(), "no panel has a paint callback");
            let mut pass = begin_pass(encoder, "panels", target, clear);
            panels.render(&mut pass, frame.panels, &screen);
            Ok(())
        })
    }
}

/// The size is a placeholder until the first frame. None if the adapter cannot draw to the surface.
fn choose_configuration(
    gpu: &Gpu,
    surface: &wgpu::Surface<'_>,
) -> Option<wgpu::SurfaceConfiguration> {
    let offered = surface.get_capabilities(&gpu.adapter).formats;
    let format = offered
        .into_iter()
        .find(|format| FORMATS.contains(format))?;
    Some(wgpu::SurfaceConfiguration {
        format,
        present_mode: wgpu::PresentMode::AutoVsync,
        ..surface.get_default_config(&gpu.adapter, 1, 1)?
    })
}

/// egui's renderer, holding every texture of the log.
fn panel_renderer(gpu: &Gpu, format: wgpu::TextureFormat, log: &TextureLog) -> egui_wgpu::Renderer {
    let options = egui_wgpu::RendererOptions {
        dithering: false,
        ..Default::default()
    };
    let mut renderer = egui_wgpu::Renderer::new(&gpu.device, format, options);
    for (id, delta) in log.deltas() {
        renderer.update_texture(&gpu.device, &gpu.queue, id, delta);
    }
    renderer
}

fn clear_colour(colour: egui::Color32) -> wgpu::Color {
    let [r, g, b, a] = colour.to_array().map(|channel| f64::from(channel) / 255.0);
    wgpu::Color { r, g, b, a }
}

/// Every upload to the panels' textures, so that a new device can be given them again.
#[derive(Default)]
pub struct TextureLog {
    /// For each texture, a whole image and then the patches made to it.
    deltas: FxHashMap<TextureId, Vec<ImageDelta>>,
}

impl TextureLog {
    pub fn record(&mut self, changes: &TexturesDelta) {
        for (&id, deltas) in &changes.set {
            for delta in deltas {
                self.add(id, delta.clone());
            }
        }
        for id in &changes.free {
            self.deltas.remove(id);
        }
    }

    fn add(&mut self, id: TextureId, delta: ImageDelta) {
        let deltas = self.deltas.entry(id).or_default();
        if delta.is_whole() {
            deltas.clear();
        }
        deltas.push(delta);
    }

    /// Each texture's uploads are in order.
    fn deltas(&self) -> impl Iterator<Item = (TextureId, &ImageDelta)> {
        self.deltas
            .iter()
            .flat_map(|(&id, deltas)| deltas.iter().map(move |delta| (id, delta)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use egui::{Color32, ColorImage, TextureOptions};

    #[test]
    fn a_whole_image_replaces_all_that_was_logged_before_it() {
        let image = || ColorImage::filled([2, 2], Color32::RED);
        let whole = || ImageDelta::full(image(), TextureOptions::LINEAR);
        let patch = || ImageDelta::partial([1, 0], image(), TextureOptions::LINEAR);
        let mut log = TextureLog::default();
        for delta in [whole(), patch(), patch(), whole(), patch()] {
            log.add(TextureId::default(), delta);
        }
        let places: Vec<_> = log.deltas().map(|(_, delta)| delta.pos).collect();
        assert_eq!(places, [None, Some([1, 0])]);
    }
}
