//! The part of a run that makes a GIF.

use super::{Runner, leaves_board_intact};
use crate::cli::run::saved_frames::Bookmark;
use crate::formats;
use crate::life::{Cause, Error, ErrorKind, Rect, Result};
use crate::render::{Animation, Image};
use std::io::Write;
use std::path::Path;

/// Without `--every`, at most this many frames follow the first.
const DEFAULT_FRAMES: u64 = 200;

/// The generations that get a frame: `first`, each `interval` after it, and `last`.
#[derive(Clone, Copy)]
struct Frames {
    first: u64,
    last: u64,
    interval: u64,
}

impl Frames {
    fn new(first: u64, last: u64, every: Option<u64>) -> Self {
        let default_interval = (last - first).div_ceil(DEFAULT_FRAMES).max(1);
        Self {
            first,
            last,
            interval: every.unwrap_or(default_interval),
        }
    }

    fn generations(self) -> impl Iterator<Item = u64> {
        let before_last = (self.first..self.last).step_by(self.interval as usize);
        before_last.chain([self.last])
    }
}

impl Runner<'_> {
    /// Advances to `end` while writing a GIF. If the run is stopped, the GIF keeps the frames so
    /// far. If writing fails, the board is left where it is, and the run goes on without the GIF.
    pub(super) fn animate(&mut self, end: u64, path: &Path) -> Result<()> {
        let origin = self.plan.origin.as_ref();
        let first = origin.unwrap_or(&self.timeline.recipe().origin).generation;
        let frames = Frames::new(first, end, self.options.every);
        let bookmark = self.begin_saving_frames();
        let bounds = self.bounds_of_all(frames, &bookmark)?;

        let mut stopped_by = None;
        let written = formats::replace_file(path, |file| {
            let mut animation = self.begin_animation(bounds, &bookmark, file)?;
            match self.draw(frames, bookmark.drawn, &mut animation) {
                Ok(()) => {}
                Err(error) if leaves_board_intact(&error) => stopped_by = Some(error),
                Err(error) => return Err(error),
            }
            animation.finish()
        });
        match written {
            Err(error) if is_failure_of_file(&error) => self.animation_failure = Some(error),
            written => written?,
        }
        if let Some(error) = stopped_by {
            return Err(error);
        }
        self.end_saving_frames();
        Ok(())
    }

    /// Gives how far the GIF has got already.
    fn begin_saving_frames(&mut self) -> Bookmark {
        let earlier = self.plan.bookmark.as_ref();
        let bookmark = earlier.cloned().unwrap_or_else(|| Bookmark {
            repeat: self.repeat,
            ..Bookmark::default()
        });
        if let (Some(checkpoint), Some(saved)) = (&mut self.checkpoint, &self.plan.saved_frames) {
            match saved.cut_back_to(earlier) {
                Ok(()) => checkpoint.begin_gif(saved.clone(), bookmark.clone()),
                Err(error) => self
                    .console
                    .notice(format_args!("the frames are not being saved: {error}")),
            }
        }
        bookmark
    }

    /// A GIF that could not be written keeps its frames and its first board, for the next try.
    fn end_saving_frames(&mut self) {
        let (Some(checkpoint), Some(saved)) = (&mut self.checkpoint, &self.plan.saved_frames)
        else {
            return;
        };
        if self.animation_failure.is_none() {
            checkpoint.is_held = false;
            saved.remove();
        } else if let Err(error) = checkpoint.save_gif(self.timeline, &self.console.progress) {
            log::warn!("the frames were not saved: {error}");
        }
        checkpoint.end_gif();
    }

    /// Every frame shows the same rectangle. Where that depends on the pattern, the whole run is
    /// made once to see how far it goes.
    fn bounds_of_all(&mut self, frames: Frames, bookmark: &Bookmark) -> Result<Option<Rect>> {
        let topology = self.timeline.board().topology();
        if !self.options.output.picture_needs_bounds(topology) {
            return Ok(None);
        }
        let progress = &self.console.progress;
        let bar = self
            .console
            .show_run_progress("measuring", frames.first, frames.last);
        let mut all = bookmark.bounds;
        for generation in frames.generations().skip(bookmark.measured) {
            self.step_to(generation, &bar)?;
            let count = self.timeline.with_board(progress, |board| board.count())?;
            all = Rect::around_both(all, count.bounds);
            if let Some(checkpoint) = &mut self.checkpoint {
                checkpoint.note_measured(all);
            }
        }
        Ok(all)
    }

    /// Writes the GIF's header, and the frames that an earlier run has drawn.
    fn begin_animation<'file>(
        &mut self,
        bounds: Option<Rect>,
        bookmark: &Bookmark,
        file: &'file mut dyn Write,
    ) -> Result<Animation<'file>> {
        let output = &self.options.output;
        let image = Image {
            picture: output.picture(self.timeline.board().topology(), bounds)?,
            palette: output.palette(),
            history: None,
            notes: &self.timeline.notes(),
        };
        let mut animation = Animation::new(image, file)?;
        if let Some(saved) = self
            .plan
            .saved_frames
            .as_ref()
            .filter(|_| bookmark.drawn > 0)
        {
            animation.resume(saved.read_frames(bookmark)?, bookmark.afterimage.clone())?;
        }
        Ok(animation)
    }

    /// Adds the frames after the first `drawn`. With `--every`, those on the way are reported.
    fn draw(&mut self, frames: Frames, drawn: usize, animation: &mut Animation<'_>) -> Result<()> {
        let progress = &self.console.progress;
        let bar = self
            .console
            .show_run_progress("running", frames.first, frames.last);
        for generation in frames.generations().skip(drawn) {
            self.step_to(generation, &bar)?;
            let frame = self
                .timeline
                .with_board(progress, |board| animation.add_frame(board))?;
            if let Some(checkpoint) = &mut self.checkpoint {
                checkpoint.note_drawn(&frame, animation.afterimage(), self.console);
            }
            let is_on_the_way = frames.first < generation && generation < frames.last;
            if is_on_the_way && self.options.every.is_some() {
                self.print_report_on_the_way()?;
            }
        }
        Ok(())
    }
}

fn is_failure_of_file(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Io | ErrorKind::ClosedPipe)
        || matches!(error.cause(), Cause::PictureTooLarge { .. })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_generation_gets_a_frame_even_off_the_interval() {
        let generations: Vec<u64> = Frames::new(5, 15, Some(4)).generations().collect();
        assert_eq!(generations, [5, 9, 13, 15]);
    }

    #[test]
    fn by_default_at_most_200_frames_follow_the_first() {
        let count = |last| Frames::new(0, last, None).generations().count();
        assert_eq!(count(0), 1);
        assert_eq!(count(200), 201);
        assert_eq!(count(201), 102);
        assert_eq!(count(1_000_000), 201);
    }
}
