//! A pattern drawn in two symbols, a row to a line: plaintext, a 0/1 matrix, or anything like them.

mod layout;
mod reader;
mod style;
mod symbols;

pub use reader::{Reader, draw_plaintext_row};
pub use style::{Style, is_dead_row, is_row};
