//! An input as lines of text, whatever its compression, encoding and line ends.

use super::encoding::{GZIP_MAGIC, refuse_binary, utf16};
use super::forum::without_forum_marks;
use super::{Input, ReadOptions};
use crate::life::{Budget, Error, ErrorKind, Progress, Result};
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A longer line comes in pieces of about this size.
const PIECE_BYTES: usize = 1 << 16;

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
    budget: Budget,
    progress: Progress,
}

struct Counted(Input, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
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
            budget: options.budget.clone(),
            progress: options.progress.clone(),
        };
        let mut bytes: Box<dyn Read> = Box::new(Counted(input.clone(), gauge.stored_bytes.clone()));
        if input.peek(2)? == GZIP_MAGIC {
            bytes = Box::new(flate2::read::MultiGzDecoder::new(bytes));
        }
        let mut start = Vec::new();
        bytes
            .by_ref()
            .take(4096)
            .read_to_end(&mut start)
            .map_err(read_error)?;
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
            error.on_line(self.number().max(1))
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
        let Piece {
            text, continues, ..
        } = &self.current;
        let indent = text.len() - text.trim_ascii_start().len();
        Ok(Some(Line {
            indent,
            text: if *continues {
                text
            } else {
                without_forum_marks(text)
            },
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
            let skipped = usize::from(
                std::mem::take(&mut self.after_carriage_return) && buffer.first() == Some(&b'\n'),
            );
            if buffer.is_empty() && self.current.text.is_empty() {
                return Ok(false);
            }
            let end = memchr::memchr2(b'\n', b'\r', &buffer[skipped..]).map(|end| end + skipped);
            self.current
                .text
                .extend_from_slice(&buffer[skipped..end.unwrap_or(buffer.len())]);
            self.after_carriage_return = end.is_some_and(|end| buffer[end] == b'\r');
            let (ended, used) = (
                end.is_some() || buffer.is_empty(),
                end.map_or(buffer.len(), |end| end + 1),
            );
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
        self.progress.report(stored as f64, self.length as f64);
        // The start of a gzip bomb tells how large the whole is. Real patterns shrink far less.
        let ratio = text_bytes / stored;
        if text_bytes > 8 << 20 && ratio >= 100 {
            self.budget
                .check(ratio.saturating_mul(self.length), "unpacked, the file")?;
        }
        self.progress.check()
    }
}
