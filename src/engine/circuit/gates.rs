//! A finished circuit.

use super::forms::Form;
use crate::life::{Neighbourhood, Table};

/// What a circuit is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inputs {
    /// The nine cells, row by row.
    Cells,
    /// The middle cell, and the digits of the sum of all nine: `ones + 2 * (twos_a + twos_b) + 4 *
    /// fours`. That is enough for a totalistic rule, and the sum of a row serves three rows of
    /// cells.
    Sums,
}

impl Inputs {
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Cells => &["nw", "n", "ne", "w", "alive", "e", "sw", "s", "se"],
            Self::Sums => &["alive", "ones", "twos_a", "twos_b", "fours"],
        }
    }

    /// Each input as a function of the neighbourhood.
    pub fn tables(self) -> Vec<Table> {
        let cell_at = |offset| Table::from_fn(|each| each.has(offset));
        let cells: Vec<Table> = Neighbourhood::offsets().map(cell_at).collect();
        if self == Self::Cells {
            return cells;
        }
        let add = |a: Table, b: Table, c: Table| [a ^ b ^ c, (a & b) | ((a ^ b) & c)];
        let [above, middle, below] =
            [0, 3, 6].map(|at| add(cells[at], cells[at + 1], cells[at + 2]));
        let [ones, twos_a] = add(above[0], middle[0], below[0]);
        let [twos_b, fours] = add(above[1], middle[1], below[1]);
        vec![cells[4], ones, twos_a, twos_b, fours]
    }
}

/// Signals are numbered with the circuit's inputs first, and then each gate's output in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    pub form: Form,
    /// All come before the gate's own signal.
    pub inputs: [u16; 3],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Circuit {
    pub inputs: Inputs,
    /// There is at least one, and the last gives the next state.
    pub gates: Vec<Gate>,
}

impl Circuit {
    /// What it takes where an instruction has only two inputs.
    pub fn operations(&self) -> usize {
        self.gates.iter().map(|gate| gate.form.operations()).sum()
    }

    /// Some processors pay by the gate and some by the operation, and a gate is two or three of
    /// those.
    pub fn cost(&self) -> usize {
        2 * self.gates.len() + self.operations()
    }

    /// What it gives for each neighbourhood.
    pub fn table(&self) -> Table {
        let mut signals = self.inputs.tables();
        for gate in &self.gates {
            let inputs = gate.inputs.map(|input| signals[usize::from(input)]);
            signals.push(gate.form.apply(inputs));
        }
        signals[signals.len() - 1]
    }
}
