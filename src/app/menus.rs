//! The one table of labels, keys and help. The menus, the tooltips and the help sheet come from it.
//! docs/controls.md is a copy made by hand, which a test in tests/core/project.rs compares.

use super::action::Action;
use super::bindings::{Binding, Menu, bind, command, plain, shifted};
use super::board_input::gesture::Tool;
use super::settings::SidePage;
use crate::life::Transform;
use egui::{Key, Modifiers};

impl Action {
    pub fn for_key(key: Key, held: Modifiers) -> Option<Self> {
        let has_key = |binding: &&Binding| {
            binding
                .keys
                .iter()
                .any(|shortcut| shortcut.matches(key, held))
        };
        let binding = MENUS.iter().flat_map(Menu::bindings).find(has_key)?;
        Some(binding.action.clone())
    }

    pub fn binding(&self) -> Option<&'static Binding> {
        MENUS
            .iter()
            .flat_map(Menu::bindings)
            .find(|binding| binding.action == *self)
    }
}

pub static MENUS: [Menu; 7] = [
    Menu {
        title: "File",
        groups: &[
            &[
                bind(
                    Action::NewTab,
                    "New",
                    &[command(Key::T), command(Key::N)],
                    "A blank board, in a new tab",
                ),
                bind(
                    Action::CloseTab,
                    "Close tab",
                    &[command(Key::W)],
                    "Close this board; it stays under Saves",
                ),
                bind(
                    Action::ReopenTab,
                    "Reopen closed tab",
                    &[shifted(command(Key::T))],
                    "Bring back the one that was closed last",
                ),
                bind(
                    Action::NextTab,
                    "Next tab",
                    &[command(Key::Tab), command(Key::PageDown)],
                    "Show the board to the right",
                ),
                bind(
                    Action::PreviousTab,
                    "Previous tab",
                    &[shifted(command(Key::Tab)), command(Key::PageUp)],
                    "Show the board to the left",
                ),
            ],
            &[
                bind(
                    Action::Open,
                    "Open…",
                    &[command(Key::O)],
                    "Open a pattern file in a tab; or drop one on the window",
                ),
                bind(
                    Action::PasteBox,
                    "Paste a pattern…",
                    &[command(Key::I)],
                    "A box to paste RLE into, from a forum or a wiki",
                ),
                bind(
                    Action::ChooseFolder,
                    "Add a folder…",
                    &[shifted(command(Key::O))],
                    "List a folder of patterns in the Library; or drop one on the window",
                ),
                bind(
                    Action::NextPattern,
                    "Next pattern",
                    &[plain(Key::PageDown)],
                    "Open the next pattern that the Library lists",
                ),
                bind(
                    Action::PreviousPattern,
                    "Previous pattern",
                    &[plain(Key::PageUp)],
                    "Open the one before",
                ),
            ],
            &[
                bind(
                    Action::Save,
                    "Save",
                    &[command(Key::S)],
                    "Write the board to its file",
                ),
                bind(
                    Action::SaveAs,
                    "Save as…",
                    &[shifted(command(Key::S))],
                    "Write the board to a file, in the format that its name gives",
                ),
                bind(
                    Action::SavePicture,
                    "Save a picture…",
                    &[command(Key::P)],
                    "A PNG or a looping GIF, of the view, the selection or the whole pattern",
                ),
                bind(
                    Action::Export,
                    "Copy the board as RLE",
                    &[command(Key::E)],
                    "Put the whole board on the clipboard, with its name and notes",
                ),
                bind(
                    Action::CopyCode,
                    "Copy as apgcode",
                    &[shifted(command(Key::E))],
                    "Put the code of the selected object, or of the only one, on the clipboard",
                ),
                bind(
                    Action::EditNotes,
                    "Name and notes…",
                    &[command(Key::D)],
                    "Write the name, the author and the comments",
                ),
            ],
            &[
                bind(
                    Action::Show(SidePage::Saves),
                    "Saves",
                    &[],
                    "Named saves and recent boards",
                ),
                bind(
                    Action::Settings,
                    "Settings…",
                    &[command(Key::Comma)],
                    "Zoom, scrolling and flashing",
                ),
                bind(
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
                    Action::Undo,
                    "Undo",
                    &[command(Key::Z)],
                    "Take back the last edit, load or change of board",
                ),
                bind(
                    Action::Redo,
                    "Redo",
                    &[shifted(command(Key::Z)), command(Key::Y)],
                    "Make it again",
                ),
            ],
            &[
                bind(
                    Action::Use(Tool::Draw),
                    "Draw",
                    &[plain(Key::D)],
                    "Click or drag to flip cells",
                ),
                bind(
                    Action::Use(Tool::Erase),
                    "Erase",
                    &[plain(Key::E)],
                    "Click or drag to kill cells",
                ),
                bind(
                    Action::Use(Tool::Pan),
                    "Pan",
                    &[plain(Key::H)],
                    "Drag to move the view",
                ),
                bind(
                    Action::Use(Tool::Select),
                    "Select",
                    &[plain(Key::S)],
                    "Drag to select a rectangle; drag it, or press the arrows, to move its cells",
                ),
                bind(
                    Action::NextState,
                    "Next state",
                    &[plain(Key::Period)],
                    "Draw in the next state, under a rule that has more than two",
                ),
                bind(
                    Action::PreviousState,
                    "Previous state",
                    &[plain(Key::Comma)],
                    "Draw in the state before",
                ),
                bind(
                    Action::CellCursor,
                    "Cell cursor",
                    &[plain(Key::J)],
                    "Show or hide a cursor on the board, for the arrows and Space",
                ),
            ],
            &[
                bind(
                    Action::Cut,
                    "Cut",
                    &[command(Key::X)],
                    "Copy the selection and clear it",
                ),
                bind(
                    Action::Copy,
                    "Copy",
                    &[command(Key::C)],
                    "Copy the selection as RLE",
                ),
                bind(
                    Action::Paste,
                    "Paste",
                    &[command(Key::V)],
                    "Take the clipboard's pattern in hand; click to drop it",
                ),
                bind(
                    Action::NextPasteMode,
                    "Paste mode",
                    &[plain(Key::V)],
                    "Go from Or, which adds cells, to Xor, which flips them, to Copy, which replaces them",
                ),
            ],
            &[
                bind(
                    Action::PutAway,
                    "Put away",
                    &[plain(Key::Escape)],
                    "Put away the pattern in hand or the selection, or stop long work",
                ),
                bind(Action::Clear, "Clear", &[plain(Key::C)], "Empty the board"),
            ],
        ],
    },
    Menu {
        title: "Selection",
        groups: &[
            &[
                bind(
                    Action::SelectAll,
                    "Select all",
                    &[command(Key::A)],
                    "Select the whole pattern",
                ),
                bind(
                    Action::Shrink,
                    "Shrink",
                    &[shifted(plain(Key::S))],
                    "Shrink the selection to its live cells",
                ),
            ],
            &[
                bind(
                    Action::ClearSelection,
                    "Clear cells",
                    &[plain(Key::Delete), plain(Key::Backspace)],
                    "Kill the selected cells",
                ),
                bind(
                    Action::ClearOutside,
                    "Clear outside",
                    &[plain(Key::O)],
                    "Kill all the cells that are not selected",
                ),
                bind(
                    Action::FillSelection,
                    "Fill at random",
                    &[],
                    "Fill the selection with soup",
                ),
            ],
            &[
                bind(
                    Action::Transform(Transform::TurnClockwise),
                    "Turn",
                    &[plain(Key::R)],
                    "Turn the pattern in hand, or the selection, clockwise",
                ),
                bind(
                    Action::Transform(Transform::MirrorLeftRight),
                    "Flip across",
                    &[plain(Key::X)],
                    "Mirror it left to right",
                ),
                bind(
                    Action::Transform(Transform::MirrorTopBottom),
                    "Flip down",
                    &[plain(Key::Y)],
                    "Mirror it top to bottom",
                ),
            ],
            &[
                bind(
                    Action::StepInside,
                    "Step alone",
                    &[plain(Key::T)],
                    "Step the pattern in hand, or the selection, and nothing else",
                ),
                bind(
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
                    Action::PlayPause,
                    "Play",
                    &[plain(Key::P)],
                    "Play or pause; so does Space",
                ),
                bind(Action::Step, "Step", &[plain(Key::N)], "Go on by one step"),
                bind(
                    Action::Back,
                    "Back",
                    &[plain(Key::B)],
                    "Go back by one step",
                ),
                bind(
                    Action::Reset,
                    "Reset",
                    &[plain(Key::Home)],
                    "Return to what the run began with, under the present rule and edges",
                ),
                bind(
                    Action::AskGeneration,
                    "Go to generation…",
                    &[plain(Key::G)],
                    "Jump to any generation, such as 1e12",
                ),
                bind(
                    Action::Renumber,
                    "Make this generation 0",
                    &[plain(Key::Z)],
                    "Begin a new run from the present cells",
                ),
            ],
            &[
                bind(
                    Action::Faster,
                    "Faster",
                    &[plain(Key::CloseBracket)],
                    "Double the speed",
                ),
                bind(
                    Action::Slower,
                    "Slower",
                    &[plain(Key::OpenBracket)],
                    "Halve the speed",
                ),
                bind(
                    Action::FullSpeed,
                    "Full speed",
                    &[plain(Key::M)],
                    "As fast as the device goes",
                ),
                bind(
                    Action::AskStepSize,
                    "Step size…",
                    &[shifted(plain(Key::P))],
                    "How many generations make one step",
                ),
            ],
            &[
                bind(
                    Action::NewSoup,
                    "New soup",
                    &[shifted(plain(Key::N))],
                    "Fill the board at random",
                ),
                bind(
                    Action::Show(SidePage::Board),
                    "Board",
                    &[],
                    "Size, edges, rule, soup and engine",
                ),
            ],
            &[
                bind(
                    Action::Identify,
                    "Identify",
                    &[plain(Key::I)],
                    "Find out what the selection, or the whole pattern, is",
                ),
                bind(
                    Action::Census,
                    "Census",
                    &[],
                    "Count the board's objects by kind",
                ),
                bind(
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
                    Action::Show(SidePage::Rules),
                    "Rules",
                    &[shifted(plain(Key::R))],
                    "Hunt for a rule, with a gallery of this one's neighbours",
                ),
                bind(
                    Action::SurpriseRule,
                    "Surprise me",
                    &[plain(Key::Q)],
                    "Run the same soup under a random rule that looks lively",
                ),
                bind(
                    Action::MutateRule,
                    "Mutate",
                    &[shifted(plain(Key::M))],
                    "Run the same soup under a neighbour of this rule",
                ),
                bind(
                    Action::PreviousRule,
                    "Previous rule",
                    &[shifted(plain(Key::PageUp))],
                    "Go back through the rules that this tab has had",
                ),
                bind(
                    Action::NextRule,
                    "Next rule",
                    &[shifted(plain(Key::PageDown))],
                    "Go forward through them",
                ),
            ],
            &[
                bind(
                    Action::EditRule,
                    "Edit the rule…",
                    &[command(Key::R)],
                    "Switch births and survivals on and off, neighbourhood by neighbourhood",
                ),
                bind(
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
                    Action::ZoomIn,
                    "Zoom in",
                    &[plain(Key::Plus), plain(Key::Equals)],
                    "Look closer",
                ),
                bind(
                    Action::ZoomOut,
                    "Zoom out",
                    &[plain(Key::Minus)],
                    "See more",
                ),
                bind(
                    Action::WholeBoard,
                    "Whole board",
                    &[plain(Key::Num0)],
                    "Show the whole board, or the whole pattern",
                ),
                bind(
                    Action::Follow,
                    "Follow",
                    &[plain(Key::F)],
                    "Fly with a spaceship that is selected or alone; or else keep the whole pattern in view",
                ),
                bind(
                    Action::AskCoordinate,
                    "Go to cell…",
                    &[shifted(plain(Key::G))],
                    "Centre the view on a coordinate",
                ),
                bind(
                    Action::NextUnsettled,
                    "Next unsettled spot",
                    &[plain(Key::U)],
                    "Fly to the next place that is not yet ash",
                ),
            ],
            &[
                bind(
                    Action::ZoomInOnTime,
                    "Zoom in on time",
                    &[command(Key::CloseBracket)],
                    "Show fewer generations on the timeline and the graph; so does the wheel over them",
                ),
                bind(
                    Action::ZoomOutOnTime,
                    "Zoom out on time",
                    &[command(Key::OpenBracket)],
                    "Show more of them",
                ),
                bind(Action::WholeRun, "Whole run", &[], "Show all of them"),
                bind(
                    Action::LogarithmicTime,
                    "Logarithmic time",
                    &[],
                    "Give each tenfold of generations the same room on the timeline and the graph",
                ),
            ],
            &[
                bind(
                    Action::Envelope,
                    "Envelope",
                    &[plain(Key::W)],
                    "Close up, shade where cells will be in the next 512 generations, and cross out what will be lost",
                ),
                bind(
                    Action::Activity,
                    "Activity colours",
                    &[plain(Key::A)],
                    "Tell what is changing from still ash",
                ),
                bind(
                    Action::NeighbourCounts,
                    "Neighbour counts",
                    &[plain(Key::K)],
                    "Close up, show each cell's count, and the fate of the one pointed at",
                ),
            ],
            &[
                bind(
                    Action::Show(SidePage::Library),
                    "Library",
                    &[plain(Key::L)],
                    "Search the built-in patterns, and your own folders",
                ),
                bind(
                    Action::Show(SidePage::Look),
                    "Look",
                    &[shifted(plain(Key::L))],
                    "Themes, ages, trails and the grid",
                ),
                bind(
                    Action::Show(SidePage::Study),
                    "Study",
                    &[],
                    "Population graph, identify and census",
                ),
                bind(Action::Explore, "Explore", &[], "Your board by itself"),
            ],
        ],
    },
    Menu {
        title: "Help",
        groups: &[&[
            bind(
                Action::Help,
                "Help",
                &[plain(Key::F1), plain(Key::Questionmark)],
                "Questions, things to try, and all the controls",
            ),
            bind(
                Action::Learn,
                "Learn",
                &[plain(Key::F2)],
                "Four short lessons on the game and how it is computed",
            ),
        ]],
    },
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::platform::Platform;
    use crate::host::System;

    #[test]
    fn shift_tells_letters_apart_but_not_signs() {
        assert_eq!(Action::for_key(Key::N, Modifiers::NONE), Some(Action::Step));
        assert_eq!(
            Action::for_key(Key::N, Modifiers::SHIFT),
            Some(Action::NewSoup)
        );
        assert_eq!(
            Action::for_key(Key::Plus, Modifiers::SHIFT),
            Some(Action::ZoomIn)
        );
    }

    #[test]
    fn on_a_mac_control_and_c_does_not_clear_the_board() {
        assert_eq!(
            Action::for_key(Key::C, Modifiers::NONE),
            Some(Action::Clear)
        );
        assert_eq!(Action::for_key(Key::C, Modifiers::CTRL), None);
    }

    #[test]
    fn a_sign_may_be_typed_with_option_but_no_other_key() {
        let with_option = |key| Action::for_key(key, Modifiers::ALT);
        assert_eq!(with_option(Key::OpenBracket), Some(Action::Slower));
        assert_eq!(with_option(Key::C), None);
        assert_eq!(with_option(Key::F2), None);
    }

    #[test]
    fn keys_have_the_names_that_the_platform_gives_them() {
        let redo = shifted(command(Key::Z));
        assert_eq!(redo.text(Platform::of(System::MacOs)), "Cmd+Shift+Z");
        assert_eq!(redo.text(Platform::of(System::Windows)), "Ctrl+Shift+Z");
    }

    #[test]
    fn no_key_is_bound_twice() {
        for binding in MENUS.iter().flat_map(Menu::bindings) {
            for shortcut in binding.keys {
                let held = Modifiers {
                    command: shortcut.command,
                    shift: shortcut.shift,
                    ..Modifiers::NONE
                };
                assert_eq!(
                    Action::for_key(shortcut.key, held).as_ref(),
                    Some(&binding.action)
                );
            }
        }
    }
}
