//! Puts a frame on the window's surface: the boards, and the panels over them.

use crate::engine::gpu::{Gpu, NO_ADAPTER};
use crate::life::{Error, ErrorKind, Result};
use crate::render::{BoardPass, Scene, begin_pass};
use egui::epaint::{ImageDelta, textures::TexturesDelta};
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

/// Everything that has gone into the panels' textures, so that a new device can be given it again.
#[derive(Default)]
pub struct TextureLog {
    /// For each texture, a whole image and then the patches made to it.
    deltas: FxHashMap<egui::TextureId, Vec<ImageDelta>>,
}

impl TextureLog {
    fn record(&mut self, id: egui::TextureId, delta: ImageDelta) {
        let deltas = self.deltas.entry(id).or_default();
        if delta.is_whole() {
            deltas.clear();
        }
        deltas.push(delta);
    }
}

pub struct Painter {
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    /// The surface has been given `configuration`, and has not asked for a new one since.
    is_configured: bool,
    panels: egui_wgpu::Renderer,
    /// One for each pane of a comparison, since each keeps the counts of its own board.
    boards: [BoardPass; 2],
}

pub struct Frame<'a> {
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

pub fn create_surface(
    instance: &wgpu::Instance,
    window: &Arc<Window>,
) -> Result<wgpu::Surface<'static>> {
    match instance.create_surface(window.clone()) {
        Ok(surface) => Ok(surface),
        Err(error) => {
            log::warn!("the window has no surface: {error}");
            Err(Error::new(ErrorKind::Device, NO_ADAPTER))
        }
    }
}

impl Painter {
    /// A lost device is no error here. The first frame reports it, where the window can recover.
    pub fn new(gpu: Gpu, surface: wgpu::Surface<'static>, log: &TextureLog) -> Result<Self> {
        let Some(configuration) = choose_configuration(&gpu, &surface) else {
            let message = format!("{} cannot draw to this display", gpu.name());
            return Err(Error::new(ErrorKind::Device, message));
        };
        let format = configuration.format;
        let (panels, outcome) = gpu.attempt(|| panel_renderer(&gpu, format, log));
        if !gpu.is_lost() {
            outcome?;
        }
        Ok(Self {
            boards: [BoardPass::new(&gpu, format), BoardPass::new(&gpu, format)],
            gpu,
            surface,
            configuration,
            is_configured: false,
            panels,
        })
    }

    /// Fails for the errors of this frame and for a lost device, but never for those of a board's
    /// engine. Whatever happens, `log` takes in all of `textures`.
    pub fn paint(
        &mut self,
        window: &Window,
        frame: &Frame<'_>,
        mut textures: TexturesDelta,
        log: &mut TextureLog,
    ) -> Result<Painted> {
        let gpu = self.gpu.clone();
        gpu.guarded(|| {
            for (id, deltas) in textures.set.drain() {
                for delta in deltas {
                    self.panels
                        .update_texture(&gpu.device, &gpu.queue, id, &delta);
                    log.record(id, delta);
                }
            }
            let painted = self.present(window, frame);
            for id in textures.free.drain() {
                self.panels.free_texture(&id);
                log.deltas.remove(&id);
            }
            painted
        })?
    }

    fn present(&mut self, window: &Window, frame: &Frame<'_>) -> Result<Painted> {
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
        let target = output.texture.create_view(&wgpu::TextureViewDescriptor {
            label: Some("window"),
            ..Default::default()
        });
        self.draw(frame, &target, size)?;
        window.pre_present_notify();
        self.gpu.queue.present(output);
        Ok(Painted::Shown)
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

    fn draw(&mut self, frame: &Frame<'_>, target: &wgpu::TextureView, size: UVec2) -> Result<()> {
        // The first pass clears the target, and the others draw over it.
        let mut clear = Some(clear_colour(frame.background));
        // During a resize, a scene may have been laid out for a larger window.
        let fits_target = |scene: &&Scene| (scene.corner + scene.size).cmple(size).all();
        let scenes = frame.scenes.iter().filter(fits_target);
        for (scene, pass) in scenes.zip(&mut self.boards) {
            pass.draw(scene, target, clear)?;
            clear = None;
        }

        let gpu = &self.gpu;
        let panels = &mut self.panels;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: size.into(),
            pixels_per_point: frame.pixels_per_point,
        };
        let mut commands = Vec::new();
        let drawing = gpu.encode("panels", |encoder| {
            commands =
                panels.update_buffers(&gpu.device, &gpu.queue, encoder, frame.panels, &screen);
            let mut pass = begin_pass(encoder, "panels", target, clear);
            panels.render(&mut pass, frame.panels, &screen);
            Ok(())
        })?;
        commands.push(drawing);
        gpu.submit(commands)?;
        Ok(())
    }
}

/// Its size is a stand-in until the first frame. None if the adapter cannot draw to the surface.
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
    for (&id, deltas) in &log.deltas {
        for delta in deltas {
            renderer.update_texture(&gpu.device, &gpu.queue, id, delta);
        }
    }
    renderer
}

fn clear_colour(colour: egui::Color32) -> wgpu::Color {
    let [r, g, b, a] = colour.to_array().map(|channel| f64::from(channel) / 255.0);
    wgpu::Color { r, g, b, a }
}

#[cfg(test)]
mod tests {
    use super::*;
    use egui::{Color32, ColorImage, TextureId, TextureOptions};

    #[test]
    fn a_whole_image_replaces_all_that_was_logged_before_it() {
        let image = || ColorImage::filled([2, 2], Color32::RED);
        let whole = || ImageDelta::full(image(), TextureOptions::LINEAR);
        let patch = || ImageDelta::partial([1, 0], image(), TextureOptions::LINEAR);
        let id = TextureId::default();
        let mut log = TextureLog::default();
        for delta in [whole(), patch(), patch(), whole(), patch()] {
            log.record(id, delta);
        }
        let places: Vec<_> = log.deltas[&id].iter().map(|delta| delta.pos).collect();
        assert_eq!(places, [None, Some([1, 0])]);
    }
}
