//! All that crosses between the window and the document's thread. It is data, never a closure.
//!
//! In go `Command`s, which are done in turn, and a `ViewRequest`, of which only the latest counts.
//! Out come `Event`s, each of which is heard once, and a `Status`, of which only the latest counts.

mod command;
mod event;
mod status;
mod view_request;

pub use command::{
    Command, GenerationUse, Motion, OnQuit, PictureOrder, RuleChange, SavesCommand, Source, Travel,
};
pub use event::{Course, Event, Finding};
pub use status::{Busy, CloseUp, Overview, Selected, Status};
pub use view_request::{Beat, Envelope, FrameCost, Speed, ViewRequest, VisibleRegion};
