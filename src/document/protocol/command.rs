//! Everything that the document can be asked.

use super::picture_order::PictureOrder;
use crate::document::history::{BoardShape, Clip, Edit};
use crate::engine::EngineKind;
use crate::formats::Reading;
use crate::life::{Cell, Density, Rect, Rule, Size, Topology};
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    TogglePlay,
    /// Moves in time, which pauses the board.
    Travel(Travel),
    Edit(Edit),
    /// Takes back the stroke being drawn, as if it had never been.
    RetractStroke,
    /// Changes the edges or the size. If that would lose cells it answers `WouldCutCells` instead.
    Reshape(BoardShape),
    SetEngine(EngineKind),
    /// Replaces the board.
    Open {
        source: Source,
        plays: bool,
    },
    /// Replaces the board with a soup under the same rule and edges. It plays on if it was playing.
    NewSoup {
        seed: u64,
        density: Density,
    },
    /// Replaces the board with an empty one under the same rule and edges.
    ClearBoard,
    /// Makes the present cells generation 0 of a new run.
    Renumber,
    /// Reads a pattern to hold in hand, and leaves the board alone.
    ReadClip(Source),
    /// Runs the pattern in hand by itself, under its own rule if it has one. It answers `ClipRead`.
    AdvanceClip {
        clip: Clip,
        rule: Option<Rule>,
        generations: u64,
    },
    /// Runs a rectangle's cells by themselves, and leaves the generation as it is. It answers `Selected`.
    AdvanceSelection(Rect, u64),
    /// Answers `Selected`, with the bounds of a rectangle's cells.
    Shrink(Rect),
    /// Gives the apgcode of a rectangle's cells, or of all of them.
    CopyCode(Option<Rect>),
    /// Answers `CourseFound` if a rectangle's cells, or all of them, are a spaceship.
    FindCourse(Option<Rect>),
    /// Finds the next spot after this cell that is not ash.
    FindUnsettled(Cell),
    Copy(Rect),
    Cut(Rect),
    /// Gives the whole board as RLE.
    Export,
    /// In the format that the name gives.
    WriteFile(PathBuf),
    WritePicture(PathBuf, PictureOrder),
    Saves(SavesCommand),
    /// Finds out what a rectangle's cells, or all of them, are. The board plays on meanwhile.
    Identify(Option<Rect>),
    /// Pauses the board, so that each object stays where the answer says that it is.
    Census,
    /// Flips a cell of the comparison's second board alone, to show what a difference looks like.
    FlipOnPartner(Cell),
    RestartComparison,
    /// Has a paused board find out whether its device has been lost.
    CheckDevice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Travel {
    /// By so many generations.
    Step(u64),
    Back(u64),
    To(u64),
    Reset,
    Undo,
    Redo,
}

/// Where a new board comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    File(PathBuf),
    Pasted(String),
    /// A file or a text that was refused as in doubt, with a reading that the user has picked.
    ReadAs(Box<Source>, Reading),
    BuiltIn {
        id: &'static str,
        topology: Topology,
    },
    Soup {
        size: Size,
        density: Density,
        seed: u64,
        rule: Rule,
    },
}

impl Source {
    pub fn is_pasted(&self) -> bool {
        match self {
            Self::Pasted(_) => true,
            Self::ReadAs(source, _) => source.is_pasted(),
            Self::File(_) | Self::BuiltIn { .. } | Self::Soup { .. } => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum SavesCommand {
    /// The older boards may be thousands, so they are only counted unless they are asked for.
    List {
        with_older: bool,
    },
    Load(PathBuf),
    /// Gives a name to the save at `renamed`, or else to a new save of the board. A name that is in
    /// use is answered with `NameTaken`, unless it `may_replace`.
    Name {
        name: String,
        renamed: Option<PathBuf>,
        may_replace: bool,
    },
    Delete(PathBuf),
}

/// What quitting does with a command that has not ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnQuit {
    /// It holds something that the user made, took back or asked to have on disk. Even so, a long
    /// run that it needs is not waited for.
    Finish,
    Cancel,
}

impl Command {
    /// What the user is told is going on, if it is slow. None for what is never worth stopping.
    pub fn label(&self) -> Option<&'static str> {
        Some(match self {
            Self::Travel(_) => "Running the generations",
            Self::Edit(Edit::Fill(_)) => "Filling",
            Self::Edit(Edit::SetRule(_) | Edit::SetEntries { .. }) => "Changing the rule",
            Self::Edit(Edit::SetTopology(_)) | Self::Reshape(_) | Self::SetEngine(_) => {
                "Moving the board"
            }
            Self::Edit(Edit::Place { .. }) => "Placing",
            Self::Edit(Edit::Transform(..)) => "Turning",
            Self::Edit(Edit::Move(..) | Edit::Replace(..)) => "Moving the cells",
            Self::Edit(Edit::Clear(_) | Edit::ClearOutside(_)) | Self::ClearBoard => "Clearing",
            Self::Edit(Edit::AdvanceOutside(..))
            | Self::AdvanceClip { .. }
            | Self::AdvanceSelection(..) => "Stepping",
            Self::Shrink(_) | Self::FindCourse(_) | Self::FindUnsettled(_) => "Looking",
            Self::Open { .. } | Self::Saves(SavesCommand::Load(_)) => "Opening",
            Self::NewSoup { .. } => "Making soup",
            Self::ReadClip(_) => "Reading the pattern",
            Self::Copy(_) | Self::Cut(_) | Self::Export | Self::CopyCode(_) | Self::Renumber => {
                "Copying"
            }
            Self::WriteFile(_) | Self::Saves(SavesCommand::Name { .. }) => "Saving",
            Self::WritePicture(..) => "Saving the picture",
            Self::Identify(_) => "Identifying",
            Self::Census => "Counting objects",
            Self::TogglePlay
            | Self::Edit(Edit::BeginStroke(..) | Edit::ExtendStroke(_) | Edit::SetNotes(_))
            | Self::RetractStroke
            | Self::Saves(SavesCommand::List { .. } | SavesCommand::Delete(_))
            | Self::FlipOnPartner(_)
            | Self::RestartComparison
            | Self::CheckDevice => return None,
        })
    }

    /// Where the pattern that it reads comes from, if it reads one.
    pub fn source(&self) -> Option<&Source> {
        match self {
            Self::Open { source, .. } | Self::ReadClip(source) => Some(source),
            _ => None,
        }
    }

    /// The same command, with a reading for its pattern.
    pub fn read_as(mut self, reading: Reading) -> Self {
        if let Self::Open { source, .. } | Self::ReadClip(source) = &mut self {
            *source = Source::ReadAs(Box::new(source.clone()), reading);
        }
        self
    }

    pub fn on_quit(&self) -> OnQuit {
        match self {
            Self::Open { source, .. } if source.is_pasted() => OnQuit::Finish,
            Self::Edit(Edit::AdvanceOutside(_, 2..)) | Self::AdvanceSelection(_, 2..) => {
                OnQuit::Cancel
            }
            Self::TogglePlay
            | Self::Travel(Travel::Step(1) | Travel::Reset | Travel::Undo | Travel::Redo)
            | Self::Edit(_)
            | Self::RetractStroke
            | Self::Reshape(_)
            | Self::NewSoup { .. }
            | Self::ClearBoard
            | Self::Renumber
            | Self::AdvanceSelection(..)
            | Self::WriteFile(_)
            | Self::WritePicture(..)
            | Self::Saves(SavesCommand::Name { .. } | SavesCommand::Delete(_)) => OnQuit::Finish,
            Self::Travel(Travel::Step(_) | Travel::Back(_) | Travel::To(_))
            | Self::AdvanceClip { .. }
            | Self::Shrink(_)
            | Self::CopyCode(_)
            | Self::FindCourse(_)
            | Self::FindUnsettled(_)
            | Self::SetEngine(_)
            | Self::Open { .. }
            | Self::ReadClip(_)
            | Self::Copy(_)
            | Self::Cut(_)
            | Self::Export
            | Self::Saves(SavesCommand::List { .. } | SavesCommand::Load(_))
            | Self::Identify(_)
            | Self::Census
            | Self::FlipOnPartner(_)
            | Self::RestartComparison
            | Self::CheckDevice => OnQuit::Cancel,
        }
    }

    /// Whether it reads or changes the present cells. The others work from the recipe, or need no
    /// board, so they can be done when the cells have been lost.
    pub fn needs_cells(&self) -> bool {
        !matches!(
            self,
            Self::Travel(_)
                | Self::SetEngine(_)
                | Self::Open { .. }
                | Self::NewSoup { .. }
                | Self::ClearBoard
                | Self::ReadClip(_)
                | Self::Saves(_)
                | Self::CheckDevice
        )
    }

    /// Whether its answer changes the selection or the pattern in hand, which the next command may name.
    pub fn changes_what_is_held(&self) -> bool {
        matches!(
            self,
            Self::AdvanceClip { .. } | Self::AdvanceSelection(..) | Self::Shrink(_)
        )
    }

    /// Whether it puts the board, as that is when its turn comes, in a file or a save.
    pub fn writes_board(&self) -> bool {
        matches!(
            self,
            Self::WriteFile(_)
                | Self::WritePicture(..)
                | Self::Saves(SavesCommand::Name { renamed: None, .. })
        )
    }

    /// Whether it changes cells, or moves in time, from the generation that it finds. A rule, edges
    /// and notes are wanted wherever the board is.
    pub fn builds_on_generation(&self) -> bool {
        match self {
            Self::Edit(
                Edit::SetRule(_)
                | Edit::SetEntries { .. }
                | Edit::SetTopology(_)
                | Edit::SetNotes(_),
            ) => false,
            Self::Edit(_) | Self::Cut(_) | Self::AdvanceSelection(..) | Self::Renumber => true,
            Self::Travel(travel) => !matches!(travel, Travel::To(_) | Travel::Reset),
            _ => false,
        }
    }

    /// The file or the save that it is to write, in words.
    pub fn output(&self) -> Option<String> {
        match self {
            Self::WriteFile(path) | Self::WritePicture(path, _) => Some(path.display().to_string()),
            Self::Saves(SavesCommand::Name { name, .. }) => Some(format!("“{name}”")),
            _ => None,
        }
    }
}
