//! Lesson 1: the rule.

use super::stones::Stones;
use super::{heading, presets};
use crate::app::inspector::Fate;
use egui::{Frame, RichText, Ui};

const CASES: [&str; 5] = [
    "A stone with fewer than two neighbours is taken off.",
    "A stone with two or three neighbours stays.",
    "A stone with more than three neighbours is taken off.",
    "An empty point with exactly three neighbours gets a stone.",
    "Any other empty point stays empty.",
];

#[derive(Default)]
pub struct Lesson {
    pub stones: Stones,
}

impl Lesson {
    pub fn show(&mut self, ui: &mut Ui) {
        heading(ui, "Count to eight");
        ui.label("Conway first played Life with stones on a Go board. A stone is a live cell. Every point has eight neighbours, and how many of them hold stones decides what happens there next. All points change at once.");
        ui.label(
            "Press Step, or N, to see the next generation. Click a point to add or remove a stone.",
        );
        presets(ui, &mut self.stones, &["blinker", "block", "glider"]);
        ui.checkbox(
            &mut self.stones.shows_counts,
            "Show every point's neighbour count",
        );
        ui.checkbox(
            &mut self.stones.only_picks,
            "Pick points without changing them",
        );

        heading(ui, "Five cases");
        let inspector = self.stones.inspector();
        let fate = self
            .stones
            .picked
            .and_then(|cell| inspector.inspect(cell))
            .map(|found| found.2);
        ui.label(
            self.stones
                .picked
                .and_then(|cell| inspector.describe(cell))
                .unwrap_or("Point at the board to pick a point.".to_owned()),
        );
        for (case, text) in Fate::ALL.into_iter().zip(CASES) {
            let fill = if fate == Some(case) {
                ui.visuals().selection.bg_fill
            } else {
                ui.visuals().faint_bg_color
            };
            Frame::new()
                .fill(fill)
                .corner_radius(4)
                .inner_margin(5)
                .show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    ui.spacing_mut().item_spacing.y = 1.0;
                    ui.label(RichText::new(case.name()).strong());
                    ui.label(text);
                });
        }
    }
}
