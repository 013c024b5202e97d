//! Cuts a generation into pieces, of which as many as can be are objects by themselves.
//!
//! In some phases an object falls apart: a spark lies out of reach, or two halves have yet to meet
//! again. So a cluster that is no object alone is tried with its neighbours, further and further
//! off.

use crate::analysis::cell_lists::{REACH, clusters, sorted};
use crate::analysis::groups::Groups;
use crate::analysis::orbit::Orbit;
use crate::analysis::recurrence::Lab;
use crate::life::{Cell, Rect, Result};
use rustc_hash::FxHashSet;

/// Objects that are larger or slower to repeat are left to `with_large_objects`.
const MOST_CELLS: usize = 400;
pub const LONGEST_PERIOD: u64 = 96;
/// How far apart the clusters of one object are tried at, in turn.
const WIDER_REACHES: [i64; 5] = [3, 4, 6, 10, 16];

pub struct Piece {
    /// Sorted.
    pub cells: Vec<Cell>,
    /// None if it is not an object by itself.
    pub orbit: Option<Orbit>,
    bounds: Rect,
}

impl Piece {
    fn new(cells: Vec<Cell>, orbit: Option<Orbit>) -> Self {
        Self {
            bounds: Rect::around_cells(&cells).unwrap_or(Rect::ORIGIN),
            cells,
            orbit,
        }
    }

    fn of(lab: &Lab<'_>, cells: Vec<Cell>) -> Result<Self> {
        /// Nearly all objects have come back by now, and the sparse step is quicker to start.
        const FIRST_TRY: usize = 4;
        lab.progress.check()?;
        lab.add_work(2 * cells.len() as u64);
        let orbit = if cells.len() > MOST_CELLS {
            None
        } else if let Some(orbit) = Orbit::find(&cells, lab.rule, FIRST_TRY) {
            Some(orbit)
        } else {
            lab.find_orbit(&cells, LONGEST_PERIOD)?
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
    fn seeks_partners(self, piece: &Piece) -> bool {
        match (self, &piece.orbit) {
            (_, None) => true,
            (Self::OneActiveOrMoving, Some(orbit)) => orbit.is_moving(),
            (Self::BothActive | Self::OneActive, Some(_)) => false,
        }
    }

    fn accepts(self, partner: &Piece) -> bool {
        partner.is_active() || !matches!(self, Self::BothActive)
    }
}

pub fn pieces_of(lab: &Lab<'_>, cells: &[Cell]) -> Result<Vec<Piece>> {
    let clusters = clusters(cells.iter().copied(), REACH).into_iter();
    let pieces = clusters.map(|cluster| Piece::of(lab, cluster));
    let mut pieces = pieces.collect::<Result<Vec<_>>>()?;
    let mut tried = FxHashSet::default();
    for reach in WIDER_REACHES {
        for pairing in [Pairing::BothActive, Pairing::OneActive] {
            if lab.is_exhausted() || !pieces.iter().any(Piece::is_active) {
                return Ok(pieces);
            }
            for group in regrouped(lab, std::mem::take(&mut pieces), reach, pairing) {
                let population: usize = group.iter().map(|piece| piece.cells.len()).sum();
                if group.len() > 1 && population <= MOST_CELLS && tried.insert(cells_of(&group)) {
                    let whole = Piece::of(lab, cells_of(&group))?;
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
pub fn with_large_objects(lab: &Lab<'_>, pieces: Vec<Piece>, longest: u64) -> Result<Vec<Piece>> {
    const WIDEST_REACH: i64 = 48;
    let mut joined = Vec::new();
    for group in regrouped(lab, pieces, WIDEST_REACH, Pairing::OneActiveOrMoving) {
        if group.len() > 1 || group[0].is_active() {
            let cells = cells_of(&group);
            if let Some(orbit) = lab.find_orbit(&cells, longest)? {
                joined.push(Piece::new(cells, Some(orbit)));
                continue;
            }
        }
        joined.extend(group);
    }
    Ok(joined)
}

fn cells_of(pieces: &[Piece]) -> Vec<Cell> {
    sorted(pieces.iter().flat_map(|piece| &piece.cells).copied())
}

/// Each piece is in one group with its partners within reach.
fn regrouped(lab: &Lab<'_>, pieces: Vec<Piece>, reach: i64, pairing: Pairing) -> Vec<Vec<Piece>> {
    let mut groups = Groups::apart(pieces.len());
    for (index, piece) in pieces.iter().enumerate() {
        if !pairing.seeks_partners(piece) || lab.is_exhausted() {
            continue;
        }
        lab.add_work(pieces.len() as u64 / 256);
        let vicinity = piece.bounds.grown(reach);
        for (other_index, other) in pieces.iter().enumerate() {
            if pairing.accepts(other) && vicinity.intersection(other.bounds).is_some() {
                groups.join(index, other_index);
            }
        }
    }
    groups.sort(pieces)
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
        let lab = Lab::new(Rule::LIFE, &budget, &progress);
        let mut most_clusters = 0;
        for phase in descendants(&named("pentadecathlon"), Rule::LIFE).take(15) {
            most_clusters = most_clusters.max(clusters(phase.clone(), REACH).len());
            let pieces = pieces_of(&lab, &sorted([phase, drawn(BLOCK, 40, 0)].concat())).unwrap();
            let periods = pieces
                .iter()
                .map(|piece| Some(piece.orbit.as_ref()?.period()));
            assert_eq!(Vec::from_iter(periods), [Some(15), Some(1)]);
        }
        assert!(most_clusters > 1);
    }
}
