//! The document at work.
//!
//! ```text
//!   Session        the window's handle, and a thread that calls `tick`
//!     Worker       the loop: what to do next, and when
//!       Workspace  applies commands to the document, and tells the keeper before work is lost
//!       Travelling the way to a generation that was asked for
//!       Playback   the beat of a playing board
//!       Publisher  writes the `Status` into the `Mailbox`
//! ```

mod comparison;
mod envelope;
mod exchange;
mod files_read;
mod heap;
mod journey;
mod mailbox;
mod pictures;
mod playback;
mod publisher;
mod queries;
mod question;
mod scenery;
mod session;
mod speedometer;
mod start;
mod travelling;
mod worker;
mod workspace;

pub use heap::limit_free_heap_ends;
pub use session::Session;
pub use start::Start;
#[cfg(feature = "internals")]
pub use {mailbox::Mailbox, worker::Worker};
