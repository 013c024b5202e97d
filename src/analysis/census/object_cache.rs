//! The objects of each shape of cluster met so far. Ash is a few shapes, over and over.

use super::objects::{Object, objects_of};
use crate::analysis::recurrence::Lab;
use crate::life::{Budget, Cell, Reservation, Result};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use std::sync::Arc;

const MOST_ENTRIES: usize = 200_000;
/// An active cluster of this many cells never comes twice.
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
    table: RwLock<Table>,
}

struct Table {
    objects_by_shape: FxHashMap<Vec<ShapeCell>, Arc<[Object]>>,
    memory: Reservation,
}

impl ObjectCache {
    pub fn new(budget: &Budget) -> Self {
        let share = budget.part(budget.available() / BUDGET_PARTS);
        let table = RwLock::new(Table {
            objects_by_shape: FxHashMap::default(),
            memory: share.empty_reservation("the census"),
        });
        Self { table }
    }

    pub fn objects_of(&self, shape: &[ShapeCell], lab: &Lab<'_>) -> Result<Arc<[Object]>> {
        if let Some(known) = self.table.read().objects_by_shape.get(shape) {
            return Ok(known.clone());
        }
        let cells: Vec<Cell> = shape.iter().map(|cell| cell.to_cell()).collect();
        let objects: Arc<[Object]> = objects_of(lab, &cells)?.into();
        if !objects.is_empty() || shape.len() < RARE_CLUSTER_CELLS {
            self.table.write().insert_if_room(shape, &objects);
        }
        Ok(objects)
    }
}

impl Table {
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
    use crate::analysis::testing::{BLOCK, drawn};
    use crate::life::{Progress, Rule};

    fn ask_twice_for_a_block(budget: &Budget) -> [Arc<[Object]>; 2] {
        let from_origin = |cell| ShapeCell::new(cell, Cell::default());
        let shape: Vec<_> = drawn(BLOCK, 0, 0).into_iter().map(from_origin).collect();
        let cache = ObjectCache::new(budget);
        let unlimited = Budget::unlimited();
        let progress = Progress::default();
        let lab = Lab::new(Rule::LIFE, &unlimited, &progress);
        [(); 2].map(|()| cache.objects_of(&shape, &lab).unwrap())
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
