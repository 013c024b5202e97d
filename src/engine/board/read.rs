//! Counting, copying and viewing a board's cells.

use super::state::Board;
use crate::engine::loan::Loan;
use crate::engine::{BlockRect, Count, DensityMap, Layer, Layers, View};
use crate::life::{BandSink, Budget, Cell, Cells, Pattern, Piece, Rect, Result, TileMap};
use std::sync::Arc;

/// The most that a copy of a rectangle may take, whatever the budget.
const MOST_COPIED_BYTES: u64 = 512 << 20;
/// The subject of a refusal.
const A_COPY: &str = "a copy of those cells";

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

    /// The cells of a rectangle, charged to the budget. On a torus it may cross the seam; they keep
    /// the rectangle's coordinates.
    pub fn cells_in(&mut self, area: Rect) -> Result<TileMap> {
        let pieces = self.topology.pieces(area);
        self.making_room(|board| board.copy_pieces(&pieces))
    }

    /// As `cells_in`, but each cell has the coordinates of its place on the board.
    pub fn cells_around(&mut self, area: Rect) -> Result<TileMap> {
        let mut pieces = self.topology.pieces(area);
        for piece in &mut pieces {
            piece.offset = Cell::default();
        }
        self.making_room(|board| board.copy_pieces(&pieces))
    }

    /// As `cells_around`, with all that shows in the rectangle from across any join, and perhaps more.
    /// These are the cells that bear on what happens in it.
    pub fn cells_behind(&mut self, area: Rect) -> Result<TileMap> {
        let offset = Cell::default();
        let parts = self.topology.parts_behind(area).into_iter();
        let pieces: Vec<Piece> = parts.map(|area| Piece { area, offset }).collect();
        self.making_room(|board| board.copy_pieces(&pieces))
    }

    /// Copies rectangles of the board into one map, each moved by its own offset.
    fn copy_pieces(&mut self, pieces: &[Piece]) -> Result<TileMap> {
        let budget = self.setup.budget.part(MOST_COPIED_BYTES);
        let mut cells = TileMap::default();
        for &Piece { area, offset } in pieces {
            self.engine.lock().check_flat_size(area, &budget, A_COPY)?;
            self.read(area, &mut |band| {
                cells.charge_with_room(&budget, band.tiles.len(), A_COPY)?;
                cells.add_band(&band, offset);
                Ok(())
            })?;
        }
        // Moved tiles may have fallen on more tiles than there was room made for, or on fewer.
        cells.charge_with_room(&budget, 0, A_COPY)?;
        Ok(cells)
    }

    pub fn is_alive(&mut self, cell: Cell) -> Result<bool> {
        let Some(cell) = self.topology.locate(cell) else {
            return Ok(false);
        };
        let mut is_alive = false;
        self.read(Rect::of_cell(cell), &mut |_| {
            is_alive = true;
            Ok(())
        })?;
        Ok(is_alive)
    }

    /// A copy of the whole board in host memory, charged to the board's own budget.
    pub fn snapshot(&mut self) -> Result<Pattern> {
        let budget = self.setup.budget.clone();
        self.making_room(|board| board.snapshot_within(&budget))
    }

    /// A copy of the whole board, which is charged to this budget for as long as it lives.
    pub fn snapshot_within(&mut self, budget: &Budget) -> Result<Pattern> {
        let cells = self.engine.lock().snapshot(budget)?;
        Ok(self.pattern_of(cells))
    }

    fn pattern_of(&self, cells: Cells) -> Pattern {
        Pattern {
            rule: self.rule,
            topology: self.topology,
            generation: self.generation,
            ..Pattern::of(cells)
        }
    }

    /// Lends the board as a pattern that needs no room in the budget, since its cells can be read
    /// from the engine as they are wanted. The borrower must not keep it.
    pub fn with_pattern<T>(&mut self, borrower: impl FnOnce(Pattern) -> Result<T>) -> Result<T> {
        let in_own_form = self.engine.lock().cells_to_lend();
        let cells = match in_own_form {
            Some(cells) => cells,
            None => Cells::Stored(Arc::new(Loan {
                count: self.count()?,
                engine: self.engine.clone(),
            })),
        };
        let outcome = borrower(self.pattern_of(cells));
        debug_assert_eq!(Arc::strong_count(&self.engine), 1, "a loan was kept");
        outcome
    }

    pub fn density(&mut self, blocks: BlockRect, layers: Layers) -> Result<DensityMap> {
        let mut engine = self.engine.lock();
        let mut map = DensityMap {
            region: blocks,
            counts: engine.density(blocks, Layer::Cells)?,
            changes: None,
        };
        if layers == Layers::CellsAndChanges {
            map.changes = Some(engine.density(blocks, Layer::Changes)?);
        }
        Ok(map)
    }

    /// What the renderer needs to draw a rectangle with blocks of side `2^level`.
    pub fn view(&mut self, area: Rect, level: u32, layers: Layers) -> Result<View> {
        if layers == Layers::Cells {
            let direct = self.engine.lock().direct_view(level)?;
            if let Some(view) = direct {
                return Ok(view);
            }
        }
        self.copied_view(area, level, layers)
    }

    /// As `view`, but it stays as it is when the board moves on.
    pub fn copied_view(&mut self, area: Rect, level: u32, layers: Layers) -> Result<View> {
        let Some(blocks) = BlockRect::over(self.topology, area, level) else {
            return Ok(View::Empty);
        };
        Ok(View::Blocks(Arc::new(self.density(blocks, layers)?)))
    }
}
