//! The pieces that several panels are made of: buttons for actions, fields, rows, cards and sheets.

use super::icons::{self, icon_of};
use crate::app::action::Action;
use crate::app::context::{UiContext, WindowMode};
use crate::app::keyboard::{focus_and_select, note_slider};
use crate::app::learn::Learn;
use crate::app::look;
use crate::document::PasteMode;
use egui::{
    Align2, Area, Button, Color32, FontId, Frame, Id, Order, Response, Role, Ui, Vec2, WidgetInfo,
    Window, vec2,
};

pub const ROW_HEIGHT: f32 = 46.0;
/// What a sheet or a dialog leaves of the window's width, with its own frame.
const SHEET_MARGINS: f32 = 26.0;

pub fn icon_button_size(ui: &Ui) -> Vec2 {
    vec2(look::or_finger(ui, 30.0), look::or_finger(ui, 28.0))
}

/// Gives a sheet or a dialog this width, or as much of it as the window has.
pub fn set_sheet_width(ui: &mut Ui, wanted: f32) {
    ui.set_width(wanted.min(ui.ctx().content_rect().width() - SHEET_MARGINS));
}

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
        let explain = |ui: &mut Ui| {
            ui.set_max_width(ui.spacing().tooltip_width);
            ui.label(context.settings.keys.tooltip(binding));
        };
        response = response.on_hover_ui(explain).on_disabled_hover_ui(explain);
    }
    if response.clicked() {
        actions.push(action);
    }
    response
}

/// An empty button that has a frame only while it is hovered or switched on. Gives its place, and
/// the colour in which to paint its icon.
pub fn flat_button(
    ui: &mut Ui,
    size: Vec2,
    action: Action,
    context: &UiContext<'_>,
    actions: &mut Vec<Action>,
) -> (egui::Rect, Color32) {
    let name = label_of(&action, context);
    let is_on = is_on(&action, context);
    let is_lit = is_on == Some(true);
    let button = Button::new("")
        .min_size(size)
        .frame_when_inactive(is_lit)
        .stroke(egui::Stroke::NONE);
    let response = custom_button(ui, button, action, context, actions);
    let is_enabled = response.enabled();
    response.widget_info(|| match is_on {
        Some(is_on) => WidgetInfo::selected(Role::Button, is_enabled, is_on, name),
        None => WidgetInfo::labeled(Role::Button, is_enabled, name),
    });
    let ink = match (is_enabled, is_lit) {
        (false, _) => ui.visuals().text_color().gamma_multiply(0.35),
        (true, true) => ui.visuals().strong_text_color(),
        (true, false) => ui.style().interact(&response).text_color(),
    };
    (response.rect, ink)
}

pub fn icon_button(
    ui: &mut Ui,
    action: Action,
    context: &UiContext<'_>,
    actions: &mut Vec<Action>,
) {
    let icon = icon_of(&action);
    let (area, ink) = flat_button(ui, icon_button_size(ui), action, context, actions);
    icons::paint(ui.painter(), icon, area.center(), ink);
}

/// Gives a widget the name that a screen reader says.
pub fn set_accessible_name(response: &Response, role: Role, name: &str) {
    response.widget_info(|| WidgetInfo::labeled(role, true, name));
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.strong(title);
}

/// A sentence and then its buttons, which share its line unless they are a finger tall.
pub fn text_with_buttons(
    ui: &mut Ui,
    text: impl Into<egui::WidgetText>,
    buttons: impl FnOnce(&mut Ui),
) {
    if look::is_compact(ui.ctx()) {
        ui.label(text);
        ui.horizontal_wrapped(buttons);
    } else {
        ui.horizontal_wrapped(|ui| {
            ui.label(text);
            buttons(ui);
        });
    }
}

/// A text field with its name before it.
pub fn field(ui: &mut Ui, name: &str, text: &mut String, width: f32) -> Response {
    let label = ui.label(name);
    let edit = egui::TextEdit::singleline(text)
        .char_limit(200)
        .align(Align2::LEFT_CENTER)
        .desired_width(width);
    ui.add(edit).labelled_by(label.id)
}

/// Whether Enter was pressed in a field whose text can be used. After an Enter on unusable text the
/// cursor stays in the field, so that the correction fires no shortcuts.
pub fn is_entered(field: &Response, text: &str, is_usable: bool) -> bool {
    let has_enter =
        field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter));
    if has_enter && !is_usable {
        focus_and_select(field, text);
    }
    has_enter && is_usable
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
    set_accessible_name(&response, Role::Button, title);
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
        // Text that has its own lines is only cut short, and not wrapped.
        job.wrap.break_anywhere = text.lines().count() == rows;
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

/// A share from 0 to 1, to two significant figures.
pub fn percent(share: f32) -> String {
    let percent = 100.0 * share.min(1.0);
    let decimals = (1.0 - percent.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{percent:.decimals$}%")
}

/// Gives an accessible name to a slider that has no text of its own.
pub fn name_slider(slider: &Response, value: f64, name: &str) {
    slider.widget_info(|| WidgetInfo::slider(true, value, name));
    note_slider(slider);
}

pub fn label_of(action: &Action, context: &UiContext<'_>) -> &'static str {
    let is_playing = context.status.playing && context.mode != WindowMode::Learn;
    if *action == Action::PlayPause && is_playing {
        return "Pause";
    }
    match action {
        Action::SetPasteMode(PasteMode::Or) => "Or",
        Action::SetPasteMode(PasteMode::Xor) => "Xor",
        Action::SetPasteMode(PasteMode::Replace) => "Replace",
        _ => action.binding().map_or("", |binding| binding.label),
    }
}

/// None for an action that is not a switch.
fn is_on(action: &Action, context: &UiContext<'_>) -> Option<bool> {
    let settings = context.settings;
    Some(match action {
        Action::Use(tool) => settings.tool == *tool && !context.hand.has_pattern(),
        Action::Show(page) => settings.page == Some(*page) && context.mode != WindowMode::Learn,
        Action::ToggleMarks => context.status.rule.has_marks(),
        Action::FullSpeed => context.speed.flat_out,
        Action::LogarithmicTime => context.time.is_logarithmic,
        Action::Follow => context.view.follows,
        Action::SetPasteMode(mode) => context.hand.paste_mode == *mode,
        Action::Envelope => settings.shows_envelope,
        Action::Explore => context.mode == WindowMode::Board,
        Action::Activity => settings.shows_activity,
        Action::NeighbourCounts => settings.shows_counts,
        Action::Compare => context.mode == WindowMode::Compare,
        Action::Learn => context.mode == WindowMode::Learn,
        _ => return None,
    })
}

/// Whether an action's button is enabled. The match has no wildcard, so a new action needs its arm.
pub fn is_possible(action: &Action, context: &UiContext<'_>) -> bool {
    if context.mode == WindowMode::Learn {
        return !Learn::ignores(action);
    }
    let status = context.status;
    let has_selection = context.view.selection.is_some();
    match action {
        Action::Undo => status.can_undo,
        Action::Redo => status.can_redo,
        Action::PreviousRule => context.rules_tried.can_go(-1),
        Action::NextRule => context.rules_tried.can_go(1),
        Action::ZoomOutOnTime | Action::WholeRun => context.time.is_zoomed(),
        Action::ReopenTab => context.can_reopen_tab,
        Action::Back => status.generation > status.first_generation,
        Action::Cut
        | Action::Copy
        | Action::ClearSelection
        | Action::FillSelection
        | Action::ClearOutside
        | Action::Shrink
        | Action::StepOutside => has_selection,
        Action::Transform(_) | Action::StepInside => has_selection || context.hand.has_pattern(),
        Action::NextState | Action::PreviousState => status.rule.states() > 2,
        Action::ToggleMarks => status.rule.is_two_state() || status.rule.has_marks(),
        Action::Send(_)
        | Action::UseState(_)
        | Action::CancelWork
        | Action::PlayPause
        | Action::Step
        | Action::Reset
        | Action::AskGeneration
        | Action::Renumber
        | Action::AskStepSize
        | Action::SetStepSize(_)
        | Action::Faster
        | Action::Slower
        | Action::FullSpeed
        | Action::SetSpeed(_)
        | Action::NewSoup
        | Action::Clear
        | Action::Use(_)
        | Action::CellCursor
        | Action::SelectAll
        | Action::Paste
        | Action::PasteText(_)
        | Action::NextPasteMode
        | Action::SetPasteMode(_)
        | Action::EditNotes
        | Action::EditRule
        | Action::PutAway
        | Action::Try(_)
        | Action::ZoomIn
        | Action::ZoomOut
        | Action::WholeBoard
        | Action::Follow
        | Action::AskCoordinate
        | Action::FlyTo(_)
        | Action::NextUnsettled
        | Action::LookAt(_)
        | Action::FocusBoard
        | Action::Envelope
        | Action::Activity
        | Action::NeighbourCounts
        | Action::Open
        | Action::NewTab
        | Action::ShowTab(_)
        | Action::NextTab
        | Action::PreviousTab
        | Action::CloseTab
        | Action::CloseOneTab(_)
        | Action::LoseTab(_)
        | Action::Browse { .. }
        | Action::Save
        | Action::SurpriseRule
        | Action::MutateRule
        | Action::Hunt(_)
        | Action::ZoomInOnTime
        | Action::LogarithmicTime
        | Action::SetTimeView(_)
        | Action::ChangeKeys
        | Action::SwitchFocus
        | Action::FindControl
        | Action::OpenFile(_)
        | Action::ChooseFolder
        | Action::NextPattern
        | Action::PreviousPattern
        | Action::SaveAs
        | Action::PasteBox
        | Action::Export
        | Action::CopyCode
        | Action::CopyLink
        | Action::OpenLink(_)
        | Action::SavePicture
        | Action::ChooseFile(_)
        | Action::WritePicture(_)
        | Action::Ask(_)
        | Action::Identify
        | Action::Census
        | Action::SearchSoups
        | Action::Search(_)
        | Action::OpenFind(_)
        | Action::Show(_)
        | Action::ClosePanel
        | Action::Explore
        | Action::Compare
        | Action::Learn
        | Action::Help
        | Action::Settings
        | Action::ChangeSettings(_)
        | Action::DismissNotice(_)
        | Action::DismissWelcome
        | Action::Quit
        | Action::LoseWork => true,
    }
}

/// Lays something over a corner of `area`.
pub fn in_corner(
    ui: &Ui,
    name: &str,
    area: egui::Rect,
    corner: Align2,
    contents: impl FnOnce(&mut Ui),
) {
    let place = corner.pos_in_rect(&area.shrink(10.0));
    Area::new(Id::unique(name))
        .order(Order::Middle)
        .pivot(corner)
        .fixed_pos(place)
        .fade_in(false)
        .show(ui.ctx(), contents);
}

/// A small frame in a corner of `area`.
pub fn card(ui: &Ui, name: &str, area: egui::Rect, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    in_corner(ui, name, area, corner, |ui| {
        ui.set_max_width((area.width() - 40.0).clamp(100.0, 920.0));
        Frame::popup(ui.style())
            .shadow(egui::Shadow::NONE)
            .show(ui, contents);
    });
}

/// A sheet is a floating egui window that can be moved and closed.
pub fn sheet(ui: &Ui, title: &str, is_open: &mut bool, contents: impl FnOnce(&mut Ui)) {
    sheet_at(ui, title, Align2::CENTER_TOP, is_open, contents);
}

/// Like `sheet`, but first shown at the top left, middle or right of the program's window.
pub fn sheet_at(
    ui: &Ui,
    title: &str,
    side: Align2,
    is_open: &mut bool,
    contents: impl FnOnce(&mut Ui),
) {
    if look::is_compact(ui.ctx()) {
        return covering_sheet(ui, title, is_open, contents);
    }
    let below_the_bars = ui.ctx().content_rect().shrink2(egui::vec2(60.0, 80.0));
    let place = side.pos_in_rect(&below_the_bars);
    Window::new(title)
        .collapsible(false)
        .resizable(false)
        .pivot(side)
        .default_pos(place)
        .open(is_open)
        .show(ui.ctx(), contents);
}

/// A sheet of the compact layout. It comes down from the top, and scrolls if it must.
fn covering_sheet(ui: &Ui, title: &str, is_open: &mut bool, contents: impl FnOnce(&mut Ui)) {
    const WIDEST: f32 = 560.0;
    if !*is_open {
        return;
    }
    let window = ui.ctx().content_rect();
    let area = Area::new(Id::unique(title))
        .order(Order::Foreground)
        .default_size(window.size())
        .anchor(Align2::CENTER_TOP, vec2(0.0, 6.0));
    area.show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            set_sheet_width(ui, WIDEST);
            ui.set_max_height(window.height() - SHEET_MARGINS);
            egui::Sides::new().show(
                ui,
                |ui| ui.heading(title),
                |ui| *is_open &= !ui.button("Close").clicked(),
            );
            egui::ScrollArea::both().show(ui, contents);
        });
    });
}

/// A dialog. On a phone it lies at the top, clear of the keyboard.
pub fn modal<T>(
    context: &egui::Context,
    name: &str,
    contents: impl FnOnce(&mut Ui) -> T,
) -> egui::ModalResponse<T> {
    let id = Id::unique(name);
    if !look::is_compact(context) {
        return egui::Modal::new(id).show(context, contents);
    }
    let window = context.content_rect();
    let area = egui::Modal::default_area(id)
        .default_size(window.size())
        .anchor(Align2::CENTER_TOP, vec2(0.0, 6.0));
    egui::Modal::new(id).area(area).show(context, |ui| {
        ui.set_max_height(window.height() - SHEET_MARGINS);
        egui::ScrollArea::vertical().show(ui, contents).inner
    })
}
