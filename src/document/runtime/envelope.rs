//! The near future of the cells in view: where cells will be, and which of the present ones will
//! be lost.
//!
//! An *island* is a group of live cells that touch. It is lost if, from the envelope's last
//! generation on, it is never whole again in its place. Asking only whether each cell is alive in
//! that generation would condemn every oscillator, and an eater that is caught eating.

use crate::document::history::{flips_of_paste, placed_on_board};
use crate::document::protocol::Envelope;
use crate::engine::{Board, EngineKind, Setup, envelope_of};
use crate::life::{Cell, Ink, Pattern, Progress, Rect, Result, TileMap, Topology};
use rustc_hash::FxHashSet;

/// An island has this long to be whole again, so this is the longest period that is recognised.
const GENERATIONS_TO_RETURN: u64 = 128;
/// A glider and the three standard spaceships move by one of these steps in so many generations.
const SHIP_PERIOD: u64 = 4;
const SHIP_STEPS: [[i64; 2]; 8] = [
    [1, 1],
    [1, -1],
    [-1, 1],
    [-1, -1],
    [2, 0],
    [-2, 0],
    [0, 2],
    [0, -2],
];

type Island = Vec<Cell>;

/// Each set is in the board's own coordinates, and exact within the area that it was made for.
pub struct Future {
    pub ever_alive: TileMap,
    /// The cells of the envelope's last generation.
    pub outcome: TileMap,
    /// Of the present cells and of the pattern in hand.
    pub lost: TileMap,
}

impl Future {
    pub fn of(board: &mut Board, area: Rect, envelope: &Envelope) -> Result<Self> {
        let topology = board.topology();
        // Nothing travels more than a cell in a generation.
        let reach = Envelope::GENERATIONS + GENERATIONS_TO_RETURN;
        let mut cells = board.cells_behind(area.grown(reach as i64))?;
        let mut dropped = TileMap::default();
        if let Some(paste) = &envelope.with_paste {
            cells.paint(&flips_of_paste(board, paste)?, Ink::Flip);
            let offset = paste.clip.offset_to(paste.centre);
            dropped = placed_on_board(&paste.clip.cells.moved(offset.x, offset.y), topology)?;
        }

        // The pattern in hand is an object of its own, even where it touches a passing glider.
        let in_view = cells_within(&cells, area, topology)?.into_iter();
        let (in_hand, on_board) = in_view.partition(|&cell| dropped.contains(cell));
        let mut islands = islands_of(in_hand);
        islands.extend(islands_of(on_board));

        let start = Pattern {
            rule: envelope.with_rule.unwrap_or(board.rule()),
            topology,
            ..Pattern::of(cells.into())
        };
        let setup = board.setup().with_engine(EngineKind::Tiles);
        let [ever_alive, outcome] = envelope_of(&start, Envelope::GENERATIONS, &setup.budget)?;
        drop_ships(&mut islands, &start, area, &setup)?;
        let end = Pattern {
            cells: outcome.clone().into(),
            ..start
        };
        drop_survivors(&mut islands, &end, &setup)?;
        Ok(Self {
            ever_alive,
            outcome,
            lost: islands.into_iter().flatten().collect(),
        })
    }
}

/// The cells that show in a rectangle, which may cross a seam.
pub fn cells_within(cells: &TileMap, area: Rect, topology: Topology) -> Result<Vec<Cell>> {
    let mut found = Vec::new();
    for piece in topology.pieces(area) {
        cells.read(piece.area, &mut |band| {
            found.extend(band.cells());
            Ok(())
        })?;
    }
    Ok(found)
}

/// A cell and its eight neighbours.
fn neighbourhood_of(cell: Cell) -> impl Iterator<Item = Cell> {
    Rect::of_cell(cell).grown(1).positions()
}

fn islands_of(cells: Vec<Cell>) -> Vec<Island> {
    let mut unvisited: FxHashSet<Cell> = cells.iter().copied().collect();
    let mut islands = Vec::new();
    for first in cells {
        if !unvisited.remove(&first) {
            continue;
        }
        let mut island = vec![first];
        let mut visited = 0;
        while let Some(&cell) = island.get(visited) {
            island.extend(neighbourhood_of(cell).filter(|near| unvisited.remove(near)));
            visited += 1;
        }
        islands.push(island);
    }
    islands
}

/// A spaceship leaves its place without being lost, and its lane shows what becomes of it.
fn drop_ships(islands: &mut Vec<Island>, start: &Pattern, area: Rect, setup: &Setup) -> Result<()> {
    let to_the_end = Progress::default();
    let mut board = Board::new(start, setup, &to_the_end)?;
    let around = area.grown(SHIP_PERIOD as i64);
    let now = board.cells_behind(around)?;
    board.advance(SHIP_PERIOD, &to_the_end)?;
    let later = board.cells_behind(around)?;

    let is_alive = |cells: &TileMap, position: Cell| {
        let cell = start.topology.fold(position);
        cell.is_some_and(|cell| cells.contains(cell))
    };
    // The dead cells round it must move too, or a shape in an explosion could pass for it.
    let has_moved = |island: &Island, [dx, dy]: [i64; 2]| {
        let mut positions = island.iter().flat_map(|&cell| neighbourhood_of(cell));
        positions.all(|at| is_alive(&now, at) == is_alive(&later, at.offset(dx, dy)))
    };
    islands.retain(|island| !SHIP_STEPS.iter().any(|&step| has_moved(island, step)));
    Ok(())
}

fn drop_survivors(islands: &mut Vec<Island>, end: &Pattern, setup: &Setup) -> Result<()> {
    let to_the_end = Progress::default();
    let mut board = Board::new(end, setup, &to_the_end)?;
    for _ in 0..GENERATIONS_TO_RETURN {
        let Some(bounds) = Rect::around_cells(islands.iter().flatten()) else {
            break;
        };
        let live = board.cells_in(bounds)?;
        islands.retain(|island| !island.iter().all(|&cell| live.contains(cell)));
        board.advance(1, &to_the_end)?;
    }
    Ok(())
}
