//! Where a run starts when its checkpoint file is there already.
//!
//! A checkpoint says which job wrote it. The same job resumes from it. Another job may replace it
//! only with `--restart`.

use super::options::RunOptions;
use super::saved_frames::{Bookmark, SavedFrames};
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
    /// The job's first board, if the run resumes and may need to go back.
    pub origin: Option<Pattern>,
    /// For a GIF with a checkpoint: where its frames are saved, and how far they had got.
    pub saved_frames: Option<SavedFrames>,
    pub bookmark: Option<Bookmark>,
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
        let mut start = match &earlier {
            None => Self::afresh(origin, job),
            Some(earlier) if goes_on_in_place => earlier.in_place(origin, job, options, console),
            Some(earlier) => earlier.of_same_job(origin, job)?,
        };
        start.find_saved_frames(options, setup, console)?;

        let to_resume = earlier.filter(|_| !goes_on_in_place && start.plan.bookmark.is_none());
        match to_resume {
            // A GIF's frames go from the beginning, but a search before them need not.
            Some(_) if options.output.is_animation() && !options.until_stable => {
                console.notice("the checkpoint has no frames of this GIF, so they are all drawn");
            }
            Some(earlier) => {
                let board = read_board(&earlier.input, setup, console);
                let board = board.map_err(|error| unreadable(error, earlier.path))?;
                start.resume_from(board, earlier.path, options, console);
            }
            None => {}
        }
        Ok(start)
    }

    /// Resumes a GIF that has been stopped. Frames that cannot be used are only drawn again.
    fn find_saved_frames(
        &mut self,
        options: &RunOptions,
        setup: &Setup,
        console: &Console,
    ) -> Result<()> {
        let checkpoint = options.checkpoint.path();
        let Some(checkpoint) = checkpoint.filter(|_| options.output.is_animation()) else {
            return Ok(());
        };
        let checksum = match self.plan.job.checksum {
            Some(checksum) => checksum,
            None => snapshot::checksum(&self.pattern, &console.progress)?,
        };
        let saved = SavedFrames::beside(checkpoint, options, checksum, self.plan.job.last);
        if !options.checkpoint.restart
            && let Some(bookmark) = saved.bookmark()
            && let Ok(input) = Input::file(&saved.board_path())
            && let Ok(board) = read_board(&input, setup, console)
        {
            self.resume_from(board, saved.folder(), options, console);
            self.plan.bookmark = Some(bookmark);
        }
        self.plan.saved_frames = Some(saved);
        Ok(())
    }

    fn resume_from(
        &mut self,
        board: Pattern,
        path: &Path,
        options: &RunOptions,
        console: &Console,
    ) {
        tell_of_resuming(path, board.generation, console);
        let origin = std::mem::replace(&mut self.pattern, board);
        let may_go_back = options.until_stable || options.output.is_animation();
        self.plan.origin = may_go_back.then_some(origin);
    }

    fn afresh(pattern: Pattern, job: Job) -> Self {
        let plan = JobPlan {
            job,
            saved_generation: 0,
            origin: None,
            saved_frames: None,
            bookmark: None,
        };
        Self { pattern, plan }
    }
}

fn read_board(input: &Input, setup: &Setup, console: &Console) -> Result<Pattern> {
    let mut options = ReadOptions::within(&setup.budget);
    options.progress = console.progress.clone();
    snapshot::read(input, &options)
}

fn tell_of_resuming(path: &Path, generation: u64, console: &Console) {
    console.notice(format_args!(
        "resuming from {} at generation {}",
        path.display(),
        format_count(generation)
    ));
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
        &self,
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
            tell_of_resuming(self.path, self.generation, console);
        }
        RunStart::afresh(pattern, stopped.unwrap_or(job))
    }

    /// Refuses a checkpoint that the job cannot go on from.
    fn of_same_job(&self, origin: Pattern, job: Job) -> Result<RunStart> {
        if self.job.is_none_or(|saved| saved.checksum != job.checksum) {
            let soup = self.job.and_then(|saved| saved.soup);
            let seed = soup.map_or(String::new(), |soup| format!(", with seed {}", soup.seed));
            return Err(self.refusal(&format!("of another run{seed}")));
        }
        if self.generation > job.last {
            return Err(self.refusal("of this run, which is further than it is asked to go"));
        }
        let mut start = RunStart::afresh(origin, job);
        start.plan.saved_generation = self.generation;
        Ok(start)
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
