//! Turning a board into pixels: on the GPU for any texture, and on the CPU for files.

mod blur;
mod blur_texture;
mod board_pass;
mod board_pipelines;
mod camera;
#[cfg(feature = "internals")]
mod capture;
mod colouring;
mod counts_buffer;
mod frame_uniform;
mod history;
mod image_files;
mod palette;
mod picture;
mod ramp;
mod scene;
mod theme;

pub use blur::BLUR_LEVEL;
pub use board_pass::{BoardPass, begin_pass};
pub use camera::Camera;
pub use history::History;
pub use image_files::{Animation, Image, write_png};
pub use palette::{Colour, Palette, mix};
pub use picture::Picture;
pub use ramp::Ramp;
pub use scene::{IN_ENVELOPE, IN_OUTCOME, Scene};
pub use theme::Theme;
#[cfg(feature = "internals")]
pub use {
    capture::{capture, download_pixels},
    palette::contrast,
};
