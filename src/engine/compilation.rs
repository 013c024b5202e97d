//! Compiles kernels on another thread, so that a board steps on or takes commands meanwhile.
//!
//! A driver may crash if the process ends while a thread is inside it. So a compilation that is no
//! longer wanted is waited for: at once, or in the window, where nothing may wait, as it closes.

use super::Setup;
use crate::host::Task;
use crate::life::{Progress, Result};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub struct Compilation<T: Send + 'static = ()> {
    /// None once the outcome has been taken.
    task: Option<Task<Result<T>>>,
    progress: Progress,
    waits_when_dropped: bool,
}

impl<T: Send + 'static> Compilation<T> {
    /// The work's `Progress` is cancelled when this is dropped.
    pub fn start(
        setup: &Setup,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Self {
        let progress = Progress::default();
        let its_progress = progress.clone();
        let user = setup.devices.driver_users().add();
        let task = Task::spawn(move || {
            let _user = user;
            let outcome = work(&its_progress);
            // An outcome that is not wanted is dropped here, since that too may call the driver.
            its_progress.check()?;
            outcome
        });
        Self {
            task: Some(task),
            progress,
            waits_when_dropped: !setup.pace.is_watched,
        }
    }

    pub fn is_done(&self) -> bool {
        self.task.as_ref().is_none_or(Task::is_done)
    }

    /// Gives the outcome once, when it is ready.
    pub fn take(&mut self) -> Option<Result<T>> {
        self.task.take_if(|task| task.is_done()).map(Task::join)
    }

    /// As `take`, but it waits.
    pub fn wait(&mut self) -> Option<Result<T>> {
        self.task.take().map(Task::join)
    }
}

impl<T: Send + 'static> Drop for Compilation<T> {
    fn drop(&mut self) {
        self.progress.cancel();
        if let Some(task) = self.task.take_if(|_| self.waits_when_dropped) {
            task.try_join();
        }
    }
}

/// Counts the threads that may be inside a driver, and that nobody will join. Clones share the
/// count.
#[derive(Clone, Default)]
pub struct DriverUsers(Arc<AtomicUsize>);

/// One of them, until it is dropped.
pub struct DriverUser(DriverUsers);

impl DriverUsers {
    pub fn add(&self) -> DriverUser {
        self.0.fetch_add(1, Ordering::SeqCst);
        DriverUser(self.clone())
    }

    /// Call it before the process ends, once their work has been cancelled.
    #[cfg(feature = "window")]
    pub fn wait(&self) {
        while self.0.load(Ordering::SeqCst) > 0 {
            crate::host::sleep(crate::host::POLL_INTERVAL);
        }
    }
}

impl Drop for DriverUser {
    fn drop(&mut self) {
        let DriverUsers(count) = &self.0;
        count.fetch_sub(1, Ordering::SeqCst);
    }
}

#[cfg(all(test, feature = "window"))]
mod tests {
    use super::*;
    use crate::engine::Pace;
    use crate::host::{POLL_INTERVAL, sleep};
    use std::sync::atomic::AtomicBool;
    use std::sync::mpsc::channel;

    #[test]
    fn outside_the_window_dropping_one_cancels_it_and_waits() {
        let has_ended = Arc::new(AtomicBool::new(false));
        let its_flag = has_ended.clone();
        drop(Compilation::start(&Setup::default(), move |progress| {
            while !progress.is_cancelled() {
                sleep(POLL_INTERVAL);
            }
            its_flag.store(true, Ordering::SeqCst);
            Ok(())
        }));
        assert!(has_ended.load(Ordering::SeqCst));
    }

    #[test]
    fn in_the_window_one_that_is_dropped_is_waited_for_only_at_the_end() {
        let setup = Setup {
            pace: Pace::INTERACTIVE,
            ..Setup::default()
        };
        let (let_go, held) = channel::<()>();
        let outcome = Arc::new(());
        let its_outcome = outcome.clone();
        drop(Compilation::start(&setup, move |_| {
            held.recv().ok();
            Ok(its_outcome)
        }));
        assert_eq!(Arc::strong_count(&outcome), 2);

        drop(let_go);
        setup.devices.driver_users().wait();
        assert_eq!(Arc::strong_count(&outcome), 1);
    }
}
