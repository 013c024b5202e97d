//! Finds the objects of one square.

use super::cluster_grid::{ClusterGrid, WIDEST_REACH};
use super::object_cache::{ObjectCache, ShapeCell};
use super::objects::{HORIZON, Object};
use super::report::{Census, Entry};
use super::trial::Candidate;
use crate::analysis::cell_lists::REACH;
use crate::analysis::names::common_name;
use crate::analysis::recurrence::Lab;
use crate::life::{Cell, Rect, Result, TileMap, Topology};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// A wider or taller cluster is not looked at as a whole. It has room for a ship's trail.
const LARGEST_CLUSTER: i64 = 632;
/// Candidates are sought in clusters of each of these reaches in turn. A wide one keeps a ship with
/// its far sparks, and a narrow one parts it from its neighbours.
const CANDIDATE_REACHES: [i64; 5] = [WIDEST_REACH, 6, 3, REACH, 1];

/// What the squares of one census share.
pub struct Survey<'a> {
    board: &'a Lab<'a>,
    plane: Lab<'a>,
    cache: ObjectCache,
}

/// The clusters of objects that nothing else comes near.
#[derive(Default)]
pub struct Isolated {
    /// Those that are counted in the square.
    pub tally: Tally,
    /// The cells of all those that reach into it, at their places on the board.
    pub cells: TileMap,
}

impl<'a> Survey<'a> {
    /// How far round a square cells have a bearing on its objects: on a ship that leaves at the
    /// speed of light, from the far end of a cluster.
    pub const MARGIN: i64 = LARGEST_CLUSTER + WIDEST_REACH + 2 * HORIZON as i64;

    pub fn new(board: &'a Lab<'a>) -> Self {
        Self {
            board,
            plane: board.on(Topology::Plane),
            cache: ObjectCache::new(board.budget),
        }
    }

    /// Where the edges are joined, a cluster as long as the board has met itself.
    fn largest_cluster(&self) -> i64 {
        let topology = self.board.topology;
        match topology.size() {
            Some(size) if topology.has_joins() => {
                LARGEST_CLUSTER.min(size.width().max(size.height()).into())
            }
            _ => LARGEST_CLUSTER,
        }
    }

    /// A cluster that starts in a square is seen whole in this much round it, with all in its
    /// reach.
    pub fn view_margin(&self) -> i64 {
        self.largest_cluster() + WIDEST_REACH
    }

    fn view_of(&self, cells: &TileMap, square: Rect) -> Result<ClusterGrid> {
        let area = square.grown(self.view_margin());
        ClusterGrid::of(cells, area, self.board.topology, self.board.budget)
    }

    /// The one cell by which a sorted cluster is counted, on whichever lap it is seen. None if it
    /// holds a cell twice, as one on a corner of a sphere does: on the plane that is another
    /// object.
    fn anchor_of(&self, live: &[Cell]) -> Option<Cell> {
        let board = self.board.topology.area();
        if live.iter().all(|&cell| board.contains(cell)) {
            return Some(live[0]);
        }
        let mut folded = Vec::new();
        for &position in live {
            folded.push((self.board.topology.fold(position)?, position));
        }
        folded.sort_unstable();
        let has_repeat = folded.windows(2).any(|pair| pair[0].0 == pair[1].0);
        (!has_repeat).then_some(folded[0].1)
    }

    /// `marks` has every cell that is alive at any time up to the horizon.
    pub fn count_isolated(
        &self,
        square: Rect,
        cells: &TileMap,
        marks: &TileMap,
    ) -> Result<Isolated> {
        let Lab { rule, topology, .. } = *self.board;
        let cells = self.view_of(cells, square)?;
        let mut marks = self.view_of(marks, square)?;
        let mut isolated = Isolated::default();
        let mut cluster = Vec::new();
        for y in square.top..square.bottom {
            self.board.progress.check()?;
            for seed in cells.cells_in_row(y, square.left..square.right) {
                marks.take_cluster(seed, REACH, self.largest_cluster(), &mut cluster);
                if cluster.is_empty() {
                    continue;
                }
                cluster.retain(|&cell| cells.contains(cell));
                cluster.sort_unstable();
                let Some(anchor) = self.anchor_of(&cluster) else {
                    continue;
                };
                let corner = cluster[0];
                let objects = self.objects_of(&cluster)?;
                let is_as_on_plane = |object: &Object| {
                    topology.acts_as_plane(object.path.moved(corner.x, corner.y), rule)
                };
                if objects.is_empty() || !objects.iter().all(is_as_on_plane) {
                    continue;
                }
                for cell in cluster.iter().filter_map(|&cell| topology.fold(cell)) {
                    isolated.cells.insert(cell);
                }
                if square.contains(anchor) {
                    for object in objects.iter() {
                        isolated.tally.add(object, corner, self.board);
                    }
                }
            }
        }
        Ok(isolated)
    }

    /// The parts of the cells that would be objects if they were alone, and are counted in the
    /// square.
    pub fn find_candidates(&self, square: Rect, cells: &TileMap) -> Result<Vec<Candidate>> {
        let mut unclaimed = self.view_of(cells, square)?;
        let mut candidates = Vec::new();
        let mut cluster = Vec::new();
        // A finer cluster is part of a coarser one, so its first cell and its size tell if it is
        // new.
        let mut tried = FxHashSet::default();
        for reach in CANDIDATE_REACHES {
            let mut unvisited = unclaimed.copy(self.board.budget)?;
            for y in square.top..square.bottom {
                self.board.progress.check()?;
                for seed in unvisited.cells_in_row(y, square.left..square.right) {
                    unvisited.take_cluster(seed, reach, self.largest_cluster(), &mut cluster);
                    cluster.sort_unstable();
                    let is_new = !cluster.is_empty() && tried.insert((cluster[0], cluster.len()));
                    if !is_new || self.anchor_of(&cluster).is_none() {
                        continue;
                    }
                    let objects = self.objects_of(&cluster)?;
                    if !objects.is_empty() {
                        unclaimed.remove_all(&cluster);
                    }
                    let found = Candidate::each_of(objects, cluster[0]);
                    candidates.extend(found.filter(|found| self.is_counted_in(square, found)));
                }
            }
        }
        Ok(candidates)
    }

    fn is_counted_in(&self, square: Rect, candidate: &Candidate) -> bool {
        let anchor = self.anchor_of(&candidate.cells_at(0));
        anchor.is_some_and(|anchor| square.contains(anchor))
    }

    /// They are measured from the first cell of the sorted cluster.
    fn objects_of(&self, cluster: &[Cell]) -> Result<Arc<[Object]>> {
        let from_first = |&cell: &Cell| ShapeCell::new(cell, cluster[0]);
        let shape: Vec<ShapeCell> = cluster.iter().map(from_first).collect();
        self.cache.objects_of(&shape, &self.plane)
    }
}

#[derive(Default)]
pub struct Tally {
    /// By apgcode.
    entries: FxHashMap<String, Entry>,
    population: u128,
}

impl Tally {
    /// The object is measured from `corner`.
    pub fn add(&mut self, object: &Object, corner: Cell, board: &Lab<'_>) {
        self.population += object.orbit.first_phase().len() as u128;
        if let Some(entry) = self.entries.get_mut(&object.apgcode) {
            entry.count += 1;
            return;
        }
        let centre = object.centre.offset(corner.x, corner.y);
        let entry = Entry {
            apgcode: object.apgcode.clone(),
            name: common_name(&object.apgcode, board.rule),
            count: 1,
            example: board.topology.fold(centre).unwrap_or(centre),
            seed: None,
        };
        self.entries.insert(object.apgcode.clone(), entry);
    }

    /// Its population is that of the objects alone.
    pub fn into_census(self) -> Census {
        Census {
            population: self.population,
            objects: self.entries.into_values().collect(),
            ..Census::default()
        }
    }
}
