//! Splits an orbit into the smallest parts that each do alone just what they do together.
//!
//! A live cell belongs to one *island* with the live cells that are its neighbours, in its own
//! generation and in the one before. So an island holds every neighbour that its own cells need.
//! Separating islands can then go wrong only by a birth at a *junction*: a dead cell with
//! neighbours in several islands.

use crate::analysis::cell_lists::UnionFind;
use crate::analysis::orbit::Orbit;
use crate::life::{Cell, Neighbourhood, Rule};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

pub fn smallest_parts(orbit: Orbit, rule: Rule) -> Vec<Orbit> {
    let islands = Islands::of(&orbit, rule);
    if islands.count == 1 {
        return vec![orbit];
    }
    let groups = finest_partition(islands.count, &islands.junctions(), rule);
    if groups.count() == 1 {
        return vec![orbit];
    }
    let mut phases_by_group: BTreeMap<usize, Vec<Vec<Cell>>> = BTreeMap::new();
    let mut of_cells = islands.of_cells.iter();
    for (generation, phase) in orbit.phases.iter().enumerate() {
        for (&cell, &island) in phase.iter().zip(&mut of_cells) {
            let phases = phases_by_group.entry(groups.of(island)).or_default();
            phases.resize(generation + 1, Vec::new());
            phases[generation].push(cell);
        }
    }
    let parts = phases_by_group
        .into_values()
        .map(|phases| Orbit::with_least_period(phases, orbit.shift));
    // A search that was cut short may have left a part that splits further.
    parts.flat_map(|part| smallest_parts(part, rule)).collect()
}

struct Islands<'a> {
    orbit: &'a Orbit,
    rule: Rule,
    /// The island of every cell of every phase, in their order.
    of_cells: Vec<usize>,
    count: usize,
}

impl<'a> Islands<'a> {
    /// The cells of all the phases are numbered in turn. Each is joined to those that it touches in
    /// its own phase and in the one before.
    fn of(orbit: &'a Orbit, rule: Rule) -> Self {
        let total = orbit.phases.iter().map(Vec::len).sum();
        let mut groups = UnionFind::apart(total);
        let mut first = 0;
        for (generation, phase) in (0..).zip(&orbit.phases) {
            let numbers: FxHashMap<Cell, usize> = phase.iter().copied().zip(first..).collect();
            first += phase.len();
            // After the last phase come the cells of the first, in the same order.
            let next = orbit.cells_at(generation + 1).zip(first % total..);
            for (cell, number) in numbers
                .iter()
                .map(|(&cell, &number)| (cell, number))
                .chain(next)
            {
                let around = rule.offsets().map(|offset| cell.offset(offset.x, offset.y));
                for near in around.filter_map(|near| numbers.get(&near)) {
                    groups.join(number, *near);
                }
            }
        }
        let mut islands_by_group = FxHashMap::default();
        let mut of_cells = Vec::with_capacity(total);
        for number in 0..total {
            let new_island = islands_by_group.len();
            of_cells.push(
                *islands_by_group
                    .entry(groups.of(number))
                    .or_insert(new_island),
            );
        }
        Self {
            orbit,
            rule,
            of_cells,
            count: groups.count(),
        }
    }

    fn junctions(&self) -> Vec<Junction> {
        let mut junctions = BTreeSet::new();
        let mut islands = self.of_cells.iter().copied();
        for phase in &self.orbit.phases {
            let mut neighbours: FxHashMap<Cell, Junction> = FxHashMap::default();
            for (&cell, island) in phase.iter().zip(&mut islands) {
                for offset in self.rule.offsets() {
                    let place = Neighbourhood::EMPTY.with(offset);
                    let near = cell.offset(-offset.x, -offset.y);
                    neighbours
                        .entry(near)
                        .or_default()
                        .push(Neighbour { island, place });
                }
            }
            for mut junction in neighbours.into_values() {
                junction.sort_unstable();
                if junction[0].island != junction[junction.len() - 1].island {
                    junctions.insert(junction);
                }
            }
        }
        junctions.into_iter().collect()
    }
}

/// The live neighbours of a cell that must stay dead.
type Junction = Vec<Neighbour>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Neighbour {
    island: usize,
    /// The junction's neighbourhood, with only this neighbour alive.
    place: Neighbourhood,
}

/// After this many checks of a junction, the search settles each conflict in the first way it
/// finds.
const MOST_WORK: usize = 4_000_000;
/// The most choices that the search tries, which also bounds its depth.
const MOST_CHOICES: usize = 2000;

/// Puts islands into as many groups as can be, so that no group alone gives a birth at a junction.
fn finest_partition(islands: usize, junctions: &[Junction], rule: Rule) -> UnionFind {
    let mut search = PartitionSearch {
        junctions,
        rule,
        best: None,
        choices_left: (MOST_WORK / junctions.len().max(1)).min(MOST_CHOICES),
    };
    search.go_on_from(UnionFind::apart(islands));
    search
        .best
        .expect("the first way that is taken is followed to its end")
}

/// A group that would give a birth by itself. It must join one of the others at that junction.
struct Conflict {
    group: usize,
    others: Vec<usize>,
}

struct PartitionSearch<'a> {
    junctions: &'a [Junction],
    rule: Rule,
    best: Option<UnionFind>,
    choices_left: usize,
}

impl PartitionSearch<'_> {
    fn go_on_from(&mut self, mut groups: UnionFind) {
        let choice = self.make_forced_joins(&mut groups);
        if self
            .best
            .as_ref()
            .is_some_and(|best| best.count() >= groups.count())
        {
            return;
        }
        let Some(Conflict { group, others }) = choice else {
            self.best = Some(groups);
            return;
        };
        for other in others {
            self.choices_left = self.choices_left.saturating_sub(1);
            let mut joined = groups.clone();
            joined.join(group, other);
            self.go_on_from(joined);
            if self.choices_left == 0 {
                return;
            }
        }
    }

    /// Settles every conflict that leaves no choice, and gives one of the remaining conflicts.
    fn make_forced_joins(&self, groups: &mut UnionFind) -> Option<Conflict> {
        loop {
            let count_before = groups.count();
            let mut choice = None;
            for junction in self.junctions {
                match self.conflict_at(junction, groups) {
                    Some(Conflict { group, others })
                        if others.len() == 1 || self.choices_left == 0 =>
                    {
                        groups.join(group, others[0]);
                    }
                    conflict => choice = choice.or(conflict),
                }
            }
            if groups.count() == count_before {
                return choice;
            }
        }
    }

    /// All of a junction's neighbours together give no birth, so a conflict has other groups.
    fn conflict_at(&self, junction: &Junction, groups: &UnionFind) -> Option<Conflict> {
        // Each neighbour's group, and its bit in the neighbourhood.
        let mut shares: Vec<(usize, u16)> = junction
            .iter()
            .map(|neighbour| (groups.of(neighbour.island), neighbour.place.0))
            .collect();
        shares.sort_unstable();
        let gives_birth = |share: &&[(usize, u16)]| {
            let alone = Neighbourhood(share.iter().map(|(_, place)| place).sum());
            self.rule.table().contains(alone)
        };
        let mut by_group = shares.chunk_by(|a, b| a.0 == b.0);
        let (group, _) = by_group.find(gives_birth)?[0];
        let mut others: Vec<usize> = shares.into_iter().map(|(group, _)| group).collect();
        others.dedup();
        others.retain(|&other| other != group);
        Some(Conflict { group, others })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A junction, given the islands of its neighbours, row by row from the north-west.
    fn junction(islands: &[usize]) -> Junction {
        let places = Neighbourhood::offsets().map(|offset| Neighbourhood::EMPTY.with(offset));
        let places = places.filter(|place| !place.is_alive());
        let neighbour = |(&island, place)| Neighbour { island, place };
        islands.iter().zip(places).map(neighbour).collect()
    }

    #[test]
    fn a_pair_of_neighbours_needs_the_third_only_if_its_own_letter_gives_a_birth() {
        let rule = "B2-a/S12".parse().unwrap();
        let groups = |islands| finest_partition(2, &[junction(islands)], rule).count();
        assert_eq!(groups(&[0, 0, 1]), 2);
        assert_eq!(groups(&[0, 1, 0]), 1);
    }

    #[test]
    fn three_single_neighbours_of_four_may_be_apart_though_no_split_in_two_leaves_one_alone() {
        assert_eq!(
            finest_partition(4, &[junction(&[0, 1, 2, 3])], Rule::LIFE).count(),
            4
        );
    }

    #[test]
    fn one_join_that_settles_two_conflicts_is_preferred_to_two_joins() {
        let junctions = [junction(&[0, 0, 0, 1, 3]), junction(&[0, 0, 0, 2, 3])];
        let groups = finest_partition(4, &junctions, Rule::LIFE);
        assert_eq!(groups.count(), 3);
        assert_eq!(groups.of(0), groups.of(3));
    }
}
