//! What is drawn over the main board: the selection, the pattern in hand, differences and counts.

use super::inspector::{self, Inspector};
use super::look::{self, colour};
use super::{App, Mode};
use crate::document::Side;
use crate::life::{Rect, Topology};
use egui::{Color32, Painter, Stroke, StrokeKind, Ui};

impl App {
    /// The copy of a rectangle that is nearest to the view, on a torus.
    fn nearest_copy(&self, area: Rect) -> Rect {
        let Topology::Wrap(size) = self.status.topology else {
            return area;
        };
        let laps = |from: i64, to: i64, lap: u32| {
            (to - from + i64::from(lap) / 2).div_euclid(lap.into()) * i64::from(lap)
        };
        let (from, to) = (area.centre(), self.camera.centre());
        let moved = area.moved(
            laps(from.x, to.x, size.width()),
            laps(from.y, to.y, size.height()),
        );
        if area
            .intersection(self.camera.visible(self.view_size()))
            .is_some()
        {
            area
        } else {
            moved
        }
    }

    pub(super) fn paint_overlays(&mut self, ui: &Ui, painter: &Painter, side: Side) {
        let (board_input, camera, palette) = (
            &self.view.inputs[side as usize],
            &self.camera,
            look::palette(ui),
        );
        let (accent, place) = (colour(palette.edge), |area: Rect| {
            board_input.place_of(camera, area)
        });
        let outline = |area: Rect, least: f32, colour: Color32| {
            let spot = place(self.nearest_copy(area));
            painter.rect_stroke(
                spot.expand2((egui::Vec2::splat(least) - spot.size()).max(egui::Vec2::ZERO) / 2.0),
                0.0,
                Stroke::new(1.5, colour),
                StrokeKind::Outside,
            );
        };
        if let Some(selection) = self.selection {
            painter.rect_filled(
                place(self.nearest_copy(selection)),
                0.0,
                accent.gamma_multiply(0.18),
            );
            outline(selection, 1.0, accent);
        }
        if let Some(cell) = self.view.marked {
            painter.circle_stroke(
                place(self.nearest_copy(Rect::of_cell(cell))).center(),
                110.0,
                Stroke::new(1.5, accent),
            );
        }
        if let Some(verdict) = self
            .status
            .verdict
            .as_ref()
            .filter(|_| self.mode == Mode::Compare)
        {
            verdict
                .windows
                .iter()
                .for_each(|&window| outline(window, 6.0, look::good(ui)));
            let spots = verdict
                .difference
                .cells
                .iter()
                .map(|&cell| place(self.nearest_copy(Rect::of_cell(cell))));
            paint_spots(
                painter,
                spots,
                3.0,
                Color32::from_rgba_unmultiplied(255, 60, 60, 170),
            );
        }
        if let Some((in_hand, cell)) = self.in_hand.as_ref().zip(board_input.pointed_at()) {
            const MOST_GHOST_CELLS: usize = 50_000;
            let offset = in_hand.clip.offset_to(cell);
            let spots = in_hand
                .clip
                .cells
                .cells()
                .take(MOST_GHOST_CELLS)
                .map(|cell| place(Rect::of_cell(cell.offset(offset.x, offset.y))));
            paint_spots(painter, spots, 1.0, accent.gamma_multiply(0.75));
            painter.rect_stroke(
                place(in_hand.clip.frame.moved(offset.x, offset.y)).expand(3.0),
                2.0,
                Stroke::new(1.0, accent.gamma_multiply(0.6)),
                StrokeKind::Outside,
            );
        }
        if let Some((area, cells)) = self
            .status
            .close_up
            .as_deref()
            .filter(|_| side == Side::Own && self.shows_counts())
        {
            let live = cells.cells().collect();
            let inspector = Inspector {
                live: &live,
                rule: self.status.rule,
                topology: self.status.topology,
                board_input,
                camera,
            };
            let ink = |alive, count| {
                (alive || count > 0).then(|| {
                    if alive {
                        colour(palette.dead)
                    } else {
                        ui.visuals().weak_text_color()
                    }
                })
            };
            camera
                .visible(board_input.size())
                .intersection(area.grown(-1))
                .into_iter()
                .for_each(|area| inspector.paint_counts(painter, area, ink));
            if let Some(cell) = board_input.pointed_at() {
                inspector.paint_neighbourhood(painter, cell, accent);
                self.view.inspection = inspector.describe(cell);
            }
        }
        board_input.paint_cursor(painter, camera, colour(palette.changing));
    }

    pub(super) fn shows_counts(&self) -> bool {
        self.settings.shows_counts && self.camera.points_per_cell() >= inspector::SMALLEST_CELL
    }
}

/// Fills many small rectangles, each at least `least` points wide.
fn paint_spots(
    painter: &Painter,
    spots: impl Iterator<Item = egui::Rect>,
    least: f32,
    colour: Color32,
) {
    let mut mesh = egui::Mesh::default();
    for spot in spots.filter(|spot| spot.intersects(painter.clip_rect())) {
        mesh.add_colored_rect(
            egui::Rect::from_center_size(spot.center(), spot.size().max(egui::Vec2::splat(least))),
            colour,
        );
    }
    painter.add(mesh);
}
