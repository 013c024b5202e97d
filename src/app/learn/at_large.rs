//! Lesson 4: patterns on the unbounded board, and some things to notice about them.

use super::heading;
use super::lesson_board::{LessonBoard, LessonBoardKind};
use super::stones::Stones;
use crate::app::action::Action;
use crate::app::lists::{drop_down, list_row};
use crate::engine::sparse::LiveCells;
use crate::formats::library::{self, Entry};
use crate::life::{Cell, Rule, Size, Topology};
use egui::Ui;

const FIRST_PATTERN: &str = "gosper-glider-gun";
/// A pattern that lies in more tiles is too large for the reference engine to play smoothly.
const MOST_TILES: u128 = 7;
/// The side of the bounded boards in "Edges change the ending".
const SMALL_SIDE: u32 = 16;

struct Observation {
    title: &'static str,
    text: &'static str,
    demonstrations: &'static [Demonstration],
}

/// A button that loads a pattern and plays it.
struct Demonstration {
    label: &'static str,
    pattern: &'static str,
    /// Sets whatever else the board needs, once the pattern is loaded and playing.
    arrange: fn(&mut LessonBoard),
}

const OBSERVATIONS: [Observation; 7] = [
    Observation {
        title: "Everything changes at once",
        text: "Every count is taken from the old generation. Change the points one by one \
               instead, and later ones see a board that is half new. The glider does not survive it.",
        demonstrations: &[Demonstration {
            label: "Update in place",
            pattern: "glider",
            arrange: update_in_place,
        }],
    },
    Observation {
        title: "Death needs no code",
        text: "The step only says what to keep. A cell that is not kept is simply not in the new \
               set. After 130 generations, nothing here is.",
        demonstrations: &[Demonstration {
            label: "Watch Diehard vanish",
            pattern: "diehard",
            arrange: |board| board.clock.speed = 20.0,
        }],
    },
    Observation {
        title: "Memory follows population, not area",
        text: "Cells that leave the view live on. These two gliders part for ever, and are ten \
               stones however far apart they get.",
        demonstrations: &[Demonstration {
            label: "Part two gliders",
            pattern: "glider",
            arrange: add_opposite_glider,
        }],
    },
    Observation {
        title: "Motion is in no rule",
        text: "No stone ever moves. Some are born ahead and some die behind, and after four \
               generations the same shape stands one point further on.",
        demonstrations: &[Demonstration {
            label: "Walk a glider slowly",
            pattern: "glider",
            arrange: |board| board.clock.speed = 1.0,
        }],
    },
    Observation {
        title: "A block never grows",
        text: "Each of its stones has three neighbours, and stays. No empty point beside it has \
               more than two.",
        demonstrations: &[Demonstration {
            label: "Count round a block",
            pattern: "block",
            arrange: pause_and_show_counts,
        }],
    },
    Observation {
        title: "Only running it tells",
        text: "These five cells take 1103 generations to settle. Nothing in their look says so, \
               and in general there is no shortcut.",
        demonstrations: &[Demonstration {
            label: "Run the R-pentomino",
            pattern: "r-pentomino",
            arrange: run_fast_from_afar,
        }],
    },
    Observation {
        title: "Edges change the ending",
        text: "The same five cells end in three different ways: meeting themselves round a small \
               torus, cut off by a wall, or free.",
        demonstrations: &[
            Demonstration {
                label: "Wrapped",
                pattern: "r-pentomino",
                arrange: |board| enclose(board, Topology::Wrap(Size::square(SMALL_SIDE))),
            },
            Demonstration {
                label: "Dead border",
                pattern: "r-pentomino",
                arrange: |board| enclose(board, Topology::Dead(Size::square(SMALL_SIDE))),
            },
            Demonstration {
                label: "Unbounded",
                pattern: "r-pentomino",
                arrange: run_fast_from_afar,
            },
        ],
    },
];

fn update_in_place(board: &mut LessonBoard) {
    board.stones.updates_in_place = true;
    board.clock.speed = 1.0;
}

/// Moves the glider off the origin, and adds its image under a half turn, which flies the other
/// way.
fn add_opposite_glider(board: &mut LessonBoard) {
    let mut both = LiveCells::default();
    for cell in &board.stones.live {
        let moved = cell.offset(3, 3);
        both.insert(moved);
        both.insert(Cell::new(-moved.x, -moved.y));
    }
    board.stones = Stones::new(both);
    board.clock.speed = 10.0;
    board.view_square(80);
}

fn pause_and_show_counts(board: &mut LessonBoard) {
    board.clock.pause();
    board.shows_counts = true;
    board.view_square(10);
}

fn run_fast_from_afar(board: &mut LessonBoard) {
    board.clock.speed = 100.0;
    board.view_square(130);
}

fn enclose(board: &mut LessonBoard, topology: Topology) {
    board.stones.topology = topology;
    board.clock.speed = 20.0;
    board.view_all();
}

pub struct AtLargeLesson {
    pub board: LessonBoard,
    /// The id of the built-in pattern that was loaded last.
    chosen: &'static str,
}

impl Default for AtLargeLesson {
    fn default() -> Self {
        Self {
            board: LessonBoard::new(LessonBoardKind::AtLarge, FIRST_PATTERN),
            chosen: FIRST_PATTERN,
        }
    }
}

impl AtLargeLesson {
    fn choose(&mut self, id: &'static str) {
        self.chosen = id;
        self.board.load(id);
        self.board.shows_counts = false;
    }

    pub fn show(&mut self, ui: &mut Ui, way_to_zoom: &str, way_to_move: &str) {
        heading(ui, "A board with no end");
        ui.label(format!(
            "Pick a pattern or draw your own. {way_to_zoom} to zoom; {way_to_move} the view."
        ));
        let chosen = library::find(self.chosen);
        let list = egui::ComboBox::from_label("Pattern")
            .width(190.0)
            .height(320.0)
            .selected_text(chosen.map_or("", Entry::name));
        drop_down(ui, list, |ui| self.show_pattern_list(ui));
        ui.weak(chosen.map(Entry::note).unwrap_or_default());

        for observation in OBSERVATIONS {
            heading(ui, observation.title);
            ui.label(observation.text);
            ui.horizontal_wrapped(|ui| {
                for demonstration in observation.demonstrations {
                    self.show_button(ui, demonstration);
                }
            });
        }
    }

    fn show_pattern_list(&mut self, ui: &mut Ui) {
        for entry in library::entries().iter().filter(|entry| is_playable(entry)) {
            if list_row(ui, entry.id == self.chosen, entry.name()) {
                self.choose(entry.id);
            }
        }
    }

    fn show_button(&mut self, ui: &mut Ui, demonstration: &Demonstration) {
        if ui.button(demonstration.label).clicked() {
            self.choose(demonstration.pattern);
            self.board.perform(&Action::PlayPause);
            (demonstration.arrange)(&mut self.board);
            ui.ctx().request_repaint();
        }
    }
}

fn is_playable(entry: &Entry) -> bool {
    entry.pattern.rule == Rule::LIFE && entry.pattern.cells.tile_count() <= MOST_TILES
}
