//! HashLife: a quadtree whose nodes remember their futures, so that whatever repeats in space or
//! time is worked out once. This file paces the steps and keeps to the budget; `future` has the idea.

mod future;

use super::simd::{Circuit, Patch, simd_level};
use super::view::BlockTally;
use super::{
    ACTIVITY_GENERATIONS, BlockRect, Count, EditError, Engine, EngineInfo, EngineKind, Layer, Pace,
    Storage,
};
use crate::life::{
    Band, BandSink, Budget, Cell, Cells, EMPTY, Error, Ink, LEAF_LEVEL, NodeArena, NodeId,
    Progress, Rect, Result, Rule, Soup, Summaries, Topology, Tree, ones, quarter,
};
use fearless_simd::Level;
use future::{Seer, Stop};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Below this, garbage is left alone: the futures in it may be wanted again.
const FIRST_COLLECTION: u64 = 256 << 20;

pub struct HashEngine {
    tree: Tree,
    summaries: Summaries,
    circuit: Circuit,
    simd: Level,
    budget: Budget,
    pace: Pace,
    /// Steps are at most 2^this generations. Long ones are the fastest, but show nothing until they end.
    longest_step: u32,
    time_on_step: Duration,
    next_collection: u64,
}

impl HashEngine {
    pub fn new(rule: Rule, budget: &Budget, pace: Pace) -> Self {
        Self {
            tree: Tree::default(),
            summaries: Summaries::default(),
            circuit: Circuit::new(rule),
            simd: simd_level(),
            budget: budget.clone(),
            pace,
            longest_step: 63,
            time_on_step: Duration::ZERO,
            next_collection: FIRST_COLLECTION,
        }
    }

    /// Starts with short steps and lengthens them, so that there is soon a rate to measure.
    pub fn starting_slowly(self) -> Self {
        Self {
            longest_step: 4,
            ..self
        }
    }

    /// A table doubles as it fills, so stop short of the budget.
    fn memory_limit(&self) -> u64 {
        (self.budget.limit().min(NodeArena::LARGEST) / 4 * 3)
            .saturating_sub(self.summaries.memory())
    }

    fn collect_garbage(&mut self, follow_memos: bool) {
        self.summaries = Summaries::default();
        self.tree.root = self
            .tree
            .arena
            .collect_garbage(self.tree.root, follow_memos);
        self.next_collection = FIRST_COLLECTION.max(4 * self.tree.arena.memory());
    }

    /// Makes one step. If it stops short, the root is as it was.
    fn step(
        &mut self,
        exponent: u32,
        deadline: Option<Instant>,
        progress: &Progress,
    ) -> Result<(), Stop> {
        let (before, memory_limit) = ((self.tree.root, self.tree.level), self.memory_limit());
        // The result is the middle half, and must hold all that the pattern can reach.
        while self.tree.level < (before.1 + 2).max(exponent + 3) {
            self.tree.grow();
        }
        let Tree {
            arena, root, level, ..
        } = &mut self.tree;
        let mut seer = Seer {
            arena,
            circuit: &self.circuit,
            simd: self.simd,
            patch: Patch::default(),
            exponent,
            memory_limit,
            deadline,
            progress,
            worked_out: 0,
        };
        let future = seer.future(*root, *level);
        (*root, *level) = future.map_or(before, |future| (future, *level - 1));
        self.tree.trim();
        future.map(drop)
    }

    fn tally(
        &mut self,
        tally: &mut BlockTally,
        area: Rect,
        block_level: u32,
        node: NodeId,
        corner: Cell,
        level: u32,
    ) {
        if node == EMPTY
            || Rect::at(corner, i64::MAX >> (63 - level), i64::MAX >> (63 - level))
                .grown(1)
                .intersection(area)
                .is_none()
        {
            return;
        }
        if level <= block_level {
            tally.add(
                corner,
                self.summaries.of(&self.tree.arena, node, level).population as f32,
            );
        } else if level == LEAF_LEVEL {
            tally.add_rows(corner, &self.tree.arena.rows(node).map(u64::from));
        } else {
            for (index, child) in self.tree.arena.children(node).into_iter().enumerate() {
                self.tally(
                    tally,
                    area,
                    block_level,
                    child,
                    quarter(corner, level, index),
                    level - 1,
                );
            }
        }
    }
}

impl Engine for HashEngine {
    fn info(&self) -> EngineInfo {
        EngineInfo {
            kind: EngineKind::Hashlife,
            storage: Storage::Tree,
            device: None,
        }
    }

    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        if self.time_on_step.is_zero()
            && self.tree.arena.memory() + self.summaries.memory() > self.next_collection
        {
            self.collect_garbage(true);
        }
        let (exponent, start, before) = (
            self.longest_step.min(most.ilog2()),
            Instant::now(),
            (self.tree.root, self.tree.level),
        );
        let outcome = self.step(exponent, Some(start + self.pace.slice), progress);
        let spent = std::mem::take(&mut self.time_on_step) + start.elapsed();
        match outcome {
            Ok(()) if self.tree.check_range().is_err() => {
                (self.tree.root, self.tree.level) = before;
                self.longest_step = exponent
                    .checked_sub(1)
                    .ok_or_else(Error::past_coordinate_range)?;
            }
            Ok(()) => {
                if exponent == self.longest_step && spent * 4 < self.pace.patience {
                    self.longest_step = (exponent + 1).min(63);
                }
                return Ok(1 << exponent);
            }
            Err(Stop::Cancelled) => return Err(Error::cancelled()),
            Err(Stop::OutOfTime) if spent < self.pace.patience || exponent <= 4 => {
                self.time_on_step = spent
            }
            Err(Stop::OutOfTime) => self.longest_step = (exponent * 2 / 3).max(4),
            Err(Stop::OutOfMemory) => {
                self.collect_garbage(true);
                if self.tree.arena.memory() > self.memory_limit() / 2 || exponent == 0 {
                    self.collect_garbage(false);
                }
                self.longest_step = exponent * 2 / 3;
                // Nothing is left to free or to shorten: one more try, with all the room there is.
                if exponent == 0 {
                    return match self.step(0, None, progress) {
                        Ok(()) => Ok(1),
                        Err(Stop::Cancelled) => Err(Error::cancelled()),
                        Err(_) => self.budget.check(u64::MAX, "the pattern").map(|()| 0),
                    };
                }
            }
        }
        Ok(0)
    }

    fn count(&mut self) -> Result<Count> {
        let summary = self.tree.summary(&mut self.summaries);
        Ok(Count {
            population: summary.population,
            bounds: summary.bounds,
        })
    }

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        self.tree.read(area, sink)
    }

    fn paint(&mut self, band: &Band, ink: Ink) -> Result<()> {
        self.tree.paint(
            &Tree::collect(&self.budget, |sink| sink(band.clone()))?,
            ink,
        );
        Ok(())
    }

    fn clear(&mut self, area: Rect) -> Result<()> {
        self.tree.clear(area);
        Ok(())
    }

    fn fill(&mut self, soup: Soup, progress: &Progress) -> Result<(), EditError> {
        self.clear(soup.area).map_err(EditError::Spoilt)?;
        self.load(&Cells::Soup(soup), soup.area, Ink::Live, progress)
            .map_err(EditError::Spoilt)
    }

    fn load(&mut self, cells: &Cells, area: Rect, ink: Ink, progress: &Progress) -> Result<()> {
        let stroke = cells.as_tree(area, &self.budget, progress)?;
        if self.tree.root == EMPTY && ink != Ink::Dead {
            (self.tree, self.summaries) = (Arc::unwrap_or_clone(stroke), Summaries::default());
        } else {
            self.tree.paint(&stroke, ink);
        }
        Ok(())
    }

    fn snapshot(&mut self, _budget: &Budget) -> Result<Cells> {
        Ok(Cells::Tree(Arc::new(self.tree.compacted())))
    }

    fn density(&mut self, window: BlockRect, layer: Layer) -> Result<Vec<f32>> {
        let mut tally = BlockTally::new(window, Topology::Plane);
        let now = (self.tree.root, self.tree.level);
        if layer == Layer::Changes {
            let mut steps = ones(ACTIVITY_GENERATIONS.into());
            // With no room to look ahead, everything counts as changing.
            if steps.any(|exponent| {
                self.step(exponent as u32, None, &Progress::default())
                    .is_err()
            }) || self.tree.check_range().is_err()
            {
                (self.tree.root, self.tree.level) = (EMPTY, now.1);
            }
            self.tree.paint_node(now.0, now.1, Ink::Flip);
        }
        // The root straddles the blocks' grid, so start from its quarters.
        while self.tree.level <= window.level {
            self.tree.grow();
        }
        for area in tally.areas(Topology::Plane) {
            self.tally(
                &mut tally,
                area,
                window.level,
                self.tree.root,
                self.tree.corner(),
                self.tree.level,
            );
        }
        (self.tree.root, self.tree.level) = now;
        Ok(tally.counts)
    }
}
