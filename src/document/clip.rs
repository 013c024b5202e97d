//! Cells lifted off the board, to be turned and put down elsewhere.

use crate::life::{Budget, Cell, Error, Pattern, Rect, Result, TileMap, Transform};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clip {
    pub cells: Arc<TileMap>,
    /// The rectangle that they came in.
    pub frame: Rect,
}

impl Clip {
    pub fn of(pattern: &Pattern, budget: u64) -> Result<Self> {
        let cells = pattern.cells.flattened(&Budget::new(budget))?;
        Ok(Self {
            frame: cells
                .bounds()
                .ok_or_else(|| Error::invalid("the pattern has no live cells"))?,
            cells,
        })
    }

    pub fn transformed(&self, transform: Transform) -> Self {
        let (cells, frame) = self.cells.transformed(self.frame, transform);
        Self {
            cells: Arc::new(cells),
            frame,
        }
    }

    /// How far to move it so that its middle is at `cell`.
    pub fn offset_to(&self, cell: Cell) -> Cell {
        cell.offset(-self.frame.centre().x, -self.frame.centre().y)
    }
}
