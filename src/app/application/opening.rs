//! Which tab a pattern opens in, and what goes with showing and closing tabs.

use super::App;
use super::open_board::OpenBoard;
use crate::app::action::Action;
use crate::app::question::Question;
use crate::document::{Command, SavesCommand, Source, TabId};
use crate::life::Result;

impl App {
    /// Gives a file, a save or pasted text a tab of its own, unless the board on show is blank.
    pub(super) fn open_beside(&mut self, command: Command) {
        if let Command::Saves(SavesCommand::Load(path)) = &command
            && let Some(tab) = self.tabs.owner_of(path, &self.board)
        {
            return self.show_tab(tab);
        }
        if self.board.status.is_blank && self.board.is_answered() {
            self.send(command);
        } else {
            self.open_in_new_tab(command);
        }
    }

    /// Opens a pattern that is being looked through in place of the last, unless that is work. Says
    /// whether there was a tab for it.
    pub(super) fn browse(&mut self, source: Source, plays: bool) -> bool {
        self.settings.was_welcomed = true;
        let command = Command::Open { source, plays };
        if self.board.may_hold_work() {
            return self.open_in_new_tab(command);
        }
        self.send(command);
        true
    }

    pub(super) fn open_in_new_tab(&mut self, command: Command) -> bool {
        let opener = self.board.id;
        let has_tab = self.new_tab();
        if has_tab {
            self.board.opener = Some(opener);
            self.send(command);
        }
        has_tab
    }

    /// Takes away a tab that was made for a pattern which has not opened.
    pub(super) fn close_tab_if_unused(&mut self) {
        let board = &self.board;
        if board.opener.is_some() && board.status.is_blank && !board.status.can_undo {
            self.close_tab(board.id);
        }
    }

    /// Says whether there was room for it.
    pub(super) fn new_tab(&mut self) -> bool {
        let rule = self.board.status.rule;
        let added = self.tabs.add_blank(rule, &mut self.board);
        self.note_new_tab(added)
    }

    pub(super) fn reopen_tab(&mut self) {
        if self.tabs.is_closing() {
            return self.actions.push(Action::ReopenTab);
        }
        let added = self.tabs.reopen(&mut self.board);
        self.note_new_tab(added);
    }

    fn note_new_tab(&mut self, added: Result<()>) -> bool {
        match &added {
            Ok(()) => self.note_other_board(),
            Err(error) => self.report_failure(None, error),
        }
        added.is_ok()
    }

    pub(super) fn show_tab(&mut self, tab: TabId) {
        if tab != self.board.id {
            self.tabs.show(tab, &mut self.board);
            self.note_other_board();
        }
    }

    /// A closed tab's board stays under Saves, so the user is asked only if that is failing.
    pub(super) fn ask_to_close_tab(&mut self, tab: TabId) {
        // Nothing could stop the jump once the tab had gone.
        let waits_to_save = |board: &mut OpenBoard| {
            board.id == tab
                && board.owes_output()
                && (board.status.is_jumping || board.has_question_waiting())
        };
        if waits_to_save(&mut self.board) || self.tabs.hidden_boards().any(waits_to_save) {
            self.show_tab(tab);
            return self.notices.tell("This tab has a save still to write. Let that end, or stop it, and then close the tab.");
        }
        if let Some((_, why)) = self.unkept_tabs().iter().find(|(id, _)| *id == tab) {
            let why = why.to_string();
            return self.dialogs.ask(Question::LoseTab { tab, why });
        }
        let headings = self.tabs.headings(&self.board);
        let heading = headings.iter().find(|heading| heading.id == tab);
        if let Some(heading) = heading.filter(|heading| heading.has_unsaved_changes) {
            self.notices.tell(&format!(
                "“{}” is closed, and kept under Saves. File > Reopen closed tab brings it back.",
                heading.title
            ));
        }
        self.close_tab(tab);
    }

    pub(super) fn close_tab(&mut self, tab: TabId) {
        let is_shown = tab == self.board.id;
        if is_shown {
            self.board.end_demo(&mut self.settings.tool);
        }
        self.dialogs.forget_tab(tab);
        self.tabs.close(tab, &mut self.board);
        if is_shown {
            self.note_other_board();
        }
    }

    fn note_other_board(&mut self) {
        self.is_input_deferred = false;
        self.panels.note_other_board();
        self.leave_lessons();
        // The Library's search keeps the focus while its results are paged through.
        if !self.egui.text_edit_focused() {
            self.board.viewport.request_focus();
        }
        self.egui.request_repaint();
    }
}
