//! The timeline: a slider over the generations that the board has been through.

use super::name_slider;
use crate::app::App;
use crate::document::Desk;
use crate::life::Progress;
use egui::{Slider, Ui};

#[derive(Default)]
pub struct Scrub {
    /// Where the handle is while it is held.
    handle: Option<u64>,
    /// The board is on its way there.
    is_travelling: bool,
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let (first, last) = (app.status.first_generation, app.status.last_generation);
    let mut shown = app.panels.scrub.handle.unwrap_or(app.status.generation);
    ui.spacing_mut().slider_width = ui.available_width();
    ui.spacing_mut().slider_rail_height = 3.0;
    ui.spacing_mut().interact_size.y = 14.0;
    let slider = Slider::new(&mut shown, first..=last.max(first.saturating_add(1)))
        .show_value(false)
        .trailing_fill(true)
        .clamping(egui::SliderClamping::Edits);
    let slider = ui
        .add(slider)
        .on_hover_text("Timeline: drag to go back and forth");
    name_slider(app, &slider, shown as f64, "Timeline");
    if slider.changed() {
        app.panels.scrub.handle = Some(shown);
    }
    // The slider itself misses a click that begins and ends within one frame.
    let click = ui.input(|input| {
        input
            .pointer
            .interact_pos()
            .filter(|_| input.pointer.primary_pressed() && input.pointer.primary_released())
    });
    if let Some(at) = click.filter(|_| slider.contains_pointer() && !slider.changed()) {
        let share = f64::from((at.x - slider.rect.left()) / slider.rect.width()).clamp(0.0, 1.0);
        app.panels.scrub.handle =
            Some(first.saturating_add(((last - first) as f64 * share).round() as u64));
    }
    // One journey at a time, each to wherever the handle is by then.
    match (app.panels.scrub.handle, app.panels.scrub.is_travelling) {
        (Some(wanted), false) if wanted != app.status.generation || app.status.playing => {
            app.panels.scrub.is_travelling = true;
            let job = move |desk: &mut Desk, progress: &Progress| desk.go_to(wanted, progress);
            app.ask_or_else("Running the generations", job, |app, outcome| {
                app.panels.scrub = Scrub {
                    handle: app.panels.scrub.handle.filter(|_| outcome.is_ok()),
                    is_travelling: false,
                };
                outcome.unwrap_or_else(|error| app.tell_error(&error));
            });
        }
        (Some(_), false) if !slider.dragged() => app.panels.scrub.handle = None,
        _ => {}
    }
}
