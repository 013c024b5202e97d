//! A circuit as the operations that one kind of vector has. Each makes a new *value*.

use super::x86::Vectors;
use crate::engine::circuit::Circuit;
use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor, Not};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// The rows that lie this many below the upper neighbours.
    Load(u8),
    /// Each cell takes its western neighbour's state.
    FromWest,
    FromEast,
    And,
    Or,
    Xor,
    /// The second input, without the first.
    AndNot,
    /// Any gate. Bit `a + 2b + 4c` is its output.
    Ternary(u8),
}

/// ValueList are numbered in the order in which they are made.
pub struct Value {
    pub operation: Operation,
    pub inputs: Vec<usize>,
}

/// The last value is the next state. A cell is fetched only when a gate first needs it, which
/// leaves more registers free.
pub fn of_circuit(circuit: &Circuit, vectors: Vectors) -> Vec<Value> {
    const CELLS: usize = 9;
    let values = ValueList::default();
    let mut gate_values = Vec::new();
    for gate in &circuit.gates {
        let inputs = gate.inputs.map(|signal| match usize::from(signal) {
            cell @ ..CELLS => values.of_cell(cell),
            signal => gate_values[signal - CELLS],
        });
        gate_values.push(match vectors {
            Vectors::Avx512 => values.add(Operation::Ternary(gate.form.0), &inputs),
            Vectors::Avx2 => {
                gate.form
                    .apply(inputs.map(|input| values.term(input)))
                    .value
            }
        });
    }
    let result = gate_values[gate_values.len() - 1];
    let mut values = values.0.into_inner();
    values.truncate(result + 1);
    values
}

#[derive(Default)]
struct ValueList(RefCell<Vec<Value>>);

impl ValueList {
    /// Gives the value that is there already, if one is made in the same way.
    fn add(&self, operation: Operation, inputs: &[usize]) -> usize {
        let mut values = self.0.borrow_mut();
        let is_same = |value: &Value| value.operation == operation && value.inputs == inputs;
        values.iter().position(is_same).unwrap_or_else(|| {
            let inputs = inputs.to_vec();
            values.push(Value { operation, inputs });
            values.len() - 1
        })
    }

    /// The nine cells are numbered row by row.
    fn of_cell(&self, cell: usize) -> usize {
        let row = self.add(Operation::Load(cell as u8 / 3), &[]);
        match cell % 3 {
            0 => self.add(Operation::FromWest, &[row]),
            1 => row,
            _ => self.add(Operation::FromEast, &[row]),
        }
    }

    fn term(&self, value: usize) -> FormulaTerm<'_> {
        FormulaTerm {
            values: self,
            value,
            is_negated: false,
        }
    }
}

/// Running a gate's formula on terms writes down its operations. A formula negates only what comes
/// after an `&`.
#[derive(Clone, Copy)]
struct FormulaTerm<'a> {
    values: &'a ValueList,
    value: usize,
    is_negated: bool,
}

impl FormulaTerm<'_> {
    fn with(self, operation: Operation, other: Self) -> Self {
        let value = self.values.add(operation, &[self.value, other.value]);
        self.values.term(value)
    }
}

impl Not for FormulaTerm<'_> {
    type Output = Self;

    fn not(self) -> Self {
        let is_negated = !self.is_negated;
        Self { is_negated, ..self }
    }
}

impl BitAnd for FormulaTerm<'_> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        if other.is_negated {
            other.with(Operation::AndNot, self)
        } else {
            self.with(Operation::And, other)
        }
    }
}

impl BitOr for FormulaTerm<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(Operation::Or, other)
    }
}

impl BitXor for FormulaTerm<'_> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        self.with(Operation::Xor, other)
    }
}
