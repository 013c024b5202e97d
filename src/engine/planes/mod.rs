//! The `tiles` engine for rules of more states or longer range. A tile is a bit plane for each
//! digit of its states, and one more that marks the cells which changed in the last generation.
//! Only the tiles within reach of a change are stepped.
//!
//! | Part | Its job |
//! |---|---|
//! | `grid` | The tiles, and what is seen of them across a join |
//! | `edit` | Painting and clearing |
//! | `window` | A tile with its margin, for rules of range 1 |
//! | `bitwise` | Generations and History, on whole vectors of cells |
//! | `lookup` | Any other rule of range 1, a cell at a time |
//! | `range` | Larger than Life, by prefix sums |

mod bitwise;
mod edit;
mod grid;
mod lookup;
mod range;
mod window;

use super::density::BlockTally;
use super::simd::simd_level;
use super::{BlockRect, CellEdit, Count, EditError, Engine, EngineKind, Layer};
use crate::host::{Duration, Instant};
use crate::life::{
    BandSink, Budget, Error, Family, Progress, Rect, Reservation, Result, Rule, TileMap, Topology,
};
use fearless_simd::Level;
use grid::{PlaneGrid, TileUpdate};
use range::RangeKernel;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use window::{MARGIN, WindowKernel};

/// A smaller task costs more to hand over than to do.
const FEWEST_TILES_PER_TASK: usize = 24;

enum TileKernel {
    Window(WindowKernel),
    Range(RangeKernel),
}

pub struct PlaneEngine {
    grid: PlaneGrid,
    rule: Rule,
    kernel: TileKernel,
    simd: Level,
    /// The most generations of one pass.
    longest_pass: u64,
    memory: Reservation,
    slice: Duration,
}

impl PlaneEngine {
    pub fn new(rule: Rule, topology: Topology, budget: &Budget, slice: Duration) -> Self {
        let kernel = match rule.family() {
            Family::Range(range_rule) => TileKernel::Range(RangeKernel::new(range_rule)),
            _ => TileKernel::Window(WindowKernel::new(rule)),
        };
        let longest_pass = match kernel {
            TileKernel::Window(_) if topology.unrolls_under(rule) => MARGIN as u64,
            TileKernel::Window(_) | TileKernel::Range(_) => 1,
        };
        Self {
            grid: PlaneGrid::new(rule, topology),
            rule,
            kernel,
            simd: simd_level(),
            longest_pass,
            memory: budget.empty_reservation("the pattern"),
            slice,
        }
    }

    /// After an error the cells are as they were.
    fn pass(&mut self, generations: usize, progress: &Progress) -> Result<()> {
        let reach = generations as i64 * i64::from(self.rule.range());
        let block_side = match &self.kernel {
            TileKernel::Window(_) => 1,
            TileKernel::Range(kernel) => kernel.block_side(),
        };
        let blocks = self.grid.blocks_near_changes(reach, block_side);
        let blocks = blocks.ok_or_else(Error::past_coordinate_range)?;
        let new_tiles = blocks.iter().map(|block| block.area() as usize).sum();
        self.memory.resize(self.grid.memory_with(new_tiles))?;

        let Self { grid, simd, .. } = &*self;
        let blocks_per_task = FEWEST_TILES_PER_TASK.div_ceil(block_side.pow(2) as usize);
        let tasks = blocks.par_chunks(blocks_per_task);
        let updates: Vec<Vec<TileUpdate>> =
            Vec::from_par_iter(tasks.map(|blocks| match &self.kernel {
                _ if progress.is_cancelled() => Vec::new(),
                TileKernel::Window(kernel) => kernel.step(*simd, grid, blocks, generations),
                TileKernel::Range(kernel) => kernel.step(*simd, grid, blocks, progress),
            }));
        progress.check()?;
        for update in updates.into_iter().flatten() {
            self.grid.update(update);
        }
        Ok(())
    }

    /// Makes at least one pass, and more until the slice of time is used up.
    fn run_slice(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        let start = Instant::now();
        let mut done = 0;
        while done < most && (done == 0 || start.elapsed() < self.slice) {
            if self.grid.is_at_rest() {
                return Ok(most);
            }
            let generations = self.longest_pass.min(most - done);
            match self.pass(generations as usize, progress) {
                Ok(()) => done += generations,
                Err(error) if done == 0 => return Err(error),
                // The generations that were made must be reported. The next call fails too.
                Err(_) => break,
            }
        }
        Ok(done)
    }

    /// Gives back what a pass or an edit reserved for its new tiles.
    fn settle(&mut self) {
        self.grid.shrink();
        if let Err(error) = self.memory.resize(self.grid.memory_with(0)) {
            log::debug!("the tiles have filled their budget: {error}");
        }
    }
}

impl Engine for PlaneEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Tiles
    }

    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        // Run inside rayon's pool, to avoid waking a thread for each pass.
        let done = rayon::scope(|_| self.run_slice(most, progress));
        self.settle();
        done
    }

    fn edit(&mut self, edit: CellEdit<'_>, progress: &Progress) -> Result<(), EditError> {
        let outcome = edit::apply(&mut self.grid, edit, &mut self.memory, progress);
        self.settle();
        outcome.map_err(EditError::Untouched)
    }

    fn count(&mut self) -> Result<Count> {
        let cells_in = |rows: &[u64]| rows.iter().map(|row| row.count_ones()).sum::<u32>();
        let mut count = Count::default();
        for (position, tile) in self.grid.tiles_under(Rect::EVERYWHERE) {
            let bounds = TileMap::bounds_of_rows(grid::corner_of(position), tile.occupied());
            let occupied = cells_in(tile.occupied());
            count.bounds = Rect::around_both(count.bounds, bounds);
            count.occupied += u128::from(occupied);
            count.population += u128::from(match self.rule.counted_states() {
                Some(live_states) => cells_in(&tile.live(live_states)),
                None => occupied,
            });
        }
        Ok(count)
    }

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        self.grid.read(area, sink)
    }

    fn density(&mut self, blocks: BlockRect, layer: Layer) -> Result<Vec<f32>> {
        let mut tally = BlockTally::new(blocks, self.grid.topology);
        let areas = tally.areas().into_iter();
        let mut tiles = Vec::from_iter(areas.flat_map(|area| self.grid.tiles_under(area)));
        // On a torus, one tile may lie under two of the areas.
        tiles.sort_unstable_by_key(|(position, _)| *position);
        tiles.dedup_by_key(|(position, _)| *position);
        for (position, tile) in tiles {
            let rows = match layer {
                Layer::Cells | Layer::Changes => tile.occupied(),
                Layer::Live => &tile.live(self.rule.live_states()),
            };
            tally.add_rows(grid::corner_of(position), rows);
        }
        Ok(tally.into_counts())
    }

    fn fingerprint_time(&self) -> Option<Duration> {
        const PER_TILE: Duration = Duration::from_nanos(300);
        Some(PER_TILE * self.grid.tile_count().max(1) as u32)
    }

    /// The sum of the hashes of the tiles that hold cells, so that their order does not matter.
    fn fingerprint(&mut self) -> Result<u64> {
        let tiles = self.grid.tiles_under(Rect::EVERYWHERE).into_iter();
        let occupied = tiles.filter(|(_, tile)| *tile.occupied() != grid::BLANK);
        let hashes = occupied.map(|(at, tile)| FxBuildHasher.hash_one((at, tile.state_planes())));
        Ok(hashes.fold(0, u64::wrapping_add))
    }
}
