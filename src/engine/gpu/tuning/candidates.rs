//! The shapes that are worth timing, and the ones to use when there has been no timing.

use crate::engine::gpu::device::{AdapterClass, Profile};
use crate::engine::gpu::step::Variant::{self, Patch, Plain, Subgroup};
use crate::engine::gpu::step::{Method, Shape};
use crate::engine::gpu::storage::{BoardLayout, HALO};
use crate::host::parallel;
use crate::life::{Rule, Size};

/// A shape without the height of its strips: variant, generations and rows at once.
struct Unrolling(Variant, u32, u32);

// Each list has the likeliest winner first. A stage takes 20 registers, or 25 in the plain kernel.
const FOR_SOFTWARE: &[Unrolling] = &[
    Unrolling(Plain, 16, 4),
    Unrolling(Plain, 8, 4),
    Unrolling(Subgroup, 16, 4),
];
const FOR_SMALL_BOARDS: &[Unrolling] = &[
    Unrolling(Patch, 16, 1),
    Unrolling(Subgroup, 8, 2),
    Unrolling(Subgroup, 4, 2),
    Unrolling(Plain, 4, 2),
];
/// The first four fit in 128 registers. The others suit AMD's integrated GPUs, which have 256.
const FOR_COMPACT_GPUS: &[Unrolling] = &[
    Unrolling(Subgroup, 4, 2),
    Unrolling(Plain, 4, 1),
    Unrolling(Plain, 2, 2),
    Unrolling(Patch, 16, 1),
    Unrolling(Plain, 4, 2),
    Unrolling(Subgroup, 8, 2),
];
const FOR_LARGE_GPUS: &[Unrolling] = &[
    Unrolling(Subgroup, 8, 4),
    Unrolling(Subgroup, 8, 2),
    Unrolling(Subgroup, 6, 6),
    Unrolling(Subgroup, 4, 4),
    Unrolling(Plain, 6, 2),
    Unrolling(Plain, 4, 2),
    Unrolling(Plain, 2, 2),
    Unrolling(Patch, 16, 1),
];
/// A software adapter compiles this in a quarter of the time of its fastest kernel.
const QUICK_TO_COMPILE: Unrolling = Unrolling(Plain, 8, 2);

// A rule that is not totalistic takes about three times the logic, and more registers. So a short
// pass hides the wait for memory as well, and a long one would be slow to compile.
const GATES_FOR_SOFTWARE: &[Unrolling] = &[Unrolling(Plain, 8, 1), Unrolling(Plain, 4, 2)];
const GATES_FOR_SMALL_BOARDS: &[Unrolling] = &[
    Unrolling(Patch, 16, 1),
    Unrolling(Subgroup, 4, 1),
    Unrolling(Plain, 2, 1),
];
const GATES_FOR_COMPACT_GPUS: &[Unrolling] = &[
    Unrolling(Subgroup, 4, 1),
    Unrolling(Subgroup, 2, 2),
    Unrolling(Plain, 2, 1),
    Unrolling(Patch, 16, 1),
];
const GATES_FOR_LARGE_GPUS: &[Unrolling] = &[
    Unrolling(Subgroup, 4, 2),
    Unrolling(Subgroup, 4, 4),
    Unrolling(Subgroup, 8, 2),
    Unrolling(Subgroup, 2, 2),
    Unrolling(Plain, 4, 1),
    Unrolling(Patch, 16, 1),
];
const GATES_QUICK_TO_COMPILE: Unrolling = Unrolling(Plain, 2, 1);

/// DX12's older compiler takes half a second over the first of these, and under two over the
/// others. A kernel of 16 stages takes it a minute and a half.
const FOR_SLOW_COMPILER: &[Unrolling] = &[
    Unrolling(Patch, 16, 1),
    Unrolling(Plain, 4, 1),
    Unrolling(Plain, 2, 2),
];
const GATES_FOR_SLOW_COMPILER: &[Unrolling] = &[Unrolling(Patch, 16, 1), Unrolling(Plain, 2, 1)];

/// The simplest kernel, which a faulty driver is least likely to get wrong.
const LAST_RESORT: Unrolling = Unrolling(Plain, 1, 1);

/// Up to this many cells, a software adapter spends longer compiling than stepping.
const TINY_BOARD_CELLS: u64 = 1 << 18;
/// Up to this many, it steps the whole board many times in each frame.
const QUICKLY_STEPPED_CELLS: u64 = 1 << 20;
/// In a smaller subgroup of a real GPU, too large a share of the invocations is halo.
const SMALLEST_USEFUL_SUBGROUP: u32 = 16;
const INVOCATIONS_TO_FILL_A_CORE: u64 = 32;
/// A board has too few strips to fill a GPU if it has only this many cells for each invocation.
const SMALL_BOARD_CELLS_PER_INVOCATION: u64 = 256;
/// A strip is the least that a submission can hold, so on a slow adapter its area is capped.
const MOST_SOFTWARE_STRIP_CELLS: u32 = 1 << 25;

#[derive(Clone, Copy)]
pub struct Candidates {
    profile: Profile,
    size: Size,
    /// The texels of the first slab.
    texels: u64,
    is_totalistic: bool,
    longest_pass: u32,
}

impl Candidates {
    pub fn new(profile: Profile, layout: &BoardLayout, rule: Rule) -> Self {
        Self {
            profile,
            size: layout.size,
            texels: u64::from(layout.columns) * u64::from(layout.slabs[0].rows),
            is_totalistic: rule.is_totalistic(),
            longest_pass: layout.longest_pass(rule),
        }
    }

    pub fn is_software(&self) -> bool {
        self.profile.class == AdapterClass::Software
    }

    fn by_rule<T>(&self, for_adders: T, for_gates: T) -> T {
        if self.is_totalistic {
            for_adders
        } else {
            for_gates
        }
    }

    /// The best guess without a timing.
    pub fn likeliest(&self) -> Shape {
        if self.is_software() && self.size.area() <= TINY_BOARD_CELLS {
            self.quick_to_compile()
        } else {
            self.one_of_each_unrolling()[0]
        }
    }

    pub fn quick_to_compile(&self) -> Shape {
        if self.profile.compiles_slowly {
            return self.one_of_each_unrolling()[0];
        }
        self.with_likely_strips(self.by_rule(&QUICK_TO_COMPILE, &GATES_QUICK_TO_COMPILE))
    }

    /// The listed methods to go with a dense shape. The first suits long lists. A patch is quicker
    /// over a short one on a real GPU, since it has an invocation for each row. It is also one
    /// kernel where strips take four, which matters more to a small board whose frames wait for
    /// each.
    pub fn listed_with(&self, dense: Shape, frames_wait_for_kernels: bool) -> Vec<Method> {
        let is_small = self.size.area() <= QUICKLY_STEPPED_CELLS;
        let listed = |variant, generations: u32, rows_at_once| {
            Method::listed(variant, generations.min(self.longest_pass), rows_at_once)
        };
        let patches = listed(Patch, 15, 1);
        match self.profile.class {
            _ if self.profile.compiles_slowly => vec![patches],
            AdapterClass::Software if dense.variant == Patch => vec![patches],
            AdapterClass::Software if frames_wait_for_kernels && is_small => vec![patches],
            // Its short lists are bound by the number of passes, and it has no registers to run out
            // of.
            AdapterClass::Software => {
                let lengths: &[u32] = match dense.generations {
                    15.. => &[7, 15],
                    7.. => &[7],
                    _ => &[3],
                };
                let rows_at_once = dense.rows_at_once.min(2);
                let strips = |&generations: &u32| listed(Plain, generations, rows_at_once);
                lengths.iter().map(strips).collect()
            }
            AdapterClass::Large if self.is_totalistic => vec![listed(Plain, 7, 1), patches],
            AdapterClass::Large | AdapterClass::Compact => vec![listed(Plain, 3, 1), patches],
        }
    }

    /// What to try, in turn, after a kernel that the driver cannot compile or gets wrong.
    pub fn fallbacks(&self) -> Vec<Shape> {
        let mut shapes = self.one_of_each_unrolling();
        shapes.retain(|shape| shape.variant == Plain);
        shapes.push(self.with_likely_strips(&LAST_RESORT));
        shapes
    }

    /// Likeliest first, and never empty.
    pub fn one_of_each_unrolling(&self) -> Vec<Shape> {
        let most_small_cells = self.invocations_to_fill() * SMALL_BOARD_CELLS_PER_INVOCATION;
        let unrollings = match self.profile.class {
            _ if self.profile.compiles_slowly => {
                self.by_rule(FOR_SLOW_COMPILER, GATES_FOR_SLOW_COMPILER)
            }
            AdapterClass::Software => self.by_rule(FOR_SOFTWARE, GATES_FOR_SOFTWARE),
            _ if self.size.area() <= most_small_cells => {
                self.by_rule(FOR_SMALL_BOARDS, GATES_FOR_SMALL_BOARDS)
            }
            AdapterClass::Compact => self.by_rule(FOR_COMPACT_GPUS, GATES_FOR_COMPACT_GPUS),
            AdapterClass::Large => self.by_rule(FOR_LARGE_GPUS, GATES_FOR_LARGE_GPUS),
        };
        unrollings
            .iter()
            .map(|unrolling| self.with_likely_strips(unrolling))
            .filter(|&shape| self.suits_adapter(shape))
            .collect()
    }

    /// The same kernel with shorter and with taller strips, the likeliest first.
    pub fn other_heights_of(&self, shape: Shape) -> Vec<Shape> {
        let scales_in_eighths: &[u32] = if self.is_software() {
            &[4, 16]
        } else {
            &[16, 4, 32, 12, 6, 2, 24, 3, 1]
        };
        let scaled = |eighths: &u32| {
            let strip_rows = (shape.strip_rows * eighths / 8).min(self.tallest_strip());
            Shape::new(
                shape.variant,
                shape.generations,
                shape.rows_at_once,
                strip_rows,
            )
        };
        scales_in_eighths.iter().map(scaled).collect()
    }

    fn suits_adapter(&self, shape: Shape) -> bool {
        let subgroups = self.profile.subgroups;
        let is_mostly_halo = shape.variant == Subgroup
            && !self.is_software()
            && subgroups.is_some_and(|sizes| sizes.smallest < SMALLEST_USEFUL_SUBGROUP);
        shape.runs_on(self.profile) && !is_mostly_halo
    }

    fn with_likely_strips(&self, unrolling: &Unrolling) -> Shape {
        let &Unrolling(variant, generations, rows_at_once) = unrolling;
        let strip_rows = match variant {
            Patch => Shape::TALLEST_STRIP,
            Plain | Subgroup => self.likely_strip_rows(),
        };
        Shape::new(variant, generations, rows_at_once, strip_rows)
            .with_passes_up_to(self.longest_pass)
    }

    fn invocations_to_fill(&self) -> u64 {
        match self.profile.class {
            AdapterClass::Software => {
                INVOCATIONS_TO_FILL_A_CORE * parallel::current_num_threads() as u64
            }
            AdapterClass::Compact => 1 << 14,
            AdapterClass::Large => 1 << 16,
        }
    }

    /// Tall strips waste less on their halo; short ones make enough invocations to fill the
    /// adapter.
    fn likely_strip_rows(&self) -> u32 {
        let rows = self.texels / self.invocations_to_fill();
        if self.is_software() {
            rows.clamp((2 * HALO).into(), self.tallest_strip().into()) as u32
        } else {
            // The bounds are near the best heights on an H200, for 16384² and for 65536².
            rows.clamp(64, 384) as u32
        }
    }

    fn tallest_strip(&self) -> u32 {
        if self.is_software() {
            (MOST_SOFTWARE_STRIP_CELLS / self.size.width()).clamp(2 * HALO, 512)
        } else {
            1024
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::device::Subgroups;

    /// The words that a thread holds from turn to turn: five for each stage, and the rows that it
    /// has fetched ahead and is working on.
    fn words_of_state(shape: Shape) -> u32 {
        let words = if shape.variant == Subgroup { 4 } else { 5 };
        let stages = if shape.variant == Patch {
            1
        } else {
            shape.generations
        };
        words * (5 * stages + 2 * shape.rows_at_once)
    }

    fn compact(smallest_subgroup: u32, side: u64) -> Candidates {
        let profile = Profile {
            subgroups: Some(Subgroups {
                smallest: smallest_subgroup,
                largest: 64,
            }),
            ..Profile::of_class(AdapterClass::Compact)
        };
        Candidates::new(
            profile,
            &BoardLayout::of_torus(side, side, 16384),
            Rule::LIFE,
        )
    }

    #[test]
    fn a_compact_gpu_starts_on_kernels_that_leave_room_in_128_registers() {
        for smallest_subgroup in [4, 8, 32] {
            for side in [64, 2048, 4096, 65536] {
                let candidates = compact(smallest_subgroup, side);
                let dense = candidates.likeliest();
                let listed = candidates.listed_with(dense, false).into_iter();
                for shape in listed.map(|method| method.shape).chain([dense]) {
                    assert!(words_of_state(shape) <= 112, "{shape} on {side}");
                }
            }
        }
    }

    #[test]
    fn a_small_board_whose_frames_wait_for_kernels_lists_with_only_one() {
        let variants_on = |side| {
            let layout = BoardLayout::of_torus(side, side, 16384);
            let profile = Profile::of_class(AdapterClass::Software);
            let candidates = Candidates::new(profile, &layout, Rule::LIFE);
            let listed = candidates.listed_with(candidates.quick_to_compile(), true);
            Vec::from_iter(listed.iter().map(|method| method.shape.variant))
        };
        assert_eq!(variants_on(1024), [Patch]);
        assert_eq!(variants_on(2048), [Plain]);
    }

    #[test]
    fn with_the_slow_compiler_any_board_starts_on_patches_alone() {
        for class in [AdapterClass::Software, AdapterClass::Large] {
            for side in [64, 65536] {
                let profile = Profile {
                    compiles_slowly: true,
                    ..Profile::of_class(class)
                };
                let layout = BoardLayout::of_torus(side, side, 16384);
                let candidates = Candidates::new(profile, &layout, Rule::LIFE);
                let dense = candidates.likeliest();
                let listed = candidates.listed_with(dense, false).into_iter();
                let mut shapes = listed.map(|method| method.shape).chain([dense]);
                assert!(shapes.all(|shape| shape.variant == Patch));
            }
        }
    }

    #[test]
    fn subgroups_are_used_only_where_they_are_known_to_be_wide() {
        assert_eq!(compact(32, 16384).likeliest().variant, Subgroup);
        assert_eq!(compact(8, 16384).likeliest().variant, Plain);
    }
}
