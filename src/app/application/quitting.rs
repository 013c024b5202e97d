//! Quit waits for the files that were asked for, and asks before it drops work that cannot be kept.

use super::App;
use crate::app::question::{Question, UnkeptWork};
use crate::document::TabId;
use crate::life::Error;
use egui::ViewportCommand;

impl App {
    pub(super) fn quit(&mut self) {
        self.is_quitting = true;
        if self.owes_output() {
            self.notices
                .tell("The window will close once the save is written. Esc stops that.");
        }
    }

    /// Whether Quit would neither wait nor ask.
    pub fn may_close_at_once(&mut self) -> bool {
        !self.owes_output() && self.unkept_work().is_none()
    }

    /// Whether it has changes or finds that are in no file of the user's own.
    #[cfg(target_family = "wasm")]
    pub fn relies_on_store(&self) -> bool {
        let tabs = self.tabs.headings(&self.board);
        let searches = self.searches.headings();
        tabs.iter().any(|tab| tab.has_unsaved_changes)
            || searches.iter().any(|search| search.soups > 0)
    }

    /// Whether any tab has still to write a file that the user asked for.
    fn owes_output(&mut self) -> bool {
        self.board.owes_output()
            || self.tabs.is_closing()
            || self.tabs.hidden_boards().any(|board| board.owes_output())
    }

    /// Quit waits for every save, and so for any answer that one needs.
    pub(super) fn show_tab_with_question(&mut self) {
        let asking = self
            .tabs
            .hidden_boards()
            .find(|board| board.has_question_waiting());
        if let Some(tab) = asking.map(|board| board.id) {
            self.show_tab(tab);
        }
    }

    /// The files come first, since one of them may be all that a board needed.
    pub(super) fn finish_quitting(&mut self) {
        if self.owes_output() {
            return;
        }
        self.is_quitting = false;
        let Some(work) = self.unkept_work() else {
            return self.close_window();
        };
        if let Some(&(tab, _)) = self.unkept_tabs().first() {
            self.show_tab(tab);
            self.leave_lessons();
        }
        self.dialogs.ask(Question::LoseWork(work));
        self.egui.request_repaint();
    }

    pub(super) fn close_window(&self) {
        self.egui.send_viewport_cmd(ViewportCommand::Close);
    }

    /// Each with the reason. The one on show comes first.
    pub(super) fn unkept_tabs(&mut self) -> Vec<(TabId, Error)> {
        let boards = std::iter::once(&mut self.board).chain(self.tabs.hidden_boards());
        boards
            .filter_map(|board| Some((board.id, board.why_unkept()?.clone())))
            .collect()
    }

    fn unkept_work(&mut self) -> Option<UnkeptWork> {
        let tabs = self.unkept_tabs();
        let of_search = self.searches.save_failure();
        let why = tabs.first().map(|(_, why)| why).or(of_search)?;
        Some(UnkeptWork {
            boards: tabs.len(),
            has_finds: of_search.is_some(),
            why: why.to_string(),
        })
    }
}
