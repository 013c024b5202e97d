//! What the user works on: a board with its edits, its past and its saves.
//!
//! Each folder uses only those above it:
//!
//! - `history`: edits to a timeline, with undo;
//! - `storage`: saves on disk, and the one decision of what is kept;
//! - `protocol`: the commands, events and status that cross the thread, all of them data;
//! - `runtime`: the workspace that applies commands, and the loop and thread around it.

mod history;
mod protocol;
mod runtime;
mod storage;

pub use history::{BoardShape, Brush, Clip, Edit, Paste, PasteMode};
pub use protocol::{
    Busy, Command, Course, Envelope, Event, Finding, FrameCost, Motion, Overview, PictureOrder,
    RuleChange, SavesCommand, Source, Speed, Status, Travel, ViewRequest, VisibleRegion,
};
pub use runtime::{Session, Start};
pub use storage::{
    BLANK_TITLE, KeptSearch, KeptTab, KeptTabs, Listed, Listing, MOST_TABS, SearchFile, Store,
    TabId, TabList, TabListFile, Thumbnail,
};
#[cfg(feature = "internals")]
pub use {
    runtime::{Mailbox, Worker},
    storage::{LONG_RUN, Label, Save},
};
