//! Makes a network smaller by a random walk among those that give the same output.
//!
//! A node matters only in the neighbourhoods where flipping it would flip the output. So there are
//! often other signals from which it could be made. A move rewires one node to such signals. That
//! never adds a node, and sometimes leaves another node unused.

use super::compiler::Random;
use super::network::{Network, Signal};
use super::search::{GateSearch, Wanted};
use crate::life::Table;

/// Makes one move. The network must be tidy, and is left tidy.
pub fn rewire_a_node(network: &mut Network, random: &mut Random) {
    let made = network.made();
    if made.is_empty() {
        return;
    }
    let signal = made.start + random.below(made.len());
    let depends_on_it = dependants_of(network, signal);
    let matters = where_it_matters(network, signal, &depends_on_it);
    let wanted = Wanted::of(network.tables[signal], matters);

    let mut candidates: Vec<Signal> = (0..made.end).filter(|&each| !depends_on_it[each]).collect();
    random.shuffle(&mut candidates);
    // Prefer signals that other nodes need anyway, so that the rest may become unused.
    let is_needed = needed_without(network, signal);
    candidates.sort_by_key(|&each| !is_needed[each]);

    if !replace_with_equivalent(network, signal, wanted, &candidates) {
        let old_inputs = network.node(signal).inputs;
        let is_new = |inputs: [Signal; 3]| inputs.iter().any(|input| !old_inputs.contains(input));
        let mut search = GateSearch::new(&network.tables, &candidates, random);
        match search.find(wanted, is_new) {
            Some(node) => *network.node_mut(signal) = node,
            None => vary_where_free(network, signal, wanted, random),
        }
    }
    network.tidy();
}

/// For each signal, whether it is `signal` or is made from `signal`.
fn dependants_of(network: &Network, signal: Signal) -> Vec<bool> {
    let mut depends = vec![false; network.tables.len()];
    depends[signal] = true;
    for later in signal + 1..depends.len() {
        let inputs = network.node(later).inputs;
        depends[later] = inputs.iter().any(|&input| depends[input]);
    }
    depends
}

fn where_it_matters(network: &Network, signal: Signal, depends_on_it: &[bool]) -> Table {
    let mut flipped = network.tables.clone();
    flipped[signal] = !flipped[signal];
    for later in (signal + 1..flipped.len()).filter(|&later| depends_on_it[later]) {
        flipped[later] = network.node(later).table(&flipped);
    }
    flipped[network.output] ^ network.tables[network.output]
}

/// For each signal, whether the network would still need it if `signal` had no inputs.
fn needed_without(network: &Network, signal: Signal) -> Vec<bool> {
    let made = network.made();
    let mut is_needed = vec![false; made.end];
    is_needed[..made.start].fill(true);
    is_needed[network.output] = true;
    for user in made.rev().filter(|&user| user != signal) {
        if is_needed[user] {
            for input in network.node(user).inputs {
                is_needed[input] = true;
            }
        }
    }
    is_needed
}

/// If a candidate or its complement already meets `wanted`, rewires the users of `signal` to that
/// candidate. Says whether there was one.
fn replace_with_equivalent(
    network: &mut Network,
    signal: Signal,
    wanted: Wanted,
    candidates: &[Signal],
) -> bool {
    let will_do = |&each: &Signal| {
        let table = network.tables[each];
        wanted.is_met_by(table) || wanted.is_met_by(!table)
    };
    let Some(equivalent) = candidates.iter().copied().find(will_do) else {
        return false;
    };
    let is_complement = !wanted.is_met_by(network.tables[equivalent]);
    for user in network.made() {
        let node = network.node_mut(user);
        for place in 0..3 {
            if node.inputs[place] == signal {
                node.inputs[place] = equivalent;
                if is_complement {
                    node.invert_input(place);
                }
            }
        }
    }
    if network.output == signal {
        network.output = equivalent;
    }
    true
}

/// Keeps a node's inputs, but randomises its output where that does not matter. A later move may
/// then be able to rewire another node.
fn vary_where_free(network: &mut Network, signal: Signal, wanted: Wanted, random: &mut Random) {
    let inputs = network.node(signal).inputs;
    let complement = Wanted {
        on: wanted.off,
        off: wanted.on,
    };
    let on_rows = wanted.node_from(inputs, &network.tables).function;
    let off_rows = complement.node_from(inputs, &network.tables).function;
    let anything = random.below(256) as u8;
    network.node_mut(signal).function = on_rows | (anything & !off_rows);
}
