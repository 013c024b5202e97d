//! A slider that has the focus keeps the arrow keys.

use egui::{Id, Response};

/// The widget that was last noted as a slider with the focus.
#[derive(Clone, Copy)]
struct FocusedSlider(Id);

/// Call this for every slider.
pub fn note_slider(slider: &Response) {
    if slider.has_focus() {
        slider
            .ctx
            .data_mut(|data| data.insert_temp(Id::NULL, FocusedSlider(slider.id)));
    }
}

pub fn slider_has_focus(egui: &egui::Context) -> bool {
    let noted = egui.data(|data| data.get_temp(Id::NULL));
    noted.is_some_and(|FocusedSlider(id)| egui.memory(|memory| memory.has_focus(id)))
}
