//! An interpreter of circuits. Each gate is applied to all the rows that are wanted, so that
//! decoding an instruction costs little compared with running it.

use crate::engine::circuit::{Circuit, Form};
use fearless_simd::{prelude::*, u64x8};

/// A chunk is the rows that a gate takes in one vector.
pub const CHUNK_ROWS: usize = 8;
pub const MOST_CHUNKS: usize = 8;
/// A circuit has at most 127 gates, and each uses up at most three signals. So fewer than this many
/// are ever waiting to be used.
const SLOTS: usize = 128;
/// The first slots hold the nine cells, row by row.
const CELLS: usize = 9;

#[derive(Clone, Copy)]
struct Instruction {
    form: Form,
    inputs: [u8; 3],
    output: u8,
}

/// A circuit that takes `Inputs::Cells`, with its signals given slots. A slot is used again as soon
/// as it can be, which keeps them all in the first-level cache.
pub struct Program {
    instructions: Vec<Instruction>,
}

impl Program {
    pub fn new(circuit: &Circuit) -> Self {
        let mut last_user = vec![0; CELLS + circuit.gates.len()];
        for (index, gate) in circuit.gates.iter().enumerate() {
            for input in gate.inputs {
                last_user[usize::from(input)] = index;
            }
        }
        let mut slot_of: Vec<u8> = (0..CELLS as u8).collect();
        let mut free: Vec<u8> = (CELLS as u8..SLOTS as u8).rev().collect();
        let mut instructions = Vec::new();
        for (index, gate) in circuit.gates.iter().enumerate() {
            let signals = gate.inputs.map(usize::from);
            for signal in signals {
                if last_user[signal] == index && !free.contains(&slot_of[signal]) {
                    free.push(slot_of[signal]);
                }
            }
            let output = free.pop().expect("there are slots for any circuit");
            instructions.push(Instruction {
                form: gate.form,
                inputs: signals.map(|signal| slot_of[signal]),
                output,
            });
            slot_of.push(output);
        }
        Self { instructions }
    }

    fn result_slot(&self) -> u8 {
        self.instructions[self.instructions.len() - 1].output
    }
}

/// One signal of every chunk. The spare chunk keeps the slots from crowding into a few sets of the
/// cache.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct SignalRows([[u64; CHUNK_ROWS]; MOST_CHUNKS + 1]);

/// Room for a program's signals.
pub struct Signals(Box<[SignalRows; SLOTS]>);

impl Default for Signals {
    fn default() -> Self {
        let slots = vec![SignalRows([[0; _]; _]); SLOTS].try_into();
        Self(slots.unwrap_or_else(|_| unreachable!("the length is that of the array")))
    }
}

// `% SLOTS` changes nothing, but lets the compiler drop the bounds checks.
impl Signals {
    #[inline(always)]
    fn get<S: Simd>(&self, simd: S, slot: u8, chunk: usize) -> u64x8<S> {
        u64x8::from_slice(simd, &self.0[usize::from(slot) % SLOTS].0[chunk])
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, slot: u8, chunk: usize, words: u64x8<S>) {
        words.store_slice(&mut self.0[usize::from(slot) % SLOTS].0[chunk]);
    }

    /// Takes a chunk's rows, with one more above them and one below.
    #[inline(always)]
    pub fn set_cells<S: Simd>(&mut self, simd: S, chunk: usize, rows: &[u64]) {
        let rows = &rows[..CHUNK_ROWS + 2];
        for line in 0..3 {
            let cells = u64x8::from_slice(simd, &rows[line..line + CHUNK_ROWS]);
            let west = 3 * line as u8;
            // Adding shifts left by one, and is cheaper than a shift on most processors.
            self.set(west, chunk, cells + cells);
            self.set(west + 1, chunk, cells);
            self.set(west + 2, chunk, cells >> 1);
        }
    }

    /// Works out the next states of the first `chunks` chunks.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, program: &Program, chunks: usize) {
        let chunks = chunks.clamp(1, MOST_CHUNKS);
        for instruction in &program.instructions {
            let Instruction {
                form,
                inputs: [a, b, c],
                output,
            } = *instruction;
            form.apply_to_many(
                self,
                chunks,
                #[inline(always)]
                |signals, chunk| {
                    [
                        signals.get(simd, a, chunk),
                        signals.get(simd, b, chunk),
                        signals.get(simd, c, chunk),
                    ]
                },
                #[inline(always)]
                |signals, chunk, result| signals.set(output, chunk, result),
            );
        }
    }

    #[inline(always)]
    pub fn result<S: Simd>(&self, simd: S, program: &Program, chunk: usize) -> u64x8<S> {
        self.get(simd, program.result_slot(), chunk)
    }
}
