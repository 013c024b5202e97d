//! The things to try that the help offers.

use super::App;
use super::input::gesture::Tool;
use crate::document::Speed;
use crate::life::{Density, Pattern, Size, Soup, Topology};

pub struct Suggestion {
    pub label: &'static str,
    pub line: &'static str,
    start: fn(&mut App),
    speed_notch: u8,
    follows: bool,
}

pub static SUGGESTIONS: [Suggestion; 6] = [
    Suggestion {
        label: "Follow a glider",
        line: "Five cells that walk across the board.",
        start: |app| app.open_preset("glider", Topology::Plane, true),
        speed_notch: 3,
        follows: true,
    },
    Suggestion {
        label: "Crash two gliders",
        line: "They meet, struggle, and leave a blinker.",
        start: |app| app.open_preset("collision-blinker", Topology::Plane, true),
        speed_notch: 2,
        follows: false,
    },
    Suggestion {
        label: "Start a methuselah",
        line: "Seven cells that take thousands of generations to settle.",
        start: |app| app.open_preset("acorn", Topology::Plane, true),
        speed_notch: 6,
        follows: true,
    },
    Suggestion {
        label: "Free a gun's gliders",
        line: "Rub out the eater; on a wrapped board the gliders come back.",
        start: |app| {
            app.open_preset(
                "gosper-gun-with-eater",
                Topology::Wrap(Size::square(96)),
                true,
            );
            app.settings.tool = Tool::Erase;
            app.tell(
                "Rub out the small shape below the gun. The gliders will come round and hit it.",
            );
        },
        speed_notch: 5,
        follows: false,
    },
    Suggestion {
        label: "Swap the rule",
        line: "The same kind of soup under Day & Night.",
        start: |app| app.open_small_soup("day & night", 0.5),
        speed_notch: 5,
        follows: false,
    },
    Suggestion {
        label: "Burn a soup to ash",
        line: "A third of the cells start alive; about 3% are left.",
        start: |app| app.open_small_soup("life", 0.33),
        speed_notch: 5,
        follows: false,
    },
];

impl App {
    pub(super) fn try_out(&mut self, suggestion: &'static Suggestion) {
        (suggestion.start)(self);
        self.speed = Speed {
            notch: suggestion.speed_notch,
            flat_out: false,
        };
        (self.panels.shows_help, self.settings.was_welcomed) = (false, true);
        // A new board stops the following, so this waits its turn behind the opening.
        self.ask(
            "",
            |_, _| Ok(()),
            |app, ()| app.view.follows = suggestion.follows,
        );
    }

    fn open_small_soup(&mut self, rule: &'static str, density: f64) {
        self.open_pattern(true, move |_, _| {
            Ok(Pattern::soup(
                Size::square(256),
                Density::new(density)?,
                Soup::fresh_seed(),
            )
            .with_rule(rule.parse()?))
        });
    }
}
