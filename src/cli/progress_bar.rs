//! The progress bar on standard error. It is drawn only on a terminal.

use crate::host::{Duration, Task, sleep};
use crate::life::Progress;
use indicatif::{ProgressDrawTarget, ProgressStyle};
use parking_lot::Mutex;
use std::io::IsTerminal;
use std::sync::Arc;

/// The bar's length, in the whole steps that indicatif counts.
const STEPS: u64 = 10_000;
/// Work that ends sooner than this shows no bar at all.
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);

/// A bar that a thread of its own keeps up with a `Progress`. Clones are the same bar.
#[derive(Clone)]
pub struct ProgressBar {
    bar: indicatif::ProgressBar,
    /// The lock is held while drawing, so that a bar which was hidden is not drawn again.
    watched: Arc<Mutex<Option<Progress>>>,
}

impl ProgressBar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>4} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar =
            indicatif::ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden());
        let this = Self {
            bar: bar.with_style(style),
            watched: Arc::default(),
        };
        if std::io::stderr().is_terminal() {
            let drawn = this.clone();
            Task::spawn(move || drawn.redraw_for_ever());
        }
        this
    }

    fn redraw_for_ever(&self) {
        loop {
            sleep(REDRAW_INTERVAL);
            let watched = self.watched.lock();
            let Some(progress) = watched.as_ref() else {
                continue;
            };
            if self.bar.is_hidden() {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            let position = progress.fraction() * STEPS as f32;
            self.bar.set_position(position as u64);
        }
    }

    /// Starts again from nothing, and follows `progress` from now on.
    pub fn watch(&self, label: &'static str, progress: &Progress) {
        let mut watched = self.watched.lock();
        progress.report(0.0, 1.0);
        self.bar.reset();
        self.bar.set_message(label);
        *watched = Some(progress.clone());
    }

    pub fn set_label(&self, label: String) {
        self.bar.set_message(label);
    }

    pub fn hide(&self) {
        *self.watched.lock() = None;
        self.bar.finish_and_clear();
    }

    /// Takes the bar off the screen while something else is written there.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }
}

/// How far a run has got from its first generation to its last. Engines report their own short
/// pieces of work to the `Progress` that cancels them, so a whole run needs one of its own.
pub struct RunProgress {
    pub progress: Progress,
    first: u64,
    last: u64,
}

impl RunProgress {
    pub fn new(first: u64, last: u64) -> Self {
        debug_assert!(first <= last);
        Self {
            progress: Progress::default(),
            first,
            last,
        }
    }

    pub fn report(&self, generation: u64) {
        let done = generation.saturating_sub(self.first);
        let total = self.last - self.first;
        self.progress.report(done as f64, total as f64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_measured_from_its_first_generation() {
        let run = RunProgress::new(1000, 1400);
        run.report(1100);
        assert_eq!(run.progress.fraction(), 0.25);
    }

    #[test]
    fn a_replay_from_before_the_first_generation_shows_no_progress() {
        let run = RunProgress::new(1000, 1400);
        run.report(10);
        assert_eq!(run.progress.fraction(), 0.0);
    }
}
