//! Golly's macrocell format: a quadtree, children first. A line is either 8×8 cells drawn with `.`,
//! `*` and `$`, or a level and the numbers of four earlier lines, 0 standing for an empty square.
//! The four are north-west, north-east, south-west and south-east.

mod reader;
mod square;
mod writer;

pub(super) use reader::{Reader, resembles};
pub use writer::write;
