//! Bytes to patterns and back. docs/formats.md describes the formats and their limits.
//!
//! `reader` and `writer` choose a format. The formats that people and other programs write are in
//! `text` and `image`, and our own are in `binary`.

mod archive;
mod atomic_file;
mod binary;
mod canvas;
pub mod file_system;
mod image;
mod input;
pub mod library;
pub mod link;
mod reader;
pub mod rule_files;
mod signature;
mod text;
mod writer;

#[cfg(feature = "window")]
pub use archive::{is_script, patterns_in_archive};
pub use atomic_file::{
    WriteClaim, abandon_drafts, check_writable, is_same_file, is_special, remove_stale_drafts,
    replace_file,
};
pub use binary::{framing, snapshot};
pub use image::board_chunk;
pub use input::Input;
pub use reader::{ReadOptions, Reading, read, read_placed};
#[cfg(feature = "cli")]
pub use signature::as_text;
pub use text::{apgcode, soup_name};
pub use writer::{
    Format, check_replaceable, check_size, not_replaceable, rle_text, rle_text_with_progress,
    write, write_file,
};
