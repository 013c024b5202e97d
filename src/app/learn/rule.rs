//! Lesson 1: the rule.

use super::lesson_board::{LessonBoard, LessonBoardKind};
use super::{heading, pattern_buttons};
use crate::app::inspector::Fate;
use crate::app::look::is_compact;
use egui::{Frame, RichText, Ui};

pub struct RuleLesson {
    pub board: LessonBoard,
}

impl Default for RuleLesson {
    fn default() -> Self {
        Self {
            board: LessonBoard::new(LessonBoardKind::Plain, "blinker"),
        }
    }
}

impl RuleLesson {
    pub fn show(&mut self, ui: &mut Ui) {
        let board = &mut self.board;
        // A phone shows only the top of the lesson beside its board.
        let is_compact = is_compact(ui.ctx());
        if is_compact {
            show_picked_point(ui, board);
        }
        heading(ui, "Count to eight");
        ui.label(
            "Conway first played Life with stones on a Go board. A stone is a live cell. Every \
             point has eight neighbours, and how many of them hold stones decides what happens \
             there next. All points change at once.",
        );
        ui.label(
            "Press Step, or N, to see the next generation. Click or tap a point to add or remove a stone.",
        );
        pattern_buttons(ui, board, &["blinker", "block", "glider"]);
        ui.checkbox(
            &mut board.shows_counts,
            "Show every point's neighbour count",
        );
        ui.checkbox(&mut board.only_picks, "Pick points without changing them");

        heading(ui, "Five cases");
        if !is_compact {
            show_picked_point(ui, board);
        }
        let inspector = board.inspector();
        let picked_fate = board.picked.and_then(|cell| inspector.fate(cell));
        for fate in Fate::IN_LIFE {
            show_case(ui, fate, picked_fate);
        }
    }
}

fn show_picked_point(ui: &mut Ui, board: &LessonBoard) {
    let description = board
        .picked
        .and_then(|cell| board.inspector().describe(cell));
    let prompt = "Pick a point of the board to see what will become of it.";
    ui.label(description.as_deref().unwrap_or(prompt));
}

/// A card for one case of the rule, lit if the picked point is such a case.
fn show_case(ui: &mut Ui, fate: Fate, picked_fate: Option<Fate>) {
    let fill = if picked_fate == Some(fate) {
        ui.visuals().selection.bg_fill
    } else {
        ui.visuals().faint_bg_color
    };
    let card = Frame::new().fill(fill).corner_radius(4).inner_margin(5);
    card.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.label(RichText::new(fate.name()).strong());
        ui.label(explanation(fate));
    });
}

fn explanation(fate: Fate) -> &'static str {
    match fate {
        Fate::Underpopulation => "A stone with fewer than two neighbours is taken off.",
        Fate::Survival => "A stone with two or three neighbours stays.",
        Fate::Overcrowding => "A stone with more than three neighbours is taken off.",
        Fate::Misplacement => "In Life only the number of neighbours matters.",
        Fate::Birth => "An empty point with exactly three neighbours gets a stone.",
        Fate::Nothing => "Any other empty point stays empty.",
    }
}
