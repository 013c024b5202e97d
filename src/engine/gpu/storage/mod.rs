//! Where a board's cells are on the device, and how large a board fits.

mod capacity;
mod layout;
mod sides;
mod textures;

pub use capacity::Capacity;
#[cfg(any(test, feature = "internals"))]
pub use layout::TextureLimits;
pub use layout::{
    BLOCK_ROWS, Border, COUNT_BYTES, HALO, Layout, MARK_PLANES, PyramidLevel, SlabUniform,
    TEXEL_CELLS,
};
pub use sides::{Side, Sides};
pub use textures::{Front, Slab, Textures, exchange_ghost_rows};
