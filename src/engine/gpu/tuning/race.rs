//! Finds the fastest shape by timing the candidates on the board itself.

use super::candidates::Candidates;
use crate::engine::gpu::step::{Mode, Outcome, Shape, Stepper};
use crate::engine::gpu::storage::Textures;
use crate::life::{ErrorKind, Progress, Result, Rule, format_rate};
use std::sync::Arc;
use std::time::{Duration, Instant};

const TRIAL: Duration = Duration::from_millis(40);
/// So many of the fastest families are tried again with other heights of strip.
const FINALISTS: usize = 2;

/// A race takes seconds, so it waits for a run of at least this many cell updates.
const LONG_RUN: f64 = 5e13;
const LONG_SOFTWARE_RUN: f64 = 1e12;
/// A race times whole passes, which on a slow adapter rules out a board of more cells than this.
const MOST_SOFTWARE_CELLS: f64 = 3e8;

/// Whether a run of so many generations would repay a race.
pub fn is_worth_racing(textures: &Textures, generations: u64) -> bool {
    let cells = textures.layout.size.area() as f64;
    let cell_updates = cells * generations as f64;
    if textures.gpu.is_software() {
        cell_updates >= LONG_SOFTWARE_RUN && cells <= MOST_SOFTWARE_CELLS
    } else {
        cell_updates >= LONG_RUN
    }
}

/// Gives each shape that was timed with its cell updates a second, fastest first. It writes over the
/// back side, and leaves the front as it was.
pub fn race(
    textures: &Arc<Textures>,
    rule: Rule,
    slice: Duration,
    progress: &Progress,
) -> Result<Vec<(Shape, f64)>> {
    let candidates = Candidates::new(&textures.gpu, &textures.layout);
    let mut race = Race {
        textures,
        rule,
        slice,
        progress,
        results: Vec::new(),
    };
    race.heat(candidates.one_of_each_family())?;
    let finalists = race.results.iter().take(FINALISTS);
    let variations = finalists.flat_map(|&(shape, _)| candidates.other_heights_of(shape));
    race.heat(variations.collect())?;
    Ok(race.results)
}

struct Race<'a> {
    textures: &'a Arc<Textures>,
    rule: Rule,
    slice: Duration,
    progress: &'a Progress,
    /// Fastest first, between heats.
    results: Vec<(Shape, f64)>,
}

impl Race<'_> {
    /// Times those of the shapes that have not been timed yet.
    fn heat(&mut self, shapes: Vec<Shape>) -> Result<()> {
        for shape in shapes {
            self.progress.check()?;
            if self.results.iter().any(|&(timed, _)| timed == shape) {
                continue;
            }
            match self.time(shape) {
                Ok(rate) => {
                    log::debug!("the kernel {shape} makes {} updates/s", format_rate(rate));
                    self.results.push((shape, rate));
                }
                // A shape that this driver cannot compile just loses.
                Err(error) if error.kind() == ErrorKind::Device => {
                    log::info!("the kernel {shape} is out of the race: {error}");
                }
                Err(error) => return Err(error),
            }
        }
        self.results
            .sort_by(|(_, rate), (_, other_rate)| other_rate.total_cmp(rate));
        Ok(())
    }

    fn time(&self, shape: Shape) -> Result<f64> {
        let mut stepper = Stepper::new(self.textures, self.rule, shape, Mode::Normal, self.slice)?;
        time_stepper(&mut stepper, self.textures, TRIAL, self.progress)
    }
}

/// Cell updates a second of a stepper, with nothing asleep. It doubles the passes until they take
/// as long as `trial`. The board is left as it was.
pub fn time_stepper(
    stepper: &mut Stepper,
    textures: &Textures,
    trial: Duration,
    progress: &Progress,
) -> Result<f64> {
    let generations = stepper.shape().generations;
    stepper.compile_for(generations.into())?;
    let updates_in_pass = textures.layout.size.area() as f64 * f64::from(generations);
    let mut passes = 1;
    loop {
        let start = Instant::now();
        stepper.run(generations, passes, Outcome::Scratch, progress)?;
        stepper.finish()?;
        let taken = start.elapsed();
        if taken >= trial {
            return Ok(updates_in_pass * passes as f64 / taken.as_secs_f64());
        }
        passes *= 2;
    }
}
