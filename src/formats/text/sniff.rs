//! Tells the text formats apart by their content, and finds where the pattern starts amid prose.
//!
//! A format's own header settles it. Without one, the first line that looks like cells is a guess,
//! which stands unless a header follows soon after.

use super::format::TextFormat;
use super::lines::Lines;
use super::strings::{decoded, is_comment};
use super::{life106, plaintext, rle};
use crate::life::{Error, Result};

/// The most text and lines that may come before the pattern.
const LONGEST_PREAMBLE: u64 = 8 << 20;
const MOST_PREAMBLE_LINES: u64 = 200_000;
/// How many bytes past a guess a header is still sought.
const LOOKAHEAD: u64 = 16 << 10;
/// How much of a line is searched for telling words.
const EXAMINED_BYTES: usize = 200;

/// Which parser is to read the text, and from which line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    pub format: TextFormat,
    pub line: u64,
}

/// Reads as far as it needs to, and then rewinds the lines.
pub fn recognise(lines: &mut Lines) -> Result<Start> {
    let mut search = Search::default();
    let start = search.run(lines)?;
    lines.rewind();
    if let Some(start) = start {
        return Ok(start);
    }
    if lines.text_bytes() == 0 {
        return Err(Error::invalid("the file is empty"));
    }
    if let Some(kind) = search.other_kind {
        return Err(unsupported_kind(kind));
    }
    Err(Error::invalid(
        "no pattern was found in it; lifeboard reads RLE, plaintext (.cells), Life 1.05 and 1.06, \
         macrocell and its own snapshots",
    ))
}

fn unsupported_kind(kind: &str) -> Error {
    Error::unsupported(format!(
        "this is {kind}, which is not supported as a pattern"
    ))
}

/// What one line says of the file, taken by itself.
#[derive(Debug, PartialEq, Eq)]
enum Clue {
    /// It leaves no doubt.
    Header(TextFormat),
    LooksLikeCells(TextFormat),
    /// The file is something else, though a pattern may still be found inside it.
    OtherKind(&'static str),
    GollyScript,
    /// The line where an MCell file names its family of rules.
    GameLine,
    /// `!Name`, or a bare `!`, with which plaintext starts.
    PlaintextComment,
    /// `#P`, which places a block of Life 1.05.
    BlockPosition,
    BlankOrComment,
    Prose,
}

impl Clue {
    fn of(line: &[u8]) -> Self {
        let start = decoded(&line[..line.len().min(EXAMINED_BYTES)]).to_lowercase();
        if let Some(format) = format_of_header(line, &start) {
            return Self::Header(format);
        }
        if let Some(kind) = other_kind(&start) {
            return Self::OtherKind(kind);
        }
        if starts_with_any(&start, &["local ", "import ", "from "]) && start.contains("golly") {
            Self::GollyScript
        } else if start.starts_with("#game ") {
            Self::GameLine
        } else if line == b"!" || start.starts_with("!name") {
            Self::PlaintextComment
        } else if start.starts_with("#p") {
            Self::BlockPosition
        } else if line.is_empty() || is_comment(line) {
            Self::BlankOrComment
        } else {
            format_of_cells(line, &start).map_or(Self::Prose, Self::LooksLikeCells)
        }
    }
}

fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

/// Here and below, `start` is the start of the line in lower case.
fn format_of_header(line: &[u8], start: &str) -> Option<TextFormat> {
    if start.starts_with("[m2]") {
        Some(TextFormat::Macrocell)
    } else if start.starts_with("#life 1.06") {
        Some(TextFormat::Life106)
    } else if start.starts_with("#life 1.05") {
        Some(TextFormat::Life105)
    } else if rle::find_header(line).is_some() {
        Some(TextFormat::Rle)
    } else {
        None
    }
}

fn other_kind(start: &str) -> Option<&'static str> {
    if start.starts_with("#mcell") {
        Some("an MCell file")
    } else if starts_with_any(start, &["@rule", "@table", "@tree"]) {
        Some("a rule table")
    } else if starts_with_any(start, &["<!doctype", "<html"]) {
        Some("a web page")
    } else {
        None
    }
}

fn format_of_cells(line: &[u8], start: &str) -> Option<TextFormat> {
    if plaintext::is_row(line) {
        return Some(TextFormat::Plaintext);
    }
    if life106::parse_cell(line).is_some() {
        return Some(TextFormat::Life106);
    }
    if rle::is_runs(line) {
        return Some(TextFormat::Rle);
    }
    // Cells with a slip in them go to the parser, which names it. As prose they would be lost.
    if is_nearly(start, ".o*0-_…", "o*0") {
        return Some(TextFormat::Plaintext);
    }
    if is_nearly(start, "0123456789bo$!", "$") {
        return Some(TextFormat::Rle);
    }
    None
}

/// Whether over four fifths of a line's first word is of an alphabet, with a telling letter in it.
fn is_nearly(line: &str, alphabet: &str, telling: &str) -> bool {
    let word = line.split(' ').next().unwrap_or_default();
    let length = word.chars().count();
    let known = word.matches(|letter| alphabet.contains(letter)).count();
    let has_telling_letter = word.contains(|letter| telling.contains(letter));
    let is_price = word.starts_with('$');
    length > 1 && known * 5 > length * 4 && has_telling_letter && !is_price
}

/// The first line that looked like cells.
struct Guess {
    start: Start,
    /// How far into the text that line is.
    offset: u64,
    /// Another line has looked like cells since.
    is_supported: bool,
}

#[derive(Default)]
struct Search {
    guess: Option<Guess>,
    /// The first `#P` line, which makes rows of cells Life 1.05.
    first_block_line: Option<u64>,
    /// Such a file with no cells is an empty pattern.
    has_plaintext_comment: bool,
    has_prose: bool,
    other_kind: Option<&'static str>,
}

impl Search {
    fn run(&mut self, lines: &mut Lines) -> Result<Option<Start>> {
        loop {
            let number = lines.number() + 1;
            let offset = lines.text_bytes();
            if offset > self.last_offset() || number > MOST_PREAMBLE_LINES {
                return Ok(self.guessed_start());
            }
            let Some(line) = lines.next()? else {
                return Ok(self.start_at_end_of_text(number));
            };
            if line.continues {
                continue;
            }
            let certain = self.examine(line.text, number, offset)?;
            if certain.is_some() {
                return Ok(certain);
            }
        }
    }

    fn last_offset(&self) -> u64 {
        match &self.guess {
            Some(guess) => guess.offset + LOOKAHEAD,
            None => LONGEST_PREAMBLE,
        }
    }

    fn guessed_start(&self) -> Option<Start> {
        self.guess.as_ref().map(|guess| guess.start)
    }

    fn start_at_end_of_text(&self, line: u64) -> Option<Start> {
        if self.guess.is_none() && self.has_plaintext_comment {
            let format = TextFormat::Plaintext;
            return Some(Start { format, line });
        }
        self.guessed_start()
    }

    /// Notes what a line says, and gives the start if that leaves no doubt.
    fn examine(&mut self, text: &[u8], line: u64, offset: u64) -> Result<Option<Start>> {
        match Clue::of(text) {
            Clue::Header(format) => return Ok(Some(Start { format, line })),
            Clue::GollyScript => return Err(unsupported_kind("a Golly script")),
            Clue::GameLine if self.other_kind.is_some() => return Err(unsupported_family(text)),
            Clue::LooksLikeCells(format) => self.note_cells(Start { format, line }, offset),
            Clue::OtherKind(kind) => self.other_kind = self.other_kind.or(Some(kind)),
            Clue::PlaintextComment => self.has_plaintext_comment = true,
            Clue::BlockPosition => self.first_block_line = self.first_block_line.or(Some(line)),
            Clue::Prose => self.note_prose(),
            Clue::GameLine | Clue::BlankOrComment => {}
        }
        Ok(None)
    }

    fn note_cells(&mut self, mut start: Start, offset: u64) {
        if let Some(guess) = &mut self.guess {
            guess.is_supported = true;
            return;
        }
        if start.format == TextFormat::Plaintext
            && let Some(line) = self.first_block_line
        {
            start.format = TextFormat::Life105;
            start.line = line;
        }
        self.guess = Some(Guess {
            start,
            offset,
            is_supported: false,
        });
    }

    /// One line that looks like cells in the middle of prose, such as "...", was prose too. RLE is
    /// excepted, since one line of it can be a whole pattern.
    fn note_prose(&mut self) {
        if let Some(guess) = &self.guess
            && self.has_prose
            && !guess.is_supported
            && guess.start.format != TextFormat::Rle
        {
            self.guess = None;
            self.first_block_line = None;
            self.has_plaintext_comment = false;
        }
        self.has_prose = true;
    }
}

fn unsupported_family(game_line: &[u8]) -> Error {
    const QUOTED_BYTES: usize = 40;
    let name = &game_line["#GAME ".len()..game_line.len().min(QUOTED_BYTES)];
    let family = decoded(name).replace("Rules table", "rule table");
    Error::unsupported(format!(
        "this is an MCell file of the {family} family, which is not supported"
    ))
}

#[cfg(test)]
mod tests {
    use super::TextFormat::{Life105, Life106, Plaintext, Rle};
    use super::*;
    use crate::formats::input::Input;
    use crate::formats::options::ReadOptions;
    use crate::life::Budget;

    fn start_of(text: &str) -> Result<(TextFormat, u64)> {
        let options = ReadOptions::within(&Budget::unlimited());
        let mut lines = Lines::open(&Input::bytes("test", text), &options)?;
        recognise(&mut lines).map(|start| (start.format, start.line))
    }

    #[test]
    fn a_header_overrules_a_guess() {
        assert_eq!(start_of("1 2\n3 4"), Ok((Life106, 1)));
        assert_eq!(start_of("1 2\n3 4\nx = 3, y = 1\n3o!"), Ok((Rle, 3)));
    }

    #[test]
    fn one_row_of_dots_in_the_middle_of_prose_is_prose() {
        assert_eq!(
            start_of("Well\n...\nhere it is\n.O\nOO"),
            Ok((Plaintext, 4))
        );
    }

    #[test]
    fn rows_after_a_block_position_start_at_that_position() {
        assert_eq!(start_of("#D A note\n#P 1 1\n**"), Ok((Life105, 2)));
    }

    #[test]
    fn plaintext_comments_alone_are_an_empty_pattern() {
        assert_eq!(start_of("!Name: Nothing"), Ok((Plaintext, 2)));
    }

    #[test]
    fn another_kind_of_file_is_refused_by_name() {
        for (text, name) in [
            ("#MCell 4.20\n#GAME Generations", "Generations family"),
            ("@RULE Wires", "a rule table"),
            ("import golly as g", "a Golly script"),
        ] {
            let message = start_of(text).unwrap_err().to_string();
            assert!(message.contains(name), "{message}");
        }
    }
}
