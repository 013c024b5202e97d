//! A pattern's live cells as runs in reading order, for the writers.

use crate::life::{Band, Cell, Cells, Progress, Rect, Result, TILE_SIDE};

/// Calls `visit` with the first cell and the length of each whole run.
#[inline]
pub fn for_each_run(
    cells: &Cells,
    bounds: Rect,
    progress: &Progress,
    mut visit: impl FnMut(Cell, i64) -> Result<()>,
) -> Result<()> {
    cells.read(bounds, &mut |band| {
        progress.check()?;
        progress.report((band.top() - bounds.top) as f64, bounds.height() as f64);
        for row in 0..TILE_SIDE {
            for_each_run_in_row(&band, row, &mut visit)?;
        }
        Ok(())
    })
}

/// A run stays open from one tile into the next, and is closed by a dead cell, by a gap between
/// the tiles or by the end of the band.
#[inline]
fn for_each_run_in_row(
    band: &Band,
    row: i64,
    visit: &mut impl FnMut(Cell, i64) -> Result<()>,
) -> Result<()> {
    let y = band.top() + row;
    let mut run_start = None;
    let mut previous_right = i64::MIN;
    for (column, tile) in &band.tiles {
        let left = column * TILE_SIDE;
        if left != previous_right
            && let Some(start) = run_start
        {
            visit(Cell::new(start, y), previous_right - start)?;
            run_start = None;
        }
        // A bit is set for each cell that differs from its western neighbour.
        let word = tile[row as usize];
        let mut changes = word ^ (word << 1 | u64::from(run_start.is_some()));
        while changes != 0 {
            let x = left + i64::from(changes.trailing_zeros());
            changes &= changes - 1;
            if let Some(start) = run_start {
                visit(Cell::new(start, y), x - start)?;
                run_start = None;
            } else {
                run_start = Some(x);
            }
        }
        previous_right = left + TILE_SIDE;
    }
    if let Some(start) = run_start {
        visit(Cell::new(start, y), previous_right - start)?;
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
