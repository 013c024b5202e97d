//! Life 1.06: a line of `x y` for each live cell.

use super::canvas::Canvas;
use super::comments::{NotePrefixes, is_life_on_the_plane, rule_text};
use super::format::TextFormat;
use super::header::Header;
use super::lines::Lines;
use super::runs::for_each_run;
use crate::life::{Budget, Cell, Error, Pattern, Progress, Rect, Reservation, Result};
use std::io::Write;

const NOTE_PREFIXES: NotePrefixes = NotePrefixes {
    name: "#D Name: ",
    author: "#D Author: ",
    remark: "#D  ",
};

/// The cell on a line of exactly two whole numbers.
pub(super) fn parse_cell(line: &[u8]) -> Option<Cell> {
    let line = std::str::from_utf8(line).ok()?;
    let mut words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let x = words.next()?.parse().ok()?;
    let y = words.next()?.parse().ok()?;
    match words.next() {
        None => Some(Cell::new(x, y)),
        Some(_) => None,
    }
}

pub(super) fn read(lines: &mut Lines, header: &mut Header<'_>, canvas: &mut Canvas) -> Result<()> {
    let mut batch = Batch::new(canvas.budget());
    while let Some(line) = lines.next()? {
        if line.continues || line.text.is_empty() {
            continue;
        }
        if line.text.starts_with(b"#") {
            header.add_comment(line.text, TextFormat::Life106)?;
            continue;
        }
        let Some(cell) = parse_cell(line.text) else {
            return Err(Error::invalid(
                "a cell of Life 1.06 is two whole numbers, x and y",
            ));
        };
        if !Rect::EVERYWHERE.contains(cell) {
            return Err(Error::past_coordinate_range());
        }
        batch.push(cell)?;
        if batch.is_full() {
            batch.draw(canvas)?;
        }
    }
    header.position = Some(Cell::default());
    batch.draw(canvas)
}

/// Cells that wait to be sorted: they may come in any order, and the canvas wants reading order.
struct Batch {
    cells: Vec<Cell>,
    most_cells: usize,
    memory: Reservation,
}

impl Batch {
    const CELL_BYTES: u64 = size_of::<Cell>() as u64;
    const LARGEST: u64 = 1 << 20;

    /// Takes at most a quarter of the budget, and leaves the rest to the canvas.
    fn new(budget: &Budget) -> Self {
        let affordable = budget.available() / 4 / Self::CELL_BYTES;
        Self {
            cells: Vec::new(),
            most_cells: affordable.clamp(1, Self::LARGEST) as usize,
            memory: budget.empty_reservation("the pattern"),
        }
    }

    fn is_full(&self) -> bool {
        self.cells.len() == self.most_cells
    }

    #[inline]
    fn push(&mut self, cell: Cell) -> Result<()> {
        let count = self.cells.len();
        if count == self.cells.capacity() {
            let capacity = (2 * count).clamp(1, self.most_cells);
            self.memory.resize(capacity as u64 * Self::CELL_BYTES)?;
            self.cells.reserve_exact(capacity - count);
        }
        self.cells.push(cell);
        Ok(())
    }

    fn draw(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        for cell in self.cells.drain(..) {
            canvas.draw_run(cell, 1)?;
        }
        Ok(())
    }
}

pub fn write(pattern: &Pattern, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    writeln!(out, "#Life 1.06")?;
    NOTE_PREFIXES.write(&pattern.notes, out)?;
    if !is_life_on_the_plane(pattern) {
        writeln!(out, "#R {}", rule_text(pattern))?;
    }
    if pattern.generation > 0 {
        writeln!(out, "#CXRLE Gen={}", pattern.generation)?;
    }
    let Some(bounds) = pattern.cells.bounds() else {
        return Ok(());
    };
    for_each_run(&pattern.cells, bounds, progress, |start, length| {
        for x in start.x..start.x + length {
            writeln!(out, "{x} {}", start.y)?;
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_exactly_two_numbers() {
        assert_eq!(parse_cell(b"-3,\t4"), Some(Cell::new(-3, 4)));
        assert_eq!(parse_cell(b"3"), None);
        assert_eq!(parse_cell(b"3 4 5"), None);
    }

    #[test]
    fn a_full_batch_holds_a_quarter_of_a_small_budget() {
        let budget = Budget::new(6400);
        let mut batch = Batch::new(&budget);
        while !batch.is_full() {
            batch.push(Cell::default()).unwrap();
        }
        assert_eq!(budget.used(), 1600);
    }
}
