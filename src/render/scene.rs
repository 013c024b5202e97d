//! A board as it is to be drawn, and the uniform that tells the shader so.

use super::blur::BLUR_LEVEL;
use super::camera::Camera;
use super::lattice::Lattice;
use super::palette::{Colour, HEAVY_LINE_SPACING, Palette, mix};
use super::ramp::Ramp;
use super::state_colours::StateColours;
use crate::engine::{BlockRect, View};
use crate::life::{Cell, MOST_STATES, Rect, Rule, Topology};
use glam::{DVec2, I64Vec2, UVec2};
use std::sync::Arc;

/// The grid fades in between these widths of a cell, in points.
const GRID_APPEARS: f64 = 5.0;
const GRID_IS_FULL: f64 = 12.0;
/// How far the copies round a torus fade at the most.
const FULL_COPY_DIMMING: f32 = 0.62;

/// From 0 for no grid to 1.
pub fn grid_strength(camera: &Camera) -> f64 {
    let progress = (camera.points_per_cell() - GRID_APPEARS) / (GRID_IS_FULL - GRID_APPEARS);
    progress.clamp(0.0, 1.0)
}

/// One board to draw.
#[derive(Clone)]
pub struct Scene {
    pub view: View,
    /// For each cell of a view of blocks, its glow or its mark, as in `History`.
    pub glows: Option<Arc<[f32]>>,
    pub ramp: Ramp,
    pub rule: Rule,
    pub topology: Topology,
    pub camera: Camera,
    pub palette: Palette,
    pub shows_grid: bool,
    /// The copies round a torus fade when the whole board is in view.
    pub dims_copies: bool,
    /// The part of the target to fill, in pixels.
    pub corner: UVec2,
    pub size: UVec2,
    pub pixels_per_point: f64,
}

/// What a buffer of block counts holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Counted {
    pub blocks: BlockRect,
    /// The index of the first block's count.
    pub start: u32,
    pub second_layer: Option<SecondLayer>,
}

/// What follows the counts of live cells, with a number for each block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SecondLayer {
    Changes,
    Glows,
    Live,
    States,
}

impl Counted {
    /// Live cells alone, from the start of the buffer.
    pub fn live(blocks: BlockRect) -> Self {
        Self {
            blocks,
            start: 0,
            second_layer: None,
        }
    }

    /// No block at all, so that every count reads as zero.
    pub fn nothing(level: u32) -> Self {
        let blocks = Rect::at(Cell::default(), 0, 0);
        Self::live(BlockRect { level, blocks })
    }

    /// The blocks along one side of a square of the blur.
    fn blur_side(self) -> i64 {
        1 << BLUR_LEVEL.saturating_sub(self.blocks.level)
    }

    /// The squares line up with the board and not with the view, so that a pan changes no colour.
    fn blur_phase(self) -> I64Vec2 {
        vector(self.blocks.blocks.corner()) & (self.blur_side() - 1)
    }

    /// The size of the blur's texture, in squares.
    pub fn blur_size(self) -> UVec2 {
        let blocks = size_of_rect(self.blocks.blocks) + self.blur_phase();
        ((blocks - 1) / self.blur_side() + 1).as_uvec2()
    }
}

impl Scene {
    /// The size of the view in points.
    fn points(&self) -> DVec2 {
        self.size.as_dvec2() / self.pixels_per_point
    }

    /// The level of the blocks that the camera asks for.
    pub(super) fn level(&self) -> u32 {
        self.camera.level(self.pixels_per_point)
    }

    pub(super) fn lattice(&self) -> Lattice {
        Lattice::of(
            self.rule,
            self.camera.points_per_cell() * self.pixels_per_point,
        )
    }

    /// None if the board is out of sight.
    pub(super) fn blocks_in_view(&self) -> Option<BlockRect> {
        let visible = self.camera.visible(self.points());
        BlockRect::over(self.topology, visible, self.level())
    }

    /// The uniform that draws this scene from blocks of the level of `counted`.
    ///
    /// The shader has only 32 bits, and the view may be 10^18 cells out. So every large number is
    /// subtracted here, in 64-bit integers. The view's top-left corner becomes a whole block,
    /// `base`, and a fraction of it, and the shader adds to that fraction only a screenful of
    /// pixels. On a torus that corner is first brought round on to the board, so the shader wraps
    /// only forward. Blocks are numbered from the corner of a bounded board, which always fits an
    /// `i32`; on the plane they are numbered from the first counted block, which is near the view.
    pub(super) fn frame(&self, counted: Counted) -> FrameUniform {
        let BlockRect { level, blocks } = counted.blocks;
        let block_cells = f64::from(level).exp2();
        let in_blocks = |cells: DVec2| (cells / block_cells).as_vec2().to_array();
        let pixels_per_cell = self.camera.points_per_cell() * self.pixels_per_point;

        let (corner_cell, fraction) = self.top_left_from_anchor();
        let base = corner_cell >> level;
        let base_cell = base << level;

        let board_area = self.topology.area();
        let board_cells = size_of_rect(board_area);
        let (block_zero, board_blocks) = match self.topology {
            Topology::Plane | Topology::Tube(_) => (vector(blocks.corner()), I64Vec2::MAX),
            Topology::Wrap(_) | Topology::Dead(_) | Topology::Surface(_) => {
                (I64Vec2::ZERO, ((board_cells - 1) >> level) + 1)
            }
        };

        let palette = &self.palette.under(self.rule);
        let states = StateColours::new(self.rule, &self.palette);
        let mut state_colours = [[0; 4]; MOST_STATES as usize];
        for (packed, &[red, green, blue]) in state_colours.iter_mut().zip(&states.of_state) {
            *packed = [red, green, blue, u8::MAX];
        }
        let live_colour = match counted.second_layer {
            Some(SecondLayer::Changes) => palette.still(),
            Some(SecondLayer::Live) => states.live,
            Some(SecondLayer::Glows | SecondLayer::States) | None => palette.live,
        };
        // The ramp's colours fade in past a cell a pixel, so that none jumps there.
        let cells_per_pixel = pixels_per_cell.recip();
        let faded_in = |colour| mix(palette.live, colour, cells_per_pixel.log2() as f32);
        let densities = palette.heat.map(faded_in);
        let cell_zero = block_zero + vector(BlockRect::anchor(self.topology));
        FrameUniform {
            base: narrowed(base - block_zero),
            offset_in_base: in_blocks((corner_cell - base_cell).as_dvec2() + fraction),
            to_board_end: in_blocks(board_cells.saturating_sub(base_cell).as_dvec2()),
            board_size: in_blocks(board_cells.as_dvec2()),
            board_blocks: narrowed(board_blocks),
            last_block: narrowed(board_blocks - 1),
            last_block_size: in_blocks(board_cells.as_dvec2()).map(size_of_last_block),
            counted_corner: narrowed(vector(blocks.corner()) - block_zero),
            counted_size: narrowed(size_of_rect(blocks)),
            view_corner: self.corner.as_vec2().to_array(),
            board_top_left: self.pixel_of(board_area.corner()),
            board_bottom_right: self.pixel_of(Cell::new(board_area.right, board_area.bottom)),
            grid_phase: narrowed(cell_zero.rem_euclid(I64Vec2::splat(HEAVY_LINE_SPACING))),
            blur_side: narrowed(I64Vec2::splat(counted.blur_side())),
            blur_phase: narrowed(counted.blur_phase()),
            blocks_per_pixel: (pixels_per_cell * block_cells).recip() as f32,
            density_per_cell: (block_cells * block_cells).recip() as f32,
            ramp_low: self.ramp.low,
            ramp_span: self.ramp.high - self.ramp.low,
            crowding: self.ramp.seen_from(cells_per_pixel).crowding,
            grid_strength: self.grid_strength(level),
            copy_dimming: self.copy_dimming(),
            pixels_per_block: ((pixels_per_cell * block_cells).recip() as f32).recip(),
            counts_start: counted.start as i32,
            second_layer_start: counted.blocks.block_count() as i32,
            dead_colour: rgba(palette.dead),
            live_colour: rgba(live_colour),
            age_colours: palette.ages.map(rgba),
            trail_colour: rgba(palette.trail),
            envelope_colour: rgba(palette.envelope()),
            outcome_colour: rgba(palette.outcome()),
            lost_colour: rgba(palette.lost),
            density_colours: densities.map(rgba),
            grid_colour: rgba(palette.grid()),
            heavy_grid_colour: rgba(palette.heavy_grid()),
            edge_colour: rgba(palette.edge),
            outside_colour: rgba(palette.outside()),
            changing_colour: rgba(palette.changing),
            other_states_colour: rgba(states.others),
            state_colours,
        }
    }

    /// The cell at the view's top-left corner, counted from the corner of block (0, 0), and how far
    /// into that cell the view starts.
    fn top_left_from_anchor(&self) -> (I64Vec2, DVec2) {
        let (cell, fraction) = self.camera.locate(-self.points() / 2.0);
        // Beyond a wall it stays where it is.
        let cell = self.topology.locate(cell).unwrap_or(cell);
        let anchor = BlockRect::anchor(self.topology);
        (vector(cell.offset(-anchor.x, -anchor.y)), fraction)
    }

    /// Where on the target a cell's top-left corner is.
    fn pixel_of(&self, cell: Cell) -> [f32; 2] {
        let centre = self.corner.as_dvec2() + self.size.as_dvec2() / 2.0;
        let pixel = centre + self.camera.offset_of(cell) * self.pixels_per_point;
        pixel.as_vec2().to_array()
    }

    fn grid_strength(&self, level: u32) -> f32 {
        if !self.shows_grid || level > 0 {
            return 0.0;
        }
        grid_strength(&self.camera) as f32
    }

    fn copy_dimming(&self) -> f32 {
        match self.topology {
            Topology::Wrap(_) if self.dims_copies => {
                FULL_COPY_DIMMING * self.camera.copy_dimming(self.topology, self.points()) as f32
            }
            Topology::Wrap(_)
            | Topology::Dead(_)
            | Topology::Plane
            | Topology::Surface(_)
            | Topology::Tube(_) => 0.0,
        }
    }
}

fn vector(cell: Cell) -> I64Vec2 {
    I64Vec2::new(cell.x, cell.y)
}

fn size_of_rect(rect: Rect) -> I64Vec2 {
    I64Vec2::new(rect.width(), rect.height())
}

/// The lower bound leaves the shader room to subtract one such number from another.
fn narrowed(blocks: I64Vec2) -> [i32; 2] {
    const LOWEST: i64 = -(1 << 30);
    let narrow = |value: i64| value.clamp(LOWEST, i32::MAX.into()) as i32;
    blocks.to_array().map(narrow)
}

fn rgba([red, green, blue]: Colour) -> [f32; 4] {
    [red, green, blue, u8::MAX].map(|channel| f32::from(channel) / 255.0)
}

/// Mirrors `Frame` in shaders/board.wgsl, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct FrameUniform {
    base: [i32; 2],
    offset_in_base: [f32; 2],
    to_board_end: [f32; 2],
    board_size: [f32; 2],
    board_blocks: [i32; 2],
    last_block: [i32; 2],
    last_block_size: [f32; 2],
    counted_corner: [i32; 2],
    counted_size: [i32; 2],
    view_corner: [f32; 2],
    board_top_left: [f32; 2],
    board_bottom_right: [f32; 2],
    grid_phase: [i32; 2],
    blur_side: [i32; 2],
    blur_phase: [i32; 2],
    blocks_per_pixel: f32,
    density_per_cell: f32,
    ramp_low: f32,
    ramp_span: f32,
    crowding: f32,
    grid_strength: f32,
    copy_dimming: f32,
    pixels_per_block: f32,
    counts_start: i32,
    second_layer_start: i32,
    dead_colour: [f32; 4],
    live_colour: [f32; 4],
    age_colours: [[f32; 4]; 4],
    trail_colour: [f32; 4],
    envelope_colour: [f32; 4],
    outcome_colour: [f32; 4],
    lost_colour: [f32; 4],
    density_colours: [[f32; 4]; 4],
    grid_colour: [f32; 4],
    heavy_grid_colour: [f32; 4],
    edge_colour: [f32; 4],
    outside_colour: [f32; 4],
    changing_colour: [f32; 4],
    other_states_colour: [f32; 4],
    state_colours: [[u8; 4]; MOST_STATES as usize],
}

/// From above 0 to 1, for a side of so many blocks.
fn size_of_last_block(blocks: f32) -> f32 {
    match blocks.fract() {
        0.0 => 1.0,
        part => part,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;
    use crate::life::Size;

    /// A view of 160×160 pixels, with the middle of a cell at its centre.
    fn frame(topology: Topology, centre: Cell, zoom: f64) -> FrameUniform {
        let mut camera = Camera::default();
        camera.zoom_about(DVec2::ZERO, zoom);
        camera.look_at(centre);
        let scene = Scene {
            rule: Rule::LIFE,
            view: View::Empty,
            topology,
            camera,
            palette: crate::render::Theme::Midnight.palette(),
            glows: None,
            ramp: Ramp::default(),
            dims_copies: true,
            shows_grid: true,
            corner: UVec2::ZERO,
            size: UVec2::splat(160),
            pixels_per_point: 1.0,
        };
        scene.frame(Counted::live(scene.blocks_in_view().unwrap()))
    }

    #[test]
    fn a_view_far_out_on_the_plane_has_the_numbers_of_one_at_the_origin() {
        let far = 10i64.pow(18);
        for centre in [Cell::new(0, 0), Cell::new(far, -far)] {
            let frame = frame(Topology::Plane, centre, 4.0);
            assert_eq!(frame.base, [0, 0]);
            assert_eq!(frame.offset_in_base, [0.5, 0.5]);
            assert_eq!(frame.counted_size, [11, 11]);
        }
    }

    #[test]
    fn a_view_past_the_corner_comes_round_on_a_torus_but_not_at_a_wall() {
        let size = Size::square(100);
        let corner = Cell::new(-50, -50);
        let on_torus = frame(Topology::Wrap(size), corner, 4.0);
        assert_eq!(on_torus.base, [95, 95]);
        assert_eq!(on_torus.to_board_end, [5.0, 5.0]);
        assert_eq!(frame(Topology::Dead(size), corner, 4.0).base, [-5, -5]);
    }

    #[test]
    fn from_afar_the_last_block_of_a_board_may_be_cut_short() {
        let frame = frame(Topology::Dead(Size::square(100)), Cell::new(0, 0), -3.0);
        assert_eq!(frame.board_size, [12.5, 12.5]);
        assert_eq!(frame.board_blocks, [13, 13]);
        assert_eq!(frame.last_block_size, [0.5, 0.5]);
        assert_eq!(frame.density_per_cell, 1.0 / 64.0);
        assert_eq!(frame.grid_strength, 0.0);
    }

    #[test]
    fn the_frame_uniform_mirrors_the_shader() {
        assert_mirrors!(
            &crate::render::board_pipelines::Geometry::PLAIN.source(true),
            "Frame",
            FrameUniform {
                base,
                offset_in_base,
                to_board_end,
                board_size,
                board_blocks,
                last_block,
                last_block_size,
                counted_corner,
                counted_size,
                view_corner,
                board_top_left,
                board_bottom_right,
                grid_phase,
                blur_side,
                blur_phase,
                blocks_per_pixel,
                density_per_cell,
                ramp_low,
                ramp_span,
                crowding,
                grid_strength,
                copy_dimming,
                pixels_per_block,
                counts_start,
                second_layer_start,
                dead_colour,
                live_colour,
                age_colours,
                trail_colour,
                envelope_colour,
                outcome_colour,
                lost_colour,
                density_colours,
                grid_colour,
                heavy_grid_colour,
                edge_colour,
                outside_colour,
                changing_colour,
                other_states_colour,
                state_colours,
            }
        );
    }
}
