//! Counting, reading and copying a board's cells.

use super::{Board, SharedEngine};
use crate::engine::Count;
use crate::life::{
    BandSink, BandSource, Budget, Cell, Cells, Pattern, Piece, Progress, Rect, Result, TileMap,
};
use std::sync::Arc;

/// The most that a copy of a rectangle may take, whatever the budget.
const MOST_COPIED_BYTES: u64 = 512 << 20;
/// The subject of a refusal.
const A_COPY: &str = "a copy of those cells";

/// The most that a caller is willing to read of a whole board.
#[derive(Clone, Copy)]
pub enum ReadLimit {
    Tiles(u64),
    LiveCells(u128),
}

impl Board {
    pub fn count(&mut self) -> Result<Count> {
        if let Some(known) = self.count {
            return Ok(known);
        }
        let count = self.engine.lock().count()?;
        self.count = Some(count);
        Ok(count)
    }

    pub fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        match area.intersection(self.topology.area()) {
            Some(on_board) => self.engine.lock().read(on_board, sink),
            None => Ok(()),
        }
    }

    /// A few kilobytes of HashLife can stand for more cells than could ever be read one by one, so
    /// whoever reads a whole board asks this first. A board that holds each of its cells is never
    /// too large.
    pub fn is_too_large_to_read(&mut self, limit: ReadLimit) -> Result<bool> {
        if self.engine.lock().tree().is_none() {
            return Ok(false);
        }
        let count = self.count()?;
        Ok(match limit {
            ReadLimit::LiveCells(most) => count.occupied > most,
            ReadLimit::Tiles(most) if count.most_tiles() <= most => false,
            ReadLimit::Tiles(most) => {
                let copy = self.snapshot(&Progress::default())?;
                copy.cells.tile_count() > most.into()
            }
        })
    }

    /// Refuses, without reading them, cells of a quadtree that would not fit when laid flat.
    pub fn check_flat_size(&self, area: Rect, budget: &Budget, what: &'static str) -> Result<()> {
        match self.engine.lock().tree() {
            Some(tree) => tree.check_flat_size(area, budget, what),
            None => Ok(()),
        }
    }

    /// At least 1. Unless the board is a quadtree, this reads all of it.
    pub fn highest_state(&mut self) -> Result<u8> {
        if let Some(tree) = self.engine.lock().tree() {
            return Ok(tree.highest_state());
        }
        let mut highest = 1;
        if let Some(bounds) = self.count()?.bounds {
            self.read(bounds, &mut |band| {
                highest = highest.max(band.highest_state());
                Ok(())
            })?;
        }
        Ok(highest)
    }

    pub fn state_at(&mut self, cell: Cell) -> Result<u8> {
        let Some(cell) = self.topology.locate(cell) else {
            return Ok(0);
        };
        let mut found = 0;
        self.read(Rect::of_cell(cell), &mut |band| {
            found = band.states().next().map_or(0, |(_, state)| state);
            Ok(())
        })?;
        Ok(found)
    }

    /// The cells of a rectangle, charged to the budget. On a torus it may cross the seam; they keep
    /// the rectangle's coordinates.
    pub fn cells_in(&mut self, area: Rect) -> Result<TileMap> {
        self.copy_pieces(&self.topology.pieces(area))
    }

    /// As `cells_in`, but each cell has the coordinates of its place on the board.
    pub fn cells_around(&mut self, area: Rect) -> Result<TileMap> {
        let pieces = self.topology.pieces(area).into_iter();
        self.copy_in_place(pieces.map(|piece| piece.area))
    }

    /// As `cells_around`, with all that shows in the rectangle from across any join, and perhaps
    /// more. These are the cells that bear on what happens in it.
    pub fn cells_behind(&mut self, area: Rect) -> Result<TileMap> {
        self.copy_in_place(self.topology.parts_behind(area))
    }

    fn copy_in_place(&mut self, areas: impl IntoIterator<Item = Rect>) -> Result<TileMap> {
        let offset = Cell::default();
        let pieces = areas.into_iter().map(|area| Piece { area, offset });
        self.copy_pieces(&pieces.collect::<Vec<Piece>>())
    }

    /// Copies rectangles of the board into one map, each moved by its own offset.
    fn copy_pieces(&mut self, pieces: &[Piece]) -> Result<TileMap> {
        self.making_room(|board| {
            let budget = board.setup.budget.part(MOST_COPIED_BYTES);
            let mut cells = TileMap::default();
            for &Piece { area, offset } in pieces {
                board.check_flat_size(area, &budget, A_COPY)?;
                board.read(area, &mut |band| {
                    cells.charge_with_room(&budget, band.plane_count(), A_COPY)?;
                    cells.add_band(&band, offset);
                    Ok(())
                })?;
            }
            // Moved tiles may have fallen on more tiles than there was room made for, or on fewer.
            cells.charge_with_room(&budget, 0, A_COPY)?;
            Ok(cells)
        })
    }

    /// A copy of the whole board, which is charged to its budget for as long as it lives.
    pub fn snapshot(&mut self, progress: &Progress) -> Result<Pattern> {
        let cells =
            self.making_room(|board| board.engine.lock().copy(&board.setup.budget, progress))?;
        Ok(self.pattern_of(cells))
    }

    /// As `snapshot`, unless that would take more than `most_bytes` or the budget has no room.
    pub fn snapshot_if_under(&mut self, most_bytes: u64) -> Option<Pattern> {
        let budget = self.setup.budget.part(most_bytes);
        let cells = self.engine.lock().copy_if_it_fits(&budget)?;
        Some(self.pattern_of(cells))
    }

    /// Lends the board as a pattern that needs no room in the budget, since its cells can be read
    /// from the engine as they are wanted. The borrower must not keep it.
    pub fn with_pattern<T>(&mut self, borrower: impl FnOnce(Pattern) -> Result<T>) -> Result<T> {
        let cells = match self.tree_to_lend() {
            Some(tree) => tree,
            None => Cells::Stored(Arc::new(Loan {
                count: self.count()?,
                highest_state: self.rule.highest_state(),
                engine: self.engine.clone(),
            })),
        };
        let outcome = borrower(self.pattern_of(cells));
        debug_assert_eq!(Arc::strong_count(&self.engine), 1, "a loan was kept");
        outcome
    }

    /// A copy without the garbage suits a borrower that builds a board from it. But a board that
    /// has filled the budget must still be saved, and then the engine's own tree is shared.
    fn tree_to_lend(&mut self) -> Option<Cells> {
        let mut engine = self.engine.lock();
        engine.tree()?;
        engine.copy_if_it_fits(&self.setup.budget).or_else(|| {
            engine.free_caches();
            engine.tree().cloned().map(Cells::Tree)
        })
    }

    fn pattern_of(&self, cells: Cells) -> Pattern {
        Pattern {
            rule: self.rule,
            topology: self.topology,
            generation: self.generation,
            ..Pattern::of(cells)
        }
    }
}

/// A board's cells, read straight from its engine. A `Pattern` has no lifetime, so it cannot borrow
/// the engine, and shares it for a while instead.
struct Loan {
    engine: SharedEngine,
    count: Count,
    highest_state: u8,
}

impl BandSource for Loan {
    fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        match self.bounds().and_then(|bounds| bounds.intersection(area)) {
            Some(occupied) => self.engine.lock().read(occupied, sink),
            None => Ok(()),
        }
    }

    fn bounds(&self) -> Option<Rect> {
        self.count.bounds
    }

    fn tile_count(&self) -> u64 {
        self.count.most_tiles()
    }

    fn highest_state(&self) -> u8 {
        self.highest_state
    }
}
