//! Splits a cluster of cells into the objects that it is made of.

use crate::analysis::apgcode::apgcode;
use crate::analysis::cell_lists::{REACH, clusters, descendants, shift_between};
use crate::analysis::orbit::{Orbit, cells_of_all};
use crate::life::{Cell, Rect, Rule};
use rustc_hash::FxHashMap;

/// The longest period that a census recognises.
pub const LONGEST_PERIOD: usize = 32;
/// The most ways of halving one group of islands that are tried.
const MOST_SPLITS: usize = 4096;

#[derive(Clone, Debug)]
pub struct Object {
    pub apgcode: String,
    pub population: u64,
    pub centre: Cell,
}

impl Object {
    fn of(orbit: &Orbit) -> Option<Self> {
        Some(Self {
            apgcode: apgcode(orbit)?,
            population: orbit.first_phase().len() as u64,
            centre: Rect::around_cells(orbit.first_phase())?.centre(),
        })
    }
}

/// The cluster's objects; nothing if it is still active.
pub fn objects_of(cluster: &[Cell], rule: Rule) -> Vec<Object> {
    let orbits = match Orbit::find(cluster, rule, LONGEST_PERIOD) {
        Some(orbit) => vec![orbit],
        None => independent_orbits(cluster, rule).unwrap_or_default(),
    };
    let mut objects = Vec::new();
    for orbit in &orbits {
        let parts = Islands::of(orbit, rule).smallest_parts();
        objects.extend(parts.iter().filter_map(Object::of));
    }
    objects
}

/// Objects of different speeds or periods that lie close but leave each other alone.
fn independent_orbits(cluster: &[Cell], rule: Rule) -> Option<Vec<Orbit>> {
    let parts = clusters(cluster.iter().copied(), REACH);
    if parts.len() < 2 {
        return None;
    }
    let mut orbits = Vec::new();
    for part in &parts {
        orbits.push(Orbit::find(part, rule, LONGEST_PERIOD)?);
    }
    let generations = 1..=LONGEST_PERIOD as i64;
    for (generation, together) in generations.zip(descendants(cluster, rule)) {
        if together != cells_of_all(&orbits, generation) {
            return None;
        }
    }
    Some(orbits)
}

/// An orbit cut into islands: sets of cells that touch, with all its phases laid over each other.
/// An object is one island or several. A group of islands is a sorted list of their numbers.
struct Islands {
    rule: Rule,
    /// The whole orbit's cells at each generation from 0 to its period, both included.
    history: Vec<Vec<Cell>>,
    island_of_cell: FxHashMap<Cell, usize>,
    count: usize,
}

impl Islands {
    fn of(orbit: &Orbit, rule: Rule) -> Self {
        let history: Vec<Vec<Cell>> = (0..=orbit.period())
            .map(|generation| orbit.cells_at(generation).collect())
            .collect();
        let islands = clusters(history.iter().flatten().copied(), 1);
        let mut island_of_cell = FxHashMap::default();
        for (number, island) in islands.iter().enumerate() {
            island_of_cell.extend(island.iter().map(|&cell| (cell, number)));
        }
        Self {
            rule,
            history,
            island_of_cell,
            count: islands.len(),
        }
    }

    fn period(&self) -> usize {
        self.history.len() - 1
    }

    /// Halves the islands again and again, until no group can be halved. Each of the groups that
    /// are left does alone just what it does among the others.
    fn smallest_parts(&self) -> Vec<Orbit> {
        let mut pending: Vec<Vec<usize>> = vec![(0..self.count).collect()];
        let mut parts = Vec::new();
        while let Some(group) = pending.pop() {
            if let Some(halves) = self.halves(&group) {
                pending.extend(halves);
                continue;
            }
            let cells = self.cells_at(&group, 0);
            parts.extend(Orbit::find(&cells, self.rule, self.period()));
        }
        parts
    }

    /// Two parts of a group that each stand alone, the smaller last.
    fn halves(&self, group: &[usize]) -> Option<[Vec<usize>; 2]> {
        for part in small_subsets(group) {
            if !self.stands_alone(&part) {
                continue;
            }
            let mut rest = group.to_vec();
            rest.retain(|island| !part.contains(island));
            if self.stands_alone(&rest) {
                return Some([rest, part]);
            }
        }
        None
    }

    fn stands_alone(&self, group: &[usize]) -> bool {
        let first = self.cells_at(group, 0);
        let last = self.cells_at(group, self.period());
        // A ship's spark dies alone just as it does beside the ship, but it does not come back.
        if shift_between(&first, &last).is_none() {
            return false;
        }
        (1..=self.period())
            .zip(descendants(&first, self.rule))
            .all(|(generation, alone)| alone == self.cells_at(group, generation))
    }

    /// A group's share of the whole orbit's cells.
    fn cells_at(&self, group: &[usize], generation: usize) -> Vec<Cell> {
        let is_in_group = |cell: &Cell| group.contains(&self.island_of_cell[cell]);
        let cells = self.history[generation].iter().copied();
        cells.filter(is_in_group).collect()
    }
}

/// Subsets of at most half of some sorted items, smallest first. Those of each size are made only
/// when the smaller ones have been used up.
fn small_subsets(items: &[usize]) -> impl Iterator<Item = Vec<usize>> + '_ {
    let singles: Vec<Vec<usize>> = items.iter().map(|&item| vec![item]).collect();
    let by_size = std::iter::successors(Some(singles), |subsets| Some(grown(subsets, items)));
    by_size.take(items.len() / 2).flatten().take(MOST_SPLITS)
}

/// Each subset with each later item added to it.
fn grown(subsets: &[Vec<usize>], items: &[usize]) -> Vec<Vec<usize>> {
    let mut larger = Vec::new();
    for subset in subsets {
        for item in items.iter().filter(|&item| Some(item) > subset.last()) {
            if larger.len() == MOST_SPLITS {
                return larger;
            }
            larger.push([subset.as_slice(), &[*item]].concat());
        }
    }
    larger
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{BLINKER, BLOCK, GLIDER, drawn};

    fn codes_of(parts: &[Vec<Cell>]) -> Vec<String> {
        let objects = objects_of(&parts.concat(), Rule::LIFE);
        let mut codes: Vec<String> = objects.into_iter().map(|object| object.apgcode).collect();
        codes.sort_unstable();
        codes
    }

    #[test]
    fn subsets_come_smallest_first_up_to_half() {
        let found: Vec<Vec<usize>> = small_subsets(&[1, 3, 5, 7]).collect();
        assert_eq!(found[..4], [[1], [3], [5], [7]]);
        assert_eq!(found[4..], [[1, 3], [1, 5], [1, 7], [3, 5], [3, 7], [5, 7]]);
    }

    #[test]
    fn neighbours_that_do_not_need_each_other_are_two_objects() {
        let found = codes_of(&[drawn(BLOCK, 0, 0), drawn(BLOCK, 3, 0)]);
        assert_eq!(found, ["xs4_33", "xs4_33"]);
    }

    #[test]
    fn islands_that_need_each_other_are_one_object() {
        assert_eq!(codes_of(&[drawn("OO../O..O/..OO", 0, 0)]), ["xs6_39c"]);
    }

    #[test]
    fn a_glider_counts_if_it_is_leaving_but_not_if_it_is_arriving() {
        let leaving = codes_of(&[drawn(BLINKER, 0, 0), drawn(GLIDER, 5, 5)]);
        assert_eq!(leaving, ["xp2_7", "xq4_153"]);
        let arriving = codes_of(&[drawn(BLINKER, 0, 0), drawn(GLIDER, -5, -6)]);
        assert!(arriving.is_empty(), "{arriving:?}");
    }
}
