//! What the program asks of the machine: clocks, threads, waiting, memory and folders.
//!
//! Only this module and the Python bindings name `std::time` or `std::thread`, so that a port to
//! the browser has one place to change them.

#[cfg(feature = "cli")]
mod folders;
#[cfg(feature = "window")]
mod heap;
mod memory;
mod system;
mod task;
mod time_share;

#[cfg(feature = "cli")]
pub use folders::{cache_folder, data_folder};
#[cfg(feature = "window")]
pub use heap::{HeapTrimmer, limit_free_heap_ends};
pub use memory::host_memory;
pub use std::thread::sleep;
pub use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
pub use system::System;
pub use task::{POLL_INTERVAL, Task, Threading};
pub use time_share::{Throttled, TimeShare};
