//! The status line: generation, population, speed and the kind of board.

use crate::app::context::UiContext;
use crate::document::Status;
use crate::life::{format_count, format_rate};
use egui::{Align, Label, Layout, RichText, Ui, vec2};

/// Below this width it takes two lines.
const NARROW: f32 = 1100.0;
/// The characters of a rule that there is room for.
const LONGEST_RULE: usize = 24;

pub fn show(ui: &mut Ui, context: &UiContext<'_>) {
    let status = context.status;
    let is_narrow = ui.available_width() < NARROW;
    let text = status.rule.to_string();
    let is_long = text.len() > LONGEST_RULE;
    let rule = match status.rule.name() {
        Some(name) if is_long => name.to_owned(),
        Some(name) if !is_narrow => format!("{name} {text}"),
        None if is_long => format!("{}…", &text[..LONGEST_RULE]),
        Some(_) | None => text,
    };
    let show_details = |ui: &mut Ui| {
        show_speed(ui, status, context.step_size);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            show_board(ui, &rule, context)
        });
    };

    ui.spacing_mut().item_spacing = vec2(14.0, 0.0);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.horizontal(|ui| {
        let population = status.population.map_or("…".to_owned(), format_count);
        ui.label(format!("Generation {}", format_count(status.generation)));
        ui.label(format!("Population {population}"));
        if !is_narrow {
            show_details(ui);
        }
    });
    if is_narrow {
        ui.horizontal(show_details);
    }
}

fn show_speed(ui: &mut Ui, status: &Status, step_size: u64) {
    if step_size > 1 {
        ui.label(format!("in steps of {}", format_count(step_size)));
    }
    if !status.playing && !status.is_travelling {
        ui.weak("paused");
        return;
    }
    let rate = status.generations_per_second;
    ui.weak(format!("{} generations/s", format_rate(rate)));
    if status.is_in_cycle {
        ui.weak("repeating")
            .on_hover_text("The board has come back to earlier cells, so whole laps are skipped.");
    } else if let Some(size) = status.topology.size() {
        ui.weak(format!(
            "{} cell updates/s",
            format_rate(rate * size.area() as f64)
        ));
    }
}

/// From right to left.
fn show_board(ui: &mut Ui, rule: &str, context: &UiContext<'_>) {
    let status = context.status;
    let adapter = status.adapter.as_deref().unwrap_or("On the CPU");
    ui.label(format!("engine: {}", status.engine))
        .on_hover_text(adapter);
    ui.weak(status.topology.to_string());
    ui.weak(rule).on_hover_text(status.rule.to_string());
    if let Some(cell) = context.view.pointed_at {
        let position = RichText::new(format!("({}, {})", cell.x, cell.y)).weak();
        ui.add(Label::new(position).truncate());
    }
}
