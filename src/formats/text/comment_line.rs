//! Tells a comment that carries a rule, a name or a position from a mere remark.

use super::strings::{split_tag, strip_prefix_ignoring_case};
use crate::life::RuleSpec;

/// Whose meaning the tags `#R` and `#G` have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Rle,
    Life105,
    Macrocell,
}

/// What a comment line means.
#[derive(Debug, PartialEq, Eq)]
pub enum Comment<'a> {
    Rule(&'a str),
    /// Life 1.05's bare `#N`.
    NormalRules,
    Generation(&'a str),
    /// Pairs such as `Pos=x,y`.
    Fields(&'a str),
    Name(&'a str),
    Author(&'a str),
    Remark,
    Ignored,
    /// It starts the frames of Golly's timeline.
    Timeline,
    /// XLife's `#B` or `#I`, which define a named block and place copies of one.
    Include,
}

impl<'a> Comment<'a> {
    pub fn parse(line: &'a str, dialect: Dialect) -> Self {
        if line.starts_with("#CXRLE") {
            return Self::Fields(line);
        }
        if line.starts_with("#FRAMES") {
            return Self::Timeline;
        }
        if line.trim_end() == "#N" && dialect == Dialect::Life105 {
            return Self::NormalRules;
        }
        if line.trim_end() == "#N" || after_label(line, &["#Life 1.0"]).is_some() {
            return Self::Ignored;
        }
        if let Some((tag, text)) = split_tag(line)
            && let Some(comment) = Self::tagged(tag, text.trim(), dialect)
        {
            return comment;
        }
        Self::labelled(line)
    }

    fn tagged(tag: &str, text: &'a str, dialect: Dialect) -> Option<Self> {
        // In RLE, `#R` is also an old way to give a position.
        let capital_r_is_rule = dialect != Dialect::Rle || text.contains('/');
        match tag {
            "#r" => Some(Self::Rule(text)),
            "#R" if capital_r_is_rule => Some(Self::Rule(text)),
            "#G" if dialect == Dialect::Macrocell => Some(Self::Generation(text)),
            "#U" if dialect == Dialect::Life105 => Some(Self::Rule(text)),
            "#B" | "#I" if is_name_and_numbers(text) => Some(Self::Include),
            "#N" => Some(Self::Name(text)),
            "#O" => Some(Self::Author(text)),
            _ => None,
        }
    }

    fn labelled(line: &'a str) -> Self {
        if let Some(name) = after_label(line, &["!Name:", "#D Name:"]) {
            return Self::Name(name);
        }
        if let Some(author) = after_label(line, &["!Author:", "#D Author:"]) {
            return Self::Author(author);
        }
        if let Some(rule) = after_label(line, &["!Rule:", "! Rule:"]).and_then(rule_in_remark) {
            return Self::Rule(rule);
        }
        if let Some(fields) = after_label(line, &["!Position:"]) {
            return Self::Fields(fields);
        }
        Self::Remark
    }
}

/// Tells XLife's fields from a remark that starts with the same letter.
fn is_name_and_numbers(text: &str) -> bool {
    let mut words = text.split_whitespace();
    words.next().is_some() && words.all(|word| word.parse::<i64>().is_ok())
}

/// What follows `!Rule:` may be a rule, a sentence with one in it, or a sentence with none.
fn rule_in_remark(text: &str) -> Option<&str> {
    if text.parse::<RuleSpec>().is_ok() || !text.contains(' ') {
        return Some(text);
    }
    let is_rule_like = |word: &&str| {
        let counts = word.trim_start_matches(['B', 'b', 'S', 's']);
        word.contains('/') && counts.starts_with(|c: char| c.is_ascii_digit())
    };
    let word = text.split([' ', '(', ')']).find(is_rule_like)?;
    Some(word.trim_end_matches([',', '.']))
}

/// The rest of a line that starts with one of these labels, in either case.
fn after_label<'a>(line: &'a str, labels: &[&str]) -> Option<&'a str> {
    let mut rests = labels
        .iter()
        .map(|label| strip_prefix_ignoring_case(line, label));
    rests.find_map(|rest| rest.map(str::trim))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_means_what_it_means_in_its_own_format() {
        use Dialect::{Macrocell, Rle};
        for (line, format, meaning) in [
            ("#R -3 4", Rle, Comment::Remark),
            ("#R B36/S23", Rle, Comment::Rule("B36/S23")),
            ("#R HighLife", Macrocell, Comment::Rule("HighLife")),
            ("#G 12", Macrocell, Comment::Generation("12")),
            ("#G 12", Rle, Comment::Remark),
            ("#Nothing", Rle, Comment::Remark),
            ("#I gun.l 20 -3", Rle, Comment::Include),
            ("#I found it", Rle, Comment::Remark),
            ("!Rule: see the wiki/forum", Rle, Comment::Remark),
            ("!Rule: HighLife (B36/S23)", Rle, Comment::Rule("B36/S23")),
            ("!NAME: Boat", Rle, Comment::Name("Boat")),
        ] {
            assert_eq!(Comment::parse(line, format), meaning, "{line}");
        }
    }
}
