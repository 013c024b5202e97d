//! The help sheet: things to try, common questions, and all the controls.

use super::widgets::{custom_button, section, set_sheet_width, sheet};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::menus::MENUS;
use crate::app::suggestions::SUGGESTIONS;
use egui::{Button, Ui};

const QUESTIONS: [(&str, &str); 6] = [
    (
        "How do I read B3/S23?",
        "Every cell has eight neighbours. B is for birth: a dead cell with exactly 3 live \
         neighbours comes alive. S is for survival: a live cell with 2 or 3 stays alive. Every \
         other cell is dead in the next generation. Other digits make other worlds; try them \
         under Board.",
    ),
    (
        "Why does my drawing die so fast?",
        "A cell needs two or three live neighbours, no fewer and no more. Scattered dots are \
         too lonely and solid shapes too crowded, so most small drawings fade or freeze within \
         a few steps. Long lines and ragged clumps last longer.",
    ),
    (
        "Why do patterns change at an edge?",
        "With a dead border, cells that should be born outside the board are not, and the \
         pattern goes on without them. With wrap around, whatever leaves comes in on the other \
         side and may run into itself. Only the unbounded board shows a pattern's true fate.",
    ),
    (
        "How do I bring in a pattern from elsewhere?",
        "Copy its RLE text, from Golly, a wiki or a forum, and press {command}+V here; then click \
         where it should go. Files open with File > Open, or when dropped on the window. \
         {command}+E copies the board back out.",
    ),
    (
        "What is saved?",
        "Every tab, its view and the settings are kept as you work, and come back at the next \
         start. A board that you edited, pasted or ran for long stays under Saves when its tab is \
         closed, and there you can also keep one by name. Undo's history is not kept.",
    ),
    (
        "Can Life compute?",
        "Yes. A stream of gliders can carry bits, and collisions between streams make logic \
         gates. People have built adders, Turing machines, and Life itself inside Life. It \
         follows that no shortcut can tell the fate of every pattern.",
    ),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum HelpPage {
    #[default]
    Suggestions,
    Questions,
    Controls,
}

#[derive(Default)]
pub struct HelpSheet {
    pub is_open: bool,
    page: HelpPage,
}

impl HelpSheet {
    pub fn toggle(&mut self) {
        self.is_open = !self.is_open;
    }

    pub fn show(&mut self, ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let height = ui.ctx().content_rect().height() - 220.0;
        let page = &mut self.page;
        sheet(ui, "Help sheet", &mut self.is_open, |ui| {
            set_sheet_width(ui, 560.0);
            ui.horizontal(|ui| {
                ui.selectable_value(page, HelpPage::Suggestions, "Things to try");
                ui.selectable_value(page, HelpPage::Questions, "Questions");
                ui.selectable_value(page, HelpPage::Controls, "Controls");
            });
            ui.separator();
            let scrolled = egui::ScrollArea::vertical()
                .id_salt(*page)
                .min_scrolled_height(height)
                .max_height(height);
            scrolled.show(ui, |ui| match page {
                HelpPage::Suggestions => show_suggestions(ui, context, actions),
                HelpPage::Questions => show_questions(ui, context),
                HelpPage::Controls => show_controls(ui, context),
            });
        });
    }
}

fn show_suggestions(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    for (index, suggestion) in SUGGESTIONS.iter().enumerate() {
        ui.horizontal(|ui| {
            let button = Button::new(suggestion.label).min_size(egui::vec2(160.0, 26.0));
            custom_button(ui, button, Action::Try(index), context, actions);
            ui.add(egui::Label::new(suggestion.line).wrap());
        });
    }
    ui.weak("A board that you have worked on keeps its tab.");
}

fn show_questions(ui: &mut Ui, context: &UiContext<'_>) {
    for (question, answer) in QUESTIONS {
        section(ui, question);
        ui.label(answer.replace("{command}", context.platform.command_key()));
    }
}

fn show_controls(ui: &mut Ui, context: &UiContext<'_>) {
    ui.spacing_mut().interact_size.y = 14.0;
    for (gesture, effect) in context.platform.gestures(context.settings.wheel_pans) {
        show_control(ui, &gesture, effect);
    }
    for menu in &MENUS {
        ui.separator();
        ui.weak(menu.title);
        for binding in menu.bindings() {
            let keys = context.settings.keys.keys_text(binding);
            if !keys.is_empty() {
                show_control(ui, &keys, binding.help);
            }
        }
    }
}

fn show_control(ui: &mut Ui, input: &str, effect: &str) {
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(170.0_f32.min(ui.available_width() * 0.4));
            ui.strong(input);
        });
        ui.add(egui::Label::new(effect).wrap());
    });
}
