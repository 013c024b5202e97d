//! Standard output for results; standard error for notices and progress; Ctrl+C.

use crate::formats::abandon_drafts;
use crate::life::{Error, ErrorKind, Progress, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use parking_lot::Mutex;
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

pub const INTERRUPTED: u8 = 130;
const BAR_STEPS: f32 = 10_000.0;

pub struct Console {
    /// Cancelled by the first Ctrl+C.
    pub progress: Progress,
    bar: ProgressBar,
    /// What the bar shows.
    watched: Arc<Mutex<Option<Progress>>>,
    /// Standard output carries a pattern, so results go with the notices.
    pub output_is_taken: AtomicBool,
}

impl Console {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>4} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar =
            ProgressBar::with_draw_target(Some(BAR_STEPS as u64), ProgressDrawTarget::hidden())
                .with_style(style);
        let watched = Arc::new(Mutex::new(None::<Progress>));
        if std::io::stderr().is_terminal() {
            let (bar, watched) = (bar.clone(), watched.clone());
            std::thread::spawn(move || {
                loop {
                    // Work that ends sooner than this shows no bar at all.
                    std::thread::sleep(Duration::from_millis(200));
                    if let Some(progress) = &*watched.lock() {
                        if bar.is_hidden() {
                            bar.set_draw_target(ProgressDrawTarget::stderr());
                        }
                        bar.set_position((progress.fraction() * BAR_STEPS) as u64);
                    }
                }
            });
        }
        Self {
            progress: Progress::default(),
            bar,
            watched,
            output_is_taken: AtomicBool::new(false),
        }
    }

    /// From now on Ctrl+C asks the work to stop, and a second one leaves at once.
    pub fn catch_interrupts(&self) {
        /// `timeout` and job schedulers send one signal twice.
        const ECHO: Duration = Duration::from_millis(30);
        let (progress, mut first) = (self.progress.clone(), None);
        let handler = move || {
            if first.get_or_insert_with(std::time::Instant::now).elapsed() > ECHO {
                abandon_drafts();
                std::process::exit(INTERRUPTED.into());
            }
            progress.cancel();
        };
        // Without a handler Ctrl+C still ends the program, and files are still replaced whole.
        ctrlc::set_handler(handler).ok();
    }

    pub fn show_progress(&self, doing: &'static str, progress: &Progress) {
        let mut watched = self.watched.lock();
        progress.report(0.0, 1.0);
        self.bar.reset();
        self.bar.set_message(doing);
        *watched = Some(progress.clone());
    }

    pub fn hide_progress(&self) {
        *self.watched.lock() = None;
        self.bar.finish_and_clear();
    }

    pub fn print(&self, line: impl Display) -> Result<()> {
        let out: &mut dyn Write = if self.output_is_taken.load(Relaxed) {
            &mut std::io::stderr()
        } else {
            &mut std::io::stdout()
        };
        Ok(self.bar.suspend(|| writeln!(out, "{line}"))?)
    }

    pub fn print_json(&self, value: &impl serde::Serialize) -> Result<()> {
        self.print(serde_json::to_string(value).map_err(|error| Error::new(ErrorKind::Io, error))?)
    }

    pub fn notice(&self, message: impl Display) {
        // With standard error closed there is nobody left to tell.
        self.bar
            .suspend(|| writeln!(std::io::stderr(), "lifeboard: {message}"))
            .ok();
    }
}
