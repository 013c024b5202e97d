//! David Bell's dbLife: plaintext whose runs may have counts, as in `40.3O`.
//!
//! A line such as `2k20h@!` moves that program's cursor before the first row. Golly ignores it, and
//! so do we.

use super::classify::{Fit, is_comment, is_mostly};
use super::format::Parser;
use super::lines::{TextLine, excerpt};
use super::metadata::Metadata;
use crate::formats::canvas::{Canvas, CanvasOutcome};
use crate::life::{Cell, Error, Result};

const CELLS: [char; 2] = ['.', 'O'];

fn is_in_alphabet(symbol: char) -> bool {
    symbol.is_ascii_digit() || CELLS.contains(&symbol)
}

fn is_row(text: &str) -> bool {
    text.ends_with(CELLS) && text.chars().all(is_in_alphabet)
}

fn is_cursor_move(text: &str) -> bool {
    let is_move = |symbol: char| symbol.is_ascii_digit() || "hjkl".contains(symbol);
    let moves = text.strip_suffix("@!");
    moves.is_some_and(|moves| moves.chars().all(is_move))
}

pub fn fits(text: &str, fit: Fit) -> bool {
    match fit {
        Fit::Exact => is_row(text) || is_cursor_move(text),
        Fit::Loose => fits(text, Fit::Exact) || is_mostly(text, is_in_alphabet),
        Fit::Partial => false,
    }
}

/// Whether these lines are dbLife, and not plaintext that has a digit by mistake. dbLife gives
/// every long run a count, and leaves out the dead cells at a row's end.
pub fn looks_like_dblife(lines: &[&str]) -> bool {
    if lines.iter().copied().any(is_cursor_move) {
        return true;
    }
    let rows = || lines.iter().copied().filter(|text| is_row(text));
    rows().any(has_count) && !rows().any(is_spelt_out)
}

fn has_count(row: &str) -> bool {
    row.contains('O') && row.contains(|c: char| c.is_ascii_digit())
}

/// Whether a row has dead cells that dbLife would have counted or left out.
fn is_spelt_out(row: &str) -> bool {
    row.contains("....") || (row.contains('O') && row.ends_with('.'))
}

#[derive(Default)]
pub struct DbLifeParser {
    row: i64,
}

impl Parser for DbLifeParser {
    fn continues_block(&self, text: &str) -> bool {
        !is_comment(text) && fits(text, Fit::Loose)
    }

    fn read<'a>(
        &mut self,
        line: &TextLine<'a>,
        _: &mut Metadata<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        if self.row == 0 && is_cursor_move(line.text) {
            return Ok(None);
        }
        if !is_row(line.text) {
            return Err(Error::invalid(format!(
                "'{}' is not a row of dbLife, which is runs of '.' and 'O'",
                excerpt(line.text)
            )));
        }
        canvas.add_allowance(line.text.len());
        let mut start = Cell::new(0, self.row);
        for run in line.text.split_inclusive(CELLS) {
            let length = match run.trim_end_matches(CELLS) {
                "" => 1,
                count => count.parse().map_err(|_| Error::past_coordinate_range())?,
            };
            if run.ends_with('O') {
                canvas.draw_run(start, length)?;
            }
            start.x = start.x.saturating_add(length);
        }
        self.row += 1;
        Ok(None)
    }

    fn read_blank_line(&mut self) {
        self.row += 1;
    }

    fn finish(self: Box<Self>, _: &mut Metadata<'_>, canvas: Canvas) -> Result<CanvasOutcome> {
        canvas.finish()
    }
}
