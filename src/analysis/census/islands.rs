//! Splits an orbit into the smallest parts that each do alone just what they do together.
//!
//! A live cell belongs to one *island* with the live cells that are its neighbours, in its own generation and
//! in the one before. So an island has all that its own cells need. All that can go wrong when
//! islands are parted is a birth, at a dead cell that has neighbours in several: a *junction*.

use super::partition::{Junction, Neighbour, finest_partition};
use crate::analysis::groups::Groups;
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
    /// The cells of all the phases are numbered in turn. Each is joined to those that it touches in its own
    /// phase and in the one before.
    fn of(orbit: &'a Orbit, rule: Rule) -> Self {
        let total = orbit.phases.iter().map(Vec::len).sum();
        let mut groups = Groups::apart(total);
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
