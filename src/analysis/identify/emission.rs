//! Shows that a pattern is a gun, a puffer or a rake: a *core* that comes back every period, moved
//! or not, with the same *output*, among *loose* objects that it leaves alone.
//!
//! The core is whatever is seen again one period later and one shift further on. That includes all
//! the output so far, since each piece moves up to the place of the one before it. What the core
//! makes is therefore a copy of its oldest piece, which has long been settled.
//!
//! Some periods are then run for real, until the first such copy is clear of everything. Each later
//! copy has the same history, so it is enough that the first copy and the loose objects meet
//! nothing more. There may be several cores, if a straight line separates each pair of them, with
//! their outputs.

use super::decomposition::Decomposition;
use crate::analysis::cell_lists::sorted;
use crate::analysis::orbit::{Orbit, Track, cells_of_all, part_for_ever};
use crate::analysis::recurrence::Recurrence;
use crate::analysis::runner::PatternRunner;
use crate::engine::TileRun;
use crate::life::{Cell, Rect, Result, divisors};
use gcd::Gcd;
use rustc_hash::FxHashSet;

/// Neighbours must be seen side by side for this long, to show that they leave each other alone.
const FEWEST_GENERATIONS_RUN: u64 = 256;
const MOST_CYCLES_RUN: u64 = 1024;
const MOST_EMITTERS: usize = 4;

fn moved(cells: &[Cell], shift: Cell, times: u64) -> impl Iterator<Item = Cell> + '_ {
    let times = times as i64;
    cells
        .iter()
        .map(move |cell| cell.offset(shift.x * times, shift.y * times))
}

/// The emitters that the decomposition consists of, apart from loose objects, or none if that is
/// not shown. `later` is the decomposition's cells after `period` generations.
pub fn find_emitters(
    runner: &PatternRunner<'_>,
    decomposition: &Decomposition,
    later: &[Cell],
    period: u64,
) -> Result<Option<Vec<Emitter>>> {
    let Some(proposal) = Proposal::of(runner, decomposition, later, period)? else {
        return Ok(None);
    };
    let Some(cycles) = proposal.cycles_until_clear(runner)? else {
        return Ok(None);
    };
    let found =
        runner.cells_within_work(&decomposition.cells(&decomposition.all()), cycles * period)?;
    let is_shown = found.is_some_and(|cells| cells == proposal.predicted_cells(cycles));
    Ok(is_shown.then_some(proposal.emitters))
}

/// A nearby oscillator may be within the core's reach in the phase in which the proof was made, and
/// so multiply the period. The shorter periods are therefore tried in a few later phases too.
pub fn with_least_period(
    runner: &PatternRunner<'_>,
    cells: &[Cell],
    mut emitters: Vec<Emitter>,
) -> Result<Vec<Emitter>> {
    const DELAYS: [u64; 3] = [3, 7, 12];
    for delay in DELAYS {
        let [emitter] = &emitters[..] else {
            break;
        };
        let longest = emitter.least_step.period;
        let cells = runner.cells_after(cells, delay)?;
        let decomposition = Decomposition::of(runner, &cells)?;
        let mut run = runner.start(&cells)?;
        for period in divisors(longest).into_iter().filter(|&each| each < longest) {
            runner.run_to(&mut run, period)?;
            if let Some(shorter) =
                find_emitters(runner, &decomposition, &runner.cells_of(&run), period)?
            {
                emitters = shorter;
                break;
            }
        }
    }
    Ok(emitters)
}

struct Proposal {
    period: u64,
    emitters: Vec<Emitter>,
    loose: Vec<Orbit>,
}

impl Proposal {
    /// Takes out of the decomposition, one after another, the parts that are found again in
    /// `later`, moved or not. It succeeds once all that is left is periodic objects.
    fn of(
        runner: &PatternRunner<'_>,
        decomposition: &Decomposition,
        later: &[Cell],
        period: u64,
    ) -> Result<Option<Self>> {
        const CELLS_COPIED_PER_WORK_UNIT: u64 = 16;
        let later: FxHashSet<Cell> = later.iter().copied().collect();
        let mut emitters = Vec::new();
        let mut rest = decomposition.all();
        while emitters.len() < MOST_EMITTERS {
            runner.add_work(later.len() as u64 / CELLS_COPIED_PER_WORK_UNIT);
            let Some(shift) = decomposition.likeliest_shift(&rest, &later, period, runner) else {
                break;
            };
            let step = Recurrence { period, shift };
            let (core, others) = decomposition.split(rest, later.clone(), step);
            let Some(emitter) = Emitter::of(runner, core, step)? else {
                break;
            };
            emitters.push(emitter);
            if let Some(loose) = decomposition.objects(runner, &others)? {
                return Ok(Some(Self {
                    period,
                    emitters,
                    loose,
                }));
            }
            rest = others;
        }
        Ok(None)
    }

    /// How many periods must be run before the first output is clear. None if that is not shown
    /// within the limits.
    fn cycles_until_clear(&self, runner: &PatternRunner<'_>) -> Result<Option<u64>> {
        let loose: Vec<Track> = self.loose.iter().map(Orbit::track).collect();
        let paths = self.emitters.iter().map(|emitter| emitter.paths(runner));
        let paths: Vec<Paths> = paths.collect::<Result<_>>()?;

        let mut cycles = FEWEST_GENERATIONS_RUN.div_ceil(self.period).max(2);
        while cycles <= MOST_CYCLES_RUN && !runner.is_exhausted() {
            let wholes: Vec<Vec<Track>> = paths.iter().map(|own| own.all_after(cycles)).collect();
            let are_apart = (1..wholes.len()).all(|index| {
                let earlier = &wholes[..index];
                earlier
                    .iter()
                    .all(|other| part_for_ever(&wholes[index], other))
            });
            if are_apart
                && paths
                    .iter()
                    .all(|own| own.is_clear_after(cycles, &loose, runner))
            {
                return Ok(Some(cycles));
            }
            cycles *= 2;
        }
        Ok(None)
    }

    fn predicted_cells(&self, cycles: u64) -> Vec<Cell> {
        let mut cells = cells_of_all(&self.loose, (cycles * self.period) as i64);
        for Emitter {
            step, core, output, ..
        } in &self.emitters
        {
            cells.extend(moved(core, step.shift, cycles));
            for cycle in 0..cycles {
                let age = (cycles - 1 - cycle) * self.period;
                cells.extend(moved(&cells_of_all(output, age as i64), step.shift, cycle));
            }
        }
        sorted(cells)
    }
}

pub struct Emitter {
    /// The step of the proof, which all the emitters of a decomposition share.
    step: Recurrence,
    /// The shortest step after which the core is back.
    pub least_step: Recurrence,
    /// The output touches the core, and so is all one piece.
    pub draws_wick: bool,
    core: Vec<Cell>,
    /// The output as it is one period from now.
    output: Vec<Orbit>,
}

impl Emitter {
    /// None unless the core comes back by itself, with new objects that do not keep up with it.
    fn of(runner: &PatternRunner<'_>, core: Vec<Cell>, step: Recurrence) -> Result<Option<Self>> {
        let mut made: FxHashSet<Cell> = runner
            .cells_after(&core, step.period)?
            .into_iter()
            .collect();
        let core_again: FxHashSet<Cell> = moved(&core, step.shift, 1).collect();
        if !core_again.is_subset(&made) {
            return Ok(None);
        }
        made.retain(|cell| !core_again.contains(cell));
        let touches_core = |cell: &Cell| {
            let mut around = runner.rule.offsets();
            around.any(|offset| core_again.contains(&cell.offset(offset.x, offset.y)))
        };
        let draws_wick = made.iter().any(touches_core);
        if made.is_empty() {
            return Ok(None);
        }
        let Some(output) = Decomposition::of(runner, &sorted(made))?.into_objects(runner)? else {
            return Ok(None);
        };
        let keeps_up = |object: &Orbit| object.track().velocity() == step.velocity();
        if output.iter().any(keeps_up) {
            return Ok(None);
        }
        Ok(Some(Self {
            least_step: least_step(runner, &core, step)?,
            draws_wick,
            step,
            core,
            output,
        }))
    }

    pub fn leaves_ash(&self) -> bool {
        self.output.iter().any(|object| !object.is_moving())
    }

    fn paths(&self, runner: &PatternRunner<'_>) -> Result<Paths> {
        Ok(Paths {
            step: self.step,
            core: self.core_tracks(runner)?,
            output: self.output.iter().map(Orbit::track).collect(),
        })
    }

    /// Boxes that move with the core, and hold all its cells at all times, with those of its newest
    /// output.
    fn core_tracks(&self, runner: &PatternRunner<'_>) -> Result<Vec<Track>> {
        const GRID: f64 = 8.0;
        // A cell is at most a stride from one that was sampled, and so is the grid.
        const MARGIN: i64 = 2 * TileRun::STRIDE as i64;
        let velocity = self.step.velocity();
        let mut squares = FxHashSet::default();
        let mut run = runner.start(&self.core)?;
        while run.generation() < self.step.period {
            let [dx, dy] = velocity.map(|speed| speed * run.generation() as f64);
            for cell in runner.cells_of(&run) {
                let corner = |position: f64| ((position / GRID).floor() * GRID) as i64;
                squares.insert(Cell::new(
                    corner(cell.x as f64 - dx),
                    corner(cell.y as f64 - dy),
                ));
            }
            runner.step(&mut run, TileRun::STRIDE)?;
        }
        let track = |corner| {
            Track::moving(
                Rect::at(corner, GRID as i64, GRID as i64).grown(MARGIN),
                velocity,
            )
        };
        Ok(squares.into_iter().map(track).collect())
    }
}

/// The shortest fraction of `step` after which the core is back.
fn least_step(runner: &PatternRunner<'_>, core: &[Cell], step: Recurrence) -> Result<Recurrence> {
    let Cell { x, y } = step.shift;
    let most_parts = [x, y].map(i64::unsigned_abs);
    let most_parts = most_parts.into_iter().fold(step.period, Gcd::gcd);
    for parts in divisors(most_parts).into_iter().skip(1).rev() {
        let part = Recurrence {
            period: step.period / parts,
            shift: Cell::new(x / parts as i64, y / parts as i64),
        };
        if only_gains(runner, core, part, parts)? {
            return Ok(part);
        }
    }
    Ok(step)
}

/// Whether `step` brings back every cell that there was before it, `times` times in a row. Once is
/// not enough: a gun may keep a block in every other cycle.
fn only_gains(
    runner: &PatternRunner<'_>,
    core: &[Cell],
    step: Recurrence,
    times: u64,
) -> Result<bool> {
    let mut run = runner.start(core)?;
    let mut before = core.to_vec();
    for time in 1..=times {
        runner.run_to(&mut run, time * step.period)?;
        let after = runner.cells_of(&run);
        if !moved(&before, step.shift, 1).all(|cell| after.binary_search(&cell).is_ok()) {
            return Ok(false);
        }
        before = after;
    }
    Ok(true)
}

/// Where an emitter's core goes from now, and its first output from one period on.
struct Paths {
    step: Recurrence,
    core: Vec<Track>,
    output: Vec<Track>,
}

impl Paths {
    fn after(&self, track: Track, cycles: u64) -> Track {
        track.after((cycles * self.step.period) as f64)
    }

    /// Where the output of cycle number `cycle` is, once `cycles` cycles have been run.
    fn output_of(&self, cycle: u64, cycles: u64) -> impl Iterator<Item = Track> {
        let born = self
            .output
            .iter()
            .map(move |track| track.moved(self.step.shift, cycle));
        born.map(move |track| self.after(track, cycles - 1 - cycle))
    }

    /// The core and all its output.
    fn all_after(&self, cycles: u64) -> Vec<Track> {
        let core = self.core.iter().map(|&track| self.after(track, cycles));
        let output = (0..cycles).flat_map(|cycle| self.output_of(cycle, cycles));
        core.chain(output).collect()
    }

    /// Whether, after `cycles` cycles, the first output and the loose objects meet neither the
    /// core, nor each other, nor any later output. Things of one velocity keep their distance.
    fn is_clear_after(&self, cycles: u64, loose: &[Track], runner: &PatternRunner<'_>) -> bool {
        const TRACK_TESTS_PER_WORK_UNIT: u64 = 32;
        let mut oldest: Vec<Track> = loose
            .iter()
            .map(|&track| self.after(track, cycles))
            .collect();
        let mut others = self.all_after(cycles);
        others.extend(&oldest);
        oldest.extend(self.output_of(0, cycles));
        let newest: Vec<Track> = self.output_of(cycles - 1, cycles).collect();

        oldest.iter().all(|&old| {
            runner.add_work(others.len() as u64 / TRACK_TESTS_PER_WORK_UNIT);
            let is_other_speed = |other: &&Track| other.velocity() != old.velocity();
            let meets = |&other: &Track| old.may_meet(other);
            let meets_stream = |&first: &Track| old.may_meet_stream(first, self.step.velocity());
            !others.iter().filter(is_other_speed).any(meets)
                && !newest.iter().filter(is_other_speed).any(meets_stream)
        })
    }
}
