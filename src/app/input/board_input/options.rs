//! What the owner of a board tells its input, each frame.

use crate::app::input::gesture::Tool;
use crate::life::{Rect, Topology};

/// The keys of this frame that belong to whichever board has the focus.
#[derive(Clone, Copy, Debug)]
pub enum BoardKey {
    /// So many steps to the right, and so many down.
    Arrow(i64, i64),
    Space,
}

/// The user's settings for the wheel and the trackpad.
#[derive(Clone, Copy, Debug)]
pub struct Scrolling {
    pub zoom_sensitivity: f64,
    pub wheel_pans: bool,
}

pub struct InputOptions<'a> {
    /// Its accessible name, which also tells it from other boards.
    pub name: &'a str,
    pub topology: Topology,
    pub tool: Tool,
    pub has_pattern_in_hand: bool,
    pub selection: Option<Rect>,
    /// None if the user cannot move the view at all.
    pub scrolling: Option<Scrolling>,
    pub keys: &'a [BoardKey],
}

impl InputOptions<'_> {
    pub(super) fn view_can_move(&self) -> bool {
        self.scrolling.is_some()
    }
}
