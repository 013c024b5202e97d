//! `--checkpoint`: a snapshot that is written again and again, for a long run to carry on from.

use super::saved_frames::{Bookmark, SavedFrames};
use crate::cli::advice::with_advice;
use crate::cli::console::Console;
use crate::cli::output_options::Destination;
use crate::formats::snapshot::{self, Job};
use crate::formats::{self, Format};
use crate::host::{Duration, Instant, SystemTime, UNIX_EPOCH, data_folder};
use crate::life::{Error, Progress, Rect, Result, parse_count};
use crate::render::Afterimage;
use crate::timeline::Timeline;
use std::path::{Path, PathBuf};

const DEFAULT_SECONDS_BETWEEN: u64 = 300;
const LONGEST_WAIT_AFTER_FAILURE: Duration = Duration::from_secs(60);

#[derive(Clone, Default, clap::Args)]
pub struct CheckpointOptions {
    /// Save a .lifeboard snapshot at intervals, on Ctrl+C and at the end; the same command resumes
    /// from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The seconds between checkpoints [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = parse_count, requires = "checkpoint")]
    checkpoint_every: Option<u64>,
    /// Start from the beginning, and replace what the checkpoint file holds
    #[arg(long, requires = "checkpoint")]
    pub restart: bool,
}

impl CheckpointOptions {
    /// The file may have any name but one that promises another format.
    pub fn check(&self) -> Result<()> {
        let Some(path) = &self.checkpoint else {
            return Ok(());
        };
        formats::check_writable(path)?;
        let is_picture = matches!(
            Destination::of(path),
            Destination::Png(_) | Destination::Gif(_)
        );
        if is_picture || Format::of(path).is_ok_and(|format| format != Format::Snapshot) {
            let message = "a checkpoint is a snapshot; end its name in .lifeboard";
            return Err(Error::invalid(message).in_file(path));
        }
        Ok(())
    }

    pub fn path(&self) -> Option<&Path> {
        self.checkpoint.as_deref()
    }

    /// The checkpoint of a run that starts now, if one was asked for.
    pub fn start(&self, job: Job, saved_generation: u64, now: Instant) -> Option<Checkpoint<'_>> {
        let seconds = self.checkpoint_every.unwrap_or(DEFAULT_SECONDS_BETWEEN);
        Some(Checkpoint {
            path: self.checkpoint.as_deref()?,
            interval: Duration::from_secs(seconds),
            interval_began: now,
            job,
            saved_generation,
            saving_time: Duration::ZERO,
            is_failing: false,
            is_held: false,
            gif: None,
        })
    }
}

pub struct Checkpoint<'a> {
    path: &'a Path,
    interval: Duration,
    /// When the last save ended, so that a slow disk still leaves time for stepping.
    interval_began: Instant,
    job: Job,
    saved_generation: u64,
    saving_time: Duration,
    /// The last try failed, and the user has been told.
    is_failing: bool,
    /// The file is the only copy of a GIF's first board, and stays so until the GIF is whole.
    pub is_held: bool,
    /// The GIF that is being made, which is saved along with the board.
    gif: Option<(SavedFrames, Bookmark)>,
}

impl Checkpoint<'_> {
    fn is_due(&self, now: Instant) -> bool {
        let wait = if self.is_failing {
            self.interval.min(LONGEST_WAIT_AFTER_FAILURE)
        } else {
            self.interval
        };
        now.duration_since(self.interval_began) >= wait
    }

    /// Whether the file holds a later generation, as it does while a lost board is replayed.
    fn is_ahead_of(&self, timeline: &Timeline) -> bool {
        self.saved_generation > timeline.generation()
    }

    /// The total time of the saves in `save_if_due`.
    pub fn saving_time(&self) -> Duration {
        self.saving_time
    }

    /// Saves in the middle of a run. A failed save is reported and tried again later; only a GPU
    /// failure is returned.
    pub fn save_if_due(&mut self, timeline: &mut Timeline, console: &Console) -> Result<()> {
        if !self.is_due(Instant::now()) {
            return Ok(());
        }
        // Work that the GPU has not finished counts as stepping, not as saving.
        timeline.board().finish()?;
        let began = Instant::now();
        let failure = self.save_on_the_way(timeline, &Progress::default()).err();
        match &failure {
            Some(error) if error.is_gpu_failure() => return Err(error.clone()),
            Some(error) if !self.is_failing => console.notice(format_args!(
                "the checkpoint was not saved; the run goes on and will try again: {}",
                with_advice(error)
            )),
            None if self.is_failing => console.notice("the checkpoint is being saved again"),
            Some(_) | None => {}
        }
        self.is_failing = failure.is_some();
        self.saving_time += began.elapsed();
        self.interval_began = Instant::now();
        Ok(())
    }

    /// Saves a run that has not ended. The file is never taken back to an earlier generation, nor
    /// past the end of the run, where a search for a repeat may look.
    pub fn save_on_the_way(&mut self, timeline: &mut Timeline, progress: &Progress) -> Result<()> {
        let frames_saved = self.save_gif(timeline, progress);
        let is_past_the_end = timeline.generation() > self.job.last;
        if !self.is_ahead_of(timeline) && !is_past_the_end {
            self.save(timeline, progress)?;
        }
        frames_saved
    }

    pub fn save(&mut self, timeline: &mut Timeline, progress: &Progress) -> Result<()> {
        if self.is_held {
            return Ok(());
        }
        let generation = timeline.generation();
        log::debug!("saving a checkpoint of generation {generation}");
        save_snapshot(timeline, Some(self.job), self.path, progress)?;
        self.saved_generation = generation;
        Ok(())
    }
}

/// Keeping a GIF's progress.
impl Checkpoint<'_> {
    pub fn begin_gif(&mut self, saved: SavedFrames, bookmark: Bookmark) {
        self.gif = Some((saved, bookmark));
    }

    pub fn note_measured(&mut self, bounds: Option<Rect>) {
        if let Some((_, bookmark)) = &mut self.gif {
            bookmark.measured += 1;
            bookmark.bounds = bounds;
        }
    }

    /// If the frame cannot be kept, the GIF goes on, and would resume from its last save.
    pub fn note_drawn(&mut self, frame: &[u8], afterimage: &Afterimage, console: &Console) {
        let Some((saved, bookmark)) = &mut self.gif else {
            return;
        };
        if let Err(error) = saved.add_frame(frame) {
            console.notice(format_args!("no more frames are being saved: {error}"));
            self.gif = None;
            return;
        }
        bookmark.drawn += 1;
        bookmark.bytes += frame.len() as u64;
        bookmark.afterimage = afterimage.clone();
    }

    pub fn save_gif(&self, timeline: &mut Timeline, progress: &Progress) -> Result<()> {
        let Some((saved, bookmark)) = &self.gif else {
            return Ok(());
        };
        saved.save_bookmark(bookmark)?;
        save_snapshot(timeline, None, &saved.board_path(), progress)
    }

    pub fn end_gif(&mut self) {
        self.gif = None;
    }
}

fn save_snapshot(
    timeline: &mut Timeline,
    job: Option<Job>,
    path: &Path,
    progress: &Progress,
) -> Result<()> {
    timeline.with_pattern(|pattern| {
        formats::replace_file(path, |file| {
            snapshot::write_with_job(&pattern, job, file, progress)
        })
    })
}

/// A shorter run is not rescued: running it again is less trouble than deleting the rescued file.
pub const SHORTEST_RESCUED_RUN: Duration = Duration::from_secs(2);

/// Keeps the board of a long run whose result could not be written where it was asked for. It
/// tries the data folder and then the temporary one, which may be on different disks.
pub fn rescue(timeline: &mut Timeline, console: &Console) {
    let rescued = data_folder().map(|folder| folder.join("rescued"));
    for folder in rescued.into_iter().chain([std::env::temp_dir()]) {
        match save_in(&folder, timeline, console) {
            Ok(path) => {
                let path = path.display();
                return console.notice(format_args!("the board has been kept as {path}"));
            }
            Err(error) => console.print_error(&error),
        }
    }
}

fn save_in(folder: &Path, timeline: &mut Timeline, console: &Console) -> Result<PathBuf> {
    std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))?;
    let now = SystemTime::now().duration_since(UNIX_EPOCH);
    let seconds = now.unwrap_or_default().as_secs();
    let process = std::process::id();
    let path = folder.join(format!("run-{seconds}-{process}.lifeboard"));

    let progress = Progress::default();
    console.show_progress("saving", &progress);
    timeline.with_recovery(&progress, |timeline| {
        save_snapshot(timeline, None, &path, &progress)
    })?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saving_to(path: PathBuf) -> CheckpointOptions {
        CheckpointOptions {
            checkpoint: Some(path),
            ..CheckpointOptions::default()
        }
    }

    #[test]
    fn by_default_a_checkpoint_is_due_after_five_minutes() {
        let options = saving_to("c.lifeboard".into());
        let start = Instant::now();
        let job = Job {
            checksum: None,
            soup: None,
            first: 0,
            last: 1,
        };
        let checkpoint = options.start(job, 0, start).unwrap();
        assert!(!checkpoint.is_due(start + Duration::from_secs(299)));
        assert!(checkpoint.is_due(start + Duration::from_secs(300)));
    }

    #[test]
    fn a_checkpoint_cannot_have_the_name_of_another_format() {
        let folder = tempfile::tempdir().unwrap();
        let check = |name: &str| saving_to(folder.path().join(name)).check();
        assert_eq!(check("c.lifeboard"), Ok(()));
        assert_eq!(check("c.bak"), Ok(()));
        assert!(check("c.rle").is_err());
        assert!(check("c.png").is_err());
    }
}
