//! What is drawn over the main board: the selection, the pattern in hand, differences and counts.

use crate::app::input::board_input::BoardInput;
use crate::app::inspector::Inspector;
use crate::app::look::{self, colour};
use crate::document::{Clip, Status, Verdict};
use crate::life::{Cell, Rect, Topology};
use crate::render::Camera;
use egui::{Color32, Painter, Stroke, StrokeKind, Ui, Vec2};

const MOST_GHOST_CELLS: usize = 50_000;
const RING_RADIUS: f32 = 110.0;

/// Paints over one pane.
pub struct Overlays<'a> {
    pub ui: &'a Ui,
    pub painter: Painter,
    pub input: &'a BoardInput,
    pub camera: &'a Camera,
    pub status: &'a Status,
}

impl Overlays<'_> {
    fn accent(&self) -> Color32 {
        colour(look::palette(self.ui).edge)
    }

    pub fn paint_selection(&self, selection: Rect) {
        self.painter.rect_filled(
            self.place_of_nearest(selection),
            0.0,
            self.accent().gamma_multiply(0.18),
        );
        self.outline(selection, 1.0, self.accent());
    }

    pub fn paint_ring(&self, cell: Cell, opacity: f32) {
        let centre = self.place_of_nearest(Rect::of_cell(cell)).center();
        let stroke = Stroke::new(1.5, self.accent().gamma_multiply(opacity));
        self.painter.circle_stroke(centre, RING_RADIUS, stroke);
    }

    pub fn paint_verdict(&self, verdict: &Verdict) {
        for &window in &verdict.windows {
            self.outline(window, 6.0, look::success_colour(self.ui));
        }
        let differing = verdict.difference.cells.iter();
        let spots = differing.map(|&cell| self.place_of_nearest(Rect::of_cell(cell)));
        self.fill_spots(
            spots,
            3.0,
            Color32::from_rgba_unmultiplied(255, 60, 60, 170),
        );
    }

    /// Shows where the pattern in hand would be dropped.
    pub fn paint_ghost(&self, clip: &Clip) {
        let Some(pointer) = self.input.pointed_at() else {
            return;
        };
        let offset = clip.offset_to(pointer);
        // The board shows these crossed out, and they must not be painted over.
        let is_lost = |cell: Cell| {
            let on_board = self.status.topology.locate(cell.offset(offset.x, offset.y));
            on_board.is_some_and(|cell| self.status.lost_cells.contains(cell))
        };
        let cells = clip.cells.cells().filter(|&cell| !is_lost(cell));
        self.paint_clip(cells, clip.frame, offset);
    }

    /// Shows the selection's cells where a drag holds them.
    pub fn paint_dragged_cells(&self, selection: Rect, by: Cell) {
        if let Some(selected) = &self.status.selected
            && selected.area == selection
            && let Some(clip) = &selected.clip
        {
            self.paint_clip(clip.cells.cells(), clip.frame, by);
        }
    }

    fn paint_clip(&self, cells: impl Iterator<Item = Cell>, frame: Rect, offset: Cell) {
        let place_of = |area: Rect| {
            self.input
                .place_of(self.camera, area.moved(offset.x, offset.y))
        };
        let cells = cells.take(MOST_GHOST_CELLS);
        self.fill_spots(
            cells.map(Rect::of_cell).map(place_of),
            1.0,
            self.ui.visuals().strong_text_color().gamma_multiply(0.8),
        );
        let stroke = Stroke::new(1.0, self.accent().gamma_multiply(0.6));
        self.painter.rect_stroke(
            place_of(frame).expand(3.0),
            2.0,
            stroke,
            StrokeKind::Outside,
        );
    }

    /// Paints each cell's count of neighbours, and describes the cell that is pointed at.
    pub fn paint_counts(&self) -> Option<String> {
        let close_up = self.status.close_up.as_ref()?;
        let inspector = Inspector {
            live: &close_up.cells.cells().collect(),
            rule: self.status.rule,
            topology: self.status.topology,
            board_input: self.input,
            camera: self.camera,
        };
        let ink = |is_alive, count| match (is_alive, count) {
            (true, _) => Some(colour(look::palette(self.ui).dead)),
            (false, 0) => None,
            (false, _) => Some(self.ui.visuals().weak_text_color()),
        };
        // The outermost cells lack some of their neighbours.
        let countable = close_up.area.grown(-1);
        if let Some(area) = countable.intersection(self.camera.visible(self.input.size())) {
            inspector.paint_counts(&self.painter, area, ink);
        }
        let cell = self.input.pointed_at()?;
        inspector.paint_neighbourhood(&self.painter, cell, self.accent());
        inspector.describe(cell)
    }

    pub fn paint_cursor(&self) {
        let ink = colour(look::palette(self.ui).changing);
        self.input.paint_cursor(&self.painter, self.camera, ink);
    }

    /// Where a rectangle is on the screen. A torus repeats, so there it is the copy nearest the view.
    fn place_of_nearest(&self, area: Rect) -> egui::Rect {
        let is_in_view = area
            .intersection(self.camera.visible(self.input.size()))
            .is_some();
        let nearest = match self.status.topology {
            Topology::Wrap(size) if !is_in_view => {
                let dx = whole_laps(self.camera.centre().x - area.centre().x, size.width());
                let dy = whole_laps(self.camera.centre().y - area.centre().y, size.height());
                area.moved(dx, dy)
            }
            Topology::Wrap(_)
            | Topology::Dead(_)
            | Topology::Plane
            | Topology::Surface(_)
            | Topology::Tube(_) => area,
        };
        self.input.place_of(self.camera, nearest)
    }

    /// The outline is at least `least` points wide.
    fn outline(&self, area: Rect, least: f32, colour: Color32) {
        let place = at_least(self.place_of_nearest(area), least);
        self.painter
            .rect_stroke(place, 0.0, Stroke::new(1.5, colour), StrokeKind::Outside);
    }

    /// Fills many small rectangles, each at least `least` points wide.
    fn fill_spots(&self, spots: impl Iterator<Item = egui::Rect>, least: f32, colour: Color32) {
        let mut mesh = egui::Mesh::default();
        for spot in spots.filter(|spot| spot.intersects(self.painter.clip_rect())) {
            mesh.add_colored_rect(at_least(spot, least), colour);
        }
        self.painter.add(mesh);
    }
}

fn at_least(place: egui::Rect, side: f32) -> egui::Rect {
    egui::Rect::from_center_size(place.center(), place.size().max(Vec2::splat(side)))
}

/// The multiple of `lap` that is nearest to `distance`.
fn whole_laps(distance: i64, lap: u32) -> i64 {
    let lap = i64::from(lap);
    (distance + lap / 2).div_euclid(lap) * lap
}
