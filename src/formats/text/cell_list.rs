//! A list of coordinates in brackets, as scripts print one: Golly's flat `[x, y, x, y]`, or a list
//! of pairs such as `[(x, y), (x, y)]`.

use super::classify::{Fit, is_comment, is_mostly};
use super::format::Parser;
use super::life106::{CellBatch, whole_number};
use super::lines::{TextLine, excerpt};
use super::metadata::Metadata;
use crate::formats::canvas::{Canvas, CanvasOutcome};
use crate::life::{Budget, Cell, Error, Result};

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];

fn is_punctuation(symbol: char) -> bool {
    OPENING.contains(&symbol) || CLOSING.contains(&symbol) || " \t,;".contains(symbol)
}

fn is_in_alphabet(symbol: char) -> bool {
    symbol.is_ascii_digit() || "-.".contains(symbol) || is_punctuation(symbol)
}

/// A list may be broken into lines anywhere, so only a line's symbols are tested.
pub fn fits(text: &str, fit: Fit) -> bool {
    match fit {
        Fit::Exact => text.chars().all(is_in_alphabet),
        Fit::Loose => is_mostly(text, is_in_alphabet),
        Fit::Partial => false,
    }
}

pub fn opens_list(text: &str) -> bool {
    text.starts_with(['[', '{']) && fits(text, Fit::Exact)
}

/// How many cells these lines list, unless their numbers do not go in twos.
pub fn count_cells(lines: &[&str]) -> Option<usize> {
    let mut scanner = Scanner::default();
    let mut count = 0;
    for line in lines {
        let rest = scanner.scan(line, |_| {
            count += 1;
            Ok(())
        });
        if rest.ok()?.is_some() {
            break;
        }
    }
    Some(count)
}

/// Pairs the numbers off, and checks that the brackets group them as pairs.
#[derive(Default)]
struct Scanner {
    open_brackets: u64,
    numbers_since_bracket: u64,
    numbers_in_list: u64,
    /// A number that waits for its y.
    x: Option<i64>,
}

impl Scanner {
    /// Gives what follows the list's last bracket, if the text has that.
    fn scan<'a>(
        &mut self,
        mut text: &'a str,
        mut on_cell: impl FnMut(Cell) -> Result<()>,
    ) -> Result<Option<&'a str>> {
        while let Some(symbol) = text.chars().next() {
            let length = text.find(is_punctuation).unwrap_or(text.len()).max(1);
            let token;
            (token, text) = text.split_at(length);
            if OPENING.contains(&symbol) {
                self.open()?;
            } else if CLOSING.contains(&symbol) {
                let has_ended = self.close()?;
                if has_ended {
                    return Ok(Some(text.trim_start_matches([',', ';', ' '])));
                }
            } else if !is_punctuation(symbol)
                && let Some(cell) = self.add_number(token)?
            {
                on_cell(cell)?;
            }
        }
        Ok(None)
    }

    fn open(&mut self) -> Result<()> {
        if self.numbers_since_bracket > 0 {
            return Err(Error::invalid("the list has both numbers and lists in it"));
        }
        if self.open_brackets == 0 {
            self.numbers_in_list = 0;
        }
        self.open_brackets += 1;
        Ok(())
    }

    /// Says whether the list has ended. A pair in brackets of its own may be one of many.
    fn close(&mut self) -> Result<bool> {
        let count = std::mem::take(&mut self.numbers_since_bracket);
        match self.open_brackets {
            0 => return Err(Error::invalid("a bracket is closed that was not opened")),
            1 if count % 2 == 1 => {
                return Err(Error::unsupported(format!(
                    "the list has {count} numbers, but each cell takes two; Golly's cell lists of \
                     odd length have more than two states, and are not supported"
                )));
            }
            2.. if count != 0 && count != 2 => {
                return Err(Error::invalid(format!(
                    "{count} numbers in brackets are neither a cell's x and y nor a row of 0 and 1"
                )));
            }
            _ => {}
        }
        self.open_brackets -= 1;
        Ok(self.open_brackets == 0 && self.numbers_in_list > 2)
    }

    fn add_number(&mut self, token: &str) -> Result<Option<Cell>> {
        let number = whole_number(token).filter(|_| self.open_brackets > 0);
        let Some(number) = number else {
            let token = excerpt(token);
            let message = format!("'{token}' is not a whole number inside the list's brackets");
            return Err(Error::invalid(message));
        };
        self.numbers_since_bracket += 1;
        self.numbers_in_list += 1;
        let Some(x) = self.x.take() else {
            self.x = Some(number);
            return Ok(None);
        };
        Ok(Some(Cell::new(x, number)))
    }
}

pub struct CellListParser {
    scanner: Scanner,
    batch: CellBatch,
}

impl CellListParser {
    pub fn new(budget: &Budget) -> Self {
        Self {
            scanner: Scanner::default(),
            batch: CellBatch::new(budget),
        }
    }
}

impl Parser for CellListParser {
    fn continues_block(&self, text: &str) -> bool {
        !is_comment(text) && fits(text, Fit::Loose)
    }

    fn read<'a>(
        &mut self,
        line: &TextLine<'a>,
        _: &mut Metadata<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        let add = |cell| self.batch.add(cell, canvas);
        self.scanner.scan(line.text, add)
    }

    fn finish(
        self: Box<Self>,
        metadata: &mut Metadata<'_>,
        canvas: Canvas,
    ) -> Result<CanvasOutcome> {
        if self.scanner.open_brackets > 0 {
            metadata.refuse_cut_short("a bracket is not closed")?;
        }
        metadata.position = Some(Cell::default());
        self.batch.finish(canvas)
    }
}
