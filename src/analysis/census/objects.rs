//! Splits a cluster of cells into the objects that it is made of.

use super::apgcode::apgcode;
use super::orbit::{Orbit, REACH, clusters, descendants, shift_between, sorted};
use crate::life::{Cell, Rect, Rule};
use rustc_hash::FxHashMap;

/// The longest period that a census recognises.
pub const LONGEST_PERIOD: usize = 32;
/// The most ways of halving one cluster that are tried.
const MOST_SPLITS: usize = 4096;

#[derive(Clone, Debug)]
pub struct Object {
    pub apgcode: String,
    pub population: u64,
    pub centre: Cell,
}

/// The cluster's objects; nothing if it is still active.
pub fn objects_of(cluster: &[Cell], rule: Rule) -> Vec<Object> {
    let orbits = Orbit::find(cluster, rule, LONGEST_PERIOD)
        .map(|orbit| vec![orbit])
        .or_else(|| passers_by(cluster, rule));
    let describe = |orbit: Orbit| {
        Some(Object {
            apgcode: apgcode(&orbit)?,
            population: orbit.phases[0].len() as u64,
            centre: Rect::around_cells(&orbit.phases[0])?.centre(),
        })
    };
    orbits
        .into_iter()
        .flatten()
        .flat_map(|orbit| separated(&orbit, rule))
        .filter_map(describe)
        .collect()
}

/// Objects of different speeds or periods that lie close but leave each other alone.
fn passers_by(cluster: &[Cell], rule: Rule) -> Option<Vec<Orbit>> {
    let parts = Some(clusters(cluster.iter().copied(), REACH)).filter(|parts| parts.len() > 1)?;
    let orbits: Vec<Orbit> = parts
        .iter()
        .map(|part| Orbit::find(part, rule, LONGEST_PERIOD))
        .collect::<Option<_>>()?;
    let apart =
        |generation: i64| sorted(orbits.iter().flat_map(|orbit| orbit.cells_at(generation)));
    descendants(cluster, rule)
        .zip(1..=LONGEST_PERIOD as i64)
        .all(|(together, generation)| together == apart(generation))
        .then_some(orbits)
}

/// The smallest groups of an orbit's cells that each do alone just what they do together.
fn separated(orbit: &Orbit, rule: Rule) -> Vec<Orbit> {
    let history: Vec<Vec<Cell>> = (0..=orbit.period())
        .map(|generation| orbit.cells_at(generation).collect())
        .collect();
    let islands = clusters(history.iter().flatten().copied(), 1);
    let island_of: FxHashMap<Cell, usize> = islands
        .iter()
        .enumerate()
        .flat_map(|(index, island)| island.iter().map(move |&cell| (cell, index)))
        .collect();
    let share = |group: &[usize], phase: &[Cell]| -> Vec<Cell> {
        phase
            .iter()
            .copied()
            .filter(|cell| group.contains(&island_of[cell]))
            .collect()
    };
    let stands_alone = |group: &[usize]| {
        let (first, last) = (
            share(group, &history[0]),
            share(group, &history[orbit.phases.len()]),
        );
        // A ship's spark dies alone just as it does beside the ship, but it does not come back.
        shift_between(&first, &last).is_some()
            && descendants(&first, rule)
                .zip(&history[1..])
                .all(|(alone, together)| alone == share(group, together))
    };

    let (mut pending, mut whole) = (vec![(0..islands.len()).collect::<Vec<usize>>()], Vec::new());
    while let Some(group) = pending.pop() {
        let rest = |part: &[usize]| -> Vec<usize> {
            group
                .iter()
                .copied()
                .filter(|island| !part.contains(island))
                .collect()
        };
        match small_subsets(&group).find(|part| stands_alone(part) && stands_alone(&rest(part))) {
            Some(part) => pending.extend([rest(&part), part]),
            None => whole.extend(Orbit::find(
                &share(&group, &history[0]),
                rule,
                orbit.phases.len(),
            )),
        }
    }
    whole
}

/// Subsets of at most half the items, smallest first.
fn small_subsets(items: &[usize]) -> impl Iterator<Item = Vec<usize>> + '_ {
    let larger = |subsets: &Vec<Vec<usize>>| {
        let extended = subsets.iter().flat_map(|subset| {
            items
                .iter()
                .filter(|&item| subset.last() < Some(item))
                .map(|&item| [&subset[..], &[item]].concat())
        });
        Some(extended.take(MOST_SPLITS).collect())
    };
    std::iter::successors(Some(vec![Vec::new()]), larger)
        .take(items.len() / 2 + 1)
        .skip(1)
        .flatten()
        .take(MOST_SPLITS)
}
