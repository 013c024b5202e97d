//! Neighbour counts, and the fate of one cell, drawn over any board.

use super::input::board_input::BoardInput;
use crate::engine::sparse::{self, LiveCells};
use crate::life::{Cell, Rect, Rule, Topology};
use crate::render::Camera;
use egui::{Align2, Color32, FontId, Painter, Stroke, StrokeKind};

/// Numbers need cells at least this many points wide.
pub const SMALLEST_CELL: f64 = 14.0;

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
    pub fn of(rule: Rule, alive: bool, neighbours: u8) -> Self {
        match (alive, rule.next(alive, neighbours)) {
            (true, true) => Self::Survival,
            (true, false) if (0..neighbours).any(|fewer| rule.next(true, fewer)) => {
                Self::Overcrowding
            }
            (true, false) => Self::Underpopulation,
            (false, true) => Self::Birth,
            (false, false) => Self::Nothing,
        }
    }

    pub fn name(self) -> &'static str {
        [
            "Underpopulation",
            "Survival",
            "Overcrowding",
            "Birth",
            "Nothing",
        ][self as usize]
    }
}

pub struct Inspector<'a> {
    pub live: &'a LiveCells,
    pub rule: Rule,
    pub topology: Topology,
    pub board_input: &'a BoardInput,
    pub camera: &'a Camera,
}

impl Inspector<'_> {
    /// Whether the cell is alive, its count and its fate.
    pub fn inspect(&self, cell: Cell) -> Option<(bool, u8, Fate)> {
        let cell = self.topology.locate(cell)?;
        let (alive, count) = (
            self.live.contains(&cell),
            sparse::neighbours(cell, self.topology)
                .filter(|near| self.live.contains(near))
                .count() as u8,
        );
        Some((alive, count, Fate::of(self.rule, alive, count)))
    }

    pub fn describe(&self, cell: Cell) -> Option<String> {
        let (alive, count, fate) = self.inspect(cell)?;
        let outcome = [
            "it dies",
            "it lives on",
            "it dies",
            "it comes alive",
            "it stays dead",
        ][fate as usize];
        Some(format!(
            "{} with {count} live neighbour{}. {}: {outcome}.",
            if alive { "Alive" } else { "Dead" },
            if count == 1 { "" } else { "s" },
            fate.name()
        ))
    }

    /// `ink` gives the colour for a count, on a live cell or a dead one; none leaves it out.
    pub fn paint_counts(
        &self,
        painter: &Painter,
        area: Rect,
        ink: impl Fn(bool, u8) -> Option<Color32>,
    ) {
        let font = FontId::proportional(
            (self.camera.points_per_cell() as f32 * 0.55)
                .clamp(9.0, 28.0)
                .round(),
        );
        for cell in area.positions() {
            if let Some((count, colour)) = self
                .inspect(cell)
                .and_then(|(alive, count, _)| Some((count, ink(alive, count)?)))
            {
                painter.text(
                    self.board_input
                        .place_of(self.camera, Rect::of_cell(cell))
                        .center(),
                    Align2::CENTER_CENTER,
                    count,
                    font.clone(),
                    colour,
                );
            }
        }
    }

    /// Lights a cell's eight neighbours.
    pub fn paint_neighbourhood(&self, painter: &Painter, cell: Cell, colour: Color32) {
        for near in Rect::of_cell(cell)
            .grown(1)
            .positions()
            .filter(|&near| near != cell)
        {
            painter.rect_filled(
                self.board_input
                    .place_of(self.camera, Rect::of_cell(near))
                    .shrink(1.0),
                3.0,
                colour.gamma_multiply(0.3),
            );
        }
        painter.rect_stroke(
            self.board_input.place_of(self.camera, Rect::of_cell(cell)),
            3.0,
            Stroke::new(2.0, colour),
            StrokeKind::Inside,
        );
    }
}
