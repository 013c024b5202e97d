//! The `tiles` engine for rules of more states or longer range. A tile is a bit plane for each
//! digit of its states, and one more that marks the cells which changed in the last generation.
//! Only the tiles within reach of a change are stepped.
//!
//! | Part | Its job |
//! |---|---|
//! | `grid` | The tiles, and what is seen of them across a join |
//! | `edit` | Painting and clearing |
//! | `plan` | Which tiles a pass steps, and by which kernel |
//! | `window` | A tile with its margin, for rules of range 1 |
//! | `bitwise` | Generations and History, on whole vectors of cells |
//! | `lookup` | Any other rule of range 1, a cell at a time |
//! | `sheet` | A block of tiles with its margin, for Larger than Life and for busy Generations rules |
//! | `range` | Counts a sheet under Larger than Life, by prefix sums |

mod bitwise;
mod edit;
mod grid;
mod lookup;
mod plan;
mod range;
mod sheet;
mod window;

use super::density::BlockTally;
use super::simd::simd_level;
use super::{BlockRect, CellEdit, Count, EditError, Engine, EngineKind, Layer};
use crate::host::parallel::{self, *};
use crate::host::{Duration, Instant};
use crate::life::{BandSink, Budget, Progress, Rect, Reservation, Result, Rule, TileMap, Topology};
use fearless_simd::Level;
use grid::PlaneGrid;
use plan::{PassKernel, PassPlanner};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// A smaller task costs more to hand over than to do.
const FEWEST_TILES_PER_TASK: usize = 24;

pub struct PlaneEngine {
    grid: PlaneGrid,
    rule: Rule,
    planner: PassPlanner,
    simd: Level,
    memory: Reservation,
    slice: Duration,
}

impl PlaneEngine {
    pub fn new(rule: Rule, topology: Topology, budget: &Budget, slice: Duration) -> Self {
        Self {
            grid: PlaneGrid::new(rule, topology),
            rule,
            planner: PassPlanner::new(rule, topology),
            simd: simd_level(),
            memory: budget.empty_reservation("the pattern"),
            slice,
        }
    }

    /// Gives the generations that it made. After an error the cells are as they were.
    fn pass(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        let plan = self.planner.plan(&self.grid, most)?;
        self.memory
            .resize(self.grid.memory_with(plan.tile_count()))?;

        let grid = &self.grid;
        let simd = self.simd;
        let generations = plan.generations as usize;
        let blocks_per_task = match plan.kernel {
            PassKernel::Windows(_) => FEWEST_TILES_PER_TASK,
            PassKernel::Sheets(_) => 1,
        };
        let step = |blocks: &[Rect]| match plan.kernel {
            _ if progress.is_cancelled() => Vec::new(),
            PassKernel::Windows(windows) => windows.step(simd, grid, blocks, generations),
            PassKernel::Sheets(sheets) => sheets.step(simd, grid, blocks[0], generations, progress),
        };
        let updates: Vec<_> = plan.blocks.par_chunks(blocks_per_task).map(step).collect();
        progress.check()?;
        for update in updates.into_iter().flatten() {
            self.grid.update(update);
        }
        Ok(plan.generations)
    }

    /// Makes at least one pass, and more until the slice of time is used up.
    fn run_slice(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        let start = Instant::now();
        let mut done = 0;
        while done < most && (done == 0 || start.elapsed() < self.slice) {
            if self.grid.is_at_rest() {
                return Ok(most);
            }
            match self.pass(most - done, progress) {
                Ok(generations) => done += generations,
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
        // Run inside the pool, to avoid waking a thread for each pass.
        let done = parallel::scope(|_| self.run_slice(most, progress));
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
