//! Cuts a generation into pieces, so that as many pieces as possible are objects by themselves. A
//! piece that is not an object is *active*.
//!
//! In some phases an object falls apart: a spark lies out of reach, or two halves have yet to meet
//! again. So a cluster that is no object alone is tried with its neighbours, further and further
//! off.

use crate::analysis::cell_lists::{UnionFind, clusters, sorted};
use crate::analysis::orbit::Orbit;
use crate::analysis::recurrence::find_short_orbit;
use crate::analysis::runner::PatternRunner;
use crate::life::{Cell, REACH, Rect, Result};
use rustc_hash::FxHashSet;

/// Objects that are larger or slower to repeat are left to `with_large_objects`.
const MOST_CELLS: usize = 400;
pub const LONGEST_PERIOD: u64 = 96;
/// The distances, in turn, within which clusters are tried together as one object.
const WIDER_REACHES: [i64; 5] = [3, 4, 6, 10, 16];

pub struct PatternPiece {
    /// Sorted.
    pub cells: Vec<Cell>,
    /// None if it is not an object by itself.
    pub orbit: Option<Orbit>,
    bounds: Rect,
}

impl PatternPiece {
    fn new(cells: Vec<Cell>, orbit: Option<Orbit>) -> Self {
        Self {
            bounds: Rect::around_cells(&cells).unwrap_or(Rect::ORIGIN),
            cells,
            orbit,
        }
    }

    fn of(runner: &PatternRunner<'_>, cells: Vec<Cell>) -> Result<Self> {
        /// Nearly all objects repeat within this period, and the sparse step is quicker to start.
        const SHORT_PERIOD: usize = 4;
        const WORK_PER_CELL: u64 = 2;

        runner.progress.check()?;
        runner.add_work(WORK_PER_CELL * cells.len() as u64);
        let orbit = if cells.len() > MOST_CELLS {
            None
        } else if let Some(orbit) = find_short_orbit(&cells, runner.rule, SHORT_PERIOD) {
            Some(orbit)
        } else {
            runner.find_orbit(&cells, LONGEST_PERIOD)?
        };
        Ok(Self::new(cells, orbit))
    }

    pub fn is_active(&self) -> bool {
        self.orbit.is_none()
    }
}

/// Which neighbours are put together.
#[derive(Clone, Copy)]
enum Pairing {
    BothActive,
    OneActive,
    /// A ship may drag along what would stand still without it.
    OneActiveOrMoving,
}

impl Pairing {
    fn seeks_partners(self, piece: &PatternPiece) -> bool {
        match (self, &piece.orbit) {
            (_, None) => true,
            (Self::OneActiveOrMoving, Some(orbit)) => orbit.is_moving(),
            (Self::BothActive | Self::OneActive, Some(_)) => false,
        }
    }

    fn accepts(self, partner: &PatternPiece) -> bool {
        partner.is_active() || !matches!(self, Self::BothActive)
    }
}

pub fn pieces_of(runner: &PatternRunner<'_>, cells: &[Cell]) -> Result<Vec<PatternPiece>> {
    let clusters = clusters(cells.iter().copied(), REACH).into_iter();
    let pieces = clusters.map(|cluster| PatternPiece::of(runner, cluster));
    let mut pieces = pieces.collect::<Result<Vec<_>>>()?;
    let mut tried = FxHashSet::default();
    for reach in WIDER_REACHES {
        for pairing in [Pairing::BothActive, Pairing::OneActive] {
            if runner.is_exhausted() || !pieces.iter().any(PatternPiece::is_active) {
                return Ok(pieces);
            }
            for group in regrouped(runner, std::mem::take(&mut pieces), reach, pairing) {
                let population: usize = group.iter().map(|piece| piece.cells.len()).sum();
                if group.len() > 1 && population <= MOST_CELLS && tried.insert(cells_of(&group)) {
                    let whole = PatternPiece::of(runner, cells_of(&group))?;
                    if !whole.is_active() {
                        pieces.push(whole);
                        continue;
                    }
                }
                pieces.extend(group);
            }
        }
    }
    Ok(pieces)
}

/// Tries each active or moving piece once more with all that is near it, however large that is, and
/// for a period of up to `longest`.
pub fn with_large_objects(
    runner: &PatternRunner<'_>,
    pieces: Vec<PatternPiece>,
    longest: u64,
) -> Result<Vec<PatternPiece>> {
    const WIDEST_REACH: i64 = 48;
    let mut joined = Vec::new();
    for group in regrouped(runner, pieces, WIDEST_REACH, Pairing::OneActiveOrMoving) {
        if group.len() > 1 || group[0].is_active() {
            let cells = cells_of(&group);
            if let Some(orbit) = runner.find_orbit(&cells, longest)? {
                joined.push(PatternPiece::new(cells, Some(orbit)));
                continue;
            }
        }
        joined.extend(group);
    }
    Ok(joined)
}

fn cells_of(pieces: &[PatternPiece]) -> Vec<Cell> {
    sorted(pieces.iter().flat_map(|piece| &piece.cells).copied())
}

/// Groups each piece with the pieces within `reach` that `pairing` allows.
fn regrouped(
    runner: &PatternRunner<'_>,
    pieces: Vec<PatternPiece>,
    reach: i64,
    pairing: Pairing,
) -> Vec<Vec<PatternPiece>> {
    const BOX_TESTS_PER_WORK_UNIT: u64 = 256;
    let mut groups = UnionFind::apart(pieces.len());
    for (index, piece) in pieces.iter().enumerate() {
        if !pairing.seeks_partners(piece) || runner.is_exhausted() {
            continue;
        }
        runner.add_work(pieces.len() as u64 / BOX_TESTS_PER_WORK_UNIT);
        let vicinity = piece.bounds.grown(reach);
        for (other_index, other) in pieces.iter().enumerate() {
            if pairing.accepts(other) && vicinity.intersection(other.bounds).is_some() {
                groups.join(index, other_index);
            }
        }
    }
    groups.split_items(pieces)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::cell_lists::descendants;
    use crate::analysis::testing::{BLOCK, drawn, named};
    use crate::life::{Budget, Progress, Rule};

    #[test]
    fn an_oscillator_is_one_piece_even_in_the_phases_in_which_it_falls_apart() {
        let budget = Budget::unlimited();
        let progress = Progress::default();
        let runner = PatternRunner::new(Rule::LIFE, &budget, &progress);
        let mut most_clusters = 0;
        for phase in descendants(&named("pentadecathlon"), Rule::LIFE).take(15) {
            most_clusters = most_clusters.max(clusters(phase.clone(), REACH).len());
            let pieces =
                pieces_of(&runner, &sorted([phase, drawn(BLOCK, 40, 0)].concat())).unwrap();
            let periods = pieces
                .iter()
                .map(|piece| Some(piece.orbit.as_ref()?.period()));
            assert_eq!(Vec::from_iter(periods), [Some(15), Some(1)]);
        }
        assert!(most_clusters > 1);
    }
}
