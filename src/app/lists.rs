//! Lists that drop down, and suit the keyboard as well as the pointer.

use egui::{ComboBox, Response, Ui};

/// Its rows are `list_row`s. After a pick by keyboard it has the focus.
pub fn drop_down(ui: &mut Ui, list: ComboBox, rows: impl FnOnce(&mut Ui)) -> Response {
    let shown = list.show_ui(ui, |ui| {
        rows(ui);
        ui.will_parent_close()
    });
    if shown.inner == Some(true) && !ui.input(|input| input.pointer.any_click()) {
        shown.response.request_focus();
    }
    shown.response
}

/// It says whether it was picked, and then closes the list, which egui does only for a pointer.
pub fn list_row(ui: &mut Ui, is_chosen: bool, label: &str) -> bool {
    let is_picked = ui.selectable_label(is_chosen, label).clicked();
    if is_picked {
        ui.close();
    }
    is_picked
}
