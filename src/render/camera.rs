//! What part of the board is in view. The centre is a whole cell and a fraction, so the picture is
//! as steady 10^18 cells out as at the origin.

use super::lattice::{HexagonPlace, Lattice};
use crate::engine::BlockRect;
use crate::life::{Cell, Rect, Topology};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// Offsets and sizes on the screen are in points, measured from the middle of the view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// The cell at the middle of the view.
    cell: Cell,
    /// How far into that cell the middle is, across and down, from 0 to 1.
    fraction: [f64; 2],
    /// A cell is 2^zoom points wide.
    zoom: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            cell: Cell::default(),
            fraction: [0.0; 2],
            zoom: 4.0,
        }
    }
}

impl Camera {
    const CLOSEST: f64 = 8.0;
    const FARTHEST: f64 = -54.0;
    /// The share of the view that a fitted rectangle takes.
    const FITTED_SHARE: f64 = 0.94;

    /// The zooms that make sense for a board in a view of this size.
    pub fn zoom_range(topology: Topology, view: DVec2) -> RangeInclusive<f64> {
        /// A board can be shrunk to a quarter of the view.
        const STEPS_PAST_FITTING: f64 = 2.0;
        /// However small the board, its cells can be shrunk to four points.
        const ALWAYS_ALLOWED: f64 = 2.0;
        let Some(size) = topology.size() else {
            return Self::FARTHEST..=Self::CLOSEST;
        };
        let fitting = Self::fitting(size.centred(), view).zoom;
        let farthest = (fitting - STEPS_PAST_FITTING).min(ALWAYS_ALLOWED);
        farthest..=Self::CLOSEST
    }

    /// Shows a rectangle, with a little room round it.
    pub fn fitting(area: Rect, view: DVec2) -> Self {
        let cells = DVec2::new(area.width() as f64, area.height() as f64).max(DVec2::ONE);
        let points = view.max(DVec2::ONE) * Self::FITTED_SHARE;
        let points_per_cell = (points / cells).min_element();
        // The middle of an odd number of cells is the middle of a cell.
        let fraction = [area.width(), area.height()].map(|length| (length % 2) as f64 / 2.0);
        Self {
            cell: area.centre(),
            fraction,
            zoom: Self::allowed(points_per_cell.log2()),
        }
    }

    fn allowed(zoom: f64) -> f64 {
        zoom.clamp(Self::FARTHEST, Self::CLOSEST)
    }

    /// The camera brought into range, for one that was read from a file.
    pub fn mended(self) -> Self {
        let mut camera = Self {
            cell: self.cell,
            fraction: self.fraction.map(|part| part.clamp(0.0, 1.0)),
            zoom: Self::allowed(self.zoom),
        };
        camera.centre_on(DVec2::ZERO);
        camera
    }

    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    pub fn points_per_cell(&self) -> f64 {
        self.zoom.exp2()
    }

    pub fn centre(&self) -> Cell {
        self.cell
    }

    /// Puts the middle of a cell in the middle of the view.
    pub fn look_at(&mut self, cell: Cell) {
        self.cell = nearest_in(Rect::EVERYWHERE, cell);
        self.fraction = [0.5; 2];
    }

    /// The cell at an offset, and how far into it that is.
    pub fn locate(&self, offset: DVec2) -> (Cell, DVec2) {
        let cells = DVec2::from(self.fraction) + offset / self.points_per_cell();
        let whole = cells.floor();
        let cell = self.cell.offset(whole.x as i64, whole.y as i64);
        (nearest_in(Rect::EVERYWHERE, cell), cells - whole)
    }

    pub fn cell_at(&self, offset: DVec2) -> Cell {
        let (cell, _) = self.locate(offset);
        cell
    }

    /// As `cell_at`, for the cell that is drawn there.
    pub fn cell_drawn_at(&self, offset: DVec2, lattice: Lattice) -> Cell {
        let (cell, fraction) = self.locate(offset);
        if lattice == Lattice::Squares {
            return cell;
        }
        let step = HexagonPlace::of(fraction.into()).step;
        nearest_in(Rect::EVERYWHERE, cell.offset(step.x, step.y))
    }

    /// Where a cell's top-left corner is.
    pub fn offset_of(&self, cell: Cell) -> DVec2 {
        let cells = DVec2::new(
            cell.x.saturating_sub(self.cell.x) as f64,
            cell.y.saturating_sub(self.cell.y) as f64,
        );
        (cells - DVec2::from(self.fraction)) * self.points_per_cell()
    }

    /// Moves the board across the screen.
    pub fn pan(&mut self, by: DVec2) {
        if by.is_finite() {
            self.centre_on(-by);
        }
    }

    /// Leaves the cell within the coordinate range, and the fraction within the cell.
    fn centre_on(&mut self, offset: DVec2) {
        let (cell, fraction) = self.locate(offset);
        self.cell = cell;
        self.fraction = fraction.into();
    }

    /// Zooms, holding the point at `offset` still.
    pub fn zoom_about(&mut self, offset: DVec2, zoom: f64) {
        if zoom.is_finite() {
            self.pan(-offset);
            self.zoom = Self::allowed(zoom);
            self.pan(offset);
        }
    }

    /// Keeps the board in sight: a wall stops the view, and a torus brings it round.
    pub fn keep_on(&mut self, topology: Topology, view: DVec2) {
        // While the copies are dimmed, a jump by the board's size would show.
        let may_jump = self.copy_dimming(topology, view) == 0.0;
        self.cell = match topology.locate(self.cell) {
            Some(same_cell) if may_jump => same_cell,
            Some(_) | None => nearest_in(topology.area(), self.cell),
        };
    }

    /// How much the copies round a torus are dimmed, from 0 to 1: fully when the whole board is in
    /// view, and not at all from twice as close.
    pub fn copy_dimming(&self, topology: Topology, view: DVec2) -> f64 {
        let fitting = Self::fitting(topology.area(), view).zoom;
        (fitting + 1.0 - self.zoom).clamp(0.0, 1.0)
    }

    /// The cells that are at least partly in a view of this size.
    pub fn visible(&self, view: DVec2) -> Rect {
        let first = self.cell_at(-view / 2.0);
        let last = self.cell_at(view / 2.0);
        Rect {
            left: first.x,
            top: first.y,
            right: last.x + 1,
            bottom: last.y + 1,
        }
    }

    /// The finest level whose blocks are at least a pixel wide, so that a pixel covers at most 2×2.
    pub fn level(&self, pixels_per_point: f64) -> u32 {
        /// Keeps a rounding error from choosing the next level.
        const TOLERANCE: f64 = 1e-6;
        let log_cells_per_pixel = -self.zoom - pixels_per_point.log2();
        let level = (log_cells_per_pixel - TOLERANCE).ceil().max(0.0) as u32;
        level.min(BlockRect::HIGHEST_LEVEL)
    }
}

fn nearest_in(area: Rect, cell: Cell) -> Cell {
    Cell::new(
        cell.x.clamp(area.left, area.right - 1),
        cell.y.clamp(area.top, area.bottom - 1),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Size;
    use glam::dvec2;

    const VIEW: DVec2 = dvec2(800.0, 600.0);

    fn looking_at(x: i64, y: i64, zoom: f64) -> Camera {
        let mut camera = Camera {
            zoom,
            ..Camera::default()
        };
        camera.look_at(Cell::new(x, y));
        camera
    }

    #[test]
    fn a_pan_by_one_point_is_exact_far_from_the_origin() {
        let far = 10i64.pow(18);
        let mut camera = looking_at(far, -far, 4.0);
        camera.pan(dvec2(1.0, 0.0));
        assert_eq!(camera.offset_of(Cell::new(far, -far)), dvec2(-7.0, -8.0));
    }

    #[test]
    fn zooming_holds_the_point_under_the_pointer_still() {
        let pointer = dvec2(120.0, -72.0);
        let mut camera = looking_at(5, 5, 4.0);
        let before = camera.locate(pointer);
        camera.zoom_about(pointer, -2.0);
        assert_eq!(camera.zoom(), -2.0);
        assert_eq!(camera.locate(pointer), before);
    }

    #[test]
    fn a_fitted_rectangle_is_all_in_view_and_nearly_fills_it() {
        let area = Rect::at(Cell::new(-70, 900), 1001, 30);
        let visible = Camera::fitting(area, VIEW).visible(VIEW);
        assert!(visible.covers(area), "{visible:?}");
        assert!(visible.width() < 1100, "{visible:?}");
    }

    #[test]
    fn a_wall_stops_the_view_and_a_torus_brings_it_round() {
        let centre_on = |topology, zoom| {
            let mut camera = looking_at(510, 0, zoom);
            camera.keep_on(topology, VIEW);
            camera.centre().x
        };
        let size = Size::square(1000);
        assert_eq!(centre_on(Topology::Dead(size), 4.0), 499);
        assert_eq!(centre_on(Topology::Wrap(size), 4.0), -490);
        // With the whole torus in view its copies are dimmed, so it does not jump.
        assert_eq!(centre_on(Topology::Wrap(size), -1.0), 499);
    }

    #[test]
    fn the_level_has_blocks_of_at_least_a_pixel() {
        let level = |zoom, pixels_per_point| looking_at(0, 0, zoom).level(pixels_per_point);
        assert_eq!(level(0.0, 1.0), 0);
        assert_eq!(level(-0.1, 1.0), 1);
        assert_eq!(level(-3.0, 1.0), 3);
        assert_eq!(level(-3.0, 2.0), 2);
    }

    #[test]
    fn a_move_that_is_not_a_number_is_ignored() {
        let mut camera = Camera::default();
        camera.pan(dvec2(f64::NAN, 0.0));
        camera.zoom_about(DVec2::ZERO, f64::INFINITY);
        assert_eq!(camera, Camera::default());
    }

    #[test]
    fn a_camera_from_a_file_is_brought_into_range() {
        let wild = Camera {
            cell: Cell::new(i64::MAX, 0),
            fraction: [-3.0, 7.0],
            zoom: 1e9,
        };
        let mended = wild.mended();
        assert_eq!(mended.centre(), Cell::new((1 << 62) - 1, 1));
        assert_eq!(mended.points_per_cell(), 256.0);
    }
}
