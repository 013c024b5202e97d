//! A board together with its past: where it came from, what was done to it, and the way back.

mod clip;
mod edit;
mod editor;
mod scratch;
mod undo;

pub use clip::{Clip, Paste, PasteMode};
pub use edit::{BoardShape, Brush, Edit, flips_of_paste, placed_on_board, stroke_of};
pub use editor::Document;
pub use scratch::{advanced_area, advanced_clip, scratch_board};
pub use undo::UndoRole;
