//! The near future of the cells in view: where cells will be, and which of the present ones will
//! be lost.

use crate::analysis::Forecast;
use crate::document::history::{flips_of_paste, placed_on_board};
use crate::document::protocol::Envelope;
use crate::engine::{Board, envelope_of};
use crate::life::{Cell, Ink, Pattern, Rect, Result, TileMap, Topology};

/// Where more cells than this die, as in a soup, only the pattern in hand is judged. Telling the
/// objects apart would take longer than the envelope does.
const MOST_DYING_CELLS: usize = 1000;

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
        let mut flips = TileMap::default();
        let mut dropped = TileMap::default();
        if let Some(paste) = &envelope.with_paste {
            flips = flips_of_paste(board, paste)?;
            let offset = paste.clip.offset_to(paste.centre);
            dropped = placed_on_board(&paste.clip.cells.moved(offset.x, offset.y), topology)?;
        }
        let rule = envelope.with_rule.unwrap_or(board.rule());
        let budget = board.setup().budget.clone();
        let mut cells_near = |margin: i64| -> Result<TileMap> {
            let mut cells = board.cells_behind(area.grown(margin))?;
            cells.paint(&flips, Ink::Flip);
            Ok(cells)
        };
        let pattern_of = |cells: TileMap| Pattern {
            rule,
            topology,
            ..Pattern::of(cells.into())
        };

        // Nothing travels more than a cell in a generation.
        let cells = cells_near(Envelope::GENERATIONS as i64)?;
        let judged = cells_within(&cells, area.grown(Forecast::OBJECT_REACH), topology)?;
        let start = pattern_of(cells);
        let [ever_alive, outcome] = envelope_of(&start, Envelope::GENERATIONS, &budget)?;

        // The pattern in hand is an object of its own, even where it touches a passing glider.
        let is_in_hand = |cell: &Cell| dropped.contains(*cell);
        let (in_hand, on_board): (Vec<Cell>, _) = judged.into_iter().partition(is_in_hand);
        let mut groups = vec![in_hand, on_board];
        groups.retain(|group| {
            let dying = group.iter().filter(|&&cell| !outcome.contains(cell));
            dying.count() <= MOST_DYING_CELLS
        });
        let forecast = Forecast {
            start: &pattern_of(cells_near(Forecast::GENERATIONS as i64)?),
            ever_alive: &ever_alive,
            outcome: &outcome,
        };
        let lost = forecast.lost_among(&groups, &budget)?;
        Ok(Self {
            lost: cells_within(&lost, area, topology)?.into_iter().collect(),
            ever_alive,
            outcome,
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
