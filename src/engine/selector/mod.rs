//! `auto` on a running board. No glance at a pattern tells which engine will be fastest, and the
//! answer changes as a soup settles. So whenever the time spent has doubled, the other engine gets a
//! copy of the board and a short trial, and takes over if it wins.

mod bounded;
mod plane;
mod trial;

pub use trial::Request;

use super::{Engine, EngineKind, Setup};
use crate::host::Duration;
use crate::life::{Result, Topology};
use bounded::BoundedSelector;
use plane::PlaneSelector;
use trial::Winner;

pub enum EngineSelector {
    /// Between `tiles` and `hashlife`.
    Plane(PlaneSelector),
    /// Between `tiles` and `gpu`.
    Bounded(BoundedSelector),
}

impl EngineSelector {
    /// None if the user has named the engine, or the adapter for a board that one can run.
    pub fn for_board(topology: Topology, setup: &Setup) -> Option<Self> {
        if setup.engine != EngineKind::Auto {
            None
        } else if EngineKind::Hashlife.supports(topology) {
            Some(Self::Plane(PlaneSelector::default()))
        } else if EngineKind::Gpu.supports(topology) && setup.devices.wanted().is_none() {
            Some(Self::Bounded(BoundedSelector::default()))
        } else {
            None
        }
    }

    /// Holds a trial, if one is due. A rival that wins replaces the engine, and this gives the
    /// generations that it made.
    pub fn try_rival(
        &mut self,
        engine: &mut Box<dyn Engine>,
        request: &Request<'_>,
    ) -> Result<Option<u64>> {
        let outcome = match self {
            Self::Plane(selector) => selector.hold_trial_if_due(engine.as_mut(), request),
            Self::Bounded(selector) => selector.hold_trial_if_due(engine.as_mut(), request),
        };
        match outcome {
            Ok(Some(Winner { rival, generations })) => {
                log::debug!("{} won its trial", rival.info().kind);
                *engine = rival;
                Ok(Some(generations))
            }
            Ok(None) => Ok(None),
            // Whatever befell the rival, the running engine is whole unless its own device has gone.
            Err(error) if !error.is_cancelled() && engine.check_device().is_ok() => {
                log::debug!("a trial of the other engine was given up: {error}");
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Takes note of the running engine's work, or with no generations, of a wait for it.
    pub fn record(&mut self, generations: u64, time: Duration) {
        match self {
            Self::Plane(selector) => selector.record(generations, time),
            Self::Bounded(selector) => selector.record(generations, time),
        }
    }
}
