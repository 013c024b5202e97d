//! What a board runs on: which engine, which device, how much memory, at what pace.

use super::gpu::{Capacity, ListPolicy, Shape};
use super::{Devices, EngineKind, Pace};
use crate::host::host_memory;
use crate::life::Budget;
use std::path::PathBuf;

#[derive(Clone)]
pub struct Setup {
    pub engine: EngineKind,
    pub devices: Devices,
    /// The host memory that all who use this setup share.
    pub budget: Budget,
    pub pace: Pace,
    /// Where the GPU's tuning is kept; with `devices` if none.
    pub cache_folder: Option<PathBuf>,
    /// A GPU kernel to use in place of the tuned one.
    pub shape: Option<Shape>,
    /// GPU limits to keep to in place of the adapter's own.
    pub capacity: Option<Capacity>,
    pub lists: ListPolicy,
    /// A bounded board that is found to repeat goes round its cycle by arithmetic.
    pub skips_cycles: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            engine: EngineKind::Auto,
            devices: Devices::default(),
            budget: Budget::new(host_memory() / 2),
            pace: Pace::BATCH,
            cache_folder: None,
            shape: None,
            capacity: None,
            lists: ListPolicy::default(),
            skips_cycles: true,
        }
    }
}

impl Setup {
    /// For a comparison or a benchmark, to which a skipped cycle would show nothing.
    pub fn really_stepping(self) -> Self {
        Self {
            skips_cycles: false,
            ..self
        }
    }

    pub fn with_engine(&self, engine: EngineKind) -> Self {
        Self {
            engine,
            ..self.clone()
        }
    }
}
