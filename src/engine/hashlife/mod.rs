//! HashLife: a quadtree whose nodes memoise their futures, so that whatever repeats in space or
//! time is worked out once. `future` has the idea, `step_length` paces it, and `store` keeps it
//! inside the budget.

mod future;
mod state_leaves;
mod step_length;
mod store;

use super::density::BlockTally;
use super::simd::simd_level;
use super::{
    ACTIVITY_GENERATIONS, BlockRect, CellEdit, Count, EditError, Engine, EngineKind, Layer, Pace,
};
use crate::host::Instant;
use crate::life::{
    BandSink, Budget, Cells, EMPTY, Error, Ink, LeafKind, Memos, PlacedNode, Progress, Rect,
    Result, Rule, Soup, Topology, Tree, ones,
};
use fearless_simd::Level;
use future::{LeafRule, Stop};
use std::sync::Arc;
use step_length::StepLength;
use store::TreeStore;

pub struct HashEngine {
    store: TreeStore,
    rule: Rule,
    leaf_rule: LeafRule,
    simd: Level,
    pace: Pace,
    step_length: StepLength,
}

/// How a try at a step ended. Only `Finished` changes the cells.
enum Attempt {
    Finished,
    LeftCoordinateRange,
    Stopped(Stop),
}

impl HashEngine {
    pub fn new(rule: Rule, budget: &Budget, pace: Pace) -> Self {
        let leaf_rule = LeafRule::new(rule);
        Self {
            store: TreeStore::new(leaf_rule.leaf_kind(), rule.live_states(), budget),
            rule,
            leaf_rule,
            simd: simd_level(),
            pace,
            step_length: StepLength::long(pace.patience),
        }
    }

    /// Starts with short steps and lengthens them, so that there is soon a rate to measure.
    pub fn starting_slowly(self) -> Self {
        Self {
            step_length: StepLength::short(self.pace.patience),
            ..self
        }
    }

    fn try_step(
        &mut self,
        exponent: u32,
        deadline: Option<Instant>,
        progress: &Progress,
    ) -> Attempt {
        let before = self.store.tree().subtree();
        let stepped = self
            .store
            .step(&self.leaf_rule, self.simd, exponent, deadline, progress);
        if let Err(stop) = stepped {
            return Attempt::Stopped(stop);
        }
        if self.store.tree().check_range().is_err() {
            self.store.tree_mut().set_subtree(before);
            return Attempt::LeftCoordinateRange;
        }
        Attempt::Finished
    }

    /// Frees what it can after a step ran out of memory, and says how many generations it made.
    /// The next call tries a shorter step, which needs less.
    fn recover_from_full_memory(&mut self, exponent: u32, progress: &Progress) -> Result<u64> {
        log::debug!("a HashLife step of 2^{exponent} generations ran out of memory");
        self.step_length.note_out_of_memory(exponent);
        if exponent == 0 {
            return self.last_try(progress);
        }
        self.store.collect_garbage(Memos::Keep);
        if self.store.is_crowded() {
            self.store.collect_garbage(Memos::Free);
        }
        Ok(0)
    }

    /// When even one generation does not fit, frees all but the cells and tries it once more.
    fn last_try(&mut self, progress: &Progress) -> Result<u64> {
        self.store.collect_garbage(Memos::Free);
        match self.try_step(0, None, progress) {
            Attempt::Finished => Ok(1),
            Attempt::LeftCoordinateRange => Err(Error::past_coordinate_range()),
            Attempt::Stopped(Stop::Cancelled) => {
                self.store.settle();
                Err(Error::cancelled())
            }
            Attempt::Stopped(Stop::OutOfMemory | Stop::OutOfTime) => {
                let reached = self.store.bytes();
                self.store.collect_garbage(Memos::Free);
                self.store.check_room_for_step(reached)?;
                Ok(0)
            }
        }
    }

    fn paint_tree(&mut self, stroke: Arc<Tree>, ink: Ink) -> Result<()> {
        if self.store.tree().root == EMPTY && ink != Ink::Dead {
            return self.store.replace_empty(stroke);
        }
        let budget = self.store.budget().clone();
        self.store.edit(|tree| tree.paint(&stroke, ink, &budget))
    }

    /// The soup is built beside the board, which changes only when nothing is left to cancel.
    fn replace_with_soup(&mut self, soup: Soup, progress: &Progress) -> Result<()> {
        let budget = self.store.budget().clone();
        let cells = Cells::Soup(soup);
        cells.check_flat_size(&budget)?;
        let stroke = cells.as_tree(soup.area, self.leaf_rule.leaf_kind(), &budget, progress)?;
        if self.store.tree().root == EMPTY {
            return self.store.replace_empty(stroke);
        }
        self.store.edit(|tree| {
            tree.clear(soup.area);
            tree.paint(&stroke, Ink::Live, &budget)
        })
    }

    /// Replaces the root with the cells that differ `ACTIVITY_GENERATIONS` from now. No node id
    /// changes, so the caller can put the old root back.
    fn show_changes(&mut self) {
        let now = self.store.tree().subtree();
        for exponent in ones(ACTIVITY_GENERATIONS.into()) {
            let attempt = self.try_step(exponent as u32, None, &Progress::default());
            if !matches!(attempt, Attempt::Finished) {
                // With no room to look ahead, every live cell counts as changing.
                self.store.tree_mut().set_subtree(now);
                return;
            }
        }
        self.store.tree_mut().paint_subtree(now, Ink::Flip);
    }

    /// Adds a node's cells in `area`. A node that is no larger than a block lies within one.
    fn add_to_tally(
        &mut self,
        tally: &mut BlockTally,
        area: Rect,
        layer: Layer,
        placed: PlacedNode,
    ) {
        if placed.node == EMPTY || placed.area().intersection(area).is_none() {
            return;
        }
        let arena = &self.store.tree().arena;
        if placed.level <= tally.level() {
            tally.add(placed.corner, self.store.count_in(placed, layer) as f32);
        } else if placed.level > arena.leaf_level() {
            for quarter in placed.quarters(arena) {
                self.add_to_tally(tally, area, layer, quarter);
            }
        } else if arena.leaf_kind() == LeafKind::Bits {
            tally.add_rows(placed.corner, &arena.rows(placed.node).map(u64::from));
        } else {
            for (cell, &state) in placed.area().positions().zip(arena.rows(placed.node)) {
                let is_live = self.rule.live_states().contains(state as u8);
                if is_live || (state != 0 && layer != Layer::Live) {
                    tally.add(cell, 1.0);
                }
            }
        }
    }
}

impl Engine for HashEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Hashlife
    }

    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        // An unfinished step's memos are on nodes that the root does not reach: do not free them.
        if !self.step_length.is_mid_step() && self.store.collection_is_due() {
            self.store.collect_garbage(Memos::Keep);
        }
        let exponent = self.step_length.exponent_within(most);
        let start = Instant::now();
        match self.try_step(exponent, Some(start + self.pace.slice), progress) {
            Attempt::Finished => {
                self.step_length.note_finished(exponent, start.elapsed());
                Ok(1 << exponent)
            }
            Attempt::LeftCoordinateRange => {
                if exponent == 0 {
                    return Err(Error::past_coordinate_range());
                }
                self.step_length.limit_to(exponent - 1);
                Ok(0)
            }
            Attempt::Stopped(Stop::Cancelled) => {
                self.step_length.note_cancelled();
                self.store.settle();
                Err(Error::cancelled())
            }
            // No need to settle: the step updated the reservation just before it read the clock.
            Attempt::Stopped(Stop::OutOfTime) => {
                self.step_length.note_out_of_time(exponent, start.elapsed());
                Ok(0)
            }
            Attempt::Stopped(Stop::OutOfMemory) => {
                self.recover_from_full_memory(exponent, progress)
            }
        }
    }

    fn count(&mut self) -> Result<Count> {
        let summary = self.store.summary();
        let mut count = Count::of_live(summary.population, summary.bounds);
        if self.rule.has_marks() {
            count.population = self
                .store
                .count_in(self.store.tree().placed_root(), Layer::Live);
        }
        self.store.settle();
        Ok(count)
    }

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        self.store
            .tree()
            .read_within(area, self.store.budget(), sink)
    }

    fn edit(&mut self, edit: CellEdit<'_>, progress: &Progress) -> Result<(), EditError> {
        let outcome = match edit {
            CellEdit::Clear(area) => self.store.edit(|tree| {
                tree.clear(area);
                Ok(())
            }),
            CellEdit::Fill(soup) => self.replace_with_soup(soup, progress),
            CellEdit::Paint { cells, area, ink } => {
                let stroke = cells.as_tree(
                    area,
                    self.leaf_rule.leaf_kind(),
                    self.store.budget(),
                    progress,
                );
                stroke.and_then(|stroke| self.paint_tree(stroke, ink))
            }
        };
        outcome.map_err(EditError::Untouched)
    }

    fn tree(&self) -> Option<&Arc<Tree>> {
        Some(self.store.tree())
    }

    fn free_caches(&mut self) -> bool {
        let before = self.store.bytes();
        self.store.collect_garbage(Memos::Free);
        self.store.bytes() < before
    }

    fn density(&mut self, blocks: BlockRect, layer: Layer) -> Result<Vec<f32>> {
        let now = self.store.tree().subtree();
        if layer == Layer::Changes && self.rule.is_two_state() {
            self.show_changes();
        }
        // The root straddles the blocks' grid, so it must be larger than a block.
        while self.store.tree().level <= blocks.level {
            self.store.tree_mut().grow();
        }
        let mut tally = BlockTally::new(blocks, Topology::Plane);
        for area in tally.areas() {
            self.add_to_tally(&mut tally, area, layer, self.store.tree().placed_root());
        }
        self.store.tree_mut().set_subtree(now);
        self.store.settle();
        Ok(tally.into_counts())
    }
}
