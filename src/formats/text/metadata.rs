//! What the text formats say besides their cells: rule, position, generation and notes. It also
//! gathers the notices, and asks for a reading where one is in doubt.

use super::appended_rule;
use super::classify::split_tag;
use super::comments::{Comment, Dialect};
use super::rule_mention::RulesInWords;
use crate::formats::input::Input;
use crate::formats::reader::{ReadOptions, Reading};
use crate::formats::rule_files;
use crate::life::{
    Cell, Cells, Error, Family, Pattern, Placement, Rect, Result, Rule, RuleSpec, StateMap,
    Topology, format_bytes, name_in_first_line, printable,
};

/// Remarks past this many bytes are left out, with a notice.
pub const MOST_REMARK_BYTES: usize = 1 << 20;
/// What a remark takes besides its text.
pub const REMARK_OVERHEAD: usize = 32;

const MOST_NOTICES: usize = 8;

/// Gathers all of a pattern but its cells, as the parser comes across it.
pub struct Metadata<'a> {
    pub options: &'a ReadOptions,
    input: &'a Input,
    dialect: Dialect,
    pattern: Pattern,
    remark_bytes: usize,
    /// A field or a tag has given the rule.
    has_rule: bool,
    rules_in_words: RulesInWords,
    /// The file has something that the pattern does not.
    is_read_in_part: bool,
    /// The number of the line that is being read.
    pub line: u64,
    /// A state that the rule lacks is the age of a live cell, and no error.
    pub has_ages: bool,
    /// Where the first cell goes, if the file says.
    pub position: Option<Cell>,
}

impl<'a> Metadata<'a> {
    pub fn new(dialect: Dialect, input: &'a Input, options: &'a ReadOptions) -> Self {
        let mut metadata = Self {
            options,
            input,
            pattern: Pattern::default(),
            dialect,
            remark_bytes: 0,
            has_rule: false,
            rules_in_words: RulesInWords::default(),
            is_read_in_part: false,
            line: 0,
            has_ages: false,
            position: None,
        };
        metadata.set_size(0, 0);
        metadata
    }

    /// Takes a rule and the board after its colon. A part that the caller replaces is not parsed.
    pub fn set_rule(&mut self, text: &str) -> Result<()> {
        self.has_rule = true;
        let name = RuleSpec::name_in(text);
        self.pattern.rule = match self.options.rule {
            // All that matters of a rule that is replaced is what its states stand for.
            Some(_) if RuleSpec::has_marked_states(name) => Rule::LIFE.with_marks(Family::Super),
            Some(_) => Rule::LIFE,
            None => self.find_rule(name)?,
        };
        if !self.options.ignores_topology
            && let Some(topology) = RuleSpec::topology_under(self.rule_to_run(), text)?
        {
            self.pattern.topology = topology;
        }
        Ok(())
    }

    fn find_rule(&self, name: &str) -> Result<Rule> {
        if RuleSpec::may_name_file(name)
            && let Some(rule) = appended_rule::find(name, self.input, self.options)?
        {
            return Ok(rule);
        }
        rule_files::find(name, Some(self.input)).or_else(|error| {
            match *RuleSpec::rules_named(name).as_slice() {
                [first, second] => {
                    let why = format!("programs use the name {name} for two rules");
                    self.pick_rule(&why, [first, second])
                }
                _ => Err(error),
            }
        })
    }

    pub fn rule_to_run(&self) -> Rule {
        self.options.rule.unwrap_or(self.pattern.rule)
    }

    /// The rule that the file has named, if that is known by now and decides which states it may
    /// have.
    pub fn own_rule(&self) -> Option<Rule> {
        (self.has_rule && !self.is_rule_replaced() && !self.has_ages).then_some(self.pattern.rule)
    }

    fn pick_rule(&self, why: &str, [first, second]: [Rule; 2]) -> Result<Rule> {
        let offered = [first, second].map(Reading::Rule);
        let is_first = self.options.pick(why, &offered)? == Reading::Rule(first);
        Ok(if is_first { first } else { second })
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

    /// Tells the user of something that leaves the cells and their future as they are.
    pub fn notice(&mut self, text: String) {
        let text = printable(&text);
        let notices = &mut self.pattern.notices;
        if notices.len() < MOST_NOTICES && !notices.contains(&text) {
            notices.push(text);
        }
    }

    /// As `notice`, for something in the file that is not kept.
    pub fn notice_left_out(&mut self, text: String) {
        self.is_read_in_part = true;
        self.notice(text);
    }

    /// Refuses a file whose cells or future may lack something, unless the user takes it as it is.
    pub fn refuse_unless_as_is(&mut self, why: String) -> Result<()> {
        self.options.pick(&why, &[Reading::AsIs])?;
        self.notice_left_out(why);
        Ok(())
    }

    pub fn refuse_cut_short(&mut self, why: &str) -> Result<()> {
        self.refuse_unless_as_is(format!("the file looks cut short: {why}"))
    }

    /// Takes the first line of a rule file that follows the pattern.
    pub fn note_appended_rule(&mut self, line: &str) {
        let name = name_in_first_line(line).unwrap_or_default();
        self.is_read_in_part |= name != self.rule_to_run().to_string();
    }

    pub fn notice_too_many_comments(&mut self) {
        let limit = format_bytes(MOST_REMARK_BYTES as u64);
        self.notice_left_out(format!("only the first {limit} of its comments were kept"));
    }

    /// Takes a line outside the pattern that is not a comment, and so is not kept.
    pub fn note_prose(&mut self, text: &str) {
        self.is_read_in_part |= !text.is_empty();
        self.note_rule_in(text);
    }

    /// Looks for a rule in free text. Text that is only a rule sets the rule, unless a field does.
    pub fn note_rule_in(&mut self, text: &str) {
        if !self.has_rule {
            self.rules_in_words.note_statement(text, self.line);
        }
    }

    fn note_mention_in(&mut self, text: &str) {
        if !self.has_rule {
            self.rules_in_words.note_mention(text, self.line);
        }
    }

    pub fn set_size(&mut self, width: i64, height: i64) {
        self.pattern.placement = Placement::Loose { width, height };
    }

    /// Takes a line that starts with `#` or `!`. A second name or author is kept as a remark.
    pub fn add_comment(&mut self, line: &str) -> Result<()> {
        let line = printable(line);
        let notes = &mut self.pattern.notes;
        match Comment::parse(&line, self.dialect) {
            Comment::NormalRules if !self.has_rule => self.set_rule("Life")?,
            Comment::Ignored | Comment::NormalRules => {}
            Comment::Timeline => self.refuse_unless_as_is(
                "it is a timeline of many frames, of which only the last can be read".to_owned(),
            )?,
            Comment::Include => {
                return Err(Error::unsupported(
                    "XLife's named blocks (#B) and includes (#I) are not supported",
                ));
            }
            Comment::Rule(rule) => self.set_rule(rule)?,
            Comment::Generation(generation) => self.set_generation(generation)?,
            Comment::Fields(fields) => self.set_fields(fields)?,
            Comment::Name(name) if notes.name.is_none() => {
                notes.name = Some(name.to_owned());
                self.note_mention_in(name);
            }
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
        // Our own writers of plaintext and Life 1.06 put two spaces before a remark, so that the
        // user's text is never taken for a rule.
        let is_our_own = line.starts_with("!  ") || line.starts_with("#D  ");
        let gap = if is_our_own { "  " } else { " " };
        let text = text.strip_prefix(gap).unwrap_or(text).trim_end();
        if is_our_own {
            self.note_mention_in(text);
        } else {
            self.note_rule_in(text);
        }

        self.remark_bytes += text.len() + REMARK_OVERHEAD;
        if self.remark_bytes > MOST_REMARK_BYTES {
            return self.notice_too_many_comments();
        }
        self.pattern.notes.comments.push(text.to_owned());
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

    /// Takes the rule from the comments and the prose, for a file in which no field has given one.
    fn take_rule_from_words(&mut self) -> Result<()> {
        let RulesInWords { stated, mentioned } = std::mem::take(&mut self.rules_in_words);
        match stated.as_slice() {
            [] => {
                if let Some((line, rule)) = mentioned {
                    self.notice(format!(
                        "line {line} speaks of {rule}, but the pattern names no rule, and so runs \
                         under Life"
                    ));
                }
                Ok(())
            }
            [(line, only)] => self.set_rule(only).map_err(|error| error.on_line(*line)),
            [(line, first), (other_line, second), ..] => {
                let why = format!("lines {line} and {other_line} give different rules");
                let specs: [RuleSpec; 2] = [first.parse()?, second.parse()?];
                let picked = self.pick_rule(&why, specs.map(|spec| spec.rule))?;
                self.set_rule(if picked == specs[0].rule {
                    first
                } else {
                    second
                })
            }
        }
    }

    pub fn into_pattern(mut self, mut cells: Cells) -> Result<Pattern> {
        if !self.has_rule && !self.is_rule_replaced() {
            self.take_rule_from_words()?;
        }
        // For a rule that the caller has given, the states are converted later.
        if !self.is_rule_replaced()
            && let Err(error) = self.pattern.rule.check_state(cells.highest_state().into())
        {
            if !self.has_ages {
                return Err(error);
            }
            let highest = self.pattern.rule.highest_state();
            let without_age = |state| if state > highest { 1 } else { state };
            cells = cells.converted(&StateMap::from_fn(without_age));
            cells.charge_to(&self.options.budget)?;
            self.is_read_in_part = true;
        }
        let mut pattern = self.pattern;
        pattern.cells = cells;
        if self.is_read_in_part {
            pattern.partly_read_file = self.input.path();
        }
        if self.position.is_some() {
            pattern.placement = Placement::Fixed;
        }
        Ok(pattern)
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
    use std::sync::LazyLock;

    static INPUT: LazyLock<Input> = LazyLock::new(|| Input::bytes("test", ""));

    fn metadata_of<'a>(lines: &[&str], options: &'a ReadOptions) -> Metadata<'a> {
        let mut metadata = Metadata::new(Dialect::Rle, &INPUT, options);
        for line in lines {
            metadata.add_comment(line).unwrap();
        }
        metadata
    }

    #[test]
    fn a_second_name_is_kept_as_a_remark() {
        let options = ReadOptions::within(&Budget::unlimited());
        let notes = metadata_of(&["#N One", "#N Two"], &options).pattern.notes;
        assert_eq!(notes.name.as_deref(), Some("One"));
        assert_eq!(notes.comments, ["Two"]);
    }

    #[test]
    fn fields_may_be_spaced_out() {
        let options = ReadOptions::within(&Budget::unlimited());
        let metadata = metadata_of(&["#CXRLE Pos = -5, 7 Gen = 1,000"], &options);
        assert_eq!(metadata.position, Some(Cell::new(-5, 7)));
        assert_eq!(metadata.pattern.generation, 1000);
    }
}
