//! The reference engine: a board is the set of its live cells, and a step is a pure function from
//! one set to the next. It shares no stepping code with the other engines, which are checked
//! against it.
//!
//! ```text
//!   live cells      each names its       tally of      keep what
//!                   eight neighbours     the names     the rule keeps
//!                                       1 2 3 2 1
//!     . . .                             1 1 2 1 1        . # .
//!     # # #      ->      24 names   ->  1 2 3 2 1   ->   . # .
//!     . . .                                              . # .
//! ```
//!
//! A cell that nobody names has no live neighbour, so the empty rest of the world is never visited.
//!
//! Some rules depend on which neighbours are alive, and not only on how many. Under those, each
//! cell that was named looks at its neighbours, and finds their arrangement in the rule's table.
//! `states` does the same for the rules of more states or longer range.

mod ring;
mod states;

pub(super) use states::SparseStateEngine;
pub use states::{CellStates, step_states};

use super::density::BlockTally;
use super::{
    ACTIVITY_GENERATIONS, BlockRect, CellEdit, Count, EditError, Engine, EngineKind, Layer,
};
use crate::life::{
    BandSender, BandSink, Budget, Cell, Error, Neighbourhood, Progress, Rect, Reservation, Result,
    Rule, TILE_LEVEL, TILE_SIDE, Topology,
};
use ring::stand_in;
use rustc_hash::{FxHashMap, FxHashSet};

pub type LiveCells = FxHashSet<Cell>;
pub type Tally = FxHashMap<Cell, u8>;

const AROUND: [(i64, i64); 8] = [
    (-1, -1),
    (0, -1),
    (1, -1),
    (-1, 0),
    (1, 0),
    (-1, 1),
    (0, 1),
    (1, 1),
];

/// The next generation.
pub fn step(live: &LiveCells, rule: Rule, topology: Topology) -> LiveCells {
    let counts = tally(name_neighbours(live, topology));
    if rule.is_totalistic() {
        keep(live, &counts, rule)
    } else {
        keep_by_table(live, &counts, rule, topology).collect()
    }
}

/// Across a join a name wraps round; beyond a wall there is nobody to name.
pub fn neighbours(cell: Cell, topology: Topology) -> impl Iterator<Item = Cell> {
    let board_area = topology.area();
    AROUND.into_iter().filter_map(move |(dx, dy)| {
        let near = cell.offset(dx, dy);
        if board_area.contains(near) {
            Some(near)
        } else {
            stand_in(near, topology)
        }
    })
}

/// Every neighbour of every live cell, repeats included.
pub fn name_neighbours(live: &LiveCells, topology: Topology) -> impl Iterator<Item = Cell> {
    live.iter()
        .flat_map(move |&cell| neighbours(cell, topology))
}

/// A cell is named once by each of its live neighbours.
pub fn tally(names: impl Iterator<Item = Cell>) -> Tally {
    // The names are a nested iterator, which a fold runs through faster than a `for` loop.
    names.fold(Tally::default(), |mut counts, name| {
        *counts.entry(name).or_default() += 1;
        counts
    })
}

/// The cells that the rule keeps alive or brings to life.
pub fn keep(live: &LiveCells, counts: &Tally, rule: Rule) -> LiveCells {
    let named = counts
        .iter()
        .filter(|&(cell, &count)| rule.next(live.contains(cell), count))
        .map(|(cell, _)| cell);
    // Only a rule with S0 keeps a cell that nobody named.
    let lonely = live
        .iter()
        .filter(|cell| rule.next(true, 0) && !counts.contains_key(cell));
    named.chain(lonely).copied().collect()
}

/// As `keep`, for any rule.
fn keep_by_table<'a>(
    live: &'a LiveCells,
    counts: &'a Tally,
    rule: Rule,
    topology: Topology,
) -> impl Iterator<Item = Cell> + 'a {
    let lonely = live.iter().filter(|cell| !counts.contains_key(cell));
    let will_live = move |&cell: &Cell| rule.table().contains(neighbourhood(cell, live, topology));
    counts.keys().chain(lonely).copied().filter(will_live)
}

/// A neighbour across a twist keeps the direction in which it is seen.
pub fn neighbourhood(cell: Cell, live: &LiveCells, topology: Topology) -> Neighbourhood {
    Neighbourhood::from_fn(|offset| {
        let seen = stand_in(cell.offset(offset.x, offset.y), topology);
        seen.is_some_and(|seen| live.contains(&seen))
    })
}

pub(super) struct SparseEngine {
    live: LiveCells,
    rule: Rule,
    topology: Topology,
    /// Enough for a step from `live`, unless its cells lie apart.
    memory: Reservation,
}

impl SparseEngine {
    /// The two sets and the tally, for each live cell, with the slack of their tables.
    const BYTES_PER_CELL: u64 = 320;
    /// The same for each cell that is named. It is the larger figure if the live cells lie apart.
    const BYTES_PER_NAMED_CELL: u64 = 96;

    pub(super) fn new(rule: Rule, topology: Topology, budget: &Budget) -> Self {
        Self {
            live: LiveCells::default(),
            rule,
            topology,
            memory: budget.empty_reservation("on the sparse engine, the pattern"),
        }
    }

    fn reserve_for(&mut self, population: usize) -> Result<()> {
        self.memory.resize(population as u64 * Self::BYTES_PER_CELL)
    }

    fn bytes_to_step(live: &LiveCells, bounds: Rect) -> u64 {
        let population = live.len() as u64;
        let most_named = bounds.grown(1).area().min(8 * u128::from(population)) as u64;
        let by_cells = population * Self::BYTES_PER_CELL;
        let by_names = most_named * Self::BYTES_PER_NAMED_CELL;
        by_cells.max(by_names)
    }

    /// Does all of an edit that can fail, and changes no cell.
    fn plan(&mut self, edit: CellEdit<'_>, progress: &Progress) -> Result<EditPlan> {
        self.memory.check_room(edit.least_memory())?;
        let cleared = edit.cleared();
        let ink = edit.ink();
        let mut plan = EditPlan::default();
        if let Some(area) = cleared {
            let inside = self.live.iter().filter(|&&cell| area.contains(cell));
            plan.deaths.extend(inside);
        }
        edit.read_painted(progress, &mut |band| {
            for cell in band.cells() {
                let is_cleared = cleared.is_some_and(|area| area.contains(cell));
                let was_alive = !is_cleared && self.live.contains(&cell);
                let is_alive = ink.apply(was_alive.into(), 1) == 1;
                if is_alive && !was_alive {
                    plan.births.push(cell);
                    self.reserve_for_plan(&plan)?;
                } else if was_alive && !is_alive {
                    plan.deaths.push(cell);
                }
            }
            Ok(())
        })?;
        self.reserve_for(self.live.len().max(plan.population_after(&self.live)))?;
        Ok(plan)
    }

    /// Stops a plan that has outgrown the budget, since one band can hold millions of cells.
    fn reserve_for_plan(&mut self, plan: &EditPlan) -> Result<()> {
        const BIRTHS_BETWEEN_CHECKS: usize = 1024;
        if !plan.births.len().is_multiple_of(BIRTHS_BETWEEN_CHECKS) {
            return Ok(());
        }
        self.reserve_for(self.live.len().max(plan.population_after(&self.live)))
    }

    /// The cells that differ `ACTIVITY_GENERATIONS` from now, or every live cell if there is no
    /// memory to find out.
    fn changing_cells(&self) -> LiveCells {
        let mut later = self.live.clone();
        for _ in 0..ACTIVITY_GENERATIONS {
            let bounds = Rect::around_cells(&later).unwrap_or(Rect::ORIGIN);
            let room = self.memory.check_room(Self::bytes_to_step(&later, bounds));
            if room.is_err() {
                return self.live.clone();
            }
            later = step(&later, self.rule, self.topology);
        }
        &self.live ^ &later
    }
}

/// An edit that is worked out but not yet made. A cell that is in both lists ends up alive.
#[derive(Default)]
struct EditPlan {
    deaths: Vec<Cell>,
    births: Vec<Cell>,
}

impl EditPlan {
    fn population_after(&self, live: &LiveCells) -> usize {
        live.len() + self.births.len() - self.deaths.len()
    }

    fn apply(self, live: &mut LiveCells) {
        for cell in &self.deaths {
            live.remove(cell);
        }
        live.extend(self.births);
        live.shrink_to(2 * live.len());
    }
}

impl Engine for SparseEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Sparse
    }

    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        let Some(bounds) = Rect::around_cells(&self.live) else {
            return Ok(most);
        };
        if !Rect::EVERYWHERE.grown(-1).covers(bounds) {
            return Err(Error::past_coordinate_range());
        }
        self.memory
            .resize(Self::bytes_to_step(&self.live, bounds))?;
        // As `step`, but a big set's step takes long enough to need stopping halfway.
        let cells = self.live.iter().take_while(|_| !progress.is_cancelled());
        let counts = tally(cells.flat_map(|&cell| neighbours(cell, self.topology)));
        progress.check()?;
        let next = if self.rule.is_totalistic() {
            keep(&self.live, &counts, self.rule)
        } else {
            let kept = keep_by_table(&self.live, &counts, self.rule, self.topology);
            kept.take_while(|_| !progress.is_cancelled()).collect()
        };
        progress.check()?;
        self.reserve_for(next.len())?;
        self.live = next;
        Ok(1)
    }

    fn count(&mut self) -> Result<Count> {
        Ok(Count::of_live(
            self.live.len() as u128,
            Rect::around_cells(&self.live),
        ))
    }

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        // A map of tiles could take twice the engine's memory, so they are made one at a time.
        let tile_of = |cell: &Cell| (cell.y >> TILE_LEVEL, cell.x >> TILE_LEVEL);
        let inside = self.live.iter().filter(|&&cell| area.contains(cell));
        let mut cells: Vec<Cell> = inside.copied().collect();
        cells.sort_unstable_by_key(tile_of);
        let mut sender = BandSender::new(area, sink);
        for together in cells.chunk_by(|a, b| tile_of(a) == tile_of(b)) {
            let mut tile = [0; TILE_SIDE as usize];
            for cell in together {
                tile[cell.y.rem_euclid(TILE_SIDE) as usize] |= 1 << cell.x.rem_euclid(TILE_SIDE);
            }
            let (row, column) = tile_of(&together[0]);
            sender.push(row, column, &tile)?;
        }
        sender.finish()
    }

    fn edit(&mut self, edit: CellEdit<'_>, progress: &Progress) -> Result<(), EditError> {
        let plan = self.plan(edit, progress);
        let outcome = plan.map(|plan| plan.apply(&mut self.live));
        // The plan reserved for the larger of the two populations, so this only frees memory.
        let given_back = self.reserve_for(self.live.len());
        given_back.and(outcome).map_err(EditError::Untouched)
    }

    fn density(&mut self, blocks: BlockRect, layer: Layer) -> Result<Vec<f32>> {
        let cells = match layer {
            Layer::Cells | Layer::Live => &self.live,
            Layer::Changes => &self.changing_cells(),
        };
        let mut tally = BlockTally::new(blocks, self.topology);
        for &cell in cells {
            tally.add(cell, 1.0);
        }
        Ok(tally.into_counts())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Size;

    fn set(cells: &[(i64, i64)]) -> LiveCells {
        cells.iter().map(|&(x, y)| Cell::new(x, y)).collect()
    }

    #[test]
    fn a_blinker_along_an_edge_crosses_a_seam_but_not_a_wall() {
        let along_the_top = set(&[(-1, -2), (0, -2), (1, -2)]);
        let next = |topology| step(&along_the_top, Rule::LIFE, topology);
        let size = Size::square(5);
        assert_eq!(next(Topology::Plane), set(&[(0, -3), (0, -2), (0, -1)]));
        assert_eq!(next(Topology::Wrap(size)), set(&[(0, 2), (0, -2), (0, -1)]));
        assert_eq!(next(Topology::Dead(size)), set(&[(0, -2), (0, -1)]));
    }

    #[test]
    fn a_lone_cell_survives_under_s0() {
        let lone = set(&[(0, 0)]);
        assert_eq!(step(&lone, "B3/S0".parse().unwrap(), Topology::Plane), lone);
    }
}
