//! The Saves page: named saves, and the boards that were open lately.

use super::thumbnails;
use super::widgets::{field, is_entered, picture_row, section, set_accessible_name};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::keyboard::focus_and_select;
use crate::app::lists::keyed_row;
use crate::app::look;
use crate::app::question::Question;
use crate::document::{Command, Listed, Listing, SavesCommand};
use crate::host::Duration;
use crate::life::{format_count, printable};
use egui::{Button, Role, TextureHandle, Ui};

/// The width beside each row for its buttons.
const BUTTON_ROOM: f32 = 70.0;

struct SaveRow {
    listed: Listed,
    thumbnail: Option<TextureHandle>,
}

#[derive(Default)]
pub struct SavesPage {
    name: String,
    named: Vec<SaveRow>,
    recent: Vec<SaveRow>,
    older_count: usize,
    shows_older: bool,
    /// The `Status::saves_revision` at which the list was last asked for.
    listed_revision: u64,
    /// The last frame that showed the page.
    last_shown: Option<u64>,
}

impl SavesPage {
    pub fn set_listing(&mut self, egui: &egui::Context, listing: Listing) {
        let row = |listed: Listed| {
            let label = listed.label.as_ref().ok();
            let thumbnail = label.and_then(|label| thumbnails::texture_of(egui, &label.thumbnail));
            SaveRow { listed, thumbnail }
        };
        self.named = listing.named.into_iter().map(row).collect();
        let recent = listing.recent.into_iter().chain(listing.older);
        self.recent = recent.map(row).collect();
        self.older_count = listing.older_count;
    }

    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        // While the page was closed, another window may have changed the saves.
        let frame = ui.ctx().cumulative_frame_nr();
        let has_just_opened = self.last_shown.is_none_or(|last| last + 1 < frame);
        self.last_shown = Some(frame);
        self.shows_older &= !has_just_opened;
        if has_just_opened || self.listed_revision != context.status.saves_revision {
            self.listed_revision = context.status.saves_revision;
            let with_older = self.shows_older;
            actions.push(send(SavesCommand::List { with_older }));
        }

        ui.horizontal(|ui| self.show_name_field(ui, context, actions));
        show_rows(
            ui,
            "Named saves",
            &self.named,
            "None yet. Type a name above.",
            actions,
        );
        show_rows(
            ui,
            "Recent boards",
            &self.recent,
            "Boards are kept here as you work.",
            actions,
        );
        if self.older_count > 0 && !self.shows_older {
            let count = format_count(self.older_count as u64);
            if ui.button(format!("Show {count} older")).clicked() {
                self.shows_older = true;
                actions.push(send(SavesCommand::List { with_older: true }));
            }
        }
    }

    fn show_name_field(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let typed = field(ui, "Name", &mut self.name, 160.0);
        if context.focuses_panel {
            focus_and_select(&typed, &self.name);
        }
        let name = printable(self.name.trim());
        let button = ui.add_enabled(!name.is_empty(), Button::new("Keep"));
        if button.clicked() || is_entered(&typed, &self.name, !name.is_empty()) {
            actions.push(send(SavesCommand::Name {
                name,
                renamed: None,
                may_replace: false,
            }));
            actions.push(Action::FocusBoard);
        }
    }
}

fn send(command: SavesCommand) -> Action {
    Action::Send(Command::Saves(command))
}

fn show_rows(
    ui: &mut Ui,
    title: &str,
    rows: &[SaveRow],
    when_empty: &str,
    actions: &mut Vec<Action>,
) {
    section(ui, title);
    if rows.is_empty() {
        ui.weak(when_empty);
    }
    for row in rows {
        ui.scope_builder(keyed_row(ui, &row.listed.path), |ui| {
            ui.horizontal(|ui| show_row(ui, row, actions))
        });
    }
}

fn show_row(ui: &mut Ui, row: &SaveRow, actions: &mut Vec<Action>) {
    let path = &row.listed.path;
    let (name, detail) = match &row.listed.label {
        Ok(label) => {
            let age = age_text(row.listed.saved.elapsed().unwrap_or_default());
            (
                printable(label.title.as_ref().unwrap_or(&label.name)),
                format!("{}; {age}", printable(&label.summary)),
            )
        }
        Err(error) => ("Cannot be read".to_owned(), error.to_string()),
    };
    let paint = |ui: &Ui, area| {
        if let Some(thumbnail) = &row.thumbnail {
            thumbnails::paint_texture(ui, area, thumbnail);
        }
    };
    // Two buttons for a finger do not fit one above the other.
    let is_compact = look::is_compact(ui.ctx());
    let response = picture_row(
        ui,
        &name,
        &detail,
        ui.available_width()
            - if is_compact {
                2.0 * BUTTON_ROOM
            } else {
                BUTTON_ROOM
            },
        paint,
    );
    if response
        .on_hover_text(format!("Open it. {detail}"))
        .clicked()
    {
        actions.push(send(SavesCommand::Load(path.clone())));
    }

    let rename = Question::Rename {
        name: name.clone(),
        path: path.clone(),
    };
    let delete = Question::Delete {
        name: name.clone(),
        path: path.clone(),
    };
    let layout = if is_compact {
        *ui.layout()
    } else {
        egui::Layout::top_down(egui::Align::Min)
    };
    ui.with_layout(layout, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
        ui.spacing_mut().button_padding.x = 4.0;
        for (verb, question) in [("Rename", rename), ("Delete", delete)] {
            let button = ui.add(
                Button::new(verb)
                    .small()
                    .min_size(egui::vec2(60.0, look::or_finger(ui, 20.0))),
            );
            set_accessible_name(&button, Role::Button, &format!("{verb} {name}"));
            if button.clicked() {
                actions.push(Action::Ask(question));
            }
        }
    });
}

fn age_text(age: Duration) -> String {
    let minutes = age.as_secs() / 60;
    let hours = minutes / 60;
    if minutes == 0 {
        "just now".to_owned()
    } else if hours < 2 {
        format!("{minutes} min ago")
    } else if hours < 48 {
        format!("{hours} hours ago")
    } else {
        format!("{} days ago", hours / 24)
    }
}
