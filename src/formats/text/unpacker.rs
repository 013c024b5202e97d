//! Takes the gzip off a file, if it has any.

use crate::formats::input::Input;
use crate::formats::options::ReadOptions;
use crate::formats::signature::GZIP_MAGIC;
use crate::life::Result;
use flate2::read::MultiGzDecoder;
use std::io::{self, Read};

enum Source {
    Plain(Input),
    Gzip(Box<MultiGzDecoder<Input>>),
}

/// It reports progress, and stops a read that is cancelled or is unpacking a gzip bomb.
pub struct Unpacker {
    source: Source,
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
            Source::Gzip(Box::new(MultiGzDecoder::new(input.clone())))
        } else {
            Source::Plain(input.clone())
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
            Source::Plain(input) => input.remaining(),
            Source::Gzip(decoder) => decoder.get_ref().remaining(),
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
            Source::Plain(input) => input.read(buffer)?,
            Source::Gzip(decoder) => decoder.read(buffer)?,
        };
        self.unpacked += count as u64;
        Ok(count)
    }
}
