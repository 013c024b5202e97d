mod folders;
pub mod library;
mod recipe;
mod snapshots;
mod timeline;
pub use folders::*;
pub use recipe::*;
pub use timeline::Timeline;
