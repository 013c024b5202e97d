//! Run-length encoding, with Golly's `#CXRLE` line: `b` is a dead cell, `o` a live one, `$` ends a
//! row and `!` the pattern, each after an optional count.

mod decoder;
mod header_line;
mod reader;
mod writer;

pub(super) use header_line::find_header;
pub(super) use reader::{is_runs, read};
pub use writer::write;
