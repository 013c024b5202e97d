//! Finds the objects of one square.

use super::cluster_grid::{ClusterGrid, WIDEST_REACH};
use super::objects::{HORIZON, Object, ObjectCache, ShapeCell};
use super::report::{Census, CensusEntry};
use super::trial::Candidate;
use crate::analysis::apgcode::common_name;
use crate::analysis::runner::PatternRunner;
use crate::life::{Cell, REACH, Rect, Result, TileMap, Topology};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// A wider or taller cluster is not looked at as a whole. It has room for a ship's trail.
const LARGEST_CLUSTER: i64 = 632;
/// Candidates are sought in clusters of each of these reaches in turn. A wide one keeps a ship with
/// its far sparks, and a narrow one parts it from its neighbours.
const CANDIDATE_REACHES: [i64; 5] = [WIDEST_REACH, 6, 3, REACH, 1];

/// Finds objects, square by square. All the squares and threads of one census share it.
pub struct ObjectFinder<'a> {
    /// Runs cells under the real board's topology.
    runner: &'a PatternRunner<'a>,
    /// Runs a cluster alone, on the plane.
    plane: PatternRunner<'a>,
    cache: ObjectCache,
}

/// The clusters of objects that nothing else comes near.
#[derive(Default)]
pub struct Isolated {
    /// The objects that are counted in the square.
    pub tally: ObjectTally,
    /// The cells of all the clusters that reach into the square, at their places on the board.
    pub cells: TileMap,
}

impl<'a> ObjectFinder<'a> {
    /// How far outside a square a cell can affect the square's objects. At worst a ship leaves the
    /// far end of a cluster at the speed of light, and meets another that comes as fast.
    pub const MARGIN: i64 = LARGEST_CLUSTER + WIDEST_REACH + 2 * HORIZON as i64;

    pub fn new(runner: &'a PatternRunner<'a>) -> Self {
        Self {
            runner,
            plane: runner.on(Topology::Plane),
            cache: ObjectCache::new(runner.budget),
        }
    }

    /// Where the edges are joined, a cluster as long as the board has met itself.
    fn largest_cluster(&self) -> i64 {
        let topology = self.runner.topology;
        match topology.size() {
            Some(size) if topology.has_joins() => {
                LARGEST_CLUSTER.min(size.width().max(size.height()).into())
            }
            _ => LARGEST_CLUSTER,
        }
    }

    /// How far round a square to look, to see the whole of any cluster that starts in the square
    /// and everything within that cluster's reach.
    pub fn view_margin(&self) -> i64 {
        self.largest_cluster() + WIDEST_REACH
    }

    fn view_of(&self, cells: &TileMap, square: Rect) -> Result<ClusterGrid> {
        let area = square.grown(self.view_margin());
        ClusterGrid::of(cells, area, self.runner.topology, self.runner.budget)
    }

    /// A sorted cluster is counted in the square that holds its *anchor*: the first of its cells in
    /// the board's own coordinates. So it is counted once, however many squares and images show it.
    ///
    /// None if the cluster holds a cell of the board twice, as one on a corner of a sphere does. On
    /// the plane that would be another object.
    fn anchor_of(&self, live: &[Cell]) -> Option<Cell> {
        let board_area = self.runner.topology.area();
        if live.iter().all(|&cell| board_area.contains(cell)) {
            return Some(live[0]);
        }
        let mut folded = Vec::new();
        for &position in live {
            folded.push((self.runner.topology.fold(position)?, position));
        }
        folded.sort_unstable();
        let has_repeat = folded.windows(2).any(|pair| pair[0].0 == pair[1].0);
        let (_, anchor) = folded[0];
        (!has_repeat).then_some(anchor)
    }

    /// The census's first pass: counts the clusters that nothing else ever comes near.
    ///
    /// `marks` has every cell that is alive at any time up to the horizon. So the live cells under
    /// one cluster of marks are alone until then, and do just what they would on an empty board.
    pub fn count_isolated(
        &self,
        square: Rect,
        cells: &TileMap,
        marks: &TileMap,
    ) -> Result<Isolated> {
        let cells = self.view_of(cells, square)?;
        let mut marks = self.view_of(marks, square)?;
        let mut isolated = Isolated::default();
        let mut cluster = Vec::new();
        for y in square.top..square.bottom {
            self.runner.progress.check()?;
            for seed in cells.cells_in_row(y, square.left..square.right) {
                marks.take_cluster(seed, REACH, self.largest_cluster(), &mut cluster);
                if cluster.is_empty() {
                    continue;
                }
                cluster.retain(|&cell| cells.contains(cell));
                cluster.sort_unstable();
                self.add_if_objects(&cluster, square, &mut isolated)?;
            }
        }
        Ok(isolated)
    }

    /// Adds a sorted, isolated cluster, if it is nothing but objects that the board's edges leave
    /// alone. Every square that sees the cluster takes its cells, but only one counts its objects.
    fn add_if_objects(
        &self,
        cluster: &[Cell],
        square: Rect,
        isolated: &mut Isolated,
    ) -> Result<()> {
        let PatternRunner { rule, topology, .. } = *self.runner;
        let Some(anchor) = self.anchor_of(cluster) else {
            return Ok(());
        };
        let corner = cluster[0];
        let objects = self.objects_of(cluster)?;
        let is_clear_of_edges = |object: &Object| {
            let path = object.path.moved(corner.x, corner.y);
            topology.acts_as_plane(path, rule)
        };
        if objects.is_empty() || !objects.iter().all(is_clear_of_edges) {
            return Ok(());
        }
        for cell in cluster.iter().filter_map(|&cell| topology.fold(cell)) {
            isolated.cells.insert(cell);
        }
        if square.contains(anchor) {
            for object in objects.iter() {
                isolated.tally.add(object, corner, self.runner);
            }
        }
        Ok(())
    }

    /// The census's second pass: among the cells that the first pass left, finds those that would
    /// be objects if they were alone.
    ///
    /// The cells are cut into clusters at each of `CANDIDATE_REACHES`, widest first. A cluster that
    /// is nothing but objects is taken out, and the others are cut finer at the next reach.
    pub fn find_candidates(&self, square: Rect, cells: &TileMap) -> Result<Vec<Candidate>> {
        let mut unclaimed = self.view_of(cells, square)?;
        let mut candidates = Vec::new();
        let mut cluster = Vec::new();
        // A finer cluster is part of a coarser one, so its first cell and its size identify it.
        let mut tried = FxHashSet::default();
        for reach in CANDIDATE_REACHES {
            let mut unvisited = unclaimed.copy(self.runner.budget)?;
            for y in square.top..square.bottom {
                self.runner.progress.check()?;
                for seed in unvisited.cells_in_row(y, square.left..square.right) {
                    unvisited.take_cluster(seed, reach, self.largest_cluster(), &mut cluster);
                    cluster.sort_unstable();
                    let Some(&corner) = cluster.first() else {
                        continue;
                    };
                    let is_new = tried.insert((corner, cluster.len()));
                    if !is_new || self.anchor_of(&cluster).is_none() {
                        continue;
                    }
                    let objects = self.objects_of(&cluster)?;
                    if !objects.is_empty() {
                        unclaimed.remove_all(&cluster);
                    }
                    let found = Candidate::each_of(objects, corner);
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

    /// The objects of a sorted cluster, measured from its first cell.
    fn objects_of(&self, cluster: &[Cell]) -> Result<Arc<[Object]>> {
        let from_first = |&cell: &Cell| ShapeCell::new(cell, cluster[0]);
        let shape: Vec<ShapeCell> = cluster.iter().map(from_first).collect();
        self.cache.objects_of(&shape, &self.plane)
    }
}

#[derive(Default)]
pub struct ObjectTally {
    /// By apgcode.
    entries: FxHashMap<String, CensusEntry>,
    population: u128,
}

impl ObjectTally {
    /// The object is measured from `corner`.
    pub fn add(&mut self, object: &Object, corner: Cell, runner: &PatternRunner<'_>) {
        self.population += object.orbit.first_phase().len() as u128;
        if let Some(entry) = self.entries.get_mut(&object.apgcode) {
            entry.count += 1;
            return;
        }
        let centre = object.centre.offset(corner.x, corner.y);
        let entry = CensusEntry {
            apgcode: object.apgcode.clone(),
            name: common_name(&object.apgcode, runner.rule),
            count: 1,
            example: runner.topology.fold(centre).unwrap_or(centre),
            seed: None,
        };
        self.entries.insert(object.apgcode.clone(), entry);
    }

    /// The result's `population` counts only the cells of objects.
    pub fn into_census(self) -> Census {
        Census {
            population: self.population,
            objects: self.entries.into_values().collect(),
            ..Census::default()
        }
    }
}
