//! Compiles kernels on another thread, so that a board steps on or takes commands meanwhile.
//!
//! A driver may crash if the process ends while a thread is inside it. So a compilation that is no
//! longer wanted is waited for: at once, or in the window, where nothing may wait, as it closes.

use super::Setup;
use crate::host::Task;
use crate::life::{Progress, Result};
use parking_lot::Mutex;
use std::sync::Arc;

pub struct Compilation<T: Send + 'static = ()> {
    /// None once the outcome has been taken.
    task: Option<Task<Result<T>>>,
    progress: Progress,
    /// Where to leave the task if it is dropped unfinished. With none, dropping waits.
    abandoned: Option<AbandonedCompilations>,
}

impl<T: Send + 'static> Compilation<T> {
    /// The work's `Progress` is cancelled when this is dropped.
    pub fn start(
        setup: &Setup,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Self {
        let progress = Progress::default();
        let its_progress = progress.clone();
        let abandoned = setup.devices.abandoned_compilations();
        Self {
            task: Some(Task::spawn(move || work(&its_progress))),
            progress,
            abandoned: setup.pace.is_watched.then(|| abandoned.clone()),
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
        let Some(task) = self.task.take() else {
            return;
        };
        match &self.abandoned {
            Some(abandoned) if !task.is_done() => abandoned.add(task),
            _ => drop(task.try_join()),
        }
    }
}

/// Those that were dropped unfinished. Clones share them.
#[derive(Clone, Default)]
pub struct AbandonedCompilations(Arc<Mutex<Vec<Task<()>>>>);

impl AbandonedCompilations {
    fn add<T: Send + 'static>(&self, task: Task<T>) {
        // An outcome may hold a device's memory, so it is dropped as soon as it comes.
        let discarding = Task::spawn(move || drop(task.try_join()));
        let mut tasks = self.0.lock();
        tasks.retain(|task| !task.is_done());
        tasks.push(discarding);
    }

    /// Call it before the process ends.
    #[cfg(feature = "window")]
    pub fn wait(&self) {
        let tasks = std::mem::take(&mut *self.0.lock());
        for task in tasks {
            task.try_join();
        }
    }
}

#[cfg(all(test, feature = "window"))]
mod tests {
    use super::*;
    use crate::engine::Pace;
    use crate::host::{POLL_INTERVAL, sleep};
    use std::sync::atomic::{AtomicBool, Ordering};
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
        setup.devices.abandoned_compilations().wait();
        assert_eq!(Arc::strong_count(&outcome), 1);
    }
}
