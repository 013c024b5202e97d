//! Finds the block of lines that is the pattern, and its format.
//!
//! The first header settles it. So does the first *paragraph*, a run of lines that are cells, if it
//! is plainly a pattern. One that may be chance, such as "..." amid prose, is taken only if the text
//! has nothing better. Nothing here drops a line: the reader reports those outside the block.

use super::comment_line::{Comment, Dialect};
use super::format::{TextFormat, is_cells};
use super::lines::{Line, Lines};
use super::paragraph::{Block, Candidate, Paragraph};
use super::picture::Style;
use super::strings::{is_comment, strip_prefix_ignoring_case};
use super::{apgcode, life106};
use crate::formats::options::ReadOptions;
use crate::formats::reading::Reading;
use crate::life::{Error, Result, format_bytes};

/// The most text that may come before the pattern.
const LONGEST_PREAMBLE: usize = 8 << 20;

pub fn find(lines: Lines, options: &ReadOptions) -> Result<Block> {
    let block = search(lines)?;
    let Some(style) = block.as_matrix else {
        return Ok(block);
    };
    let why = "its numbers are all 0 or 1, so they could be a list of coordinates or a matrix";
    let format = match options.pick(why, &[Reading::Coordinates, Reading::Matrix])? {
        Reading::Matrix => TextFormat::Picture(style),
        _ => block.format,
    };
    Ok(Block::new(format, block.first))
}

fn search(mut lines: Lines) -> Result<Block> {
    let mut search = Search::default();
    let mut text_bytes = 0;
    while let Some(line) = lines.next()? {
        if let Some(block) = search.examine(&line)? {
            return Ok(block);
        }
        text_bytes += line.indented.len() + 1;
        if text_bytes > LONGEST_PREAMBLE {
            let limit = format_bytes(LONGEST_PREAMBLE as u64);
            let message = format!("no pattern starts in its first {limit}, which is the limit");
            return search.best().ok_or_else(|| Error::too_large(message));
        }
    }
    if let Some(kind) = search.other_kind {
        return search.end_paragraph().ok_or_else(|| foreign(kind));
    }
    search.best().ok_or_else(|| match text_bytes {
        0 => Error::invalid("the file is empty"),
        _ => Error::invalid(
            "no pattern was found in it; lifeboard reads RLE, pictures in two symbols, lists of \
             coordinates, Life 1.05, dbLife, macrocell, MCell, apgcodes, PNG, PBM and its own snapshots",
        ),
    })
}

fn foreign(kind: &str) -> Error {
    Error::unsupported(format!(
        "this is {kind}, which is not supported as a pattern"
    ))
}

fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    let is_prefix = |prefix: &&str| strip_prefix_ignoring_case(text, prefix).is_some();
    prefixes.iter().any(is_prefix)
}

/// Refuses the kinds of text whose lines could be mistaken for a pattern.
fn refuse_by_name(text: &str) -> Result<()> {
    let is_python = text.starts_with("import golly") || text.starts_with("from golly import");
    let is_lua = text.starts_with("local ") && text.contains("golly(");
    if is_python || is_lua {
        return Err(foreign("a Golly script"));
    }
    if starts_with_any(
        text,
        &["@rule ", "@table", "@tree", "n_states:", "num_states="],
    ) {
        return Err(foreign("a rule table"));
    }
    let is_abridged = text.contains(" ... ") || text.contains(", ..., ");
    if text.starts_with("[[") && is_abridged {
        return Err(Error::invalid(
            "the array is abridged with '...', so most of its cells are missing; write it with \
             numpy.savetxt",
        ));
    }
    if life106::is_wide_heading(text) {
        return Err(foreign("a table with other columns besides x and y"));
    }
    Ok(())
}

/// The kinds of text that may have a pattern inside them, and are refused if they have none.
fn other_kind(text: &str) -> Option<&'static str> {
    if starts_with_any(text, &["<!doctype", "<html"]) {
        Some("a web page")
    } else if starts_with_any(text, &["<?xml", "<svg"]) {
        Some("an XML or SVG file")
    } else if starts_with_any(text, &["#define "]) {
        Some("an XBM image or C code")
    } else if Comment::parse(text, Dialect::Life105) == Comment::Include {
        Some("an XLife file of named blocks or includes")
    } else if apgcode::names_no_cells(text) {
        Some("the apgcode of a growing or oversized object, and holds no cells")
    } else {
        None
    }
}

#[derive(Default)]
struct Search {
    paragraph: Paragraph,
    doubtful: Option<Candidate>,
    /// A file with a comment of plaintext and no cells is an empty pattern.
    has_plaintext_comment: bool,
    other_kind: Option<&'static str>,
}

impl Search {
    /// Gives the block as soon as there is no doubt of it.
    fn examine(&mut self, line: &Line<'_>) -> Result<Option<Block>> {
        let text = line.text;
        if let Some(format) = TextFormat::of_header(text) {
            return Ok(self
                .end_paragraph()
                .or(Some(Block::new(format, line.index))));
        }
        if line.script.fills_line {
            return Ok(self.end_paragraph());
        }
        self.has_plaintext_comment |= text == "!" || starts_with_any(text, &["!Name"]);
        self.other_kind = self.other_kind.or(other_kind(text));

        let is_inside = if text.is_empty() {
            !line.is_fence
        } else {
            is_comment(text) || is_cells(text) || self.paragraph.continues_list(text)
        };
        if !is_inside || self.paragraph.is_full() {
            if let Some(block) = self.end_paragraph() {
                return Ok(Some(block));
            }
            refuse_by_name(text).map_err(|error| error.on_line(line.number))?;
        }
        self.paragraph.push(line);
        Ok(None)
    }

    /// Gives its block if that is plainly a pattern.
    fn end_paragraph(&mut self) -> Option<Block> {
        let candidate = std::mem::take(&mut self.paragraph).candidate()?;
        if self
            .doubtful
            .is_none_or(|best| candidate.lines > best.lines)
        {
            self.doubtful = Some(candidate);
        }
        candidate.is_plain.then_some(candidate.block)
    }

    fn best(&mut self) -> Option<Block> {
        let nothing = Block::new(TextFormat::Picture(Style::PLAINTEXT), u64::MAX);
        let empty = self.has_plaintext_comment.then_some(nothing);
        let plain = self.end_paragraph();
        let doubtful = self.doubtful.map(|candidate| candidate.block);
        plain.or(doubtful).or(empty)
    }
}

#[cfg(test)]
mod tests {
    use super::TextFormat::{Coordinates, Life105, Picture, Rle};
    use super::*;
    use crate::formats::input::Input;
    use crate::formats::options::ReadOptions;
    use crate::life::Budget;

    fn block_of(text: &str) -> Result<(TextFormat, u64)> {
        let options = ReadOptions::within(&Budget::unlimited());
        let block = find(
            Lines::open(&Input::bytes("test", text), &options)?,
            &options,
        )?;
        Ok((block.format, block.first))
    }

    #[test]
    fn a_header_overrules_what_may_be_chance_but_not_a_whole_pattern() {
        assert_eq!(block_of("1 2\n3 4"), Ok((Coordinates, 0)));
        assert_eq!(block_of("1 2\n3 4\nx = 3, y = 1\n3o!"), Ok((Rle, 2)));
        assert_eq!(block_of("2o$2o!\nx = 3, y = 1\n3o!"), Ok((Rle, 0)));
    }

    #[test]
    fn one_row_of_dots_in_the_middle_of_prose_is_not_the_pattern() {
        let found = block_of("Well\n...\nhere it is\n.O\nOO");
        assert_eq!(found, Ok((Picture(Style::PLAINTEXT), 3)));
    }

    #[test]
    fn rows_after_a_block_position_start_at_that_position() {
        assert_eq!(block_of("#D A note\n#P 1 1\n**"), Ok((Life105, 1)));
    }

    #[test]
    fn a_banner_of_hashes_is_not_a_picture() {
        assert_eq!(block_of("####\n#..#\n####\nx = 1, y = 1\no!"), Ok((Rle, 3)));
    }
}
