//! A *race* finds the fastest shape, by timing the candidates on the board itself.

use super::candidates::Candidates;
use crate::engine::gpu::activity::BlockActivity;
use crate::engine::gpu::step::{Kernel, ListPolicy, Method, Shape, StepShaders, Stepper};
use crate::engine::gpu::storage::Textures;
use crate::host::{Duration, Instant};
use crate::life::{ErrorKind, Progress, Result, Rule, format_rate};
use std::collections::VecDeque;
use std::sync::Arc;

const TRIAL: Duration = Duration::from_millis(40);
/// So many of the fastest unrollings are tried again with other heights of strip.
const FINALISTS: usize = 2;

/// Makes a stepper of any shape for one board.
#[derive(Clone)]
pub struct StepperFactory {
    pub textures: Arc<Textures>,
    pub rule: Rule,
    /// How long a submission should take.
    pub slice: Duration,
    pub policy: ListPolicy,
    /// The board is being drawn, by a device that does nothing else while it compiles.
    pub frames_wait_for_kernels: bool,
}

impl StepperFactory {
    pub fn candidates(&self) -> Candidates {
        Candidates::new(self.textures.gpu.profile, &self.textures.layout, self.rule)
    }

    fn kernel(&self, shape: Shape) -> Kernel {
        let shape = shape.with_passes_up_to(self.textures.layout.longest_pass(self.rule));
        Kernel::new(Method::dense(shape), self.rule, self.textures.gpu.profile)
    }

    /// The dense shaders of a shape. None has been compiled yet.
    pub fn shaders(&self, shape: Shape) -> StepShaders {
        StepShaders::new(&self.textures, self.kernel(shape))
    }

    pub fn stepper(&self, shape: Shape) -> Result<Stepper> {
        self.stepper_of(self.kernel(shape))
    }

    pub fn stepper_of(&self, dense: Kernel) -> Result<Stepper> {
        let listed = self
            .candidates()
            .listed_with(dense.method.shape, self.frames_wait_for_kernels);
        Stepper::new(&self.textures, dense, &listed, self.slice, self.policy)
    }
}

/// Cell updates a second of a method's passes over every block, which write over the back side.
pub fn scratch_rate(
    stepper: &mut Stepper,
    activity: &mut BlockActivity,
    method: Method,
    trial: Duration,
    progress: &Progress,
) -> Result<f64> {
    let cells = activity.textures().layout.size.area() as f64;
    let mut run = |passes| stepper.run_scratch(activity, method, passes, progress);
    // This compiles the kernel, and gives the stepper a time to size its submissions by.
    run(1)?;
    Ok(cells * f64::from(method.shape.generations) * runs_a_second(trial, run)?)
}

/// Doubles the number of times that `repeat` is to do its work, until that takes as long as
/// `trial`.
pub fn runs_a_second(trial: Duration, mut repeat: impl FnMut(u64) -> Result<()>) -> Result<f64> {
    let mut runs = 1;
    loop {
        let start = Instant::now();
        repeat(runs)?;
        let taken = start.elapsed();
        if taken >= trial {
            return Ok(runs as f64 / taken.as_secs_f64());
        }
        runs *= 2;
    }
}

/// The shapes that are still to be timed, and the rates of the others. The first round has the
/// board's own shape at other heights of strip, which need no compiling, and then one shape of each
/// unrolling. The second has the fastest unrollings at other heights.
pub struct KernelRace {
    candidates: Candidates,
    waiting: VecDeque<Shape>,
    is_in_second_round: bool,
    /// Each shape with its cell updates a second, fastest first.
    pub results: Vec<(Shape, f64)>,
}

impl KernelRace {
    pub fn new(candidates: Candidates, first: Shape) -> Self {
        let mut waiting = VecDeque::from([first]);
        // On a CPU the number of threads is known, and so is the best height.
        if !candidates.is_software() {
            waiting.extend(candidates.other_heights_of(first));
        }
        waiting.extend(candidates.one_of_each_unrolling());
        Self {
            waiting,
            candidates,
            is_in_second_round: false,
            results: Vec::new(),
        }
    }

    /// None when the race is over. Each shape must be recorded before the next is asked for.
    pub fn next_shape(&mut self) -> Option<Shape> {
        if self.waiting.is_empty() && !self.is_in_second_round {
            self.is_in_second_round = true;
            let mut finalists: Vec<Shape> = Vec::new();
            for &(shape, _) in &self.results {
                if !finalists.iter().any(|other| other.has_kernel_of(shape)) {
                    finalists.push(shape);
                }
            }
            for finalist in finalists.into_iter().take(FINALISTS) {
                self.waiting
                    .extend(self.candidates.other_heights_of(finalist));
            }
        }
        let is_new = |shape: &Shape| self.results.iter().all(|(timed, _)| timed != shape);
        std::iter::from_fn(|| self.waiting.pop_front()).find(is_new)
    }

    /// Takes a shape's cell updates a second, or why it has none.
    pub fn record(&mut self, shape: Shape, rate: Result<f64>) -> Result<()> {
        match rate {
            Ok(rate) => {
                log::debug!("the kernel {shape} makes {} updates/s", format_rate(rate));
                let place = self.results.partition_point(|&(_, other)| other >= rate);
                self.results.insert(place, (shape, rate));
            }
            // A shape that this driver cannot compile, gets wrong or has no room for just loses.
            Err(error) if matches!(error.kind(), ErrorKind::Device | ErrorKind::TooLarge) => {
                log::info!("the kernel {shape} is out of the race: {error}");
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// A whole race at once. It writes over the back side, and leaves the front as it was.
pub fn race(
    factory: &StepperFactory,
    activity: &mut BlockActivity,
    progress: &Progress,
) -> Result<Vec<(Shape, f64)>> {
    let candidates = factory.candidates();
    let mut race = KernelRace::new(candidates, candidates.likeliest());
    while let Some(shape) = race.next_shape() {
        progress.check()?;
        let mut stepper = factory.stepper(shape)?;
        let method = stepper.dense_shaders().kernel.method;
        race.record(
            shape,
            scratch_rate(&mut stepper, activity, method, TRIAL, progress),
        )?;
    }
    Ok(race.results)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::device::{AdapterClass, Profile};
    use crate::engine::gpu::step::Variant;
    use crate::engine::gpu::storage::BoardLayout;
    use crate::life::Error;

    #[test]
    fn the_fastest_unrolling_that_works_wins_at_its_best_height() {
        let layout = BoardLayout::of_torus(65536, 65536, 32768);
        let candidates =
            Candidates::new(Profile::of_class(AdapterClass::Large), &layout, Rule::LIFE);
        let mut race = KernelRace::new(candidates, candidates.likeliest());
        while let Some(shape) = race.next_shape() {
            let rate = match shape.variant {
                Variant::Subgroup => Err(Error::new(ErrorKind::Device, "wrong cells")),
                Variant::Plain => Ok(f64::from(1000 * shape.generations + shape.strip_rows)),
                Variant::Patch => Ok(1.0),
            };
            race.record(shape, rate).unwrap();
        }
        let (winner, _) = race.results[0];
        assert_eq!(winner.to_string(), "plain,6,2,1024");
    }
}
