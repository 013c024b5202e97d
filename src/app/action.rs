//! Everything that the user can ask of the window. Keys, menus and panels only return these.

use super::input::gesture::Tool;
use super::question::Question;
use super::settings::{Settings, Tab};
use crate::document::{Command, Speed};
use crate::life::{Cell, Transform};
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// A command that needs nothing more from the window.
    Send(Command),
    /// Stops the slow work that is being shown.
    CancelWork,

    PlayPause,
    Step,
    Back,
    Reset,
    AskGeneration,
    Faster,
    Slower,
    FullSpeed,
    SetSpeed(Speed),

    NewSoup,
    Clear,
    Undo,
    Redo,
    Use(Tool),
    CellCursor,
    SelectAll,
    Cut,
    Copy,
    /// Asks the desktop for the clipboard, which comes back as `PasteText`.
    Paste,
    PasteText(String),
    ClearSelection,
    FillSelection,
    Transform(Transform),
    /// Stops or closes whatever is on top, as Esc does.
    PutAway,
    /// Takes a built-in pattern in hand.
    PickUp(&'static str),
    /// One of `SUGGESTIONS`.
    Try(usize),

    ZoomIn,
    ZoomOut,
    WholeBoard,
    Follow,
    AskCoordinate,
    FlyTo(Cell),
    /// As `FlyTo`, but at once and without zooming.
    LookAt(Cell),
    FocusBoard,
    Activity,
    NeighbourCounts,

    Open,
    OpenFile(PathBuf),
    SaveAs,
    PasteBox,
    Export,
    SavePicture,
    WritePicture(PathBuf),
    Ask(Question),

    Identify,
    Census,
    Show(Tab),
    Compare,
    Learn,
    Help,
    Settings,
    ChangeSettings(Settings),
    DismissNotice(String),
    DismissWelcome,
    Quit,
}

impl Action {
    /// Whether it opens a dialog with a field to type in.
    pub fn asks_for_text(&self) -> bool {
        matches!(
            self,
            Self::AskGeneration | Self::AskCoordinate | Self::PasteBox
        )
    }

    /// Whether holding its key down repeats it.
    pub fn repeats(&self) -> bool {
        matches!(
            self,
            Self::Step
                | Self::Back
                | Self::Faster
                | Self::Slower
                | Self::ZoomIn
                | Self::ZoomOut
                | Self::Undo
                | Self::Redo
        )
    }
}
