//! Background work. Start any thread as a `Task`, unless the work is for `parallel`.

use super::{Duration, Thread, spawn_loop, spawn_thread};

/// How often a loop with nothing else to do looks whether a task has ended.
pub const POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threading {
    /// Each task has a thread, so the board plays on.
    Background,
    /// A task is done as it is started: where threads would only hold each other up, and in tests
    /// that keep their own clock.
    Inline,
}

/// Dropping a task leaves its work running.
pub enum Task<T> {
    Running(Thread<T>),
    Done(T),
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::Running(spawn_thread(work))
    }

    /// For work that lasts, and mostly waits. It awaits an `Inbox` or a `delay`, so that it can run
    /// even in a browser whose threads cannot sleep.
    pub fn spawn_loop(work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        Self::Running(spawn_loop(work))
    }

    pub fn start(threading: Threading, work: impl FnOnce() -> T + Send + 'static) -> Self {
        match threading {
            Threading::Background => Self::spawn(work),
            Threading::Inline => Self::Done(work()),
        }
    }

    pub fn is_done(&self) -> bool {
        match self {
            Self::Running(thread) => thread.is_finished(),
            Self::Done(_) => true,
        }
    }

    /// Waits for the result. There is none after a panic.
    pub fn try_join(self) -> Option<T> {
        match self {
            Self::Running(thread) => thread.join().ok(),
            Self::Done(result) => Some(result),
        }
    }

    /// Waits for the result. A panic in the task goes on in the caller.
    pub fn join(self) -> T {
        match self {
            Self::Running(thread) => thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Self::Done(result) => result,
        }
    }
}
