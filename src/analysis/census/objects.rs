//! Splits a cluster of cells into the objects that it is made of. The results are cached, since ash
//! is a few shapes over and over.

use super::islands::smallest_parts;
use crate::analysis::apgcode::apgcode;
use crate::analysis::cell_lists::clusters;
use crate::analysis::orbit::{Orbit, cells_of_all};
use crate::analysis::runner::PatternRunner;
use crate::life::{Budget, Cell, REACH, Rect, Reservation, Result, Rule};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How far a census looks ahead, and so the longest period that it recognises.
pub const HORIZON: u64 = 1024;

#[derive(Debug)]
pub struct Object {
    pub apgcode: String,
    pub orbit: Orbit,
    pub centre: Cell,
    /// The object stays within this rectangle up to the `HORIZON`.
    pub path: Rect,
}

impl Object {
    /// None if the object is too large to have an apgcode.
    fn of(orbit: Orbit, rule: Rule) -> Option<Self> {
        let first_cycle = Rect::around_cells(orbit.phases.iter().flatten())?;
        let cycles = HORIZON as i64 / orbit.period();
        let last_cycle = first_cycle.moved(cycles * orbit.shift.x, cycles * orbit.shift.y);
        Some(Self {
            apgcode: apgcode(&orbit, rule)?,
            centre: Rect::around_cells(orbit.first_phase())?.centre(),
            path: first_cycle.union(last_cycle),
            orbit,
        })
    }
}

/// The objects that make up a sorted cluster, run alone on the plane. The list is empty if any part
/// of the cluster is not an object.
pub fn objects_of(runner: &PatternRunner<'_>, cluster: &[Cell]) -> Result<Vec<Object>> {
    let orbits = match runner.find_orbit(cluster, HORIZON)? {
        Some(orbit) => vec![orbit],
        None => independent_orbits(runner, cluster)?,
    };
    let parts = orbits
        .into_iter()
        .flat_map(|orbit| smallest_parts(orbit, runner.rule));
    let objects: Option<Vec<Object>> = parts.map(|part| Object::of(part, runner.rule)).collect();
    Ok(objects.unwrap_or_default())
}

/// The orbits of objects of different speeds or periods that lie close but leave each other alone.
/// The list is empty if the cluster is anything else.
fn independent_orbits(runner: &PatternRunner<'_>, cluster: &[Cell]) -> Result<Vec<Orbit>> {
    let parts = clusters(cluster.iter().copied(), REACH);
    if parts.len() < 2 {
        return Ok(Vec::new());
    }
    let mut orbits = Vec::new();
    for part in &parts {
        match runner.find_orbit(part, HORIZON)? {
            Some(orbit) => orbits.push(orbit),
            None => return Ok(Vec::new()),
        }
    }
    if runner.cells_after(cluster, HORIZON)? != cells_of_all(&orbits, HORIZON as i64) {
        orbits.clear();
    }
    Ok(orbits)
}

const MOST_ENTRIES: usize = 200_000;
/// An active cluster of this many cells seldom comes twice, so it is not cached.
const RARE_CLUSTER_CELLS: usize = 32;
/// The cache takes at most one part in this many of the budget, and leaves the rest to the squares.
const BUDGET_PARTS: u64 = 16;
/// What an entry takes in the table and on the heap, besides its cells and its objects.
const ENTRY_BYTES: usize = 128;

/// A live cell, measured from the first of its cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShapeCell {
    x: i16,
    y: i16,
}

impl ShapeCell {
    pub fn new(cell: Cell, corner: Cell) -> Self {
        Self {
            x: (cell.x - corner.x) as i16,
            y: (cell.y - corner.y) as i16,
        }
    }

    fn to_cell(self) -> Cell {
        Cell::new(self.x.into(), self.y.into())
    }
}

/// A memo of `objects_of` that all threads share. Once it is full, it just stops growing.
pub struct ObjectCache {
    table: RwLock<CacheTable>,
}

struct CacheTable {
    objects_by_shape: FxHashMap<Vec<ShapeCell>, Arc<[Object]>>,
    memory: Reservation,
}

impl ObjectCache {
    pub fn new(budget: &Budget) -> Self {
        let share = budget.part(budget.available() / BUDGET_PARTS);
        let table = RwLock::new(CacheTable {
            objects_by_shape: FxHashMap::default(),
            memory: share.empty_reservation("the census"),
        });
        Self { table }
    }

    pub fn objects_of(
        &self,
        shape: &[ShapeCell],
        runner: &PatternRunner<'_>,
    ) -> Result<Arc<[Object]>> {
        if let Some(known) = self.table.read().objects_by_shape.get(shape) {
            return Ok(known.clone());
        }
        let cells: Vec<Cell> = shape.iter().map(|cell| cell.to_cell()).collect();
        let objects: Arc<[Object]> = objects_of(runner, &cells)?.into();
        if !objects.is_empty() || shape.len() < RARE_CLUSTER_CELLS {
            self.table.write().insert_if_room(shape, &objects);
        }
        Ok(objects)
    }
}

impl CacheTable {
    fn insert_if_room(&mut self, shape: &[ShapeCell], objects: &Arc<[Object]>) {
        if self.objects_by_shape.len() >= MOST_ENTRIES {
            return;
        }
        let on_heap = |object: &Object| {
            let phases = object.orbit.phases.iter();
            let lists = phases.map(|phase| size_of_val(phase) + size_of_val(phase.as_slice()));
            object.apgcode.len() + lists.sum::<usize>()
        };
        let heap: usize = objects.iter().map(on_heap).sum();
        let bytes = ENTRY_BYTES + size_of_val(shape) + size_of_val(objects.as_ref()) + heap;
        let reserved = self.memory.resize(self.memory.bytes() + bytes as u64);
        if reserved.is_ok() {
            self.objects_by_shape
                .insert(shape.to_vec(), objects.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::cell_lists::sorted;
    use crate::analysis::testing::{BLINKER, BLOCK, GLIDER, drawn};
    use crate::life::Progress;

    fn codes_of(parts: &[Vec<Cell>]) -> Vec<String> {
        let budget = Budget::unlimited();
        let progress = Progress::default();
        let runner = PatternRunner::new(Rule::LIFE, &budget, &progress);
        let objects = objects_of(&runner, &sorted(parts.concat())).unwrap();
        let mut codes: Vec<String> = objects.into_iter().map(|object| object.apgcode).collect();
        codes.sort_unstable();
        codes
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

    fn ask_twice_for_a_block(budget: &Budget) -> [Arc<[Object]>; 2] {
        let from_origin = |cell| ShapeCell::new(cell, Cell::default());
        let shape: Vec<_> = drawn(BLOCK, 0, 0).into_iter().map(from_origin).collect();
        let cache = ObjectCache::new(budget);
        let unlimited = Budget::unlimited();
        let progress = Progress::default();
        let runner = PatternRunner::new(Rule::LIFE, &unlimited, &progress);
        [(); 2].map(|()| cache.objects_of(&shape, &runner).unwrap())
    }

    #[test]
    fn a_shape_is_worked_out_once() {
        let [first, second] = ask_twice_for_a_block(&Budget::new(1 << 20));
        assert!(Arc::ptr_eq(&first, &second));
    }

    #[test]
    fn a_cache_with_no_room_still_answers() {
        let [first, second] = ask_twice_for_a_block(&Budget::new(0));
        assert!(!Arc::ptr_eq(&first, &second));
        assert_eq!(second[0].apgcode, "xs4_33");
    }
}
