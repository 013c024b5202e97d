//! Reads the grid as bands. Its tiles do not line up with a band's, so each tile of a band is put
//! together from the few that overlap it.

use super::grid::Grid;
use super::tile::Rows;
use crate::host::let_others_run_now_and_then;
use crate::life::{BandSender, BandSink, Cell, Rect, Result, TILE_LEVEL, TILE_SIDE, Tile};

/// A tile of a band, and a slot that may have cells in it. They sort in reading order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Overlap {
    row: i64,
    column: i64,
    slot: usize,
}

pub fn read_bands(grid: &Grid, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
    let row_of = |slot: &usize| grid.places[*slot].position.y;
    let mut slots = grid.slots_under(area);
    slots.retain(|&slot| grid.front[slot] != Rows::BLANK);
    slots.sort_by_key(row_of);

    let mut sender = BandSender::new(area, sink);
    let mut pending = Vec::new();
    for row in slots.chunk_by(|a, b| row_of(a) == row_of(b)) {
        // The bands above this row of slots are complete.
        let first_band = grid.corner_of(row[0]).y >> TILE_LEVEL;
        let complete = pending.partition_point(|overlap: &Overlap| overlap.row < first_band);
        send(grid, &pending[..complete], &mut sender)?;
        pending.drain(..complete);
        pending.extend(row.iter().flat_map(|&slot| overlaps_of(grid, slot)));
        pending.sort();
    }
    send(grid, &pending, &mut sender)?;
    sender.finish()
}

fn overlaps_of(grid: &Grid, slot: usize) -> impl Iterator<Item = Overlap> {
    let own = grid.axes.area_of(grid.places[slot].position);
    own.in_blocks(TILE_LEVEL)
        .positions()
        .map(move |at| Overlap {
            row: at.y,
            column: at.x,
            slot,
        })
}

fn send(grid: &Grid, overlaps: &[Overlap], sender: &mut BandSender<'_, '_>) -> Result<()> {
    for together in overlaps.chunk_by(|a, b| (a.row, a.column) == (b.row, b.column)) {
        let_others_run_now_and_then();
        let Overlap { row, column, .. } = together[0];
        let corner = Cell::new(column * TILE_SIDE, row * TILE_SIDE);
        let mut tile = [0; TILE_SIDE as usize];
        for overlap in together {
            add_slot(&mut tile, corner, grid, overlap.slot);
        }
        sender.push(row, column, &tile)?;
    }
    Ok(())
}

/// Adds those of a slot's cells that lie in the tile at `corner`.
fn add_slot(tile: &mut Tile, corner: Cell, grid: &Grid, slot: usize) {
    let own_corner = grid.corner_of(slot);
    let east = own_corner.x - corner.x;
    let south = own_corner.y - corner.y;
    let rows = grid.front[slot].unshifted();
    let words = &mut tile[south.max(0) as usize..];
    for (word, row) in words.iter_mut().zip(&rows[(-south).max(0) as usize..]) {
        *word |= row << east.max(0) >> (-east).max(0);
    }
}
