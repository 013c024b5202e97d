//! The edits that a user can ask for, and the cells that a stroke or a paste would flip.
//!
//! An edit says what is wanted, and not how that differs from the board that the user last saw:
//! the board may have changed by the time that the edit is made.

use super::clip::{Paste, PasteMode};
use crate::engine::Board;
use crate::life::{
    Cell, Edges, Ink, Notes, Piece, Rect, Result, Rule, Size, Soup, StateMap, Table, TileMap,
    Topology, Transform,
};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    BeginStroke(Cell, Brush),
    /// A whole stroke is one step of undo.
    ExtendStroke(Vec<Cell>),
    /// Pastes a clip, and switches to the rule that it needs.
    Place {
        paste: Paste,
        rule: Option<Rule>,
    },
    /// Clears a rectangle, and adds cells that may reach beyond it.
    Replace(Rect, Arc<TileMap>),
    /// Moves a rectangle's cells by an offset.
    Move(Rect, Cell),
    /// Runs the cells outside a rectangle for a number of generations, as if the rectangle were
    /// empty. The board's generation stays as it is.
    AdvanceOutside(Rect, u64),
    Clear(Rect),
    ClearOutside(Rect),
    SetNotes(Notes),
    Fill(Soup),
    Transform(Rect, Transform),
    SetRule(Rule),
    /// Turns a two-state rule into its History rule, or takes the marks off.
    ToggleMarks,
    /// Changes what the rule gives in some neighbourhoods.
    SetEntries {
        members: Table,
        gives_life: bool,
    },
    /// Cells that lie outside the new board are cut off, which alters the pattern.
    SetTopology(Topology),
}

impl Edit {
    /// The cells that it draws on, if it is part of a stroke.
    pub fn stroke(&self) -> Option<&[Cell]> {
        match self {
            Self::BeginStroke(cell, _) => Some(std::slice::from_ref(cell)),
            Self::ExtendStroke(cells) => Some(cells),
            _ => None,
        }
    }
}

/// A change of the board's edges, its size or both. What it leaves out stays as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardShape {
    Edges(Edges),
    Size(Size),
    Exactly(Topology),
}

impl BoardShape {
    /// The new topology of a board whose live cells lie within `bounds`.
    pub fn applied_to(self, present: Topology, bounds: Option<Rect>) -> Topology {
        match self {
            Self::Edges(edges) => {
                let size = present.size_or(size_around(bounds));
                edges.like(present, size)
            }
            Self::Size(size) if present == Topology::Plane => Topology::Wrap(size),
            Self::Size(size) => present.resized(size),
            Self::Exactly(topology) => topology,
        }
    }
}

/// The size to give a board that has none: the smallest usual one that holds the pattern, or 4096 a
/// side if none does.
fn size_around(bounds: Option<Rect>) -> Size {
    let holds = |size: &Size| bounds.is_none_or(|bounds| size.centred().covers(bounds));
    let usual = [256, 1024, 4096, 16384].map(Size::square);
    usual.into_iter().find(holds).unwrap_or(Size::square(4096))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brush {
    /// Draws in this state, or erases if the stroke starts on a cell that has it.
    Toggle(u8),
    Erase,
}

impl Brush {
    /// What a two-state rule has.
    pub const PLAIN: Self = Self::Toggle(1);

    pub fn with_state(self, state: u8) -> Self {
        match self {
            Self::Toggle(_) => Self::Toggle(state),
            Self::Erase => Self::Erase,
        }
    }

    /// The state that a stroke which starts at `cell` leaves.
    pub fn state_from(self, cell: Cell, board: &mut Board) -> Result<u8> {
        let Self::Toggle(state) = self else {
            return Ok(0);
        };
        let state = state.min(board.rule().highest_state());
        Ok(if board.state_at(cell)? == state {
            0
        } else {
            state
        })
    }
}

/// What to paint to give a state to some cells, which may be past a seam.
pub fn stroke_of(cells: &[Cell], state: u8, topology: Topology) -> (TileMap, Ink) {
    let on_board = cells.iter().filter_map(|&cell| topology.locate(cell));
    let stroke = on_board.map(|cell| (cell, state.max(1))).collect();
    (stroke, if state == 0 { Ink::Dead } else { Ink::Live })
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
    // The exclusive or of two states may be one that the rule lacks. Golly takes its last.
    let highest = board.rule().highest_state();
    if after.highest_state() > highest {
        after = after.converted(&StateMap::from_fn(|state| state.min(highest)));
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
        PasteMode::Replace => {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_size_keeps_the_edges_and_new_edges_keep_the_size() {
        let walled = Topology::Dead(Size::square(10));
        let resize = BoardShape::Size(Size::square(20));
        let wrap = BoardShape::Edges(Edges::Wrap);
        assert_eq!(
            resize.applied_to(walled, None),
            Topology::Dead(Size::square(20))
        );
        assert_eq!(
            wrap.applied_to(walled, None),
            Topology::Wrap(Size::square(10))
        );
    }

    #[test]
    fn a_new_size_keeps_the_twist_and_a_tube_keeps_its_girth() {
        let applied = |shape: BoardShape, present: &str| {
            shape.applied_to(present.parse().unwrap(), None).suffix()
        };
        let resize = BoardShape::Size(Size::square(20));
        assert_eq!(applied(resize, "K10*+1,8"), ":K20*+1,20");
        assert_eq!(applied(resize, "T10,0"), ":T20,0");
        assert_eq!(applied(BoardShape::Edges(Edges::Wrap), "T10,0"), ":T10,256");
        assert_eq!(applied(BoardShape::Edges(Edges::Sphere), "T10,8"), ":S10");
    }

    #[test]
    fn the_plane_gets_the_smallest_usual_board_that_holds_its_pattern() {
        let wrap = BoardShape::Edges(Edges::Wrap);
        let bounds = Rect::at(Cell::new(0, 0), 200, 1);
        assert_eq!(
            wrap.applied_to(Topology::Plane, Some(bounds)),
            Topology::Wrap(Size::square(1024))
        );
    }
}
