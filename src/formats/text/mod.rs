//! The text formats, read as people really write and post them.
//!
//! `Lines` gives the text, and `block` finds the lines that are the pattern. `reader` hands those
//! to their format's `Parser`, which puts the cells on a `Canvas` and all else in a `Metadata`.
//! Both `block` and `reader` ask `classify` what a line could be. The writers walk the cells with
//! `runs`.

pub mod apgcode;
mod appended_rule;
mod block;
mod cell_list;
mod classify;
mod comments;
mod dblife;
mod format;
mod forum;
mod life105;
pub mod life106;
mod lines;
pub mod macrocell;
pub mod mcell;
mod metadata;
mod picture;
pub mod plaintext;
mod reader;
pub mod rle;
mod rule_mention;
mod runs;
pub mod soup_name;
mod viewer_script;

pub use comments::is_life_on_the_plane;
pub use reader::read;
