//! Life 1.05: blocks of `.` and `*`, each placed by a `#P x y` line.

use super::header::Header;
use super::life106;
use super::lines::Line;
use super::parser::Parser;
use super::picture::{Style, draw_plaintext_row};
use super::strings::{excerpt, is_comment};
use crate::formats::canvas::{Canvas, Outcome};
use crate::life::{Cell, Error, Result};

pub fn is_position(text: &str) -> bool {
    let after_tag = text.strip_prefix("#P");
    after_tag.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

#[derive(Default)]
pub struct Reader {
    /// Where the next row starts.
    cursor: Cell,
}

impl Parser for Reader {
    fn claims(&self, text: &str) -> bool {
        is_position(text) || (!is_comment(text) && Style::PLAINTEXT.resembles(text))
    }

    fn read<'a>(
        &mut self,
        line: &Line<'a>,
        _: &mut Header<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        if let Some(position) = line.text.strip_prefix("#P") {
            self.cursor = parse_corner(position.trim())?;
            return Ok(None);
        }
        if !Style::PLAINTEXT.fits(line.text) {
            return Err(Error::invalid(format!(
                "'{}' is not a row of cells; a dead cell is '.' and a live one '*'",
                excerpt(line.text)
            )));
        }
        canvas.add_allowance(line.text.len());
        draw_plaintext_row(line.text, self.cursor, canvas)?;
        self.cursor = self.cursor.offset(0, 1);
        Ok(None)
    }

    fn finish(self: Box<Self>, header: &mut Header<'_>, canvas: Canvas) -> Result<Outcome> {
        header.position = Some(Cell::default());
        canvas.finish()
    }
}

/// A bare `#P` puts its block at the origin.
fn parse_corner(text: &str) -> Result<Cell> {
    if text.is_empty() {
        return Ok(Cell::default());
    }
    life106::parse_cell(text)
        .ok_or_else(|| Error::invalid("#P is not followed by two whole numbers"))
}
