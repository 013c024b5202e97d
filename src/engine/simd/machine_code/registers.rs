//! Gives each value a register. When they are all taken, the value that is needed last is *spilt*
//! to memory.

use super::operations::{Operation, Value};
use super::x86::{Instruction, Register, Vectors};
use crate::engine::circuit::Form;

/// More than any circuit has waiting at once.
pub const SPILL_SLOTS: usize = 144;

/// The instructions for one vector of rows, which end by storing the last value. None if there are
/// too few spill slots.
pub fn allocate(values: &[Value], vectors: Vectors) -> Option<Vec<Instruction>> {
    let mut allocator = Allocator {
        values,
        now: 0,
        registers: vec![None; vectors.register_count()],
        slots: vec![None; SPILL_SLOTS],
        instructions: Vec::new(),
    };
    let mut result = Register(0);
    for now in 0..values.len() {
        allocator.now = now;
        result = allocator.make_value()?;
    }
    allocator.instructions.push(Instruction::Store(result));
    Some(allocator.instructions)
}

struct Allocator<'a> {
    values: &'a [Value],
    /// The value that is being made.
    now: usize,
    /// The value that each holds. It may be one that is no longer needed.
    registers: Vec<Option<usize>>,
    slots: Vec<Option<usize>>,
    instructions: Vec<Instruction>,
}

impl Allocator<'_> {
    /// The first value from `from` on that has this one as an input.
    fn next_use(&self, held: Option<usize>, from: usize) -> Option<usize> {
        let held = held?;
        (from..self.values.len()).find(|&user| self.values[user].inputs.contains(&held))
    }

    fn make_value(&mut self) -> Option<Register> {
        let value = &self.values[self.now];
        let fetched = value.inputs.iter().map(|&input| self.fetch(input));
        let inputs: Vec<Register> = fetched.collect::<Option<_>>()?;
        let is_used_up = |input: &Register| {
            let held = self.registers[usize::from(input.0)];
            self.next_use(held, self.now + 1).is_none()
        };
        let output = match inputs.iter().copied().find(is_used_up) {
            Some(input) => input,
            None => self.free_register()?,
        };
        match (value.operation, &inputs[..]) {
            (Operation::Ternary(table), &[a, b, c]) => {
                self.add_gate(Form(table), [a, b, c], output)
            }
            (operation, _) => self.instructions.push(Instruction::Apply {
                operation,
                output,
                inputs: [0, 1].map(|place| inputs.get(place).copied().unwrap_or(output)),
            }),
        }
        self.registers[usize::from(output.0)] = Some(self.now);
        Some(output)
    }

    /// The instruction writes over its first input, so the inputs are turned until that is
    /// `output`, and the table with them.
    fn add_gate(&mut self, form: Form, mut inputs: [Register; 3], output: Register) {
        /// The truth tables of the instruction's own operands.
        const OPERANDS: [u8; 3] = [0xf0, 0xcc, 0xaa];
        let turn = inputs.iter().position(|&input| input == output);
        if turn.is_none() {
            let source = inputs[0];
            self.instructions.push(Instruction::Move { output, source });
        }
        let mut operands = OPERANDS;
        inputs.rotate_left(turn.unwrap_or(0));
        operands.rotate_right(turn.unwrap_or(0));
        self.instructions.push(Instruction::Apply {
            operation: Operation::Ternary(form.apply(operands)),
            output,
            inputs: [inputs[1], inputs[2]],
        });
    }

    fn fetch(&mut self, value: usize) -> Option<Register> {
        let holds_it = |held: &Option<usize>| *held == Some(value);
        if let Some(number) = self.registers.iter().position(holds_it) {
            return Some(Register(number as u8));
        }
        let output = self.free_register()?;
        let slot = self.slots.iter().position(holds_it)?;
        self.instructions.push(Instruction::Reload { output, slot });
        self.registers[usize::from(output.0)] = Some(value);
        Some(output)
    }

    /// The present value's inputs are needed soonest, so it is never one of theirs.
    fn free_register(&mut self) -> Option<Register> {
        let wait = |number: &usize| {
            let next_use = self.next_use(self.registers[*number], self.now);
            next_use.unwrap_or(usize::MAX)
        };
        let number = (0..self.registers.len()).max_by_key(wait)?;
        let source = Register(number as u8);
        let held = self.registers[number].take();
        if self.next_use(held, self.now).is_some() && !self.slots.contains(&held) {
            let is_free = |slot: &Option<usize>| self.next_use(*slot, self.now).is_none();
            let slot = self.slots.iter().position(is_free)?;
            self.slots[slot] = held;
            self.instructions.push(Instruction::Spill { source, slot });
        }
        Some(source)
    }
}
