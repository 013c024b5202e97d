//! The document at work.
//!
//! ```text
//!   Session          the window's handle, and a thread that calls `tick`
//!     Worker         the loop: what to do next, when, and what to do about a failure
//!       Workspace    applies commands to the document, and has work autosaved before it is dropped
//!       Jump         the way to another generation or another board
//!       Playback     the timing of a playing board
//!       KernelDelay  keeps a rule that is only passed through from being compiled
//!       Publisher    writes the `Status` into the `Mailbox`
//! ```

mod comparison;
mod import_export;
mod jump;
mod kernel_delay;
mod overlays;
mod pictures;
mod playback;
mod publisher;
mod queries;
mod session;
mod worker;
mod workspace;

pub use session::{Session, Start};
#[cfg(feature = "internals")]
pub use {session::Mailbox, worker::Worker};
