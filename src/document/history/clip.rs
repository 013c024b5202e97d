//! Cells lifted off the board, to be turned and put down elsewhere.

use crate::life::{Budget, Cell, Error, Pattern, Rect, Result, Rule, TileMap, Transform};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clip {
    pub cells: Arc<TileMap>,
    /// The rectangle that they came in, which may have dead cells at its edges.
    pub frame: Rect,
}

/// What a paste does with the cells under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PasteMode {
    /// They stay.
    #[default]
    Or,
    /// Each live cell of the clip flips the one under it.
    Xor,
    /// The clip's rectangle is cleared first.
    Copy,
}

/// A clip, with its middle at `centre`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Paste {
    pub clip: Clip,
    pub centre: Cell,
    pub mode: PasteMode,
}

impl Paste {
    /// Where the clip's rectangle comes to lie.
    pub fn frame(&self) -> Rect {
        let offset = self.clip.offset_to(self.centre);
        self.clip.frame.moved(offset.x, offset.y)
    }
}

impl Clip {
    pub fn of(pattern: &Pattern, budget: &Budget) -> Result<Self> {
        pattern.cells.check_flat_size(budget)?;
        let cells = pattern.cells.flattened(budget)?;
        let Some(frame) = cells.bounds() else {
            return Err(Error::invalid("the pattern has no live cells"));
        };
        Ok(Self { cells, frame })
    }

    /// The rule to take up when a pattern is dropped. Life is what a file says when it says nothing.
    pub fn rule_needed_by(pattern: &Pattern) -> Option<Rule> {
        (pattern.rule != Rule::LIFE).then_some(pattern.rule)
    }

    pub fn transformed(&self, transform: Transform) -> Self {
        let (cells, frame) = self.cells.transformed(self.frame, transform);
        Self {
            cells: Arc::new(cells),
            frame,
        }
    }

    /// Where a rectangle lies once it has been turned or mirrored.
    pub fn frame_after(frame: Rect, transform: Transform) -> Rect {
        let (_, frame) = TileMap::default().transformed(frame, transform);
        frame
    }

    /// How far to move it so that its middle is at `cell`.
    pub fn offset_to(&self, cell: Cell) -> Cell {
        let centre = self.frame.centre();
        cell.offset(-centre.x, -centre.y)
    }
}
