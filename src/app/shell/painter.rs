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

/// Everything that has gone into the panels' textures, so that a new device can be given it again.
#[derive(Default)]
pub struct TextureLog(FxHashMap<egui::TextureId, Vec<ImageDelta>>);

pub struct Painter {
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    panels: egui_wgpu::Renderer,
    boards: [BoardPass; 2],
}

pub struct Frame<'a> {
    pub scenes: &'a [Scene],
    pub panels: &'a [egui::ClippedPrimitive],
    pub pixels_per_point: f32,
    pub background: egui::Color32,
}

#[derive(PartialEq, Eq)]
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
    instance
        .create_surface(window.clone())
        .map_err(|_| Error::new(ErrorKind::Device, NO_ADAPTER))
}

impl Painter {
    pub fn new(gpu: Gpu, surface: wgpu::Surface<'static>, log: &TextureLog) -> Result<Self> {
        let cannot = || {
            Error::new(
                ErrorKind::Device,
                format!("{} cannot draw to this display", gpu.name()),
            )
        };
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let format = formats
            .into_iter()
            .find(|format| {
                matches!(
                    format,
                    wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm
                )
            })
            .ok_or_else(cannot)?;
        let usual = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or_else(cannot)?;
        let configuration = wgpu::SurfaceConfiguration {
            format,
            present_mode: wgpu::PresentMode::AutoVsync,
            ..usual
        };
        let mut panels = egui_wgpu::Renderer::new(
            &gpu.device,
            format,
            egui_wgpu::RendererOptions {
                dithering: false,
                ..Default::default()
            },
        );
        for (&id, deltas) in &log.0 {
            deltas
                .iter()
                .for_each(|delta| panels.update_texture(&gpu.device, &gpu.queue, id, delta));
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

    pub fn paint(
        &mut self,
        window: &Window,
        frame: &Frame<'_>,
        mut textures: TexturesDelta,
        log: &mut TextureLog,
    ) -> Result<Painted> {
        for (id, delta) in textures
            .set
            .drain()
            .flat_map(|(id, deltas)| deltas.into_iter().map(move |delta| (id, delta)))
        {
            self.panels
                .update_texture(&self.gpu.device, &self.gpu.queue, id, &delta);
            let logged = log.0.entry(id).or_default();
            logged.retain(|_| !delta.is_whole());
            logged.push(delta);
        }
        let painted = self.present(window, frame);
        for id in textures.free.drain() {
            self.panels.free_texture(&id);
            log.0.remove(&id);
        }
        painted
    }

    fn present(&mut self, window: &Window, frame: &Frame<'_>) -> Result<Painted> {
        let (gpu, wanted) = (&self.gpu, window.inner_size());
        let size = UVec2::new(wanted.width, wanted.height)
            .min(UVec2::splat(gpu.device.limits().max_texture_dimension_2d));
        if size.min_element() == 0 || window.is_minimized() == Some(true) {
            return Ok(Painted::Hidden);
        }
        if !self.is_configured
            || size != UVec2::new(self.configuration.width, self.configuration.height)
        {
            (self.configuration.width, self.configuration.height) = size.into();
            self.is_configured = gpu
                .while_idle(|| {
                    gpu.guarded(|| self.surface.configure(&gpu.device, &self.configuration))
                })
                .is_ok();
            if !self.is_configured {
                return Ok(Painted::SurfaceLost);
            }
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
        let target = output
            .texture
            .create_view(&wgpu::TextureViewDescriptor::default());
        let [r, g, b, a] = frame
            .background
            .to_array()
            .map(|channel| f64::from(channel) / 255.0);
        let mut clear = Some(wgpu::Color { r, g, b, a });
        let on_target = |scene: &&Scene| (scene.corner + scene.size).cmple(size).all();
        for (scene, pass) in frame.scenes.iter().filter(on_target).zip(&mut self.boards) {
            pass.draw(scene, &target, clear.take())?;
        }

        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: size.into(),
            pixels_per_point: frame.pixels_per_point,
        };
        let mut encoder = gpu.encoder();
        let uploads = self.panels.update_buffers(
            &gpu.device,
            &gpu.queue,
            &mut encoder,
            frame.panels,
            &screen,
        );
        self.panels.render(
            &mut begin_pass(&mut encoder, &target, clear),
            frame.panels,
            &screen,
        );
        gpu.submit(uploads.into_iter().chain([encoder.finish()]));
        window.pre_present_notify();
        gpu.queue.present(output);
        Ok(Painted::Shown)
    }
}
