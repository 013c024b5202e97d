//! Splits a cluster of cells into the objects that it is made of.

use super::islands::smallest_parts;
use crate::analysis::apgcode::apgcode;
use crate::analysis::cell_lists::{REACH, clusters};
use crate::analysis::orbit::{Orbit, cells_of_all};
use crate::analysis::recurrence::Lab;
use crate::life::{Cell, Rect, Result, Rule};

/// How far a census looks ahead, and so the longest period that it recognises.
pub const HORIZON: u64 = 1024;

#[derive(Debug)]
pub struct Object {
    pub apgcode: String,
    pub orbit: Orbit,
    pub centre: Cell,
    /// It stays within this rectangle up to the `HORIZON`.
    pub path: Rect,
}

impl Object {
    /// None if it is too large to have a code.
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

/// The objects that a sorted cluster is alone on the plane, or nothing unless it is all objects.
pub fn objects_of(lab: &Lab<'_>, cluster: &[Cell]) -> Result<Vec<Object>> {
    let orbits = match lab.find_orbit(cluster, HORIZON)? {
        Some(orbit) => vec![orbit],
        None => independent_orbits(lab, cluster)?,
    };
    let parts = orbits
        .into_iter()
        .flat_map(|orbit| smallest_parts(orbit, lab.rule));
    let objects: Option<Vec<Object>> = parts.map(|part| Object::of(part, lab.rule)).collect();
    Ok(objects.unwrap_or_default())
}

/// Objects of different speeds or periods that lie close but leave each other alone; or nothing.
fn independent_orbits(lab: &Lab<'_>, cluster: &[Cell]) -> Result<Vec<Orbit>> {
    let parts = clusters(cluster.iter().copied(), REACH);
    if parts.len() < 2 {
        return Ok(Vec::new());
    }
    let mut orbits = Vec::new();
    for part in &parts {
        match lab.find_orbit(part, HORIZON)? {
            Some(orbit) => orbits.push(orbit),
            None => return Ok(Vec::new()),
        }
    }
    if lab.cells_after(cluster, HORIZON)? != cells_of_all(&orbits, HORIZON as i64) {
        orbits.clear();
    }
    Ok(orbits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::cell_lists::sorted;
    use crate::analysis::testing::{BLINKER, BLOCK, GLIDER, drawn};
    use crate::life::{Budget, Progress};

    fn codes_of(parts: &[Vec<Cell>]) -> Vec<String> {
        let budget = Budget::unlimited();
        let progress = Progress::default();
        let lab = Lab::new(Rule::LIFE, &budget, &progress);
        let objects = objects_of(&lab, &sorted(parts.concat())).unwrap();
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
}
