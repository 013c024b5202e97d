//! Where a board's cells are on the device, and how large a board fits.

mod border;
mod capacity;
mod layout;
mod rim;
mod sides;
mod textures;

pub use border::Border;
pub use capacity::Capacity;
#[cfg(any(test, feature = "internals"))]
pub use layout::TextureLimits;
pub use layout::{
    BLOCK_ROWS, COUNT_BYTES, HALO, Layout, MARK_PLANES, PyramidLevel, SlabUniform, TEXEL_CELLS,
};
#[cfg(feature = "internals")]
pub use rim::RIM_SOURCE;
pub use sides::{Side, Sides};
pub use textures::{Front, Slab, Textures, exchange_ghost_rows};
