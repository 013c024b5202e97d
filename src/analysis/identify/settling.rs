//! Shows that some cells are objects that go on for ever without meeting.

use crate::analysis::cell_lists::{REACH, clusters, sorted};
use crate::analysis::orbit::Orbit;
use crate::analysis::recurrence::Lab;
use crate::analysis::track::Track;
use crate::life::{Cell, Rect, Result};

/// Ships that are larger or slower to repeat are recognised only as the whole of what is left.
const MOST_SHIP_CELLS: usize = 80;
pub const LONGEST_SMALL_PERIOD: u64 = 48;
/// Every pair of ships is checked for a collision, which limits their number.
const MOST_SHIPS: usize = 5000;
/// A ship that passes this close to the rest of the pattern has not left it.
const CORE_MARGIN: i64 = 4;

/// Sets the small spaceships aside, and looks for a period in the rest, which is the core. If the
/// ships are not all clear of it, those near it may be part of it, as in a glider loop.
pub fn find_objects(lab: &Lab<'_>, cells: &[Cell], longest: u64) -> Result<Option<Vec<Orbit>>> {
    let mut parts = Parts::of(lab, cells)?;
    if parts.ships.len() > MOST_SHIPS {
        return Ok(None);
    }
    if let Some(objects) = parts.as_objects(lab, longest)? {
        return Ok(Some(objects));
    }
    let ships_before = parts.ships.len();
    parts.return_near_ships_to_core();
    if parts.ships.len() < ships_before
        && let Some(objects) = parts.as_objects(lab, longest)?
    {
        return Ok(Some(objects));
    }
    // Ships that fly in close formation may still be one object.
    if any_two_may_meet(&parts.tracks()) {
        return Ok(lab.find_orbit(cells, longest)?.map(|whole| vec![whole]));
    }
    Ok(None)
}

/// A cluster's orbit, if it is small and quick to repeat.
pub fn small_orbit(lab: &Lab<'_>, cluster: &[Cell]) -> Result<Option<Orbit>> {
    /// Nearly all objects have come back by now, and the sparse step is quicker to start.
    const FIRST_TRY: usize = 4;
    lab.add_work(2 * cluster.len() as u64);
    if cluster.len() > MOST_SHIP_CELLS {
        return Ok(None);
    }
    match Orbit::find(cluster, lab.rule, FIRST_TRY) {
        Some(orbit) => Ok(Some(orbit)),
        None => lab.find_orbit(cluster, LONGEST_SMALL_PERIOD),
    }
}

fn any_two_may_meet(tracks: &[Track]) -> bool {
    tracks.iter().enumerate().any(|(index, track)| {
        let earlier = &tracks[..index];
        earlier.iter().any(|&other| track.may_meet(other))
    })
}

#[derive(Default)]
struct Parts {
    ships: Vec<Orbit>,
    core: Vec<Cell>,
}

impl Parts {
    fn of(lab: &Lab<'_>, cells: &[Cell]) -> Result<Self> {
        let mut parts = Self::default();
        for cluster in clusters(cells.iter().copied(), REACH) {
            lab.progress.check()?;
            match small_orbit(lab, &cluster)? {
                Some(orbit) if orbit.is_moving() => parts.ships.push(orbit),
                _ => parts.core.extend(cluster),
            }
        }
        Ok(parts)
    }

    fn tracks(&self) -> Vec<Track> {
        self.ships.iter().map(Orbit::track).collect()
    }

    /// The core and then the ships, if the core comes back by itself and none of them ever meet.
    fn as_objects(&self, lab: &Lab<'_>, longest: u64) -> Result<Option<Vec<Orbit>>> {
        let tracks = self.tracks();
        if any_two_may_meet(&tracks) {
            return Ok(None);
        }
        if self.core.is_empty() {
            return Ok(Some(self.ships.clone()));
        }
        let Some(core) = lab.find_orbit(&sorted(self.core.iter().copied()), longest)? else {
            return Ok(None);
        };
        if tracks.iter().any(|&ship| core.may_meet(ship)) {
            return Ok(None);
        }
        let mut objects = vec![core];
        objects.extend_from_slice(&self.ships);
        Ok(Some(objects))
    }

    /// A ship that is still near the core, or on its way there, belongs to it. That makes the core
    /// larger, so this goes on until no ship that is left comes near its box.
    fn return_near_ships_to_core(&mut self) {
        while let Some(bounds) = Rect::around_cells(&self.core) {
            let vicinity = Track::standing(bounds.grown(CORE_MARGIN));
            let is_near = |ship: &mut Orbit| ship.track().may_meet(vicinity);
            let near_ships: Vec<Orbit> = self.ships.extract_if(.., is_near).collect();
            if near_ships.is_empty() {
                return;
            }
            for ship in near_ships {
                self.core.extend(ship.first_phase());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{BLINKER, GLIDER, drawn};
    use crate::life::{Budget, Progress, Rule};

    /// The periods of a blinker at the origin and a glider on the diagonal through it.
    fn periods_with_glider_at(distance: i64) -> Option<Vec<i64>> {
        let budget = Budget::unlimited();
        let progress = Progress::default();
        let lab = Lab::new(Rule::LIFE, &budget, &progress);
        let cells = [drawn(BLINKER, 0, 0), drawn(GLIDER, distance, distance)].concat();
        let objects = find_objects(&lab, &sorted(cells), 64).unwrap()?;
        Some(objects.iter().map(Orbit::period).collect())
    }

    #[test]
    fn a_ship_that_has_left_is_an_object_of_its_own() {
        assert_eq!(periods_with_glider_at(100), Some(vec![2, 4]));
    }

    #[test]
    fn a_ship_on_its_way_in_leaves_the_fate_open() {
        assert_eq!(periods_with_glider_at(-100), None);
    }
}
