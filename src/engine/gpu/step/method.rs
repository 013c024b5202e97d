//! A *method* is one way of making passes: a kernel's shape, and which blocks it covers.

use super::shape::{PATCH_WORKGROUP, Shape, Variant};
use crate::engine::ACTIVITY_GENERATIONS;
use crate::engine::gpu::storage::{BLOCK_ROWS, HALO, TEXEL_CELLS};
use std::fmt;

/// Reading and writing a texel costs about as much as this many generations of it.
const MEMORY_COST_IN_GENERATIONS: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassKind {
    /// Every strip of the board.
    Dense,
    /// The blocks that are awake.
    Listed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method {
    pub shape: Shape,
    pub kind: PassKind,
}

impl Method {
    pub fn dense(shape: Shape) -> Self {
        Self {
            shape,
            kind: PassKind::Dense,
        }
    }

    /// Listed blocks need not be neighbours, so the variant cannot be `Subgroup`.
    pub fn listed(variant: Variant, generations: u32, rows_at_once: u32) -> Self {
        debug_assert!(variant != Variant::Subgroup && !generations.is_multiple_of(2));
        Self {
            shape: Shape::new(variant, generations, rows_at_once, BLOCK_ROWS),
            kind: PassKind::Listed,
        }
    }

    pub fn is_listed(self) -> bool {
        self.kind == PassKind::Listed
    }

    /// The generations of the next pass, with `generations_left` to run. A listed pass is odd. Each
    /// length of the strip kernels has to be compiled, so those have few.
    pub fn next_pass(self, generations_left: u64) -> u32 {
        let full = self.shape.generations;
        let most = generations_left.min(full.into()) as u32;
        match (self.shape.variant, self.kind) {
            _ if most == full => full,
            (Variant::Patch, PassKind::Dense) => most,
            (Variant::Patch, PassKind::Listed) => (most - 1) | 1,
            (_, PassKind::Dense) => 1 << most.ilog2(),
            (_, PassKind::Listed) => (1 << (most + 1).ilog2()) - 1,
        }
    }

    /// The lengths of the passes that make up a run, the longest first, and how many there are of
    /// each.
    pub fn passes_of(self, generations: u64) -> impl Iterator<Item = (u32, u64)> {
        let mut left = generations;
        std::iter::from_fn(move || {
            let length = (left > 0).then(|| self.next_pass(left))?;
            let count = left / u64::from(length);
            left %= u64::from(length);
            Some((length, count))
        })
    }

    /// The length of pass whose kernel makes one of this length. A patch has one kernel for them
    /// all.
    pub fn compiled_length(self, generations: u32) -> u32 {
        match self.shape.variant {
            Variant::Patch => self.shape.generations,
            Variant::Plain | Variant::Subgroup => generations,
        }
    }

    /// How far from a change a listed pass marks: as far as the next pass or a look ahead can carry
    /// it.
    pub fn reach(self) -> u32 {
        self.shape.generations.max(ACTIVITY_GENERATIONS)
    }

    /// What a pass of this length costs, as a share of a full one.
    pub fn weight_of(self, generations: u32) -> f64 {
        let cost = |generations: u32| f64::from(generations + MEMORY_COST_IN_GENERATIONS);
        cost(generations) / cost(self.shape.generations)
    }

    /// What a run costs, in full passes.
    pub fn full_passes_in(self, generations: u64) -> f64 {
        let weight = |(length, count)| self.weight_of(length) * count as f64;
        self.passes_of(generations).map(weight).sum()
    }

    /// The invocations of a patch: one for each of its rows and those of its halo.
    pub fn patch_workgroup(self) -> u32 {
        match self.kind {
            PassKind::Dense => PATCH_WORKGROUP,
            PassKind::Listed => BLOCK_ROWS + 2 * HALO,
        }
    }

    /// The cell updates that a full pass spends on each block, halo and all. It is only a first
    /// guess at the method's time.
    pub fn block_work(self) -> f64 {
        /// It has four words where the others have five.
        const SUBGROUP_SAVING: f64 = 0.8;
        /// Each row's sums are made three times, and pass through memory.
        const PATCH_WASTE: f64 = 1.5;
        let Shape {
            variant,
            generations,
            strip_rows,
            ..
        } = self.shape;
        let rows_stepped = match variant {
            Variant::Plain => f64::from(strip_rows + 2 * generations),
            Variant::Subgroup => f64::from(strip_rows + 2 * generations) * SUBGROUP_SAVING,
            Variant::Patch => f64::from(self.patch_workgroup()) * PATCH_WASTE,
        };
        let updates = BLOCK_ROWS * TEXEL_CELLS * (generations + MEMORY_COST_IN_GENERATIONS);
        f64::from(updates) * rows_stepped / f64::from(strip_rows)
    }
}

/// The lengths of pass that some work makes by one method, and so needs kernels for.
pub struct MethodPasses {
    pub method: Method,
    pub lengths: Vec<u32>,
}

impl MethodPasses {
    pub fn of_run(method: Method, generations: u64) -> Self {
        let lengths = method.passes_of(generations).map(|(length, _)| length);
        Self {
            method,
            lengths: lengths.collect(),
        }
    }

    /// Those of every run.
    pub fn all(method: Method) -> Self {
        let runs = 1..=u64::from(method.shape.generations);
        let mut lengths = Vec::from_iter(runs.map(|run| method.next_pass(run)));
        lengths.dedup();
        Self { method, lengths }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            PassKind::Dense => write!(f, "{}", self.shape),
            PassKind::Listed => write!(f, "{} over lists", self.shape),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(method: Method, generations: u64) -> Vec<(u32, u64)> {
        method.passes_of(generations).collect()
    }

    #[test]
    fn what_is_less_than_a_full_dense_pass_goes_in_powers_of_two() {
        let method = Method::dense("plain,6,2,64".parse().unwrap());
        assert_eq!(passes(method, 101), [(6, 16), (4, 1), (1, 1)]);
    }

    #[test]
    fn listed_passes_are_all_odd() {
        let strips = Method::listed(Variant::Plain, 7, 1);
        assert_eq!(passes(strips, 125), [(7, 17), (3, 2)]);
        assert_eq!(passes(strips, 2), [(1, 2)]);
        let patches = Method::listed(Variant::Patch, 15, 1);
        assert_eq!(passes(patches, 250), [(15, 16), (9, 1), (1, 1)]);
    }
}
