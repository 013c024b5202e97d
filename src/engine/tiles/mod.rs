//! The sparse set with a bit tile as its member. A pass advances every awake tile by up to eight
//! generations, on all cores.
//!
//! A tile that came out of a pass as it went in, with its margins, will do so again. So it sleeps
//! until something next to it changes, and still lifes and blinkers cost nothing. While hardly
//! anything sleeps, `dense` takes over.

mod axis;
mod busy;
mod dense;
mod edit;
mod forecast;
mod grid;
mod joins;
mod pass;
mod read;
mod run;
mod tile;
mod visit;

pub use forecast::{envelope_of, ever_alive};
pub use run::TileRun;

use super::density::BlockTally;
use super::simd::Patch;
use super::{
    ACTIVITY_GENERATIONS, BlockRect, CellEdit, Count, EditError, Engine, EngineKind, Layer,
};
use crate::host::{Duration, Instant, let_others_run_now_and_then, parallel};
use crate::life::{
    BandSink, Budget, Progress, Rect, Reservation, Result, Rule, TILE_SIDE, TileMap, Topology,
};
use axis::SPAN;
use busy::busy_region;
use dense::DENSE_GENERATIONS;
use edit::GridEdit;
use grid::Grid;
use pass::TileStepper;
use read::read_bands;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use tile::Rows;

/// A *sweep* frees the empty tiles. One is due when the number of tiles has grown by half, plus
/// this many.
const SWEEP_SLACK: usize = 64;
/// A sweep is also due after this many visits for each slot, which makes its cost negligible.
const VISITS_PER_SWEPT_SLOT: usize = 256;

pub struct TileEngine {
    grid: Grid,
    stepper: TileStepper,
    topology: Topology,
    /// Pays for the grid's slots. A clear is never refused, so the neighbours that it wakes may not
    /// fit. The next pass is then refused.
    memory: Reservation,
    slice: Duration,
    /// The most generations of one visit.
    longest_pass: usize,
    /// The generations of the last pass, or 0 before the first. A sleeping tile is only known to be
    /// unchanged after a multiple of this.
    last_pass: usize,
    tiles_after_sweep: usize,
    visits_since_sweep: usize,
}

impl TileEngine {
    pub fn new(rule: Rule, topology: Topology, budget: &Budget, slice: Duration) -> Self {
        let grid = Grid::new(topology).within(budget.limit());
        let longest_pass = if topology.unrolls_under(rule) {
            grid.axes.most_generations()
        } else {
            1
        };
        Self {
            grid,
            longest_pass,
            stepper: TileStepper::new(rule),
            topology,
            memory: budget.empty_reservation("the pattern"),
            slice,
            last_pass: 0,
            tiles_after_sweep: 0,
            visits_since_sweep: 0,
        }
    }

    /// Whether a `TileMap` of `map_tiles` tiles would fit in the budget if nothing else used it.
    pub fn could_hold(map_tiles: u64, budget: &Budget) -> bool {
        let slots = map_tiles as f64 * (TILE_SIDE as f64 / SPAN as f64).powi(2);
        slots < (budget.limit() / Grid::BYTES_PER_SLOT) as f64
    }

    fn sweep_is_due(&self) -> bool {
        self.grid.tile_count() > self.tiles_after_sweep * 3 / 2 + SWEEP_SLACK
            || self.visits_since_sweep > VISITS_PER_SWEPT_SLOT * self.grid.slot_count()
    }

    /// Frees the empty tiles. Their slots are kept for new tiles, unless they are the majority.
    fn sweep(&mut self) {
        self.grid.free_empty_tiles();
        if self.grid.tile_count() < self.grid.slot_count() / 2 {
            self.grid.compact();
        }
        self.tiles_after_sweep = self.grid.tile_count();
        self.visits_since_sweep = 0;
    }

    /// Makes the reservation match the grid, after freeing what it can if it must.
    fn reserve(&mut self) -> Result<()> {
        if self.sweep_is_due() {
            self.sweep();
        }
        self.resize_reservation().or_else(|_| {
            self.sweep();
            self.grid.compact();
            self.resize_reservation()
        })
    }

    fn resize_reservation(&mut self) -> Result<()> {
        self.memory
            .resize(self.grid.slot_count() as u64 * Grid::BYTES_PER_SLOT)
    }

    /// As `reserve`, but a failure is only logged, since the work is done already.
    fn settle(&mut self) {
        if let Err(error) = self.reserve() {
            log::debug!("the tiles have filled their budget: {error}");
        }
    }

    /// Says how many tiles it visited.
    fn pass(&mut self, generations: usize, progress: &Progress) -> Result<usize> {
        let visited = match self.try_pass(generations, progress) {
            Err(error) if error.is_out_of_memory() => {
                self.sweep();
                self.grid.compact();
                self.try_pass(generations, progress)?
            }
            outcome => outcome?,
        };
        self.last_pass = generations;
        self.visits_since_sweep += visited;
        // A board that has come to rest makes no more visits, so no sweep would ever be due.
        if visited == 0 && self.visits_since_sweep > self.grid.slot_count() {
            self.sweep();
        }
        Ok(visited)
    }

    fn try_pass(&mut self, generations: usize, progress: &Progress) -> Result<usize> {
        if !generations.is_multiple_of(self.last_pass) {
            self.grid.wake_all(&self.memory)?;
        }
        self.reserve()?;
        self.stepper
            .pass(&mut self.grid, generations, &self.memory, progress)
    }

    /// The region for a dense pass, if that is the quicker and there is room for all of its tiles.
    fn dense_region(&mut self) -> Option<Rect> {
        // A pass of odd length wakes every blinker, however quiet the board is.
        if !self.last_pass.is_multiple_of(2) {
            return None;
        }
        // A sheet knows nothing of joins.
        if self.grid.joins.is_some() || !self.stepper.has_dense_passes() {
            return None;
        }
        let region = busy_region(&self.grid, self.last_pass)?;
        let slots = (region.area() as u64).max(self.grid.slot_count() as u64);
        self.memory.check_room(slots * Grid::BYTES_PER_SLOT).ok()?;
        Some(region)
    }

    /// Makes one pass of whichever kind suits, and says how many generations that was.
    fn best_pass(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        if most >= DENSE_GENERATIONS as u64
            && let Some(region) = self.dense_region()
        {
            self.stepper.dense_pass(&mut self.grid, region, progress)?;
            // An ordinary pass is never a multiple of this, so the next one wakes every tile.
            self.last_pass = DENSE_GENERATIONS;
            self.settle();
            return Ok(DENSE_GENERATIONS as u64);
        }
        let generations = most.min(self.longest_pass as u64);
        match self.pass(generations as usize, progress)? {
            // With every tile asleep, any number of such passes would change nothing.
            0 => Ok(most - most % generations),
            _ => Ok(generations),
        }
    }

    /// Makes at least one pass, and more until the slice of time is used up.
    fn run_slice(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        let start = Instant::now();
        let mut done = 0;
        while done < most && (done == 0 || start.elapsed() < self.slice) {
            let left = most - done;
            match self.best_pass(left, progress) {
                Ok(generations) => done += generations,
                Err(error) if done == 0 => return Err(error),
                // The generations that were made must be reported. The next call fails too.
                Err(_) => break,
            }
        }
        self.settle();
        Ok(done)
    }

    /// After an error every cell is as it was.
    fn clear_and_paint(&mut self, edit: CellEdit<'_>, progress: &Progress) -> Result<()> {
        self.memory.check_room(edit.least_memory())?;
        let mut draft = GridEdit::begin(&mut self.grid, &mut self.memory);
        if let Some(area) = edit.cleared() {
            draft.clear(area);
        }
        let drawn = edit.read_painted(progress, &mut |band| draft.paint(&band, edit.ink()));
        let outcome = drawn.and_then(|()| draft.check_room_to_commit());
        if outcome.is_ok() {
            draft.commit();
        } else {
            draft.abandon();
            self.sweep();
            self.grid.compact();
        }
        outcome
    }

    /// Clearing is never refused, since it is how a user frees a full budget.
    fn clear(&mut self, area: Rect) {
        let mut draft = GridEdit::begin(&mut self.grid, &mut self.memory);
        draft.clear(area);
        let tiles_cleared = draft.tiles_edited();
        draft.commit();
        // A sweep scans every slot, so it is only worth it after a large clear.
        if tiles_cleared > self.grid.tile_count() / 4 {
            self.sweep();
        }
    }
}

impl Engine for TileEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Tiles
    }

    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        // Run inside the pool, to avoid waking a thread for each pass.
        parallel::scope(|_| self.run_slice(most, progress))
    }

    fn count(&mut self) -> Result<Count> {
        let mut count = Count::default();
        for slot in self.grid.all_slots() {
            let_others_run_now_and_then();
            let rows = self.grid.front[slot].unshifted();
            let population: u32 = rows.iter().map(|row| row.count_ones()).sum();
            let bounds = TileMap::bounds_of_rows(self.grid.corner_of(slot), &rows);
            count.population += u128::from(population);
            count.bounds = Rect::around_both(count.bounds, bounds);
        }
        Ok(Count::of_live(count.population, count.bounds))
    }

    fn fingerprint_time(&self) -> Option<Duration> {
        const PER_SLOT: Duration = Duration::from_nanos(100);
        Some(PER_SLOT * self.grid.slot_count().max(1) as u32)
    }

    /// The sum of the hashes of the tiles that hold cells, so the order of the slots does not
    /// matter.
    fn fingerprint(&mut self) -> Result<u64> {
        let mut sum = 0u64;
        for slot in self.grid.all_slots() {
            let rows = &self.grid.front[slot];
            if *rows != Rows::BLANK {
                let position = self.grid.places[slot].position;
                sum = sum.wrapping_add(FxBuildHasher.hash_one((position, rows.0)));
            }
        }
        Ok(sum)
    }

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        match area.intersection(self.topology.area()) {
            Some(on_board) => read_bands(&self.grid, on_board, sink),
            None => Ok(()),
        }
    }

    fn edit(&mut self, edit: CellEdit<'_>, progress: &Progress) -> Result<(), EditError> {
        let outcome = if let CellEdit::Clear(area) = edit {
            self.clear(area);
            Ok(())
        } else {
            self.clear_and_paint(edit, progress)
        };
        self.settle();
        outcome.map_err(EditError::Untouched)
    }

    fn density(&mut self, blocks: BlockRect, layer: Layer) -> Result<Vec<f32>> {
        let grid = &self.grid;
        let mut tally = BlockTally::new(blocks, self.topology);
        let areas = tally.areas().into_iter();
        let mut slots: Vec<usize> = areas.flat_map(|area| grid.slots_under(area)).collect();
        // On a torus, one tile may lie under two of the areas.
        slots.sort_unstable();
        slots.dedup();

        let generations = self.longest_pass.min(ACTIVITY_GENERATIONS as usize);
        let mut patch = Patch::default();
        for slot in slots {
            let now = &grid.front[slot];
            let rows = match layer {
                Layer::Cells | Layer::Live => now.unshifted(),
                Layer::Changes => {
                    let later = self.stepper.look_ahead(grid, slot, generations, &mut patch);
                    later.difference(now).unshifted()
                }
            };
            tally.add_rows(grid.corner_of(slot), &rows);
        }
        Ok(tally.into_counts())
    }
}
