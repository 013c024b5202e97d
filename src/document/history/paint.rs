//! Works out which cells a stroke or a paste would change, without changing them.

use super::clip::{Paste, PasteMode};
use crate::engine::Board;
use crate::life::{Cell, Ink, Piece, Rect, Result, TileMap, Topology};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brush {
    /// Draws if the stroke starts on a dead cell, and erases if on a live one.
    Toggle,
    Erase,
}

/// The ink of a stroke that starts at `cell`.
pub fn ink_at(board: &mut Board, cell: Cell, brush: Brush) -> Result<Ink> {
    let erases = brush == Brush::Erase || board.is_alive(cell)?;
    Ok(if erases { Ink::Dead } else { Ink::Live })
}

/// The cells that would flip if these layers were painted on the board in turn.
pub fn flips(board: &mut Board, layers: &[(&TileMap, Ink)]) -> Result<TileMap> {
    let mut strokes = Vec::new();
    let mut before = TileMap::default();
    for &(cells, ink) in layers {
        let stroke = placed_on_board(cells, board.topology())?;
        read_under(board, &stroke, &mut before)?;
        strokes.push((stroke, ink));
    }
    let mut after = before.clone();
    for (stroke, ink) in &strokes {
        after.paint(stroke, *ink);
    }
    let mut changed = after;
    changed.paint(&before, Ink::Flip);
    changed.charge_to(&board.setup().budget)?;
    Ok(changed)
}

pub fn flips_of_paste(board: &mut Board, paste: &Paste) -> Result<TileMap> {
    let offset = paste.clip.offset_to(paste.centre);
    let mut cells = paste.clip.cells.moved(offset.x, offset.y);
    cells.charge_to(&board.setup().budget)?;
    match paste.mode {
        PasteMode::Or => flips(board, &[(&cells, Ink::Live)]),
        PasteMode::Xor => flips(board, &[(&cells, Ink::Flip)]),
        PasteMode::Copy => {
            let under = board.cells_in(paste.frame())?;
            flips(board, &[(&under, Ink::Dead), (&cells, Ink::Live)])
        }
    }
}

/// The cells as they lie on the board: wrapped round a torus, and cut off at a wall.
pub fn placed_on_board(cells: &TileMap, topology: Topology) -> Result<TileMap> {
    let mut on_board = TileMap::default();
    let Some(bounds) = cells.bounds() else {
        return Ok(on_board);
    };
    for Piece { area, offset } in topology.pieces(bounds) {
        let among_cells = area.moved(offset.x, offset.y);
        let onto_board = Cell::new(-offset.x, -offset.y);
        cells.read(among_cells, &mut |band| {
            on_board.add_band(&band, onto_board);
            Ok(())
        })?;
    }
    Ok(on_board)
}

/// Adds the board's live cells in the tiles that a stroke touches. The empty space between its
/// parts, which may be vast, is not read.
fn read_under(board: &mut Board, stroke: &TileMap, live: &mut TileMap) -> Result<()> {
    let whole = board.topology().area();
    stroke.read(Rect::EVERYWHERE, &mut |band| {
        for (group, _) in band.tile_groups() {
            if let Some(area) = group.intersection(whole) {
                live.paint(&board.cells_in(area)?, Ink::Live);
            }
        }
        live.charge_to(&board.setup().budget)
    })
}
