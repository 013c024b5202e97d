//! Where a board's cells are on the device, how a shader reaches them, and how large a board fits.

mod bound_shader;
mod capacity;
mod layout;
mod textures;

pub use bound_shader::{BoundShader, Dispatch};
pub use capacity::Capacity;
#[cfg(any(test, feature = "internals"))]
pub use layout::TextureLimits;
pub use layout::{
    BLOCK_ROWS, BoardLayout, Border, COUNT_BYTES, HALO, LIST_HEADER_WORDS, MARK_PLANES,
    PyramidLevel, TEXEL_CELLS,
};
#[cfg(feature = "internals")]
pub use textures::HALO_SOURCE;
pub use textures::{Front, PerSide, Slab, TextureSide, Textures, exchange_ghost_rows};
