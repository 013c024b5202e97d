//! Cells lifted off the board, to be turned, moved and put down elsewhere.

use super::edit::{flips, placed_on_board};
use crate::engine::Board;
use crate::life::{Budget, Cell, Error, Ink, Pattern, Rect, Result, Rule, TileMap, Transform};
use std::sync::Arc;

/// A pattern in hand: cells that were copied or read, and can be pasted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clip {
    pub cells: Arc<TileMap>,
    /// The rectangle that they came in, which may have dead cells at its edges.
    pub frame: Rect,
}

/// What a paste does with the cells under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PasteMode {
    /// The cells under the clip stay.
    #[default]
    Or,
    /// Each live cell of the clip flips the one under it.
    Xor,
    /// The clip's rectangle is cleared first.
    Replace,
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

    /// The rule to switch to when a pattern is pasted. None for Life, since a file that names no
    /// rule is also read as Life.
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

    /// How far to move the clip so that its middle is at `cell`.
    pub fn offset_to(&self, cell: Cell) -> Cell {
        let centre = self.frame.centre();
        cell.offset(-centre.x, -centre.y)
    }
}

/// A selection's cells while they are being moved. Over a series of moves they pass above the
/// board's other cells, and disturb none.
pub struct LiftedCells {
    area: Rect,
    /// In the coordinates of `area`, which may be past a seam.
    cells: TileMap,
    /// The board's own live cells that the lifted cells may be hiding.
    covered: TileMap,
}

impl LiftedCells {
    pub fn of(board: &mut Board, area: Rect) -> Result<Self> {
        Ok(Self {
            area,
            cells: board.cells_in(area)?,
            covered: TileMap::default(),
        })
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    /// Gives the lifted cells at their new place, and the cells of the board that the move flips.
    pub fn moved(self, board: &mut Board, by: Cell) -> Result<(Self, TileMap)> {
        let area = self.area.moved(by.x, by.y);
        let cells = self.cells.moved_within_budget(by.x, by.y)?;
        let layers = [
            (&self.cells, Ink::Dead),
            (&self.covered, Ink::Live),
            (&cells, Ink::Live),
        ];
        let flipped = flips(board, &layers)?;

        let mut covered = board.cells_around(area)?;
        covered.paint(&placed_on_board(&self.cells, board.topology())?, Ink::Dead);
        covered.paint(&self.covered, Ink::Live);
        covered.charge_to(&board.setup().budget)?;
        Ok((
            Self {
                area,
                cells,
                covered,
            },
            flipped,
        ))
    }
}
