//! The timeline: a slider over the generations that the board has been through, on a strip that
//! shows their population and their edits.

use super::widgets::{name_slider, round_step};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::look;
use crate::document::{Command, Status, Travel};
use crate::life::{format_count, format_rate};
use crate::timeline::Sample;
use egui::{Align2, FontId, Mesh, Pos2, Response, Shape, Slider, Stroke, Ui, pos2, vec2};

const HEIGHT: f32 = 30.0;
/// The handle's width, as a share of its height.
const HANDLE_ASPECT: f32 = 0.16;
/// The least distance in points between two ticks, and between two vertices of the curve.
const TICK_SPACING: f32 = 110.0;
const CURVE_SPACING: f32 = 2.0;

#[derive(Default)]
pub struct TimelineBar {
    /// Where the user has put the handle, until the board has followed it.
    handle: Option<u64>,
    /// Where the board was last sent.
    sent: Option<u64>,
}

impl TimelineBar {
    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let status = context.status;
        let first = status.first_generation;
        let last = status.last_generation;
        let mut shown = self.handle.unwrap_or(status.generation);

        let last = last.max(first.saturating_add(1));
        ui.add_space(3.0);
        let area = egui::Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), HEIGHT));
        TimelineStrip::new(ui, area, first, last).paint(status);
        let slider = Slider::new(&mut shown, first..=last)
            .show_value(false)
            .handle_shape(egui::style::HandleShape::Rect {
                aspect_ratio: HANDLE_ASPECT,
            })
            .clamping(egui::SliderClamping::Edits);
        let slider = ui
            .scope(|ui| add_without_rail(ui, slider))
            .inner
            .on_hover_text("Timeline: drag to go back and forth. The marks are your edits.");
        name_slider(&slider, shown as f64, "Timeline");
        if slider.changed() {
            self.handle = Some(shown);
        } else if let Some(share) = quick_click(ui, &slider) {
            let along = (last - first) as f64 * share;
            self.handle = Some(first.saturating_add(along.round() as u64));
        }

        // Only one jump is sent at a time, to wherever the handle is by then.
        let Some(wanted) = self.handle else { return };
        if !context.is_answered {
            return;
        }
        if self.sent != Some(wanted) {
            self.sent = Some(wanted);
            actions.push(Action::Send(Command::Travel(Travel::To(wanted))));
        } else if !slider.dragged() {
            *self = Self::default();
        }
    }
}

fn add_without_rail(ui: &mut Ui, slider: Slider<'_>) -> Response {
    ui.spacing_mut().slider_width = ui.available_width();
    ui.spacing_mut().slider_rail_height = 0.0;
    ui.spacing_mut().interact_size.y = HEIGHT;
    let ink = ui.visuals().strong_text_color();
    ui.visuals_mut().widgets.inactive.bg_fill = ink;
    ui.add(slider)
}

/// What is drawn behind the handle.
struct TimelineStrip<'a> {
    ui: &'a Ui,
    /// The range over which the middle of the handle moves.
    area: egui::Rect,
    first: u64,
    last: u64,
}

impl<'a> TimelineStrip<'a> {
    fn new(ui: &'a Ui, whole: egui::Rect, first: u64, last: u64) -> Self {
        ui.painter()
            .rect_filled(whole, 4.0, ui.visuals().extreme_bg_color);
        // The margin that egui's slider leaves at each end.
        let half_handle = HEIGHT / 2.5 * HANDLE_ASPECT;
        let area = whole.shrink2(vec2(half_handle, 0.0));
        Self {
            ui,
            area,
            first,
            last,
        }
    }

    fn x_of(&self, generation: u64) -> f32 {
        let share = generation.saturating_sub(self.first) as f64 / (self.last - self.first) as f64;
        self.area.left() + self.area.width() * share.min(1.0) as f32
    }

    fn paint(&self, status: &Status) {
        self.paint_curve(status);
        self.paint_ticks();
        self.paint_edits(&status.edits);
    }

    /// Across a jump that was not counted there is only the faint fill, and no line.
    fn paint_curve(&self, status: &Status) {
        let samples = status.curve.samples();
        let highest = samples.iter().map(|sample| sample.population).max();
        let highest = highest.unwrap_or(0).max(1);
        let colour = look::colour(look::palette(self.ui).edge);
        let painter = self.ui.painter();

        let mut fill = Mesh::default();
        for (index, corner) in (0..).zip(self.corners_of(samples, highest)) {
            fill.colored_vertex(corner, colour.gamma_multiply(0.3));
            fill.colored_vertex(pos2(corner.x, self.foot()), colour.gamma_multiply(0.08));
            if index > 0 {
                fill.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
                fill.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
            }
        }
        painter.add(fill);
        for stretch in status.curve.stretches() {
            let corners = self.corners_of(stretch, highest);
            painter.add(Shape::line(corners, Stroke::new(1.0, colour)));
        }
    }

    fn foot(&self) -> f32 {
        self.area.bottom() - 1.0
    }

    fn corners_of(&self, samples: &[Sample], highest: u128) -> Vec<Pos2> {
        let mut corners: Vec<Pos2> = Vec::new();
        for sample in samples {
            let x = self.x_of(sample.generation);
            let is_apart = corners
                .last()
                .is_none_or(|last| x - last.x >= CURVE_SPACING);
            if is_apart || samples.last() == Some(sample) {
                let share = sample.population as f32 / highest as f32;
                corners.push(pos2(x, self.foot() - (HEIGHT - 5.0) * share));
            }
        }
        corners
    }

    fn paint_ticks(&self) {
        let most_ticks = f64::from(self.area.width() / TICK_SPACING).max(1.0);
        let step = round_step((self.last - self.first) as f64 / most_ticks).max(1.0) as u64;
        let colour = self.ui.visuals().weak_text_color();
        let painter = self.ui.painter().with_clip_rect(self.area);
        for generation in (self.first.div_ceil(step)..=self.last / step).map(|tick| tick * step) {
            let foot = pos2(self.x_of(generation), self.area.bottom());
            painter.vline(foot.x, foot.y - 9.0..=foot.y, Stroke::new(1.0, colour));
            if self.area.right() - foot.x < TICK_SPACING / 2.0 {
                continue;
            }
            let label = match generation {
                ..10_000_000 => format_count(generation),
                _ => format_rate(generation as f64),
            };
            painter.text(
                foot + vec2(4.0, -1.0),
                Align2::LEFT_BOTTOM,
                label,
                FontId::proportional(10.5),
                colour,
            );
        }
    }

    fn paint_edits(&self, edits: &[u64]) {
        let colour = look::colour(look::palette(self.ui).changing);
        let mut places: Vec<f32> = edits.iter().map(|&edit| self.x_of(edit).round()).collect();
        places.dedup();
        for x in places {
            let top = self.area.top();
            let corners = vec![pos2(x - 4.5, top), pos2(x + 4.5, top), pos2(x, top + 7.0)];
            self.ui
                .painter()
                .add(Shape::convex_polygon(corners, colour, Stroke::NONE));
        }
    }
}

/// How far along the slider there was a click that began and ended within this frame. The slider
/// itself misses those.
fn quick_click(ui: &Ui, slider: &Response) -> Option<f64> {
    let pointer = ui.input(|input| input.pointer.clone());
    let was_clicked = pointer.primary_pressed() && pointer.primary_released();
    if !was_clicked || !slider.contains_pointer() {
        return None;
    }
    let share = (pointer.interact_pos()?.x - slider.rect.left()) / slider.rect.width();
    Some(f64::from(share).clamp(0.0, 1.0))
}
