//! The axis of time that the timeline and the population graph share: which generations it shows,
//! and where along it each one lies.

use crate::document::Status;
use crate::life::{format_count, format_rate};
use serde::{Deserialize, Serialize};

/// A longer run is shown on a logarithmic axis, unless the user has chosen.
const LONGEST_LINEAR_RUN: u64 = 100_000;
const FEWEST_GENERATIONS_SHOWN: u64 = 8;

/// What the user has chosen for one board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TimeView {
    pub is_logarithmic: Option<bool>,
    /// The first and the last generation shown. None for the whole run.
    pub zoom: Option<[u64; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeAxis {
    /// The ends of the whole run.
    run: [u64; 2],
    pub first: u64,
    pub last: u64,
    pub is_logarithmic: bool,
}

impl TimeAxis {
    pub fn of(status: &Status, view: TimeView) -> Self {
        // A run has a length, even one that starts at the very last generation.
        let start = status.first_generation.min(u64::MAX - 1);
        let end = status.last_generation.max(start + 1);
        let is_in_run = |&[first, last]: &[u64; 2]| start <= first && first < last && last <= end;
        let [first, last] = view.zoom.filter(is_in_run).unwrap_or([start, end]);
        Self {
            run: [start, end],
            first,
            last,
            is_logarithmic: view
                .is_logarithmic
                .unwrap_or(last - first > LONGEST_LINEAR_RUN),
        }
    }

    pub fn is_zoomed(self) -> bool {
        [self.first, self.last] != self.run
    }

    /// Where a generation lies, from 0 at the left end to 1 at the right one.
    pub fn share_of(self, generation: u64) -> f64 {
        self.distance_to(generation) / self.distance_to(self.last)
    }

    /// From the left end, in the axis's own measure.
    fn distance_to(self, generation: u64) -> f64 {
        let generations = (i128::from(generation.max(self.run[0])) - i128::from(self.first)) as f64;
        if self.is_logarithmic {
            (generations / self.age_of_first())
                .ln_1p()
                .max(-f64::from(u64::BITS))
        } else {
            generations
        }
    }

    /// Counted from 1, so that it has a logarithm.
    fn age_of_first(self) -> f64 {
        (self.first - self.run[0]) as f64 + 1.0
    }

    /// The nearest generation of the run to a place, which may be past an end of the axis.
    pub fn generation_at(self, share: f64) -> u64 {
        // A float cannot hold the last of a long run.
        if share == 1.0 {
            return self.last;
        }
        let distance = share * self.distance_to(self.last);
        let generations = if self.is_logarithmic {
            distance.exp_m1() * self.age_of_first()
        } else {
            distance
        };
        let generation = i128::from(self.first).saturating_add(generations.round() as i128);
        generation.clamp(self.run[0].into(), self.run[1].into()) as u64
    }

    /// Comes `factor` times closer, and leaves what is at `share` in its place.
    pub fn zoomed(self, factor: f64, share: f64) -> TimeView {
        self.showing([0.0, 1.0].map(|end| share + (end - share) / factor))
    }

    /// Moves by a share of its length, as far as the run goes.
    pub fn panned(self, by: f64) -> TimeView {
        let [start, end] = self.run.map(|generation| self.share_of(generation));
        let by = by.clamp(start, end - 1.0);
        self.showing([by, 1.0 + by])
    }

    fn showing(self, shares: [f64; 2]) -> TimeView {
        let [start, end] = self.run;
        let [first, last] = shares.map(|share| self.generation_at(share));
        let least = FEWEST_GENERATIONS_SHOWN.min(end - start);
        let first = first.min(end - least);
        let last = last.max(first + least);
        TimeView {
            // The scale must not change under the pointer.
            is_logarithmic: Some(self.is_logarithmic),
            zoom: Some([first, last]).filter(|&zoom| zoom != self.run),
        }
    }

    /// At most about `most` round generations, from left to right.
    pub fn ticks(self, most: f64) -> Vec<u64> {
        let spans_decades = self.is_logarithmic && self.distance_to(self.last) > 100f64.ln();
        let round_numbers = if spans_decades {
            let powers = (0..=u64::MAX.ilog10()).map(|exponent| 10u64.pow(exponent));
            Vec::from_iter([0].into_iter().chain(powers))
        } else {
            let step = round_step((self.last - self.first) as f64 / most.max(1.0)).max(1.0) as u64;
            Vec::from_iter((self.first.div_ceil(step)..=self.last / step).map(|tick| tick * step))
        };
        let mut ticks = round_numbers;
        ticks.retain(|tick| (self.first..=self.last).contains(tick));
        let least_gap = 0.7 / most;
        ticks
            .dedup_by(|later, earlier| self.share_of(*later) - self.share_of(*earlier) < least_gap);
        ticks
    }
}

/// A generation or a population, short enough for an axis.
pub fn tick_label(number: f64) -> String {
    if number < 1e6 {
        format_count(number.round() as u64)
    } else {
        format_rate(number)
    }
}

/// The smallest number that is 1, 2 or 5 times a power of ten, and no less than `least`.
pub fn round_step(least: f64) -> f64 {
    let least = least.max(1e-3);
    let power_of_ten = 10f64.powf(least.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|times| times * power_of_ten);
    steps
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power_of_ten)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn axis(first_generation: u64, last_generation: u64, view: TimeView) -> TimeAxis {
        let status = Status {
            first_generation,
            last_generation,
            ..Status::default()
        };
        TimeAxis::of(&status, view)
    }

    #[test]
    fn a_soups_burn_takes_half_of_a_run_to_two_hundred_million() {
        let axis = axis(0, 200_000_000, TimeView::default());
        assert!((0.5..0.6).contains(&axis.share_of(20_000)));
        assert_eq!(axis.generation_at(axis.share_of(20_000)), 20_000);
        assert_eq!(axis.ticks(20.0)[..4], [0, 1, 10, 100]);
    }

    #[test]
    fn zooming_leaves_what_is_under_the_pointer_in_its_place() {
        for last in [5000, 200_000_000] {
            let whole = axis(0, last, TimeView::default());
            let close = axis(0, last, whole.zoomed(4.0, whole.share_of(3000)));
            assert!(close.is_zoomed());
            assert!((close.share_of(3000) - whole.share_of(3000)).abs() < 0.01);
            assert_eq!(close.zoomed(0.01, 0.5).zoom, None);
        }
    }

    #[test]
    fn no_zoom_or_pan_leaves_the_run_however_short_or_late() {
        for (first, last) in [
            (0, 0),
            (0, 3),
            (7, 5000),
            (0, u64::MAX),
            (u64::MAX - 20, u64::MAX),
            (u64::MAX, u64::MAX),
        ] {
            for is_logarithmic in [false, true].map(Some) {
                let mut view = TimeView {
                    is_logarithmic,
                    zoom: None,
                };
                for turn in 0..200 {
                    let shown = axis(first, last, view);
                    assert!(shown.share_of(last).is_finite() && shown.ticks(10.0).len() <= 21);
                    view = match turn % 3 {
                        0 => shown.zoomed(3.0, 0.9),
                        1 => shown.panned(5.0),
                        _ => shown.panned(-0.3),
                    };
                    assert!(
                        view.zoom
                            .is_none_or(|[from, to]| first <= from && from < to && to <= last)
                    );
                }
            }
        }
    }

    #[test]
    fn a_step_is_rounded_up_to_one_two_or_five() {
        assert_eq!(
            [1.0, 1.1, 300.0, 5001.0].map(round_step),
            [1.0, 2.0, 500.0, 10_000.0]
        );
    }
}
