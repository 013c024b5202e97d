//! What the parts of the window may read in a frame. Only `App` changes any of it.

use super::first_minute::FirstStep;
use super::platform::Platform;
use super::rules_tried::RulesTried;
use super::settings::Settings;
use super::soup_searches::SoupSearches;
use super::time_axis::TimeAxis;
use crate::analysis::{Census, Identity};
use crate::document::{
    BLANK_TITLE, Clip, Finding, KeptTab, Paste, PasteMode, Speed, Status, TabId,
};
use crate::life::{Cell, Rect, Rule, printable};
use crate::render::{Camera, Ramp};

pub struct UiContext<'a> {
    // These belong to the window.
    pub settings: &'a Settings,
    pub platform: Platform,
    pub mode: WindowMode,
    pub hand: &'a Hand,
    /// The side panel has just been opened, and is to take the focus.
    pub focuses_panel: bool,
    /// Oldest first.
    pub notices: Vec<String>,
    /// None once the user has been welcomed.
    pub first_step: Option<FirstStep>,
    /// From left to right.
    pub tabs: Vec<TabHeading>,
    pub can_reopen_tab: bool,
    pub searches: &'a SoupSearches,

    // These belong to the board on show.
    pub tab: TabId,
    pub status: &'a Status,
    /// The status shows the result of every command that has been sent.
    pub is_answered: bool,
    /// A command is waiting for a jump to end.
    pub is_held_up: bool,
    pub speed: Speed,
    pub step_size: u64,
    pub time: TimeAxis,
    pub rules_tried: &'a RulesTried,
    pub view: ViewSummary,
    pub findings: &'a Findings,
}

/// What a tab says of its board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TabHeading {
    pub id: TabId,
    pub title: String,
    pub has_unsaved_changes: bool,
}

impl TabHeading {
    pub fn of_blank(id: TabId) -> Self {
        Self {
            id,
            title: BLANK_TITLE.to_owned(),
            has_unsaved_changes: false,
        }
    }

    pub fn of_board(id: TabId, status: &Status) -> Self {
        Self {
            id,
            title: printable(&status.title),
            has_unsaved_changes: status.has_unsaved_changes,
        }
    }

    pub fn of_kept(tab: &KeptTab) -> Self {
        let label = &tab.label;
        Self {
            id: tab.id,
            title: printable(label.title.as_ref().unwrap_or(&label.name)),
            has_unsaved_changes: label.has_unsaved_changes,
        }
    }
}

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

/// What the user is about to draw or paste, and how. It belongs to the window, and outlasts any
/// board.
#[derive(Default)]
pub struct Hand {
    pub pattern: Option<PatternInHand>,
    pub paste_mode: PasteMode,
    /// The state that was picked for the brush, if any was.
    pub picked_state: Option<u8>,
}

/// A pattern that follows the pointer. Each click drops a copy of it.
pub struct PatternInHand {
    pub clip: Clip,
    /// The rule that the pattern needs, unless that is Life.
    pub rule: Option<Rule>,
}

impl Hand {
    /// The state that the brush draws in under this rule.
    pub fn state_under(&self, rule: Rule) -> u8 {
        let picked = self
            .picked_state
            .filter(|&state| state <= rule.highest_state());
        picked.unwrap_or(1)
    }

    pub fn has_pattern(&self) -> bool {
        self.pattern.is_some()
    }

    /// The rule that a paste would give the board, if any.
    pub fn rule(&self) -> Option<Rule> {
        self.pattern.as_ref()?.rule
    }

    pub fn paste_at(&self, centre: Cell) -> Option<Paste> {
        Some(Paste {
            clip: self.pattern.as_ref()?.clip.clone(),
            centre,
            mode: self.paste_mode,
        })
    }

    pub fn next_paste_mode(&mut self) {
        self.paste_mode = match self.paste_mode {
            PasteMode::Or => PasteMode::Xor,
            PasteMode::Xor => PasteMode::Replace,
            PasteMode::Replace => PasteMode::Or,
        };
    }
}

/// The latest results of identify and the census. Each names the version of the board that it
/// describes, and is shown only with that version.
#[derive(Default)]
pub struct Findings {
    pub identity: Option<Finding<Identity>>,
    /// None if the whole pattern was identified.
    pub identified_area: Option<Rect>,
    pub census: Option<Finding<Census>>,
}

/// What the panels know of the viewport.
pub struct ViewSummary {
    pub camera: Camera,
    /// The board's place on the screen.
    pub area: egui::Rect,
    /// The cells in view.
    pub visible: Rect,
    pub follows: bool,
    pub selection: Option<Rect>,
    pub has_cursor: bool,
    pub is_dragging: bool,
    /// The view is near enough for ages, trails and the envelope.
    pub can_show_glows: bool,
    /// The densities that the colours stand for from afar.
    pub ramp: Ramp,
    pub pointed_at: Option<Cell>,
    pub shows_counts: bool,
    /// What the inspector says of the cell pointed at.
    pub inspection: Option<String>,
    pub wants_minimap: bool,
}
