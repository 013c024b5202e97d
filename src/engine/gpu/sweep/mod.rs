//! Sweeps: shaders that visit a rectangle of texels once, and all that is done with them.

mod density;
mod edit;
mod pyramid;
mod readback;
mod shader;
mod sweeper;

pub use density::{count_blocks, encode_block_counts};
pub use edit::Editor;
pub use pyramid::Pyramid;
pub use readback::{count_cells, read_bands};
pub use shader::{Shader, SweepUniform};
pub use sweeper::{Sweep, Sweeper};
