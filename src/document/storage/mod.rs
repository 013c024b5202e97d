//! Boards on disk: the save format, the data folder, and the decision of what is kept.

mod autosaver;
mod policy;
mod save_file;
mod store;

pub use autosaver::{Autosaver, Urgency};
pub use save_file::{Save, Thumbnail, save_of, usual_name};
pub use store::{Listed, Listing, Store};
#[cfg(feature = "internals")]
pub use {policy::LONG_RUN, save_file::Label};
