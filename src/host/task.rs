//! Background work. Start any thread as a `Task`, unless the work is for rayon's pool.

use std::thread::JoinHandle;
use std::time::Duration;

/// How often a loop with nothing else to do looks whether a task has ended.
pub const POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threading {
    /// Each task has a thread, so the board plays on.
    Background,
    /// A task is done as it is started. For tests that keep their own clock.
    #[cfg_attr(not(feature = "internals"), expect(dead_code))]
    Inline,
}

/// Dropping a task leaves its work running.
pub enum Task<T> {
    Running(JoinHandle<T>),
    Done(T),
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::Running(std::thread::spawn(work))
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

    /// Waits for the work to end, and drops its result, even if that is a panic.
    pub fn discard(self) {
        if let Self::Running(thread) = self {
            thread.join().ok();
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
