//! Two engines on the same board, compared cell for cell.

use super::{Run, Sampler};
use crate::engine::Board;
use crate::life::{Cell, Ink, Progress, Rect, Result, TileMap};
use std::time::{Duration, Instant};

/// The generations between checks, over and over. Checking after each one would try only the GPU's
/// one-generation kernel; these try every kernel, and every change from one to another.
const INTERVALS: [u64; 8] = [1, 2, 4, 8, 16, 32, 16, 17];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Difference {
    pub cells_compared: u128,
    pub count: u64,
    /// The first cells that differ, up to `Difference::LISTED`.
    pub cells: Vec<Cell>,
}

impl Difference {
    pub const LISTED: usize = 20_000;

    pub(super) fn add(&mut self, differing: &TileMap, compared: u128) {
        self.cells_compared += compared;
        self.count += differing.population();
        self.cells
            .extend(differing.cells().take(Self::LISTED - self.cells.len()));
    }
}

/// Compares every cell, a stripe at a time so that a huge board is never whole in memory.
pub fn difference(
    first: &mut Board,
    second: &mut Board,
    progress: &Progress,
) -> Result<Difference> {
    const STRIPE_CELLS: i64 = 1 << 26;
    let mut found = Difference::default();
    let (area, rows) = match first.topology().size() {
        Some(size) => (
            size.centred(),
            (STRIPE_CELLS / i64::from(size.width())).max(64),
        ),
        None => match Rect::around(
            [first.count()?.bounds, second.count()?.bounds]
                .into_iter()
                .flatten(),
        ) {
            Some(bounds) => (bounds, bounds.height()),
            None => return Ok(found),
        },
    };
    for top in (area.top..area.bottom).step_by(rows as usize) {
        progress.check()?;
        let stripe = Rect {
            top,
            bottom: area.bottom.min(top + rows),
            ..area
        };
        let mut differing = first.cells_in(stripe)?;
        differing.paint(&second.cells_in(stripe)?, Ink::Flip);
        found.add(&differing, stripe.area());
    }
    Ok(found)
}

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// The last generation compared, or the first that differs.
    pub generation: u64,
    pub checks: u64,
    /// `cells_compared` is summed over all checks.
    pub difference: Difference,
    pub stepping: [Duration; 2],
}

impl Comparison {
    fn check(
        &mut self,
        runs: &mut [&mut dyn Run; 2],
        generation: u64,
        progress: &Progress,
    ) -> Result<bool> {
        for (run, stepping) in runs.iter_mut().zip(&mut self.stepping) {
            *stepping += timed_seek(*run, generation, progress)?;
        }
        let [first, second] = runs;
        Ok(self.note(
            generation,
            difference(first.board(), second.board(), progress)?,
        ))
    }

    /// Says whether the two were equal.
    fn note(&mut self, generation: u64, found: Difference) -> bool {
        self.difference = Difference {
            cells_compared: self.difference.cells_compared + found.cells_compared,
            ..found
        };
        (self.generation, self.checks) = (generation, self.checks + 1);
        self.difference.count == 0
    }
}

/// The time of the stepping alone, without compiling and tuning.
pub fn timed_seek(run: &mut dyn Run, generation: u64, progress: &Progress) -> Result<Duration> {
    let ahead = generation.saturating_sub(run.board().generation());
    run.board().prepare(ahead, progress)?;
    let start = Instant::now();
    run.seek(generation, progress).map(|()| start.elapsed())
}

/// Runs both to `target`, checking all along. `on_step` hears of each generation found equal.
pub fn compare(
    mut runs: [&mut dyn Run; 2],
    target: u64,
    every: Option<u64>,
    progress: &Progress,
    on_step: &mut dyn FnMut(u64),
) -> Result<Comparison> {
    let (mut comparison, mut intervals) = (Comparison::default(), INTERVALS.iter().cycle());
    let (mut next, mut last_equal) = (runs[0].board().generation(), None);
    while comparison.check(&mut runs, next, progress)? {
        on_step(next);
        if next >= target {
            return Ok(comparison);
        }
        last_equal = Some(next);
        next = next
            .saturating_add(every.or(intervals.next().copied()).unwrap_or(1))
            .min(target);
    }
    // Go back and step singly. A fault that shows only in long steps stays where it was found.
    let Some(last_equal) = last_equal else {
        return Ok(comparison);
    };
    let mut closer = comparison.clone();
    for generation in last_equal + 1..next {
        if !closer.check(&mut runs, generation, progress)? {
            return Ok(closer);
        }
    }
    runs.iter_mut()
        .try_for_each(|run| run.seek(next, progress))?;
    Ok(comparison)
}

/// As `compare`, but against the sparse engine, in so many windows that are cut afresh for each check.
pub fn compare_windows(
    run: &mut dyn Run,
    windows: usize,
    target: u64,
    every: Option<u64>,
    progress: &Progress,
    on_step: &mut dyn FnMut(u64),
) -> Result<Comparison> {
    let mut comparison = Comparison::default();
    loop {
        let now = run.board().generation();
        let next = now
            + (target - now)
                .min(every.unwrap_or(u64::MAX))
                .min(Sampler::GENERATIONS);
        let sampler = Sampler::cut(run.board(), windows, next - now)?;
        comparison.stepping[0] += timed_seek(run, next, progress)?;
        let start = Instant::now();
        let found = sampler.check(run.board())?;
        comparison.stepping[1] += start.elapsed();
        on_step(next);
        if !comparison.note(next, found) || next == target {
            return Ok(comparison);
        }
    }
}
