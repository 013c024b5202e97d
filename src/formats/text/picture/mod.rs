//! A pattern drawn in two symbols, a row to a line: plaintext, a 0/1 matrix, or anything like them.

mod layout;
mod parser;
mod style;
mod symbols;

pub use parser::{PictureParser, draw_plaintext_row};
pub use style::{PictureStyle, is_row};
