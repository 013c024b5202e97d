//! The line `x = 3, y = 3, rule = B3/S23`, in all the ways that it is found written.

use crate::formats::text::header::Header;
use crate::formats::text::strings::{decoded, is_comment, starts_with_ignoring_case};
use crate::life::Result;

/// Whether the text starts with this name and an equals sign. `x` alone may be a cell.
fn starts_with_field(text: &[u8], name: &str) -> bool {
    if !starts_with_ignoring_case(text, name.as_bytes()) {
        return false;
    }
    let after_name = &text[name.len()..];
    after_name.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'=')
}

fn find_field(line: &[u8], name: &str) -> Option<usize> {
    (0..line.len()).find(|&start| starts_with_field(&line[start..], name))
}

/// The header on a line, from its first field on. After other words it is usually prose about
/// a header. With both a size and a rule it is taken all the same, or the cells would run under Life.
pub fn find_header(line: &[u8]) -> Option<&[u8]> {
    if is_comment(line) {
        return None;
    }
    let first_equals = memchr::memchr(b'=', line)?;
    let x = find_field(line, "x");
    let y = find_field(line, "y");
    let rule = find_field(line, "rule");
    let start = [x, y, rule].into_iter().flatten().min()?;
    let has_size = x.is_some() && y.is_some();
    let follows_unknown_field = start > first_equals;
    let follows_words =
        follows_unknown_field || line[..start].iter().any(u8::is_ascii_alphanumeric);
    let is_header = if follows_words {
        has_size && rule.is_some()
    } else {
        has_size || rule.is_some()
    };
    is_header.then_some(&line[start..])
}

/// Gives the fields and then any runs after them, as when a post has lost its line ends.
pub fn split_off_runs(line: &[u8]) -> (&[u8], &[u8]) {
    let after_last_equals = memchr::memrchr(b'=', line).map_or(0, |equals| equals + 1);
    let last_value = line[after_last_equals..].trim_ascii_start();
    if let Some(value_length) = last_value.iter().position(u8::is_ascii_whitespace) {
        let rest = &last_value[value_length..];
        if rest.contains(&b'$') || rest.ends_with(b"!") {
            return line.split_at(line.len() - rest.len());
        }
    }
    (line, &[])
}

/// Takes the size and the rule. The size is only a hint, so one that makes no sense counts as 0.
pub fn read_fields(fields: &[u8], header: &mut Header<'_>) -> Result<()> {
    let fields = decoded(fields);
    let mut rest = fields.trim();
    let mut width = 0;
    let mut height = 0;
    loop {
        if starts_with_field(rest.as_bytes(), "x") {
            (width, rest) = split_off_number(rest);
        } else if starts_with_field(rest.as_bytes(), "y") {
            (height, rest) = split_off_number(rest);
        } else {
            break;
        }
    }
    header.set_size(width, height);
    let rule = without_rule_label(rest);
    if rule.is_empty() {
        return Ok(());
    }
    header.set_rule(rule)
}

/// The value of the first field, and the text from the next field on.
fn split_off_number(fields: &str) -> (i64, &str) {
    let (_, value) = fields.split_once('=').unwrap_or_default();
    let value = value.trim_start();
    let rest = value.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    let number = value[..value.len() - rest.len()].parse().unwrap_or(0);
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ",;".contains(c));
    (number, rest)
}

/// Whatever follows the size is the rule, with or without its label.
fn without_rule_label(text: &str) -> &str {
    const LABEL: &str = "rule";
    let rule = match text.to_ascii_lowercase().find(LABEL) {
        Some(start) => &text[start + LABEL.len()..],
        None => text,
    };
    rule.trim_matches(|c: char| c.is_whitespace() || "=:,;`".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_words_a_header_needs_both_a_size_and_a_rule() {
        assert_eq!(find_header(b"`x = 1, y = 2").unwrap(), b"x = 1, y = 2");
        assert_eq!(find_header(b"Let x = 1, y = 2"), None);
        let line = b"Try x=1,y=2,rule=Life";
        assert_eq!(find_header(line).unwrap(), b"x=1,y=2,rule=Life");
    }

    #[test]
    fn runs_are_split_off_but_the_second_word_of_a_rule_is_not() {
        let (fields, runs) = split_off_runs(b"x = 3, y = 1 3o!");
        assert_eq!(fields, b"x = 3, y = 1");
        assert_eq!(runs, b" 3o!");
        let (_, runs) = split_off_runs(b"rule = Day and Night");
        assert_eq!(runs, b"");
    }
}
