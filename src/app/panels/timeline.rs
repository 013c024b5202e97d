//! The timeline: a slider over the generations that the board has been through, on a strip that
//! shows their population, their edits and where they settled.

use super::widgets::{
    custom_button, icon_button, icon_button_size, name_slider, set_accessible_name,
};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::look;
use crate::app::time_axis::{TimeAxis, tick_label};
use crate::document::{Command, Status, Travel};
use crate::life::format_count;
use crate::timeline::{Sample, stretches_of};
use egui::{
    Align2, Button, EventFilter, FontId, Key, Mesh, Pos2, Response, Role, Sense, Shape, Stroke, Ui,
    accesskit, pos2, vec2,
};

// In points.
const HEIGHT: f32 = 30.0;
const HANDLE_WIDTH: f32 = 4.0;
/// The least distance between two ticks, and between two vertices of the curve.
const TICK_SPACING: f32 = 90.0;
const CURVE_SPACING: f32 = 4.0;
/// A turn of the wheel this long doubles the scale.
const SCROLL_TO_DOUBLE: f32 = 100.0;

#[derive(Default)]
pub struct TimelineBar {
    /// Where the user has put the handle, until the board has followed it.
    handle: Option<u64>,
    /// Where the board was last sent.
    sent: Option<u64>,
}

impl TimelineBar {
    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        ui.add_space(3.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let width = ui.available_width() - 2.0 * (icon_button_size(ui).x + 4.0);
            self.show_slider(ui, width, context, actions);
            ui.spacing_mut().button_padding.x = 2.0;
            let log = Button::new("log")
                .min_size(icon_button_size(ui))
                .frame_when_inactive(context.time.is_logarithmic);
            let log = custom_button(ui, log, Action::LogarithmicTime, context, actions);
            set_accessible_name(&log, Role::Button, "Logarithmic time");
            icon_button(ui, Action::WholeRun, context, actions);
        });
    }

    fn show_slider(
        &mut self,
        ui: &mut Ui,
        width: f32,
        context: &UiContext<'_>,
        actions: &mut Vec<Action>,
    ) {
        let (whole, slider) = ui.allocate_exact_size(
            vec2(width, HEIGHT.max(ui.spacing().interact_size.y)),
            Sense::click_and_drag(),
        );
        let strip = TimelineStrip {
            ui,
            area: whole.shrink2(vec2(HANDLE_WIDTH, 0.0)),
            axis: context.time,
        };
        let shown = self.handle.unwrap_or(context.status.generation);
        self.handle = strip.generation_asked_of(&slider, shown).or(self.handle);
        let shown = self.handle.unwrap_or(shown);
        // Round corners would cut it into long slivers, which a software driver is slow to draw.
        let mut trough = Mesh::default();
        trough.add_colored_rect(whole, ui.visuals().extreme_bg_color);
        ui.painter().add(trough);
        strip.paint(context.status);
        strip.paint_handle(shown, slider.has_focus());
        actions.extend(zoom_by_pointer(&slider, strip.area, context.time));
        name_slider(&slider, shown as f64, "Timeline");
        let is_dragged = slider.dragged();
        if let Some(pointer) = slider.hover_pos() {
            slider.on_hover_text(format!(
                "Generation {}. Drag to go there, and scroll to zoom. Triangles are your edits.",
                format_count(strip.generation_at(pointer))
            ));
        }

        // Only one jump is sent at a time, to wherever the handle is by then.
        let Some(wanted) = self.handle else { return };
        if !context.is_answered {
            return;
        }
        if self.sent != Some(wanted) {
            self.sent = Some(wanted);
            actions.push(Action::Send(Command::Travel(Travel::To(wanted))));
        } else if !is_dragged {
            *self = Self::default();
        }
    }
}

/// The wheel and a pinch zoom an axis of time that lies along `area`, and a sideways scroll moves
/// it.
pub fn zoom_by_pointer(widget: &Response, area: egui::Rect, axis: TimeAxis) -> Option<Action> {
    let pointer = widget.hover_pos()?;
    // The scroll is taken, so that a panel round the widget stays where it is.
    let (scroll, pinch) = widget.ctx.input_mut(|input| {
        (
            std::mem::take(&mut input.smooth_scroll_delta),
            input.zoom_delta(),
        )
    });
    let factor = pinch * (scroll.y / SCROLL_TO_DOUBLE).exp2();
    let view = if scroll.x.abs() > scroll.y.abs() {
        axis.panned((-scroll.x / area.width()).into())
    } else if factor != 1.0 {
        let share = (pointer.x - area.left()) / area.width();
        axis.zoomed(factor.into(), share.clamp(0.0, 1.0).into())
    } else {
        return None;
    };
    Some(Action::SetTimeView(view))
}

struct TimelineStrip<'a> {
    ui: &'a Ui,
    /// The range over which the middle of the handle moves.
    area: egui::Rect,
    axis: TimeAxis,
}

impl TimelineStrip<'_> {
    fn x_of(&self, generation: u64) -> f32 {
        // Far beyond its ends, a line would lose its direction to rounding.
        let share = self.axis.share_of(generation).clamp(-10.0, 10.0);
        self.area.left() + self.area.width() * share as f32
    }

    fn generation_at(&self, place: Pos2) -> u64 {
        let share = (place.x - self.area.left()) / self.area.width();
        self.axis.generation_at(share.clamp(0.0, 1.0).into())
    }

    fn painter(&self) -> egui::Painter {
        self.ui
            .painter_at(self.area.expand2(vec2(HANDLE_WIDTH, 0.0)))
    }

    /// Where the pointer, the arrows or a screen reader have moved the handle to.
    fn generation_asked_of(&self, slider: &Response, shown: u64) -> Option<u64> {
        let is_held = slider.is_pointer_button_down_on() || slider.clicked();
        if let Some(pointer) = slider.interact_pointer_pos().filter(|_| is_held) {
            return Some(self.generation_at(pointer));
        }
        let steps = steps_asked_of(slider);
        if steps == 0 {
            return None;
        }
        // A step is a point along the strip, and at least a generation.
        let share = self.axis.share_of(shown) + steps as f64 / f64::from(self.area.width());
        let by_points = self.axis.generation_at(share);
        let by_generations = shown.saturating_add_signed(steps);
        Some(if steps > 0 {
            by_points.max(by_generations)
        } else {
            by_points.min(by_generations)
        })
    }

    fn paint(&self, status: &Status) {
        self.paint_curve(status);
        self.paint_ticks();
        self.paint_edits(&status.edits);
        if let Some(cycle) = status.settling {
            self.paint_settling(cycle.since);
        }
    }

    fn paint_handle(&self, generation: u64, has_focus: bool) {
        let middle = pos2(self.x_of(generation), self.area.center().y);
        let handle = egui::Rect::from_center_size(middle, vec2(HANDLE_WIDTH, HEIGHT - 4.0));
        let visuals = self.ui.visuals();
        let ink = if has_focus {
            visuals.hyperlink_color
        } else {
            visuals.strong_text_color()
        };
        self.painter().rect_filled(handle, 2.0, ink);
    }

    /// Across a jump that was not counted there is only the faint fill, and no line.
    fn paint_curve(&self, status: &Status) {
        let samples = status.curve.around(self.axis.first, self.axis.last);
        let highest = samples.iter().map(|sample| sample.population).max();
        let highest = highest.unwrap_or(0).max(1);
        let colour = look::colour(look::palette(self.ui).edge);
        let painter = self.painter();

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
        for stretch in stretches_of(samples) {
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
        let colour = self.ui.visuals().weak_text_color();
        let painter = self.painter();
        for generation in self.axis.ticks(f64::from(self.area.width() / TICK_SPACING)) {
            let foot = pos2(self.x_of(generation), self.area.bottom());
            painter.vline(foot.x, foot.y - 9.0..=foot.y, Stroke::new(1.0, colour));
            if self.area.right() - foot.x >= TICK_SPACING / 2.0 {
                let font = FontId::proportional(10.5);
                painter.text(
                    foot + vec2(4.0, -1.0),
                    Align2::LEFT_BOTTOM,
                    tick_label(generation as f64),
                    font,
                    colour,
                );
            }
        }
    }

    fn paint_edits(&self, edits: &[u64]) {
        let colour = self.ui.visuals().text_color();
        let mut places: Vec<f32> = edits.iter().map(|&edit| self.x_of(edit).round()).collect();
        places.dedup();
        for x in places {
            let top = self.area.top();
            let corners = vec![pos2(x - 4.5, top), pos2(x + 4.5, top), pos2(x, top + 7.0)];
            self.painter()
                .add(Shape::convex_polygon(corners, colour, Stroke::NONE));
        }
    }

    fn paint_settling(&self, generation: u64) {
        let colour = look::success_colour(self.ui);
        let x = self.x_of(generation);
        let painter = self.painter();
        painter.vline(x, self.area.y_range(), Stroke::new(1.5, colour));
        let (side, inset) = if x < self.area.center().x {
            (Align2::LEFT_TOP, 6.0)
        } else {
            (Align2::RIGHT_TOP, -6.0)
        };
        let font = FontId::proportional(10.5);
        painter.text(
            pos2(x + inset, self.area.top() + 1.0),
            side,
            "settled",
            font,
            colour,
        );
    }
}

/// How many steps to the right the arrows or a screen reader have asked for in this frame.
fn steps_asked_of(slider: &Response) -> i64 {
    let has_focus = slider.has_focus();
    if has_focus {
        let keeps_arrows = EventFilter {
            horizontal_arrows: true,
            ..EventFilter::default()
        };
        slider
            .ctx
            .memory_mut(|memory| memory.set_focus_lock_filter(slider.id, keeps_arrows));
    }
    slider.ctx.input(|input| {
        let count = |key, request| {
            let presses = if has_focus { input.num_presses(key) } else { 0 };
            (presses + input.num_accesskit_action_requests(slider.id, request)) as i64
        };
        count(Key::ArrowRight, accesskit::Action::Increment)
            - count(Key::ArrowLeft, accesskit::Action::Decrement)
    })
}
