//! What lies over the board.

pub mod caption;
mod frames;
pub mod help;
pub mod hints;
pub mod messages;
pub mod minimap;
pub mod picture;
pub mod rule_editor;
pub mod settings;
