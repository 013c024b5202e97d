//! Copying a link to the board, and opening one.

use super::App;
use crate::app::action::Action;
use crate::document::{Command, Source};

impl App {
    pub(super) fn copy_link(&mut self) {
        let typed = self.settings.site_address.trim();
        let (address, _) = typed.split_once('#').unwrap_or((typed, ""));
        if !address.contains("://") || address.contains(char::is_whitespace) {
            self.panels.settings.is_open = true;
            return self.notices.tell(
                "A link needs the address of a lifeboard site, from https:// on. Type one in Settings.",
            );
        }
        let address = address.to_owned();
        let view = self.view_summary().visible;
        self.send(Command::CopyLink { address, view });
    }

    pub(super) fn open_link(&mut self, link: String) {
        // At the start, only the first status tells whether the board is blank and can give way.
        if !self.board.status.is_ready {
            self.is_input_deferred = true;
            return self.actions.push(Action::OpenLink(link));
        }
        // The hints are about a first soup.
        self.settings.was_welcomed = true;
        // Opening a pattern clears the notices, and those of the start have not been seen yet.
        let notices = self.notices.texts();
        self.open_beside(Command::Open {
            source: Source::Pasted(link),
            plays: false,
        });
        self.board.awaits_link = true;
        notices.iter().for_each(|text| self.notices.tell(text));
    }
}
