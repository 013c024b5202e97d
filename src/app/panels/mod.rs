//! The bars, the side panel and what floats over the board.

mod bars;
mod board;
mod compare;
mod floating;
mod help;
mod library;
mod saves;
mod study;
mod timeline;

use super::action::{Action, Tab};
use super::{App, Mode};
use egui::{Button, Panel, Response, Ui};

#[derive(Default)]
pub struct Panels {
    pub shows_help: bool,
    pub shows_settings: bool,
    /// The arrows are the slider's then.
    pub slider_has_focus: bool,
    pub study: study::Study,
    pub saves: saves::Saves,
    board: board::Drafts,
    search: String,
    help_page: help::Page,
    scrub: timeline::Scrub,
    minimap: Option<floating::Minimap>,
}

impl App {
    /// Whether an action that is a switch is on.
    fn is_on(&self, action: &Action) -> Option<bool> {
        Some(match action {
            Action::Use(tool) => self.settings.tool == *tool && self.in_hand.is_none(),
            Action::Show(tab) => self.settings.tab == Some(*tab) && self.mode != Mode::Learn,
            Action::FullSpeed => self.speed.flat_out,
            Action::Follow => self.view.follows,
            Action::Activity => self.settings.shows_activity,
            Action::NeighbourCounts => self.settings.shows_counts,
            Action::Compare => self.mode == Mode::Compare,
            Action::Learn => self.mode == Mode::Learn,
            _ => return None,
        })
    }

    fn is_possible(&self, action: &Action) -> bool {
        match action {
            _ if self.mode == Mode::Learn => !super::learn::Learn::ignores(action),
            Action::Undo => self.status.can_undo,
            Action::Redo => self.status.can_redo,
            Action::Back => self.status.generation > self.status.first_generation,
            Action::Cut | Action::Copy | Action::ClearSelection | Action::FillSelection => {
                self.selection.is_some()
            }
            Action::Transform(_) => self.selection.is_some() || self.in_hand.is_some(),
            _ => true,
        }
    }

    fn label_of(&self, action: &Action) -> &'static str {
        match action {
            Action::PlayPause if self.status.playing && self.mode != Mode::Learn => "Pause",
            _ => action.binding().map_or("", |binding| binding.label),
        }
    }

    /// A button with the action's own label and tooltip.
    fn button(&mut self, ui: &mut Ui, action: Action) -> Response {
        self.button_as(ui, Button::new(self.label_of(&action)), action)
    }

    fn button_as(&mut self, ui: &mut Ui, button: Button<'_>, action: Action) -> Response {
        let button = match self.is_on(&action) {
            Some(is_on) => button.selected(is_on),
            None => button,
        };
        let mut response = ui.add_enabled(self.is_possible(&action), button);
        if let Some(binding) = action.binding() {
            response = response
                .on_hover_text(binding.tooltip())
                .on_disabled_hover_text(binding.tooltip());
        }
        if response.clicked() {
            self.act(action);
        }
        response
    }
}

pub fn show_bars(app: &mut App, ui: &mut Ui) {
    Panel::top("menu").show(ui, |ui| bars::menu(app, ui));
    if app.mode != Mode::Learn {
        Panel::top("tools").show(ui, |ui| bars::tools(app, ui));
        Panel::bottom("status").show(ui, |ui| bars::status(app, ui));
    }
}

pub fn show_side(app: &mut App, ui: &mut Ui) {
    if let Some(tab) = app.settings.tab {
        Panel::right("side")
            .resizable(false)
            .exact_size(296.0)
            .show(ui, |ui| {
                ui.add_space(4.0);
                egui::ScrollArea::vertical()
                    .id_salt(tab as u8)
                    .auto_shrink(false)
                    .show(ui, |ui| match tab {
                        Tab::Library => library::show(app, ui),
                        Tab::Board => board::show(app, ui),
                        Tab::Study => study::show(app, ui),
                        Tab::Saves => saves::show(app, ui),
                    });
            });
    }
    if app.mode == Mode::Compare {
        Panel::top("comparison").show(ui, |ui| compare::show(app, ui));
    }
}

pub fn show_floating(app: &mut App, ui: &Ui) {
    floating::show(app, ui);
    help::show(app, ui);
}

fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.strong(title);
}

/// A text field with its name before it. Says whether Enter was pressed in it.
fn field(ui: &mut Ui, name: &str, text: &mut String, width: f32) -> (Response, bool) {
    let label = ui.label(name);
    let response = ui
        .add(
            egui::TextEdit::singleline(text)
                .char_limit(200)
                .desired_width(width),
        )
        .labelled_by(label.id);
    let entered = response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    (response, entered)
}

/// A row that is one button: a picture, a title and a line under it.
fn picture_row(
    ui: &mut Ui,
    title: &str,
    detail: &str,
    width: f32,
    paint: impl FnOnce(&Ui, egui::Rect),
) -> Response {
    const HEIGHT: f32 = 46.0;
    let (area, response) = ui.allocate_exact_size(egui::vec2(width, HEIGHT), egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, title));
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    if ui.is_rect_visible(area) {
        if response.hovered() || response.has_focus() {
            ui.painter()
                .rect_filled(area, 4.0, ui.visuals().widgets.hovered.weak_bg_fill);
        }
        paint(
            ui,
            egui::Rect::from_min_size(area.min, egui::Vec2::splat(HEIGHT)).shrink(1.0),
        );
        for (text, size, colour, top, rows) in [
            (title, 13.5, ui.visuals().strong_text_color(), 1.0, 1),
            (detail, 11.0, ui.visuals().weak_text_color(), 18.0, 2),
        ] {
            let mut job = egui::text::LayoutJob::simple(
                text.to_owned(),
                egui::FontId::proportional(size),
                colour,
                width - HEIGHT - 8.0,
            );
            job.wrap.max_rows = rows;
            ui.painter().galley(
                area.min + egui::vec2(HEIGHT + 6.0, top),
                ui.painter().layout_job(job),
                colour,
            );
        }
    }
    response
}

fn name_slider(app: &mut App, response: &Response, value: f64, name: &str) {
    response.widget_info(|| egui::WidgetInfo::slider(true, value, name));
    app.panels.slider_has_focus |= response.has_focus();
}
