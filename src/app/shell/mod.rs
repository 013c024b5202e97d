//! The part of the window that knows winit and wgpu's surfaces. Tests of the panels leave it out.

mod painter;
mod window;

pub use window::{Launch, open};
