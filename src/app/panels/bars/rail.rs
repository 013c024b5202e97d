//! The strip at the window's side that opens and closes the panels.

use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::panels::action_state::label_of;
use crate::app::panels::icons::{self, icon_of};
use crate::app::panels::widgets::flat_button;
use crate::app::settings::Tab;
use egui::{Align2, FontId, Ui, vec2};

pub const WIDTH: f32 = 58.0;

pub fn show(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    for tab in Tab::ALL {
        let action = Action::Show(tab);
        let size = vec2(ui.available_width(), 48.0);
        let mut pressed = Vec::new();
        let (area, ink) = flat_button(ui, size, action.clone(), context, &mut pressed);
        if context.settings.tab == Some(tab) {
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
