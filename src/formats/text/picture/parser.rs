//! Draws a picture's rows.

use super::layout::{CLOSING_BRACKETS, OPENING_BRACKETS, RowLayout};
use super::style::{Doubling, PictureStyle};
use super::symbols::Symbols;
use crate::formats::canvas::{Canvas, CanvasOutcome};
use crate::formats::reader::{ReadOptions, Reading};
use crate::formats::text::classify::{Fit, is_comment};
use crate::formats::text::format::Parser;
use crate::formats::text::lines::{TextLine, excerpt};
use crate::formats::text::metadata::Metadata;
use crate::life::{Cell, Error, Result};

pub struct PictureParser {
    style: PictureStyle,
    /// The symbols that one cell takes: 1 or 2.
    scale: usize,
    /// A second symbol for a live cell, which may mark something else.
    other_live: Option<char>,
    live_cells: u64,
    dead_cells: u64,
    /// Where the next cell goes, counted from the first.
    cursor: Cell,
    width: i64,
    height: i64,
    /// The indent of the first row, which all the others must have.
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

impl PictureParser {
    pub fn new(mut style: PictureStyle, options: &ReadOptions) -> Self {
        let Symbols { dead, live } = &mut style.symbols;
        if dead.is_some_and(|dead| options.readings.contains(&Reading::Alive(dead))) {
            std::mem::swap(dead, live);
        }
        let scale = match (style.doubling, options.scale()) {
            (Doubling::InDoubt | Doubling::Yes, Some(2)) | (Doubling::Yes, None) => 2,
            _ => 1,
        };
        Self {
            style,
            scale,
            other_live: None,
            live_cells: 0,
            dead_cells: 0,
            cursor: Cell::default(),
            width: 0,
            height: 0,
            indent: None,
            open_brackets: 0,
            widths: Widths::default(),
        }
    }

    /// Gives the column that a packed row starts in.
    fn first_column(&mut self, line: &TextLine<'_>) -> Result<i64> {
        let indent = line.indent();
        if self.style.symbols.dead == Some(' ') && !indent.contains('\t') {
            return Ok((indent.len() as i64 - self.style.margin as i64) / self.scale as i64);
        }
        line.check_indent(&mut self.indent)?;
        Ok(0)
    }

    fn draw(&mut self, cells: &str, metadata: &Metadata<'_>, canvas: &mut Canvas) -> Result<()> {
        let corner = metadata.position.unwrap_or_default();
        let mut start = corner.offset(self.cursor.x, self.cursor.y);
        if self.is_plain(cells) {
            self.cursor.x += cells.len() as i64;
            self.widths.has_padding |= cells.ends_with('.');
            return draw_plaintext_row(cells, start, canvas);
        }
        let mut fields = self.style.layout.cells(cells);
        while let Some(field) = fields.next() {
            let is_whole = self.scale == 1 || fields.next() == Some(field);
            let symbol = field.filter(|_| is_whole);
            let is_alive = symbol.and_then(|symbol| self.read_symbol(symbol));
            if is_alive.ok_or_else(|| self.not_a_row(cells))? {
                canvas.draw_run(start, 1)?;
                self.live_cells += 1;
            } else {
                self.dead_cells += 1;
            }
            start = start.offset(1, 0);
            self.cursor.x += 1;
        }
        Ok(())
    }

    /// A row ends with its bracket. In a list with no lists inside it, as in MATLAB or C, it also
    /// ends with a semicolon or with its line.
    fn read_bracketed<'a>(
        &mut self,
        line: &TextLine<'a>,
        metadata: &Metadata<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        let mut rest = line.text;
        for cells in line.text.split_inclusive([']', '}', ';']) {
            rest = &rest[cells.len()..];
            self.open_brackets += cells.matches(OPENING_BRACKETS).count() as i64;
            self.draw(cells, metadata, canvas)?;
            if !cells.ends_with(CLOSING_BRACKETS) {
                if self.open_brackets == 1 && self.cursor.x > 1 {
                    self.end_row(line.number);
                }
                continue;
            }
            self.open_brackets -= 1;
            if self.cursor.x > 0 {
                self.end_row(line.number);
            } else if self.open_brackets <= 1 {
                // A list of rows has ended. Any list round it is a list of boards, of which one is
                // read.
                return Ok(Some(rest.trim_start_matches([']', '}', ',', ';', ' '])));
            }
        }
        Ok(None)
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
        self.style.layout == RowLayout::Packed
            && self.scale == 1
            && row.bytes().fold(true, |all, byte| all & is_known(byte))
    }

    /// Whether `symbol` is alive; none if it is not one of the picture's symbols.
    fn read_symbol(&mut self, symbol: char) -> Option<bool> {
        let symbols = &mut self.style.symbols;
        if !symbols.contains(symbol) {
            symbols.admit(symbol);
        }
        if symbols.is_other_live(symbol) {
            self.other_live = Some(symbol);
        }
        symbols
            .contains(symbol)
            .then_some(symbols.dead != Some(symbol))
    }

    fn not_a_row(&self, text: &str) -> Error {
        let Symbols { dead, live } = self.style.symbols;
        Error::invalid(format!(
            "'{}' is not a row of cells; here a dead cell is '{}' and a live one '{}'",
            excerpt(text.trim()),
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

    /// A matrix has rows of one width. Other pictures may leave out the dead cells at a row's end,
    /// but hardly in the last row alone.
    fn refuse_if_uneven(&self, metadata: &mut Metadata<'_>) -> Result<()> {
        let widths = &self.widths;
        let Some((line, rows_before)) = widths.first_other else {
            return Ok(());
        };
        let is_last_and_short = rows_before + 1 == widths.rows && widths.last < widths.first;
        let is_matrix = self.style.is_matrix();
        if is_last_and_short && (is_matrix || (widths.has_padding && rows_before > 2)) {
            metadata.refuse_cut_short("its last row is shorter than all the others")?;
        } else if is_matrix {
            let why = format!("the row on line {line} is not as wide as the first");
            metadata.refuse_unless_as_is(why)?;
        }
        Ok(())
    }

    /// Whether over two fifths of the cells are alive; or two thirds, in a picture that is cut
    /// close round a small object.
    fn is_crowded(&self) -> bool {
        const MOST_ROWS_OF_SMALL_OBJECT: u64 = 4;
        if self.widths.rows <= MOST_ROWS_OF_SMALL_OBJECT {
            self.live_cells > 2 * self.dead_cells
        } else {
            3 * self.live_cells > 2 * self.dead_cells
        }
    }

    /// `new` has applied the user's readings already, so this refuses only a doubt that no reading
    /// settles.
    fn refuse_if_in_doubt(&self, options: &ReadOptions) -> Result<()> {
        let symbols = self.style.symbols;
        if symbols.are_in_doubt()
            || (self.is_crowded() && symbols.has_live_emoji_that_may_be_background())
        {
            let both = [symbols.live, symbols.dead].into_iter().flatten();
            let offered: Vec<Reading> = both.map(Reading::Alive).collect();
            options.pick("it is not clear which symbol is alive", &offered)?;
        }
        if self.style.doubling == Doubling::InDoubt {
            let why = "its symbols all come in twos, so a cell may be one symbol wide or two";
            options.pick(why, &[Reading::Scale(1), Reading::Scale(2)])?;
        }
        Ok(())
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

impl Parser for PictureParser {
    fn continues_block(&self, text: &str) -> bool {
        if is_comment(text) {
            return text.starts_with(|mark| self.style.symbols.contains(mark));
        }
        self.is_plain(text) || self.style.fits(text, Fit::Loose)
    }

    fn read<'a>(
        &mut self,
        line: &TextLine<'a>,
        metadata: &mut Metadata<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        canvas.add_allowance(line.text.len());
        if self.style.layout != RowLayout::Bracketed {
            if self.style.layout == RowLayout::Packed {
                self.cursor.x = self.first_column(line)?;
            }
            let is_tabbed = self.style.layout == RowLayout::Separated('\t');
            let cells = if is_tabbed { line.indented } else { line.text };
            self.draw(cells, metadata, canvas)?;
            self.end_row(line.number);
            return Ok(None);
        }
        self.read_bracketed(line, metadata, canvas)
    }

    fn read_blank_line(&mut self) {
        if !self.style.is_matrix() {
            self.cursor.y += 1;
        }
    }

    fn finish(
        self: Box<Self>,
        metadata: &mut Metadata<'_>,
        canvas: Canvas,
    ) -> Result<CanvasOutcome> {
        self.refuse_if_in_doubt(metadata.options)?;
        if let (Some(live), Some(other)) = (self.style.symbols.live, self.other_live) {
            let why = format!("it has both '{live}' and '{other}', which may not both be alive");
            metadata.refuse_unless_as_is(why)?;
        }
        if self.open_brackets > 0 {
            metadata.refuse_cut_short("a bracket is not closed")?;
        }
        self.refuse_if_uneven(metadata)?;
        metadata.set_size(self.width, self.height);
        canvas.finish()
    }
}
