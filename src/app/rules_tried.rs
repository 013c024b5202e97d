//! The rules that a tab has had, to go back and forward through as through web pages.

use crate::life::Rule;

const MOST_RULES: usize = 500;

#[derive(Clone, Default)]
pub struct RulesTried {
    oldest_first: Vec<Rule>,
    /// The index of the present one.
    place: usize,
}

impl RulesTried {
    /// A new rule goes at the end, so that going back to mutate an old one forgets none.
    pub fn note(&mut self, rule: Rule) {
        if self.oldest_first.get(self.place) == Some(&rule) {
            return;
        }
        self.oldest_first.push(rule);
        self.oldest_first
            .drain(..self.oldest_first.len().saturating_sub(MOST_RULES));
        self.place = self.oldest_first.len() - 1;
    }

    fn place_after(&self, steps: isize) -> Option<usize> {
        let place = self.place.checked_add_signed(steps)?;
        (place < self.oldest_first.len()).then_some(place)
    }

    pub fn can_go(&self, steps: isize) -> bool {
        self.place_after(steps).is_some()
    }

    /// Gives the rule that the board is now to have.
    pub fn go(&mut self, steps: isize) -> Option<Rule> {
        self.place = self.place_after(steps)?;
        Some(self.oldest_first[self.place])
    }

    /// Such as "3 of 7".
    pub fn position(&self) -> String {
        format!("{} of {}", self.place + 1, self.oldest_first.len().max(1))
    }
}
