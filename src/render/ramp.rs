//! Which densities the colours of a distant view stand for.

use crate::engine::DensityMap;

/// At most about so many blocks are sorted for a fit.
const MOST_SAMPLES: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ramp {
    /// The base-2 logarithms of the densities at its two ends.
    pub low: f32,
    pub high: f32,
    /// At 1 the view has no open space in which something could be lost, so the thin end of the ramp
    /// may fade into the background. At 0 all of the ramp stands out.
    pub crowding: f32,
}

impl Default for Ramp {
    fn default() -> Self {
        Self {
            low: -6.0,
            high: -1.0,
            crowding: 0.0,
        }
    }
}

impl Ramp {
    /// The usual density lies at the thin end, unless it is that of fire. None if no cell is alive.
    pub fn fitted(map: &DensityMap) -> Option<Self> {
        const DENSITY_OF_FIRE: f32 = 0.3;
        let densities = sorted_densities(map);
        let last = densities.len().checked_sub(1)?;
        let percentile = |percent: f32| densities[(last as f32 * percent / 100.0) as usize];
        let median = percentile(50.0);
        let least_span = span_of_chance(map.region.level);
        let high = percentile(99.7).max((least_span * median).min(DENSITY_OF_FIRE));
        let low = median.min(high / least_span);
        Some(Self {
            low: low.log2(),
            high: high.log2(),
            crowding: crowding(map),
        })
    }

    /// From 0 at the thin end to 1 at the dense one.
    pub fn place_of(self, density: f32) -> f32 {
        ((density.log2() - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// A share of the way to another ramp.
    pub fn toward(self, other: Self, share: f32) -> Self {
        let between = |from: f32, to: f32| from + (to - from) * share;
        Self {
            low: between(self.low, other.low),
            high: between(self.high, other.high),
            crowding: between(self.crowding, other.crowding),
        }
    }

    /// The largest difference between the two, in halvings of density or in crowding.
    pub fn distance_to(self, other: Self) -> f32 {
        let ends = (self.low - other.low)
            .abs()
            .max((self.high - other.high).abs());
        ends.max((self.crowding - other.crowding).abs())
    }
}

/// How many times its usual density a block of ash can have by chance. A ramp spans at least that, so
/// that ash alone never looks like fire.
fn span_of_chance(level: u32) -> f32 {
    let side = (level as f32).exp2();
    (1.0 + 64.0 / side).max(1.5)
}

/// Of a sample of the blocks that have a live cell.
fn sorted_densities(map: &DensityMap) -> Vec<f32> {
    let cells_in_block = (2.0 * map.region.level as f32).exp2();
    let occupied = || map.counts.iter().filter(|&&count| count > 0.0);
    let stride = occupied().count().div_ceil(MOST_SAMPLES).max(1);
    let sample = occupied().step_by(stride);
    let mut densities: Vec<f32> = sample.map(|count| count / cells_in_block).collect();
    densities.sort_unstable_by(f32::total_cmp);
    densities
}

/// Falls with the number of empty squares that are too large to be chance gaps in ash.
fn crowding(map: &DensityMap) -> f32 {
    const LEAST_SIDE_IN_CELLS: usize = 80;
    const LEAST_SIDE_IN_BLOCKS: usize = 5;
    const SQUARES_OF_OPEN_SPACE: f32 = 3.0;
    let side = LEAST_SIDE_IN_CELLS.unbounded_shr(map.region.level);
    let side = side.max(LEAST_SIDE_IN_BLOCKS);
    let width = map.region.blocks.width() as usize;

    let mut squares = 0;
    let mut empty_squares = 0;
    for stripe in map.counts.chunks_exact(width * side) {
        for left in (0..width / side).map(|column| column * side) {
            let mut counts = stripe.chunks(width).flat_map(|row| &row[left..left + side]);
            squares += 1;
            empty_squares += u32::from(counts.all(|&count| count == 0.0));
        }
    }
    if squares < 16 {
        return 0.0;
    }
    (1.0 - empty_squares as f32 / SQUARES_OF_OPEN_SPACE).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::BlockRect;
    use crate::life::{Cell, Rect};

    /// 100×100 blocks of 32×32 cells.
    fn map_of(count_at: impl Fn(Cell) -> f32) -> DensityMap {
        let blocks = Rect::at(Cell::default(), 100, 100);
        DensityMap {
            region: BlockRect { level: 5, blocks },
            counts: blocks.positions().map(count_at).collect(),
            changes: None,
        }
    }

    #[test]
    fn fire_and_ash_lie_at_opposite_ends() {
        let ramp = Ramp::fitted(&map_of(|block| if block.x < 3 { 250.0 } else { 30.0 })).unwrap();
        assert!(ramp.place_of(30.0 / 1024.0) < 0.25);
        assert_eq!(ramp.place_of(250.0 / 1024.0), 1.0);
        assert_eq!(ramp.crowding, 1.0);
    }

    #[test]
    fn nothing_is_dimmed_while_a_corner_of_the_view_is_open_space() {
        let is_open = |block: Cell| block.x < 25 && block.y < 25;
        let map = map_of(|block| if is_open(block) { 0.0 } else { 30.0 });
        assert_eq!(Ramp::fitted(&map).unwrap().crowding, 0.0);
    }

    #[test]
    fn an_empty_view_has_no_ramp() {
        assert_eq!(Ramp::fitted(&map_of(|_| 0.0)), None);
    }
}
