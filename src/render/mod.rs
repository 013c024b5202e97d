//! Turning a board into pixels: on the GPU for any texture, and on the CPU for files.

mod board_pass;
mod camera;
mod image_files;
mod palette;
mod picture;

pub use board_pass::{BoardPass, Scene};
pub use camera::Camera;
pub use image_files::{Animation, write_png};
pub use palette::Palette;
pub use picture::Picture;
