//! The help sheet and the settings.

use super::section;
use crate::app::App;
use crate::app::action::{Action, GESTURES, MENUS};
use crate::app::settings::Theme;
use crate::app::suggestions::{SUGGESTIONS, Suggestion};
use egui::{Ui, Window};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Suggestions,
    Questions,
    Controls,
}

const QUESTIONS: [(&str, &str); 6] = [
    (
        "How do I read B3/S23?",
        "Every cell has eight neighbours. B is for birth: a dead cell with exactly 3 live neighbours comes alive. S is for survival: a live cell with 2 or 3 stays alive. Every other cell is dead in the next generation. Other digits make other worlds; try them under Board.",
    ),
    (
        "Why does my drawing die so fast?",
        "A cell needs two or three live neighbours, no fewer and no more. Scattered dots are too lonely and solid shapes too crowded, so most small drawings fade or freeze within a few steps. Long lines and ragged clumps last longer.",
    ),
    (
        "Why do patterns change at an edge?",
        "With a dead border, cells that should be born outside the board are not, and the pattern goes on without them. With wrap around, whatever leaves comes in on the other side and may run into itself. Only the unbounded board shows a pattern's true fate.",
    ),
    (
        "How do I bring in a pattern from elsewhere?",
        "Copy its RLE text, from Golly, a wiki or a forum, and press Ctrl+V here; then click where it should go. Files open with File > Open, or when dropped on the window. File > Export RLE goes the other way.",
    ),
    (
        "What is saved?",
        "The board, the view and the settings are kept as you work, and come back at the next start. The last ten boards that you edited are under Saves, where you can also keep one by name. Undo's history is not kept.",
    ),
    (
        "Can Life compute?",
        "Yes. A stream of gliders can carry bits, and collisions between streams make logic gates. People have built adders, Turing machines, and Life itself inside Life. It follows that no shortcut can tell the fate of every pattern.",
    ),
];

pub fn show(app: &mut App, ui: &Ui) {
    let screen = ui.ctx().content_rect();
    let sheet = |title| {
        Window::new(title)
            .collapsible(false)
            .resizable(false)
            .pivot(egui::Align2::CENTER_TOP)
            .default_pos(screen.center_top() + egui::vec2(0.0, 70.0))
    };
    let mut is_open = app.panels.shows_help;
    sheet("Help sheet").open(&mut is_open).show(ui.ctx(), |ui| {
        ui.set_width(560.0);
        ui.horizontal(|ui| {
            for (page, title) in [
                (Page::Suggestions, "Things to try"),
                (Page::Questions, "Questions"),
                (Page::Controls, "Controls"),
            ] {
                ui.selectable_value(&mut app.panels.help_page, page, title);
            }
        });
        ui.separator();
        egui::ScrollArea::vertical()
            .id_salt(app.panels.help_page as u8)
            .min_scrolled_height(screen.height() - 220.0)
            .max_height(screen.height() - 220.0)
            .show(ui, |ui| page(app, ui));
    });
    app.panels.shows_help &= is_open;

    let mut is_open = app.panels.shows_settings;
    sheet("Settings")
        .open(&mut is_open)
        .show(ui.ctx(), |ui| settings(app, ui));
    app.panels.shows_settings &= is_open;
}

fn pair(ui: &mut Ui, left: impl FnOnce(&mut Ui), right: &str) {
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(170.0);
            left(ui);
        });
        ui.add(egui::Label::new(right).wrap());
    });
}

fn page(app: &mut App, ui: &mut Ui) {
    match app.panels.help_page {
        Page::Suggestions => {
            for (index, &Suggestion { label, line, .. }) in SUGGESTIONS.iter().enumerate() {
                ui.horizontal(|ui| {
                    app.button_as(
                        ui,
                        egui::Button::new(label).min_size(egui::vec2(160.0, 26.0)),
                        Action::Try(index),
                    );
                    ui.label(line);
                });
            }
            ui.weak("Each replaces the board; Undo brings yours back.");
        }
        Page::Questions => {
            for (question, answer) in QUESTIONS {
                section(ui, question);
                ui.label(answer);
            }
        }
        Page::Controls => {
            ui.spacing_mut().interact_size.y = 14.0;
            GESTURES
                .iter()
                .for_each(|(gesture, effect)| pair(ui, |ui| drop(ui.strong(*gesture)), effect));
            for (title, controls) in MENUS {
                ui.separator();
                ui.weak(title);
                controls
                    .iter()
                    .filter(|binding| !binding.keys.is_empty())
                    .for_each(|binding| {
                        pair(ui, |ui| drop(ui.strong(binding.keys_text())), binding.help)
                    });
            }
        }
    }
}

fn settings(app: &mut App, ui: &mut Ui) {
    let settings = &mut app.settings;
    ui.horizontal(|ui| {
        ui.label("Theme");
        for (theme, name) in [
            (Theme::System, "As the system"),
            (Theme::Dark, "Dark"),
            (Theme::Light, "Light"),
        ] {
            ui.selectable_value(&mut settings.theme, theme, name);
        }
    });
    app.panels.slider_has_focus |= ui
        .add(
            egui::Slider::new(&mut settings.zoom_sensitivity, 0.25..=4.0)
                .logarithmic(true)
                .text("Zoom sensitivity"),
        )
        .has_focus();
    ui.checkbox(&mut settings.limits_flashing, "Limit flashing")
        .on_hover_text("A playing board is shown at most three times a second");
    ui.checkbox(&mut settings.shows_grid, "Grid lines close up");
    ui.checkbox(&mut settings.shows_minimap, "Minimap when zoomed in");
}
