//! The populations that have been counted in one run. It holds measurements only, and says which of
//! them may be joined by a line.

use super::recipe::{Lineage, Recipe};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Above this many, the samples are thinned to at most half.
const MOST_SAMPLES: usize = 4000;
/// Samples are joined if at most this share of the graph's width lies between them: a few pixels.
const WIDEST_JOIN: u64 = 64;
/// Undo finds the curves of this many boards as it left them.
const MOST_CURVES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    pub generation: u64,
    pub population: u128,
    /// The board played here from the sample before. The two are joined however far apart they
    /// are, since a busy machine counts seldom.
    pub was_played_to: bool,
}

/// In order of generation, with at most one sample for each.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PopulationCurve(Vec<Sample>);

/// The curves of the latest boards, oldest first, each with the recipe that it is true of.
#[derive(Default)]
pub struct Curves(Vec<(Lineage, Arc<PopulationCurve>)>);

impl Curves {
    /// What is known of a recipe's population, without the part that its edits have made untrue.
    pub fn of(&mut self, recipe: &Recipe) -> &mut Arc<PopulationCurve> {
        let lineage = recipe.lineage();
        let mut curve = Arc::default();
        let known = self
            .0
            .iter()
            .position(|(known, _)| known.is_same_board(&lineage));
        if let Some(index) = known {
            let true_of;
            (true_of, curve) = self.0.remove(index);
            if let Some(generation) = lineage.first_difference(&true_of) {
                Arc::make_mut(&mut curve).forget_from(generation);
            }
        }
        if self.0.len() == MOST_CURVES {
            self.0.remove(0);
        }
        let (_, curve) = self.0.push_mut((lineage, curve));
        curve
    }
}

impl PopulationCurve {
    pub fn samples(&self) -> &[Sample] {
        &self.0
    }

    pub fn nearest(&self, generation: u64) -> Option<Sample> {
        let distance = |sample: &Sample| sample.generation.abs_diff(generation);
        self.0.iter().copied().min_by_key(distance)
    }

    /// Whether it is as `record` leaves it, which one from a file may not be.
    pub fn is_in_order(&self) -> bool {
        self.0
            .is_sorted_by(|earlier, later| earlier.generation < later.generation)
    }

    pub fn record(&mut self, mut sample: Sample) {
        let index = self
            .0
            .partition_point(|known| known.generation < sample.generation);
        let next = self.0.get(index).copied();
        // Part of a way that was played was played too. The first sample has none before it.
        sample.was_played_to |= next.is_some_and(|next| next.was_played_to);
        sample.was_played_to &= index > 0;
        if next.is_some_and(|next| next.generation == sample.generation) {
            self.0[index] = sample;
        } else {
            self.0.insert(index, sample);
        }
        if self.0.len() > MOST_SAMPLES {
            self.thin();
        }
    }

    /// Drops the samples that an edit at this generation has made untrue.
    fn forget_from(&mut self, generation: u64) {
        self.0.retain(|sample| sample.generation < generation);
    }

    /// The samples from one generation to another, with the nearest one beyond each end.
    pub fn around(&self, first: u64, last: u64) -> &[Sample] {
        let start = self.0.partition_point(|sample| sample.generation <= first);
        let end = self.0.partition_point(|sample| sample.generation < last);
        &self.0[start.saturating_sub(1)..self.0.len().min(end + 1)]
    }

    /// Keeps one sample in each equal slice of the run, on a linear and on a logarithmic axis of
    /// time. Keeping every other one instead would thin the oldest part again and again, until it
    /// had gaps.
    fn thin(&mut self) {
        const SLICES: u64 = MOST_SAMPLES as u64 / 4;
        let first = self.0[0].generation;
        let slice = span_of(&self.0).div_ceil(SLICES);
        let log_slice = (span_of(&self.0) as f64).ln_1p() / SLICES as f64;
        self.0.dedup_by_key(|sample| {
            let age = sample.generation - first;
            (age / slice, ((age as f64).ln_1p() / log_slice) as u64)
        });
    }
}

/// The stretches that may be drawn as lines. Between two of them the board jumped, uncounted.
pub fn stretches_of(samples: &[Sample]) -> impl Iterator<Item = &[Sample]> {
    let widest = (span_of(samples) / WIDEST_JOIN).max(1);
    samples.chunk_by(move |earlier, later| {
        later.was_played_to || later.generation - earlier.generation <= widest
    })
}

fn span_of(samples: &[Sample]) -> u64 {
    match (samples.first(), samples.last()) {
        (Some(first), Some(last)) => last.generation - first.generation,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve_of(generations: impl IntoIterator<Item = u64>) -> PopulationCurve {
        let mut curve = PopulationCurve::default();
        for generation in generations {
            curve.record(Sample {
                generation,
                population: 1,
                was_played_to: false,
            });
        }
        curve
    }

    fn stretch_lengths(curve: &PopulationCurve) -> Vec<usize> {
        stretches_of(curve.samples()).map(<[Sample]>::len).collect()
    }

    #[test]
    fn a_jump_with_no_samples_is_a_gap() {
        assert_eq!(
            stretch_lengths(&curve_of([0, 1, 2, 12_000, 12_001])),
            [3, 2]
        );
    }

    #[test]
    fn play_is_one_stretch_however_seldom_it_is_counted_and_wherever_it_is_revisited() {
        let mut curve = curve_of([0]);
        for (generation, was_played_to) in [(3, true), (400, true), (900, true), (650, false)] {
            curve.record(Sample {
                generation,
                population: 1,
                was_played_to,
            });
        }
        assert_eq!(stretch_lengths(&curve), [5]);
    }

    #[test]
    fn samples_from_a_second_pass_fill_a_gap() {
        assert_eq!(stretch_lengths(&curve_of([0, 4, 1, 2, 3, 4])), [5]);
    }

    #[test]
    fn a_long_run_is_thinned_without_gaps() {
        let curve = curve_of(0..200_000);
        assert!(curve.samples().len() <= MOST_SAMPLES);
        assert_eq!(stretches_of(curve.samples()).count(), 1);
        assert_eq!(curve.samples()[0].generation, 0);
    }

    #[test]
    fn the_start_of_a_run_stays_readable_however_long_it_goes_on() {
        let burn = (0..20_000).step_by(50);
        let curve = curve_of(burn.chain((1..20_000).map(|beat| beat * 720_720)));
        let early = curve
            .samples()
            .iter()
            .filter(|sample| sample.generation < 20_000);
        assert!(early.count() > 100);
    }

    #[test]
    fn an_edit_drops_its_own_generation_and_the_later_ones() {
        let mut curve = curve_of(0..10);
        curve.forget_from(3);
        assert_eq!(stretch_lengths(&curve), [3]);
    }

    #[test]
    fn a_generation_in_a_gap_is_read_as_the_nearest_that_was_counted() {
        let curve = curve_of([0, 10, 1000]);
        let nearest = |generation| curve.nearest(generation).unwrap().generation;
        assert_eq!([nearest(400), nearest(600)], [10, 1000]);
    }
}
