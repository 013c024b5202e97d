//! What the window does with the document's events.

use super::App;
use crate::app::action::Action;
use crate::app::notices::failure_text;
use crate::app::question::Question;
use crate::app::settings::{KeptView, Tab};
use crate::document::{Command, Edit, Event, SavesCommand, Source};
use crate::life::{Cause, Error};

impl App {
    /// Hands an event to the parts that it concerns.
    pub(super) fn hear(&mut self, event: Event) {
        match event {
            Event::Notice(text) => self.notices.tell(&text),
            Event::Failed { command, error } => self.hear_failure(Some(&command), &error),
            Event::Stopped(error) | Event::Recovered(error) => self.hear_failure(None, &error),
            Event::Opened => {
                self.panels.library.entered = None;
                self.viewport.show_new_board();
                self.dialogs.note_pattern_read(&mut self.actions);
                self.leave_lessons();
            }
            Event::Loaded { view } => {
                let kept = KeptView::from_json(&view);
                self.viewport.restore(&kept);
                self.users_speed = kept.speed;
                self.step_size = kept.step_size();
            }
            Event::ClipRead { clip, rule } => {
                self.viewport.hold(clip, rule);
                self.dialogs.note_pattern_read(&mut self.actions);
            }
            Event::Selected(area) => self.viewport.selection = Some(area),
            Event::CourseFound(course) => self.viewport.follow_ship(course),
            Event::UnsettledAt(cell) => self.viewport.perform(&Action::FlyTo(cell)),
            Event::CodeCopied(code) => {
                self.notices.tell(&format!("On the clipboard: {code}"));
                self.egui.copy_text(code);
            }
            Event::WouldCutCells(topology) => self.dialogs.ask(Question::CutOff(topology)),
            Event::NameTaken { name, renamed } => {
                self.is_quitting = false;
                self.dialogs.ask(Question::ReplaceSave { name, renamed });
            }
            Event::Copied(text) => self.egui.copy_text(text),
            Event::Exported(text) => {
                self.egui.copy_text(text);
                self.notices.tell("The board is on the clipboard, as RLE.");
            }
            Event::Written(path) => {
                let path = std::path::absolute(&path).unwrap_or(path);
                self.notices.tell(&format!("Saved {}.", path.display()));
            }
            Event::SavesListed(listing) => self.panels.saves.set_listing(&self.egui, listing),
            Event::Identified { area, finding } => self.panels.study.set_identity(area, finding),
            Event::Counted(finding) => self.panels.study.set_census(finding),
        }
    }

    pub(super) fn hear_failure(&mut self, command: Option<&Command>, error: &Error) {
        if command.is_some_and(|command| command.output().is_some()) {
            // The window stays, so that the user sees this and can save elsewhere.
            self.is_quitting = false;
        }
        if let Some(Command::Edit(Edit::Transform(area, _) | Edit::Move(area, _))) = command {
            self.viewport.selection = Some(*area);
        }
        if let (Some(command), Cause::InDoubt { why, readings }) = (command, error.cause()) {
            let why = error.reworded(why).to_string();
            return self.dialogs.offer_readings(command, &why, readings);
        }
        let Some(text) = failure_text(command, error) else {
            return;
        };
        let is_about_paste = command
            .and_then(Command::source)
            .is_some_and(Source::is_pasted);
        if is_about_paste && self.dialogs.is_waiting() {
            self.dialogs.note_text_refused(text);
        } else {
            self.notices.tell(&text);
        }
        if let Some(command) = command {
            self.return_to_field(command);
        }
    }

    /// Puts the cursor back in the field whose Enter has been refused, if that is still in sight.
    fn return_to_field(&mut self, refused: &Command) {
        let tab = match refused {
            Command::Saves(SavesCommand::Name { renamed: None, .. }) => Tab::Saves,
            Command::Open { source, .. }
                if self.panels.library.entered.take().as_ref() == Some(source) =>
            {
                Tab::Library
            }
            _ => return,
        };
        if self.settings.tab == Some(tab) {
            self.actions.push(Action::Show(tab));
        }
    }
}
