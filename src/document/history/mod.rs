//! A board together with its past: where it came from, what was done to it, and the way back.

mod apart;
mod carried;
mod clip;
mod edit;
mod editor;
mod paint;
mod trip;
mod undo;

pub use apart::{advanced_area, advanced_clip, board_apart};
pub use clip::{Clip, Paste, PasteMode};
pub use edit::{BoardShape, Edit};
pub use editor::Document;
pub use paint::{Brush, flips_of_paste, placed_on_board};
pub use trip::Trip;
pub use undo::UndoRole;
