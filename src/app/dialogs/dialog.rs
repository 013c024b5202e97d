//! The modal dialogs: one that asks a `Question`, and one for a pattern's notes.

use crate::app::keyboard::focus_and_select;
use crate::app::notices::sentence;
use crate::app::panels::widgets::{modal, set_sheet_width};
use crate::app::question::Question;
use crate::document::Command;
use crate::life::{Notes, printable};
use egui::{Key, ModalResponse, Response, TextEdit, Ui};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DialogOutcome {
    Undecided,
    Accepted,
    /// The paste box's second button.
    TakeInHand,
    /// The button of one of the `offers`, by its index.
    Picked(usize),
    Cancelled,
}

/// A button that reads a refused pattern in one of the ways that it can be read.
pub struct Offer {
    pub label: String,
    pub command: Command,
}

pub struct Dialog {
    pub question: Question,
    pub text: String,
    pub error: Option<String>,
    /// If there are any offers, they replace the question's own buttons.
    pub offers: Vec<Offer>,
    /// The text has been sent to the document, and the dialog will show any refusal.
    pub is_waiting: bool,
    /// The dialog has not been shown yet, so nothing in it has the focus.
    is_new: bool,
}

impl Dialog {
    pub fn new(question: Question) -> Self {
        let text = question.suggested_answer().to_owned();
        Self {
            question,
            text,
            error: None,
            offers: Vec::new(),
            is_waiting: false,
            is_new: true,
        }
    }

    pub fn has_field_to_come(&self) -> bool {
        self.is_new && self.question.wording().field.is_some()
    }

    pub fn is_paste_box(&self) -> bool {
        self.question == Question::Pattern
    }

    pub fn show(&mut self, ui: &Ui) -> DialogOutcome {
        let modal = modal(ui.ctx(), "dialog", |ui| self.show_contents(ui));
        self.is_new = false;
        let has_typing = self.text != self.question.suggested_answer();
        outcome_of(&modal, has_typing)
    }

    fn show_contents(&mut self, ui: &mut Ui) -> DialogOutcome {
        let wording = self.question.wording();
        let mut outcome = DialogOutcome::Undecided;
        set_sheet_width(ui, if self.is_paste_box() { 520.0 } else { 380.0 });
        ui.heading(wording.title);
        ui.label(wording.explanation);
        if let Some(name) = wording.field {
            outcome = self.show_field(ui, name);
        }
        if matches!(self.question, Question::Path(_))
            && let Ok(folder) = std::env::current_dir()
        {
            ui.weak(format!("A bare name is in {}.", folder.display()));
        }
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, sentence(error));
        }
        ui.horizontal_wrapped(|ui| {
            for (index, offer) in self.offers.iter().enumerate() {
                if ui.button(&offer.label).clicked() {
                    outcome = DialogOutcome::Picked(index);
                }
            }
            if let Some(label) = wording.button.filter(|_| self.offers.is_empty()) {
                if ui.button(label).clicked() {
                    outcome = DialogOutcome::Accepted;
                }
                if self.is_paste_box() && ui.button("Take in hand").clicked() {
                    outcome = DialogOutcome::TakeInHand;
                }
            }
            let cancel = ui.button("Cancel");
            if cancel.clicked() {
                outcome = DialogOutcome::Cancelled;
            }
            // A stray Enter must not delete or replace anything.
            if self.is_new && wording.field.is_none() {
                cancel.request_focus();
            }
        });
        outcome
    }

    /// Enter accepts a field of one line.
    fn show_field(&mut self, ui: &mut Ui, name: &str) -> DialogOutcome {
        let label = ui.weak(name);
        let is_multiline = self.is_paste_box();
        let edit = if is_multiline {
            TextEdit::multiline(&mut self.text)
                .font(egui::TextStyle::Monospace)
                .desired_rows(12)
        } else {
            TextEdit::singleline(&mut self.text)
        };
        let scrolled = egui::ScrollArea::vertical()
            .max_height(240.0)
            .show(ui, |ui| ui.add(edit.desired_width(f32::INFINITY)));
        let field = scrolled.inner.labelled_by(label.id);
        if self.is_new {
            forget_edits(&field);
        }
        if field.changed() {
            self.error = None;
            self.offers.clear();
        }
        let is_entered =
            !is_multiline && field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        // The field also keeps the focus after Enter, in case the answer is refused.
        if self.is_new || is_entered {
            focus_and_select(&field, &self.text);
        }
        if is_entered {
            DialogOutcome::Accepted
        } else {
            DialogOutcome::Undecided
        }
    }
}

/// Esc cancels a dialog. A click outside it does so only if no typing would be lost.
pub fn outcome_of(modal: &ModalResponse<DialogOutcome>, has_typing: bool) -> DialogOutcome {
    let is_stray_click = has_typing && modal.backdrop_response.clicked();
    match modal.inner {
        DialogOutcome::Undecided if !is_stray_click && modal.should_close() => {
            DialogOutcome::Cancelled
        }
        outcome => outcome,
    }
}

/// A field's state outlives its dialog, so Ctrl+Z would bring back the text of an earlier one.
pub fn forget_edits(field: &Response) {
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.clear_undoer();
    state.store(&field.ctx, field.id);
}

const LONGEST_NAME: usize = 200;

pub struct NotesDialog {
    name: String,
    author: String,
    comments: String,
    has_typing: bool,
    /// The dialog has not been shown yet, so nothing in it has the focus.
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

    pub fn show(&mut self, ui: &Ui) -> DialogOutcome {
        let modal = modal(ui.ctx(), "notes", |ui| self.show_contents(ui));
        self.is_new = false;
        outcome_of(&modal, self.has_typing)
    }

    /// Enter in the name or the author accepts.
    fn show_contents(&mut self, ui: &mut Ui) -> DialogOutcome {
        let mut outcome = DialogOutcome::Undecided;
        set_sheet_width(ui, 480.0);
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
                outcome = DialogOutcome::Accepted;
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
                outcome = DialogOutcome::Accepted;
            }
            if ui.button("Cancel").clicked() {
                outcome = DialogOutcome::Cancelled;
            }
        });
        outcome
    }
}
