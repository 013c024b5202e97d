//! What the census makes of a cluster, remembered by the cluster's shape. Each thread has a memo of
//! its own, and so takes no lock for the twenty clusters of a soup.

use crate::analysis::census::{HORIZON, Object, objects_of};
use crate::analysis::orbit::{Orbit, Track};
use crate::analysis::runner::PatternRunner;
use crate::engine::CellShape;
use crate::life::{Budget, Cell, Progress, Reservation, Result, Rule, least_common_multiple};
use lru::LruCache;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

/// Room for a few thousand shapes, with which about one Life soup in a hundred has a new one.
const MEMO_BYTES: usize = 3 << 20;
/// What an entry or an object takes besides its cells.
const OVERHEAD_BYTES: usize = 200;

/// All positions are measured from the corner of the cluster's shape.
pub struct KnownCluster {
    /// Empty if any part of the cluster is not an object.
    pub objects: Vec<Object>,
    pub motion: ClusterMotion,
    bytes: usize,
}

pub enum ClusterMotion {
    /// It stays where it is, and is the same again after this many generations.
    Repeats(u64),
    /// It is a ship, or ships that keep together.
    Flies(Orbit, Track),
    Other,
}

impl KnownCluster {
    fn of(shape: &CellShape, runner: &PatternRunner<'_>) -> Result<Self> {
        let cells = shape.cells();
        let objects = objects_of(runner, &cells)?;
        let orbits = || objects.iter().map(|object| &object.orbit);
        let motion = if objects.is_empty() {
            ClusterMotion::Other
        } else if orbits().any(Orbit::is_moving) {
            let whole = runner.find_orbit(&cells, HORIZON)?;
            whole.map_or(ClusterMotion::Other, |orbit| {
                let track = orbit.track();
                ClusterMotion::Flies(orbit, track)
            })
        } else {
            let periods = orbits().map(|orbit| orbit.period() as u64);
            ClusterMotion::Repeats(periods.fold(1, least_common_multiple))
        };
        let cells_held: usize = orbits().flat_map(|orbit| &orbit.phases).map(Vec::len).sum();
        let overhead = (1 + objects.len()) * OVERHEAD_BYTES;
        Ok(Self {
            bytes: shape.bytes() + cells_held * size_of::<Cell>() + overhead,
            objects,
            motion,
        })
    }
}

/// A cluster as it lay at some generation.
#[derive(Clone)]
pub struct PlacedCluster {
    pub cluster: Arc<KnownCluster>,
    pub corner: Cell,
    pub generation: u64,
}

impl PlacedCluster {
    pub fn all_cells_at(&self, generation: u64) -> impl Iterator<Item = Cell> {
        let objects = self.cluster.objects.iter();
        objects.flat_map(move |object| self.cells_of(object, generation))
    }

    pub fn cells_of(&self, object: &Object, generation: u64) -> Vec<Cell> {
        let cells = object
            .orbit
            .cells_at(generation as i64 - self.generation as i64);
        cells
            .map(|cell| cell.offset(self.corner.x, self.corner.y))
            .collect()
    }
}

pub struct ClusterMemo {
    rule: Rule,
    by_shape: LruCache<CellShape, Arc<KnownCluster>, FxBuildHasher>,
    bytes: usize,
    memory: Reservation,
}

impl ClusterMemo {
    pub fn new(rule: Rule, budget: &Budget) -> Result<Self> {
        Ok(Self {
            rule,
            by_shape: LruCache::unbounded_with_hasher(FxBuildHasher),
            bytes: 0,
            memory: budget.reserve(MEMO_BYTES as u64, "a thread of the search")?,
        })
    }

    pub fn get(&mut self, shape: &CellShape, progress: &Progress) -> Result<Arc<KnownCluster>> {
        if let Some(known) = self.by_shape.get(shape) {
            return Ok(known.clone());
        }
        let runner = PatternRunner::new(self.rule, self.memory.budget(), progress);
        let cluster = Arc::new(KnownCluster::of(shape, &runner)?);
        // One giant, which will not come again, must not push all the others out.
        if cluster.bytes < MEMO_BYTES / 4 {
            self.bytes += cluster.bytes;
            self.by_shape.put(shape.clone(), cluster.clone());
        }
        while self.bytes > MEMO_BYTES
            && let Some((_, oldest)) = self.by_shape.pop_lru()
        {
            self.bytes -= oldest.bytes;
        }
        Ok(cluster)
    }
}
