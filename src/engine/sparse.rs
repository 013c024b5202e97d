//! The reference engine: a board is the set of its live cells, and a step is a pure function from
//! one set to the next. It shares no stepping code with the other engines, which are checked against it.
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

use super::view::BlockTally;
use super::{
    ACTIVITY_GENERATIONS, BlockRect, Count, Engine, EngineInfo, EngineKind, Layer, Storage,
};
use crate::life::{
    Band, BandSink, Budget, Cell, Error, Ink, Progress, Rect, Result, Rule, TileMap, Topology,
};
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

pub fn step(live: &LiveCells, rule: Rule, topology: Topology) -> LiveCells {
    keep(live, &tally(name_neighbours(live, topology)), rule)
}

/// On a torus a name wraps round; beyond a wall there is nobody to name.
pub fn neighbours(cell: Cell, topology: Topology) -> impl Iterator<Item = Cell> {
    AROUND
        .into_iter()
        .filter_map(move |(dx, dy)| topology.locate(cell.offset(dx, dy)))
}

pub fn name_neighbours(live: &LiveCells, topology: Topology) -> impl Iterator<Item = Cell> {
    live.iter()
        .flat_map(move |&cell| neighbours(cell, topology))
}

/// A cell is named once by each of its live neighbours.
pub fn tally(names: impl Iterator<Item = Cell>) -> Tally {
    let mut counts = Tally::default();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
    counts
}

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

pub(super) struct SparseEngine {
    live: LiveCells,
    rule: Rule,
    topology: Topology,
    budget: Budget,
}

impl SparseEngine {
    /// The two sets and the tally, for each live cell, with the slack of their tables.
    const BYTES_PER_CELL: u64 = 320;

    pub(super) fn new(rule: Rule, topology: Topology, budget: &Budget) -> Self {
        Self {
            live: LiveCells::default(),
            rule,
            topology,
            budget: budget.clone(),
        }
    }

    fn check_memory(&self) -> Result<()> {
        self.budget.check(
            self.live.len() as u64 * Self::BYTES_PER_CELL,
            "on the sparse engine, the pattern",
        )
    }
}

impl Engine for SparseEngine {
    fn info(&self) -> EngineInfo {
        EngineInfo {
            kind: EngineKind::Sparse,
            storage: Storage::Flat,
            device: None,
        }
    }

    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        if self.live.is_empty() {
            return Ok(most);
        }
        self.check_memory()?;
        if !self
            .live
            .iter()
            .all(|&cell| Rect::EVERYWHERE.grown(-1).contains(cell))
        {
            return Err(Error::past_coordinate_range());
        }
        // As `step`, but a big set's step takes long enough to need stopping halfway.
        let counts = tally(
            name_neighbours(&self.live, self.topology).take_while(|_| !progress.is_cancelled()),
        );
        progress.check()?;
        self.live = keep(&self.live, &counts, self.rule);
        Ok(1)
    }

    fn count(&mut self) -> Result<Count> {
        Ok(Count {
            population: self.live.len() as u128,
            bounds: Rect::around_cells(&self.live),
        })
    }

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        self.live
            .iter()
            .copied()
            .filter(|&cell| area.contains(cell))
            .collect::<TileMap>()
            .read(area, sink)
    }

    fn paint(&mut self, band: &Band, ink: Ink) -> Result<()> {
        for cell in band.cells() {
            let was_alive = self.live.remove(&cell);
            if ink.apply(was_alive.into(), 1) == 1 {
                self.live.insert(cell);
            }
        }
        self.check_memory()
    }

    fn clear(&mut self, area: Rect) -> Result<()> {
        self.live.retain(|&cell| !area.contains(cell));
        Ok(())
    }

    fn density(&mut self, window: BlockRect, layer: Layer) -> Result<Vec<f32>> {
        let generations = if layer == Layer::Changes {
            ACTIVITY_GENERATIONS
        } else {
            0
        };
        let later = (0..generations).fold(None, |later, _| {
            Some(step(
                later.as_ref().unwrap_or(&self.live),
                self.rule,
                self.topology,
            ))
        });
        let mut tally = BlockTally::new(window, self.topology);
        self.live
            .symmetric_difference(&later.unwrap_or_default())
            .for_each(|&cell| tally.add(cell, 1.0));
        Ok(tally.counts)
    }
}
