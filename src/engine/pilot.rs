//! What a board does besides plain stepping to reach a generation sooner: it changes engine, and goes
//! round a cycle by arithmetic.

use super::cycles::{Cycle, CycleSearch, Step};
use super::selector::{EngineSelector, Request};
use super::{Engine, Setup};
use crate::host::{Duration, Instant};
use crate::life::{Result, Topology};

enum Cycles {
    /// The board is unbounded, or must really be stepped.
    Ignored,
    Sought(Box<CycleSearch>),
    Known(Cycle),
}

pub struct Pilot {
    /// Present if the engine may be changed as the board runs.
    selector: Option<EngineSelector>,
    cycles: Cycles,
}

impl Pilot {
    pub fn new(topology: Topology, setup: &Setup) -> Self {
        Self {
            selector: EngineSelector::for_board(topology, setup),
            cycles: if setup.skips_cycles && topology.size().is_some() {
                Cycles::Sought(Box::default())
            } else {
                Cycles::Ignored
            },
        }
    }

    pub fn may_change_engine(&self) -> bool {
        self.selector.is_some()
    }

    /// Goes on with the record of a board that this one replaces, so that many short runs add up to
    /// a trial.
    pub fn follow(&mut self, earlier: &mut Self) {
        if self.may_change_engine() && earlier.may_change_engine() {
            std::mem::swap(&mut self.selector, &mut earlier.selector);
        }
    }

    pub fn cycle(&self) -> Option<Cycle> {
        match self.cycles {
            Cycles::Known(cycle) => Some(cycle),
            Cycles::Ignored | Cycles::Sought(_) => None,
        }
    }

    /// For when the cells or the rule have been changed.
    pub fn forget_cycle(&mut self) {
        if !matches!(self.cycles, Cycles::Ignored) {
            self.cycles = Cycles::Sought(Box::default());
        }
    }

    pub fn record_wait(&mut self, time: Duration) {
        if let Some(selector) = &mut self.selector {
            selector.record(0, time);
        }
    }

    /// Works for a few milliseconds, and moves `generation` on by what that made. It may replace the
    /// engine with one that holds the same board. After an error, too, the two agree.
    pub fn advance(
        &mut self,
        engine: &mut Box<dyn Engine>,
        generation: &mut u64,
        request: &Request<'_>,
    ) -> Result<()> {
        if let Some(selector) = &mut self.selector
            && let Some(generations) = selector.try_rival(engine, request)?
        {
            *generation += generations;
            // Another engine's hashes mean nothing to this one.
            if self.cycle().is_none() {
                self.forget_cycle();
            }
            return Ok(());
        }

        let most = match &self.cycles {
            Cycles::Sought(search) => search.limit(*generation, request.left),
            Cycles::Ignored | Cycles::Known(_) => request.left,
        };
        let start = Instant::now();
        let generations = engine.advance(most, request.progress)?;
        let time = start.elapsed();
        debug_assert!(generations <= most);
        *generation += generations;

        if let Cycles::Sought(search) = &mut self.cycles {
            let step = Step {
                generation: *generation,
                generations,
                time,
            };
            let budget = &request.setup.budget;
            if let Some(cycle) =
                search.after_step(engine.as_mut(), step, budget, request.progress)?
            {
                log::debug!("the board repeats: {cycle:?}");
                self.cycles = Cycles::Known(cycle);
            }
        }
        if let Some(selector) = &mut self.selector {
            selector.record(generations, start.elapsed());
        }
        Ok(())
    }
}
