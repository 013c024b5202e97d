//! The settings sheet.

use super::frames::sheet;
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::input::slider_focus::note_slider;
use crate::app::platform::Platform;
use crate::app::settings::{Settings, ZOOM_SENSITIVITIES};
use egui::{Slider, Ui};

#[derive(Default)]
pub struct SettingsSheet {
    pub is_open: bool,
}

impl SettingsSheet {
    pub fn toggle(&mut self) {
        self.is_open = !self.is_open;
    }

    pub fn show(&mut self, ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let mut settings = context.settings.clone();
        sheet(ui, "Settings", &mut self.is_open, |ui| {
            edit(ui, &mut settings, context.platform)
        });
        if settings != *context.settings {
            actions.push(Action::ChangeSettings(settings));
        }
    }
}

fn edit(ui: &mut Ui, settings: &mut Settings, platform: Platform) {
    let sensitivity = Slider::new(&mut settings.zoom_sensitivity, ZOOM_SENSITIVITIES)
        .logarithmic(true)
        .text("Zoom sensitivity");
    note_slider(&ui.add(sensitivity));
    ui.checkbox(&mut settings.wheel_pans, platform.wheel_setting())
        .on_hover_text(format!("{} to zoom", platform.way_to_zoom(true)));
    ui.checkbox(&mut settings.limits_flashing, "Limit flashing")
        .on_hover_text("A playing board is shown at most three times a second");
}
