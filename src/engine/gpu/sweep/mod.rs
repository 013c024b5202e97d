//! A *sweep* runs a shader once over a rectangle of texels: to edit, read, compare or count them.

mod density;
mod readback;
mod shader;
mod sweeper;

pub use density::{count_blocks, counted_pieces, encode_block_counts};
pub use readback::read_bands;
pub use shader::{FillUniform, PaintUniform, SweepShader, SweepUniform};
pub use sweeper::{Sweep, Sweeper};
