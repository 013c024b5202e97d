//! Reading and writing, with files as they really are.

mod damage;
mod doubts;
mod helpers;
mod images;
mod limits;
mod notices;
mod other_formats;
mod pictures;
mod snapshots;
mod text;
mod writing;
