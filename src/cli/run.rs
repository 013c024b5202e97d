//! `lifeboard run`: advance a board, report on it, and write it out.

use super::board_options::{BoardOptions, Distance, Seeds, parse_positive, with_seed};
use super::console::Console;
use super::products::Products;
use super::report::{Report, Style};
use crate::analysis::{Repeat, Run, find_repeat};
use crate::document::{Recipe, Timeline};
use crate::formats::{self, Format};
use crate::life::{Error, ErrorKind, Progress, Rect, Result, Topology, parse_count};
use crate::render::{Animation, Palette};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// An animation has at most about this many frames, unless --every says otherwise.
const USUAL_FRAMES: u64 = 200;

#[derive(Clone, Default, clap::Args)]
#[command(after_help = "\
Examples:
  lifeboard run acorn --gens 5206
  lifeboard run --size 4096 --soup 35% --seed 1 --gens 1e4 --every 1000 --csv
  lifeboard run --size 256 --seeds 1..100 --until-stable --json
  lifeboard run old.lif --gens 0 -o new.rle
  lifeboard run gosper-glider-gun --gens 120 -o gun.gif")]
pub struct Options {
    #[command(flatten)]
    board: BoardOptions,
    #[command(flatten)]
    distance: Distance,
    /// Report every N generations; for a .gif, the generations between frames
    #[arg(long, value_parser = parse_positive, value_name = "N")]
    every: Option<u64>,
    /// Stop when the board repeats, and report since when and with what period
    #[arg(long)]
    until_stable: bool,
    /// Run one soup for each seed from A to B, both included
    #[arg(long, value_name = "A..B", conflicts_with_all = ["seed", "pattern", "output", "checkpoint"])]
    seeds: Option<Seeds>,
    #[command(flatten)]
    products: Products,
    /// Save a .lifeboard snapshot at intervals, on Ctrl+C and at the end
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The seconds between checkpoints [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = parse_count, requires = "checkpoint")]
    checkpoint_every: Option<u64>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print comma-separated values, after a line of headings
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl Options {
    pub fn for_generations(board: BoardOptions, generations: u64) -> Self {
        Self {
            board,
            distance: Distance {
                gens: Some(generations),
                to: None,
            },
            ..Self::default()
        }
    }

    fn style(&self) -> Style {
        match (self.json, self.csv) {
            (true, _) => Style::Json,
            (_, true) => Style::Csv,
            _ => Style::Plain,
        }
    }
}

pub fn run(options: &Options, console: &Console) -> Result<()> {
    let mut began = Instant::now();
    if !options.until_stable {
        options.distance.require()?;
    }
    options.products.check()?;
    if let Some(path) = &options.checkpoint {
        formats::check_writable(path)?;
        if Format::of(path).is_ok_and(|(format, _)| format != Format::Snapshot) {
            return Err(
                Error::invalid("a checkpoint is a snapshot; end its name in .lifeboard")
                    .at(path.display()),
            );
        }
    }
    console
        .output_is_taken
        .store(options.products.uses_standard_output(), Relaxed);
    let setup = options.board.machine.setup()?;
    let origin = options
        .board
        .for_seeds(options.seeds)
        .pattern(&setup, console)?;
    let target = options.distance.target(origin.generation)?;
    if !options.distance.is_given() && origin.topology == Topology::Plane {
        console.notice("an unbounded board never repeats once a spaceship has left; --gens sets a limit, and `identify` tells when a pattern settles");
    }
    console.catch_interrupts();

    console.show_progress("loading", &console.progress);
    let snapshot_budget = if options.until_stable {
        setup.budget.limit() / 4
    } else {
        0
    };
    let mut timeline = Timeline::new(origin.clone(), &setup, snapshot_budget, &console.progress)?;
    if options.csv {
        console.print(Report::CSV_HEADINGS)?;
    }
    let mut later_seeds = Seeds::after_first(options.seeds);
    loop {
        timeline.board().prepare(
            if options.distance.is_given() {
                target - origin.generation
            } else {
                240
            },
            &console.progress,
        )?;
        let clock = Instant::now();
        Runner {
            options,
            console,
            timeline: &mut timeline,
            setup_time: began.elapsed(),
            stepping: Duration::ZERO,
            last_checkpoint: clock,
            repeat: None,
        }
        .run(target)?;
        let Some(seed) = later_seeds.next() else {
            return Ok(());
        };
        began = Instant::now();
        timeline.restore_nearest(&Recipe::new(with_seed(&origin, seed)), 0, &console.progress)?;
    }
}

/// One board's run.
struct Runner<'a> {
    options: &'a Options,
    console: &'a Console,
    timeline: &'a mut Timeline,
    setup_time: Duration,
    stepping: Duration,
    last_checkpoint: Instant,
    repeat: Option<Repeat>,
}

impl Runner<'_> {
    fn run(&mut self, target: u64) -> Result<()> {
        let outcome =
            self.find_end(target)
                .and_then(|end| match self.options.products.animation_path() {
                    Some(path) => {
                        // An animation that is interrupted is kept as far as it got.
                        let mut outcome = Ok(());
                        formats::replace_file(path, |file| {
                            self.animate(end, file).map(|ended| outcome = ended)
                        })
                        .and(outcome)
                    }
                    None => self.advance_in_stages(end, self.options.every, &mut |_| Ok(())),
                });
        // These leave the board whole at the generation reached, so it is still reported and written.
        let stopped = outcome.as_ref().err().map(Error::kind);
        if stopped.is_some_and(|kind| !matches!(kind, ErrorKind::Cancelled | ErrorKind::TooLarge)) {
            return outcome;
        }
        let reported = self.report(true);
        self.checkpoint()?;
        self.options.products.write(self.timeline, self.console)?;
        outcome
            .map_err(|error| {
                error.at(format_args!(
                    "stopped at generation {}",
                    self.timeline.generation()
                ))
            })
            .and(reported)
    }

    /// The generation to stop at: `target`, or the first that repeats an earlier one.
    fn find_end(&mut self, target: u64) -> Result<u64> {
        if !self.options.until_stable {
            return Ok(target);
        }
        let (first, start, gauge) = (
            self.timeline.generation(),
            Instant::now(),
            Progress::default(),
        );
        self.console.show_progress("searching", &gauge);
        let found = find_repeat(self.timeline, target, &self.console.progress, &mut |now| {
            gauge.report((now - first) as f64, (target - first) as f64)
        });
        self.stepping += start.elapsed();
        self.repeat = found?;
        if self.options.every.is_some() || self.options.products.animation_path().is_some() {
            self.timeline.seek(first, &self.console.progress)?;
        }
        Ok(self
            .repeat
            .map_or(target, |repeat| repeat.since + repeat.period))
    }

    /// The outer result is the file's, the inner one the run's.
    fn animate(&mut self, end: u64, file: &mut dyn std::io::Write) -> Result<Result<()>> {
        let (first, progress) = (self.timeline.generation(), &self.console.progress);
        let every = self
            .options
            .every
            .unwrap_or((end - first).div_ceil(USUAL_FRAMES).max(1));
        let mut bounds = self.timeline.board().count()?.bounds;
        if self.timeline.board().topology() == Topology::Plane
            && self.options.products.needs_bounds()
        {
            // Every frame shows the same cells, so first see how far the pattern goes.
            for generation in (first..end).step_by(every as usize).chain([end, first]) {
                self.timeline.seek(generation, progress)?;
                bounds = Rect::around(
                    bounds
                        .into_iter()
                        .chain(self.timeline.board().count()?.bounds),
                );
            }
        }
        let mut animation = Animation::new(
            self.options
                .products
                .picture(self.timeline.board(), bounds)?,
            &Palette::DARK,
            file,
        )?;
        animation.add_frame(self.timeline.board())?;
        match self.advance_in_stages(end, Some(every), &mut |timeline| {
            animation.add_frame(timeline.board())
        }) {
            Err(error) if error.kind() != ErrorKind::Cancelled => Err(error),
            outcome => animation.finish().map(|()| outcome),
        }
    }

    fn advance_in_stages(
        &mut self,
        end: u64,
        every: Option<u64>,
        after_stage: &mut dyn FnMut(&mut Timeline) -> Result<()>,
    ) -> Result<()> {
        let (first, gauge, progress) = (
            self.timeline.generation().min(end),
            Progress::default(),
            &self.console.progress,
        );
        self.console.show_progress("running", &gauge);
        let interval = Duration::from_secs(self.options.checkpoint_every.unwrap_or(300));
        while self.timeline.generation() != end {
            let now = self.timeline.generation();
            let stop = now.saturating_add(every.unwrap_or(u64::MAX)).min(end);
            let start = Instant::now();
            self.timeline
                .board()
                .prepare(stop.saturating_sub(now), progress)?;
            self.setup_time += start.elapsed();

            let (start, mut saving) = (Instant::now(), Duration::ZERO);
            let outcome = self.timeline.seek_with(stop, progress, &mut |timeline| {
                timeline
                    .notices
                    .drain(..)
                    .for_each(|notice| self.console.notice(notice));
                gauge.report(
                    timeline.generation().saturating_sub(first) as f64,
                    (end - first) as f64,
                );
                if self.options.checkpoint.is_some() && self.last_checkpoint.elapsed() >= interval {
                    timeline.board().finish()?;
                    let start = Instant::now();
                    save_checkpoint(self.options, timeline, &Progress::default())?;
                    (self.last_checkpoint, saving) = (Instant::now(), saving + start.elapsed());
                }
                Ok(())
            });
            self.stepping += start.elapsed() - saving;
            outcome?;
            after_stage(self.timeline)?;
            if stop != end && self.options.every.is_some() {
                self.report(false)?;
            }
        }
        Ok(())
    }

    fn checkpoint(&mut self) -> Result<()> {
        let progress = Progress::default();
        self.console.show_progress("saving", &progress);
        save_checkpoint(self.options, self.timeline, &progress)
    }

    fn report(&mut self, is_last: bool) -> Result<()> {
        let origin = self.timeline.recipe().origin.clone();
        let report = Report {
            seconds: self.stepping.as_secs_f64(),
            setup_seconds: self.setup_time.as_secs_f64(),
            seed: origin.seed(),
            stable: (is_last && self.options.until_stable).then_some(self.repeat.is_some()),
            stable_since: self.repeat.filter(|_| is_last).map(|repeat| repeat.since),
            period: self.repeat.filter(|_| is_last).map(|repeat| repeat.period),
            ..Report::of(self.timeline.board())?
        };
        let in_full = is_last && self.options.seeds.is_none();
        report.print(
            self.options.style(),
            in_full.then_some(&origin),
            self.console,
        )
    }
}

fn save_checkpoint(options: &Options, timeline: &mut Timeline, progress: &Progress) -> Result<()> {
    let Some(path) = &options.checkpoint else {
        return Ok(());
    };
    let budget = &timeline.setup().budget.clone();
    timeline.lend(|pattern| {
        formats::replace_file(path, |file| {
            formats::write(&pattern, Format::Snapshot, budget, file, progress)
        })
    })
}
