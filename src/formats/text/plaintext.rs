//! Writes plaintext (.cells): `!` starts a comment, and every other line is a row of `.` and `O`.
//! It is read as any other picture is.

use super::comments::{NotePrefixes, needs_rule_line, rule_text};
use super::runs::for_each_run;
use crate::life::{Cell, Pattern, Progress, Rect, Result, Topology};
use std::io::{self, Read, Write};

const NOTE_PREFIXES: NotePrefixes = NotePrefixes {
    name: "!Name: ",
    author: "!Author: ",
    remark: "!  ",
};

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
    // The format has no place for a rule, a position or a generation. Our reader takes them from
    // these comments.
    if needs_rule_line(pattern) {
        writeln!(out, "!Rule: {}", rule_text(pattern))?;
    }
    let generation = pattern.generation;
    let has_edges = pattern.topology != Topology::Plane;
    if area.corner() != Cell::default() || generation > 0 || has_edges {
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
}
