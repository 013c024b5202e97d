//! Measures generations a second, in laps long enough for the figure to be read.

use crate::host::{Duration, Instant};

const SHORTEST_LAP: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Speedometer {
    /// When and at what generation this lap began.
    lap: Option<(Instant, u64)>,
    rate: f64,
}

impl Speedometer {
    /// Notes where a running board is, and gives the rate of the last whole lap.
    pub fn measure(&mut self, generation: u64, now: Instant) -> f64 {
        let (began, from) = *self.lap.get_or_insert((now, generation));
        let taken = now.saturating_duration_since(began);
        if generation < from {
            self.lap = Some((now, generation));
        } else if generation > from && taken >= SHORTEST_LAP {
            self.rate = (generation - from) as f64 / taken.as_secs_f64();
            self.lap = Some((now, generation));
        }
        self.rate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_holds_until_a_lap_is_long_enough() {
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
