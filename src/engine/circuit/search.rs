//! Finds three signals from which one gate makes a wanted function.
//!
//! Take a neighbourhood where the function must be on, and one where it must be off. One of the
//! three has to tell those two apart. So each such pair gives a set of signals, and the three must
//! have a member in every set. The search starts with a few pairs, and each wrong guess gives it
//! another.

use super::compiler::Random;
use super::network::{NetworkNode, Signal, rows_of};
use crate::life::{Neighbourhood, Table};

/// The pairs of neighbourhoods that a search starts with.
const FIRST_PAIRS: usize = 8;

/// A bit for each of the candidates.
type Set = u128;

/// A function, which may be anything in the neighbourhoods that are in neither table.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub on: Table,
    pub off: Table,
}

impl Wanted {
    /// The function that equals `table` in the neighbourhoods of `within`, and is free elsewhere.
    pub fn of(table: Table, within: Table) -> Self {
        Self {
            on: table & within,
            off: !table & within,
        }
    }

    pub fn within(self, neighbourhoods: Table) -> Self {
        Self {
            on: self.on & neighbourhoods,
            off: self.off & neighbourhoods,
        }
    }

    pub fn is_constant(self) -> bool {
        self.on.is_empty() || self.off.is_empty()
    }

    #[inline]
    pub fn is_met_by(self, table: Table) -> bool {
        table.covers(self.on) && (!table).covers(self.off)
    }

    /// A part of the function that varies while all of `inputs` are constant. If there is none, one
    /// gate can make the function from `inputs`.
    #[inline]
    fn part_confused_by(self, inputs: [Signal; 3], tables: &[Table]) -> Option<Self> {
        let mut parts = rows_of(inputs, tables).map(|row| self.within(row));
        parts.find(|part| !part.is_constant())
    }

    /// The node that makes the function from `inputs`, which must determine it. The node gives 0
    /// wherever the function is free.
    pub fn node_from(self, inputs: [Signal; 3], tables: &[Table]) -> NetworkNode {
        debug_assert!(self.part_confused_by(inputs, tables).is_none());
        let mut function = 0;
        for (row, neighbourhoods) in rows_of(inputs, tables).enumerate() {
            function |= u8::from(!(self.on & neighbourhoods).is_empty()) << row;
        }
        NetworkNode { inputs, function }
    }
}

pub struct GateSearch<'a> {
    tables: &'a [Table],
    /// The signals that may be inputs, in the order in which they are tried.
    candidates: &'a [Signal],
    random: &'a mut Random,
}

impl<'a> GateSearch<'a> {
    pub fn new(tables: &'a [Table], candidates: &'a [Signal], random: &'a mut Random) -> Self {
        Self {
            tables,
            candidates: &candidates[..candidates.len().min(Set::BITS as usize)],
            random,
        }
    }

    /// A node that makes the function, from any inputs that `is_allowed` passes.
    ///
    /// Each of the three is taken from the smallest set that those before it have no member in. A
    /// signal that has been tried in one place is not tried again in a later one, so no three come
    /// up twice.
    pub fn find(
        &mut self,
        wanted: Wanted,
        is_allowed: impl Fn([Signal; 3]) -> bool,
    ) -> Option<NetworkNode> {
        if wanted.is_constant() {
            return Some(wanted.node_from([0; 3], self.tables));
        }
        let mut sets: Vec<Set> = (0..FIRST_PAIRS).map(|_| self.set_for(wanted)).collect();
        let mut untried = Set::MAX >> (Set::BITS as usize - self.candidates.len());
        let mut unmet = Vec::new();
        for first in members(smallest(&sets, untried)) {
            untried &= !(1 << first);
            unmet.clear();
            unmet.extend(sets.iter().filter(|&set| set >> first & 1 == 0));
            let mut others = untried;
            for second in members(smallest(&unmet, others)) {
                others &= !(1 << second);
                let mut thirds = in_every_set_without(second, &unmet, others);
                while let Some(third) = members(thirds).next() {
                    thirds &= !(1 << third);
                    let inputs = [first, second, third].map(|place| self.candidates[place]);
                    if !is_allowed(inputs) {
                        continue;
                    }
                    let Some(confused) = wanted.part_confused_by(inputs, self.tables) else {
                        return Some(wanted.node_from(inputs, self.tables));
                    };
                    let set = self.set_for(confused);
                    sets.push(set);
                    unmet.push(set);
                    thirds &= set;
                }
            }
        }
        None
    }

    /// Picks a neighbourhood where `wanted` is on and one where it is off, and gives the candidates
    /// that tell the two apart. `wanted` must not be constant.
    fn set_for(&mut self, wanted: Wanted) -> Set {
        let mut pick = |table| self.random.member_of(table).unwrap_or(Neighbourhood::EMPTY);
        let on = pick(&wanted.on);
        let off = pick(&wanted.off);
        let mut set = 0;
        for &signal in self.candidates.iter().rev() {
            let table = &self.tables[signal];
            set = set << 1 | Set::from(table.contains(on) != table.contains(off));
        }
        set
    }
}

fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// Of the sets, each cut down to `within`, the one that leaves the fewest choices.
fn smallest(sets: &[Set], within: Set) -> Set {
    let cut_down = sets.iter().map(|set| set & within);
    cut_down
        .min_by_key(|set| set.count_ones())
        .unwrap_or(within)
}

/// The members of `within` that are in all the sets which lack `member`.
fn in_every_set_without(member: usize, sets: &[Set], mut within: Set) -> Set {
    for &set in sets {
        within &= if set >> member & 1 == 0 {
            set
        } else {
            Set::MAX
        };
        if within == 0 {
            break;
        }
    }
    within
}
