//! Neighbour counts, and the fate of one cell, drawn over any board.

use super::input::board_input::BoardInput;
use crate::engine::sparse::{self, LiveCells};
use crate::life::{Cell, Rect, Rule, Topology};
use crate::render::Camera;
use egui::{Align2, Color32, FontId, Painter, Stroke, StrokeKind};

/// Numbers need cells at least this many points wide.
pub const SMALLEST_CELL: f64 = 14.0;

const CORNER_RADIUS: f32 = 3.0;

/// What the next step does to a cell, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Underpopulation,
    Survival,
    Overcrowding,
    Birth,
    Nothing,
}

impl Fate {
    pub const ALL: [Self; 5] = [
        Self::Underpopulation,
        Self::Survival,
        Self::Overcrowding,
        Self::Birth,
        Self::Nothing,
    ];

    /// A death is from overcrowding if fewer neighbours would have let the cell live.
    pub fn of(rule: Rule, is_alive: bool, neighbours: u8) -> Self {
        let will_live = rule.next(is_alive, neighbours);
        if !is_alive {
            return if will_live {
                Self::Birth
            } else {
                Self::Nothing
            };
        }
        if will_live {
            Self::Survival
        } else if (0..neighbours).any(|fewer| rule.next(is_alive, fewer)) {
            Self::Overcrowding
        } else {
            Self::Underpopulation
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Underpopulation => "Underpopulation",
            Self::Survival => "Survival",
            Self::Overcrowding => "Overcrowding",
            Self::Birth => "Birth",
            Self::Nothing => "Nothing",
        }
    }

    fn outcome(self) -> &'static str {
        match self {
            Self::Underpopulation | Self::Overcrowding => "it dies",
            Self::Survival => "it lives on",
            Self::Birth => "it comes alive",
            Self::Nothing => "it stays dead",
        }
    }
}

/// All that a rule looks at.
struct Neighbourhood {
    is_alive: bool,
    live_neighbours: u8,
}

/// A board's cells, and where they are on the screen.
pub struct Inspector<'a> {
    /// It must hold every live cell that is asked about, and their live neighbours.
    pub live: &'a LiveCells,
    pub rule: Rule,
    pub topology: Topology,
    pub board_input: &'a BoardInput,
    pub camera: &'a Camera,
}

impl Inspector<'_> {
    /// None beyond a wall.
    fn neighbourhood(&self, position: Cell) -> Option<Neighbourhood> {
        let cell = self.topology.locate(position)?;
        let neighbours = sparse::neighbours(cell, self.topology);
        Some(Neighbourhood {
            is_alive: self.live.contains(&cell),
            live_neighbours: neighbours.filter(|near| self.live.contains(near)).count() as u8,
        })
    }

    pub fn fate(&self, cell: Cell) -> Option<Fate> {
        let found = self.neighbourhood(cell)?;
        Some(Fate::of(self.rule, found.is_alive, found.live_neighbours))
    }

    /// The cell's state, its count and its fate, in two sentences.
    pub fn describe(&self, cell: Cell) -> Option<String> {
        let found = self.neighbourhood(cell)?;
        let state = if found.is_alive { "Alive" } else { "Dead" };
        let neighbours = match found.live_neighbours {
            1 => "1 live neighbour".to_owned(),
            count => format!("{count} live neighbours"),
        };
        let fate = self.fate(cell)?;
        let verdict = format!("{}: {}", fate.name(), fate.outcome());
        Some(format!("{state} with {neighbours}. {verdict}."))
    }

    /// Where a cell is on the screen.
    pub fn place_of(&self, cell: Cell) -> egui::Rect {
        self.board_input.place_of(self.camera, Rect::of_cell(cell))
    }

    /// Writes each cell's count on it. `ink` is told whether the cell is alive and its count, and
    /// gives the colour, or none to leave the number out.
    pub fn paint_counts(
        &self,
        painter: &Painter,
        area: Rect,
        ink: impl Fn(bool, u8) -> Option<Color32>,
    ) {
        let cell_side = self.camera.points_per_cell() as f32;
        // Whole sizes keep a zoom from filling the font atlas.
        let font = FontId::proportional((cell_side * 0.55).clamp(9.0, 28.0).round());
        for cell in area.positions() {
            let Some(found) = self.neighbourhood(cell) else {
                continue;
            };
            let count = found.live_neighbours;
            if let Some(colour) = ink(found.is_alive, count) {
                let centre = self.place_of(cell).center();
                painter.text(centre, Align2::CENTER_CENTER, count, font.clone(), colour);
            }
        }
    }

    /// Outlines a cell, and tints its eight neighbours.
    pub fn paint_neighbourhood(&self, painter: &Painter, cell: Cell, colour: Color32) {
        let tint = colour.gamma_multiply(0.3);
        for near in Rect::of_cell(cell).grown(1).positions() {
            if near != cell {
                painter.rect_filled(self.place_of(near).shrink(1.0), CORNER_RADIUS, tint);
            }
        }
        let outline = Stroke::new(2.0, colour);
        painter.rect_stroke(
            self.place_of(cell),
            CORNER_RADIUS,
            outline,
            StrokeKind::Inside,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Size;
    use Fate::{Birth, Nothing, Overcrowding, Survival, Underpopulation};

    #[test]
    fn under_life_a_live_cell_needs_two_or_three_neighbours() {
        let fates = [1, 2, 3, 4].map(|count| Fate::of(Rule::LIFE, true, count));
        assert_eq!(fates, [Underpopulation, Survival, Survival, Overcrowding]);
    }

    #[test]
    fn under_life_a_dead_cell_needs_exactly_three() {
        let fates = [2, 3, 4].map(|count| Fate::of(Rule::LIFE, false, count));
        assert_eq!(fates, [Nothing, Birth, Nothing]);
    }

    #[test]
    fn the_cause_of_a_death_follows_the_rule() {
        let rule = "B3/S57".parse().unwrap();
        let fates = [4, 6, 8].map(|count| Fate::of(rule, true, count));
        assert_eq!(fates, [Underpopulation, Overcrowding, Overcrowding]);
    }

    /// Describes a cell of the middle row of a board whose one live cell is at (-4, 0).
    fn describe(topology: Topology, x: i64) -> Option<String> {
        let inspector = Inspector {
            live: &LiveCells::from_iter([Cell::new(-4, 0)]),
            rule: Rule::LIFE,
            topology,
            board_input: &BoardInput::default(),
            camera: &Camera::default(),
        };
        inspector.describe(Cell::new(x, 0))
    }

    #[test]
    fn neighbours_are_counted_across_the_seam_of_a_torus() {
        assert_eq!(
            describe(Topology::Wrap(Size::square(8)), 3).as_deref(),
            Some("Dead with 1 live neighbour. Nothing: it stays dead.")
        );
    }

    #[test]
    fn there_is_nothing_to_say_beyond_a_wall() {
        assert_eq!(describe(Topology::Dead(Size::square(8)), -5), None);
    }
}
