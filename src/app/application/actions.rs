//! Carries out the user's actions, in the window or by a command to the document.

use super::App;
use crate::app::action::Action;
use crate::app::board_input::gesture::Tool;
use crate::app::context::WindowMode;
use crate::app::look;
use crate::app::question::{FilePurpose, Question};
use crate::app::settings::Tab;
use crate::app::suggestions::{Demo, SUGGESTIONS, Suggestion};
use crate::app::translate::{Choices, NothingSelected, command_for};
use crate::document::{Command, Edit, Source, Speed};
use egui::ViewportCommand;
use std::path::{Path, PathBuf};

impl App {
    /// Carries out the queued actions in order. While a command that changes the selection or the pattern in
    /// hand is unanswered, they stay queued. A way out goes through if work is showing, and drops all that waited.
    pub(super) fn perform_actions(&mut self) {
        for action in std::mem::take(&mut self.actions) {
            let is_way_out = self.status.busy.is_some() && action.is_way_out();
            if self.awaits_what_is_held && is_way_out {
                // What waited was meant for a step that will not now end.
                self.actions.clear();
                self.board_keys.clear();
            }
            if self.awaits_what_is_held && !is_way_out {
                self.actions.push(action);
            } else {
                self.perform(action);
            }
        }
    }

    fn perform(&mut self, action: Action) {
        // A lesson takes or blocks the keys and the menus, so that the user's board stays as it was.
        let is_key_or_menu = action.binding().is_some() || matches!(action, Action::PasteText(_));
        if self.mode == WindowMode::Learn && is_key_or_menu {
            let has_ended_there = self.learn.perform(&action);
            if has_ended_there {
                return;
            }
        }
        if let (Action::Transform(transform), Some(in_hand)) = (&action, &mut self.viewport.in_hand)
        {
            in_hand.clip = in_hand.clip.transformed(*transform);
            return;
        }
        let choices = Choices {
            selection: self.viewport.selection,
            in_hand: self.viewport.in_hand.as_ref(),
            view_centre: self.viewport.camera.centre(),
            density: self.settings.density,
            step_size: self.step_size,
        };
        match command_for(&action, &choices) {
            Ok(Some(command)) => self.send(command),
            Ok(None) => self.perform_in_window(action),
            Err(NothingSelected) => self
                .notices
                .tell("Select a rectangle first: press S and drag."),
        }
    }

    pub(super) fn send(&mut self, command: Command) {
        self.viewport.anticipate(&command);
        self.awaits_what_is_held |= command.changes_what_is_held();
        match command {
            Command::Open { .. } | Command::NewSoup { .. } => self.notices.clear(),
            Command::Identify(_) | Command::Census => self.settings.tab = Some(Tab::Study),
            Command::Edit(Edit::BeginStroke(..) | Edit::Place { .. }) => {
                self.settings.was_welcomed = true
            }
            _ => {}
        }
        self.session.send(command);
    }

    fn perform_in_window(&mut self, action: Action) {
        match action {
            Action::CancelWork => self.cancel_work(),
            Action::PutAway => self.put_away(),
            Action::Faster => self.set_speed(self.speed().faster()),
            Action::Slower => self.set_speed(self.speed().slower()),
            Action::FullSpeed => self.set_speed(Speed {
                flat_out: !self.speed().flat_out,
                ..self.speed()
            }),
            Action::SetSpeed(speed) => self.set_speed(speed),
            Action::SetStepSize(generations) => self.step_size = generations,
            Action::Follow => {
                let follows = !self.viewport.follows();
                self.viewport.set_following(follows);
                if follows {
                    self.send(Command::FindCourse(self.viewport.selection));
                }
            }
            Action::Envelope => self.settings.shows_envelope = !self.settings.shows_envelope,
            Action::OpenFile(path) if path.is_dir() => self.add_folder(&path),
            Action::OpenFile(path) => self.open(Source::File(path)),
            Action::NextPattern => self.turn_page(1),
            Action::PreviousPattern => self.turn_page(-1),
            Action::Use(tool) => self.use_tool(tool),
            Action::SelectAll => {
                self.viewport.select(self.status.bounds);
                self.settings.tool = Tool::Select;
            }
            Action::Paste => self.egui.send_viewport_cmd(ViewportCommand::RequestPaste),
            Action::Try(index) => self.try_out(&SUGGESTIONS[index]),
            Action::Activity => self.settings.shows_activity = !self.settings.shows_activity,
            Action::NeighbourCounts => self.settings.shows_counts = !self.settings.shows_counts,
            Action::ChangeSettings(settings) => self.settings = settings,
            Action::DismissNotice(text) => self.notices.dismiss(&text),
            Action::DismissWelcome => self.settings.was_welcomed = true,

            Action::AskGeneration => self.dialogs.ask(Question::Generation),
            Action::AskCoordinate => self.dialogs.ask(Question::Coordinate),
            Action::AskStepSize => self.dialogs.ask(Question::StepSize),
            Action::EditNotes => self.dialogs.edit_notes(&self.status.notes),
            Action::PasteBox => self.dialogs.ask(Question::Pattern),
            Action::Ask(question) => self.dialogs.ask(question),
            Action::Open => self.dialogs.choose_file(FilePurpose::Open, &self.egui),
            Action::SaveAs => self.dialogs.choose_file(FilePurpose::SaveBoard, &self.egui),
            Action::ChooseFolder => self.dialogs.choose_file(FilePurpose::AddFolder, &self.egui),
            Action::ChooseFile(purpose) => self.dialogs.choose_file(purpose, &self.egui),
            Action::SavePicture => self.panels.picture.open(self.viewport.selection.is_some()),
            Action::WritePicture(path) => self.write_picture(path),

            Action::Show(tab) => {
                let is_showing = self.settings.tab == Some(tab) && self.mode != WindowMode::Learn;
                self.focuses_panel = tab.begins_with_field();
                self.viewport.input.wants_focus &= !self.focuses_panel;
                let closes = is_showing && !self.focuses_panel;
                self.settings.tab = if closes { None } else { Some(tab) };
                self.leave_lessons();
            }
            Action::ClosePanel => {
                self.settings.tab = None;
                self.viewport.perform(&Action::FocusBoard);
            }
            Action::Explore => self.mode = WindowMode::Board,
            Action::Compare => {
                self.viewport.refit_if_far();
                self.mode = self.mode.toggled(WindowMode::Compare);
            }
            Action::Learn => self.mode = self.mode.toggled(WindowMode::Learn),
            Action::Help => self.panels.help.toggle(),
            Action::EditRule => self.panels.rule_editor.toggle(),
            Action::Settings => self.panels.settings.toggle(),
            Action::Quit => {
                self.is_quitting = true;
                if self.owes_output() {
                    self.notices
                        .tell("The window will close once the save is written. Esc stops that.");
                }
            }
            other => self.viewport.perform(&other),
        }
    }

    fn cancel_work(&mut self) {
        self.is_quitting = false;
        if let Some(busy) = &self.status.busy {
            busy.progress.cancel();
        }
    }

    /// Deals with one thing at each press, from the top down. What a lesson hides is left as it is.
    fn put_away(&mut self) {
        let shows_board = self.mode != WindowMode::Learn;
        // Esc has taken the focus from a field, and the keys are the board's again.
        if shows_board && self.egui.memory(|memory| memory.focused().is_none()) {
            self.viewport.perform(&Action::FocusBoard);
        }
        if self.status.busy.is_some() {
            self.cancel_work();
        } else if shows_board && self.viewport.in_hand.is_some() {
            self.viewport.in_hand = None;
        } else if shows_board && self.panels.picture.is_open {
            self.panels.picture.is_open = false;
        } else if shows_board && self.panels.rule_editor.is_open {
            self.panels.rule_editor.is_open = false;
        } else if self.panels.help.is_open {
            self.panels.help.is_open = false;
        } else if self.panels.settings.is_open {
            self.panels.settings.is_open = false;
        } else if shows_board {
            self.viewport.select(None);
            self.settings.was_welcomed = true;
            self.notices.clear();
        } else {
            self.notices.clear();
        }
    }

    fn set_speed(&mut self, speed: Speed) {
        self.users_speed = speed;
        if let Some(demo) = &mut self.demo {
            demo.speed = None;
        }
    }

    fn use_tool(&mut self, tool: Tool) {
        self.settings.tool = tool;
        self.viewport.in_hand = None;
    }

    pub(super) fn leave_lessons(&mut self) {
        if self.mode == WindowMode::Learn {
            self.mode = WindowMode::Board;
        }
    }

    fn write_picture(&mut self, path: PathBuf) {
        let palette = self.settings.styled(look::palette_of(&self.egui));
        let order = self
            .panels
            .picture
            .order(&path, &self.view_summary(), &self.settings, palette);
        self.send(Command::WritePicture(path, order));
    }

    fn open(&mut self, source: Source) {
        let plays = false;
        self.send(Command::Open { source, plays });
    }

    fn turn_page(&mut self, by: isize) {
        self.settings.tab = Some(Tab::Library);
        if let Some(source) = self.panels.library.turn_page(by) {
            self.open(source);
        }
    }

    fn add_folder(&mut self, path: &Path) {
        let path: PathBuf = std::path::absolute(path)
            .as_deref()
            .unwrap_or(path)
            .components()
            .collect();
        // One whose name is not UTF-8 is listed, but cannot be kept in the settings.
        if let Some(text) = path.to_str()
            && !self.settings.folders.iter().any(|kept| kept == text)
        {
            self.settings.folders.push(text.to_owned());
        }
        self.panels.library.choose(Some(path), &self.egui);
        self.settings.tab = Some(Tab::Library);
        self.leave_lessons();
    }

    fn try_out(&mut self, suggestion: &Suggestion) {
        match suggestion.source() {
            Ok(source) => self.send(Command::Open {
                source,
                plays: true,
            }),
            Err(error) => return self.hear_failure(None, &error),
        }
        self.end_demo();
        self.demo = Some(Demo {
            speed: Some(suggestion.speed),
            users_tool: suggestion.erasing_task.map(|_| self.settings.tool),
            follows: suggestion.follows,
            opened_as: None,
        });
        self.viewport.set_following(suggestion.follows);
        self.panels.help.is_open = false;
        self.settings.was_welcomed = true;
        if let Some(task) = suggestion.erasing_task {
            self.use_tool(Tool::Erase);
            self.notices.tell(task);
        }
    }

    /// Ends the demo once another board has taken the place of its own.
    pub(super) fn follow_demo(&mut self) {
        let Some(demo) = &mut self.demo else { return };
        match demo.opened_as {
            Some(version) if version.board != self.status.version.board => self.end_demo(),
            None if self.session.is_answered_by(&self.status) => {
                demo.opened_as = Some(self.status.version);
            }
            _ => {}
        }
    }

    pub(super) fn end_demo(&mut self) {
        let Some(demo) = self.demo.take() else { return };
        if demo.follows {
            self.viewport.set_following(false);
        }
        if let Some(tool) = demo.users_tool
            && self.settings.tool == Tool::Erase
        {
            self.settings.tool = tool;
        }
    }
}
