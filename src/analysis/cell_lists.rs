//! Small patterns as sorted lists of cells, which are equal if the patterns are; and the ways to
//! split them into clusters.

use crate::engine::sparse::{self, LiveCells};
use crate::life::{Cell, Rect, Rule, Topology};
use std::collections::BTreeMap;

pub fn sorted(cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let mut cells: Vec<Cell> = cells.into_iter().collect();
    cells.sort_unstable();
    cells
}

/// The generations after these cells, without end, each sorted.
pub fn descendants(cells: &[Cell], rule: Rule) -> impl Iterator<Item = Vec<Cell>> + use<> {
    let mut live: LiveCells = cells.iter().copied().collect();
    std::iter::from_fn(move || {
        live = sparse::step(&live, rule, Topology::Plane);
        Some(sorted(live.iter().copied()))
    })
}

/// How far `later` is from `first`, if they have the same shape and are not empty. Both are sorted.
pub fn shift_between(first: &[Cell], later: &[Cell]) -> Option<Cell> {
    if first.is_empty() || first.len() != later.len() {
        return None;
    }
    let dx = later[0].x - first[0].x;
    let dy = later[0].y - first[0].y;
    let moved = first.iter().map(|cell| cell.offset(dx, dy));
    let is_same_shape = moved.eq(later.iter().copied());
    is_same_shape.then_some(Cell::new(dx, dy))
}

/// Splits cells into groups, none of which has a cell within `reach` of another's. Each group is
/// sorted, and they come in the order of their first cells.
pub fn clusters(cells: impl IntoIterator<Item = Cell>, reach: i64) -> Vec<Vec<Cell>> {
    let seeds = sorted(cells);
    let mut unclaimed: LiveCells = seeds.iter().copied().collect();
    let mut clusters = Vec::new();
    for seed in seeds {
        if !unclaimed.remove(&seed) {
            continue;
        }
        let cluster = flood_fill(seed, reach, |near| {
            if unclaimed.remove(&near) {
                Flood::Take
            } else {
                Flood::Skip
            }
        });
        clusters.extend(cluster.map(sorted));
    }
    clusters
}

/// What a flood fill does with a position that it has reached.
pub enum Flood {
    /// Adds the position to the cluster, and goes on from there.
    Take,
    Skip,
    /// Gives up the whole cluster.
    Abort,
}

/// Grows a cluster from `seed`, breadth first. `visit` is asked about every position within `reach`
/// of the cluster, often more than once, and must take each at most once and the seed never.
#[inline]
pub fn flood_fill(
    seed: Cell,
    reach: i64,
    mut visit: impl FnMut(Cell) -> Flood,
) -> Option<Vec<Cell>> {
    let mut cluster = vec![seed];
    let mut visited = 0;
    while let Some(&cell) = cluster.get(visited) {
        for near in Rect::of_cell(cell).grown(reach).positions() {
            match visit(near) {
                Flood::Take => cluster.push(near),
                Flood::Skip => {}
                Flood::Abort => return None,
            }
        }
        visited += 1;
    }
    Some(cluster)
}

/// Union-find: disjoint groups of the numbers from 0, which can be joined.
#[derive(Clone)]
pub struct UnionFind {
    parents: Vec<usize>,
    sizes: Vec<usize>,
    count: usize,
}

impl UnionFind {
    pub fn apart(count: usize) -> Self {
        Self {
            parents: (0..count).collect(),
            sizes: vec![1; count],
            count,
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The representative of `member`'s group.
    pub fn of(&self, mut member: usize) -> usize {
        while self.parents[member] != member {
            member = self.parents[member];
        }
        member
    }

    /// Splits `items` into the groups, taking item n as member n.
    pub fn split_items<T>(&self, items: Vec<T>) -> Vec<Vec<T>> {
        let mut by_group: BTreeMap<usize, Vec<T>> = BTreeMap::new();
        for (member, item) in items.into_iter().enumerate() {
            by_group.entry(self.of(member)).or_default().push(item);
        }
        by_group.into_values().collect()
    }

    pub fn join(&mut self, first: usize, second: usize) {
        let mut roots = [self.of(first), self.of(second)];
        roots.sort_by_key(|&root| self.sizes[root]);
        let [smaller, larger] = roots;
        if smaller != larger {
            self.parents[smaller] = larger;
            self.sizes[larger] += self.sizes[smaller];
            self.count -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(columns: &[i64]) -> Vec<Cell> {
        columns.iter().map(|&x| Cell::new(x, 0)).collect()
    }

    #[test]
    fn a_chain_of_cells_within_reach_is_one_cluster() {
        let found = clusters(row(&[7, 4, 0, 2]), 2);
        assert_eq!(found, [row(&[0, 2, 4]), row(&[7])]);
    }

    #[test]
    fn only_the_same_shape_has_a_shift() {
        let pair = row(&[0, 1]);
        assert_eq!(shift_between(&pair, &row(&[5, 6])), Some(Cell::new(5, 0)));
        assert_eq!(shift_between(&pair, &row(&[5, 7])), None);
        assert_eq!(shift_between(&pair, &row(&[5, 6, 7])), None);
        assert_eq!(shift_between(&[], &[]), None);
    }
}
