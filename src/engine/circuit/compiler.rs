//! Races a rule's drafts against each other, and remembers the winners.

use super::drafts::Draft;
use super::forms::Form;
use super::gates::{Circuit, Gate, Inputs};
use super::network::Network;
use super::rewire::rewire_a_node;
use crate::life::{Neighbourhood, Rule, Table};
use parking_lot::Mutex;
use std::sync::Arc;

/// Circuits are cached, since a census starts thousands of engines under one rule. When the cache
/// holds this many, the oldest is dropped.
const MOST_REMEMBERED: usize = 64;
/// A network's cost as a circuit is measured once in this many moves.
const MOVES_BETWEEN_COSTINGS: usize = 20;

/// How long the drafts are worked on.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The moves that each draft gets in the first round. In each later one, half as many drafts
    /// get three times as many.
    pub moves: usize,
}

impl Effort {
    /// Takes some tens of milliseconds. Three times the effort saves one more gate in twelve.
    pub const USUAL: Self = Self { moves: 200 };
}

/// The circuit of a totalistic rule takes `Inputs::Sums`, and that of any other takes
/// `Inputs::Cells`.
pub fn compile(rule: Rule) -> Arc<Circuit> {
    static REMEMBERED: Mutex<Vec<(Rule, Arc<Circuit>)>> = Mutex::new(Vec::new());
    let recalled = |all: &[(Rule, Arc<Circuit>)]| {
        let (_, circuit) = all.iter().find(|(known, _)| *known == rule)?;
        Some(circuit.clone())
    };
    if let Some(circuit) = recalled(&REMEMBERED.lock()) {
        return circuit;
    }
    let circuit = Arc::new(compile_with(rule, Effort::USUAL));
    let mut remembered = REMEMBERED.lock();
    if remembered.len() == MOST_REMEMBERED {
        remembered.remove(0);
    }
    remembered.push((rule, circuit.clone()));
    circuit
}

pub fn compile_with(rule: Rule, effort: Effort) -> Circuit {
    let table = *rule.table();
    let circuit = if rule == Rule::LIFE {
        life()
    } else if rule.is_totalistic() {
        // These circuits are tiny, so fresh starts do more for them than long walks.
        const FRESH_STARTS: usize = 16;
        const WALK_DIVISOR: usize = 10;
        let moves = effort.moves / WALK_DIVISOR;
        race(table, &[Draft::GivenSums; FRESH_STARTS], moves)
    } else {
        race(table, &Draft::OF_CELLS, effort.moves)
    };
    assert!(circuit.table() == table, "the circuit of {rule} is wrong");
    circuit
}

/// Three gates, the fewest that an exhaustive search finds. They use the fact that a live cell's
/// block is never empty.
fn life() -> Circuit {
    let [
        alive,
        ones,
        twos_a,
        twos_b,
        fours,
        not_two_pairs,
        needs_one_more,
    ] = [0, 1, 2, 3, 4, 5, 6];
    // `forms.rs` gives the formula for each truth table.
    let gate = |form, inputs| Gate {
        form: Form(form),
        inputs,
    };
    Circuit {
        inputs: Inputs::Sums,
        gates: vec![
            gate(0xe6, [twos_a, twos_b, fours]),
            gate(0x2a, [not_two_pairs, ones, fours]),
            gate(0xa4, [ones, alive, needs_one_more]),
        ],
    }
}

/// A draft, as far as it has been worked on.
struct Entrant {
    network: Network,
    /// The cheapest circuit that `network` has given so far.
    best: Circuit,
}

impl Entrant {
    fn improve(&mut self, moves: usize, random: &mut Random) {
        for moves_made in 1..=moves {
            rewire_a_node(&mut self.network, random);
            if moves_made % MOVES_BETWEEN_COSTINGS == 0 || moves_made == moves {
                let circuit = self.network.finish();
                if circuit.cost() < self.best.cost() {
                    self.best = circuit;
                }
            }
        }
    }
}

fn race(table: Table, drafts: &[Draft], mut moves: usize) -> Circuit {
    let random = &mut Random::default();
    let mut entrants = Vec::new();
    for draft in drafts {
        let network = draft.build(table, random);
        let best = network.finish();
        entrants.push(Entrant { network, best });
    }
    loop {
        for entrant in &mut entrants {
            entrant.improve(moves, random);
        }
        entrants.sort_by_key(|entrant| entrant.best.cost());
        if entrants.len() == 1 {
            return entrants.remove(0).best;
        }
        entrants.truncate(entrants.len() / 2);
        moves *= 3;
    }
}

/// The compiler's random numbers. The seed is fixed, so a rule has one circuit, and drivers find
/// its shader in their caches.
#[derive(Default)]
pub struct Random {
    state: u64,
}

impl Random {
    /// A number from 0 up to, but not including, `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        // A 64-bit linear congruential generator, with Knuth's constants. Its high bits are the
        // good ones.
        self.state = self
            .state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (((self.state >> 32) * bound as u64) >> 32) as usize
    }

    pub fn member_of(&mut self, table: &Table) -> Option<Neighbourhood> {
        let start = self.below(Neighbourhood::COUNT.into());
        table.member_from(Neighbourhood(start as u16))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.below(index + 1));
        }
    }
}
