//! Hunting for rules, which is done on a soup.

use super::App;
use crate::app::action::Action;
use crate::app::settings::SidePage;
use crate::document::{Command, RuleChange, Source};
use crate::life::{Size, Soup};

/// Its cells can be told apart with all of it in view.
const HUNTING_SIDE: u32 = 256;

impl App {
    /// Tries a rule on the board's soup. Any other board first gives way to one.
    pub(super) fn hunt(&mut self, change: RuleChange) {
        // Only the status can tell what the board is, so that must have caught up.
        if !self.board.is_answered() {
            self.is_input_deferred = true;
            return self.actions.push(Action::Hunt(change));
        }
        self.settings.page = Some(SidePage::Rules);
        let status = &self.board.status;
        if !status.is_soup {
            let soup = Source::Soup {
                size: Size::square(HUNTING_SIDE.max(8 * status.rule.range())),
                density: self.settings.density,
                seed: Soup::fresh_seed(),
                rule: status.rule,
            };
            let rules_tried = self.board.rules_tried.clone();
            let plays = true;
            if !self.browse(soup, plays) {
                return;
            }
            self.board.rules_tried = rules_tried;
        }
        self.send(Command::TryRule(change));
    }

    pub(super) fn revisit_rule(&mut self, steps: isize) {
        if let Some(rule) = self.board.rules_tried.go(steps) {
            self.send(Command::TryRule(RuleChange::To(rule)));
        }
    }
}
