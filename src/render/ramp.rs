//! Which densities the colours of a distant view stand for. The ramp's *thin* end is the lowest
//! density, for settled ash, and its *dense* end is for *fire*: regions that are still active.

use crate::engine::{BlockRect, Board, DensityMap, Layers};
use crate::life::Result;
use serde::{Deserialize, Serialize};

/// A fit sorts a sample of at most this many blocks.
const MOST_SAMPLES: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ramp {
    /// The base-2 logarithms of the densities at its two ends.
    pub low: f32,
    pub high: f32,
    /// At 1 the view has no open space in which something could be lost, so the thin end of the
    /// ramp may fade into the background. At 0 all of the ramp stands out.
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
    /// The counts with their changes, from which a fit can tell a dense still life from fire. None
    /// if those would cost too much.
    pub fn counts_with_changes(board: &mut Board, blocks: BlockRect) -> Result<Option<DensityMap>> {
        if !board.can_look_ahead_cheaply()? {
            return Ok(None);
        }
        match board.density(blocks, Layers::CellsAndChanges) {
            Err(error) if error.is_too_large() => Ok(None),
            map => map.map(Some),
        }
    }

    /// Fits a ramp to a view. The median density and chance clumps of ash fall at the thin end,
    /// unless the median is as dense as fire. None if no cell is alive.
    pub fn fitted(map: &DensityMap) -> Option<Self> {
        const DENSITY_OF_FIRE: f32 = 0.3;
        const NARROWEST_SPAN: f32 = 1.5;
        let level = map.region.level;
        let densities = sorted_densities(map.counts.iter(), level);
        let median = percentile(&densities, 50.0)?;
        let densest = percentile(&densities, 99.0)?;
        let least_span = span_of_chance(level).max(NARROWEST_SPAN);
        let top_by_chance = (least_span * median).min(DENSITY_OF_FIRE);
        let usual = median.min(densest.max(top_by_chance) / least_span);

        let ash = densest_ash(map, median).max(usual);
        let low = ash * (usual / ash).powf(yield_to_fire(&densities, ash));
        let high = densest.max(NARROWEST_SPAN * low);
        Some(Self {
            low: low.log2(),
            high: high.log2(),
            crowding: crowding(map),
        })
    }

    /// Thin places fade only as the view draws back, so that nothing jumps at a cell a pixel.
    pub fn seen_from(self, cells_per_pixel: f64) -> Self {
        const DOUBLINGS_TO_FADE: f64 = 2.0;
        let share = (cells_per_pixel.log2() / DOUBLINGS_TO_FADE).clamp(0.0, 1.0);
        Self {
            crowding: self.crowding * share as f32,
            ..self
        }
    }

    /// From 0 at the thin end to 1 at the dense one.
    pub fn place_of(self, density: f32) -> f32 {
        ((density.log2() - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// The ramp that is `share` of the way to `other`.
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

/// How many times its usual density a block can have by chance.
fn span_of_chance(level: u32) -> f32 {
    let side = (level as f32).exp2();
    1.0 + 64.0 / side
}

/// The greatest density that settled ash may have.
///
/// Life's ash is objects strewn at random, so a block's count has a variance of its mean times the
/// cells of a clump. Other rules leave other ash, which is known if the map has the changes.
fn densest_ash(map: &DensityMap, median: f32) -> f32 {
    const DENSITY_OF_LIFES_ASH: f32 = 0.03;
    const CELLS_IN_CLUMP: f32 = 7.0;
    const STANDARD_DEVIATIONS: f32 = 3.5;
    let level = map.region.level;
    let mean = median.min(DENSITY_OF_LIFES_ASH);
    let deviation = (CELLS_IN_CLUMP * mean / cells_in_block(level)).sqrt();
    let by_chance = mean + STANDARD_DEVIATIONS * deviation;

    let blocks = map.counts.iter().zip(map.changes.iter().flatten());
    let settled = blocks.filter_map(|(count, &changes)| (changes == 0.0).then_some(count));
    // With fire in view, a rare dense still life is ignored, or fire would get the colours of ash.
    // With no fire, even the densest still life counts as ash.
    let has_fire = map.changes.iter().flatten().any(|&changes| changes > 0.0);
    let as_found = if has_fire {
        percentile(&sorted_densities(settled, level), 99.7)
    } else {
        let most = settled.copied().reduce(f32::max);
        most.map(|count| count / cells_in_block(level))
    };
    by_chance.max(as_found.unwrap_or(0.0))
}

/// How far the thin end moves down from the densest ash toward the usual density, in logarithms.
/// Most fire is no denser than a clump of ash, so a view with much of it gives up some of that
/// margin, and a view with none gives up nothing.
fn yield_to_fire(sorted: &[f32], densest_ash: f32) -> f32 {
    const SHARE_BY_CHANCE: f32 = 0.005;
    const SHARE_WHEN_ABLAZE: f32 = 0.025;
    const MOST_YIELDED: f32 = 0.45;
    let denser = sorted.len() - sorted.partition_point(|&density| density <= densest_ash);
    let share = denser as f32 / sorted.len() as f32;
    let blaze = (share - SHARE_BY_CHANCE) / (SHARE_WHEN_ABLAZE - SHARE_BY_CHANCE);
    MOST_YIELDED * blaze.clamp(0.0, 1.0)
}

fn cells_in_block(level: u32) -> f32 {
    (2.0 * level as f32).exp2()
}

/// The densities of a sample of the blocks that have a live cell.
fn sorted_densities<'a>(counts: impl Iterator<Item = &'a f32> + Clone, level: u32) -> Vec<f32> {
    let occupied = counts.filter(|&&count| count > 0.0);
    let stride = occupied.clone().count().div_ceil(MOST_SAMPLES).max(1);
    let sample = occupied.step_by(stride);
    let mut densities: Vec<f32> = sample.map(|count| count / cells_in_block(level)).collect();
    densities.sort_unstable_by(f32::total_cmp);
    densities
}

/// The index is rounded up, so that the densest block counts even in a small sample.
fn percentile(sorted: &[f32], percent: f32) -> Option<f32> {
    let last = sorted.len().checked_sub(1)?;
    Some(sorted[(last as f32 * (percent / 100.0)).ceil() as usize])
}

/// A map's `Ramp::crowding`, which falls with the number of empty squares that are too large to be
/// chance gaps in ash.
fn crowding(map: &DensityMap) -> f32 {
    const LEAST_SIDE_IN_CELLS: usize = 80;
    const LEAST_SIDE_IN_BLOCKS: usize = 5;
    const SQUARES_OF_OPEN_SPACE: f32 = 3.0;
    const FEWEST_SQUARES_TO_JUDGE: u32 = 16;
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
    if squares < FEWEST_SQUARES_TO_JUDGE {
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
            live: None,
            states: None,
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
