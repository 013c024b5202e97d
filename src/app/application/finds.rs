//! The search of soups, and opening what it has found.

use super::App;
use crate::app::action::LocatedFind;
use crate::app::settings::SidePage;
use crate::app::soup_searches::SearchCommand;
use crate::document::{Command, Source};

/// The cells that show round a soup and its find.
const VIEW_MARGIN: i64 = 24;

impl App {
    pub(super) fn show_search(&mut self) {
        self.settings.page = Some(SidePage::Study);
        self.panels.study.turn_to_search();
        self.searches.submit(SearchCommand::List);
        self.searches
            .submit(SearchCommand::TurnTo(self.board.status.rule));
        self.leave_lessons();
    }

    /// The soup gets a tab of its own, which later finds take over unless it has become work.
    pub(super) fn open_find(&mut self, find: LocatedFind) {
        let source = Source::Pasted(find.soup_name.clone());
        let plays = false;
        let has_tab = if self.board.shows_find {
            self.browse(source, plays)
        } else {
            self.settings.was_welcomed = true;
            self.open_in_new_tab(Command::Open { source, plays })
        };
        if has_tab {
            self.make_room_on_phone();
            self.board.shows_find = true;
            self.board.awaited_find = Some(find);
        }
    }

    /// Call it once the board has answered.
    pub(super) fn point_out_find(&mut self) {
        let Some(find) = self.board.awaited_find.take() else {
            return;
        };
        self.board.viewport.start_on(find.view.grown(VIEW_MARGIN));
        self.board
            .viewport
            .select(find.area.map(|area| area.grown(1)));
        self.notices.tell(&find.remark);
    }
}
