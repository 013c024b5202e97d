//! The questions that a dialog can ask, and their words.

use crate::analysis::SearchPlan;
use crate::document::TabId;
use crate::host::System;
use crate::life::{Topology, format_count};
use std::path::PathBuf;

const BOARD_ENDINGS: &str =
    "The ending picks the format: .rle, .cells, .lif, .mc, each also with .gz, or .lifeboard.";

/// What a path is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilePurpose {
    Open,
    AddFolder,
    SaveBoard,
    SavePicture,
    SaveAnimation,
}

impl FilePurpose {
    pub fn suggested_name(self) -> &'static str {
        match self {
            Self::Open | Self::AddFolder => "",
            Self::SaveBoard => "board.rle",
            Self::SavePicture => "board.png",
            Self::SaveAnimation => "board.gif",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Generation,
    StepSize,
    Coordinate,
    Pattern,
    Path(FilePurpose),
    /// How a file whose cells are in doubt is to be read. The text says what the doubt is.
    Reading(String),
    CutOff(Topology),
    ReplaceFile(FilePurpose, PathBuf),
    /// Save would lose what its file holds. `why` goes on from the file's name.
    WriteOver {
        path: PathBuf,
        why: String,
    },
    /// A tab is to be closed, and its board cannot be kept.
    LoseTab {
        tab: TabId,
        why: String,
    },
    /// The same for the whole window.
    LoseWork(UnkeptWork),
    /// A name that is taken: for the board, or for the save at `renamed`.
    ReplaceSave {
        name: String,
        renamed: Option<PathBuf>,
    },
    Rename {
        name: String,
        path: PathBuf,
    },
    Delete {
        name: String,
        path: PathBuf,
    },
    DeleteSearch {
        plan: SearchPlan,
        soups: u64,
    },
}

/// What would go with the window, because it could not be written to the data folder.
#[derive(Clone, Debug, PartialEq)]
pub struct UnkeptWork {
    /// How many have changes that are in no file.
    pub boards: usize,
    /// Of a search of soups.
    pub has_finds: bool,
    pub why: String,
}

impl UnkeptWork {
    fn explanation(&self) -> String {
        let why = &self.why;
        let boards = match self.boards {
            0 => return format!("A search's latest finds cannot be kept: {why}."),
            1 => "this board".to_owned(),
            count => format!("{count} boards"),
        };
        let finds = if self.has_finds {
            ", and a search's latest finds,"
        } else {
            ""
        };
        format!(
            "Your changes to {boards}{finds} cannot be kept: {why}.\n\
             Save as can write a board to another place."
        )
    }
}

pub struct Wording {
    pub title: &'static str,
    pub explanation: String,
    /// The name of the text field, if there is one.
    pub field: Option<&'static str>,
    /// The label of the button that accepts. None where each answer has a button of its own.
    pub button: Option<&'static str>,
}

impl Question {
    /// What its text field holds at first.
    pub fn suggested_answer(&self) -> &str {
        match self {
            Self::Path(purpose) => purpose.suggested_name(),
            Self::Rename { name, .. } => name,
            Self::Generation
            | Self::StepSize
            | Self::Coordinate
            | Self::Pattern
            | Self::Reading(_)
            | Self::CutOff(_)
            | Self::ReplaceFile(..)
            | Self::WriteOver { .. }
            | Self::LoseTab { .. }
            | Self::LoseWork(_)
            | Self::ReplaceSave { .. }
            | Self::Delete { .. }
            | Self::DeleteSearch { .. } => "",
        }
    }

    pub fn wording(&self) -> Wording {
        match self {
            Self::Generation => Wording {
                title: "Go to generation",
                explanation: "Such as 5000, 1e12 or 2^40. Esc stops a long run.".into(),
                field: Some("Generation"),
                button: Some("Go"),
            },
            Self::StepSize => Wording {
                title: "Step size",
                explanation: "Step, Back and Play go by this many generations at a time.".into(),
                field: Some("Generations in a step"),
                button: Some("Set"),
            },
            Self::Path(FilePurpose::AddFolder) => Wording {
                title: "Add a folder",
                explanation: "Type the folder's path.".into(),
                field: Some("Path"),
                button: Some("Add"),
            },
            Self::Coordinate => Wording {
                title: "Go to cell",
                explanation: "x and y, such as 120, -45. y grows downward.".into(),
                field: Some("Cell"),
                button: Some("Go"),
            },
            Self::Pattern => Wording {
                title: "Paste a pattern",
                explanation: "RLE or any other text format. Words round it do no harm.".into(),
                field: Some("Pattern text"),
                button: Some("Open as a new board"),
            },
            Self::Path(FilePurpose::Open) => Wording {
                title: "Open a file",
                explanation: "Type the file's path.".into(),
                field: Some("Path"),
                button: Some("Open"),
            },
            Self::Path(purpose) if System::CURRENT == System::Browser => Wording {
                title: "Download",
                explanation: if *purpose == FilePurpose::SaveBoard {
                    BOARD_ENDINGS
                } else {
                    "The name ends in .png, or in .gif for an animation."
                }
                .into(),
                field: Some("Name"),
                button: Some("Save"),
            },
            Self::Path(FilePurpose::SaveBoard) => Wording {
                title: "Save the board",
                explanation: BOARD_ENDINGS.into(),
                field: Some("Path"),
                button: Some("Save"),
            },
            Self::Path(FilePurpose::SavePicture | FilePurpose::SaveAnimation) => Wording {
                title: "Save a picture",
                explanation: "Type a path that ends in .png, or in .gif for an animation.".into(),
                field: Some("Path"),
                button: Some("Save"),
            },
            Self::Reading(why) => Wording {
                title: "How should this be read?",
                explanation: format!("{why}."),
                field: None,
                button: None,
            },
            Self::CutOff(topology) => Wording {
                title: "Cut cells off?",
                explanation: format!(
                    "Some live cells lie outside a {topology}. Undo brings them back."
                ),
                field: None,
                button: Some("Cut them off"),
            },
            Self::ReplaceFile(_, path) => Wording {
                title: "Replace the file?",
                explanation: format!("{} is there already.", path.display()),
                field: None,
                button: Some("Replace"),
            },
            Self::WriteOver { path, why } => Wording {
                title: "Write over the file?",
                explanation: format!("{} {why}. Save as would keep it.", path.display()),
                field: None,
                button: Some("Write over it"),
            },
            Self::LoseTab { why, .. } => Wording {
                title: "Lose this board?",
                explanation: format!(
                    "It has changes that are in no file, and it cannot be kept under Saves: {why}."
                ),
                field: None,
                button: Some("Close it anyway"),
            },
            Self::LoseWork(work) => Wording {
                title: "Quit, and lose work?",
                explanation: work.explanation(),
                field: None,
                button: Some("Quit anyway"),
            },
            Self::ReplaceSave { name, .. } => Wording {
                title: "Replace the save?",
                explanation: format!("There is a save named “{name}” already."),
                field: None,
                button: Some("Replace"),
            },
            Self::Rename { .. } => Wording {
                title: "Rename the save",
                explanation: String::new(),
                field: Some("New name"),
                button: Some("Rename it"),
            },
            Self::Delete { name, .. } => Wording {
                title: "Delete the save?",
                explanation: format!("“{name}” will be gone for good."),
                field: None,
                button: Some("Delete it"),
            },
            Self::DeleteSearch { plan, soups } => Wording {
                title: "Delete the search?",
                explanation: format!(
                    "The finds of {} soups of {plan} will be gone for good.",
                    format_count(*soups)
                ),
                field: None,
                button: Some("Delete it"),
            },
        }
    }
}
