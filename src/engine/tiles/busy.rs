//! Whether a board is so busy that a dense pass is quicker than a visit to each tile that is awake.

use super::dense::{DENSE_GENERATIONS, FEWEST_TILES_DOWN};
use super::grid::Grid;
use super::tile::Rows;
use crate::life::Rect;

/// A narrower region is mostly margin. Also, with this many tiles across a board, each is at least
/// as wide as a sheet's margin.
const FEWEST_TILES_ACROSS: i64 = 8;
const FEWEST_TILES: usize = (FEWEST_TILES_ACROSS * FEWEST_TILES_DOWN) as usize;
/// A sheet costs as much as visits to this share of its tiles.
const BREAK_EVEN_SHARE: f64 = 0.75;
/// After a dense pass only the tiles that changed are awake, and not their neighbours.
const BREAK_EVEN_SHARE_WHEN_DENSE: f64 = 0.65;

/// The positions of the tiles to advance, if enough of them are awake for a dense pass to be the
/// quicker. The region covers every cell that can be alive at the end of that pass.
pub fn busy_region(grid: &Grid, last_pass: usize) -> Option<Rect> {
    let share = if last_pass == DENSE_GENERATIONS {
        BREAK_EVEN_SHARE_WHEN_DENSE
    } else {
        BREAK_EVEN_SHARE
    };
    let most_tiles = (grid.awake_count() as f64 / share) as u128;
    if most_tiles < grid.tile_count().max(FEWEST_TILES) as u128 {
        return None;
    }
    let mut occupied: Option<Rect> = None;
    for slot in grid.all_slots() {
        let position = grid.places[slot].position;
        let is_covered = occupied.is_some_and(|occupied| occupied.contains(position));
        if !is_covered && grid.front[slot] != Rows::BLANK {
            occupied = Rect::around_both(occupied, Some(Rect::of_cell(position)));
            // Scattered gliders are all awake too, but a few of them span too large an area.
            if occupied?.area() > most_tiles {
                return None;
            }
        }
    }
    let region = grid.axes.with_ring(occupied?)?;
    let is_roomy = region.width() >= FEWEST_TILES_ACROSS && region.height() >= FEWEST_TILES_DOWN;
    (is_roomy && region.area() <= most_tiles).then_some(region)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::tiles::axis::MARGIN;
    use crate::life::{Cell, Size, Topology};

    /// With a live cell, awake, in the middle of each of these tiles.
    fn region_of(topology: Topology, tiles: impl Iterator<Item = Cell>) -> Option<Rect> {
        let mut grid = Grid::new(topology);
        for position in tiles {
            let slot = grid.slot_at(position);
            grid.front[slot].0[20] = 1 << (MARGIN + 20);
            grid.wake(slot, grid.front[slot].occupancy(48));
        }
        busy_region(&grid, MARGIN)
    }

    fn square(corner: i64, side: i64) -> Rect {
        Rect::at(Cell::new(corner, corner), side, side)
    }

    #[test]
    fn a_region_has_a_ring_of_tiles_to_grow_into() {
        let size = Size::square(48 * 32);
        for (topology, busy, expected) in [
            (Topology::Plane, square(0, 30), square(-1, 32)),
            (Topology::Wrap(size), square(2, 20), square(1, 22)),
            (Topology::Wrap(size), square(0, 30), square(0, 32)),
            (Topology::Dead(size), square(0, 30), square(0, 31)),
        ] {
            assert_eq!(region_of(topology, busy.positions()), Some(expected));
        }
    }

    #[test]
    fn tiles_that_are_few_or_far_apart_are_visited_one_by_one() {
        assert_eq!(region_of(Topology::Plane, square(0, 4).positions()), None);
        let diagonal = (0..1000).map(|index| Cell::new(index, index));
        assert_eq!(region_of(Topology::Plane, diagonal), None);
    }
}
