//! What the text formats say besides their cells: rule, position, generation and notes.

use super::ReadOptions;
use super::encoding::decoded;
use super::sniff::TextFormat;
use crate::life::{
    Cell, Cells, Error, Notes, Pattern, Placement, Rect, Result, RuleSpec, printable,
};
use std::io::Write;

/// Comments past this many bytes are dropped.
const MOST_COMMENT_BYTES: usize = 1 << 20;

pub struct Header<'a> {
    options: &'a ReadOptions,
    pattern: Pattern,
    comment_bytes: usize,
    /// Where the first cell goes, if the file says.
    pub position: Option<Cell>,
    /// The rule has states that only mark cells, and the odd ones are alive.
    pub odd_states_live: bool,
}

impl<'a> Header<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        let pattern = Pattern {
            placement: Placement::Loose {
                width: 0,
                height: 0,
            },
            ..Pattern::default()
        };
        Self {
            options,
            pattern,
            comment_bytes: 0,
            position: None,
            odd_states_live: false,
        }
    }

    pub fn set_rule(&mut self, text: &str) -> Result<()> {
        self.odd_states_live = RuleSpec::has_marked_states(text);
        if self.options.rule.is_none() {
            self.pattern.rule = text.split(':').next().unwrap_or_default().parse()?;
        }
        if !self.options.ignores_topology {
            self.pattern.topology = RuleSpec::topology_of(text)?.unwrap_or(self.pattern.topology);
        }
        Ok(())
    }

    pub fn rule_is_replaced(&self) -> bool {
        self.options.rule.is_some()
    }

    pub fn set_size(&mut self, width: i64, height: i64) {
        self.pattern.placement = Placement::Loose { width, height };
    }

    fn set_generation(&mut self, text: &str) -> Result<()> {
        let generation = text.trim().replace(',', "").parse();
        self.pattern.generation = generation.map_err(|_| {
            Error::invalid("the generation is not a whole number from 0 to 2^64 - 1")
        })?;
        Ok(())
    }

    /// A line before the pattern: a comment, or prose, which is passed over.
    pub fn take_preamble(&mut self, line: &[u8], format: TextFormat) -> Result<()> {
        if matches!(line.first(), Some(b'#' | b'!')) {
            self.take_comment(line, format)
        } else {
            Ok(())
        }
    }

    /// A line that starts with `#` or `!`.
    pub fn take_comment(&mut self, line: &[u8], format: TextFormat) -> Result<()> {
        let line = printable(&decoded(line));
        let (tag, rest) = line.split_at_checked(2).unwrap_or((&line, ""));
        let is_tag = rest.is_empty() || rest.starts_with(' ');
        let after = |label: &str| {
            line.get(..label.len())
                .filter(|start| start.eq_ignore_ascii_case(label))
                .map(|_| line[label.len()..].trim())
        };
        let notes = &mut self.pattern.notes;
        match (tag, format) {
            _ if line.starts_with("#CXRLE") => return self.take_extended(&line),
            _ if after("#Life 1.0").is_some() => {}
            ("#r", _) if is_tag => return self.set_rule(rest.trim()),
            ("#R", TextFormat::Macrocell | TextFormat::Life105 | TextFormat::Life106) if is_tag => {
                return self.set_rule(rest.trim());
            }
            ("#R", _) if is_tag && rest.contains('/') => return self.set_rule(rest.trim()),
            ("#G", TextFormat::Macrocell) if is_tag => return self.set_generation(rest),
            ("#N", _) if rest.trim().is_empty() => {}
            ("#N", _) if is_tag && notes.name.is_none() => {
                notes.name = Some(rest.trim().to_owned())
            }
            ("#O", _) if is_tag && notes.author.is_none() => {
                notes.author = Some(rest.trim().to_owned())
            }
            _ if notes.name.is_none()
                && let Some(name) = after("!Name:").or(after("#D Name:")) =>
            {
                notes.name = Some(name.to_owned())
            }
            _ if notes.author.is_none()
                && let Some(author) = after("!Author:").or(after("#D Author:")) =>
            {
                notes.author = Some(author.to_owned())
            }
            _ if let Some(rule) = after("!Rule:")
                .or(after("! Rule:"))
                .filter(|rule| rule.contains('/') || !rule.contains(' ')) =>
            {
                return self.set_rule(rule);
            }
            _ if let Some(fields) = after("!Position:") => return self.take_extended(fields),
            _ => {
                let text = if is_tag && tag.starts_with('#') {
                    rest
                } else {
                    &line[1..]
                };
                self.comment_bytes += text.len() + 32;
                if self.comment_bytes <= MOST_COMMENT_BYTES {
                    notes
                        .comments
                        .push(text.strip_prefix(' ').unwrap_or(text).trim_end().to_owned());
                }
            }
        }
        Ok(())
    }

    /// Golly's `Pos=x,y Gen=n`.
    fn take_extended(&mut self, line: &str) -> Result<()> {
        let compact = line
            .split('=')
            .map(str::trim)
            .collect::<Vec<_>>()
            .join("=")
            .replace(", ", ",");
        for (key, value) in compact
            .split_whitespace()
            .filter_map(|field| field.split_once('='))
        {
            if key.eq_ignore_ascii_case("gen") {
                self.set_generation(value)?;
            } else if key.eq_ignore_ascii_case("pos") {
                let cell = value
                    .split_once(',')
                    .and_then(|(x, y)| Some(Cell::new(x.parse().ok()?, y.parse().ok()?)));
                let cell = cell.filter(|&cell| Rect::EVERYWHERE.contains(cell));
                self.position = Some(cell.ok_or_else(|| {
                    Error::invalid(
                        "the position is not two whole numbers within 2^62 of the origin",
                    )
                })?);
            }
        }
        Ok(())
    }

    pub fn into_pattern(self, cells: Cells) -> Pattern {
        let placement = if self.position.is_some() {
            Placement::Fixed
        } else {
            self.pattern.placement
        };
        Pattern {
            cells,
            placement,
            rule: self.options.rule.unwrap_or(self.pattern.rule),
            ..self.pattern
        }
    }
}

/// Writes notes after these prefixes: the name's, the author's and a comment's. Whatever they
/// contain, they stay comments.
pub fn write_notes(
    notes: &Notes,
    [name, author, comment]: [&str; 3],
    out: &mut dyn Write,
) -> Result<()> {
    /// Golly cuts long lines, and would take the rest of one for cells.
    const LONGEST: usize = 1000;
    let labelled = [(name, &notes.name), (author, &notes.author)]
        .into_iter()
        .filter_map(|(prefix, text)| Some((prefix, text.as_ref()?)));
    for (mut prefix, text) in labelled.chain(notes.comments.iter().map(|text| (comment, text))) {
        for line in text.split('\n') {
            let letters: Vec<char> = printable(line).chars().collect();
            for piece in letters
                .chunks(LONGEST)
                .map(String::from_iter)
                .chain(letters.is_empty().then(String::new))
            {
                writeln!(out, "{}", format!("{prefix}{piece}").trim_end())?;
                prefix = comment;
            }
        }
    }
    Ok(())
}
