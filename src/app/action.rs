//! Everything that the user can ask of the window. Keys, menus and panels only return these.

use super::board_input::gesture::Tool;
use super::question::{FilePurpose, Question};
use super::settings::{Settings, SidePage};
use super::soup_searches::SearchCommand;
use super::time_axis::TimeView;
use crate::document::{Command, PasteMode, RuleChange, Source, Speed, TabId};
use crate::host::System;
use crate::life::{Cell, Rect, Transform};
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// A command that needs nothing more from the window.
    Send(Command),
    /// Stops the slow work that is being shown.
    CancelWork,

    // Running.
    PlayPause,
    Step,
    Back,
    Reset,
    AskGeneration,
    Renumber,
    AskStepSize,
    SetStepSize(u64),
    Faster,
    Slower,
    FullSpeed,
    SetSpeed(Speed),

    // Editing.
    NewSoup,
    Clear,
    Undo,
    Redo,
    Use(Tool),
    /// Picks the state that the brush draws in.
    UseState(u8),
    NextState,
    PreviousState,
    ToggleMarks,
    CellCursor,
    SelectAll,
    Cut,
    Copy,
    /// Asks the desktop for the clipboard, which comes back as `PasteText`.
    Paste,
    PasteText(String),
    ClearSelection,
    FillSelection,
    ClearOutside,
    Shrink,
    /// Steps the pattern in hand, or else the selection.
    StepInside,
    StepOutside,
    Transform(Transform),
    NextPasteMode,
    SetPasteMode(PasteMode),
    EditNotes,
    EditRule,
    /// Stops or closes whatever is on top, as Esc does.
    PutAway,
    /// Tries the suggestion at this index of `SUGGESTIONS`.
    Try(usize),

    // Hunting for rules.
    SurpriseRule,
    MutateRule,
    PreviousRule,
    NextRule,
    Hunt(RuleChange),

    // The axis of time.
    ZoomInOnTime,
    ZoomOutOnTime,
    WholeRun,
    LogarithmicTime,
    SetTimeView(TimeView),

    // The view.
    ZoomIn,
    ZoomOut,
    WholeBoard,
    Follow,
    AskCoordinate,
    FlyTo(Cell),
    NextUnsettled,
    /// Like `FlyTo`, but at once and without zooming.
    LookAt(Cell),
    FocusBoard,
    Envelope,
    Activity,
    NeighbourCounts,

    // Tabs.
    NewTab,
    ShowTab(TabId),
    NextTab,
    PreviousTab,
    /// Closes the one on show.
    CloseTab,
    CloseOneTab(TabId),
    /// Closes it without asking.
    LoseTab(TabId),
    ReopenTab,

    // Files.
    Open,
    /// Opens a pattern in place of the board, or in a new tab if that is work.
    Browse {
        source: Source,
        plays: bool,
    },
    /// Opens a file, or adds a folder to the Library.
    OpenFile(PathBuf),
    ChooseFolder,
    NextPattern,
    PreviousPattern,
    Save,
    SaveAs,
    PasteBox,
    Export,
    CopyCode,
    CopyLink,
    OpenLink(String),
    SavePicture,
    ChooseFile(FilePurpose),
    WritePicture(PathBuf),
    Ask(Question),

    // Panels and modes.
    Identify,
    Census,
    SearchSoups,
    Search(SearchCommand),
    OpenFind(LocatedFind),
    /// Opens a page of the side panel. A page that is already open closes, unless it begins with a
    /// text field, which then gets the focus.
    Show(SidePage),
    ClosePanel,
    Explore,
    Compare,
    Learn,
    Help,
    FindControl,
    /// Between the board and the side panel.
    SwitchFocus,
    Settings,
    ChangeKeys,
    ChangeSettings(Settings),
    DismissNotice(String),
    DismissWelcome,
    Quit,
    /// Quits without asking.
    LoseWork,
}

/// A soup of the search, and where one of its objects will be if it settles.
#[derive(Clone, Debug, PartialEq)]
pub struct LocatedFind {
    pub soup_name: String,
    pub area: Option<Rect>,
    /// It holds both the soup and that area.
    pub view: Rect,
    pub remark: String,
}

impl Action {
    /// Whether it only runs the board or moves the view.
    pub fn suits_embedding(&self) -> bool {
        matches!(
            self,
            Self::OpenLink(_)
                | Self::PlayPause
                | Self::Step
                | Self::Back
                | Self::Reset
                | Self::Faster
                | Self::Slower
                | Self::ZoomIn
                | Self::ZoomOut
                | Self::WholeBoard
                | Self::CancelWork
                | Self::DismissNotice(_)
        )
    }

    /// A page cannot close itself, nor read a folder.
    pub fn is_offered(&self) -> bool {
        System::CURRENT != System::Browser || !matches!(self, Self::Quit | Self::ChooseFolder)
    }

    /// Whether it opens something to type in.
    pub fn asks_for_text(&self) -> bool {
        match self {
            Self::Show(page) => page.begins_with_field(),
            Self::Ask(question) => question.wording().field.is_some(),
            Self::AskGeneration
            | Self::AskCoordinate
            | Self::AskStepSize
            | Self::PasteBox
            | Self::EditNotes
            | Self::Open
            | Self::SaveAs
            | Self::FindControl
            | Self::ChooseFolder => true,
            Self::Send(_)
            | Self::CancelWork
            | Self::PlayPause
            | Self::Step
            | Self::Back
            | Self::Reset
            | Self::Renumber
            | Self::SetStepSize(_)
            | Self::Faster
            | Self::Slower
            | Self::FullSpeed
            | Self::SetSpeed(_)
            | Self::NewSoup
            | Self::Clear
            | Self::Undo
            | Self::Redo
            | Self::Use(_)
            | Self::UseState(_)
            | Self::NextState
            | Self::PreviousState
            | Self::ToggleMarks
            | Self::CellCursor
            | Self::SelectAll
            | Self::Cut
            | Self::Copy
            | Self::Paste
            | Self::PasteText(_)
            | Self::ClearSelection
            | Self::FillSelection
            | Self::ClearOutside
            | Self::Shrink
            | Self::StepInside
            | Self::StepOutside
            | Self::Transform(_)
            | Self::NextPasteMode
            | Self::SetPasteMode(_)
            | Self::EditRule
            | Self::PutAway
            | Self::Try(_)
            | Self::ZoomIn
            | Self::ZoomOut
            | Self::WholeBoard
            | Self::Follow
            | Self::FlyTo(_)
            | Self::NextUnsettled
            | Self::LookAt(_)
            | Self::FocusBoard
            | Self::Envelope
            | Self::Activity
            | Self::NeighbourCounts
            | Self::NewTab
            | Self::ShowTab(_)
            | Self::NextTab
            | Self::PreviousTab
            | Self::CloseTab
            | Self::CloseOneTab(_)
            | Self::LoseTab(_)
            | Self::Browse { .. }
            | Self::Save
            | Self::ReopenTab
            | Self::SurpriseRule
            | Self::MutateRule
            | Self::Hunt(_)
            | Self::ZoomInOnTime
            | Self::LogarithmicTime
            | Self::SetTimeView(_)
            | Self::PreviousRule
            | Self::NextRule
            | Self::ZoomOutOnTime
            | Self::WholeRun
            | Self::ChangeKeys
            | Self::SwitchFocus
            | Self::OpenFile(_)
            | Self::NextPattern
            | Self::PreviousPattern
            | Self::Export
            | Self::CopyCode
            | Self::CopyLink
            | Self::OpenLink(_)
            | Self::SavePicture
            | Self::ChooseFile(_)
            | Self::WritePicture(_)
            | Self::Identify
            | Self::Census
            | Self::SearchSoups
            | Self::Search(_)
            | Self::OpenFind(_)
            | Self::ClosePanel
            | Self::Explore
            | Self::Compare
            | Self::Learn
            | Self::Help
            | Self::Settings
            | Self::ChangeSettings(_)
            | Self::DismissNotice(_)
            | Self::DismissWelcome
            | Self::Quit
            | Self::LoseWork => false,
        }
    }

    /// Whether it stops slow work, and so must not wait for that work to end.
    pub fn interrupts_work(&self) -> bool {
        matches!(
            self,
            Self::PutAway | Self::CancelWork | Self::Quit | Self::LoseWork
        )
    }

    /// Whether holding its key down repeats it.
    pub fn repeats(&self) -> bool {
        matches!(
            self,
            Self::Step
                | Self::Back
                | Self::StepInside
                | Self::StepOutside
                | Self::NextPattern
                | Self::PreviousPattern
                | Self::NextTab
                | Self::PreviousTab
                | Self::NextState
                | Self::PreviousState
                | Self::Faster
                | Self::Slower
                | Self::ZoomIn
                | Self::ZoomOut
                | Self::ZoomInOnTime
                | Self::ZoomOutOnTime
                | Self::Undo
                | Self::Redo
        )
    }
}
