//! Questions that must be answered before anything else goes on.

mod answer;
mod dialog;
#[cfg_attr(target_family = "wasm", path = "page_chooser.rs")]
mod file_chooser;

use super::action::Action;
use super::context::UiContext;
use super::notices::sentence;
use super::question::{FilePurpose, Question};
use crate::document::{Command, Edit, TabId};
use crate::life;
use crate::life::Notes;
use dialog::{Dialog, DialogOutcome, NotesDialog, Offer};
use egui::Ui;
use file_chooser::FileChooser;
use std::path::PathBuf;
use std::sync::Arc;
use winit::window::Window;

enum FileChoice {
    Path(PathBuf),
    Cancelled,
    /// The desktop has no file dialog.
    NoDialog,
}

#[derive(Default)]
pub struct Dialogs {
    open: Option<Dialog>,
    notes: Option<NotesDialog>,
    /// The tab that the open dialog is about. A dropped file may show another meanwhile.
    subject: Option<TabId>,
    /// The desktop's own file dialogs that have not come back yet, each with the tab that asked.
    choosers: Vec<(TabId, FileChooser)>,
    /// The window that the file dialogs stay in front of.
    parent: Option<Arc<Window>>,
}

impl Dialogs {
    pub fn set_parent(&mut self, window: Arc<Window>) {
        self.parent = Some(window);
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some() || self.notes.is_some()
    }

    /// Whether a text field is about to take the focus.
    pub fn has_field_to_come(&self) -> bool {
        self.open.as_ref().is_some_and(Dialog::has_field_to_come)
            || self.notes.as_ref().is_some_and(|notes| notes.is_new)
            || self
                .choosers
                .iter()
                .any(|(_, chooser)| chooser.may_be_missing())
    }

    pub fn edit_notes(&mut self, notes: &Notes) {
        self.notes = Some(NotesDialog::new(notes));
    }

    pub fn ask(&mut self, question: Question) {
        self.open = Some(Dialog::new(question));
        self.subject = None;
    }

    /// Asks for a path with the desktop's own dialog, or with ours where it has none.
    pub fn choose_file(&mut self, purpose: FilePurpose, tab: TabId, egui: &egui::Context) {
        let chooser = FileChooser::open(purpose, self.parent.as_deref(), egui);
        self.choosers.push((tab, chooser));
    }

    /// Or another board would be saved under the name that was meant for this one.
    pub fn forget_tab(&mut self, closed: TabId) {
        self.subject.take_if(|subject| *subject == closed);
        self.choosers.retain(|&(tab, _)| tab != closed);
    }

    /// Whether the paste box has sent its text to be read. The box stays open until the answer
    /// comes, so that a typo can be corrected.
    pub fn is_waiting(&self) -> bool {
        self.open.as_ref().is_some_and(|dialog| dialog.is_waiting)
    }

    pub fn note_text_refused(&mut self, reason: String) {
        if let Some(dialog) = &mut self.open {
            dialog.error = Some(reason);
            dialog.is_waiting = false;
        }
    }

    /// Gives a button for each reading of the pattern that a command was refused for. The paste box
    /// shows them itself, so that its text can still be corrected.
    pub fn offer_readings(&mut self, command: &Command, why: &str, readings: &[life::Choice]) {
        let why = sentence(why);
        let offer = |choice: &life::Choice| {
            Some(Offer {
                label: sentence(&choice.meaning),
                command: command.clone().read_as(choice.word.parse().ok()?),
            })
        };
        if self.is_waiting() {
            self.note_text_refused(why);
        } else {
            self.ask(Question::Reading(why));
        }
        if let Some(dialog) = &mut self.open {
            dialog.offers = readings.iter().filter_map(offer).collect();
        }
    }

    pub fn note_pattern_read(&mut self, actions: &mut Vec<Action>) {
        if self.is_waiting() {
            self.close(actions);
        }
    }

    fn close(&mut self, actions: &mut Vec<Action>) {
        self.open = None;
        actions.push(Action::FocusBoard);
    }

    pub fn show(&mut self, ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        self.collect_choices(actions);
        if !self.is_open() {
            self.subject = None;
            return;
        }
        let subject = *self.subject.get_or_insert(context.tab);
        // The paste box has opened a tab for its own text.
        if subject != context.tab && !self.open.as_ref().is_some_and(Dialog::is_paste_box) {
            return actions.push(Action::ShowTab(subject));
        }
        let Some(dialog) = &mut self.open else {
            return self.show_notes(ui, actions);
        };
        match dialog.show(ui) {
            DialogOutcome::Undecided => {}
            DialogOutcome::Cancelled => self.close(actions),
            DialogOutcome::TakeInHand => {
                actions.push(Action::PasteText(dialog.text.clone()));
                dialog.is_waiting = true;
            }
            DialogOutcome::Picked(index) => {
                let offer = std::mem::take(&mut dialog.offers).swap_remove(index);
                self.accept(Action::Send(offer.command), actions);
            }
            DialogOutcome::Accepted => {
                match answer::action_for(&dialog.question, &dialog.text, context.status.topology) {
                    Ok(action) => self.accept(action, actions),
                    Err(error) => dialog.error = Some(error.to_string()),
                }
            }
        }
    }

    fn accept(&mut self, action: Action, actions: &mut Vec<Action>) {
        actions.push(action);
        match &mut self.open {
            Some(dialog) if dialog.is_paste_box() => dialog.is_waiting = true,
            _ => self.close(actions),
        }
    }

    fn show_notes(&mut self, ui: &Ui, actions: &mut Vec<Action>) {
        let Some(dialog) = &mut self.notes else {
            return;
        };
        let outcome = dialog.show(ui);
        if outcome == DialogOutcome::Accepted {
            actions.push(Action::Send(Command::Edit(Edit::SetNotes(dialog.notes()))));
        }
        if outcome != DialogOutcome::Undecided {
            self.notes = None;
            actions.push(Action::FocusBoard);
        }
    }

    fn collect_choices(&mut self, actions: &mut Vec<Action>) {
        for (tab, mut chooser) in std::mem::take(&mut self.choosers) {
            let purpose = chooser.purpose;
            match chooser.poll() {
                None => self.choosers.push((tab, chooser)),
                Some(FileChoice::Path(path)) => {
                    actions.extend([
                        Action::ShowTab(tab),
                        answer::action_for_chosen(purpose, path),
                    ]);
                }
                Some(FileChoice::NoDialog) => {
                    actions.extend([Action::ShowTab(tab), Action::Ask(Question::Path(purpose))]);
                }
                Some(FileChoice::Cancelled) => {}
            }
        }
    }
}
