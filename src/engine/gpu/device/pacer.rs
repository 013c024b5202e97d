//! Keeps submissions short: each is sized from how long the last ones took.
//!
//! A long submission holds up the window's frames, and past a few seconds the system resets the
//! GPU.

use super::gpu::Gpu;
use crate::host::{Duration, Instant};
use crate::life::Result;
use std::collections::VecDeque;

/// One runs while the next waits, so the device never idles and input never queues behind many.
const MOST_IN_FLIGHT: usize = 2;
/// One measurement raises the rate by at most this factor.
const MOST_GROWTH: f64 = 4.0;
/// Slow measurements, as when another program has the GPU, never take the rate below
/// `proven_rate / MOST_DECLINE`.
const MOST_DECLINE: f64 = 8.0;
/// If we waited for less than one part in this many of a slow submission's time, it had probably
/// ended long before we looked.
const LEAST_WAITED_SHARE: u32 = 8;
const SHORTEST_MEASUREMENT_SECONDS: f64 = 1e-6;

/// What a pacer needs of a device. The tests supply one with a clock of its own.
pub trait PacedDevice {
    type Submission;
    fn now(&self) -> Instant;
    fn wait_for(&self, submission: Self::Submission) -> Result<()>;
}

impl PacedDevice for Gpu {
    type Submission = wgpu::SubmissionIndex;

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn wait_for(&self, submission: Self::Submission) -> Result<()> {
        self.wait(Some(submission))
    }
}

struct InFlight<Submission> {
    submission: Submission,
    sent_at: Instant,
    work: f64,
}

/// Sizes one kind of work, in whatever unit its user counts. It fails only if the device is lost.
pub struct Pacer<Device: PacedDevice = Gpu> {
    device: Device,
    /// How long a submission should take.
    target: Duration,
    /// Work a second. Never more than `proven_rate`.
    rate: f64,
    /// The highest rate so far.
    proven_rate: f64,
    is_calibrated: bool,
    in_flight: VecDeque<InFlight<Device::Submission>>,
    last_finish: Instant,
    /// The longest time that a submission was measured to take.
    longest: Duration,
}

impl<Device: PacedDevice> Pacer<Device> {
    /// `cautious_rate` is one that the slowest adapter reaches.
    pub fn new(device: Device, target: Duration, cautious_rate: f64) -> Self {
        Self {
            last_finish: device.now(),
            device,
            target,
            rate: cautious_rate,
            proven_rate: cautious_rate,
            is_calibrated: false,
            in_flight: VecDeque::new(),
            longest: Duration::ZERO,
        }
    }

    pub(super) fn device(&self) -> &Device {
        &self.device
    }

    /// How much work the next submission may hold.
    pub fn allowance(&self) -> f64 {
        self.rate * self.target.as_secs_f64()
    }

    pub fn longest_submission(&self) -> Duration {
        self.longest
    }

    /// Takes note of a submission, and waits until there is room for the next.
    pub fn track(&mut self, submission: Device::Submission, work: f64) -> Result<()> {
        self.in_flight.push_back(InFlight {
            submission,
            sent_at: self.device.now(),
            work,
        });
        if self.is_calibrated {
            self.wait_until(MOST_IN_FLIGHT - 1)
        } else {
            self.finish()
        }
    }

    pub fn finish(&mut self) -> Result<()> {
        self.wait_until(0)
    }

    /// Waits for the oldest submissions until at most `most_left` are in flight, and learns from
    /// each.
    ///
    /// The device has no clock that every back end can read, so a submission is timed from outside.
    /// The queue runs in order: it began when it was sent or when the one before it finished,
    /// whichever was later, and it ended when our wait did. That end is true only if we did have to
    /// wait. If the caller was busy elsewhere and came back late, the time is mostly its own
    /// absence, and would make the device look slow; such a measurement is thrown away.
    fn wait_until(&mut self, most_left: usize) -> Result<()> {
        while self.in_flight.len() > most_left {
            let oldest = self.in_flight.pop_front().expect("it is not empty");
            let wait_began = self.device.now();
            self.device.wait_for(oldest.submission)?;
            let finished = self.device.now();
            let taken = finished - oldest.sent_at.max(self.last_finish);
            let waited = finished - wait_began;
            self.last_finish = finished;

            let came_late = taken > self.target && waited < taken / LEAST_WAITED_SHARE;
            if !came_late {
                self.learn(oldest.work, taken);
            }
        }
        Ok(())
    }

    /// Takes note of how long some work took. Whoever times a submission itself calls this.
    pub fn learn(&mut self, work: f64, taken: Duration) {
        self.longest = self.longest.max(taken);
        let seconds = taken.as_secs_f64().max(SHORTEST_MEASUREMENT_SECONDS);
        let measured_rate = (work / seconds).min(self.rate * MOST_GROWTH);

        self.proven_rate = self.proven_rate.max(measured_rate);
        // Submissions have grown enough once they near the target, or hold all that is asked for.
        let is_near_target = taken * 2 >= self.target;
        let has_room_to_spare = work * 2.0 < self.allowance();
        if is_near_target || has_room_to_spare {
            self.is_calibrated = true;
        }

        if measured_rate > self.rate {
            self.rate = measured_rate;
        } else if taken > self.target {
            // A small submission is slow because of its overhead, so only a long one counts against
            // the rate, and then only by half on a logarithmic scale.
            let halfway = (self.rate * measured_rate).sqrt();
            self.rate = halfway.max(self.proven_rate / MOST_DECLINE);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;

    const TARGET: Duration = Duration::from_secs(1);

    /// A queue that runs in order, on a clock that moves only when somebody waits or idles.
    struct FakeDevice {
        now: Cell<Instant>,
        busy_until: Cell<Instant>,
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
    }

    /// It starts by allowing 100 units of work.
    fn pacer() -> Pacer<FakeDevice> {
        let start = Instant::now();
        let device = FakeDevice {
            now: Cell::new(start),
            busy_until: Cell::new(start),
        };
        Pacer::new(device, TARGET, 100.0)
    }

    fn send(pacer: &mut Pacer<FakeDevice>, work: f64, true_rate: f64) {
        let begins = pacer.device.now().max(pacer.device.busy_until.get());
        let finish = begins + Duration::from_secs_f64(work / true_rate);
        pacer.device.busy_until.set(finish);
        pacer.track(finish, work).unwrap();
    }

    fn send_all_allowed(pacer: &mut Pacer<FakeDevice>, true_rate: f64) {
        let work = pacer.allowance();
        send(pacer, work, true_rate);
    }

    fn calibrated_at(true_rate: f64) -> Pacer<FakeDevice> {
        let mut pacer = pacer();
        while !pacer.is_calibrated {
            send_all_allowed(&mut pacer, true_rate);
        }
        pacer
    }

    #[test]
    fn the_allowance_grows_fourfold_until_a_submission_fills_the_target() {
        let mut pacer = pacer();
        let mut allowances = Vec::new();
        for _ in 0..5 {
            send_all_allowed(&mut pacer, 3200.0);
            allowances.push(pacer.allowance());
        }
        assert_eq!(allowances, [400.0, 1600.0, 3200.0, 3200.0, 3200.0]);
        assert_eq!(pacer.longest_submission(), TARGET);
    }

    #[test]
    fn a_small_board_is_calibrated_by_its_first_submission() {
        let mut pacer = pacer();
        send(&mut pacer, 1.0, 1e6);
        assert!(pacer.is_calibrated);
    }

    #[test]
    fn a_submission_is_left_in_flight_only_after_calibration() {
        let mut calibrating = pacer();
        send_all_allowed(&mut calibrating, 1e6);
        assert_eq!(calibrating.in_flight.len(), 0);

        let mut calibrated = calibrated_at(800.0);
        for _ in 0..3 {
            send_all_allowed(&mut calibrated, 800.0);
            assert_eq!(calibrated.in_flight.len(), 1);
        }
    }

    #[test]
    fn a_device_four_times_slower_halves_the_allowance() {
        let mut pacer = calibrated_at(800.0);
        send_all_allowed(&mut pacer, 200.0);
        pacer.finish().unwrap();
        assert_eq!(pacer.allowance(), 400.0);
    }

    #[test]
    fn a_stalled_device_leaves_an_eighth_of_the_allowance() {
        let mut pacer = calibrated_at(800.0);
        for _ in 0..10 {
            send_all_allowed(&mut pacer, 1.0);
        }
        assert_eq!(pacer.allowance(), 100.0);
    }

    #[test]
    fn time_that_the_caller_spent_elsewhere_is_not_held_against_the_device() {
        let mut pacer = calibrated_at(800.0);
        send_all_allowed(&mut pacer, 800.0);
        pacer.device.now.set(pacer.device.now() + TARGET * 60);
        pacer.finish().unwrap();
        assert_eq!(pacer.allowance(), 800.0);
        assert!(pacer.longest_submission() <= TARGET);
    }
}
