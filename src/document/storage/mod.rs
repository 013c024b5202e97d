//! Boards and searches on disk: the save format, the data folder, and the decision of what is kept.

mod autosaver;
mod policy;
mod save_file;
mod searches;
mod store;
mod tabs;

pub use autosaver::{Autosaver, Urgency};
pub use policy::StateSummary;
pub use save_file::{BLANK_TITLE, Save, Thumbnail, save_of, title_of, usual_name};
pub use searches::{KeptSearch, SearchFile};
pub use store::{Listed, Listing, Store, TabId};
pub use tabs::{KeptTab, KeptTabs, MOST_TABS, TabList, TabListFile};
#[cfg(feature = "internals")]
pub use {policy::LONG_RUN, save_file::Label};
