//! A pattern's live cells as runs in reading order, for the writers.

use crate::life::{Cell, Cells, Progress, Rect, Result, TILE_SIDE};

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
        for line in 0..TILE_SIDE {
            let y = band.top() + line;
            // Every change from dead to live or back is a set bit of `edges`.
            let (mut open, mut previous_end) = (None, i64::MIN);
            for (column, tile) in &band.tiles {
                let (left, word) = (column * TILE_SIDE, tile[line as usize]);
                if let Some(start) = open.take_if(|_| left != previous_end) {
                    visit(Cell::new(start, y), previous_end - start)?;
                }
                let mut edges = word ^ (word << 1 | u64::from(open.is_some()));
                while edges != 0 {
                    let x = left + i64::from(edges.trailing_zeros());
                    edges &= edges - 1;
                    match open.take() {
                        Some(start) => visit(Cell::new(start, y), x - start)?,
                        None => open = Some(x),
                    }
                }
                previous_end = left + TILE_SIDE;
            }
            if let Some(start) = open {
                visit(Cell::new(start, y), previous_end - start)?;
            }
        }
        Ok(())
    })
}
