//! The Library tab: the built-in patterns.

use crate::app::action::Action;
use crate::app::look;
use crate::app::panels::widgets::{field, name_for_readers, picture_row, section};
use crate::document::{Command, Source};
use crate::formats::library::{self, Entry};
use crate::life::{Budget, Topology};
use egui::{Role, Ui};

/// Beside each row, for its Open button.
const BUTTON_ROOM: f32 = 62.0;

#[derive(Default)]
pub struct LibraryTab {
    search: String,
}

impl LibraryTab {
    pub fn show(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| field(ui, "Search", &mut self.search, f32::INFINITY));
        ui.weak("Click a pattern to take it in hand, or open it on a board of its own.");
        let found: Vec<&Entry> = library::entries()
            .iter()
            .filter(|entry| entry.matches(&self.search))
            .collect();
        if found.is_empty() {
            ui.label("No pattern matches.");
        }
        for group in found.chunk_by(|a, b| a.group == b.group) {
            section(ui, group[0].group);
            for entry in group {
                ui.horizontal(|ui| show_entry(ui, entry, actions));
            }
        }
    }
}

fn show_entry(ui: &mut Ui, entry: &Entry, actions: &mut Vec<Action>) {
    let note = entry.note();
    let tooltip = match &entry.pattern.notes.author {
        Some(author) => format!("{note}\nFound by {author}."),
        None => note.clone(),
    };
    let paint = |ui: &Ui, area| {
        if let Ok(cells) = entry.pattern.cells.flattened(&Budget::unlimited()) {
            look::paint_cells(ui, area, &cells);
        }
    };
    let row = picture_row(
        ui,
        entry.name(),
        &note,
        ui.available_width() - BUTTON_ROOM,
        paint,
    );
    if row.on_hover_text(tooltip).clicked() {
        actions.push(Action::PickUp(entry.id));
    }

    let open = ui.button("Open");
    name_for_readers(&open, Role::Button, &format!("Open {}", entry.name()));
    if open.clicked() {
        let source = Source::BuiltIn {
            id: entry.id,
            topology: Topology::Plane,
        };
        actions.push(Action::Send(Command::Open {
            source,
            plays: false,
        }));
    }
}
