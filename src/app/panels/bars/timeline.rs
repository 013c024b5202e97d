//! The timeline: a slider over the generations that the board has been through.

use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::panels::widgets::name_slider;
use crate::document::{Command, Travel};
use egui::{Response, Slider, Ui};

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

        ui.spacing_mut().slider_width = ui.available_width();
        ui.spacing_mut().slider_rail_height = 3.0;
        ui.spacing_mut().interact_size.y = 14.0;
        let slider = Slider::new(&mut shown, first..=last.max(first.saturating_add(1)))
            .show_value(false)
            .trailing_fill(true)
            .clamping(egui::SliderClamping::Edits);
        let slider = ui
            .add(slider)
            .on_hover_text("Timeline: drag to go back and forth");
        name_slider(&slider, shown as f64, "Timeline");
        if slider.changed() {
            self.handle = Some(shown);
        } else if let Some(share) = quick_click(ui, &slider) {
            let along = (last - first) as f64 * share;
            self.handle = Some(first.saturating_add(along.round() as u64));
        }

        // One journey at a time, each to wherever the handle is by then.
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
