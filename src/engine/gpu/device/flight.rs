//! Submissions that are in flight, each of which is timed as it ends.

use super::gpu::{Gpu, Submission};
use crate::host::{Duration, Instant};
use crate::life::Result;
use std::collections::VecDeque;

/// If we waited for less than one part in this many of a slow submission's time, it had probably
/// ended long before we looked.
const LEAST_WAITED_SHARE: u32 = 8;

/// What is needed to time a device. The tests supply one with a clock of its own.
pub trait PacedDevice {
    type Submission;
    fn now(&self) -> Instant;
    fn wait_for(&self, submission: Self::Submission) -> Result<()>;
    fn has_finished(&self, submission: &Self::Submission) -> bool;
    /// Software drivers return from submitting only once the submission before has ended, or even
    /// this one. So this time counts as a wait.
    fn time_in_driver(submission: &Self::Submission) -> Duration;
}

impl PacedDevice for Gpu {
    type Submission = Submission;

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn wait_for(&self, submission: Self::Submission) -> Result<()> {
        self.wait(&submission)
    }

    fn has_finished(&self, submission: &Self::Submission) -> bool {
        Gpu::has_finished(self, submission)
    }

    fn time_in_driver(submission: &Self::Submission) -> Duration {
        submission.time_in_driver
    }
}

struct InFlight<Note, Submission> {
    submission: Submission,
    sent_at: Instant,
    note: Note,
}

/// A submission that has ended.
pub struct Landed<Note> {
    pub note: Note,
    /// How long it took, if that could be seen.
    pub time: Option<Duration>,
}

/// A `Note` is whatever its user wants back when a submission ends.
pub struct Flight<Note, Device: PacedDevice = Gpu> {
    device: Device,
    queue: VecDeque<InFlight<Note, Device::Submission>>,
    last_finish: Instant,
    /// Of the newest.
    time_submitting: Duration,
    longest: Duration,
}

impl<Note, Device: PacedDevice> Flight<Note, Device> {
    pub fn new(device: Device) -> Self {
        Self {
            last_finish: device.now(),
            device,
            queue: VecDeque::new(),
            time_submitting: Duration::ZERO,
            longest: Duration::ZERO,
        }
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The longest time that a submission was measured to take.
    pub fn longest(&self) -> Duration {
        self.longest
    }

    /// From the oldest on.
    pub fn notes(&self) -> impl Iterator<Item = &Note> {
        self.queue.iter().map(|in_flight| &in_flight.note)
    }

    /// Whether the device has done all of them.
    pub fn has_run_dry(&self) -> bool {
        let newest = self.queue.back();
        newest.is_none_or(|newest| self.device.has_finished(&newest.submission))
    }

    /// Whether `wait_for_oldest` would return at once with a submission.
    pub fn has_oldest_finished(&self) -> bool {
        let oldest = self.queue.front();
        oldest.is_some_and(|oldest| self.device.has_finished(&oldest.submission))
    }

    pub fn add(&mut self, submission: Device::Submission, note: Note) {
        self.time_submitting = Device::time_in_driver(&submission);
        self.queue.push_back(InFlight {
            submission,
            sent_at: self.device.now() - self.time_submitting,
            note,
        });
    }

    /// It fails only if the device is lost.
    ///
    /// The device has no clock that every back end can read, so a submission is timed from outside.
    /// The queue runs in order: it began when it was sent or when the one before it finished,
    /// whichever was later, and it ended when our wait did. That end is true only if we did have to
    /// wait. If the caller was busy elsewhere and came back late, the time is mostly its own
    /// absence, and would make the device look slow; such a measurement is thrown away, unless it
    /// is within `patience` and so does no harm.
    pub fn wait_for_oldest(&mut self, patience: Duration) -> Result<Option<Landed<Note>>> {
        let Some(oldest) = self.queue.pop_front() else {
            return Ok(None);
        };
        let wait_began = self.device.now();
        self.device.wait_for(oldest.submission)?;
        let finished = self.device.now();
        let taken = finished - oldest.sent_at.max(self.last_finish);
        let waited = finished - wait_began + std::mem::take(&mut self.time_submitting);
        // If the next has ended too, it began long before now, and must not seem to take no time.
        if !self.has_oldest_finished() {
            self.last_finish = finished;
        }

        let came_late = taken > patience && waited < taken / LEAST_WAITED_SHARE;
        let time = (!came_late).then_some(taken);
        self.longest = self.longest.max(time.unwrap_or_default());
        Ok(Some(Landed {
            note: oldest.note,
            time,
        }))
    }
}

#[cfg(test)]
pub use fake::FakeDevice;

#[cfg(test)]
mod fake {
    use super::*;
    use std::cell::Cell;

    /// A queue that runs in order, on a clock that moves only when somebody waits or idles.
    pub struct FakeDevice {
        now: Cell<Instant>,
        busy_until: Cell<Instant>,
    }

    impl Default for FakeDevice {
        fn default() -> Self {
            let start = Instant::now();
            Self {
                now: Cell::new(start),
                busy_until: Cell::new(start),
            }
        }
    }

    impl FakeDevice {
        /// Queues work that takes this long, and gives when it finishes.
        pub fn submit(&self, time: Duration) -> Instant {
            let finish = self.now().max(self.busy_until.get()) + time;
            self.busy_until.set(finish);
            finish
        }

        /// The host is busy elsewhere.
        pub fn idle(&self, time: Duration) {
            self.now.set(self.now() + time);
        }
    }

    impl PacedDevice for FakeDevice {
        /// When it finishes.
        type Submission = Instant;

        fn now(&self) -> Instant {
            self.now.get()
        }

        fn wait_for(&self, finish: Instant) -> Result<()> {
            self.now.set(self.now().max(finish));
            Ok(())
        }

        fn has_finished(&self, finish: &Instant) -> bool {
            *finish <= self.now()
        }

        fn time_in_driver(_: &Instant) -> Duration {
            Duration::ZERO
        }
    }
}
