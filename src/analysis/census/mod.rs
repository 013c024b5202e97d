//! Counts the objects of a board, a few squares of it at a time.
//!
//! An object counts only if nothing disturbs it for 1,024 generations. So a copy of the board is run
//! that far, and every cell that lives at any time is marked. Marks that are out of each other's
//! reach belong to things that leave each other alone; each such cluster is then looked at by
//! itself. A cluster is counted by the square that holds its first cell.
//!
//! A spaceship's marks run into those of things that it never meets. It is therefore also sought in
//! the marks of the first few generations, and counts if it is still on its course at the end.

mod cluster_grid;
mod islands;
mod object_cache;
mod objects;
mod partition;
mod report;
mod squares;
mod survey;

pub use report::{Census, Entry as CensusEntry};
pub use squares::census;
