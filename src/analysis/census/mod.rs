//! Counts the objects of a board, a few squares of it at a time.
//!
//! Each square is run for a while, and every cell that lives at any time is marked. Marks that are
//! out of each other's reach belong to things that leave each other alone; each such cluster is
//! then looked at by itself. A cluster is counted by the square that holds its first cell.

mod bitmap;
mod object_cache;
mod objects;
mod report;
mod squares;
mod survey;

pub use report::Census;
pub use squares::census;
