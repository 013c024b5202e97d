//! A list of coordinates, with a line of `x y` for each live cell. It is written as Life 1.06; a
//! file with that header is read by `life105`.

use super::classify::{Fit, has_missing_value, is_comment, is_mostly};
use super::comments::{NotePrefixes, needs_rule_line, rule_text};
use super::format::Parser;
use super::lines::{TextLine, excerpt};
use super::metadata::Metadata;
use super::runs::for_each_run;
use crate::formats::canvas::{Canvas, CanvasOutcome};
use crate::life::{Budget, Cell, Error, Pattern, Progress, Rect, Reservation, Result};
use std::io::Write;

const NOTE_PREFIXES: NotePrefixes = NotePrefixes {
    name: "#D Name: ",
    author: "#D Author: ",
    remark: "#D  ",
};

const PUNCTUATION: [char; 7] = [' ', '\t', ',', ';', '(', ')', '"'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Order {
    ColumnFirst,
    RowFirst,
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(PUNCTUATION).filter(|field| !field.is_empty())
}

fn two_fields(line: &str) -> Option<[&str; 2]> {
    let mut fields = fields(line);
    let pair = [fields.next()?, fields.next()?];
    fields.next().is_none().then_some(pair)
}

/// The cell on a line of exactly two whole numbers.
pub(super) fn parse_cell(line: &str) -> Option<Cell> {
    let [x, y] = two_fields(line)?;
    Some(Cell::new(whole_number(x)?, whole_number(y)?))
}

/// NumPy and spreadsheets write 3 as `3.0` or `3.000e+00`.
pub(super) fn whole_number(field: &str) -> Option<i64> {
    /// A larger number may have been rounded by the program that wrote it.
    const LARGEST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    field.parse().ok().or_else(|| {
        let number: f64 = field.parse().ok()?;
        (number.fract() == 0.0 && number.abs() < LARGEST_EXACT).then_some(number as i64)
    })
}

fn is_any_of(field: &str, names: &[&str]) -> bool {
    names.iter().any(|name| field.eq_ignore_ascii_case(name))
}

fn names_x(field: &str) -> bool {
    is_any_of(field, &["x", "col", "column"])
}

fn names_y(field: &str) -> bool {
    is_any_of(field, &["y", "row"])
}

/// What a line such as `y,x` says. NumPy writes it as a comment.
fn parse_heading(line: &str) -> Option<Order> {
    match two_fields(line.strip_prefix("# ").unwrap_or(line))? {
        [first, second] if names_x(first) && names_y(second) => Some(Order::ColumnFirst),
        [first, second] if names_y(first) && names_x(second) => Some(Order::RowFirst),
        _ => None,
    }
}

/// Whether a line heads a table of coordinates with further columns, whose meaning we cannot know.
pub(super) fn is_wide_heading(line: &str) -> bool {
    let columns = || {
        line.split([',', ';', '\t'])
            .map(|name| name.trim_matches('"'))
    };
    columns().count() > 2 && columns().any(names_x) && columns().any(names_y)
}

/// A line may be a cell or a heading.
pub(super) fn fits(line: &str, fit: Fit) -> bool {
    match fit {
        Fit::Exact => parse_cell(line).is_some() || parse_heading(line).is_some(),
        Fit::Loose => {
            fits(line, Fit::Exact) || (fields(line).count() > 1 && is_mostly(line, is_in_alphabet))
        }
        Fit::Partial => has_number_field(line),
    }
}

/// Whether a line could be a cell that has lost a number, or the space between its two.
fn has_number_field(line: &str) -> bool {
    let columns: Vec<&str> = line.split([',', ';', '\t']).map(str::trim).collect();
    let has_number = columns.iter().any(|column| whole_number(column).is_some());
    (columns.len() == 2 && has_number) || is_mostly(line, is_in_alphabet) || has_missing_value(line)
}

/// Whether a line names the two columns, and is not a comment.
pub(super) fn is_heading(line: &str) -> bool {
    !is_comment(line) && parse_heading(line).is_some()
}

fn is_in_alphabet(symbol: char) -> bool {
    symbol.is_ascii_digit() || symbol == '-' || PUNCTUATION.contains(&symbol)
}

pub(super) fn not_a_cell(text: &str) -> Error {
    Error::invalid(format!(
        "'{}' is not a cell, which is two whole numbers",
        excerpt(text)
    ))
}

pub(super) struct CoordinatesParser {
    batch: CellBatch,
    order: Order,
    has_cells: bool,
}

impl CoordinatesParser {
    pub fn new(budget: &Budget) -> Self {
        Self {
            batch: CellBatch::new(budget),
            order: Order::ColumnFirst,
            has_cells: false,
        }
    }
}

impl Parser for CoordinatesParser {
    fn continues_block(&self, text: &str) -> bool {
        if parse_cell(text).is_some() {
            return true;
        }
        match parse_heading(text) {
            Some(_) => !self.has_cells,
            None => !is_comment(text) && is_mostly(text, is_in_alphabet),
        }
    }

    fn read<'a>(
        &mut self,
        line: &TextLine<'a>,
        _: &mut Metadata<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        let Some(pair) = parse_cell(line.text) else {
            self.order = parse_heading(line.text).ok_or_else(|| not_a_cell(line.text))?;
            return Ok(None);
        };
        let cell = match self.order {
            Order::ColumnFirst => pair,
            Order::RowFirst => Cell::new(pair.y, pair.x),
        };
        self.has_cells = true;
        self.batch.add(cell, canvas)?;
        Ok(None)
    }

    fn finish(
        self: Box<Self>,
        metadata: &mut Metadata<'_>,
        canvas: Canvas,
    ) -> Result<CanvasOutcome> {
        metadata.position = Some(Cell::default());
        self.batch.finish(canvas)
    }
}

/// Cells that wait to be sorted: they may come in any order, and the canvas wants reading order.
pub(super) struct CellBatch {
    cells: Vec<Cell>,
    most_cells: usize,
    memory: Reservation,
}

impl CellBatch {
    const CELL_BYTES: u64 = size_of::<Cell>() as u64;
    const LARGEST: u64 = 1 << 20;

    /// Takes at most a quarter of the budget, and leaves the rest to the canvas.
    pub fn new(budget: &Budget) -> Self {
        let affordable = budget.available() / 4 / Self::CELL_BYTES;
        Self {
            cells: Vec::new(),
            most_cells: affordable.clamp(1, Self::LARGEST) as usize,
            memory: budget.empty_reservation("the pattern"),
        }
    }

    #[inline]
    pub fn add(&mut self, cell: Cell, canvas: &mut Canvas) -> Result<()> {
        if !Rect::EVERYWHERE.contains(cell) {
            return Err(Error::past_coordinate_range());
        }
        self.push(cell)?;
        if self.is_full() {
            self.draw(canvas)?;
        }
        Ok(())
    }

    pub fn finish(mut self, mut canvas: Canvas) -> Result<CanvasOutcome> {
        self.draw(&mut canvas)?;
        drop(self);
        canvas.finish()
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
    if needs_rule_line(pattern) {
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
        assert_eq!(parse_cell("-3,\t4"), Some(Cell::new(-3, 4)));
        assert_eq!(parse_cell("3"), None);
        assert_eq!(parse_cell("3 4 5"), None);
    }

    #[test]
    fn a_full_batch_holds_a_quarter_of_a_small_budget() {
        let budget = Budget::new(6400);
        let mut batch = CellBatch::new(&budget);
        while !batch.is_full() {
            batch.push(Cell::default()).unwrap();
        }
        assert_eq!(budget.used(), 1600);
    }
}
