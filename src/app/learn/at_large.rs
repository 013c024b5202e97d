//! Lesson 4: patterns on the unbounded board, and some things to notice about them.

use super::heading;
use super::stones::{Kind, Stones};
use crate::app::action::Action;
use crate::engine::sparse::{self, LiveCells};
use crate::formats::library;
use crate::life::{Cell, Rect, Rule, Size, Topology};
use egui::Ui;

/// The side of the bounded boards of the last observation.
const SMALL_SIDE: u32 = 16;

/// Its label, its pattern, and what else it sets.
type Button = (&'static str, &'static str, fn(&mut Stones));

struct Observation {
    title: &'static str,
    text: &'static str,
    buttons: &'static [Button],
}

const OBSERVATIONS: [Observation; 7] = [
    Observation {
        title: "Everything changes at once",
        text: "Every count is taken from the old generation. Change the points one by one instead, and later ones see a board that is half new. The glider does not survive it.",
        buttons: &[("Update in place", "glider", |stones| {
            (stones.updates_in_place, stones.speed) = (true, 1.0)
        })],
    },
    Observation {
        title: "Death needs no code",
        text: "The step only says what to keep. A cell that is not kept is simply not in the new set. After 130 generations, nothing here is.",
        buttons: &[("Watch Diehard vanish", "diehard", |stones| {
            stones.speed = 20.0
        })],
    },
    Observation {
        title: "Memory follows population, not area",
        text: "Cells that leave the view live on. These two gliders part for ever, and are ten stones however far apart they get.",
        buttons: &[("Part two gliders", "glider", |stones| {
            stones.live = stones
                .live
                .iter()
                .flat_map(|cell| [cell.offset(3, 3), Cell::new(-3 - cell.x, -3 - cell.y)])
                .collect();
            stones.speed = 10.0;
            stones.frame(80);
        })],
    },
    Observation {
        title: "Motion is in no rule",
        text: "No stone ever moves. Some are born ahead and some die behind, and after four generations the same shape stands one point further on.",
        buttons: &[("Walk a glider slowly", "glider", |stones| {
            stones.speed = 1.0
        })],
    },
    Observation {
        title: "A block never grows",
        text: "Each of its stones has three neighbours, and stays. No empty point beside it has more than two.",
        buttons: &[("Count round a block", "block", |stones| {
            (stones.shows_counts, stones.playing) = (true, false);
            stones.frame(10);
        })],
    },
    Observation {
        title: "Only running it tells",
        text: "These five cells take 1103 generations to settle. Nothing in their look says so, and in general there is no shortcut.",
        buttons: &[("Run the R-pentomino", "r-pentomino", |stones| {
            stones.speed = 100.0;
            stones.frame(130);
        })],
    },
    Observation {
        title: "Edges change the ending",
        text: "The same five cells end in three different ways: meeting themselves round a small torus, cut off by a wall, or free.",
        buttons: &[
            ("Wrapped", "r-pentomino", |stones| {
                enclose(stones, Topology::Wrap(Size::square(SMALL_SIDE)))
            }),
            ("Dead border", "r-pentomino", |stones| {
                enclose(stones, Topology::Dead(Size::square(SMALL_SIDE)))
            }),
            ("Unbounded", "r-pentomino", |stones| {
                stones.speed = 100.0;
                stones.frame(130);
            }),
        ],
    },
];

fn enclose(stones: &mut Stones, topology: Topology) {
    (stones.topology, stones.speed) = (topology, 20.0);
    stones.perform(&Action::WholeBoard);
}

/// The mistake: each point is changed as soon as it is counted.
pub fn step_in_place(live: &LiveCells) -> LiveCells {
    let mut board = live.clone();
    let mut points: Vec<Cell> = live
        .iter()
        .flat_map(|&cell| Rect::of_cell(cell).grown(1).positions())
        .collect();
    points.sort_unstable_by_key(|cell| (cell.y, cell.x));
    points.dedup();
    for point in points {
        let neighbours = sparse::neighbours(point, Topology::Plane)
            .filter(|near| board.contains(near))
            .count() as u8;
        if Rule::LIFE.next(board.remove(&point), neighbours) {
            board.insert(point);
        }
    }
    board
}

pub struct Lesson {
    pub stones: Stones,
    chosen: &'static str,
}

impl Default for Lesson {
    fn default() -> Self {
        Self {
            stones: Stones::new(Kind::AtLarge, "gosper-glider-gun"),
            chosen: "gosper-glider-gun",
        }
    }
}

impl Lesson {
    fn choose(&mut self, id: &'static str) {
        self.stones.set(id);
        (self.chosen, self.stones.shows_counts) = (id, false);
    }

    pub fn show(&mut self, ui: &mut Ui) {
        heading(ui, "A board with no end");
        ui.label(
            "Pick a pattern or draw your own. The wheel zooms, and the middle button or the arrows move the view.",
        );
        let chosen = library::find(self.chosen);
        egui::ComboBox::from_label("Pattern")
            .width(190.0)
            .height(320.0)
            .selected_text(chosen.map_or("", library::Entry::name))
            .show_ui(ui, |ui| {
                for entry in library::entries().iter().filter(|entry| {
                    entry.pattern.rule == Rule::LIFE && entry.pattern.cells.tile_count() < 8
                }) {
                    if ui
                        .selectable_label(entry.id == self.chosen, entry.name())
                        .clicked()
                    {
                        self.choose(entry.id);
                    }
                }
            });
        ui.weak(chosen.map(library::Entry::note).unwrap_or_default());
        for Observation {
            title,
            text,
            buttons,
        } in OBSERVATIONS
        {
            heading(ui, title);
            ui.label(text);
            ui.horizontal_wrapped(|ui| {
                for &(label, id, arrange) in buttons {
                    if ui.button(label).clicked() {
                        self.choose(id);
                        self.stones.perform(&Action::PlayPause);
                        arrange(&mut self.stones);
                        ui.ctx().request_repaint();
                    }
                }
            });
        }
    }
}
