//! The reference for the rules of more states or longer range: a board is a map from each cell that
//! is not in state 0 to its state, and each family is written as its definition reads.

use super::ring::stand_in;
use crate::engine::density::BlockTally;
use crate::engine::{BlockRect, CellEdit, Count, EditError, Engine, EngineKind, Layer};
use crate::life::{
    Around, BandSink, Budget, Cell, Error, Family, Neighbourhood, Progress, RangeRule, Rect,
    Reservation, Result, Rule, TILE_LEVEL, TileMap, Topology, place,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub type CellStates = FxHashMap<Cell, u8>;

/// The next generation. It fails only if it is cancelled.
pub fn step_states(
    cells: &CellStates,
    rule: Rule,
    topology: Topology,
    progress: &Progress,
) -> Result<CellStates> {
    let mut next = match rule.family() {
        Family::Range(rule) => step_by_counts(cells, rule, topology, progress)?,
        _ => step_by_neighbourhoods(cells, rule, topology, progress)?,
    };
    next.retain(|_, state| *state != 0);
    Ok(next)
}

fn step_by_counts(
    cells: &CellStates,
    rule: &RangeRule,
    topology: Topology,
    progress: &Progress,
) -> Result<CellStates> {
    let offsets: Vec<Cell> = rule.offsets().collect();
    let mut counts: FxHashMap<Cell, u32> = cells.keys().map(|&cell| (cell, 0)).collect();
    for (cell, _) in cells.iter().filter(|(_, state)| **state == 1) {
        progress.check()?;
        // A cell is named by those that it is a neighbour of, which need not be its own neighbours.
        let watchers = offsets
            .iter()
            .map(|offset| cell.offset(-offset.x, -offset.y));
        for watcher in watchers.filter_map(|position| topology.locate(position)) {
            *counts.entry(watcher).or_default() += 1;
        }
    }
    let next = counts.into_iter().map(|(cell, count)| {
        let state = cells.get(&cell).copied().unwrap_or(0);
        let counts_for_life = if state == 1 {
            &rule.survival
        } else {
            &rule.birth
        };
        let lives = counts_for_life.contains(count);
        (cell, next_with_decay(state, lives, rule.states))
    });
    Ok(next.collect())
}

fn step_by_neighbourhoods(
    cells: &CellStates,
    rule: Rule,
    topology: Topology,
    progress: &Progress,
) -> Result<CellStates> {
    let near = |&cell: &Cell| super::neighbours(cell, topology).chain([cell]);
    let named: FxHashSet<Cell> = cells.keys().flat_map(near).collect();
    // A long table is slow to search, and most neighbourhoods come many times.
    let mut known: FxHashMap<Around, u8> = FxHashMap::default();
    let mut next = CellStates::default();
    for cell in named {
        progress.check()?;
        let mut around = Around::default();
        for (state, offset) in around.iter_mut().zip(Neighbourhood::offsets()) {
            let seen = stand_in(cell.offset(offset.x, offset.y), topology);
            *state = seen.and_then(|seen| cells.get(&seen).copied()).unwrap_or(0);
        }
        let state = known
            .entry(around)
            .or_insert_with(|| next_state(&around, rule));
        next.insert(cell, *state);
    }
    Ok(next)
}

fn next_state(around: &Around, rule: Rule) -> u8 {
    if let Family::Table(table) = rule.family() {
        return table.next(around);
    }
    let state_at = |offset: Cell| around[(3 * (offset.y + 1) + offset.x + 1) as usize];
    let live = Neighbourhood::from_fn(|offset| rule.live_states().contains(state_at(offset)));
    let lives = rule.base().is_some_and(|base| base.table().contains(live));
    let state = around[place::CENTRE];
    if !rule.has_marks() {
        return next_with_decay(state, lives, rule.states());
    }
    let neighbours = rule.offsets().filter(|&offset| offset != Cell::default());
    next_with_marks(state, lives, &Vec::from_iter(neighbours.map(state_at)))
}

/// `lives` says whether a dead cell would be born, or a live one survive.
fn next_with_decay(state: u8, lives: bool, states: u16) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    }
}

/// History and Super, whose odd states are alive.
fn next_with_marks(state: u8, lives: bool, neighbours: &[u8]) -> u8 {
    let is_next_to = |state: u8| neighbours.contains(&state);
    if is_next_to(Family::WALL) {
        match state {
            1 | 9 | 11 => return state + 1,
            3 | 5 => return 4,
            7 | 8 | 13.. => return 0,
            _ => {}
        }
    }
    let mut parents = Vec::from_iter(neighbours.iter().copied().filter(|state| state % 2 == 1));
    parents.sort_unstable();
    parents.dedup();
    let is_next_to_life = !parents.is_empty();
    match (state % 2 == 1, lives) {
        (true, true) => state,
        (true, false) => match state {
            5 => 4,
            13.. => 0,
            _ => state + 1,
        },
        (false, true) => match state {
            4 | 8 => state - 1,
            Family::WALL => state,
            _ => inherited_state(&parents),
        },
        (false, false) => match state {
            14 => 0,
            16 if is_next_to_life || is_next_to(14) => 14,
            18 if is_next_to(22) => 22,
            20 if is_next_to(18) => 18,
            22 if is_next_to(20) => 20,
            24 if is_next_to_life || is_next_to(14) || is_next_to(18) => 18,
            _ => state,
        },
    }
}

/// `parents` are the different states of the live neighbours, in rising order.
fn inherited_state(parents: &[u8]) -> u8 {
    match *parents {
        [label @ (9..)] | [3, label @ (13..)] | [7, label @ (9 | 11)] => label,
        [_, ..] if parents.iter().all(|&parent| parent == 7 || parent >= 13) => 13,
        _ => 1,
    }
}

pub struct SparseStateEngine {
    cells: CellStates,
    rule: Rule,
    topology: Topology,
    memory: Reservation,
}

impl SparseStateEngine {
    /// A cell's entries in the maps of a step, with the slack of their tables.
    const BYTES_PER_CELL: u64 = 192;

    pub fn new(rule: Rule, topology: Topology, budget: &Budget) -> Self {
        Self {
            cells: CellStates::default(),
            rule,
            topology,
            memory: budget.empty_reservation("on the sparse engine, the pattern"),
        }
    }

    fn reserve_for(&mut self, cells: usize) -> Result<()> {
        self.memory
            .resize((cells as u64).saturating_mul(Self::BYTES_PER_CELL))
    }

    /// After an error every cell is as it was.
    fn clear_and_paint(&mut self, edit: CellEdit<'_>, progress: &Progress) -> Result<()> {
        self.memory.check_room(edit.least_memory())?;
        let is_cleared = |cell: Cell| edit.cleared().is_some_and(|area| area.contains(cell));
        let mut painted = Vec::new();
        edit.read_painted(progress, &mut |band| {
            let words = band.words().map(|(_, word)| word.count_ones() as usize);
            self.reserve_for(self.cells.len() + painted.len() + words.sum::<usize>())?;
            for (cell, stroke) in band.states() {
                let old = self.cells.get(&cell).filter(|_| !is_cleared(cell));
                let new = edit.ink().on_state(old.copied().unwrap_or(0), stroke);
                painted.push((cell, new.min(self.rule.highest_state())));
            }
            Ok(())
        })?;
        self.cells.retain(|&cell, _| !is_cleared(cell));
        self.cells.extend(painted);
        self.cells.retain(|_, state| *state != 0);
        self.cells.shrink_to(2 * self.cells.len());
        Ok(())
    }
}

impl Engine for SparseStateEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Sparse
    }

    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        let Some(bounds) = Rect::around_cells(self.cells.keys()) else {
            return Ok(most);
        };
        let range = self.rule.range().into();
        let reached = bounds.grown(range);
        if !Rect::EVERYWHERE.covers(reached) {
            return Err(Error::past_coordinate_range());
        }
        let most_named = Rect::ORIGIN.grown(range).area() * self.cells.len() as u128;
        self.reserve_for(most_named.min(reached.area()) as usize)?;
        self.cells = step_states(&self.cells, self.rule, self.topology, progress)?;
        self.reserve_for(self.cells.len())?;
        Ok(1)
    }

    fn edit(&mut self, edit: CellEdit<'_>, progress: &Progress) -> Result<(), EditError> {
        let outcome = self.clear_and_paint(edit, progress);
        // The edit reserved for all that it could add, so this only frees memory.
        let given_back = self.reserve_for(self.cells.len());
        given_back.and(outcome).map_err(EditError::Untouched)
    }

    fn count(&mut self) -> Result<Count> {
        let counted = self.rule.counted_states();
        let counts = |state: &&u8| counted.is_none_or(|states| states.contains(**state));
        Ok(Count {
            population: self.cells.values().filter(counts).count() as u128,
            occupied: self.cells.len() as u128,
            bounds: Rect::around_cells(self.cells.keys()),
        })
    }

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        // A map of tiles could take many times the engine's memory, so they are made a row at a
        // time.
        let row_of = |(cell, _): &(Cell, u8)| cell.y >> TILE_LEVEL;
        let cells = self.cells.iter().map(|(cell, state)| (*cell, *state));
        let mut cells = Vec::from_iter(cells.filter(|(cell, _)| area.contains(*cell)));
        cells.sort_unstable_by_key(row_of);
        for row in cells.chunk_by(|first, second| row_of(first) == row_of(second)) {
            TileMap::from_iter(row.iter().copied()).read(area, sink)?;
        }
        Ok(())
    }

    fn density(&mut self, blocks: BlockRect, layer: Layer) -> Result<Vec<f32>> {
        let mut tally = BlockTally::new(blocks, self.topology);
        for (&cell, &state) in &self.cells {
            if layer != Layer::Live || self.rule.live_states().contains(state) {
                tally.add(cell, 1.0);
            }
        }
        Ok(tally.into_counts())
    }
}
