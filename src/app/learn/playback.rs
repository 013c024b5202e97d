//! The clock of a lesson's board: whether it is playing, and when its steps are due.

use crate::host::{Duration, Instant};

/// After a stall, or while another page was in view, no more than this much time is made up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(400);

pub struct Playback {
    /// Generations a second.
    pub speed: f64,
    is_playing: bool,
    /// When steps were last taken, or play began.
    last_tick: Instant,
}

impl Playback {
    pub fn paused(speed: f64, now: Instant) -> Self {
        Self {
            speed,
            is_playing: false,
            last_tick: now,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn toggle(&mut self, now: Instant) {
        self.is_playing = !self.is_playing;
        self.last_tick = now;
    }

    pub fn pause(&mut self) {
        self.is_playing = false;
    }

    /// How long it is until steps are due. Two ticks are never closer than `shortest_frame`, so a
    /// high speed takes many steps a tick.
    pub fn time_to_tick(&self, now: Instant, shortest_frame: Duration) -> Duration {
        let interval = Duration::from_secs_f64(self.speed.recip()).max(shortest_frame);
        interval.saturating_sub(now.duration_since(self.last_tick))
    }

    /// Gives the number of steps that are due now, and counts them as taken.
    pub fn tick(&mut self, now: Instant, shortest_frame: Duration) -> u32 {
        if !self.time_to_tick(now, shortest_frame).is_zero() {
            return 0;
        }
        let elapsed = now.duration_since(self.last_tick).min(LONGEST_CATCH_UP);
        self.last_tick = now;
        let steps = (elapsed.as_secs_f64() * self.speed).round() as u32;
        steps.max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: Duration = Duration::from_millis(20);

    /// The steps that are due at each of these times, in milliseconds after play began.
    fn steps_at<const N: usize>(speed: f64, times: [u64; N]) -> [u32; N] {
        let start = Instant::now();
        let mut playback = Playback::paused(speed, start);
        playback.toggle(start);
        times.map(|time| playback.tick(start + Duration::from_millis(time), FRAME))
    }

    #[test]
    fn a_slow_board_takes_one_step_each_interval() {
        assert_eq!(steps_at(1.0, [999, 1000, 1999, 2000]), [0, 1, 0, 1]);
    }

    #[test]
    fn a_fast_board_takes_many_steps_each_frame() {
        assert_eq!(steps_at(500.0, [19, 20, 50]), [0, 10, 15]);
    }

    #[test]
    fn a_long_stall_is_not_made_up() {
        assert_eq!(steps_at(100.0, [60_000]), [40]);
    }
}
