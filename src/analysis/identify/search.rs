//! Runs a pattern on the plane, and tries to prove its fate whenever its population falls into a
//! rhythm.

use super::decomposition::Decomposition;
use super::description::{FinalObjects, describe_emitters, describe_repeat, describe_stretch};
use super::emission::{find_emitters, with_least_period};
use super::identity::Identity;
use super::settling::{find_objects, lifespan_within};
use super::stretching::find_stretch;
use crate::analysis::cell_lists::sorted;
use crate::analysis::recurrence::FirstPhases;
use crate::analysis::runner::PatternRunner;
use crate::engine::{Board, EngineKind, Setup, TileRun};
use crate::life::{Cell, Error, Progress, Rect, Result, TileMap, divisors};

pub const USUAL_MAX_GENERATIONS: u64 = 100_000;
/// A pattern with more cells than this is given up.
pub const MOST_CELLS: u64 = 1_000_000;
/// Beyond this, floating point cannot tell whether two paths cross.
const LONGEST_TRACKED_SIDE: i64 = 1 << 40;
/// The work for a pattern of up to `SMALL_POPULATION`: about a second and a half. It is counted and
/// not timed, so that every machine gives the same answer.
const USUAL_WORK: u64 = 3_000_000;
const SMALL_POPULATION: u64 = 200;
/// A larger pattern, or a higher limit, gets more work in proportion, up to this many times as
/// much.
const MOST_WORK_FACTOR: u64 = 30;
/// A rhythm shows only some periods after it has begun, so the run goes this far past its limit.
const OVERRUN: u64 = 4096;
/// About how many lists' worth of memory goes into a proof: the cells, the hash set and the
/// clusters made from them, the phases of their objects, and a later generation to compare.
const WORKING_COPIES: u64 = 12;

pub fn work_for(population: u64, max_generations: u64) -> u64 {
    let larger = population / SMALL_POPULATION;
    let longer = max_generations / USUAL_MAX_GENERATIONS;
    USUAL_WORK * larger.max(longer).clamp(1, MOST_WORK_FACTOR)
}

/// `cells` must be sorted.
pub fn fate_on_plane(
    runner: PatternRunner<'_>,
    mut cells: Vec<Cell>,
    max_generations: u64,
    setup: &Setup,
) -> Result<Identity> {
    let bounds = Rect::around_cells(&cells).unwrap_or(Rect::ORIGIN);
    // Near the origin, positions are exact as floating point.
    for cell in &mut cells {
        *cell = cell.offset(-bounds.left, -bounds.top);
    }
    let search = FateSearch {
        start: &cells,
        max_generations,
        setup,
        runner,
    };
    let identity = search.run()?;
    let is_too_wide = bounds.width().max(bounds.height()) > LONGEST_TRACKED_SIDE;
    if is_too_wide && identity.kind.rests_on_paths() {
        return Ok(Identity::too_large());
    }
    Ok(identity)
}

struct FateSearch<'a> {
    start: &'a [Cell],
    max_generations: u64,
    setup: &'a Setup,
    runner: PatternRunner<'a>,
}

/// A part of the run that is watched pass by pass.
struct Watch {
    run: TileRun,
    /// The pattern's generation at the run's start.
    first: u64,
    /// At every `TileRun::STRIDE` generations.
    populations: Vec<u64>,
    /// How many populations there must be before they are next searched for a rhythm.
    next_look: usize,
    /// A proof of stretching, with the number of populations at the time. It becomes the answer
    /// unless a gun, a puffer or a rake is proved soon.
    stretch: Option<(Identity, usize)>,
}

impl Watch {
    fn generation(&self) -> u64 {
        self.first + self.run.generation()
    }
}

impl FateSearch<'_> {
    /// One watch covers the usual limit. Past that, HashLife may be far quicker, so the run goes on
    /// in jumps, each half as long as the run so far, with a watch after each.
    fn run(self) -> Result<Identity> {
        let mut cells = self.start.to_vec();
        let mut now = 0;
        loop {
            let mut watch = Watch {
                run: self.runner.start(&cells)?,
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
                Err(error) if error.is_too_large() => {
                    return Ok(Identity::unknown(now));
                }
                later => later?,
            };
            now += length;
        }
    }

    fn watch(&self, watch: &mut Watch) -> Result<Option<Identity>> {
        let work = work_for(watch.run.population(), self.max_generations);
        self.runner.allow_work(work);
        let length = USUAL_MAX_GENERATIONS.min(self.max_generations - watch.first) + OVERRUN;

        let mut first_phases = FirstPhases::default();
        while watch.run.generation() < length && watch.run.population() <= MOST_CELLS {
            if watch.first == 0
                && let Some(recurrence) = first_phases.check(&watch.run, &self.runner)?
            {
                return describe_repeat(&self.runner, self.start, recurrence).map(Some);
            }
            if watch.run.generation().is_multiple_of(TileRun::STRIDE) {
                watch.populations.push(watch.run.population());
                self.runner
                    .progress
                    .report(watch.generation() as f64, self.max_generations as f64);
                if let Some(identity) = self.look(watch)? {
                    return Ok(Some(identity));
                }
            }
            let stride = FirstPhases::stride_of(&watch.run);
            match self.runner.step(&mut watch.run, stride) {
                Err(error) if error.is_too_large() => {
                    log::info!("the pattern is not followed any further: {error}");
                    break;
                }
                Err(error) => return Err(error),
                Ok(_) if self.runner.is_exhausted() => break,
                Ok(_) => {}
            }
        }
        Ok(watch.stretch.take().map(|(identity, _)| identity))
    }

    /// Tries a proof if one is due. After a failure the rhythm must hold half as long again.
    fn look(&self, watch: &mut Watch) -> Result<Option<Identity>> {
        /// A proof of stretching is final once the run is this many times as long as it was then.
        const PATIENCE_WITH_STRETCH: usize = 4;
        /// Looks grow rarer: the run must lengthen by one part in this many between two of them.
        const LOOK_SPACING: usize = 32;
        let samples = watch.populations.len();
        if samples < watch.next_look {
            return Ok(None);
        }
        watch.next_look = samples + (samples / LOOK_SPACING).max(2);
        let Some(rhythm) = find_rhythm(&watch.populations) else {
            return Ok(None);
        };
        watch.next_look = watch.next_look.max(samples + rhythm.window / 2);

        let _lists_memory = self
            .runner
            .reserve_cells(watch.run.population() * WORKING_COPIES)?;
        let cells = self.runner.cells_of(&watch.run);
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
        let Some(objects) = find_objects(&self.runner, cells, longest_period)? else {
            return Ok(None);
        };
        let ending = FinalObjects {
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
        ending.describe(lifespan, &self.runner).map(Some)
    }

    fn lifespan(&self, ending: &FinalObjects<'_>, earliest: u64) -> Result<u64> {
        let jump = |cells: &[Cell], generations| self.jump(cells, generations);
        let final_cells = |generation| ending.cells_at(generation);
        lifespan_within(earliest..=ending.seen_at, self.start, jump, final_cells)
    }

    /// Tries each period that the rhythm allows. Sampling and symmetry can each hide a factor of
    /// the true period.
    fn prove_growth(
        &self,
        watch: &mut Watch,
        cells: &[Cell],
        rhythm: Rhythm,
    ) -> Result<Option<Identity>> {
        const HIDDEN_FACTORS: u64 = 12;
        let longest = rhythm.window as u64 * TileRun::STRIDE / 2;
        let periods = divisors(rhythm.period as u64 * TileRun::STRIDE * HIDDEN_FACTORS);
        let decomposition = Decomposition::of(&self.runner, cells)?;
        let mut run = self.runner.start(cells)?;
        for period in periods.into_iter().take_while(|&period| period <= longest) {
            self.runner.run_within_work(&mut run, period)?;
            if self.runner.is_exhausted() {
                break;
            }
            if run.population() <= cells.len() as u64 {
                continue;
            }
            let later = self.runner.cells_of(&run);
            if let Some(emitters) = find_emitters(&self.runner, &decomposition, &later, period)? {
                let emitters = with_least_period(&self.runner, cells, emitters)?;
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

    /// The cells after `generations`. A long jump uses the `auto` engine, and so may use HashLife.
    fn jump(&self, cells: &[Cell], generations: u64) -> Result<Vec<Cell>> {
        if generations <= OVERRUN || self.max_generations <= USUAL_MAX_GENERATIONS {
            return self.runner.cells_after(cells, generations);
        }
        let tiles: TileMap = cells.iter().copied().collect();
        let pattern = self.runner.pattern_of(tiles);
        let setup = self.setup.with_engine(EngineKind::Auto);
        // The progress shown is that of the whole search, so loading a board must not report to it.
        let mut board = Board::new(&pattern, &setup, &Progress::default())?;
        board.advance(generations, self.runner.progress)?;
        if board.count()?.population > MOST_CELLS.into() {
            return Err(Error::too_large(
                "the pattern has grown too large to look into",
            ));
        }
        Ok(sorted(board.cells_in(Rect::EVERYWHERE)?.cells()))
    }
}

/// The fewest samples that are taken for a rhythm.
const SHORTEST_WINDOW: usize = 12;
/// A window must hold at least this many periods.
const PERIODS_IN_WINDOW: usize = 3;

/// A repeat in a series of populations, with or without a steady gain. Lengths are in samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Rhythm {
    period: usize,
    /// The most cells gained in a period.
    gain: u64,
    /// The rhythm holds for at least this many of the last samples.
    window: usize,
}

/// The rhythm that has held for longest.
fn find_rhythm(samples: &[u64]) -> Option<Rhythm> {
    let windows = std::iter::successors(Some(SHORTEST_WINDOW), |window| Some(window * 3 / 2));
    let windows = windows.take_while(|&window| window <= samples.len());
    let rhythms = windows.filter_map(|window| rhythm_of(&samples[samples.len() - window..]));
    rhythms.last()
}

/// The gain may differ from one sample of a period to the next, as it does when each period adds a
/// pulsar. But it is the same at that sample of every period.
fn rhythm_of(samples: &[u64]) -> Option<Rhythm> {
    let window = samples.len();
    (1..=window / PERIODS_IN_WINDOW).find_map(|period| {
        let gain_at = |index: usize| samples[index + period].checked_sub(samples[index]);
        let is_steady =
            |index| gain_at(index).is_some() && gain_at(index) == gain_at(index + period);
        if !(0..window - 2 * period).all(is_steady) {
            return None;
        }
        let gain = (0..period).filter_map(gain_at).max()?;
        Some(Rhythm {
            period,
            gain,
            window,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_period_is_preferred_to_a_level_stretch_inside_it() {
        let samples: Vec<u64> = (0..140).map(|index| 5 * (index / 20)).collect();
        let rhythm = find_rhythm(&samples).unwrap();
        assert_eq!((rhythm.period, rhythm.gain), (20, 5));
    }

    #[test]
    fn the_gain_may_differ_with_the_phase() {
        let pulsars = |index: u64| index / 6 * [48, 56, 72][index as usize % 3];
        let rhythm = find_rhythm(&Vec::from_iter((0..100).map(pulsars))).unwrap();
        assert_eq!((rhythm.period, rhythm.gain), (6, 72));
    }

    #[test]
    fn quadratic_growth_has_none() {
        let samples: Vec<u64> = (0..100).map(|index| index * index).collect();
        assert_eq!(find_rhythm(&samples), None);
    }
}
