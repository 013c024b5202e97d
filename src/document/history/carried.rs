//! Moving a selection's cells. Over a run of moves they pass above the others, and disturb none.

use super::paint::{flips, placed_on_board};
use crate::engine::Board;
use crate::life::{Cell, Ink, Rect, Result, TileMap};
use crate::timeline::Version;

/// The cells that are being moved.
pub struct Carried {
    area: Rect,
    /// In the coordinates of `area`, which may be past a seam.
    cells: TileMap,
    /// The board's own live cells that they may be hiding.
    covered: TileMap,
}

/// What the last move left, for the next to go on from.
pub struct SetDown {
    pub carried: Carried,
    pub version: Version,
    pub generation: u64,
}

impl Carried {
    pub fn lifted_from(board: &mut Board, area: Rect) -> Result<Self> {
        Ok(Self {
            area,
            cells: board.cells_in(area)?,
            covered: TileMap::default(),
        })
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    /// Also gives the cells of the board that flip.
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
