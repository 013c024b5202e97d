//! Everything that a release has offered to programs. A failure here means that somebody's program
//! breaks: add to these tests, and never change what they expect.
//!
//! They use the public API alone, so they also compile against the releases themselves.

mod additions;
mod command_line;
mod library;
