//! An input as lines of text, whatever its compression, encoding and line ends.

use super::forum::without_forum_marks;
use crate::formats::input::{Input, is_bad_data};
use crate::formats::options::ReadOptions;
use crate::formats::signature::{GZIP_MAGIC, SAMPLE_BYTES, refuse_binary, utf16_encoding};
use crate::life::{Budget, Error, Progress, Reservation, Result};
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A longer line comes in pieces of about this size.
const PIECE_BYTES: usize = 1 << 16;

/// A line, or one piece of a long line.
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
    line_number: u64,
    continues: bool,
}

/// Gives the lines in order. Until `rewind` it records them, so that the start of a file can be
/// looked at, and then parsed, without unpacking it twice.
pub struct Lines {
    splitter: Splitter,
    /// The last piece given.
    current: Piece,
    is_recording: bool,
    recorded: VecDeque<Piece>,
    recorded_memory: Reservation,
}

impl Lines {
    pub fn open(input: &Input, options: &ReadOptions) -> Result<Self> {
        let what = "the start of the file";
        Ok(Self {
            splitter: Splitter::open(input, options)?,
            current: Piece::default(),
            is_recording: true,
            recorded: VecDeque::new(),
            recorded_memory: options.budget.empty_reservation(what),
        })
    }

    /// Goes back to the first line. It can be done only once.
    pub fn rewind(&mut self) {
        debug_assert!(self.is_recording);
        self.is_recording = false;
        self.current.line_number = 0;
    }

    /// The number of the last line given, counting from 1.
    pub fn number(&self) -> u64 {
        self.current.line_number
    }

    /// How much text has been unpacked and split so far.
    pub fn text_bytes(&self) -> u64 {
        self.splitter.text_bytes
    }

    /// Puts the present line's number in an error.
    pub fn locate(&self, error: Error) -> Error {
        if error.is_cancelled() {
            return error;
        }
        error.on_line(self.number().max(1))
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>> {
        let has_more = self.advance()?;
        if !has_more {
            return Ok(None);
        }
        let raw = self.current.text.as_slice();
        let continues = self.current.continues;
        let text = if continues {
            raw
        } else {
            without_forum_marks(raw)
        };
        Ok(Some(Line {
            text,
            indent: raw.len() - raw.trim_ascii_start().len(),
            continues,
        }))
    }

    /// Makes the next piece the current one, and says whether there was one.
    fn advance(&mut self) -> Result<bool> {
        if !self.is_recording && !self.recorded.is_empty() {
            self.replay_piece()?;
            return Ok(true);
        }
        let has_more = self.splitter.read_piece(&mut self.current)?;
        if has_more && self.is_recording {
            self.record_piece()?;
        }
        Ok(has_more)
    }

    fn record_piece(&mut self) -> Result<()> {
        let bytes = self.recorded_memory.bytes() + self.current.memory();
        self.recorded_memory.resize(bytes)?;
        self.recorded.push_back(self.current.clone());
        Ok(())
    }

    fn replay_piece(&mut self) -> Result<()> {
        self.current = self.recorded.pop_front().unwrap_or_default();
        let bytes = self.recorded_memory.bytes() - self.current.memory();
        self.recorded_memory.resize(bytes)
    }

    /// Reads to the end, where a gzip file has its checksum.
    pub fn skip_rest(&mut self) -> Result<()> {
        loop {
            let has_more = self.splitter.read_piece(&mut self.current)?;
            if !has_more {
                return Ok(());
            }
        }
    }
}

impl Piece {
    fn memory(&self) -> u64 {
        (size_of::<Self>() + self.text.len()) as u64
    }
}

/// Cuts text at LF, CR or CR LF.
struct Splitter {
    reader: BufReader<Box<dyn Read>>,
    monitor: Monitor,
    lines_read: u64,
    text_bytes: u64,
    /// The last piece stopped short of its line's end.
    is_in_long_line: bool,
    /// The last byte was a CR, so an LF that comes next is part of the same line end.
    is_after_carriage_return: bool,
}

impl Splitter {
    fn open(input: &Input, options: &ReadOptions) -> Result<Self> {
        let monitor = Monitor {
            file_bytes_read: Arc::default(),
            file_length: input.remaining(),
            budget: options.budget.clone(),
            progress: options.progress.clone(),
        };
        let mut bytes: Box<dyn Read> = Box::new(CountingReader {
            input: input.clone(),
            bytes_read: monitor.file_bytes_read.clone(),
        });
        if input.peek(GZIP_MAGIC.len() as u64)? == GZIP_MAGIC {
            bytes = Box::new(flate2::read::MultiGzDecoder::new(bytes));
        }
        Ok(Self {
            reader: BufReader::with_capacity(PIECE_BYTES, as_text(bytes)?),
            monitor,
            lines_read: 0,
            text_bytes: 0,
            is_in_long_line: false,
            is_after_carriage_return: false,
        })
    }

    /// Fills `piece` with the next line or part of one, and says whether there was any.
    fn read_piece(&mut self, piece: &mut Piece) -> Result<bool> {
        let continues = std::mem::take(&mut self.is_in_long_line);
        piece.text.clear();
        loop {
            match self.append_from_buffer(&mut piece.text)? {
                Reached::TextEnd if piece.text.is_empty() => return Ok(false),
                Reached::TextEnd | Reached::LineEnd => break,
                Reached::BufferLimit if piece.text.len() >= PIECE_BYTES => {
                    self.is_in_long_line = true;
                    break;
                }
                Reached::BufferLimit => {}
            }
        }
        if !continues {
            self.lines_read += 1;
        }
        piece.line_number = self.lines_read;
        piece.continues = continues;
        Ok(true)
    }

    /// Moves what the buffer has of the present line to `text`. The line end is consumed too.
    #[inline]
    fn append_from_buffer(&mut self, text: &mut Vec<u8>) -> Result<Reached> {
        if self.reader.buffer().is_empty() {
            self.monitor.check(self.text_bytes)?;
        }
        let buffer = self.reader.fill_buf().map_err(read_error)?;
        if buffer.is_empty() {
            return Ok(Reached::TextEnd);
        }
        let start = usize::from(self.is_after_carriage_return && buffer[0] == b'\n');
        let rest = &buffer[start..];
        let line_end = memchr::memchr2(b'\n', b'\r', rest);
        text.extend_from_slice(&rest[..line_end.unwrap_or(rest.len())]);
        self.is_after_carriage_return = line_end.is_some_and(|end| rest[end] == b'\r');
        let (consumed, reached) = match line_end {
            Some(end) => (start + end + 1, Reached::LineEnd),
            None => (buffer.len(), Reached::BufferLimit),
        };
        self.reader.consume(consumed);
        self.text_bytes += consumed as u64;
        Ok(reached)
    }
}

enum Reached {
    LineEnd,
    TextEnd,
    BufferLimit,
}

/// Refuses binary data, turns UTF-16 into UTF-8 and drops a byte order mark. Other bytes pass.
fn as_text(mut bytes: Box<dyn Read>) -> Result<Box<dyn Read>> {
    let mut start = Vec::new();
    let mut sample = bytes.by_ref().take(SAMPLE_BYTES);
    sample.read_to_end(&mut start).map_err(read_error)?;
    refuse_binary(&start)?;
    let decoder = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(utf16_encoding(&start))
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Cursor::new(start).chain(bytes));
    Ok(Box::new(decoder))
}

fn read_error(error: io::Error) -> Error {
    if is_bad_data(&error) {
        return Error::invalid(format!("the gzip data is damaged or cut short ({error})"));
    }
    error.into()
}

/// Shares how far the file has been read, which the decoders round it would hide.
struct CountingReader {
    input: Input,
    bytes_read: Arc<AtomicU64>,
}

impl Read for CountingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.bytes_read.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

/// Reports progress, and stops a read that is cancelled or is unpacking a gzip bomb.
struct Monitor {
    file_bytes_read: Arc<AtomicU64>,
    file_length: u64,
    budget: Budget,
    progress: Progress,
}

impl Monitor {
    /// Real patterns shrink far less than this.
    const BOMB_RATIO: u64 = 100;
    /// After this much text, the ratio so far tells how large the whole is.
    const BOMB_SAMPLE_BYTES: u64 = 8 << 20;

    fn check(&self, text_bytes: u64) -> Result<()> {
        let file_bytes = self.file_bytes_read.load(Relaxed).max(1);
        self.progress
            .report(file_bytes as f64, self.file_length as f64);
        let ratio = text_bytes / file_bytes;
        if text_bytes > Self::BOMB_SAMPLE_BYTES && ratio >= Self::BOMB_RATIO {
            let unpacked = ratio.saturating_mul(self.file_length);
            self.budget.check(unpacked, "unpacked, the file")?;
        }
        self.progress.check()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(text: &str, budget: &Budget) -> Lines {
        Lines::open(&Input::bytes("test", text), &ReadOptions::within(budget)).unwrap()
    }

    fn rest_of(lines: &mut Lines) -> Vec<String> {
        let mut texts = Vec::new();
        while let Some(line) = lines.next().unwrap() {
            texts.push(String::from_utf8(line.text.to_vec()).unwrap());
        }
        texts
    }

    #[test]
    fn each_kind_of_line_end_ends_one_line() {
        let mut lines = open("a\r\nb\rc\n\r\nd", &Budget::unlimited());
        assert_eq!(rest_of(&mut lines), ["a", "b", "c", "", "d"]);
    }

    #[test]
    fn a_long_line_comes_in_pieces_under_one_number() {
        let long = "o".repeat(3 * PIECE_BYTES);
        let mut lines = open(&long, &Budget::unlimited());
        let pieces = rest_of(&mut lines);
        assert!(pieces.len() > 1);
        assert_eq!(pieces.concat(), long);
        assert_eq!(lines.number(), 1);
    }

    #[test]
    fn recorded_lines_are_reserved_until_they_are_given_again() {
        let budget = Budget::new(1000);
        let mut lines = open("a\nb\nc", &budget);
        lines.next().unwrap();
        lines.next().unwrap();
        assert!(budget.used() > 0);
        lines.rewind();
        assert_eq!(rest_of(&mut lines), ["a", "b", "c"]);
        assert_eq!(budget.used(), 0);
    }
}
