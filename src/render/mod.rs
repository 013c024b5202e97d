//! Turning a board into pixels: on the GPU for any texture, and on the CPU for files.

#[cfg(feature = "cli")]
mod animation;
mod blur;
#[cfg(feature = "cli")]
mod board_pass;
#[cfg(feature = "cli")]
mod board_pipelines;
#[cfg(feature = "cli")]
mod camera;
#[cfg(all(feature = "internals", feature = "cli"))]
mod capture;
mod colouring;
#[cfg(feature = "cli")]
mod counts;
mod history;
mod image_files;
mod lattice;
mod palette;
mod picture;
mod ramp;
mod relief;
#[cfg(feature = "cli")]
mod scene;
mod state_colours;
mod theme;

#[cfg(feature = "cli")]
pub use animation::{Afterimage, Animation};
pub use blur::BLUR_LEVEL;
#[cfg(feature = "cli")]
pub use board_pass::{BoardPass, begin_pass};
#[cfg(feature = "cli")]
pub use camera::Camera;
pub use history::{History, IN_ENVELOPE, IN_OUTCOME, LOST};
pub use image_files::{Image, carries_cells, write_png};
pub use lattice::Lattice;
pub use palette::{Colour, Palette, TRAIL_DOT_SIDE, mix};
pub use picture::Picture;
pub use ramp::Ramp;
#[cfg(feature = "cli")]
pub use scene::{Scene, grid_strength};
pub use state_colours::StateColours;
pub use theme::Theme;
#[cfg(all(feature = "internals", feature = "cli"))]
pub use {
    capture::{capture, download_pixels},
    palette::contrast,
};
