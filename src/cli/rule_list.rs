//! A list of rules, such as `life,highlife`.

use crate::life::{Cause, Error, Result, Rule, shortened};

/// Far more than any rule has, and few enough that a list of thousands is soon read.
const MOST_PIECES_OF_RULE: usize = 64;

/// The list was cut at every comma, and a rule of longer range has commas of its own. So each rule
/// takes as many of the pieces as it can.
pub fn rules_in(mut pieces: &[String]) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    while let Some(first) = pieces.first() {
        let joined = |count| Some((pieces[..count].join(",").parse().ok()?, count));
        let (rule, count) = match (2..=pieces.len().min(MOST_PIECES_OF_RULE))
            .rev()
            .find_map(joined)
        {
            Some(longest) => longest,
            None => (
                Rule::find(first).map_err(|error| for_list(error, first))?,
                1,
            ),
        };
        rules.push(rule);
        pieces = &pieces[count..];
    }
    Ok(rules)
}

/// It names the rule. The usual advice names `--rules`, which no command with a list of rules has.
fn for_list(error: Error, rule: &str) -> Error {
    match error.cause() {
        Cause::RuleNotFound { .. } => Error::unsupported(error.to_string()),
        _ if !error.to_string().contains(rule) => error.at(shortened(rule)),
        _ => error,
    }
}
