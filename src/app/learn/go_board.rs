//! Draws a lesson's board: the wood, the stones, and each stage of a step.

use super::stones::{Kind, STAGES, Stones};
use crate::app::inspector::SMALLEST_CELL;
use crate::engine::sparse;
use crate::life::{Cell, Rect, Rule};
use egui::{Align2, Color32, FontId, Painter, Stroke, Ui};

const LINES: Color32 = Color32::from_rgb(92, 66, 30);
const STONE: Color32 = Color32::from_rgb(22, 22, 26);
const KEPT: Color32 = Color32::from_rgb(16, 120, 56);
const DROPPED: Color32 = Color32::from_rgb(176, 40, 30);
const LIT: Color32 = Color32::from_rgb(20, 90, 220);

impl Stones {
    fn point(&self, cell: Cell) -> egui::Pos2 {
        self.board_input
            .place_of(&self.camera, Rect::of_cell(cell))
            .center()
    }

    fn paint_stone(&self, painter: &Painter, cell: Cell, strength: f32) {
        let (centre, radius) = (
            self.point(cell),
            (self.camera.points_per_cell() as f32 * 0.46).max(0.9),
        );
        if painter.clip_rect().expand(radius).contains(centre) {
            painter.circle_filled(centre, radius, STONE.gamma_multiply(strength));
            if radius > 6.0 {
                painter.circle_filled(
                    centre - egui::Vec2::splat(radius * 0.38),
                    radius * 0.2,
                    Color32::from_white_alpha((46.0 * strength) as u8),
                );
            }
        }
    }

    pub(super) fn paint(&self, ui: &Ui, painter: &Painter) {
        let wood = if ui.visuals().dark_mode {
            Color32::from_rgb(196, 158, 96)
        } else {
            Color32::from_rgb(228, 192, 128)
        };
        let (visible, spacing) = (
            self.camera.visible(self.board_input.size()),
            self.camera.points_per_cell() as f32,
        );
        painter.rect_filled(
            self.board_input
                .place_of(&self.camera, self.topology.area())
                .intersect(self.board_input.area),
            4.0,
            wood,
        );
        if let Some(lined) = visible
            .grown(1)
            .intersection(self.topology.area())
            .filter(|_| spacing >= 4.0)
        {
            let (first, last, line) = (
                self.point(lined.corner()),
                self.point(Cell::new(lined.right - 1, lined.bottom - 1)),
                Stroke::new(1.0, LINES.gamma_multiply((spacing / 24.0).min(0.8))),
            );
            for x in lined.left..lined.right {
                painter.vline(
                    self.point(Cell::new(x, lined.top)).x,
                    first.y..=last.y,
                    line,
                );
            }
            for y in lined.top..lined.bottom {
                painter.hline(
                    first.x..=last.x,
                    self.point(Cell::new(lined.left, y)).y,
                    line,
                );
            }
        }
        if self.kind == Kind::Staged {
            self.paint_stage(painter, wood);
        } else {
            if let Some(picked) = self.picked.filter(|_| self.kind == Kind::Plain) {
                self.inspector().paint_neighbourhood(painter, picked, LIT);
            }
            self.live
                .iter()
                .for_each(|&cell| self.paint_stone(painter, cell, 1.0));
        }
        if self.shows_counts && f64::from(spacing) >= SMALLEST_CELL {
            for cell in visible.positions().filter(|cell| !self.live.contains(cell)) {
                painter.circle_filled(self.point(cell), spacing * 0.27, wood);
            }
            self.inspector()
                .paint_counts(painter, visible, |alive, count| {
                    Some(if alive {
                        Color32::WHITE
                    } else {
                        STONE.gamma_multiply(if count == 0 { 0.35 } else { 1.0 })
                    })
                });
        }
        self.board_input.paint_cursor(painter, &self.camera, LIT);
    }

    /// Every value shown here is the reference engine's own.
    fn paint_stage(&self, painter: &Painter, wood: Color32) {
        let tally = sparse::tally(sparse::name_neighbours(&self.live, self.topology));
        let (kept, spacing) = (
            sparse::keep(&self.live, &tally, Rule::LIFE),
            self.camera.points_per_cell() as f32,
        );
        if self.stage == 1 {
            for (from, to) in self.live.iter().flat_map(|&cell| {
                sparse::neighbours(cell, self.topology).map(move |near| (cell, near))
            }) {
                let end = self.point(from).lerp(self.point(to), 0.8);
                painter.line_segment(
                    [self.point(from), end],
                    Stroke::new(1.5, LIT.gamma_multiply(0.7)),
                );
                painter.circle_filled(end, spacing * 0.07, LIT);
            }
        }
        let shown = if self.stage == STAGES - 1 {
            &kept
        } else {
            &self.live
        };
        shown.iter().for_each(|&cell| {
            self.paint_stone(painter, cell, if self.stage == 1 { 0.6 } else { 1.0 })
        });
        for (cell, count) in tally.iter().filter(|_| matches!(self.stage, 2 | 3)) {
            let (is_alive, centre) = (self.live.contains(cell), self.point(*cell));
            let verdict = if kept.contains(cell) {
                Some(KEPT)
            } else {
                is_alive.then_some(DROPPED)
            }
            .filter(|_| self.stage == 3);
            let (back, ink) = match verdict {
                Some(colour) => (colour, Color32::WHITE),
                None if is_alive => (Color32::TRANSPARENT, Color32::WHITE),
                None => (
                    wood,
                    STONE.gamma_multiply(if self.stage == 3 { 0.4 } else { 1.0 }),
                ),
            };
            painter.circle_filled(centre, spacing * 0.3, back);
            painter.text(
                centre,
                Align2::CENTER_CENTER,
                count,
                FontId::proportional((spacing * 0.42).clamp(8.0, 26.0).round()),
                ink,
            );
        }
    }
}
