//! Keeps submissions short: each is sized from how long the last ones took.
//!
//! A long submission holds up the window's frames, and past a few seconds the system resets the
//! GPU.

use super::flight::{Flight, PacedDevice};
use super::gpu::Gpu;
use crate::host::Duration;
use crate::life::Result;

/// One runs while the next waits, so the device never idles and input never queues behind many.
const MOST_IN_FLIGHT: usize = 2;
/// One measurement raises the rate by at most this factor.
const MOST_GROWTH: f64 = 4.0;
/// Slow measurements, as when another program has the GPU, never take the rate below
/// `proven_rate / MOST_DECLINE`.
const MOST_DECLINE: f64 = 8.0;
const SHORTEST_MEASUREMENT_SECONDS: f64 = 1e-6;

/// Sizes one kind of work, in whatever unit its user counts. It fails only if the device is lost.
pub struct Pacer<Device: PacedDevice = Gpu> {
    /// Each submission is noted with its work.
    flight: Flight<f64, Device>,
    /// How long a submission should take.
    target: Duration,
    /// Work a second. Never more than `proven_rate`.
    rate: f64,
    /// The highest rate so far.
    proven_rate: f64,
    is_calibrated: bool,
}

impl<Device: PacedDevice> Pacer<Device> {
    /// `cautious_rate` is one that the slowest adapter reaches.
    pub fn new(device: Device, target: Duration, cautious_rate: f64) -> Self {
        Self {
            flight: Flight::new(device),
            target,
            rate: cautious_rate,
            proven_rate: cautious_rate,
            is_calibrated: false,
        }
    }

    pub(super) fn device(&self) -> &Device {
        self.flight.device()
    }

    /// How much work the next submission may hold.
    pub fn allowance(&self) -> f64 {
        self.rate * self.target.as_secs_f64()
    }

    /// Takes note of a submission, and waits until there is room for the next.
    pub fn track(&mut self, submission: Device::Submission, work: f64) -> Result<()> {
        self.flight.add(submission, work);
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
    fn wait_until(&mut self, most_left: usize) -> Result<()> {
        while (self.flight.notes().count() > most_left || self.flight.has_oldest_finished())
            && let Some(landed) = self.flight.wait_for_oldest(self.target)?
        {
            if let Some(time) = landed.time {
                self.learn(landed.note, time);
            }
        }
        Ok(())
    }

    fn learn(&mut self, work: f64, taken: Duration) {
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
    use crate::engine::gpu::device::FakeDevice;

    const TARGET: Duration = Duration::from_secs(1);

    /// It starts by allowing 100 units of work.
    fn pacer() -> Pacer<FakeDevice> {
        Pacer::new(FakeDevice::default(), TARGET, 100.0)
    }

    fn send(pacer: &mut Pacer<FakeDevice>, work: f64, true_rate: f64) {
        let finish = pacer
            .device()
            .submit(Duration::from_secs_f64(work / true_rate));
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
        assert_eq!(pacer.flight.longest(), TARGET);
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
        assert_eq!(calibrating.flight.notes().count(), 0);

        let mut calibrated = calibrated_at(800.0);
        for _ in 0..3 {
            send_all_allowed(&mut calibrated, 800.0);
            assert_eq!(calibrated.flight.notes().count(), 1);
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
        pacer.device().idle(TARGET * 60);
        pacer.finish().unwrap();
        assert_eq!(pacer.allowance(), 800.0);
        assert!(pacer.flight.longest() <= TARGET);
    }
}
