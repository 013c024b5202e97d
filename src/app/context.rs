//! What the parts of the window may read in a frame. None of them can change it.

use super::platform::Platform;
use super::settings::Settings;
use crate::document::{PasteMode, Speed, Status};
use crate::life::{Cell, Rect};
use crate::render::Camera;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowMode {
    Board,
    Compare,
    Learn,
}

impl WindowMode {
    /// The mode after pressing the button of `mode`, which goes there or comes back.
    pub fn toggled(self, mode: Self) -> Self {
        if self == mode { Self::Board } else { mode }
    }
}

pub struct UiContext<'a> {
    pub status: &'a Status,
    /// The status shows the result of every command that has been sent.
    pub is_answered: bool,
    /// Something that the user did waits for a run of generations to end.
    pub is_held_up: bool,
    pub settings: &'a Settings,
    pub platform: Platform,
    pub mode: WindowMode,
    pub speed: Speed,
    pub step_size: u64,
    /// The side panel has just been opened, and its first field is to take the focus.
    pub focuses_panel: bool,
    pub view: ViewSummary,
    /// Oldest first.
    pub notices: Vec<String>,
}

/// What the panels know of the viewport.
pub struct ViewSummary {
    pub camera: Camera,
    /// The board's place on the screen, and the cells that are in it.
    pub area: egui::Rect,
    pub visible: Rect,
    pub follows: bool,
    pub selection: Option<Rect>,
    pub has_pattern_in_hand: bool,
    pub paste_mode: PasteMode,
    pub has_cursor: bool,
    pub is_dragging: bool,
    /// The view is near enough for ages, trails and the envelope.
    pub can_show_glows: bool,
    pub pointed_at: Option<Cell>,
    pub shows_counts: bool,
    /// What the inspector says of the cell pointed at.
    pub inspection: Option<String>,
    pub wants_minimap: bool,
}
