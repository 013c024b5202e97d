//! The population graph. A line joins samples that lie close together, and a lone sample is a dot,
//! so nothing is drawn where nothing was counted. The pointer reads out the nearest sample.

use crate::app::look;
use crate::app::panels::widgets::{name_for_readers, round_step};
use crate::document::{PopulationCurve, Sample};
use crate::life::{format_count, format_rate};
use egui::{Role, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot, Points};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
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

pub fn show(ui: &mut Ui, curve: &PopulationCurve, scale: Scale) {
    let colour = look::colour(look::palette(ui).edge);
    let shown = empty_plot(scale).show(ui, |plot| {
        let mut dots = Vec::new();
        for stretch in curve.stretches() {
            let points: Vec<[f64; 2]> = stretch
                .iter()
                .map(|sample| scale.point_of(sample))
                .collect();
            // A stretch can be too short to see as a line.
            dots.push(points[0]);
            plot.line(Line::new("Population", points).color(colour).width(1.5));
        }
        plot.points(Points::new("Population", dots).color(colour).radius(1.25));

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
    name_for_readers(&shown.response, Role::Image, "Population graph");
    if let Some(sample) = shown.inner {
        shown.response.on_hover_text_at_pointer(format!(
            "{} at generation {}",
            format_count(sample.population),
            format_count(sample.generation)
        ));
    }
}

fn empty_plot(scale: Scale) -> Plot<'static> {
    let generations = AxisHints::new_x()
        .label_spacing(30.0..=31.0)
        .formatter(|mark, _| Scale::Linear.label_at(mark.value));
    let populations = AxisHints::new_y()
        .label_spacing(12.0..=13.0)
        .min_thickness(44.0)
        .formatter(move |mark, _| scale.label_at(mark.value));
    let plot = Plot::new("population")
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
        .set_margin_fraction(egui::vec2(0.1, 0.1));
    match scale {
        Scale::Linear => plot.include_y(0.0),
        Scale::Log => plot,
    }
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
