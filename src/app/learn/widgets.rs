//! What the pages have in common.

use super::lesson_board::LessonBoard;
use crate::formats::library;
use egui::{RichText, Ui};

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text).size(17.0).strong());
}

/// A row of buttons that put built-in patterns on a board.
pub fn pattern_buttons(ui: &mut Ui, board: &mut LessonBoard, ids: &[&str]) {
    ui.horizontal_wrapped(|ui| {
        ui.label("Start from:");
        for entry in ids.iter().filter_map(|id| library::find(id)) {
            if ui.button(entry.name()).clicked() {
                board.load(entry.id);
            }
        }
    });
}
