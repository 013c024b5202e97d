//! The sparse set with a bit tile as its member. A pass advances every awake tile by up to eight
//! generations, on all cores.
//!
//! A tile that came out of a pass as it went in, with its margins, will do so again. So it sleeps
//! until something next to it changes, and still lifes and blinkers cost nothing.

mod axis;
mod grid;
mod visit;

use super::simd::{Circuit, Patch, simd_level};
use super::view::BlockTally;
use super::{
    ACTIVITY_GENERATIONS, BlockRect, Count, Engine, EngineInfo, EngineKind, Layer, Storage,
};
use crate::life::{
    Band, BandSink, Budget, Cell, Error, Ink, Progress, Rect, Result, Rule, TILE_SIDE, TileMap,
    Topology, bit_range,
};
use axis::{MARGIN, SPAN};
use fearless_simd::{Level, dispatch};
use grid::{Grid, occupancy};
use std::time::{Duration, Instant};
use visit::{Change, Place, Rows, Visitor};

pub struct TileEngine {
    grid: Grid,
    topology: Topology,
    circuit: Circuit,
    simd: Level,
    budget: Budget,
    slice: Duration,
    /// Sleep holds only for passes that are a whole multiple of the last.
    last_pass: usize,
    next_sweep: usize,
    jobs: Vec<Job>,
}

#[derive(Clone, Copy)]
struct Job {
    slot: usize,
    stirred: u64,
    change: Change,
}

/// What the threads of a pass share.
struct Pass<'a> {
    visitor: Visitor<'a>,
    places: &'a [Place],
    simd: Level,
    jobs_each: usize,
    progress: &'a Progress,
}

impl Pass<'_> {
    /// `results` starts at slot `first`. The jobs are in order, so splitting them splits it too.
    fn run(&self, jobs: &mut [Job], results: &mut [Rows], first: usize) {
        if jobs.len() > self.jobs_each {
            let (lower, upper) = jobs.split_at_mut(jobs.len() / 2);
            let middle = upper[0].slot;
            let (lower_results, upper_results) = results.split_at_mut(middle - first);
            rayon::join(
                || self.run(lower, lower_results, first),
                || self.run(upper, upper_results, middle),
            );
        } else if !self.progress.is_cancelled() {
            let patch = &mut Patch::default();
            dispatch!(self.simd, simd => for job in jobs.iter_mut() {
                job.change = self.visitor.visit(simd, patch, &self.places[job.slot], job.stirred, &mut results[job.slot - first]);
            });
        }
    }
}

impl TileEngine {
    pub fn new(rule: Rule, topology: Topology, budget: &Budget, slice: Duration) -> Self {
        let (circuit, simd) = (Circuit::new(rule), simd_level());
        Self {
            grid: Grid::new(topology),
            topology,
            circuit,
            simd,
            budget: budget.clone(),
            slice,
            last_pass: 1,
            next_sweep: 64,
            jobs: Vec::new(),
        }
    }

    /// Whether a board that is full of cells fits the budget.
    pub fn can_fill(topology: Topology, budget: &Budget) -> bool {
        let grid = Grid::new(topology);
        grid.positions_under(topology.area()).area()
            < (budget.available() / Grid::BYTES_PER_TILE).into()
    }

    fn most_generations(&self) -> usize {
        self.grid.axes[0]
            .most_generations()
            .min(self.grid.axes[1].most_generations())
    }

    fn check_memory(&mut self) -> Result<()> {
        let most = (self.budget.available() / Grid::BYTES_PER_TILE).min(u32::MAX.into()) as usize;
        if self.grid.slots.len() > self.next_sweep.min(most) {
            self.grid.sweep();
            self.next_sweep = self.grid.slots.len() * 3 / 2 + 64;
        }
        self.budget.check(
            self.grid.slots.len() as u64 * Grid::BYTES_PER_TILE,
            "the pattern",
        )
    }

    /// Says whether anything is still awake.
    fn pass(&mut self, generations: usize, progress: &Progress) -> Result<bool> {
        if !generations.is_multiple_of(self.last_pass) {
            self.grid.stir_all();
        }
        self.check_memory()?;
        let grid = &mut self.grid;
        self.jobs.clear();
        self.jobs.extend(grid.awake().map(|slot| Job {
            slot,
            stirred: grid.stirred[slot],
            change: Change::default(),
        }));
        if self.jobs.iter().any(|job| grid.places[job.slot].near_limit) {
            return Err(Error::past_coordinate_range());
        }
        let visitor = Visitor {
            circuit: &self.circuit,
            front: &grid.front,
            generations,
        };
        let jobs_each = (self.jobs.len() / (8 * rayon::current_num_threads())).clamp(48, 4096);
        Pass {
            visitor,
            places: &grid.places,
            simd: self.simd,
            jobs_each,
            progress,
        }
        .run(&mut self.jobs, &mut grid.back, 0);
        if progress.is_cancelled() {
            self.jobs
                .iter()
                .for_each(|job| grid.back[job.slot] = grid.front[job.slot]);
            return Err(Error::cancelled());
        }
        std::mem::swap(&mut grid.front, &mut grid.back);
        self.jobs.iter().for_each(|job| grid.put_to_sleep(job.slot));
        self.jobs
            .iter()
            .filter(|job| job.change.rows != 0)
            .for_each(|job| grid.stir(job.slot, job.change));
        self.last_pass = generations;
        Ok(!self.jobs.is_empty())
    }

    fn run_slice(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        let (start, mut done) = (Instant::now(), 0);
        while done < most && (done == 0 || start.elapsed() < self.slice) {
            let generations = (most - done).min(self.most_generations() as u64);
            done += match self.pass(generations as usize, progress) {
                Ok(true) => generations,
                Ok(false) => (most - done) / generations * generations,
                Err(error) if done == 0 => return Err(error),
                // The next call meets it again.
                Err(_) => break,
            };
        }
        Ok(done)
    }

    /// A tile's corner and its rows, from bit 0 up.
    fn plain(&self, slot: usize, rows: &Rows) -> (Cell, [u64; SPAN]) {
        (
            self.grid.area_of(self.grid.places[slot].position).corner(),
            rows.0.map(|row| row >> MARGIN),
        )
    }

    /// `stroke` gives the cells to paint in a row of the board, starting at the tile's left edge.
    fn paint_tile(&mut self, slot: usize, ink: Ink, area: Rect, stroke: impl Fn(i64) -> u64) {
        let own = self.grid.area_of(self.grid.places[slot].position);
        let Some(part) = own.intersection(area) else {
            return;
        };
        let columns = bit_range(part.left - own.left, part.right - own.left);
        let mut flipped = Rows([0; SPAN]);
        for y in part.top..part.bottom {
            let row = &mut self.grid.front[slot].0[(y - own.top) as usize];
            let new = ink.apply(*row, (stroke(y) & columns) << MARGIN);
            flipped.0[(y - own.top) as usize] = std::mem::replace(row, new) ^ new;
        }
        self.grid.stir(slot, occupancy(&flipped));
    }
}

impl Engine for TileEngine {
    fn info(&self) -> EngineInfo {
        EngineInfo {
            kind: EngineKind::Tiles,
            storage: Storage::Flat,
            device: None,
        }
    }

    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        // From inside the pool a pass starts in microseconds; from outside it must wake a thread.
        rayon::scope(|_| self.run_slice(most, progress))
    }

    fn count(&mut self) -> Result<Count> {
        let mut count = Count::default();
        for slot in 1..self.grid.places.len() {
            let (corner, rows) = self.plain(slot, &self.grid.front[slot]);
            count.population += u128::from(rows.iter().map(|row| row.count_ones()).sum::<u32>());
            count.bounds = Rect::around(
                count
                    .bounds
                    .into_iter()
                    .chain(TileMap::bounds_of_rows(corner, &rows)),
            );
        }
        Ok(count)
    }

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        let Some(area) = area.intersection(self.topology.area()) else {
            return Ok(());
        };
        let mut slots = self.grid.slots_under(area);
        let row_of = |slot: &usize| self.grid.places[*slot].position.y;
        slots.sort_by_key(row_of);
        let mut pending = TileMap::default();
        for row in slots.chunk_by(|a, b| row_of(a) == row_of(b)) {
            pending.drain_above(self.grid.axes[1].start(row_of(&row[0])), area, sink)?;
            for &slot in row {
                let (corner, rows) = self.plain(slot, &self.grid.front[slot]);
                pending.add_rows(corner, &rows);
            }
        }
        pending.read(area, sink)
    }

    fn paint(&mut self, band: &Band, ink: Ink) -> Result<()> {
        for (column, tile) in &band.tiles {
            let corner = Cell::new(column * TILE_SIDE, band.top());
            let Some(area) = TileMap::bounds_of_rows(corner, tile) else {
                continue;
            };
            for position in self.grid.positions_under(area).positions() {
                let (slot, shift) = (
                    self.grid.slot_at(position),
                    self.grid.axes[0].start(position.x) - corner.x,
                );
                self.paint_tile(slot, ink, area, |y| {
                    tile[(y - corner.y) as usize] >> shift.max(0) << (-shift).max(0)
                });
            }
        }
        self.check_memory()
    }

    fn clear(&mut self, area: Rect) -> Result<()> {
        for slot in self.grid.slots_under(area) {
            self.paint_tile(slot, Ink::Dead, area, |_| u64::MAX);
        }
        Ok(())
    }

    fn density(&mut self, window: BlockRect, layer: Layer) -> Result<Vec<f32>> {
        let mut tally = BlockTally::new(window, self.topology);
        let mut slots: Vec<usize> = tally
            .areas(self.topology)
            .into_iter()
            .flat_map(|area| self.grid.slots_under(area))
            .collect();
        slots.sort_unstable();
        slots.dedup();
        let generations = self.most_generations().min(ACTIVITY_GENERATIONS as usize);
        let (visitor, patch) = (
            Visitor {
                circuit: &self.circuit,
                front: &self.grid.front,
                generations,
            },
            &mut Patch::default(),
        );
        for slot in slots {
            let mut shown = Rows([0; SPAN]);
            if layer == Layer::Changes {
                dispatch!(self.simd, simd => visitor.visit(simd, patch, &self.grid.places[slot], u64::MAX, &mut shown));
            }
            shown
                .0
                .iter_mut()
                .zip(self.grid.front[slot].0)
                .for_each(|(shown, now)| *shown ^= now);
            let (corner, rows) = self.plain(slot, &shown);
            tally.add_rows(corner, &rows);
        }
        Ok(tally.counts)
    }
}
