//! Tells the text formats apart by their content, and finds where the pattern starts amid prose.

use super::encoding::decoded;
use super::lines::Lines;
use super::{life106, plaintext, rle};
use crate::life::{Error, Result};

/// The most text and lines that may come before the pattern.
const LONGEST_PREAMBLE: u64 = 8 << 20;
const MOST_PREAMBLE_LINES: u64 = 200_000;
/// How far past something that only looks like cells a proper header is still sought.
const LOOKAHEAD: u64 = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    Rle,
    Plaintext,
    Life105,
    Life106,
    Macrocell,
}

/// The format and the number of the line where its reader starts. The lines are rewound.
pub fn recognise(lines: &mut Lines) -> Result<(TextFormat, u64)> {
    let mut search = Search::default();
    let found = loop {
        let (number, position) = (lines.number() + 1, lines.text_bytes());
        if position
            > search
                .guessed_at
                .map_or(LONGEST_PREAMBLE, |at| at + LOOKAHEAD)
            || number > MOST_PREAMBLE_LINES
        {
            break search.guess;
        }
        match lines.next()? {
            None => {
                break search
                    .guess
                    .or(search.empty_pattern.map(|format| (format, number)));
            }
            Some(line) if line.continues => {}
            Some(line) => {
                if let Some(format) = search.look_at(line.text, number, position)? {
                    break Some((format, number));
                }
            }
        }
    };
    let blank = lines.text_bytes() == 0;
    lines.rewind();
    found.ok_or_else(|| match search.other_kind {
        _ if blank => Error::invalid("the file is empty"),
        Some(kind) => Error::unsupported(format!("this is {kind}, which is not supported as a pattern")),
        None => Error::invalid("no pattern was found in it; lifeboard reads RLE, plaintext (.cells), Life 1.05 and 1.06, macrocell and its own snapshots"),
    })
}

#[derive(Default)]
struct Search {
    /// The first line that looks like cells.
    guess: Option<(TextFormat, u64)>,
    guessed_at: Option<u64>,
    /// The first `#P` line, which makes rows of cells Life 1.05.
    first_block: Option<u64>,
    /// What a file of nothing but these comments is.
    empty_pattern: Option<TextFormat>,
    other_kind: Option<&'static str>,
    prose_lines: u64,
    rows_guessed: u64,
}

impl Search {
    /// Gives a format if the line leaves no doubt.
    fn look_at(&mut self, text: &[u8], number: u64, position: u64) -> Result<Option<TextFormat>> {
        let start = decoded(&text[..text.len().min(200)]).to_lowercase();
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| start.starts_with(prefix));
        let looks_like = match () {
            () if starts(&["[m2]"]) => return Ok(Some(TextFormat::Macrocell)),
            () if starts(&["#life 1.06"]) => return Ok(Some(TextFormat::Life106)),
            () if starts(&["#life 1.05"]) => return Ok(Some(TextFormat::Life105)),
            () if rle::header_in(text).is_some() => return Ok(Some(TextFormat::Rle)),
            () if starts(&["#game "]) && self.other_kind.is_some() => {
                let family =
                    decoded(&text[6..text.len().min(40)]).replace("Rules table", "rule table");
                return Err(Error::unsupported(format!(
                    "this is an MCell file of the {family} family, which is not supported"
                )));
            }
            () if starts(&["#mcell"]) => return Ok(self.other("an MCell file")),
            () if starts(&["@rule", "@table", "@tree"]) => return Ok(self.other("a rule table")),
            () if starts(&["<!doctype", "<html"]) => return Ok(self.other("a web page")),
            () if starts(&["local ", "import ", "from "]) && start.contains("golly") => {
                return Err(Error::unsupported(
                    "this is a Golly script, which is not supported as a pattern",
                ));
            }
            () if text == b"!" && self.guess.is_none() => {
                self.empty_pattern = Some(TextFormat::Plaintext);
                return Ok(None);
            }
            () if starts(&["!name"]) => {
                self.empty_pattern = Some(TextFormat::Plaintext);
                return Ok(None);
            }
            () if starts(&["#p"]) && self.guess.is_none() => {
                self.first_block.get_or_insert(number);
                return Ok(None);
            }
            () if text.is_empty() || starts(&["#", "!"]) => return Ok(None),
            () if plaintext::is_row(text) => TextFormat::Plaintext,
            () if life106::cell_of(text).is_some() => TextFormat::Life106,
            () if rle::is_data(text) => TextFormat::Rle,
            // Cells with a slip in them go to the reader, which names it. As prose they would be lost.
            () if is_nearly(&start, ".o*0-_…", "o*0") => TextFormat::Plaintext,
            () if is_nearly(&start, "0123456789bo$!", "$") => TextFormat::Rle,
            () => {
                // One line that looks like cells and is followed by prose, such as "...", was prose too.
                if self.rows_guessed == 1
                    && self.guess.is_some_and(|guess| guess.0 != TextFormat::Rle)
                    && self.prose_lines > 0
                {
                    *self = Self {
                        other_kind: self.other_kind,
                        ..Self::default()
                    };
                }
                self.prose_lines += 1;
                return Ok(None);
            }
        };
        let in_blocks = self
            .first_block
            .filter(|_| looks_like == TextFormat::Plaintext);
        self.guess.get_or_insert(
            in_blocks.map_or((looks_like, number), |first| (TextFormat::Life105, first)),
        );
        self.guessed_at.get_or_insert(position);
        self.rows_guessed += 1;
        Ok(None)
    }

    fn other(&mut self, kind: &'static str) -> Option<TextFormat> {
        self.other_kind.get_or_insert(kind);
        None
    }
}

/// Whether a line's first word is mostly of an alphabet, and has one of its telling letters.
fn is_nearly(line: &str, alphabet: &str, telling: &str) -> bool {
    let word = line.split(' ').next().unwrap_or_default();
    let (all, known) = (
        word.chars().count(),
        word.chars()
            .filter(|&letter| alphabet.contains(letter))
            .count(),
    );
    all > 1
        && known * 5 > all * 4
        && word.contains(|letter| telling.contains(letter))
        && !word.starts_with('$')
}
