//! What a board runs on: which engine, which device, how much memory, at what pace.

use super::gpu::{Capacity, Gpu, ListPolicy, Shape};
use super::{Devices, EngineKind, Spares};
use crate::host::{Duration, host_memory};
use crate::life::{Budget, Rule};
use std::path::PathBuf;

#[derive(Clone)]
pub struct Setup {
    pub engine: EngineKind,
    pub devices: Devices,
    /// The host memory that every user of this setup shares.
    pub budget: Budget,
    /// What may be dropped when that, or a GPU, is full.
    pub spares: Spares,
    pub pace: Pace,
    /// Where the GPU's tuning is saved. With no folder it is kept only in memory, in `devices`.
    pub cache_folder: Option<PathBuf>,
    /// A GPU kernel to use in place of the tuned one.
    pub shape: Option<Shape>,
    /// GPU limits to keep to in place of the adapter's own.
    pub capacity: Option<Capacity>,
    pub lists: ListPolicy,
    /// Once a bounded board is found to repeat, whole periods are skipped and not stepped.
    pub skips_cycles: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            engine: EngineKind::Auto,
            devices: Devices::default(),
            budget: Budget::new(host_memory() / 2),
            spares: Spares::default(),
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
    /// Turns off `skips_cycles`, since a comparison or a benchmark must step every generation.
    pub fn really_stepping(self) -> Self {
        Self {
            skips_cycles: false,
            ..self
        }
    }

    pub fn capacity_of(&self, gpu: &Gpu) -> Capacity {
        let its_own = || Capacity::of(&gpu.adapter);
        self.capacity.clone().unwrap_or_else(its_own)
    }

    /// Whether the user has asked for the GPU, as the engine or by naming an adapter for `auto`.
    pub fn names_gpu(&self) -> bool {
        let names_adapter = self.engine == EngineKind::Auto && self.devices.wanted().is_some();
        self.engine == EngineKind::Gpu || names_adapter
    }

    pub fn with_engine(&self, engine: EngineKind) -> Self {
        Self {
            engine,
            ..self.clone()
        }
    }
}

/// How an engine trades speed against returning to its caller often.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// How long an engine works before it returns.
    pub slice: Duration,
    /// How long HashLife stays on one step before it tries shorter ones.
    pub patience: Duration,
    /// How long a GPU steps a busy board before it compiles other kernels to try.
    pub time_before_tuning: Duration,
    /// How many step kernels a GPU keeps from earlier boards and rules. A script may cycle through
    /// many rules; a window is open all day, and has time to compile.
    pub kernels_kept: usize,
    /// A change of rule moves a board of up to this many tiles to the CPU, where it waits for no
    /// kernel. A larger one would take longer to load there than a GPU takes to compile.
    pub most_interim_tiles: u64,
    /// Where compiling holds everything up, a GPU that was named gets its board back only once the
    /// rule has been left alone for this long.
    pub interim_time: Duration,
    /// How long a jump may spend counting the population for the graph, before counting is limited
    /// to a share of the time.
    pub free_counting: Duration,
    /// The board is being drawn as it runs.
    pub is_watched: bool,
}

impl Pace {
    pub const BATCH: Self = Self {
        slice: Duration::from_millis(20),
        patience: Duration::from_secs(2),
        time_before_tuning: Duration::from_secs(1),
        kernels_kept: 256,
        most_interim_tiles: 0,
        interim_time: Duration::ZERO,
        free_counting: Duration::from_millis(150),
        is_watched: false,
    };
    pub const INTERACTIVE: Self = Self {
        slice: Duration::from_millis(6),
        patience: Duration::from_millis(150),
        time_before_tuning: Duration::from_secs(1),
        kernels_kept: 8,
        most_interim_tiles: 1 << 16,
        interim_time: Duration::from_secs(5),
        free_counting: Duration::from_millis(150),
        is_watched: true,
    };

    /// Whether a board on this GPU takes commands while its kernels are compiled.
    pub fn compiles_in_background(self, gpu: &Gpu) -> bool {
        self.is_watched && !gpu.profile.compiling_blocks_device
    }

    /// Whether a window stops while this GPU compiles.
    pub fn frames_wait_for_kernels(self, gpu: &Gpu) -> bool {
        self.is_watched && gpu.profile.compiling_blocks_device
    }

    /// Whether a board on the GPU would be drawn straight from there, which is a reason to keep it
    /// there. Under other rules its cells are read back for each frame.
    pub fn draws_from_gpu(self, rule: Rule) -> bool {
        self.is_watched && rule.is_two_state()
    }
}
