//! The population graph. It has the timeline's axis of time.

use super::timeline::zoom_by_pointer;
use super::widgets::{action_button, set_accessible_name};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::look;
use crate::app::settings::Settings;
use crate::app::time_axis::{TimeAxis, round_step, tick_label};
use crate::life::format_count;
use crate::timeline::{Sample, stretches_of};
use egui::{Color32, Role, Ui};
use egui_plot::{
    AxisHints, GridInput, GridMark, Line, LineStyle, Plot, PlotBounds, PlotUi, Points, VLine,
};

pub fn show(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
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
    let graph = Graph {
        time: context.time,
        samples: context
            .status
            .curve
            .around(context.time.first, context.time.last),
        scale: if log_scale { Scale::Log } else { Scale::Linear },
    };
    graph.show(ui, context, actions);
    ui.horizontal(|ui| {
        action_button(ui, Action::LogarithmicTime, context, actions);
        action_button(ui, Action::WholeRun, context, actions);
    });
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scale {
    Linear,
    Log,
}

impl Scale {
    fn height_of(self, sample: &Sample) -> f64 {
        let population = sample.population as f64;
        match self {
            Self::Linear => population,
            Self::Log => population.max(1.0).log10(),
        }
    }

    fn label_at(self, height: f64) -> String {
        match self {
            Self::Log => tick_label(10f64.powf(height)),
            Self::Linear if height >= 0.0 && height.fract() == 0.0 => tick_label(height),
            // There is no such population.
            Self::Linear => String::new(),
        }
    }
}

/// Its x is the share of the way along the axis of time.
struct Graph<'a> {
    time: TimeAxis,
    samples: &'a [Sample],
    scale: Scale,
}

impl Graph<'_> {
    fn point_of(&self, sample: &Sample) -> [f64; 2] {
        [
            self.time.share_of(sample.generation),
            self.scale.height_of(sample),
        ]
    }

    /// The pointer reads out the nearest sample, zooms, and drags the axis of time.
    fn show(&self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let colour = look::colour(look::palette(ui).edge);
        let settled_colour = look::success_colour(ui);
        let shown = self.empty_plot().show(ui, |plot| {
            plot.set_plot_bounds(self.bounds());
            self.draw_curve(plot, colour);
            if let Some(cycle) = context.status.settling {
                plot.vline(
                    VLine::new("Settled", self.time.share_of(cycle.since)).color(settled_colour),
                );
            }
            let pointer = plot
                .pointer_coordinate()
                .filter(|_| plot.response().hovered())?;
            let pointed_at = context
                .status
                .curve
                .nearest(self.time.generation_at(pointer.x))?;
            plot.points(
                Points::new("Population", self.point_of(&pointed_at))
                    .color(colour)
                    .radius(3.5),
            );
            Some(pointed_at)
        });
        let response = shown.response;
        set_accessible_name(&response, Role::Image, "Population graph");
        let area = *shown.transform.frame();
        actions.extend(zoom_by_pointer(&response, area, self.time));
        if response.dragged() && self.time.is_zoomed() {
            let by = -response.drag_delta().x / area.width();
            actions.push(Action::SetTimeView(self.time.panned(by.into())));
        }
        if let Some(sample) = shown.inner {
            response.on_hover_text_at_pointer(format!(
                "{} at generation {}",
                format_count(sample.population),
                format_count(sample.generation)
            ));
        }
    }

    /// The line is dashed across a jump that was not counted.
    fn draw_curve(&self, plot: &mut PlotUi<'_>, colour: Color32) {
        let mut last_point: Option<[f64; 2]> = None;
        for stretch in stretches_of(self.samples) {
            let points = Vec::from_iter(stretch.iter().map(|sample| self.point_of(sample)));
            // A line that ends far out of sight would have millions of dashes.
            if let Some(before_jump) = last_point.filter(|[share, _]| points[0][0] - share < 10.0) {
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
    }

    /// The samples with some room above and after them, but none before or below zero.
    fn bounds(&self) -> PlotBounds {
        const ROOM: f64 = 0.08;
        let heights = || {
            self.samples
                .iter()
                .map(|sample| self.scale.height_of(sample))
        };
        let highest = heights().fold(1.0, f64::max);
        let bottom = match self.scale {
            Scale::Linear => 0.0,
            Scale::Log => (heights().fold(highest, f64::min) - ROOM).max(0.0),
        };
        PlotBounds::from_min_max(
            [0.0, bottom],
            [1.0 + ROOM, highest + (highest - bottom) * ROOM],
        )
    }

    fn empty_plot(&self) -> Plot<'static> {
        const MOST_TICKS: f64 = 3.5;
        let Self { time, scale, .. } = *self;
        let generations = AxisHints::new_x()
            .label_spacing(30.0..=31.0)
            .formatter(move |mark, _| tick_label(time.generation_at(mark.value) as f64));
        let populations = AxisHints::new_y()
            .label_spacing(12.0..=13.0)
            .min_thickness(44.0)
            .formatter(move |mark, _| scale.label_at(mark.value));
        let mark_at = move |generation| GridMark {
            value: time.share_of(generation),
            step_size: MOST_TICKS.recip(),
        };
        Plot::new("population")
            .height(150.0)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .show_x(false)
            .show_y(false)
            .x_grid_spacer(move |_| time.ticks(MOST_TICKS).into_iter().map(mark_at).collect())
            .y_grid_spacer(height_marks)
            .custom_x_axes(vec![generations])
            .custom_y_axes(vec![populations])
    }
}

/// At most about five marks, a round step apart.
fn height_marks(input: GridInput) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let step_size = round_step((high - low) / 5.0);
    let multiples = (low / step_size).ceil() as i64..=(high / step_size).floor() as i64;
    let mark_at = |multiple| GridMark {
        value: multiple as f64 * step_size,
        step_size,
    };
    multiples.map(mark_at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::time_axis::TimeView;
    use crate::document::Status;

    #[test]
    fn no_axis_runs_below_zero_however_little_has_been_counted() {
        let extinct = Sample {
            generation: 0,
            population: 0,
            was_played_to: false,
        };
        for samples in [&[][..], &[extinct]] {
            for scale in [Scale::Linear, Scale::Log] {
                let time = TimeAxis::of(&Status::default(), TimeView::default());
                let bounds = Graph {
                    time,
                    samples,
                    scale,
                }
                .bounds();
                assert!(bounds.min().iter().all(|&least| least >= 0.0));
                assert!(bounds.width() > 0.0 && bounds.height() > 0.0);
            }
        }
    }
}
