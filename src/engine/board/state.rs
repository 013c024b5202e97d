//! What a board is made of, and what it says about itself.

use crate::engine::loan::SharedEngine;
use crate::engine::pilot::Pilot;
use crate::engine::{Count, EngineInfo, EngineKind, Setup, Storage};
use crate::life::{Cause, Error, Result, Rule, Topology};

pub struct Board {
    /// Shared only during `with_pattern`, so the lock is never waited for.
    pub(super) engine: SharedEngine,
    /// These two are the engine's, kept here because `info` allocates.
    pub(super) kind: EngineKind,
    pub(super) storage: Storage,
    pub(super) pilot: Pilot,
    pub(super) setup: Setup,
    pub(super) rule: Rule,
    pub(super) topology: Topology,
    pub(super) generation: u64,
    /// Kept until the cells change.
    pub(super) count: Option<Count>,
}

impl Board {
    /// The engine that is running now; never `Auto`.
    pub fn kind(&self) -> EngineKind {
        self.kind
    }

    /// As the `storage` of `info`, but cheap.
    pub fn storage(&self) -> Storage {
        self.storage
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn topology(&self) -> Topology {
        self.topology
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn info(&self) -> EngineInfo {
        self.engine.lock().info()
    }

    /// Fails if the board has gone with its device.
    pub fn check_device(&self) -> Result<()> {
        self.engine.lock().check_device()
    }

    /// Does work that needs memory and leaves this board as it is. If the budget refuses it, and the
    /// engine has caches to free, it is tried once more.
    pub(super) fn making_room<T>(&mut self, work: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        match work(self) {
            Err(error) if is_over_budget(&error) => {
                let made_room = self.engine.lock().free_caches();
                if made_room { work(self) } else { Err(error) }
            }
            outcome => outcome,
        }
    }
}

pub fn is_over_budget(error: &Error) -> bool {
    matches!(error.cause(), Cause::OverBudget { .. })
}
