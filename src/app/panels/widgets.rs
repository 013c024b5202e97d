//! The pieces that several panels are made of.

use crate::app::action::Action;
use crate::app::context::{Mode, UiContext};
use crate::app::learn::Learn;
use egui::{Button, Color32, FontId, Id, Response, Role, Ui, WidgetInfo, vec2};

const ROW_HEIGHT: f32 = 46.0;

/// A button with the action's own label and tooltip.
pub fn action_button(
    ui: &mut Ui,
    action: Action,
    context: &UiContext<'_>,
    actions: &mut Vec<Action>,
) -> Response {
    let button = Button::new(label_of(&action, context));
    custom_button(ui, button, action, context, actions)
}

/// Makes any button stand for an action: lit if that is on, and greyed if it cannot be done.
pub fn custom_button(
    ui: &mut Ui,
    mut button: Button<'_>,
    action: Action,
    context: &UiContext<'_>,
    actions: &mut Vec<Action>,
) -> Response {
    if let Some(is_on) = is_on(&action, context) {
        button = button.selected(is_on);
    }
    let mut response = ui.add_enabled(is_possible(&action, context), button);
    if let Some(binding) = action.binding() {
        response = response
            .on_hover_text(binding.tooltip())
            .on_disabled_hover_text(binding.tooltip());
    }
    if response.clicked() {
        actions.push(action);
    }
    response
}

pub fn label_of(action: &Action, context: &UiContext<'_>) -> &'static str {
    let is_playing = context.status.playing && context.mode != Mode::Learn;
    if *action == Action::PlayPause && is_playing {
        return "Pause";
    }
    action.binding().map_or("", |binding| binding.label)
}

/// None for an action that is not a switch.
fn is_on(action: &Action, context: &UiContext<'_>) -> Option<bool> {
    let settings = context.settings;
    Some(match action {
        Action::Use(tool) => settings.tool == *tool && !context.view.has_pattern_in_hand,
        Action::Show(tab) => settings.tab == Some(*tab) && context.mode != Mode::Learn,
        Action::FullSpeed => context.speed.flat_out,
        Action::Follow => context.view.follows,
        Action::Activity => settings.shows_activity,
        Action::NeighbourCounts => settings.shows_counts,
        Action::Compare => context.mode == Mode::Compare,
        Action::Learn => context.mode == Mode::Learn,
        _ => return None,
    })
}

fn is_possible(action: &Action, context: &UiContext<'_>) -> bool {
    if context.mode == Mode::Learn {
        return !Learn::ignores(action);
    }
    let status = context.status;
    let has_selection = context.view.selection.is_some();
    match action {
        Action::Undo => status.can_undo,
        Action::Redo => status.can_redo,
        Action::Back => status.generation > status.first_generation,
        Action::Cut | Action::Copy | Action::ClearSelection | Action::FillSelection => {
            has_selection
        }
        Action::Transform(_) => has_selection || context.view.has_pattern_in_hand,
        _ => true,
    }
}

/// Gives a widget the name that a screen reader says.
pub fn name_for_readers(response: &Response, role: Role, name: &str) {
    response.widget_info(|| WidgetInfo::labeled(role, true, name));
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.strong(title);
}

/// A text field with its name before it. Says whether Enter was pressed in it.
pub fn field(ui: &mut Ui, name: &str, text: &mut String, width: f32) -> bool {
    let label = ui.label(name);
    let edit = egui::TextEdit::singleline(text)
        .char_limit(200)
        .desired_width(width);
    let response = ui.add(edit).labelled_by(label.id);
    response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A row that is one button: a picture, a title and two lines under it.
pub fn picture_row(
    ui: &mut Ui,
    title: &str,
    detail: &str,
    width: f32,
    paint: impl FnOnce(&Ui, egui::Rect),
) -> Response {
    let (area, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), egui::Sense::click());
    name_for_readers(&response, Role::Button, title);
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    if !ui.is_rect_visible(area) {
        return response;
    }
    if response.hovered() || response.has_focus() {
        ui.painter()
            .rect_filled(area, 4.0, ui.visuals().widgets.hovered.weak_bg_fill);
    }
    paint(ui, area.with_max_x(area.left() + ROW_HEIGHT).shrink(1.0));

    let words = area
        .with_min_x(area.left() + ROW_HEIGHT + 6.0)
        .with_max_x(area.right() - 2.0);
    let write = |text: &str, size: f32, colour: Color32, top: f32, rows: usize| {
        let mut job = egui::text::LayoutJob::simple(
            text.to_owned(),
            FontId::proportional(size),
            colour,
            words.width(),
        );
        job.wrap.max_rows = rows;
        ui.painter().galley(
            words.min + vec2(0.0, top),
            ui.painter().layout_job(job),
            colour,
        );
    };
    write(title, 13.5, ui.visuals().strong_text_color(), 1.0, 1);
    write(detail, 11.0, ui.visuals().weak_text_color(), 18.0, 2);
    response
}

/// The widget that was last noted as a slider with the focus.
#[derive(Clone, Copy)]
struct FocusedSlider(Id);

/// Call this for every slider, so that it keeps the arrow keys while it has the focus.
pub fn note_slider(slider: &Response) {
    if slider.has_focus() {
        slider
            .ctx
            .data_mut(|data| data.insert_temp(Id::NULL, FocusedSlider(slider.id)));
    }
}

/// For a slider with no text of its own.
pub fn name_slider(slider: &Response, value: f64, name: &str) {
    slider.widget_info(|| WidgetInfo::slider(true, value, name));
    note_slider(slider);
}

pub fn slider_has_focus(egui: &egui::Context) -> bool {
    let noted = egui.data(|data| data.get_temp(Id::NULL));
    noted.is_some_and(|FocusedSlider(id)| egui.memory(|memory| memory.has_focus(id)))
}
