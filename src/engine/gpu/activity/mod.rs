//! Which blocks of a board have changed, so that work on it follows the activity and not the area.
//!
//! ```text
//!   a pass or an edit ──mark.wgsl──▶ marks ──list.wgsl──▶ a list of blocks ──▶ step, count, pyramid
//! ```
//!
//! A block *sleeps* while it repeats every two generations. It then has one phase on each side of
//! the board, and every listed pass is of odd length, so each pass can leave it out. The front is
//! right after any number of generations.
//!
//! A listed pass marks the blocks near any cell that does not repeat, and an edit marks those near
//! it. A marked block is stepped by the next two passes. Each *reader* has its own plane of the
//! marks, which gets every block that is marked or stepped. It turns that into a list, which clears
//! it, and visits only the listed blocks. A dense pass marks nothing, so after one they all take
//! every block.

mod count;
mod density;
mod lists;
mod marks;
mod sample;

pub use count::{BoardTotals, CellCounter};
pub use density::{Pyramid, ViewCounts};
pub use lists::{ListHeader, ListPart, ListedBlocks, Lists, StepListing};
pub use marks::BlockActivity;
pub use sample::BlockSampler;

/// The WGSL of this module's shaders. That of marking is among the sweeps' sources.
#[cfg(feature = "internals")]
pub const SOURCES: [&str; 5] = [
    lists::SOURCE,
    count::SOURCE,
    sample::SOURCE,
    density::RECOUNT_SOURCE,
    density::HALVE_SOURCE,
];
