//! Plaintext (.cells): `!` starts a comment, and every other line is a row of `.` and `O`.

use super::canvas::Canvas;
use super::comments::{NotePrefixes, is_life_on_the_plane, rule_text};
use super::format::TextFormat;
use super::header::Header;
use super::lines::{Line, Lines};
use super::runs::for_each_run;
use super::strings::{excerpt, is_comment};
use crate::life::{Cell, Error, Pattern, Progress, Rect, Result};
use std::io::{self, Read, Write};

const NOTE_PREFIXES: NotePrefixes = NotePrefixes {
    name: "!Name: ",
    author: "!Author: ",
    remark: "!  ",
};

fn is_live(byte: u8) -> bool {
    b"O*oX".contains(&byte)
}

pub(super) fn is_row(line: &[u8]) -> bool {
    line.iter().all(|&byte| byte == b'.' || is_live(byte))
}

/// Whether most of a line is letters that are not cells.
fn is_prose(line: &[u8]) -> bool {
    let is_other_letter = |&&byte: &&u8| byte.is_ascii_alphabetic() && !is_live(byte);
    line.iter().filter(is_other_letter).count() * 2 > line.len()
}

fn not_a_row(text: &[u8]) -> Error {
    Error::invalid(format!(
        "'{}' is not a row of cells; a dead cell is '.' and a live one 'O' or '*'",
        excerpt(text)
    ))
}

/// Checks and draws a row, or a piece of one, and moves the cursor past it.
pub(super) fn read_row(text: &[u8], cursor: &mut Cell, canvas: &mut Canvas) -> Result<()> {
    if !is_row(text) {
        return Err(not_a_row(text));
    }
    draw_row(text, cursor, canvas)
}

fn draw_row(row: &[u8], cursor: &mut Cell, canvas: &mut Canvas) -> Result<()> {
    canvas.add_allowance(row.len());
    for cells in row.chunks(64) {
        let mut bits = 0;
        for &cell in cells.iter().rev() {
            bits = bits << 1 | u64::from(cell != b'.');
        }
        canvas.draw_bits(*cursor, bits)?;
        *cursor = cursor.offset(cells.len() as i64, 0);
    }
    Ok(())
}

pub(super) fn read(lines: &mut Lines, header: &mut Header<'_>, canvas: &mut Canvas) -> Result<()> {
    let mut rows = RowReader::new(header.position.unwrap_or_default());
    let mut is_in_comment = false;
    while let Some(line) = lines.next()? {
        if !line.continues {
            is_in_comment = is_comment(line.text);
            if is_in_comment {
                header.add_comment(line.text, TextFormat::Plaintext)?;
            } else {
                rows.start_row();
            }
        }
        if !is_in_comment && !line.text.is_empty() {
            rows.read(&line, canvas)?;
        }
    }
    header.set_size(rows.width, rows.height);
    Ok(())
}

struct RowReader {
    corner: Cell,
    cursor: Cell,
    width: i64,
    height: i64,
    /// That of the first row, which all the others must have.
    indent: Option<usize>,
    /// Prose may follow the pattern. If more rows follow the prose, this is the error.
    first_prose: Option<Error>,
}

impl RowReader {
    fn new(corner: Cell) -> Self {
        Self {
            corner,
            // Each row begins by moving down.
            cursor: corner.offset(0, -1),
            width: 0,
            height: 0,
            indent: None,
            first_prose: None,
        }
    }

    fn start_row(&mut self) {
        self.cursor = Cell::new(self.corner.x, self.cursor.y + 1);
    }

    fn read(&mut self, line: &Line<'_>, canvas: &mut Canvas) -> Result<()> {
        if !is_row(line.text) {
            return self.pass_over_prose(line.text);
        }
        if !line.continues {
            self.check_indent(line.indent)?;
        }
        if let Some(error) = &self.first_prose {
            return Err(error.clone());
        }
        draw_row(line.text, &mut self.cursor, canvas)?;
        self.width = self.width.max(self.cursor.x - self.corner.x);
        self.height = self.cursor.y - self.corner.y + 1;
        Ok(())
    }

    /// After one line of prose, anything that is not a row passes too.
    fn pass_over_prose(&mut self, text: &[u8]) -> Result<()> {
        if self.first_prose.is_some() {
            return Ok(());
        }
        if !is_prose(text) {
            return Err(not_a_row(text));
        }
        self.first_prose = Some(not_a_row(text));
        Ok(())
    }

    fn check_indent(&mut self, indent: usize) -> Result<()> {
        let expected = *self.indent.get_or_insert(indent);
        if indent != expected {
            return Err(Error::invalid(
                "the rows are indented unevenly; a dead cell is '.', not a space",
            ));
        }
        Ok(())
    }
}

pub fn write(pattern: &Pattern, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    let nothing = Rect::at(Cell::default(), 0, 0);
    let area = pattern.cells.bounds().unwrap_or(nothing);
    write_comments(pattern, area, out)?;
    let mut rows = RowWriter {
        out,
        area,
        cursor: area.corner(),
    };
    for_each_run(&pattern.cells, area, progress, |start, length| {
        rows.write_run(start, length)
    })?;
    rows.write_dead_cells_until(Cell::new(area.left, area.bottom))
}

fn write_comments(pattern: &Pattern, area: Rect, out: &mut dyn Write) -> Result<()> {
    // Readers tell the format by its first line.
    if pattern.notes.name.is_none() {
        writeln!(out, "!")?;
    }
    NOTE_PREFIXES.write(&pattern.notes, out)?;
    // The format has no place for these. As comments, at least they come back to us.
    if !is_life_on_the_plane(pattern) {
        writeln!(out, "!Rule: {}", rule_text(pattern))?;
    }
    let generation = pattern.generation;
    let is_bounded = pattern.topology.size().is_some();
    if area.corner() != Cell::default() || generation > 0 || is_bounded {
        let Cell { x, y } = area.corner();
        writeln!(out, "!Position: Pos={x},{y} Gen={generation}")?;
    }
    Ok(())
}

struct RowWriter<'a> {
    out: &'a mut dyn Write,
    area: Rect,
    /// The next cell to be written.
    cursor: Cell,
}

impl RowWriter<'_> {
    fn write_run(&mut self, start: Cell, length: i64) -> Result<()> {
        self.write_dead_cells_until(start)?;
        self.cursor = start.offset(length, 0);
        self.repeat(b'O', length)
    }

    fn write_dead_cells_until(&mut self, cell: Cell) -> Result<()> {
        while self.cursor.y < cell.y {
            self.repeat(b'.', self.area.right - self.cursor.x)?;
            self.out.write_all(b"\n")?;
            self.cursor = Cell::new(self.area.left, self.cursor.y + 1);
        }
        self.repeat(b'.', cell.x - self.cursor.x)
    }

    fn repeat(&mut self, byte: u8, count: i64) -> Result<()> {
        io::copy(&mut io::repeat(byte).take(count as u64), self.out)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_written_to_the_full_width() {
        let pattern = Pattern::from_cells([Cell::new(2, 0), Cell::new(0, 2)]).unwrap();
        let mut out = Vec::new();
        write(&pattern, &mut out, &Progress::default()).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "!\n..O\n...\nO..\n");
    }

    #[test]
    fn a_row_with_a_word_after_it_is_not_prose() {
        assert!(is_prose(b"Thanks for looking"));
        assert!(!is_prose(b".O. top"));
    }
}
