//! Turns runs into cells. The text may be cut anywhere, even inside a count.

use crate::formats::text::canvas::Canvas;
use crate::formats::text::header::HigherStates;
use crate::formats::text::strings::excerpt;
use crate::life::{COORDINATE_LIMIT, Cell, Error, Result};
use std::hint::select_unpredictable;

/// The longest run whose count is one digit.
const LONGEST_SHORT_RUN: u32 = 9;
/// `A` to `X` are states 1 to 24. Before them, `p` adds this many, `q` twice as many, and so on.
const STATE_LETTERS: u32 = 24;

pub struct Decoder {
    /// The column where each row starts.
    left: i64,
    cursor: Cell,
    /// The digits so far of the next run's count.
    count: Option<i64>,
    /// What a prefix letter adds to the state that comes next.
    state_offset: u32,
    higher_states: HigherStates,
    is_finished: bool,
}

impl Decoder {
    pub fn new(corner: Cell, higher_states: HigherStates) -> Self {
        Self {
            left: corner.x,
            cursor: corner,
            count: None,
            state_offset: 0,
            higher_states,
            is_finished: false,
        }
    }

    /// Whether the final `!` has been read.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub fn decode(&mut self, text: &[u8], canvas: &mut Canvas) -> Result<()> {
        canvas.add_allowance(text.len());
        let mut index = 0;
        while index < text.len() && !self.is_finished {
            if self.count.is_none() {
                index += self.decode_short_runs(&text[index..], canvas)?;
            }
            if index < text.len() {
                self.decode_first_byte(&text[index..], canvas)?;
                index += 1;
            }
        }
        Ok(())
    }

    /// The fast path: decodes `b` and `o` after at most one digit, and says how many bytes it took.
    ///
    /// The bulk of a soup is such runs, in no order that a processor could predict. So they are
    /// gathered into a word without a branch on the text, up to 64 cells at a time. It stops at any
    /// other byte, and before the last, since it always looks at two.
    #[inline]
    fn decode_short_runs(&mut self, text: &[u8], canvas: &mut Canvas) -> Result<usize> {
        let mut used = 0;
        loop {
            let used_before = used;
            let mut bits = 0u64;
            let mut width = 0;
            while width <= u64::BITS - LONGEST_SHORT_RUN
                && let Some(&[first, second]) = text.get(used..used + 2)
            {
                let has_count = first.wrapping_sub(b'1') < LONGEST_SHORT_RUN as u8;
                let count = select_unpredictable(has_count, first & 0x0f, 1);
                let letter = select_unpredictable(has_count, second, first);
                // Comparing with each letter in turn would be a branch on which one it is.
                if (letter ^ b'b').min(letter ^ b'o') != 0 {
                    break;
                }
                // In ASCII, `o` is odd and `b` is even.
                let is_alive = u64::from(letter & 1);
                bits |= (((1 << count) - 1) * is_alive) << width;
                width += u32::from(count);
                used += 1 + usize::from(has_count);
            }
            if used == used_before {
                return Ok(used);
            }
            canvas.draw_bits(self.cursor, bits)?;
            self.cursor.x = self.cursor.x.saturating_add(width.into());
        }
    }

    /// The general path. The rest of the text is for looking ahead, and for quoting in an error.
    #[inline]
    fn decode_first_byte(&mut self, text: &[u8], canvas: &mut Canvas) -> Result<()> {
        let byte = text[0];
        match byte {
            b'0'..=b'9' => self.add_digit(byte - b'0')?,
            // Spaces, with the bytes of the no-break and the zero-width space in UTF-8.
            b' ' | b'\t' | 0x0c | 0xc2 | 0xa0 | 0xe2 | 0x80 | 0x8b => {}
            b'!' => self.is_finished = true,
            b'$' => {
                let rows = self.take_count();
                self.cursor = Cell::new(self.left, self.cursor.y.saturating_add(rows));
            }
            b'p'..=b'y' if self.state_offset == 0 && matches!(text.get(1), Some(b'A'..=b'X')) => {
                self.state_offset = u32::from(byte - b'p' + 1) * STATE_LETTERS;
            }
            b'b' | b'.' => self.skip_run(),
            b'o' | b'x' | b'y' | b'z' | b'*' => self.draw_run(canvas)?,
            b'A'..=b'X' => self.decode_state(byte, canvas)?,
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
        let Some(is_alive) = self.higher_states.is_alive(state) else {
            return Err(Error::invalid(format!(
                "'{}' is cell state {state}, but this rule has only dead and live cells",
                char::from(letter)
            )));
        };
        if is_alive {
            return self.draw_run(canvas);
        }
        self.skip_run();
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
    use crate::formats::text::canvas::Outcome;
    use crate::life::{Budget, Cells};

    /// The columns of the live cells in one row of runs, which comes in pieces.
    fn live_columns(pieces: &[&str], higher_states: HigherStates) -> Result<Vec<i64>> {
        let mut canvas = Canvas::for_first_pass(&Budget::unlimited());
        let mut decoder = Decoder::new(Cell::default(), higher_states);
        for piece in pieces {
            decoder.decode(piece.as_bytes(), &mut canvas)?;
        }
        let Outcome::Drawn(Cells::Tiles(tiles)) = canvas.finish()? else {
            panic!("a short row should be drawn at once");
        };
        Ok(tiles.cells().map(|cell| cell.x).collect())
    }

    #[test]
    fn the_text_may_be_cut_anywhere() {
        let text = "o9b9b9b9b9b9b9o2bo12b2o!";
        let mut expected = vec![0];
        expected.extend(55..64);
        expected.extend([66, 79, 80]);
        for cut in 0..text.len() {
            let (front, back) = text.split_at(cut);
            let found = live_columns(&[front, back], HigherStates::Refused);
            assert_eq!(found.unwrap(), expected, "{front} {back}");
        }
    }

    #[test]
    fn a_prefix_letter_makes_a_state_above_24() {
        let text = ["ApApB"];
        let odd = live_columns(&text, HigherStates::AliveIfOdd);
        assert_eq!(odd.unwrap(), [0, 1]);
        assert_eq!(live_columns(&text, HigherStates::Alive).unwrap(), [0, 1, 2]);
        let error = live_columns(&text, HigherStates::Refused).unwrap_err();
        assert!(error.to_string().contains("state 25"), "{error}");
    }
}
