//! For output that cannot be taken back, when its writing has to begin again.

use std::io::{self, Write};

/// Passes over as many bytes as have gone out already. The second writing must give the same ones.
pub struct ResumingWriter<W> {
    out: W,
    written: usize,
    /// How far the present writing has got.
    position: usize,
}

impl<W: Write> ResumingWriter<W> {
    pub fn new(out: W) -> Self {
        Self {
            out,
            written: 0,
            position: 0,
        }
    }

    pub fn begin_again(&mut self) {
        self.position = 0;
    }
}

impl<W: Write> Write for ResumingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = match self.written - self.position {
            0 => self.out.write(bytes)?,
            already_out => already_out.min(bytes.len()),
        };
        self.position += taken;
        self.written = self.written.max(self.position);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_byte_goes_out_once_wherever_the_writings_stop() {
        let mut writer = ResumingWriter::new(Vec::new());
        for text in ["a gli", "a g", "a glider"] {
            writer.begin_again();
            writer.write_all(text.as_bytes()).unwrap();
        }
        assert_eq!(writer.out, b"a glider");
    }
}
