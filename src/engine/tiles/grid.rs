//! The set of tiles: where they are, who their neighbours are, and which are awake.

use super::axis::{Axis, MARGIN, SPAN};
use super::visit::{Change, NOBODY, Place, Rows};
use crate::life::{Cell, Rect, Topology, ones};
use rustc_hash::FxHashMap;

pub struct Grid {
    pub axes: [Axis; 2],
    /// The present generation, and the one before the last pass. A sleeping tile is the same in both.
    pub front: Vec<Rows>,
    pub back: Vec<Rows>,
    pub places: Vec<Place>,
    /// For each slot, the rows in or next to it that have changed; 0 while it sleeps.
    pub stirred: Vec<u64>,
    /// A bit for each slot that is stirred.
    awake: Vec<u64>,
    pub slots: FxHashMap<Cell, u32>,
    free: Vec<u32>,
}

const BLANK: Rows = Rows([0; SPAN]);

impl Grid {
    pub const BYTES_PER_TILE: u64 = (2 * size_of::<Rows>() + size_of::<Place>() + 96) as u64;

    pub fn new(topology: Topology) -> Self {
        Self {
            axes: Axis::of(topology),
            front: vec![BLANK],
            back: vec![BLANK],
            places: vec![Place::default()],
            stirred: vec![0],
            awake: vec![0],
            slots: FxHashMap::default(),
            free: Vec::new(),
        }
    }

    pub fn area_of(&self, position: Cell) -> Rect {
        let [across, down] = self.axes;
        Rect::at(
            Cell::new(across.start(position.x), down.start(position.y)),
            across.span(position.x).into(),
            down.span(position.y).into(),
        )
    }

    /// The positions of the tiles under a rectangle of the board.
    pub fn positions_under(&self, area: Rect) -> Rect {
        let [across, down] = self.axes;
        Rect {
            left: across.tile_of(area.left),
            top: down.tile_of(area.top),
            right: across.tile_of(area.right - 1) + 1,
            bottom: down.tile_of(area.bottom - 1) + 1,
        }
    }

    /// The tiles that exist under a rectangle of the board, in no order.
    pub fn slots_under(&self, area: Rect) -> Vec<usize> {
        let wanted = self.positions_under(area);
        if wanted.area() < self.slots.len() as u128 / 4 {
            return wanted
                .positions()
                .filter_map(|position| Some(*self.slots.get(&position)? as usize))
                .collect();
        }
        (1..self.places.len())
            .filter(|&slot| {
                self.places[slot].around[4] != NOBODY && wanted.contains(self.places[slot].position)
            })
            .collect()
    }

    fn beside(&self, position: Cell, direction: usize) -> Option<Cell> {
        Some(Cell::new(
            self.axes[0].beside(position.x, direction as i64 % 3 - 1)?,
            self.axes[1].beside(position.y, direction as i64 / 3 - 1)?,
        ))
    }

    /// The slot of the tile at a position, which is made if it is missing.
    pub fn slot_at(&mut self, position: Cell) -> usize {
        if let Some(&slot) = self.slots.get(&position) {
            return slot as usize;
        }
        let slot = self.free.pop().unwrap_or_else(|| {
            self.front.push(BLANK);
            self.back.push(BLANK);
            self.places.push(Place::default());
            self.stirred.push(0);
            self.awake.resize(self.places.len().div_ceil(64), 0);
            self.places.len() as u32 - 1
        });
        self.slots.insert(position, slot);
        let mut around = [NOBODY; 9];
        for (direction, link) in around.iter_mut().enumerate() {
            if let Some(&neighbour) = self
                .beside(position, direction)
                .and_then(|beside| self.slots.get(&beside))
            {
                *link = neighbour;
                self.places[neighbour as usize].around[8 - direction] = slot;
            }
        }
        let [across, down] = self.axes;
        self.places[slot as usize] = Place {
            position,
            around,
            width: across.span(position.x),
            height: down.span(position.y),
            west_width: across.span(across.beside(position.x, -1).unwrap_or(position.x)),
            north_height: down.span(down.beside(position.y, -1).unwrap_or(position.y)),
            walls: [1, 3, 5, 7].map(|direction| self.beside(position, direction).is_none()),
            near_limit: !Rect::EVERYWHERE.covers(self.area_of(position)),
        };
        slot as usize
    }

    /// Wakes a tile that has changed, and each neighbour whose margin holds part of the change.
    pub fn stir(&mut self, slot: usize, change: Change) {
        let Place {
            width,
            height,
            north_height,
            ..
        } = self.places[slot];
        let margin = (1 << MARGIN) - 1;
        let columns = [
            change.columns >> MARGIN & margin != 0,
            true,
            change.columns >> width != 0,
        ];
        let rows = [
            (change.rows & margin) << (MARGIN as u8 + north_height),
            change.rows << MARGIN,
            change.rows << MARGIN >> height,
        ];
        for (first, rows) in [0, 3, 6]
            .into_iter()
            .zip(rows)
            .filter(|(_, rows)| *rows != 0)
        {
            for direction in (first..first + 3).filter(|direction| columns[direction % 3]) {
                let mut neighbour = self.places[slot].around[direction] as usize;
                if neighbour == NOBODY as usize {
                    let Some(position) = self.beside(self.places[slot].position, direction) else {
                        continue;
                    };
                    neighbour = self.slot_at(position);
                }
                self.stirred[neighbour] |= rows;
                self.awake[neighbour / 64] |= 1 << (neighbour % 64);
            }
        }
    }

    /// Wakes every tile that holds a cell.
    pub fn stir_all(&mut self) {
        for slot in 1..self.places.len() {
            let change = occupancy(&self.front[slot]);
            self.stir(slot, change);
        }
    }

    /// The slots that are awake, in order.
    pub fn awake(&self) -> impl Iterator<Item = usize> + '_ {
        self.awake
            .iter()
            .enumerate()
            .flat_map(|(word, &bits)| ones(bits).map(move |bit| word * 64 + bit as usize))
    }

    pub fn put_to_sleep(&mut self, slot: usize) {
        (self.stirred[slot], self.awake[slot / 64]) =
            (0, self.awake[slot / 64] & !(1 << (slot % 64)));
    }

    /// Frees the tiles that are empty and asleep, such as the trail of a glider.
    pub fn sweep(&mut self) {
        for slot in 1..self.places.len() {
            let Place {
                position, around, ..
            } = self.places[slot];
            if around[4] != NOBODY && self.stirred[slot] == 0 && self.front[slot].0 == BLANK.0 {
                for (direction, neighbour) in around.into_iter().enumerate() {
                    self.places[neighbour as usize].around[8 - direction] = NOBODY;
                }
                self.slots.remove(&position);
                self.free.push(slot as u32);
            }
        }
    }
}

/// The rows and columns that hold set bits.
pub fn occupancy(rows: &Rows) -> Change {
    rows.0
        .iter()
        .enumerate()
        .fold(Change::default(), |all, (y, &row)| Change {
            rows: all.rows | u64::from(row != 0) << y,
            columns: all.columns | row,
        })
}
