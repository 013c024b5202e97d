//! Run-length encoding, with Golly's `#CXRLE` line: `b` is a dead cell, `o` a live one, `$` ends a
//! row and `!` the pattern, each after an optional count.

mod decoder;
mod header_line;
mod reader;
mod writer;

pub(super) use decoder::Decoder;
pub(super) use header_line::is_header;
pub(super) use reader::{Reader, ends_pattern, is_runs, may_begin_runs, may_have_runs, resembles};
pub use writer::write;
