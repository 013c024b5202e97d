//! Shows that some cells are objects that go on for ever without meeting, and finds since when.

use super::pieces::{PatternPiece, pieces_of, with_large_objects};
use crate::analysis::cell_lists::{UnionFind, sorted};
use crate::analysis::orbit::{Orbit, Track, cells_of_all};
use crate::analysis::runner::PatternRunner;
use crate::engine::TileRun;
use crate::life::{Cell, Rect, Result};
use std::ops::RangeInclusive;

/// Every pair of ships is checked for a collision, which limits their number.
const MOST_SHIPS: usize = 5000;
/// A ship that passes this close to the rest of the pattern has not left it.
const CORE_MARGIN: i64 = 4;

/// The objects that make up `cells`, or None if some cells are not in one. `longest` is the longest
/// period that is looked for.
pub fn find_objects(
    runner: &PatternRunner<'_>,
    cells: &[Cell],
    longest: u64,
) -> Result<Option<Vec<Orbit>>> {
    let pieces = pieces_of(runner, cells)?;
    if let Some(objects) = ShipsAndCore::of(&pieces).into_objects(runner, longest)? {
        return Ok(Some(objects));
    }
    let tally = |pieces: &[PatternPiece]| {
        let active = pieces.iter().filter(|piece| piece.is_active());
        (pieces.len(), active.count())
    };
    let tally_before = tally(&pieces);
    let pieces = with_large_objects(runner, pieces, longest)?;
    if tally(&pieces) != tally_before
        && let Some(objects) = ShipsAndCore::of(&pieces).into_objects(runner, longest)?
    {
        return Ok(Some(objects));
    }
    // One spaceship may have smaller ones going to and fro inside it.
    let tracks = ShipsAndCore::of(&pieces).tracks();
    if tracks.len() <= MOST_SHIPS && any_two_may_meet(&tracks) {
        return Ok(runner.find_orbit(cells, longest)?.map(|whole| vec![whole]));
    }
    Ok(None)
}

/// The first generation at which a pattern is just its final objects, whose sorted cells
/// `final_cells` gives. That holds at every later generation too, so the steps double until they
/// pass the answer, and are then halved.
pub fn lifespan_within(
    generations: RangeInclusive<u64>,
    start: &[Cell],
    jump: impl Fn(&[Cell], u64) -> Result<Vec<Cell>>,
    final_cells: impl Fn(u64) -> Vec<Cell>,
) -> Result<u64> {
    let (mut earliest, mut latest) = generations.into_inner();
    let mut cells = jump(start, earliest)?;
    if cells == final_cells(earliest) {
        return Ok(earliest);
    }
    let mut step = TileRun::STRIDE;
    while latest - earliest > 1 {
        step = step.min((latest - earliest) / 2);
        let later = jump(&cells, step)?;
        if later == final_cells(earliest + step) {
            latest = earliest + step;
        } else {
            cells = later;
            earliest += step;
            step *= 2;
        }
    }
    Ok(latest)
}

fn any_two_may_meet(tracks: &[Track]) -> bool {
    tracks.iter().enumerate().any(|(index, track)| {
        let earlier = &tracks[..index];
        earlier.iter().any(|&other| track.may_meet(other))
    })
}

#[derive(Default)]
struct ShipsAndCore {
    ships: Vec<Orbit>,
    core: Vec<Cell>,
}

impl ShipsAndCore {
    /// Sets the spaceships aside. The rest is the core.
    fn of(pieces: &[PatternPiece]) -> Self {
        let mut parts = Self::default();
        for piece in pieces {
            match &piece.orbit {
                Some(orbit) if orbit.is_moving() => parts.ships.push(orbit.clone()),
                _ => parts.core.extend(&piece.cells),
            }
        }
        parts
    }

    /// The core and the ships as objects. If that fails, the ships near the core are tried as parts
    /// of it, as in a glider loop.
    fn into_objects(
        mut self,
        runner: &PatternRunner<'_>,
        longest: u64,
    ) -> Result<Option<Vec<Orbit>>> {
        if self.ships.len() > MOST_SHIPS {
            return Ok(None);
        }
        self.join_formations(runner, longest)?;
        if let Some(objects) = self.as_objects(runner, longest)? {
            return Ok(Some(objects));
        }
        let ships_before = self.ships.len();
        self.return_near_ships_to_core();
        if self.ships.len() == ships_before {
            return Ok(None);
        }
        self.as_objects(runner, longest)
    }

    /// Ships of one velocity whose boxes are within reach become one, if they come back together.
    /// The joined box may reach further ships, so this goes on until no more are joined.
    fn join_formations(&mut self, runner: &PatternRunner<'_>, longest: u64) -> Result<()> {
        loop {
            let tracks = self.tracks();
            let mut groups = UnionFind::apart(tracks.len());
            for (index, &track) in tracks.iter().enumerate() {
                for (earlier, &other) in tracks[..index].iter().enumerate() {
                    if track.velocity() == other.velocity() && track.may_meet(other) {
                        groups.join(index, earlier);
                    }
                }
            }
            for formation in groups.split_items(std::mem::take(&mut self.ships)) {
                let whole = match formation.len() {
                    1 => None,
                    _ => runner.find_orbit(&cells_of_all(&formation, 0), longest)?,
                };
                match whole {
                    Some(whole) => self.ships.push(whole),
                    None => self.ships.extend(formation),
                }
            }
            if self.ships.len() == tracks.len() {
                return Ok(());
            }
        }
    }

    fn tracks(&self) -> Vec<Track> {
        self.ships.iter().map(Orbit::track).collect()
    }

    /// The core and then the ships, if the core comes back by itself and none of them ever meet.
    fn as_objects(&self, runner: &PatternRunner<'_>, longest: u64) -> Result<Option<Vec<Orbit>>> {
        let tracks = self.tracks();
        if any_two_may_meet(&tracks) {
            return Ok(None);
        }
        if self.core.is_empty() {
            return Ok(Some(self.ships.clone()));
        }
        let Some(core) = runner.find_orbit(&sorted(self.core.iter().copied()), longest)? else {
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
        let runner = PatternRunner::new(Rule::LIFE, &budget, &progress);
        let cells = [drawn(BLINKER, 0, 0), drawn(GLIDER, distance, distance)].concat();
        let objects = find_objects(&runner, &sorted(cells), 64).unwrap()?;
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
