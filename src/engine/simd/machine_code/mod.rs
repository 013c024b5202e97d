//! A rule's circuit as x86 machine code, which keeps the signals in registers where the interpreter
//! loads and stores each one.
//!
//! ```text
//!   Circuit ──operations──▶ a list of values ──registers──▶ instructions ──x86──▶ bytes
//! ```
//!
//! Only this file has unsafe code. No code is used until it has given the rule's table for all 512
//! neighbourhoods. Where it does not, or the system refuses executable memory, the interpreter
//! runs.

mod operations;
mod registers;
mod x86;

use crate::engine::circuit::compile;
use crate::life::{Neighbourhood, Rule, Table};
use fearless_simd::Level;
use lru::LruCache;
use memmap2::{Mmap, MmapMut};
use parking_lot::Mutex;
use registers::SPILL_SLOTS;
use std::cell::Cell;
use std::mem::MaybeUninit;
use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};
use x86::Vectors;

/// A census starts thousands of engines under one rule.
const MOST_REMEMBERED: NonZeroUsize = NonZeroUsize::new(64).unwrap();
/// A cell's neighbours are in its own row and the two beside it.
const EXTRA_ROWS: usize = 2;

/// Room for the values that do not fit in the registers.
#[repr(C, align(64))]
struct Spills([[u64; 8]; SPILL_SLOTS]);

/// Takes the source rows, the target rows, the number of vectors, which is not 0, and the spills.
type Function = unsafe extern "sysv64" fn(*const u64, *mut u64, usize, *mut Spills);

pub struct MachineCode {
    executable: Mmap,
    vectors: Vectors,
    instruction_count: usize,
}

impl MachineCode {
    /// None if this level has no machine code. The rule must not be totalistic.
    pub fn of(rule: Rule, level: Level) -> Option<Arc<Self>> {
        type Remembered = LruCache<(Table, Vectors), Option<Arc<MachineCode>>>;
        static REMEMBERED: LazyLock<Mutex<Remembered>> =
            LazyLock::new(|| Mutex::new(LruCache::new(MOST_REMEMBERED)));

        let vectors = Vectors::of(level)?;
        let key = (*rule.table(), vectors);
        if let Some(code) = REMEMBERED.lock().get(&key) {
            return code.clone();
        }
        let code = Self::generate(rule, vectors).map(Arc::new);
        REMEMBERED.lock().put(key, code.clone());
        code
    }

    fn generate(rule: Rule, vectors: Vectors) -> Option<Self> {
        let operations = operations::of_circuit(&compile(rule), vectors);
        let instructions = registers::allocate(&operations, vectors)?;
        let bytes = x86::function(&instructions, vectors);
        let executable = make_executable(&bytes)
            .inspect_err(|error| log::info!("{rule} is interpreted: {error}"))
            .ok()?;
        let code = Self {
            executable,
            vectors,
            instruction_count: instructions.len(),
        };
        if !code.follows(rule) {
            log::warn!("the machine code of {rule} is wrong, so it is interpreted");
            return None;
        }
        Some(code)
    }

    /// Whether the code gives the rule's next state for each neighbourhood, in every lane.
    fn follows(&self, rule: Rule) -> bool {
        const SIDE: usize = 3;
        const MIDDLE_COLUMN: u64 = 0b010;
        let lanes = self.vectors.lanes();
        Neighbourhood::all().all(|each| {
            let mut square = [0; SIDE];
            for offset in Neighbourhood::offsets().filter(|&offset| each.has(offset)) {
                square[(offset.y + 1) as usize] |= 1 << (offset.x + 1);
            }
            // The side is prime to the number of lanes, so the square comes to each of them.
            let mut rows = square.repeat(lanes + 1);
            self.step(&mut rows, 0, SIDE * lanes);
            let mut results = rows.iter().step_by(SIDE).take(lanes);
            results.all(|row| (row & MIDDLE_COLUMN != 0) == rule.table().contains(each))
        })
    }

    /// Whether it pays to find the rows that need no stepping, which are skipped four at a time.
    pub fn is_costly(&self) -> bool {
        const BREAK_EVEN_INSTRUCTIONS: usize = 80;
        self.vectors == Vectors::Avx2 && self.instruction_count > BREAK_EVEN_INSTRUCTIONS
    }

    /// Advances `height` rows by a generation: row y becomes the next state of row `first + y + 1`.
    /// It works in whole vectors, and so may write more rows than that.
    #[inline(always)]
    pub fn step(&self, rows: &mut [u64], first: usize, height: usize) {
        let height = height.next_multiple_of(self.vectors.lanes());
        let rows = Cell::from_mut(rows).as_slice_of_cells();
        self.call(&rows[first..][..height + EXTRA_ROWS], &rows[..height]);
    }

    /// Row y of `target`, which is whole vectors, becomes the next state of row `y + 1` of
    /// `source`.
    #[inline(always)]
    pub fn step_into(&self, source: &[u64], target: &mut [u64]) {
        let source = &source[..target.len() + EXTRA_ROWS];
        self.call(source, Cell::from_mut(target).as_slice_of_cells());
    }

    /// The rows may overlap. A `Row` is a `u64` or a `Cell` of one.
    #[inline(always)]
    fn call<Row>(&self, source: &[Row], target: &[Cell<u64>]) {
        const { assert!(size_of::<Row>() == size_of::<u64>()) };
        assert!(source.len() >= target.len() + EXTRA_ROWS);
        let vector_count = target.len() / self.vectors.lanes();
        if vector_count == 0 {
            return;
        }
        let source = source.as_ptr().cast();
        let target = target.as_ptr().cast_mut().cast();
        let mut spills = MaybeUninit::<Spills>::uninit();
        #[expect(unsafe_code, reason = "generated code is called through a pointer")]
        // SAFETY: the mapping holds a whole function of this type, in instructions that the
        // processor's `Level` vouches for. It reads only `source`, and writes only the cells of
        // `target` and the spill slots, each of which it writes before it reads.
        unsafe {
            let function: Function = std::mem::transmute(self.executable.as_ptr());
            function(source, target, vector_count, spills.as_mut_ptr());
        }
    }
}

/// The memory is never writable and executable at once.
fn make_executable(bytes: &[u8]) -> std::io::Result<Mmap> {
    let mut memory = MmapMut::map_anon(bytes.len())?;
    memory.copy_from_slice(bytes);
    memory.make_exec()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: [&str; 6] = [
        "B2-a/S12",
        "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8",
        "B2aei3r4kn5jnr6k/S2ai3k4iknqr5r6ai",
        "B2/S34H",
        "W30",
        // A random table, whose circuit is as large as any, and spills.
        "MAPRXx2nznYZEGZwOW9vPvIWzfOkcveH8Gw6mtE8TBDbdcp/mm9nozrpqB9HewlsbCH7+JsB/8NIdfbCzN3dzilxg",
    ];

    fn vectors_here() -> Vec<Vectors> {
        let avx2 = Level::new().as_avx2().map(|_| Vectors::Avx2);
        avx2.into_iter().chain(Vectors::of(Level::new())).collect()
    }

    /// A failure would otherwise show only as a slower run.
    #[test]
    fn each_rule_gets_code_that_passes_its_check() {
        for vectors in vectors_here() {
            for rule in RULES {
                let code = MachineCode::generate(rule.parse().unwrap(), vectors);
                assert!(code.is_some(), "{rule} with {vectors:?}");
            }
        }
    }

    #[test]
    fn the_check_tells_one_rule_from_its_nearest_neighbour() {
        for vectors in vectors_here() {
            let code = MachineCode::generate("B2-a/S12".parse().unwrap(), vectors).unwrap();
            assert!(!code.follows("B2-a/S128".parse().unwrap()));
        }
    }
}
