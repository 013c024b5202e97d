//! First circuits for a rule. Each splits the table on one signal after another, until a part is
//! something that the circuit has already, or that one more gate makes.
//!
//! Splitting on the cells gives a decision diagram. Splitting on the digits of a sum gives adders
//! with exceptions: a neighbour count for which the rule has all the letters or none (as in `B2-a`)
//! needs no more splits, and only the other counts are split on the cells.

use super::compiler::Random;
use super::gates::Inputs;
use super::network::{Network, NetworkNode, Signal};
use super::search::{GateSearch, Wanted};
use crate::life::Table;

// The signals of `Inputs::Cells`. Opposite cells stand together.
const CENTRE: Signal = 4;
const SIDES: [Signal; 4] = [1, 7, 3, 5];
const CORNERS: [Signal; 4] = [0, 8, 2, 6];

const PARITY: u8 = 0b1001_0110;
const MAJORITY: u8 = 0b1110_1000;
const A_XOR_B: u8 = 0b0110_0110;
const A_AND_B: u8 = 0b1000_1000;
const A_AND_B_XOR_C: u8 = 0b0111_1000;

#[derive(Clone, Copy, Debug)]
pub enum Draft {
    /// A decision diagram that splits on the middle cell first.
    CentreFirst,
    /// A decision diagram that splits on the four sides first.
    SidesFirst,
    /// Adders for the count of all eight neighbours, and then the exceptions.
    OneSum,
    /// Adders for the sides and for the corners, which between them tell most letters apart.
    TwoSums,
    /// For a totalistic rule: a decision diagram over `Inputs::Sums`, in a random order.
    GivenSums,
}

impl Draft {
    pub const OF_CELLS: [Self; 4] = [
        Self::OneSum,
        Self::TwoSums,
        Self::CentreFirst,
        Self::SidesFirst,
    ];

    pub fn build(self, table: Table, random: &mut Random) -> Network {
        let mut network = Network::new(match self {
            Self::GivenSums => Inputs::Sums,
            Self::CentreFirst | Self::SidesFirst | Self::OneSum | Self::TwoSums => Inputs::Cells,
        });
        let switches = self.switches(&mut network, random);
        let wanted = Wanted::of(table, Table::ALWAYS);
        network.output = make(&mut network, wanted, &switches, random);
        network.tidy();
        network
    }

    /// The signals to split on, in order. Together they determine the rule's result.
    fn switches(self, network: &mut Network, random: &mut Random) -> Vec<Signal> {
        match self {
            Self::CentreFirst => [&[CENTRE][..], &SIDES, &CORNERS].concat(),
            Self::SidesFirst => [&SIDES[..], &[CENTRE], &CORNERS].concat(),
            Self::OneSum => [&sum_of_eight(network)[..], &[CENTRE], &SIDES, &CORNERS].concat(),
            Self::TwoSums => {
                let sides = sum_of_four(network, SIDES);
                let corners = sum_of_four(network, CORNERS);
                [&[CENTRE][..], &sides, &corners, &SIDES, &CORNERS].concat()
            }
            Self::GivenSums => {
                let mut inputs: Vec<Signal> = (0..network.tables.len()).collect();
                random.shuffle(&mut inputs);
                inputs
            }
        }
    }
}

fn gate(network: &mut Network, function: u8, inputs: [Signal; 3]) -> Signal {
    network.add(NetworkNode { inputs, function })
}

/// The ones and the twos of a sum.
fn full_adder(network: &mut Network, inputs: [Signal; 3]) -> [Signal; 2] {
    [PARITY, MAJORITY].map(|function| gate(network, function, inputs))
}

fn half_adder(network: &mut Network, a: Signal, b: Signal) -> [Signal; 2] {
    [A_XOR_B, A_AND_B].map(|function| gate(network, function, [a, b, b]))
}

/// The ones and the twos of the sum of four signals, modulo 4.
fn sum_of_four(network: &mut Network, [a, b, c, last]: [Signal; 4]) -> [Signal; 2] {
    // An extra signal for the search to use: many letters depend on whether two live cells are
    // opposite each other.
    gate(network, A_XOR_B, [a, b, b]);
    let [ones, twos] = full_adder(network, [a, b, c]);
    [A_XOR_B, A_AND_B_XOR_C].map(|function| gate(network, function, [ones, last, twos]))
}

/// The ones, the twos and the fours of the count of neighbours, modulo 8.
fn sum_of_eight(network: &mut Network) -> [Signal; 3] {
    let [side_ones, side_twos] = full_adder(network, [SIDES[0], SIDES[2], SIDES[3]]);
    let [corner_ones, corner_twos] = full_adder(network, [CORNERS[0], CORNERS[2], CORNERS[3]]);
    let [rest_ones, rest_twos] = half_adder(network, SIDES[1], CORNERS[1]);
    let [ones, carry] = full_adder(network, [side_ones, corner_ones, rest_ones]);
    let [pairs, fours] = full_adder(network, [side_twos, corner_twos, rest_twos]);
    let inputs = [carry, pairs, fours];
    let [twos, fours] = [A_XOR_B, A_AND_B_XOR_C].map(|function| gate(network, function, inputs));
    [ones, twos, fours]
}

/// Gives a signal that is the function or its complement, and adds the nodes that this needs.
fn make(network: &mut Network, wanted: Wanted, switches: &[Signal], random: &mut Random) -> Signal {
    let will_do = |&table: &Table| wanted.is_met_by(table) || wanted.is_met_by(!table);
    if let Some(signal) = network.tables.iter().position(will_do) {
        return signal;
    }
    let newest_first: Vec<Signal> = (0..network.tables.len()).rev().collect();
    let mut search = GateSearch::new(&network.tables, &newest_first, random);
    if let Some(node) = search.find(wanted, |_| true) {
        return network.add(node);
    }

    let (&switch, rest) = switches
        .split_first()
        .expect("after the last split every part is constant");
    let when_on = network.tables[switch];
    let halves = [wanted.within(!when_on), wanted.within(when_on)];
    if halves.iter().any(|half| (half.on | half.off).is_empty()) {
        return make(network, wanted, rest, random);
    }
    let [off, on] = halves.map(|half| {
        if half.is_constant() {
            switch
        } else {
            make(network, half, rest, random)
        }
    });
    network.add(wanted.node_from([switch, off, on], &network.tables))
}
