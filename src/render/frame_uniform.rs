//! The uniform of the board pass.

use crate::life::Topology;

/// Mirrors `Frame` in shaders/board.wgsl, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct FrameUniform {
    pub base: [i32; 2],
    pub offset_in_base: [f32; 2],
    pub to_board_end: [f32; 2],
    pub board_size: [f32; 2],
    pub board_blocks: [i32; 2],
    pub counted_corner: [i32; 2],
    pub counted_size: [i32; 2],
    pub view_corner: [f32; 2],
    pub board_top_left: [f32; 2],
    pub board_bottom_right: [f32; 2],
    pub grid_phase: [i32; 2],
    pub blur_side: [i32; 2],
    pub blur_phase: [i32; 2],
    pub blocks_per_pixel: f32,
    pub density_per_cell: f32,
    pub ramp_low: f32,
    pub ramp_span: f32,
    pub crowding: f32,
    pub grid_strength: f32,
    pub copy_dimming: f32,
    pub edges: u32,
    pub counts_start: i32,
    pub second_layer_start: i32,
    pub dead_colour: [f32; 4],
    pub live_colour: [f32; 4],
    pub young_colour: [f32; 4],
    pub newborn_colour: [f32; 4],
    pub trail_colour: [f32; 4],
    pub envelope_colour: [f32; 4],
    pub outcome_colour: [f32; 4],
    pub lost_colour: [f32; 4],
    pub density_colours: [[f32; 4]; 4],
    pub grid_colour: [f32; 4],
    pub heavy_grid_colour: [f32; 4],
    pub edge_colour: [f32; 4],
    pub outside_colour: [f32; 4],
    pub changing_colour: [f32; 4],
}

/// As the `EDGES` constants in shaders/board.wgsl.
pub fn edges_number(topology: Topology) -> u32 {
    match topology {
        Topology::Plane | Topology::Tube(_) => 0,
        Topology::Dead(_) | Topology::Surface(_) => 1,
        Topology::Wrap(_) => 2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;

    #[test]
    fn the_frame_uniform_mirrors_the_shader() {
        assert_mirrors!(
            concat!(shader!("layout"), shader!("board")),
            "Frame",
            FrameUniform {
                base,
                offset_in_base,
                to_board_end,
                board_size,
                board_blocks,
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
                edges,
                counts_start,
                second_layer_start,
                dead_colour,
                live_colour,
                young_colour,
                newborn_colour,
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
            }
        );
    }
}
