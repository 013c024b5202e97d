//! The Library page: the built-in patterns, and the folders that the user has added.

mod browser;
mod previews;

use super::thumbnails;
use super::widgets::{
    ROW_HEIGHT, action_button, field, is_entered, picture_row, set_accessible_name,
};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::keyboard::focus_and_select;
use crate::app::settings::Settings;
use crate::document::{Command, Source};
use crate::life::{Budget, format_count};
use browser::{Browser, Item};
use egui::{Button, ComboBox, Role, ScrollArea, Ui};
use previews::{Preview, Previews};
use std::path::{Path, PathBuf};

/// The width beside each row for its Open button.
const BUTTON_ROOM: f32 = 62.0;
const BUILT_IN: &str = "Built in";

pub struct LibraryPage {
    /// What Enter in the search has asked to open, until the answer comes.
    pub entered: Option<Source>,
    browser: Browser,
    /// None for the built-in patterns, which need no reading.
    previews: Option<Previews>,
    /// The memory budget that previews draw on.
    budget: Budget,
    /// A row to bring into sight.
    scroll_to: Option<usize>,
}

impl LibraryPage {
    pub fn new(budget: Budget) -> Self {
        Self {
            entered: None,
            browser: Browser::default(),
            previews: None,
            budget,
            scroll_to: None,
        }
    }

    /// Lists a folder, or with None the built-in patterns.
    pub fn choose(&mut self, folder: Option<PathBuf>, egui: &egui::Context) {
        self.previews = folder.is_some().then(|| Previews::new(egui, &self.budget));
        self.browser.choose(folder, egui);
        self.scroll_to = Some(0);
    }

    /// The pattern `by` rows on from the last one opened, in the list as it is shown.
    pub fn move_in_list(&mut self, by: isize) -> Option<Source> {
        let source = self.browser.move_in_list(by);
        self.scroll_to = self.browser.place_of_opened();
        source
    }

    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| self.show_folders(ui, context, actions));
        let mut search = self.browser.search().to_owned();
        let row = ui.horizontal(|ui| field(ui, "Search", &mut search, f32::INFINITY));
        let typed = row.inner;
        if context.focuses_panel {
            focus_and_select(&typed, &search);
        }
        if search != self.browser.search() {
            self.browser.set_search(search);
            self.browser.opened = None;
            self.scroll_to = Some(0);
        }

        let found = self.browser.found();
        if is_entered(&typed, self.browser.search(), !found.is_empty()) {
            self.browser.opened = None;
            self.entered = found.first().map(Item::source);
            actions.extend([Action::NextPattern, Action::FocusBoard]);
        }
        ui.weak(match (self.browser.remark(), found.len()) {
            (Some(remark), _) => remark,
            (None, 0) => "No pattern matches.".to_owned(),
            (None, count) => format!(
                "{} listed. Click one to take it in hand; Page Down opens the next.",
                format_count(count as u64)
            ),
        });

        let mut scrolled = ScrollArea::vertical().auto_shrink(false);
        if let Some(row) = self.scroll_to.take() {
            let middle = (row as f32 + 0.5) * (ROW_HEIGHT + ui.spacing().item_spacing.y);
            scrolled =
                scrolled.vertical_scroll_offset((middle - ui.available_height() / 2.0).max(0.0));
        }
        scrolled.show_rows(ui, ROW_HEIGHT, found.len(), |ui, rows| {
            self.show_rows(ui, &found[rows], actions)
        });
    }

    fn show_folders(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let present = self.browser.folder().map(Path::to_owned);
        let mut chosen = None;
        let list = ComboBox::from_id_salt("folders").width(128.0).truncate();
        let list = list
            .selected_text(name_of(present.as_deref()))
            .show_ui(ui, |ui| {
                let folders = context
                    .settings
                    .folders
                    .iter()
                    .map(|folder| Some(PathBuf::from(folder)));
                for folder in std::iter::once(None).chain(folders) {
                    if ui
                        .selectable_label(folder == present, name_of(folder.as_deref()))
                        .clicked()
                    {
                        chosen = Some(folder);
                    }
                }
            });
        set_accessible_name(&list.response, Role::ComboBox, "Folder");
        action_button(ui, Action::ChooseFolder, context, actions);
        if let Some(folder) = &present {
            let remove = ui
                .button("×")
                .on_hover_text("Take this folder off the list; its files stay");
            set_accessible_name(&remove, Role::Button, "Remove the folder");
            if remove.clicked() {
                let mut settings = Settings::clone(context.settings);
                settings.folders.retain(|kept| Path::new(kept) != folder);
                actions.push(Action::ChangeSettings(settings));
                chosen = Some(None);
            }
        }
        if let Some(folder) = chosen {
            self.choose(folder, ui.ctx());
        }
    }

    fn show_rows(&mut self, ui: &mut Ui, items: &[Item], actions: &mut Vec<Action>) {
        if let Some(previews) = &mut self.previews {
            let paths: Vec<&Path> = items.iter().filter_map(path_of).collect();
            previews.request(&paths);
        }
        for item in items {
            let source = item.source();
            let preview = path_of(item).and_then(|path| self.previews.as_ref()?.get(path));
            let is_open = self.browser.opened.as_ref() == Some(&source);
            let (row, open) = ui
                .horizontal(|ui| show_item(ui, item, preview, is_open))
                .inner;
            if row.clicked() {
                actions.extend([Action::Send(Command::ReadClip(source)), Action::FocusBoard]);
            } else if open.clicked() {
                self.browser.opened = Some(source.clone());
                let plays = false;
                actions.push(Action::Browse { source, plays });
            }
        }
    }
}

fn path_of(item: &Item) -> Option<&Path> {
    match item {
        Item::BuiltIn(_) => None,
        Item::File(file) => Some(&file.path),
    }
}

fn name_of(folder: Option<&Path>) -> String {
    let Some(folder) = folder else {
        return BUILT_IN.to_owned();
    };
    let name = folder.file_name().unwrap_or(folder.as_os_str());
    name.to_string_lossy().into_owned()
}

/// Gives the row, and its Open button.
fn show_item(
    ui: &mut Ui,
    item: &Item,
    preview: Option<&Preview>,
    is_open: bool,
) -> (egui::Response, egui::Response) {
    let (name, detail) = match (item, preview) {
        (Item::BuiltIn(entry), _) => (entry.name(), entry.note()),
        (Item::File(file), Some(preview)) if file.place.is_empty() || !preview.opens => {
            (file.name.as_str(), preview.description.clone())
        }
        (Item::File(file), Some(preview)) => (
            file.name.as_str(),
            format!("{} · {}", file.place, preview.description),
        ),
        (Item::File(file), None) => (file.name.as_str(), file.place.clone()),
    };
    let paint = |ui: &Ui, area| paint_item(ui, area, item, preview);
    let row = picture_row(ui, name, &detail, ui.available_width() - BUTTON_ROOM, paint);
    let row = row.on_hover_ui(|ui| {
        ui.strong(name);
        ui.label(&detail);
        if let Item::BuiltIn(entry) = item
            && let Some(author) = &entry.pattern.notes.author
        {
            ui.label(format!("Found by {author}."));
        }
    });
    let open = ui.add(Button::new("Open").selected(is_open));
    set_accessible_name(&open, Role::Button, &format!("Open {name}"));
    (row, open)
}

fn paint_item(ui: &Ui, area: egui::Rect, item: &Item, preview: Option<&Preview>) {
    thumbnails::paint_picture_frame(ui, area);
    match (item, preview) {
        (Item::BuiltIn(entry), _) => {
            if let Ok(cells) = entry.pattern.cells.flattened(&Budget::unlimited()) {
                thumbnails::paint_cells(ui, area, &cells);
            }
        }
        (
            _,
            Some(Preview {
                texture: Some(texture),
                ..
            }),
        ) => {
            thumbnails::paint_texture(ui, area, texture);
        }
        (_, Some(Preview { opens: false, .. })) => {
            let font = egui::FontId::proportional(22.0);
            let colour = ui.visuals().error_fg_color;
            ui.painter().text(
                area.center(),
                egui::Align2::CENTER_CENTER,
                "!",
                font,
                colour,
            );
        }
        (Item::File(_), _) => {}
    }
}
