//! Sweeps: shaders that visit a rectangle of texels once.

mod density;
mod readback;
mod shader;
mod sweeper;

pub use density::{count_blocks, counted_pieces, encode_block_counts};
pub use readback::read_bands;
pub use shader::{FillUniform, MARK_SOURCE, PaintUniform, Shader, SweepUniform};
pub use sweeper::{Sweep, Sweeper};
