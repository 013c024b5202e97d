//! The two kinds of frame that float over the board.

use egui::{Align2, Area, Frame, Id, Order, Ui, Window};

/// Lays something over a corner of `area`.
pub fn in_corner(
    ui: &Ui,
    name: &str,
    area: egui::Rect,
    corner: Align2,
    contents: impl FnOnce(&mut Ui),
) {
    let place = corner.pos_in_rect(&area.shrink(10.0));
    Area::new(Id::unique(name))
        .order(Order::Middle)
        .pivot(corner)
        .fixed_pos(place)
        .fade_in(false)
        .show(ui.ctx(), contents);
}

/// A small frame in a corner of `area`.
pub fn card(ui: &Ui, name: &str, area: egui::Rect, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    in_corner(ui, name, area, corner, |ui| {
        ui.set_max_width((area.width() - 40.0).clamp(100.0, 920.0));
        Frame::popup(ui.style())
            .shadow(egui::Shadow::NONE)
            .show(ui, contents);
    });
}

/// A window that can be moved and closed.
pub fn sheet(ui: &Ui, title: &str, is_open: &mut bool, contents: impl FnOnce(&mut Ui)) {
    sheet_at(ui, title, Align2::CENTER_TOP, is_open, contents);
}

/// As `sheet`, first shown at the top left, middle or right of the program's window.
pub fn sheet_at(
    ui: &Ui,
    title: &str,
    side: Align2,
    is_open: &mut bool,
    contents: impl FnOnce(&mut Ui),
) {
    let below_the_bars = ui.ctx().content_rect().shrink2(egui::vec2(60.0, 80.0));
    let place = side.pos_in_rect(&below_the_bars);
    Window::new(title)
        .collapsible(false)
        .resizable(false)
        .pivot(side)
        .default_pos(place)
        .open(is_open)
        .show(ui.ctx(), contents);
}
