//! What a board runs on: which engine, which device, how much memory, at what pace.

use super::EngineKind;
use super::gpu::{Capacity, Gpu, Shape};
use crate::life::{Budget, Result};
use parking_lot::Mutex;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// How long an engine works before it hands back.
    pub slice: Duration,
    /// How long HashLife stays on one step before it tries shorter ones.
    pub patience: Duration,
    /// The board is being drawn as it runs.
    pub is_watched: bool,
}

impl Pace {
    pub const BATCH: Self = Self {
        slice: Duration::from_millis(20),
        patience: Duration::from_secs(2),
        is_watched: false,
    };
    pub const INTERACTIVE: Self = Self {
        slice: Duration::from_millis(6),
        patience: Duration::from_millis(150),
        is_watched: true,
    };
}

/// The GPU, opened when it is first wanted and again if it is lost. Clones share it.
#[derive(Clone, Default)]
pub struct Devices {
    wanted: Option<String>,
    opened: Arc<Mutex<Option<Result<Gpu>>>>,
}

impl Devices {
    /// `wanted` is an adapter's index or part of its name.
    pub fn new(wanted: Option<String>) -> Self {
        Self {
            wanted,
            opened: Arc::default(),
        }
    }

    pub fn wanted(&self) -> Option<&str> {
        self.wanted.as_deref()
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
        opened.insert(gpu).clone()
    }
}

#[derive(Clone)]
pub struct Setup {
    pub engine: EngineKind,
    pub devices: Devices,
    /// The host memory that all who use this setup share.
    pub budget: Budget,
    pub pace: Pace,
    /// Where the GPU's tuning is kept; nowhere if none.
    pub cache_folder: Option<PathBuf>,
    /// A GPU kernel to use in place of the tuned one.
    pub shape: Option<Shape>,
    /// GPU limits to keep to in place of the adapter's own.
    pub capacity: Option<Capacity>,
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
        }
    }
}

impl Setup {
    pub fn with_engine(&self, engine: EngineKind) -> Self {
        Self {
            engine,
            ..self.clone()
        }
    }
}

/// The machine's memory, or the container's share of it.
pub fn host_memory() -> u64 {
    const ASSUMED: u64 = 4 << 30;
    static BYTES: LazyLock<u64> = LazyLock::new(|| {
        let Ok(mut system) = sysinfo::System::new() else {
            return ASSUMED;
        };
        system.refresh_memory();
        let allowed = system
            .cgroup_limits()
            .map_or(u64::MAX, |limits| limits.total_memory);
        Some(system.total_memory().min(allowed))
            .filter(|&bytes| bytes > 0)
            .unwrap_or(ASSUMED)
    });
    *BYTES
}
