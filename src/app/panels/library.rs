//! The Library tab: the built-in patterns.

use super::{field, picture_row, section};
use crate::app::action::Action;
use crate::app::{App, look};
use crate::formats::library;
use egui::{Role, Ui, WidgetInfo};

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| field(ui, "Search", &mut app.panels.search, f32::INFINITY));
    ui.weak("Click a pattern to take it in hand, or open it on a board of its own.");
    let found: Vec<_> = library::entries()
        .iter()
        .filter(|entry| entry.matches(&app.panels.search))
        .collect();
    if found.is_empty() {
        ui.label("No pattern matches.");
    }
    for group in found.chunk_by(|a, b| a.group == b.group) {
        section(ui, group[0].group);
        for entry in group {
            let (note, credit) = (
                entry.note(),
                entry
                    .pattern
                    .notes
                    .author
                    .as_ref()
                    .map_or(String::new(), |author| format!("\nFound by {author}.")),
            );
            ui.horizontal(|ui| {
                let thumbnail = |ui: &Ui, area| {
                    entry
                        .pattern
                        .cells
                        .flattened(&crate::life::Budget::unlimited())
                        .iter()
                        .for_each(|cells| look::paint_cells(ui, area, cells))
                };
                if picture_row(
                    ui,
                    entry.name(),
                    &note,
                    ui.available_width() - 62.0,
                    thumbnail,
                )
                .on_hover_text(format!("{note}{credit}"))
                .clicked()
                {
                    app.act(Action::PickUp(entry.id));
                }
                let open = ui.button("Open");
                open.widget_info(|| {
                    WidgetInfo::labeled(Role::Button, true, format!("Open {}", entry.name()))
                });
                if open.clicked() {
                    app.act(Action::OpenPreset(entry.id));
                }
            });
        }
    }
}
