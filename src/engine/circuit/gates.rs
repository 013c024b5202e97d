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
        let add_digit = |digit: usize| add(above[digit], middle[digit], below[digit]);
        let [ones, twos_a] = add_digit(0);
        let [twos_b, fours] = add_digit(1);
        let alive = cells[cells.len() / 2];
        vec![alive, ones, twos_a, twos_b, fours]
    }
}

/// Signals are numbered with the circuit's inputs first, and then each gate's output in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    pub form: Form,
    /// Signal numbers, each lower than that of the gate's own output.
    pub inputs: [u16; 3],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Circuit {
    pub inputs: Inputs,
    /// Never empty. The last gate gives the cell's next state.
    pub gates: Vec<Gate>,
}

impl Circuit {
    /// The number of instructions on a processor whose instructions have only two inputs.
    pub fn operations(&self) -> usize {
        self.gates.iter().map(|gate| gate.form.operations()).sum()
    }

    /// What the compiler minimises. Some processors pay by the gate and some by the operation. A
    /// gate counts double, since a typical one is two or three operations.
    pub fn cost(&self) -> usize {
        2 * self.gates.len() + self.operations()
    }

    /// The circuit's output for each neighbourhood.
    pub fn table(&self) -> Table {
        let mut signals = self.inputs.tables();
        for gate in &self.gates {
            let inputs = gate.inputs.map(|input| signals[usize::from(input)]);
            signals.push(gate.form.apply(inputs));
        }
        signals[signals.len() - 1]
    }
}
