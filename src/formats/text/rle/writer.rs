//! Writes RLE as Golly does.

use super::decoder::STATE_LETTERS;
use crate::formats::text::comments::{GOLLY_PREFIXES, rule_text};
use crate::formats::text::runs::{for_each_run, for_each_state_run};
use crate::life::{Cell, Family, Pattern, Progress, Rect, Result};
use std::io::Write;

const LINE_LENGTH: usize = 70;

pub fn write(pattern: &Pattern, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    let nothing = Rect::at(Cell::default(), 0, 0);
    let area = pattern.cells.bounds().unwrap_or(nothing);
    write_header(pattern, area, out)?;

    write_runs(pattern, area, RunSpelling::RLE, out, progress)?;
    // LifeViewer and later versions of Golly look for a rule's file here too.
    if let Family::Table(table) = pattern.rule.family()
        && let Some(file) = table.file_text()
    {
        write!(out, "\n{file}")?;
    }
    Ok(())
}

/// Where RLE and MCell differ.
#[derive(Clone, Copy)]
pub struct RunSpelling {
    /// The letter before those of states 25 to 48.
    pub first_prefix: u8,
    /// Whether two states are written as `b` and `o`.
    pub has_two_state_letters: bool,
    pub line_start: &'static [u8],
    pub end_mark: Option<u8>,
}

impl RunSpelling {
    const RLE: Self = Self {
        first_prefix: b'p',
        has_two_state_letters: true,
        line_start: b"",
        end_mark: Some(b'!'),
    };
}

pub fn write_runs(
    pattern: &Pattern,
    area: Rect,
    spelling: RunSpelling,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    let mut encoder = RunEncoder::new(spelling, area);
    if pattern.rule.states() == 2 && spelling.has_two_state_letters {
        for_each_run(&pattern.cells, area, progress, |start, length| {
            encoder.move_over(start, length, b'b');
            encoder.push(length, [b'o']);
            encoder.write_if_full(out)
        })?;
    } else {
        for_each_state_run(&pattern.cells, area, progress, |start, length, state| {
            encoder.move_over(start, length, b'.');
            let letter = b'A' + (state - 1) % STATE_LETTERS as u8;
            match (state - 1) / STATE_LETTERS as u8 {
                0 => encoder.push(length, [letter]),
                group => encoder.push(length, [spelling.first_prefix + group - 1, letter]),
            }
            encoder.write_if_full(out)
        })?;
    }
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
    spelling: RunSpelling,
    left: i64,
    /// The cell after the last run.
    cursor: Cell,
    buffer: Vec<u8>,
    used: usize,
    /// Where the unfinished line starts in the buffer.
    line_start: usize,
}

impl RunEncoder {
    const FULL: usize = 1 << 16;
    /// Room past `FULL` for three of the longest runs and their line ends.
    const SLACK: usize = 128;

    fn new(spelling: RunSpelling, area: Rect) -> Self {
        let mut encoder = Self {
            spelling,
            left: area.left,
            cursor: area.corner(),
            buffer: vec![0; Self::FULL + Self::SLACK],
            used: 0,
            line_start: 0,
        };
        encoder.start_line();
        encoder
    }

    fn start_line(&mut self) {
        let start = self.spelling.line_start;
        self.line_start = self.used;
        self.buffer[self.used..][..start.len()].copy_from_slice(start);
        self.used += start.len();
    }

    /// Adds the row ends and the empty cells that come before a run.
    #[inline(always)]
    fn move_over(&mut self, start: Cell, length: i64, empty: u8) {
        if start.y > self.cursor.y {
            self.push(start.y - self.cursor.y, [b'$']);
            self.cursor.x = self.left;
        }
        if start.x > self.cursor.x {
            self.push(start.x - self.cursor.x, [empty]);
        }
        self.cursor = start.offset(length, 0);
    }

    #[inline(always)]
    fn write_if_full(&mut self, out: &mut dyn Write) -> Result<()> {
        if self.used < Self::FULL {
            return Ok(());
        }
        self.write_whole_lines(out)
    }

    /// Adds a run, on a new line if it would not fit on this one. A call would cost about as much
    /// as the work, and the compiler does not inline it by itself.
    #[inline(always)]
    fn push<const LETTERS: usize>(&mut self, count: i64, letters: [u8; LETTERS]) {
        let digits = if count < 10 {
            usize::from(count > 1)
        } else {
            count.ilog10() as usize + 1
        };
        if self.used + digits + LETTERS > self.line_start + LINE_LENGTH {
            self.buffer[self.used] = b'\n';
            self.used += 1;
            self.start_line();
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
        self.buffer[self.used + digits..][..LETTERS].copy_from_slice(&letters);
        self.used += digits + LETTERS;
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
        if let Some(mark) = self.spelling.end_mark {
            self.push(1, [mark]);
        }
        out.write_all(&self.buffer[..self.used])?;
        Ok(writeln!(out)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_never_split_across_lines() {
        let mut encoder = RunEncoder::new(RunSpelling::RLE, Rect::ORIGIN);
        for _ in 0..34 {
            encoder.push(2, [b'o']);
        }
        encoder.push(120, [b'b']);
        encoder.push(1, [b'o']);
        let mut out = Vec::new();
        encoder.write_whole_lines(&mut out).unwrap();
        encoder.finish(&mut out).unwrap();
        let expected = format!("{}\n120bo!\n", "2o".repeat(34));
        assert_eq!(String::from_utf8(out).unwrap(), expected);
    }
}
