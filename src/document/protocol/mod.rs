//! All that crosses between the window and the document's thread. It is data, never a closure.
//!
//! In go `Command`s, which are done in turn, and a `ViewRequest`, of which only the latest counts.
//! Out come `Event`s, each of which is heard once, and a `Status`, of which only the latest counts.

mod command;
mod course;
mod event;
mod picture_order;
mod speed;
mod status;
mod view_request;

pub use command::{Command, OnQuit, SavesCommand, Source, Travel};
pub use course::Course;
pub use event::{Event, Finding};
pub use picture_order::{Motion, PictureOrder};
pub use speed::{Beat, Speed};
pub use status::{Busy, CloseUp, Overview, Selected, Status};
pub use view_request::{Envelope, ViewRequest, VisibleRegion};
