//! Where cells will be alive over many generations. Sleeping tiles add nothing, and so cost
//! nothing.

use super::TileEngine;
use super::grid::Grid;
use super::tile::Rows;
use crate::engine::simd::Patch;
use crate::engine::{CellEdit, Engine};
use crate::host::Duration;
use crate::host::parallel::{self, *};
use crate::life::{Budget, Pattern, Progress, Reservation, Result, TileMap};

/// Fewer tiles than this are not worth handing to another thread.
const TILES_PER_TASK: usize = 256;
const WHAT: &str = "looking ahead";

/// The cells that are alive at any time in the first `generations`, which must be even and not 0.
pub fn ever_alive(
    pattern: &Pattern,
    generations: u64,
    budget: &Budget,
    progress: &Progress,
) -> Result<TileMap> {
    let mut marker = Marker::new(pattern, budget)?;
    // Run inside the pool, to avoid waking a thread for each pass.
    parallel::scope(|_| marker.run_to(generations, progress))?;
    let grid = &marker.engine.grid;
    gather(grid, &marker.marks, grid.all_slots(), budget)
}

/// The cells that `ever_alive` gives, and the cells that are alive at the end of the run.
pub fn envelope_of(pattern: &Pattern, generations: u64, budget: &Budget) -> Result<[TileMap; 2]> {
    let mut marker = Marker::new(pattern, budget)?;
    parallel::scope(|_| marker.run_to(generations, &Progress::default()))?;
    let grid = &marker.engine.grid;
    let gather_all = |rows| gather(grid, rows, grid.all_slots(), budget);
    Ok([gather_all(&marker.marks)?, gather_all(&grid.front)?])
}

fn gather(
    grid: &Grid,
    rows: &[Rows],
    slots: impl Iterator<Item = usize>,
    budget: &Budget,
) -> Result<TileMap> {
    let mut cells = TileMap::default();
    for slot in slots {
        cells.add_rows(grid.corner_of(slot), &rows[slot].unshifted());
        cells.charge_with_room(budget, 0, WHAT)?;
    }
    Ok(cells)
}

/// Runs a pattern, and marks each cell that is ever alive. It never frees a tile, so each slot
/// keeps its position on the board.
struct Marker {
    engine: TileEngine,
    stride: usize,
    generation: u64,
    /// By slot, the cells that have been alive.
    marks: Vec<Rows>,
    marks_memory: Reservation,
}

impl Marker {
    fn new(pattern: &Pattern, budget: &Budget) -> Result<Self> {
        let mut engine = TileEngine::new(pattern.rule, pattern.topology, budget, Duration::MAX);
        let area = pattern.topology.area();
        engine.edit(CellEdit::load(&pattern.cells, area), &Progress::default())?;
        let mut marker = Self {
            // `mark` covers two generations, and blinkers sleep through passes of two.
            stride: engine.longest_pass.min(2),
            engine,
            generation: 0,
            marks: Vec::new(),
            marks_memory: budget.empty_reservation(WHAT),
        };
        marker.make_room()?;
        Ok(marker)
    }

    fn run_to(&mut self, target: u64, progress: &Progress) -> Result<()> {
        while self.generation < target && self.engine.grid.awake_count() > 0 {
            self.mark();
            let TileEngine {
                grid,
                stepper,
                memory,
                ..
            } = &mut self.engine;
            stepper.pass(grid, self.stride, memory, progress)?;
            self.generation += self.stride as u64;
            self.make_room()?;
        }
        Ok(())
    }

    fn make_room(&mut self) -> Result<()> {
        self.engine.resize_reservation()?;
        let slots = self.engine.grid.front.len();
        self.marks_memory
            .resize((slots * size_of::<Rows>()) as u64)?;
        self.marks.resize(slots, Rows::BLANK);
        Ok(())
    }

    /// Marks this generation and the next on every tile that is awake.
    fn mark(&mut self) {
        let TileEngine { grid, stepper, .. } = &self.engine;
        let tasks = self.marks.par_chunks_mut(TILES_PER_TASK).enumerate();
        tasks.for_each(|(task, marks)| {
            let mut patch = Patch::default();
            for (slot, marks) in (task * TILES_PER_TASK..).zip(marks) {
                if grid.changed_rows[slot] != 0 {
                    marks.add(&grid.front[slot]);
                    marks.add(&stepper.look_ahead(grid, slot, 1, &mut patch));
                }
            }
        });
    }
}
