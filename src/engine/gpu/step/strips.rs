//! How slabs are cut into strips. One invocation walks down one column of one strip, and that
//! column of that strip is the block that sleeps or wakes.

use crate::engine::gpu::storage::{HALO, Layout, TEXEL_CELLS};
use std::ops::Range;

/// Reading and writing a texel costs about as much as this many generations of it.
const MEMORY_COST_IN_GENERATIONS: u32 = 2;

/// The strips of one slab. Their heights differ by at most one row.
#[derive(Clone, Copy, Debug)]
pub struct SlabStrips {
    /// The number of its first strip, counting down the whole board.
    pub first: u32,
    pub count: u32,
    top_row: u32,
    rows: u32,
}

impl SlabStrips {
    /// As `strip_top` in shaders/rows.wgsl, but counted from the board's first row.
    fn top_of(&self, strip: u32) -> u32 {
        let taller_strips_above = strip.min(self.rows % self.count);
        self.top_row + strip * (self.rows / self.count) + taller_strips_above
    }
}

#[derive(Clone, Debug)]
pub struct Strips {
    pub slabs: Vec<SlabStrips>,
    pub columns: u32,
    /// The strips of all slabs.
    pub total: u32,
}

impl Strips {
    pub fn new(layout: &Layout, most_rows: u32) -> Self {
        let mut slabs = Vec::new();
        let mut total = 0;
        for slab in &layout.slabs {
            let count = slab.rows.div_ceil(most_rows);
            slabs.push(SlabStrips {
                first: total,
                count,
                top_row: slab.top,
                rows: slab.rows,
            });
            total += count;
        }
        Self {
            slabs,
            columns: layout.columns,
            total,
        }
    }

    /// A block looks only one strip up and down for changes, so each must be as tall as the halo.
    pub fn are_tall_enough_to_sleep(&self) -> bool {
        self.slabs.iter().all(|slab| slab.rows / slab.count >= HALO)
    }

    /// The work of one strip of a slab in a pass, in cell updates: those of its halo count too, and
    /// so does its reading and writing.
    pub fn strip_work(&self, slab: &SlabStrips, generations: u32) -> f64 {
        let own_rows = f64::from(slab.rows) / f64::from(slab.count);
        let halo_rows = f64::from(2 * generations);
        let cells = (own_rows + halo_rows) * f64::from(self.columns * TEXEL_CELLS);
        cells * f64::from(generations + MEMORY_COST_IN_GENERATIONS)
    }

    pub fn pass_work(&self, generations: u32) -> f64 {
        self.slabs
            .iter()
            .map(|slab| self.strip_work(slab, generations) * f64::from(slab.count))
            .sum()
    }

    /// The strips that hold any of these rows, numbered down the whole board.
    pub fn holding(&self, rows: &Range<u32>) -> Vec<u32> {
        let mut found = Vec::new();
        for slab in &self.slabs {
            for strip in 0..slab.count {
                if slab.top_of(strip) < rows.end && slab.top_of(strip + 1) > rows.start {
                    found.push(slab.first + strip);
                }
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rows_left_over_go_to_the_first_strips() {
        // The strips are rows 0..34, 34..67 and 67..100.
        let strips = Strips::new(&Layout::of_torus(128, 100, 512), 40);
        assert_eq!(strips.holding(&(33..34)), [0]);
        assert_eq!(strips.holding(&(34..67)), [1]);
        assert_eq!(strips.holding(&(66..68)), [1, 2]);
    }

    #[test]
    fn strips_are_numbered_on_from_one_slab_to_the_next() {
        // The slabs are rows 0..256, 256..512 and 512..768.
        let strips = Strips::new(&Layout::of_torus(4096, 768, 512), 128);
        assert_eq!(strips.total, 6);
        assert_eq!(strips.holding(&(511..513)), [3, 4]);
    }

    #[test]
    fn strips_shorter_than_the_halo_cannot_sleep() {
        let strips_of = |height| Strips::new(&Layout::of_torus(128, height, 512), 16);
        assert!(strips_of(32).are_tall_enough_to_sleep());
        assert!(!strips_of(33).are_tall_enough_to_sleep());
    }
}
