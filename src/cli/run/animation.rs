//! What a GIF of a run shows: which generations, and which cells.

use crate::cli::output_options::OutputOptions;
use crate::life::{Progress, Rect, Result};
use crate::render::{Animation, Image};
use crate::timeline::Timeline;
use std::io::Write;

/// Without `--every`, at most this many frames follow the first.
const DEFAULT_FRAMES: u64 = 200;

/// The generations that get a frame: `first`, each `interval` after it, and `last`.
#[derive(Clone, Copy)]
pub struct Frames {
    first: u64,
    last: u64,
    pub interval: u64,
}

impl Frames {
    pub fn new(first: u64, last: u64, every: Option<u64>) -> Self {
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

    /// Begins the GIF with its first frame. The timeline is at that frame before and after.
    pub fn begin<'a>(
        self,
        output: &OutputOptions,
        timeline: &mut Timeline,
        file: &'a mut dyn Write,
        progress: &Progress,
    ) -> Result<Animation<'a>> {
        debug_assert_eq!(timeline.generation(), self.first);
        let topology = timeline.board().topology();
        let bounds = if output.picture_needs_bounds(topology) {
            self.bounds_of_all(timeline, progress)?
        } else {
            None
        };
        let image = Image {
            picture: output.picture(topology, bounds)?,
            palette: output.palette(),
            history: None,
            notes: &timeline.notes(),
        };
        let mut animation = Animation::new(image, file)?;
        timeline.seek(self.first, progress)?;
        timeline.with_board(progress, |board| animation.add_frame(board))?;
        Ok(animation)
    }

    /// Every frame shows the same rectangle, so the whole run is made once to see how far the
    /// pattern goes.
    fn bounds_of_all(self, timeline: &mut Timeline, progress: &Progress) -> Result<Option<Rect>> {
        let mut all = None;
        for generation in self.generations() {
            timeline.seek(generation, progress)?;
            let bounds = timeline.with_board(progress, |board| board.count())?.bounds;
            all = Rect::around_both(all, bounds);
        }
        Ok(all)
    }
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
