//! The future of a node. Nothing travels faster than a cell a generation, so a square of side 4n
//! decides its middle square of side 2n for n generations:
//!
//! ```text
//!   +---+---+---+---+     nine overlapping squares of half the side
//!   |   |   |   |   |     each give their own future,
//!   +---+---+---+---+
//!   |   | # | # |   |     those make four squares,
//!   +---+---+---+---+
//!   |   | # | # |   |     and their futures are the four quarters (#) of the result.
//!   +---+---+---+---+
//!   |   |   |   |   |     Equal squares are one node, so each is worked out once.
//!   +---+---+---+---+
//! ```

use crate::engine::simd::{Circuit, PATCH_ROWS, Patch};
use crate::life::{EMPTY, NodeArena, NodeId, Progress};
use fearless_simd::{Level, Simd, dispatch};
use std::time::Instant;

/// Nodes of 64×64 cells are stepped directly.
const PATCH_LEVEL: u32 = 6;

/// Why a step was left unfinished. What it had worked out is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Cancelled,
    OutOfTime,
    OutOfMemory,
}

pub struct Seer<'a> {
    pub arena: &'a mut NodeArena,
    pub circuit: &'a Circuit,
    pub simd: Level,
    pub patch: Patch,
    /// The step is 2^exponent generations.
    pub exponent: u32,
    pub memory_limit: u64,
    pub deadline: Option<Instant>,
    pub progress: &'a Progress,
    pub worked_out: u32,
}

impl Seer<'_> {
    /// The middle half of a node, a step later; or a quarter of its side later, if that is less.
    #[inline]
    pub fn future(&mut self, node: NodeId, level: u32) -> Result<NodeId, Stop> {
        let exponent = self.exponent.min(level - 2);
        match self.arena.memo(node, exponent as u8 + 1) {
            _ if node == EMPTY => Ok(EMPTY),
            Some(known) => Ok(known),
            None => self.work_out(node, level, exponent),
        }
    }

    fn work_out(&mut self, node: NodeId, level: u32, exponent: u32) -> Result<NodeId, Stop> {
        self.check_limits()?;
        let quarters = self.arena.children(node);
        let parts = quarters.map(|quarter| self.arena.children(quarter));
        let children = if level == PATCH_LEVEL {
            dispatch!(self.simd, simd => self.step_patch(simd, parts, 1 << exponent))
        } else {
            let [nw, ne, sw, se] = parts;
            let mut nine = [
                quarters[0],
                self.arena.branch([nw[1], ne[0], nw[3], ne[2]]),
                quarters[1],
                self.arena.branch([nw[2], nw[3], sw[0], sw[1]]),
                self.arena.branch([nw[3], ne[2], sw[1], se[0]]),
                self.arena.branch([ne[2], ne[3], se[0], se[1]]),
                quarters[2],
                self.arena.branch([sw[1], se[0], sw[3], se[2]]),
                quarters[3],
            ];
            for square in &mut nine {
                *square = self.future(*square, level - 1)?;
            }
            let groups = [0, 1, 3, 4].map(|first| {
                [
                    nine[first],
                    nine[first + 1],
                    nine[first + 3],
                    nine[first + 4],
                ]
            });
            if exponent == level - 2 {
                let mut four = groups.map(|group| self.arena.branch(group));
                for square in &mut four {
                    *square = self.future(*square, level - 1)?;
                }
                four
            } else {
                // The whole step is already made: only the middles are wanted.
                groups.map(|group| {
                    self.arena.branch(std::array::from_fn(|index| {
                        self.arena.children(group[index])[3 - index]
                    }))
                })
            }
        };
        let future = self.arena.branch(children);
        self.arena.set_memo(node, exponent as u8 + 1, future);
        Ok(future)
    }

    /// Steps sixteen leaves, and gives the four in the middle.
    #[inline(always)]
    fn step_patch<S: Simd>(
        &mut self,
        simd: S,
        leaves: [[NodeId; 4]; 4],
        generations: usize,
    ) -> [NodeId; 4] {
        let mut rows = [0u64; PATCH_ROWS];
        for (band, rows) in rows.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let (west, east, at) = (leaves[band / 2 * 2], leaves[band / 2 * 2 + 1], band % 2 * 2);
            let (a, b, c, d) = (
                self.arena.rows(west[at]),
                self.arena.rows(west[at + 1]),
                self.arena.rows(east[at]),
                self.arena.rows(east[at + 1]),
            );
            for (y, row) in rows.iter_mut().enumerate() {
                *row = u64::from(a[y])
                    | u64::from(b[y]) << 16
                    | u64::from(c[y]) << 32
                    | u64::from(d[y]) << 48;
            }
        }
        let height = 32 + 2 * generations;
        self.patch.rows[..height].copy_from_slice(&rows[16 - generations..48 + generations]);
        self.patch
            .evolve(simd, self.circuit, height, generations, false);
        let mut result = [[0u16; 16]; 4];
        for (index, leaf) in result.iter_mut().enumerate() {
            for (row, &word) in leaf.iter_mut().zip(&self.patch.rows[index / 2 * 16..]) {
                *row = (word >> (16 + index % 2 * 16)) as u16;
            }
        }
        result.map(|leaf| self.arena.leaf(leaf))
    }

    #[inline]
    fn check_limits(&mut self) -> Result<(), Stop> {
        self.worked_out = self.worked_out.wrapping_add(1);
        match () {
            () if !self.worked_out.is_multiple_of(256) => Ok(()),
            () if self.progress.is_cancelled() => Err(Stop::Cancelled),
            () if self.arena.memory() > self.memory_limit => Err(Stop::OutOfMemory),
            () if self
                .deadline
                .is_some_and(|deadline| Instant::now() > deadline) =>
            {
                Err(Stop::OutOfTime)
            }
            () => Ok(()),
        }
    }
}
