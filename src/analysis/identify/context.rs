//! What every step of an identification needs: boards under the pattern's rule, and memory.

use crate::analysis::cell_lists::sorted;
use crate::engine::{Board, EngineKind, Setup};
use crate::life::{Cell, Pattern, Progress, Rect, Reservation, Result, Rule};

/// About how many lists' worth of memory goes into working on one pattern: its cells, the hash set
/// and the clusters made from them, the phases of its ships, and a later generation to compare.
const WORKING_COPIES: u64 = 12;

pub struct Context<'a> {
    pub rule: Rule,
    pub setup: &'a Setup,
    pub progress: &'a Progress,
}

impl Context<'_> {
    /// These cells on the plane, at generation 0.
    pub fn board(&self, cells: &[Cell], engine: EngineKind) -> Result<Board> {
        let mut pattern = Pattern::from_cells(cells.iter().copied())?;
        pattern.rule = self.rule;
        // The gauge is the whole search's, so loading a board must not report to it.
        let unwatched = Progress::default();
        Board::new(&pattern, &self.setup.with_engine(engine), &unwatched)
    }

    /// Reserves room for so many cells in lists.
    pub fn reserve_cells(&self, cells: u64) -> Result<Reservation> {
        let bytes = cells.saturating_mul(size_of::<Cell>() as u64);
        self.setup.budget.reserve(bytes, "identifying the pattern")
    }

    /// Reserves room for all the lists that are made from a pattern of so many cells.
    pub fn reserve_working_copies(&self, population: u64) -> Result<Reservation> {
        self.reserve_cells(population * WORKING_COPIES)
    }
}

/// All of a board's cells, sorted.
pub fn cells_of(board: &mut Board) -> Result<Vec<Cell>> {
    let tiles = board.cells_in(Rect::EVERYWHERE)?;
    Ok(sorted(tiles.cells()))
}
