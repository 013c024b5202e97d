//! The Study tab: the population graph, identify and the census.

use super::{picture_row, section};
use crate::analysis::{Census, cells_of_apgcode};
use crate::app::action::Action;
use crate::app::{App, look};
use crate::life::{format_count, format_rate};
use egui::Ui;
use egui_plot::{AxisHints, Line, Plot};

#[derive(Default)]
pub struct Study {
    pub identity: Option<String>,
    pub census: Option<Census>,
    rarest_first: bool,
}

impl Study {
    /// For when the board that the findings were about is gone.
    pub fn forget(&mut self) {
        (self.identity, self.census) = (None, None);
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    graph(app, ui);
    section(ui, "What is it?");
    ui.horizontal(|ui| {
        app.button(ui, Action::Identify);
        ui.weak(if app.selection.is_some() {
            "the selection"
        } else {
            "the whole pattern, or a selection"
        });
    });
    app.panels
        .study
        .identity
        .iter()
        .for_each(|identity| drop(ui.label(identity)));

    section(ui, "What is in the ash?");
    ui.horizontal(|ui| {
        app.button(ui, Action::Census);
        ui.checkbox(&mut app.panels.study.rarest_first, "Rarest first");
    });
    let Some(census) = &app.panels.study.census else {
        ui.weak("Let a soup settle, then count what it left.");
        return;
    };
    let total: u64 = census.objects.iter().map(|entry| entry.count).sum();
    let [generation, objects, unsettled] = [
        census.generation.into(),
        total.into(),
        census.unsettled_cells,
    ]
    .map(format_count);
    ui.label(format!("At generation {generation}: {objects} objects, and {unsettled} cells still unsettled. Click a row to fly to one."));
    let mut rows: Vec<_> = census.objects.iter().collect();
    if app.panels.study.rarest_first {
        rows.reverse();
    }
    let mut chosen = None;
    for entry in rows {
        let detail = format!(
            "{} ({:.3}%)\n{}",
            format_count(entry.count),
            100.0 * entry.count as f64 / total as f64,
            entry.apgcode
        );
        let thumbnail = |ui: &Ui, area| {
            look::paint_cells(
                ui,
                area,
                &cells_of_apgcode(&entry.apgcode).into_iter().collect(),
            )
        };
        if picture_row(
            ui,
            entry.name.unwrap_or(&entry.apgcode),
            &detail,
            ui.available_width(),
            thumbnail,
        )
        .clicked()
        {
            chosen = Some(entry.example);
        }
    }
    chosen
        .into_iter()
        .for_each(|cell| app.act(Action::FlyTo(cell)));
}

fn graph(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.strong("Population");
        ui.checkbox(&mut app.settings.log_scale, "Log scale");
    });
    let log = app.settings.log_scale;
    let points: Vec<[f64; 2]> = app
        .status
        .history
        .iter()
        .map(|&[generation, population]| {
            [
                generation,
                if log {
                    population.max(1.0).log10()
                } else {
                    population
                },
            ]
        })
        .collect();
    let written = |value: f64| {
        if value < 1e6 {
            format_count(value.max(0.0).round() as u64)
        } else {
            format_rate(value)
        }
    };
    let plot = Plot::new("population")
        .height(150.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_x(false)
        .show_y(false);
    let steps = |input: egui_plot::GridInput, marks: f64| {
        let rough = ((input.bounds.1 - input.bounds.0) / marks).max(1e-3);
        let unit = 10f64.powf(rough.log10().floor());
        let step_size = [1.0, 2.0, 5.0]
            .into_iter()
            .find(|times| times * unit >= rough)
            .unwrap_or(10.0)
            * unit;
        let multiples = (input.bounds.0 / step_size).ceil() as i64
            ..=(input.bounds.1 / step_size).floor() as i64;
        multiples
            .map(|multiple| egui_plot::GridMark {
                value: multiple as f64 * step_size,
                step_size,
            })
            .collect()
    };
    let plot = plot
        .x_grid_spacer(move |input| steps(input, 4.0))
        .y_grid_spacer(move |input| steps(input, 5.0));
    let plot = if log { plot } else { plot.include_y(0.0) };
    let whole = move |value: f64| {
        if value >= 0.0 && value.fract() == 0.0 {
            written(value)
        } else {
            String::new()
        }
    };
    let across = AxisHints::new_x()
        .label_spacing(30.0..=31.0)
        .formatter(move |mark, _| whole(mark.value));
    let up = AxisHints::new_y()
        .label_spacing(12.0..=13.0)
        .min_thickness(44.0);
    let up = up.formatter(move |mark, _| {
        if log {
            written(10f64.powf(mark.value))
        } else {
            whole(mark.value)
        }
    });
    let plot = plot
        .custom_x_axes(vec![across])
        .custom_y_axes(vec![up])
        .set_margin_fraction(egui::vec2(0.1, 0.1));
    let colour = look::colour(look::palette(ui).edge);
    let shown = plot.show(ui, |plot| {
        plot.line(Line::new("Population", points).color(colour).width(1.5))
    });
    shown
        .response
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Population graph"));
}
