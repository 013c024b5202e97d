//! What this folder's unit tests share.

use super::cell_lists::sorted;
use crate::engine::{Board, EngineKind, Setup};
use crate::life::{Budget, Cell, Pattern, Progress};

/// It moves one cell south-east every four generations.
pub const GLIDER: &str = ".O./..O/OOO";
pub const BLOCK: &str = "OO/OO";
pub const BLINKER: &str = "OOO";

/// The sorted cells of a picture whose rows end in `/`, with its corner at (x, y).
pub fn drawn(picture: &str, x: i64, y: i64) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (dy, row) in picture.split('/').enumerate() {
        for (dx, _) in row.match_indices('O') {
            cells.push(Cell::new(x + dx as i64, y + dy as i64));
        }
    }
    sorted(cells)
}

/// The sorted cells of a built-in pattern.
pub fn named(name: &str) -> Vec<Cell> {
    let cells = Pattern::named(name).unwrap().cells;
    sorted(cells.flattened(&Budget::unlimited()).unwrap().cells())
}

pub fn setup_within(budget: &Budget) -> Setup {
    Setup {
        engine: EngineKind::Tiles,
        budget: budget.clone(),
        ..Setup::default()
    }
}

/// These cells on the plane.
pub fn board_of(cells: &[Cell], budget: &Budget) -> Board {
    let pattern = Pattern::from_cells(cells.iter().copied()).unwrap();
    Board::new(&pattern, &setup_within(budget), &Progress::default()).unwrap()
}
