//! The dialog for a pattern's name, author and comments.

use super::dialog::{Outcome, forget_edits, outcome_of};
use crate::app::input::text_focus::focus_and_select;
use crate::life::{Notes, printable};
use egui::{Key, TextEdit, Ui};

const LONGEST_NAME: usize = 200;

pub struct NotesDialog {
    name: String,
    author: String,
    comments: String,
    has_typing: bool,
    /// It has not been shown yet, so nothing in it has the focus.
    pub is_new: bool,
}

impl NotesDialog {
    pub fn new(notes: &Notes) -> Self {
        Self {
            name: notes.name.clone().unwrap_or_default(),
            author: notes.author.clone().unwrap_or_default(),
            comments: notes.comments.join("\n"),
            has_typing: false,
            is_new: true,
        }
    }

    pub fn notes(&self) -> Notes {
        let unless_blank =
            |text: &str| Some(printable(text.trim())).filter(|text| !text.is_empty());
        Notes {
            name: unless_blank(&self.name),
            author: unless_blank(&self.author),
            comments: self.comments.trim_end().lines().map(printable).collect(),
        }
    }

    pub fn show(&mut self, ui: &Ui) -> Outcome {
        let modal =
            egui::Modal::new(egui::Id::unique("notes")).show(ui.ctx(), |ui| self.show_contents(ui));
        self.is_new = false;
        outcome_of(&modal, self.has_typing)
    }

    /// Enter in the name or the author accepts.
    fn show_contents(&mut self, ui: &mut Ui) -> Outcome {
        let mut outcome = Outcome::Undecided;
        ui.set_width(480.0);
        ui.heading("Name and notes");
        ui.label("They go with every export, whatever you change afterwards.");
        for (name, text, takes_focus) in [
            ("Name", &mut self.name, self.is_new),
            ("Author", &mut self.author, false),
        ] {
            let label = ui.weak(name);
            let edit = TextEdit::singleline(text).char_limit(LONGEST_NAME);
            let field = ui
                .add(edit.desired_width(f32::INFINITY))
                .labelled_by(label.id);
            if self.is_new {
                forget_edits(&field);
            }
            self.has_typing |= field.changed();
            if takes_focus {
                focus_and_select(&field, text);
            }
            if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                outcome = Outcome::Accepted;
            }
        }
        let label = ui.weak("Comments");
        let edit = TextEdit::multiline(&mut self.comments).desired_rows(7);
        egui::ScrollArea::vertical()
            .max_height(220.0)
            .show(ui, |ui| {
                let field = ui.add(edit.desired_width(f32::INFINITY));
                if self.is_new {
                    forget_edits(&field);
                }
                self.has_typing |= field.changed();
                field.labelled_by(label.id);
            });
        ui.horizontal(|ui| {
            if ui.button("Keep").clicked() {
                outcome = Outcome::Accepted;
            }
            if ui.button("Cancel").clicked() {
                outcome = Outcome::Cancelled;
            }
        });
        outcome
    }
}
