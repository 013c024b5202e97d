//! A machine with threads and a file system.

pub mod files;
#[cfg(feature = "cli")]
mod folders;
#[cfg(feature = "window")]
mod heap;
mod memory;
mod threads;

#[cfg(feature = "cli")]
pub use folders::{cache_folder, data_folder};
#[cfg(feature = "window")]
pub use heap::{HeapTrimmer, limit_free_heap_ends};
pub use memory::host_memory;
pub use std::process::id as process_id;
pub use std::time::{Instant, SystemTime, UNIX_EPOCH};
pub use threads::*;

/// Work that is shared among the cores.
pub mod parallel {
    pub use rayon::prelude::*;
    pub use rayon::{current_num_threads, join, scope};
}

/// Differs from call to call, and from run to run.
pub fn random() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(0)
}

/// The system whose names the keys have.
pub fn keyboard_system() -> super::System {
    super::System::CURRENT
}
