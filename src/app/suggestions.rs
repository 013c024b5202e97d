//! The things to try that the help offers.

use crate::document::{Source, Speed};
use crate::life::{Density, Result, Size, Soup, Topology};

pub struct Suggestion {
    pub label: &'static str,
    pub line: &'static str,
    board: SuggestedBoard,
    pub speed: Speed,
    pub follows: bool,
    /// What the user is asked to rub out, with the eraser already chosen.
    pub erasing_task: Option<&'static str>,
}

enum SuggestedBoard {
    Unbounded { id: &'static str },
    Wrapped { id: &'static str, side: u32 },
    Soup { rule: &'static str, density: f64 },
}

impl Suggestion {
    pub fn source(&self) -> Result<Source> {
        Ok(match self.board {
            SuggestedBoard::Unbounded { id } => Source::BuiltIn {
                id,
                topology: Topology::Plane,
            },
            SuggestedBoard::Wrapped { id, side } => Source::BuiltIn {
                id,
                topology: Topology::Wrap(Size::square(side)),
            },
            SuggestedBoard::Soup { rule, density } => Source::Soup {
                size: Size::square(256),
                density: Density::new(density)?,
                seed: Soup::fresh_seed(),
                rule: rule.parse()?,
            },
        })
    }
}

pub static SUGGESTIONS: [Suggestion; 6] = [
    Suggestion {
        label: "Follow a glider",
        line: "Five cells that walk across the board.",
        board: SuggestedBoard::Unbounded { id: "glider" },
        speed: Speed::at_notch(3),
        follows: true,
        erasing_task: None,
    },
    Suggestion {
        label: "Crash two gliders",
        line: "They meet, struggle, and leave a blinker.",
        board: SuggestedBoard::Unbounded {
            id: "collision-blinker",
        },
        speed: Speed::at_notch(2),
        follows: false,
        erasing_task: None,
    },
    Suggestion {
        label: "Start a methuselah",
        line: "Seven cells that take thousands of generations to settle.",
        board: SuggestedBoard::Unbounded { id: "acorn" },
        speed: Speed::at_notch(6),
        follows: true,
        erasing_task: None,
    },
    Suggestion {
        label: "Free a gun's gliders",
        line: "Rub out the eater; on a wrapped board the gliders come back.",
        board: SuggestedBoard::Wrapped {
            id: "gosper-gun-with-eater",
            side: 96,
        },
        speed: Speed::at_notch(5),
        follows: false,
        erasing_task: Some(
            "Rub out the small shape below the gun. The gliders will come round and hit it.",
        ),
    },
    Suggestion {
        label: "Swap the rule",
        line: "The same kind of soup under Day & Night.",
        board: SuggestedBoard::Soup {
            rule: "day & night",
            density: 0.5,
        },
        speed: Speed::at_notch(5),
        follows: false,
        erasing_task: None,
    },
    Suggestion {
        label: "Burn a soup to ash",
        line: "A third of the cells start alive; about 3% are left.",
        board: SuggestedBoard::Soup {
            rule: "life",
            density: 0.33,
        },
        speed: Speed::at_notch(5),
        follows: false,
        erasing_task: None,
    },
];
