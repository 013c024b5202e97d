//! The part of the window that knows winit and wgpu's surfaces. Tests of the panels leave it out.

mod event_loop;
mod frame_log;
mod painter;
mod window;

pub use event_loop::{Ending, open};
pub use window::Launch;
