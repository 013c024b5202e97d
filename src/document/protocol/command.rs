//! Everything that the document can be asked.

use crate::document::history::{BoardShape, Brush, Edit};
use crate::engine::{EngineKind, View};
use crate::life::{Cell, Density, Rect, Rule, Size, Topology};
use crate::render::Scene;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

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
    /// Reads text as a pattern to hold in hand, and leaves the board alone.
    ReadClip(String),
    Copy(Rect),
    Cut(Rect),
    /// Gives the whole board as RLE.
    Export,
    /// In the format that the name gives.
    WriteFile(PathBuf),
    WritePicture(PathBuf, Shot),
    Saves(SavesCommand),
    /// Finds out what a rectangle's cells, or all of them, are. The board plays on meanwhile.
    Identify(Option<Rect>),
    /// Pauses the board, so that each object stays where the answer says that it is.
    Census,
    /// Draws on the comparison's second board alone. A brush starts a stroke.
    DrawOnPartner {
        cells: Vec<Cell>,
        brush: Option<Brush>,
    },
    RestartComparison,
    /// Has a paused board find out whether its device has been lost.
    CheckDevice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Travel {
    Step,
    Back,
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

#[derive(Clone, Debug, PartialEq)]
pub enum SavesCommand {
    List,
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

/// A board as it was on the screen. It is equal only to its own clones.
#[derive(Clone)]
pub struct Shot(pub Arc<Scene>);

impl Shot {
    /// A board's own textures are left out, and looked up again when the picture is made. A command
    /// can wait for long, and their device may be lost meanwhile.
    pub fn of(scene: &Scene) -> Self {
        let mut scene = scene.clone();
        if matches!(scene.view, View::Device(_)) {
            scene.view = View::Empty;
        }
        Self(Arc::new(scene))
    }
}

impl PartialEq for Shot {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Shot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a shot of {} pixels", self.0.size)
    }
}

/// One of the two boards of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Own,
    Partner,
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
            Self::Edit(Edit::SetRule(_)) => "Changing the rule",
            Self::Edit(Edit::SetTopology(_)) | Self::Reshape(_) | Self::SetEngine(_) => {
                "Moving the board"
            }
            Self::Edit(Edit::Place { .. }) => "Placing",
            Self::Edit(Edit::Transform(..)) => "Turning",
            Self::Edit(Edit::Clear(_)) | Self::ClearBoard => "Clearing",
            Self::Open { .. } | Self::Saves(SavesCommand::Load(_)) => "Opening",
            Self::NewSoup { .. } => "Making soup",
            Self::ReadClip(_) => "Reading the pattern",
            Self::Copy(_) | Self::Cut(_) | Self::Export => "Copying",
            Self::WriteFile(_) | Self::Saves(SavesCommand::Name { .. }) => "Saving",
            Self::WritePicture(..) => "Saving the picture",
            Self::Identify(_) => "Identifying",
            Self::Census => "Counting objects",
            Self::TogglePlay
            | Self::Edit(Edit::BeginStroke(..) | Edit::ExtendStroke(_))
            | Self::RetractStroke
            | Self::Saves(SavesCommand::List | SavesCommand::Delete(_))
            | Self::DrawOnPartner { .. }
            | Self::RestartComparison
            | Self::CheckDevice => return None,
        })
    }

    pub fn on_quit(&self) -> OnQuit {
        match self {
            Self::TogglePlay
            | Self::Travel(Travel::Step | Travel::Reset | Travel::Undo | Travel::Redo)
            | Self::Edit(_)
            | Self::RetractStroke
            | Self::Reshape(_)
            | Self::Open {
                source: Source::Pasted(_),
                ..
            }
            | Self::NewSoup { .. }
            | Self::ClearBoard
            | Self::WriteFile(_)
            | Self::WritePicture(..)
            | Self::Saves(SavesCommand::Name { .. } | SavesCommand::Delete(_)) => OnQuit::Finish,
            Self::Travel(Travel::Back | Travel::To(_))
            | Self::SetEngine(_)
            | Self::Open { .. }
            | Self::ReadClip(_)
            | Self::Copy(_)
            | Self::Cut(_)
            | Self::Export
            | Self::Saves(SavesCommand::List | SavesCommand::Load(_))
            | Self::Identify(_)
            | Self::Census
            | Self::DrawOnPartner { .. }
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

    /// Whether it puts the board, as that is when its turn comes, in a file or a save.
    pub fn writes_board(&self) -> bool {
        matches!(
            self,
            Self::WriteFile(_) | Self::Saves(SavesCommand::Name { renamed: None, .. })
        )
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
