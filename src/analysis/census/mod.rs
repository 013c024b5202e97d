//! Counts the objects of a board, a few squares of it at a time.
//!
//! An object counts only if it meets nothing for 1,024 generations. That is shown in two ways.
//!
//! 1. A copy of the board is run that far, and every cell that lives at any time is marked. Marks
//!    that are out of each other's reach belong to things that leave each other alone, so each such
//!    cluster is looked at by itself. This is quick, and counts nearly all of a soup's ash.
//! 2. The marks of a ship run into those of things that it never meets, such as the rest of its
//!    stream. So whatever is left is cut into ever finer clusters. Those that would be objects
//!    alone are *candidates*, and count if they come unharmed through a `trial` on the real board.
//!
//! `unsettled` then says why the remains are not objects.

mod cluster_grid;
mod finder;
mod islands;
mod objects;
mod report;
mod squares;
mod trial;
mod unsettled;

pub(super) use objects::{HORIZON, Object, objects_of};
pub use report::{Census, CensusEntry, Unsettled};
pub use squares::census;
