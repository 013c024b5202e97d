//! Neighbour counts, and the fate of one cell, drawn over any board.

use super::board_input::BoardInput;
use crate::engine::sparse::{self, LiveCells};
use crate::life::{Cell, Class, Neighbourhood, Rect, Rule, Topology};
use crate::render::Camera;
use egui::{Align2, Color32, FontId, Painter, Stroke, StrokeKind};

/// Neighbour counts are drawn only on cells at least this many points wide.
pub const SMALLEST_CELL: f64 = 14.0;

const CORNER_RADIUS: f32 = 3.0;

/// What the next step does to a cell, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Underpopulation,
    Survival,
    Overcrowding,
    /// The same number of neighbours in other places would have let the cell live.
    Misplacement,
    Birth,
    Nothing,
}

impl Fate {
    pub const IN_LIFE: [Self; 5] = [
        Self::Underpopulation,
        Self::Survival,
        Self::Overcrowding,
        Self::Birth,
        Self::Nothing,
    ];

    /// A death is from overcrowding if fewer neighbours would have let the cell live.
    pub fn of(rule: Rule, neighbourhood: Neighbourhood) -> Self {
        let will_live = rule.table().contains(neighbourhood);
        if !neighbourhood.is_alive() {
            return if will_live {
                Self::Birth
            } else {
                Self::Nothing
            };
        }
        if will_live {
            return Self::Survival;
        }
        let count_in = |each| rule.seen_in(each).live_neighbours();
        let survivable =
            Neighbourhood::all().filter(|&each| each.is_alive() && rule.table().contains(each));
        let counts: Vec<u8> = survivable.map(count_in).collect();
        let count = count_in(neighbourhood);
        if counts.contains(&count) {
            Self::Misplacement
        } else if counts.iter().any(|&fewer| fewer < count) {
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
            Self::Misplacement => "Wrong arrangement",
            Self::Birth => "Birth",
            Self::Nothing => "Nothing",
        }
    }

    fn outcome(self) -> &'static str {
        match self {
            Self::Underpopulation | Self::Overcrowding | Self::Misplacement => "it dies",
            Self::Survival => "it lives on",
            Self::Birth => "it comes alive",
            Self::Nothing => "it stays dead",
        }
    }
}

/// A board's cells, and where they are on the screen.
pub struct Inspector<'a> {
    /// At least the live cells that are asked about, and their live neighbours.
    pub live: &'a LiveCells,
    pub rule: Rule,
    pub topology: Topology,
    pub board_input: &'a BoardInput,
    pub camera: &'a Camera,
}

impl Inspector<'_> {
    /// The part of a cell's neighbourhood that the rule looks at. None beyond an edge.
    fn neighbourhood(&self, position: Cell) -> Option<Neighbourhood> {
        let cell = self.topology.locate(position)?;
        let all_nine = sparse::neighbourhood(cell, self.live, self.topology);
        Some(self.rule.seen_in(all_nine))
    }

    pub fn fate(&self, cell: Cell) -> Option<Fate> {
        Some(Fate::of(self.rule, self.neighbourhood(cell)?))
    }

    /// The cell's state, its count and its fate, in two sentences.
    pub fn describe(&self, cell: Cell) -> Option<String> {
        let found = self.neighbourhood(cell)?;
        let state = if found.is_alive() { "Alive" } else { "Dead" };
        let mut neighbours = match found.live_neighbours() {
            1 => "1 live neighbour".to_owned(),
            count => format!("{count} live neighbours"),
        };
        let class = Class::of(found);
        if self.rule.has_letters() && class.letter.is_some() {
            neighbours += &format!(", as {class}");
        }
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
            let count = found.live_neighbours();
            if let Some(colour) = ink(found.is_alive(), count) {
                let centre = self.place_of(cell).center();
                painter.text(centre, Align2::CENTER_CENTER, count, font.clone(), colour);
            }
        }
    }

    /// Outlines a cell, and tints its neighbours.
    pub fn paint_neighbourhood(&self, painter: &Painter, cell: Cell, colour: Color32) {
        let tint = colour.gamma_multiply(0.3);
        for offset in self
            .rule
            .offsets()
            .filter(|&offset| offset != Cell::default())
        {
            let near = cell.offset(offset.x, offset.y);
            painter.rect_filled(self.place_of(near).shrink(1.0), CORNER_RADIUS, tint);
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
    use crate::life::RuleSpec;
    use Fate::{Birth, Nothing, Overcrowding, Survival, Underpopulation};

    fn fate_of(rule: Rule, is_alive: bool, count: u8) -> Fate {
        let class = Class::with_count(count).next().unwrap();
        Fate::of(rule, class.example.with_centre(is_alive))
    }

    #[test]
    fn under_life_a_live_cell_needs_two_or_three_neighbours() {
        let fates = [1, 2, 3, 4].map(|count| fate_of(Rule::LIFE, true, count));
        assert_eq!(fates, [Underpopulation, Survival, Survival, Overcrowding]);
    }

    #[test]
    fn under_life_a_dead_cell_needs_exactly_three() {
        let fates = [2, 3, 4].map(|count| fate_of(Rule::LIFE, false, count));
        assert_eq!(fates, [Nothing, Birth, Nothing]);
    }

    #[test]
    fn the_cause_of_a_death_follows_the_rule() {
        let rule = "B3/S57".parse().unwrap();
        let fates = [4, 6, 8].map(|count| fate_of(rule, true, count));
        assert_eq!(fates, [Underpopulation, Overcrowding, Overcrowding]);
    }

    /// Describes a cell of the middle row.
    fn describe(spec: &str, live: &[(i64, i64)], x: i64) -> Option<String> {
        let spec: RuleSpec = spec.parse().unwrap();
        let inspector = Inspector {
            live: &live.iter().map(|&(x, y)| Cell::new(x, y)).collect(),
            rule: spec.rule,
            topology: spec.topology.unwrap_or(Topology::Plane),
            board_input: &BoardInput::default(),
            camera: &Camera::default(),
        };
        inspector.describe(Cell::new(x, 0))
    }

    #[test]
    fn neighbours_are_counted_across_a_seam_and_a_twist() {
        let one = Some("Dead with 1 live neighbour. Nothing: it stays dead.");
        assert_eq!(describe("life:T8", &[(-4, 0)], 3).as_deref(), one);
        assert_eq!(describe("life:K8,8*", &[(-4, -2)], 3).as_deref(), one);
    }

    #[test]
    fn there_is_nothing_to_say_beyond_a_wall() {
        assert_eq!(describe("life:P8", &[(-4, 0)], -5), None);
    }

    #[test]
    fn a_rule_with_letters_is_explained_by_its_letter() {
        assert_eq!(
            describe("tlife", &[(-1, 0), (0, 0), (1, 0)], 0).unwrap(),
            "Alive with 2 live neighbours, as 2i. Wrong arrangement: it dies."
        );
    }

    #[test]
    fn a_hexagonal_rule_does_not_count_the_north_east() {
        assert_eq!(
            describe("B2/S34H", &[(1, -1), (0, -1), (1, 1)], 0).unwrap(),
            "Dead with 2 live neighbours. Birth: it comes alive."
        );
    }
}
