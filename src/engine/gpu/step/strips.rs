//! How slabs are cut into strips for a dense pass. One invocation walks down one column of one strip.

use crate::engine::gpu::storage::{Layout, SlabUniform, TEXEL_CELLS};

/// Reading and writing a texel costs about as much as this many generations of it.
const MEMORY_COST_IN_GENERATIONS: u32 = 2;

/// The strips of one slab. Their heights differ by at most one row.
#[derive(Clone, Copy, Debug)]
pub struct SlabStrips {
    pub count: u32,
    rows: u32,
}

/// The work of walking down so many rows of one column, in cell updates. Those of its halo count too,
/// and so does its reading and writing.
pub fn column_work(rows: f64, generations: u32) -> f64 {
    let halo_rows = f64::from(2 * generations);
    (rows + halo_rows) * f64::from(TEXEL_CELLS * (generations + MEMORY_COST_IN_GENERATIONS))
}

#[derive(Clone, Debug)]
pub struct Strips {
    pub slabs: Vec<SlabStrips>,
    pub columns: u32,
}

impl Strips {
    pub fn new(layout: &Layout, most_rows: u32) -> Self {
        let cut = |slab: &SlabUniform| SlabStrips {
            count: slab.rows.div_ceil(most_rows),
            rows: slab.rows,
        };
        Self {
            slabs: layout.slabs.iter().map(cut).collect(),
            columns: layout.columns,
        }
    }

    /// The work of one strip of a slab in a pass.
    pub fn strip_work(&self, slab: &SlabStrips, generations: u32) -> f64 {
        let rows = f64::from(slab.rows) / f64::from(slab.count);
        column_work(rows, generations) * f64::from(self.columns)
    }

    pub fn pass_work(&self, generations: u32) -> f64 {
        self.slabs
            .iter()
            .map(|slab| self.strip_work(slab, generations) * f64::from(slab.count))
            .sum()
    }
}
