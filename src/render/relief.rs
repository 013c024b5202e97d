//! From afar, a field of soup or of gliders has one density all over, and would be one flat colour.
//! *Relief* shows its grain: where four pixels in a square all have cells, the one with the fewest is
//! dimmed the most. Whatever stands alone keeps all its light.

/// The share of its light that the dimmest pixel loses. shaders/board.wgsl has the same two.
pub const DEEPEST_RELIEF: f32 = 0.45;
const ROUNDING_ERROR: f32 = 1e-5;

/// Gives the depth of each pixel of a picture, as they come in reading order.
pub struct Relief {
    /// Of the row above, as far as the present row has not replaced it.
    counts: Vec<f32>,
    above_left: f32,
}

impl Relief {
    pub fn new(width: u32) -> Self {
        Self {
            counts: vec![0.0; width as usize],
            above_left: 0.0,
        }
    }

    /// From 0 for a pixel that keeps its light to 1 for the dimmest.
    #[inline]
    pub fn depth_at(&mut self, x: usize, count: f32) -> f32 {
        let above = std::mem::replace(&mut self.counts[x], count);
        let above_left = std::mem::replace(&mut self.above_left, above);
        let left = x.checked_sub(1).map_or(0.0, |left| self.counts[left]);
        depth_of(count, [left, above, above_left])
    }
}

#[inline]
fn depth_of(count: f32, others: [f32; 3]) -> f32 {
    let fewest = others.into_iter().fold(count, f32::min);
    let most = others.into_iter().fold(count, f32::max);
    let is_uneven_field = fewest > 0.0 && most - fewest > ROUNDING_ERROR * most;
    if is_uneven_field {
        (most - count) / (most - fewest)
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_uneven_field_is_dimmed() {
        assert_eq!(depth_of(100.0, [102.0, 101.0, 102.0]), 1.0);
        assert_eq!(depth_of(100.0, [100.0; 3]), 0.0);
        assert_eq!(depth_of(1.0, [4.0, 0.0, 0.0]), 0.0);
    }
}
