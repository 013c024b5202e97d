//! Questions that must be answered before anything else goes on.

use super::App;
use super::action::Action;
use crate::life::{Cell, Error, Rect, Result, Topology, parse_count};
use egui::text::{CCursor, CCursorRange};
use egui::{Key, TextEdit};
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Generation,
    Coordinate,
    Pattern,
    FileToOpen,
    FileToSave,
    PictureToSave,
    CutOff(Topology),
    ReplaceFile(Box<Question>, PathBuf),
    /// A name that is taken: for the board, or for the save at a path.
    ReplaceSave(String, Option<PathBuf>),
    Rename(PathBuf),
    Delete(String, PathBuf),
}

pub struct Dialog {
    pub question: Question,
    pub text: String,
    pub error: Option<String>,
    is_new: bool,
}

impl Dialog {
    pub fn ask(question: Question, text: &str) -> Self {
        Self {
            question,
            text: text.to_owned(),
            error: None,
            is_new: true,
        }
    }
}

impl Question {
    /// The title, the explanation, the name of the text field if there is one, and the button's.
    fn wording(&self) -> (&'static str, String, Option<&'static str>, &'static str) {
        let formats = "The ending picks the format: .rle, .cells, .lif, .mc, each also with .gz, or .lifeboard.";
        match self {
            Self::Generation => (
                "Go to generation",
                "Such as 5000, 1e12 or 2^40. Esc stops a long run.".into(),
                Some("Generation"),
                "Go",
            ),
            Self::Coordinate => (
                "Go to cell",
                "x and y, such as 120, -45. y grows downward.".into(),
                Some("Cell"),
                "Go",
            ),
            Self::Pattern => (
                "Paste a pattern",
                "RLE or any other text format. Words round it do no harm.".into(),
                Some("Pattern text"),
                "Open as a new board",
            ),
            Self::FileToOpen => (
                "Open a file",
                "Type the file's path.".into(),
                Some("Path"),
                "Open",
            ),
            Self::FileToSave => ("Save the board", formats.into(), Some("Path"), "Save"),
            Self::PictureToSave => (
                "Save a picture",
                "Type the path of the PNG.".into(),
                Some("Path"),
                "Save",
            ),
            Self::CutOff(topology) => (
                "Cut cells off?",
                format!("Some live cells lie outside a {topology}. Undo brings them back."),
                None,
                "Cut them off",
            ),
            Self::ReplaceFile(_, path) => (
                "Replace the file?",
                format!("{} is there already.", path.display()),
                None,
                "Replace",
            ),
            Self::ReplaceSave(name, _) => (
                "Replace the save?",
                format!("There is a save named “{name}” already."),
                None,
                "Replace",
            ),
            Self::Rename(_) => (
                "Rename the save",
                String::new(),
                Some("New name"),
                "Rename it",
            ),
            Self::Delete(name, _) => (
                "Delete the save?",
                format!("“{name}” will be gone for good."),
                None,
                "Delete it",
            ),
        }
    }
}

fn parse_cell(text: &str) -> Result<Cell> {
    let signed = |number: &str| {
        let size =
            i64::try_from(parse_count(number.trim_start_matches(['-', '−', '+'])).ok()?).ok()?;
        Some(if number.starts_with(['-', '−']) {
            -size
        } else {
            size
        })
    };
    let numbers: Option<Vec<i64>> = text
        .split([',', ' ', '(', ')'])
        .filter(|part| !part.is_empty())
        .map(signed)
        .collect();
    match numbers.as_deref() {
        Some(&[x, y]) if Rect::EVERYWHERE.contains(Cell::new(x, y)) => Ok(Cell::new(x, y)),
        _ => Err(Error::invalid(
            "write two whole numbers, each within 2^62 of 0",
        )),
    }
}

impl App {
    pub(super) fn show_dialog(&mut self) {
        let Some(mut dialog) = self.dialog.take() else {
            return;
        };
        let (title, explanation, field, button) = dialog.question.wording();
        let is_pattern = dialog.question == Question::Pattern;
        let (mut accepted, mut in_hand, mut cancelled) = (false, false, false);
        let modal = egui::Modal::new(egui::Id::unique("dialog")).show(&self.context, |ui| {
            ui.set_width(if is_pattern { 520.0 } else { 380.0 });
            ui.heading(title);
            ui.label(explanation);
            let is_new = std::mem::take(&mut dialog.is_new);
            if let Some(name) = field {
                let label = ui.weak(name);
                let edit = if is_pattern {
                    TextEdit::multiline(&mut dialog.text)
                        .font(egui::TextStyle::Monospace)
                        .desired_rows(12)
                } else {
                    TextEdit::singleline(&mut dialog.text)
                };
                let response = egui::ScrollArea::vertical()
                    .max_height(240.0)
                    .show(ui, |ui| ui.add(edit.desired_width(f32::INFINITY)))
                    .inner
                    .labelled_by(label.id);
                accepted = !is_pattern
                    && response.lost_focus()
                    && ui.input(|input| input.key_pressed(Key::Enter));
                dialog.error.take_if(|_| response.changed());
                if is_new || accepted {
                    response.request_focus();
                    // Selected, so that typing replaces it.
                    let mut state = TextEdit::load_state(ui.ctx(), response.id).unwrap_or_default();
                    state.cursor.set_char_range(Some(CCursorRange::two(
                        CCursor::new(0),
                        CCursor::new(dialog.text.chars().count()),
                    )));
                    state.store(ui.ctx(), response.id);
                }
                if let Some(folder) = std::env::current_dir().ok().filter(|_| name == "Path") {
                    ui.weak(format!("A bare name is in {}.", folder.display()));
                }
            }
            if let Some(error) = &dialog.error {
                ui.colored_label(ui.visuals().error_fg_color, super::look::sentence(error));
            }
            ui.horizontal(|ui| {
                accepted |= ui.button(button).clicked();
                in_hand = is_pattern && ui.button("Take in hand").clicked();
                let cancel = ui.button("Cancel");
                cancelled = cancel.clicked();
                if is_new && field.is_none() {
                    cancel.request_focus();
                }
            });
        });
        if is_pattern && (accepted || in_hand) {
            self.paste(dialog.text.clone(), accepted);
        } else if accepted {
            match self.answer(dialog.question.clone(), dialog.text.trim()) {
                Ok(()) => cancelled = true,
                Err(error) => dialog.error = Some(error.to_string()),
            }
        }
        if cancelled || modal.should_close() {
            self.view.inputs[0].wants_focus = true;
            self.context.request_repaint();
        } else {
            self.dialog = Some(dialog);
        }
    }

    fn answer(&mut self, question: Question, text: &str) -> Result<()> {
        match question {
            Question::Generation => self.act(Action::GoToGeneration(parse_count(text)?)),
            Question::Coordinate => {
                let (cell, topology) = (parse_cell(text)?, self.status.topology);
                self.act(Action::FlyTo(topology.locate(cell).ok_or_else(|| {
                    Error::invalid(format!("that is outside the {topology}"))
                })?));
            }
            Question::CutOff(topology) => self.act(Action::SetTopology {
                topology,
                confirmed: true,
            }),
            Question::ReplaceFile(question, path) => self.use_path(&question, path),
            Question::ReplaceSave(name, renamed) => self.name_save(name, renamed, true),
            Question::Delete(_, path) => self.ask(
                "Deleting",
                move |desk, _| desk.store.delete(&path),
                |app, ()| app.panels.saves.forget(),
            ),
            _ if text.is_empty() => return Err(Error::invalid("type something first")),
            Question::Rename(path) => self.name_save(text.to_owned(), Some(path), false),
            question => {
                let path = text
                    .strip_prefix("~/")
                    .zip(std::env::home_dir())
                    .map_or(PathBuf::from(text), |(rest, home)| home.join(rest));
                if question == Question::FileToOpen && !path.is_file() {
                    return Err(Error::invalid("there is no such file"));
                } else if path.is_dir() {
                    return Err(Error::invalid("that is a folder; add a name for the file"));
                }
                self.take_path(question, path, false);
            }
        }
        Ok(())
    }

    /// Saves the board under a name, or gives the name to the save at `renamed`.
    pub(super) fn name_save(&mut self, name: String, renamed: Option<PathBuf>, may_replace: bool) {
        let is_taken = self
            .store
            .path_of(&name)
            .is_ok_and(|path| path.exists() && Some(path) != renamed);
        match renamed {
            _ if is_taken && !may_replace => {
                self.dialog = Some(Dialog::ask(Question::ReplaceSave(name, renamed), ""))
            }
            Some(path) => self.ask(
                "Renaming",
                move |desk, _| desk.store.rename(&path, &name),
                |app, ()| app.panels.saves.forget(),
            ),
            None => self.save_named(name),
        }
    }
}
