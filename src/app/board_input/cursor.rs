//! How the arrows move the cell cursor, and how the view follows it.

use super::InputOptions;
use crate::life::{Cell, Topology};
use crate::render::Camera;
use glam::DVec2;

/// Among cells that are too small to be seen, an arrow moves the cursor about this many points.
const SHORTEST_STEP: f64 = 4.0;
/// The view moves to keep the cursor this many cells from its edge.
const MARGIN_IN_CELLS: f64 = 2.0;
/// Among small cells the margin is this many points instead.
const SMALLEST_MARGIN: f64 = 16.0;

/// How many cells one press of an arrow moves the cursor.
pub fn stride(camera: &Camera, pixels_per_point: f64) -> i64 {
    match camera.level(pixels_per_point) {
        0 => 1,
        _ => (SHORTEST_STEP / camera.points_per_cell()).max(1.0) as i64,
    }
}

/// The cursor after a move of `right` and `down` cells. None if that is beyond a wall, or outside a
/// view that cannot follow.
pub fn step(
    cursor: Cell,
    [right, down]: [i64; 2],
    camera: &Camera,
    view_size: DVec2,
    options: &InputOptions<'_>,
) -> Option<Cell> {
    let moved = cursor.offset(right, down);
    let is_on_board = options.topology.locate(moved).is_some();
    let at_least_half_in_view = camera.visible(view_size - camera.points_per_cell());
    let can_be_seen = options.view_can_move() || at_least_half_in_view.contains(moved);
    (is_on_board && can_be_seen).then_some(moved)
}

/// Pans just enough to keep the cursor clear of the view's edges, and gives the cursor's position
/// afterwards: when the view goes round a torus, the cursor goes with it.
pub fn follow(cursor: Cell, camera: &mut Camera, view_size: DVec2, topology: Topology) -> Cell {
    let margin = (MARGIN_IN_CELLS * camera.points_per_cell()).max(SMALLEST_MARGIN);
    let reach = (view_size / 2.0 - margin).max(DVec2::ZERO);
    let offset = camera.offset_of(cursor);
    camera.pan(offset.clamp(-reach, reach) - offset);

    let before = camera.centre();
    camera.keep_on(topology, view_size);
    let after = camera.centre();
    cursor.offset(after.x - before.x, after.y - before.y)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::board_input::Scrolling;
    use crate::app::board_input::gesture::Tool;
    use crate::life::Size;

    /// With the default camera's 16 points a cell, this shows the columns from -10 to 9.
    const VIEW: DVec2 = DVec2::splat(320.0);

    fn options(topology: Topology) -> InputOptions<'static> {
        InputOptions {
            rule: crate::life::Rule::LIFE,
            name: "a board",
            topology,
            tool: Tool::Draw,
            has_pattern_in_hand: false,
            selection: None,
            scrolling: Some(Scrolling {
                zoom_sensitivity: 1.0,
                wheel_pans: false,
            }),
            keys: &[],
        }
    }

    /// The column after one step to the right.
    fn step_right(x: i64, camera: &Camera, options: &InputOptions<'_>) -> Option<i64> {
        step(Cell::new(x, 0), [1, 0], camera, VIEW, options).map(|cell| cell.x)
    }

    #[test]
    fn a_wall_stops_the_cursor() {
        let walled = options(Topology::Dead(Size::square(8)));
        assert_eq!(step_right(2, &Camera::default(), &walled), Some(3));
        assert_eq!(step_right(3, &Camera::default(), &walled), None);
    }

    #[test]
    fn the_edge_of_a_fixed_view_stops_the_cursor() {
        let mut fixed = options(Topology::Plane);
        fixed.scrolling = None;
        assert_eq!(step_right(8, &Camera::default(), &fixed), Some(9));
        assert_eq!(step_right(9, &Camera::default(), &fixed), None);
    }

    #[test]
    fn a_step_is_one_cell_wherever_a_cell_takes_a_pixel_and_further_out_many() {
        let stride_at = |zoom, pixels_per_point| {
            let mut camera = Camera::default();
            camera.zoom_about(DVec2::ZERO, zoom);
            stride(&camera, pixels_per_point)
        };
        assert_eq!([1.9, 0.9, 0.0].map(|zoom| stride_at(zoom, 1.0)), [1; 3]);
        assert_eq!(stride_at(-1.0, 2.0), 1);
        assert_eq!(stride_at(-3.0, 1.0), 32);
    }

    #[test]
    fn the_view_moves_only_when_the_cursor_nears_its_edge() {
        let mut camera = Camera::default();
        follow(Cell::new(8, 0), &mut camera, VIEW, Topology::Plane);
        assert_eq!(camera.centre().x, 0);
        follow(Cell::new(11, 0), &mut camera, VIEW, Topology::Plane);
        assert_eq!(camera.centre().x, 3);
    }

    #[test]
    fn the_cursor_goes_round_a_torus_with_the_view() {
        let torus = Topology::Wrap(Size::square(1000));
        let cursor = follow(Cell::new(510, 0), &mut Camera::default(), VIEW, torus);
        assert_eq!(cursor, Cell::new(-490, 0));
    }
}
