//! Everything that the document answers. An event comes with a status that is at least as new.

use super::command::Command;
use super::course::Course;
use crate::analysis::{Census, Identity};
use crate::document::history::Clip;
use crate::document::storage::Listing;
use crate::life::{Cell, Error, Rect, Rule, Topology};
use crate::timeline::Version;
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
    Exported(String),
    Written(PathBuf),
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
