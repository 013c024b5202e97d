//! Keeps submissions short: each is sized from how long the last ones took.

use super::device::Gpu;
use crate::life::Result;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// One runs while the next waits, so the device never idles and input never queues behind many.
const MOST_IN_FLIGHT: usize = 2;

struct Flight {
    submission: wgpu::SubmissionIndex,
    sent: Instant,
    work: f64,
    nothing_slept: bool,
}

/// Sizes one kind of work, in whatever unit its user counts.
pub struct Pacer {
    target: Duration,
    /// Work a second, and the most that has been seen with nothing asleep. Sleeping parts take no
    /// time but can wake at any moment, so they never raise the rate past that.
    rate: f64,
    proven_rate: f64,
    calibrated: bool,
    in_flight: VecDeque<Flight>,
    last_finish: Instant,
    pub longest: Duration,
}

impl Pacer {
    /// `cautious_rate` is one that the slowest adapter reaches.
    pub fn new(target: Duration, cautious_rate: f64) -> Self {
        let (rate, proven_rate) = (cautious_rate, cautious_rate);
        Self {
            target,
            rate,
            proven_rate,
            calibrated: false,
            in_flight: VecDeque::new(),
            last_finish: Instant::now(),
            longest: Duration::ZERO,
        }
    }

    /// How much work the next submission may hold.
    pub fn allowance(&self) -> f64 {
        self.rate * self.target.as_secs_f64()
    }

    /// Whether the full cost of the work is still unknown, so that nothing should sleep.
    pub fn is_calibrating(&self) -> bool {
        !self.calibrated
    }

    pub fn sent(
        &mut self,
        gpu: &Gpu,
        submission: wgpu::SubmissionIndex,
        work: f64,
        nothing_slept: bool,
    ) -> Result<()> {
        self.in_flight.push_back(Flight {
            submission,
            sent: Instant::now(),
            work,
            nothing_slept,
        });
        self.wait_until(
            gpu,
            if self.calibrated {
                MOST_IN_FLIGHT - 1
            } else {
                0
            },
        )
    }

    pub fn finish(&mut self, gpu: &Gpu) -> Result<()> {
        self.wait_until(gpu, 0)
    }

    fn wait_until(&mut self, gpu: &Gpu, left: usize) -> Result<()> {
        while let Some(flight) = (self.in_flight.len() > left)
            .then(|| self.in_flight.pop_front())
            .flatten()
        {
            let asked = Instant::now();
            gpu.wait(Some(flight.submission))?;
            let taken = self.last_finish.max(flight.sent).elapsed();
            self.last_finish = Instant::now();
            // If we came late and did not have to wait, `taken` is mostly our own absence.
            if taken > self.target && asked.elapsed() < taken / 8 {
                continue;
            }
            self.longest = self.longest.max(taken);
            let full_size = flight.work * 2.0 >= self.allowance();
            let seen = (flight.work / taken.as_secs_f64().max(1e-6)).min(self.rate * 4.0);
            if flight.nothing_slept {
                self.proven_rate = self.proven_rate.max(seen);
                self.calibrated |= taken * 2 >= self.target || !full_size;
            }
            if seen > self.rate {
                self.rate = seen.min(self.proven_rate);
            } else if taken > self.target {
                self.rate = (self.rate * seen).sqrt().max(self.proven_rate / 8.0);
            }
        }
        Ok(())
    }
}
