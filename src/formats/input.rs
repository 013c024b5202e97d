//! Bytes that can be read more than once: a file, standard input or text in memory.

use super::encoding::{is_packed, refuse_binary};
use crate::life::{Error, Result};
use parking_lot::Mutex;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

/// A clone reads on from the same place, by itself. A file stays open, so it is still the same file
/// after its name has been given to another.
#[derive(Clone)]
pub struct Input {
    name: Arc<str>,
    source: Arc<Mutex<dyn Source>>,
    range: Range<u64>,
}

impl Input {
    pub fn file(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let open = || {
            let file = File::open(path)?;
            match file.metadata()? {
                about if about.is_dir() => {
                    Err(Error::invalid("this is a folder, not a pattern file"))
                }
                about if about.is_file() => Ok(Self {
                    name: name.as_str().into(),
                    range: 0..about.len(),
                    source: Arc::new(Mutex::new(file)),
                }),
                _ => Self::stream(&name, file),
            }
        };
        open().map_err(|error| error.at(&name))
    }

    /// Keeps a stream: in memory if it is short, else in a temporary file.
    pub fn stream(name: &str, mut stream: impl Read) -> Result<Self> {
        let mut kept = tempfile::spooled_tempfile(32 << 20);
        let mut length = io::copy(&mut stream.by_ref().take(4096), &mut kept)?;
        let mut start = Vec::new();
        kept.rewind()?;
        kept.read_to_end(&mut start)?;
        // Plainly no pattern, and perhaps endless: its start is enough to refuse it by.
        if refuse_binary(&start).is_ok() || is_packed(&start) {
            length += io::copy(&mut stream, &mut kept)?;
        }
        Ok(Self {
            name: name.into(),
            range: 0..length,
            source: Arc::new(Mutex::new(kept)),
        })
    }

    pub fn bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self {
            name: name.into(),
            range: 0..bytes.len() as u64,
            source: Arc::new(Mutex::new(Cursor::new(bytes))),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The bytes that are left to read.
    pub fn remaining(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Takes the next `length` bytes as an input of their own.
    pub fn split_off(&mut self, length: u64) -> Self {
        let start = self.range.start;
        self.range.start += length.min(self.remaining());
        Self {
            range: start..self.range.start,
            ..self.clone()
        }
    }

    pub fn peek(&self, length: u64) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        self.clone().take(length).read_to_end(&mut start)?;
        Ok(start)
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = buffer
            .len()
            .min(self.remaining().try_into().unwrap_or(usize::MAX));
        let mut source = self.source.lock();
        source.seek(SeekFrom::Start(self.range.start))?;
        let count = source.read(&mut buffer[..wanted])?;
        self.range.start += count as u64;
        Ok(count)
    }
}
