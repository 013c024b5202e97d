//! The Library page: a tree of the built-in patterns and of the folders that the user has added.

mod browser;
mod previews;
mod tree;

use super::thumbnails;
use super::widgets::{
    ROW_HEIGHT, action_button, field, is_entered, picture_row, set_accessible_name,
};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::keyboard::focus_and_select;
use crate::app::lanes::GliderLane;
use crate::app::lists::keyed_row;
use crate::app::look;
use crate::app::settings::Settings;
use crate::document::{Command, Source};
use crate::life::{Budget, format_count};
use browser::{BranchHeading, Browser, Row, RowContent};
use egui::collapsing_header::paint_default_icon;
use egui::style::ScrollAnimation;
use egui::{
    Align, Button, Key, Label, Layout, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2,
};
use previews::{Preview, Previews};
use std::path::{Path, PathBuf};
use tree::{Address, Item};

// In points.
/// The width beside each row for its Open button.
const BUTTON_ROOM: f32 = 62.0;
const HEADING_HEIGHT: f32 = 24.0;
const INDENT: f32 = 10.0;
const ROW_GAP: f32 = 3.0;
/// Deeper rows are indented no more, so that they keep room for their words.
const DEEPEST_INDENT: usize = 5;

/// A row to bring into sight.
enum ScrollTarget {
    Top,
    Opened,
    /// As much of what is in a branch as fits below its heading.
    Branch(PathBuf),
}

pub struct LibraryPage {
    /// What Enter in the search has asked to open, until the answer comes.
    pub entered: Option<Source>,
    browser: Browser,
    /// None until a file is in sight.
    previews: Option<Previews>,
    /// The memory budget that previews draw on.
    budget: Budget,
    scroll_to: Option<ScrollTarget>,
    /// The first row is to take the focus from the search.
    focuses_first_row: bool,
}

impl LibraryPage {
    pub fn new(budget: Budget) -> Self {
        Self {
            entered: None,
            browser: Browser::default(),
            previews: None,
            budget,
            scroll_to: None,
            focuses_first_row: false,
        }
    }

    /// Lists a folder afresh, and brings it into sight.
    pub fn show_folder(&mut self, folder: PathBuf) {
        self.previews = None;
        self.browser.add_folder(folder.clone());
        self.scroll_to = Some(ScrollTarget::Branch(folder));
    }

    /// The pattern `by` on from the last one opened.
    pub fn move_in_list(&mut self, by: isize) -> Option<Source> {
        self.scroll_to = Some(ScrollTarget::Opened);
        self.browser.move_in_list(by)
    }

    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        self.browser.offer_folders(&context.settings.folders);
        for address in self.previews.iter_mut().flat_map(Previews::collect) {
            self.browser.note_refused(address);
        }
        self.show_search(ui, context, actions);
        self.browser.poll(ui.ctx());
        let rows = self.browser.rows();
        // A phone has no room to spare, and its File menu has these too.
        if !look::is_compact(ui.ctx()) {
            ui.horizontal(|ui| {
                for action in [Action::ChooseFolder, Action::NextPattern]
                    .into_iter()
                    .filter(Action::is_offered)
                {
                    action_button(ui, action, context, actions);
                }
            });
        }
        ui.weak(match rows.len() {
            _ if self.browser.search().is_empty() => {
                format!("{} a pattern to take it in hand.", context.platform.click())
            }
            0 => "No pattern matches.".to_owned(),
            count => format!(
                "{} found. Enter opens the first.",
                format_count(count as u64)
            ),
        });

        let tops = tops_of(ui, &rows);
        let scrolled = ScrollArea::vertical().auto_shrink(false);
        scrolled.show_viewport(ui, |ui, viewport| {
            ui.set_height(tops[rows.len()]);
            // Asked for from outside, a place beyond the last frame's rows would spring back.
            if let Some(offset) = self.scroll_offset(&rows, &tops, viewport) {
                let place =
                    Rect::from_min_size(ui.max_rect().min + vec2(0.0, offset), viewport.size());
                ui.scroll_to_rect_animation(place, Some(Align::Center), ScrollAnimation::none());
            }
            // One more each way, for the focus to move on to.
            let first = tops
                .partition_point(|&top| top <= viewport.top())
                .saturating_sub(2);
            let end = (tops.partition_point(|&top| top < viewport.bottom()) + 1).min(rows.len());
            let in_sight = first.min(end)..end;
            self.request_previews(ui, &rows[in_sight.clone()]);
            let list = ui.max_rect();
            for (row, &top) in rows[in_sight.clone()].iter().zip(&tops[in_sight]) {
                let indent = INDENT * row.depth.min(DEEPEST_INDENT) as f32;
                let area = Rect::from_min_size(
                    list.min + vec2(indent, top),
                    vec2(list.width() - indent, height_of(ui, row)),
                );
                // By its place, so that a file which is set aside leaves the focus to the next.
                let builder = keyed_row(ui, top.to_bits())
                    .max_rect(area)
                    .layout(Layout::left_to_right(Align::Center));
                self.show_row(&mut ui.new_child(builder), row, context, actions);
            }
        });
    }

    fn show_search(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let mut search = self.browser.search().to_owned();
        let typed = ui
            .horizontal(|ui| field(ui, "Search", &mut search, f32::INFINITY))
            .inner;
        if context.focuses_panel {
            focus_and_select(&typed, &search);
        }
        if search != self.browser.search() {
            self.browser.set_search(search.clone());
            self.scroll_to = Some(ScrollTarget::Top);
        }
        if typed.has_focus() && ui.input(|input| input.key_pressed(Key::ArrowDown)) {
            self.focuses_first_row = true;
            self.scroll_to = Some(ScrollTarget::Top);
        }
        let best = self
            .browser
            .rows()
            .first()
            .and_then(item_in)
            .map(Item::source);
        if is_entered(&typed, &search, best.is_some()) {
            self.browser.opened = None;
            self.entered = best;
            actions.extend([Action::NextPattern, Action::FocusBoard]);
        }
    }

    fn scroll_offset(&mut self, rows: &[Row], tops: &[f32], viewport: Rect) -> Option<f32> {
        let height = viewport.height();
        match self.scroll_to.take()? {
            ScrollTarget::Top => Some(0.0),
            ScrollTarget::Opened => {
                let is_opened = |row: &Row| {
                    item_in(row).is_some_and(|item| Some(item.source()) == self.browser.opened)
                };
                let top = tops[rows.iter().position(is_opened)?];
                Some((top - (height - ROW_HEIGHT) / 2.0).max(0.0))
            }
            ScrollTarget::Branch(path) => {
                let (index, heading) =
                    rows.iter()
                        .enumerate()
                        .find_map(|(index, row)| match &row.content {
                            RowContent::Branch(heading) if heading.key == path => {
                                Some((index, heading))
                            }
                            _ => None,
                        })?;
                // Until it is listed there is nothing below it to scroll to.
                self.scroll_to = heading
                    .count
                    .is_none()
                    .then_some(ScrollTarget::Branch(path));
                let is_inside = |row: &&Row| row.depth > rows[index].depth;
                let end = index + 1 + rows[index + 1..].iter().take_while(is_inside).count();
                Some((tops[end] - height).max(viewport.top()).min(tops[index]))
            }
        }
    }

    fn request_previews(&mut self, ui: &Ui, rows: &[Row]) {
        let addresses: Vec<&Address> = rows
            .iter()
            .filter_map(|row| item_in(row)?.address())
            .collect();
        if !addresses.is_empty() {
            let previews = self
                .previews
                .get_or_insert_with(|| Previews::new(ui.ctx(), &self.budget));
            previews.request(&addresses);
        }
    }

    fn show_row(
        &mut self,
        ui: &mut Ui,
        row: &Row,
        context: &UiContext<'_>,
        actions: &mut Vec<Action>,
    ) {
        match &row.content {
            RowContent::Branch(heading) => self.show_heading(ui, heading, context, actions),
            RowContent::Remark(text) => {
                _ = ui.add(Label::new(egui::RichText::new(text).weak()).truncate())
            }
            RowContent::Item(item) => {
                let source = item.source();
                let preview = item
                    .address()
                    .and_then(|address| self.previews.as_ref()?.get(address));
                let is_open = self.browser.opened.as_ref() == Some(&source);
                // In the tree, a row's place is plain from the rows above it.
                let (row, open) = show_item(ui, item, preview, is_open, row.depth == 0);
                self.focus_if_first(&row);
                if row.clicked() {
                    // With no pointer on the board, the pattern needs the cell cursor to show at.
                    let is_by_key = ui.input(|input| input.key_pressed(Key::Enter));
                    actions.extend(
                        (is_by_key && !context.view.has_cursor).then_some(Action::CellCursor),
                    );
                    actions.extend([Action::Send(Command::ReadClip(source)), Action::FocusBoard]);
                } else if open.clicked() {
                    self.browser.opened = Some(source.clone());
                    actions.push(Action::Browse {
                        source,
                        plays: false,
                    });
                }
            }
        }
    }

    fn focus_if_first(&mut self, row: &egui::Response) {
        if std::mem::take(&mut self.focuses_first_row) {
            row.request_focus();
        }
    }

    fn show_heading(
        &mut self,
        ui: &mut Ui,
        heading: &BranchHeading,
        context: &UiContext<'_>,
        actions: &mut Vec<Action>,
    ) {
        let height = look::or_finger(ui, HEADING_HEIGHT);
        let room = if heading.is_added { height + 8.0 } else { 0.0 };
        let count = heading
            .count
            .map(|count| format_count(count as u64))
            .unwrap_or_default();
        let arrow = egui::IdSalt::new("arrow");
        let contents = (
            egui::Atom::custom(arrow, vec2(10.0, 10.0)),
            heading.name.as_str(),
        );
        let button = Button::new(contents)
            .shortcut_text(count)
            .truncate()
            .frame_when_inactive(false);
        ui.spacing_mut().button_padding.x = 3.0;
        let size = vec2(ui.available_width() - room - 8.0, height);
        let shown = ui
            .allocate_ui(size, |ui| button.min_size(size).atom_ui(ui))
            .inner;
        if let Some(place) = shown.rect(arrow) {
            let icon = ui.interact(place, shown.response.id.with("arrow"), Sense::hover());
            paint_default_icon(ui, f32::from(u8::from(heading.is_unfolded)), &icon);
        }
        let response = shown.response;
        self.focus_if_first(&response);
        response.widget_info(|| {
            WidgetInfo::selected(Role::TreeItem, true, heading.is_unfolded, &heading.name)
        });
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        if response.clicked() {
            self.browser.toggle(heading.key.clone());
            self.scroll_to =
                (!heading.is_unfolded).then(|| ScrollTarget::Branch(heading.key.clone()));
            ui.ctx().request_repaint();
        }
        if !heading.is_added {
            return;
        }
        let remove = ui.add(Button::new("×").frame_when_inactive(false));
        set_accessible_name(&remove, Role::Button, &format!("Remove {}", heading.name));
        if remove
            .on_hover_text("Take this folder off the list; its files stay")
            .clicked()
        {
            let mut settings = Settings::clone(context.settings);
            settings
                .folders
                .retain(|kept| Path::new(kept) != heading.key);
            actions.push(Action::ChangeSettings(settings));
            self.browser.remove_folder(&heading.key);
        }
    }
}

fn item_in(row: &Row) -> Option<&Item> {
    match &row.content {
        RowContent::Item(item) => Some(item),
        RowContent::Branch(_) | RowContent::Remark(_) => None,
    }
}

fn height_of(ui: &Ui, row: &Row) -> f32 {
    item_in(row).map_or(look::or_finger(ui, HEADING_HEIGHT), |_| ROW_HEIGHT)
}

/// Where each row begins, and then where the last one ends.
fn tops_of(ui: &Ui, rows: &[Row]) -> Vec<f32> {
    let mut tops = vec![0.0];
    for row in rows {
        tops.push(tops[tops.len() - 1] + height_of(ui, row) + ROW_GAP);
    }
    tops
}

/// Gives the row, and its Open button.
fn show_item(
    ui: &mut Ui,
    item: &Item,
    preview: Option<&Preview>,
    is_open: bool,
    shows_place: bool,
) -> (egui::Response, egui::Response) {
    let (name, detail) = match (item, preview) {
        (Item::BuiltIn(entry), _) => (entry.name(), entry.note()),
        (Item::File(file), Some(preview))
            if !shows_place || file.place.is_empty() || !preview.opens =>
        {
            (file.name.as_str(), preview.description.clone())
        }
        (Item::File(file), Some(preview)) => (
            file.name.as_str(),
            format!("{} · {}", file.place, preview.description),
        ),
        (Item::File(file), None) => (file.name.as_str(), String::new()),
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
                thumbnails::paint_part(
                    ui,
                    area,
                    &cells,
                    GliderLane::of(&cells, entry.pattern.rule).as_ref(),
                );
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
