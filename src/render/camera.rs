//! What part of the board is in view. The centre is a whole cell and a fraction, so the picture is
//! as steady 10^18 cells out as at the origin.

use crate::engine::BlockRect;
use crate::life::{Cell, Rect, Topology};
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// Offsets and sizes on the screen are in points, measured from the middle of the view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    cell: Cell,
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

    /// The zoom levels that make sense for a board in a view of this size.
    pub fn zoom_range(topology: Topology, view: DVec2) -> (f64, f64) {
        let farthest = topology.size().map_or(Self::FARTHEST, |size| {
            (Self::fitting(size.centred(), view).zoom - 2.0).min(2.0)
        });
        (farthest, Self::CLOSEST)
    }

    /// Shows a rectangle, with a little room round it.
    pub fn fitting(area: Rect, view: DVec2) -> Self {
        let size = DVec2::new(area.width() as f64, area.height() as f64).max(DVec2::ONE);
        let zoom = (view.max(DVec2::ONE) * 0.94 / size)
            .min_element()
            .log2()
            .clamp(Self::FARTHEST, Self::CLOSEST);
        Self {
            cell: area.centre(),
            fraction: [
                (area.width() % 2) as f64 / 2.0,
                (area.height() % 2) as f64 / 2.0,
            ],
            zoom,
        }
    }

    /// The camera brought into range, for one that was read from a file.
    pub fn mended(self) -> Self {
        let mut camera = Self {
            zoom: self.zoom.clamp(Self::FARTHEST, Self::CLOSEST),
            fraction: self.fraction.map(|part| part.clamp(0.0, 1.0)),
            ..self
        };
        camera.pan(DVec2::ZERO);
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

    pub fn look_at(&mut self, cell: Cell) {
        (self.cell, self.fraction) = (cell, [0.5; 2]);
        self.pan(DVec2::ZERO);
    }

    /// The cell at an offset, and how far into it that is.
    pub fn locate(&self, offset: DVec2) -> (Cell, DVec2) {
        let cells = DVec2::from(self.fraction) + offset / self.points_per_cell();
        let cell = self
            .cell
            .offset(cells.x.floor() as i64, cells.y.floor() as i64);
        let range = Rect::EVERYWHERE;
        (
            Cell::new(
                cell.x.clamp(range.left, range.right - 1),
                cell.y.clamp(range.top, range.bottom - 1),
            ),
            cells - cells.floor(),
        )
    }

    pub fn cell_at(&self, offset: DVec2) -> Cell {
        self.locate(offset).0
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
            let (cell, fraction) = self.locate(-by);
            (self.cell, self.fraction) = (cell, fraction.into());
        }
    }

    /// Zooms, holding the point at `offset` still.
    pub fn zoom_about(&mut self, offset: DVec2, zoom: f64) {
        if zoom.is_finite() {
            self.pan(-offset);
            self.zoom = zoom.clamp(Self::FARTHEST, Self::CLOSEST);
            self.pan(offset);
        }
    }

    /// Keeps the board in sight: a wall stops the view, and a torus brings it round.
    pub fn keep_on(&mut self, topology: Topology, view: DVec2) {
        let area = topology.area();
        let nearest = Cell::new(
            self.cell.x.clamp(area.left, area.right - 1),
            self.cell.y.clamp(area.top, area.bottom - 1),
        );
        self.cell = match topology.locate(self.cell) {
            // While the copies are dimmed, a jump by one lap would show.
            Some(same) if self.copy_dimming(topology, view) == 0.0 => same,
            _ => nearest,
        };
    }

    /// How much the copies round a torus are dimmed, from 0 to 1: fully when the whole board is in view.
    pub fn copy_dimming(&self, topology: Topology, view: DVec2) -> f64 {
        (Self::fitting(topology.area(), view).zoom + 1.0 - self.zoom).clamp(0.0, 1.0)
    }

    pub fn visible(&self, view: DVec2) -> Rect {
        let (first, last) = (self.cell_at(-view / 2.0), self.cell_at(view / 2.0));
        Rect {
            left: first.x,
            top: first.y,
            right: last.x + 1,
            bottom: last.y + 1,
        }
    }

    /// The finest level whose blocks are at least a pixel wide, so that a pixel covers at most 2×2.
    pub fn level(&self, pixels_per_point: f64) -> u32 {
        ((-self.zoom - pixels_per_point.log2() - 1e-6)
            .ceil()
            .max(0.0) as u32)
            .min(BlockRect::HIGHEST_LEVEL)
    }
}
