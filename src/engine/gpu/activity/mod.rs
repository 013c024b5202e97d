//! Which blocks of a board have changed, so that work on it follows the activity and not the area.
//!
//! ```text
//!   a pass or an edit ──mark.wgsl──▶ marks ──list.wgsl──▶ a list of blocks ──▶ step, count, pyramid
//! ```
//!
//! Whatever changes cells marks every block within 16 cells of the change. Each *reader* has its own
//! copy of the marks. It turns them into a list, which clears them, and visits only the listed blocks.
//! A dense pass marks nothing, so after one every reader takes every block.

mod count;
mod lists;
mod marks;
mod pyramid;
mod recount;
mod view;
mod visit;

pub use count::{Counter, Tally};
pub use lists::{ListPart, Listing, Reader};
pub use marks::Activity;
pub use pyramid::Pyramid;
pub use view::ViewCounts;
pub use visit::{BlockKernel, Stage};

/// The WGSL of every shader here that is not a sweep's too.
#[cfg(feature = "internals")]
pub const SOURCES: [&str; 4] = [
    lists::SOURCE,
    count::SOURCE,
    recount::RECOUNT_SOURCE,
    pyramid::HALVE_SOURCE,
];
