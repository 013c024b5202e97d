//! Turning a board into pixels: on the GPU for any texture, and on the CPU for files.

mod board_pass;
mod board_pipelines;
mod camera;
mod capture;
mod counts_buffer;
mod frame_uniform;
mod image_files;
mod palette;
mod picture;
mod scene;

pub use board_pass::{BoardPass, begin_pass};
pub use camera::Camera;
pub use capture::capture;
#[cfg(feature = "internals")]
pub use capture::download_pixels;
pub use image_files::{Animation, write_png, write_rgba_png};
pub use palette::{Colour, Palette};
pub use picture::Picture;
pub use scene::Scene;
