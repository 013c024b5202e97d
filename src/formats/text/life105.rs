//! Life 1.05 and 1.06, and XLife, from which they come. As in Golly, one file may have both blocks
//! of `.` and `*`, each placed by a `#P x y` line, and lines of coordinates.
//!
//! XLife starts a list of coordinates with `#A`, or with `#R` and an optional offset.

use super::classify::{Fit, is_comment, split_tag};
use super::format::Parser;
use super::life106::{self, CellBatch};
use super::lines::{TextLine, excerpt};
use super::metadata::Metadata;
use super::picture::{PictureStyle, draw_plaintext_row};
use crate::formats::canvas::{Canvas, CanvasOutcome};
use crate::life::{Budget, Cell, Error, Result};

/// A line that starts a section, with the text of its offset.
enum Section<'a> {
    Rows(&'a str),
    Coordinates(&'a str),
}

impl<'a> Section<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        if let Some(rest) = text.strip_prefix("#P")
            && !rest.starts_with(char::is_alphabetic)
        {
            return Some(Self::Rows(rest.trim()));
        }
        // With other text, `#R` gives the rule.
        let (tag, rest) = split_tag(text)?;
        let offset = rest.trim();
        let is_offset = offset.is_empty() || life106::parse_cell(offset).is_some();
        (matches!(tag, "#R" | "#A") && is_offset).then_some(Self::Coordinates(offset))
    }
}

pub fn starts_section(text: &str) -> bool {
    Section::parse(text).is_some()
}

/// A line may be a row or a pair of coordinates.
pub fn fits(text: &str, fit: Fit) -> bool {
    fit != Fit::Partial && (life106::fits(text, fit) || PictureStyle::PLAINTEXT.fits(text, fit))
}

pub struct Life105Parser {
    /// Where the next row starts; none where only coordinates are expected.
    next_row: Option<Cell>,
    /// The indent of the section's first row, which all the others must have.
    indent: Option<usize>,
    /// What is added to each pair of coordinates.
    offset: Cell,
    batch: CellBatch,
}

impl Life105Parser {
    /// Rows may come before any `#P`.
    pub fn of_version_105(budget: &Budget) -> Self {
        Self {
            next_row: Some(Cell::default()),
            ..Self::of_version_106(budget)
        }
    }

    pub fn of_version_106(budget: &Budget) -> Self {
        Self {
            next_row: None,
            indent: None,
            offset: Cell::default(),
            batch: CellBatch::new(budget),
        }
    }

    fn start(&mut self, section: Section<'_>) -> Result<()> {
        match section {
            Section::Rows(corner) => {
                self.next_row = Some(parse_offset(corner)?);
                self.indent = None;
                self.offset = Cell::default();
            }
            Section::Coordinates(offset) => {
                self.next_row = None;
                self.offset = parse_offset(offset)?;
            }
        }
        Ok(())
    }

    fn draw_row(&mut self, line: &TextLine<'_>, canvas: &mut Canvas) -> Result<()> {
        let text = line.text;
        let Some(start) = self.next_row else {
            return Err(life106::not_a_cell(text));
        };
        if !PictureStyle::PLAINTEXT.fits(text, Fit::Exact) {
            return Err(Error::invalid(format!(
                "'{}' is not a row of cells; a dead cell is '.' and a live one '*'",
                excerpt(text)
            )));
        }
        line.check_indent(&mut self.indent)?;
        canvas.add_allowance(text.len());
        self.next_row = Some(start.offset(0, 1));
        draw_plaintext_row(text, start, canvas)
    }
}

impl Parser for Life105Parser {
    fn continues_block(&self, text: &str) -> bool {
        starts_section(text) || (!is_comment(text) && fits(text, Fit::Loose))
    }

    fn read<'a>(
        &mut self,
        line: &TextLine<'a>,
        _: &mut Metadata<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        if let Some(cell) = life106::parse_cell(line.text) {
            let moved = cell.offset(self.offset.x, self.offset.y);
            self.batch.add(moved, canvas)?;
        } else if let Some(section) = Section::parse(line.text) {
            self.start(section)?;
        } else {
            self.draw_row(line, canvas)?;
        }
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

/// A bare tag puts its section at the origin.
fn parse_offset(text: &str) -> Result<Cell> {
    if text.is_empty() {
        return Ok(Cell::default());
    }
    life106::parse_cell(text)
        .ok_or_else(|| Error::invalid("#P is not followed by two whole numbers"))
}
