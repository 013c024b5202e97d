//! The cells of a lesson's board, stepped by the reference engine. A stone is a live cell.

use crate::document::Brush;
use crate::engine::sparse::{self, LiveCells};
use crate::formats::library;
use crate::life::{Budget, Cell, Rect, Rule, Topology};
use std::collections::VecDeque;

/// The old sets kept for Back hold about this many cells between them, at most.
const MOST_REMEMBERED_CELLS: usize = 4_000_000;
/// What a set costs even when it is empty, counted in cells.
const CELLS_OF_OVERHEAD: usize = 8;

pub struct Stones {
    pub live: LiveCells,
    pub generation: u64,
    pub topology: Topology,
    /// Steps with `step_in_place`, to show why that is wrong.
    pub updates_in_place: bool,
    /// Generation 0, which Reset returns to.
    start: LiveCells,
    /// The generations just before this one, oldest first, with no gap.
    past: VecDeque<LiveCells>,
    /// The stroke that is being drawn, or the last one.
    stroke: Option<StoneStroke>,
}

struct StoneStroke {
    /// Whether the stroke puts stones down or takes them off.
    adds: bool,
    live_before: LiveCells,
}

impl Stones {
    /// On the plane, at generation 0.
    pub fn new(live: LiveCells) -> Self {
        Self {
            start: live.clone(),
            live,
            generation: 0,
            topology: Topology::Plane,
            updates_in_place: false,
            past: VecDeque::new(),
            stroke: None,
        }
    }

    /// A built-in pattern, centred on the origin.
    pub fn of_pattern(id: &str) -> Self {
        let cells = library::find(id).map(|entry| &entry.pattern.cells);
        let Some(Ok(tiles)) = cells.map(|cells| cells.flattened(&Budget::unlimited())) else {
            log::warn!("the lessons cannot load the pattern {id}");
            return Self::new(LiveCells::default());
        };
        let centre = tiles.bounds().map(Rect::centre).unwrap_or_default();
        let centred = tiles.cells().map(|cell| cell.offset(-centre.x, -centre.y));
        Self::new(centred.collect())
    }

    pub fn bounds(&self) -> Option<Rect> {
        Rect::around_cells(&self.live)
    }

    /// How many times the board can go back.
    pub fn sets_remembered(&self) -> usize {
        self.past.len()
    }

    pub fn step(&mut self) {
        let next = if self.updates_in_place {
            step_in_place(&self.live)
        } else {
            sparse::step(&self.live, Rule::LIFE, self.topology)
        };
        let old = std::mem::replace(&mut self.live, next);
        self.past.push_back(old);
        self.generation += 1;
        self.forget_beyond(MOST_REMEMBERED_CELLS);
    }

    /// Drops the oldest sets, so that the rest hold about `most_cells`. Each is assumed to be as
    /// large as the present set, which saves adding them up.
    fn forget_beyond(&mut self, most_cells: usize) {
        let most_sets = most_cells / (self.live.len() + CELLS_OF_OVERHEAD);
        let excess = self.past.len().saturating_sub(most_sets);
        self.past.drain(..excess);
    }

    /// Goes back one generation, if that is still remembered.
    pub fn step_back(&mut self) {
        if let Some(earlier) = self.past.pop_back() {
            self.live = earlier;
            self.generation -= 1;
        }
    }

    pub fn reset(&mut self) {
        self.live = self.start.clone();
        self.generation = 0;
        self.past.clear();
    }

    pub fn clear(&mut self) {
        self.start.clear();
        self.updates_in_place = false;
        self.reset();
    }

    /// A toggling stroke adds stones if it begins on an empty point, and else takes them off.
    pub fn begin_stroke(&mut self, at: Cell, brush: Brush) {
        let on_board = self.topology.locate(at);
        let begins_on_stone = on_board.is_some_and(|cell| self.live.contains(&cell));
        self.stroke = Some(StoneStroke {
            adds: brush == Brush::PLAIN && !begins_on_stone,
            live_before: self.live.clone(),
        });
        self.extend_stroke(&[at]);
    }

    pub fn extend_stroke(&mut self, points: &[Cell]) {
        let Some(stroke) = &self.stroke else {
            return;
        };
        for &point in points {
            let Some(cell) = self.topology.locate(point) else {
                continue;
            };
            if stroke.adds {
                self.live.insert(cell);
            } else {
                self.live.remove(&cell);
            }
        }
        self.keep_edit_of_start();
    }

    pub fn retract_stroke(&mut self) {
        if let Some(stroke) = self.stroke.take() {
            self.live = stroke.live_before;
            self.keep_edit_of_start();
        }
    }

    /// What is drawn before the first step is part of what Reset returns to.
    fn keep_edit_of_start(&mut self) {
        if self.generation == 0 {
            self.start = self.live.clone();
        }
    }
}

/// The beginner's mistake: each point is changed as soon as it is counted, in reading order.
fn step_in_place(live: &LiveCells) -> LiveCells {
    let mut points: Vec<Cell> = live
        .iter()
        .flat_map(|&cell| Rect::of_cell(cell).grown(1).positions())
        .collect();
    points.sort_unstable_by_key(|cell| (cell.y, cell.x));
    points.dedup();

    let mut cells = live.clone();
    for point in points {
        let neighbours = sparse::neighbours(point, Topology::Plane)
            .filter(|near| cells.contains(near))
            .count();
        if Rule::LIFE.next(cells.contains(&point), neighbours as u8) {
            cells.insert(point);
        } else {
            cells.remove(&point);
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(columns: &[i64]) -> LiveCells {
        columns.iter().map(|&x| Cell::new(x, 0)).collect()
    }

    fn blinker() -> Stones {
        Stones::of_pattern("blinker")
    }

    #[test]
    fn a_built_in_pattern_is_centred() {
        assert_eq!(blinker().live, row(&[-1, 0, 1]));
    }

    #[test]
    fn going_back_stops_at_generation_0() {
        let mut stones = blinker();
        stones.step();
        stones.step_back();
        stones.step_back();
        assert_eq!(stones.generation, 0);
        assert_eq!(stones.live, row(&[-1, 0, 1]));
    }

    #[test]
    fn the_sets_of_a_growing_pattern_stay_within_the_limit() {
        let mut stones = Stones::of_pattern("gosper-glider-gun");
        for _ in 0..1000 {
            stones.step();
            stones.forget_beyond(2000);
        }
        let remembered: usize = stones.past.iter().map(LiveCells::len).sum();
        assert!((1000..=2200).contains(&remembered), "{remembered}");
    }

    #[test]
    fn a_cleared_board_is_stepped_the_right_way() {
        let mut stones = blinker();
        stones.updates_in_place = true;
        stones.clear();
        stones.live = row(&[-1, 0, 1]);
        stones.step();
        stones.step();
        assert_eq!(stones.live, row(&[-1, 0, 1]));
    }

    #[test]
    fn the_first_point_of_a_stroke_decides_whether_it_adds_or_takes_off() {
        let mut stones = blinker();
        stones.begin_stroke(Cell::new(2, 0), Brush::PLAIN);
        stones.extend_stroke(&[Cell::new(1, 0)]);
        assert_eq!(stones.live, row(&[-1, 0, 1, 2]));

        stones.begin_stroke(Cell::new(2, 0), Brush::PLAIN);
        stones.extend_stroke(&[Cell::new(1, 0), Cell::new(5, 0)]);
        assert_eq!(stones.live, row(&[-1, 0]));
    }

    #[test]
    fn reset_keeps_what_was_drawn_before_the_first_step_and_nothing_later() {
        let mut stones = blinker();
        stones.begin_stroke(Cell::new(10, 0), Brush::PLAIN);
        stones.step();
        stones.begin_stroke(Cell::new(20, 0), Brush::PLAIN);
        stones.reset();
        assert_eq!(stones.live, row(&[-1, 0, 1, 10]));
    }

    #[test]
    fn a_retracted_stroke_does_not_come_back_with_reset() {
        let mut stones = blinker();
        stones.begin_stroke(Cell::new(10, 0), Brush::PLAIN);
        stones.retract_stroke();
        stones.reset();
        assert_eq!(stones.live, row(&[-1, 0, 1]));
    }
}
