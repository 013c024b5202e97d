//! What lies over the board.

mod frames;
pub mod help;
pub mod hints;
pub mod messages;
pub mod minimap;
pub mod settings;
