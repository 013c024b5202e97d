//! The set of tiles: where they are, who their neighbours are, and which are awake.
//!
//! A tile lives in a slot, which is its index in each of the lists. A tile that does not exist
//! behaves as one that is empty and asleep.

use super::axis::{Axes, MARGIN};
use super::joins::Joins;
use super::tile::{MISSING, Rows, TileChange, TilePlace, WalledSides, direction};
use crate::life::{Cell, Rect, Reservation, Result, Topology, bit_range, ones};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

const SLOTS_PER_WORD: usize = u64::BITS as usize;

pub struct Grid {
    pub axes: Axes,
    pub joins: Option<Joins>,
    /// The present generation.
    pub front: Vec<Rows>,
    /// Where a pass writes. It equals `front` in every row that is not marked in `changed_rows`, so
    /// a pass need not write the other rows, nor visit a sleeping tile.
    pub back: Vec<Rows>,
    pub places: Vec<TilePlace>,
    /// For each slot, the rows in or next to it that have changed: bit `MARGIN + y` for its row y.
    /// It is 0 while the tile sleeps.
    pub changed_rows: Vec<u64>,
    /// A bit for each slot whose `changed_rows` is not 0.
    awake: Vec<u64>,
    slots: FxHashMap<Cell, u32>,
    /// The slots that hold no tile. They are blank in both buffers, and asleep.
    free: Vec<u32>,
    /// The number of slots that would fill the whole budget.
    most_slots: usize,
    /// The highest slot count since the lists were last shrunk. Only `compact` updates it.
    peak_slots: usize,
}

impl Grid {
    /// A slot's share of the hash table, the smaller lists and a pass's jobs.
    const BOOKKEEPING_BYTES: usize = 96;
    pub const BYTES_PER_SLOT: u64 =
        (2 * size_of::<Rows>() + size_of::<TilePlace>() + Self::BOOKKEEPING_BYTES) as u64;

    pub fn new(topology: Topology) -> Self {
        let mut grid = Self {
            axes: Axes::of(topology),
            joins: Joins::of(topology),
            front: Vec::new(),
            back: Vec::new(),
            places: Vec::new(),
            changed_rows: Vec::new(),
            awake: Vec::new(),
            slots: FxHashMap::default(),
            free: Vec::new(),
            most_slots: usize::MAX,
            peak_slots: 0,
        };
        grid.set_slot_count(0);
        grid
    }

    /// The same grid, with lists that are allocated to suit a budget of `bytes`.
    pub fn within(self, bytes: u64) -> Self {
        let most_slots = (bytes / Self::BYTES_PER_SLOT) as usize;
        Self { most_slots, ..self }
    }

    pub fn tile_count(&self) -> usize {
        self.slots.len()
    }

    /// The slots that take memory, whether in use or free.
    pub fn slot_count(&self) -> usize {
        self.places.len() - 1
    }

    pub fn all_slots(&self) -> Range<usize> {
        1..self.places.len()
    }

    /// Adds blank slots at the end, or cuts slots off it.
    fn set_slot_count(&mut self, count: usize) {
        let length = count + 1;
        if length > self.front.capacity() {
            let more = self.capacity_for(length) - self.front.len();
            self.front.reserve_exact(more);
            self.back.reserve_exact(more);
        }
        self.front.resize(length, Rows::BLANK);
        self.back.resize(length, Rows::BLANK);
        self.places.resize(length, TilePlace::default());
        self.changed_rows.resize(length, 0);
        self.awake.resize(length.div_ceil(SLOTS_PER_WORD), 0);
    }

    /// A buffer is held twice while it is moved to a larger allocation. So the last move is made
    /// while the budget is at most half full, and leaves room for all that it could hold.
    fn capacity_for(&self, length: usize) -> usize {
        let doubled = 2 * length;
        if doubled <= self.most_slots / 2 {
            return doubled;
        }
        // An eighth is spare, since an edit is refused only after the band that passes the limit.
        let most = length.max(self.most_slots);
        most + most / 8
    }

    /// The top-left cell of the tile in a slot.
    pub fn corner_of(&self, slot: usize) -> Cell {
        self.axes.corner_of(self.places[slot].position)
    }

    /// The tiles that exist under a rectangle of the board, in no order.
    pub fn slots_under(&self, area: Rect) -> Vec<usize> {
        self.slots_at(self.axes.positions_under(area))
    }

    /// The cells of the tile at a position, if it exists.
    pub fn rows_at(&self, position: Cell) -> Option<&Rows> {
        let &slot = self.slots.get(&position)?;
        Some(&self.front[slot as usize])
    }

    /// As `slots_under`, for a rectangle of positions.
    pub fn slots_at(&self, wanted: Rect) -> Vec<usize> {
        /// A look-up in the hash table costs about as much as scanning this many slots.
        const SLOTS_PER_LOOKUP: usize = 4;
        if wanted.area() < (self.tile_count() / SLOTS_PER_LOOKUP) as u128 {
            let found = wanted
                .positions()
                .filter_map(|position| self.slots.get(&position));
            return found.map(|&slot| slot as usize).collect();
        }
        let is_wanted = |place: &TilePlace| place.is_in_use() && wanted.contains(place.position);
        self.all_slots()
            .filter(|&slot| is_wanted(&self.places[slot]))
            .collect()
    }

    /// The slot of the tile at a position, which is made, empty and asleep, if it is missing.
    pub fn slot_at(&mut self, position: Cell) -> usize {
        if let Some(&slot) = self.slots.get(&position) {
            return slot as usize;
        }
        let slot = self.take_free_slot();
        self.slots.insert(position, slot);
        let around = self.link_to_neighbours(position, slot);
        let Axes { across, down } = self.axes;
        let is_wall = |direction| self.axes.beside(position, direction).is_none();
        self.places[slot as usize] = TilePlace {
            position,
            around,
            width: across.span(position.x),
            height: down.span(position.y),
            west_width: across.span_before(position.x),
            north_height: down.span_before(position.y),
            walls: WalledSides {
                north: is_wall(direction::NORTH),
                west: is_wall(direction::WEST),
                east: is_wall(direction::EAST),
                south: is_wall(direction::SOUTH),
            },
            is_at_limit: !Rect::EVERYWHERE.covers(self.axes.area_of(position)),
            is_being_edited: false,
        };
        slot as usize
    }

    fn take_free_slot(&mut self) -> u32 {
        if let Some(slot) = self.free.pop() {
            return slot;
        }
        self.set_slot_count(self.slot_count() + 1);
        self.slot_count() as u32
    }

    /// Tells a new tile's neighbours of it, and gives their slots. On a small torus a tile may be
    /// its own neighbour.
    fn link_to_neighbours(&mut self, position: Cell, slot: u32) -> [u32; 9] {
        let mut around = [MISSING; 9];
        for (direction, link) in around.iter_mut().enumerate() {
            if let Some(beside) = self.axes.beside(position, direction)
                && let Some(&neighbour) = self.slots.get(&beside)
            {
                *link = neighbour;
                self.places[neighbour as usize].around[direction::opposite(direction)] = slot;
            }
        }
        around
    }

    /// Wakes a tile that has changed, and each neighbour whose margin holds part of the change.
    ///
    /// A pass lets a change travel `MARGIN` cells at most, so no other tile can feel it. Afterwards
    /// each of these tiles exists, is awake, and has the changed rows marked in its own numbering,
    /// and its next visit steps only the rows near those. This is how the grid grows: a missing
    /// neighbour is made here, unless a wall is in the way. Waking too much is harmless.
    pub fn wake(&mut self, slot: usize, change: TileChange) {
        let place = self.places[slot];
        place.for_each_reached(change, |direction, rows| {
            let mut neighbour = place.around[direction] as usize;
            if neighbour == MISSING as usize {
                let Some(position) = self.axes.beside(place.position, direction) else {
                    return;
                };
                neighbour = self.slot_at(position);
            }
            self.mark_awake(neighbour, rows);
        });
        if self.is_at_join(&place) {
            self.wake_across_joins(&place, change);
        }
    }

    /// Whether the tile has neighbours that are not among those `around` it.
    #[inline]
    pub fn is_at_join(&self, place: &TilePlace) -> bool {
        self.joins.is_some() && place.walls != WalledSides::default()
    }

    fn wake_across_joins(&mut self, place: &TilePlace, change: TileChange) {
        let changed = change.bounds(self.axes.area_of(place.position));
        let (Some(joins), Some(changed)) = (&self.joins, changed) else {
            return;
        };
        let reached: Vec<_> = joins.seen_in(changed.grown(MARGIN as i64)).collect();
        for (part, _) in reached {
            for position in self.axes.positions_under(part).positions() {
                let top = self.axes.corner_of(position).y - MARGIN as i64;
                let slot = self.slot_at(position);
                self.mark_awake(slot, bit_range(part.top - top, part.bottom - top));
            }
        }
    }

    #[inline]
    pub fn mark_awake(&mut self, slot: usize, rows: u64) {
        self.changed_rows[slot] |= rows;
        self.awake[slot / SLOTS_PER_WORD] |= 1 << (slot % SLOTS_PER_WORD);
    }

    /// Wakes every tile that holds a cell, or none if the neighbours that this makes would not fit.
    pub fn wake_all(&mut self, memory: &Reservation) -> Result<()> {
        let changes = self.all_slots().map(|slot| (slot, self.occupancy(slot)));
        self.check_room_to_wake(changes, memory)?;
        for slot in self.all_slots() {
            self.wake(slot, self.occupancy(slot));
        }
        Ok(())
    }

    fn occupancy(&self, slot: usize) -> TileChange {
        self.front[slot].occupancy(self.places[slot].width)
    }

    /// Refuses changes whose waking would make more tiles than fit. Each change can make eight.
    pub fn check_room_to_wake(
        &self,
        changes: impl ExactSizeIterator<Item = (usize, TileChange)>,
        memory: &Reservation,
    ) -> Result<()> {
        let bytes_with = |more_tiles| self.slots_with(more_tiles) as u64 * Self::BYTES_PER_SLOT;
        if bytes_with(8 * changes.len()) <= memory.room() {
            return Ok(());
        }
        let mut missing = FxHashSet::default();
        for (slot, change) in changes {
            let place = &self.places[slot];
            if !place.around.contains(&MISSING) {
                continue;
            }
            place.for_each_reached(change, |direction, _| {
                if place.around[direction] == MISSING {
                    missing.extend(self.axes.beside(place.position, direction));
                }
            });
            if self.slots_with(missing.len()) > self.slot_count() {
                memory.check_room(bytes_with(missing.len()))?;
            }
        }
        Ok(())
    }

    /// The slots that there would be after adding `more_tiles` tiles.
    fn slots_with(&self, more_tiles: usize) -> usize {
        self.slot_count().max(self.tile_count() + more_tiles)
    }

    /// The slots that are awake, in order.
    pub fn awake(&self) -> impl Iterator<Item = usize> + '_ {
        self.awake.iter().enumerate().flat_map(|(word, &bits)| {
            ones(bits).map(move |bit| word * SLOTS_PER_WORD + bit as usize)
        })
    }

    pub fn awake_count(&self) -> usize {
        self.awake
            .iter()
            .map(|bits| bits.count_ones() as usize)
            .sum()
    }

    pub fn put_all_to_sleep(&mut self) {
        self.changed_rows.fill(0);
        self.awake.fill(0);
    }

    pub fn put_to_sleep(&mut self, slot: usize) {
        self.changed_rows[slot] = 0;
        self.awake[slot / SLOTS_PER_WORD] &= !(1 << (slot % SLOTS_PER_WORD));
    }

    /// Frees the tiles that are empty and will stay so, such as the trail of a glider.
    pub fn free_empty_tiles(&mut self) {
        for slot in self.all_slots() {
            if self.places[slot].is_in_use() && self.will_stay_empty(slot) {
                self.free_tile(slot);
            }
        }
    }

    fn will_stay_empty(&self, slot: usize) -> bool {
        let is_blank = |slot: usize| self.front[slot] == Rows::BLANK;
        if !is_blank(slot) {
            return false;
        }
        let is_asleep = self.changed_rows[slot] == 0;
        let place = &self.places[slot];
        let is_alone = place.around.iter().all(|&near| is_blank(near as usize));
        is_asleep || (is_alone && !self.is_at_join(place))
    }

    fn free_tile(&mut self, slot: usize) {
        let place = self.places[slot];
        debug_assert!(!place.is_being_edited);
        for (direction, neighbour) in place.around.into_iter().enumerate() {
            self.places[neighbour as usize].around[direction::opposite(direction)] = MISSING;
        }
        self.back[slot] = Rows::BLANK;
        self.put_to_sleep(slot);
        self.slots.remove(&place.position);
        self.free.push(slot as u32);
    }

    /// Moves the last tiles into the free slots, and gives up the slots that are then left over.
    pub fn compact(&mut self) {
        let slots_before = self.slot_count();
        let tiles = self.tile_count();
        let mut gaps = std::mem::take(&mut self.free);
        gaps.retain(|&slot| slot as usize <= tiles);
        for slot in tiles + 1..=slots_before {
            if self.places[slot].is_in_use() {
                let gap = gaps
                    .pop()
                    .expect("a tile past the count leaves a gap within it");
                self.move_tile(slot, gap as usize);
            }
        }
        debug_assert!(gaps.is_empty());
        self.set_slot_count(tiles);
        self.peak_slots = self.peak_slots.max(slots_before);
        // Reallocating copies the board, so wait until it frees more than half of the memory.
        if tiles < self.peak_slots / 2 {
            self.peak_slots = tiles;
            self.front.shrink_to_fit();
            self.back.shrink_to_fit();
            self.places.shrink_to_fit();
            self.changed_rows.shrink_to_fit();
            self.slots.shrink_to_fit();
        }
    }

    fn move_tile(&mut self, from: usize, to: usize) {
        self.front[to] = self.front[from];
        self.back[to] = self.back[from];
        if self.changed_rows[from] != 0 {
            self.mark_awake(to, self.changed_rows[from]);
            self.put_to_sleep(from);
        }
        let mut place = self.places[from];
        for (direction, neighbour) in place.around.iter_mut().enumerate() {
            if *neighbour as usize == from {
                *neighbour = to as u32;
            } else if *neighbour != MISSING {
                self.places[*neighbour as usize].around[direction::opposite(direction)] = to as u32;
            }
        }
        self.places[to] = place;
        self.slots.insert(place.position, to as u32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Size;

    /// Sets a cell of the tile at (x, 0), and gives the tile's slot.
    fn set_cell(grid: &mut Grid, tile_x: i64, cell: Cell) -> usize {
        let slot = grid.slot_at(Cell::new(tile_x, 0));
        grid.front[slot].0[cell.y as usize] |= 1 << (MARGIN as i64 + cell.x);
        grid.wake(slot, grid.front[slot].occupancy(48));
        slot
    }

    #[test]
    fn a_change_in_a_corner_makes_three_neighbours_unless_there_are_walls() {
        let size = Size::square(480);
        for (topology, tiles) in [
            (Topology::Plane, 4),
            (Topology::Wrap(size), 4),
            (Topology::Dead(size), 1),
        ] {
            let mut grid = Grid::new(topology);
            set_cell(&mut grid, 0, Cell::new(0, 0));
            assert_eq!(grid.awake().count(), tiles, "{topology}");
        }
    }

    #[test]
    fn an_empty_tile_is_kept_while_a_neighbour_may_grow_into_it() {
        let mut grid = Grid::new(Topology::Plane);
        let slot = set_cell(&mut grid, 0, Cell::new(0, 20));
        grid.free_empty_tiles();
        assert_eq!(grid.tile_count(), 2);
        grid.front[slot] = Rows::BLANK;
        grid.free_empty_tiles();
        assert_eq!(grid.tile_count(), 0);
    }

    #[test]
    fn compacting_keeps_tiles_linked_and_awake() {
        let mut grid = Grid::new(Topology::Plane);
        for x in 100..200 {
            grid.slot_at(Cell::new(x, 0));
        }
        set_cell(&mut grid, 0, Cell::new(20, 20));
        set_cell(&mut grid, 1, Cell::new(20, 20));
        grid.free_empty_tiles();
        grid.compact();
        assert_eq!(grid.slot_count(), 2);
        assert_eq!(grid.awake().collect::<Vec<_>>(), [1, 2]);
        let west = grid.slot_at(Cell::new(0, 0));
        let east = grid.slot_at(Cell::new(1, 0));
        assert_eq!(grid.places[west].around[direction::EAST] as usize, east);
        assert_eq!(grid.places[east].around[direction::WEST] as usize, west);
    }
}
