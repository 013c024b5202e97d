//! Ships that have been lifted off the grid, and fly on only on paper.
//!
//! ```text
//!        fence ──┐
//!     ▪  ▪▪      │     ▪
//!    ▪▪▪    ▪    │      ▪   ──▶
//!       ▪▪       │    ▪▪▪
//! ```
//!
//! A lifted ship leads all cells of the grid on one side, and is moving further out on that side.
//! The grid's *fence* stands just behind it. While no cell crosses the fence, the ship cannot have
//! been touched, under any rule. When one does, the ship is put back where it has flown to, and is
//! still unharmed. Two lifted ships whose tracks could meet are put back too.

use super::clusters::PlacedCluster;
use crate::analysis::orbit::Track;
use crate::engine::SoupGrid;
use crate::life::{Cell, REACH, Rect};

/// Between two passes, cells may be up to three further out than at the first.
const FENCE_GAP: i64 = SoupGrid::STRIDE as i64 - 1 + REACH;
/// A ship that leads by fewer cells would soon be put back again.
const LEAST_LEAD: i64 = 8;
/// So that rounding cannot turn a touch into a miss.
const SLACK: f64 = 1e-3;

const _: () = assert!(LEAST_LEAD >= FENCE_GAP);

#[derive(Clone, Copy)]
pub enum Side {
    West,
    North,
    East,
    South,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::West, Self::North, Self::East, Self::South];

    /// The outermost row or column of an area.
    pub fn edge_of(self, area: Rect) -> Rect {
        match self {
            Self::West => Rect {
                right: area.left + 1,
                ..area
            },
            Self::North => Rect {
                bottom: area.top + 1,
                ..area
            },
            Self::East => Rect {
                left: area.right - 1,
                ..area
            },
            Self::South => Rect {
                top: area.bottom - 1,
                ..area
            },
        }
    }

    pub fn is_heading_of(self, track: Track) -> bool {
        let [dx, dy] = track.velocity();
        match self {
            Self::West => dx < 0.0,
            Self::North => dy < 0.0,
            Self::East => dx > 0.0,
            Self::South => dy > 0.0,
        }
    }

    /// The empty rows or columns between two areas, of which `outer` is on this side.
    pub fn gap(self, inner: Rect, outer: Rect) -> i64 {
        match self {
            Self::West => inner.left - outer.right,
            Self::North => inner.top - outer.bottom,
            Self::East => outer.left - inner.right,
            Self::South => outer.top - inner.bottom,
        }
    }

    /// Moves this side of a fence in, if need be, until it is behind a ship.
    fn keep_behind(self, fence: &mut Rect, ship: Rect) {
        let excess = (FENCE_GAP - self.gap(*fence, ship)).max(0);
        match self {
            Self::West => fence.left += excess,
            Self::North => fence.top += excess,
            Self::East => fence.right -= excess,
            Self::South => fence.bottom -= excess,
        }
    }
}

struct LiftedShip {
    placed: PlacedCluster,
    /// As of generation 0.
    track: Track,
    may_meet_another: bool,
}

impl LiftedShip {
    fn track_at(&self, generation: u64) -> Track {
        self.track.after(generation as f64)
    }

    /// The side on which it has the best lead, unless it must be put back.
    fn side_it_leads(&self, bounds: Option<Rect>, area: Rect) -> Option<Side> {
        let lead = |side: Side| bounds.map_or(i64::MAX, |bounds| side.gap(bounds, area));
        let headings = Side::ALL
            .into_iter()
            .filter(|side| side.is_heading_of(self.track));
        let best = headings.max_by_key(|&side| lead(side))?;
        (lead(best) >= LEAST_LEAD && !self.may_meet_another).then_some(best)
    }
}

/// A ship had to be put back, and has flown beyond the grid.
pub struct Stranded;

#[derive(Default)]
pub struct Ledger {
    ships: Vec<LiftedShip>,
}

impl Ledger {
    pub fn clear(&mut self) {
        self.ships.clear();
    }

    /// Ships are added in the order of their generations, and each with its own track.
    pub fn add(&mut self, placed: PlacedCluster, track: Track) {
        let now = placed.generation;
        let track = track.moved(placed.corner, 1).grown(SLACK);
        let mut may_meet_another = false;
        for other in &mut self.ships {
            if other.track_at(now).may_meet(track) {
                other.may_meet_another = true;
                may_meet_another = true;
            }
        }
        self.ships.push(LiftedShip {
            track: track.after(-(now as f64)),
            placed,
            may_meet_another,
        });
    }

    /// Puts back each ship that is no longer safe, and then sets the fence behind the others. It
    /// must follow every `add`, and every pass that crosses the fence. `bounds` are the grid's.
    pub fn review(
        &mut self,
        grid: &mut SoupGrid,
        mut bounds: Option<Rect>,
    ) -> Result<(), Stranded> {
        loop {
            match self.fence_round(bounds, grid.generation()) {
                Ok(fence) => {
                    grid.set_fence(fence);
                    return Ok(());
                }
                Err(unsafe_ship) => {
                    let area = self.put_back(unsafe_ship, grid)?;
                    bounds = Rect::around_both(bounds, Some(area));
                }
            }
        }
    }

    /// Sets the fence if every ship is safe, and says whether they are.
    pub fn fence_in(&self, grid: &mut SoupGrid) -> bool {
        let fence = self.fence_round(grid.bounds(), grid.generation());
        fence.map(|fence| grid.set_fence(fence)).is_ok()
    }

    /// The fence, or else the index of a ship that must be put back.
    fn fence_round(&self, bounds: Option<Rect>, now: u64) -> Result<Rect, usize> {
        let mut fence = SoupGrid::AREA;
        for (index, ship) in self.ships.iter().enumerate().rev() {
            let area = ship.track_at(now).area();
            let side = ship.side_it_leads(bounds, area).ok_or(index)?;
            side.keep_behind(&mut fence, area);
        }
        Ok(fence)
    }

    /// Gives a box round the ship.
    fn put_back(&mut self, index: usize, grid: &mut SoupGrid) -> Result<Rect, Stranded> {
        let now = grid.generation();
        let area = self.ships[index].track_at(now).area();
        if !SoupGrid::AREA.covers(area) {
            return Err(Stranded);
        }
        for cell in self.ships.remove(index).placed.all_cells_at(now) {
            grid.add(cell, 1);
        }
        grid.wake(area);
        Ok(area)
    }

    pub fn cells_at(&self, generation: u64) -> impl Iterator<Item = Cell> {
        self.ships
            .iter()
            .flat_map(move |ship| ship.placed.all_cells_at(generation))
    }

    pub fn ships(&self) -> impl ExactSizeIterator<Item = &PlacedCluster> {
        self.ships.iter().map(|ship| &ship.placed)
    }
}
