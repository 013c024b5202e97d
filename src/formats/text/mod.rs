//! The text formats, read as people really write and post them.
//!
//! `Lines` turns bytes into lines, and `sniff` finds the format and where the pattern starts. That
//! format's parser then puts the cells on a `Canvas` and all else in a `Header`. The writers walk
//! the cells with `runs`.

mod canvas;
mod comments;
mod format;
mod forum;
mod header;
mod life105;
pub mod life106;
mod lines;
pub mod macrocell;
pub mod plaintext;
mod reader;
pub mod rle;
mod runs;
mod sniff;
mod strings;

pub use comments::is_life_on_the_plane;
pub use reader::read;
