//! Run-length encoding, with Golly's `#CXRLE` line: `b` is a dead cell, `o` a live one, `$` ends a
//! row and `!` the pattern, each after an optional count.

mod decoder;
mod header_line;
mod parser;
mod writer;

pub(super) use decoder::RunDecoder;
pub(super) use header_line::is_header;
pub(super) use parser::{RleParser, ends_pattern, fits, may_begin_runs};
pub use writer::write;
pub(super) use writer::{RunSpelling, write_runs};
