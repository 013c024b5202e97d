//! An edit is drawn on copies of its tiles, so that it is made whole or not at all.

use super::grid::{self, CHANGED, OCCUPIED, PlaneGrid, PlaneTile, TileUpdate};
use crate::engine::CellEdit;
use crate::life::{
    Cell, Ink, Progress, Rect, Reservation, Result, TILE_SIDE, Tile, TileMap, bit_range, word_in,
};
use rustc_hash::FxHashMap;

/// A clear is never refused, since it is how a user frees a full budget.
pub fn apply(
    grid: &mut PlaneGrid,
    edit: CellEdit<'_>,
    memory: &mut Reservation,
    progress: &Progress,
) -> Result<()> {
    memory.check_room(edit.least_memory())?;
    let mut drafts: FxHashMap<Cell, PlaneTile> = FxHashMap::default();
    edit.read_painted(progress, &mut |band| {
        for (column, occupied, digits) in band.state_tiles() {
            let stroke = StateStroke {
                corner: Cell::new(column * TILE_SIDE, band.top()),
                occupied,
                digits,
            };
            for position in stroke.positions() {
                let draft = drafts.entry(position).or_insert_with(|| {
                    let mut tile = grid.copy_of_tile(position);
                    if let Some(area) = edit.cleared() {
                        clear_tile(&mut tile, position, area);
                    }
                    tile
                });
                stroke.paint(draft, position, edit.ink());
            }
        }
        memory.resize(grid.memory_with(drafts.len()))
    })?;

    if let Some(area) = edit.cleared() {
        clear(grid, area);
    }
    for (position, tile) in drafts {
        grid.update(TileUpdate::new(position, tile));
    }
    Ok(())
}

/// A tile of a band.
struct StateStroke<'a> {
    corner: Cell,
    occupied: &'a Tile,
    digits: &'a [Tile],
}

impl StateStroke<'_> {
    fn positions(&self) -> impl Iterator<Item = Cell> + use<> {
        let bounds = TileMap::bounds_of_rows(self.corner, self.occupied);
        let positions = bounds.map(grid::positions_under);
        positions.into_iter().flat_map(Rect::positions)
    }

    fn paint(&self, tile: &mut PlaneTile, position: Cell, ink: Ink) {
        let corner = grid::corner_of(position);
        let east = self.corner.x - corner.x;
        let columns = bit_range(0, grid::SPAN as i64);
        let moved = |bits: u64| (bits << east.max(0) >> (-east).max(0)) & columns;
        for y in 0..grid::SPAN {
            let own_y = (corner.y + y as i64 - self.corner.y) as usize;
            if self.occupied.get(own_y).is_some_and(|&row| moved(row) != 0) {
                let stroke = word_in(self.occupied, self.digits, own_y).map(moved);
                tile.set_word(y, tile.word(y).painted(stroke, ink));
            }
        }
    }
}

fn clear(grid: &mut PlaneGrid, area: Rect) {
    // A cell that can see this far into the area sees nothing else, so no change need be marked.
    let interior = area.grown(-2 * grid.range);
    let tiles = grid.tiles_under(area).into_iter();
    for position in Vec::from_iter(tiles.map(|(position, _)| position)) {
        let own = grid::area_of(Rect::of_cell(position));
        let is_in_interior = interior.intersection(own) == Some(own);
        let mut tile = grid.blank_tile();
        if !is_in_interior {
            tile = grid.copy_of_tile(position);
            clear_tile(&mut tile, position, area);
        }
        grid.update(TileUpdate::new(position, tile));
    }
}

fn clear_tile(tile: &mut PlaneTile, position: Cell, area: Rect) {
    let own = grid::area_of(Rect::of_cell(position));
    let Some(part) = own.intersection(area) else {
        return;
    };
    let columns = bit_range(part.left - own.left, part.right - own.left);
    for y in (part.top - own.top) as usize..(part.bottom - own.top) as usize {
        tile.0[CHANGED][y] |= tile.0[OCCUPIED][y] & columns;
        for plane in &mut tile.0[OCCUPIED..] {
            plane[y] &= !columns;
        }
    }
}
