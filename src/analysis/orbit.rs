//! An object that comes back when it is left alone on the plane: its phases and its motion.

use super::cell_lists::{descendants, shift_between, sorted};
use super::track::Track;
use crate::life::{Cell, Rect, Rule};

/// After its last phase it has its first again, moved by `shift`.
#[derive(Clone, Debug)]
pub struct Orbit {
    /// There is at least one, and each is sorted.
    pub phases: Vec<Vec<Cell>>,
    pub shift: Cell,
}

impl Orbit {
    /// Runs the cells until they come back, for at most `longest` generations. It gives up early on
    /// what has died, has become something else of period 1 or 2, or is exploding.
    pub fn find(cells: &[Cell], rule: Rule, longest: usize) -> Option<Self> {
        let most_cells = 8 * cells.len() + 64;
        let mut phases = vec![sorted(cells.iter().copied())];
        for phase in descendants(cells, rule).take(longest) {
            if let Some(shift) = shift_between(&phases[0], &phase) {
                return Some(Self { phases, shift });
            }
            let last_two = &phases[phases.len().saturating_sub(2)..];
            if phase.is_empty() || last_two.contains(&phase) || phase.len() > most_cells {
                return None;
            }
            phases.push(phase);
        }
        None
    }

    /// From phases that may go round more than once.
    pub fn with_least_period(mut phases: Vec<Vec<Cell>>, mut shift: Cell) -> Self {
        for period in 1..phases.len() {
            if let Some(earlier_shift) = shift_between(&phases[0], &phases[period]) {
                phases.truncate(period);
                shift = earlier_shift;
                break;
            }
        }
        Self { phases, shift }
    }

    pub fn first_phase(&self) -> &[Cell] {
        &self.phases[0]
    }

    pub fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    pub fn is_moving(&self) -> bool {
        self.shift != Cell::default()
    }

    /// Its phase at a generation, where it was in the first cycle.
    pub fn phase_at(&self, generation: i64) -> &[Cell] {
        &self.phases[generation.rem_euclid(self.period()) as usize]
    }

    /// Its cells so many generations on; or back, had it always been alone.
    pub fn cells_at(&self, generation: i64) -> impl Iterator<Item = Cell> + '_ {
        let cycles = generation.div_euclid(self.period());
        let phase = self.phase_at(generation);
        let dx = cycles * self.shift.x;
        let dy = cycles * self.shift.y;
        phase.iter().map(move |cell| cell.offset(dx, dy))
    }

    pub fn track(&self) -> Track {
        Track::around(&self.phases, self.shift)
    }

    /// False proves that the other never comes within reach. A ship can pass between the cells of
    /// what stands still.
    pub fn may_meet(&self, other: Track) -> bool {
        let meets_cell = |&cell: &Cell| other.may_meet(Track::standing(Rect::of_cell(cell)));
        other.may_meet(self.track())
            && (self.is_moving() || self.phases.iter().flatten().any(meets_cell))
    }
}

/// The cells of all these objects at a generation, sorted, were they to leave each other alone.
pub fn cells_of_all(orbits: &[Orbit], generation: i64) -> Vec<Cell> {
    sorted(orbits.iter().flat_map(|orbit| orbit.cells_at(generation)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{GLIDER, drawn};

    #[test]
    fn a_glider_is_found_only_given_its_whole_period() {
        let cells = drawn(GLIDER, 0, 0);
        assert!(Orbit::find(&cells, Rule::LIFE, 3).is_none());
        let orbit = Orbit::find(&cells, Rule::LIFE, 4).unwrap();
        assert_eq!(orbit.period(), 4);
        assert_eq!(orbit.shift, Cell::new(1, 1));
    }

    #[test]
    fn an_orbit_runs_backward_too() {
        let orbit = Orbit::find(&drawn(GLIDER, 0, 0), Rule::LIFE, 4).unwrap();
        assert_eq!(cells_of_all(&[orbit], -8), drawn(GLIDER, -2, -2));
    }

    #[test]
    fn what_becomes_a_block_is_no_orbit() {
        assert!(Orbit::find(&drawn("OO/O", 0, 0), Rule::LIFE, 10).is_none());
    }
}
