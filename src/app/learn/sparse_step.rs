//! Lesson 2: one step of the reference engine, in five stages.

use super::lesson_board::{LessonBoard, LessonBoardKind};
use super::stones::Stones;
use super::{heading, pattern_buttons};
use crate::engine::sparse::{self, Tally};
use crate::life::{Cell, Rule};
use egui::{RichText, Ui};

const PATTERNS: [&str; 5] = ["glider", "blinker", "block", "toad", "r-pentomino"];
const MOST_LISTED: usize = 60;

pub struct SparseStepLesson {
    pub board: LessonBoard,
}

impl Default for SparseStepLesson {
    fn default() -> Self {
        Self {
            board: LessonBoard::new(LessonBoardKind::Staged, "glider"),
        }
    }
}

impl SparseStepLesson {
    pub fn show(&mut self, ui: &mut Ui) {
        heading(ui, "A step without a grid");
        ui.label(
            "This is how lifeboard's reference engine works, and the numbers are its own. Next, \
             or N, goes on a stage; Back, or B, returns.",
        );
        pattern_buttons(ui, &mut self.board, &PATTERNS);
        ui.horizontal_wrapped(|ui| {
            for stage in StepStage::ALL {
                ui.selectable_value(&mut self.board.stage, stage, title(stage));
            }
        });

        let stage = self.board.stage;
        let place = format!("Stage {} of {}", stage.number(), StepStage::ALL.len());
        heading(ui, &format!("{place}: {}", title(stage).to_lowercase()));
        ui.label(explanation(stage));

        let values = Values::at(stage, &self.board.stones);
        ui.strong(values.summary);
        ui.label(RichText::new(values.list).monospace());
    }
}

fn title(stage: StepStage) -> &'static str {
    match stage {
        StepStage::OldSet => "The set",
        StepStage::Name => "Name",
        StepStage::Count => "Count",
        StepStage::Keep => "Keep",
        StepStage::NewSet => "The new set",
    }
}

fn explanation(stage: StepStage) -> &'static str {
    match stage {
        StepStage::OldSet => {
            "The board is nothing but the list of its live cells. Empty points are not stored, so \
             there is no size and no edge."
        }
        StepStage::Name => {
            "Each live cell names its eight neighbours. Many points are named more than once."
        }
        StepStage::Count => {
            "Tally the names. A point is named once by each live neighbour, so its tally is its \
             neighbour count. A point that nobody names has none, and can be forgotten."
        }
        StepStage::Keep => {
            "Apply the rule to the tally: keep a point that was named three times, or twice if it \
             is alive. Green is kept; red was alive and is not."
        }
        StepStage::NewSet => "What was kept is the next generation. The old set was never changed.",
    }
}

/// What the engine holds at one stage, in words and in figures.
struct Values {
    summary: String,
    list: String,
}

impl Values {
    fn at(stage: StepStage, stones: &Stones) -> Self {
        let live = &stones.live;
        let names: Vec<Cell> = sparse::name_neighbours(live, stones.topology).collect();
        let tally = sparse::tally(names.iter().copied());
        let kept = sparse::keep(live, &tally, Rule::LIFE);
        match stage {
            StepStage::OldSet => Self {
                summary: format!("{} live cells", live.len()),
                list: list_cells(live, None),
            },
            StepStage::Name => Self {
                summary: format!("{} names", names.len()),
                list: list_cells(&names, None),
            },
            StepStage::Count => Self {
                summary: format!("{} different points", tally.len()),
                list: list_cells(tally.keys(), Some(&tally)),
            },
            StepStage::Keep => Self {
                summary: format!("{} of {} points are kept", kept.len(), tally.len()),
                list: list_cells(&kept, Some(&tally)),
            },
            StepStage::NewSet => Self {
                summary: format!("{} live cells", kept.len()),
                list: list_cells(&kept, None),
            },
        }
    }
}

/// The first of the cells in reading order, each with its count if there is a tally.
fn list_cells<'a>(cells: impl IntoIterator<Item = &'a Cell>, tally: Option<&Tally>) -> String {
    let mut cells: Vec<&Cell> = cells.into_iter().collect();
    cells.sort_by_key(|cell| (cell.y, cell.x));
    let mut entries = Vec::new();
    for &cell in cells.iter().take(MOST_LISTED) {
        let mut entry = format!("({},{})", cell.x, cell.y);
        if let Some(tally) = tally {
            entry += &format!("×{}", tally.get(cell).unwrap_or(&0));
        }
        entries.push(entry);
    }
    if cells.len() > MOST_LISTED {
        entries.push(format!("and {} more", cells.len() - MOST_LISTED));
    }
    entries.join("  ")
}

/// The five stages in which this lesson shows one step of the reference engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepStage {
    /// The live cells, before the step.
    OldSet,
    /// Each live cell names its neighbours.
    Name,
    /// The names are tallied.
    Count,
    /// The rule is applied to the tally.
    Keep,
    /// The live cells, after the step.
    NewSet,
}

impl StepStage {
    pub const ALL: [Self; 5] = [
        Self::OldSet,
        Self::Name,
        Self::Count,
        Self::Keep,
        Self::NewSet,
    ];

    /// Its place in the order, from 1.
    pub fn number(self) -> usize {
        self as usize + 1
    }

    pub fn next(self) -> Option<Self> {
        match self {
            Self::OldSet => Some(Self::Name),
            Self::Name => Some(Self::Count),
            Self::Count => Some(Self::Keep),
            Self::Keep => Some(Self::NewSet),
            Self::NewSet => None,
        }
    }

    pub fn previous(self) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|stage| stage.next() == Some(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_points_that_a_blinker_keeps_are_listed_with_their_counts() {
        let values = Values::at(StepStage::Keep, &Stones::of_pattern("blinker"));
        assert_eq!(values.list, "(0,-1)×3  (0,0)×2  (0,1)×3");
    }

    #[test]
    fn a_long_list_is_cut_short_and_says_by_how_much() {
        let row: Vec<Cell> = (0..62).map(|x| Cell::new(x, 0)).collect();
        let list = list_cells(&row, None);
        assert!(list.ends_with("(58,0)  (59,0)  and 2 more"), "{list}");
    }
}
