//! Plans a run of dense passes as data: which strips each dispatch covers, and where submissions
//! end. Nothing here touches a device.
//!
//! A slab is cut into *strips* of rows. One invocation walks down one column of one strip.
//!
//! These are no `Workload`s, because the sides flip between passes: several passes must go in one
//! submission, and only the last submission of a single pass may show its result.

use super::kernel::Kernel;
use crate::engine::gpu::activity::ListPart;
use crate::engine::gpu::storage::{BoardLayout, SlabUniform, TEXEL_CELLS, TextureSide};

/// Reading and writing a texel costs about as much as this many generations of it.
const MEMORY_COST_IN_GENERATIONS: u32 = 2;

/// The strips of one slab. Their heights differ by at most one row.
#[derive(Clone, Copy, Debug)]
pub struct SlabStrips {
    pub count: u32,
    rows: u32,
}

/// The work of walking down `rows` rows of one column, in cell updates. The halo's rows count
/// too, and so does its reading and writing.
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
    pub fn new(layout: &BoardLayout, most_rows: u32) -> Self {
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

/// The most dispatches of one submission.
pub const MOST_DENSE_DISPATCHES: usize = 512;
/// Lets work that equals the allowance fit it, however its sum was rounded.
const ROUNDING_SLACK: f64 = 1.001;

/// Mirrors `Batch` in shaders/rows.wgsl, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct BatchUniform {
    list: ListPart,
    is_listed: u32,
    pub first_strip: u32,
    pub end_strip: u32,
    strips: u32,
}

impl BatchUniform {
    /// For a listed pass, which fills in the part of the list.
    pub fn of_list() -> Self {
        Self {
            is_listed: 1,
            // The shader divides by this.
            strips: 1,
            ..Self::default()
        }
    }
}

/// Some strips of one slab, advanced by one pass.
#[derive(Clone, Copy, Debug)]
pub struct StripDispatch {
    pub slab: usize,
    /// The side that it reads. It writes the other.
    pub source: TextureSide,
    pub batch: BatchUniform,
    /// It holds the last strip of the board.
    pub ends_pass: bool,
}

#[derive(Debug, Default)]
pub struct Submission {
    pub dispatches: Vec<StripDispatch>,
    /// In the unit of `Strips::strip_work`.
    pub work: f64,
    /// The side that holds the board once this has run, if it moves the board on.
    pub new_front: Option<TextureSide>,
}

/// What becomes of the side that a pass writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassOutput {
    /// The result is the new board.
    Kept,
    /// The result is only looked at, or timed; the board stays as it was.
    Scratch,
}

/// What is asked for, and how the board stands at the start.
#[derive(Clone, Copy, Debug)]
pub struct DenseRun {
    /// The generations of each pass.
    pub generations: u32,
    pub passes: u64,
    pub output: PassOutput,
    pub front: TextureSide,
}

/// How many kept passes to send as one submission: at least one, even if that has to be split.
pub fn passes_that_fit(strips: &Strips, generations: u32, allowance: f64) -> u64 {
    let by_work = (allowance / strips.pass_work(generations)) as u64;
    let by_dispatches = (MOST_DENSE_DISPATCHES / strips.slabs.len()) as u64;
    by_work.min(by_dispatches).max(1)
}

/// Walks through a run, strip by strip, slab by slab and pass by pass. It plans one submission at a
/// time, since the allowance for each depends on how long the last one took.
pub struct DensePlanner<'a> {
    strips: &'a Strips,
    most_strips_in_dispatch: u32,
    /// What is left of the run, as of the start of the current pass.
    rest: DenseRun,
    /// The second of several kept passes overwrites the side that is shown, so there is no going
    /// back from the middle of them. They are sent whole; `passes_that_fit` keeps them short.
    may_split: bool,
    slab: usize,
    next_strip: u32,
}

impl<'a> DensePlanner<'a> {
    pub fn new(strips: &'a Strips, kernel: &Kernel, run: DenseRun) -> Self {
        debug_assert!(run.passes > 0);
        Self {
            strips,
            most_strips_in_dispatch: kernel.most_strips(strips.columns),
            rest: run,
            may_split: run.passes == 1 || run.output == PassOutput::Scratch,
            slab: 0,
            next_strip: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.rest.passes == 0
    }

    /// As many strips as the allowance pays for, and at least one.
    pub fn next_submission(&mut self, allowance: f64) -> Submission {
        let most_work = allowance * ROUNDING_SLACK;
        let mut submission = Submission::default();
        while !self.is_done() {
            let slab = &self.strips.slabs[self.slab];
            let strip_work = self.strips.strip_work(slab, self.rest.generations);
            let is_full = submission.work + strip_work > most_work
                || submission.dispatches.len() == MOST_DENSE_DISPATCHES;
            if is_full && self.may_split && !submission.dispatches.is_empty() {
                return submission;
            }
            let affordable = ((most_work - submission.work) / strip_work) as u32;
            let count = affordable
                .clamp(1, self.most_strips_in_dispatch)
                .min(slab.count - self.next_strip);
            submission.dispatches.push(self.dispatch(count));
            submission.work += strip_work * f64::from(count);
            self.move_past(count);
        }
        if self.rest.output == PassOutput::Kept {
            submission.new_front = Some(self.rest.front);
        }
        submission
    }

    fn dispatch(&self, strip_count: u32) -> StripDispatch {
        let strips = self.strips.slabs[self.slab].count;
        let end_strip = self.next_strip + strip_count;
        let batch = BatchUniform {
            first_strip: self.next_strip,
            end_strip,
            strips,
            ..BatchUniform::default()
        };
        StripDispatch {
            slab: self.slab,
            source: self.rest.front,
            batch,
            ends_pass: end_strip == strips && self.slab + 1 == self.strips.slabs.len(),
        }
    }

    fn move_past(&mut self, strip_count: u32) {
        self.next_strip += strip_count;
        if self.next_strip < self.strips.slabs[self.slab].count {
            return;
        }
        self.next_strip = 0;
        self.slab += 1;
        if self.slab < self.strips.slabs.len() {
            return;
        }
        self.slab = 0;
        self.rest.passes -= 1;
        if self.rest.output == PassOutput::Kept {
            self.rest.front = self.rest.front.other();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;

    const ONE_PASS: DenseRun = DenseRun {
        generations: 4,
        passes: 1,
        output: PassOutput::Kept,
        front: TextureSide::A,
    };

    /// Three slabs of four equal strips each.
    fn twelve_strips() -> Strips {
        Strips::new(&BoardLayout::of_torus(4096, 768, 512), 64)
    }

    fn room_for(strip_count: u32) -> f64 {
        twelve_strips().pass_work(4) / 12.0 * f64::from(strip_count)
    }

    fn plan(run: DenseRun, allowance: f64) -> Vec<Submission> {
        let strips = twelve_strips();
        let mut planner = DensePlanner::new(&strips, &Kernel::of_shape("plain,4,2,64"), run);
        let mut submissions = Vec::new();
        while !planner.is_done() {
            submissions.push(planner.next_submission(allowance));
        }
        submissions
    }

    /// The strips of a submission, numbered down the whole board.
    fn strips_in(submission: &Submission) -> Vec<u32> {
        let numbers = |&StripDispatch { slab, batch, .. }: &StripDispatch| {
            let above = 4 * slab as u32;
            above + batch.first_strip..above + batch.end_strip
        };
        submission.dispatches.iter().flat_map(numbers).collect()
    }

    /// One fact about each pass of a run.
    fn of_each_pass<T>(run: DenseRun, allowance: f64, fact: fn(StripDispatch) -> T) -> Vec<T> {
        plan(run, allowance)
            .into_iter()
            .flat_map(|submission| submission.dispatches)
            .filter(|dispatch| dispatch.ends_pass)
            .map(fact)
            .collect()
    }

    #[test]
    fn the_batch_uniform_mirrors_the_shader() {
        let layout = BoardLayout::of_torus(128, 64, 512);
        assert_mirrors!(
            &Kernel::of_shape("plain,1,1,64").source(&layout, 1),
            "Batch",
            BatchUniform {
                list,
                is_listed,
                first_strip,
                end_strip,
                strips,
            }
        );
    }

    #[test]
    fn a_long_pass_is_split_and_only_its_last_submission_flips_the_sides() {
        let submissions = plan(ONE_PASS, room_for(5));
        let strips: Vec<_> = submissions.iter().map(strips_in).collect();
        assert_eq!(strips, [&[0, 1, 2, 3, 4][..], &[5, 6, 7, 8, 9], &[10, 11]]);
        let fronts: Vec<_> = submissions.iter().map(|each| each.new_front).collect();
        assert_eq!(fronts, [None, None, Some(TextureSide::B)]);
    }

    #[test]
    fn with_no_allowance_each_submission_still_holds_a_strip() {
        assert_eq!(plan(ONE_PASS, room_for(0)).len(), 12);
    }

    #[test]
    fn several_kept_passes_alternate_sides_in_one_submission() {
        let run = DenseRun {
            passes: 3,
            ..ONE_PASS
        };
        let submissions = plan(run, room_for(5));
        assert_eq!(submissions.len(), 1);
        assert_eq!(submissions[0].new_front, Some(TextureSide::B));
        let sources = of_each_pass(run, room_for(5), |dispatch| dispatch.source);
        assert_eq!(sources, [TextureSide::A, TextureSide::B, TextureSide::A]);
    }

    #[test]
    fn scratch_passes_never_write_the_front() {
        let run = DenseRun {
            passes: 400,
            output: PassOutput::Scratch,
            ..ONE_PASS
        };
        for submission in plan(run, room_for(1_000_000)) {
            assert!(submission.dispatches.len() <= MOST_DENSE_DISPATCHES);
            assert_eq!(submission.new_front, None);
            for dispatch in submission.dispatches {
                assert_eq!(dispatch.source, TextureSide::A);
            }
        }
    }

    #[test]
    fn the_passes_of_a_submission_are_bounded_by_work_and_by_dispatches() {
        let passes = |room| passes_that_fit(&twelve_strips(), 4, room_for(room));
        assert_eq!(passes(1), 1);
        assert_eq!(passes(30), 2);
        assert_eq!(passes(1_000_000), 512 / 3);
    }
}
