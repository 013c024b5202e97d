//! The part of the window that knows winit and wgpu's surfaces. Tests of the panels leave it out.

mod clipboard;
mod event_loop;
mod frame_log;
mod icon;
mod painter;
mod placement;
mod screen;
mod strikes;
mod texture_log;
mod trackpad;
mod window;

pub use event_loop::{Ending, open, show_failure};
pub use window::Launch;
