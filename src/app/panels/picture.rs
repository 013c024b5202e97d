//! The sheet that says what picture to save.

use super::widgets::{set_sheet_width, sheet};
use crate::app::action::Action;
use crate::app::context::{UiContext, ViewSummary};
use crate::app::look;
use crate::app::question::FilePurpose;
use crate::app::settings::Settings;
use crate::document::{Motion, PictureOrder};
use crate::render::{Palette, grid_strength};
use egui::{Align, DragValue, Grid, Layout, Ui};
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    View,
    Selection,
    Whole,
}

pub struct PictureSheet {
    pub is_open: bool,
    /// The sheet has not been shown since it was opened.
    is_new: bool,
    subject: Subject,
    is_animated: bool,
    still_size: u32,
    animation_size: u32,
    has_whole_cells: bool,
    motion: Motion,
}

impl Default for PictureSheet {
    fn default() -> Self {
        Self {
            is_open: false,
            is_new: false,
            subject: Subject::View,
            is_animated: false,
            still_size: 2000,
            animation_size: 720,
            has_whole_cells: true,
            // The commonest oscillators, ships and guns all have periods that divide 120.
            motion: Motion {
                frames: 120,
                generations_a_frame: 1,
            },
        }
    }
}

impl PictureSheet {
    pub fn open(&mut self, has_selection: bool) {
        self.is_open = true;
        self.is_new = true;
        if has_selection {
            self.subject = Subject::Selection;
        }
    }

    /// The file's ending decides whether the picture is animated.
    pub fn order(
        &self,
        path: &Path,
        view: &ViewSummary,
        settings: &Settings,
        palette: Palette,
    ) -> PictureOrder {
        let is_animated = path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("gif"));
        // A line that is faint on the screen is thin in the picture.
        let grid_line = grid_strength(&view.camera) / view.camera.points_per_cell();
        PictureOrder {
            area: match self.subject {
                Subject::View => Some(view.visible),
                Subject::Selection => view.selection.or(Some(view.visible)),
                Subject::Whole => None,
            },
            size: if is_animated {
                self.animation_size
            } else {
                self.still_size
            },
            has_whole_cells: self.has_whole_cells,
            palette,
            grid_line: if settings.shows_grid { grid_line } else { 0.0 },
            shows_activity: settings.shows_activity,
            motion: is_animated.then_some(self.motion),
        }
    }

    pub fn show(&mut self, ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let has_selection = context.view.selection.is_some();
        if self.subject == Subject::Selection && !has_selection {
            self.subject = Subject::View;
        }
        let mut is_open = self.is_open;
        sheet(ui, "Save a picture", &mut is_open, |ui| {
            set_sheet_width(ui, 420.0);
            Grid::new("picture")
                .spacing([12.0, 8.0])
                .show(ui, |ui| self.show_choices(ui, has_selection));
            ui.checkbox(
                &mut self.has_whole_cells,
                "Round the size so that all cells are alike",
            );
            let save = ui.button("Choose the file…");
            if self.is_new {
                self.is_new = false;
                save.request_focus();
            }
            if save.clicked() {
                self.is_open = false;
                actions.push(Action::ChooseFile(if self.is_animated {
                    FilePurpose::SaveAnimation
                } else {
                    FilePurpose::SavePicture
                }));
            }
        });
        self.is_open &= is_open;
    }

    fn show_choices(&mut self, ui: &mut Ui, has_selection: bool) {
        ui.label("Of");
        let layout = if look::is_compact(ui.ctx()) {
            Layout::top_down(Align::Min)
        } else {
            Layout::left_to_right(Align::Center)
        };
        ui.with_layout(layout, |ui| {
            ui.radio_value(&mut self.subject, Subject::View, "The view");
            ui.add_enabled_ui(has_selection, |ui| {
                ui.radio_value(&mut self.subject, Subject::Selection, "The selection");
            });
            ui.radio_value(&mut self.subject, Subject::Whole, "The whole pattern");
        });
        ui.end_row();
        ui.label("As");
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.is_animated, false, "A PNG");
            ui.radio_value(&mut self.is_animated, true, "A looping GIF");
        });
        ui.end_row();

        let size = if self.is_animated {
            DragValue::new(&mut self.animation_size).range(16..=8192)
        } else {
            DragValue::new(&mut self.still_size).range(16..=1_000_000)
        };
        number_row(ui, "Longer side", size.speed(10).suffix(" pixels"));
        if self.is_animated {
            let Motion {
                frames,
                generations_a_frame,
            } = &mut self.motion;
            number_row(ui, "Frames", DragValue::new(frames).range(1..=5000));
            let step = DragValue::new(generations_a_frame).range(1..=1u64 << 40);
            number_row(ui, "Generations a frame", step);
        }
    }
}

fn number_row(ui: &mut Ui, name: &str, number: DragValue<'_>) {
    let label = ui.label(name);
    ui.add(number).labelled_by(label.id);
    ui.end_row();
}
