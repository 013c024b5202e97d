//! The Saves tab: named saves, and the boards that were open lately.

use super::{field, picture_row, section};
use crate::app::action::Action;
use crate::app::dialogs::{Dialog, Question};
use crate::app::{App, look};
use crate::document::Listed;
use crate::life::printable;
use egui::{Button, Role, TextureHandle, Ui, WidgetInfo};
use std::rc::Rc;

type Rows = Vec<(Listed, Option<TextureHandle>)>;

#[derive(Default)]
pub struct Saves {
    name: String,
    /// Named and recent.
    rows: Rc<[Rows; 2]>,
    is_current: bool,
}

impl Saves {
    /// Has the folder looked at again.
    pub fn forget(&mut self) {
        self.is_current = false;
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    if !std::mem::replace(&mut app.panels.saves.is_current, true) {
        app.ask(
            "",
            |desk, _| Ok(desk.store.list()),
            |app, lists| {
                let row = |listed: Listed| {
                    let texture = listed
                        .label
                        .as_ref()
                        .ok()
                        .and_then(|label| look::texture_of(&app.context, &label.thumbnail));
                    (listed, texture)
                };
                app.panels.saves.rows =
                    Rc::new(lists.map(|list| list.into_iter().map(row).collect()));
            },
        );
    }
    ui.horizontal(|ui| {
        let (_, entered) = field(ui, "Name", &mut app.panels.saves.name, 160.0);
        let name = printable(app.panels.saves.name.trim());
        if (ui
            .add_enabled(!name.is_empty(), Button::new("Save"))
            .clicked()
            || entered)
            && !name.is_empty()
        {
            app.name_save(name, None, false);
        }
    });
    let rows = app.panels.saves.rows.clone();
    for (rows, (title, when_empty)) in rows.iter().zip([
        ("Named saves", "None yet. Type a name above."),
        ("Recent boards", "Boards are kept here as you work."),
    ]) {
        section(ui, title);
        if rows.is_empty() {
            ui.weak(when_empty);
        }
        for (listed, texture) in rows {
            row(app, ui, listed, texture.as_ref());
        }
    }
}

fn age(listed: &Listed) -> String {
    match listed.saved.elapsed().unwrap_or_default().as_secs() / 60 {
        0 => "just now".to_owned(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

fn row(app: &mut App, ui: &mut Ui, listed: &Listed, texture: Option<&TextureHandle>) {
    let (name, detail) = match &listed.label {
        Ok(label) => (
            printable(&label.name),
            format!("{}; {}", printable(&label.summary), age(listed)),
        ),
        Err(error) => ("Cannot be read".to_owned(), error.to_string()),
    };
    ui.horizontal(|ui| {
        let thumbnail = |ui: &Ui, area| {
            texture.map(|texture| look::paint_texture(ui, area, texture));
        };
        if picture_row(ui, &name, &detail, ui.available_width() - 70.0, thumbnail)
            .on_hover_text(format!("Open it. {detail}"))
            .clicked()
        {
            app.act(Action::LoadSave(listed.path.clone()));
        }
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let path = listed.path.clone();
            for (verb, question) in [
                ("Rename", Question::Rename(path.clone())),
                ("Delete", Question::Delete(name.clone(), path)),
            ] {
                let button = ui.add(Button::new(verb).small().min_size(egui::vec2(60.0, 20.0)));
                button.widget_info(|| {
                    WidgetInfo::labeled(Role::Button, true, format!("{verb} {name}"))
                });
                if button.clicked() {
                    app.dialog = Some(Dialog::ask(question, &name));
                }
            }
        });
    });
}
