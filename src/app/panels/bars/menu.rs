//! The menu bar, and the switch between the modes.

use crate::app::action::Action;
use crate::app::bindings::Menu;
use crate::app::context::UiContext;
use crate::app::menus::MENUS;
use crate::app::panels::action_state::label_of;
use crate::app::panels::widgets::custom_button;
use egui::{Align, Button, Frame, Layout, Stroke, Ui, vec2};

pub fn show(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for menu in &MENUS {
            ui.menu_button(menu.title, |ui| show_items(ui, menu, context, actions));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            show_modes(ui, context, actions)
        });
    });
}

/// One pill in three parts, from right to left.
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
        for binding in group {
            let key = binding
                .keys
                .first()
                .map(|key| key.text(context.platform))
                .unwrap_or_default();
            let button = Button::new(label_of(&binding.action, context)).shortcut_text(key);
            custom_button(ui, button, binding.action.clone(), context, actions);
        }
    }
}
