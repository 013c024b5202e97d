//! Checks an engine against another, its *partner*, as both run the same board.
//!
//! A `Verdict` makes one check at a time and keeps the results. `compare` makes all the checks of a
//! batch run. The window makes one in each turn of its loop.

use super::difference::{Difference, difference};
use super::light_cone::Sampler;
use crate::engine::{Board, EngineKind, may_take_gpu};
use crate::host::{Duration, Instant};
use crate::life::{Pattern, Progress, Rect, Result};
use crate::timeline::Timeline;
use std::ops::Range;

/// The generations between the checks of a batch run, over and over. Checking after each one would
/// try only the GPU's one-generation kernel; these try every kernel, and every change of kernel.
const INTERVALS: [u64; 8] = [1, 2, 4, 8, 16, 32, 16, 17];
/// About what the sparse engine gets through in some seconds, in tiles times generations.
const MOST_SPARSE_WORK: u128 = 300_000;
/// A shorter run counts as this long, so that a board can be too big by its size alone.
const FEWEST_COUNTED_GENERATIONS: u64 = 100;
/// The sparse engine keeps up with a playing board of this many live cells.
const MOST_SPARSE_POPULATION: u128 = 100_000;

/// What a board is checked against.
pub enum Partner<B> {
    /// Another engine steps the whole board. A batch run holds that as a `Timeline`, so that it can
    /// go back. The window holds a bare `Board`, which it can copy again.
    Whole(B),
    /// The sparse engine steps this many windows, which are cut afresh for each check.
    Windows(usize),
}

impl<B> Partner<B> {
    pub fn as_mut(&mut self) -> Partner<&mut B> {
        match self {
            Self::Whole(board) => Partner::Whole(board),
            Self::Windows(count) => Partner::Windows(*count),
        }
    }

    pub fn whole(&mut self) -> Option<&mut B> {
        match self {
            Self::Whole(board) => Some(board),
            Self::Windows(_) => None,
        }
    }
}

/// What a partner has to keep up with.
#[derive(Clone, Copy)]
pub enum ComparedRun<'a> {
    Batch {
        pattern: &'a Pattern,
        generations: u64,
    },
    /// A board that plays in the window for as long as the user likes.
    Playing { board: &'a Board, population: u128 },
}

impl ComparedRun<'_> {
    /// The engine to check `own` against, which is never `own` itself. The sparse engine is the
    /// reference, so it comes first where it is quick enough, and is also the last resort.
    pub fn partner_for(self, own: EngineKind) -> EngineKind {
        use EngineKind::{Gpu, Hashlife, Sparse, Tiles};
        [Sparse, Tiles, Gpu, Hashlife]
            .into_iter()
            .find(|&engine| engine != own && self.suits(engine))
            .unwrap_or(Sparse)
    }

    fn suits(self, engine: EngineKind) -> bool {
        match (engine, self) {
            (EngineKind::Tiles, _) => true,
            (
                EngineKind::Sparse,
                Self::Batch {
                    pattern,
                    generations,
                },
            ) => {
                let generations = generations.max(FEWEST_COUNTED_GENERATIONS);
                let work = pattern
                    .cells
                    .tile_count()
                    .saturating_mul(pattern.rule.range().pow(2).into());
                work.saturating_mul(generations.into()) <= MOST_SPARSE_WORK
            }
            // `auto` may have moved the board off the GPU, which the user has come to check.
            (EngineKind::Gpu, Self::Playing { board, .. }) => {
                let setup = board.setup();
                setup.engine == EngineKind::Auto
                    && engine.supports(board.rule(), board.topology())
                    && may_take_gpu(board.rule(), setup)
            }
            (EngineKind::Hashlife, Self::Playing { board, population }) => {
                population >= MOST_SPARSE_POPULATION
                    && engine.supports(board.rule(), board.topology())
            }
            _ => false,
        }
    }
}

/// How a comparison stands.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// Where the comparison began.
    first_generation: u64,
    /// The generation of the last check.
    pub generation: u64,
    pub own: EngineFigures,
    pub partner: EngineFigures,
    /// What the last check found.
    pub difference: Difference,
    /// The parts that the last check looked at, if it did not look at every cell.
    pub windows: Vec<Rect>,
    /// The first generation at which a check found a difference.
    pub first_difference: Option<u64>,
    /// The first difference is one that the user asked for.
    pub was_made_to_differ: bool,
    pub checks: u64,
    /// The sum over all checks.
    pub cells_compared: u128,
    /// The last checks, oldest first.
    pub recent: Vec<Check>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct EngineFigures {
    pub engine: EngineKind,
    /// None until the board is counted, and for a partner that has only windows.
    pub population: Option<u128>,
    /// The time spent stepping, without that spent compiling kernels.
    pub stepping: Duration,
    pub generations_per_second: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Check {
    pub generation: u64,
    pub was_equal: bool,
}

impl Verdict {
    pub const MOST_RECENT: usize = 120;

    /// Before any check.
    pub fn new(own: &Board) -> Self {
        let mut verdict = Self {
            first_generation: own.generation(),
            generation: own.generation(),
            ..Self::default()
        };
        verdict.own.engine = own.kind();
        verdict.partner.engine = EngineKind::Sparse;
        verdict
    }

    /// Whether the last check found no difference.
    pub fn is_equal(&self) -> bool {
        self.difference.count == 0
    }

    /// Whether every cell is checked, and not only windows. The boards must have been counted.
    pub fn is_whole(&self) -> bool {
        self.partner.population.is_some()
    }

    /// Steps both sides to a generation, and compares them there. A failure is left to the caller,
    /// and may leave the two at different generations.
    pub fn check_at(
        &mut self,
        generation: u64,
        own: &mut Timeline,
        partner: Partner<&mut Board>,
        progress: &Progress,
    ) -> Result<()> {
        match partner {
            Partner::Whole(partner) => {
                self.step_own(own, generation, progress)?;
                self.step_partner(partner, generation, progress)?;
                self.check_every_cell(own.board(), partner, progress)
            }
            Partner::Windows(count) => {
                let interval = generation - own.generation();
                let mut sampler = Sampler::cut(own.board(), count, interval)?;
                self.step_own(own, generation, progress)?;
                let start = Instant::now();
                let found = sampler.check(own.board())?;
                self.partner.stepping += start.elapsed();
                self.windows = sampler.windows();
                self.record(own.board(), found);
                Ok(())
            }
        }
    }

    fn step_own(&mut self, own: &mut Timeline, target: u64, progress: &Progress) -> Result<()> {
        let ahead = target.saturating_sub(own.generation());
        own.board().prepare(ahead)?;
        let start = Instant::now();
        own.step_to(target, progress)?;
        self.own.stepping += start.elapsed();
        Ok(())
    }

    fn step_partner(
        &mut self,
        partner: &mut Board,
        target: u64,
        progress: &Progress,
    ) -> Result<()> {
        let ahead = target - partner.generation();
        partner.prepare(ahead)?;
        let start = Instant::now();
        partner.advance(ahead, progress)?;
        self.partner.stepping += start.elapsed();
        Ok(())
    }

    /// Compares two boards that are at the same generation.
    pub fn check_every_cell(
        &mut self,
        own: &mut Board,
        partner: &mut Board,
        progress: &Progress,
    ) -> Result<()> {
        debug_assert_eq!(own.generation(), partner.generation());
        let found = difference(own, partner, progress)?;
        self.partner.engine = partner.kind();
        self.record(own, found);
        Ok(())
    }

    fn record(&mut self, own: &Board, found: Difference) {
        self.generation = own.generation();
        self.own.engine = own.kind();
        self.cells_compared = self.cells_compared.saturating_add(found.cells_compared);
        self.difference = found;

        let check = Check {
            generation: self.generation,
            was_equal: self.is_equal(),
        };
        match self.recent.last_mut() {
            // An edit has had one generation checked again.
            Some(last) if last.generation == check.generation => *last = check,
            _ => {
                self.recent.push(check);
                self.checks += 1;
            }
        }
        if self.recent.len() > Self::MOST_RECENT {
            self.recent.remove(0);
        }
        if !check.was_equal {
            let earlier = self.first_difference.unwrap_or(u64::MAX);
            self.first_difference = Some(earlier.min(check.generation));
        }

        let generations = (self.generation - self.first_generation) as f64;
        for figures in [&mut self.own, &mut self.partner] {
            let seconds = figures.stepping.as_secs_f64().max(1e-9);
            figures.generations_per_second = generations / seconds;
        }
    }
}

/// Runs both sides to `target`, checking all along, and recovers from what failures it can.
///
/// `every` is the interval between checks, if it is not to vary. `on_step` hears of each generation
/// found equal. The run stops at the first generation that differs. Both sides are left at the
/// verdict's generation, and counted. The partner's recipe must have no edits ahead.
pub fn compare(
    own: &mut Timeline,
    partner: Partner<&mut Timeline>,
    target: u64,
    every: Option<u64>,
    progress: &Progress,
    on_step: &mut dyn FnMut(u64),
) -> Result<Verdict> {
    let mut run = BatchComparison {
        verdict: Verdict::new(own.board()),
        own,
        partner,
        progress,
    };
    let window_life = Sampler::longest_life(run.own.board().rule());
    let intervals = match (&run.partner, every) {
        (Partner::Whole(_), None) => INTERVALS.to_vec(),
        (Partner::Whole(_), Some(every)) => vec![every],
        (Partner::Windows(_), _) => vec![every.unwrap_or(u64::MAX).min(window_life)],
    };
    // A whole partner is also checked at the start. Windows that have just been cut cannot differ.
    let check_at_start = run.partner.whole().map(|_| 0);
    let mut generation = run.own.generation();
    let mut first_unchecked = generation;
    for interval in check_at_start
        .into_iter()
        .chain(intervals.into_iter().cycle())
    {
        generation = generation.saturating_add(interval).min(target);
        run.check_at(generation)?;
        if !run.verdict.is_equal() {
            run.find_first_difference(first_unchecked..generation)?;
            break;
        }
        on_step(generation);
        if generation >= target {
            break;
        }
        first_unchecked = generation + 1;
    }
    run.into_counted_verdict()
}

struct BatchComparison<'a> {
    own: &'a mut Timeline,
    partner: Partner<&'a mut Timeline>,
    verdict: Verdict,
    progress: &'a Progress,
}

impl BatchComparison<'_> {
    /// Checks any generation. If either board is lost meanwhile, it is rebuilt and the check is
    /// made again.
    fn check_at(&mut self, generation: u64) -> Result<()> {
        let verdict = &mut self.verdict;
        let progress = self.progress;
        match &mut self.partner {
            Partner::Whole(partner) => {
                // Only its timeline can take the partner's board back.
                if generation < partner.generation() {
                    partner.seek(generation, progress)?;
                }
                self.own.with_recovery(progress, |own| {
                    partner.with_board(progress, |partner| {
                        verdict.check_at(generation, own, Partner::Whole(partner), progress)
                    })
                })
            }
            Partner::Windows(count) => self.own.with_recovery(progress, |own| {
                verdict.check_at(generation, own, Partner::Windows(*count), progress)
            }),
        }
    }

    /// Goes back over the generations that were skipped before a difference, one at a time. A fault
    /// that shows only in long steps is not met that way, and so stays where it was found. So does
    /// a difference in windows, since those of another check would lie elsewhere.
    fn find_first_difference(&mut self, skipped: Range<u64>) -> Result<()> {
        if self.partner.whole().is_none() {
            return Ok(());
        }
        let found = self.verdict.clone();
        for generation in skipped {
            self.check_at(generation)?;
            if !self.verdict.is_equal() {
                return Ok(());
            }
        }
        self.own.seek(found.generation, self.progress)?;
        if let Some(partner) = self.partner.whole() {
            partner.seek(found.generation, self.progress)?;
        }
        self.verdict = found;
        Ok(())
    }

    fn into_counted_verdict(mut self) -> Result<Verdict> {
        count(self.own, &mut self.verdict.own)?;
        if let Some(partner) = self.partner.whole() {
            count(partner, &mut self.verdict.partner)?;
        }
        Ok(self.verdict)
    }
}

fn count(timeline: &mut Timeline, figures: &mut EngineFigures) -> Result<()> {
    let count = timeline.with_board(&Progress::default(), |board| board.count())?;
    figures.population = Some(count.population);
    figures.engine = timeline.engine();
    Ok(())
}
