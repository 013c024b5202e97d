//! The way to a generation that was asked for, and the stops on it where the population is counted.

use crate::host::Duration;
use crate::life::Progress;

/// A long jump stops between half this often and this often.
const MOST_STOPS: u64 = 512;
/// The GPU is slower if it stops more often than this, since it steps several generations a pass.
const FULL_SPEED_STRIDE: u64 = 16;
/// A short jump gives up that speed for a curve of at least half so many points.
const STOPS_FOR_A_CURVE: u64 = 128;
/// Beyond its free time, counting may take a share of the time spent stepping.
const STEPPING_PER_COUNTING: u32 = 5;

pub struct Journey {
    start: u64,
    target: u64,
    /// The generations between stops: a power of two, which is the step that every engine likes.
    stride: u64,
    free_counting: Duration,
    stepping: Duration,
    counting: Duration,
}

impl Journey {
    /// A jump into generations that have not been seen, which stops for the graph.
    pub fn with_stops(start: u64, target: u64, free_counting: Duration) -> Self {
        let distance = target.saturating_sub(start);
        let stride_for = |stops: u64| distance.div_ceil(stops).next_power_of_two();
        let shortest = stride_for(STOPS_FOR_A_CURVE).min(FULL_SPEED_STRIDE);
        Self {
            stride: stride_for(MOST_STOPS).max(shortest),
            free_counting,
            ..Self::direct(start, target)
        }
    }

    pub fn with_stride_of_at_least(self, shortest: u64) -> Self {
        Self {
            stride: self.stride.max(shortest),
            ..self
        }
    }

    pub fn direct(start: u64, target: u64) -> Self {
        Self {
            start,
            target,
            stride: u64::MAX,
            free_counting: Duration::ZERO,
            stepping: Duration::ZERO,
            counting: Duration::ZERO,
        }
    }

    /// Where to step toward. While counting has had its share of the time, there are no stops.
    pub fn next_stop(&self, generation: u64) -> u64 {
        if !self.can_afford_count() {
            return self.target;
        }
        let past_last_stop = generation.saturating_sub(self.start) % self.stride;
        generation
            .saturating_add(self.stride - past_last_stop)
            .min(self.target)
    }

    fn can_afford_count(&self) -> bool {
        self.counting <= self.free_counting + self.stepping / STEPPING_PER_COUNTING
    }

    pub fn add_stepping_time(&mut self, taken: Duration) {
        self.stepping += taken;
    }

    pub fn add_counting_time(&mut self, taken: Duration) {
        self.counting += taken;
    }

    pub fn report(&self, generation: u64, progress: &Progress) {
        let since_start = |generation: u64| generation.saturating_sub(self.start) as f64;
        progress.report(since_start(generation), since_start(self.target));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FREE_COUNTING: Duration = Duration::from_millis(150);

    #[test]
    fn a_jump_stops_some_hundreds_of_times_however_far_it_goes() {
        for target in [5000, 12_000, 1 << 40, u64::MAX] {
            let journey = Journey::with_stops(7, target, FREE_COUNTING);
            let next =
                |&generation: &u64| (generation < target).then(|| journey.next_stop(generation));
            let stops = std::iter::successors(Some(7), next).count() as u64 - 1;
            assert!(
                (MOST_STOPS / 2..=MOST_STOPS).contains(&stops),
                "{stops} to {target}"
            );
        }
    }

    #[test]
    fn only_a_short_jump_stops_more_often_than_the_gpu_likes() {
        for (target, first_stop) in [(100, 1), (1000, 8), (2000, 16), (8000, 16)] {
            let journey = Journey::with_stops(0, target, FREE_COUNTING);
            assert_eq!(journey.next_stop(0), first_stop);
        }
    }

    #[test]
    fn stops_are_left_out_until_stepping_has_paid_for_the_counting() {
        let mut journey = Journey::with_stops(0, 12_000, FREE_COUNTING);
        journey.add_counting_time(FREE_COUNTING + Duration::from_secs(1));
        assert_eq!(journey.next_stop(40), 12_000);
        journey.add_stepping_time(Duration::from_secs(5));
        assert_eq!(journey.next_stop(40), 64);
    }
}
