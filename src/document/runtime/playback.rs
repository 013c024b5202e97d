//! The timing of a playing board: which generation to run to and when, and the speed achieved.

use crate::document::protocol::Beat;
use crate::engine::generation_after;
use crate::host::{Duration, Instant};
use crate::life::Result;

/// The speedometer holds each figure at least this long, so that it can be read.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(500);

/// The default is a board that has just begun to play.
#[derive(Default)]
pub struct Playback {
    /// The generation that this beat is to reach.
    goal: u64,
    next_beat: Option<Instant>,
}

impl Playback {
    pub fn starting_at(first_beat: Instant) -> Self {
        Self {
            next_beat: Some(first_beat),
            ..Self::default()
        }
    }

    /// The goal of the present beat, if the board is not there yet.
    pub fn unreached_goal(&self, generation: u64) -> Option<u64> {
        (generation < self.goal).then_some(self.goal)
    }

    /// When there will be something to run.
    pub fn due(&self, generation: u64, now: Instant) -> Instant {
        match self.unreached_goal(generation) {
            Some(_) => now,
            None => self.next_beat.unwrap_or(now),
        }
    }

    /// Gives the new beat's goal. Beats keep to their rhythm, but a board that has fallen behind
    /// does not race to catch up.
    pub fn begin_beat(&mut self, generation: u64, beat: Beat, now: Instant) -> Result<u64> {
        self.goal = generation_after(generation, beat.generations)?;
        let in_rhythm = self.next_beat.unwrap_or(now) + beat.interval;
        self.next_beat = Some(in_rhythm.max(now));
        Ok(self.goal)
    }
}

/// Measures generations a second.
#[derive(Default)]
pub struct Speedometer {
    /// When and at what generation this interval began.
    interval_start: Option<(Instant, u64)>,
    rate: f64,
}

impl Speedometer {
    /// Notes where a running board is, and gives the rate of the last whole interval.
    pub fn measure(&mut self, generation: u64, now: Instant) -> f64 {
        let (began, from) = *self.interval_start.get_or_insert((now, generation));
        let taken = now.saturating_duration_since(began);
        if generation < from {
            self.interval_start = Some((now, generation));
        } else if generation > from && taken >= SHORTEST_INTERVAL {
            self.rate = (generation - from) as f64 / taken.as_secs_f64();
            self.interval_start = Some((now, generation));
        }
        self.rate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEAT: Beat = Beat {
        interval: Duration::from_millis(100),
        generations: 4,
    };

    #[test]
    fn a_beat_is_run_at_once_and_the_next_one_waits() {
        let now = Instant::now();
        let mut playback = Playback::default();
        assert_eq!(playback.begin_beat(10, BEAT, now), Ok(14));
        assert_eq!(playback.due(13, now), now);
        assert_eq!(playback.due(14, now), now + BEAT.interval);
    }

    #[test]
    fn a_late_beat_keeps_the_rhythm_but_missed_ones_are_not_made_up() {
        let start = Instant::now();
        let at = |millis| start + Duration::from_millis(millis);
        let mut playback = Playback::default();
        playback.begin_beat(0, BEAT, at(0)).unwrap();
        playback.begin_beat(4, BEAT, at(130)).unwrap();
        assert_eq!(playback.due(8, at(130)), at(200));
        playback.begin_beat(8, BEAT, at(5000)).unwrap();
        playback.begin_beat(12, BEAT, at(5000)).unwrap();
        assert_eq!(playback.due(16, at(5000)), at(5100));
    }

    #[test]
    fn the_rate_holds_until_an_interval_is_long_enough() {
        let start = Instant::now();
        let mut speedometer = Speedometer::default();
        let mut after = |millis, generation| {
            speedometer.measure(generation, start + Duration::from_millis(millis))
        };
        assert_eq!(after(0, 100), 0.0);
        assert_eq!(after(500, 150), 100.0);
        assert_eq!(after(600, 9000), 100.0);
    }
}
