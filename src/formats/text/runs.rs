//! A pattern's cells as runs in reading order, for the writers.

use crate::life::{Band, Cell, Cells, Progress, Rect, Result, StateWord, TILE_SIDE, ones};

/// Calls `visit` with the first cell and the length of each whole run.
#[inline]
pub fn for_each_run(
    cells: &Cells,
    bounds: Rect,
    progress: &Progress,
    mut visit: impl FnMut(Cell, i64) -> Result<()>,
) -> Result<()> {
    let mut row = TileRow::new();
    cells.read_with_progress(bounds, progress, &mut |band| {
        if band.top() != row.top {
            row.drain_runs(&mut visit)?;
            row.top = band.top();
        }
        row.add(&band);
        Ok(())
    })?;
    row.drain_runs(&mut visit)
}

/// As `for_each_run`, for runs of one state, which `visit` is given too.
pub fn for_each_state_run(
    cells: &Cells,
    bounds: Rect,
    progress: &Progress,
    mut visit: impl FnMut(Cell, i64, u8) -> Result<()>,
) -> Result<()> {
    let mut row_of_tiles: Vec<(Cell, StateWord)> = Vec::new();
    let mut drain = |words: &mut Vec<(Cell, StateWord)>| {
        words.sort_by_key(|(start, _)| start.y);
        let states = words.drain(..).flat_map(|(start, word)| {
            let states = word.to_states();
            ones(word.occupied).map(move |x| (start.offset(x, 0), states[x as usize]))
        });
        let mut states = states.peekable();
        while let Some((start, state)) = states.next() {
            let mut length = 1;
            while states
                .next_if_eq(&(start.offset(length, 0), state))
                .is_some()
            {
                length += 1;
            }
            visit(start, length, state)?;
        }
        Ok(())
    };
    cells.read_with_progress(bounds, progress, &mut |band| {
        if row_of_tiles
            .first()
            .is_some_and(|(start, _)| start.y < band.top())
        {
            drain(&mut row_of_tiles)?;
        }
        row_of_tiles.extend(band.state_words());
        Ok(())
    })?;
    drain(&mut row_of_tiles)
}

/// The 64 lines of a row of tiles. The row may come as many bands, and no line is complete before
/// the last of them.
struct TileRow {
    top: i64,
    lines: [WordRow; TILE_SIDE as usize],
}

impl TileRow {
    fn new() -> Self {
        let lines = std::array::from_fn(|_| WordRow::default());
        Self { top: 0, lines }
    }

    fn add(&mut self, band: &Band) {
        for (column, tile) in &band.tiles {
            for (line, &word) in self.lines.iter_mut().zip(tile) {
                line.push(column * TILE_SIDE, word);
            }
        }
    }

    #[inline]
    fn drain_runs(&mut self, visit: &mut impl FnMut(Cell, i64) -> Result<()>) -> Result<()> {
        for (y, line) in (self.top..).zip(&mut self.lines) {
            let mut words = line.words.as_slice();
            for span in line.spans.drain(..) {
                let (own, rest) = words.split_at(span.words);
                for_each_run_in(Cell::new(span.left, y), own, visit)?;
                words = rest;
            }
            line.words.clear();
        }
        Ok(())
    }
}

/// Only the words with live cells are kept, so a thin pattern takes little however wide it is.
#[derive(Default)]
struct WordRow {
    words: Vec<u64>,
    spans: Vec<WordSpan>,
}

/// A number of words that lie side by side, from the cell `left` on.
struct WordSpan {
    left: i64,
    words: usize,
}

impl WordRow {
    #[inline]
    fn push(&mut self, left: i64, word: u64) {
        if word == 0 {
            return;
        }
        self.words.push(word);
        match self.spans.last_mut() {
            Some(last) if last.left + last.words as i64 * TILE_SIDE == left => last.words += 1,
            _ => self.spans.push(WordSpan { left, words: 1 }),
        }
    }
}

/// A run stays open from one word into the next. An empty word after the last closes it, so that
/// `visit` is called from one place, and is inlined.
#[inline]
fn for_each_run_in(
    first: Cell,
    words: &[u64],
    visit: &mut impl FnMut(Cell, i64) -> Result<()>,
) -> Result<()> {
    let mut run_start = None;
    let mut left = first.x;
    for index in 0..=words.len() {
        let word = words.get(index).copied().unwrap_or(0);
        // A bit is set for each cell that differs from its western neighbour.
        let mut changes = word ^ (word << 1 | u64::from(run_start.is_some()));
        while changes != 0 {
            let x = left + i64::from(changes.trailing_zeros());
            changes &= changes - 1;
            if let Some(start) = run_start {
                visit(Cell::new(start, first.y), x - start)?;
                run_start = None;
            } else {
                run_start = Some(x);
            }
        }
        left += TILE_SIDE;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::TileMap;

    #[test]
    fn a_run_crosses_into_the_next_tile_but_not_over_a_gap() {
        let columns = (-3..64).chain(128..130).chain(190..192);
        let tiles: TileMap = columns.map(|x| Cell::new(x, 9)).collect();
        let mut runs = Vec::new();
        let collect = |start: Cell, length| {
            runs.push((start.x, length));
            Ok(())
        };
        let progress = Progress::default();
        for_each_run(&tiles.into(), Rect::EVERYWHERE, &progress, collect).unwrap();
        assert_eq!(runs, [(-3, 67), (128, 2), (190, 2)]);
    }
}
