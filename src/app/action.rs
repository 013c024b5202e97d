//! Everything that the user can ask for, and the one table of labels, keys and help that the menus,
//! the tooltips, the help sheet and docs/controls.md all come from.

use super::input::gesture::Tool;
use crate::engine::EngineKind;
use crate::life::{Cell, Rule, Topology, Transform};
use egui::{Key, Modifiers};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tab {
    Library,
    Board,
    Study,
    Saves,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    PlayPause,
    Step,
    Back,
    Reset,
    Faster,
    Slower,
    FullSpeed,
    AskGeneration,
    GoToGeneration(u64),
    NewSoup,
    Clear,
    SetRule(Rule),
    SetTopology {
        topology: Topology,
        confirmed: bool,
    },
    SetEngine(EngineKind),
    Undo,
    Redo,
    Use(Tool),
    CellCursor,
    SelectAll,
    Cut,
    Copy,
    Paste,
    PasteText(String),
    ClearSelection,
    FillSelection,
    Transform(Transform),
    PutAway,
    PickUp(&'static str),
    OpenPreset(&'static str),
    /// One of `SUGGESTIONS`.
    Try(usize),
    ZoomIn,
    ZoomOut,
    WholeBoard,
    Follow,
    AskCoordinate,
    FlyTo(Cell),
    Activity,
    NeighbourCounts,
    Open,
    OpenFile(PathBuf),
    SaveAs,
    PasteBox,
    Export,
    SavePicture,
    LoadSave(PathBuf),
    Identify,
    Census,
    Show(Tab),
    Compare,
    Learn,
    Help,
    Settings,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcut {
    pub key: Key,
    command: bool,
    shift: bool,
}

const fn plain(key: Key) -> Shortcut {
    Shortcut {
        key,
        command: false,
        shift: false,
    }
}

const fn command(key: Key) -> Shortcut {
    Shortcut {
        command: true,
        ..plain(key)
    }
}

const fn shifted(shortcut: Shortcut) -> Shortcut {
    Shortcut {
        shift: true,
        ..shortcut
    }
}

impl Shortcut {
    /// On many layouts a sign or a digit needs Shift, so only letters heed it.
    fn matches(self, key: Key, held: Modifiers) -> bool {
        let is_letter =
            self.key.name().len() == 1 && self.key.name().starts_with(char::is_alphabetic);
        self.key == key
            && self.command == held.command
            && !held.alt
            && (self.shift == held.shift || !is_letter)
    }

    pub fn text(self) -> String {
        let name = match self.key {
            Key::Escape => "Esc",
            key => key.symbol_or_name(),
        };
        let command = if cfg!(target_os = "macos") {
            "Cmd+"
        } else {
            "Ctrl+"
        };
        [
            if self.command { command } else { "" },
            if self.shift { "Shift+" } else { "" },
            name,
        ]
        .concat()
    }
}

pub struct Binding {
    pub action: Action,
    pub label: &'static str,
    pub keys: &'static [Shortcut],
    pub help: &'static str,
}

impl Binding {
    pub fn keys_text(&self) -> String {
        self.keys
            .iter()
            .map(|shortcut| shortcut.text())
            .collect::<Vec<_>>()
            .join(" or ")
    }

    pub fn tooltip(&self) -> String {
        if self.keys.is_empty() {
            self.help.to_owned()
        } else {
            format!("{} ({})", self.help, self.keys_text())
        }
    }
}

macro_rules! bindings {
    ($($action:expr, $label:literal, $keys:expr, $help:literal;)*) => {
        &[$(Binding { action: $action, label: $label, keys: &$keys, help: $help }),*]
    };
}

/// Each group is a menu.
pub static MENUS: [(&str, &[Binding]); 5] = [
    (
        "File",
        bindings! {
            Action::Open, "Open…", [command(Key::O)], "Open a pattern file; or drop one on the window";
            Action::PasteBox, "Paste a pattern…", [command(Key::I)], "A box to paste RLE into, from a forum or a wiki";
            Action::SaveAs, "Save as…", [command(Key::S)], "Write the board to a file, in the format that its name gives";
            Action::Export, "Export RLE", [command(Key::E)], "Copy the whole board to the clipboard as RLE";
            Action::SavePicture, "Save a picture…", [], "Write the view as a PNG";
            Action::Show(Tab::Saves), "Saves", [], "Named saves and recent boards";
            Action::Settings, "Settings…", [command(Key::Comma)], "Theme, zoom sensitivity and flashing";
            Action::Quit, "Quit", [command(Key::Q)], "Close the window; the board comes back next time";
        },
    ),
    (
        "Edit",
        bindings! {
            Action::Undo, "Undo", [command(Key::Z)], "Take back the last edit, load or change of board";
            Action::Redo, "Redo", [shifted(command(Key::Z)), command(Key::Y)], "Make it again";
            Action::Use(Tool::Draw), "Draw", [plain(Key::D)], "Click or drag to flip cells";
            Action::Use(Tool::Erase), "Erase", [plain(Key::E)], "Click or drag to kill cells";
            Action::Use(Tool::Pan), "Pan", [plain(Key::H)], "Drag to move the view";
            Action::Use(Tool::Select), "Select", [plain(Key::S)], "Drag to select a rectangle";
            Action::CellCursor, "Cell cursor", [plain(Key::J)], "Show or hide a cursor on the board, for the arrows and Space";
            Action::SelectAll, "Select all", [command(Key::A)], "Select the whole pattern";
            Action::Cut, "Cut", [command(Key::X)], "Copy the selection and clear it";
            Action::Copy, "Copy", [command(Key::C)], "Copy the selection as RLE";
            Action::Paste, "Paste", [command(Key::V)], "Take the clipboard's pattern in hand; click to drop it";
            Action::ClearSelection, "Clear cells", [plain(Key::Delete), plain(Key::Backspace)], "Kill the selected cells";
            Action::FillSelection, "Fill at random", [], "Fill the selection with soup";
            Action::Transform(Transform::TurnClockwise), "Turn", [plain(Key::R)], "Turn the pattern in hand, or the selection, clockwise";
            Action::Transform(Transform::MirrorLeftRight), "Flip across", [plain(Key::X)], "Mirror it left to right";
            Action::Transform(Transform::MirrorTopBottom), "Flip down", [plain(Key::Y)], "Mirror it top to bottom";
            Action::PutAway, "Put away", [plain(Key::Escape)], "Put away the pattern in hand or the selection, or stop long work";
            Action::Clear, "Clear", [plain(Key::C)], "Empty the board";
        },
    ),
    (
        "Run",
        bindings! {
            Action::PlayPause, "Play", [plain(Key::P)], "Play or pause; so does Space";
            Action::Step, "Step", [plain(Key::N)], "Go on one generation";
            Action::Back, "Back", [plain(Key::B)], "Go back one generation";
            Action::Reset, "Reset", [plain(Key::Home)], "Return to what the run began with";
            Action::AskGeneration, "Go to generation…", [plain(Key::G)], "Jump to any generation, such as 1e12";
            Action::Faster, "Faster", [plain(Key::CloseBracket)], "Double the speed";
            Action::Slower, "Slower", [plain(Key::OpenBracket)], "Halve the speed";
            Action::FullSpeed, "Full speed", [plain(Key::M)], "As fast as the device goes";
            Action::NewSoup, "New soup", [shifted(plain(Key::N))], "Fill the board at random";
            Action::Show(Tab::Board), "Board", [], "Size, edges, rule, soup and engine";
            Action::Identify, "Identify", [plain(Key::I)], "Find out what the selection, or the whole pattern, is";
            Action::Census, "Census", [], "Count the board's objects by kind";
            Action::Compare, "Compare", [], "Run a CPU engine beside the GPU, and check every cell";
        },
    ),
    (
        "View",
        bindings! {
            Action::ZoomIn, "Zoom in", [plain(Key::Plus), plain(Key::Equals)], "Look closer";
            Action::ZoomOut, "Zoom out", [plain(Key::Minus)], "See more";
            Action::WholeBoard, "Whole board", [plain(Key::Num0)], "Show the whole board, or the whole pattern";
            Action::Follow, "Follow", [plain(Key::F)], "Keep the whole pattern in view as it moves or grows";
            Action::AskCoordinate, "Go to cell…", [shifted(plain(Key::G))], "Centre the view on a coordinate";
            Action::Activity, "Activity colours", [plain(Key::A)], "Tell what is changing from still ash";
            Action::NeighbourCounts, "Neighbour counts", [plain(Key::K)], "Close up, show each cell's count, and the fate of the one pointed at";
            Action::Show(Tab::Library), "Library", [plain(Key::L)], "Built-in patterns";
            Action::Show(Tab::Study), "Study", [], "Population graph, identify and census";
        },
    ),
    (
        "Help",
        bindings! {
            Action::Help, "Help", [plain(Key::F1), plain(Key::Questionmark)], "Questions, things to try, and all the controls";
            Action::Learn, "Learn", [plain(Key::F2)], "Four short lessons on the game and how it is computed";
        },
    ),
];

fn all_bindings() -> impl Iterator<Item = &'static Binding> {
    MENUS.iter().flat_map(|menu| menu.1)
}

impl Action {
    pub fn for_key(key: Key, held: Modifiers) -> Option<Self> {
        all_bindings()
            .find(|binding| {
                binding
                    .keys
                    .iter()
                    .any(|shortcut| shortcut.matches(key, held))
            })
            .map(|binding| binding.action.clone())
    }

    pub fn binding(&self) -> Option<&'static Binding> {
        all_bindings().find(|binding| binding.action == *self)
    }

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

/// What the pointer, fingers, Space and the arrows do.
pub const GESTURES: [(&str, &str); 12] = [
    (
        "Left button, or one finger",
        "The chosen tool. With Draw, a stroke that starts on a dead cell draws, and one that starts on a live cell erases",
    ),
    ("Right button", "Erase"),
    ("Middle button", "Pan"),
    (
        "Any drag, when cells are smaller than a pixel",
        "Pan, unless the tool is Select",
    ),
    ("Wheel", "Zoom about the pointer"),
    ("Trackpad scroll", "Pan"),
    (
        "Trackpad pinch, or Ctrl+scroll",
        "Zoom. On Linux a pinch does not reach the program: use Ctrl+scroll",
    ),
    ("Two fingers", "Zoom and move"),
    (
        "Space",
        "Play or pause; with the cell cursor showing, flip its cell or drop the pattern in hand",
    ),
    ("Arrows, after a click on the board", "Pan"),
    (
        "Arrows, after J or a Tab to the board",
        "Move the cell cursor, further with Shift. With Select, Space sets one corner and then the other",
    ),
    ("Right arrow, away from the board", "Step"),
];
