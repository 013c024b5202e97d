//! The Study page: the population graph, identify and the census.

use super::thumbnails;
use super::widgets::{action_button, picture_row, round_step, section, set_accessible_name};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::look;
use crate::app::settings::Settings;
use crate::document::Finding;
use crate::formats::apgcode;
use crate::life::{format_count, format_rate};
use crate::timeline::{PopulationCurve, Sample};
use egui::{Role, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, LineStyle, Plot, PlotBounds, Points};

#[derive(Default)]
pub struct StudyPage {
    rarest_first: bool,
}

impl StudyPage {
    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let mut log_scale = context.settings.log_scale;
        ui.horizontal(|ui| {
            ui.strong("Population");
            if ui.checkbox(&mut log_scale, "Log scale").changed() {
                actions.push(Action::ChangeSettings(Settings {
                    log_scale,
                    ..context.settings.clone()
                }));
            }
        });
        let scale = if log_scale { Scale::Log } else { Scale::Linear };
        show_graph(ui, &context.status.curve, scale);
        show_identity(ui, context, actions);
        self.show_census(ui, context, actions);
    }

    fn show_census(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        section(ui, "What is in the ash?");
        ui.horizontal(|ui| {
            action_button(ui, Action::Census, context, actions);
            ui.checkbox(&mut self.rarest_first, "Rarest first");
        });
        let Some(Finding { answer: census, .. }) = current(&context.findings.census, context)
        else {
            ui.weak("Let a soup settle, then count what it left.");
            return;
        };
        let total: u64 = census.objects.iter().map(|entry| entry.count).sum();
        ui.label(format!(
            "At generation {}: {} objects, and {} cells still unsettled. Click a row to fly to one.",
            format_count(census.generation),
            format_count(total),
            format_count(census.unsettled_cells),
        ));
        for line in census.unsettled.to_string().lines() {
            ui.weak(format!("{line}."));
        }
        let entries = if self.rarest_first {
            census.rarest_first()
        } else {
            census.objects.iter().collect()
        };
        for entry in entries {
            let percent = 100.0 * entry.count as f64 / total as f64;
            let mut detail = format!("{} ({percent:.3}%)", format_count(entry.count));
            if entry.name.is_some() {
                detail = format!("{detail}\n{}", entry.apgcode);
            }
            let paint = |ui: &Ui, area| {
                let cells = apgcode::cells_of(&entry.apgcode)
                    .into_iter()
                    .flatten()
                    .collect();
                thumbnails::paint_cells(ui, area, &cells);
            };
            let title = entry.name.unwrap_or(&entry.apgcode);
            if picture_row(ui, title, &detail, ui.available_width(), paint).clicked() {
                actions.push(Action::FlyTo(entry.example));
            }
        }
    }
}

fn show_identity(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    section(ui, "What is it?");
    ui.horizontal(|ui| {
        action_button(ui, Action::Identify, context, actions);
        ui.weak(match context.view.selection {
            Some(_) => "the selection",
            None => "the whole pattern, or a selection",
        });
    });
    let Some(finding) = current(&context.findings.identity, context) else {
        return;
    };
    let subject = match context.findings.identified_area {
        Some(_) => "The selection alone",
        None => "The whole pattern",
    };
    let generation = format_count(finding.generation);
    ui.label(format!(
        "{subject} at generation {generation}: {}",
        finding.answer.describe_from(finding.generation)
    ));
}

/// A finding, unless the board has changed since it was made.
fn current<'a, T>(
    finding: &'a Option<Finding<T>>,
    context: &UiContext<'_>,
) -> Option<&'a Finding<T>> {
    finding
        .as_ref()
        .filter(|finding| finding.version == context.status.version)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scale {
    Linear,
    Log,
}

impl Scale {
    fn point_of(self, sample: &Sample) -> [f64; 2] {
        let population = sample.population as f64;
        let height = match self {
            Self::Linear => population,
            Self::Log => population.max(1.0).log10(),
        };
        [sample.generation as f64, height]
    }

    fn label_at(self, position: f64) -> String {
        let value = match self {
            Self::Log => 10f64.powf(position),
            Self::Linear if position >= 0.0 && position.fract() == 0.0 => position,
            // There is no such generation or population.
            Self::Linear => return String::new(),
        };
        if value < 1e6 {
            format_count(value.round() as u64)
        } else {
            format_rate(value)
        }
    }
}

/// The line is dashed across a jump that was not counted. The pointer reads out the nearest sample.
fn show_graph(ui: &mut Ui, curve: &PopulationCurve, scale: Scale) {
    let colour = look::colour(look::palette(ui).edge);
    let shown = empty_plot(scale).show(ui, |plot| {
        plot.set_plot_bounds(bounds_of(curve, scale));
        let mut last_point = None;
        for stretch in curve.stretches() {
            let points: Vec<[f64; 2]> = stretch
                .iter()
                .map(|sample| scale.point_of(sample))
                .collect();
            if let Some(before_jump) = last_point {
                let jump = Line::new("Population", vec![before_jump, points[0]]);
                plot.line(jump.color(colour).style(LineStyle::dashed_dense()));
            }
            last_point = points.last().copied();
            // Drawn as a band, a steep fall would be smeared out to the next sample.
            let line = Line::new("Population", points).allow_band(false);
            plot.line(line.color(colour).width(1.5));
        }
        // A dot marks the last sample, so that a single sample shows too.
        if let Some(point) = last_point {
            plot.points(Points::new("Population", point).color(colour).radius(2.0));
        }

        if !plot.response().hovered() {
            return None;
        }
        let pointer = plot.pointer_coordinate()?;
        let pointed_at = curve.nearest(pointer.x.round() as u64)?;
        plot.points(
            Points::new("Population", scale.point_of(&pointed_at))
                .color(colour)
                .radius(3.5),
        );
        Some(pointed_at)
    });
    set_accessible_name(&shown.response, Role::Image, "Population graph");
    if let Some(sample) = shown.inner {
        shown.response.on_hover_text_at_pointer(format!(
            "{} at generation {}",
            format_count(sample.population),
            format_count(sample.generation)
        ));
    }
}

/// The samples with some room above and after them, but none before or below zero.
fn bounds_of(curve: &PopulationCurve, scale: Scale) -> PlotBounds {
    const FEWEST_GENERATIONS: f64 = 10.0;
    const ROOM: f64 = 0.1;
    let points = || curve.samples().iter().map(|sample| scale.point_of(sample));
    let generations = || points().map(|[generation, _]| generation);
    let heights = || points().map(|[_, height]| height);

    let first = generations().next().unwrap_or(0.0);
    let last = generations().next_back().unwrap_or(0.0);
    // At high generations, an `f64` cannot tell nearby ones apart.
    let span = (last - first).max(FEWEST_GENERATIONS).max(last * 1e-9);
    let highest = heights().fold(1.0, f64::max);
    let bottom = match scale {
        Scale::Linear => 0.0,
        Scale::Log => (heights().fold(highest, f64::min) - ROOM).max(0.0),
    };
    PlotBounds::from_min_max(
        [first, bottom],
        [
            first + span * (1.0 + ROOM),
            highest + (highest - bottom) * ROOM,
        ],
    )
}

fn empty_plot(scale: Scale) -> Plot<'static> {
    let generations = AxisHints::new_x()
        .label_spacing(30.0..=31.0)
        .formatter(|mark, _| Scale::Linear.label_at(mark.value));
    let populations = AxisHints::new_y()
        .label_spacing(12.0..=13.0)
        .min_thickness(44.0)
        .formatter(move |mark, _| scale.label_at(mark.value));
    Plot::new("population")
        .height(150.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_x(false)
        .show_y(false)
        .x_grid_spacer(|input| grid_marks(input, 4.0))
        .y_grid_spacer(|input| grid_marks(input, 5.0))
        .custom_x_axes(vec![generations])
        .custom_y_axes(vec![populations])
}

/// At most about `count` marks, a round step apart.
fn grid_marks(input: GridInput, count: f64) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let step_size = round_step((high - low) / count);
    let multiples = (low / step_size).ceil() as i64..=(high / step_size).floor() as i64;
    multiples
        .map(|multiple| GridMark {
            value: multiple as f64 * step_size,
            step_size,
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_axis_runs_below_zero_however_little_has_been_counted() {
        for generations in [&[][..], &[0], &[3], &[0, 700], &[u64::MAX]] {
            let mut curve = PopulationCurve::default();
            for &generation in generations {
                curve.record(Sample {
                    generation,
                    population: 0,
                    was_played_to: false,
                });
            }
            for scale in [Scale::Linear, Scale::Log] {
                let bounds = bounds_of(&curve, scale);
                assert!(bounds.min().iter().all(|&least| least >= 0.0));
                assert!(bounds.width() > 0.0 && bounds.height() > 0.0);
            }
        }
    }
}
