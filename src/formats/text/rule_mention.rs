//! Rules that a file speaks of in its comments and its prose, and not in a field made for one.
//!
//! A line that is nothing but a rule gives the rule. Any other mention is only pointed out, since
//! files of Life often name other rules.

use super::lines::strip_prefix_ignoring_case;
use crate::life::{Rule, RuleSpec, is_unmistakable_name};

/// The most words in a rule's name.
const LONGEST_NAME: usize = 5;

/// What a text has said of rules so far. Each entry has its line's number.
#[derive(Default)]
pub struct RulesInWords {
    /// The first two different rules that are alone on their lines.
    pub stated: Vec<(u64, String)>,
    /// The first rule other than Life that is spoken of.
    pub mentioned: Option<(u64, Rule)>,
}

impl RulesInWords {
    /// Takes a line that may be only a rule, or may mention one.
    pub fn note_statement(&mut self, text: &str, line: u64) {
        const MOST_STATED: usize = 2;
        // Two spellings of one rule count once, as do two that are refused with the same message.
        let meaning = |rule: &str| rule.parse::<RuleSpec>().map_err(|error| error.to_string());
        let is_new = |rule: &&str| {
            let mut earlier = self.stated.iter();
            earlier.all(|(_, other)| meaning(rule) != meaning(other))
        };
        if self.stated.len() < MOST_STATED
            && let Some(rule) = only_a_rule(text).filter(is_new)
        {
            self.stated.push((line, rule.to_owned()));
        }
        self.note_mention(text, line);
    }

    pub fn note_mention(&mut self, text: &str, line: u64) {
        if self.mentioned.is_none() {
            self.mentioned = other_rule_in(text).map(|rule| (line, rule));
        }
    }
}

/// The rule of a line such as `B36/S23`, `HighLife` or `rule = 23/36`. It may be one that we
/// refuse.
pub fn only_a_rule(line: &str) -> Option<&str> {
    let line = line.trim().trim_end_matches('.');
    let is_unmistakable = |text| is_notation(&with_close_slash(text)) || is_unmistakable_name(text);
    let mut labels = ["rulestring", "rules", "rule"].into_iter();
    let Some(rest) = labels.find_map(|label| strip_prefix_ignoring_case(line, label)) else {
        return is_unmistakable(line).then_some(line);
    };
    let text = rest.trim_start_matches([' ', '\t', ':', '=']);
    // After "Rules:" may come a range of them, and after any of the labels a sentence.
    let is_field =
        rest.trim_start().starts_with([':', '=']) && !line.to_lowercase().starts_with("rules");
    let words = text.split_whitespace().count();
    let is_like_a_name = words == 1
        || (words <= 3
            && text
                .split(' ')
                .all(|word| word.starts_with(char::is_uppercase)));
    let is_rule =
        is_unmistakable(text) || text.parse::<RuleSpec>().is_ok() || (is_field && is_like_a_name);
    (is_rule && text.len() < rest.len()).then_some(text)
}

fn with_close_slash(text: &str) -> String {
    text.replace(" / ", "/")
}

/// Whether a word has the letters and digits of a rule, and so can be nothing else.
fn is_notation(word: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    if word.contains(' ') || !word.contains(is_digit) {
        return false;
    }
    let rule = || word.parse::<RuleSpec>().ok().map(|spec| spec.rule);
    match word.to_ascii_lowercase().as_bytes() {
        lower @ [b'b' | b's', b'0'..=b'9' | b'/', ..] => {
            let count = |letter| lower.iter().filter(|&&byte| byte == letter).count();
            let has_both_halves = count(b'b') == 1 && count(b's') == 1;
            has_both_halves && (word.contains('/') || rule().is_some())
        }
        [b'm', b'a', b'p', ..] | [b'w', _, _, ..] => rule().is_some(),
        // Without letters it may be a date or a speed, unless it is a well-known rule.
        [b'0'..=b'9', _, _, _, ..] => word.contains('/') && rule().is_some_and(Rule::has_name),
        _ => false,
    }
}

/// The first rule other than Life that a line speaks of, in notation or by name.
pub fn other_rule_in(line: &str) -> Option<Rule> {
    let line = with_close_slash(line);
    let words = line.split(|c: char| !c.is_alphanumeric() && !"/-&+".contains(c));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let mut rules = (0..words.len()).filter_map(|at| rule_at(&words[..at], &words[at..]));
    rules.find(|rule| *rule != Rule::LIFE)
}

/// The rule whose mention starts at the first of `words`.
fn rule_at(before: &[&str], words: &[&str]) -> Option<Rule> {
    let word = words[0].trim_matches('-');
    // A hyphen is part of Hensel's notation, or else of the prose, as in "B36/S23-like".
    let before_hyphen = word.rsplit_once('-').map_or(word, |(start, _)| start);
    if is_notation(word) || is_notation(before_hyphen) {
        return word.parse().or_else(|_| before_hyphen.parse()).ok();
    }
    if !word.starts_with(char::is_uppercase) && !word.ends_with("life") && !before.is_empty() {
        return None;
    }
    // A name such as "Seeds" or "Move" is also a plain word.
    let is_introduced = matches!(before.last(), Some(&("in" | "under" | "rule" | "Rule")));
    let mut names = (1..=words.len().min(LONGEST_NAME)).rev();
    names.find_map(|length| {
        let name = words[..length].join(" ");
        let is_whole_line = before.is_empty() && length == words.len();
        let is_called_rule = is_introduced || is_whole_line || words.get(length) == Some(&"rule");
        let rule = RuleSpec::rules_named(&name).first().copied();
        rule.filter(|_| is_called_rule || is_unmistakable_name(&name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_only_a_rule_if_it_can_be_nothing_else() {
        for line in [
            "B36/S23",
            "b36s23",
            "B36 / S23",
            "23/36",
            "W30",
            "Rule: WireWorld",
            "Rule: 23/36",
            "rules = Seeds",
            "HighLife",
        ] {
            assert!(only_a_rule(line).is_some(), "{line}");
        }
        for line in [
            "/2.",
            "12/25",
            "Seeds",
            "Bs",
            "Rule 110",
            "rule of thumb",
            "b/s",
        ] {
            assert_eq!(only_a_rule(line), None, "{line}");
        }
    }

    #[test]
    fn a_name_that_is_a_plain_word_is_a_mention_only_beside_the_word_for_it() {
        let mention = |line| other_rule_in(line).map(|rule| rule.to_string());
        assert_eq!(mention("A ship in Seeds.").as_deref(), Some("B2/S"));
        assert_eq!(
            mention("Like Life, HighLife has it").as_deref(),
            Some("B36/S23")
        );
        assert_eq!(mention("Seeds of two Blinkers. Move them"), None);
    }
}
