//! Where a run starts when its checkpoint file is there already.
//!
//! A checkpoint says which job wrote it. The same job resumes from it. Another job may replace it
//! only with `--restart`.

use super::options::RunOptions;
use crate::cli::console::Console;
use crate::engine::Setup;
use crate::formats::snapshot::{self, Job};
use crate::formats::{Input, ReadOptions};
use crate::life::{Cause, Error, Pattern, Result, Size, Soup, format_count};
use std::path::Path;

/// The pattern that a run starts from, and the generation that it is to reach.
pub struct RunStart {
    pub pattern: Pattern,
    pub plan: JobPlan,
}

/// What a run needs to know of its job besides the pattern.
pub struct JobPlan {
    pub job: Job,
    /// The generation that the checkpoint file holds, if it is this job's.
    pub saved_generation: u64,
    /// The job's first board, if the run resumes and a search for a repeat may need to go back.
    pub origin: Option<Pattern>,
}

/// What the file after `--checkpoint` holds before the run.
struct EarlierCheckpoint<'a> {
    path: &'a Path,
    input: Input,
    generation: u64,
    job: Option<Job>,
}

impl RunStart {
    pub fn find(options: &RunOptions, setup: &Setup, console: &Console) -> Result<Self> {
        let earlier = EarlierCheckpoint::find(options)?;
        let earlier_job = earlier.as_ref().and_then(|earlier| earlier.job);
        let mut board_options = options.board.with_first_of(options.seeds);
        if let Some(soup) = earlier_job.and_then(|job| job.soup) {
            board_options.default_to(soup.seed, soup_size(soup)?);
        }
        let origin = board_options.pattern(setup, console)?;
        options.output.check_against(&origin, console)?;

        let goes_on_in_place = options.checkpoints_over_input();
        let needs_checksum = options.checkpoint.path().is_some() && !goes_on_in_place;
        let checksum = needs_checksum.then(|| snapshot::checksum(&origin, &console.progress));
        let job = Job {
            checksum: checksum.transpose()?,
            soup: origin.as_soup(),
            first: origin.generation,
            last: options.distance.target(origin.generation)?,
        };
        match earlier {
            None => Ok(Self::afresh(origin, job)),
            Some(earlier) if goes_on_in_place => {
                Ok(earlier.in_place(origin, job, options, console))
            }
            Some(earlier) => earlier.resume(origin, job, options, setup, console),
        }
    }

    fn afresh(pattern: Pattern, job: Job) -> Self {
        let plan = JobPlan {
            job,
            saved_generation: 0,
            origin: None,
        };
        Self { pattern, plan }
    }
}

fn soup_size(soup: Soup) -> Result<Size> {
    Size::new(soup.area.width() as u64, soup.area.height() as u64)
}

impl<'a> EarlierCheckpoint<'a> {
    /// None if there is nothing in the file to lose, or if the user has said to replace it.
    fn find(options: &'a RunOptions) -> Result<Option<Self>> {
        let Some(path) = options.checkpoint.path().filter(|path| path.is_file()) else {
            return Ok(None);
        };
        let input = Input::file(path)?;
        let is_snapshot = input.peek(snapshot::MAGIC.len() as u64)? == snapshot::MAGIC;
        if !is_snapshot && options.checkpoints_over_input() {
            let message =
                "the checkpoint would replace the pattern's own file; give it another name";
            return Err(Error::invalid(message).in_file(path));
        }
        if options.checkpoint.restart || input.remaining() == 0 {
            return Ok(None);
        }
        if !is_snapshot {
            let message = "this file is not a checkpoint; give the checkpoint another name, or add \
                           --restart to replace the file";
            return Err(Error::invalid(message).in_file(path));
        }
        let (generation, job) =
            snapshot::read_job(&input).map_err(|error| unreadable(error, path))?;
        Ok(Some(Self {
            path,
            input,
            generation,
            job,
        }))
    }

    /// For a run whose pattern is its checkpoint. `--gens` counts from the file's generation,
    /// unless this very command was stopped before it got there.
    fn in_place(
        self,
        pattern: Pattern,
        job: Job,
        options: &RunOptions,
        console: &Console,
    ) -> RunStart {
        let is_same_command = |stopped: &Job| {
            let is_unfinished = self.generation < stopped.last;
            let same_target = options.distance.target(stopped.first).ok() == Some(stopped.last);
            stopped.checksum.is_none() && is_unfinished && same_target
        };
        let stopped = self.job.filter(is_same_command);
        if stopped.is_some() {
            self.tell_of_resuming(console);
        }
        RunStart::afresh(pattern, stopped.unwrap_or(job))
    }

    fn resume(
        self,
        origin: Pattern,
        job: Job,
        options: &RunOptions,
        setup: &Setup,
        console: &Console,
    ) -> Result<RunStart> {
        if self.job.is_none_or(|saved| saved.checksum != job.checksum) {
            let soup = self.job.and_then(|saved| saved.soup);
            let seed = soup.map_or(String::new(), |soup| format!(", with seed {}", soup.seed));
            return Err(self.refusal(&format!("of another run{seed}")));
        }
        if self.generation > job.last {
            return Err(self.refusal("of this run, which is further than it is asked to go"));
        }
        let mut plan = JobPlan {
            job,
            saved_generation: self.generation,
            origin: None,
        };
        if options.output.is_animation() {
            console
                .notice("a .gif needs every frame, so the run does not resume from its checkpoint");
            return Ok(RunStart {
                pattern: origin,
                plan,
            });
        }

        plan.origin = options.until_stable.then_some(origin);
        let mut read_options = ReadOptions::within(&setup.budget);
        read_options.progress = console.progress.clone();
        let pattern = snapshot::read(&self.input, &read_options);
        let pattern = pattern.map_err(|error| unreadable(error, self.path))?;
        self.tell_of_resuming(console);
        Ok(RunStart { pattern, plan })
    }

    fn tell_of_resuming(&self, console: &Console) {
        console.notice(format_args!(
            "resuming from {} at generation {}",
            self.path.display(),
            format_count(self.generation)
        ));
    }

    fn refusal(&self, whose: &str) -> Error {
        let path = self.path.display();
        let generation = format_count(self.generation);
        Error::invalid(format!(
            "{path} holds generation {generation} {whose}; to resume it, repeat its own command or use \
             `lifeboard run {path} --to N --checkpoint {path}`; to replace it, add --restart"
        ))
    }
}

fn unreadable(error: Error, path: &Path) -> Error {
    let error = error.in_file(path);
    match error.cause() {
        Cause::Damaged { .. } | Cause::NewerVersion { .. } => {
            error.with_sequel("to replace it, add --restart")
        }
        _ => error,
    }
}
