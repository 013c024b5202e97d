//! The card in the board's corner, which says what can be done just now.

use super::frames::card;
use crate::app::action::Action;
use crate::app::context::{Mode, UiContext};
use crate::app::panels::widgets::action_button;
use crate::app::settings::Tab;
use crate::life::Transform;
use egui::{Align2, Ui};

const TURNS: [Action; 3] = [
    Action::Transform(Transform::TurnClockwise),
    Action::Transform(Transform::MirrorLeftRight),
    Action::Transform(Transform::MirrorTopBottom),
];

struct Hint {
    text: String,
    buttons: Vec<Action>,
    /// It shows until one of its buttons is pressed, and then never again.
    is_welcome: bool,
}

impl Hint {
    fn new(text: impl Into<String>, buttons: Vec<Action>) -> Self {
        Self {
            text: text.into(),
            buttons,
            is_welcome: false,
        }
    }
}

pub fn show(ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let Some(hint) = hint_for(context, ui.pixels_per_point()) else {
        return;
    };
    let name = if hint.is_welcome { "welcome" } else { "hint" };
    card(ui, name, context.view.area, Align2::LEFT_TOP, |ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        ui.horizontal_wrapped(|ui| {
            ui.label(hint.text);
            let mut was_used = false;
            for action in hint.buttons {
                was_used |= action_button(ui, action, context, actions).clicked();
            }
            if hint.is_welcome {
                was_used |= ui.button("Got it").clicked();
                actions.extend(was_used.then_some(Action::DismissWelcome));
            }
        });
    });
}

fn hint_for(context: &UiContext<'_>, pixels_per_point: f32) -> Option<Hint> {
    let view = &context.view;
    let settings = context.settings;
    if view.has_pattern_in_hand {
        return Some(Hint::new(
            "Click to drop it.",
            [&TURNS[..], &[Action::PutAway]].concat(),
        ));
    }
    if let Some(selection) = view.selection {
        // The card would get under the pointer.
        if view.is_dragging {
            return None;
        }
        let edits = [
            Action::Cut,
            Action::Copy,
            Action::ClearSelection,
            Action::FillSelection,
        ];
        let size = format!("{}×{}", selection.width(), selection.height());
        return Some(Hint::new(
            size,
            [&edits[..], &TURNS, &[Action::Identify]].concat(),
        ));
    }
    if settings.shows_counts {
        let text = match &view.inspection {
            Some(inspection) => inspection,
            None if view.shows_counts => "Point at a cell to see its fate.",
            None => "Zoom in to see the neighbour counts.",
        };
        return Some(Hint::new(text, Vec::new()));
    }
    if settings.was_welcomed || context.mode != Mode::Board || settings.tab.is_some() {
        return None;
    }
    let way_to_zoom = context.platform.way_to_zoom(settings.wheel_pans);
    let text = if view.camera.level(pixels_per_point.into()) > 0 {
        format!("{way_to_zoom} to zoom in, and drag to move.")
    } else {
        format!("Click to flip cells. {way_to_zoom} to zoom; Shift+drag moves.")
    };
    let buttons = vec![Action::Show(Tab::Library), Action::Learn, Action::Help];
    Some(Hint {
        is_welcome: true,
        ..Hint::new(text, buttons)
    })
}
