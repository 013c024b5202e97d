//! What the census makes of a cluster, remembered by the cluster's shape. Each thread has a memo of
//! its own, and so takes no lock for the twenty clusters of a soup.

use crate::analysis::cell_lists::shift_between;
use crate::analysis::census::{HORIZON, Object, objects_of};
use crate::analysis::orbit::{Orbit, Track};
use crate::analysis::runner::PatternRunner;
use crate::engine::CellShape;
use crate::life::{Budget, Cell, Progress, Reservation, Result, Rule, least_common_multiple};
use lru::LruCache;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Room for a few thousand shapes, with which about one Life soup in a hundred has a new one.
const MEMO_BYTES: usize = 3 << 20;
/// What an entry or an object takes besides its cells.
const OVERHEAD_BYTES: usize = 200;
/// What a phase takes besides its cells: its list, and its entry in the index.
const PHASE_BYTES: usize = 80;
/// An oscillator of at least this period is known in every phase once it has been met in one. With
/// an entry for each phase, the period 160 that tlife often leaves would fill the memo many times.
const LONG_PERIOD: u64 = 8;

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
        let phases = orbits().flat_map(|orbit| &orbit.phases);
        let phase_bytes = phases.map(|phase| size_of_val(phase.as_slice()) + PHASE_BYTES);
        let overhead = (1 + objects.len()) * OVERHEAD_BYTES;
        Ok(Self {
            bytes: shape.bytes() + phase_bytes.sum::<usize>() + overhead,
            objects,
            motion,
        })
    }

    /// Its phases, if it is one oscillator of a long period, and otherwise none. A cluster of
    /// several objects is left out, since how it is split may depend on its phase.
    fn phases_to_index(&self) -> &[Vec<Cell>] {
        match (self.objects.as_slice(), &self.motion) {
            ([only], &ClusterMotion::Repeats(LONG_PERIOD..)) => &only.orbit.phases,
            _ => &[],
        }
    }
}

/// The same wherever these sorted cells lie.
fn hash_of_phase(cells: &[Cell]) -> u64 {
    let mut hasher = FxHasher::default();
    for cell in cells {
        cell.offset(-cells[0].x, -cells[0].y).hash(&mut hasher);
    }
    hasher.finish()
}

/// One phase of a known oscillator.
struct KnownPhase {
    cluster: Arc<KnownCluster>,
    number: usize,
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
    /// By `hash_of_phase`, the phases of the long-period oscillators in `by_shape`.
    by_phase: FxHashMap<u64, KnownPhase>,
    bytes: usize,
    memory: Reservation,
}

impl ClusterMemo {
    pub fn new(rule: Rule, budget: &Budget) -> Result<Self> {
        Ok(Self {
            rule,
            by_shape: LruCache::unbounded_with_hasher(FxBuildHasher),
            by_phase: FxHashMap::default(),
            bytes: 0,
            memory: budget.reserve(MEMO_BYTES as u64, "a thread of the search")?,
        })
    }

    /// The cluster that has this shape, with its corner there, at that generation.
    pub fn place(
        &mut self,
        shape: &CellShape,
        corner: Cell,
        generation: u64,
        progress: &Progress,
    ) -> Result<PlacedCluster> {
        let placed = |cluster| PlacedCluster {
            cluster,
            corner,
            generation,
        };
        if let Some(known) = self.by_shape.get(shape) {
            return Ok(placed(known.clone()));
        }
        if let Some(oscillator) = self.place_by_phase(&shape.cells(), corner, generation) {
            return Ok(oscillator);
        }
        let runner = PatternRunner::new(self.rule, self.memory.budget(), progress);
        let cluster = Arc::new(KnownCluster::of(shape, &runner)?);
        self.remember(shape, &cluster);
        Ok(placed(cluster))
    }

    /// A known oscillator with these cells, as it will lie when it next has its first phase.
    fn place_by_phase(
        &self,
        cells: &[Cell],
        corner: Cell,
        generation: u64,
    ) -> Option<PlacedCluster> {
        let KnownPhase { cluster, number } = self.by_phase.get(&hash_of_phase(cells))?;
        let phases = cluster.phases_to_index();
        let shift = shift_between(&phases[*number], cells)?;
        Some(PlacedCluster {
            cluster: cluster.clone(),
            corner: corner.offset(shift.x, shift.y),
            generation: generation + (phases.len() - number) as u64,
        })
    }

    fn remember(&mut self, shape: &CellShape, cluster: &Arc<KnownCluster>) {
        // One giant, which will not come again, must not push all the others out.
        if cluster.bytes >= MEMO_BYTES / 4 {
            return;
        }
        self.bytes += cluster.bytes;
        self.by_shape.put(shape.clone(), cluster.clone());
        for (number, phase) in cluster.phases_to_index().iter().enumerate() {
            let cluster = cluster.clone();
            self.by_phase
                .insert(hash_of_phase(phase), KnownPhase { cluster, number });
        }
        while self.bytes > MEMO_BYTES
            && let Some((_, oldest)) = self.by_shape.pop_lru()
        {
            self.bytes -= oldest.bytes;
            for phase in oldest.phases_to_index() {
                self.by_phase.remove(&hash_of_phase(phase));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::cell_lists::sorted;
    use crate::analysis::testing::named;
    use crate::engine::sparse::{LiveCells, step};
    use crate::life::{Rect, Topology};

    fn place(cells: &LiveCells, generation: u64, memo: &mut ClusterMemo) -> PlacedCluster {
        let area = Rect::around_cells(cells).unwrap();
        let mut rows = vec![0; area.height() as usize];
        for cell in cells {
            rows[(cell.y - area.top) as usize] |= 1 << (cell.x - area.left);
        }
        let mut shape = CellShape::default();
        shape.set_rows(rows.into_iter());
        memo.place(&shape, area.corner(), generation, &Progress::default())
            .unwrap()
    }

    #[test]
    fn an_oscillator_of_a_long_period_is_looked_into_once_and_placed_rightly_in_every_phase() {
        let mut memo = ClusterMemo::new(Rule::LIFE, &Budget::unlimited()).unwrap();
        let mut phases = vec![LiveCells::from_iter(named("pentadecathlon"))];
        for generation in 0..40 {
            phases.push(step(&phases[generation], Rule::LIFE, Topology::Plane));
        }
        for (generation, cells) in (0..).zip(&phases) {
            let placed = place(cells, generation, &mut memo);
            assert_eq!(
                sorted(placed.all_cells_at(7)),
                sorted(phases[7].iter().copied())
            );
        }
        assert_eq!(memo.by_shape.len(), 1);
    }
}
