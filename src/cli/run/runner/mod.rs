//! One board's run, from its first generation to its last report.

mod animation;

use super::checkpoint::{Checkpoint, SHORTEST_RESCUED_RUN, rescue};
use super::options::RunOptions;
use super::report::{ReportStyle, RunReport};
use super::resume::JobPlan;
use crate::analysis::{Repeat, find_repeat};
use crate::cli::console::Console;
use crate::cli::output_options::Destination;
use crate::cli::progress_bar::RunProgress;
use crate::host::{Duration, Instant};
use crate::life::{Error, ErrorKind, Pattern, Progress, Result};
use crate::timeline::Timeline;

/// A run with no limit is prepared for this many generations, which is how far the search for a
/// repeat goes at a time.
const SEARCH_STRIDE: u64 = 240;

pub struct Runner<'a> {
    options: &'a RunOptions,
    console: &'a Console,
    timeline: &'a mut Timeline,
    plan: &'a JobPlan,
    checkpoint: Option<Checkpoint<'a>>,
    /// The time spent reading, loading and compiling.
    setup_time: Duration,
    /// The time spent stepping, tuning and searching. The checkpoints on the way are in it, but no
    /// report or frame.
    running_time: Duration,
    /// What `--until-stable` found.
    repeat: Option<Repeat>,
    /// Why no more reports are printed.
    report_failure: Option<Error>,
    animation_failure: Option<Error>,
}

impl<'a> Runner<'a> {
    /// Makes the engine ready. All the time since `setup_began` is reported as setup.
    pub fn prepare(
        options: &'a RunOptions,
        console: &'a Console,
        timeline: &'a mut Timeline,
        plan: &'a JobPlan,
        setup_began: Instant,
    ) -> Result<Self> {
        let generations = if options.distance.is_given() {
            plan.job.last.saturating_sub(timeline.generation())
        } else {
            SEARCH_STRIDE
        };
        timeline.with_board(&console.progress, |board| board.prepare(generations))?;
        let mut checkpoint =
            options
                .checkpoint
                .start(plan.job, plan.saved_generation, Instant::now());
        if let Some(checkpoint) = &mut checkpoint {
            checkpoint.is_held = options.output.is_animation() && options.checkpoints_over_input();
        }
        Ok(Self {
            options,
            console,
            timeline,
            plan,
            checkpoint,
            setup_time: setup_began.elapsed(),
            running_time: Duration::ZERO,
            repeat: None,
            report_failure: None,
            animation_failure: None,
        })
    }

    /// Advances the board, then reports it, saves its checkpoint and writes it out.
    ///
    /// A run that is interrupted, or that meets a limit, does all three for the generation that it
    /// reached, and only then gives its error. None of the three depends on another.
    pub fn run(mut self) -> Result<()> {
        let outcome = self.advance_and_write();
        self.console.print_device_faults(self.timeline);
        outcome
    }

    fn advance_and_write(&mut self) -> Result<()> {
        let stopped_by = match self.advance() {
            Ok(()) => None,
            Err(error) if leaves_board_intact(&error) => Some(error),
            Err(error) => return Err(error),
        };
        let report_failure = self.report_failure.take();
        let report_failure = report_failure.or_else(|| self.print_last_report().err());
        let file_failures = self.write_files(stopped_by.is_some());

        let place = format!("stopped at generation {}", self.timeline.generation());
        let mut failures: Vec<Error> = report_failure.into_iter().chain(file_failures).collect();
        failures.extend(stopped_by.map(|error| error.at(place)));
        // The last failure decides the exit status. A closed pipe means success, so it goes first.
        failures.sort_by_key(|error| error.kind() != ErrorKind::ClosedPipe);
        let last = failures.pop();
        for error in failures
            .iter()
            .filter(|error| error.kind() != ErrorKind::ClosedPipe)
        {
            self.console.print_error(error);
        }
        last.map_or(Ok(()), Err)
    }

    /// Writes the checkpoint and the output, and returns their failures. After a failure, a long
    /// run with no checkpoint is rescued to another folder. If the output is a pattern and was
    /// written, nothing is lost, so a failed checkpoint is printed but not returned.
    fn write_files(&mut self, was_stopped: bool) -> Vec<Error> {
        let checkpoint_failure = self.save_last_checkpoint(was_stopped).err();
        let has_checkpoint = self.checkpoint.is_some() && checkpoint_failure.is_none();
        // The same command needs the first board in order to resume.
        if was_stopped && has_checkpoint && self.options.writes_over_input() {
            return Vec::new();
        }
        let output_failure = self.options.output.write(self.timeline, self.console).err();
        let output_failure = output_failure.or(self.animation_failure.take());

        let has_pattern = self.options.output.is_pattern() && output_failure.is_none();
        if has_pattern && let Some(error) = &checkpoint_failure {
            self.console.print_error(error);
            return Vec::new();
        }
        let failures: Vec<Error> = checkpoint_failure
            .into_iter()
            .chain(output_failure)
            .collect();
        let is_file_lost = failures
            .iter()
            .any(|error| error.kind() != ErrorKind::ClosedPipe);
        if is_file_lost && !has_checkpoint && self.stepping_time() >= SHORTEST_RESCUED_RUN {
            rescue(self.timeline, self.console);
        }
        failures
    }

    fn advance(&mut self) -> Result<()> {
        let end = if self.options.until_stable {
            self.search_for_repeat()?
        } else {
            self.plan.job.last
        };
        if let Destination::Gif(path) = self.options.output.destination() {
            self.animate(end, path)?;
        }
        let one_stage = u64::MAX;
        self.advance_in_stages(end, self.options.every.unwrap_or(one_stage))
    }

    /// Gives the generation to stop at: the first that repeats an earlier one, or else the target.
    ///
    /// The search leaves the board at any generation, even one past the end. If the generations on
    /// the way are to be reported, the board is taken back to the first.
    fn search_for_repeat(&mut self) -> Result<u64> {
        let first = self.timeline.generation();
        let progress = &self.console.progress;
        self.repeat = match (&self.plan.bookmark, &self.plan.origin) {
            (Some(bookmark), _) => bookmark.repeat,
            (None, Some(origin)) => self.resume_search(origin)?,
            (None, None) => self.search_as_far_as(self.plan.job.last)?,
        };
        let end = match self.repeat {
            Some(repeat) => repeat.since + repeat.period,
            None => self.plan.job.last,
        };
        if self.options.every.is_some() {
            self.timeline.seek(first.min(end), progress)?;
        }
        Ok(end)
    }

    /// The checkpoint may lie inside a cycle as long as the whole run, so the search looks that far
    /// beyond it. Where such a cycle began is then found from the first board.
    fn resume_search(&mut self, origin: &Pattern) -> Result<Option<Repeat>> {
        let resumed_at = self.timeline.generation();
        let longest_period = self.plan.job.last - origin.generation;
        let limit = resumed_at.saturating_add(longest_period);
        let found = self.search_as_far_as(limit)?;
        if found.is_none_or(|repeat| repeat.since > resumed_at) {
            return Ok(found.filter(|repeat| repeat.since + repeat.period <= self.plan.job.last));
        }
        let progress = &self.console.progress;
        self.timeline.start_again(origin.clone(), progress)?;
        self.search_as_far_as(self.plan.job.last)
    }

    fn search_as_far_as(&mut self, limit: u64) -> Result<Option<Repeat>> {
        let first = self.timeline.generation();
        let progress = &self.console.progress;
        let bar = self.console.show_run_progress("searching", first, limit);

        let mut furthest = first;
        let mut after_step = |timeline: &mut Timeline| {
            furthest = furthest.max(timeline.generation());
            bar.report(furthest.min(limit));
            match &mut self.checkpoint {
                Some(checkpoint) => checkpoint.save_if_due(timeline, self.console),
                None => Ok(()),
            }
        };
        let began = Instant::now();
        let found = find_repeat(self.timeline, limit, progress, &mut after_step);
        self.running_time += began.elapsed();
        found
    }

    /// Goes to `end`, which may lie behind the board, at most `stage_length` generations at a time.
    /// With `--every`, each stage but the last is reported.
    fn advance_in_stages(&mut self, end: u64, stage_length: u64) -> Result<()> {
        let first = self.timeline.generation().min(end);
        let bar = self.console.show_run_progress("running", first, end);
        while self.timeline.generation() != end {
            let now = self.timeline.generation();
            // A run that has resumed keeps the stops that it would have had.
            let into_stage = now.saturating_sub(self.plan.job.first) % stage_length;
            let stop = now.saturating_add(stage_length - into_stage).min(end);
            self.step_to(stop, &bar)?;
            if stop != end && self.options.every.is_some() {
                self.print_report_on_the_way()?;
            }
        }
        Ok(())
    }

    fn prepare_for(&mut self, generations: u64) -> Result<()> {
        let began = Instant::now();
        self.timeline
            .with_board(&self.console.progress, |board| board.prepare(generations))?;
        self.setup_time += began.elapsed();
        Ok(())
    }

    /// Steps to `stop`, adds the time to `running_time`, and saves the checkpoints that fall due on
    /// the way.
    fn step_to(&mut self, stop: u64, bar: &RunProgress) -> Result<()> {
        let is_before_resumption = stop < self.timeline.recipe().origin.generation;
        if is_before_resumption && let Some(origin) = &self.plan.origin {
            self.timeline
                .start_again(origin.clone(), &self.console.progress)?;
        }
        self.prepare_for(stop.saturating_sub(self.timeline.generation()))?;
        let mut after_step = |timeline: &mut Timeline| {
            self.console.print_device_faults(timeline);
            bar.report(timeline.generation());
            match &mut self.checkpoint {
                Some(checkpoint) => checkpoint.save_if_due(timeline, self.console),
                None => Ok(()),
            }
        };
        let progress = &self.console.progress;
        let began = Instant::now();
        let outcome = self.timeline.seek_with(stop, progress, &mut after_step);
        self.running_time += began.elapsed();
        outcome
    }

    fn stepping_time(&self) -> Duration {
        let saving_time = self.checkpoint.as_ref().map(Checkpoint::saving_time);
        self.running_time - saving_time.unwrap_or_default()
    }

    fn save_last_checkpoint(&mut self, was_stopped: bool) -> Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else {
            return Ok(());
        };
        // The console's own progress may have been cancelled by now.
        let progress = Progress::default();
        self.console.show_progress("saving", &progress);
        self.timeline.with_recovery(&progress, |timeline| {
            if was_stopped {
                checkpoint.save_on_the_way(timeline, &progress)
            } else {
                checkpoint.save(timeline, &progress)
            }
        })
    }

    fn report(&mut self) -> Result<RunReport> {
        // The last report is made even after Ctrl+C.
        let mut report = self
            .timeline
            .with_board(&Progress::default(), RunReport::of)?;
        report.seconds = self.stepping_time().as_secs_f64();
        report.setup_seconds = self.setup_time.as_secs_f64();
        let first_seed = self.plan.job.soup.map(|soup| soup.seed);
        report.seed = self.timeline.recipe().origin.seed().or(first_seed);
        Ok(report)
    }

    fn print_report_on_the_way(&mut self) -> Result<()> {
        if self.report_failure.is_some() {
            return Ok(());
        }
        let printed = self.report()?.print(self.options.style(), self.console);
        if !self.options.keeps_board() {
            return printed;
        }
        self.report_failure = printed.err();
        Ok(())
    }

    fn print_last_report(&mut self) -> Result<()> {
        let mut report = self.report()?;
        if self.options.until_stable {
            report.set_repeat(self.repeat);
        }
        let style = self.options.style();
        if style == ReportStyle::Plain && self.options.seeds.is_none() {
            let origin = &self.timeline.recipe().origin;
            return self.console.print_lines(&report.full_text(origin));
        }
        report.print(style, self.console)
    }
}

/// Whether the board still holds the right cells for its generation after this error.
fn leaves_board_intact(error: &Error) -> bool {
    error.is_cancelled() || error.is_too_large()
}
