//! How an action stands at present: its label, and whether it is on or can be done.

use crate::app::action::Action;
use crate::app::context::{Mode, UiContext};
use crate::app::learn::Learn;
use crate::document::PasteMode;

pub fn label_of(action: &Action, context: &UiContext<'_>) -> &'static str {
    let is_playing = context.status.playing && context.mode != Mode::Learn;
    if *action == Action::PlayPause && is_playing {
        return "Pause";
    }
    match action {
        Action::SetPasteMode(PasteMode::Or) => "Or",
        Action::SetPasteMode(PasteMode::Xor) => "Xor",
        Action::SetPasteMode(PasteMode::Copy) => "Copy",
        _ => action.binding().map_or("", |binding| binding.label),
    }
}

/// None for an action that is not a switch.
pub fn is_on(action: &Action, context: &UiContext<'_>) -> Option<bool> {
    let settings = context.settings;
    Some(match action {
        Action::Use(tool) => settings.tool == *tool && !context.view.has_pattern_in_hand,
        Action::Show(tab) => settings.tab == Some(*tab) && context.mode != Mode::Learn,
        Action::FullSpeed => context.speed.flat_out,
        Action::Follow => context.view.follows,
        Action::SetPasteMode(mode) => context.view.paste_mode == *mode,
        Action::Envelope => settings.shows_envelope,
        Action::Explore => context.mode == Mode::Board,
        Action::Activity => settings.shows_activity,
        Action::NeighbourCounts => settings.shows_counts,
        Action::Compare => context.mode == Mode::Compare,
        Action::Learn => context.mode == Mode::Learn,
        _ => return None,
    })
}

pub fn is_possible(action: &Action, context: &UiContext<'_>) -> bool {
    if context.mode == Mode::Learn {
        return !Learn::ignores(action);
    }
    let status = context.status;
    let has_selection = context.view.selection.is_some();
    match action {
        Action::Undo => status.can_undo,
        Action::Redo => status.can_redo,
        Action::Back => status.generation > status.first_generation,
        Action::Cut
        | Action::Copy
        | Action::ClearSelection
        | Action::FillSelection
        | Action::ClearOutside
        | Action::Shrink
        | Action::StepOutside => has_selection,
        Action::Transform(_) | Action::StepInside => {
            has_selection || context.view.has_pattern_in_hand
        }
        _ => true,
    }
}
