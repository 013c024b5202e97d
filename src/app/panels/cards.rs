//! The cards over the board: hints on what can be done now, notices, and the progress of slow work.

use super::notes::{CAPTION_HEIGHT, is_caption_shown};
use super::widgets::{action_button, card};
use crate::app::action::Action;
use crate::app::board_input::gesture::Tool;
use crate::app::context::{UiContext, WindowMode};
use crate::app::look;
use crate::document::{Busy, PasteMode};
use crate::host::Duration;
use crate::life::{Rect, Transform, format_count};
use egui::{Align2, Label, ProgressBar, Sense, Stroke, Ui, Vec2};

const TURNS: [Action; 3] = [
    Action::Transform(Transform::TurnClockwise),
    Action::Transform(Transform::MirrorLeftRight),
    Action::Transform(Transform::MirrorTopBottom),
];

struct Hint {
    text: String,
    buttons: Vec<Action>,
    /// The welcome shows until one of its buttons is pressed, and then never again.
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

pub fn show_hints(ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let hint = hint_for(context, ui.pixels_per_point());
    let lost = context.status.lost_cells.population();
    let no_envelope = why_no_envelope(context);
    let name = match &hint {
        Some(hint) if hint.is_welcome => "welcome",
        None if lost == 0 && no_envelope.is_none() => return,
        _ => "hint",
    };
    card(ui, name, context.view.area, Align2::LEFT_TOP, |ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        if let Some(hint) = hint {
            ui.horizontal_wrapped(|ui| show_hint(ui, hint, context, actions));
        }
        if let Some(reason) = no_envelope {
            ui.label(reason);
        } else if lost > 0 {
            ui.horizontal(|ui| show_lost(ui, lost));
        }
    });
}

fn show_hint(ui: &mut Ui, hint: Hint, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    ui.label(hint.text);
    let mut was_used = false;
    for action in hint.buttons {
        was_used |= action_button(ui, action, context, actions).clicked();
    }
    if hint.is_welcome {
        was_used |= ui.button("Got it").clicked();
        actions.extend(was_used.then_some(Action::DismissWelcome));
    } else if was_used {
        // The board takes the focus back, so that the arrows go on nudging.
        actions.push(Action::FocusBoard);
    }
}

/// None if the envelope is shown, or is switched off.
fn why_no_envelope(context: &UiContext<'_>) -> Option<&'static str> {
    let settings = context.settings;
    if !context.status.rule.is_two_state() && (settings.shows_envelope || settings.shows_activity) {
        return Some("The envelope and activity colours are only for two-state rules of range 1.");
    }
    if !settings.shows_envelope || context.view.can_show_glows {
        return None;
    }
    Some(if context.mode == WindowMode::Compare {
        "Leave Compare to see the envelope."
    } else if context.settings.shows_activity {
        "Activity colours hide the envelope."
    } else {
        "Zoom in to see the envelope."
    })
}

/// A key to the envelope's crossed-out cells, with their number.
fn show_lost(ui: &mut Ui, count: u64) {
    let palette = look::palette(ui);
    let (square, _) = ui.allocate_exact_size(Vec2::splat(12.0), Sense::hover());
    let painter = ui.painter();
    painter.rect_filled(square, 0.0, look::colour(palette.lost));
    let cross = Stroke::new(1.5, look::colour(palette.dead));
    painter.line_segment([square.left_top(), square.right_bottom()], cross);
    painter.line_segment([square.right_top(), square.left_bottom()], cross);
    let text = match count {
        1 => "1 cell will be lost".to_owned(),
        _ => format!("{} cells will be lost", format_count(count)),
    };
    ui.strong(text);
}

fn hint_for(context: &UiContext<'_>, pixels_per_point: f32) -> Option<Hint> {
    let view = &context.view;
    let settings = context.settings;
    if context.hand.has_pattern() {
        let text = if view.has_cursor {
            "Space drops it here."
        } else {
            "Click to drop it; the arrows nudge it."
        };
        let modes = [PasteMode::Or, PasteMode::Xor, PasteMode::Copy].map(Action::SetPasteMode);
        let rest = [Action::Envelope, Action::PutAway];
        return Some(Hint::new(
            text,
            [&TURNS[..], &[Action::StepInside], &modes, &rest].concat(),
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
            Action::Shrink,
        ];
        let rest = [Action::StepInside, Action::Identify];
        return Some(Hint::new(
            selection_text(selection, context),
            [&edits[..], &TURNS, &rest].concat(),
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
    if settings.was_welcomed || context.mode != WindowMode::Board || settings.page.is_some() {
        return None;
    }
    let mut sentences = Vec::new();
    let mut buttons = vec![Action::Learn];
    if view.wants_minimap
        && let Some(size) = context.status.topology.size()
    {
        let parts = (u128::from(size.area()) / view.visible.area()).max(2);
        sentences.push(format!("You see 1/{} of the board.", format_count(parts)));
        buttons.insert(0, Action::WholeBoard);
    }
    // Only this way of moving works with every tool and at every zoom.
    let way_to_zoom = context.platform.way_to_zoom(settings.wheel_pans);
    sentences.push(format!("{way_to_zoom} to zoom; Shift+drag moves."));
    if settings.tool == Tool::Draw && view.camera.level(pixels_per_point.into()) == 0 {
        sentences.push("Click to flip cells.".to_owned());
    }
    let text = sentences.join(" ");
    Some(Hint {
        is_welcome: true,
        ..Hint::new(text, buttons)
    })
}

fn selection_text(selection: Rect, context: &UiContext<'_>) -> String {
    let size = format!("{}×{}", selection.width(), selection.height());
    let facts = match &context.status.selected {
        Some(selected) if selected.area == selection => {
            format!("{size}, {} alive", format_count(selected.population))
        }
        _ => size,
    };
    if context.view.has_cursor {
        format!("{facts}. Press J for the arrows to move it.")
    } else {
        facts
    }
}

/// Work that ends sooner than this is not worth showing.
const NOTICEABLE: Duration = Duration::from_millis(350);

pub fn show_notices(ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let busy = context
        .status
        .busy
        .as_ref()
        .filter(|busy| busy.since.elapsed() > NOTICEABLE);
    if context.notices.is_empty() && busy.is_none() {
        return;
    }
    // A notice expires only in a frame, so ask for one.
    ui.ctx().request_repaint_after(Duration::from_millis(500));
    let area = match context.mode {
        WindowMode::Learn => ui.ctx().content_rect(),
        _ if is_caption_shown(context) => {
            let area = context.view.area;
            area.with_max_y(area.bottom() - CAPTION_HEIGHT)
        }
        WindowMode::Board | WindowMode::Compare => context.view.area,
    };
    card(ui, "notices", area, Align2::CENTER_BOTTOM, |ui| {
        for text in &context.notices {
            if ui.add(Label::new(text).sense(Sense::CLICK)).clicked() {
                actions.push(Action::DismissNotice(text.clone()));
            }
        }
        if let Some(busy) = busy {
            ui.horizontal(|ui| show_progress(ui, busy, actions));
            if context.is_held_up {
                ui.weak("What you did meanwhile follows when this ends or is cancelled.");
            }
        }
    });
}

fn show_progress(ui: &mut Ui, busy: &Busy, actions: &mut Vec<Action>) {
    ui.label(format!("{}…", busy.label));
    ui.add(
        ProgressBar::new(busy.progress.fraction())
            .desired_width(140.0)
            .desired_height(8.0),
    );
    if ui
        .button("Cancel")
        .on_hover_text("Stop this work (Esc)")
        .clicked()
    {
        actions.push(Action::CancelWork);
    }
}
