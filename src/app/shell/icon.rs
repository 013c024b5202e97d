//! The window's icon.

use crate::app::look::colour;
use crate::render::Theme;
use egui::{Vec2, vec2};

/// A glider, as RGBA with `side` pixels each way.
pub fn icon(side: usize) -> Vec<u8> {
    const GLIDER: [Vec2; 5] = [
        vec2(0.0, -1.0),
        vec2(1.0, 0.0),
        vec2(-1.0, 1.0),
        vec2(0.0, 1.0),
        vec2(1.0, 1.0),
    ];
    /// The glider's three cells, and half a cell of margin on each side.
    const SIDE_IN_CELLS: f32 = 4.0;
    /// Less than half, to leave a gap between cells.
    const HALF_CELL: f32 = 0.45;

    let from_middle = |pixel: usize| ((pixel as f32 + 0.5) / side as f32 - 0.5) * SIDE_IN_CELLS;
    let mut bytes = Vec::new();
    for y in 0..side {
        for x in 0..side {
            let position = vec2(from_middle(x), from_middle(y));
            let is_inside = |&centre: &Vec2| (position - centre).abs().max_elem() < HALF_CELL;
            let shade = if GLIDER.iter().any(is_inside) {
                Theme::Midnight.palette().live
            } else {
                Theme::Midnight.palette().dead
            };
            bytes.extend(colour(shade).to_array());
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_icon_is_a_glider() {
        // At two pixels a cell, the cells' first pixels are 1, 3 and 5.
        let icon = icon(8);
        let is_live =
            |x: usize, y: usize| icon[(y * 8 + x) * 4..][..3] == Theme::Midnight.palette().live;
        let rows = [1, 3, 5].map(|y| [1, 3, 5].map(|x| u8::from(is_live(x, y))));
        assert_eq!(rows, [[0, 1, 0], [0, 0, 1], [1, 1, 1]]);
    }
}
