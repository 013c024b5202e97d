//! Two engines run side by side on the same board, and compared as they go.

use super::difference::{Difference, difference};
use super::light_cone::Sampler;
use crate::host::{Duration, Instant};
use crate::life::{Progress, Result};
use crate::timeline::Timeline;
use std::ops::Range;

/// The generations between checks, over and over. Checking after each one would try only the GPU's
/// one-generation kernel; these try every kernel, and every change from one to another.
const INTERVALS: [u64; 8] = [1, 2, 4, 8, 16, 32, 16, 17];

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// The last generation compared, or the first that differs.
    pub generation: u64,
    pub checks: u64,
    /// That of the last check, but `cells_compared` is summed over all of them.
    pub difference: Difference,
    /// The time that each engine has spent stepping.
    pub stepping: [Duration; 2],
}

impl Comparison {
    fn is_equal(&self) -> bool {
        self.difference.count == 0
    }

    /// Brings both runs to a generation, and records how they differ there.
    fn check(
        &mut self,
        runs: &mut [&mut Timeline; 2],
        generation: u64,
        progress: &Progress,
    ) -> Result<()> {
        for (run, stepping) in runs.iter_mut().zip(&mut self.stepping) {
            *stepping += run.timed_seek(generation, progress)?;
        }
        let [first, second] = runs;
        let found = first.with_recovery(progress, |first| {
            second.with_recovery(progress, |second| {
                difference(first.board(), second.board(), progress)
            })
        })?;
        self.record(generation, found);
        Ok(())
    }

    fn record(&mut self, generation: u64, mut found: Difference) {
        let before = self.difference.cells_compared;
        found.cells_compared = found.cells_compared.saturating_add(before);
        self.difference = found;
        self.generation = generation;
        self.checks += 1;
    }
}

/// Runs both to `target`, checking all along. `on_step` hears of each generation found equal.
/// Afterwards both runs are at the generation that the result names.
pub fn compare(
    mut runs: [&mut Timeline; 2],
    target: u64,
    every: Option<u64>,
    progress: &Progress,
    on_step: &mut dyn FnMut(u64),
) -> Result<Comparison> {
    let mut comparison = Comparison::default();
    let mut generation = runs[0].board().generation();
    let mut first_unchecked = generation;
    for usual_interval in INTERVALS.into_iter().cycle() {
        comparison.check(&mut runs, generation, progress)?;
        if !comparison.is_equal() {
            let skipped = first_unchecked..generation;
            return find_first_difference(&mut runs, comparison, skipped, progress);
        }
        on_step(generation);
        if generation >= target {
            break;
        }
        first_unchecked = generation + 1;
        let interval = every.unwrap_or(usual_interval);
        generation = generation.saturating_add(interval).min(target);
    }
    Ok(comparison)
}

/// Goes back over the generations that were skipped before a difference, one at a time. A fault
/// that shows only in long steps is not met that way, and so stays where it was found.
fn find_first_difference(
    runs: &mut [&mut Timeline; 2],
    found: Comparison,
    skipped: Range<u64>,
    progress: &Progress,
) -> Result<Comparison> {
    let mut earlier = found.clone();
    for generation in skipped {
        earlier.check(runs, generation, progress)?;
        if !earlier.is_equal() {
            return Ok(earlier);
        }
    }
    for run in runs {
        run.seek(found.generation, progress)?;
    }
    Ok(found)
}

/// As `compare`, but against the sparse engine, in so many windows that are cut afresh for each
/// check.
pub fn compare_windows(
    run: &mut Timeline,
    windows: usize,
    target: u64,
    every: Option<u64>,
    progress: &Progress,
    on_step: &mut dyn FnMut(u64),
) -> Result<Comparison> {
    let longest_interval = every.unwrap_or(u64::MAX).min(Sampler::GENERATIONS);
    let mut comparison = Comparison::default();
    loop {
        let now = run.board().generation();
        let interval = longest_interval.min(target - now);
        let next = now + interval;
        let mut sampler =
            run.with_board(progress, |board| Sampler::cut(board, windows, interval))?;

        let [run_time, reference_time] = &mut comparison.stepping;
        *run_time += run.timed_seek(next, progress)?;
        let start = Instant::now();
        let found = run.with_board(progress, |board| sampler.check(board))?;
        *reference_time += start.elapsed();

        on_step(next);
        comparison.record(next, found);
        if !comparison.is_equal() || next == target {
            return Ok(comparison);
        }
    }
}
