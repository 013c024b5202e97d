//! The one table of labels, usual keys and help. The menus, the tooltips and the help sheet come
//! from it. docs/controls.md is a copy made by hand, which a test in tests/core/project.rs
//! compares.

use super::action::Action;
use super::bindings::{Binding, Menu, bind, command, plain, shifted};
use super::board_input::gesture::Tool;
use super::settings::SidePage;
use crate::life::Transform;
use egui::Key;

/// In the order of the menus.
pub fn all_bindings() -> impl Iterator<Item = &'static Binding> {
    MENUS.iter().flat_map(Menu::bindings)
}

impl Action {
    pub fn binding(&self) -> Option<&'static Binding> {
        all_bindings().find(|binding| binding.action == *self)
    }
}

pub static MENUS: [Menu; 7] = [
    Menu {
        title: "File",
        groups: &[
            &[
                bind(
                    "new",
                    Action::NewTab,
                    "New",
                    &[command(Key::T), command(Key::N)],
                    "A blank board, in a new tab",
                ),
                bind(
                    "close-tab",
                    Action::CloseTab,
                    "Close tab",
                    &[command(Key::W)],
                    "Close this board; it stays under Saves",
                ),
                bind(
                    "reopen-closed-tab",
                    Action::ReopenTab,
                    "Reopen closed tab",
                    &[shifted(command(Key::T))],
                    "Bring back the one that was closed last",
                ),
                bind(
                    "next-tab",
                    Action::NextTab,
                    "Next tab",
                    &[command(Key::Tab), command(Key::PageDown)],
                    "Show the board to the right",
                ),
                bind(
                    "previous-tab",
                    Action::PreviousTab,
                    "Previous tab",
                    &[shifted(command(Key::Tab)), command(Key::PageUp)],
                    "Show the board to the left",
                ),
            ],
            &[
                bind(
                    "open",
                    Action::Open,
                    "Open…",
                    &[command(Key::O)],
                    "Open a pattern file in a tab; or drop one on the window",
                ),
                bind(
                    "paste-a-pattern",
                    Action::PasteBox,
                    "Paste a pattern…",
                    &[command(Key::I)],
                    "A box to paste RLE into, from a forum or a wiki",
                ),
                bind(
                    "add-a-folder",
                    Action::ChooseFolder,
                    "Add a folder…",
                    &[shifted(command(Key::O))],
                    "List a folder of patterns in the Library; or drop one on the window",
                ),
                bind(
                    "next-pattern",
                    Action::NextPattern,
                    "Next pattern",
                    &[plain(Key::PageDown)],
                    "Open the next pattern that the Library lists",
                ),
                bind(
                    "previous-pattern",
                    Action::PreviousPattern,
                    "Previous pattern",
                    &[plain(Key::PageUp)],
                    "Open the one before",
                ),
            ],
            &[
                bind(
                    "save",
                    Action::Save,
                    "Save",
                    &[command(Key::S)],
                    "Write the board to its file",
                ),
                bind(
                    "save-as",
                    Action::SaveAs,
                    "Save as…",
                    &[shifted(command(Key::S))],
                    "Write the board to a file, in the format that its name gives",
                ),
                bind(
                    "save-a-picture",
                    Action::SavePicture,
                    "Save a picture…",
                    &[command(Key::P)],
                    "A PNG or a looping GIF, of the view, the selection or the whole pattern",
                ),
                bind(
                    "copy-the-board-as-rle",
                    Action::Export,
                    "Copy the board as RLE",
                    &[command(Key::E)],
                    "Put the whole board on the clipboard, with its name and notes",
                ),
                bind(
                    "copy-as-apgcode",
                    Action::CopyCode,
                    "Copy as apgcode",
                    &[shifted(command(Key::E))],
                    "Put the code of the selected object, or of the only one, on the clipboard",
                ),
                bind(
                    "copy-link",
                    Action::CopyLink,
                    "Copy link",
                    &[shifted(command(Key::L))],
                    "Put a link on the clipboard that opens this board, at this generation and in this view",
                ),
                bind(
                    "name-and-notes",
                    Action::EditNotes,
                    "Name and notes…",
                    &[command(Key::D)],
                    "Write the name, the author and the comments",
                ),
            ],
            &[
                bind(
                    "saves",
                    Action::Show(SidePage::Saves),
                    "Saves",
                    &[],
                    "Named saves and recent boards",
                ),
                bind(
                    "settings",
                    Action::Settings,
                    "Settings…",
                    &[command(Key::Comma)],
                    "Zoom, scrolling and flashing",
                ),
                bind(
                    "keys",
                    Action::ChangeKeys,
                    "Keys…",
                    &[],
                    "Change any key, or take Golly's",
                ),
                bind(
                    "quit",
                    Action::Quit,
                    "Quit",
                    &[command(Key::Q)],
                    "Close the window; its tabs come back next time",
                ),
            ],
        ],
    },
    Menu {
        title: "Edit",
        groups: &[
            &[
                bind(
                    "undo",
                    Action::Undo,
                    "Undo",
                    &[command(Key::Z)],
                    "Take back the last edit, load or change of board",
                ),
                bind(
                    "redo",
                    Action::Redo,
                    "Redo",
                    &[shifted(command(Key::Z)), command(Key::Y)],
                    "Make it again",
                ),
            ],
            &[
                bind(
                    "draw",
                    Action::Use(Tool::Draw),
                    "Draw",
                    &[plain(Key::D)],
                    "Click or drag to flip cells",
                ),
                bind(
                    "erase",
                    Action::Use(Tool::Erase),
                    "Erase",
                    &[plain(Key::E)],
                    "Click or drag to kill cells",
                ),
                bind(
                    "pan",
                    Action::Use(Tool::Pan),
                    "Pan",
                    &[plain(Key::H)],
                    "Drag to move the view",
                ),
                bind(
                    "select",
                    Action::Use(Tool::Select),
                    "Select",
                    &[plain(Key::S)],
                    "Drag to select a rectangle; drag it, or press the arrows, to move its cells",
                ),
                bind(
                    "next-state",
                    Action::NextState,
                    "Next state",
                    &[plain(Key::Period)],
                    "Draw in the next state, under a rule that has more than two",
                ),
                bind(
                    "previous-state",
                    Action::PreviousState,
                    "Previous state",
                    &[plain(Key::Comma)],
                    "Draw in the state before",
                ),
                bind(
                    "cell-cursor",
                    Action::CellCursor,
                    "Cell cursor",
                    &[plain(Key::J)],
                    "Show or hide a cursor on the board, for the arrows and Space",
                ),
            ],
            &[
                bind(
                    "cut",
                    Action::Cut,
                    "Cut",
                    &[command(Key::X)],
                    "Copy the selection and clear it",
                ),
                bind(
                    "copy",
                    Action::Copy,
                    "Copy",
                    &[command(Key::C)],
                    "Copy the selection as RLE",
                ),
                bind(
                    "paste",
                    Action::Paste,
                    "Paste",
                    &[command(Key::V)],
                    "Take the clipboard's pattern in hand; click to drop it",
                ),
                bind(
                    "paste-mode",
                    Action::NextPasteMode,
                    "Paste mode",
                    &[plain(Key::V)],
                    "Go from Or, which adds cells, to Xor, which flips them, to Replace",
                ),
            ],
            &[
                bind(
                    "put-away",
                    Action::PutAway,
                    "Put away",
                    &[plain(Key::Escape)],
                    "Put away the pattern in hand or the selection, or stop long work",
                ),
                bind(
                    "clear",
                    Action::Clear,
                    "Clear",
                    &[plain(Key::C)],
                    "Empty the board",
                ),
            ],
        ],
    },
    Menu {
        title: "Selection",
        groups: &[
            &[
                bind(
                    "select-all",
                    Action::SelectAll,
                    "Select all",
                    &[command(Key::A)],
                    "Select the whole pattern",
                ),
                bind(
                    "shrink",
                    Action::Shrink,
                    "Shrink",
                    &[shifted(plain(Key::S))],
                    "Shrink the selection to its live cells",
                ),
            ],
            &[
                bind(
                    "delete",
                    Action::ClearSelection,
                    "Delete",
                    &[plain(Key::Delete), plain(Key::Backspace)],
                    "Kill the selected cells",
                ),
                bind(
                    "clear-outside",
                    Action::ClearOutside,
                    "Clear outside",
                    &[plain(Key::O)],
                    "Kill all the cells that are not selected",
                ),
                bind(
                    "fill-at-random",
                    Action::FillSelection,
                    "Fill at random",
                    &[],
                    "Fill the selection with soup",
                ),
            ],
            &[
                bind(
                    "turn",
                    Action::Transform(Transform::TurnClockwise),
                    "Turn",
                    &[plain(Key::R)],
                    "Turn the pattern in hand, or the selection, clockwise",
                ),
                bind(
                    "turn-back",
                    Action::Transform(Transform::TurnAnticlockwise),
                    "Turn back",
                    &[],
                    "Turn it anticlockwise",
                ),
                bind(
                    "mirror-across",
                    Action::Transform(Transform::MirrorLeftRight),
                    "Mirror across",
                    &[plain(Key::X)],
                    "Mirror it left to right",
                ),
                bind(
                    "mirror-down",
                    Action::Transform(Transform::MirrorTopBottom),
                    "Mirror down",
                    &[plain(Key::Y)],
                    "Mirror it top to bottom",
                ),
            ],
            &[
                bind(
                    "step-alone",
                    Action::StepInside,
                    "Step alone",
                    &[plain(Key::T)],
                    "Step the pattern in hand, or the selection, and nothing else",
                ),
                bind(
                    "step-the-rest",
                    Action::StepOutside,
                    "Step the rest",
                    &[shifted(plain(Key::T))],
                    "Step all but the selection",
                ),
            ],
        ],
    },
    Menu {
        title: "Run",
        groups: &[
            &[
                bind(
                    "play",
                    Action::PlayPause,
                    "Play",
                    &[plain(Key::Space), plain(Key::P)],
                    "Play or pause",
                ),
                bind(
                    "step",
                    Action::Step,
                    "Step",
                    &[plain(Key::N)],
                    "Go on by one step",
                ),
                bind(
                    "back",
                    Action::Back,
                    "Back",
                    &[plain(Key::B)],
                    "Go back by one step",
                ),
                bind(
                    "reset",
                    Action::Reset,
                    "Reset",
                    &[plain(Key::Home)],
                    "Return to what the run began with, under the present rule and edges",
                ),
                bind(
                    "go-to-generation",
                    Action::AskGeneration,
                    "Go to generation…",
                    &[plain(Key::G)],
                    "Jump to any generation, such as 1e12",
                ),
                bind(
                    "make-this-generation-0",
                    Action::Renumber,
                    "Make this generation 0",
                    &[plain(Key::Z)],
                    "Begin a new run from the present cells",
                ),
            ],
            &[
                bind(
                    "faster",
                    Action::Faster,
                    "Faster",
                    &[plain(Key::CloseBracket)],
                    "Double the speed",
                ),
                bind(
                    "slower",
                    Action::Slower,
                    "Slower",
                    &[plain(Key::OpenBracket)],
                    "Halve the speed",
                ),
                bind(
                    "full-speed",
                    Action::FullSpeed,
                    "Full speed",
                    &[plain(Key::M)],
                    "As fast as the device goes",
                ),
                bind(
                    "step-size",
                    Action::AskStepSize,
                    "Step size…",
                    &[shifted(plain(Key::P))],
                    "How many generations make one step",
                ),
            ],
            &[
                bind(
                    "new-soup",
                    Action::NewSoup,
                    "New soup",
                    &[shifted(plain(Key::N))],
                    "Fill the board at random",
                ),
                bind(
                    "board",
                    Action::Show(SidePage::Board),
                    "Board",
                    &[],
                    "Size, edges, rule, soup and engine",
                ),
            ],
            &[
                bind(
                    "identify",
                    Action::Identify,
                    "Identify",
                    &[plain(Key::I)],
                    "Find out what the selection, or the whole pattern, is",
                ),
                bind(
                    "census",
                    Action::Census,
                    "Census",
                    &[],
                    "Count the board's objects by kind",
                ),
                bind(
                    "search-soups",
                    Action::SearchSoups,
                    "Search for rare objects",
                    &[],
                    "Run many small soups in the background, and show what they leave",
                ),
                bind(
                    "compare",
                    Action::Compare,
                    "Compare",
                    &[],
                    "Run a CPU engine beside the GPU, and check every cell",
                ),
            ],
        ],
    },
    Menu {
        title: "Rule",
        groups: &[
            &[
                bind(
                    "rules",
                    Action::Show(SidePage::Rules),
                    "Rules",
                    &[shifted(plain(Key::R))],
                    "Hunt for a rule, with a gallery of this one's neighbours",
                ),
                bind(
                    "surprise-me",
                    Action::SurpriseRule,
                    "Surprise me",
                    &[plain(Key::Q)],
                    "Run the same soup under a random rule that looks lively",
                ),
                bind(
                    "mutate",
                    Action::MutateRule,
                    "Mutate",
                    &[shifted(plain(Key::M))],
                    "Run the same soup under a neighbour of this rule",
                ),
                bind(
                    "previous-rule",
                    Action::PreviousRule,
                    "Previous rule",
                    &[shifted(plain(Key::PageUp))],
                    "Go back through the rules that this tab has had",
                ),
                bind(
                    "next-rule",
                    Action::NextRule,
                    "Next rule",
                    &[shifted(plain(Key::PageDown))],
                    "Go forward through them",
                ),
            ],
            &[
                bind(
                    "edit-the-rule",
                    Action::EditRule,
                    "Edit the rule…",
                    &[command(Key::R)],
                    "Switch births and survivals on and off, neighbourhood by neighbourhood",
                ),
                bind(
                    "history-marks",
                    Action::ToggleMarks,
                    "History marks",
                    &[shifted(plain(Key::H))],
                    "Turn Life into LifeHistory, which marks where cells have been; or take the marks off",
                ),
            ],
        ],
    },
    Menu {
        title: "View",
        groups: &[
            &[
                bind(
                    "zoom-in",
                    Action::ZoomIn,
                    "Zoom in",
                    &[plain(Key::Plus), plain(Key::Equals)],
                    "Look closer",
                ),
                bind(
                    "zoom-out",
                    Action::ZoomOut,
                    "Zoom out",
                    &[plain(Key::Minus)],
                    "See more",
                ),
                bind(
                    "whole-board",
                    Action::WholeBoard,
                    "Whole board",
                    &[plain(Key::Num0)],
                    "Show the whole board, or the whole pattern",
                ),
                bind(
                    "follow",
                    Action::Follow,
                    "Follow",
                    &[plain(Key::F)],
                    "Fly with a spaceship that is selected or alone; or else keep the whole pattern in view",
                ),
                bind(
                    "go-to-cell",
                    Action::AskCoordinate,
                    "Go to cell…",
                    &[shifted(plain(Key::G))],
                    "Centre the view on a coordinate",
                ),
                bind(
                    "next-unsettled-spot",
                    Action::NextUnsettled,
                    "Next unsettled spot",
                    &[plain(Key::U)],
                    "Fly to the next place that is not yet ash",
                ),
            ],
            &[
                bind(
                    "zoom-in-on-time",
                    Action::ZoomInOnTime,
                    "Zoom in on time",
                    &[command(Key::CloseBracket)],
                    "Show fewer generations on the timeline and the graph; so does the wheel over them",
                ),
                bind(
                    "zoom-out-on-time",
                    Action::ZoomOutOnTime,
                    "Zoom out on time",
                    &[command(Key::OpenBracket)],
                    "Show more of them",
                ),
                bind(
                    "whole-run",
                    Action::WholeRun,
                    "Whole run",
                    &[],
                    "Show all of them",
                ),
                bind(
                    "logarithmic-time",
                    Action::LogarithmicTime,
                    "Logarithmic time",
                    &[],
                    "Give each tenfold of generations the same room on the timeline and the graph",
                ),
            ],
            &[
                bind(
                    "envelope",
                    Action::Envelope,
                    "Envelope",
                    &[plain(Key::W)],
                    "Close up, shade where cells will be in the next 512 generations, and cross out what will be lost",
                ),
                bind(
                    "activity-colours",
                    Action::Activity,
                    "Activity colours",
                    &[plain(Key::A)],
                    "Tell what is changing from still ash",
                ),
                bind(
                    "neighbour-counts",
                    Action::NeighbourCounts,
                    "Neighbour counts",
                    &[plain(Key::K)],
                    "Close up, show each cell's count, and the fate of the one pointed at",
                ),
            ],
            &[
                bind(
                    "library",
                    Action::Show(SidePage::Library),
                    "Library",
                    &[plain(Key::L)],
                    "Search the built-in patterns, and your own folders",
                ),
                bind(
                    "look",
                    Action::Show(SidePage::Look),
                    "Look",
                    &[shifted(plain(Key::L))],
                    "Themes, ages, trails and the grid",
                ),
                bind(
                    "study",
                    Action::Show(SidePage::Study),
                    "Study",
                    &[],
                    "Population graph, identify and census",
                ),
                bind(
                    "to-the-side-panel",
                    Action::SwitchFocus,
                    "To the side panel",
                    &[plain(Key::F6)],
                    "Move the keyboard's focus to the side panel, or back to the board",
                ),
                bind(
                    "explore",
                    Action::Explore,
                    "Explore",
                    &[],
                    "Your board by itself",
                ),
            ],
        ],
    },
    Menu {
        title: "Help",
        groups: &[&[
            bind(
                "find-a-control",
                Action::FindControl,
                "Find a control…",
                &[command(Key::K)],
                "Type a few letters of any control, setting, rule or pattern",
            ),
            bind(
                "help",
                Action::Help,
                "Help",
                &[plain(Key::F1), plain(Key::Questionmark)],
                "Questions, things to try, and all the controls",
            ),
            bind(
                "learn",
                Action::Learn,
                "Learn",
                &[plain(Key::F2)],
                "Four short lessons on the game and how it is computed",
            ),
        ]],
    },
];
