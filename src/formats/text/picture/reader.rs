//! Draws a picture's rows.

use super::layout::{CLOSING_BRACKETS, Layout, OPENING_BRACKETS};
use super::style::Style;
use super::symbols::Symbols;
use crate::formats::canvas::{Canvas, Outcome};
use crate::formats::text::header::Header;
use crate::formats::text::lines::Line;
use crate::formats::text::parser::Parser;
use crate::formats::text::strings::{excerpt, is_comment};
use crate::life::{Cell, Error, Result};

pub struct Reader {
    style: Style,
    /// Where the next cell goes, counted from the first.
    cursor: Cell,
    width: i64,
    height: i64,
    /// That of the first row, which all the others must have.
    indent: Option<usize>,
    open_brackets: i64,
    widths: Widths,
}

/// Whether the rows are all padded to one width.
#[derive(Default)]
struct Widths {
    rows: u64,
    first: i64,
    /// The line of the first row of another width, and how many rows came before it.
    first_other: Option<(u64, u64)>,
    last: i64,
    has_padding: bool,
}

impl Reader {
    pub fn new(style: Style) -> Self {
        Self {
            style,
            cursor: Cell::default(),
            width: 0,
            height: 0,
            indent: None,
            open_brackets: 0,
            widths: Widths::default(),
        }
    }

    /// Gives the column that a packed row starts in.
    fn first_column(&mut self, line: &Line<'_>) -> Result<i64> {
        let indent = &line.indented[..line.indented.len() - line.text.len()];
        if self.style.symbols.dead == Some(' ') && !indent.contains('\t') {
            return Ok(indent.len() as i64 - self.style.margin as i64);
        }
        if line.follows_mark {
            return Ok(0);
        }
        let first_indent = *self.indent.get_or_insert(indent.len());
        if indent.len() != first_indent {
            return Err(Error::invalid(
                "the rows are indented unevenly, so it is not clear where this one starts",
            ));
        }
        Ok(0)
    }

    fn draw(&mut self, cells: &str, header: &mut Header<'_>, canvas: &mut Canvas) -> Result<()> {
        let corner = header.position.unwrap_or_default();
        let mut start = corner.offset(self.cursor.x, self.cursor.y);
        if self.is_plain(cells) {
            self.cursor.x += cells.len() as i64;
            self.widths.has_padding |= cells.ends_with('.');
            return draw_plaintext_row(cells, start, canvas);
        }
        for cell in self.style.layout.cells(cells) {
            let symbol = cell.ok_or_else(|| self.not_a_row(cells))?;
            let is_alive = self.read_symbol(symbol, header);
            if is_alive.ok_or_else(|| self.not_a_row(cells))? {
                canvas.draw_run(start, 1)?;
            }
            start = start.offset(1, 0);
            self.cursor.x += 1;
        }
        Ok(())
    }

    /// Whether a row can take the fast path, as those of a large .cells file do.
    fn is_plain(&self, row: &str) -> bool {
        let Symbols {
            dead: Some('.'),
            live: Some(live @ '!'..='~'),
        } = self.style.symbols
        else {
            return false;
        };
        let is_known = |byte| (byte == b'.') | (byte == live as u8);
        self.style.layout == Layout::Packed
            && row.bytes().fold(true, |all, byte| all & is_known(byte))
    }

    /// Whether it is alive; none if it is not one of the picture's symbols.
    fn read_symbol(&mut self, symbol: char, header: &mut Header<'_>) -> Option<bool> {
        let symbols = &mut self.style.symbols;
        if !symbols.contains(symbol) {
            symbols.admit(symbol);
        }
        if symbols.is_other_live(symbol) {
            let live = symbols.live?;
            header.notice(format!(
                "both '{live}' and '{symbol}' were read as live cells"
            ));
        }
        symbols
            .contains(symbol)
            .then_some(symbols.dead != Some(symbol))
    }

    fn not_a_row(&self, text: &str) -> Error {
        let text = text.trim();
        let has_counts = text.contains(['2', '3', '4', '5', '6', '7', '8', '9']);
        if has_counts
            && text.chars().all(|c| c.is_ascii_digit() || ".O".contains(c))
            && text.contains('O')
        {
            return Error::unsupported(format!(
                "'{}' has counts in it, as in the dbLife format, which is not supported",
                excerpt(text)
            ));
        }
        let Symbols { dead, live } = self.style.symbols;
        Error::invalid(format!(
            "'{}' is not a row of cells; here a dead cell is '{}' and a live one '{}'",
            excerpt(text),
            dead.unwrap_or('.'),
            live.unwrap_or('O')
        ))
    }

    fn end_row(&mut self, line: u64) {
        let widths = &mut self.widths;
        widths.last = self.cursor.x;
        if widths.rows == 0 {
            widths.first = widths.last;
        } else if widths.last != widths.first {
            widths.first_other.get_or_insert((line, widths.rows));
        }
        widths.rows += 1;
        self.width = self.width.max(self.cursor.x);
        self.height = self.cursor.y + 1;
        self.cursor = Cell::new(0, self.height);
    }

    /// Whether a program wrote it, with every dead cell in its place.
    fn is_matrix(&self) -> bool {
        match self.style.layout {
            Layout::Bracketed => true,
            Layout::Separated(_) => self.style.symbols.dead != Some(' '),
            Layout::Spaced | Layout::Packed => self.style.symbols.live == Some('1'),
        }
    }

    /// A matrix has rows of one width. Other pictures may leave out the dead cells at a row's end,
    /// but hardly in the last row alone.
    fn notice_if_uneven(&self, header: &mut Header<'_>) {
        let widths = &self.widths;
        let Some((line, rows_before)) = widths.first_other else {
            return;
        };
        let is_last_and_short = rows_before + 1 == widths.rows && widths.last < widths.first;
        let is_matrix = self.is_matrix();
        if is_last_and_short && (is_matrix || (widths.has_padding && rows_before > 2)) {
            header.notice_cut_short("its last row is shorter than all the others");
        } else if is_matrix {
            header.notice(format!(
                "the row on line {line} is not as wide as the first"
            ));
        }
    }
}

/// Draws a row that has been checked: all but `.` is alive.
pub fn draw_plaintext_row(row: &str, mut start: Cell, canvas: &mut Canvas) -> Result<()> {
    for cells in row.as_bytes().chunks(64) {
        let mut bits = 0;
        for &cell in cells.iter().rev() {
            bits = bits << 1 | u64::from(cell != b'.');
        }
        canvas.draw_bits(start, bits)?;
        start = start.offset(64, 0);
    }
    Ok(())
}

impl Parser for Reader {
    fn claims(&self, text: &str) -> bool {
        if is_comment(text) {
            return text.starts_with(|mark| self.style.symbols.contains(mark));
        }
        self.is_plain(text) || self.style.resembles(text)
    }

    fn read<'a>(
        &mut self,
        line: &Line<'a>,
        header: &mut Header<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        canvas.add_allowance(line.text.len());
        if self.is_matrix() && self.cursor.y > self.height && self.height > 0 {
            header.notice("an empty line between its rows was read as a dead row".to_owned());
        }
        if self.style.layout != Layout::Bracketed {
            if self.style.layout == Layout::Packed {
                self.cursor.x = self.first_column(line)?;
            }
            let is_tabbed = self.style.layout == Layout::Separated('\t');
            let cells = if is_tabbed { line.indented } else { line.text };
            self.draw(cells, header, canvas)?;
            self.end_row(line.number);
            return Ok(None);
        }
        let mut rest = line.text;
        for cells in line.text.split_inclusive(CLOSING_BRACKETS) {
            rest = &rest[cells.len()..];
            self.open_brackets += cells.matches(OPENING_BRACKETS).count() as i64;
            self.draw(cells, header, canvas)?;
            if !cells.ends_with(CLOSING_BRACKETS) {
                continue;
            }
            self.open_brackets -= 1;
            if self.cursor.x > 0 {
                self.end_row(line.number);
            } else if self.open_brackets <= 1 {
                // A list of rows has ended. If it is inside another list, that is one of boards.
                return Ok(Some(rest.trim_start_matches([']', '}', ',', ';', ' '])));
            }
        }
        Ok(None)
    }

    fn read_blank_line(&mut self) {
        if self.style.layout != Layout::Bracketed {
            self.cursor.y += 1;
        }
    }

    fn finish(self: Box<Self>, header: &mut Header<'_>, canvas: Canvas) -> Result<Outcome> {
        if self.style.is_in_doubt()
            && let Some(live) = self.style.symbols.live
        {
            header.notice(format!(
                "it is not clear which symbol is alive; '{live}' was taken to be"
            ));
        }
        if self.open_brackets > 0 {
            header.notice_cut_short("a bracket is not closed");
        } else {
            self.notice_if_uneven(header);
        }
        header.set_size(self.width, self.height);
        canvas.finish()
    }
}
