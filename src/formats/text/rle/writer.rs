//! Writes RLE as Golly does.

use crate::formats::text::comments::{GOLLY_PREFIXES, rule_text};
use crate::formats::text::runs::for_each_run;
use crate::life::{Cell, Pattern, Progress, Rect, Result};
use std::io::Write;

const LINE_LENGTH: usize = 70;

pub fn write(pattern: &Pattern, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    let nothing = Rect::at(Cell::default(), 0, 0);
    let area = pattern.cells.bounds().unwrap_or(nothing);
    write_header(pattern, area, out)?;

    let mut encoder = RunEncoder::new();
    let mut cursor = area.corner();
    for_each_run(&pattern.cells, area, progress, |start, length| {
        if start.y > cursor.y {
            encoder.push(start.y - cursor.y, b'$');
            cursor.x = area.left;
        }
        if start.x > cursor.x {
            encoder.push(start.x - cursor.x, b'b');
        }
        encoder.push(length, b'o');
        cursor = start.offset(length, 0);
        if encoder.is_full() {
            encoder.write_whole_lines(out)?;
        }
        Ok(())
    })?;
    encoder.finish(out)
}

fn write_header(pattern: &Pattern, area: Rect, out: &mut dyn Write) -> Result<()> {
    // Golly honours this line only when it is the first.
    write!(out, "#CXRLE Pos={},{}", area.left, area.top)?;
    if pattern.generation > 0 {
        write!(out, " Gen={}", pattern.generation)?;
    }
    writeln!(out)?;
    GOLLY_PREFIXES.write(&pattern.notes, out)?;
    write!(out, "x = {}, y = {}, ", area.width(), area.height())?;
    Ok(writeln!(out, "rule = {}", rule_text(pattern))?)
}

/// Lays runs out in lines, in a buffer that never grows.
struct RunEncoder {
    buffer: Vec<u8>,
    used: usize,
    /// Where the unfinished line starts in the buffer.
    line_start: usize,
}

impl RunEncoder {
    const FULL: usize = 1 << 16;
    /// Room past `FULL` for three of the longest runs and their line ends.
    const SLACK: usize = 128;

    fn new() -> Self {
        Self {
            buffer: vec![0; Self::FULL + Self::SLACK],
            used: 0,
            line_start: 0,
        }
    }

    fn is_full(&self) -> bool {
        self.used >= Self::FULL
    }

    /// Adds a run, on a new line if it would not fit on this one. A call would cost about as much
    /// as the work, and the compiler does not inline it by itself.
    #[inline(always)]
    fn push(&mut self, count: i64, letter: u8) {
        let digits = if count < 10 {
            usize::from(count > 1)
        } else {
            count.ilog10() as usize + 1
        };
        if self.used + digits + 1 > self.line_start + LINE_LENGTH {
            self.buffer[self.used] = b'\n';
            self.used += 1;
            self.line_start = self.used;
        }
        if count < 10 {
            // A count of 1 is written too, and at once written over: no branch to mispredict.
            self.buffer[self.used] = b'0' + count as u8;
        } else {
            let mut rest = count;
            for place in self.buffer[self.used..self.used + digits].iter_mut().rev() {
                *place = b'0' + (rest % 10) as u8;
                rest /= 10;
            }
        }
        self.buffer[self.used + digits] = letter;
        self.used += digits + 1;
    }

    /// Afterwards the buffer has only the unfinished line.
    #[cold]
    fn write_whole_lines(&mut self, out: &mut dyn Write) -> Result<()> {
        out.write_all(&self.buffer[..self.line_start])?;
        self.buffer.copy_within(self.line_start..self.used, 0);
        self.used -= self.line_start;
        self.line_start = 0;
        Ok(())
    }

    fn finish(mut self, out: &mut dyn Write) -> Result<()> {
        self.push(1, b'!');
        out.write_all(&self.buffer[..self.used])?;
        Ok(writeln!(out)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_never_split_across_lines() {
        let mut encoder = RunEncoder::new();
        for _ in 0..34 {
            encoder.push(2, b'o');
        }
        encoder.push(120, b'b');
        encoder.push(1, b'o');
        let mut out = Vec::new();
        encoder.write_whole_lines(&mut out).unwrap();
        encoder.finish(&mut out).unwrap();
        let expected = format!("{}\n120bo!\n", "2o".repeat(34));
        assert_eq!(String::from_utf8(out).unwrap(), expected);
    }
}
