//! The text formats that can be read.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    Rle,
    Plaintext,
    Life105,
    Life106,
    Macrocell,
}
