//! Shows that a pattern grows by stretching, as a wick does between two ends that move apart.
//!
//! Let a later generation be the earlier one, moved by one shift on one side of a strip and by
//! another shift on the other side, and by both inside the strip. The strip then repeats along its
//! length, and has grown by one repeat. If the strip is too wide for either end to affect its
//! middle within the period, the ends do the same again, and so on for ever.

use crate::analysis::recurrence::Recurrence;
use crate::life::Cell;

/// The step of the faster end. `later` is the cells after `period` generations; both are sorted.
pub fn find_stretch(cells: &[Cell], later: &[Cell], period: u64) -> Option<Recurrence> {
    let transposed = |cell: &Cell| Cell::new(cell.y, cell.x);
    let sorted_by_row = |cells: &[Cell]| {
        let mut cells: Vec<Cell> = cells.iter().map(transposed).collect();
        cells.sort_unstable();
        cells
    };
    let shifts = stretch_along_x(cells, later, period).or_else(|| {
        let shifts = stretch_along_x(&sorted_by_row(cells), &sorted_by_row(later), period)?;
        Some(shifts.map(|shift| transposed(&shift)))
    })?;
    let steps = shifts.map(|shift| Recurrence { period, shift });
    steps.into_iter().max_by(Recurrence::compare_speeds)
}

/// The shifts of the two ends.
fn stretch_along_x(cells: &[Cell], later: &[Cell], period: u64) -> Option<[Cell; 2]> {
    let (west_shift, strip_right) = agreement(cells.iter(), later.iter(), i64::min)?;
    let (east_shift, strip_left) = agreement(cells.iter().rev(), later.iter().rev(), i64::max)?;
    let repeat = east_shift.x - west_shift.x;
    // The light cone on both sides, as much again for the ends' own motion, and two repeats.
    let least_width = 4 * period as i64 + 2 * repeat + 2;
    if later.len() <= cells.len() || repeat <= 0 || strip_right - strip_left < least_width {
        return None;
    }
    Some([west_shift, east_shift])
}

/// Walks both lists from one end. Gives the shift between their first cells, and the column of the
/// later list at which they first differ by anything else. `nearer` picks the one met first.
fn agreement<'a>(
    cells: impl Iterator<Item = &'a Cell>,
    later: impl Iterator<Item = &'a Cell>,
    nearer: fn(i64, i64) -> i64,
) -> Option<(Cell, i64)> {
    let mut pairs = cells.zip(later).peekable();
    let (first, first_later) = pairs.peek()?;
    let shift = Cell::new(first_later.x - first.x, first_later.y - first.y);
    let mut column = first_later.x;
    for (cell, later) in pairs {
        let moved = cell.offset(shift.x, shift.y);
        column = nearer(moved.x, later.x);
        if moved != *later {
            break;
        }
    }
    Some((shift, column))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A line with a knob at each end.
    fn wick(length: i64) -> Vec<Cell> {
        let mut cells = vec![Cell::new(0, -1)];
        cells.extend((0..length).map(|x| Cell::new(x, 0)));
        cells.push(Cell::new(length - 1, 1));
        cells
    }

    #[test]
    fn a_wick_counts_only_once_it_is_longer_than_its_ends_can_feel() {
        assert_eq!(find_stretch(&wick(20), &wick(22), 4), None);
        let found = find_stretch(&wick(30), &wick(32), 4).unwrap();
        assert_eq!(found.shift, Cell::new(2, 0));
    }
}
