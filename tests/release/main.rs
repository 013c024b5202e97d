//! What the user documentation promises to programs. A failure here means that somebody's program
//! breaks, so a change to what these tests expect needs an upgrade step in the changelog.
//!
//! They use the public API alone.

mod command_line;
mod library;
