//! Learn mode: four lessons with live boards, and a short history. It never touches the document.

mod adders;
mod at_large;
mod go_board;
mod history;
pub mod languages;
mod rule;
mod sparse_step;
pub mod stones;

use super::action::Action;
use super::input::board_input::{BoardInput, BoardKey};
use super::settings::Settings;
use crate::formats::library;
use egui::{RichText, Ui};
use stones::Stones;

const TITLES: [&str; 5] = [
    "1. The rule",
    "2. The sparse step",
    "3. Eight languages",
    "4. Patterns at large",
    "History",
];

#[derive(Default)]
pub struct Learn {
    pub page: usize,
    pub rule: rule::Lesson,
    pub sparse_step: sparse_step::Lesson,
    pub languages: languages::Lesson,
    pub at_large: at_large::Lesson,
    pub slider_has_focus: bool,
}

impl Learn {
    /// The board of the lesson in view.
    pub fn stones(&mut self) -> Option<&mut Stones> {
        [
            &mut self.rule.stones,
            &mut self.sparse_step.stones,
            &mut self.languages.stones,
            &mut self.at_large.stones,
        ]
        .into_iter()
        .nth(self.page)
    }

    pub(super) fn focused_input(&mut self) -> Option<&BoardInput> {
        self.stones()
            .map(|stones| &stones.board_input)
            .filter(|board_input| board_input.has_focus)
    }

    /// Whether an action is for the user's own board, which is to stay as it was.
    pub(super) fn ignores(action: &Action) -> bool {
        use Action::{
            Back, CellCursor, Clear, Compare, Help, Learn, OpenFile, PlayPause, PutAway, Quit,
            Reset, Settings, Show, Step, Try, WholeBoard, ZoomIn, ZoomOut,
        };
        !matches!(
            action,
            PlayPause
                | Step
                | Back
                | Reset
                | Clear
                | ZoomIn
                | ZoomOut
                | WholeBoard
                | Show(_)
                | Compare
                | Learn
                | Help
                | Settings
                | Quit
                | Try(_)
                | OpenFile(_)
                | PutAway
                | CellCursor
        )
    }

    /// Says whether the action ends here.
    pub(super) fn perform(&mut self, action: &Action) -> bool {
        let Some(stones) = self.stones() else {
            return Self::ignores(action) || Stones::default().perform(action);
        };
        Self::ignores(action) || stones.perform(action)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, keys: &[BoardKey], settings: &Settings) {
        egui::Panel::top("lessons").show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (page, title) in TITLES.into_iter().enumerate() {
                    ui.selectable_value(&mut self.page, page, RichText::new(title).size(14.0));
                }
            });
        });
        let (page, width) = (self.page, ui.available_width());
        if let Some(stones) = self.stones() {
            egui::Panel::left("stones")
                .resizable(false)
                .exact_size(width * [0.5, 0.5, 0.28, 0.56][page])
                .show(ui, |ui| stones.show(ui, keys, settings));
            self.slider_has_focus = self.stones().is_some_and(|stones| stones.slider_has_focus);
        }
        egui::CentralPanel::default().show(ui, |ui| {
            if page == 2 {
                self.languages.stage_buttons(ui);
                ui.separator();
            }
            egui::ScrollArea::vertical()
                .id_salt(page)
                .auto_shrink(false)
                .show(ui, |ui| {
                    ui.style_mut()
                        .text_styles
                        .entry(egui::TextStyle::Body)
                        .and_modify(|font| font.size = 14.0);
                    ui.set_max_width(ui.available_width() - 8.0);
                    match page {
                        0 => self.rule.show(ui),
                        1 => self.sparse_step.show(ui),
                        2 => self.languages.show(ui),
                        3 => self.at_large.show(ui),
                        _ => history::show(ui),
                    }
                    ui.add_space(10.0);
                    if TITLES
                        .get(page + 1)
                        .is_some_and(|next| ui.button(format!("On to {next}")).clicked())
                    {
                        self.page += 1;
                    }
                });
        });
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text).size(17.0).strong());
}

/// Buttons that put library patterns on a board.
fn presets(ui: &mut Ui, stones: &mut Stones, ids: &[&'static str]) {
    ui.horizontal_wrapped(|ui| {
        ui.label("Start from:");
        for entry in ids.iter().filter_map(|id| library::find(id)) {
            if ui.button(entry.name()).clicked() {
                stones.set(entry.id);
            }
        }
    });
}
