//! The cards over the board: hints on what can be done now, notices, and the progress of slow work.

use super::notes::{CAPTION_HEIGHT, is_caption_shown};
use super::widgets::{card, custom_button, label_of, text_with_buttons};
use crate::app::action::Action;
use crate::app::context::{UiContext, WindowMode};
use crate::app::first_minute::{self, FirstStep};
use crate::app::lanes::GliderLane;
use crate::app::look;
use crate::app::settings::SidePage;
use crate::document::{Busy, Clip, Command, Edit, Paste, PasteMode};
use crate::host::Duration;
use crate::life::{Rect, Rule, TileMap, Transform, format_count};
use egui::{Align2, Button, Label, ProgressBar, Sense, Stroke, Ui, Vec2};
use std::sync::Arc;

const TURNS: [Action; 3] = [
    Action::Transform(Transform::TurnClockwise),
    Action::Transform(Transform::MirrorLeftRight),
    Action::Transform(Transform::MirrorTopBottom),
];

struct Hint {
    text: String,
    buttons: Vec<HintButton>,
    /// One of the first minute's, which show until they are dismissed and then never again.
    is_welcome: bool,
}

struct HintButton {
    /// None for the action's own.
    label: Option<&'static str>,
    action: Action,
}

impl Hint {
    fn new(text: impl Into<String>, actions: Vec<Action>) -> Self {
        let button = |action| HintButton {
            label: None,
            action,
        };
        Self {
            text: text.into(),
            buttons: actions.into_iter().map(button).collect(),
            is_welcome: false,
        }
    }

    /// Adds a button with a label of its own, before the others.
    fn led_by(mut self, label: &'static str, action: Action) -> Self {
        let label = Some(label);
        self.buttons.insert(0, HintButton { label, action });
        self
    }
}

pub fn show_hints(ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let hint = hint_for(ui, context);
    let lost = context.status.lost_cells.population();
    let no_envelope = why_no_envelope(context);
    let name = match &hint {
        Some(hint) if hint.is_welcome => "welcome",
        None if lost == 0 && no_envelope.is_none() => return,
        _ => "hint",
    };
    card(ui, name, context.view.area, Align2::LEFT_TOP, |ui| {
        look::tighten_buttons(ui, 5.0);
        if let Some(hint) = hint {
            text_with_buttons(ui, hint.text.clone(), |ui| {
                show_buttons(ui, hint, context, actions)
            });
        }
        if let Some(reason) = no_envelope {
            ui.label(reason);
        } else if lost > 0 {
            ui.horizontal(|ui| show_lost(ui, lost));
        }
    });
}

fn show_buttons(ui: &mut Ui, hint: Hint, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let mut was_used = false;
    for HintButton { label, action } in hint.buttons {
        let button = Button::new(label.unwrap_or_else(|| label_of(&action, context)));
        was_used |= custom_button(ui, button, action, context, actions).clicked();
    }
    if hint.is_welcome && ui.button("No more hints").clicked() {
        actions.push(Action::DismissWelcome);
    }
    if was_used {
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

fn hint_for(ui: &Ui, context: &UiContext<'_>) -> Option<Hint> {
    let view = &context.view;
    let settings = context.settings;
    if context.hand.has_pattern() {
        let text = if view.has_cursor {
            "Space drops it here."
        } else if context.platform.is_touched {
            "Tap to drop it."
        } else {
            "Click to drop it; the arrows nudge it."
        };
        let modes = [PasteMode::Or, PasteMode::Xor, PasteMode::Replace].map(Action::SetPasteMode);
        let rest = [Action::Envelope, Action::PutAway];
        return Some(Hint::new(
            text,
            [&TURNS[..], &[Action::StepInside], &modes, &rest].concat(),
        ));
    }
    if let Some(selection) = view.selection {
        // The card would get under the pointer, or hide all that a phone's page leaves in view.
        if view.is_dragging || (look::is_compact(ui.ctx()) && settings.page.is_some()) {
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
    if let Some(lane) = GliderLane::on_board(context.status) {
        let hint = Hint::new("It takes a glider on the shaded lane.", Vec::new());
        return Some(hint.led_by("Put a glider there", placing(lane.glider)?));
    }
    let step = context
        .first_step
        .filter(|_| context.mode == WindowMode::Board)?;
    // Whoever has opened a panel has found their own way.
    if step == FirstStep::FindBlankBoard && settings.page.is_some() {
        return None;
    }
    Some(Hint {
        is_welcome: true,
        ..first_hint(step, context)?
    })
}

fn first_hint(step: FirstStep, context: &UiContext<'_>) -> Option<Hint> {
    let onward = vec![Action::Show(SidePage::Library), Action::Learn];
    Some(match step {
        FirstStep::FindBlankBoard => {
            let greeting = if context.status.rule == Rule::LIFE {
                "This is Conway's Game of Life. "
            } else {
                ""
            };
            let way_to_zoom = context.platform.way_to_zoom(context.settings.wheel_pans);
            let text = format!(
                "{greeting}{}{way_to_zoom} to zoom; {}.",
                share_in_view(context),
                context.platform.way_to_move()
            );
            Hint::new(text, vec![Action::WholeBoard, Action::Learn])
                .led_by("Draw on a blank board", Action::NewTab)
        }
        FirstStep::Draw => Hint::new(
            format!(
                "{} the five outlined cells to bring them to life.",
                context.platform.click()
            ),
            Vec::new(),
        )
        .led_by("Draw them for me", placing(first_minute::glider().clone())?),
        FirstStep::Play => Hint::new(
            "That is a glider. Now let time run.",
            vec![Action::PlayPause],
        ),
        FirstStep::WatchGlider => Hint::new(
            "It flies: every four generations the same five cells are one step further.",
            [&[Action::Follow][..], &onward].concat(),
        ),
        FirstStep::WatchDrawing => Hint::new(
            "A cell is born with three live neighbours, and lives on with two or three.",
            [&[Action::Reset][..], &onward].concat(),
        ),
    })
}

fn share_in_view(context: &UiContext<'_>) -> String {
    let view = &context.view;
    let Some(size) = context
        .status
        .topology
        .size()
        .filter(|_| view.wants_minimap)
    else {
        return String::new();
    };
    let parts = (u128::from(size.area()) / view.visible.area()).max(2);
    format!("You see 1/{} of the board. ", format_count(parts))
}

/// Puts cells on the board just where they are.
fn placing(cells: TileMap) -> Option<Action> {
    let frame = cells.bounds()?;
    let paste = Paste {
        clip: Clip {
            cells: Arc::new(cells),
            frame,
        },
        centre: frame.centre(),
        mode: PasteMode::Replace,
    };
    Some(Action::Send(Command::Edit(Edit::Place {
        paste,
        rule: None,
    })))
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
        let cursor = context.settings.keys.mention(&Action::CellCursor);
        format!("{facts}. Switch {cursor} off for the arrows to move it.")
    } else {
        facts
    }
}

/// Work that ends sooner than this is not worth showing.
const NOTICEABLE: Duration = Duration::from_millis(280);

pub fn show_notices(ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let busy = context
        .status
        .busy
        .as_ref()
        .filter(|busy| busy.since.elapsed() > NOTICEABLE);
    if context.notices.is_empty() && busy.is_none() {
        return;
    }
    // A notice expires only in a frame. Work that is under way brings frames of its own.
    if busy.is_none() {
        ui.ctx().request_repaint_after(Duration::from_millis(500));
    }
    let area = match context.mode {
        WindowMode::Learn => ui.ctx().content_rect(),
        _ if is_caption_shown(context) => {
            let area = context.view.area;
            area.with_max_y(area.bottom() - CAPTION_HEIGHT)
        }
        WindowMode::Board | WindowMode::Compare => context.view.area,
    };
    card(ui, "notices", area, Align2::CENTER_BOTTOM, |ui| {
        // In a narrow window it reaches the minimap.
        ui.ctx().move_to_top(ui.layer_id());
        for text in &context.notices {
            if ui.add(Label::new(text).sense(Sense::CLICK)).clicked() {
                actions.push(Action::DismissNotice(text.clone()));
            }
        }
        if let Some(busy) = busy {
            ui.horizontal_wrapped(|ui| show_progress(ui, busy, actions));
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
