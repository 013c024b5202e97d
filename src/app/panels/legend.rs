//! The legend: what the board's colours mean in the present view. A rule of more states has its bar
//! of states instead.

use super::widgets::{percent, set_accessible_name};
use crate::app::context::{UiContext, WindowMode};
use crate::app::look::{self, colour};
use crate::document::Envelope;
use crate::render::{Colour, Palette, TRAIL_DOT_SIDE};
use egui::{Align2, Area, Frame, Id, Order, Rect, RichText, Role, Sense, Ui, Vec2, vec2};

// In points.
const SWATCH_SIDE: f32 = 10.0;
const STEP_WIDTH: f32 = 5.0;
const TEXT_SIZE: f32 = 11.0;
const LINE_HEIGHT: f32 = 13.0;
const GAP_TO_MINIMAP: f32 = 10.0;
const STEPS: u8 = 10;

enum Sign {
    Square(Colour),
    Dot(Colour),
    /// Colours from the first word to the second.
    Ramp(Vec<Colour>, [String; 2]),
}

struct LegendLine {
    sign: Sign,
    meaning: String,
}

fn line(sign: Sign, meaning: impl Into<String>) -> LegendLine {
    LegendLine {
        sign,
        meaning: meaning.into(),
    }
}

fn ramp(colour_at: impl Fn(f32) -> Colour, ends: [String; 2]) -> Sign {
    let shares = (0..STEPS).map(|step| f32::from(step) / f32::from(STEPS - 1));
    Sign::Ramp(shares.map(colour_at).collect(), ends)
}

pub fn show(ui: &Ui, context: &UiContext<'_>) {
    let status = context.status;
    let has_cells = status.population.is_some_and(|population| population > 0);
    if !context.settings.shows_legend || !has_cells || status.rule.states() > 2 {
        return;
    }
    let lines = lines_for(context, &look::palette(ui), ui.pixels_per_point());
    let lift = if context.view.wants_minimap {
        super::minimap::side_in(context.view.area) + GAP_TO_MINIMAP
    } else {
        0.0
    };
    let room = context.view.area.shrink(10.0);
    // Over a low board it would cover the bar above.
    if room.height() < lift + LINE_HEIGHT * (lines.len() + 1) as f32 {
        return;
    }
    let corner = room.right_bottom() - vec2(0.0, lift);
    // It takes no clicks, so that the cells under it can be drawn on.
    let area = Area::new(Id::unique("legend"))
        .order(Order::Background)
        .interactable(false)
        .fade_in(false);
    area.pivot(Align2::RIGHT_BOTTOM)
        .fixed_pos(corner)
        .show(ui.ctx(), |ui| {
            let frame = Frame::popup(ui.style())
                .shadow(egui::Shadow::NONE)
                .fill(ui.visuals().extreme_bg_color);
            frame.inner_margin(5).show(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                ui.spacing_mut().item_spacing = vec2(4.0, 1.0);
                ui.spacing_mut().interact_size.y = LINE_HEIGHT;
                for line in &lines {
                    ui.horizontal(|ui| show_line(ui, line));
                }
            });
        });
}

fn lines_for(context: &UiContext<'_>, palette: &Palette, pixels_per_point: f32) -> Vec<LegendLine> {
    let settings = context.settings;
    let view = &context.view;
    let is_two_state = context.status.rule.is_two_state();
    let mut lines = Vec::new();
    if settings.shows_activity && is_two_state {
        lines.push(line(Sign::Square(palette.still()), "Alive, and settled"));
        lines.push(line(Sign::Square(palette.changing), "Alive, and changing"));
    } else if view.camera.level(pixels_per_point.into()) > 0 {
        let [low, high] = [view.ramp.low, view.ramp.high].map(|end| percent(end.exp2()));
        let ends = [format!("under {low}"), format!("over {high}")];
        let sign = ramp(|place| palette.by_density(place, view.ramp.crowding), ends);
        lines.push(line(sign, "Cells alive:"));
    } else if view.can_show_glows && settings.colours_by_age {
        let ends = ["old", "newborn"].map(str::to_owned);
        lines.push(line(ramp(|glow| palette.by_age(glow), ends), "Alive:"));
    } else {
        lines.push(line(Sign::Square(palette.live), "Alive"));
    }
    if view.can_show_glows && settings.shows_trails {
        lines.push(line(Sign::Dot(palette.trail), "Dead: a fading trail"));
    }
    if view.can_show_glows && settings.shows_envelope && is_two_state {
        lines.push(line(Sign::Square(palette.envelope()), "Will be alive"));
        let outcome = format!("Alive in {} generations", Envelope::GENERATIONS);
        lines.push(line(Sign::Square(palette.outcome()), outcome));
    }
    if context.mode == WindowMode::Compare {
        lines.push(line(Sign::Square(palette.lost), "The engines differ"));
    }
    lines
}

fn show_line(ui: &mut Ui, LegendLine { sign, meaning }: &LegendLine) {
    let write = |ui: &mut Ui, text: &str| ui.label(RichText::new(text).size(TEXT_SIZE));
    let room = |ui: &mut Ui, width| {
        ui.allocate_exact_size(vec2(width, SWATCH_SIDE), Sense::hover())
            .0
    };
    match sign {
        &Sign::Square(fill) | &Sign::Dot(fill) => {
            let side = if matches!(sign, Sign::Dot(_)) {
                TRAIL_DOT_SIDE
            } else {
                1.0
            };
            let swatch = Rect::from_center_size(
                room(ui, SWATCH_SIDE).center(),
                Vec2::splat(side * SWATCH_SIDE),
            );
            ui.painter().rect_filled(swatch, 0.0, colour(fill));
            write(ui, meaning);
        }
        Sign::Ramp(colours, [from, to]) => {
            let label = write(ui, &format!("{meaning} {from}"));
            set_accessible_name(
                &label,
                Role::Label,
                &format!("{meaning} from {from} to {to}"),
            );
            let mut step = room(ui, STEP_WIDTH * colours.len() as f32);
            step.set_width(STEP_WIDTH);
            for &fill in colours {
                ui.painter().rect_filled(step, 0.0, colour(fill));
                step = step.translate(vec2(STEP_WIDTH, 0.0));
            }
            write(ui, to);
        }
    }
}
