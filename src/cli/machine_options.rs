//! The options that say what a board runs on: the engine, the GPU and the memory.

use crate::engine::gpu::Shape;
use crate::engine::{Devices, EngineKind, Setup};
use crate::host::cache_folder;
use crate::life::{Budget, Error, Result, parse_bytes};

/// Names a GPU kernel to use in place of the tuned one.
const KERNEL_VARIABLE: &str = "LIFEBOARD_KERNEL";

#[derive(Clone, Default, clap::Args)]
pub struct MachineOptions {
    /// A named engine runs or fails; it never falls back
    #[arg(long, default_value_t)]
    pub engine: EngineKind,
    /// Picks a GPU by its index or part of its name
    #[arg(long, value_name = "TEXT")]
    pub adapter: Option<String>,
    #[command(flatten)]
    pub memory: MemoryOptions,
}

#[derive(Clone, Default, clap::Args)]
pub struct MemoryOptions {
    /// One limit, as 512M or 4G, on the memory that the pattern, all engines and the copies kept
    /// for going back take together; a GPU's own memory is not counted [default: half the machine's
    /// memory]
    #[arg(long, value_parser = parse_bytes, value_name = "BYTES")]
    max_memory: Option<u64>,
}

impl MachineOptions {
    /// Each call makes a new memory budget, so a subcommand calls this once. Clones of the setup,
    /// and those of `Setup::with_engine`, share that budget.
    pub fn setup(&self) -> Result<Setup> {
        let mut setup = Setup {
            engine: self.engine,
            devices: Devices::new(self.adapter.clone()),
            cache_folder: cache_folder(),
            shape: kernel_from_environment()?,
            ..Setup::default()
        };
        if let Some(limit) = self.memory.max_memory {
            setup.budget = Budget::new(limit);
        }
        log::debug!("the memory budget is {} bytes", setup.budget.limit());
        Ok(setup)
    }
}

fn kernel_from_environment() -> Result<Option<Shape>> {
    let Ok(text) = std::env::var(KERNEL_VARIABLE) else {
        return Ok(None);
    };
    let shape = text
        .parse()
        .map_err(|error: Error| error.at(KERNEL_VARIABLE))?;
    Ok(Some(shape))
}
