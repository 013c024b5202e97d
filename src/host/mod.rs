//! What the program asks of the machine: clocks, threads, waiting, and the size of memory.
//!
//! No other module names `std::time` or `std::thread`, so a port has one place to change.

mod memory;
mod system;
mod task;
mod time_share;

pub use memory::host_memory;
pub use std::thread::sleep;
pub use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
pub use system::System;
pub use task::{POLL_INTERVAL, Task, Threading};
pub use time_share::{Throttled, TimeShare};
