//! An interpreter of circuits, for processors that get no machine code. The last gate's result
//! stays in registers, the *accumulator*. Most gates take that as an input, and many results are
//! never stored. Loads and stores are what bound an interpreter.

use crate::engine::circuit::{Circuit, Form};
use fearless_simd::{prelude::*, u64x4};

/// Some rows that lie together.
pub type Chunk = [u64; CHUNK_ROWS];
pub const CHUNK_ROWS: usize = 4;
/// The accumulator holds up to this many chunks, which takes half of the registers with SSE.
pub const CHUNKS_AT_ONCE: usize = 4;
/// One for each `u8`, so that no index is checked. No circuit has so many signals waiting at once.
const SLOTS: usize = 256;
/// The first slots hold the nine cells, row by row.
const CELLS: usize = 9;

/// Which of a gate's inputs is the accumulator.
#[derive(Clone, Copy)]
enum Held {
    None,
    A,
    B,
    C,
}

#[derive(Clone, Copy)]
struct GateStep {
    form: Form,
    held: Held,
    /// The slots of the inputs that are not held.
    inputs: [u8; 3],
    /// None if only the next gate needs the result.
    output: Option<u8>,
}

/// A circuit that takes `Inputs::Cells`, with its signals given slots. A slot is used again as soon
/// as it can be, which keeps them all in the first-level cache.
pub struct Program {
    steps: Vec<GateStep>,
}

impl Program {
    pub fn new(circuit: &Circuit) -> Self {
        let mut last_user = vec![0; CELLS + circuit.gates.len()];
        for (index, gate) in circuit.gates.iter().enumerate() {
            for input in gate.inputs {
                last_user[usize::from(input)] = index;
            }
        }
        let mut slot_of: Vec<Option<u8>> = (0..CELLS as u8).map(Some).collect();
        let mut free: Vec<u8> = (CELLS as u8..=u8::MAX).rev().collect();
        let mut steps = Vec::new();
        for (index, gate) in circuit.gates.iter().enumerate() {
            let signals = gate.inputs.map(usize::from);
            let inputs = signals.map(|signal| slot_of[signal].unwrap_or(0));
            for signal in signals {
                if last_user[signal] == index {
                    free.extend(slot_of[signal].take());
                }
            }
            let result = CELLS + index;
            let next = circuit.gates.get(index + 1).map(|next| next.inputs);
            let is_result = |&input: &u16| usize::from(input) == result;
            let uses_by_next = next.into_iter().flatten().filter(is_result).count();
            let is_stored = last_user[result] > index + 1 || uses_by_next > 1;
            let output = is_stored.then(|| free.pop().expect("there are slots for any circuit"));
            let is_last_result = |&signal: &usize| index > 0 && signal == result - 1;
            steps.push(GateStep {
                form: gate.form,
                held: match signals.iter().position(is_last_result) {
                    None => Held::None,
                    Some(place) => [Held::A, Held::B, Held::C][place],
                },
                inputs,
                output,
            });
            slot_of.push(output);
        }
        Self { steps }
    }
}

/// One signal of every chunk.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct SignalRows([Chunk; CHUNKS_AT_ONCE]);

/// Room for a program's signals.
pub struct Signals(Box<[SignalRows; SLOTS]>);

impl Default for Signals {
    fn default() -> Self {
        // Built on the stack, it would be a part of every frame of HashLife's recursion.
        let slots = vec![SignalRows([[0; _]; _]); SLOTS].try_into();
        Self(slots.unwrap_or_else(|_| unreachable!("the length is that of the array")))
    }
}

impl Signals {
    /// Takes a chunk's rows, with one more above them and one below.
    #[inline(always)]
    pub fn set_cells<S: Simd>(&mut self, simd: S, chunk: usize, rows: &[u64]) {
        let rows = &rows[..CHUNK_ROWS + 2];
        for line in 0..3 {
            let cells = u64x4::from_slice(simd, &rows[line..line + CHUNK_ROWS]);
            let west = 3 * line;
            // Adding shifts left by one, and is cheaper than a shift on most processors.
            (cells + cells).store_slice(&mut self.0[west].0[chunk]);
            cells.store_slice(&mut self.0[west + 1].0[chunk]);
            (cells >> 1).store_slice(&mut self.0[west + 2].0[chunk]);
        }
    }

    /// Works out the next states of the first chunks, one for each of `results`.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, program: &Program, results: &mut [Chunk]) {
        // A glider is only a chunk or two.
        if results.len() <= CHUNKS_AT_ONCE / 2 {
            self.run_on::<S, { CHUNKS_AT_ONCE / 2 }>(simd, program, results);
        } else {
            self.run_on::<S, CHUNKS_AT_ONCE>(simd, program, results);
        }
    }

    #[inline(always)]
    fn run_on<S: Simd, const CHUNKS: usize>(
        &mut self,
        simd: S,
        program: &Program,
        results: &mut [Chunk],
    ) {
        let slots = &mut *self.0;
        let mut accumulator = [u64x4::splat(simd, 0); CHUNKS];
        for step in &program.steps {
            let [a, b, c] = step.inputs.map(|slot| &slots[usize::from(slot)].0);
            // Each case is a copy of every form, so that no signal is moved between registers.
            macro_rules! apply {
                (|$held:ident, $load:ident| $inputs:expr) => {
                    step.form.apply_to_many(
                        &mut accumulator,
                        CHUNKS,
                        #[inline(always)]
                        |accumulator, chunk| {
                            let $held = accumulator[chunk];
                            let $load = |rows: &[Chunk]| u64x4::from_slice(simd, &rows[chunk]);
                            $inputs
                        },
                        #[inline(always)]
                        |accumulator, chunk, result| accumulator[chunk] = result,
                    )
                };
            }
            match step.held {
                Held::None => apply!(|_held, load| [load(a), load(b), load(c)]),
                Held::A => apply!(|held, load| [held, load(b), load(c)]),
                Held::B => apply!(|held, load| [load(a), held, load(c)]),
                Held::C => apply!(|held, load| [load(a), load(b), held]),
            }
            if let Some(slot) = step.output {
                for (result, rows) in accumulator.iter().zip(&mut slots[usize::from(slot)].0) {
                    result.store_slice(rows);
                }
            }
        }
        for (held, result) in accumulator.iter().zip(results) {
            held.store_slice(result);
        }
    }
}
