//! What the writers put before the cells.

use super::rule_mention::other_rule_in;
use crate::life::{Notes, Pattern, Result, Rule, Topology, printable};
use std::io::Write;

/// In characters. Golly cuts long lines, and would take the rest of one for cells.
const LONGEST_LINE: usize = 1000;

/// How a format starts the line of each kind of note.
pub struct NotePrefixes {
    pub name: &'static str,
    pub author: &'static str,
    pub remark: &'static str,
}

/// Those of RLE and macrocell.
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

/// Whether a format that may leave the rule out must give it. Without it, a reader would look to
/// the notes.
pub fn needs_rule_line(pattern: &Pattern) -> bool {
    let mut notes = pattern.notes.name.iter().chain(&pattern.notes.comments);
    !is_life_on_the_plane(pattern) || notes.any(|note| other_rule_in(note).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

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
