//! Boards on disk: the save format, the data folder, and the decision of what is kept.

mod capture;
mod files;
mod folders;
mod keeper;
mod policy;
mod save_file;
mod slot;
mod store;

pub use capture::{save_of, usual_name};
pub use folders::{cache_folder, data_folder};
pub use keeper::{Keeper, Urgency};
pub use save_file::{Save, Thumbnail};
pub use store::{Listed, Listing, Store};
#[cfg(feature = "internals")]
pub use {policy::LONG_RUN, save_file::Label};
