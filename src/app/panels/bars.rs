//! The bars round the board: the menu bar, the toolbar, the status bar, and the rail of buttons
//! that opens the side panel.

use super::icons::{self, PAUSE, icon_of};
use super::tab_bar::TabBar;
use super::widgets::{
    custom_button, flat_button, icon_button, icon_button_size, label_of, name_slider, percent,
    set_accessible_name,
};
use crate::app::action::Action;
use crate::app::bindings::{Binding, Menu};
use crate::app::board_input::gesture::Tool;
use crate::app::context::UiContext;
use crate::app::look;
use crate::app::menus::MENUS;
use crate::app::settings::SidePage;
use crate::document::{Command, Speed, Status, Travel};
use crate::life::{format_count, format_rate, name_key};
use egui::{
    Align, Align2, Button, FontId, Frame, Label, Layout, RichText, Role, Slider, Stroke, Ui, vec2,
};

/// The tabs share the row, so that they take nothing from the board.
pub fn show_menu_bar(
    ui: &mut Ui,
    tabs: &mut TabBar,
    context: &UiContext<'_>,
    actions: &mut Vec<Action>,
) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for menu in &MENUS {
            ui.menu_button(menu.title, |ui| show_items(ui, menu, context, actions));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            show_modes(ui, context, actions);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                gap(ui);
                tabs.show(ui, context, actions);
            });
        });
    });
}

/// The switch between the three modes, laid out from right to left.
fn show_modes(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    const RADIUS: u8 = 12;
    let visuals = ui.visuals();
    let pill = Frame::new()
        .fill(visuals.extreme_bg_color)
        .stroke(visuals.window_stroke)
        .corner_radius(RADIUS)
        .inner_margin(1);
    pill.show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for mode in [Action::Learn, Action::Compare, Action::Explore] {
            let button = Button::new(label_of(&mode, context))
                .corner_radius(RADIUS)
                .stroke(Stroke::NONE);
            ui.spacing_mut().button_padding = vec2(13.0, 0.0);
            custom_button(ui, button, mode, context, actions);
        }
    });
}

fn show_items(ui: &mut Ui, menu: &Menu, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.set_min_width(220.0);
    for (index, &group) in menu.groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for binding in group.iter().filter(|binding| binding.action.is_offered()) {
            show_item(ui, binding, context, actions);
        }
    }
}

pub fn show_item(
    ui: &mut Ui,
    binding: &Binding,
    context: &UiContext<'_>,
    actions: &mut Vec<Action>,
) {
    let key = if context.platform.is_touched {
        String::new()
    } else {
        context.settings.keys.first_key_text(binding)
    };
    let button = Button::new(label_of(&binding.action, context)).shortcut_text(key);
    custom_button(ui, button, binding.action.clone(), context, actions);
}

/// Below this width the toolbar leaves out some buttons that the menus have.
const NARROW_TOOLBAR: f32 = 1040.0;
/// The end of the slider for a bounded board, which cannot keep up with more. The keys still reach
/// higher speeds.
const HIGHEST_BOUNDED_NOTCH: u8 = 18;

pub fn show_toolbar(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let is_wide = ui.available_width() >= NARROW_TOOLBAR;
    let mut buttons = |ui: &mut Ui, all: &[Action]| {
        for action in all {
            icon_button(ui, action.clone(), context, actions);
        }
    };
    // `buttons` has borrowed `actions`, so the other widgets need a list of their own.
    let mut other_actions = Vec::new();
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        ui.set_height(30.0);
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().slider_width = if is_wide { 130.0 } else { 70.0 };

        show_play(ui, context, &mut other_actions);
        buttons(ui, &[Action::Back, Action::Step, Action::Reset]);
        gap(ui);
        show_speed_slider(ui, context, &mut other_actions);
        ui.add_sized(
            [86.0, 20.0],
            Label::new(context.speed.to_string()).truncate(),
        );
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
        buttons(ui, &[Action::NewSoup, Action::Clear]);

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui, &[Action::WholeBoard, Action::ZoomIn]);
            let readout = zoom_text(context.view.camera.points_per_cell());
            ui.add_sized([54.0, 20.0], Label::new(readout).truncate())
                .on_hover_text("Points on the screen, to cells");
            buttons(ui, &[Action::ZoomOut]);
            // Buttons that do not fit are left out, since the View menu has them too.
            ui.add_space(8.0);
            for action in [Action::Envelope, Action::Follow, Action::Activity] {
                if ui.available_width() >= icon_button_size(ui).x {
                    buttons(ui, &[action]);
                }
            }
        });
    });
    ui.add_space(2.0);
    actions.append(&mut other_actions);
}

fn gap(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(12.0).shrink(5.0));
}

pub const PLAY_WIDTH: f32 = 84.0;

/// The one button that is filled with colour.
pub fn show_play(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let palette = look::palette(ui);
    let button = Button::new("")
        .fill(look::colour(palette.edge))
        .corner_radius(14)
        .min_size(vec2(PLAY_WIDTH, icon_button_size(ui).y));
    let response = custom_button(ui, button, Action::PlayPause, context, actions);
    let label = label_of(&Action::PlayPause, context);
    set_accessible_name(&response, Role::Button, label);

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

pub fn show_speed_slider(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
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
        .on_hover_text("Speed, in generations");
    name_slider(&slider, notch.into(), "Speed");
    if slider.changed() {
        actions.push(Action::SetSpeed(Speed::at_notch(notch)));
    }
}

/// Such as `4:1` close up, and `1:16` from afar.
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

/// Below this width the status bar takes two lines.
const NARROW_STATUS_BAR: f32 = 1100.0;
/// How many characters of a rule fit in the status bar.
const LONGEST_RULE: usize = 24;

pub fn show_status_bar(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let status = context.status;
    let is_narrow = ui.available_width() < NARROW_STATUS_BAR;
    let text = status.rule.to_string();
    let is_long = text.chars().count() > LONGEST_RULE;
    let rule = match status.rule.name() {
        Some(name) if is_long || name_key(name) == name_key(&text) => name.to_owned(),
        Some(name) if !is_narrow => format!("{name} {text}"),
        None if is_long => text.chars().take(LONGEST_RULE).chain(['…']).collect(),
        Some(_) | None => text,
    };
    let show_details = |ui: &mut Ui| {
        show_rate(ui, status, context.step_size);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            show_board_facts(ui, &rule, context)
        });
    };

    ui.spacing_mut().item_spacing = vec2(14.0, 0.0);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.horizontal(|ui| {
        let population = status.population.map_or("…".to_owned(), format_count);
        ui.label(format!("Generation {}", format_count(status.generation)));
        ui.label(format!("Population {population}"));
        show_story(ui, status, actions);
        if !is_narrow {
            show_details(ui);
        }
    });
    if is_narrow {
        ui.horizontal(show_details);
    }
}

/// Where the board settled, or else how much of a soup has not.
pub fn show_story(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    if let Some(cycle) = status.settling {
        let verb = if status.generation < cycle.since {
            "Settles"
        } else {
            "Settled"
        };
        let text = format!(
            "{verb} at generation {}, period {}",
            format_count(cycle.since),
            format_count(cycle.period)
        );
        let link = ui.link(RichText::new(text).color(look::success_colour(ui)));
        if link
            .on_hover_text("From there on the whole board repeats. Click to go there.")
            .clicked()
        {
            actions.push(Action::Send(Command::Travel(Travel::To(cycle.since))));
        }
    }
    if let Some(share) = status.burning.filter(|_| status.settling.is_none()) {
        let text = match share {
            0.0 => "Nothing is burning".to_owned(),
            _ => format!("{} still burning", percent(share)),
        };
        ui.colored_label(look::colour(look::palette(ui).changing), text)
            .on_hover_text("The share of the soup that is not yet ash. Gliders count too.");
    }
}

fn show_rate(ui: &mut Ui, status: &Status, step_size: u64) {
    if step_size > 1 {
        ui.label(format!("in steps of {}", format_count(step_size)));
    }
    if !status.playing && !status.is_jumping {
        ui.weak("paused");
        return;
    }
    let rate = status.generations_per_second;
    ui.weak(format!("{} generations/s", format_rate(rate)));
    if status.is_in_cycle {
        ui.weak("repeating").on_hover_text(
            "The board has come back to earlier cells, so whole periods are skipped.",
        );
    } else if let Some(size) = status.topology.size() {
        ui.weak(format!(
            "{} cell updates/s",
            format_rate(rate * size.area() as f64)
        ));
    }
}

/// The engine, the edges, the rule and the cell pointed at, laid out from right to left.
fn show_board_facts(ui: &mut Ui, rule: &str, context: &UiContext<'_>) {
    let status = context.status;
    if status.is_in_interim {
        ui.label(format!("engine: {}, for now", status.engine))
            .on_hover_text("The CPU steps until the GPU is ready for the new rule.");
    } else {
        let adapter = status.adapter.as_deref().unwrap_or("On the CPU");
        ui.label(format!("engine: {}", status.engine))
            .on_hover_text(adapter);
    }
    ui.weak(status.topology.to_string());
    ui.weak(rule).on_hover_text(status.rule.to_string());
    if let Some(cell) = context.view.pointed_at {
        let position = RichText::new(format!("({}, {})", cell.x, cell.y)).weak();
        ui.add(Label::new(position).truncate());
    }
}

pub const RAIL_WIDTH: f32 = 58.0;

/// It runs down or across, as `ui` does.
pub fn show_rail(
    ui: &mut Ui,
    button_width: f32,
    context: &UiContext<'_>,
    actions: &mut Vec<Action>,
) {
    ui.spacing_mut().item_spacing = vec2(0.0, 2.0);
    ui.spacing_mut().button_padding.x = 0.0;
    for page in SidePage::ALL {
        let action = Action::Show(page);
        let size = vec2(button_width, 48.0);
        let mut pressed = Vec::new();
        let (area, ink) = flat_button(ui, size, action.clone(), context, &mut pressed);
        if context.settings.page == Some(page) {
            pressed.fill(Action::ClosePanel);
        }
        actions.append(&mut pressed);
        let painter = ui.painter();
        icons::paint(
            painter,
            icon_of(&action),
            area.center() - vec2(0.0, 8.0),
            ink,
        );
        let font = FontId::proportional(11.5);
        let label = label_of(&action, context);
        painter.text(
            area.center() + vec2(0.0, 12.0),
            Align2::CENTER_CENTER,
            label,
            font,
            ink,
        );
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
