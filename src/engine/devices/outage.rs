//! When to look for a GPU after a loss, and for which.
//!
//! A driver takes some seconds to reset. For that long only the lost adapter is tried, often, and
//! callers wait. Then the others are tried too. If none opens, callers fail at once from there on,
//! though a try is still made now and then, in case the GPU comes back.

use crate::host::{Duration, Instant};
use crate::life::Error;
use std::task::Poll;

const PATIENCE: Duration = Duration::from_secs(5);
pub const QUICK_RETRY: Duration = Duration::from_millis(100);
const SLOW_RETRY: Duration = Duration::from_secs(2);

pub struct Outage {
    /// The name of the adapter that was last open.
    pub adapter: String,
    patient_until: Instant,
    next_try: Instant,
    /// The error of the last try after `patient_until`. Until there is one, callers wait.
    failure: Option<Error>,
}

impl Outage {
    pub fn after_loss(adapter: String, now: Instant) -> Self {
        Self {
            patient_until: now + PATIENCE,
            ..Self::after_giving_up(adapter, now)
        }
    }

    pub fn after_giving_up(adapter: String, now: Instant) -> Self {
        Self {
            adapter,
            patient_until: now,
            next_try: now,
            failure: None,
        }
    }

    pub fn is_try_due(&self, now: Instant) -> bool {
        now >= self.next_try
    }

    /// Whether a try is for the lost adapter alone.
    pub fn is_patient(&self, now: Instant) -> bool {
        now < self.patient_until
    }

    pub fn note_failure(&mut self, error: Error, try_began: Instant, now: Instant) {
        if self.is_patient(try_began) {
            self.next_try = now + QUICK_RETRY;
        } else {
            self.next_try = now + SLOW_RETRY;
            self.failure = Some(error);
        }
    }

    pub fn verdict(&self) -> Poll<Error> {
        self.failure.clone().map_or(Poll::Pending, Poll::Ready)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure() -> Error {
        Error::adapter_gone("a GPU")
    }

    #[test]
    fn callers_wait_until_a_try_has_taken_in_every_adapter() {
        let start = Instant::now();
        let mut outage = Outage::after_loss("a GPU".to_owned(), start);
        let late = start + PATIENCE;
        outage.note_failure(failure(), late - QUICK_RETRY, late);
        assert!(outage.verdict().is_pending());
        outage.note_failure(failure(), late, late);
        assert!(outage.verdict().is_ready());
    }

    #[test]
    fn tries_go_on_after_the_verdict_but_seldom() {
        let now = Instant::now();
        let mut outage = Outage::after_giving_up("a GPU".to_owned(), now);
        assert!(outage.is_try_due(now));
        outage.note_failure(failure(), now, now);
        assert!(!outage.is_try_due(now + QUICK_RETRY));
        assert!(outage.is_try_due(now + SLOW_RETRY));
    }
}
