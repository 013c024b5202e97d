//! The menu bar, with the buttons of the tabs and the modes.

use crate::app::action::Action;
use crate::app::bindings::{MENUS, Menu};
use crate::app::context::UiContext;
use crate::app::panels::widgets::{action_button, custom_button, label_of};
use crate::app::settings::Tab;
use egui::{Button, Ui};

pub fn show(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for menu in &MENUS {
            ui.menu_button(menu.title, |ui| show_items(ui, menu, context, actions));
        }
        ui.separator();
        for tab in [Tab::Library, Tab::Board, Tab::Study, Tab::Saves] {
            action_button(ui, Action::Show(tab), context, actions);
        }
        ui.separator();
        action_button(ui, Action::Compare, context, actions);
        action_button(ui, Action::Learn, context, actions);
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
