//! The marks of a History or Super rule have no effect on its live cells, which run under its base
//! rule. So whatever is known of two states holds for those. Only a wall breaks that.

use crate::life::{Band, Error, Family, Result, Rule, shortened};

/// The two-state rule that the live cells follow, where there is no wall. `what` is the subject of
/// the refusal of a rule that has none.
pub fn rule_of_live_cells(rule: Rule, what: &str) -> Result<Rule> {
    rule.of_live_cells()
        .ok_or_else(|| refusal_of_rule(what, rule))
}

pub fn refusal_of_rule(what: &str, rule: Rule) -> Error {
    Error::unsupported(format!(
        "{what} needs a rule of two states and range 1, and {} is not one",
        shortened(&rule.to_string())
    ))
}

pub fn has_wall(band: &Band, rule: Rule) -> bool {
    let mut states = band.state_words().flat_map(|(_, word)| word.groups());
    rule.has_marks() && states.any(|(state, _)| state == Family::WALL)
}

pub fn refusal_of_walls(what: &str, rule: Rule) -> Error {
    Error::unsupported(format!(
        "{what} does not know the walls of {} yet, which are the cells of state {}",
        rule.family().name(),
        Family::WALL
    ))
}
