//! The pages of the side panel.

pub mod board;
mod graph;
pub mod library;
pub mod looks;
pub mod saves;
pub mod study;
