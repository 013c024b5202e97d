//! Finds the block of lines that is the pattern, and its format.
//!
//! The first header settles it. So does the first *paragraph*, a run of lines that are cells, if it
//! is plainly a pattern. One that may be chance, such as "..." amid prose, is taken only if the text
//! has nothing better. Nothing here drops a line: the reader reports those outside the block.

use super::format::{TextFormat, is_cells};
use super::lines::{Line, Lines};
use super::picture::Style;
use super::strings::{is_comment, strip_prefix_ignoring_case};
use super::{apgcode, life105, life106, rle};
use crate::life::{Error, Result, format_bytes};
use std::cmp::Reverse;

/// The most text that may come before the pattern.
const LONGEST_PREAMBLE: usize = 8 << 20;
/// A paragraph is judged by at most so many lines, or about so many bytes.
const SAMPLE_LINES: usize = 4096;
const SAMPLE_BYTES: usize = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub format: TextFormat,
    /// The `index` of its first line.
    pub first: u64,
}

pub fn find(mut lines: Lines) -> Result<Block> {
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
             coordinates, Life 1.05, macrocell, MCell, apgcodes, PNG, PBM and its own snapshots",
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
    } else if apgcode::names_no_cells(text) {
        Some("the apgcode of a growing or oversized object, and holds no cells")
    } else {
        None
    }
}

/// A paragraph's reading.
#[derive(Clone, Copy)]
struct Candidate {
    block: Block,
    /// The lines that are flawless in this reading.
    lines: usize,
    is_plain: bool,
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
            let first = line.index;
            return Ok(self.end_paragraph().or(Some(Block { format, first })));
        }
        self.has_plaintext_comment |= text == "!" || starts_with_any(text, &["!Name"]);
        self.other_kind = self.other_kind.or(other_kind(text));

        let is_inside = is_comment(text) || is_cells(text) || (text.is_empty() && !line.is_fence);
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
        let empty = self.has_plaintext_comment.then_some(Block {
            format: TextFormat::Picture(Style::PLAINTEXT),
            first: u64::MAX,
        });
        let plain = self.end_paragraph();
        let doubtful = self.doubtful.map(|candidate| candidate.block);
        plain.or(doubtful).or(empty)
    }
}

/// Lines of cells, blank lines and comments, after the one line that ended the paragraph before.
#[derive(Default)]
struct Paragraph {
    /// With their indents, each after its index.
    lines: Vec<(u64, String)>,
    /// Of the lines that are not comments.
    bytes: usize,
    cell_lines: usize,
}

impl Paragraph {
    fn push(&mut self, line: &Line<'_>) {
        // Only what is next to the first cells matters, however much comes before them.
        let is_filler = line.text.is_empty() || (is_comment(line.text) && !is_cells(line.text));
        if is_filler && self.cell_lines == 0 && self.lines.len() >= SAMPLE_LINES {
            self.lines.drain(..SAMPLE_LINES / 2);
        }
        let sample = sample_of(line.indented);
        if !is_filler {
            self.cell_lines += 1;
            self.bytes += sample.len();
        }
        if !is_filler || self.lines.len() < 2 * SAMPLE_LINES {
            self.lines.push((line.index, sample.to_owned()));
        }
    }

    fn is_full(&self) -> bool {
        self.cell_lines >= SAMPLE_LINES || self.bytes >= SAMPLE_BYTES
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|(_, line)| line.trim_start())
    }

    /// The format that most lines fit. Of two that tie, it is the one listed first.
    fn candidate(&self) -> Option<Candidate> {
        let indented: Vec<&str> = self.lines.iter().map(|(_, line)| line.as_str()).collect();
        let picture = Style::of(&indented);
        let is_code = |text: &str| apgcode::find(text).is_some();
        let readings = [
            self.reading(TextFormat::Rle, rle::is_runs),
            self.reading(TextFormat::Coordinates, life106::is_line),
            self.reading(TextFormat::Apgcode, is_code),
            picture.and_then(|style| self.picture_reading(style)),
        ];
        let readings = readings.into_iter().flatten();
        readings.min_by_key(|reading| Reverse(reading.lines))
    }

    fn reading(&self, format: TextFormat, fits: impl Fn(&str) -> bool) -> Option<Candidate> {
        let mut first = self.texts().position(&fits)?;
        // The lines just above may be the pattern's own, with a slip in them.
        let is_cut_off = |text: &str| match format {
            TextFormat::Rle => rle::may_begin_runs(text),
            _ => format.resembles(text),
        };
        while first > 0 && is_cut_off(self.lines[first - 1].1.trim_start()) {
            first -= 1;
        }
        let lines = self.texts().filter(|text| fits(text)).count();
        let is_plain = match format {
            TextFormat::Rle => self.texts().any(rle::ends_pattern),
            TextFormat::Coordinates => self.texts().any(life106::is_heading),
            _ => false,
        };
        let first = self.lines[first].0;
        Some(Candidate {
            block: Block { format, first },
            lines,
            is_plain: is_plain || (self.is_full() && lines > 1),
        })
    }

    fn picture_reading(&self, style: Style) -> Option<Candidate> {
        let mut reading = self.reading(TextFormat::Picture(style), |text| style.fits(text))?;
        if style.is_in_doubt() && reading.lines < 2 {
            return None;
        }
        // Rows that all start with `#` may be the banner of a file whose header is still to come.
        let may_be_banner = self
            .texts()
            .all(|text| is_comment(text) || !style.fits(text));
        reading.is_plain |= style.is_usual() && reading.lines > 1;
        reading.is_plain &= !may_be_banner;

        let mut before = self
            .lines
            .iter()
            .take_while(|(index, _)| *index < reading.block.first);
        if let Some(&(first, _)) = before.find(|(_, line)| life105::is_position(line.trim_start()))
        {
            let format = TextFormat::Life105;
            reading.block = Block { format, first };
        }
        Some(reading)
    }
}

/// The start of a long line, cut between two cells.
fn sample_of(line: &str) -> &str {
    if line.len() <= SAMPLE_BYTES {
        return line;
    }
    let start = &line[..line.floor_char_boundary(SAMPLE_BYTES)];
    &start[..start.rfind([' ', ',']).unwrap_or(start.len())]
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
        let block = find(Lines::open(&Input::bytes("test", text), &options)?)?;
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
