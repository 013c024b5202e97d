//! Runs a pattern, and tries to prove its fate whenever its population falls into a rhythm.

use super::description::{Ending, describe_emitters, describe_object, describe_stretch};
use super::emission::find_emitters;
use super::identity::Identity;
use super::rhythm::{Rhythm, find_rhythm};
use super::scene::Scene;
use super::settling::find_objects;
use super::stretching::find_stretch;
use crate::analysis::cell_lists::sorted;
use crate::analysis::recurrence::{FirstPhases, Lab};
use crate::engine::{Board, EngineKind, Setup, TileRun};
use crate::life::{Cell, Error, ErrorKind, Pattern, Progress, Rect, Result, TileMap, divisors};

pub const USUAL_MAX_GENERATIONS: u64 = 100_000;
/// A pattern with more cells or tiles than this is given up.
const MOST_CELLS: u64 = 1_000_000;
const MOST_TILES_AT_FIRST: u128 = MOST_CELLS as u128 / 16;
/// Up to here, positions are exact enough as floating point.
const LAST_GENERATION: u64 = 1 << 40;
/// Beyond this, floating point cannot tell whether two paths cross.
const LONGEST_TRACKED_SIDE: i64 = 1 << 40;
/// The work for a pattern of up to `SMALL_POPULATION`: about a second and a half. It is counted and not
/// timed, so that every machine gives the same answer.
const USUAL_WORK: u64 = 3_000_000;
const SMALL_POPULATION: u64 = 200;
/// A larger pattern, or a higher limit, gets more work in proportion, up to so many times as much.
const MOST_WORK_FACTOR: u64 = 30;
/// A rhythm shows only some periods after it has begun, so the run goes this far past its limit.
const OVERRUN: u64 = 4096;
/// About how many lists' worth of memory goes into a proof: the cells, the hash set and the clusters
/// made from them, the phases of their objects, and a later generation to compare.
const WORKING_COPIES: u64 = 12;

pub fn identify(
    pattern: &Pattern,
    max_generations: u64,
    setup: &Setup,
    progress: &Progress,
) -> Result<Identity> {
    if pattern.cells.tile_count() > MOST_TILES_AT_FIRST {
        return Ok(Identity::too_large());
    }
    let tiles = pattern.cells.flattened(&setup.budget)?;
    let Some(bounds) = tiles.bounds() else {
        return Ok(Identity::dies(0));
    };
    if tiles.population() > MOST_CELLS {
        return Ok(Identity::too_large());
    }
    let lab = Lab::new(pattern.rule, &setup.budget, progress);
    let _start_memory = lab.reserve_cells(tiles.population())?;
    // Near the origin, positions are exact as floating point.
    let start = sorted(
        tiles
            .cells()
            .map(|cell| cell.offset(-bounds.left, -bounds.top)),
    );
    drop(tiles);

    let search = Search {
        start: &start,
        max_generations: max_generations.min(LAST_GENERATION),
        setup,
        lab,
    };
    // From inside the pool a pass starts in microseconds; from outside it must wake a thread.
    let identity = rayon::scope(|_| search.run())?;
    let is_too_wide = bounds.width().max(bounds.height()) > LONGEST_TRACKED_SIDE;
    if is_too_wide && identity.kind.rests_on_paths() {
        return Ok(Identity::too_large());
    }
    if identity.lifespan > Some(max_generations) {
        return Ok(Identity::unknown(max_generations));
    }
    Ok(identity)
}

struct Search<'a> {
    start: &'a [Cell],
    max_generations: u64,
    setup: &'a Setup,
    lab: Lab<'a>,
}

/// A part of the run that is watched pass by pass.
struct Watch {
    run: TileRun,
    /// The pattern's generation at the run's start.
    first: u64,
    /// At every `TileRun::STRIDE` generations.
    populations: Vec<u64>,
    /// How many of those there must be before the next look at them.
    next_look: usize,
    /// With the number of populations at the time. It stands unless something more exact is shown soon.
    stretch: Option<(Identity, usize)>,
}

impl Watch {
    fn generation(&self) -> u64 {
        self.first + self.run.generation()
    }
}

impl Search<'_> {
    /// One watch covers the usual limit. Past that, HashLife may be far quicker, so the run goes on
    /// in jumps, each half as long as the run so far, with a watch after each.
    fn run(self) -> Result<Identity> {
        let mut cells = self.start.to_vec();
        let mut now = 0;
        loop {
            let mut watch = Watch {
                run: self.lab.start(&cells)?,
                first: now,
                populations: Vec::new(),
                next_look: 0,
                stretch: None,
            };
            if let Some(identity) = self.watch(&mut watch)? {
                return Ok(identity);
            }
            now = watch.generation();
            let is_too_large = watch.run.population() > MOST_CELLS;
            if self.max_generations <= USUAL_MAX_GENERATIONS
                || now >= self.max_generations
                || is_too_large
            {
                return Ok(Identity::unknown(now.min(self.max_generations)));
            }
            let length = (now / 2).min(self.max_generations - now);
            cells = match self.jump(&watch.run.cells(), length) {
                Err(error) if error.kind() == ErrorKind::TooLarge => {
                    return Ok(Identity::unknown(now));
                }
                later => later?,
            };
            now += length;
        }
    }

    fn watch(&self, watch: &mut Watch) -> Result<Option<Identity>> {
        let larger = watch.run.population() / SMALL_POPULATION;
        let longer = self.max_generations / USUAL_MAX_GENERATIONS;
        let factor = larger.max(longer).clamp(1, MOST_WORK_FACTOR);
        self.lab.allow_work(USUAL_WORK * factor);
        let length = USUAL_MAX_GENERATIONS.min(self.max_generations - watch.first) + OVERRUN;

        let mut first_phases = FirstPhases::default();
        while watch.run.generation() < length && watch.run.population() <= MOST_CELLS {
            if watch.first == 0
                && let Some(recurrence) = first_phases.check(&watch.run, &self.lab)?
            {
                let orbit = self.lab.orbit_of(self.start, recurrence)?;
                return Ok(orbit.map(|orbit| describe_object(&orbit, self.lab.rule)));
            }
            if watch.run.generation().is_multiple_of(TileRun::STRIDE) {
                watch.populations.push(watch.run.population());
                self.lab
                    .progress
                    .report(watch.generation() as f64, self.max_generations as f64);
                if let Some(identity) = self.look(watch)? {
                    return Ok(Some(identity));
                }
            }
            let stride = FirstPhases::stride_of(&watch.run);
            match self.lab.step(&mut watch.run, stride) {
                Err(error) if error.kind() == ErrorKind::TooLarge => {
                    log::info!("the pattern is not followed any further: {error}");
                    break;
                }
                Err(error) => return Err(error),
                Ok(_) if self.lab.is_exhausted() => break,
                Ok(_) => {}
            }
        }
        Ok(watch.stretch.take().map(|(identity, _)| identity))
    }

    /// Tries a proof if one is due. After a failure the rhythm must hold half as long again.
    fn look(&self, watch: &mut Watch) -> Result<Option<Identity>> {
        const PATIENCE_WITH_STRETCH: usize = 4;
        let samples = watch.populations.len();
        if samples < watch.next_look {
            return Ok(None);
        }
        watch.next_look = samples + (samples / 32).max(2);
        let Some(rhythm) = find_rhythm(&watch.populations) else {
            return Ok(None);
        };
        watch.next_look = watch.next_look.max(samples + rhythm.window / 2);

        let _lists_memory = self
            .lab
            .reserve_cells(watch.run.population() * WORKING_COPIES)?;
        let cells = self.lab.cells_of(&watch.run);
        if rhythm.gain == 0 {
            return self.prove_settling(watch, &cells, rhythm);
        }
        if let Some(identity) = self.prove_growth(watch, &cells, rhythm)? {
            return Ok(Some(identity));
        }
        let is_final =
            |(_, since): &mut (Identity, usize)| samples >= *since * PATIENCE_WITH_STRETCH;
        Ok(watch
            .stretch
            .take_if(is_final)
            .map(|(identity, _)| identity))
    }

    fn prove_settling(
        &self,
        watch: &Watch,
        cells: &[Cell],
        rhythm: Rhythm,
    ) -> Result<Option<Identity>> {
        let longest_period = rhythm.window as u64 * TileRun::STRIDE;
        let Some(objects) = find_objects(&self.lab, cells, longest_period)? else {
            return Ok(None);
        };
        let ending = Ending {
            objects: &objects,
            seen_at: watch.generation(),
        };
        // The pattern was not yet just these objects when it last had another population.
        let generations = (watch.first..).step_by(TileRun::STRIDE as usize);
        let samples = generations.zip(&watch.populations);
        let others = samples
            .filter(|&(generation, &population)| population != ending.population_at(generation));
        let earliest = others.last().map_or(0, |(generation, _)| generation);
        let lifespan = self.lifespan(&ending, earliest)?;
        ending.describe(lifespan, &self.lab).map(Some)
    }

    /// The first generation at which the pattern is just these objects. It is so at every later one
    /// too, so the steps from `earliest` double until they pass it, and are then halved.
    fn lifespan(&self, ending: &Ending<'_>, mut earliest: u64) -> Result<u64> {
        let mut cells = self.jump(self.start, earliest)?;
        if cells == ending.cells_at(earliest) {
            return Ok(earliest);
        }
        let mut latest = ending.seen_at;
        let mut step = TileRun::STRIDE;
        while latest - earliest > 1 {
            step = step.min((latest - earliest) / 2);
            let later = self.jump(&cells, step)?;
            if later == ending.cells_at(earliest + step) {
                latest = earliest + step;
            } else {
                cells = later;
                earliest += step;
                step *= 2;
            }
        }
        Ok(latest)
    }

    /// Sampling and symmetry can each hide a factor of the true period.
    fn prove_growth(
        &self,
        watch: &mut Watch,
        cells: &[Cell],
        rhythm: Rhythm,
    ) -> Result<Option<Identity>> {
        const HIDDEN_FACTORS: u64 = 12;
        let longest = rhythm.window as u64 * TileRun::STRIDE / 2;
        let periods = divisors(rhythm.period as u64 * TileRun::STRIDE * HIDDEN_FACTORS);
        let scene = Scene::of(&self.lab, cells)?;
        let mut run = self.lab.start(cells)?;
        for period in periods.into_iter().take_while(|&period| period <= longest) {
            self.lab.advance(&mut run, period)?;
            if self.lab.is_exhausted() {
                break;
            }
            if run.population() <= cells.len() as u64 {
                continue;
            }
            let later = self.lab.cells_of(&run);
            if let Some(emitters) = find_emitters(&self.lab, &scene, &later, period)? {
                return Ok(Some(describe_emitters(&emitters)));
            }
            if watch.stretch.is_none()
                && let Some(step) = find_stretch(cells, &later, period)
            {
                watch.stretch = Some((describe_stretch(step), watch.populations.len()));
            }
        }
        Ok(None)
    }

    /// The cells so many generations on.
    fn jump(&self, cells: &[Cell], generations: u64) -> Result<Vec<Cell>> {
        if generations <= OVERRUN || self.max_generations <= USUAL_MAX_GENERATIONS {
            return self.lab.cells_after(cells, generations);
        }
        let tiles: TileMap = cells.iter().copied().collect();
        let pattern = Pattern::of(tiles.into()).with_rule(self.lab.rule);
        let setup = self.setup.with_engine(EngineKind::Auto);
        // The gauge is the whole search's, so loading a board must not report to it.
        let mut board = Board::new(&pattern, &setup, &Progress::default())?;
        board.advance(generations, self.lab.progress)?;
        if board.count()?.population > MOST_CELLS.into() {
            return Err(Error::too_large(
                "the pattern has grown too large to look into",
            ));
        }
        Ok(sorted(board.cells_in(Rect::EVERYWHERE)?.cells()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{GLIDER, drawn, setup_within};
    use crate::life::{Budget, Cause, Density, Size};

    fn identify_within(cells: Vec<Cell>, budget: &Budget) -> Result<Identity> {
        let pattern = Pattern::from_cells(cells).unwrap();
        identify(&pattern, 100, &setup_within(budget), &Progress::default())
    }

    #[test]
    fn a_glider_far_from_the_origin_is_a_glider_and_leaves_nothing_reserved() {
        let budget = Budget::new(1 << 30);
        let found = identify_within(drawn(GLIDER, 1 << 60, -(1 << 60)), &budget);
        assert_eq!(found.unwrap().name, Some("glider"));
        assert_eq!(budget.used(), 0);
    }

    #[test]
    fn an_unknown_pattern_is_called_too_large_only_if_it_is() {
        let setup = setup_within(&Budget::new(1 << 30));
        let words = |pattern: Pattern| {
            let found = identify(&pattern, 0, &setup, &Progress::default());
            found.unwrap().to_string()
        };
        assert_eq!(
            words(Pattern::named("acorn").unwrap()),
            "unknown: nothing was shown to repeat in 0 generations"
        );
        assert_eq!(
            words(Pattern::soup(Size::square(4096), Density::HALF, 1)),
            "unknown: it is too large to look into"
        );
    }

    #[test]
    fn the_lists_of_cells_must_fit_the_budget() {
        // As tiles, this solid square takes 9 kB. Each list of its cells takes 1 MB.
        let square = Rect::at(Cell::default(), 256, 256);
        let budget = Budget::new(2 << 20);
        let error = identify_within(square.positions().collect(), &budget).unwrap_err();
        assert!(
            matches!(error.cause(), Cause::OverBudget { .. }),
            "{error:?}"
        );
    }
}
