//! Bytes that can be read more than once: a file, standard input or text in memory.

use super::atomic_file::target_of;
use super::signature::{SAMPLE_BYTES, is_binary, is_known_binary};
use crate::host::{System, files};
use crate::life::{Error, Result};
use parking_lot::Mutex;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// A longer stream is kept in a temporary file.
const LONGEST_STREAM_IN_MEMORY: usize = 32 << 20;

trait ReadSeek: Read + Seek + Send {}
impl<T: Read + Seek + Send> ReadSeek for T {}

/// A clone starts at the same position, and then reads independently. A file stays open, so its
/// bytes can still be read after another file has replaced it.
#[derive(Clone)]
pub struct Input {
    name: Arc<str>,
    /// Where the file is, in a form that outlives a change of working directory.
    path: Option<Arc<Path>>,
    /// The zip archive that it was unpacked from.
    archive: Option<Arc<Input>>,
    source: Arc<Mutex<dyn ReadSeek>>,
    /// The offset in `source` at which this input begins.
    origin: u64,
    /// The part of the source that is left to read.
    range: Range<u64>,
}

impl Input {
    pub(super) fn new(name: &str, source: impl Read + Seek + Send + 'static, length: u64) -> Self {
        Self {
            name: name.into(),
            path: None,
            archive: None,
            source: Arc::new(Mutex::new(source)),
            origin: 0,
            range: 0..length,
        }
    }

    pub fn file(path: &Path) -> Result<Self> {
        Self::open(path).map_err(|error| error.in_file(path))
    }

    fn open(path: &Path) -> Result<Self> {
        // Windows would say only that access is denied.
        if path.is_dir() {
            return Err(Error::invalid("this is a folder, not a pattern file"));
        }
        let name = path.display().to_string();
        if System::CURRENT == System::Browser {
            return Ok(Self {
                path: Some(path.into()),
                ..Self::bytes(&name, files::read(path)?)
            });
        }
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_file() {
            Ok(Self {
                path: Some(target_of(path).into()),
                ..Self::new(&name, file, metadata.len())
            })
        } else {
            Self::stream(&name, file)
        }
    }

    /// On Unix, `path` is the file that the shell has redirected, if any.
    pub fn standard_input() -> Result<Self> {
        Ok(Self {
            path: Some(target_of(Path::new("/dev/stdin")).into()),
            ..Self::stream("standard input", io::stdin())?
        })
    }

    /// Keeps a stream: in memory if it is short, else in a temporary file.
    pub fn stream(name: &str, mut stream: impl Read) -> Result<Self> {
        let mut start = Vec::new();
        stream.by_ref().take(SAMPLE_BYTES).read_to_end(&mut start)?;
        let mut kept = tempfile::spooled_tempfile(LONGEST_STREAM_IN_MEMORY);
        let mut length = io::copy(&mut start.as_slice(), &mut kept)?;
        // Any other stream may be endless, and its start is enough to refuse it by.
        let may_be_pattern = is_known_binary(&start) || !is_binary(&start);
        if may_be_pattern {
            length += io::copy(&mut stream, &mut kept)?;
        }
        Ok(Self::new(name, kept, length))
    }

    pub fn bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        let length = bytes.len() as u64;
        Self::new(name, Cursor::new(bytes), length)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn path(&self) -> Option<Arc<Path>> {
        self.path.clone()
    }

    /// The same bytes, as a file of this archive.
    pub(super) fn within_archive(self, archive: &Self) -> Self {
        Self {
            path: archive.path(),
            archive: Some(Arc::new(archive.clone())),
            ..self
        }
    }

    pub(super) fn archive(&self) -> Option<&Self> {
        self.archive.as_deref()
    }

    /// The bytes that are left to read.
    pub fn remaining(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Takes the next `length` bytes, or all that are left, as an input of their own.
    pub fn split_off(&mut self, length: u64) -> Self {
        let middle = self.range.start + length.min(self.remaining());
        let mut front = self.clone();
        front.origin = self.range.start;
        front.range.end = middle;
        self.range.start = middle;
        front
    }

    /// The next `length` bytes, or all that are left, without moving on.
    pub fn peek(&self, length: u64) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        self.clone().take(length).read_to_end(&mut start)?;
        Ok(start)
    }

    fn read_source(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut source = self.source.lock();
        source.seek(SeekFrom::Start(self.range.start))?;
        source.read(buffer)
    }
}

impl Read for Input {
    /// A failure carries one of our errors inside it, by which `is_bad_data` knows it after it has
    /// come up through a decoder.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.remaining().min(buffer.len() as u64) as usize;
        let count = self
            .read_source(&mut buffer[..wanted])
            .map_err(|error| io::Error::new(error.kind(), Error::from(error)))?;
        self.range.start += count as u64;
        Ok(count)
    }
}

impl Seek for Input {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        let wanted = match position {
            SeekFrom::Start(offset) => self.origin.saturating_add(offset),
            SeekFrom::Current(offset) => self.range.start.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.range.end.saturating_add_signed(offset),
        };
        self.range.start = wanted.clamp(self.origin, self.range.end);
        Ok(self.range.start - self.origin)
    }
}

/// Whether a read failed because the bytes are wrong or too few, and not because they could not be
/// fetched. The kind alone does not tell: a disk can report `InvalidInput`, just as gzip does.
pub(super) fn is_bad_data(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    let is_from_input = error.get_ref().is_some_and(|inner| inner.is::<Error>());
    !is_from_input && matches!(error.kind(), UnexpectedEof | InvalidInput | InvalidData)
}

#[cfg(test)]
impl Input {
    /// An input that fails as a disk might, once `good` of its bytes have been read.
    pub(super) fn failing_after(good: usize, bytes: &[u8], kind: io::ErrorKind) -> Self {
        struct Failing(Cursor<Vec<u8>>, io::ErrorKind);

        impl Read for Failing {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                match self.0.read(buffer)? {
                    0 => Err(self.1.into()),
                    count => Ok(count),
                }
            }
        }

        impl Seek for Failing {
            fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
                self.0.seek(position)
            }
        }

        let source = Failing(Cursor::new(bytes[..good].to_vec()), kind);
        Self::new("test", source, bytes.len() as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_parts_of_a_split_read_by_themselves() {
        let mut back = Input::bytes("test", "abcde");
        let front = back.split_off(2);
        assert_eq!(back.peek(9).unwrap(), b"cde");
        assert_eq!(front.peek(9).unwrap(), b"ab");
    }

    #[test]
    fn an_endless_binary_stream_is_kept_only_in_part() {
        let input = Input::stream("zeros", io::repeat(0)).unwrap();
        assert_eq!(input.remaining(), SAMPLE_BYTES);
    }
}
