//! What is drawn over the main board: the selection, the pattern in hand, differences, neighbour
//! counts, and the marks on joined edges.

use crate::analysis::Verdict;
use crate::app::board_input::BoardInput;
use crate::app::inspector::Inspector;
use crate::app::lanes::GliderLane;
use crate::app::look::{self, colour};
use crate::app::panels::states::describe_state;
use crate::document::{Clip, Status};
use crate::life::{Cell, Rect, Rule, Topology};
use crate::render::{Camera, StateColours};
use egui::{Color32, Painter, Pos2, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};

const MOST_GHOST_CELLS: usize = 50_000;
const RING_RADIUS: f32 = 110.0;

/// A step out of the board across its top, left, bottom and right edge.
const OUTWARDS: [Cell; 4] = [
    Cell::new(0, -1),
    Cell::new(-1, 0),
    Cell::new(0, 1),
    Cell::new(1, 0),
];

// The marks on joined edges, in points.
const GAP: f32 = 11.0;
const ARROW_SIZE: f32 = 5.0;
const ARROW_SPACING: f32 = 140.0;
const DOT_RADIUS: f32 = 3.5;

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
        let ink = colour(look::palette(self.ui).lost).gamma_multiply(0.7);
        let spots = differing.map(|&cell| (self.place_of_nearest(Rect::of_cell(cell)), ink));
        self.fill_spots(spots, 3.0);
    }

    /// Shows where the pattern in hand would be dropped.
    pub fn paint_ghost(&self, clip: &Clip, rule: Rule) {
        let Some(pointer) = self.input.pointed_at() else {
            return;
        };
        let offset = clip.offset_to(pointer);
        if let Some(lane) = GliderLane::of(&clip.cells, rule) {
            self.paint_lane(&lane, offset);
        }
        // The board pass crosses lost cells out, so the ghost must not paint over them.
        let is_lost = |cell: Cell| {
            let on_board = self.status.topology.locate(cell.offset(offset.x, offset.y));
            on_board.is_some_and(|cell| self.status.lost_cells.contains(cell))
        };
        let cells = clip.cells.states().filter(|&(cell, _)| !is_lost(cell));
        self.paint_clip(cells, rule, clip.frame, offset);
    }

    /// Shows where a part takes its glider, in the envelope's colour, since it is where cells will
    /// be.
    pub fn paint_lane(&self, lane: &GliderLane, offset: Cell) {
        let shade = self.accent().gamma_multiply(0.2);
        let spot = |cell: Cell| {
            (
                self.place_of_nearest(Rect::of_cell(cell.offset(offset.x, offset.y))),
                shade,
            )
        };
        self.fill_spots(lane.path.cells().map(spot), 1.0);
        self.paint_outlines(lane.glider.cells(), offset);
    }

    /// Shows cells that the user might draw.
    pub fn paint_outlines(&self, cells: impl Iterator<Item = Cell>, offset: Cell) {
        let stroke = Stroke::new(1.5, self.ui.visuals().text_color());
        for cell in cells {
            let place = self.place_of_nearest(Rect::of_cell(cell.offset(offset.x, offset.y)));
            self.painter
                .rect_stroke(place, 0.0, stroke, StrokeKind::Inside);
        }
    }

    /// Shows the selection's cells where a drag holds them.
    pub fn paint_dragged_cells(&self, selection: Rect, by: Cell) {
        if let Some(selected) = &self.status.selected
            && selected.area == selection
            && let Some(clip) = &selected.clip
        {
            self.paint_clip(clip.cells.states(), self.status.rule, clip.frame, by);
        }
    }

    fn paint_clip(
        &self,
        cells: impl Iterator<Item = (Cell, u8)>,
        rule: Rule,
        frame: Rect,
        offset: Cell,
    ) {
        let place_of = |area: Rect| {
            self.input
                .place_of(self.camera, area.moved(offset.x, offset.y))
        };
        let cells = cells.take(MOST_GHOST_CELLS);
        let colours = StateColours::new(rule, &look::palette(self.ui)).of_state;
        let ink_of = |state: u8| match colours.get(usize::from(state)) {
            Some(&own) if rule.states() > 2 => colour(own),
            _ => self.ui.visuals().strong_text_color(),
        };
        let spots = cells.map(|(cell, state)| {
            (
                place_of(Rect::of_cell(cell)),
                ink_of(state).gamma_multiply(0.8),
            )
        });
        self.fill_spots(spots, 1.0);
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
        if !self.status.rule.is_two_state() {
            let cell = self.status.topology.locate(self.input.pointed_at()?)?;
            let state = describe_state(close_up.cells.state(cell), self.status.rule);
            return Some(format!(
                "{state}. Counts and fates are only for two-state rules of range 1."
            ));
        }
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

    /// Where a rectangle is on the screen. A torus repeats, so there it is the copy nearest the
    /// view.
    fn place_of_nearest(&self, area: Rect) -> egui::Rect {
        let is_in_view = area
            .intersection(self.camera.visible(self.input.size()))
            .is_some();
        let nearest = match self.status.topology {
            Topology::Wrap(size) if !is_in_view => {
                let dx = nearest_multiple(self.camera.centre().x - area.centre().x, size.width());
                let dy = nearest_multiple(self.camera.centre().y - area.centre().y, size.height());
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
    fn fill_spots(&self, spots: impl Iterator<Item = (egui::Rect, Color32)>, least: f32) {
        let mut mesh = egui::Mesh::default();
        for (spot, colour) in spots.filter(|(spot, _)| spot.intersects(self.painter.clip_rect())) {
            mesh.add_colored_rect(at_least(spot, least), colour);
        }
        self.painter.add(mesh);
    }

    /// Marks how the edges of a board are joined, as a sewing pattern does: edges with the same
    /// arrows meet, with their arrows in line and their dots together. A plain torus needs no
    /// marks, since it is shown repeated.
    pub fn paint_joins(&self) {
        let topology = self.status.topology;
        let area = match topology {
            Topology::Wrap(_) | Topology::Dead(_) | Topology::Plane => return,
            Topology::Surface(_) => topology.area(),
            Topology::Tube(tube) => {
                let in_view = self.camera.visible(self.input.size());
                let stretch = tube.beside(in_view.grown(1));
                self.paint_beyond_tube(stretch);
                stretch
            }
        };
        let board_place = self.input.place_of(self.camera, area);
        for edge in joined_edges(topology, area) {
            self.paint_arrows(edge, board_place);
            if topology.size().is_some() {
                self.paint_dot(edge, board_place);
            }
        }
    }

    /// The board pass draws a tube like the plane, so the space beyond its edges is covered here.
    fn paint_beyond_tube(&self, stretch: Rect) {
        let palette = look::palette(self.ui);
        let pane = self.painter.clip_rect();
        let tube = self.input.place_of(self.camera, stretch);
        let beyond = [
            pane.with_max_y(tube.top()),
            pane.with_min_y(tube.bottom()),
            pane.with_max_x(tube.left()),
            pane.with_min_x(tube.right()),
        ];
        for part in beyond.into_iter().filter(egui::Rect::is_positive) {
            self.painter
                .rect_filled(part, 0.0, colour(palette.outside()));
        }
        let stroke = Stroke::new(1.0, colour(palette.edge));
        self.painter
            .rect_stroke(tube, 0.0, stroke, egui::StrokeKind::Outside);
    }

    fn ink_of(&self, edge: JoinedEdge) -> egui::Color32 {
        let palette = look::palette(self.ui);
        colour(match edge.arrows {
            1 => palette.edge,
            _ => palette.changing,
        })
    }

    /// The arrows are spread over the part of the edge that is in view.
    fn paint_arrows(&self, edge: JoinedEdge, board_place: egui::Rect) {
        let pane = self.painter.clip_rect();
        let forward = vector(edge.direction);
        let sideways = vector(edge.outward);
        let middle = beside_edge(edge, board_place, board_place.intersect(pane).center());
        let length = board_place.intersect(pane).size().dot(forward.abs());
        let count = (length / ARROW_SPACING).round().max(1.0);
        let stroke = Stroke::new(2.0, self.ink_of(edge));
        for index in 0..count as usize {
            let place = middle + forward * length * ((index as f32 + 0.5) / count - 0.5);
            for arrow in 0..edge.arrows {
                let tip = place + forward * ARROW_SIZE * 1.3 * arrow as f32;
                let barb = |side: f32| tip + (sideways * side - forward) * ARROW_SIZE;
                self.painter
                    .add(Shape::line(vec![barb(-1.0), tip, barb(1.0)], stroke));
            }
        }
    }

    fn paint_dot(&self, edge: JoinedEdge, board_place: egui::Rect) {
        let cell = self.input.place_of(self.camera, Rect::of_cell(edge.dot));
        let inward = vector(edge.outward) * (DOT_RADIUS - GAP);
        let centre = beside_edge(edge, board_place, cell.center()) + inward;
        self.painter
            .circle_filled(centre, DOT_RADIUS, self.ink_of(edge));
    }
}

fn at_least(place: egui::Rect, side: f32) -> egui::Rect {
    egui::Rect::from_center_size(place.center(), place.size().max(Vec2::splat(side)))
}

/// The multiple of `period` that is nearest to `distance`.
fn nearest_multiple(distance: i64, period: u32) -> i64 {
    let period = i64::from(period);
    (distance + period / 2).div_euclid(period) * period
}

/// An edge that meets another. Its directions are steps of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct JoinedEdge {
    outward: Cell,
    /// The way that its arrows point.
    direction: Cell,
    /// A cell on it that touches its partner's dot.
    dot: Cell,
    /// 1 for the first pair of edges, and 2 for the second.
    arrows: usize,
}

/// `area` is the board, or a stretch of a tube from edge to edge.
fn joined_edges(topology: Topology, area: Rect) -> Vec<JoinedEdge> {
    let mut edges: Vec<JoinedEdge> = Vec::new();
    for outward in OUTWARDS {
        let dot = cell_on_edge(area, outward);
        let beyond = dot.offset(outward.x, outward.y);
        let is_marked = edges.iter().any(|edge| edge.outward == outward);
        if is_marked || topology.area().contains(beyond) {
            continue;
        }
        let Some(image) = topology.image_at(beyond) else {
            continue;
        };
        let edge = JoinedEdge {
            outward,
            direction: Cell::new(outward.y.abs(), outward.x.abs()),
            dot,
            arrows: 1 + edges.len() / 2,
        };
        let back = image.orientation.inverse();
        let partner = JoinedEdge {
            outward: back.apply(Cell::new(-outward.x, -outward.y)),
            direction: back.apply(edge.direction),
            dot: image.fold(beyond),
            ..edge
        };
        edges.extend([edge, partner]);
    }
    edges
}

/// The cell a quarter of the way along an edge, where a twist shows as well as a shift.
fn cell_on_edge(area: Rect, outward: Cell) -> Cell {
    let along = |side: i64, start: i64, end: i64| match side {
        -1 => start,
        0 => start + (end - start) / 4,
        _ => end - 1,
    };
    Cell::new(
        along(outward.x, area.left, area.right),
        along(outward.y, area.top, area.bottom),
    )
}

fn vector(step: Cell) -> Vec2 {
    vec2(step.x as f32, step.y as f32)
}

/// The point just outside `edge` that is in line with `level_with`.
fn beside_edge(edge: JoinedEdge, board_place: egui::Rect, level_with: Pos2) -> Pos2 {
    let outer = board_place.expand(GAP);
    let across = |side: i64, range: egui::Rangef, level: f32| match side {
        -1 => range.min,
        0 => level,
        _ => range.max,
    };
    Pos2::new(
        across(edge.outward.x, outer.x_range(), level_with.x),
        across(edge.outward.y, outer.y_range(), level_with.y),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each edge's side, and its arrows.
    fn marks(suffix: &str) -> Vec<String> {
        let topology: Topology = suffix.parse().unwrap();
        let side_of = |step| OUTWARDS.iter().position(|&each| each == step).unwrap();
        let describe = |edge: JoinedEdge| {
            let side = ["top", "left", "bottom", "right"][side_of(edge.outward)];
            let arrow = ["^", "<", "v", ">"][side_of(edge.direction)];
            format!("{side} {}", arrow.repeat(edge.arrows))
        };
        let edges = joined_edges(topology, topology.extent(None).unwrap());
        edges.into_iter().map(describe).collect()
    }

    #[test]
    fn the_arrows_are_those_of_each_surfaces_fundamental_polygon() {
        assert_eq!(
            marks("T9+2,8"),
            ["top >", "bottom >", "left vv", "right vv"]
        );
        assert_eq!(marks("K9*,8"), ["top >", "bottom <", "left vv", "right vv"]);
        assert_eq!(marks("C9,8"), ["top >", "bottom <", "left vv", "right ^^"]);
        assert_eq!(marks("S9"), ["top >", "left v", "bottom >>", "right vv"]);
        assert_eq!(marks("T0,8"), ["top >", "bottom >"]);
        assert!(marks("P0,8").is_empty());
    }

    #[test]
    fn the_dots_of_a_shifted_seam_are_as_far_apart_as_its_shift() {
        let topology: Topology = "T40+3,8".parse().unwrap();
        let edges = joined_edges(topology, topology.area());
        assert_eq!(edges[0].dot.x - edges[1].dot.x, 3);
    }
}
