//! One generation of a block of cells under any rule, by interpreting its circuit. Each gate is applied to
//! a whole block, so that choosing what to do costs little beside doing it.

use super::adders::{load, store};
use crate::engine::circuit::Circuit;
use fearless_simd::prelude::*;

/// A block is one word from each of so many rows.
pub const BLOCK_ROWS: usize = 32;
/// The signals that are the nine cells, row by row.
const CELLS: usize = 9;

/// One signal of a block.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Block(pub [u64; BLOCK_ROWS]);

/// One of the three columns of a neighbourhood.
#[derive(Clone, Copy)]
pub enum Column {
    West,
    Middle,
    East,
}

/// Room for a circuit's signals. It is kept from block to block only for its allocation.
#[derive(Default)]
pub struct Signals(Vec<Block>);

impl Signals {
    /// The circuit takes `Inputs::Cells`.
    #[inline(always)]
    pub fn make_room_for(&mut self, circuit: &Circuit) {
        self.0.resize(CELLS + circuit.gates.len(), Block([0; _]));
    }

    /// Sets one column of the neighbourhoods of a vector of the block's rows, from the cells above them,
    /// level with them and below them.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, column: Column, row: usize, cells: [S::u64s; 3]) {
        let inputs = &mut self.0[..CELLS];
        store::<S>(cells[0], &mut inputs[column as usize].0, row);
        store::<S>(cells[1], &mut inputs[3 + column as usize].0, row);
        store::<S>(cells[2], &mut inputs[6 + column as usize].0, row);
    }

    /// The next states. All steps share this one copy of the interpreter, since it is large.
    #[inline(never)]
    pub fn run<S: Simd>(&mut self, simd: S, circuit: &Circuit) -> &Block {
        let signals = self.0.as_mut_slice();
        simd.vectorize(
            #[inline(always)]
            || apply_gates(simd, circuit, signals),
        );
        &self.0[self.0.len() - 1]
    }
}

#[inline(always)]
fn apply_gates<S: Simd>(simd: S, circuit: &Circuit, signals: &mut [Block]) {
    let lanes = S::u64s::LEN;
    for (signal, gate) in (CELLS..).zip(&circuit.gates) {
        let (earlier, later) = signals.split_at_mut(signal);
        let a = &earlier[usize::from(gate.inputs[0])].0;
        let b = &earlier[usize::from(gate.inputs[1])].0;
        let c = &earlier[usize::from(gate.inputs[2])].0;
        let output = &mut later[0].0;
        gate.form.apply_to_many(
            BLOCK_ROWS / lanes,
            #[inline(always)]
            |vector| {
                let row = vector * lanes;
                [load(simd, a, row), load(simd, b, row), load(simd, c, row)]
            },
            #[inline(always)]
            |vector, result| store::<S>(result, output, vector * lanes),
        );
    }
}
