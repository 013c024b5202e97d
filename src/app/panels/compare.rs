//! The head of the Compare view: each engine's figures, and the verdicts.

use crate::app::action::Action;
use crate::app::{App, look};
use crate::life::{format_count, format_rate};
use egui::{Sense, Ui, vec2};

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(verdict) = app.status.verdict.clone() else {
        ui.label("Copying the board to a second engine…");
        return;
    };
    let (status, colours) = (
        app.status.clone(),
        [ui.visuals().error_fg_color, look::good(ui)],
    );
    let (generation, differing) = (format_count(status.generation), verdict.difference.count);
    ui.horizontal_wrapped(|ui| {
        let checks = format_count(verdict.checks);
        let share = status.topology.size().map(|size| {
            format!(", {:.4}% of the board", 100.0 * verdict.difference.cells_compared as f64 / size.area() as f64)
        });
        let is_untried = differing == 0 && verdict.checks <= u64::from(verdict.partner_population.is_some());
        let text = match verdict.first_difference.map(format_count) {
            Some(since) if differing > 0 => {
                let cells = if differing == 1 {
                    "1 cell differs".to_owned()
                } else {
                    format!("{} cells differ", format_count(differing))
                };
                format!("{cells} at generation {generation}. The first difference was at {since}.")
            }
            Some(since) => format!("Equal again at generation {generation}, after differing from {since}."),
            None if verdict.partner_population.is_some() && is_untried => {
                format!("The right side is a copy of generation {generation}. Play, step or go on to compare the two.")
            }
            None if verdict.partner_population.is_some() => {
                format!("Equal in every cell at generation {generation}; checks so far: {checks}.")
            }
            None if verdict.checks == 0 => {
                "Too big to hold twice. Play or step, and windows of it are checked inside their light cone.".to_owned()
            }
            None => format!(
                "Equal at generation {generation} in {} windows{}; checks so far: {checks}.",
                verdict.windows.len(),
                share.unwrap_or_default()
            ),
        };
        ui.colored_label(
            if is_untried { ui.visuals().text_color() } else { colours[usize::from(differing == 0)] },
            text,
        );
        if let Some(&cell) = verdict.difference.cells.first() {
            app.button_as(ui, egui::Button::new("Show the first"), Action::FlyTo(cell));
        }
        if differing > 0 && ui.button("Make them equal").on_hover_text("Copy the left board to the right").clicked() {
            app.session.work("", |desk, _| {
                desk.restart_comparison();
                Ok(())
            });
        } else if differing == 0 && verdict.partner_population.is_some() {
            ui.weak("Draw on one side to make them differ.");
        }
    });

    let (strip, response) = ui.allocate_exact_size(vec2(ui.available_width(), 6.0), Sense::hover());
    let width = strip.width() / 120.0;
    for (index, &(_, is_equal)) in verdict.recent.iter().enumerate() {
        ui.painter().rect_filled(
            egui::Rect::from_min_size(
                strip.min + vec2(index as f32 * width, 0.0),
                vec2(width - 1.0, 6.0),
            ),
            0.0,
            colours[usize::from(is_equal)],
        );
    }
    if let Some(&(generation, is_equal)) = response
        .hover_pos()
        .and_then(|at| verdict.recent.get(((at.x - strip.left()) / width) as usize))
    {
        response.on_hover_text(format!(
            "Generation {}: {}",
            format_count(generation),
            if is_equal { "equal" } else { "different" }
        ));
    }

    ui.columns(2, |columns| {
        for (ui, (engine, population, speed)) in columns.iter_mut().zip([
            (status.engine, status.population, verdict.speeds[0]),
            (
                verdict.partner,
                verdict.partner_population,
                verdict.speeds[1],
            ),
        ]) {
            let population = population.map_or("windows only".to_owned(), |population| {
                format!("population {}", format_count(population))
            });
            ui.vertical(|ui| {
                ui.label(format!(
                    "{engine}: {population}, {} generations/s",
                    format_rate(speed)
                ))
            });
        }
    });
}
