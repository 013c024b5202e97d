//! Reading and writing, with files as they really are.

mod damage;
mod doubts;
mod helpers;
mod images;
mod limits;
mod notices;
mod other_formats;
mod pictures;
mod rule_files;
mod snapshots;
mod states;
mod text;
mod writing;

pub use helpers::zipped;
