//! An edit that is made whole or not at all.
//!
//! Between passes the back buffer is idle, so the edit is drawn there, and takes no more memory
//! than its result. Until it is committed no cell of the front buffer has changed.

use super::axis::MARGIN;
use super::grid::Grid;
use super::tile::TileChange;
use crate::life::{Band, Cell, Ink, Rect, Reservation, Result, TILE_SIDE, TileMap, bit_range};

/// An edit in progress, which must end in `commit` or `abandon`.
pub struct GridEdit<'a> {
    grid: &'a mut Grid,
    memory: &'a mut Reservation,
    slots_before: usize,
    /// The slots that are marked as being edited.
    edited: Vec<usize>,
}

impl<'a> GridEdit<'a> {
    pub fn begin(grid: &'a mut Grid, memory: &'a mut Reservation) -> Self {
        Self {
            slots_before: grid.slot_count(),
            grid,
            memory,
            edited: Vec::new(),
        }
    }

    pub fn tiles_edited(&self) -> usize {
        self.edited.len()
    }

    pub fn clear(&mut self, area: Rect) {
        for slot in self.grid.slots_under(area) {
            self.paint_tile(slot, Ink::Dead, area, |_, _| u64::MAX);
        }
    }

    pub fn paint(&mut self, band: &Band, ink: Ink) -> Result<()> {
        for (column, stroke) in &band.tiles {
            let corner = Cell::new(column * TILE_SIDE, band.top());
            let Some(area) = TileMap::bounds_of_rows(corner, stroke) else {
                continue;
            };
            for position in self.grid.axes.positions_under(area).positions() {
                let slot = self.grid.slot_at(position);
                self.paint_tile(slot, ink, area, |left, y| {
                    let row = stroke[(y - corner.y) as usize];
                    if left >= corner.x {
                        row >> (left - corner.x)
                    } else {
                        row << (corner.x - left)
                    }
                });
            }
        }
        self.reserve()
    }

    /// Paints the part of a tile that is in `area`. `stroke(x, y)` gives the cells to paint in row
    /// y of the board, from column x on.
    fn paint_tile(&mut self, slot: usize, ink: Ink, area: Rect, stroke: impl Fn(i64, i64) -> u64) {
        let place = &mut self.grid.places[slot];
        let own = self.grid.axes.area_of(place.position);
        let Some(part) = own.intersection(area) else {
            return;
        };
        if !place.is_being_edited {
            place.is_being_edited = true;
            self.grid.back[slot] = self.grid.front[slot];
            self.edited.push(slot);
        }
        let columns = bit_range(part.left - own.left, part.right - own.left);
        let rows = &mut self.grid.back[slot].0;
        for y in part.top..part.bottom {
            let row = &mut rows[(y - own.top) as usize];
            *row = ink.apply(*row, (stroke(own.left, y) & columns) << MARGIN);
        }
    }

    /// Reserves the tiles made so far. An edit that needs no new slot is never refused, so that a
    /// board that has filled the budget can still be edited.
    fn reserve(&mut self) -> Result<()> {
        let slots = self.grid.slot_count();
        if slots == self.slots_before {
            return Ok(());
        }
        self.memory.resize(slots as u64 * Grid::BYTES_PER_SLOT)
    }

    /// Refuses an edit whose `commit` would make more neighbours than fit.
    pub fn check_room_to_commit(&self) -> Result<()> {
        let with_change = |&slot: &usize| (slot, change_in(self.grid, slot));
        self.grid
            .check_room_to_wake(self.edited.iter().map(with_change), self.memory)
    }

    pub fn commit(self) {
        for slot in self.edited {
            let change = change_in(self.grid, slot);
            self.grid.front[slot] = self.grid.back[slot];
            self.grid.places[slot].is_being_edited = false;
            self.grid.wake(slot, change);
        }
    }

    /// Leaves every cell as it was. The tiles that the edit made are left empty and asleep.
    pub fn abandon(self) {
        for slot in self.edited {
            self.grid.back[slot] = self.grid.front[slot];
            self.grid.places[slot].is_being_edited = false;
        }
    }
}

fn change_in(grid: &Grid, slot: usize) -> TileChange {
    grid.front[slot]
        .difference(&grid.back[slot])
        .occupancy(grid.places[slot].width)
}
