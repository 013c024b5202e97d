//! The strips above and below the board.

pub mod compare;
pub mod menu;
pub mod rail;
pub mod status;
pub mod timeline;
pub mod tools;
