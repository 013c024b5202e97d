//! A board as it is to be drawn, and the numbers that tell the shader so.

use super::palette::{Colour, distance};
use super::{Camera, Palette};
use crate::engine::{BlockRect, View};
use crate::life::{Cell, Edges, Topology};
use glam::{DVec2, UVec2};

/// One board to draw.
#[derive(Clone)]
pub struct Scene {
    pub view: View,
    pub topology: Topology,
    pub camera: Camera,
    pub palette: Palette,
    pub shows_grid: bool,
    /// The part of the target to fill, in pixels.
    pub corner: UVec2,
    pub size: UVec2,
    pub pixels_per_point: f64,
}

/// Mirrors `Frame` in shaders/board.wgsl.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Frame {
    base: [i32; 2],
    start: [f32; 2],
    corner: [f32; 2],
    end: [f32; 2],
    size: [f32; 2],
    blocks: [i32; 2],
    window_start: [i32; 2],
    window_size: [i32; 2],
    home: [f32; 4],
    blocks_per_pixel: f32,
    per_cell: f32,
    distance: f32,
    grid_strength: f32,
    copy_dimming: f32,
    edges: u32,
    counts_start: i32,
    changes_start: i32,
    colours: [[f32; 4]; 6],
}

impl Scene {
    pub(super) fn points(&self) -> DVec2 {
        self.size.as_dvec2() / self.pixels_per_point
    }

    pub(super) fn frame(&self, window: BlockRect, counts_start: u32, with_activity: bool) -> Frame {
        let Self {
            topology,
            camera,
            palette,
            ..
        } = *self;
        let (level, anchor, area) = (window.level, BlockRect::anchor(topology), topology.area());
        let (block, cell_pixels) = (
            f64::from(level).exp2(),
            camera.points_per_cell() * self.pixels_per_point,
        );
        let (first, fraction) = camera.locate(-self.points() / 2.0);
        let first = topology
            .locate(first)
            .unwrap_or(first)
            .offset(-anchor.x, -anchor.y);
        let pair = |cell: Cell| [cell.x, cell.y];
        let small = |value: i64| value.clamp(-(1 << 30), i32::MAX.into()) as i32;
        let (base, board) = (
            pair(first).map(|at| at >> level),
            [area.width(), area.height()],
        );
        // On the plane only the window gives small numbers to count from.
        let zero = if topology == Topology::Plane {
            pair(window.blocks.corner())
        } else {
            [0; 2]
        };
        let on_screen = |cell: Cell| {
            (self.corner.as_dvec2()
                + self.size.as_dvec2() / 2.0
                + camera.offset_of(cell) * self.pixels_per_point)
                .as_vec2()
        };
        let colour = |[red, green, blue]: Colour| {
            [red, green, blue, 255].map(|channel| f32::from(channel) / 255.0)
        };
        Frame {
            base: [0, 1].map(|axis| small(base[axis] - zero[axis])),
            start: [0, 1].map(|axis| {
                (((pair(first)[axis] - (base[axis] << level)) as f64 + fraction[axis]) / block)
                    as f32
            }),
            corner: self.corner.as_vec2().into(),
            end: [0, 1].map(|axis| {
                (board[axis].saturating_sub(base[axis] << level) as f64 / block) as f32
            }),
            size: board.map(|cells| (cells as f64 / block) as f32),
            blocks: board.map(|cells| {
                if topology == Topology::Plane {
                    i32::MAX
                } else {
                    small(((cells - 1) >> level) + 1)
                }
            }),
            window_start: [0, 1].map(|axis| small(pair(window.blocks.corner())[axis] - zero[axis])),
            window_size: [window.blocks.width(), window.blocks.height()].map(small),
            home: bytemuck::cast(
                [area.corner(), Cell::new(area.right, area.bottom)]
                    .map(|cell| on_screen(cell).to_array()),
            ),
            blocks_per_pixel: (cell_pixels * block).recip() as f32,
            per_cell: (block * block).recip() as f32,
            distance: distance(cell_pixels.recip()),
            grid_strength: if self.shows_grid && level == 0 {
                ((camera.points_per_cell() - 5.0) / 7.0).clamp(0.0, 1.0) as f32
            } else {
                0.0
            },
            copy_dimming: if topology.wraps() {
                0.62 * camera.copy_dimming(topology, self.points()) as f32
            } else {
                0.0
            },
            edges: match topology.edges() {
                Edges::None => 0,
                Edges::Dead => 1,
                Edges::Wrap => 2,
            },
            counts_start: counts_start as i32,
            changes_start: if with_activity {
                window.block_count() as i32
            } else {
                0
            },
            colours: [
                palette.dead,
                if with_activity {
                    palette.still
                } else {
                    palette.live
                },
                palette.grid,
                palette.edge,
                palette.outside,
                palette.changing,
            ]
            .map(colour),
        }
    }
}
