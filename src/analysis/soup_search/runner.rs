//! The fast path: runs one soup after another on a `SoupGrid`.
//!
//! Every 48 generations a *sweep* lifts the ships that have left, and looks whether the rest has
//! come round again. Then the rest is run through one period, with all its cells marked. Clusters
//! of marks that are out of each other's reach leave each other alone for ever, if each repeats
//! within that period. So the hashes here are only cues, and no count rests on one.
//!
//! What happens to a soup never depends on the soups before it.

use super::clusters::{ClusterMemo, ClusterMotion, PlacedCluster};
use super::fate::{Ash, SoupFate, fate_by_plain_path, lifespan_of};
use super::ledger::{Ledger, Side};
use super::plan::SearchPlan;
use crate::analysis::apgcode::LONGEST_SIDE;
use crate::analysis::census::HORIZON;
use crate::engine::gpu::SettledSoup;
use crate::engine::{CellShape, Setup, SoupGrid};
use crate::life::{Cell, Progress, Rect, Result};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

/// A multiple of the commonest periods.
const SWEEP_GENERATIONS: u64 = 48;
/// A soup with more live cells than this, apart from its lifted ships, is said to grow; unless it
/// could have begun with as many.
const MOST_CELLS: u64 = 50_000;
/// Most Life soups leave fewer.
const USUAL_CLUSTERS: usize = 48;

/// How hard a side of the soup is searched for a ship.
#[derive(Clone, Copy, PartialEq)]
enum Scrutiny {
    /// In a sweep. Only a small shape that has been outermost in another place is worth looking
    /// into.
    Glance,
    /// At the grid's edge, where whatever is no ship has grown too far.
    Thorough,
}

/// Why the fast path has stopped stepping.
enum StopReason {
    /// All that is on the grid seems to repeat with this period.
    Repeats(u64),
    Grows,
    OutOfTime,
    /// It cannot go on.
    Doubt,
}

/// An earlier sweep to compare with, as in Brent's algorithm.
#[derive(Default)]
struct SweepAnchor {
    generation: u64,
    hash: u64,
    lifted_ships: usize,
}

pub struct SoupRunner {
    plan: Arc<SearchPlan>,
    setup: Setup,
    most_cells: u64,
    grid: SoupGrid,
    ledger: Ledger,
    memo: ClusterMemo,
    /// By their hashes, the shapes that have been outermost in this soup, and where they first
    /// were.
    sightings: FxHashMap<u64, Cell>,
    /// Kept only for its allocation.
    shape: CellShape,
}

impl SoupRunner {
    pub fn new(plan: Arc<SearchPlan>, setup: &Setup) -> Result<Self> {
        Ok(Self {
            grid: SoupGrid::new(plan.rule, &setup.budget)?,
            memo: ClusterMemo::new(plan.rule, &setup.budget)?,
            ledger: Ledger::default(),
            sightings: FxHashMap::default(),
            shape: CellShape::default(),
            setup: setup.clone(),
            most_cells: MOST_CELLS.max(plan.symmetry.bounds().area() as u64),
            plan,
        })
    }

    pub fn run(&mut self, soup: u64, progress: &Progress) -> Result<SoupFate> {
        self.restart_at(0);
        let seed = self.plan.seed(soup);
        let add = |start, bits| self.grid.add(start, bits);
        self.plan.symmetry.visit_words(&seed, add);
        self.run_grid(progress)
    }

    fn run_grid(&mut self, progress: &Progress) -> Result<SoupFate> {
        self.grid.wake_all();
        let stop = self.step_until_stop(progress)?;
        match stop {
            StopReason::Grows => return Ok(SoupFate::Grows),
            StopReason::Repeats(period) => {
                if let Some(fate) =
                    self.count(period, Vec::with_capacity(USUAL_CLUSTERS), progress)?
                {
                    return Ok(fate);
                }
            }
            StopReason::OutOfTime | StopReason::Doubt => {}
        }
        let now = self.grid.generation();
        let cells = self.grid.cells().chain(self.ledger.cells_at(now)).collect();
        // Oscillators of several periods may take far longer than this to come round together.
        if matches!(stop, StopReason::OutOfTime)
            && let Some(fate) = self.count(HORIZON, Vec::new(), progress)?
        {
            return Ok(fate);
        }
        log::debug!("a soup takes the plain path from generation {now}");
        fate_by_plain_path(cells, now, &self.plan, &self.setup, progress)
    }

    /// It runs the soup several times over. `floor` is as for `lifespan_of`.
    pub fn measure_lifespan(
        &mut self,
        soup: u64,
        floor: u64,
        progress: &Progress,
    ) -> Result<Option<u64>> {
        let fate = self.run(soup, progress)?;
        lifespan_of(soup, floor, &fate, &self.plan, &self.setup, progress)
    }

    /// Counts what a GPU has left of a soup. None if that does not prove to be its end.
    pub fn finish(
        &mut self,
        soup: &SettledSoup<'_>,
        progress: &Progress,
    ) -> Result<Option<SoupFate>> {
        self.restart_at(soup.generation);
        soup.visit_words(|start, bits| self.grid.add(start, bits));
        let mut clusters = Vec::with_capacity(USUAL_CLUSTERS);
        for piece in soup.pieces() {
            self.shape.set_rows(piece.rows());
            let placed = self
                .memo
                .place(&self.shape, piece.corner, piece.generation, progress)?;
            match placed.cluster.motion {
                ClusterMotion::Repeats(_) => clusters.push(placed),
                ClusterMotion::Flies(_, track) => self.ledger.add(placed, track),
                ClusterMotion::Other => return Ok(None),
            }
        }
        // It is too late to put a ship back: two of them may have met long ago.
        if !self.ledger.fence_in(&mut self.grid) {
            return Ok(None);
        }
        self.count(soup.period, clusters, progress)
    }

    fn restart_at(&mut self, generation: u64) {
        self.grid.restart_at(generation);
        self.ledger.clear();
        self.sightings.clear();
    }

    fn step_until_stop(&mut self, progress: &Progress) -> Result<StopReason> {
        let mut anchor = SweepAnchor::default();
        while !self.grid.is_asleep() {
            if self.grid.generation() + SoupGrid::STRIDE > self.plan.max_generations {
                return Ok(StopReason::OutOfTime);
            }
            let is_inside_fence = self.grid.step();
            if !is_inside_fence && let Break(stop) = self.mend_fence(progress)? {
                return Ok(stop);
            }
            if self.grid.generation().is_multiple_of(SWEEP_GENERATIONS)
                && let Break(stop) = self.sweep(&mut anchor, progress)?
            {
                return Ok(stop);
            }
        }
        Ok(StopReason::Repeats(SoupGrid::STRIDE))
    }

    fn sweep(
        &mut self,
        anchor: &mut SweepAnchor,
        progress: &Progress,
    ) -> Result<ControlFlow<StopReason>> {
        progress.check()?;
        if self.grid.has_more_cells_than(self.most_cells) {
            return Ok(Break(StopReason::Grows));
        }
        let mut bounds = self.grid.bounds();
        for side in Side::ALL {
            while let Some(area) = bounds
                && self.lift_ship(side, area, Scrutiny::Glance, progress)?
            {
                bounds = self.grid.bounds();
            }
        }
        if self.ledger.review(&mut self.grid, bounds).is_err() {
            return Ok(Break(StopReason::Doubt));
        }

        let generation = self.grid.generation();
        let hash = self.grid.hash_of_awake();
        let gap = generation - anchor.generation;
        let lifted_ships = self.ledger.ships().len();
        if hash == anchor.hash && !self.grid.is_asleep() {
            let is_gun = lifted_ships > anchor.lifted_ships;
            return Ok(Break(if is_gun {
                StopReason::Grows
            } else {
                StopReason::Repeats(gap)
            }));
        }
        if gap >= generation / 4 {
            *anchor = SweepAnchor {
                generation,
                hash,
                lifted_ships,
            };
        }
        Ok(Continue(()))
    }

    /// After a pass that has crossed the fence, which is behind a ship or at the grid's edge.
    fn mend_fence(&mut self, progress: &Progress) -> Result<ControlFlow<StopReason>> {
        for side in Side::ALL {
            while let Some(bounds) = self.grid.bounds()
                && side.gap(SoupGrid::AREA, side.edge_of(bounds)) >= 0
            {
                if !self.lift_ship(side, bounds, Scrutiny::Thorough, progress)? {
                    return Ok(Break(StopReason::Grows));
                }
            }
        }
        let bounds = self.grid.bounds();
        Ok(match self.ledger.review(&mut self.grid, bounds) {
            Ok(()) => Continue(()),
            Err(_) => Break(StopReason::Doubt),
        })
    }

    /// Lifts the outermost thing on a side, if it is a ship that is moving out. It says whether it
    /// was.
    fn lift_ship(
        &mut self,
        side: Side,
        bounds: Rect,
        scrutiny: Scrutiny,
        progress: &Progress,
    ) -> Result<bool> {
        let Some(area) = self.outermost_cluster(side, bounds, scrutiny) else {
            return Ok(false);
        };
        let generation = self.grid.generation();
        let placed = self
            .memo
            .place(&self.shape, area.corner(), generation, progress)?;
        let track = match placed.cluster.motion {
            ClusterMotion::Flies(_, track) if side.is_heading_of(track) => track,
            _ => return Ok(false),
        };
        self.grid.erase(area);
        self.ledger.add(placed, track);
        Ok(true)
    }

    /// Its box, with its cells in `self.shape`. None if it is not worth looking into.
    fn outermost_cluster(&mut self, side: Side, bounds: Rect, scrutiny: Scrutiny) -> Option<Rect> {
        /// Enough for the sparks of the common ships, and for two of them side by side.
        const GLANCE_REACH: i64 = 3;
        const LONGEST_AT_A_GLANCE: i64 = 16;
        let seed = self.grid.cell_on(side.edge_of(bounds))?;
        if scrutiny == Scrutiny::Thorough {
            let reach = SoupGrid::WIDEST_REACH;
            return self
                .grid
                .cluster_at(seed, reach, LONGEST_SIDE, &mut self.shape);
        }
        if !self.grid.is_awake_at(seed) {
            return None;
        }
        let area =
            self.grid
                .cluster_at(seed, GLANCE_REACH, LONGEST_AT_A_GLANCE, &mut self.shape)?;
        let hash = FxBuildHasher.hash_one(&self.shape);
        let first_seen_at = *self.sightings.entry(hash).or_insert(area.corner());
        (first_seen_at != area.corner()).then_some(area)
    }

    /// None unless the grid holds only oscillators and still lifes that repeat within `period`. The
    /// grid is then whole, but later. `clusters` are those that have been taken off it already.
    fn count(
        &mut self,
        period: u64,
        mut clusters: Vec<PlacedCluster>,
        progress: &Progress,
    ) -> Result<Option<SoupFate>> {
        let generation = self.grid.generation();
        self.grid.start_marking();
        while self.grid.generation() < generation + period && !self.grid.is_asleep() {
            progress.check()?;
            let is_inside_fence = self.grid.step_and_mark();
            if !is_inside_fence {
                return Ok(None);
            }
        }
        let are_all_known = self.grid.take_clusters(|corner, shape| {
            let placed = self.memo.place(shape, corner, generation, progress)?;
            let repeats =
                matches!(placed.cluster.motion, ClusterMotion::Repeats(own) if own <= period);
            clusters.push(placed);
            Ok(repeats)
        })?;
        clusters.extend(self.ledger.ships().cloned());
        let ash = Ash::Clusters(clusters);
        Ok(are_all_known.then_some(SoupFate::Settles { generation, ash }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::census::census;
    use crate::analysis::testing::{BLOCK, GLIDER, drawn, named};
    use crate::engine::{Board, EngineKind};
    use crate::life::{Orientation, Pattern, Rule, Symmetry};

    const GENERATIONS: u64 = 8000;
    const LWSS: &str = "O..O./....O/O...O/.OOOO";

    fn runner() -> SoupRunner {
        let plan = SearchPlan {
            root: "k_test".to_owned(),
            symmetry: Symmetry::default(),
            rule: Rule::LIFE,
            max_generations: GENERATIONS,
        };
        SoupRunner::new(Arc::new(plan), &Setup::default()).unwrap()
    }

    fn fate_of(cells: &[Cell], runner: &mut SoupRunner) -> SoupFate {
        runner.restart_at(0);
        cells.iter().for_each(|&cell| runner.grid.add(cell, 1));
        runner.run_grid(&Progress::default()).unwrap()
    }

    #[test]
    fn a_gun_is_seen_to_grow_long_before_its_gliders_could_reach_the_edge() {
        let mut runner = runner();
        assert!(matches!(
            fate_of(&named("simkin-glider-gun"), &mut runner),
            SoupFate::Grows
        ));
        assert!(runner.grid.generation() < 2000);
    }

    #[test]
    fn a_lifted_glider_meets_a_faster_ship_just_as_one_that_was_never_lifted() {
        let progress = Progress::default();
        let setup = Setup::default().with_engine(EngineKind::Hashlife);
        let mut runner = runner();
        let mut collisions = 0;
        // The glider has long left when the ship crosses its lane, a little before or after it.
        for (lane, turn) in
            (130..170).zip(Orientation::all().collect::<Vec<_>>().into_iter().cycle())
        {
            let parts = [
                drawn(GLIDER, 0, 0),
                drawn(LWSS, -150, lane),
                drawn(BLOCK, -40, 190),
            ];
            let cells = Vec::from_iter(parts.concat().into_iter().map(|cell| turn.apply(cell)));
            let mut board = Board::new(
                &Pattern::from_cells(cells.clone()).unwrap(),
                &setup,
                &progress,
            )
            .unwrap();
            board.advance(GENERATIONS, &progress).unwrap();
            let expected = census(&mut board, &progress).unwrap().objects;
            let expected = expected
                .iter()
                .map(|entry| (entry.apgcode.as_str(), entry.count))
                .collect();

            let fate = fate_of(&cells, &mut runner);
            let found = fate.objects().unwrap();
            assert_eq!(found, expected, "lane {lane}");
            collisions += usize::from(!found.contains_key("xq4_6frc"));
        }
        assert!((5..35).contains(&collisions), "{collisions}");
    }
}
