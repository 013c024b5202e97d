//! Cuts a generation into pieces, and finds which pieces are seen again in a later generation.

use super::pieces::{PatternPiece, pieces_of, with_large_objects};
use crate::analysis::cell_lists::sorted;
use crate::analysis::orbit::Orbit;
use crate::analysis::recurrence::Recurrence;
use crate::analysis::runner::PatternRunner;
use crate::life::{Cell, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// The longest period that is looked for when the active pieces are tried together as one object.
const LONGEST_PERIOD: u64 = 240;

/// A generation cut into pieces. The methods take and give pieces by their indices.
pub struct Decomposition {
    pieces: Vec<PatternPiece>,
}

impl Decomposition {
    pub fn of(runner: &PatternRunner<'_>, cells: &[Cell]) -> Result<Self> {
        let pieces = pieces_of(runner, cells)?;
        Ok(Self { pieces })
    }

    pub fn all(&self) -> Vec<usize> {
        (0..self.pieces.len()).collect()
    }

    pub fn cells(&self, indices: &[usize]) -> Vec<Cell> {
        let cells = indices.iter().flat_map(|&index| &self.pieces[index].cells);
        sorted(cells.copied())
    }

    /// The pieces at `indices` as objects. None unless the active ones, taken together, are an
    /// object too.
    pub fn objects(
        &self,
        runner: &PatternRunner<'_>,
        indices: &[usize],
    ) -> Result<Option<Vec<Orbit>>> {
        let mut objects = Vec::new();
        let mut rest = Vec::new();
        for &index in indices {
            match &self.pieces[index].orbit {
                Some(orbit) => objects.push(orbit.clone()),
                None => rest.extend(&self.pieces[index].cells),
            }
        }
        if !rest.is_empty() {
            let Some(orbit) = runner.find_orbit(&sorted(rest), LONGEST_PERIOD)? else {
                return Ok(None);
            };
            objects.push(orbit);
        }
        Ok(Some(objects))
    }

    /// The whole generation as objects. An object may be large, and have small ones among its
    /// parts.
    pub fn into_objects(self, runner: &PatternRunner<'_>) -> Result<Option<Vec<Orbit>>> {
        if let Some(objects) = self.objects(runner, &self.all())? {
            return Ok(Some(objects));
        }
        let pieces = with_large_objects(runner, self.pieces, LONGEST_PERIOD)?;
        Ok(pieces.into_iter().map(|piece| piece.orbit).collect())
    }

    /// The shift that maps the most active cells onto `later`. None if it maps under a quarter of
    /// them.
    pub fn likeliest_shift(
        &self,
        indices: &[usize],
        later: &FxHashSet<Cell>,
        period: u64,
        runner: &PatternRunner<'_>,
    ) -> Option<Cell> {
        const PIECES_TRIED: usize = 4;
        const SHIFTS_PER_WORK_UNIT: u64 = 32;
        let is_active = |index: &usize| self.pieces[*index].is_active();
        let active = indices.iter().copied().filter(is_active);
        let mut active: Vec<&[Cell]> = active
            .map(|index| self.pieces[index].cells.as_slice())
            .collect();
        active.sort_by_key(|piece| Reverse(piece.len()));

        let mut votes: FxHashMap<Cell, usize> = FxHashMap::default();
        for piece in active.iter().take(PIECES_TRIED) {
            runner.add_work(later.len() as u64 / SHIFTS_PER_WORK_UNIT);
            for cell in later {
                let shift = Cell::new(cell.x - piece[0].x, cell.y - piece[0].y);
                let is_possible = shift.x.abs().max(shift.y.abs()) <= period as i64;
                if is_possible && is_among(piece, shift, later) {
                    votes.insert(shift, 0);
                }
            }
        }
        for (&shift, cells) in &mut votes {
            let found = active.iter().filter(|piece| is_among(piece, shift, later));
            *cells = found.map(|piece| piece.len()).sum();
        }
        let (shift, cells) = votes
            .into_iter()
            .max_by_key(|&(shift, cells)| (cells, shift))?;
        let all_cells: usize = active.iter().map(|piece| piece.len()).sum();
        (4 * cells >= all_cells).then_some(shift)
    }

    /// Gives the cells of the core, which is the pieces that are in `later` after `step`, and the
    /// indices of the other pieces. A piece is not in the core if a loose object has merely moved
    /// into its place.
    pub fn split(
        &self,
        mut core: Vec<usize>,
        mut later: FxHashSet<Cell>,
        step: Recurrence,
    ) -> (Vec<Cell>, Vec<usize>) {
        let mut loose = Vec::new();
        loop {
            let is_loose =
                |index: &mut usize| !is_among(&self.pieces[*index].cells, step.shift, &later);
            let newly_loose: Vec<usize> = core.extract_if(.., is_loose).collect();
            if newly_loose.is_empty() {
                return (self.cells(&core), loose);
            }
            for orbit in newly_loose
                .iter()
                .filter_map(|&index| self.pieces[index].orbit.as_ref())
            {
                for cell in orbit.cells_at(step.period as i64) {
                    later.remove(&cell);
                }
            }
            loose.extend(newly_loose);
        }
    }
}

fn is_among(cells: &[Cell], shift: Cell, others: &FxHashSet<Cell>) -> bool {
    cells
        .iter()
        .all(|cell| others.contains(&cell.offset(shift.x, shift.y)))
}
