//! Turns runs into cells. The text may be cut anywhere, even inside a count.

use crate::formats::canvas::Canvas;
use crate::formats::text::lines::excerpt;
use crate::life::{COORDINATE_LIMIT, Cell, Error, Result, Rule};
use std::hint::select_unpredictable;

/// The longest run whose count is one digit.
const LONGEST_SHORT_RUN: u32 = 9;
/// `A` to `X` are states 1 to 24. Before them, `p` adds this many, `q` twice as many, and so on.
pub const STATE_LETTERS: u32 = 24;

pub struct RunDecoder {
    corner: Cell,
    cursor: Cell,
    /// The column and the row just past all the runs of the finished rows.
    end: Cell,
    /// The digits so far of the next run's count.
    count: Option<i64>,
    /// What a prefix letter adds to the state that comes next.
    state_offset: u32,
    /// The rule, if every state must be one of its own.
    rule: Option<Rule>,
    is_finished: bool,
    has_b: bool,
    has_o: bool,
    has_dot: bool,
    has_star: bool,
}

impl RunDecoder {
    pub fn new(corner: Cell, rule: Option<Rule>) -> Self {
        Self {
            corner,
            end: corner,
            cursor: corner,
            count: None,
            state_offset: 0,
            rule,
            is_finished: false,
            has_b: false,
            has_o: false,
            has_dot: false,
            has_star: false,
        }
    }

    /// Whether the final `!` has been read.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// Whether the last thing read, but for the `!`, is a count.
    pub fn has_loose_count(&self) -> bool {
        self.count.is_some()
    }

    /// Whether it has met two spellings for one state. Prose puts dots and stars among runs.
    pub fn mixes_spellings(&self) -> bool {
        (self.has_b && self.has_dot) || (self.has_o && self.has_star)
    }

    /// Whether the next run would start at (`x`, `y`), measured from the corner.
    pub fn is_at(&self, x: i64, y: i64) -> bool {
        self.cursor == self.corner.offset(x, y)
    }

    /// The width and height of all the runs, live or dead.
    pub fn extent(&self) -> (i64, i64) {
        let end = self.end_with_present_row();
        (
            end.x.saturating_sub(self.corner.x),
            end.y.saturating_sub(self.corner.y),
        )
    }

    fn end_with_present_row(&self) -> Cell {
        if self.cursor.x == self.corner.x {
            return self.end;
        }
        Cell::new(
            self.end.x.max(self.cursor.x),
            self.cursor.y.saturating_add(1),
        )
    }

    /// Gives what follows the final `!`, if the text has that.
    pub fn decode<'a>(&mut self, text: &'a str, canvas: &mut Canvas) -> Result<Option<&'a str>> {
        canvas.add_allowance(text.len());
        let has_letter = |letter| text.chars().take_while(|&c| c != '!').any(|c| c == letter);
        self.has_b = self.has_b || has_letter('b');
        self.has_o = self.has_o || has_letter('o');
        let mut rest = text;
        while !self.is_finished {
            if self.count.is_none() && self.state_offset == 0 {
                let used = self.decode_short_runs(rest.as_bytes(), canvas)?;
                rest = &rest[used..];
            }
            let Some(symbol) = rest.chars().next() else {
                return Ok(None);
            };
            self.decode_symbol(symbol, rest, canvas)?;
            rest = &rest[symbol.len_utf8()..];
        }
        Ok(Some(rest))
    }

    /// The fast path: decodes `b` and `o` after at most one digit, and says how many bytes it took.
    ///
    /// The bulk of a soup is such runs, in no order that a processor could predict. So they are
    /// gathered into a word without a branch on the text, up to 64 cells at a time. It stops at any
    /// other byte.
    #[inline]
    fn decode_short_runs(&mut self, text: &[u8], canvas: &mut Canvas) -> Result<usize> {
        let mut used = 0;
        loop {
            let used_before = used;
            let mut bits = 0u64;
            let mut width = 0;
            while width <= u64::BITS - LONGEST_SHORT_RUN && used < text.len() {
                let first = u32::from(text[used]);
                let second = text.get(used + 1).map_or(0, |&byte| u32::from(byte));
                let digit = first.wrapping_sub(b'0'.into());
                let has_count = (1..=LONGEST_SHORT_RUN).contains(&digit);
                let count = select_unpredictable(has_count, digit, 1);
                let letter = select_unpredictable(has_count, second, first);
                // In ASCII, `o` is odd and `b` is even.
                let is_alive = letter & 1;
                // Comparing with each letter in turn would be a branch on which one it is.
                if letter != u32::from(b'b') + is_alive * u32::from(b'o' - b'b') {
                    break;
                }
                let first_cell = u64::from(is_alive);
                bits |= ((first_cell << count) - first_cell) << width;
                width += count;
                used += 1 + usize::from(has_count);
            }
            if used == used_before {
                return Ok(used);
            }
            canvas.draw_bits(self.cursor, bits)?;
            self.cursor.x = self.cursor.x.saturating_add(width.into());
        }
    }

    /// The general path. `text` starts with the symbol, and is for looking ahead and for quoting.
    #[inline]
    fn decode_symbol(&mut self, symbol: char, text: &str, canvas: &mut Canvas) -> Result<()> {
        // Under a rule that has no use for prefixes, `x` and `y` by themselves are live cells.
        let is_prefix = || {
            let needs_prefixes = |rule: Rule| u32::from(rule.highest_state()) > STATE_LETTERS;
            matches!(text.as_bytes().get(1), Some(b'A'..=b'X'))
                || self.rule.is_some_and(needs_prefixes)
        };
        let is_prefix = matches!(symbol, 'p'..='y') && self.state_offset == 0 && is_prefix();
        self.has_dot |= symbol == '.';
        self.has_star |= symbol == '*';
        match symbol {
            '0'..='9' => self.add_digit(symbol as u8 - b'0')?,
            // A byte that was not UTF-8 is most often a no-break space, and has a notice of its
            // own.
            ' ' | '\t' | '\x0c' | char::REPLACEMENT_CHARACTER => {}
            _ if self.state_offset > 0 && !matches!(symbol, 'A'..='X') => {
                return Err(Error::invalid(format!(
                    "a state's first letter is followed by '{}', and not by one from A to X",
                    excerpt(text)
                )));
            }
            '!' => self.is_finished = true,
            '$' => {
                let rows = self.take_count();
                self.end = self.end_with_present_row();
                self.cursor = Cell::new(self.corner.x, self.cursor.y.saturating_add(rows));
            }
            'p'..='y' if is_prefix => {
                self.state_offset = u32::from(symbol as u8 - b'p' + 1) * STATE_LETTERS;
            }
            'b' | '.' => self.skip_run(),
            'o' | 'x' | 'y' | 'z' | '*' => self.draw_run(canvas)?,
            'A'..='X' => self.decode_state(symbol as u8, canvas)?,
            _ => {
                return Err(Error::invalid(format!(
                    "'{}' is not part of RLE; a pattern ends with '!'",
                    excerpt(text)
                )));
            }
        }
        Ok(())
    }

    #[inline]
    fn add_digit(&mut self, digit: u8) -> Result<()> {
        let tens = self.count.unwrap_or(0).checked_mul(10);
        self.count = tens.and_then(|tens| tens.checked_add(digit.into()));
        if self.count.is_none() {
            return Err(Error::too_large(format!(
                "a run is longer than the coordinate range of {COORDINATE_LIMIT} cells"
            )));
        }
        Ok(())
    }

    fn decode_state(&mut self, letter: u8, canvas: &mut Canvas) -> Result<()> {
        let state = self.state_offset + u32::from(letter - b'A' + 1);
        self.state_offset = 0;
        if let Some(rule) = self.rule {
            rule.check_state(state)?;
        }
        let Ok(state) = u8::try_from(state) else {
            return Err(Error::invalid(format!(
                "a cell has state {state}, and the last is 255"
            )));
        };
        let length = self.take_count();
        canvas.draw_state_run(self.cursor, length, state)?;
        self.cursor.x = self.cursor.x.saturating_add(length);
        Ok(())
    }

    #[inline]
    fn take_count(&mut self) -> i64 {
        self.count.take().unwrap_or(1)
    }

    #[inline]
    fn skip_run(&mut self) {
        let length = self.take_count();
        self.cursor.x = self.cursor.x.saturating_add(length);
    }

    #[inline]
    fn draw_run(&mut self, canvas: &mut Canvas) -> Result<()> {
        let length = self.take_count();
        canvas.draw_run(self.cursor, length)?;
        self.cursor.x = self.cursor.x.saturating_add(length);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::canvas::CanvasOutcome;
    use crate::life::{Budget, Cells};

    /// The columns and the states of the cells in one row of runs, which comes in pieces.
    fn cells_in_row(pieces: &[&str], rule: Option<Rule>) -> Result<Vec<(i64, u8)>> {
        let mut canvas = Canvas::for_first_pass(&Budget::unlimited());
        let mut decoder = RunDecoder::new(Cell::default(), rule);
        for segment in pieces {
            decoder.decode(segment, &mut canvas)?;
        }
        let CanvasOutcome::Drawn(Cells::Tiles(tiles)) = canvas.finish()? else {
            panic!("a short row should be drawn at once");
        };
        Ok(tiles
            .states()
            .map(|(cell, state)| (cell.x, state))
            .collect())
    }

    #[test]
    fn the_text_may_be_cut_anywhere() {
        let text = "o9b9b9b9b9b9b9o2bo12b2o!";
        let mut expected = vec![0];
        expected.extend(55..64);
        expected.extend([66, 79, 80]);
        let expected = Vec::from_iter(expected.into_iter().map(|x| (x, 1)));
        for cut in 0..text.len() {
            let (front, back) = text.split_at(cut);
            let found = cells_in_row(&[front, back], Some(Rule::LIFE));
            assert_eq!(found.unwrap(), expected, "{front} {back}");
        }
    }

    #[test]
    fn a_prefix_letter_makes_a_state_above_24() {
        let text = ["ApApB"];
        assert_eq!(
            cells_in_row(&text, None).unwrap(),
            [(0, 1), (1, 25), (2, 26)]
        );
        let cut = cells_in_row(&["Ay", "O"], "/2/256".parse().ok());
        assert_eq!(cut.unwrap(), [(0, 1), (1, 255)]);
        let error = cells_in_row(&text, Some(Rule::LIFE)).unwrap_err();
        assert!(error.to_string().contains("state 25"), "{error}");
    }
}
