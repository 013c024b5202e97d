//! Which blocks of a board have changed, so that work on it follows the activity and not the area.
//!
//! ```text
//!   a pass or an edit ──mark.wgsl──▶ marks ──list.wgsl──▶ a list of blocks ──▶ step, count, pyramid
//! ```
//!
//! Whatever changes cells marks every block within 16 cells of the change. Each *reader* has its
//! own copy of the marks. It turns them into a list, which clears them, and visits only the listed
//! blocks. A dense pass marks nothing, so after one every reader takes every block.

mod count;
mod density;
mod lists;
mod marks;

pub use count::{BoardTotals, CellCounter};
pub use density::{Pyramid, ViewCounts};
pub use lists::{ListLengths, ListPart, ListVisit, MarkReader};
pub use marks::BlockActivity;

/// The WGSL of this module's shaders. That of marking is among the sweeps' sources.
#[cfg(feature = "internals")]
pub const SOURCES: [&str; 4] = [
    lists::SOURCE,
    count::SOURCE,
    density::RECOUNT_SOURCE,
    density::HALVE_SOURCE,
];
