//! Lists that suit the keyboard as well as the pointer.

use egui::style::ScrollAnimation;
use egui::{AsIdSalt, ComboBox, Rect, Response, Ui, UiBuilder};

/// For a row that is known by `key`, and keeps the focus whatever comes or goes above it. Under
/// `push_id` or `id_salt`, a widget's id still depends on how many were laid out before it.
pub fn keyed_row(list: &Ui, key: impl AsIdSalt) -> UiBuilder {
    UiBuilder::new().scope_id(list.scope_id().with(key))
}

/// Call it once the rows are laid out. It does nothing unless one of them has the focus.
pub fn keep_focus_in_sight(list: &Ui, rows: Rect) {
    let focused = list.memory(|memory| memory.focused());
    if let Some(widget) = focused.and_then(|id| list.ctx().read_response(id))
        && widget.layer_id == list.layer_id()
        && rows.contains_rect(widget.rect)
    {
        widget.scroll_to_me_animation(None, ScrollAnimation::none());
    }
}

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
