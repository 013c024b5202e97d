//! Everything that the document answers. An event comes with a status that is at least as new.

use super::command::Command;
use crate::analysis::{Census, Identity};
use crate::document::history::Clip;
use crate::document::storage::Listing;
use crate::life::{Cell, Error, Rect, Rule, Topology};
use crate::timeline::Version;
use glam::DVec2;
use std::path::PathBuf;

#[derive(Clone)]
pub enum Event {
    /// A sentence for the user.
    Notice(String),
    /// A command failed or was cancelled.
    Failed {
        command: Box<Command>,
        error: Error,
    },
    /// Playing, or some other work that nobody asked for, failed.
    Stopped(Error),
    /// The GPU has failed, and the work goes on. The message says how.
    Recovered(Error),
    /// The board is a new pattern, which should be brought into view.
    Opened,
    /// The board is one that was saved, with this view.
    Loaded {
        view: serde_json::Value,
    },
    /// `rule` is the one that the pattern needs, where that is not Life.
    ClipRead {
        clip: Clip,
        rule: Option<Rule>,
    },
    /// The selection is now this rectangle.
    Selected(Rect),
    CourseFound(Course),
    UnsettledAt(Cell),
    WouldCutCells(Topology),
    /// Text for the clipboard.
    Copied(String),
    CodeCopied(String),
    LinkCopied(String),
    /// The board that has just opened is to be shown with these cells in sight.
    ViewGiven(Rect),
    Exported(String),
    Written(PathBuf),
    /// The board has no file that Save could write.
    NeedsFile,
    /// Save would lose what its file holds, for this reason.
    WouldWriteOver {
        path: PathBuf,
        why: String,
    },
    NameTaken {
        name: String,
        renamed: Option<PathBuf>,
    },
    SavesListed(Listing),
    /// `area` is none for the whole pattern.
    Identified {
        area: Option<Rect>,
        finding: Finding<Identity>,
    },
    Counted(Finding<Census>),
}

/// An answer, and the board that it is true of.
#[derive(Clone, Debug)]
pub struct Finding<T> {
    pub version: Version,
    pub generation: u64,
    pub answer: T,
}

/// Where a spaceship is at any generation, so that the view can follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Course {
    /// Where the ship was at `generation`.
    pub bounds: Rect,
    pub generation: u64,
    pub displacement: [i64; 2],
    pub period: u64,
}

impl Course {
    /// The cell that holds the ship's middle at `generation`, and how far into that cell. On a
    /// torus it does not wrap.
    pub fn place_at(self, generation: u64) -> (Cell, DVec2) {
        let elapsed = i128::from(generation) - i128::from(self.generation);
        let period = i128::from(self.period);
        let travelled = self.displacement.map(|step| i128::from(step) * elapsed);
        let [dx, dy] = travelled.map(|distance| distance.div_euclid(period) as i64);
        let fraction = travelled.map(|distance| distance.rem_euclid(period) as f64 / period as f64);
        (self.bounds.centre().offset(dx, dy), fraction.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_course_runs_both_ways_in_time_and_is_exact_far_out() {
        let glider = Course {
            bounds: Rect::at(Cell::new(-1, -1), 3, 3),
            generation: 10,
            displacement: [1, -1],
            period: 4,
        };
        assert_eq!(
            glider.place_at(9),
            (Cell::new(-1, 0), DVec2::new(0.75, 0.25))
        );
        assert_eq!(
            glider.place_at(10 + (1 << 62)).0,
            Cell::new(1 << 60, -(1 << 60))
        );
    }
}
