//! Long work, which lets other Python threads run and stops at Ctrl+C.

use super::process::Process;
use crate::host::POLL_INTERVAL;
use crate::life::{Progress, Result};
use parking_lot::{Mutex, MutexGuard};
use pyo3::prelude::*;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::{panic, thread};

pub fn interruptibly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Progress) -> Result<T> + Send,
) -> PyResult<T> {
    let process = Process::current(py)?;
    on_another_thread(py, |progress| process.run(|| work(progress)))
}

/// Python runs signal handlers only on the thread that called us, so that thread only waits for
/// signals while another does the work. If a handler raises, the work is cancelled, and the
/// exception is passed on once the work has stopped.
pub fn on_another_thread<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Progress) -> Result<T> + Send,
) -> PyResult<T> {
    let progress = &Progress::default();
    py.detach(|| {
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                // Dropping the sender ends the wait below, even after a panic.
                let _running = running;
                work(progress)
            })?;
            let signals = handle_signals_until(&ended);
            if signals.is_err() {
                progress.cancel();
            }
            let outcome = worker
                .join()
                .unwrap_or_else(|payload| panic::resume_unwind(payload));
            signals?;
            Ok(outcome?)
        })
    })
}

fn handle_signals_until(ended: &Receiver<()>) -> PyResult<()> {
    while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        // A daemon thread may outlive the interpreter.
        Python::try_attach(|py| py.check_signals()).transpose()?;
    }
    Ok(())
}

/// Waits for another thread's turn to end, unless this one's work is cancelled first. Do not call
/// this inside `Process::run`: there a pool thread that holds the lock could steal the job that
/// waits for it, and deadlock.
pub fn lock<'a, T>(mutex: &'a Mutex<T>, progress: &Progress) -> Result<MutexGuard<'a, T>> {
    loop {
        if let Some(guard) = mutex.try_lock_for(POLL_INTERVAL) {
            return Ok(guard);
        }
        progress.check()?;
    }
}
