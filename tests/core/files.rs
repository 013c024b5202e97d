//! Reading and writing, with files as they really are.

mod helpers;
mod limits;
mod snapshots;
mod text;
mod writing;
