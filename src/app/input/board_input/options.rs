//! What the owner of a board tells its input, each frame.

use crate::app::input::gesture::Tool;
use crate::life::Topology;

/// The keys of this frame that belong to whichever board has the focus.
#[derive(Clone, Copy, Debug)]
pub enum BoardKey {
    /// So many steps to the right, and so many down.
    Arrow(i64, i64),
    Space,
}

pub struct InputOptions<'a> {
    /// Its accessible name, which also tells it from other boards.
    pub name: &'a str,
    pub topology: Topology,
    pub tool: Tool,
    pub has_pattern_in_hand: bool,
    /// None if the user cannot move the view at all.
    pub zoom_sensitivity: Option<f64>,
    pub keys: &'a [BoardKey],
}

impl InputOptions<'_> {
    pub(super) fn view_can_move(&self) -> bool {
        self.zoom_sensitivity.is_some()
    }
}
