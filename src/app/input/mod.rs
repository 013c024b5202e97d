//! From raw events to what they mean: keys, the pointer and fingers.

pub mod board_input;
pub mod gesture;
pub(super) mod keys;
pub mod slider_focus;
pub mod text_focus;
