//! The adapters that have been given up, and why.

use crate::life::{Cause, Error, ErrorKind, Result};

/// A driver that gets a step kernel wrong may still draw well, and a card that steps well may not be
/// wired to the display.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Stepping,
    Drawing,
}

struct Fault {
    adapter: String,
    work: Work,
    error: Error,
}

#[derive(Default)]
pub struct Faults(Vec<Fault>);

impl Faults {
    /// False if it was known already.
    pub fn add(&mut self, adapter: &str, work: Work, error: &Error) -> bool {
        if self.check(adapter, work).is_err() {
            return false;
        }
        let message = match error.cause() {
            // The driver's own words can fill a screen. They are in the log.
            Cause::GpuRefused(_) => format!("{adapter} refuses the work"),
            Cause::DeviceLost => format!("{adapter} fails again and again"),
            _ => format!("{adapter} was given up ({error})"),
        };
        self.0.push(Fault {
            adapter: adapter.to_owned(),
            work,
            error: Error::new(ErrorKind::Device, message),
        });
        true
    }

    pub fn check(&self, adapter: &str, work: Work) -> Result<()> {
        let is_match = |fault: &&Fault| fault.adapter == adapter && fault.work == work;
        match self.0.iter().find(is_match) {
            Some(fault) => Err(fault.error.clone()),
            None => Ok(()),
        }
    }

    /// The latest.
    pub fn of_any_work(&self, adapter: &str) -> Option<Error> {
        let fault = self.0.iter().rfind(|fault| fault.adapter == adapter)?;
        Some(fault.error.clone())
    }
}
