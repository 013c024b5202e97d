//! A rule file: `@RULE Name`, and then sections that each start with a word such as `@TABLE`. As in
//! Golly, the first table or tree counts, and sections that are not known are skipped.

use super::{Definition, RuleTable, StateLook, lines, tree};
use crate::life::{Error, MOST_STATES, Result, format_bytes, printable, shortened};

/// In bytes.
pub const LONGEST_RULE_FILE: usize = 8 << 20;
const LONGEST_NAME: usize = 200;

/// A line of a section, without its comment. It is never empty.
#[derive(Clone, Copy)]
pub(super) struct RuleLine<'a> {
    pub number: u64,
    pub text: &'a str,
}

impl<'a> RuleLine<'a> {
    pub fn refusal(self, why: impl std::fmt::Display) -> Error {
        Error::invalid(why).on_line(self.number)
    }

    /// The value of a line such as `n_states: 4` or `num_states=4`.
    pub fn value_of(self, key: &str) -> Option<&'a str> {
        let (own_key, value) = self.text.split_once([':', '='])?;
        let is_this = own_key.trim().eq_ignore_ascii_case(key);
        is_this.then(|| value.trim())
    }

    pub fn parse_states(self, value: &str) -> Result<u16> {
        match value.parse() {
            Ok(states @ 2..=MOST_STATES) => Ok(states),
            _ => Err(self.refusal(format!("a rule has from 2 to {MOST_STATES} states"))),
        }
    }

    pub fn words(self) -> impl Iterator<Item = &'a str> {
        let words = self.text.split([',', ' ', '\t']);
        words.filter(|word| !word.is_empty())
    }
}

pub(super) struct RuleSection<'a> {
    pub heading: RuleLine<'a>,
    pub lines: Vec<RuleLine<'a>>,
}

impl RuleSection<'_> {
    fn is(&self, word: &str) -> bool {
        let first = self.heading.words().next();
        first.is_some_and(|first| first.eq_ignore_ascii_case(word))
    }
}

/// The name in a line `@RULE Name`.
pub fn name_in_first_line(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace();
    words
        .next()
        .filter(|word| word.eq_ignore_ascii_case("@RULE"))?;
    words.next()
}

fn sections_of(text: &str) -> Vec<RuleSection<'_>> {
    let mut sections: Vec<RuleSection<'_>> = Vec::new();
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    for (number, text) in (1..).zip(text.split(line_end)) {
        let text = text.split('#').next().unwrap_or_default().trim();
        let line = RuleLine { number, text };
        if text.starts_with('@') {
            sections.push(RuleSection {
                heading: line,
                lines: Vec::new(),
            });
        } else if let Some(section) = sections.last_mut().filter(|_| !text.is_empty()) {
            section.lines.push(line);
        }
    }
    sections
}

pub(super) fn read(text: &str) -> Result<RuleTable> {
    if text.len() > LONGEST_RULE_FILE {
        let limit = format_bytes(LONGEST_RULE_FILE as u64);
        return Err(Error::too_large(format!("a rule file has at most {limit}")));
    }
    let sections = sections_of(text);
    let name = read_name(sections.first())?;
    let find = |word| sections.iter().find(|section| section.is(word));
    let is_definition = |section: &&RuleSection<'_>| section.is("@TABLE") || section.is("@TREE");
    let Some(section) = sections.iter().find(is_definition) else {
        return Err(Error::invalid(format!(
            "the rule file of {name} has neither @TABLE nor @TREE"
        )));
    };
    let mut table = if section.is("@TABLE") {
        let (lines, layout) = lines::read(section)?;
        RuleTable {
            is_hexagonal: layout.is_hexagonal(),
            ..RuleTable::new(name, lines.states, layout.sight, Definition::Lines(lines))
        }
    } else {
        let (tree, sight) = tree::read(section)?;
        RuleTable::new(name, tree.states, sight, Definition::Tree(tree))
    };

    table.looks = vec![StateLook::default(); table.states.into()];
    let colours = find("@COLORS");
    let names = find("@NAMES");
    for &line in colours.iter().flat_map(|section| &section.lines) {
        read_colours(line, &mut table.looks);
    }
    for &line in names.iter().flat_map(|section| &section.lines) {
        read_state_name(line, &mut table.looks);
    }

    let mut source = format!("@RULE {name}\n");
    for section in [Some(section), colours, names].into_iter().flatten() {
        for line in std::iter::once(&section.heading).chain(&section.lines) {
            source += &printable(line.text);
            source.push('\n');
        }
    }
    table.source = Some(source);
    Ok(table)
}

/// The name goes into patterns' headers and is looked for as a file, so few signs are allowed.
fn read_name<'a>(first: Option<&RuleSection<'a>>) -> Result<&'a str> {
    let heading = first.map(|section| section.heading);
    let named = heading.and_then(|line| Some((line, name_in_first_line(line.text)?)));
    let Some((line, name)) = named else {
        return Err(Error::invalid("a rule file starts with @RULE and its name"));
    };
    if RuleTable::is_valid_name(name) {
        return Ok(name);
    }
    Err(line.refusal(format!(
        "'{}' cannot be a rule's name, which has letters, digits and the signs - _ + . only",
        shortened(name)
    )))
}

impl RuleTable {
    pub(super) fn new(
        name: &str,
        states: u16,
        sight: super::Sight,
        definition: Definition,
    ) -> Self {
        Self {
            name: name.to_owned(),
            states,
            sight,
            is_hexagonal: false,
            definition,
            looks: Vec::new(),
            source: None,
        }
    }

    pub fn is_valid_name(name: &str) -> bool {
        let is_allowed = |symbol: char| symbol.is_alphanumeric() || "-_+.".contains(symbol);
        (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(is_allowed)
    }
}

/// Takes `state r g b`, or two colours for a gradient over the states from 1 up. Golly skips any
/// other line, and colours change no cell, so we do too.
fn read_colours(line: RuleLine<'_>, looks: &mut [StateLook]) {
    let numbers: Vec<u8> = line
        .words()
        .map_while(|word| word.parse::<u8>().ok())
        .collect();
    match *numbers.as_slice() {
        [r, g, b, last_r, last_g, last_b] => {
            let steps = (looks.len() as i32 - 2).max(1);
            for (step, look) in (0..).zip(&mut looks[1..]) {
                let between = |(first, last): (u8, u8)| {
                    let distance = i32::from(last) - i32::from(first);
                    (i32::from(first) + distance * step / steps) as u8
                };
                look.colour = Some([(r, last_r), (g, last_g), (b, last_b)].map(between));
            }
        }
        [state, r, g, b, ..] => {
            if let Some(look) = looks.get_mut(usize::from(state)) {
                look.colour = Some([r, g, b]);
            }
        }
        _ => {}
    }
}

/// Takes `state name`.
fn read_state_name(line: RuleLine<'_>, looks: &mut [StateLook]) {
    if let Some((state, name)) = line.text.split_once(char::is_whitespace)
        && let Ok(state) = state.parse::<usize>()
        && let Some(look) = looks.get_mut(state)
    {
        look.name = Some(shortened(&printable(name.trim())));
    }
}
