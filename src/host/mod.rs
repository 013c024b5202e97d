//! What the program asks of the machine: clocks, threads, waiting, memory and files.
//!
//! `desktop` and `browser` give the same names, and one of them is compiled. Only this module and
//! the Python bindings name `std::time`, `std::thread` or `rayon`, none of which a browser has.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod inbox;
mod pending;
mod system;
mod task;
mod time_share;

#[cfg(target_family = "wasm")]
use browser as machine;
#[cfg(not(target_family = "wasm"))]
use desktop as machine;

pub use inbox::{Inbox, Outbox, channel};
pub use machine::*;
pub use pending::Pending;
pub use std::time::Duration;
pub use system::System;
pub use task::{POLL_INTERVAL, Task, Threading};
pub use time_share::{Throttled, TimeShare};
