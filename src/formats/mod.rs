//! Bytes to patterns and back. docs/formats.md describes the formats and their limits.
//!
//! `reader` and `writer` choose a format. The formats that people and other programs write are in
//! `text` and `image`, and our own are in `binary`.

mod atomic_file;
mod binary;
mod canvas;
mod decoding;
mod drafts;
pub mod file_system;
mod image;
mod input;
pub mod library;
mod options;
mod reader;
mod reading;
mod signature;
mod text;
mod writer;

pub use atomic_file::{check_writable, is_same_file, is_special, replace_file};
pub use binary::{framing, snapshot};
pub use drafts::abandon_drafts;
pub use image::board_chunk;
pub use input::Input;
pub use options::ReadOptions;
pub use reader::{read, read_placed};
pub use reading::Reading;
pub use text::apgcode;
pub use writer::{
    Format, check_replaceable, check_size, not_replaceable, rle_text, rle_text_with_progress,
    write, write_file,
};
