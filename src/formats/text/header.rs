//! What the text formats say besides their cells: rule, position, generation and notes. It also
//! gathers the notices.

use super::comment_line::{Comment, Dialect};
use super::higher_states::HigherStates;
use super::strings::split_tag;
use crate::formats::options::ReadOptions;
use crate::life::{
    Cell, Cells, Error, Pattern, Placement, Rect, Result, Rule, RuleSpec, Topology, printable,
};

/// Remarks past this many bytes are dropped.
const MOST_REMARK_BYTES: usize = 1 << 20;
/// What a remark takes besides its text.
const REMARK_OVERHEAD: usize = 32;

const MOST_NOTICES: usize = 8;
/// The commands of a LifeViewer script that change cells, and not just the view.
const VIEWER_COMMANDS: [&str; 4] = ["PASTE", "KILLGLIDERS", "RANDOMIZE", "RANDCELLS"];

/// Gathers all of a pattern but its cells, as the parser comes across it.
pub struct Header<'a> {
    options: &'a ReadOptions,
    dialect: Dialect,
    pattern: Pattern,
    remark_bytes: usize,
    has_rule: bool,
    /// A rule that the prose speaks of, after its line's number.
    rule_in_prose: Option<(u64, Rule)>,
    /// A `[[` has opened a script for LifeViewer.
    is_in_script: bool,
    /// The number of the line that is being read.
    pub line: u64,
    rule_has_marked_states: bool,
    /// Where the first cell goes, if the file says.
    pub position: Option<Cell>,
}

impl<'a> Header<'a> {
    pub fn new(dialect: Dialect, options: &'a ReadOptions) -> Self {
        let mut header = Self {
            options,
            pattern: Pattern::default(),
            dialect,
            remark_bytes: 0,
            has_rule: false,
            rule_in_prose: None,
            is_in_script: false,
            line: 0,
            rule_has_marked_states: false,
            position: None,
        };
        header.set_size(0, 0);
        header
    }

    /// Takes a rule and the board after its colon. A part that the caller replaces is not parsed.
    pub fn set_rule(&mut self, text: &str) -> Result<()> {
        self.has_rule = true;
        self.rule_has_marked_states = RuleSpec::has_marked_states(text);
        if self.options.rule.is_none() {
            let rule = text.split(':').next().unwrap_or_default();
            self.pattern.rule = rule.parse()?;
        }
        if !self.options.ignores_topology
            && let Some(topology) = RuleSpec::topology_of(text)?
        {
            self.pattern.topology = topology;
        }
        Ok(())
    }

    pub fn set_topology(&mut self, topology: Topology) {
        if !self.options.ignores_topology {
            self.pattern.topology = topology;
        }
    }

    pub fn is_rule_replaced(&self) -> bool {
        self.options.rule.is_some()
    }

    pub fn set_name_if_none(&mut self, name: &str) {
        self.pattern
            .notes
            .name
            .get_or_insert_with(|| printable(name));
    }

    /// Tells the user that the pattern may not be what was meant.
    pub fn notice(&mut self, text: String) {
        let text = printable(&text);
        let notices = &mut self.pattern.notices;
        if notices.len() < MOST_NOTICES && !notices.contains(&text) {
            notices.push(text);
        }
    }

    pub fn notice_cut_short(&mut self, why: &str) {
        self.notice(format!("the file looks cut short: {why}"));
    }

    pub fn notice_boundary_cells(&mut self) {
        let text = "its cells of state 6, which kill their neighbours, were dropped, so it may run differently";
        self.notice(text.to_owned());
    }

    /// Takes a line outside the pattern that is not a comment.
    pub fn note_prose(&mut self, text: &str) {
        self.note_script(text);
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"/-".contains(c));
        let mut words = words.map(|word| word.trim_matches('-'));
        let is_rule_like = |word: &&str| word.starts_with(['B', 'b']) && word.contains('/');
        // A hyphen is part of Hensel's notation, or else of the prose, as in "B36/S23-like".
        let parse = |word: &str| {
            let before_hyphen = || word.rsplit_once('-')?.0.parse().ok();
            word.parse().ok().or_else(before_hyphen)
        };
        if let Some(rule) = words.find(is_rule_like).and_then(parse) {
            self.rule_in_prose.get_or_insert((self.line, rule));
        }
    }

    fn note_script(&mut self, text: &str) {
        for word in text.split_whitespace() {
            match word {
                "[[" => self.is_in_script = true,
                "]]" => self.is_in_script = false,
                _ if self.is_in_script && VIEWER_COMMANDS.contains(&word) => self.notice(format!(
                    "its viewer script changes cells with {word}, and is not run"
                )),
                _ => {}
            }
        }
    }

    pub fn higher_states(&self) -> HigherStates {
        if self.rule_has_marked_states {
            HigherStates::AliveIfOdd
        } else if self.options.rule.is_some() {
            HigherStates::Alive
        } else {
            HigherStates::Refused
        }
    }

    pub fn set_size(&mut self, width: i64, height: i64) {
        self.pattern.placement = Placement::Loose { width, height };
    }

    /// Takes a line that starts with `#` or `!`. A second name or author is kept as a remark.
    pub fn add_comment(&mut self, line: &str) -> Result<()> {
        let line = printable(line);
        self.note_script(&line);
        let notes = &mut self.pattern.notes;
        match Comment::parse(&line, self.dialect) {
            Comment::Ignored => {}
            Comment::Dropped(what) => self.notice(format!("{what} left out")),
            Comment::Rule(rule) => self.set_rule(rule)?,
            Comment::Generation(generation) => self.set_generation(generation)?,
            Comment::Fields(fields) => self.set_fields(fields)?,
            Comment::Name(name) if notes.name.is_none() => notes.name = Some(name.to_owned()),
            Comment::Author(author) if notes.author.is_none() => {
                notes.author = Some(author.to_owned());
            }
            Comment::Name(_) | Comment::Author(_) | Comment::Remark => self.add_remark(&line),
        }
        Ok(())
    }

    fn add_remark(&mut self, line: &str) {
        let text = match split_tag(line) {
            Some((_, text)) => text,
            None => &line[1..],
        };
        self.remark_bytes += text.len() + REMARK_OVERHEAD;
        if self.remark_bytes <= MOST_REMARK_BYTES {
            // Our own writers of plaintext and Life 1.06 put two spaces before a remark.
            let has_wide_gap = line.starts_with("!  ") || line.starts_with("#D  ");
            let gap = if has_wide_gap { "  " } else { " " };
            let text = text.strip_prefix(gap).unwrap_or(text).trim_end();
            self.pattern.notes.comments.push(text.to_owned());
        }
    }

    fn set_generation(&mut self, text: &str) -> Result<()> {
        let Ok(generation) = text.trim().replace(',', "").parse() else {
            return Err(Error::invalid(
                "the generation is not a whole number from 0 to 2^64 - 1",
            ));
        };
        self.pattern.generation = generation;
        Ok(())
    }

    /// Takes Golly's `Pos=x,y Gen=n`, with or without spaces after the commas and round the signs.
    fn set_fields(&mut self, text: &str) -> Result<()> {
        let between_signs: Vec<&str> = text.split('=').map(str::trim).collect();
        let compact = between_signs.join("=").replace(", ", ",");
        for field in compact.split_whitespace() {
            let Some((key, value)) = field.split_once('=') else {
                continue;
            };
            if key.eq_ignore_ascii_case("gen") {
                self.set_generation(value)?;
            } else if key.eq_ignore_ascii_case("pos") {
                self.position = Some(parse_position(value)?);
            }
        }
        Ok(())
    }

    pub fn into_pattern(mut self, cells: Cells) -> Pattern {
        if let Some((line, rule)) = self.rule_in_prose
            && rule != Rule::LIFE
            && !self.has_rule
            && !self.is_rule_replaced()
        {
            self.notice(format!(
                "line {line} speaks of {rule}, but the pattern names no rule, and so runs under Life"
            ));
        }
        let mut pattern = self.pattern;
        pattern.cells = cells;
        if self.position.is_some() {
            pattern.placement = Placement::Fixed;
        }
        pattern
    }
}

fn parse_position(text: &str) -> Result<Cell> {
    if let Some((x, y)) = text.split_once(',')
        && let Ok(x) = x.parse()
        && let Ok(y) = y.parse()
        && Rect::EVERYWHERE.contains(Cell::new(x, y))
    {
        return Ok(Cell::new(x, y));
    }
    Err(Error::invalid(
        "the position is not two whole numbers within 2^62 of the origin",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Budget;

    fn header_of<'a>(lines: &[&str], options: &'a ReadOptions) -> Header<'a> {
        let mut header = Header::new(Dialect::Rle, options);
        for line in lines {
            header.add_comment(line).unwrap();
        }
        header
    }

    #[test]
    fn a_second_name_is_kept_as_a_remark() {
        let options = ReadOptions::within(&Budget::unlimited());
        let notes = header_of(&["#N One", "#N Two"], &options).pattern.notes;
        assert_eq!(notes.name.as_deref(), Some("One"));
        assert_eq!(notes.comments, ["Two"]);
    }

    #[test]
    fn fields_may_be_spaced_out() {
        let options = ReadOptions::within(&Budget::unlimited());
        let header = header_of(&["#CXRLE Pos = -5, 7 Gen = 1,000"], &options);
        assert_eq!(header.position, Some(Cell::new(-5, 7)));
        assert_eq!(header.pattern.generation, 1000);
    }
}
