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
//! | `sheet` | A block of tiles with its margin, for Larger than Life and for busy Generations rules |
//! | `range` | Counts a sheet under Larger than Life, by prefix sums |

mod bitwise;
mod edit;
mod grid;
mod lookup;
mod range;
mod sheet;
mod window;

use super::density::BlockTally;
use super::simd::simd_level;
use super::{BlockRect, CellEdit, Count, EditError, Engine, EngineKind, Layer};
use crate::host::{Duration, Instant};
use crate::life::{
    BandSink, Budget, Error, Family, Progress, Rect, Reservation, Result, Rule, TileMap, Topology,
};
use fearless_simd::Level;
use grid::PlaneGrid;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use sheet::SheetKernel;
use std::hash::BuildHasher;
use window::{MARGIN, WindowKernel};

/// A smaller task costs more to hand over than to do.
const FEWEST_TILES_PER_TASK: usize = 24;

/// A long pass on sheets pays once this many tiles are changing, and this share of those under them.
const FEWEST_BUSY_TILES: usize = 64;
const BUSY_SHARE: f64 = 0.5;
/// After finding too few, so many passes go by before it looks again.
const PASSES_BETWEEN_LOOKS: u32 = 16;

/// What one pass steps, and how far.
struct PassPlan {
    uses_sheets: bool,
    generations: u64,
    blocks: Vec<Rect>,
}

pub struct PlaneEngine {
    grid: PlaneGrid,
    rule: Rule,
    /// Every rule has at least one of the two.
    windows: Option<WindowKernel>,
    sheets: Option<SheetKernel>,
    simd: Level,
    /// Whether cells that are borrowed across a join stay right for more than a generation.
    unrolls: bool,
    passes_until_look: u32,
    memory: Reservation,
    slice: Duration,
}

impl PlaneEngine {
    pub fn new(rule: Rule, topology: Topology, budget: &Budget, slice: Duration) -> Self {
        let has_range = matches!(rule.family(), Family::Range(_));
        Self {
            grid: PlaneGrid::new(rule, topology),
            rule,
            windows: (!has_range).then(|| WindowKernel::new(rule)),
            sheets: SheetKernel::of(rule),
            simd: simd_level(),
            unrolls: topology.unrolls_under(rule),
            passes_until_look: 0,
            memory: budget.empty_reservation("the pattern"),
            slice,
        }
    }

    fn plan(&mut self, most: u64) -> Result<PassPlan> {
        let most = if self.unrolls { most } else { 1 };
        let busy_tiles = self.grid.changing_tile_count();
        self.passes_until_look = self.passes_until_look.saturating_sub(1);
        if let Some(sheets) = &self.sheets
            && busy_tiles >= FEWEST_BUSY_TILES
            && self.passes_until_look == 0
        {
            let plan = self.plan_of(Some(sheets), sheets.longest_pass().min(most))?;
            if busy_tiles as f64 >= BUSY_SHARE * tiles_in(&plan.blocks) as f64 {
                return Ok(plan);
            }
            self.passes_until_look = PASSES_BETWEEN_LOOKS;
        }
        match self.windows {
            Some(_) => self.plan_of(None, most.min(MARGIN as u64)),
            None => self.plan_of(self.sheets.as_ref(), 1),
        }
    }

    fn plan_of(&self, sheets: Option<&SheetKernel>, generations: u64) -> Result<PassPlan> {
        let reach = generations as i64 * i64::from(self.rule.range());
        let block_side = sheets.map_or(1, SheetKernel::block_side);
        let blocks = self.grid.blocks_near_changes(reach, block_side);
        Ok(PassPlan {
            uses_sheets: sheets.is_some(),
            generations,
            blocks: blocks.ok_or_else(Error::past_coordinate_range)?,
        })
    }

    /// Gives the generations that it made. After an error the cells are as they were.
    fn pass(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        let plan = self.plan(most)?;
        self.memory
            .resize(self.grid.memory_with(tiles_in(&plan.blocks)))?;

        let Self { grid, simd, .. } = &*self;
        let generations = plan.generations as usize;
        let blocks_per_task = if plan.uses_sheets {
            1
        } else {
            FEWEST_TILES_PER_TASK
        };
        let step = |blocks: &[Rect]| match (&self.sheets, &self.windows) {
            _ if progress.is_cancelled() => Vec::new(),
            (Some(sheets), _) if plan.uses_sheets => {
                sheets.step(*simd, grid, blocks[0], generations, progress)
            }
            (_, Some(windows)) => windows.step(*simd, grid, blocks, generations),
            (_, None) => unreachable!("a rule with no window kernel is planned on sheets"),
        };
        let updates = Vec::from_par_iter(plan.blocks.par_chunks(blocks_per_task).map(step));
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

fn tiles_in(blocks: &[Rect]) -> usize {
    blocks.iter().map(|block| block.area() as usize).sum()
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
