//! Finds the block of lines that is the pattern, and its format.
//!
//! The first header decides both. So does the first *paragraph*, a run of lines that are cells, if
//! it is certainly a pattern. A paragraph that may fit by chance, such as "..." amid prose, is
//! taken only if the text has nothing better. Nothing here drops a line: the reader reports those
//! outside the block.

use super::classify::{Fit, fits_some_format, is_comment};
use super::comments::{Comment, Dialect};
use super::format::TextFormat;
use super::lines::{Lines, TextLine, strip_prefix_ignoring_case};
use super::picture::PictureStyle;
use super::{apgcode, cell_list, dblife, life105, life106, rle};
use crate::formats::reader::{ReadOptions, Reading};
use crate::life::{Error, Result, format_bytes};
use std::cmp::Reverse;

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
    let mut search = BlockSearch::default();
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
        return Err(Error::unsupported(
            "this is a rule table, and not a pattern; put it beside a pattern that names it, or \
             give its path as the rule",
        ));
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
struct BlockSearch {
    paragraph: Paragraph,
    doubtful: Option<FormatCandidate>,
    /// A file with a comment of plaintext and no cells is an empty pattern.
    has_plaintext_comment: bool,
    other_kind: Option<&'static str>,
}

impl BlockSearch {
    /// Gives the block as soon as there is no doubt of it.
    fn examine(&mut self, line: &TextLine<'_>) -> Result<Option<Block>> {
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
            is_comment(text) || fits_some_format(text) || self.paragraph.continues_list(text)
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

    /// Gives the paragraph's block if that is certainly a pattern.
    fn end_paragraph(&mut self) -> Option<Block> {
        let candidate = std::mem::take(&mut self.paragraph).best_candidate()?;
        if self
            .doubtful
            .is_none_or(|best| candidate.lines > best.lines)
        {
            self.doubtful = Some(candidate);
        }
        candidate.is_certain.then_some(candidate.block)
    }

    fn best(&mut self) -> Option<Block> {
        let nothing = Block::new(TextFormat::Picture(PictureStyle::PLAINTEXT), u64::MAX);
        let empty = self.has_plaintext_comment.then_some(nothing);
        let certain = self.end_paragraph();
        let doubtful = self.doubtful.map(|candidate| candidate.block);
        certain.or(doubtful).or(empty)
    }
}

/// A paragraph is judged by at most this many lines, and about `SAMPLE_BYTES` bytes.
const SAMPLE_LINES: usize = 4096;
const SAMPLE_BYTES: usize = 1 << 18;
/// A list of fewer cells than this may be other numbers.
const FEWEST_CERTAIN_CELLS: usize = 3;

/// The lines that are a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub format: TextFormat,
    /// The `index` of its first line.
    pub first: u64,
    /// The style of the matrix that its coordinates could also be.
    pub as_matrix: Option<PictureStyle>,
}

impl Block {
    pub fn new(format: TextFormat, first: u64) -> Self {
        Self {
            format,
            first,
            as_matrix: None,
        }
    }
}

/// A format that a paragraph could be in, and how well it fits.
#[derive(Clone, Copy)]
struct FormatCandidate {
    block: Block,
    /// How many lines fit the format exactly.
    lines: usize,
    /// The lines could hardly fit by chance.
    is_certain: bool,
}

/// Lines of cells, blank lines and comments, after the one line that ended the paragraph before.
#[derive(Default)]
struct Paragraph {
    /// Each line's `index`, and its text with the indent.
    lines: Vec<(u64, String)>,
    /// The length of the lines that are not comments.
    bytes: usize,
    cell_lines: usize,
    has_list: bool,
}

impl Paragraph {
    fn push(&mut self, line: &TextLine<'_>) {
        // Only what is next to the first cells matters, however much comes before them.
        let is_filler =
            line.text.is_empty() || (is_comment(line.text) && !fits_some_format(line.text));
        if is_filler && self.cell_lines == 0 && self.lines.len() >= SAMPLE_LINES {
            self.lines.drain(..SAMPLE_LINES / 2);
        }
        self.has_list |= cell_list::opens_list(line.text);
        let sample = sample_of(line.indented);
        if !is_filler {
            self.cell_lines += 1;
            self.bytes += sample.len();
        }
        if !is_filler || self.lines.len() < 2 * SAMPLE_LINES {
            self.lines.push((line.index, sample.to_owned()));
        }
    }

    fn continues_list(&self, text: &str) -> bool {
        self.has_list && cell_list::fits(text, Fit::Exact)
    }

    fn is_full(&self) -> bool {
        self.cell_lines >= SAMPLE_LINES || self.bytes >= SAMPLE_BYTES
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|(_, line)| line.trim_start())
    }

    /// The format that most lines fit, unless a whole pattern in another comes before those lines.
    /// A tie goes to the earlier format in `WITHOUT_HEADER`.
    fn best_candidate(&self) -> Option<FormatCandidate> {
        let indented: Vec<&str> = self.lines.iter().map(|(_, line)| line.as_str()).collect();
        let texts: Vec<&str> = self.texts().collect();
        let picture = PictureStyle::of(&indented).and_then(|style| self.picture_candidate(style));
        let candidates = TextFormat::WITHOUT_HEADER.map(|format| match format {
            TextFormat::Picture(_) => picture,
            TextFormat::CellList => self.list_candidate(&texts),
            TextFormat::DbLife if !dblife::looks_like_dblife(&texts) => None,
            _ => self.candidate_in(format),
        });
        let candidates = candidates.into_iter().flatten();
        let mut best = candidates
            .clone()
            .min_by_key(|candidate| Reverse(candidate.lines))?;
        let is_earlier_pattern = |other: &FormatCandidate| {
            other.is_certain && other.block.first + other.lines as u64 <= best.block.first
        };
        best = candidates.clone().find(is_earlier_pattern).unwrap_or(best);

        if let Some(first) = self.section_before(best.block) {
            best.block = Block::new(TextFormat::Life105, first);
        } else if matches!(
            best.block.format,
            TextFormat::Coordinates | TextFormat::CellList
        ) && let Some(picture) = picture.filter(|picture| picture.lines == best.lines)
            && let TextFormat::Picture(style) = picture.block.format
        {
            best.block.as_matrix = Some(style).filter(|style| style.has_only_zeros_and_ones());
        }
        Some(best)
    }

    /// The index of the line, such as `#P 1 1`, that makes a block of rows or coordinates XLife's.
    fn section_before(&self, block: Block) -> Option<u64> {
        if !matches!(
            block.format,
            TextFormat::Picture(_) | TextFormat::Coordinates
        ) {
            return None;
        }
        let lines = self.lines.iter();
        let mut before = lines.take_while(|(index, _)| *index < block.first);
        let (index, _) = before.find(|(_, line)| life105::starts_section(line.trim_start()))?;
        Some(*index)
    }

    fn list_candidate(&self, texts: &[&str]) -> Option<FormatCandidate> {
        let first = texts.iter().position(|text| cell_list::opens_list(text))?;
        let rest = texts[first..].iter().copied();
        let filled = rest.filter(|text| !text.is_empty() && !is_comment(text));
        let lines: Vec<&str> = filled
            .take_while(|text| cell_list::fits(text, Fit::Exact))
            .collect();
        let cells = cell_list::count_cells(&lines).unwrap_or(0);
        Some(FormatCandidate {
            block: Block::new(TextFormat::CellList, self.lines[first].0),
            // A malformed list is taken only if there is no other candidate, to say what is wrong.
            lines: if cells > 0 { lines.len() } else { 0 },
            is_certain: cells >= FEWEST_CERTAIN_CELLS,
        })
    }

    fn candidate_in(&self, format: TextFormat) -> Option<FormatCandidate> {
        let fits = |text: &str| format.fits(text, Fit::Exact);
        let mut first = self.texts().position(fits)?;
        // The lines just above may be the pattern's own, with a typo in them.
        let is_cut_off = |text: &str| match format {
            _ if is_comment(text) => false,
            TextFormat::Rle => rle::may_begin_runs(text),
            _ => format.fits(text, Fit::Loose),
        };
        while first > 0 && is_cut_off(self.lines[first - 1].1.trim_start()) {
            first -= 1;
        }
        let lines = self.texts().filter(|text| fits(text)).count();
        let is_certain = match format {
            TextFormat::Rle => self.texts().any(rle::ends_pattern),
            TextFormat::Coordinates => {
                lines >= FEWEST_CERTAIN_CELLS || self.texts().any(life106::is_heading)
            }
            TextFormat::DbLife => lines > 1,
            TextFormat::Picture(_)
            | TextFormat::Life105
            | TextFormat::Life106
            | TextFormat::CellList
            | TextFormat::Macrocell
            | TextFormat::MCell
            | TextFormat::Apgcode
            | TextFormat::SoupName => false,
        };
        Some(FormatCandidate {
            block: Block::new(format, self.lines[first].0),
            lines,
            is_certain: is_certain || (self.is_full() && lines > 1),
        })
    }

    fn picture_candidate(&self, style: PictureStyle) -> Option<FormatCandidate> {
        let mut candidate = self.candidate_in(TextFormat::Picture(style))?;
        if style.is_in_doubt() && candidate.lines < 2 {
            return None;
        }
        // Rows that all start with `#` may be the banner of a file whose header is still to come.
        let may_be_banner = self
            .texts()
            .all(|text| is_comment(text) || !style.fits(text, Fit::Exact));
        candidate.is_certain |= style.is_usual() && candidate.lines > 1;
        candidate.is_certain &= !may_be_banner;
        Some(candidate)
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
        assert_eq!(found, Ok((Picture(PictureStyle::PLAINTEXT), 3)));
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
