//! What a board runs on: which engine, which device, how much memory, at what pace.

use super::gpu::{Capacity, Gpu, KnownShapes, ListPolicy, Shape};
use super::{EngineKind, Pace, host_memory};
use crate::life::{Budget, Result};
use parking_lot::Mutex;
use std::path::PathBuf;
use std::sync::Arc;

/// The GPU, opened when it is first wanted and again if it is lost. Clones share it.
#[derive(Clone, Default)]
pub struct Devices {
    wanted: Option<String>,
    /// None until it is first wanted. A failure is kept too, so that it is not tried again.
    opened: Arc<Mutex<Option<Result<Gpu>>>>,
    known_shapes: KnownShapes,
}

impl Devices {
    /// `wanted` is an adapter's index or part of its name.
    pub fn new(wanted: Option<String>) -> Self {
        Self {
            wanted,
            ..Self::default()
        }
    }

    pub fn wanted(&self) -> Option<&str> {
        self.wanted.as_deref()
    }

    pub fn has_been_tried(&self) -> bool {
        self.opened.lock().is_some()
    }

    pub fn known_shapes(&self) -> &KnownShapes {
        &self.known_shapes
    }

    /// Hands over a device that was opened elsewhere, such as for a window.
    pub fn provide(&self, gpu: Result<Gpu>) {
        *self.opened.lock() = Some(gpu);
    }

    pub fn gpu(&self) -> Result<Gpu> {
        let mut opened = self.opened.lock();
        let gpu = match opened.take() {
            Some(Ok(gpu)) if gpu.is_lost() => gpu.reopened(),
            Some(known) => known,
            None => Gpu::headless(self.wanted()),
        };
        *opened = Some(gpu.clone());
        gpu
    }
}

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
