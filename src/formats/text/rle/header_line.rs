//! The line `x = 3, y = 3, rule = B3/S23`, in all the ways that it is found written.

use crate::formats::text::classify::is_comment;
use crate::formats::text::lines::strip_prefix_ignoring_case;
use crate::formats::text::metadata::Metadata;
use crate::life::Result;

/// A header has fewer fields than this, though prose may have more equals signs.
const MOST_FIELDS: usize = 32;

struct HeaderField<'a> {
    name: &'a str,
    value: &'a str,
}

impl HeaderField<'_> {
    fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// `rules` and `rulestring` are met too.
    fn is_rule(&self) -> bool {
        strip_prefix_ignoring_case(self.name, "rule").is_some()
    }
}

/// A byte that was not UTF-8 is most often a no-break space.
fn is_padding(symbol: char) -> bool {
    symbol.is_whitespace() || ",;:\"\u{fffd}".contains(symbol)
}

/// Splits what stands before an equals sign into the last field's value and the next one's name.
fn split_off_name(text: &str) -> (&str, &str) {
    let text = text.trim_matches(is_padding);
    let value = if text.contains(is_padding) {
        text.trim_end_matches(|symbol| !is_padding(symbol))
    } else {
        text.trim_end_matches(char::is_alphabetic)
    };
    (value.trim_matches(is_padding), &text[value.len()..])
}

/// What stands before the first field, and the fields.
fn split_fields(line: &str) -> (&str, Vec<HeaderField<'_>>) {
    let mut parts = line.splitn(MOST_FIELDS, '=').peekable();
    let (before, mut name) = split_off_name(parts.next().unwrap_or_default());
    let mut fields = Vec::new();
    while let Some(part) = parts.next() {
        let (value, next_name) = match split_off_name(part) {
            (value, next_name) if parts.peek().is_some() && !value.is_empty() => (value, next_name),
            _ => (part.trim_matches(is_padding), ""),
        };
        fields.push(HeaderField { name, value });
        name = next_name;
    }
    (before, fields)
}

/// Whether a line is an RLE header. Fields that follow other words are usually prose about a
/// header. If they give a size and a rule they count all the same, or the cells would run under
/// Life.
pub fn is_header(line: &str) -> bool {
    if is_comment(line) || !line.contains('=') {
        return false;
    }
    let (before, fields) = split_fields(line);
    let has = |name| fields.iter().any(|field| field.is(name));
    let has_rule = fields.iter().any(HeaderField::is_rule);
    let starts_line = !before.contains(char::is_alphanumeric)
        && (fields[0].is("x") || fields[0].is("y") || fields[0].is_rule());
    if starts_line {
        has_rule || (has("x") && has("y"))
    } else {
        has_rule && (has("x") || has("y"))
    }
}

/// Gives the fields and then any runs after them, as when a post has lost its line ends.
pub fn split_off_runs(line: &str) -> (&str, &str) {
    let (_, last_value) = line.rsplit_once('=').unwrap_or_default();
    match last_value.trim_start().split_once([' ', '\t']) {
        Some((_, rest)) if rest.contains('$') || rest.ends_with('!') => {
            line.split_at(line.len() - rest.len())
        }
        _ => (line, ""),
    }
}

/// Takes the rule, and gives the width and height. Those are only hints, and 0 if they make no
/// sense.
pub fn read_fields(line: &str, metadata: &mut Metadata<'_>) -> Result<(i64, i64)> {
    // A MAP rule may end in the padding of base 64.
    let line = if line.to_ascii_uppercase().contains("MAP") {
        &line.replace("==", "")
    } else {
        line
    };
    let (_, fields) = split_fields(line);
    let mut width = 0;
    let mut height = 0;
    // What follows the size with no name of its own.
    let mut unnamed = "";
    for field in &fields {
        if field.is("x") {
            (width, unnamed) = split_off_number(field.value);
        } else if field.is("y") {
            (height, unnamed) = split_off_number(field.value);
        } else if !field.is_rule() {
            metadata.note_rule_in(field.value);
        }
    }
    let rule = match fields.iter().find(|field| field.is_rule()) {
        Some(field) => field.value,
        None => strip_prefix_ignoring_case(unnamed, "rule").unwrap_or(unnamed),
    };
    let rule = rule.trim_matches(is_padding);
    if !rule.is_empty() {
        metadata.set_rule(rule)?;
    }
    Ok((width, height))
}

fn split_off_number(value: &str) -> (i64, &str) {
    let rest = value.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    let number = value[..value.len() - rest.len()].parse().unwrap_or(0);
    (number, rest.trim_matches(is_padding))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_words_a_header_needs_both_a_size_and_a_rule() {
        assert!(is_header("x = 1, y = 2"));
        assert!(!is_header("Let x = 1, y = 2"));
        assert!(is_header("Try x=1,y=2,rule=Life"));
    }

    #[test]
    fn a_value_may_have_commas_and_equals_signs_in_it() {
        let (_, fields) = split_fields("x=3y=4, rule = B3/S23:T9,9, cell_size=(1,2), m = MAPab==");
        let found: Vec<_> = fields
            .iter()
            .map(|field| (field.name, field.value))
            .collect();
        let expected = [
            ("x", "3"),
            ("y", "4"),
            ("rule", "B3/S23:T9,9"),
            ("cell_size", "(1,2)"),
            ("m", "MAPab"),
        ];
        assert_eq!(found[..5], expected);
    }

    #[test]
    fn runs_are_split_off_but_the_second_word_of_a_rule_is_not() {
        assert_eq!(split_off_runs("x = 3, y = 1 3o!"), ("x = 3, y = 1 ", "3o!"));
        assert_eq!(split_off_runs("rule = Day and Night").1, "");
    }
}
