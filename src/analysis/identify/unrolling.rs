//! Takes a pattern from a board with joined edges to the plane, in one piece.
//!
//! ```text
//!   ┌────────┐
//!   │o      o│            oo
//!   │o       │    ──▶      o
//!   └────────┘
//! ```
//!
//! Each cell shows on every image of the board, and one of those places must be chosen. Cells
//! within reach of each other go together, and each such cluster goes where it is nearest to the
//! others. The gaps inside a gun may be wider than the gap round the board, so the clusters are
//! those of the cells that will soon be alive.

use crate::analysis::cell_lists::{Flood, flood_fill, sorted};
use crate::analysis::runner::PatternRunner;
use crate::engine::ever_alive;
use crate::life::{BoardImage, Cell, REACH, Rect, Result, TileMap, Topology};
use rustc_hash::FxHashMap;

/// How many generations to look ahead, in turn. The answer comes from the longest look in which no
/// cluster has yet gone round the board.
const LOOKS_AHEAD: [u64; 4] = [4, 16, 64, 256];
/// No further look is taken once this many cells have been alive.
const MOST_MARKS: u64 = 250_000;
/// Every pair of clusters is measured, so if there are more than this, they all stay where they
/// lie.
const MOST_CLUSTERS: usize = 4096;
/// The memory of the two tables of places, with their slack, as a number of lists of cells.
const WORKING_COPIES: u64 = 10;

/// The cells on the plane, sorted. None if they go all the way round the board, as an agar does, or
/// could as well be cut in another place.
pub fn unroll(runner: &PatternRunner<'_>, cells: &[Cell]) -> Result<Option<Vec<Cell>>> {
    if !runner.topology.has_joins() {
        return Ok(Some(cells.to_vec()));
    }
    let mut marks: TileMap = cells.iter().copied().collect();
    let pattern = runner.pattern_of(marks.clone());
    let mut looks_ahead = LOOKS_AHEAD.into_iter();
    let mut unrolled = None;
    loop {
        let _tables_memory = runner.reserve_cells(marks.population() * WORKING_COPIES)?;
        let Some(clusters) = Clusters::of(&marks, runner.topology) else {
            return Ok(unrolled);
        };
        if let Some(images) = clusters.nearest_images(runner.topology) {
            let place = |cell: &Cell| {
                let ClusterPlace { cluster, position } = clusters.places[cell];
                images[cluster].show(position)
            };
            unrolled = Some(sorted(cells.iter().map(place)));
        }
        match looks_ahead.next() {
            Some(generations) if marks.population() <= MOST_MARKS => {
                marks = ever_alive(&pattern, generations, runner.budget, runner.progress)?;
            }
            _ => return Ok(unrolled),
        }
    }
}

/// Where a cell of the board lies in its cluster, whose first cell is on the board itself.
#[derive(Clone, Copy)]
struct ClusterPlace {
    cluster: usize,
    position: Cell,
}

#[derive(Default)]
struct Clusters {
    places: FxHashMap<Cell, ClusterPlace>,
    bounds: Vec<Rect>,
}

/// A way to put a cluster beside one that has its image already.
#[derive(Clone, Copy)]
struct Link {
    distance: i64,
    image: BoardImage,
}

impl Clusters {
    /// Follows each cluster across the joins. None if a cluster meets itself.
    fn of(marks: &TileMap, topology: Topology) -> Option<Self> {
        let mut clusters = Self::default();
        for seed in marks.cells() {
            if !clusters.places.contains_key(&seed) {
                clusters.flood(seed, marks, topology)?;
            }
        }
        Some(clusters)
    }

    fn flood(&mut self, seed: Cell, marks: &TileMap, topology: Topology) -> Option<()> {
        let cluster = self.bounds.len();
        let position = seed;
        self.places.insert(seed, ClusterPlace { cluster, position });
        let positions = flood_fill(seed, REACH, |position| {
            let Some(cell) = topology.fold(position).filter(|&cell| marks.contains(cell)) else {
                return Flood::Skip;
            };
            match self.places.insert(cell, ClusterPlace { cluster, position }) {
                None => Flood::Take,
                Some(known) if known.position == position => Flood::Skip,
                // The cluster has gone round the board and met itself.
                Some(_) => Flood::Abort,
            }
        })?;
        self.bounds.push(Rect::around_cells(&positions)?);
        Some(())
    }

    /// An image for each cluster, by Prim's spanning tree: the next cluster to be placed is always
    /// the one that can lie nearest to the clusters already placed. None if a gap that leads round
    /// the board is as short as the tree's longest, since either gap could then be the place to
    /// cut.
    fn nearest_images(&self, topology: Topology) -> Option<Vec<BoardImage>> {
        let count = self.bounds.len();
        if count > MOST_CLUSTERS {
            return Some(vec![BoardImage::HOME; count]);
        }
        let board_area = topology.extent(Rect::around(self.bounds.iter().copied()))?;
        let images_around = topology.images_over(board_area.grown(1));
        let mut links: Vec<Option<Link>> = vec![None; count];
        let mut unplaced: Vec<usize> = (1..count).collect();
        let mut newest = (0, BoardImage::HOME);
        let mut images = vec![BoardImage::HOME; count];
        let mut longest_in_tree = 0;
        let mut shortest_round = i64::MAX;
        loop {
            let (placed, placed_image) = newest;
            images[placed] = placed_image;
            for &other in &unplaced {
                for &beside in &images_around {
                    let offered = Link {
                        distance: gap(self.bounds[placed], beside.show_area(self.bounds[other])),
                        image: beside.then(placed_image),
                    };
                    let best = links[other].get_or_insert(offered);
                    if offered.image != best.image {
                        shortest_round = shortest_round.min(offered.distance.max(best.distance));
                    }
                    if offered.distance < best.distance {
                        *best = offered;
                    }
                }
            }
            let linked = unplaced
                .iter()
                .filter_map(|&other| Some((other, links[other]?)));
            let Some((next, link)) = linked.min_by_key(|(_, link)| link.distance) else {
                return (longest_in_tree < shortest_round).then_some(images);
            };
            unplaced.retain(|&other| other != next);
            longest_in_tree = longest_in_tree.max(link.distance);
            newest = (next, link.image);
        }
    }
}

/// The empty columns between two rectangles, and the empty rows.
fn gap(first: Rect, second: Rect) -> i64 {
    let between = |start: i64, end: i64| start.saturating_sub(end).max(0);
    let columns = between(first.left, second.right).max(between(second.left, first.right));
    let rows = between(first.top, second.bottom).max(between(second.top, first.bottom));
    columns.saturating_add(rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::cell_lists::shift_between;
    use crate::analysis::testing::{BLOCK, drawn, named};
    use crate::life::{Budget, Progress, Rule};

    fn unrolled_from(suffix: &str, cells: &[Cell]) -> Option<Vec<Cell>> {
        let topology: Topology = suffix.parse().unwrap();
        let budget = Budget::unlimited();
        let progress = Progress::default();
        let runner = PatternRunner::new(Rule::LIFE, &budget, &progress).on(topology);
        let folded = cells.iter().map(|&cell| topology.fold(cell).unwrap());
        unroll(&runner, &sorted(folded)).unwrap()
    }

    #[test]
    fn a_gun_stays_whole_though_its_own_gaps_are_wider_than_that_round_the_board() {
        let gun = named("gosper-glider-gun");
        let unrolled = unrolled_from("T41,60", &gun).unwrap();
        assert!(shift_between(&gun, &unrolled).is_some());
    }

    #[test]
    fn what_goes_round_the_board_or_has_no_widest_gap_is_not_unrolled() {
        assert_eq!(unrolled_from("T6,20", &drawn("OOOOOO", 0, 0)), None);
        let blocks = [drawn(BLOCK, 0, 0), drawn(BLOCK, 10, 3)].concat();
        assert_eq!(unrolled_from("T20,20", &blocks), None);
        assert_eq!(unrolled_from("T21,20", &blocks).unwrap().len(), 8);
    }
}
