//! Comment lines: reading those that carry a rule, a name or a position, and writing a pattern's
//! notes as comments.

use super::classify::split_tag;
use super::lines::strip_prefix_ignoring_case;
use super::rule_mention::other_rule_in;
use crate::life::{Notes, Pattern, Result, Rule, RuleSpec, Topology, printable};
use std::io::Write;

/// The format that gives meaning to the tags that differ between formats, such as `#R` and `#G`.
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
    /// The line that starts the frames of Golly's timeline.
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

/// In characters. Golly cuts long lines, and would take the rest of one for cells.
const LONGEST_LINE: usize = 1000;

/// How a format starts the line of each kind of note.
pub struct NotePrefixes {
    pub name: &'static str,
    pub author: &'static str,
    pub remark: &'static str,
}

/// The prefixes of RLE and macrocell.
pub const GOLLY_PREFIXES: NotePrefixes = NotePrefixes {
    name: "#N ",
    author: "#O ",
    remark: "#C ",
};

impl NotePrefixes {
    /// Whatever the notes contain, they stay comments.
    pub fn write(&self, notes: &Notes, out: &mut dyn Write) -> Result<()> {
        if let Some(name) = &notes.name {
            self.write_note(self.name, name, out)?;
        }
        if let Some(author) = &notes.author {
            self.write_note(self.author, author, out)?;
        }
        for remark in &notes.comments {
            self.write_note(self.remark, remark, out)?;
        }
        Ok(())
    }

    /// Lines after the first are written as remarks.
    fn write_note(&self, first_prefix: &str, text: &str, out: &mut dyn Write) -> Result<()> {
        let mut prefix = first_prefix;
        for piece in text.split('\n').flat_map(short_pieces) {
            let line = format!("{prefix}{piece}");
            writeln!(out, "{}", line.trim_end())?;
            prefix = self.remark;
        }
        Ok(())
    }
}

fn short_pieces(line: &str) -> Vec<String> {
    if line.is_empty() {
        return vec![String::new()];
    }
    let characters: Vec<char> = printable(line).chars().collect();
    let pieces = characters.chunks(LONGEST_LINE);
    pieces.map(String::from_iter).collect()
}

/// A pattern's rule with its board, as Golly writes it.
pub fn rule_text(pattern: &Pattern) -> String {
    format!("{}{}", pattern.rule, pattern.topology.suffix())
}

/// Whether the rule and the board are those of a file that names none.
pub fn is_life_on_the_plane(pattern: &Pattern) -> bool {
    pattern.rule == Rule::LIFE && pattern.topology == Topology::Plane
}

/// Whether a format whose rule line is optional must write it. Even Life needs the line if the
/// notes name another rule, which a reader would otherwise pick up.
pub fn needs_rule_line(pattern: &Pattern) -> bool {
    let mut notes = pattern.notes.name.iter().chain(&pattern.notes.comments);
    !is_life_on_the_plane(pattern) || notes.any(|note| other_rule_in(note).is_some())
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

    #[test]
    fn every_line_of_a_note_is_a_short_comment() {
        let notes = Notes {
            name: Some("Two\n\n3o!".to_owned()),
            author: None,
            comments: vec!["é".repeat(1001)],
        };
        let mut out = Vec::new();
        GOLLY_PREFIXES.write(&notes, &mut out).unwrap();
        let expected = format!("#N Two\n#C\n#C 3o!\n#C {}\n#C é\n", "é".repeat(1000));
        assert_eq!(String::from_utf8(out).unwrap(), expected);
    }
}
