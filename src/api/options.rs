//! What a simulation runs on.

use crate::engine::{Devices, EngineKind, Setup};
use crate::life::{Budget, Progress};

/// What a [`Simulation`](crate::Simulation) runs on. Simulations that are made with the same
/// options share one device.
#[derive(Clone, Default)]
pub struct Options {
    setup: Setup,
    pub(super) progress: Progress,
}

impl Options {
    /// Names the engine. A named engine runs or fails; it never falls back.
    #[must_use]
    pub fn engine(mut self, engine: EngineKind) -> Self {
        self.setup.engine = engine;
        self
    }

    /// Picks a GPU by its index or part of its name.
    #[must_use]
    pub fn adapter(mut self, name: &str) -> Self {
        self.setup.devices = Devices::new(Some(name.to_owned()));
        self
    }

    /// The host memory that each simulation may take, in bytes; by default, half the machine's
    /// memory.
    #[must_use]
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.setup.budget = Budget::new(bytes);
        self
    }

    /// Watches and stops the work that is begun with these options, and all that their simulations
    /// do. [`Progress`] has an example.
    #[must_use]
    pub fn progress(mut self, progress: Progress) -> Self {
        self.progress = progress;
        self
    }

    /// Each piece of work shares the options' device, but has a budget to itself.
    pub(crate) fn fresh_setup(&self) -> Setup {
        Setup {
            budget: Budget::new(self.setup.budget.limit()),
            ..self.setup.clone()
        }
    }
}
