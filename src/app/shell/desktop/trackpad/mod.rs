//! What winit 0.30 does not report about a trackpad on Linux: its pinch, and on X11 that a scroll
//! came from it and not from a wheel. Elsewhere this does nothing.

#[cfg(target_os = "linux")]
mod wayland;
#[cfg(target_os = "linux")]
mod x11;

use crate::app::platform::Platform;
use winit::dpi::LogicalPosition;
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

/// The distance that egui scrolls a panel for one line.
const POINTS_PER_LINE: f32 = 40.0;

#[derive(Default)]
pub struct Trackpad {
    pub platform: Platform,
    /// Asks whether a trackpad is what last moved or scrolled. Only X11 needs it.
    is_in_use: Option<Box<dyn Fn() -> bool>>,
}

impl Trackpad {
    /// `on_pinch` is called from another thread, with the factor by which the fingers have spread.
    #[cfg(target_os = "linux")]
    pub fn listen(
        window: &Window,
        display: OwnedDisplayHandle,
        on_pinch: impl Fn(f32) + Send + 'static,
    ) -> Self {
        use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};

        let pinch = Pinch::new(on_pinch);
        let mut trackpad = Self::default();
        let listening = match window.window_handle().map(|handle| handle.as_raw()) {
            Ok(RawWindowHandle::Xlib(handle)) => {
                trackpad.platform.tells_trackpad_from_wheel = false;
                x11::listen(handle.window as u32, pinch).map(|devices| {
                    trackpad.platform.tells_trackpad_from_wheel = devices.are_real();
                    trackpad.is_in_use = Some(Box::new(move || devices.is_trackpad_in_use()));
                })
            }
            _ => wayland::listen(display, pinch),
        };
        if let Err(error) = listening {
            log::info!("a pinch will not arrive: {error}");
            trackpad.platform.has_pinch = false;
        }
        trackpad
    }

    #[cfg(not(target_os = "linux"))]
    pub fn listen(_: &Window, _: OwnedDisplayHandle, _: impl Fn(f32) + Send + 'static) -> Self {
        Self::default()
    }

    /// Gives a trackpad's scroll in pixels, as other platforms do. None for any other event.
    pub fn in_pixels(&self, event: &WindowEvent, scale_factor: f64) -> Option<WindowEvent> {
        let &WindowEvent::MouseWheel {
            device_id,
            delta: MouseScrollDelta::LineDelta(right, down),
            phase,
        } = event
        else {
            return None;
        };
        let is_in_use = self.is_in_use.as_ref()?;
        let points = LogicalPosition::new(right * POINTS_PER_LINE, down * POINTS_PER_LINE);
        is_in_use().then(|| WindowEvent::MouseWheel {
            device_id,
            delta: MouseScrollDelta::PixelDelta(points.to_physical(scale_factor)),
            phase,
        })
    }
}

/// X11 and Wayland both give a pinch's scale since it began, but egui wants each change of scale.
#[cfg(target_os = "linux")]
struct Pinch {
    scale: f64,
    on_change: Box<dyn Fn(f32) + Send>,
}

#[cfg(target_os = "linux")]
impl Pinch {
    fn new(on_change: impl Fn(f32) + Send + 'static) -> Self {
        Self {
            scale: 1.0,
            on_change: Box::new(on_change),
        }
    }

    fn begin(&mut self) {
        self.scale = 1.0;
    }

    fn update(&mut self, scale: f64) {
        // Fingers that meet would otherwise ask for an infinite zoom.
        if scale > 0.0 {
            (self.on_change)((scale / self.scale) as f32);
            self.scale = scale;
        }
    }
}
