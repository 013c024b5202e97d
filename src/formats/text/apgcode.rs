//! An apgcode, alone or in a Catagolue address. `analysis::apgcode` describes the form.

use super::classify::Fit;
use super::format::Parser;
use super::lines::{TextLine, excerpt};
use super::metadata::Metadata;
use crate::formats::canvas::{Canvas, CanvasOutcome};
use crate::life::{Cell, Error, Result, ones};

pub const STRIP_ROWS: i64 = 5;
/// The empty columns that `y0` stands for.
pub const SHORTEST_Y_GAP: usize = 4;

/// The code, and the rule that an address gives after it.
fn split_address(text: &str) -> (&str, Option<&str>) {
    let path = match text.split_once("/object/") {
        Some((_, path)) if !text.contains(' ') => {
            path.split(['?', '#', '>']).next().unwrap_or(path)
        }
        _ => text,
    };
    match path.split_once('/') {
        Some((code, rule)) => (code, Some(rule.trim_end_matches('/'))),
        None => (path, None),
    }
}

/// Whether the text starts with these letters, a number and `_`.
fn has_prefix(text: &str, letters: &str) -> bool {
    let prefix = text.split_once('_').map(|(prefix, _)| prefix);
    let number = prefix.and_then(|prefix| prefix.strip_prefix(letters));
    number.is_some_and(|number| number.parse::<u64>().is_ok())
}

/// The code that a line consists of. What follows its prefix is not checked.
pub fn find(text: &str) -> Option<&str> {
    let (code, _) = split_address(text);
    let has_known_prefix = ["xs", "xp", "xq"].iter().any(|kind| has_prefix(code, kind));
    let is_file_name = code.contains('.');
    (has_known_prefix && !is_file_name && !text.contains(' ')).then_some(code)
}

/// What follows a code's prefix is not checked, so an exact fit may have typos too.
pub(super) fn fits(text: &str, fit: Fit) -> bool {
    fit != Fit::Partial && find(text).is_some()
}

/// Catagolue names growing and oversized objects by a hash or a size.
pub fn names_no_cells(text: &str) -> bool {
    let (code, _) = split_address(text);
    has_prefix(code, "yl") || code.starts_with("ov_") || code.starts_with("zz_")
}

/// The cells that a code draws, unless it is malformed.
pub fn cells_of(code: &str) -> Option<Vec<Cell>> {
    let (_, drawing) = code.split_once('_')?;
    let mut digits = drawing.chars();
    let value = |digit: char| match digit {
        'A'..='Z' => None,
        _ => digit.to_digit(36),
    };
    let mut cells = Vec::new();
    let mut cursor = Cell::default();
    while let Some(digit) = digits.next() {
        match digit {
            'w' => cursor.x += 2,
            'x' => cursor.x += 3,
            'y' => cursor.x += SHORTEST_Y_GAP as i64 + i64::from(value(digits.next()?)?),
            'z' => cursor = Cell::new(0, cursor.y + STRIP_ROWS),
            _ => {
                cells.extend(ones(value(digit)?.into()).map(|y| cursor.offset(0, y)));
                cursor.x += 1;
            }
        }
    }
    Some(cells)
}

pub struct ApgcodeParser;

impl Parser for ApgcodeParser {
    fn continues_block(&self, text: &str) -> bool {
        fits(text, Fit::Loose)
    }

    fn read<'a>(
        &mut self,
        line: &TextLine<'a>,
        metadata: &mut Metadata<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        const MOST_CELLS_A_DIGIT: u64 = STRIP_ROWS as u64;
        let (code, rule) = split_address(line.text);
        let most_bytes = code.len() as u64 * MOST_CELLS_A_DIGIT * size_of::<Cell>() as u64;
        let _memory = canvas.budget().reserve(most_bytes, "the pattern")?;
        let malformed =
            |why: &str| Error::invalid(format!("the apgcode '{}' {why}", excerpt(code)));

        let cells = cells_of(code)
            .ok_or_else(|| malformed("is cut short, or is not all of 0-9 and a-z"))?;
        if code.starts_with("xs") && !code.starts_with(&format!("xs{}_", cells.len())) {
            return Err(malformed(&format!(
                "draws {} cells, not as many as it says",
                cells.len()
            )));
        }
        if cells.is_empty() && !code.starts_with("xs") {
            return Err(malformed("draws no cells"));
        }
        if let Some(rule) = rule {
            metadata.set_rule(rule)?;
        }
        metadata.set_name_if_none(code);
        for cell in cells {
            canvas.draw_run(cell, 1)?;
        }
        Ok(Some(""))
    }

    fn finish(self: Box<Self>, _: &mut Metadata<'_>, canvas: Canvas) -> Result<CanvasOutcome> {
        canvas.finish()
    }
}
