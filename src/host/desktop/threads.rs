//! Threads, and the ways in which they wait. Several of these matter only in a browser, where all
//! threads take turns on one.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

pub use pollster::block_on;
pub use std::thread::{JoinHandle as Thread, sleep, spawn as spawn_thread};

/// The work awaits only `delay` and an `Inbox`, which here simply block.
pub fn spawn_loop<T: Send + 'static>(work: impl AsyncFnOnce() -> T + Send + 'static) -> Thread<T> {
    spawn_thread(move || block_on(work()))
}

/// Whether this thread may `sleep`, `block_on` or join another.
pub fn can_wait() -> bool {
    true
}

/// Sleeps between two looks at something. `wake_all` may cut it short.
pub fn nap(duration: Duration) {
    sleep(duration);
}

/// Call it when something has happened that another thread may be waiting for.
pub fn wake_all() {}

/// Call it often in long work, with no lock held.
#[inline]
pub fn let_others_run() {}

/// As `let_others_run`, for a loop whose turns are too short to read a clock in each.
#[inline]
pub fn let_others_run_now_and_then() {}

/// As `sleep`, for the work of `spawn_loop`.
pub async fn delay(duration: Duration) {
    sleep(duration);
}

pub(in crate::host) async fn receive<T>(
    receiver: &Receiver<T>,
    until: Option<Instant>,
) -> Result<T, RecvTimeoutError> {
    match until {
        Some(due) => receiver.recv_timeout(due.saturating_duration_since(Instant::now())),
        None => Ok(receiver.recv()?),
    }
}
