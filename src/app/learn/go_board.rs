//! Draws a lesson's board as a Go board: a cell is a crossing of two lines, and a live one has a
//! stone on it.

use super::sparse_step::StepStage;
use crate::app::inspector::{Inspector, SMALLEST_CELL};
use crate::engine::sparse::{self, LiveCells, Tally};
use crate::life::{Cell, Rect};
use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke, Ui};

const WOOD_IN_DARK_THEME: Color32 = Color32::from_rgb(196, 158, 96);
const WOOD_IN_LIGHT_THEME: Color32 = Color32::from_rgb(228, 192, 128);
const LINES: Color32 = Color32::from_rgb(92, 66, 30);
const STONE: Color32 = Color32::from_rgb(22, 22, 26);
const KEPT: Color32 = Color32::from_rgb(16, 120, 56);
const DROPPED: Color32 = Color32::from_rgb(176, 40, 30);
const HIGHLIGHT: Color32 = Color32::from_rgb(20, 90, 220);

/// Lines that would be closer than this many screen points are left out.
const CLOSEST_LINES: f32 = 4.0;
/// A stone gets a white highlight only if its radius is more than this many screen points.
const SMALLEST_GLEAMING_STONE: f32 = 6.0;

// Radii, as shares of the distance between two lines.
const STONE_RADIUS: f32 = 0.46;
const BADGE_RADIUS: f32 = 0.3;
const COUNT_DISC_RADIUS: f32 = 0.27;
const PIN_HEAD_RADIUS: f32 = 0.07;

/// Paints a lesson's board for one frame.
pub struct GoBoard<'a> {
    painter: Painter,
    inspector: Inspector<'a>,
    wood: Color32,
    /// The distance between two lines, in screen points.
    spacing: f32,
    /// The cells in view.
    visible: Rect,
}

impl<'a> GoBoard<'a> {
    pub fn new(ui: &Ui, area: egui::Rect, inspector: Inspector<'a>) -> Self {
        let wood = if ui.visuals().dark_mode {
            WOOD_IN_DARK_THEME
        } else {
            WOOD_IN_LIGHT_THEME
        };
        Self {
            painter: ui.painter_at(area),
            wood,
            spacing: inspector.camera.points_per_cell() as f32,
            visible: inspector.camera.visible(inspector.board_input.size()),
            inspector,
        }
    }

    fn crossing(&self, cell: Cell) -> Pos2 {
        self.inspector.place_of(cell).center()
    }

    pub fn paint_wood_and_lines(&self) {
        let input = self.inspector.board_input;
        let board_area = self.inspector.topology.area();
        let on_screen = input.place_of(self.inspector.camera, board_area);
        self.painter
            .rect_filled(on_screen.intersect(input.area), 4.0, self.wood);

        if self.spacing >= CLOSEST_LINES
            && let Some(cells) = self.visible.grown(1).intersection(board_area)
        {
            self.paint_lines(cells);
        }
    }

    fn paint_lines(&self, cells: Rect) {
        // The lines fade as they crowd together.
        let opacity = (self.spacing / 24.0).min(0.8);
        let stroke = Stroke::new(1.0, LINES.gamma_multiply(opacity));
        let first = self.crossing(cells.corner());
        let last = self.crossing(Cell::new(cells.right - 1, cells.bottom - 1));
        for column in cells.left..cells.right {
            let x = self.crossing(Cell::new(column, cells.top)).x;
            self.painter.vline(x, first.y..=last.y, stroke);
        }
        for row in cells.top..cells.bottom {
            let y = self.crossing(Cell::new(cells.left, row)).y;
            self.painter.hline(first.x..=last.x, y, stroke);
        }
    }

    pub fn paint_live_stones(&self) {
        self.paint_stones(self.inspector.live, 1.0);
    }

    fn paint_stones(&self, cells: &LiveCells, opacity: f32) {
        let radius = (self.spacing * STONE_RADIUS).max(0.9);
        let in_sight = self.painter.clip_rect().expand(radius);
        let colour = STONE.gamma_multiply(opacity);
        let gleam = Color32::from_white_alpha((46.0 * opacity) as u8);
        for &cell in cells {
            let centre = self.crossing(cell);
            if !in_sight.contains(centre) {
                continue;
            }
            self.painter.circle_filled(centre, radius, colour);
            if radius > SMALLEST_GLEAMING_STONE {
                let upper_left = centre - egui::Vec2::splat(radius * 0.38);
                self.painter.circle_filled(upper_left, radius * 0.2, gleam);
            }
        }
    }

    pub fn paint_neighbourhood(&self, cell: Cell) {
        self.inspector
            .paint_neighbourhood(&self.painter, cell, HIGHLIGHT);
    }

    pub fn paint_cursor(&self) {
        let input = self.inspector.board_input;
        input.paint_cursor(&self.painter, self.inspector.camera, HIGHLIGHT);
    }

    /// Writes every cell's neighbour count on it, if there is room.
    pub fn paint_counts(&self) {
        if f64::from(self.spacing) < SMALLEST_CELL {
            return;
        }
        // A disc of wood keeps the lines from running through a number.
        for cell in self.visible.positions() {
            if !self.inspector.live.contains(&cell) {
                let centre = self.crossing(cell);
                self.painter
                    .circle_filled(centre, self.spacing * COUNT_DISC_RADIUS, self.wood);
            }
        }
        let ink = |is_alive, count| {
            if is_alive {
                Some(Color32::WHITE)
            } else if count == 0 {
                Some(STONE.gamma_multiply(0.35))
            } else {
                Some(STONE)
            }
        };
        self.inspector
            .paint_counts(&self.painter, self.visible, ink);
    }

    /// Paints one stage of a step, from the sets that the `sparse` engine's own functions give.
    pub fn paint_stage(&self, stage: StepStage) {
        let live = self.inspector.live;
        let tally = sparse::tally(sparse::name_neighbours(live, self.inspector.topology));
        let kept = sparse::keep(live, &tally, self.inspector.rule);
        match stage {
            StepStage::OldSet => self.paint_live_stones(),
            StepStage::Name => {
                self.paint_pins();
                self.paint_stones(live, 0.6);
            }
            StepStage::Count => {
                self.paint_live_stones();
                self.paint_tally(&tally);
            }
            StepStage::Keep => {
                self.paint_live_stones();
                self.paint_verdicts(&tally, &kept);
            }
            StepStage::NewSet => self.paint_stones(&kept, 1.0),
        }
    }

    /// Shows `sparse::name_neighbours`: a pin, a line with a round head, runs from each stone
    /// toward each of its neighbours.
    fn paint_pins(&self) {
        let stroke = Stroke::new(1.5, HIGHLIGHT.gamma_multiply(0.7));
        for &cell in self.inspector.live {
            let start = self.crossing(cell);
            for neighbour in sparse::neighbours(cell, self.inspector.topology) {
                // The pins stop short, so that the heads round one cell can be counted.
                let head = start.lerp(self.crossing(neighbour), 0.8);
                self.painter.line_segment([start, head], stroke);
                self.painter
                    .circle_filled(head, self.spacing * PIN_HEAD_RADIUS, HIGHLIGHT);
            }
        }
    }

    fn paint_tally(&self, tally: &Tally) {
        for (&cell, &count) in tally {
            if self.inspector.live.contains(&cell) {
                self.paint_badge(cell, count, Color32::TRANSPARENT, Color32::WHITE);
            } else {
                self.paint_badge(cell, count, self.wood, STONE);
            }
        }
    }

    /// Paints the tally, coloured by whether the rule keeps each cell.
    fn paint_verdicts(&self, tally: &Tally, kept: &LiveCells) {
        for (&cell, &count) in tally {
            if kept.contains(&cell) {
                self.paint_badge(cell, count, KEPT, Color32::WHITE);
            } else if self.inspector.live.contains(&cell) {
                self.paint_badge(cell, count, DROPPED, Color32::WHITE);
            } else {
                self.paint_badge(cell, count, self.wood, STONE.gamma_multiply(0.4));
            }
        }
    }

    /// A number on a disc.
    fn paint_badge(&self, cell: Cell, count: u8, disc: Color32, ink: Color32) {
        let centre = self.crossing(cell);
        let font = FontId::proportional((self.spacing * 0.42).clamp(8.0, 26.0).round());
        self.painter
            .circle_filled(centre, self.spacing * BADGE_RADIUS, disc);
        self.painter
            .text(centre, Align2::CENTER_CENTER, count, font, ink);
    }
}
