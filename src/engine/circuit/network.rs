//! A circuit that is being worked on. Its gates may have any function of three inputs, and its
//! output may be the complement of what is wanted. `finish` puts both right.

use super::forms::WIRINGS;
use super::gates::{Circuit, Gate, Inputs};
use crate::life::{Neighbourhood, Table};
use std::ops::Range;

/// An index into `Network::tables`.
pub type Signal = usize;

#[derive(Clone, Copy)]
pub struct NetworkNode {
    pub inputs: [Signal; 3],
    /// Bit `a + 2b + 4c` is its output.
    pub function: u8,
}

impl NetworkNode {
    /// Its truth table, given those of all signals.
    #[inline]
    pub fn table(self, tables: &[Table]) -> Table {
        let [a, b, c] = self.inputs;
        let mut entries = [0; 8];
        for (row, entry) in entries.iter_mut().enumerate() {
            *entry = 0u64.wrapping_sub((self.function >> row & 1).into());
        }
        let choose = |switch: u64, off: u64, on: u64| off ^ (switch & (off ^ on));
        let mut table = Table::NEVER;
        for (word, result) in table.0.iter_mut().enumerate() {
            let by_a = |row: usize| choose(tables[a].0[word], entries[row], entries[row + 1]);
            let by_b = |row| choose(tables[b].0[word], by_a(row), by_a(row + 2));
            *result = choose(tables[c].0[word], by_b(0), by_b(4));
        }
        table
    }

    /// Keeps the output the same after `inputs[place]` has been replaced by its complement.
    pub fn invert_input(&mut self, place: usize) {
        let moved = |row: u8| (self.function >> (row ^ (1 << place)) & 1) << row;
        self.function = (0..8).map(moved).sum();
    }
}

#[derive(Clone)]
pub struct Network {
    inputs: Inputs,
    /// The truth table of each signal: first the inputs, and then the nodes.
    pub tables: Vec<Table>,
    /// Each node uses only signals that come before its own.
    nodes: Vec<NetworkNode>,
    pub output: Signal,
}

impl Network {
    pub fn new(inputs: Inputs) -> Self {
        Self {
            inputs,
            tables: inputs.tables(),
            nodes: Vec::new(),
            output: 0,
        }
    }

    /// The signals that nodes make.
    pub fn made(&self) -> Range<Signal> {
        self.inputs.names().len()..self.tables.len()
    }

    pub fn node(&self, signal: Signal) -> NetworkNode {
        self.nodes[signal - self.made().start]
    }

    /// `tidy` must follow a change.
    pub fn node_mut(&mut self, signal: Signal) -> &mut NetworkNode {
        let first = self.made().start;
        &mut self.nodes[signal - first]
    }

    pub fn add(&mut self, node: NetworkNode) -> Signal {
        self.tables.push(node.table(&self.tables));
        self.nodes.push(node);
        self.tables.len() - 1
    }

    /// Drops the nodes that the output does not need, puts the others in order, and works out their
    /// tables afresh.
    pub fn tidy(&mut self) {
        let made = self.made();
        let old_nodes = std::mem::take(&mut self.nodes);
        self.tables.truncate(made.start);
        let mut renumbered: Vec<Option<Signal>> = (0..made.start).map(Some).collect();
        renumbered.resize(made.end, None);
        self.output = self.add_with_inputs(self.output, &old_nodes, &mut renumbered);
    }

    fn add_with_inputs(
        &mut self,
        old: Signal,
        old_nodes: &[NetworkNode],
        renumbered: &mut [Option<Signal>],
    ) -> Signal {
        if let Some(signal) = renumbered[old] {
            return signal;
        }
        let mut node = old_nodes[old - self.made().start];
        for input in &mut node.inputs {
            *input = self.add_with_inputs(*input, old_nodes, renumbered);
        }
        let signal = self.add(node);
        renumbered[old] = Some(signal);
        signal
    }

    /// The circuit of a tidy network. A signal that is 1 in an empty neighbourhood is replaced by
    /// its complement, since every `Form`, like the rule itself, gives 0 there.
    pub fn finish(&self) -> Circuit {
        let zero_when_empty = |table: &Table| {
            if table.contains(Neighbourhood::EMPTY) {
                !*table
            } else {
                *table
            }
        };
        let tables: Vec<Table> = self.tables.iter().map(zero_when_empty).collect();
        let gate_for = |signal| cheapest_gate(self.node(signal).inputs, tables[signal], &tables);
        let mut gates: Vec<Gate> = self.made().map(gate_for).collect();
        if gates.is_empty() {
            gates.push(cheapest_gate(
                [self.output; 3],
                tables[self.output],
                &tables,
            ));
        }
        Circuit {
            inputs: self.inputs,
            gates,
        }
    }
}

/// The neighbourhoods in which three signals have each of their eight sets of values.
#[inline]
pub fn rows_of(inputs: [Signal; 3], tables: &[Table]) -> impl Iterator<Item = Table> {
    let [a, b, c] = inputs;
    let either = move |signal: Signal, is_on: bool| {
        if is_on {
            tables[signal]
        } else {
            !tables[signal]
        }
    };
    (0..8)
        .map(move |row| either(a, row & 1 != 0) & either(b, row & 2 != 0) & either(c, row & 4 != 0))
}

/// Some values of the inputs may never occur together, which leaves a choice of forms.
fn cheapest_gate(inputs: [Signal; 3], output: Table, tables: &[Table]) -> Gate {
    let mut occurring = 0;
    let mut function = 0;
    for (row, neighbourhoods) in rows_of(inputs, tables).enumerate() {
        occurring |= u8::from(!neighbourhoods.is_empty()) << row;
        function |= u8::from(!(neighbourhoods & output).is_empty()) << row;
    }
    let wiring = WIRINGS
        .iter()
        .find(|wiring| wiring.function & occurring == function)
        .expect("every function that is 0 at rest has a form");
    Gate {
        form: wiring.form,
        inputs: wiring.order.map(|place| inputs[place] as u16),
    }
}
