//! The cells in which two boards differ.

use crate::engine::Board;
use crate::life::{
    Cell, Cells, Ink, Progress, Rect, Result, Size, TILE_BYTES, TILE_SIDE, TileMap, digits_for,
};

/// The most tiles of a bounded board that are read at once, unless one band has more.
const STRIPE_TILES: u64 = 1 << 14;
/// A stripe is held for each board and may grow as they are combined. It may also straddle twice as
/// many bands as it fills.
const STRIPES_IN_BUDGET: u64 = 6;

/// The cells in which two boards differ.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The area that was looked at.
    pub cells_compared: u128,
    /// How many differ.
    pub count: u64,
    /// The first cells that differ, up to 20,000.
    pub cells: Vec<Cell>,
}

impl Difference {
    pub(crate) const LISTED: usize = 20_000;

    /// Adds the outcome for one more area, of `compared` cells.
    pub(super) fn add(&mut self, differing: &TileMap, compared: u128) {
        self.cells_compared += compared;
        self.count += differing.population();
        let room = Self::LISTED - self.cells.len();
        self.cells.extend(differing.cells().take(room));
    }
}

/// Compares every cell. A bounded board is read a stripe at a time, so a huge one is never whole in
/// memory. On the plane both patterns must fit the budget when laid flat.
pub fn difference(
    first: &mut Board,
    second: &mut Board,
    progress: &Progress,
) -> Result<Difference> {
    let budget = first.setup().budget.clone();
    let (area, rows_at_once) = match first.topology().size() {
        Some(size) => {
            let planes = 1 + digits_for(
                first
                    .rule()
                    .highest_state()
                    .max(second.rule().highest_state()),
            ) as u64;
            (
                size.centred(),
                stripe_height(size, budget.available() / planes),
            )
        }
        None => {
            let both_bounds = [first.count()?.bounds, second.count()?.bounds];
            let Some(bounds) = Rect::around(both_bounds.into_iter().flatten()) else {
                return Ok(Difference::default());
            };
            first.check_flat_size(bounds, &budget, Cells::LAID_FLAT)?;
            second.check_flat_size(bounds, &budget, Cells::LAID_FLAT)?;
            (bounds, bounds.height())
        }
    };
    let mut found = Difference::default();
    for top in (area.top..area.bottom).step_by(rows_at_once as usize) {
        progress.check()?;
        let bottom = area.bottom.min(top + rows_at_once);
        let stripe = Rect {
            top,
            bottom,
            ..area
        };
        let mut differing = first.cells_in(stripe)?;
        differing.paint(&second.cells_in(stripe)?, Ink::Flip);
        differing.charge_to(&budget)?;
        found.add(&differing, stripe.area());
    }
    Ok(found)
}

fn stripe_height(board_size: Size, available_bytes: u64) -> i64 {
    let affordable_tiles = available_bytes / STRIPES_IN_BUDGET / TILE_BYTES;
    let cells = STRIPE_TILES.min(affordable_tiles) as i64 * TILE_SIDE * TILE_SIDE;
    // A narrow board still takes a whole tile across.
    let width = i64::from(board_size.width()).max(TILE_SIDE);
    (cells / width).max(TILE_SIDE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{BLINKER, BLOCK, board_of, drawn};
    use crate::life::Budget;

    #[test]
    fn a_cell_that_only_one_board_has_differs() {
        let budget = Budget::unlimited();
        let mut block = board_of(&drawn(BLOCK, 0, 0), &budget);
        let mut blinker = board_of(&drawn(BLINKER, 0, 0), &budget);
        let found = difference(&mut block, &mut blinker, &Progress::default()).unwrap();
        let expected = [Cell::new(2, 0), Cell::new(0, 1), Cell::new(1, 1)];
        assert_eq!(found.cells, expected);
        assert_eq!(found.cells_compared, 6);
    }

    #[test]
    fn stripes_shrink_with_the_budget_down_to_one_band() {
        let board = Size::square(4096);
        assert_eq!(stripe_height(board, u64::MAX), 16_384);
        assert_eq!(stripe_height(board, 1 << 20), 303);
        assert_eq!(stripe_height(board, 0), 64);
    }
}
