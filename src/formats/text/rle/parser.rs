//! Reads an RLE header and its runs, and checks the one against the other.

use super::decoder::RunDecoder;
use super::header_line::{is_header, read_fields, split_off_runs};
use crate::formats::canvas::{Canvas, CanvasOutcome};
use crate::formats::text::classify::{Fit, is_mostly, starts_with_word};
use crate::formats::text::format::Parser;
use crate::formats::text::lines::TextLine;
use crate::formats::text::metadata::Metadata;
use crate::life::Result;

fn is_in_alphabet(symbol: char) -> bool {
    symbol.is_ascii_digit() || "bo$.xyzABCDEF \t".contains(symbol)
}

fn before_end_mark(line: &str) -> &str {
    line.split('!').next().unwrap_or_default()
}

pub fn fits(line: &str, fit: Fit) -> bool {
    match fit {
        Fit::Exact => is_runs(line),
        Fit::Loose => is_runs(line) || is_mostly_rows(line),
        Fit::Partial => has_some_runs(line),
    }
}

/// Whether a line taken by itself is plainly RLE, and not a word such as "bob".
fn is_runs(line: &str) -> bool {
    let runs = before_end_mark(line);
    if !runs.chars().all(is_in_alphabet) {
        return false;
    }
    let has_row_or_end = runs.contains('$') || runs.len() < line.len();
    let has_count = runs.contains(|digit| ('1'..='9').contains(&digit));
    if has_row_or_end {
        runs.contains(['b', 'o', 'A'])
            || (has_count && runs.contains(['x', '.']) && runs.contains('$'))
    } else {
        has_count && runs.contains(['b', 'o']) && !runs.contains(['x', 'y', 'z'])
    }
}

/// Whether a line is nothing but runs of the letters for many states.
fn is_state_runs(line: &str) -> bool {
    let runs = before_end_mark(line);
    let followers = runs.chars().skip(1).chain(['A']);
    runs.chars()
        .zip(followers)
        .all(|(symbol, next)| match symbol {
            'p'..='y' => matches!(next, 'A'..='X'),
            _ => matches!(symbol, '0'..='9' | 'A'..='X' | '.' | '$'),
        })
}

/// Whether a line has the last runs of a pattern, beyond what a word with `!` could be by chance.
pub fn ends_pattern(line: &str) -> bool {
    let has_count_or_row = |runs: &str| runs.contains(|c: char| c == '$' || c.is_ascii_digit());
    is_runs(line) && line.contains('!') && has_count_or_row(before_end_mark(line))
}

/// Whether a line starts with rows of runs, which may have typos.
fn is_mostly_rows(line: &str) -> bool {
    let first_word = line.split(' ').next().unwrap_or_default();
    let has_rows = first_word.contains('$') && first_word.contains(['b', 'o', 'A', '.']);
    has_rows && is_mostly(line, is_in_alphabet)
}

/// Whether a line could be the first runs of a pattern after some words, or its last runs with any
/// number of typos.
fn has_some_runs(line: &str) -> bool {
    let last_word = line.rsplit(' ').next().unwrap_or_default();
    let goes_on = last_word.contains('$') && !last_word.contains('!') && is_runs(last_word);
    let has_count = line.contains(|c: char| c.is_ascii_digit());
    goes_on || (line == last_word && line.ends_with("o!") && has_count)
}

/// As `Fit::Loose`, for the line just above some runs, where it need not have a `$`.
pub fn may_begin_runs(line: &str) -> bool {
    let is_run = |symbol: char| symbol.is_ascii_digit() || "bo$".contains(symbol);
    let has_cells = line.contains(['b', 'o', '$']) && !line.contains([' ', '#']);
    fits(line, Fit::Loose) || (has_cells && is_mostly(line, is_run))
}

#[derive(Default)]
pub struct RleParser {
    /// The width and height in the header, or 0.
    width: i64,
    height: i64,
    /// None until the first runs.
    decoder: Option<RunDecoder>,
    lines_of_runs: u64,
    /// The last run so far is of dead cells.
    ends_dead: bool,
    /// The rule has more than two states, or may have. Its runs can then look like a word.
    may_have_states: bool,
}

impl RleParser {
    /// With its `!`, a pattern may be smaller than its header says, since dead cells are left out
    /// at the end. Without it, the header is all that there is to go by.
    fn why_cut_short(&self) -> Option<String> {
        let Some(decoder) = &self.decoder else {
            return Some("no cells follow its header".to_owned());
        };
        if decoder.has_loose_count() && (self.is_short() || !decoder.is_finished()) {
            return Some("it ends in the middle of a run".to_owned());
        }
        let (width, height) = decoder.extent();
        // Such lines are more likely to be the rows of some other format.
        if self.height == 0 && height == 1 && self.lines_of_runs > 1 && !decoder.is_finished() {
            return Some("its lines of runs have neither '$' nor '!'".to_owned());
        }
        // A writer leaves out the dead cells at a row's end, or else gives them all.
        let fills_row = decoder.is_at(width.max(self.width), height - 1);
        if self.ends_dead && !fills_row && !decoder.is_finished() {
            return Some("it has no '!', and stops among the dead cells of a row".to_owned());
        }
        let is_smaller = self.is_short() || width < self.width;
        (is_smaller && !decoder.is_finished()).then(|| {
            format!(
                "it has no '!', and its rows take {width}×{height} cells of the {}×{} in its header",
                self.width, self.height
            )
        })
    }
}

impl Parser for RleParser {
    fn continues_block(&self, text: &str) -> bool {
        if text.starts_with('#') {
            return false;
        }
        if self.may_have_states && is_state_runs(text) {
            return true;
        }
        if memchr::memchr3(b' ', b'=', b'[', text.as_bytes()).is_none() {
            return !starts_with_word(text);
        }
        if is_header(text) {
            return self.decoder.is_none();
        }
        let runs = before_end_mark(text);
        runs.is_empty() || is_mostly(runs, |c| is_in_alphabet(c) || c.is_ascii_uppercase())
    }

    fn read<'a>(
        &mut self,
        line: &TextLine<'a>,
        metadata: &mut Metadata<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        let mut runs = line.text;
        if self.decoder.is_none() && is_header(line.text) {
            let fields;
            (fields, runs) = split_off_runs(line.text);
            let (width, height) = read_fields(fields, metadata)?;
            self.width = self.width.max(width);
            self.height = self.height.max(height);
            self.may_have_states = metadata.own_rule().is_none_or(|rule| rule.states() > 2);
        }
        if runs.is_empty() {
            return Ok(None);
        }
        self.lines_of_runs += 1;
        self.ends_dead = runs.trim_end().ends_with(['b', '.']);
        let corner = metadata.position.unwrap_or_default();
        let new_decoder = || RunDecoder::new(corner, metadata.own_rule());
        let decoder = self.decoder.get_or_insert_with(new_decoder);
        decoder.decode(runs, canvas)
    }

    fn is_short(&self) -> bool {
        let (_, height) = self.decoder.as_ref().map_or((0, 0), RunDecoder::extent);
        height < self.height
    }

    fn finish(
        self: Box<Self>,
        metadata: &mut Metadata<'_>,
        canvas: Canvas,
    ) -> Result<CanvasOutcome> {
        metadata.set_size(self.width, self.height);
        if let Some(why) = self.why_cut_short() {
            metadata.refuse_cut_short(&why)?;
        }
        let Some(decoder) = self.decoder else {
            return canvas.finish();
        };
        if !decoder.is_finished() && !decoder.is_at(self.width, self.height - 1) {
            metadata.notice("its cells do not end with '!'".to_owned());
        }
        let (width, height) = decoder.extent();
        if self.width.min(self.height) > 0 && (width > self.width || height > self.height) {
            metadata.notice(format!(
                "its rows take {width}×{height} cells, more than the {}×{} of its header; all were kept",
                self.width, self.height
            ));
        }
        if decoder.mixes_spellings() {
            let why = "its runs of 'b' and 'o' have '.' or '*' among them, which may not be cells";
            metadata.refuse_unless_as_is(why.to_owned())?;
        }
        canvas.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_need_a_count_a_row_end_or_an_end_mark() {
        for line in ["b2o", "bo$o", "obo! and so on"] {
            assert!(is_runs(line), "{line}");
        }
        for line in ["bob", "12", "Hello!", "$5", "3x3 box"] {
            assert!(!is_runs(line), "{line}");
        }
    }

    #[test]
    fn runs_with_a_typo_in_them_continue_the_block_and_words_do_not() {
        let parser = RleParser::default();
        assert!(parser.continues_block("2o ac$3o"));
        assert!(parser.continues_block("3x! found in a soup"));
        assert!(!parser.continues_block("Thanks for looking!"));
    }
}
