//! Where a board's cells are on the device, and how large a board fits.

mod capacity;
mod layout;
mod sides;
mod textures;

pub use capacity::Capacity;
#[cfg(any(test, feature = "internals"))]
pub use layout::TextureLimits;
pub use layout::{Border, COUNT_BYTES, FLAG_BYTES, HALO, Layout, PyramidLevel, TEXEL_CELLS};
pub use sides::{Side, Sides};
pub use textures::{Front, Slab, Textures, exchange_ghost_rows};
