//! Once a bounded board repeats, any later generation is one remainder away. This finds the repeat
//! while the board runs, in a fortieth of the time.
//!
//! ```text
//!   ──●────●────●─────●─────◆────────────────◆──▶ generations
//!          └─ same hash ────┘└─ same cells ──┘
//! ```
//!
//! The board is hashed now and then. When a hash comes again, the board is copied, run for as long
//! again, and compared with the copy cell for cell. Only then is the gap taken for a period. It need
//! not be the least one; `analysis::find_repeat` looks for that.

use super::Engine;
use crate::life::{Budget, ErrorKind, Progress, Rect, Result, TileMap};
use rustc_hash::FxHashMap;
use std::time::{Duration, Instant};

/// Hashes are a multiple of this apart. So is every pass, and the period of nearly all ash.
const STRIDE: u64 = 480;
/// A stop that is not a multiple of this away would need a short pass, which wakes every live cell.
const LONGEST_PASS: u64 = 32;
const STEPPING_PER_SEARCHING: u32 = 40;
const SHORTEST_WAIT: Duration = Duration::from_millis(1);
/// Waits grow with the run, so that no more hashes than this are added whenever its time doubles.
const HASHES_PER_DOUBLING: u32 = 4096;
/// Roughly what it takes to copy a tile, and later to compare it.
const SECONDS_PER_COPIED_TILE: f64 = 3e-6;

/// From generation `since` on, the board is the same every `period` generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub since: u64,
    pub period: u64,
}

impl Cycle {
    /// The last generation, up to `target`, that has the cells of generation `now`. `target` may lie
    /// ahead of `now` or behind it.
    pub fn last_twin(self, now: u64, target: u64) -> Option<u64> {
        debug_assert!(now >= self.since);
        let first_twin = self.since + (now - self.since) % self.period;
        let distance = target.checked_sub(first_twin)?;
        Some(target - distance % self.period)
    }
}

/// A cycle that a hash has suggested, and the cells that must come again for it to hold.
struct Guess {
    cycle: Cycle,
    cells: TileMap,
}

/// It holds for one engine and one run with no edits.
#[derive(Default)]
pub struct CycleSearch {
    /// The last generation at which each hash was seen.
    seen: FxHashMap<u64, u64>,
    guess: Option<Guess>,
    /// Where to hash the board next, once it has run for long enough to tell its speed.
    next_stop: Option<u64>,
    stepping: Duration,
    searching: Duration,
    /// What the last hash took.
    hash_time: Option<Duration>,
}

impl CycleSearch {
    /// The most generations to run, out of so many, before `after_step` is called.
    pub fn limit(&self, generation: u64, wanted: u64) -> u64 {
        let ahead = self.next_stop.and_then(|stop| stop.checked_sub(generation));
        match ahead {
            Some(0) | None => wanted.min(STRIDE),
            Some(ahead) if self.guess.is_some() || ahead.is_multiple_of(LONGEST_PASS) => {
                wanted.min(ahead)
            }
            Some(_) => wanted,
        }
    }

    /// Takes note of a step that has brought the engine to `generation`, and does what is then due.
    pub fn after_step(
        &mut self,
        engine: &mut dyn Engine,
        step: Step,
        budget: &Budget,
        progress: &Progress,
    ) -> Result<Option<Cycle>> {
        self.stepping += step.time;
        if self.next_stop.is_some_and(|stop| step.generation < stop) {
            return Ok(None);
        }
        let hash_time = self.hash_time.or(engine.fingerprint_time());
        let Some(hash_time) = hash_time else {
            self.next_stop = Some(u64::MAX);
            return Ok(None);
        };

        // Work that a GPU still has in hand is stepping, not searching.
        let start = Instant::now();
        engine.finish()?;
        let waited = start.elapsed();
        self.stepping += waited;

        let start = Instant::now();
        let outcome = self.examine(engine, step.generation, hash_time, budget, progress);
        self.searching += start.elapsed();
        self.next_stop = Some(match &self.guess {
            Some(Guess { cycle, .. }) => cycle.since.saturating_add(cycle.period),
            None => {
                let rate = step.generations as f64 / (step.time + waited).as_secs_f64().max(1e-9);
                let wait = self.wait_to_afford(self.hash_time.unwrap_or(hash_time));
                step.generation.saturating_add(stride_for(wait, rate))
            }
        });
        match outcome {
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                log::debug!("there is no room to confirm a cycle: {error}");
                Ok(None)
            }
            outcome => outcome,
        }
    }

    fn examine(
        &mut self,
        engine: &mut dyn Engine,
        generation: u64,
        hash_time: Duration,
        budget: &Budget,
        progress: &Progress,
    ) -> Result<Option<Cycle>> {
        if let Some(Guess { cycle, cells }) = self.guess.take() {
            let is_period = generation - cycle.since == cycle.period;
            return Ok((is_period && has_cells(engine, &cells, progress)?).then_some(cycle));
        }
        if !self.can_afford(hash_time) {
            return Ok(None);
        }
        let start = Instant::now();
        let hash = engine.fingerprint()?;
        // One slow time, as when a shader is compiled, says little of the next.
        self.hash_time = Some(start.elapsed().min(2 * hash_time));

        let Some(earlier) = self.seen.insert(hash, generation) else {
            return Ok(None);
        };
        let count = engine.count()?;
        let copy_time = count.most_tiles() as f64 * SECONDS_PER_COPIED_TILE;
        if self.can_afford(Duration::from_secs_f64(copy_time)) {
            let cycle = Cycle {
                since: generation,
                period: generation - earlier,
            };
            let area = count.bounds.unwrap_or(Rect::ORIGIN);
            let cells = TileMap::collect(budget, |sink| {
                engine.read(area, &mut |band| progress.check().and_then(|()| sink(band)))
            })?;
            self.guess = Some(Guess { cycle, cells });
        } else {
            // The hashes are taken no more often than would pay for the copy.
            self.hash_time = Some(Duration::from_secs_f64(copy_time));
        }
        Ok(None)
    }

    fn can_afford(&self, cost: Duration) -> bool {
        (self.searching + cost) * STEPPING_PER_SEARCHING <= self.stepping
    }

    /// How long to step before the next hash.
    fn wait_to_afford(&self, cost: Duration) -> Duration {
        let needed = (self.searching + cost) * STEPPING_PER_SEARCHING;
        needed
            .saturating_sub(self.stepping)
            .max(self.stepping / HASHES_PER_DOUBLING)
            .max(SHORTEST_WAIT)
    }
}

/// What one call of `Engine::advance` did.
#[derive(Clone, Copy)]
pub struct Step {
    /// The generation that it reached.
    pub generation: u64,
    pub generations: u64,
    pub time: Duration,
}

fn stride_for(wait: Duration, generations_a_second: f64) -> u64 {
    let strides = wait.as_secs_f64() * generations_a_second / STRIDE as f64;
    (strides as u64).saturating_add(1).saturating_mul(STRIDE)
}

/// Whether the engine's live cells are exactly these.
fn has_cells(engine: &mut dyn Engine, cells: &TileMap, progress: &Progress) -> Result<bool> {
    let count = engine.count()?;
    // With as many cells as the copy, the board is the same if each of its tiles is.
    let mut is_same = count.population == cells.population().into();
    if let (true, Some(bounds)) = (is_same, count.bounds) {
        engine.read(bounds, &mut |band| {
            let is_copied = |(column, tile): &_| cells.tile(band.row, *column) == Some(tile);
            is_same &= band.tiles.iter().all(is_copied);
            progress.check()
        })?;
    }
    Ok(is_same)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::tiles::TileEngine;
    use crate::life::{Cell, Cells, Ink, Rule, Size, Topology};

    /// A glider goes round this torus in 4 × 70 generations.
    fn glider_on_torus() -> TileEngine {
        let topology = Topology::Wrap(Size::square(70));
        let mut engine = TileEngine::new(Rule::LIFE, topology, &Budget::unlimited(), Duration::MAX);
        let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Cell::new(x, y));
        let cells = Cells::from(glider.into_iter().collect::<TileMap>());
        let progress = Progress::default();
        engine
            .load(&cells, topology.area(), Ink::Live, &progress)
            .unwrap();
        engine
    }

    /// Runs as a board would, with each step said to take so long, until a cycle is found.
    fn run(search: &mut CycleSearch, step_time: Duration, steps: u32) -> Option<Cycle> {
        let mut engine = glider_on_torus();
        let progress = Progress::default();
        let mut generation = 0;
        (0..steps).find_map(|_| {
            let generations = engine
                .advance(search.limit(generation, STRIDE), &progress)
                .unwrap();
            generation += generations;
            let step = Step {
                generation,
                generations,
                time: step_time,
            };
            search
                .after_step(&mut engine, step, &Budget::unlimited(), &progress)
                .unwrap()
        })
    }

    const AMPLE: Duration = Duration::from_secs(1000);

    #[test]
    fn a_period_is_found_and_is_a_multiple_of_the_true_one() {
        let cycle = run(&mut CycleSearch::default(), AMPLE, 100).unwrap();
        // 3360 is the least common multiple of 280 and the stride.
        assert_eq!(cycle.period, 3360);
    }

    #[test]
    fn a_hash_that_comes_again_by_chance_is_not_believed() {
        let mut engine = glider_on_torus();
        engine.advance(STRIDE, &Progress::default()).unwrap();
        let mut search = CycleSearch::default();
        search.seen.insert(engine.fingerprint().unwrap(), 0);
        let cycle = run(&mut search, AMPLE, 100).unwrap();
        assert_eq!(cycle.period, 3360);
    }

    #[test]
    fn nothing_is_hashed_until_stepping_has_paid_for_it() {
        let mut search = CycleSearch {
            searching: AMPLE,
            ..CycleSearch::default()
        };
        run(&mut search, AMPLE / 2, 2 * STEPPING_PER_SEARCHING);
        assert!(search.seen.is_empty());
    }

    #[test]
    fn a_twin_is_found_ahead_and_behind_but_not_before_the_cycle() {
        let cycle = Cycle {
            since: 100,
            period: 10,
        };
        let twins = [1000, 157, 156, 107, 106].map(|target| cycle.last_twin(157, target));
        assert_eq!(twins, [Some(997), Some(157), Some(147), Some(107), None]);
    }
}
