//! The terminal: results on standard output, notices and progress on standard error, and Ctrl+C.

use super::advice::with_advice;
use super::exit_status::ExitStatus;
use super::progress_bar::{ProgressBar, RunProgress};
use super::signals::on_stop_request;
use crate::formats::abandon_drafts;
use crate::host::{Duration, Instant};
use crate::life::{Error, ErrorKind, Progress, Result};
use crate::timeline::Timeline;
use std::fmt::Display;
use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// `timeout` and job schedulers send one signal twice, so two this close together count as one.
const SIGNAL_ECHO: Duration = Duration::from_millis(30);

pub struct Console {
    /// The first Ctrl+C cancels this.
    pub progress: Progress,
    bar: ProgressBar,
    results_go_to_stderr: AtomicBool,
}

impl Console {
    pub fn new() -> Self {
        Self {
            progress: Progress::default(),
            bar: ProgressBar::new(),
            results_go_to_stderr: AtomicBool::new(false),
        }
    }

    /// From now on Ctrl+C asks the work to stop, and a second one leaves at once.
    pub fn catch_interrupts(&self) {
        self.catch_interrupts_and(|| {});
    }

    /// As `catch_interrupts`, for work that must be woken to stop.
    pub fn catch_interrupts_and(&self, wake: impl Fn() + Send + Sync + 'static) {
        let progress = self.progress.clone();
        let first_signal = OnceLock::new();
        on_stop_request(move || {
            let first = first_signal.get_or_init(Instant::now);
            if first.elapsed() > SIGNAL_ECHO {
                abandon_drafts();
                std::process::exit(ExitStatus::Interrupted.code().into());
            }
            progress.cancel();
            wake();
        });
    }

    pub fn show_progress(&self, label: &'static str, progress: &Progress) {
        self.bar.watch(label, progress);
    }

    /// Shows a bar for a run between two generations. The caller reports each one that is reached.
    pub fn show_run_progress(&self, label: &'static str, first: u64, last: u64) -> RunProgress {
        let run = RunProgress::new(first, last);
        self.bar.watch(label, &run.progress);
        run
    }

    pub fn relabel_progress(&self, label: String) {
        self.bar.set_label(label);
    }

    pub fn hide_progress(&self) {
        self.bar.hide();
    }

    /// Leaves standard output free for a pattern: from now on results go with the notices.
    pub fn send_results_to_stderr(&self) {
        self.results_go_to_stderr.store(true, Relaxed);
    }

    /// Prints one line of a result.
    pub fn print(&self, line: impl Display) -> Result<()> {
        let out: &mut dyn Write = if self.results_go_to_stderr.load(Relaxed) {
            &mut std::io::stderr()
        } else {
            &mut std::io::stdout()
        };
        self.bar.suspend(|| writeln!(out, "{line}"))?;
        Ok(())
    }

    pub fn print_lines(&self, lines: &[String]) -> Result<()> {
        for line in lines {
            self.print(line)?;
        }
        Ok(())
    }

    pub fn print_json(&self, value: &impl serde::Serialize) -> Result<()> {
        let line =
            serde_json::to_string(value).map_err(|error| Error::new(ErrorKind::Io, error))?;
        self.print(line)
    }

    /// Tells the user something that is not a result. For an `Error`, use `print_error`.
    pub fn notice(&self, message: impl Display) {
        let write = || writeln!(std::io::stderr(), "lifeboard: {message}");
        // With standard error closed there is nobody left to tell.
        self.bar.suspend(write).ok();
    }

    /// Tells the user of each GPU failure, and what was done about it.
    pub fn print_device_faults(&self, timeline: &mut Timeline) {
        for fault in timeline.take_device_faults() {
            self.print_error(&fault);
        }
    }

    /// Tells the user of an error, and of the flags that would avoid it.
    pub fn print_error(&self, error: &Error) {
        self.notice(with_advice(error));
    }
}
