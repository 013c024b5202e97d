//! The shapes that are worth timing, and the ones to use when there has been no timing.

use crate::engine::gpu::device::Gpu;
use crate::engine::gpu::step::Shape;
use crate::engine::gpu::step::Variant::{self, Patch, Plain, Subgroup};
use crate::engine::gpu::storage::{HALO, Layout};

/// A shape without the height of its strips: variant, generations and rows at once.
struct Family(Variant, u32, u32);

// Each list has the likeliest winner first. On a real GPU a stage takes 20 registers (25 in the plain
// kernel), and a thread has about 255.
const FOR_SOFTWARE: &[Family] = &[
    Family(Plain, 16, 4),
    Family(Plain, 8, 4),
    Family(Subgroup, 16, 4),
];
const FOR_SMALL_BOARDS: &[Family] = &[
    Family(Patch, 16, 1),
    Family(Subgroup, 8, 2),
    Family(Subgroup, 4, 2),
    Family(Plain, 4, 2),
];
const FOR_LARGE_BOARDS: &[Family] = &[
    Family(Subgroup, 8, 2),
    Family(Subgroup, 8, 4),
    Family(Subgroup, 4, 2),
    Family(Plain, 6, 2),
    Family(Plain, 4, 2),
    Family(Plain, 2, 2),
    Family(Patch, 16, 1),
];
/// A software adapter compiles this in a quarter of the time of its fastest kernel.
const QUICK_TO_COMPILE: Family = Family(Plain, 8, 2);

/// Up to this many cells, a board has too few strips to fill a GPU.
const SMALL_BOARD_CELLS: u64 = 1 << 24;
/// Up to this many cells, a software adapter spends longer compiling than stepping.
const TINY_BOARD_CELLS: u64 = 1 << 18;
/// In a smaller subgroup of a real GPU, too large a share of the invocations is halo.
const SMALLEST_USEFUL_SUBGROUP: u32 = 16;
const INVOCATIONS_TO_FILL_A_GPU: u64 = 1 << 16;
const INVOCATIONS_TO_FILL_A_CORE: u64 = 32;
/// A strip is the least that a submission can hold, so on a slow adapter its area is capped.
const MOST_SOFTWARE_STRIP_CELLS: u32 = 1 << 25;

pub struct Candidates<'a> {
    gpu: &'a Gpu,
    layout: &'a Layout,
}

impl<'a> Candidates<'a> {
    pub fn new(gpu: &'a Gpu, layout: &'a Layout) -> Self {
        Self { gpu, layout }
    }

    /// The best guess without a timing.
    pub fn likeliest(&self) -> Shape {
        if self.gpu.is_software() && self.layout.size.area() <= TINY_BOARD_CELLS {
            self.quick_to_compile()
        } else {
            self.one_of_each_family()[0]
        }
    }

    pub fn quick_to_compile(&self) -> Shape {
        self.with_likely_strips(&QUICK_TO_COMPILE)
    }

    /// Likeliest first, and never empty.
    pub fn one_of_each_family(&self) -> Vec<Shape> {
        let families = if self.gpu.is_software() {
            FOR_SOFTWARE
        } else if self.layout.size.area() <= SMALL_BOARD_CELLS {
            FOR_SMALL_BOARDS
        } else {
            FOR_LARGE_BOARDS
        };
        families
            .iter()
            .map(|family| self.with_likely_strips(family))
            .filter(|&shape| self.suits_adapter(shape))
            .collect()
    }

    /// The same kernel with shorter and with taller strips.
    pub fn other_heights_of(&self, shape: Shape) -> Vec<Shape> {
        let scales_in_eighths: &[u32] = if self.gpu.is_software() {
            &[4, 16]
        } else {
            &[1, 2, 3, 4, 6, 12, 16, 24, 32]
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
        let is_mostly_halo = shape.variant == Subgroup
            && !self.gpu.is_software()
            && self.gpu.info.subgroup_min_size < SMALLEST_USEFUL_SUBGROUP;
        shape.runs_on(self.gpu) && !is_mostly_halo
    }

    fn with_likely_strips(&self, family: &Family) -> Shape {
        let &Family(variant, generations, rows_at_once) = family;
        let strip_rows = match variant {
            Patch => Shape::TALLEST_STRIP,
            Plain | Subgroup => self.likely_strip_rows(),
        };
        Shape::new(variant, generations, rows_at_once, strip_rows)
    }

    /// Tall strips waste less on their halo; short ones make enough invocations to fill the adapter.
    fn likely_strip_rows(&self) -> u32 {
        let texels = u64::from(self.layout.columns) * u64::from(self.layout.slabs[0].rows);
        if self.gpu.is_software() {
            let invocations = INVOCATIONS_TO_FILL_A_CORE * rayon::current_num_threads() as u64;
            let shortest = u64::from(2 * HALO);
            (texels / invocations).clamp(shortest, self.tallest_strip().into()) as u32
        } else {
            // The bounds are near the best heights on an H200, for 16384² and for 65536².
            (texels / INVOCATIONS_TO_FILL_A_GPU).clamp(48, 128) as u32
        }
    }

    fn tallest_strip(&self) -> u32 {
        if self.gpu.is_software() {
            (MOST_SOFTWARE_STRIP_CELLS / self.layout.size.width()).clamp(2 * HALO, 512)
        } else {
            1024
        }
    }
}
