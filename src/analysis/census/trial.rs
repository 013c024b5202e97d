//! Runs a board to the horizon, and watches whether its candidates meet anything on the way.

use super::objects::{HORIZON, Object};
use crate::analysis::runner::PatternRunner;
use crate::engine::TileRun;
use crate::host::parallel::{self, *};
use crate::life::{Cell, Neighbourhood, Pattern, REACH, Rect, Result, Rule, Topology};
use std::sync::Arc;

/// Fewer candidates than this are not worth handing to another thread.
const CANDIDATES_PER_TASK: usize = 256;

/// Cells that would be an object if they were alone.
pub struct Candidate {
    /// All the objects of the candidate's cluster. The candidate is the one at `index`.
    objects: Arc<[Object]>,
    index: usize,
    /// The cell that the objects are measured from.
    pub corner: Cell,
}

impl Candidate {
    pub fn each_of(objects: Arc<[Object]>, corner: Cell) -> impl Iterator<Item = Self> {
        (0..objects.len()).map(move |index| Self {
            objects: objects.clone(),
            index,
            corner,
        })
    }

    pub fn object(&self) -> &Object {
        &self.objects[self.index]
    }

    /// The cells are sorted, and may lie across a join.
    pub fn cells_at(&self, generation: u64) -> Vec<Cell> {
        let cells = self.object().orbit.cells_at(generation as i64);
        let Cell { x, y } = self.corner;
        cells.map(|cell| cell.offset(x, y)).collect()
    }

    /// Whether the run has all the candidate's cells, and no other cell interacts with them.
    fn is_undisturbed(&self, run: &TileRun, runner: &PatternRunner<'_>) -> bool {
        let own = self.cells_at(run.generation());
        let Some(bounds) = Rect::around_cells(&own) else {
            return false;
        };
        let mut own_seen = 0;
        let mut others = Vec::new();
        visit_cells_shown_in(run, runner.topology, bounds.grown(REACH), |cell| {
            if own.binary_search(&cell).is_ok() {
                own_seen += 1;
            } else {
                others.push(cell);
            }
        });
        others.sort_unstable();
        own_seen == own.len() && !interact(&own, &others, runner.rule)
    }
}

/// Visits the live cells that show in a rectangle, across any join.
pub fn visit_cells_shown_in(
    run: &TileRun,
    topology: Topology,
    area: Rect,
    mut visit: impl FnMut(Cell),
) {
    if topology.area().covers(area) {
        return run.visit_cells_in(area, visit);
    }
    for image in topology.images_over(area) {
        if let Some(part) = image.fold_area(area, topology.area()) {
            run.visit_cells_in(part, |cell| visit(image.show(cell)));
        }
    }
}

/// Whether one of the other cells touches an object's own, or the object holds back a birth that
/// they would give without it. Both lists are sorted.
fn interact(own: &[Cell], others: &[Cell], rule: Rule) -> bool {
    let seen_from = |centre: Cell, cells: &[Cell]| {
        let first = cells.partition_point(|cell| cell.x < centre.x - 1);
        let in_columns = cells[first..]
            .iter()
            .take_while(|cell| cell.x <= centre.x + 1);
        let around = in_columns.filter(|cell| cell.y.abs_diff(centre.y) <= 1);
        let offsets = around.map(|cell| Cell::new(cell.x - centre.x, cell.y - centre.y));
        rule.seen_in(offsets.fold(Neighbourhood::EMPTY, Neighbourhood::with))
    };
    let is_beside_own = |cell: Cell| seen_from(cell, own) != Neighbourhood::EMPTY;
    let is_held_back =
        |cell: Cell| rule.table().contains(seen_from(cell, others)) && is_beside_own(cell);
    others.iter().any(|&other| {
        let mut around = Rect::of_cell(other).grown(1).positions();
        is_beside_own(other) || around.any(is_held_back)
    })
}

pub struct TrialResults {
    pub undisturbed: Vec<Candidate>,
    pub disturbed: Vec<Candidate>,
}

/// Checks each candidate in every generation. The tile engine skips blinkers only in a step of even
/// length, so one run shows the even generations and another the odd ones.
pub fn try_candidates(
    runner: &PatternRunner<'_>,
    pattern: &Pattern,
    candidates: Vec<Candidate>,
) -> Result<TrialResults> {
    let mut results = TrialResults {
        undisturbed: candidates,
        disturbed: Vec::new(),
    };
    for first_step in [2, 1] {
        // Run inside the pool, to avoid waking a thread for each pass.
        parallel::scope(|_| results.watch(runner, pattern, first_step))?;
    }
    Ok(results)
}

impl TrialResults {
    fn watch(
        &mut self,
        runner: &PatternRunner<'_>,
        pattern: &Pattern,
        first_step: u64,
    ) -> Result<()> {
        let mut run = TileRun::new(pattern, runner.budget)?;
        run.step(first_step, runner.progress)?;
        while run.generation() <= HORIZON && !self.undisturbed.is_empty() {
            let candidates = self.undisturbed.par_iter();
            let mut are_undisturbed = candidates
                .with_min_len(CANDIDATES_PER_TASK)
                .map(|candidate| candidate.is_undisturbed(&run, runner))
                .collect::<Vec<bool>>()
                .into_iter();
            let is_disturbed = |_: &mut Candidate| are_undisturbed.next() == Some(false);
            self.disturbed
                .extend(self.undisturbed.extract_if(.., is_disturbed));
            run.step(2, runner.progress)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{BLOCK, drawn};

    #[test]
    fn a_block_interacts_with_what_touches_it_or_leans_on_it_and_with_nothing_else() {
        let block = drawn(BLOCK, 0, 0);
        let interacts_with = |picture, x, y| interact(&block, &drawn(picture, x, y), Rule::LIFE);
        assert!(interacts_with(BLOCK, 2, 2));
        assert!(interacts_with("OOOO/O..O", -1, 3));
        assert!(!interacts_with(BLOCK, 3, 0));
    }
}
