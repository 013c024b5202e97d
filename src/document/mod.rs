//! What the user works on: a board with its edits, undo and timeline, the thread that runs it
//! saves and the pattern library.

mod autosave;
mod clip;
mod desk;
mod editor;
mod folders;
mod lockstep;
mod publisher;
mod recipe;
mod save_file;
mod session;
mod snapshots;
mod speed;
mod store;
mod timeline;
mod worker;

pub use clip::Clip;
pub use desk::Desk;
pub use editor::{Brush, Document};
pub use folders::{cache_folder, data_folder};
pub use lockstep::Side;
pub use recipe::{Change, Recipe};
pub use save_file::Thumbnail;
#[cfg(feature = "internals")]
pub use save_file::{Label, Save};
pub use session::{Session, Sight, Status, Wishes};
pub use speed::Speed;
pub use store::{Listed, Store};
pub use timeline::Timeline;
pub use worker::Start;
