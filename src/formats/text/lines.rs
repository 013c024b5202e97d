//! An input as lines of text, whatever its compression, its line ends and the marks round them.

use super::forum;
use super::viewer_script::{ScriptPart, ViewerScript};
use crate::formats::input::{Input, is_bad_data};
use crate::formats::reader::ReadOptions;
use crate::formats::signature::{GZIP_MAGIC, SAMPLE_BYTES, as_text, is_binary, refuse_foreign};
use crate::life::{Error, Reservation, Result};
use flate2::read::MultiGzDecoder;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

/// Only the part of a line beyond this length is charged to the budget.
const BUFFER_BYTES: usize = 1 << 16;

/// A line, or what stands between two of its code tags.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextLine<'a> {
    pub text: &'a str,
    /// The text with its indent.
    pub indented: &'a str,
    /// Counted from 1, as an editor shows it.
    pub number: u64,
    /// How many `TextLine`s came before this one.
    pub index: u64,
    /// A tag or a quote mark was taken off its start.
    pub follows_mark: bool,
    /// The line holds tags and nothing else.
    pub is_fence: bool,
    pub script: ScriptPart,
}

impl TextLine<'_> {
    pub fn indent(&self) -> &str {
        &self.indented[..self.indented.len() - self.indented.trim_ascii_start().len()]
    }

    /// Refuses a row that is not in line with the first, whose indent is kept in `first`.
    pub fn check_indent(&self, first: &mut Option<usize>) -> Result<()> {
        let indent = self.indent().len();
        if !self.follows_mark && indent != *first.get_or_insert(indent) {
            return Err(Error::invalid(
                "the rows are indented unevenly, so it is not clear where this one starts",
            ));
        }
        Ok(())
    }
}

pub struct Lines {
    reader: BufReader<Box<dyn Read>>,
    /// The text up to the last LF that was read. Lines that end in CR alone are all in here.
    buffer: String,
    memory: Reservation,
    /// The buffer is printable ASCII, with nothing that could begin a tag or a quote mark.
    is_plain: bool,
    /// Where in the buffer the next line starts, if one does.
    next_line: Option<usize>,
    /// What is still to be given of the present line.
    rest_of_line: Range<usize>,
    number: u64,
    given: u64,
    script: ViewerScript,
    /// The first line with bytes that are not UTF-8.
    pub first_garbled: Option<u64>,
}

impl Lines {
    pub fn open(input: &Input, options: &ReadOptions) -> Result<Self> {
        let mut start = Vec::new();
        let mut sample = Unpacker::new(input, options)?.take(SAMPLE_BYTES);
        sample.read_to_end(&mut start).map_err(read_error)?;
        refuse_foreign(&start)?;
        if is_binary(&start) {
            return Err(Error::invalid("this is a binary file, not a pattern"));
        }
        let text = as_text(Unpacker::new(input, options)?);
        Ok(Self {
            reader: BufReader::with_capacity(BUFFER_BYTES, Box::new(text)),
            buffer: String::new(),
            memory: options.budget.empty_reservation("one line of the file"),
            is_plain: true,
            next_line: None,
            rest_of_line: 0..0,
            number: 0,
            given: 0,
            script: ViewerScript::default(),
            first_garbled: None,
        })
    }

    pub fn next(&mut self) -> Result<Option<TextLine<'_>>> {
        if self.rest_of_line.is_empty() {
            let has_more = self.begin_line()?;
            if !has_more {
                return Ok(None);
            }
        }
        let rest = &self.buffer[self.rest_of_line.clone()];
        let segment = if self.is_plain {
            forum::Segment::whole(rest)
        } else {
            forum::first_segment(rest)
        };
        self.rest_of_line.start += segment.consumed;
        self.given += 1;
        let mut indented = segment.text.trim_ascii_end();
        if is_empty_row(indented) {
            indented = "";
        }
        let text = indented.trim_ascii_start();
        let script = if self.script.is_open() || (!self.is_plain && text.contains("[[")) {
            self.script.scan(text)
        } else {
            ScriptPart::default()
        };
        Ok(Some(TextLine {
            text,
            script,
            indented,
            number: self.number,
            index: self.given - 1,
            follows_mark: segment.follows_mark,
            is_fence: segment.is_fence,
        }))
    }

    /// Moves to the next line, and says whether there is one.
    fn begin_line(&mut self) -> Result<bool> {
        if self.next_line.is_none() {
            self.fill_buffer()?;
        }
        let Some(start) = self.next_line.take() else {
            return Ok(false);
        };
        self.number += 1;
        self.rest_of_line = start..self.buffer.len();
        if self.is_plain {
            return Ok(true);
        }
        if let Some(length) = self.buffer[start..].find('\r') {
            self.rest_of_line.end = start + length;
            self.next_line = Some(start + length + 1);
        }
        if self.buffer[self.rest_of_line.clone()].contains(char::REPLACEMENT_CHARACTER) {
            self.first_garbled.get_or_insert(self.number);
        }
        Ok(true)
    }

    fn fill_buffer(&mut self) -> Result<()> {
        self.buffer.clear();
        let longest = self.memory.room().saturating_add(BUFFER_BYTES as u64);
        let mut limited = self.reader.by_ref().take(longest);
        let outcome = limited.read_line(&mut self.buffer);
        if limited.limit() == 0 {
            self.memory.check_room(longest)?;
        }
        if outcome.map_err(read_error)? == 0 {
            return Ok(());
        }
        if self.buffer.len() > BUFFER_BYTES {
            self.buffer.shrink_to_fit();
            let charged = self.buffer.len() - BUFFER_BYTES;
            self.memory.resize(charged as u64)?;
        }

        let length = self.buffer.trim_ascii_end().len();
        let bytes = self.buffer[..length].bytes();
        self.is_plain = bytes.fold(true, |all, byte| all & is_plain(byte));
        if !self.is_plain {
            self.buffer.retain(|symbol| !is_invisible(symbol));
        }
        if !self.is_plain && self.buffer.contains(is_unusual_space) {
            self.buffer = self.buffer.replace(is_unusual_space, " ");
        }
        let length = self.buffer.trim_end_matches(['\n', '\r']).len();
        self.buffer.truncate(length);
        self.next_line = Some(0);
        Ok(())
    }
}

/// The start of some text, to be quoted in a message.
pub fn excerpt(text: &str) -> String {
    const LENGTH: usize = 20;
    text.chars().take(LENGTH).collect()
}

pub fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

#[inline]
fn is_plain(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte) & !forum::may_be_in_mark(byte)
}

/// A spreadsheet saves an empty line with its separators.
#[inline]
fn is_empty_row(text: &str) -> bool {
    text.bytes().all(|byte| byte == b',' || byte == b';')
}

/// The invisible characters that editors, web pages and DOS leave in text.
fn is_invisible(symbol: char) -> bool {
    matches!(
        symbol,
        '\0' | '\x1a' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}' | '\u{feff}'
    )
}

fn is_unusual_space(symbol: char) -> bool {
    symbol.is_whitespace() && !symbol.is_ascii()
}

fn read_error(error: io::Error) -> Error {
    if is_bad_data(&error) {
        return Error::invalid(format!("the gzip data is damaged or cut short ({error})"));
    }
    error.into()
}

enum Packing {
    Plain(Input),
    Gzip(Box<MultiGzDecoder<Input>>),
}

/// Takes the gzip off a file, if it has any. It reports progress, and stops a read that is
/// cancelled or is unpacking a gzip bomb.
struct Unpacker {
    source: Packing,
    file_length: u64,
    unpacked: u64,
    options: ReadOptions,
}

impl Unpacker {
    /// Real patterns shrink far less than this.
    const BOMB_RATIO: u64 = 100;
    /// After this much text, the ratio so far tells how large the whole is.
    const BOMB_SAMPLE_BYTES: u64 = 8 << 20;

    pub fn new(input: &Input, options: &ReadOptions) -> Result<Self> {
        let source = if input.peek(GZIP_MAGIC.len() as u64)? == GZIP_MAGIC {
            Packing::Gzip(Box::new(MultiGzDecoder::new(input.clone())))
        } else {
            Packing::Plain(input.clone())
        };
        Ok(Self {
            source,
            file_length: input.remaining(),
            unpacked: 0,
            options: options.clone(),
        })
    }

    fn check(&self) -> Result<()> {
        let remaining = match &self.source {
            Packing::Plain(input) => input.remaining(),
            Packing::Gzip(decoder) => decoder.get_ref().remaining(),
        };
        let file_bytes = (self.file_length - remaining).max(1);
        let ReadOptions {
            budget, progress, ..
        } = &self.options;
        progress.report(file_bytes as f64, self.file_length as f64);
        let ratio = self.unpacked / file_bytes;
        if self.unpacked > Self::BOMB_SAMPLE_BYTES && ratio >= Self::BOMB_RATIO {
            budget.check(ratio.saturating_mul(self.file_length), "unpacked, the file")?;
        }
        progress.check()
    }
}

impl Read for Unpacker {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.check().map_err(io::Error::other)?;
        let count = match &mut self.source {
            Packing::Plain(input) => input.read(buffer)?,
            Packing::Gzip(decoder) => decoder.read(buffer)?,
        };
        self.unpacked += count as u64;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Budget, ErrorKind};

    fn lines_of(text: &str, budget: u64) -> Result<Vec<String>> {
        let options = ReadOptions::within(&Budget::new(budget));
        let mut lines = Lines::open(&Input::bytes("test", text), &options)?;
        let mut texts = Vec::new();
        while let Some(line) = lines.next()? {
            texts.push(format!("{}{}", line.number, line.text));
        }
        Ok(texts)
    }

    #[test]
    fn each_kind_of_line_end_ends_one_line() {
        let found = lines_of("a\r\nb\r\rc\n\r\nd", 0).unwrap();
        assert_eq!(found, ["1a", "2b", "3", "4c", "5", "6d"]);
    }

    #[test]
    fn the_segments_between_tags_share_their_lines_number() {
        let found = lines_of("a [code]b[/code] c\nd", 0).unwrap();
        assert_eq!(found, ["1a", "1b", "1c", "2d"]);
    }

    #[test]
    fn a_long_line_must_fit_the_budget() {
        let long = "o".repeat(3 * BUFFER_BYTES);
        assert!(lines_of(&long, 3 * BUFFER_BYTES as u64).is_ok());
        let error = lines_of(&long, BUFFER_BYTES as u64).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge);
    }
}
