//! What the host knows of how many blocks are awake. It learns a batch or two late.

use crate::engine::gpu::storage::{BLOCK_ROWS, TEXEL_CELLS};

/// Once every block has been woken, so many listed passes step them all.
const PASSES_TO_FALL_ASLEEP: u32 = 2;

pub struct AwakeBlocks {
    pub total: u64,
    /// The length of the last list that has been seen, or the guess from a sample.
    pub estimate: u64,
    /// The generations that have been sent since that list was made. None if it is only a guess.
    age: Option<u64>,
    /// The next listed passes that will step every block, whatever is really awake.
    full_passes: u32,
}

impl AwakeBlocks {
    /// For an empty board.
    pub fn none_of(total: u64) -> Self {
        Self {
            total,
            estimate: 0,
            age: Some(0),
            full_passes: 0,
        }
    }

    /// Nothing can wake a board that is all asleep but an edit, so this is never out of date.
    pub fn is_none(&self) -> bool {
        self.estimate == 0 && self.age.is_some() && self.full_passes == 0
    }

    pub fn full_passes(&self) -> u32 {
        self.full_passes
    }

    /// The work of going from dense passes to listed ones, in blocks.
    pub fn blocks_to_fall_asleep(&self) -> u64 {
        self.total * u64::from(PASSES_TO_FALL_ASLEEP)
    }

    /// Nothing may be in flight.
    pub fn note_edit(&mut self, blocks: u64) {
        self.estimate = self.total.min(self.estimate + blocks);
    }

    /// For a change that may have left any number awake. A dense pass has had its own note.
    pub fn note_all_woken(&mut self) {
        if self.full_passes < PASSES_TO_FALL_ASLEEP {
            self.note_dense_passes();
            self.note_sample(self.total);
        }
    }

    pub fn note_dense_passes(&mut self) {
        self.full_passes = PASSES_TO_FALL_ASLEEP;
        self.age = None;
    }

    pub fn note_listed_passes(&mut self, passes: &[u32]) {
        self.full_passes = self.full_passes.saturating_sub(passes.len() as u32);
        let generations = u64::from(passes.iter().sum::<u32>());
        self.age = self.age.map(|age| age + generations);
    }

    pub fn note_sample(&mut self, blocks: u64) {
        self.estimate = blocks;
        self.age = None;
    }

    /// `age` is in generations.
    pub fn note_list(&mut self, length: u64, age: u64) {
        self.estimate = length;
        self.age = Some(age);
    }

    /// The likely length of the list of a batch's pass.
    pub fn likely(&self, pass: usize) -> u64 {
        if pass < self.full_passes as usize {
            self.total
        } else {
            self.estimate
        }
    }

    /// The longest that it could be, `generations` into the batch, if every change spread at the
    /// speed of light.
    pub fn at_worst(&self, pass: usize, generations: u64) -> u64 {
        let Some(age) = self.age else {
            return self.total;
        };
        let spread = |side: u32| 2 * (age + generations).div_ceil(side.into()) + 1;
        let each_wakes = spread(TEXEL_CELLS).saturating_mul(spread(BLOCK_ROWS));
        self.total.min(self.likely(pass).saturating_mul(each_wakes))
    }
}
