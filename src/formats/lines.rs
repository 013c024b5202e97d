//! An input as lines of text, whatever its compression, encoding and line ends.

use super::{Input, ReadOptions, snapshot};
use crate::life::{Control, Error, ErrorKind, Result};
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A longer line comes in pieces of about this size.
const PIECE_BYTES: usize = 1 << 16;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub struct Line<'a> {
    pub text: &'a [u8],
    /// The spaces that were taken off its start.
    pub indent: usize,
    /// It is a further piece of the line before.
    pub continues: bool,
}

#[derive(Clone, Default)]
struct Piece {
    text: Vec<u8>,
    number: u64,
    continues: bool,
}

pub struct Lines {
    reader: BufReader<Box<dyn Read>>,
    current: Piece,
    /// Pieces that were read ahead, while `recording`, and are to be given again.
    recorded: VecDeque<Piece>,
    recording: bool,
    lines_read: u64,
    in_long_line: bool,
    after_carriage_return: bool,
    text_bytes: u64,
    gauge: Gauge,
}

/// Watches how much of the file has gone by.
struct Gauge {
    stored_bytes: Arc<AtomicU64>,
    length: u64,
    budget: u64,
    control: Control,
}

struct Counted(Input, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

pub fn is_packed(start: &[u8]) -> bool {
    start.starts_with(&GZIP_MAGIC) || start.starts_with(snapshot::MAGIC)
}

fn utf16(start: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => Some(encoding_rs::UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => Some(encoding_rs::UTF_16BE),
        _ => None,
    }
}

pub fn refuse_binary(start: &[u8]) -> Result<()> {
    let what = match start {
        [b'P', b'K', 3, 4, ..] => "a zip archive, which is not supported; unpack it and open a pattern from inside",
        [0x89, b'P', b'N', b'G', ..] | [b'G', b'I', b'F', b'8', ..] | [0xff, 0xd8, 0xff, ..] => {
            "an image, which is not supported as a pattern"
        }
        _ if is_packed(start) => "packed twice, which is not supported; unpack it once with gunzip",
        _ if utf16(start).is_none() && start.iter().filter(|&&byte| byte == 0).count() * 1000 > start.len() => {
            return Err(Error::invalid("this is a binary file, not a pattern"));
        }
        _ => return Ok(()),
    };
    Err(Error::unsupported(format!("this is {what}")))
}

fn read_error(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof | io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
            Error::invalid(format!("the gzip data is damaged or cut short ({error})"))
        }
        _ => error.into(),
    }
}

impl Lines {
    pub fn open(input: &Input, options: &ReadOptions) -> Result<Self> {
        let gauge = Gauge {
            stored_bytes: Arc::default(),
            length: input.remaining(),
            budget: options.budget,
            control: options.control.clone(),
        };
        let mut bytes: Box<dyn Read> = Box::new(Counted(input.clone(), gauge.stored_bytes.clone()));
        if input.peek(2)? == GZIP_MAGIC {
            bytes = Box::new(flate2::read::MultiGzDecoder::new(bytes));
        }
        let mut start = Vec::new();
        bytes.by_ref().take(4096).read_to_end(&mut start).map_err(read_error)?;
        refuse_binary(&start)?;
        let encoding = utf16(&start);
        let decoder = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(Cursor::new(start).chain(bytes));
        Ok(Self {
            reader: BufReader::with_capacity(PIECE_BYTES, Box::new(decoder)),
            current: Piece::default(),
            recorded: VecDeque::new(),
            recording: true,
            lines_read: 0,
            in_long_line: false,
            after_carriage_return: false,
            text_bytes: 0,
            gauge,
        })
    }

    /// Goes back to the first line, once.
    pub fn rewind(&mut self) {
        (self.recording, self.current.number) = (false, 0);
    }

    /// The number of the last line given.
    pub fn number(&self) -> u64 {
        self.current.number
    }

    pub fn text_bytes(&self) -> u64 {
        self.text_bytes
    }

    pub fn locate(&self, error: Error) -> Error {
        if error.kind() == ErrorKind::Cancelled {
            error
        } else {
            error.at(format_args!("line {}", self.number().max(1)))
        }
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>> {
        if let Some(piece) = self.recorded.pop_front_if(|_| !self.recording) {
            self.current = piece;
        } else if !self.read_piece()? {
            return Ok(None);
        } else if self.recording {
            self.recorded.push_back(self.current.clone());
        }
        let Piece { text, continues, .. } = &self.current;
        let indent = text.len() - text.trim_ascii_start().len();
        Ok(Some(Line {
            indent,
            text: if *continues { text } else { without_forum_marks(text) },
            continues: *continues,
        }))
    }

    /// Reads to the end, where a gzip file has its checksum.
    pub fn skip_rest(&mut self) -> Result<()> {
        while self.read_piece()? {}
        Ok(())
    }

    fn read_piece(&mut self) -> Result<bool> {
        let continues = std::mem::take(&mut self.in_long_line);
        self.current.text.clear();
        loop {
            if self.reader.buffer().is_empty() {
                self.gauge.check(self.text_bytes)?;
            }
            let buffer = self.reader.fill_buf().map_err(read_error)?;
            let skipped =
                usize::from(std::mem::take(&mut self.after_carriage_return) && buffer.first() == Some(&b'\n'));
            if buffer.is_empty() && self.current.text.is_empty() {
                return Ok(false);
            }
            let end = memchr::memchr2(b'\n', b'\r', &buffer[skipped..]).map(|end| end + skipped);
            self.current.text.extend_from_slice(&buffer[skipped..end.unwrap_or(buffer.len())]);
            self.after_carriage_return = end.is_some_and(|end| buffer[end] == b'\r');
            let (ended, used) = (end.is_some() || buffer.is_empty(), end.map_or(buffer.len(), |end| end + 1));
            self.reader.consume(used);
            self.text_bytes += used as u64;
            if ended || self.current.text.len() >= PIECE_BYTES {
                self.in_long_line = !ended;
                self.lines_read += u64::from(!continues);
                (self.current.number, self.current.continues) = (self.lines_read, continues);
                return Ok(true);
            }
        }
    }
}

impl Gauge {
    fn check(&self, text_bytes: u64) -> Result<()> {
        let stored = self.stored_bytes.load(Relaxed).max(1);
        self.control.report(stored as f64, self.length as f64);
        // The start of a gzip bomb tells how large the whole is. Real patterns shrink far less.
        let ratio = text_bytes / stored;
        if text_bytes > 8 << 20 && ratio >= 100 && ratio.saturating_mul(self.length) > self.budget {
            return Err(Error::over_budget("unpacked, the file", self.budget));
        }
        self.control.check()
    }
}

/// A line without its indent, quote marks, code tags and trailing space.
fn without_forum_marks(mut text: &[u8]) -> &[u8] {
    const MARKS: [&[u8]; 11] = [
        b"[code]",
        b"[/code]",
        b"<pre>",
        b"</pre>",
        b"<code>",
        b"</code>",
        b"```",
        b"Code: Select all",
        b">",
        b"\xc2\xa0",
        b"\x1a",
    ];
    text = text.trim_ascii();
    if text.first().is_some_and(u8::is_ascii_digit) && text.last().is_some_and(u8::is_ascii_alphanumeric) {
        return text;
    }
    // A tag may follow prose on the same line.
    if !matches!(text.first(), Some(b'#' | b'!'))
        && let Some(at) = memchr::memchr(b'[', text)
            .filter(|&at| text[at..].get(..6).is_some_and(|tag| tag.eq_ignore_ascii_case(b"[code]")))
    {
        text = &text[at..];
    }
    while let Some(mark) =
        MARKS.iter().find(|mark| text.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark)))
    {
        text = text[mark.len()..].trim_ascii_start();
    }
    let closing = MARKS[..7]
        .iter()
        .find(|mark| text.len() >= mark.len() && text[text.len() - mark.len()..].eq_ignore_ascii_case(mark));
    closing
        .filter(|_| !matches!(text.first(), Some(b'#' | b'!')))
        .map_or(text, |mark| text[..text.len() - mark.len()].trim_ascii_end())
}

/// Text as UTF-8 if it is that, and else as Windows-1252, of which Latin-1 is a part.
pub fn decoded(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    std::str::from_utf8(bytes)
        .map_or_else(|_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0, Into::into)
}
