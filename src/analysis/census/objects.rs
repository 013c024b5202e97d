//! Splits a cluster of cells into the objects that it is made of.

use super::islands::smallest_parts;
use crate::analysis::apgcode::apgcode;
use crate::analysis::cell_lists::{REACH, clusters};
use crate::analysis::orbit::{Orbit, cells_of_all};
use crate::analysis::recurrence::Lab;
use crate::life::{Cell, Rect, Result, Rule};

/// How far a census looks ahead, and so the longest period that it recognises.
pub const HORIZON: u64 = 1024;
/// The longest period of a ship that is told from what it flies past.
pub const NEAR_HORIZON: u64 = 32;

#[derive(Clone, Debug)]
pub struct Object {
    pub apgcode: String,
    pub population: u64,
    pub centre: Cell,
    pub future: Future,
}

#[derive(Clone, Debug)]
pub enum Future {
    /// It stays within this rectangle.
    Stays(Rect),
    /// It has these cells at the `HORIZON`.
    Moves(Vec<Cell>),
}

impl Object {
    fn of(orbit: &Orbit, rule: Rule) -> Option<Self> {
        let future = if orbit.is_moving() {
            Future::Moves(orbit.cells_at(HORIZON as i64).collect())
        } else {
            Future::Stays(Rect::around_cells(orbit.phases.iter().flatten())?)
        };
        Some(Self {
            apgcode: apgcode(orbit, rule)?,
            population: orbit.first_phase().len() as u64,
            centre: Rect::around_cells(orbit.first_phase())?.centre(),
            future,
        })
    }
}

/// The objects of a sorted cluster, as far as so many generations show; nothing if it is active.
pub fn objects_of(lab: &Lab<'_>, cluster: &[Cell], horizon: u64) -> Result<Vec<Object>> {
    let orbits = match lab.find_orbit(cluster, horizon)? {
        Some(orbit) => vec![orbit],
        None => independent_orbits(lab, cluster, horizon)?,
    };
    let parts = orbits
        .into_iter()
        .flat_map(|orbit| smallest_parts(orbit, lab.rule));
    Ok(parts
        .filter_map(|part| Object::of(&part, lab.rule))
        .collect())
}

/// Objects of different speeds or periods that lie close but leave each other alone; or nothing.
fn independent_orbits(lab: &Lab<'_>, cluster: &[Cell], horizon: u64) -> Result<Vec<Orbit>> {
    let parts = clusters(cluster.iter().copied(), REACH);
    if parts.len() < 2 {
        return Ok(Vec::new());
    }
    let mut orbits = Vec::new();
    for part in &parts {
        match lab.find_orbit(part, horizon)? {
            Some(orbit) => orbits.push(orbit),
            None => return Ok(Vec::new()),
        }
    }
    if lab.cells_after(cluster, horizon)? != cells_of_all(&orbits, horizon as i64) {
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
        let objects = objects_of(&lab, &sorted(parts.concat()), HORIZON).unwrap();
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
