//! The toolbar: running, speed, tools and zoom.

use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::input::gesture::Tool;
use crate::app::look;
use crate::app::panels::action_state::label_of;
use crate::app::panels::icons::{self, PAUSE, icon_of};
use crate::app::panels::widgets::{
    ICON_BUTTON_SIZE, custom_button, icon_button, name_for_readers, name_slider,
};
use crate::document::Speed;
use crate::life::{format_count, format_rate};
use egui::{Align, Align2, Button, FontId, Label, Layout, Role, Slider, Stroke, Ui, vec2};

/// Below this width the bar leaves out some buttons that the menus have.
const NARROW: f32 = 1040.0;
/// A bounded board cannot keep up with more. The keys go on from there.
const HIGHEST_BOUNDED_NOTCH: u8 = 18;

pub fn show(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let is_wide = ui.available_width() >= NARROW;
    let mut buttons = |ui: &mut Ui, all: &[Action]| {
        for action in all {
            icon_button(ui, action.clone(), context, actions);
        }
    };
    let mut more = Vec::new();
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        ui.set_height(30.0);
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().slider_width = if is_wide { 130.0 } else { 70.0 };

        show_play(ui, context, &mut more);
        buttons(ui, &[Action::Back, Action::Step, Action::Reset]);
        show_speed(ui, context, &mut more);
        buttons(ui, &[Action::FullSpeed]);
        gap(ui);
        buttons(
            ui,
            &[Tool::Draw, Tool::Erase, Tool::Pan, Tool::Select].map(Action::Use),
        );
        if is_wide {
            gap(ui);
            buttons(ui, &[Action::Undo, Action::Redo]);
        }
        buttons(ui, &[Action::NewSoup]);

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui, &[Action::WholeBoard, Action::ZoomIn]);
            let readout = zoom_text(context.view.camera.points_per_cell());
            ui.add_sized([54.0, 20.0], Label::new(readout).truncate())
                .on_hover_text("Points on the screen, to cells");
            buttons(ui, &[Action::ZoomOut]);
            // The View menu has those that find no room.
            ui.add_space(8.0);
            for action in [Action::Envelope, Action::Follow, Action::Activity] {
                if ui.available_width() >= ICON_BUTTON_SIZE.x {
                    buttons(ui, &[action]);
                }
            }
        });
    });
    ui.add_space(2.0);
    actions.append(&mut more);
}

fn gap(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(12.0).shrink(5.0));
}

/// The one button that is filled with colour.
fn show_play(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let palette = look::palette(ui);
    let button = Button::new("")
        .fill(look::colour(palette.edge))
        .corner_radius(14)
        .min_size(vec2(84.0, 28.0));
    let response = custom_button(ui, button, Action::PlayPause, context, actions);
    let label = label_of(&Action::PlayPause, context);
    name_for_readers(&response, Role::Button, label);

    let ink = look::colour(palette.dead);
    let icon = if context.status.playing {
        PAUSE
    } else {
        icon_of(&Action::PlayPause)
    };
    let left = response.rect.left_center();
    let painter = ui.painter();
    icons::paint(painter, icon, left + vec2(20.0, 0.0), ink);
    painter.text(
        left + vec2(33.0, 0.0),
        Align2::LEFT_CENTER,
        label,
        FontId::proportional(14.5),
        ink,
    );
    if response.has_focus() {
        let ring = Stroke::new(1.5, ui.visuals().strong_text_color());
        painter.rect_stroke(response.rect, 14.0, ring, egui::StrokeKind::Outside);
    }
    ui.add_space(4.0);
}

fn show_speed(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    gap(ui);
    let mut notch = context.speed.notch;
    let highest = match context.status.topology.size() {
        Some(_) => HIGHEST_BOUNDED_NOTCH.max(notch),
        None => Speed::HIGHEST_NOTCH,
    };
    let slider = ui
        .add(
            Slider::new(&mut notch, 0..=highest)
                .show_value(false)
                .trailing_fill(true),
        )
        .on_hover_text("Speed, in generations ([ or ])");
    name_slider(&slider, notch.into(), "Speed");
    if slider.changed() {
        actions.push(Action::SetSpeed(Speed::at_notch(notch)));
    }
    let readout = Label::new(context.speed.to_string()).truncate();
    ui.add_sized([86.0, 20.0], readout);
}

/// As `4:1` close up, and `1:16` from afar.
fn zoom_text(points_per_cell: f64) -> String {
    let number = |ratio: f64| match ratio {
        ..9.95 => format!("{:.1}", ratio).trim_end_matches(".0").to_owned(),
        ..9999.5 => format_count(ratio.round() as u64),
        _ => format_rate(ratio),
    };
    if points_per_cell >= 1.0 {
        format!("{}:1", number(points_per_cell))
    } else {
        format!("1:{}", number(points_per_cell.recip()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_zoom_reads_as_a_ratio() {
        let readouts = [16.0, 1.0, 2.5, 1.0 / 1024.0].map(zoom_text);
        assert_eq!(readouts, ["16:1", "1:1", "2.5:1", "1:1,024"]);
    }
}
