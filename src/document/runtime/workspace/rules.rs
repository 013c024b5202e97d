//! Trying one soup under one rule after another.

use super::Workspace;
use crate::analysis::{neighbours_of, surprise};
use crate::document::history::Edit;
use crate::document::protocol::{Busy, RuleChange};
use crate::document::runtime::jump::Jump;
use crate::life::{Progress, Result, Rule};
use crate::timeline::Recipe;

impl Workspace {
    /// The soup is a new board, and not an edit of the old one. So it is not work, and a hundred
    /// rules leave nothing under Saves.
    pub(super) fn try_rule(&mut self, change: &RuleChange, busy: &Busy) -> Result<Option<Jump>> {
        let rule = self.rule_after(change, &busy.progress)?;
        let recipe = self.document.recipe();
        if !recipe.is_soup() {
            self.edit(&Edit::SetRule(rule), &busy.progress)?;
            return Ok(None);
        }
        rule.check_board(recipe.origin.topology)?;
        let soup = recipe.origin.as_ref().clone().with_rule(rule);
        let jump = self.replace(Recipe::new(soup), busy)?;
        self.set_playing(true);
        Ok(Some(jump))
    }

    fn rule_after(&mut self, change: &RuleChange, progress: &Progress) -> Result<Rule> {
        let present = self.document.board().rule();
        match *change {
            RuleChange::To(rule) => Ok(rule),
            RuleChange::Entries {
                members,
                gives_life,
            } => present.with_entries(members, gives_life),
            RuleChange::Mutation(seed) => Ok(neighbours_of(present, seed)?[0].rule),
            RuleChange::Surprise(seed) => surprise(present, seed, self.document.setup(), progress),
        }
    }
}
