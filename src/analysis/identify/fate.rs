//! Whether the cells of one generation show what the pattern will do for ever.

use super::context::{Context, cells_of};
use crate::analysis::cell_lists::{REACH, clusters, descendants, shift_between, sorted};
use crate::analysis::orbit::{Orbit, cells_of_all};
use crate::analysis::track::Track;
use crate::engine::{Board, EngineKind};
use crate::life::{Cell, Rect, Result};

/// The most cells times generations that one search for a period may take.
const MOST_SEARCH_WORK: u64 = 30_000_000;
/// Ships that are larger or slower to repeat are recognised only when they are the whole pattern.
const MOST_SHIP_CELLS: usize = 80;
const LONGEST_SHIP_PERIOD: usize = 48;
/// Every pair of ships is checked for a collision, which limits their number.
const MOST_SHIPS: usize = 5000;
/// A ship that passes this close to the rest of the pattern has not left it.
const CORE_MARGIN: i64 = 4;

/// What a pattern does from some generation on.
pub enum Fate {
    /// These objects go on for ever without meeting.
    Objects(Vec<Orbit>),
    Gun {
        period: u64,
    },
    Unknown,
}

/// Sets aside the ships that are leaving, and looks for a period in the rest, which is the core.
/// The cells are sorted.
pub fn find_fate(context: &Context<'_>, cells: &[Cell], longest_period: u64) -> Result<Fate> {
    debug_assert!(cells.is_sorted());
    let mut parts = Parts::of(context, cells)?;
    if parts.ships.len() > MOST_SHIPS {
        return Ok(Fate::Unknown);
    }
    parts.return_near_ships_to_core();
    let Parts { ships, core } = parts;
    let tracks: Vec<Track> = ships.iter().map(Orbit::track).collect();
    if any_two_may_meet(&tracks) {
        // Ships that fly in close formation may still be one object.
        let whole = Core {
            context,
            cells,
            departed: &[],
        };
        return whole.find_recurrence(longest_period);
    }
    if core.is_empty() {
        return Ok(Fate::Objects(ships));
    }
    let core = Core {
        context,
        cells: &sorted(core),
        departed: &tracks,
    };
    let mut fate = core.find_recurrence(longest_period)?;
    if let Fate::Objects(objects) = &mut fate {
        objects.extend(ships);
    }
    Ok(fate)
}

fn any_two_may_meet(tracks: &[Track]) -> bool {
    tracks.iter().enumerate().any(|(index, track)| {
        let earlier = &tracks[..index];
        earlier.iter().any(|&other| track.may_meet(other))
    })
}

/// Some cells, split into small spaceships and the rest.
#[derive(Default)]
struct Parts {
    ships: Vec<Orbit>,
    core: Vec<Cell>,
}

impl Parts {
    fn of(context: &Context<'_>, cells: &[Cell]) -> Result<Self> {
        let mut parts = Self::default();
        for cluster in clusters(cells.iter().copied(), REACH) {
            context.progress.check()?;
            if cluster.len() <= MOST_SHIP_CELLS
                && let Some(orbit) = Orbit::find(&cluster, context.rule, LONGEST_SHIP_PERIOD)
                && orbit.is_moving()
            {
                parts.ships.push(orbit);
            } else {
                parts.core.extend(cluster);
            }
        }
        Ok(parts)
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

/// Sorted cells that are run by themselves. What they do counts only if it stays clear of the ships
/// that have departed.
struct Core<'a> {
    context: &'a Context<'a>,
    cells: &'a [Cell],
    departed: &'a [Track],
}

impl Core<'_> {
    /// Steps the core until it comes back, alone or with new ships.
    ///
    /// Reading the cells costs far more than a step. So the count and the bounds rule out nearly
    /// every generation first: a copy has the same of both, and a gun has more of both.
    fn find_recurrence(&self, longest_period: u64) -> Result<Fate> {
        let Some(first_bounds) = Rect::around_cells(self.cells) else {
            return Ok(Fate::Unknown);
        };
        let first_population = self.cells.len() as u128;
        let mut board = self.context.board(self.cells, EngineKind::Tiles)?;
        // The sum of the populations so far.
        let mut work = 0;
        for period in 1..=longest_period {
            board.advance(1, self.context.progress)?;
            let count = board.count()?;
            let Some(bounds) = count.bounds else { break };
            work += count.population as u64;
            if work >= MOST_SEARCH_WORK {
                break;
            }
            let may_be_copy = count.population == first_population
                && bounds.width() == first_bounds.width()
                && bounds.height() == first_bounds.height();
            if may_be_copy && let Some(shift) = shift_between(self.cells, &cells_of(&mut board)?) {
                let _phases_memory = self.context.reserve_cells(work)?;
                return Ok(self.fate_as_orbit(period, shift));
            }
            let has_grown = count.population > first_population && bounds.covers(first_bounds);
            if has_grown && self.is_gun(&mut board, period)? {
                return Ok(Fate::Gun { period });
            }
        }
        Ok(Fate::Unknown)
    }

    fn fate_as_orbit(&self, period: u64, shift: Cell) -> Fate {
        let mut phases = vec![self.cells.to_vec()];
        phases.extend(descendants(self.cells, self.context.rule).take(period as usize - 1));
        let orbit = Orbit { phases, shift };
        let track = orbit.track();
        if self.departed.iter().any(|ship| ship.may_meet(track)) {
            return Fate::Unknown;
        }
        Fate::Objects(vec![orbit])
    }

    /// Whether the board is the core with new ships, which get away, as all that follow them will.
    fn is_gun(&self, board: &mut Board, period: u64) -> Result<bool> {
        if !self.sample_is_alive(board)? {
            return Ok(false);
        }
        let population = board.count()?.population as u64;
        let _lists_memory = self.context.reserve_working_copies(population)?;
        let mut new_cells = cells_of(board)?;
        new_cells.retain(|cell| self.cells.binary_search(cell).is_err());
        let has_whole_core = (new_cells.len() + self.cells.len()) as u64 == population;
        if !has_whole_core {
            return Ok(false);
        }
        let Parts {
            ships,
            core: debris,
        } = Parts::of(self.context, &new_cells)?;
        if !debris.is_empty() {
            return Ok(false);
        }
        let gun = Gun {
            core: self,
            ships,
            period,
        };
        Ok(gun.keeps_firing()? && gun.ships_get_away())
    }

    /// Looks at a dozen of the core's cells, which is much cheaper than reading the board.
    fn sample_is_alive(&self, board: &mut Board) -> Result<bool> {
        const SAMPLE_SIZE: usize = 12;
        let spacing = self.cells.len() / SAMPLE_SIZE + 1;
        for &cell in self.cells.iter().step_by(spacing) {
            if !board.is_alive(cell)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// A core that has made these ships in one period, and so may be a gun.
struct Gun<'a> {
    core: &'a Core<'a>,
    ships: Vec<Orbit>,
    period: u64,
}

impl Gun<'_> {
    /// So many periods are run for real.
    const CYCLES_RUN: u64 = 8;
    /// So many periods' ships are checked for crossing the newest.
    const CYCLES_PROJECTED: u64 = 256;

    /// Whether some cycles later the board is exactly the core and the ships of each cycle.
    fn keeps_firing(&self) -> Result<bool> {
        let context = self.core.context;
        let mut board = context.board(self.core.cells, EngineKind::Tiles)?;
        board.advance(Self::CYCLES_RUN * self.period, context.progress)?;
        let mut expected = self.core.cells.to_vec();
        for cycle in 0..Self::CYCLES_RUN {
            let age = cycle * self.period;
            expected.extend(cells_of_all(&self.ships, age as i64));
        }
        Ok(cells_of(&mut board)? == sorted(expected))
    }

    /// Whether the oldest of those ships are clear of the core, and no new ship can meet an older
    /// one. Ships of one velocity keep their distance, and the run has shown that it is enough.
    fn ships_get_away(&self) -> bool {
        let Some(bounds) = Rect::around_cells(self.core.cells) else {
            return false;
        };
        let core = Track::standing(bounds);
        let aged = |track: Track, cycles: u64| track.after(cycles as f64 * self.period as f64);
        let newest: Vec<Track> = self.ships.iter().map(Orbit::track).collect();
        let lingers = |&ship: &Track| aged(ship, Self::CYCLES_RUN - 1).may_meet(core);
        if newest.iter().any(lingers) {
            return false;
        }
        for cycles in 1..=Self::CYCLES_PROJECTED {
            for &ship in newest.iter().chain(self.core.departed) {
                let older = aged(ship, cycles);
                let crosses =
                    |new: &Track| new.velocity() != older.velocity() && new.may_meet(older);
                if newest.iter().any(crosses) {
                    return false;
                }
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{BLINKER, GLIDER, drawn, setup_within};
    use crate::life::{Budget, Progress, Rule};

    /// The fate of a blinker at the origin and a glider on the diagonal through it.
    fn fate_with_glider_at(distance: i64) -> Fate {
        let context = Context {
            rule: Rule::LIFE,
            setup: &setup_within(&Budget::unlimited()),
            progress: &Progress::default(),
        };
        let cells = [drawn(BLINKER, 0, 0), drawn(GLIDER, distance, distance)].concat();
        find_fate(&context, &sorted(cells), 64).unwrap()
    }

    #[test]
    fn a_ship_that_has_left_is_an_object_of_its_own() {
        let Fate::Objects(objects) = fate_with_glider_at(100) else {
            panic!("both objects should be found");
        };
        let periods: Vec<i64> = objects.iter().map(Orbit::period).collect();
        assert_eq!(periods, [2, 4]);
    }

    #[test]
    fn a_ship_on_its_way_in_leaves_the_fate_open() {
        assert!(matches!(fate_with_glider_at(-100), Fate::Unknown));
    }
}
