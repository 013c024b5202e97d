//! Once a bounded board repeats, any later generation is one remainder away. This finds the repeat
//! while the board runs, in a fortieth of the time.
//!
//! ```text
//!   ──●────●────●─────●─────◆────────────────◆──▶ generations
//!          └─ same hash ────┘└─ same cells ──┘
//! ```
//!
//! The board is hashed now and then. When a hash comes again, the board is copied, run for at most
//! as long again, and compared with the copy cell for cell. Only then is a period believed. It need
//! not be the least one; `analysis::find_repeat` looks for that.

use crate::engine::{Engine, EngineKind, Setup};
use crate::host::{Duration, Instant, TimeShare};
use crate::life::{Budget, Progress, Rect, Result, TileMap, Topology};
use rustc_hash::FxHashMap;

/// Stops are planned a multiple of this apart. Every pass of `tiles` divides it, as does the period
/// of most ash.
const STRIDE: u64 = 480;
/// On `tiles`, a stop that is not a multiple of this away would need a short pass, which wakes
/// every live cell.
const LONGEST_PASS: u64 = 32;
const SEARCH_SHARE: TimeShare = TimeShare::one_in(40);
/// A stop has a cost of its own, in threads that must be woken again.
const SHORTEST_WAIT: Duration = Duration::from_millis(4);
/// Waits grow with the run, so that no more hashes than this are added whenever its time doubles.
const HASHES_PER_DOUBLING: u32 = 4096;
/// A gap may be many times the period, so up to this many of its divisors are tried on the way.
const MOST_DIVISORS: usize = 6;
const LARGEST_DIVISOR_IN_STRIDES: u64 = 1024;
/// Roughly what it takes to copy a tile, and later to compare it.
const SECONDS_PER_COPIED_TILE: f64 = 3e-6;

/// What a board knows of whether it repeats.
pub enum Cycles {
    /// The board is unbounded, or must really be stepped.
    Ignored,
    Sought(Box<CycleSearch>),
    Known(Cycle),
}

impl Cycles {
    pub fn for_board(topology: Topology, setup: &Setup) -> Self {
        if setup.skips_cycles && topology.size().is_some() {
            Self::Sought(Box::default())
        } else {
            Self::Ignored
        }
    }

    pub fn known(&self) -> Option<Cycle> {
        match *self {
            Self::Known(cycle) => Some(cycle),
            Self::Ignored | Self::Sought(_) => None,
        }
    }

    /// For when the cells or the rule have been changed.
    pub fn forget(&mut self) {
        if !matches!(self, Self::Ignored) {
            *self = Self::Sought(Box::default());
        }
    }

    /// One engine's hashes mean nothing to another, but a known cycle still holds.
    pub fn note_new_engine(&mut self) {
        if self.known().is_none() {
            self.forget();
        }
    }

    /// The most generations to run, out of `wanted`, before `after_slice` is called.
    pub fn limit(&self, engine: EngineKind, generation: u64, wanted: u64) -> u64 {
        match self {
            Self::Sought(search) => search.limit(engine, generation, wanted),
            Self::Ignored | Self::Known(_) => wanted,
        }
    }

    pub(super) fn after_slice(
        &mut self,
        engine: &mut dyn Engine,
        slice: Slice,
        budget: &Budget,
        progress: &Progress,
    ) -> Result<()> {
        if let Self::Sought(search) = self
            && let Some(cycle) = search.after_slice(engine, slice, budget, progress)?
        {
            log::debug!("the board repeats: {cycle:?}");
            *self = Self::Known(cycle);
        }
        Ok(())
    }
}

/// From generation `since` on, the board is the same every `period` generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Cycle {
    pub since: u64,
    pub period: u64,
}

impl Cycle {
    /// The last generation, up to `target`, that has the cells of generation `now`. `target` may
    /// lie ahead of `now` or behind it.
    pub fn last_equal_generation(self, now: u64, target: u64) -> Option<u64> {
        debug_assert!(now >= self.since);
        let first_equal = self.since + (now - self.since) % self.period;
        let distance = target.checked_sub(first_equal)?;
        Some(target - distance % self.period)
    }
}

/// A board that a hash has suggested will come again.
struct Guess {
    generation: u64,
    hash: u64,
    cells: TileMap,
    /// The periods that are still to be tried, with the next one last. It is never empty.
    periods: Vec<u64>,
}

impl Guess {
    fn next_stop(&self) -> u64 {
        self.generation
            .saturating_add(self.periods[self.periods.len() - 1])
    }
}

fn periods_to_try(gap: u64) -> Vec<u64> {
    let mut periods: Vec<u64> = (1..=LARGEST_DIVISOR_IN_STRIDES)
        .map(|strides| strides * STRIDE)
        .filter(|&period| period < gap && gap.is_multiple_of(period))
        .take(MOST_DIVISORS)
        .collect();
    periods.push(gap);
    periods.reverse();
    periods
}

/// It holds for one engine and one run with no edits.
pub struct CycleSearch {
    /// The last generation at which each hash was seen.
    seen: FxHashMap<u64, u64>,
    guess: Option<Guess>,
    /// Where to hash the board next, once it has run for long enough to tell its speed.
    next_stop: Option<u64>,
    time: TimeShare,
    /// What the last hash took.
    hash_time: Option<Duration>,
    /// The cost of confirming a guess that could not be afforded. No hash is taken until it can be.
    saving_up_for: Duration,
}

impl Default for CycleSearch {
    fn default() -> Self {
        Self {
            seen: FxHashMap::default(),
            guess: None,
            next_stop: None,
            time: SEARCH_SHARE,
            hash_time: None,
            saving_up_for: Duration::ZERO,
        }
    }
}

impl CycleSearch {
    fn limit(&self, engine: EngineKind, generation: u64, wanted: u64) -> u64 {
        let is_cheap_stop =
            |ahead: u64| engine == EngineKind::Gpu || ahead.is_multiple_of(LONGEST_PASS);
        let ahead = self.next_stop.and_then(|stop| stop.checked_sub(generation));
        match ahead {
            Some(0) | None => wanted.min(STRIDE),
            Some(ahead) if self.guess.is_some() || is_cheap_stop(ahead) => wanted.min(ahead),
            Some(_) => wanted,
        }
    }

    /// Takes note of a slice of stepping, and does what is then due.
    fn after_slice(
        &mut self,
        engine: &mut dyn Engine,
        slice: Slice,
        budget: &Budget,
        progress: &Progress,
    ) -> Result<Option<Cycle>> {
        self.time.add_main_work(slice.time);
        if self.next_stop.is_some_and(|stop| slice.reached < stop) {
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
        self.time.add_main_work(waited);

        let start = Instant::now();
        let outcome = self.examine(engine, slice.reached, hash_time, budget, progress);
        self.time.add_side_work(start.elapsed());
        self.next_stop = Some(match &self.guess {
            Some(guess) => guess.next_stop(),
            None => {
                let rate = slice.generations as f64 / (slice.time + waited).as_secs_f64().max(1e-9);
                let wait =
                    self.wait_to_afford(self.hash_time.unwrap_or(hash_time) + self.saving_up_for);
                slice.reached.saturating_add(stride_for(wait, rate))
            }
        });
        match outcome {
            Err(error) if error.is_out_of_memory() => {
                log::debug!("there is no room to confirm a cycle: {error}");
                Ok(None)
            }
            outcome => outcome,
        }
    }

    /// Hashes the board, if there is time for that. A hash that has come before makes a guess: a
    /// copy of the board, with the periods that it may have. While there is a guess, each call
    /// tests one of those.
    fn examine(
        &mut self,
        engine: &mut dyn Engine,
        generation: u64,
        hash_time: Duration,
        budget: &Budget,
        progress: &Progress,
    ) -> Result<Option<Cycle>> {
        if let Some(mut guess) = self.guess.take() {
            if engine.fingerprint()? == guess.hash && has_cells(engine, &guess.cells, progress)? {
                return Ok(Some(Cycle {
                    since: guess.generation,
                    period: generation - guess.generation,
                }));
            }
            guess.periods.pop();
            self.guess = (!guess.periods.is_empty()).then_some(guess);
            return Ok(None);
        }
        if !self.time.can_afford(hash_time + self.saving_up_for) {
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
        let periods = periods_to_try(generation - earlier);
        let tiles = engine.tiles_to_read(count);
        let copy_time = Duration::from_secs_f64(tiles as f64 * SECONDS_PER_COPIED_TILE);
        let cost = copy_time + hash_time * (1 + periods.len() as u32);
        if self.time.can_afford(cost) {
            let area = count.bounds.unwrap_or(Rect::ORIGIN);
            let cells = TileMap::collect(budget, |sink| {
                engine.read(area, &mut |band| progress.check().and_then(|()| sink(band)))
            })?;
            self.guess = Some(Guess {
                generation,
                hash,
                cells,
                periods,
            });
        } else {
            self.saving_up_for = cost;
        }
        Ok(None)
    }

    /// How long to step before the next hash.
    fn wait_to_afford(&self, cost: Duration) -> Duration {
        let shortest = SHORTEST_WAIT.max(self.time.main_work() / HASHES_PER_DOUBLING);
        self.time.wait_to_afford(cost).max(shortest)
    }
}

/// What one call of `Engine::advance` did.
#[derive(Clone, Copy)]
pub struct Slice {
    /// The generation that it reached.
    pub reached: u64,
    pub generations: u64,
    pub time: Duration,
}

fn stride_for(wait: Duration, generations_a_second: f64) -> u64 {
    let strides = wait.as_secs_f64() * generations_a_second / STRIDE as f64;
    (strides as u64).saturating_add(1).saturating_mul(STRIDE)
}

/// Whether the engine's cells are exactly these.
fn has_cells(engine: &mut dyn Engine, cells: &TileMap, progress: &Progress) -> Result<bool> {
    let count = engine.count()?;
    // With as many cells as the copy, the board is the same if each of its tiles is.
    let mut is_same = count.occupied == u128::from(cells.population());
    if is_same && let Some(bounds) = count.bounds {
        engine.read(bounds, &mut |band| {
            is_same &= cells.has_band(&band);
            progress.check()
        })?;
    }
    Ok(is_same)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::CellEdit;
    use crate::engine::tiles::TileEngine;
    use crate::life::{Cell, Cells, Rule, Size};

    /// A glider goes round this torus in 4 × 70 generations.
    fn glider_on_torus() -> TileEngine {
        let topology = Topology::Wrap(Size::square(70));
        let mut engine = TileEngine::new(Rule::LIFE, topology, &Budget::unlimited(), Duration::MAX);
        let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Cell::new(x, y));
        let cells = Cells::from(glider.into_iter().collect::<TileMap>());
        let progress = Progress::default();
        engine
            .edit(CellEdit::load(&cells, topology.area()), &progress)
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
                .advance(
                    search.limit(EngineKind::Tiles, generation, STRIDE),
                    &progress,
                )
                .unwrap();
            generation += generations;
            let slice = Slice {
                reached: generation,
                generations,
                time: step_time,
            };
            search
                .after_slice(&mut engine, slice, &Budget::unlimited(), &progress)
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
    fn a_board_with_the_hash_of_its_copy_but_other_cells_is_no_repeat() {
        let mut engine = glider_on_torus();
        let progress = Progress::default();
        let budget = Budget::unlimited();
        let cells = TileMap::collect(&budget, |sink| engine.read(Rect::EVERYWHERE, sink)).unwrap();
        engine.advance(4, &progress).unwrap();
        let guess = Guess {
            generation: 0,
            hash: engine.fingerprint().unwrap(),
            cells,
            periods: vec![4],
        };
        let mut search = CycleSearch {
            guess: Some(guess),
            ..CycleSearch::default()
        };
        let found = search.examine(&mut engine, 4, Duration::ZERO, &budget, &progress);
        assert_eq!(found, Ok(None));
    }

    #[test]
    fn nothing_is_hashed_until_stepping_has_paid_for_it() {
        let mut search = CycleSearch::default();
        search.time.add_side_work(AMPLE);
        run(&mut search, AMPLE / 2, 80);
        assert!(search.seen.is_empty());
    }

    #[test]
    fn the_short_divisors_of_a_gap_are_tried_before_it() {
        assert_eq!(periods_to_try(6 * STRIDE), [2880, 1440, 960, 480]);
        assert_eq!(periods_to_try(1000), [1000]);
    }

    #[test]
    fn an_equal_generation_is_found_ahead_and_behind_but_not_before_the_cycle() {
        let cycle = Cycle {
            since: 100,
            period: 10,
        };
        let found =
            [1000, 157, 156, 107, 106].map(|target| cycle.last_equal_generation(157, target));
        assert_eq!(found, [Some(997), Some(157), Some(147), Some(107), None]);
    }
}
