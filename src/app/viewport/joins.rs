//! Marks how the edges of a board are joined, as a sewing pattern does: edges with the same arrows meet,
//! with their arrows in line and their dots together. A plain torus needs none, since it is shown repeated.

use super::overlays::Overlays;
use crate::app::look::{self, colour};
use crate::life::{Cell, Rect, Topology};
use egui::{Pos2, Shape, Stroke, Vec2, vec2};

/// The top, the left, the bottom and the right.
const OUTWARDS: [Cell; 4] = [
    Cell::new(0, -1),
    Cell::new(-1, 0),
    Cell::new(0, 1),
    Cell::new(1, 0),
];

// In points.
const GAP: f32 = 11.0;
const ARROW_SIZE: f32 = 5.0;
const ARROW_SPACING: f32 = 140.0;
const DOT_RADIUS: f32 = 3.5;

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
        let Some(lap) = topology.lap_at(beyond) else {
            continue;
        };
        let edge = JoinedEdge {
            outward,
            direction: Cell::new(outward.y.abs(), outward.x.abs()),
            dot,
            arrows: 1 + edges.len() / 2,
        };
        let back = lap.orientation.inverse();
        let partner = JoinedEdge {
            outward: back.apply(Cell::new(-outward.x, -outward.y)),
            direction: back.apply(edge.direction),
            dot: lap.fold(beyond),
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

impl Overlays<'_> {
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
        let board = self.input.place_of(self.camera, area);
        for edge in joined_edges(topology, area) {
            self.paint_arrows(edge, board);
            if topology.size().is_some() {
                self.paint_dot(edge, board);
            }
        }
    }

    /// The board pass draws a tube as it does the plane.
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

    /// They are spread over the part of the edge that is in view.
    fn paint_arrows(&self, edge: JoinedEdge, board: egui::Rect) {
        let pane = self.painter.clip_rect();
        let forward = vector(edge.direction);
        let sideways = vector(edge.outward);
        let middle = beside_edge(edge, board, board.intersect(pane).center());
        let length = board.intersect(pane).size().dot(forward.abs());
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

    fn paint_dot(&self, edge: JoinedEdge, board: egui::Rect) {
        let cell = self.input.place_of(self.camera, Rect::of_cell(edge.dot));
        let inward = vector(edge.outward) * (DOT_RADIUS - GAP);
        let centre = beside_edge(edge, board, cell.center()) + inward;
        self.painter
            .circle_filled(centre, DOT_RADIUS, self.ink_of(edge));
    }
}

/// The point just outside an edge that is level with another.
fn beside_edge(edge: JoinedEdge, board: egui::Rect, level_with: Pos2) -> Pos2 {
    let outer = board.expand(GAP);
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
