//! The head of the Compare view: the verdict, the last checks, and each engine's figures.

use super::widgets::text_with_buttons;
use crate::analysis::{EngineFigures, Verdict};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::look;
use crate::document::Command;
use crate::life::{Topology, format_count, format_rate};
use egui::{Color32, Sense, Ui, vec2};

const STRIP_HEIGHT: f32 = 6.0;

pub fn show(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let Some(verdict) = &context.status.verdict else {
        if context.status.busy.is_some() {
            ui.label("Copying the board to a second engine…");
        } else {
            ui.horizontal(|ui| {
                ui.label("There is no second board yet.");
                if ui.button("Copy the board").clicked() {
                    actions.push(Action::Send(Command::RestartComparison));
                }
            });
        }
        return;
    };
    show_verdict(ui, verdict, context, actions);
    show_checks(ui, verdict);
    ui.columns_const(|[left, right]| {
        // A column would stretch the letters of a line that wraps.
        left.vertical(|ui| ui.label(figures_text(&verdict.own)));
        right.vertical(|ui| ui.label(figures_text(&verdict.partner)));
    });
}

fn colour_for(ui: &Ui, is_equal: bool) -> Color32 {
    if is_equal {
        look::success_colour(ui)
    } else {
        ui.visuals().error_fg_color
    }
}

/// Whether nothing has been compared but a board with its own fresh copy.
fn is_untried(verdict: &Verdict) -> bool {
    let checks_at_start = if verdict.is_whole() { 1 } else { 0 };
    verdict.difference.count == 0 && verdict.checks <= checks_at_start
}

fn show_verdict(
    ui: &mut Ui,
    verdict: &Verdict,
    context: &UiContext<'_>,
    actions: &mut Vec<Action>,
) {
    let is_equal = verdict.difference.count == 0;
    let colour = if is_untried(verdict) {
        ui.visuals().text_color()
    } else {
        colour_for(ui, is_equal)
    };
    let text = egui::RichText::new(verdict_text(verdict, context.status.topology)).color(colour);
    text_with_buttons(ui, text, |ui| show_buttons(ui, verdict, context, actions));
}

fn show_buttons(
    ui: &mut Ui,
    verdict: &Verdict,
    context: &UiContext<'_>,
    actions: &mut Vec<Action>,
) {
    if let Some(&cell) = verdict.difference.cells.first() {
        if ui.button("Show the first").clicked() {
            actions.push(Action::FlyTo(cell));
        }
        let restart = ui
            .button("Make them equal")
            .on_hover_text("Copy the left board to the right");
        if restart.clicked() {
            actions.push(Action::Send(Command::RestartComparison));
        }
    } else if verdict.is_whole() {
        let flip = ui
            .button("Make them differ")
            .on_hover_text("Flip the cell in the middle of the view, on the right side alone");
        if flip.clicked() {
            let middle = context.view.camera.centre();
            actions.push(Action::Send(Command::FlipOnPartner(middle)));
        }
    }
}

fn verdict_text(verdict: &Verdict, topology: Topology) -> String {
    let generation = format_count(verdict.generation);
    let checks = format_count(verdict.checks);
    if let Some(since) = verdict.first_difference.map(format_count) {
        let cells = match verdict.difference.count {
            0 => {
                return format!(
                    "Equal again at generation {generation}, after differing from {since}."
                );
            }
            1 => "1 cell differs".to_owned(),
            count => format!("{} cells differ", format_count(count)),
        };
        let cause = if verdict.was_made_to_differ {
            "You made them differ"
        } else {
            "The first difference was"
        };
        return format!("{cells} at generation {generation}. {cause} at {since}.");
    }
    match (verdict.is_whole(), is_untried(verdict)) {
        (true, true) => format!("The right side is a copy of generation {generation}. Play, step or go on to compare the two."),
        (true, false) => format!("Equal in every cell at generation {generation}; checks so far: {checks}."),
        (false, true) => "Too big to hold twice. Play or step, and windows of it are checked inside their light cone.".to_owned(),
        (false, false) => {
            let mut extent = format!("{} windows", verdict.windows.len());
            if let Some(size) = topology.size() {
                let percent = 100.0 * verdict.difference.cells_compared as f64 / size.area() as f64;
                extent += &format!(", {percent:.4}% of the board");
            }
            format!("Equal at generation {generation} in {extent}; checks so far: {checks}.")
        }
    }
}

/// A green or red tick for each of the last checks.
fn show_checks(ui: &mut Ui, verdict: &Verdict) {
    let (strip, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), STRIP_HEIGHT), Sense::hover());
    let width = strip.width() / Verdict::MOST_RECENT as f32;
    for (index, check) in verdict.recent.iter().enumerate() {
        let corner = strip.min + vec2(index as f32 * width, 0.0);
        let tick = egui::Rect::from_min_size(corner, vec2(width - 1.0, STRIP_HEIGHT));
        ui.painter()
            .rect_filled(tick, 0.0, colour_for(ui, check.was_equal));
    }
    let Some(pointer) = response.hover_pos() else {
        return;
    };
    let index = ((pointer.x - strip.left()) / width) as usize;
    if let Some(check) = verdict.recent.get(index) {
        let result = if check.was_equal {
            "equal"
        } else {
            "different"
        };
        response.on_hover_text(format!(
            "Generation {}: {result}",
            format_count(check.generation)
        ));
    }
}

fn figures_text(figures: &EngineFigures) -> String {
    let population = match figures.population {
        Some(population) => format!("population {}", format_count(population)),
        None => "windows only".to_owned(),
    };
    let rate = format_rate(figures.generations_per_second);
    format!("{}: {population}, {rate} generations/s", figures.engine)
}
